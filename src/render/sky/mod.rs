//! The air: the colour that distant things fade into, how fast they do, and what lies beyond them.
//!
//! Numbers are tuned by eye unless they are called the game's.

mod celestial;
mod clouds;

use fearless_simd::prelude::*;
use glam::Vec3;

use self::celestial::Celestial;
use self::clouds::Clouds;
use super::camera::{Lens, Projection};
use super::lanes::{Floats, Rays, Triple, mix, saturate, splat};
use crate::cache::Log;
use crate::scene::environment::{Air, Daylight, SkyTextures};
use crate::scene::model::{Accessor, DimensionType, FluidKind};

/// The sine of the height above the horizon at which the fog has mostly given way to the sky.
const HORIZON: f32 = 0.09;
/// The same for the glow of dawn and dusk.
const GLOW_HEIGHT: f32 = 0.22;
const FAINTEST_GLOW: f32 = 0.002;
/// The share of the distance after which things fade out, so that they do not end abruptly.
const FADE_START: f32 = 0.8;

/// The game's colours of fog.
const LAVA: Vec3 = Vec3::new(0.6, 0.1, 0.0);
const END_FOG: Vec3 = Vec3::new(0.094, 0.075, 0.094);

/// The distances at which a fluid begins to hide things, and hides them wholly. They are the game's.
const LAVA_HAZE: [f32; 2] = [0.25, 1.0];
const WATER_HAZE: [f32; 2] = [-8.0, 96.0];

/// The light on the water's fog in a dimension that has no day.
const SUNLESS_LIGHT: f32 = 0.2;

/// The share of the zenith's colour that shows at the horizon.
const SKY_IN_FOG: f32 = 0.11;

pub(super) struct Sky<'a> {
    zenith: Vec3,
    horizon: Vec3,
    glow_color: Vec3,
    /// The strength of the glow of dawn in the east, or less than zero for dusk in the west.
    glow: f32,
    /// The distances at which the air begins to hide things and hides them wholly.
    haze: [f32; 2],
    reach: f32,
    textures: &'a SkyTextures,
    log: &'a Log,
    celestial: Option<Celestial>,
    clouds: Option<Clouds>,
}

impl<'a> Sky<'a> {
    /// `log` is told of the textures that rays see.
    pub fn new(
        accessor: &mut Accessor<'_>,
        lens: &Lens,
        daylight: &Daylight,
        textures: &'a SkyTextures,
        log: &'a Log,
    ) -> Self {
        let eye = lens.eye.origin;
        let reach = lens.reach;
        let air = accessor.air(eye);
        let is_flat = lens.projection == Projection::Orthographic;
        let plain = |color, haze: [f32; 2]| Self {
            zenith: color,
            horizon: color,
            glow_color: color,
            glow: 0.0,
            haze: if is_flat { [reach, 2.0 * reach] } else { haze },
            reach,
            textures,
            log,
            celestial: None,
            clouds: None,
        };
        let thin_haze = [0.0, (4.0 * reach).max(1024.0)];
        match (accessor.fluid_around(eye).filter(|_| !is_flat), accessor.models().dimension_type())
        {
            (Some(FluidKind::Lava), _) => plain(LAVA, LAVA_HAZE),
            (Some(FluidKind::Water), dimension) => {
                let light = if dimension == DimensionType::Overworld {
                    daylight.light
                } else {
                    SUNLESS_LIGHT
                };
                plain(water_fog(&air) * light, WATER_HAZE)
            }
            (None, DimensionType::Nether) => plain(air.fog, [10.0, (0.5 * reach).max(96.0)]),
            (None, DimensionType::End) => Self {
                celestial: (!is_flat).then_some(Celestial::End),
                ..plain(END_FOG, thin_haze)
            },
            (None, DimensionType::Overworld) => {
                let zenith = air.sky * daylight.sky;
                let fog = air.fog * daylight.dimming();
                Self {
                    zenith,
                    horizon: fog.lerp(zenith, SKY_IN_FOG),
                    glow_color: daylight.glow_color,
                    glow: daylight.glow.copysign(daylight.sun.x),
                    celestial: (!is_flat).then_some(Celestial::Overworld {
                        sun: daylight.sun,
                        stars: daylight.stars,
                    }),
                    clouds: accessor.models().ambience().clouds.filter(|_| !is_flat).map(|base| {
                        let is_cutout = accessor.window().volume().terrain().is_cutout();
                        Clouds::new(lens.eye.in_world(), base, daylight, !is_cutout)
                    }),
                    ..plain(fog, thin_haze)
                }
            }
        }
    }

    /// Nothing then fades, however far it is.
    pub fn without_fog(self) -> Self {
        const NEVER: f32 = 1e30;
        Self { haze: [NEVER, 2.0 * NEVER], reach: NEVER, ..self }
    }

    /// How much of something at this distance is hidden, from 0 to 1.
    pub fn fog_at(&self, distance: f32) -> f32 {
        let between = |start: f32, end: f32| ((distance - start) / (end - start)).clamp(0.0, 1.0);
        let [haze, fade] =
            [between(self.haze[0], self.haze[1]), between(FADE_START * self.reach, self.reach)];
        haze + (1.0 - haze) * fade
    }

    /// The colour of the empty air along each ray.
    #[inline(always)]
    pub fn air<S: Simd>(&self, rays: &Rays<S>) -> Triple<S> {
        let simd = rays.length.simd;
        if self.glow.abs() < FAINTEST_GLOW && !rays.direction[1].simd_gt(0.0).any_true() {
            return splat(simd, self.horizon);
        }
        let scale = Floats::splat(simd, 1.0) / rays.length;
        let height = (rays.direction[1] * scale).max(0.0);
        let lowness = Floats::splat(simd, HORIZON) / (height * height + HORIZON * HORIZON).sqrt();
        let above = mix(splat(simd, self.zenith), splat(simd, self.horizon), lowness);
        let color = each_axis!(c => height.simd_gt(0.0).select(above[c], Floats::splat(simd, self.horizon[c])));
        if self.glow.abs() < FAINTEST_GLOW {
            return color;
        }
        let sunward = saturate(rays.direction[0] * scale * 0.6_f32.copysign(self.glow) + 0.4);
        // Below the horizon the glow lies on the fog, and reaches half as far again.
        let offset = height.max(rays.direction[1] * scale * -0.67);
        let band = Floats::splat(simd, GLOW_HEIGHT * GLOW_HEIGHT)
            / (offset * offset + GLOW_HEIGHT * GLOW_HEIGHT);
        mix(color, splat(simd, self.glow_color), sunward * sunward * band * self.glow.abs())
    }

    /// What a ray that meets nothing shows behind the clouds, given the colour of the air along it.
    #[inline(never)]
    pub fn backdrop<S: Simd>(&self, rays: &Rays<S>, mut color: Triple<S>) -> Triple<S> {
        vectorized!(rays.length.simd, {
            if let Some(celestial) = self.celestial {
                color = celestial.over(color, rays, self.textures, self.log);
            }
            color
        })
    }

    /// Whether the eye is above the clouds' base, so that they lie before the sea and not behind a window.
    pub fn is_over_clouds(&self) -> bool {
        self.clouds.as_ref().is_some_and(Clouds::is_beneath)
    }

    /// Lays the clouds over what rays meet at `depth`, where they are nearer.
    #[inline(always)]
    pub fn clouded<S: Simd>(
        &self,
        rays: &Rays<S>,
        depth: Floats<S>,
        color: Triple<S>,
    ) -> Triple<S> {
        match &self.clouds {
            Some(clouds) if clouds.may_lie_before(rays, depth) => {
                clouds.over(color, rays, depth, self.textures, self.log)
            }
            _ => color,
        }
    }
}

/// The game brightens the water's fog as the eyes get used to it.
fn water_fog(air: &Air) -> Vec3 {
    (air.water_fog / air.water_fog.max_element().max(0.01)).lerp(air.water, 0.5) * 0.7
}
