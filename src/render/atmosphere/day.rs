//! The overworld's sky at one time: its colour, its sun or moon, and its stars.
//!
//! Brightnesses are tuned by eye, on a scale where a white sky is 1. The night is far brighter than a real one.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::scattering::{Air, SkyTable};
use crate::color;
use crate::render::optics::cosine_direction;
use crate::scene::environment::{Daylight, SkyTexture, noise};

/// Irradiances above the air.
const SUNLIGHT: Vec3A = Vec3A::new(8.6, 8.7, 9.0);
const MOONLIGHT: Vec3A = Vec3A::new(0.032, 0.047, 0.085);

/// The sky is this much brighter than it should be, so that shadows keep their colours.
const SKY_GAIN: f32 = 2.1;

/// The sine and cosine of the angle by which the sun's path leans south. Straight overhead it would light no wall.
const LEAN: Vec2 = Vec2::new(0.5, 0.866_025_4);

/// How far to the west the highest sun is moved, so that shadows do not fall straight along the blocks.
const LEAD: f32 = 0.5;

/// Half the side of the square sun and moon, at a distance of 1.
pub(in crate::render) const BODY_SIZE: f32 = 0.032;

/// The moon fills a quarter of its texture's width.
const MOON_TEXTURE_SIZE: f32 = 4.0 * BODY_SIZE;
const MOON_RADIANCE: f32 = 0.35;

/// The sun is shown this bright for each unit of its irradiance. Its true radiance would leave its edges jagged.
const SUN_RADIANCE: f32 = 9.0;

/// In kilometres, for the colour of the light on clouds. They stay lit a little after sunset.
const CLOUD_HEIGHT: f32 = 5.0;

/// Stars lie on a cube that turns with the sun. Each half of a side is this many cells wide.
const STAR_CELLS: f32 = 42.0;
const STAR_RADIANCE: f32 = 0.3;

pub(super) struct Day {
    table: SkyTable,
    /// Toward the sun, and then along its sides.
    axes: [Vec3A; 3],
    /// The direction and irradiance of whichever of sun and moon is up.
    pub light: [Vec3A; 2],
    /// The same at the clouds.
    pub light_on_clouds: [Vec3A; 2],
    /// The sky's mean radiance on level ground.
    pub mean: Vec3A,
    sun_color: Vec3A,
    stars: f32,
}

impl Day {
    pub fn new(daylight: &Daylight) -> Self {
        let Vec3 { x: east, y: up, .. } = daylight.sun;
        let sun = Vec3A::new(east - LEAD * up * up.abs(), up * LEAN.y, up * LEAN.x).normalize();
        let pole = Vec3A::new(0.0, -LEAN.x, LEAN.y);
        let air = Air::new();
        let upright = Vec3A::new(sun.xz().length(), sun.y, 0.0);
        let darkness = (-sun.y * 12.0 + 0.3).clamp(0.0, 1.0);
        let table = SkyTable::new(sun, |direction| {
            let by_day = if sun.y > -0.3 { air.radiance(direction, upright) } else { Vec3A::ZERO };
            // A low moon would give a second, red dawn.
            let moon = Vec3A::new(-0.8, 0.6, 0.0);
            let by_night = if darkness > 0.0 { air.radiance(direction, moon) } else { Vec3A::ZERO };
            (by_day * SUNLIGHT + by_night * MOONLIGHT * darkness) * SKY_GAIN
        });
        let light_at = |height: f32| match air.transmittance(height, sun.y) * SUNLIGHT {
            sunlight if sunlight.x > 0.0 => [sun, sunlight],
            _ => [-sun, MOONLIGHT * (-sun.y * 8.0 - 0.3).clamp(0.0, 1.0)],
        };
        let spread = (0..64).map(|at| (Vec2::new((at % 8) as f32, (at / 8) as f32) + 0.5) / 8.0);
        let sum: Vec3A = spread.map(|it| table.toward(cosine_direction(Vec3A::Y, it).0)).sum();
        let level = Vec3A::Y.cross(sun).normalize_or(pole);
        Self {
            table,
            axes: [sun, level, sun.cross(level)],
            light: light_at(0.5),
            light_on_clouds: light_at(CLOUD_HEIGHT),
            mean: sum / 64.0,
            sun_color: air.transmittance(0.5, sun.y.max(0.005)) * SUNLIGHT * SUN_RADIANCE,
            stars: 2.0 * daylight.stars,
        }
    }

    /// Of the air alone.
    #[inline]
    pub fn radiance(&self, direction: Vec3A) -> Vec3A {
        // Where the world ends, the depths are a plain blue, and not the horizon smeared down.
        let depth = (-direction.y).max(0.0);
        self.table.toward(direction).lerp(self.mean * 1.15, depth / (depth + 0.1))
    }

    /// Toward a point of the sun or moon.
    #[inline]
    pub fn toward_light(&self, random: Vec2) -> Vec3A {
        let offset = (random * 2.0 - 1.0) * BODY_SIZE;
        (self.light[0] + self.axes[1] * offset.x + self.axes[2] * offset.y).normalize()
    }

    /// What lies beyond the air. It sinks into the haze, as there may be no ground to hide it.
    pub fn heavens<'t>(&self, direction: Vec3A, moon: impl FnOnce() -> &'t SkyTexture) -> Vec3A {
        let clearness = (direction.y * 60.0 + 0.3).min(1.0);
        if clearness <= 0.0 {
            return Vec3A::ZERO;
        }
        let turned = Vec3A::from(self.axes.map(|axis| axis.dot(direction)));
        let offset = turned.yz() / turned.x.abs();
        let gap = offset.abs().max_element();
        let mut light = Vec3A::ZERO;
        if turned.x > 0.0 && gap < BODY_SIZE {
            light += self.sun_color;
        } else if turned.x < 0.0 && gap < MOON_TEXTURE_SIZE {
            light += texel_at(moon(), 0.5 - offset / (2.0 * MOON_TEXTURE_SIZE)) * MOON_RADIANCE;
        }
        if self.stars > 0.0 && gap >= BODY_SIZE {
            light += starlight(turned) * self.stars * (direction.y * 5.0).clamp(0.0, 1.0);
        }
        light * clearness
    }
}

/// `point` runs from 0 to 1.
pub(super) fn texel_at(texture: &SkyTexture, point: Vec2) -> Vec3A {
    let at = (point * texture.size).min(texture.size - 1.0).as_uvec2();
    let [r, g, b, _] = texture.texels[(at.y * texture.size.x as u32 + at.x) as usize].to_le_bytes();
    color::to_linear([r, g, b]).into()
}

/// Which side of a cube around the eye a direction meets, and where, from -1 to 1.
pub(super) fn on_cube(direction: Vec3A) -> (u32, Vec2) {
    let axis = direction.abs().max_position();
    let point = Vec2::new(direction[(axis + 1) % 3], direction[(axis + 2) % 3]) / direction[axis];
    (2 * axis as u32 + u32::from(direction[axis] < 0.0), point)
}

fn starlight(direction: Vec3A) -> Vec3A {
    let (side, point) = on_cube(direction);
    let point = (point + 1.0) * STAR_CELLS;
    let cell = point.as_uvec2();
    let bits = noise(side << 16 | cell.y << 8 | cell.x).to_le_bytes();
    let [odds, x, y, size] = bits.map(|byte| f32::from(byte) / 255.0);
    let gap = (point - cell.as_vec2() - (Vec2::new(x, y) * 0.8 + 0.1)).abs().max_element();
    if odds > 0.12 || gap > 0.03 + 0.025 * size {
        return Vec3A::ZERO;
    }
    let color = Vec3A::new(1.0, 0.85, 0.7).lerp(Vec3A::new(0.7, 0.85, 1.2), odds / 0.12);
    color * (0.08 + size * size * size) * STAR_RADIANCE
}
