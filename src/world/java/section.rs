//! The blocks, biomes and light of one section, from 1.13 on.

use std::fmt;

use fastnbt::ByteArray;
use fastnbt::borrow::LongArray;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::packed::{Packing, Paletted};
use super::region::Damage;
use crate::block::{BlockState, namespaced};
use crate::nbt::{NbtError, unsigned};
use crate::version::GameVersion;
use crate::world::upgrade;

/// Room for a long state in each of a section's cells. Parsing takes many times as much memory.
const MAX_SECTION_BYTES: usize = 2 << 20;

/// Values stopped running across longs.
const PADDED_LONGS: GameVersion = GameVersion(2527);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Biome {
    /// An id with its namespace.
    Named(String),
    /// The number that chunks held before 1.18.
    Numbered(i32),
}

impl Biome {
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::Numbered(number) => {
                let mut rows = crate::table::rows(include_str!("../../../palettes/biome_ids.tsv"));
                rows.find(|[id, _]| id.parse() == Ok(*number)).map_or("plains", |[_, name]| name)
            }
        }
    }
}

/// Half a byte a block, the low half first. Where `sky` is absent it is that of the lowest layer of
/// the next section above that has any, or 15.
#[derive(Default)]
pub(crate) struct StoredLight {
    pub sky: Option<Box<[u8; 2048]>>,
    pub block: Option<Box<[u8; 2048]>>,
}

#[derive(Deserialize)]
struct Container<'a> {
    #[serde(borrow, default)]
    palette: Vec<PaletteEntry<'a>>,
    #[serde(borrow)]
    data: Option<LongArray<'a>>,
}

impl Container<'_> {
    /// It refuses a palette of more entries than a section has cells, before any is looked up.
    fn longs(&self) -> Result<Vec<u64>, Damage> {
        if self.palette.len() > 4096 {
            return Err(Damage::Palette);
        }
        Ok(self.data.iter().flat_map(|data| data.iter()).map(|long| long as u64).collect())
    }
}

/// Parses a section, whose structure the pass over its chunk has checked.
pub(crate) fn parse<'a, T: Deserialize<'a>>(document: &'a [u8]) -> Result<T, Damage> {
    if document.len() > MAX_SECTION_BYTES {
        return Err(NbtError::TooLarge(MAX_SECTION_BYTES).into());
    }
    Ok(fastnbt::from_bytes(document).map_err(NbtError::from)?)
}

pub(crate) fn blocks(
    document: &[u8],
    version: GameVersion,
) -> Result<Option<Paletted<BlockState>>, Damage> {
    #[derive(Deserialize)]
    struct Fields<'a> {
        #[serde(borrow)]
        block_states: Option<Container<'a>>,
        #[serde(borrow, rename = "Palette")]
        palette: Option<Vec<PaletteEntry<'a>>>,
        #[serde(borrow, rename = "BlockStates")]
        data: Option<LongArray<'a>>,
    }
    let Fields { block_states, palette, data } = parse(document)?;
    let Some(container) = block_states.or(palette.map(|palette| Container { palette, data }))
    else {
        return Ok(None);
    };
    let longs = container.longs()?;
    let states = container
        .palette
        .into_iter()
        .map(|entry| upgrade::state(entry.name, entry.properties, version));
    let packing = Packing { least_bits: 4, padded: version >= PADDED_LONGS };
    Paletted::unpack(states.collect(), &longs, 4096, packing).map(Some)
}

pub(crate) fn biomes(document: &[u8]) -> Result<Option<Paletted<Biome>>, Damage> {
    #[derive(Deserialize)]
    struct Fields<'a> {
        #[serde(borrow)]
        biomes: Option<Container<'a>>,
        /// Where 26.4 keeps the cells of a chunk that it has not reworked yet.
        #[serde(borrow)]
        noise_biomes: Option<Container<'a>>,
    }
    let Fields { biomes, noise_biomes } = parse(document)?;
    let Some(container) = biomes.or(noise_biomes) else { return Ok(None) };
    let longs = container.longs()?;
    // 26.4 has a biome for each block. Even at one bit each, that takes more longs than 64 cells can.
    let cells = if longs.len() >= 4096 / 64 { 4096 } else { 64 };
    let names = container.palette.iter().map(|entry| Biome::Named(namespaced(entry.name)));
    Paletted::unpack(names.collect(), &longs, cells, Packing { least_bits: 1, padded: true })
        .map(Some)
}

pub(crate) fn light(document: &[u8]) -> Result<StoredLight, Damage> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Fields {
        sky_light: Option<ByteArray>,
        block_light: Option<ByteArray>,
    }
    let Fields { sky_light, block_light } = parse(document)?;
    let nibbles = |array: Option<ByteArray>| unsigned(&array?).try_into().ok();
    Ok(StoredLight { sky: nibbles(sky_light), block: nibbles(block_light) })
}

/// A palette entry: `{Name, Properties}`, or from 26.3 `{id, properties}`, a bare name, or a name
/// wrapped as `{"": name}`.
#[derive(Default)]
struct PaletteEntry<'a> {
    name: &'a str,
    properties: Vec<(&'a str, &'a str)>,
}

struct Properties<'a>(Vec<(&'a str, &'a str)>);

impl<'de: 'a, 'a> Deserialize<'de> for PaletteEntry<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

impl<'de> Deserialize<'de> for Properties<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PropertiesVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = PaletteEntry<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a palette entry")
    }

    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<PaletteEntry<'de>, E> {
        Ok(PaletteEntry { name, properties: Vec::new() })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<PaletteEntry<'de>, A::Error> {
        let mut entry = PaletteEntry::default();
        while let Some(key) = map.next_key()? {
            match key {
                "Name" | "id" | "" => entry.name = map.next_value()?,
                "Properties" | "properties" => entry.properties = map.next_value::<Properties>()?.0,
                _ => {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        if entry.name.is_empty() { Err(serde::de::Error::missing_field("Name")) } else { Ok(entry) }
    }
}

struct PropertiesVisitor;

impl<'de> Visitor<'de> for PropertiesVisitor {
    type Value = Properties<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a block's properties")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Properties<'de>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Properties)
    }
}
