//! From light levels to the colour that multiplies a texture, as at the game's default brightness.
//!
//! The numbers are those of the game's light map and of its shading by side, with the torches' flicker at
//! rest. Only [`NETHER_LIFT`] is ours.

use glam::Vec3;

use crate::geom::Face;
use crate::scene::environment::Daylight;
use crate::scene::light::CornerLight;
use crate::scene::model::DimensionType;

/// Smooth lighting averages four levels, so the table has four entries to a level.
const STEPS: usize = 4 * 15 + 1;

/// The middle of the game's brightness slider.
const GAMMA: f32 = 0.5;

/// Added to all light in the Nether. Tuned by eye.
const NETHER_LIFT: f32 = 0.05;

pub(super) struct Lightmap {
    /// By sky light, then block light.
    colors: Vec<Vec3>,
    /// By [`Face`].
    sides: [f32; 6],
}

impl Lightmap {
    pub fn new(dimension: DimensionType, daylight: &Daylight) -> Self {
        let ambient = if dimension == DimensionType::Nether { 0.1 } else { 0.0 };
        let strengths: [f32; STEPS] = std::array::from_fn(|step| {
            let share = step as f32 / (STEPS - 1) as f32;
            ambient + (1.0 - ambient) * share / (4.0 - 3.0 * share)
        });
        let sky_color = Vec3::new(daylight.light, daylight.light, 1.0).lerp(Vec3::ONE, 0.35)
            * (0.05 + 0.95 * daylight.light);
        let color = |sky: f32, lamp: f32| match dimension {
            DimensionType::Overworld => finish(toward_grey(lamp_color(lamp) + sky_color * sky)),
            DimensionType::Nether => finish(toward_grey(lamp_color(lamp) + NETHER_LIFT)),
            DimensionType::End => finish(lamp_color(lamp).lerp(Vec3::new(0.99, 1.12, 1.0), 0.25)),
        };
        let [down, up] = if dimension == DimensionType::Nether { [0.9, 0.9] } else { [0.5, 1.0] };
        Self {
            colors: strengths
                .iter()
                .flat_map(|&sky| strengths.map(|lamp| color(sky, lamp)))
                .collect(),
            sides: [down, up, 0.8, 0.8, 0.6, 0.6],
        }
    }

    /// As with the potion, every light is raised until its strongest channel is full, and keeps its hue.
    pub fn with_night_vision(mut self) -> Self {
        self.colors.iter_mut().for_each(|color| *color /= color.max_element());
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

/// Firelight is white near its source and redder as it fades.
fn lamp_color(strength: f32) -> Vec3 {
    let red = strength * 1.5;
    Vec3::new(1.0, (red * 0.6 + 0.4) * 0.6 + 0.4, red * red * 0.6 + 0.4) * red
}

fn finish(light: Vec3) -> Vec3 {
    let light = light.min(Vec3::ONE);
    let dark = (1.0 - light) * (1.0 - light);
    toward_grey(light.lerp(1.0 - dark * dark, GAMMA))
}

/// So that no cave is quite black.
fn toward_grey(light: Vec3) -> Vec3 {
    light.lerp(Vec3::splat(0.75), 0.04)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moonlight_is_blue_and_torchlight_is_warm() {
        let night = Lightmap::new(DimensionType::Overworld, &Daylight::at(18_000.0));
        let [moon, torch, cave] = [[15.0, 0.0], [0.0, 8.0], [0.0, 0.0]]
            .map(|[sky, block]| night.color(CornerLight { sky, block, openness: 1.0 }));
        assert!(moon.z > 1.3 * moon.x && torch.x > 1.2 * torch.z);
        assert!(cave.x > 0.05 && cave.x < moon.x);
    }
}
