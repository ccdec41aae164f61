//! The light on a surface: from the sun, from one lamp, and from one random direction, where it all begins again.

use std::f32::consts::FRAC_1_PI;

use glam::{Vec3, Vec3A};

use super::Frame;
use super::batch::{Batch, Sample};
use super::lights::{LightList, Receiver};
use super::sampler::{Choice, Dice};
use crate::render::optics::{Gloss, cosine_direction};
use crate::render::stream::{End, Ray};

/// Blocks further than this cast no shadow and bounce no light. It is our own choice, for speed.
const REACH: f32 = 160.0;

/// A path is ended by chance once it is worth less than this share of what it was at first.
const ROULETTE: f32 = 0.22;

/// Half of the ambient light comes from within so many blocks, so that corners are darker. Tuned by eye.
const AMBIENT_DEPTH: f32 = 2.0;

/// A point where a path scatters.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub sample: u16,
    /// How many came before it.
    pub depth: u8,
    /// Its point is `clearance` off the surface.
    pub at: Receiver,
    pub clearance: f32,
    /// What the light that leaves it is worth.
    pub weight: Vec3A,
    pub albedo: Vec3A,
    /// Only what the camera sees has one.
    pub gloss: Option<Gloss>,
    pub absorption: Vec3A,
    /// The weight below which the path may end.
    pub floor: f32,
}

pub(super) struct Bounce<'a> {
    sample: u16,
    depth: u8,
    floor: f32,
    dice: Dice<'a>,
    rival: Option<Rival<'a>>,
}

/// How a lamp was aimed at from where a bounced ray starts. Both may find the same light.
struct Rival<'a> {
    lights: &'a LightList<'a>,
    normal: Vec3,
    translucency: f32,
    /// That of the bounced ray's direction.
    density: f32,
}

impl Rival<'_> {
    /// What is left to the bounced ray of the glowing face that it hit.
    fn share(&self, ray: &Ray<'_>, facing: Vec3A) -> f32 {
        let Self { lights, normal, translucency, density } = *self;
        let from = Receiver { point: ray.origin, normal: normal.into(), translucency };
        power_heuristic(density, lights.density(&from, ray, facing))
    }
}

pub(super) struct Shadow {
    sample: u16,
    light: Light,
}

/// Each goes to a layer of its own, as they are not equally noisy.
#[derive(Clone, Copy)]
enum Light {
    Glint,
    Sun { is_under_water: bool },
    Other,
}

impl Shadow {
    pub fn glint(sample: u16) -> Self {
        Self { sample, light: Light::Glint }
    }
}

impl Vertex {
    /// It is yet to be given a place and a colour.
    #[inline(always)]
    pub fn first(sample: u16, weight: Vec3A, absorption: Vec3A) -> Self {
        let at = Receiver { point: Vec3A::ZERO, normal: Vec3A::Y, translucency: 0.0 };
        let (albedo, gloss) = (Vec3A::ZERO, None);
        Self { sample, depth: 0, at, clearance: 0.0, weight, albedo, gloss, absorption, floor: 0.0 }
    }

    /// What it passes on of light from behind, for each unit that it reflects. Together they stay under 1.
    #[inline(always)]
    fn backlight(&self) -> f32 {
        self.at.translucency * (1.0 - self.albedo.max_element())
    }

    /// The cosine of a direction, times what light from that side counts for.
    #[inline(always)]
    fn slant(&self, direction: Vec3A) -> f32 {
        let cosine = self.at.normal.dot(direction);
        cosine.max(-cosine * self.backlight())
    }

    /// From the side that it leaves by.
    #[inline(always)]
    fn ray<'a>(&self, direction: Vec3A, far: f32, weight: Vec3A) -> Ray<'a> {
        let Receiver { point, normal, .. } = self.at;
        let back = if normal.dot(direction) < 0.0 { 2.0 * self.clearance } else { 0.0 };
        Ray {
            weight,
            absorption: self.absorption,
            ..Ray::new(point - normal * back, direction, far)
        }
    }

    /// The weight of a unit of irradiance from a direction.
    #[inline(always)]
    fn response(&self, direction: Vec3A, has_sheen: bool) -> Vec3A {
        let sheen = self
            .gloss
            .as_ref()
            .filter(|_| has_sheen)
            .map_or(Vec3A::ZERO, |it| it.toward(direction));
        self.weight * (self.albedo * (self.slant(direction) * FRAC_1_PI) + sheen)
    }
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn start_paths(&mut self, vertex: &mut Vertex) {
        let Frame { view, sampler, forks, .. } = self.frame;
        let Sample { number, dice, .. } = self.samples[usize::from(vertex.sample)];
        if view.bounces == 0 {
            return;
        }
        vertex.weight *= 1.0 / *forks as f32;
        vertex.floor = (vertex.weight * vertex.albedo).max_element() * ROULETTE;
        for path in number * forks..(number + 1) * forks {
            let dice = sampler.other(dice, path);
            self.scatter(vertex, dice);
            if let Some(gloss) = &vertex.gloss {
                self.reflect(vertex, gloss, dice);
            }
        }
    }

    #[inline(never)]
    fn reflect(&mut self, vertex: &Vertex, gloss: &Gloss, dice: Dice<'a>) {
        let (direction, share) = gloss.sample(dice.roll(Choice::Direction(0)));
        let ray = vertex.ray(direction, REACH, vertex.weight * share);
        let floor = ray.weight.max_element() * ROULETTE;
        if floor > 0.0 {
            self.bounces
                .push(ray, Bounce { sample: vertex.sample, depth: 1, floor, dice, rival: None });
        }
    }

    #[inline(always)]
    pub fn end_bounce(
        &mut self,
        ray: &Ray<'a>,
        &Bounce { sample, depth, floor, dice, ref rival }: &Bounce<'a>,
    ) {
        let (atmosphere, weight) = (&self.frame.atmosphere, ray.weight_at(ray.far));
        let mut radiance = atmosphere.ambient * (ray.far / (ray.far + AMBIENT_DEPTH));
        match ray.end {
            End::Free => radiance += atmosphere.soft_light(ray.direction),
            End::Buried => return,
            End::Face(facet, _) => {
                if facet.emission != Vec3A::ZERO {
                    let share = rival.as_ref().map_or(1.0, |it| it.share(ray, facet.normal));
                    radiance += facet.emission * share;
                }
                if u32::from(depth) < self.frame.view.bounces {
                    let clearance = ray.clearance();
                    let point = ray.at(ray.far) + facet.normal * clearance;
                    let at =
                        Receiver { point, normal: facet.normal, translucency: facet.translucency };
                    let (albedo, absorption) = (facet.albedo, ray.absorption);
                    self.scatter(
                        &Vertex {
                            sample,
                            depth,
                            at,
                            clearance,
                            weight,
                            albedo,
                            gloss: None,
                            absorption,
                            floor,
                        },
                        dice,
                    );
                }
            }
        }
        self.samples[usize::from(sample)].found.bounced += weight * radiance;
    }

    /// It is followed as far as any shadow ray.
    #[inline(always)]
    pub fn cast_shadow(&mut self, ray: Ray<'a>, shadow: Shadow) {
        self.shadows.push(Ray { far: REACH, ..ray }, shadow);
    }

    #[inline(always)]
    pub fn end_shadow(&mut self, ray: &Ray<'a>, &Shadow { sample, light }: &Shadow) {
        if !matches!(ray.end, End::Free) {
            return;
        }
        let (found, weight) =
            (&mut self.samples[usize::from(sample)].found, ray.weight_at(ray.far));
        match light {
            Light::Glint => found.clear += weight,
            Light::Sun { is_under_water: false } => found.sun += weight,
            Light::Sun { is_under_water: true } => {
                found.sun += weight * self.frame.ripples.caustic(ray.at(ray.near), ray.near)
            }
            Light::Other => found.bounced += weight,
        }
    }

    #[inline(always)]
    fn scatter(&mut self, vertex: &Vertex, dice: Dice<'a>) {
        let Vertex { sample, depth, at, floor, .. } = *vertex;
        let sides = 1.0 + vertex.backlight();
        let mut weight = vertex.weight * vertex.albedo * sides;
        let (mut normal, mut random) = (at.normal, dice.roll(Choice::Direction(depth)));

        // One number decides in turn whether it goes on, on which side, and where, so each stays well spread.
        let mut survival = 1.0;
        if weight.max_element() < floor {
            survival = weight.max_element() / floor;
            (weight, random.x) = (weight / survival, random.x / survival);
        }
        let goes_on = random.x < 1.0;
        if at.translucency > 0.0 {
            random.x *= sides;
            if random.x >= 1.0 {
                (normal, random.x) = (-normal, (random.x - 1.0) / (sides - 1.0).max(1e-6));
            }
        }
        let (direction, _) = cosine_direction(normal, random);

        self.aim_at_sun(vertex, dice);
        let mut rival = None;
        if let Some(lights) = self.frame.lights.at(at.point, &mut self.tracer) {
            // That of the next ray's direction, for each unit of its slant.
            let density = survival * FRAC_1_PI / sides;
            self.aim_at_lamp(vertex, lights, dice, density);
            rival = Some(Rival {
                lights,
                normal: at.normal.into(),
                translucency: at.translucency,
                density: density * vertex.slant(direction),
            });
        }
        if goes_on {
            let bounce = Bounce { sample, depth: depth + 1, floor, dice, rival };
            self.bounces.push(vertex.ray(direction, REACH, weight), bounce);
        }
    }

    #[inline(always)]
    fn aim_at_sun(&mut self, vertex: &Vertex, dice: Dice<'_>) {
        let sun = self.frame.atmosphere.sample_sun(|| dice.roll(Choice::Sun(vertex.depth)));
        let Some((direction, irradiance)) = sun else { return };
        let ray = vertex.ray(direction, REACH, vertex.response(direction, true) * irradiance);
        let light = match vertex.depth {
            0 => Light::Sun { is_under_water: ray.is_wet() },
            _ => Light::Other,
        };
        if ray.weight.max_element() > 0.0 {
            self.shadows.push(ray, Shadow { sample: vertex.sample, light });
        }
    }

    #[inline(always)]
    fn aim_at_lamp(
        &mut self,
        vertex: &Vertex,
        lights: &LightList<'_>,
        dice: Dice<'_>,
        density: f32,
    ) {
        let Some(light) = lights.sample(&vertex.at, dice.roll(Choice::Lamp(vertex.depth))) else {
            return;
        };
        let share = light
            .density
            .map_or(1.0, |own| power_heuristic(own, density * vertex.slant(light.direction)));
        // A sheen's own ray finds the lamps that it can hit.
        let weight =
            vertex.response(light.direction, light.density.is_none()) * light.irradiance * share;
        if weight.max_element() > 0.0 {
            let ray = vertex.ray(light.direction, light.distance, weight);
            self.shadows.push(ray, Shadow { sample: vertex.sample, light: Light::Other });
        }
    }
}

/// Veach's share for one of two ways to find the same light, by their densities.
#[inline(always)]
fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = other / own.max(1e-20);
    1.0 / (1.0 + ratio * ratio)
}
