//! From light levels to the colour that multiplies a texture, as at the game's default brightness.
//!
//! The numbers are those of 26.1's light map and of its shading by side, with the torches' flicker at rest.

use glam::Vec3;

use crate::geom::Face;
use crate::scene::environment::Daylight;
use crate::scene::light::CornerLight;
use crate::scene::model::{Ambience, DimensionType};

/// Smooth lighting averages four levels, so the table has four entries to a level.
const STEPS: usize = 4 * 15 + 1;

/// The middle of the game's brightness slider.
const GAMMA: f32 = 0.5;

const LAMP_STRENGTH: f32 = 1.4;
const LAMP_TINT: Vec3 = Vec3::new(1.0, 216.0 / 255.0, 140.0 / 255.0);
const MOON_STRENGTH: f32 = 0.24;
const MOON_TINT: Vec3 = Vec3::new(0.48, 0.48, 1.0);

pub(super) struct Lightmap {
    /// By sky light, then block light.
    colors: Vec<Vec3>,
    /// By [`Face`].
    sides: [f32; 6],
}

impl Lightmap {
    pub fn new(ambience: &Ambience, daylight: &Daylight) -> Self {
        let shares: [f32; STEPS] = std::array::from_fn(|step| step as f32 / (STEPS - 1) as f32);
        let ambient = Vec3::from(ambience.ambient.map(f32::from)) / 255.0;
        let day = (daylight.light - 0.2) / 0.8;
        let sky_color =
            MOON_TINT.lerp(Vec3::ONE, day) * (MOON_STRENGTH + (1.0 - MOON_STRENGTH) * day);
        let sky_color = if ambience.has_sky_light { sky_color } else { Vec3::ZERO };
        let color = |sky, lamp| brightened(ambient + sky_color * strength(sky) + lamp_color(lamp));
        let [down, up] =
            if ambience.kind == DimensionType::Nether { [0.9, 0.9] } else { [0.5, 1.0] };
        Self {
            colors: shares.iter().flat_map(|&sky| shares.map(|lamp| color(sky, lamp))).collect(),
            sides: [down, up, 0.8, 0.8, 0.6, 0.6],
        }
    }

    /// As with the potion, every light is raised until its strongest channel is full, and keeps its hue.
    pub fn with_night_vision(mut self) -> Self {
        self.colors.iter_mut().for_each(|color| {
            *color = color.max(Vec3::splat(1e-6)) / color.max_element().max(1e-6)
        });
        self
    }

    /// The light's colour, leaving occlusion aside.
    pub fn color(&self, light: CornerLight) -> Vec3 {
        let step = |level: f32| ((level * 4.0 + 0.5) as u32 as usize).min(STEPS - 1);
        self.colors[step(light.sky) * STEPS + step(light.block)]
    }

    pub fn brightness_of(&self, side: Face) -> f32 {
        self.sides[side as usize]
    }
}

/// The game shades an entity's face by two lamps high above it, one in the north and one in the south.
pub(super) fn brightness_of_entity(normal: Vec3) -> f32 {
    let lamps = [Vec3::new(0.2, 1.0, -0.7), Vec3::new(-0.2, 1.0, 0.7)];
    let lit: f32 = lamps.iter().map(|lamp| normal.dot(lamp.normalize()).max(0.0)).sum();
    (0.4 + 0.6 * lit).min(1.0)
}

/// Of a share of the highest light level.
fn strength(share: f32) -> f32 {
    share / (4.0 - 3.0 * share)
}

/// Firelight is yellowest at half its reach.
fn lamp_color(share: f32) -> Vec3 {
    let from_middle = 2.0 * share - 1.0;
    LAMP_TINT.lerp(Vec3::ONE, 0.9 * from_middle * from_middle) * strength(share) * LAMP_STRENGTH
}

/// What the brightness slider does. It keeps the hue.
fn brightened(light: Vec3) -> Vec3 {
    let light = light.min(Vec3::ONE);
    let most = light.max_element().max(1e-6);
    let dark = (1.0 - most) * (1.0 - most);
    light.lerp(light * ((1.0 - dark * dark) / most), GAMMA)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lightmap(kind: DimensionType, ticks: f64) -> Lightmap {
        Lightmap::new(&Ambience::of(kind, "26.1".parse().unwrap()), &Daylight::at(ticks))
    }

    #[test]
    fn noon_and_the_unlit_nether_are_the_games() {
        let bytes = |kind, sky| {
            let color =
                lightmap(kind, 6000.0).color(CornerLight { sky, block: 0.0, openness: 1.0 });
            (color * 255.0).round().to_array()
        };
        assert_eq!(bytes(DimensionType::Overworld, 15.0), [255.0; 3]);
        assert_eq!(bytes(DimensionType::Nether, 0.0), [96.0, 80.0, 66.0]);
    }

    #[test]
    fn moonlight_is_blue_and_torchlight_is_warm() {
        let night = lightmap(DimensionType::Overworld, 18_000.0);
        let [moon, torch, cave] = [[15.0, 0.0], [0.0, 8.0], [0.0, 0.0]]
            .map(|[sky, block]| night.color(CornerLight { sky, block, openness: 1.0 }));
        assert!(moon.z > 1.3 * moon.x && torch.x > 1.2 * torch.z);
        assert!(cave.x > 0.05 && cave.x < moon.x);
    }
}
