//! Blocks as the classic camera sees them: full cubes whose texels are map pixels.

mod flatten;

use std::sync::Arc;

use glam::{IVec3, Vec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;

pub(crate) use self::flatten::cube_faces;
use super::model::{Tints, cell_position};
use super::voxel::BlockSet;
use crate::block::BlockState;
use crate::cache::{Lazy, Log};
use crate::color;
use crate::geom::Face;
use crate::map_color::{BaseColor, Shade};
use crate::pack::Assets;
use crate::version::GameVersion;
use crate::world::{Chunk, Paletted, Terrain};

/// The property that a tinted block is given for its biome, if that is to count.
const BIOME: &str = "blockcam:biome";

/// A texel code addresses each face at this resolution.
pub(crate) const FACE_TEXELS: u32 = 64;

/// Where the parts of a texel code lie, from its highest bits down: the face, the coarse bits of b and of
/// a, and their fine bits. a and b count texels along z and y on an X face, x and z on a Y face, and x and
/// y on a Z face. The fine bits come last so that one shift suits every resolution.
pub(crate) mod code {
    pub const FACE: u32 = 12;
    pub const COARSE_B: u32 = 8;
    pub const COARSE_A: u32 = 4;
    pub const FINE_B: u32 = 2;

    /// A texel's number has this many fine bits, under those that tell the game's 16 texels apart.
    pub const FINE_BITS: u32 = 2;
    pub const FINE_MASK: i32 = 0b00_0011;
    pub const COARSE_MASK: i32 = 0b11_1100;
}

pub(crate) struct Cube {
    state: BlockState,
    solid: bool,
    /// Made on the first hit: most of a section's blocks are never seen.
    texels: Lazy<Texels>,
}

impl Cube {
    pub fn state(&self) -> &BlockState {
        &self.state
    }

    pub fn is_solid(&self) -> bool {
        self.solid
    }
}

/// The map pixels of all six faces, already shaded.
pub(crate) struct Texels {
    pixels: Box<[u8]>,
    /// How many low bits of a code tell apart texels finer than ours.
    shift: u32,
}

impl Texels {
    /// The pixel of a texel [`code`].
    #[inline]
    pub fn pixel(&self, code: u32) -> u8 {
        self.pixels[(code >> self.shift) as usize]
    }
}

pub(crate) struct Cubes {
    /// `None` draws each block in its own map colour.
    assets: Option<Arc<Assets>>,
    bases: Vec<(BaseColor, Vec3)>,
    tints_by_biome: bool,
}

impl BlockSet for Cubes {
    type Block = Cube;
    type Derived = ();

    fn states(
        &self,
        terrain: &Terrain,
        chunk: &Chunk,
        y: i32,
        log: &Log,
    ) -> Option<Paletted<BlockState>> {
        let blocks = terrain.blocks(chunk, y, log)?;
        if !self.tints_by_biome {
            return Some(blocks);
        }
        let is_tinted =
            Vec::from_iter(blocks.palette.iter().map(|it| Tints::of(it).may_follow_biome()));
        let biomes = is_tinted.contains(&true).then(|| terrain.biomes(chunk, y, log));
        let Some(biomes) = biomes.flatten() else { return Some(blocks) };
        let index = |indices: &[u16], cell: usize| usize::from(*indices.get(cell).unwrap_or(&0));
        let pairs = (0..4096).map(|cell| {
            let IVec3 { x, y, z } = cell_position(cell) >> 2;
            let place =
                if biomes.indices.len() == 4096 { cell } else { (y << 4 | z << 2 | x) as usize };
            let block = index(&blocks.indices, cell);
            (block, is_tinted[block].then(|| index(&biomes.indices, place)))
        });
        Some(Paletted::from_ids(pairs, |(block, biome)| {
            let (state, biome) =
                (&blocks.palette[block], biome.map(|at| (BIOME, biomes.palette[at].name())));
            BlockState::new(state.name(), state.properties().chain(biome))
        }))
    }

    fn bake(&self, state: BlockState, _: &Log) -> Cube {
        let solid = !state.facts().is_some_and(|facts| facts.passes_rays);
        Cube { state, solid, texels: Lazy::default() }
    }

    fn occupies(block: &Cube) -> bool {
        block.solid
    }

    fn blank_derived(_: &Chunk) -> ((), usize) {
        ((), 0)
    }
}

impl Cubes {
    /// Texels keep to the colours that `version` has.
    pub fn new(assets: Option<Arc<Assets>>, version: GameVersion) -> Self {
        let bases = BaseColor::all_in(version)
            .map(|base| (base, color::to_oklab(color::to_linear(base.rgb()))));
        Self { assets, bases: bases.collect(), tints_by_biome: false }
    }

    /// Otherwise every biome has the colours of the plains.
    pub fn tinting_by_biome(self, tints_by_biome: bool) -> Self {
        Self { tints_by_biome, ..self }
    }

    /// For a block that a ray has hit.
    #[inline]
    pub fn texels<'a>(&self, block: &'a Cube, log: &Log) -> &'a Texels {
        block.texels.get(log, |log| self.draw(&block.state, log))
    }

    fn draw(&self, state: &BlockState, log: &Log) -> Texels {
        let own = state.map_color();
        if let Some(faces) = self.assets.as_ref().and_then(|assets| cube_faces(assets, state, log))
        {
            return self.quantize(&faces, own);
        }
        if state.facts().is_none() {
            log.note_missing(state.name());
        }
        Texels {
            pixels: Face::ALL.map(|face| own.shaded(shade_of(face))).into(),
            shift: code::FACE,
        }
    }

    fn quantize(&self, faces: &[RgbaImage; 6], own: BaseColor) -> Texels {
        let size = faces[0].width();
        let shift = if size <= FACE_TEXELS >> code::FINE_BITS { code::COARSE_A } else { 0 };
        let mut nearest = FxHashMap::default();
        let mut base_of = |texel: &image::Rgba<u8>| match texel.0 {
            [.., 0] => own,
            [r, g, b, _] => {
                *nearest.entry([r, g, b]).or_insert_with(|| self.nearest_base([r, g, b]))
            }
        };
        let mut pixels = Vec::with_capacity(6 << code::FACE >> shift);
        let mut bases = Vec::new();
        for (number, (face, image)) in Face::ALL.into_iter().zip(faces).enumerate() {
            // Most sides look like the one before.
            if number == 0 || *image != faces[number - 1] {
                bases = image.pixels().map(&mut base_of).collect();
            }
            pixels.extend((0..1 << code::FACE >> shift).map(|at: u32| {
                let (a, b) = decode(at << shift);
                let [u, v] = texture_point(face, a, b);
                let at = v * size / FACE_TEXELS * size + u * size / FACE_TEXELS;
                bases[at as usize].shaded(shade_of(face))
            }));
        }
        Texels { pixels: pixels.into(), shift }
    }

    fn nearest_base(&self, srgb: [u8; 3]) -> BaseColor {
        let wanted = color::to_oklab(color::to_linear(srgb));
        let distances = self.bases.iter().map(|&(base, lab)| (base, lab.distance_squared(wanted)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(BaseColor::STONE, |(base, _)| base)
    }
}

/// The a and b of a texel code.
fn decode(bits: u32) -> (u32, u32) {
    let texel = |coarse_at: u32, fine_at: u32| {
        bits >> (coarse_at - code::FINE_BITS) & code::COARSE_MASK as u32
            | bits >> fine_at & code::FINE_MASK as u32
    };
    (texel(code::COARSE_A, 0), texel(code::COARSE_B, code::FINE_B))
}

/// The Shaded Camera's rule.
fn shade_of(face: Face) -> Shade {
    match face {
        Face::West | Face::East => Shade::Dark,
        Face::North | Face::South => Shade::Normal,
        Face::Down | Face::Up => Shade::Bright,
    }
}

/// The game's default UV, from texels counted along the world's axes.
fn texture_point(face: Face, a: u32, b: u32) -> [u32; 2] {
    let flip = |texel| FACE_TEXELS - 1 - texel;
    match face {
        Face::Up => [a, b],
        Face::Down | Face::South | Face::West => [a, flip(b)],
        Face::North | Face::East => [flip(a), flip(b)],
    }
}
