//! How definitions, models, textures and biomes lie in a baked file. Any change here is a new format.

use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::codec::Packed;
use super::{id_of, key_of};
use crate::pack::biome::Facts;
use crate::pack::blockstate::{Condition, Definition, Placement};
use crate::pack::files::Kind;
use crate::pack::model::Model;
use crate::pack::quad::Quad;

/// As deep as the JSON parser lets conditions nest.
const MAX_CONDITION_DEPTH: u32 = 128;

/// Packs the named fields in order. `unpacked` gives the others, and `sound` must hold after reading.
macro_rules! packed_fields {
    ($type:ident { $($field:ident),* $(; unpacked $other:ident: $value:expr)? } $(sound $check:expr)?) => {
        impl Packed for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Packed::take(input)?,)* $($other: $value)? })$(.filter($check))?
            }
        }
    };
}

packed_fields!(Definition { variants, multipart });
packed_fields!(Facts { climate, tints, sky, fog, water_fog, grass_modifier });
packed_fields!(StoredModel { shape, textures, particle });
packed_fields!(Quad {
    corner, right, down, uv, tint_index, cull, shade_as, emission, ambient_occlusion; unpacked texture: Arc::default()
} sound |quad| quad.emission <= 15 && quad.corners().iter().all(|corner| corner.is_finite()));

impl Packed for Placement {
    fn put(&self, out: &mut Vec<u8>) {
        (key_of(Kind::Model, &self.model), ([self.x, self.y, self.z], (self.uvlock, self.weight)))
            .put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let (key, ([x, y, z], (uvlock, weight))) = Packed::take(input)?;
        Some(Self { model: id_of(key), x, y, z, uvlock, weight })
    }
}

impl Packed for Condition {
    fn put(&self, out: &mut Vec<u8>) {
        match self {
            Self::Property { key, values } => (0_u8, (key.clone(), values.clone())).put(out),
            Self::All(terms) | Self::Any(terms) => {
                out.push(if let Self::All(_) = self { 1 } else { 2 });
                terms.put(out);
            }
        }
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        take_condition(input, 0)
    }
}

fn take_condition(input: &mut &[u8], depth: u32) -> Option<Condition> {
    let group = match u8::take(input).filter(|_| depth < MAX_CONDITION_DEPTH)? {
        0 => return Packed::take(input).map(|(key, values)| Condition::Property { key, values }),
        1 => Condition::All,
        _ => Condition::Any,
    };
    (0..u32::take(input)?)
        .map(|_| take_condition(input, depth + 1))
        .collect::<Option<_>>()
        .map(group)
}

/// Most models are one of a few shapes in other textures, so the quads are a record of their own.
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
impl Packed for RgbaImage {
    fn put(&self, out: &mut Vec<u8>) {
        let (mut known, mut palette) = (FxHashMap::default(), Vec::new());
        let mut index_of = |&color: &[u8; 4]| {
            let add = || {
                palette.push(color);
                palette.len() - 1
            };
            u8::try_from(*known.entry(color).or_insert_with(add)).ok()
        };
        let indices: Option<Vec<u8>> =
            self.as_raw().as_chunks().0.iter().map(&mut index_of).collect();
        ([self.width(), self.height()], if indices.is_some() { palette } else { Vec::new() })
            .put(out);
        out.extend(indices.as_ref().unwrap_or(self.as_raw()));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let ([width, height], palette): ([u32; 2], Vec<[u8; 4]>) = Packed::take(input)?;
        let texels = (width as usize).checked_mul(height as usize).filter(|&texels| texels > 0)?;
        let bytes = if palette.is_empty() {
            input.split_off(..texels.checked_mul(4)?)?.to_vec()
        } else {
            let indices = input.split_off(..texels).filter(|indices| {
                indices.iter().all(|&index| usize::from(index) < palette.len())
            })?;
            indices
                .iter()
                .map(|&index| palette[usize::from(index)])
                .collect::<Vec<_>>()
                .into_flattened()
        };
        Self::from_raw(width, height, bytes)
    }
}
