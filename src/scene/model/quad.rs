//! One face of a baked block: where it lies and what it is made of.

use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec2, Vec3};

use super::LEAST_REACH;
use super::mipmap::{Coverage, MipMap};
use super::tint::Tint;
use crate::geom::Face;
use crate::pack::{Quad, nearest_face};

#[derive(Clone)]
pub(crate) struct BakedQuad {
    pub geometry: QuadGeometry,
    pub material: Material,
    /// It is hidden when the neighbour on this side covers it.
    pub cull: Option<Face>,
    /// The lowest and highest corner of the box around it.
    pub bounds: [Vec3; 2],
}

/// The points `corner + s * right + t * down`, for s and t from 0 to 1, seen from the front only.
#[derive(Clone, Copy)]
pub(crate) struct QuadGeometry {
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Dotted with a point's offset from the corner, these give s and t.
    pub duals: [Vec3; 2],
    /// Only the part where `trim . (s, t, 1)` is not negative exists. This makes triangles.
    pub trim: Vec3,
    /// The texture point at the corner, and how it changes with s and with t.
    pub uv: [Vec2; 3],
    /// The side of the block that it most nearly looks toward. A prop's means nothing.
    pub side: Face,
}

#[derive(Clone)]
pub(crate) struct Material {
    pub mipmap: Arc<MipMap>,
    pub tint: Tint,
    /// Whether every texel that it shows is opaque.
    pub is_opaque: bool,
    /// Texels of the full texture on one square block of it.
    pub density: f32,
    /// It is as bright as a face on this side, whichever way it looks.
    pub shade_as: Option<Face>,
    /// It is drawn with at least this much light.
    pub emission: u8,
    /// Whether light is blended across it and its corners are shaded.
    pub ambient_occlusion: bool,
    /// Whether it lies on the block's boundary, and so is lit by the block next door.
    pub is_flush: bool,
}

impl QuadGeometry {
    /// `uv` holds the texture points at the corner and at the ends of its two edges.
    pub fn new(corner: Vec3, right: Vec3, down: Vec3, uv: [Vec2; 3]) -> Self {
        let uv = [uv[0], uv[1] - uv[0], uv[2] - uv[0]];
        Self::with_side(corner, right, down, uv, nearest_face(down.cross(right)))
    }

    #[inline]
    fn with_side(corner: Vec3, right: Vec3, down: Vec3, uv: [Vec2; 3], side: Face) -> Self {
        let area = down.cross(right);
        let scale = 1.0 / area.length_squared();
        Self {
            corner,
            right,
            down,
            normal: area * scale.sqrt(),
            duals: [area.cross(down) * scale, right.cross(area) * scale],
            trim: Vec3::Z,
            uv,
            side,
        }
    }

    /// At (s, t) of (0, 0), (1, 0), (0, 1) and (1, 1).
    pub fn corners(&self) -> [Vec3; 4] {
        let [left, right] = [self.corner, self.corner + self.right];
        [left, right, left + self.down, right + self.down]
    }

    pub fn center(&self) -> Vec3 {
        self.corner + (self.right + self.down) / 2.0
    }

    /// In another place, if there it has an area and `is_wanted` by its normal and a point on it.
    #[inline(always)]
    pub fn moved(&self, by: &Affine3A, is_wanted: impl Fn(Vec3, Vec3) -> bool) -> Option<Self> {
        let corner = by.transform_point3(self.corner);
        let [right, down] = [self.right, self.down].map(|edge| by.transform_vector3(edge));
        let moved =
            || Self { trim: self.trim, ..Self::with_side(corner, right, down, self.uv, self.side) };
        is_wanted(down.cross(right), corner).then(moved).filter(|moved| moved.normal.is_finite())
    }

    /// Whether the box around it touches a cell.
    pub fn reaches(&self, cell: IVec3) -> bool {
        let [low, high] = self.bounds().map(|corner| corner - cell.as_vec3());
        high.min_element() > -LEAST_REACH && low.max_element() < 1.0 + LEAST_REACH
    }

    fn bounds(&self) -> [Vec3; 2] {
        let corners = self.corners().into_iter();
        [corners.clone().fold(Vec3::MAX, Vec3::min), corners.fold(Vec3::MIN, Vec3::max)]
    }
}

impl BakedQuad {
    pub fn new(quad: &Quad, mipmap: Arc<MipMap>, tint: Tint) -> Self {
        let mut geometry = QuadGeometry::new(quad.corner, quad.right, quad.down, quad.uv);
        if quad.is_triangle {
            geometry.trim = Vec3::new(-1.0, -1.0, 1.0);
        }
        let [start, along_s, along_t] = geometry.uv;
        let texels = (along_s * mipmap.size()).perp_dot(along_t * mipmap.size()).abs();
        // A triangle may lie any way in its texture.
        let (low, high) = if quad.is_triangle {
            (Vec2::ZERO, Vec2::ONE)
        } else {
            (start, start + along_s + along_t)
        };
        let material = Material {
            is_opaque: mipmap.is_opaque_between(low, high),
            density: texels / quad.normal().length(),
            mipmap,
            tint,
            shade_as: quad.shade_as,
            emission: quad.emission,
            ambient_occlusion: quad.ambient_occlusion,
            is_flush: quad.boundary().is_some(),
        };
        Self { geometry, material, cull: quad.cull, bounds: geometry.bounds() }
    }

    /// None if that leaves it no area.
    pub fn moved(&self, by: &Affine3A) -> Option<Self> {
        let geometry = self.geometry.moved(by, |_, _| true)?;
        let area = |of: &QuadGeometry| of.right.cross(of.down).length();
        let density = self.material.density * area(&self.geometry) / area(&geometry);
        let material = Material { density, ..self.material.clone() };
        Some(Self { geometry, material, cull: None, bounds: geometry.bounds() })
    }

    pub(super) fn coverage(&self) -> Coverage {
        let [start, along_s, along_t] = self.geometry.uv;
        self.material.mipmap.coverage_between(start, start + along_s + along_t)
    }
}
