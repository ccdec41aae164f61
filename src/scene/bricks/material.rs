//! What a face is made of, in linear light: its texture, its row in the tables and its LabPBR maps.
//!
//! Brightnesses are tuned by eye, on a scale where a white sky is 1.

use std::sync::Arc;

use glam::{Vec2, Vec3A};
use image::RgbaImage;

use super::finish::{Finish, Shine};
use crate::cache::Memo;
use crate::color;
use crate::scene::model::{Block, FluidKind, MipLevel, ModelWindow, Owner, Surface};

/// Of a white texel of a lamp with the highest light level.
pub(crate) const LAMP_RADIANCE: f32 = 6.0;

/// Of one that the game merely draws at full brightness, as it does glowing text.
const GLOW_RADIANCE: f32 = 2.0;

/// A texel begins to glow at its lamp's threshold, and does so fully this much above it.
const GLOW_RAMP: f32 = 20.0;

/// A face's mean is taken at so many points along each side.
const MEAN_POINTS: usize = 16;

/// A texture gives way to its mean as a pixel grows from the first share of the face's area to the second.
const BLURS: [f32; 2] = [0.05, 1.0];

/// How a face lets rays through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Opacity {
    Opaque,
    /// Through its holes.
    CutOut,
    /// In part, through the texels that are not opaque. The number is [`Finish::clarity`].
    Blended(f32),
    Water {
        is_way_in: bool,
    },
}

pub(crate) struct PbrMaterial<'a> {
    colors: &'a MipLevel,
    specular_map: Option<Arc<RgbaImage>>,
    normal_map: Option<Arc<RgbaImage>>,
    pub(super) finish: Finish,
    glow: Glow,
    pub(super) opacity: Opacity,
    pub(super) casts_shadow: bool,
    pub(super) mean_albedo: Vec3A,
    pub(super) mean_emission: Vec3A,
    /// The (s, t) about which it glows.
    pub(super) glow_center: Vec2,
    /// Whether a [`Lamp`](super::Lamp) at a point sheds its light for it.
    pub(super) has_stand_in: bool,
}

/// Which texels glow, and how much.
#[derive(Clone, Copy, Default)]
struct Glow {
    radiance: f32,
    /// As in [`Shine`].
    threshold: f32,
    /// From 0 to 1. So much of a texel's colour is given off, and the rest reflects.
    share: f32,
}

/// A material at one point.
pub(crate) struct Texel {
    pub albedo: Vec3A,
    pub emission: Vec3A,
    pub alpha: f32,
    pub finish: Finish,
    /// Of the normal, along the texture's u and v.
    pub tilt: Vec2,
}

/// Those of one frame.
pub(super) struct Materials<'a> {
    window: &'a ModelWindow<'a>,
    tick: u32,
    known: Memo<MaterialKey, Arc<PbrMaterial<'a>>>,
}

/// The address of a face's own material, and what a prop adds to it: its least light, and whether it casts a shadow.
pub(super) type MaterialKey = (usize, u8, bool);

pub(super) fn key_of(surface: &Surface<'_>) -> MaterialKey {
    let address = std::ptr::from_ref(surface.material).addr();
    match surface.owner {
        // A name tag is no thing in the world, and must be legible from its shady side.
        Owner::Prop(prop) if !prop.casts_shadow && prop.lighting.least[1] > 0 => {
            (address, 15, false)
        }
        Owner::Prop(prop) => (address, prop.lighting.least[1], prop.casts_shadow),
        Owner::Block(_) | Owner::Fluid(_) => (address, 0, true),
    }
}

/// How much of the strongest lamp's light a level gives. The game's light reaches as far as its level, and the
/// square of that would make dim things too bright.
pub(super) fn strength(level: u8) -> f32 {
    let share = f32::from(level) / 15.0;
    share * share * share.sqrt()
}

/// Whether a block that gives light does so from its faces, and not from a point.
pub(super) fn shines_from_faces(block: &Block) -> bool {
    block.is_opaque() || block.holds(FluidKind::Lava)
}

impl<'a> Materials<'a> {
    pub fn new(window: &'a ModelWindow<'a>, tick: u32) -> Self {
        Self { window, tick, known: Memo::default() }
    }

    pub fn of(&self, surface: &Surface<'a>) -> Arc<PbrMaterial<'a>> {
        let (assets, mipmap) = (self.window.volume().blocks().assets(), &surface.material.mipmap);
        self.known.get(&key_of(surface), self.window.log(), |log| {
            let map = |ending| assets.pack_texture(&format!("{}{ending}", mipmap.id()?), log);
            let colors = mipmap.at(self.tick).level(0.0);
            Arc::new(PbrMaterial::new(surface, colors, [map("_s"), map("_n")]))
        })
    }
}

impl<'a> PbrMaterial<'a> {
    fn new(
        surface: &Surface<'a>,
        colors: &'a MipLevel,
        [specular_map, normal_map]: [Option<Arc<RgbaImage>>; 2],
    ) -> Self {
        let (_, least_light, casts_shadow) = key_of(surface);
        let is_water =
            matches!(surface.owner, Owner::Fluid(block) if block.holds(FluidKind::Water));
        let (finish, lamp) = match surface.owner {
            Owner::Block(block) => (Finish::of(block.state.short_name()), Some(block)),
            Owner::Fluid(block) => (Finish::MATTE, Some(block).filter(|_| !is_water)),
            Owner::Prop(_) => (Finish::MATTE, None),
        };
        let lamp = lamp.filter(|block| block.emission > 0);
        let mut material = Self {
            colors,
            specular_map,
            normal_map,
            finish,
            glow: lamp
                .map_or(Glow::even(least_light.max(surface.material.emission)), Glow::of_lamp),
            opacity: match () {
                () if is_water => Opacity::Water { is_way_in: true },
                () if surface.material.is_opaque => Opacity::Opaque,
                () if colors.is_translucent || finish.clarity > 0.0 => {
                    Opacity::Blended(finish.clarity)
                }
                () => Opacity::CutOut,
            },
            casts_shadow,
            mean_albedo: Vec3A::ZERO,
            mean_emission: Vec3A::ZERO,
            glow_center: Vec2::ZERO,
            has_stand_in: lamp.is_some_and(|block| !shines_from_faces(block)),
        };
        // A fluid's faces share their material, and whichever comes first must not decide for all.
        let is_fluid = matches!(surface.owner, Owner::Fluid(_));
        material.take_means(if is_fluid {
            [Vec2::ZERO, Vec2::X, Vec2::Y]
        } else {
            surface.geometry.uv
        });
        material
    }

    fn take_means(&mut self, [start, along_s, along_t]: [Vec2; 3]) {
        let (mut albedo, mut emission, mut alpha) = (Vec3A::ZERO, Vec3A::ZERO, 0.0);
        let mut center = Vec2::ZERO;
        for at in 0..MEAN_POINTS * MEAN_POINTS {
            let point = Vec2::new((at % MEAN_POINTS) as f32, (at / MEAN_POINTS) as f32);
            let point = (point + 0.5) / MEAN_POINTS as f32;
            let texel = self.texel_at(start + along_s * point.x + along_t * point.y, 0.0);
            albedo += texel.albedo * texel.alpha;
            emission += texel.emission * texel.alpha;
            center += point * texel.emission.element_sum() * texel.alpha;
            alpha += texel.alpha;
        }
        self.glow_center = center / emission.element_sum().max(f32::MIN_POSITIVE);
        [self.mean_albedo, self.mean_emission] =
            [albedo, emission].map(|sum| sum / alpha.max(0.001));
    }

    #[inline(always)]
    pub(super) fn color_at(&self, uv: Vec2) -> u32 {
        let MipLevel { width, height, texels, .. } = self.colors;
        let [x, y] = wrapped(uv, [*width, *height]);
        texels[(y * width + x) as usize]
    }

    /// `blur` is the share of the face's area that a pixel covers.
    #[inline(always)]
    pub(super) fn texel_at(&self, uv: Vec2, blur: f32) -> Texel {
        let [r, g, b, alpha] = self.color_at(uv).to_le_bytes();
        let color = Vec3A::from(color::to_linear([r, g, b]));
        let mut texel = Texel {
            albedo: color,
            emission: Vec3A::ZERO,
            alpha: f32::from(alpha) * (1.0 / 255.0),
            finish: self.finish,
            tilt: Vec2::ZERO,
        };
        if self.glow.share > 0.0 {
            let above = f32::from(r.max(g).max(b)) - self.glow.threshold;
            let share = (above / GLOW_RAMP).clamp(0.0, 1.0) * self.glow.share;
            texel.albedo *= 1.0 - share;
            texel.emission = color * (share * self.glow.radiance);
        }
        if let Some(map) = &self.specular_map {
            texel.read_specular(pixel_at(map, uv), color);
        }
        if let Some(map) = &self.normal_map {
            let [x, y, ..] = pixel_at(map, uv);
            texel.tilt = Vec2::new(x.into(), y.into()) / 127.5 - 1.0;
        }
        if blur > BLURS[0] && texel.alpha == 1.0 {
            let share = ((blur - BLURS[0]) / (BLURS[1] - BLURS[0])).min(1.0);
            texel.albedo = texel.albedo.lerp(self.mean_albedo, share);
            texel.emission = texel.emission.lerp(self.mean_emission, share);
            texel.tilt *= 1.0 - share;
        }
        texel
    }
}

impl Glow {
    fn even(level: u8) -> Self {
        Self { radiance: GLOW_RADIANCE, threshold: -GLOW_RAMP, share: strength(level) }
    }

    fn of_lamp(block: &Block) -> Self {
        let Shine { threshold, power, .. } = Shine::of(block.state.short_name());
        let share = match shines_from_faces(block) {
            true => strength(block.emission) * power,
            // Only the camera sees these, and a dim lamp's flame is smaller but hardly duller.
            false => f32::from(block.emission) / 15.0,
        };
        Self { radiance: LAMP_RADIANCE * share, threshold, share: 1.0 }
    }
}

impl Texel {
    /// The channels are those of LabPBR 1.3.
    fn read_specular(
        &mut self,
        [smoothness, reflectance, scattering, glow]: [u8; 4],
        color: Vec3A,
    ) {
        const FIRST_METAL: u8 = 230;
        const FIRST_TRANSLUCENT: u8 = 65;
        let share = |byte: u8| f32::from(byte) / 255.0;
        self.finish.roughness = 1.0 - share(smoothness);
        self.finish.metal = f32::from(reflectance >= FIRST_METAL);
        self.finish.reflectance = share(reflectance);
        if let Some(above) = scattering.checked_sub(FIRST_TRANSLUCENT) {
            self.finish.translucency = share(above) / share(u8::MAX - FIRST_TRANSLUCENT);
        }
        // An opaque map has no glow.
        if glow < u8::MAX {
            self.emission = self.emission.max(color * (share(glow) * LAMP_RADIANCE));
        }
    }
}

fn pixel_at(image: &RgbaImage, uv: Vec2) -> [u8; 4] {
    let [x, y] = wrapped(uv, image.dimensions().into());
    image[(x, y)].0
}

#[inline(always)]
fn wrapped(uv: Vec2, size: [u32; 2]) -> [u32; 2] {
    let along = |share: f32, side: u32| {
        let share = if (0.0..1.0).contains(&share) { share } else { share - share.floor() };
        ((share * side as f32) as i32 as u32).min(side - 1)
    };
    [along(uv.x, size[0]), along(uv.y, size[1])]
}
