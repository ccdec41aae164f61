//! Reading any tool's schematic, whose format is told by content.
//!
//! A large staircase is two gigabytes of air, so a file is read as a stream, and twice: for its
//! sizes and palettes, which may come last, and then for its cells.

use std::io::{BufRead, BufReader, Read, Seek};

use fastnbt::{Tag, Value};
use flate2::bufread::GzDecoder;
use glam::I64Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{
    Format, MAX_PLACED, MAX_SIDE, Placed, Schematic, in_order, litematic, mcedit, sponge, structure,
};
use crate::block::BlockState;
use crate::cancel::{self, Cancellable};
use crate::context::Context;
use crate::error::Error;
use crate::nbt::{self, Fate, NbtError, Sieve, value};
use crate::version::GameVersion;

/// The most once inflated. A full Java array takes 2 GiB, and a structure of the most blocks 2.2.
const MAX_BYTES: u64 = 3 << 30;

/// Litematica's files are read whole.
const MAX_LITEMATIC_BYTES: usize = 256 << 20;

type Inflated<'a> = Cancellable<Box<dyn Read + 'a>>;

/// The second pass over a file.
pub(super) type Cells<'a> = Sieve<BufReader<Inflated<'a>>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SchematicError {
    #[error(transparent)]
    Nbt(#[from] NbtError),
    #[error("it is an MCEdit schematic of Classic or Pocket Edition, whose blocks are not known")]
    OtherEdition,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it has more than {MAX_PLACED} blocks, or is over {MAX_SIDE} long; split it")]
    TooLarge,
    #[error(transparent)]
    Cancelled(#[from] Error),
}

/// The fields that tell the formats apart.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Marks {
    regions: Option<IgnoredAny>,
    schematic: Option<IgnoredAny>,
    block_data: Option<IgnoredAny>,
    materials: Option<IgnoredAny>,
    width: Option<IgnoredAny>,
    version: Option<IgnoredAny>,
    #[serde(rename = "Blocks")]
    cells: Option<IgnoredAny>,
    #[serde(rename = "blocks")]
    blocks: Option<IgnoredAny>,
}

impl Schematic {
    /// `None` if the file is something else.
    pub fn read(mut file: impl Read + Seek, cx: &Context) -> Result<Option<Self>, SchematicError> {
        let file = &mut file;
        let Some(outline) = stream(file, cx)?.outline(fate)? else { return Ok(None) };
        let schematic = match nbt::parse(&outline)? {
            Marks { regions: Some(_), .. } => {
                let bytes = nbt::read_capped(inflated(file, cx)?, MAX_LITEMATIC_BYTES)?;
                // A cell takes two bits or more.
                let most_cells = 4 * bytes.len() as u64;
                let own_cx = cx.clone();
                cancel::detached(most_cells, cx, move || litematic::read(&bytes, &own_cx))?
            }
            Marks { schematic: Some(_), .. } => {
                sponge::read_wrapped(&outline, &mut stream(file, cx)?, cx)
            }
            // Some tools write version 3 at the root, as version 2 was.
            Marks { block_data: Some(_), .. }
            | Marks { width: Some(_), version: Some(_), materials: None, .. } => {
                sponge::read(&outline, &mut stream(file, cx)?, cx)
            }
            Marks { blocks: Some(_), .. } => structure::read(&outline, &mut stream(file, cx)?, cx),
            Marks { materials: Some(_), .. } | Marks { width: Some(_), cells: Some(_), .. } => {
                mcedit::read(&outline, &mut stream(file, cx)?, cx)
            }
            _ => return Ok(None),
        };
        schematic.map(Some)
    }
}

/// From the file's start.
fn inflated<'a>(file: &'a mut (impl Read + Seek), cx: &Context) -> Result<Inflated<'a>, NbtError> {
    file.rewind()?;
    let mut file = BufReader::new(file);
    let is_gzip = file.fill_buf()?.starts_with(&nbt::GZIP_SIGNATURE);
    Ok(Cancellable::new(if is_gzip { Box::new(GzDecoder::new(file)) } else { Box::new(file) }, cx))
}

fn stream<'a>(file: &'a mut (impl Read + Seek), cx: &Context) -> Result<Cells<'a>, NbtError> {
    Ok(Sieve::new(BufReader::with_capacity(1 << 17, inflated(file, cx)?), MAX_BYTES))
}

/// What is dropped is entities, block entities, biomes and ticks, none of which shows on a map.
fn fate(name: &[u8], tag: Tag) -> Fate {
    match (name, tag) {
        (b"BlockData" | b"Data" | b"Blocks" | b"AddBlocks", Tag::ByteArray)
        | (b"BlockStates", Tag::LongArray)
        | (b"blocks", Tag::List) => Fate::Deferred,
        (b"size" | b"palette" | b"palettes" | b"BlockStatePalette", _) => Fate::Kept,
        _ => Fate::Dropped,
    }
}

/// Gathers a schematic, checking all that a file claims.
pub(super) struct Gatherer(Schematic);

impl Gatherer {
    pub fn new(
        format: Format,
        name: Option<String>,
        data_version: Option<i32>,
        size: I64Vec3,
    ) -> Result<Self, SchematicError> {
        if size.min_element() < 1 {
            return Err(SchematicError::Damaged("its size is not positive"));
        }
        let size = glam::U16Vec3::try_from(size).map_err(|_| SchematicError::TooLarge)?.to_array();
        let version = data_version.map_or(GameVersion::V1_13, GameVersion);
        let name = name.unwrap_or_default();
        let palette = vec![BlockState::air()];
        Ok(Self(Schematic { format, name, version, size, palette, blocks: Vec::new() }))
    }

    /// Adds a state to the palette, and returns its place there.
    pub fn state(&mut self, state: BlockState) -> Result<u16, SchematicError> {
        if state.is_air() || state.short_name() == "structure_void" {
            return Ok(0);
        }
        self.0.palette.push(state);
        u16::try_from(self.0.palette.len() - 1).map_err(|_| SchematicError::TooLarge)
    }

    /// Adds a list of states, in the spelling of any version.
    pub fn states(&mut self, list: &Value) -> Result<Vec<u16>, SchematicError> {
        let unnamed = || SchematicError::Damaged("a block in its palette has no name");
        value::items(list).map(|entry| self.state(state_of(entry).ok_or_else(unnamed)?)).collect()
    }

    /// `state` is `None` where the file's palette has no such entry.
    pub fn place(&mut self, at: I64Vec3, state: Option<&u16>) -> Result<(), SchematicError> {
        let &state = state.ok_or(SchematicError::Damaged("a block is not in its palette"))?;
        if state == 0 {
            return Ok(());
        }
        if at.min_element() < 0 || at.cmpge(self.0.size.map(i64::from).into()).any() {
            return Err(SchematicError::Damaged("a block lies outside its size"));
        }
        if self.0.blocks.len() == MAX_PLACED {
            return Err(SchematicError::TooLarge);
        }
        let [x, y, z] = at.as_u16vec3().to_array();
        self.0.blocks.push(Placed { y, z, x, state });
        Ok(())
    }

    /// Like [`Self::place`] for a cell of a box, whose position is worked out only if it is not air.
    pub fn place_cell(
        &mut self,
        at: impl FnOnce() -> I64Vec3,
        state: Option<&u16>,
    ) -> Result<(), SchematicError> {
        if state == Some(&0) { Ok(()) } else { self.place(at(), state) }
    }

    pub fn finish(self, cx: &Context) -> Result<Schematic, SchematicError> {
        Ok(Schematic { blocks: in_order(self.0.blocks, cx)?, ..self.0 })
    }
}

/// Where a cell lies in a box of `size`, with x fastest and y slowest.
pub(super) fn position(index: u64, size: I64Vec3) -> I64Vec3 {
    let index = index as i64;
    let layer = size.x * size.z;
    I64Vec3::new(index % size.x, index / layer, index % layer / size.x)
}

/// Every position in a box of `size`, in the order of its cells.
pub(super) fn positions(size: I64Vec3) -> impl Iterator<Item = I64Vec3> {
    (0..size.y).flat_map(move |y| {
        (0..size.z).flat_map(move |z| (0..size.x).map(move |x| I64Vec3::new(x, y, z)))
    })
}

fn state_of(entry: &Value) -> Option<BlockState> {
    let field = |old, new| value::at(entry, &[old]).or(value::at(entry, &[new]));
    let name = entry.as_str().or_else(|| field("Name", "id")?.as_str())?;
    Some(match field("Properties", "properties") {
        Some(Value::Compound(properties)) => BlockState::new(
            name,
            properties.iter().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))),
        ),
        _ => BlockState::parse(name),
    })
}
