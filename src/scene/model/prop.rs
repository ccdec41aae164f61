//! A mesh that stands among the blocks: an entity, or what a block entity adds to its block.
//!
//! A prop belongs to one section, and is a guest of every cell that its box reaches, there and in the 26
//! sections around.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, IVec3, Mat3, Vec3};

use super::derived::SectionRef;
use super::mesh::Mesh;
use super::quad::BakedQuad;
use super::surface::{Owner, Surface};
use crate::cache::Findings;

/// F3+C rounds a position to hundredths.
const SAME_PLACE: f32 = 0.006;

/// Makes a scene's props.
pub(in crate::scene) trait PropSource: Send + Sync {
    /// They may depend on the section's own chunk, and on no other.
    fn props(&self, section: SectionRef<'_>) -> Vec<Prop>;

    /// Those that stay inside the section, and so may depend on the chunks around too.
    fn inner_props(&self, section: SectionRef<'_>) -> Vec<Prop>;
}

/// Positions are counted from the corner of its section.
#[derive(Clone)]
pub(crate) struct Prop {
    pub mesh: Arc<Mesh>,
    /// The point that it turns about.
    pub anchor: Vec3,
    /// From the mesh's space to that of the anchor, before any billboard's turn.
    pub transform: Affine3A,
    pub billboard: Option<Billboard>,
    pub lighting: Lighting,
    /// How far the eye must be from the anchor.
    pub seen_from: Range<f32>,
    /// Where its entity stands. A camera that stands there too takes that entity's view.
    pub feet: Option<Vec3>,
    pub casts_shadow: bool,
    /// What a frame reports once a ray enters one of its cells.
    pub when_seen: Findings,
}

/// The angles of a prop that turns with the camera, in radians. Those that are `None` follow it.
#[derive(Clone, Copy)]
pub(crate) struct Billboard {
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Lighting {
    pub source: LightSource,
    /// It has at least this much sky light, and this much block light.
    pub least: [u8; 2],
}

#[derive(Clone, Copy)]
pub(crate) enum LightSource {
    Cell(IVec3),
    /// For each face, the cell that its middle lies in.
    EachFace,
    None,
}

/// The camera, as far as props depend on it. Positions are in its frame.
#[derive(Clone, Copy)]
pub(crate) struct Onlooker {
    pub eye: Vec3,
    pub feet: Vec3,
    /// Its yaw and pitch in radians. A panorama has none, and billboards turn to its eye.
    pub angles: Option<[f32; 2]>,
}

/// A prop, with the corner of its section in the camera's frame.
#[derive(Clone, Copy)]
pub(crate) struct Guest<'a> {
    pub prop: &'a Prop,
    /// The prop's, with its faces made.
    pub mesh: &'a Mesh,
    pub corner: IVec3,
    pub bounds: [Vec3; 2],
}

impl Prop {
    /// It is lit by the cell at its anchor.
    pub fn new(mesh: Arc<Mesh>, anchor: Vec3, transform: Affine3A) -> Self {
        Self {
            mesh,
            anchor,
            transform,
            billboard: None,
            lighting: Lighting::of_cell_at(anchor),
            seen_from: 0.0..f32::INFINITY,
            feet: None,
            casts_shadow: true,
            when_seen: Findings::default(),
        }
    }

    /// The lowest and highest corner of a box that holds it, wherever the camera is.
    pub fn bounds(&self) -> [Vec3; 2] {
        let [low, high] = self.mesh.bounds;
        let middle = self.transform.transform_point3((low + high) / 2.0);
        let half = Mat3::from(self.transform.matrix3).abs() * ((high - low) / 2.0);
        let farthest = middle.abs() + half;
        let [middle, half] = match self.billboard {
            None => [middle, half],
            Some(Billboard { pitch: Some(0.0), .. }) => {
                [middle * Vec3::Y, Vec3::splat(farthest.with_y(0.0).length()).with_y(half.y)]
            }
            Some(_) => [Vec3::ZERO, Vec3::splat(farthest.length())],
        };
        [self.anchor + middle - half, self.anchor + middle + half]
    }

    /// About how many times larger than in its mesh a face is.
    pub fn area_scale(&self) -> f32 {
        let matrix = self.transform.matrix3;
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|it| it.length_squared());
        (x * y).max(y * z).max(z * x).sqrt()
    }
}

impl Lighting {
    pub const FULL: Self = Self { source: LightSource::None, least: [15; 2] };

    pub fn of_cell_at(point: Vec3) -> Self {
        // No prop is drawn further off than this, and the window's rim has no more light to give.
        let near = point.clamp(Vec3::new(0.0, -16.0, 0.0), Vec3::new(15.0, 31.0, 15.0));
        Self { source: LightSource::Cell(near.floor().as_ivec3()), least: [0; 2] }
    }
}

impl<'a> Guest<'a> {
    pub fn is_shown_to(&self, onlooker: &Onlooker) -> bool {
        let corner = self.corner.as_vec3();
        let is_own = |feet: Vec3| (corner + feet).abs_diff_eq(onlooker.feet, SAME_PLACE);
        let Range { start, end } = self.prop.seen_from;
        let squared = onlooker.eye.distance_squared(corner + self.prop.anchor);
        !self.prop.feet.is_some_and(is_own) && (start * start..end * end.abs()).contains(&squared)
    }

    /// From the mesh's space to the camera's frame.
    pub fn placement(&self, onlooker: &Onlooker) -> Affine3A {
        let anchor = self.corner.as_vec3() + self.prop.anchor;
        let mut placement = self.prop.transform;
        if let Some(Billboard { yaw, pitch }) = self.prop.billboard {
            let [sight_yaw, sight_pitch] = onlooker.angles.unwrap_or_else(|| {
                let sight = anchor - onlooker.eye;
                [
                    libm::atan2f(-sight.x, sight.z),
                    libm::atan2f(-sight.y, sight.with_y(0.0).length()),
                ]
            });
            let yaw = yaw.unwrap_or(sight_yaw - std::f32::consts::PI);
            let tilt = Affine3A::from_rotation_x(pitch.unwrap_or(-sight_pitch));
            placement = Affine3A::from_rotation_y(-yaw) * tilt * placement;
        }
        placement.translation += glam::Vec3A::from(anchor);
        placement
    }

    /// One of its mesh's faces in its place, unless it is not `is_facing` the rays.
    #[inline(always)]
    pub fn surface(
        &self,
        quad: &'a BakedQuad,
        placement: &Affine3A,
        is_facing: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<Surface<'a>> {
        let geometry = quad.geometry.moved(placement, is_facing)?;
        let home = match self.prop.lighting.source {
            LightSource::Cell(cell) => self.corner + cell,
            LightSource::EachFace | LightSource::None => geometry.center().floor().as_ivec3(),
        };
        Some(Surface { geometry, material: &quad.material, owner: Owner::Prop(self.prop), home })
    }
}
