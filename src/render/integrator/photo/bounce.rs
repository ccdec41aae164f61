//! The light on a surface: from the sun, from one lamp, and from one random direction, where it all begins again.

use std::f32::consts::FRAC_1_PI;

use glam::{Vec2, Vec3A};

use super::batch::Batch;
use super::lights::{LightList, Receiver};
use super::sampler::{Choice, Dice};
use crate::render::optics::{Gloss, cosine_direction};
use crate::render::stream::{End, Ray};

/// Blocks further than this cast no shadow and bounce no light. It is our own choice, for speed.
const REACH: f32 = 160.0;

/// A path is ended by chance once it is worth less than this share of what it was at first.
const ROULETTE: f32 = 0.35;

/// Half of the ambient light comes from within so many blocks, so that corners are darker. Tuned by eye.
const AMBIENT_DEPTH: f32 = 2.0;

/// A point where a path scatters.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub path: u16,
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
    path: u16,
    depth: u8,
    floor: f32,
    /// If a lamp was aimed at too: how, and the density of this ray's direction.
    rival: Option<(&'a LightList<'a>, Receiver, f32)>,
}

pub(super) struct Shadow {
    path: u16,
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
    pub fn glint(path: u16) -> Self {
        Self { path, light: Light::Glint }
    }
}

impl Vertex {
    /// It is yet to be given a place and a colour.
    #[inline(always)]
    pub fn first(path: u16, weight: Vec3A, absorption: Vec3A) -> Self {
        let at = Receiver { point: Vec3A::ZERO, normal: Vec3A::Y, translucency: 0.0 };
        let (albedo, gloss) = (Vec3A::ZERO, None);
        Self { path, depth: 0, at, clearance: 0.0, weight, albedo, gloss, absorption, floor: 0.0 }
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
        Ray { weight, absorption: self.absorption, ..Ray::new(point - normal * back, direction, far) }
    }

    /// The weight of a unit of irradiance from a direction.
    #[inline(always)]
    fn response(&self, direction: Vec3A, has_sheen: bool) -> Vec3A {
        let sheen = self.gloss.filter(|_| has_sheen).map_or(Vec3A::ZERO, |it| it.toward(direction));
        self.weight * (self.albedo * (self.slant(direction) * FRAC_1_PI) + sheen)
    }
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn begin_bouncing(&mut self, vertex: Vertex) {
        if self.frame.view.bounces == 0 {
            return;
        }
        let floor = (vertex.weight * vertex.albedo).max_element() * self.frame.roulette;
        self.scatter(&Vertex { floor, ..vertex });
        if let Some(gloss) = vertex.gloss {
            let dice = self.paths[usize::from(vertex.path)].dice;
            let (direction, share) = gloss.sample(dice.roll(Choice::Direction(0)));
            let ray = vertex.ray(direction, REACH, vertex.weight * share);
            let floor = ray.weight.max_element() * ROULETTE;
            if floor > 0.0 {
                self.bounces.push(ray, Bounce { path: vertex.path, depth: 1, floor, rival: None });
            }
        }
    }

    #[inline(always)]
    pub fn end_bounce(&mut self, ray: &Ray<'a>, &Bounce { path, depth, floor, ref rival }: &Bounce<'a>) {
        let (atmosphere, weight) = (&self.frame.atmosphere, ray.weight_at(ray.far));
        let mut radiance = atmosphere.ambient * (ray.far / (ray.far + AMBIENT_DEPTH));
        match ray.end {
            End::Free => radiance += atmosphere.soft_light(ray.direction),
            End::Buried => return,
            End::Face(facet, _) => {
                if facet.emission != Vec3A::ZERO {
                    let share = rival.as_ref().map_or(1.0, |(lights, from, density)| {
                        power_heuristic(*density, lights.density(from, ray, facet.normal))
                    });
                    radiance += facet.emission * share;
                }
                if u32::from(depth) < self.frame.view.bounces {
                    let clearance = ray.clearance();
                    let point = ray.at(ray.far) + facet.normal * clearance;
                    let at = Receiver { point, normal: facet.normal, translucency: facet.translucency };
                    let (albedo, absorption) = (facet.albedo, ray.absorption);
                    self.scatter(&Vertex { path, depth, at, clearance, weight, albedo, gloss: None, absorption, floor });
                }
            }
        }
        self.paths[usize::from(path)].found.bounced += (weight * radiance).to_vec3();
    }

    /// It is followed as far as any shadow ray.
    #[inline(always)]
    pub fn cast_shadow(&mut self, ray: Ray<'a>, shadow: Shadow) {
        self.shadows.push(Ray { far: REACH, ..ray }, shadow);
    }

    #[inline(always)]
    pub fn end_shadow(&mut self, ray: &Ray<'a>, &Shadow { path, light }: &Shadow) {
        if !matches!(ray.end, End::Free) {
            return;
        }
        let (found, weight) = (&mut self.paths[usize::from(path)].found, ray.weight_at(ray.far).to_vec3());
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
    fn scatter(&mut self, vertex: &Vertex) {
        let Vertex { path, depth, at, floor, .. } = *vertex;
        let dice = self.paths[usize::from(path)].dice;
        let weight = vertex.weight * vertex.albedo * (1.0 + vertex.backlight());
        let survival = (weight.max_element() / floor).min(1.0);
        // The density of the next ray's direction, for each unit of its slant.
        let density = survival * FRAC_1_PI / (1.0 + vertex.backlight());

        self.aim_at_sun(vertex, dice);
        let lights = self.frame.lights.at(at.point, &mut self.tracer);
        if let Some(lights) = lights {
            self.aim_at_lamp(vertex, lights, dice, density);
        }

        // One number decides in turn whether it goes on, on which side, and where, so each stays well spread.
        let random = dice.roll(Choice::Direction(depth));
        if random.x < survival {
            let drawn = random.x / survival * (1.0 + vertex.backlight());
            let (normal, drawn) = match drawn < 1.0 || at.translucency == 0.0 {
                true => (at.normal, drawn),
                false => (-at.normal, (drawn - 1.0) / vertex.backlight().max(1e-6)),
            };
            let (direction, _) = cosine_direction(normal, Vec2::new(drawn.min(1.0), random.y));
            let rival = lights.map(|lights| (lights, at, density * vertex.slant(direction)));
            let ray = vertex.ray(direction, REACH, weight / survival);
            self.bounces.push(ray, Bounce { path, depth: depth + 1, floor, rival });
        }
    }

    #[inline(always)]
    fn aim_at_sun(&mut self, vertex: &Vertex, dice: Dice<'_>) {
        let sample = self.frame.atmosphere.sample_sun(|| dice.roll(Choice::Sun(vertex.depth)));
        let Some((direction, irradiance)) = sample else { return };
        let ray = vertex.ray(direction, REACH, vertex.response(direction, true) * irradiance);
        let light = match vertex.depth {
            0 => Light::Sun { is_under_water: ray.is_wet() },
            _ => Light::Other,
        };
        if ray.weight.max_element() > 0.0 {
            self.shadows.push(ray, Shadow { path: vertex.path, light });
        }
    }

    #[inline(always)]
    fn aim_at_lamp(&mut self, vertex: &Vertex, lights: &LightList<'_>, dice: Dice<'_>, density: f32) {
        let Some(sample) = lights.sample(&vertex.at, dice.roll(Choice::Lamp(vertex.depth))) else { return };
        let share = sample.density.map_or(1.0, |own| power_heuristic(own, density * vertex.slant(sample.direction)));
        // A sheen's own ray finds the lamps that it can hit.
        let weight = vertex.response(sample.direction, sample.density.is_none()) * sample.irradiance * share;
        if weight.max_element() > 0.0 {
            let ray = vertex.ray(sample.direction, sample.distance, weight);
            self.shadows.push(ray, Shadow { path: vertex.path, light: Light::Other });
        }
    }
}

/// Veach's share for one of two ways to find the same light, by their densities.
#[inline(always)]
fn power_heuristic(own: f32, other: f32) -> f32 {
    let ratio = other / own.max(1e-20);
    1.0 / (1.0 + ratio * ratio)
}
