//! The textured parallelogram that every model comes down to.
//!
//! Positions are in blocks from the block's lowest corner. Texture coordinates run from 0 to 1.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Mat3, Vec2, Vec3};

use crate::geom::Face;
use crate::version::GameVersion;

/// 1.21.2.
const EMISSION: GameVersion = GameVersion(4080);
/// 26.3.
const SHADE_OVERRIDES: GameVersion = GameVersion(5023);

/// One face of a model, visible from its front only.
#[derive(Clone, Debug)]
pub(crate) struct Quad {
    /// The top left corner, as seen from the front.
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    /// The texture point at `corner`, at `corner + right` and at `corner + down`.
    pub uv: [Vec2; 3],
    pub texture: Arc<str>,
    pub tint_index: Option<u8>,
    /// It is hidden when the neighbour on this side covers it.
    pub cull: Option<Face>,
    /// It is as bright as a face on this side, whichever way it looks.
    pub shade_as: Option<Face>,
    /// It is drawn with at least this much light.
    pub emission: u8,
    /// Whether light is blended across it and its corners are shaded.
    pub ambient_occlusion: bool,
    /// Only the half at `corner` exists.
    pub is_triangle: bool,
}

/// A box, in sixteenths of a block.
#[derive(Clone, Copy)]
pub(crate) struct Cuboid {
    pub from: Vec3,
    pub to: Vec3,
}

impl Cuboid {
    pub const FULL: Self = Self { from: Vec3::ZERO, to: Vec3::splat(16.0) };

    /// One side with the game's default texture coordinates, or None if it has no area.
    pub fn side(self, face: Face, texture: Arc<str>) -> Option<Quad> {
        let (from, to) = (self.from / 16.0, self.to / 16.0);
        let [corner, right, down] = side_frame(face).map(|unit| unit * (to - from));
        let corner = from + corner;
        let uv = [corner, corner + right, corner + down].map(|point| default_uv(face, point));
        (right.cross(down).length_squared() > 0.0).then_some(Quad {
            corner,
            right,
            down,
            uv,
            texture,
            tint_index: None,
            cull: None,
            shade_as: None,
            emission: 0,
            ambient_occlusion: true,
            is_triangle: false,
        })
    }
}

impl Quad {
    /// Not of unit length.
    pub fn normal(&self) -> Vec3 {
        self.down.cross(self.right)
    }

    /// Clockwise from the top left, as seen from the front.
    pub fn corners(&self) -> [Vec3; 4] {
        [Vec3::ZERO, self.right, self.right + self.down, self.down].map(|step| self.corner + step)
    }

    /// The side of the block in whose plane it lies, looking out.
    pub fn boundary(&self) -> Option<Face> {
        let face = nearest_face(self.normal());
        let outward = face.normal().as_vec3();
        let on_plane = |point: &Vec3| ((*point - 0.5).dot(outward) - 0.5).abs() < 1e-4;
        (!self.is_triangle && self.corners().iter().all(on_plane)).then_some(face)
    }

    /// Maps `[left, top, right, bottom]` of the texture onto it, turned clockwise.
    pub fn set_uv(&mut self, [u0, v0, u1, v1]: [f32; 4], quarter_turns: usize) {
        let clockwise = [[u0, v0], [u1, v0], [u1, v1], [u0, v1]].map(Vec2::from);
        self.uv = [0, 1, 3].map(|corner| clockwise[(corner + 4 - quarter_turns % 4) % 4]);
    }

    /// Without what a game of this version does not read from a model.
    pub(super) fn known_to(mut self, version: GameVersion) -> Self {
        if version < EMISSION {
            self.emission = 0;
        }
        // Looking up is also what `"shade": false` comes to.
        self.shade_as =
            self.shade_as.filter(|&side| side == Face::Up || version >= SHADE_OVERRIDES);
        self
    }

    /// Moves the corners and nothing else, as an element's own rotation does.
    pub(super) fn transform(&mut self, by: Affine3A) {
        self.corner = snap(by.transform_point3(self.corner));
        self.right = snap(by.transform_vector3(self.right));
        self.down = snap(by.transform_vector3(self.down));
    }

    /// Turned with its whole model. With `uvlock` the texture stays aligned to the world.
    pub(super) fn turned(&self, by: Affine3A, uvlock: bool) -> Self {
        let turn_face = |face: Face| nearest_face(by.transform_vector3(face.normal().as_vec3()));
        let mut turned = Self { cull: self.cull.map(turn_face), ..self.clone() };
        turned.transform(by);
        if uvlock {
            let face = nearest_face(self.normal());
            let [corner, right, down] = side_frame(face);
            turned.uv = self.uv.map(|uv| {
                let on_block = corner + right * uv.x + down * uv.y;
                default_uv(turn_face(face), snap(by.transform_point3(on_block)))
            });
        }
        turned
    }
}

/// Where a point of the block lies in the texture of one side, unless a model says otherwise.
pub(crate) fn default_uv(face: Face, point: Vec3) -> Vec2 {
    let [corner, right, down] = side_frame(face);
    Vec2::new((point - corner).dot(right), (point - corner).dot(down))
}

/// The side that looks most nearly in `direction`; of equals, the first in the game's order.
pub(crate) fn nearest_face(direction: Vec3) -> Face {
    let agreement = |face: Face| face.normal().as_vec3().dot(direction);
    let closer = |best, face| if agreement(face) > agreement(best) * 1.001 { face } else { best };
    Face::ALL.into_iter().fold(Face::Down, closer)
}

pub(super) fn face_named(name: &str) -> Option<Face> {
    Some(match name {
        "down" | "bottom" => Face::Down,
        "up" => Face::Up,
        "north" => Face::North,
        "south" => Face::South,
        "west" => Face::West,
        "east" => Face::East,
        _ => return None,
    })
}

/// A right-handed rotation about x, then y, then z.
pub(super) fn rotation(degrees: Vec3) -> Mat3 {
    let radians = degrees.map(f32::to_radians);
    Mat3::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x)
}

/// `linear`, applied about `pivot`.
pub(super) fn about(pivot: Vec3, linear: Mat3) -> Affine3A {
    Affine3A::from_mat3_translation(linear, pivot - linear * pivot)
}

/// The top left corner of a side of the unit cube, and its edges to the right and downward.
fn side_frame(face: Face) -> [Vec3; 3] {
    match face {
        Face::Down => [Vec3::Z, Vec3::X, Vec3::NEG_Z],
        Face::Up => [Vec3::Y, Vec3::X, Vec3::Z],
        Face::North => [Vec3::new(1.0, 1.0, 0.0), Vec3::NEG_X, Vec3::NEG_Y],
        Face::South => [Vec3::new(0.0, 1.0, 1.0), Vec3::X, Vec3::NEG_Y],
        Face::West => [Vec3::Y, Vec3::Z, Vec3::NEG_Y],
        Face::East => [Vec3::ONE, Vec3::NEG_Z, Vec3::NEG_Y],
    }
}

/// Rounds away the error of sines and cosines, so that a quarter turn is exact on any machine.
fn snap(vector: Vec3) -> Vec3 {
    // Floats near this number lie 2^-15 apart, so adding it rounds.
    const COARSE: f32 = 384.0;
    vector + COARSE - COARSE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quarter_turn() -> Affine3A {
        about(Vec3::splat(0.5), rotation(Vec3::Y * -90.0))
    }

    #[test]
    fn every_side_of_a_cube_looks_outward_and_shows_the_whole_texture() {
        for face in Face::ALL {
            let quad = Cuboid::FULL.side(face, "".into()).unwrap();
            assert_eq!(quad.boundary(), Some(face));
            assert_eq!(quad.uv, [Vec2::ZERO, Vec2::X, Vec2::Y]);
        }
    }

    #[test]
    fn a_turn_takes_the_cull_face_along() {
        let north = Cuboid::FULL.side(Face::North, "".into()).unwrap();
        let turned = Quad { cull: Some(Face::North), ..north }.turned(quarter_turn(), false);
        assert_eq!((turned.boundary(), turned.cull), (Some(Face::East), Some(Face::East)));
    }

    #[test]
    fn uvlock_keeps_the_texture_aligned_to_the_world() {
        let half = Cuboid { from: Vec3::ZERO, to: Vec3::new(16.0, 16.0, 8.0) };
        let top = half.side(Face::Up, "".into()).unwrap();
        let locked = top.turned(quarter_turn(), true);
        assert_eq!(locked.uv[0], default_uv(Face::Up, locked.corner));
        assert_eq!(locked.uv[2], default_uv(Face::Up, locked.corner + locked.down));
        assert_eq!(top.turned(quarter_turn(), false).uv, top.uv);
    }
}
