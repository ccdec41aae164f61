//! How definitions, models, textures and biomes lie in a baked file, in Borsh's encoding. Any change here
//! is a new format.

use std::io::{ErrorKind, Read, Result, Write};
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use glam::{Vec2, Vec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::{id_of, key_of};
use crate::geom::Face;
use crate::io::read_capped;
use crate::pack::MAX_FILE_BYTES;
use crate::pack::biome::Facts;
use crate::pack::blockstate::{Condition, Definition, Placement};
use crate::pack::files::Kind;
use crate::pack::model::Model;
use crate::pack::quad::Quad;

/// As deep as the JSON parser lets conditions nest.
const MAX_CONDITION_DEPTH: u32 = 128;

/// Set in a quad's emission.
const TRIANGLE: u8 = 128;

/// The byte that a condition starts with.
const PROPERTY: u8 = 0;
const ALL: u8 = 1;
const ANY: u8 = 2;

fn read<T: BorshDeserialize>(input: &mut impl Read) -> Result<T> {
    T::deserialize_reader(input)
}

fn sound<T>(value: Option<T>) -> Result<T> {
    value.ok_or_else(|| ErrorKind::InvalidData.into())
}

/// Stores these fields in this order, whichever order the struct has them in.
macro_rules! stored_fields {
    ($type:ident { $($field:ident),* }) => {
        impl BorshSerialize for $type {
            fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
                ($(&self.$field),*).serialize(out)
            }
        }

        impl BorshDeserialize for $type {
            fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
                Ok(Self { $($field: read(input)?),* })
            }
        }
    };
}

stored_fields!(Definition { variants, multipart });
stored_fields!(Facts { climate, tints, sky, fog, water_fog, grass_modifier });

/// Without its texture. Floats are stored as bits, since Borsh refuses the NaN that a wild model can give.
impl BorshSerialize for Quad {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        [self.corner, self.right, self.down]
            .map(|v| v.to_array().map(f32::to_bits))
            .serialize(out)?;
        self.uv.map(|v| v.to_array().map(f32::to_bits)).serialize(out)?;
        let faces = [self.cull, self.shade_as].map(|face| face.map(|face| face as u8));
        (
            self.tint_index,
            faces,
            self.emission | if self.is_triangle { TRIANGLE } else { 0 },
            self.ambient_occlusion,
        )
            .serialize(out)
    }
}

impl BorshDeserialize for Quad {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let face = |index: u8| sound(Face::ALL.get(usize::from(index)).copied());
        let [corner, right, down] =
            read::<[[u32; 3]; 3]>(input)?.map(|v| Vec3::from(v.map(f32::from_bits)));
        let mut quad = Self {
            corner,
            right,
            down,
            uv: read::<[[u32; 2]; 3]>(input)?.map(|v| Vec2::from(v.map(f32::from_bits))),
            tint_index: read(input)?,
            cull: read::<Option<u8>>(input)?.map(face).transpose()?,
            shade_as: read::<Option<u8>>(input)?.map(face).transpose()?,
            emission: read(input)?,
            ambient_occlusion: read(input)?,
            texture: Arc::default(),
            is_triangle: false,
        };
        (quad.is_triangle, quad.emission) =
            (quad.emission & TRIANGLE != 0, quad.emission & !TRIANGLE);
        let is_sound =
            quad.emission <= 15 && quad.corners().iter().all(|corner| corner.is_finite());
        sound(is_sound.then_some(quad))
    }
}

impl BorshSerialize for Placement {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        let Self { model, x, y, z, uvlock, weight } = self;
        (key_of(Kind::Model, model), x, y, z, uvlock, weight).serialize(out)
    }
}

impl BorshDeserialize for Placement {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let (key, x, y, z, uvlock, weight) = read(input)?;
        Ok(Self { model: id_of(key), x, y, z, uvlock, weight })
    }
}

impl BorshSerialize for Condition {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        match self {
            Self::Property { key, values } => (PROPERTY, key, values).serialize(out),
            Self::All(terms) => (ALL, terms).serialize(out),
            Self::Any(terms) => (ANY, terms).serialize(out),
        }
    }
}

impl BorshDeserialize for Condition {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        read_condition(input, 0)
    }
}

fn read_condition(input: &mut impl Read, depth: u32) -> Result<Condition> {
    let group = match read(input)? {
        _ if depth >= MAX_CONDITION_DEPTH => return sound(None),
        PROPERTY => return Ok(Condition::Property { key: read(input)?, values: read(input)? }),
        ALL => Condition::All,
        ANY => Condition::Any,
        _ => return sound(None),
    };
    (0..read::<u32>(input)?)
        .map(|_| read_condition(input, depth + 1))
        .collect::<Result<_>>()
        .map(group)
}

/// Most models are one of a few shapes in other textures, so the quads are a record of their own.
#[derive(BorshSerialize, BorshDeserialize)]
pub(super) struct StoredModel {
    /// The key of the quads.
    shape: Option<u64>,
    /// The key of each quad's texture, or of one that all of them have.
    textures: Vec<u64>,
    particle: Option<u64>,
}

impl StoredModel {
    pub fn of(model: &Model, shape: Option<u64>) -> Self {
        let key = |id: &str| key_of(Kind::Texture, id);
        let mut textures: Vec<_> =
            model.quads.iter().flatten().map(|quad| key(&quad.texture)).collect();
        if textures.windows(2).all(|pair| pair[0] == pair[1]) {
            textures.truncate(1);
        }
        Self { shape, textures, particle: model.particle.as_deref().map(key) }
    }

    pub fn resolve(self, shape: impl FnOnce(u64) -> Option<Vec<Quad>>) -> Option<Model> {
        let mut quads = match self.shape {
            Some(key) => Some(shape(key)?),
            None => None,
        };
        let ids: Vec<Arc<str>> = self.textures.into_iter().map(|key| id_of(key).into()).collect();
        quads
            .iter_mut()
            .flatten()
            .zip(ids.iter().cycle())
            .for_each(|(quad, id)| quad.texture = id.clone());
        Some(Model { quads, particle: self.particle.map(|key| id_of(key).into()) })
    }
}

/// The size, a palette, and an index for each texel. With over 256 colours the palette is empty and
/// the texels are RGBA.
pub(super) struct StoredTexture(pub RgbaImage);

impl BorshSerialize for StoredTexture {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        let Self(image) = self;
        let mut known = FxHashMap::default();
        let mut palette = Vec::new();
        let index_of = |&color: &[u8; 4]| {
            let add = || {
                palette.push(color);
                palette.len() - 1
            };
            u8::try_from(*known.entry(color).or_insert_with(add)).ok()
        };
        let indices: Option<Vec<u8>> = image.as_raw().as_chunks().0.iter().map(index_of).collect();
        if indices.is_none() {
            palette.clear();
        }
        (image.dimensions(), palette).serialize(out)?;
        out.write_all(indices.as_ref().unwrap_or(image.as_raw()))
    }
}

impl BorshDeserialize for StoredTexture {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let (width, height, palette): (u32, u32, Vec<[u8; 4]>) = read(input)?;
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes)?;
        if !palette.is_empty() {
            let is_in_palette = usize::from(bytes.iter().fold(0, |a, &b| a.max(b))) < palette.len();
            sound(is_in_palette.then_some(()))?;
            bytes = Vec::from_iter(bytes.iter().map(|&index| palette[usize::from(index)]))
                .into_flattened();
        }
        let fits =
            !bytes.is_empty() && bytes.len() as u128 == 4 * u128::from(width) * u128::from(height);
        sound(RgbaImage::from_raw(width, height, bytes).filter(|_| fits).map(Self))
    }
}

/// A file of a pack, deflated.
pub(super) struct StoredFile(pub Vec<u8>);

impl BorshSerialize for StoredFile {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        let mut deflated = Vec::new();
        DeflateEncoder::new(self.0.as_slice(), Compression::default())
            .read_to_end(&mut deflated)?;
        deflated.serialize(out)
    }
}

impl BorshDeserialize for StoredFile {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let deflated: Vec<u8> = read(input)?;
        let bytes = read_capped(DeflateDecoder::new(deflated.as_slice()), MAX_FILE_BYTES as usize);
        sound(bytes.ok().map(Self))
    }
}
