//! One section: what each cell holds, or how much room lies ahead of it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::gaps::Cell;
use super::material::{Opacity, PbrMaterial, Texel};
use crate::scene::model::QuadGeometry;

pub(crate) struct Brick<'a> {
    /// In the order of [`crate::geom::cell_index`].
    pub cells: Box<[Cell; 4096]>,
    /// Cells that are alike share one.
    pub(super) contents: Box<[Content]>,
    pub packs: Box<[QuadPack]>,
    pub facets: Box<[Facet<'a>]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    /// An opaque cube, which a ray hits by entering it. It has a facet's number for the low and the high side on
    /// each axis, or `u32::MAX` where that side is hidden.
    Cube([[u32; 2]; 3]),
    /// The first of some packs, and the end. Of two faces in one plane, the later shows.
    Quads { packs: [u32; 2], is_opaque: bool },
}

/// Four faces, to be tried at once. Each row holds the x, y and z factors of a point within the cell, and a
/// constant.
#[derive(Clone, Copy, Default)]
pub(crate) struct QuadPack {
    /// The height above the face's plane. It is all zero in a lane that holds no face.
    pub height: [Vec4; 4],
    /// As in [`QuadGeometry`].
    pub s: [Vec4; 4],
    pub t: [Vec4; 4],
    pub facets: [u32; 4],
}

/// All about a face but where it is.
pub(crate) struct Facet<'a> {
    pub normal: Vec3A,
    /// The mean colour that it reflects, in linear light.
    pub albedo: Vec3A,
    /// The mean radiance that it sheds on other things.
    pub emission: Vec3A,
    pub tint: Vec3A,
    pub opacity: Opacity,
    pub translucency: f32,
    /// As in [`QuadGeometry`].
    pub duals: [Vec3; 2],
    pub trim: Vec3,
    pub(super) uv: [Vec2; 3],
    pub(super) material: Arc<PbrMaterial<'a>>,
}

impl Brick<'_> {
    pub(super) fn empty() -> Box<Self> {
        let (contents, packs, facets) = Default::default();
        Box::new(Self { cells: Box::new([Cell::OPEN; 4096]), contents, packs, facets })
    }

    /// Of an occupied cell.
    #[inline(always)]
    pub fn content(&self, cell: Cell) -> &Content {
        &self.contents[cell.content()]
    }
}

impl QuadPack {
    /// `corner` is counted from the cell's.
    pub(super) fn set(&mut self, lane: usize, geometry: &QuadGeometry, corner: Vec3, facet: u32) {
        let rows = [&mut self.height, &mut self.s, &mut self.t];
        for (row, along) in
            rows.into_iter().zip([geometry.normal, geometry.duals[0], geometry.duals[1]])
        {
            for (values, value) in row.iter_mut().zip(along.extend(-along.dot(corner)).to_array()) {
                values[lane] = value;
            }
        }
        self.facets[lane] = facet;
    }
}

impl Facet<'_> {
    /// Its texture's colour at the point (s, t), with red in the low byte and alpha in the high one.
    #[inline(always)]
    pub fn color_at(&self, point: Vec2) -> u32 {
        self.material.color_at(self.uv_at(point))
    }

    /// What a camera sees at the point (s, t), if it cannot make out what is finer than `blur` blocks.
    #[inline(always)]
    pub fn texel_at(&self, point: Vec2, blur: f32) -> Texel {
        let narrowness = self.duals[0].length_squared().min(self.duals[1].length_squared());
        let mut texel = self.material.texel_at(self.uv_at(point), blur * blur * narrowness);
        texel.albedo *= self.tint;
        texel.emission *= self.tint;
        texel
    }

    /// The normal where a normal map tilts it by so much along the texture's u and v.
    pub fn tilted(&self, tilt: Vec2) -> Vec3A {
        let [_, along_s, along_t] = self.uv;
        let [u, v] = [0, 1].map(|axis| {
            (self.duals[0] * along_s[axis] + self.duals[1] * along_t[axis]).normalize_or_zero()
        });
        let upright = (1.0 - tilt.length_squared()).max(0.04).sqrt();
        (self.normal * upright + Vec3A::from(u * tilt.x + v * tilt.y)).normalize()
    }

    /// Otherwise only the camera sees it, as with beams and floating text.
    #[inline(always)]
    pub fn casts_shadow(&self) -> bool {
        self.material.casts_shadow
    }

    #[inline(always)]
    fn uv_at(&self, point: Vec2) -> Vec2 {
        self.uv[0] + self.uv[1] * point.x + self.uv[2] * point.y
    }
}
