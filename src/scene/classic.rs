//! Blocks as the classic camera sees them: full cubes whose texels are map pixels.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::Vec3;
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::bake;
use super::volume::Baker;
use crate::block::BlockState;
use crate::color;
use crate::geom::Face;
use crate::map_color::{BaseColor, Shade};
use crate::pack::Assets;
use crate::version::GameVersion;

/// A texel code addresses each face at this resolution.
pub(crate) const FACE_TEXELS: u32 = 64;

pub(crate) struct ClassicBlock {
    state: BlockState,
    solid: bool,
    /// Made on the first hit: most of a section's blocks are never seen.
    texels: OnceLock<Texels>,
}

impl ClassicBlock {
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
    /// `code` is `face << 12 | (b >> 2) << 8 | (a >> 2) << 4 | (b & 3) << 2 | a & 3`, where a and b
    /// count texels along z and y on an X face, x and z on a Y face, and x and y on a Z face. The
    /// finest bits come last so that one shift suits every resolution.
    #[inline]
    pub fn pixel(&self, code: u32) -> u8 {
        self.pixels[(code >> self.shift) as usize]
    }
}

pub(crate) struct ClassicBaker {
    /// `None` draws each block in its own map colour.
    assets: Option<Arc<Assets>>,
    bases: Vec<(BaseColor, Vec3)>,
    missing: Mutex<BTreeSet<String>>,
}

impl Baker for ClassicBaker {
    type Block = ClassicBlock;

    fn bake(&self, state: BlockState) -> ClassicBlock {
        let solid = !state.facts().is_some_and(|facts| facts.passes_rays);
        ClassicBlock { state, solid, texels: OnceLock::new() }
    }

    fn occupies(block: &ClassicBlock) -> bool {
        block.solid
    }
}

impl ClassicBaker {
    /// Texels keep to the colours that `version` has.
    pub fn new(assets: Option<Arc<Assets>>, version: GameVersion) -> Self {
        let bases = BaseColor::all_in(version)
            .map(|base| (base, color::to_oklab(color::to_linear(base.rgb()))));
        Self { assets, bases: bases.collect(), missing: Mutex::default() }
    }

    #[inline]
    pub fn texels<'a>(&self, block: &'a ClassicBlock) -> &'a Texels {
        block.texels.get_or_init(|| self.paint(&block.state))
    }

    /// The ids of the blocks that were hit and that nothing describes.
    pub fn missing(&self) -> Vec<String> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn paint(&self, state: &BlockState) -> Texels {
        let own = state.map_color();
        if let Some(faces) = self.assets.as_ref().and_then(|assets| bake::cube_faces(assets, state))
        {
            return self.quantize(&faces, own);
        }
        if state.facts().is_none() {
            self.missing
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(state.name().to_owned());
        }
        Texels { pixels: Face::ALL.map(|face| own.shaded(shade_of(face))).into(), shift: 12 }
    }

    fn quantize(&self, faces: &[RgbaImage; 6], own: BaseColor) -> Texels {
        let size = faces[0].width();
        let shift = if size <= 16 { 4 } else { 0 };
        let mut nearest = FxHashMap::default();
        let pixels = (0..6 << 12).step_by(1 << shift).map(|code: u32| {
            let face = Face::ALL[code as usize >> 12];
            let (a, b) = ((code >> 4 & 15) << 2 | code & 3, (code >> 8 & 15) << 2 | code >> 2 & 3);
            let [u, v] = texture_point(face, a, b).map(|texel| texel * size / FACE_TEXELS);
            let base = match faces[face as usize].get_pixel(u, v).0 {
                [.., 0] => own,
                [r, g, b, _] => {
                    *nearest.entry([r, g, b]).or_insert_with(|| self.nearest_base([r, g, b]))
                }
            };
            base.shaded(shade_of(face))
        });
        Texels { pixels: pixels.collect(), shift }
    }

    fn nearest_base(&self, srgb: [u8; 3]) -> BaseColor {
        let wanted = color::to_oklab(color::to_linear(srgb));
        let distances = self.bases.iter().map(|&(base, lab)| (base, lab.distance_squared(wanted)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(BaseColor::STONE, |(base, _)| base)
    }
}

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
