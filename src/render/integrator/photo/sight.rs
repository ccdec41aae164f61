//! What a camera's ray sees: haze, sky, glow and colours. At water, glass and mirrors it splits, and all its
//! branches that matter are followed.

use glam::{Vec2, Vec3A};

use super::batch::Batch;
use super::bounce::{Shadow, Vertex};
use super::lights::Receiver;
use super::sampler::Choice;
use crate::color;
use crate::render::atmosphere::BODY_SIZE;
use crate::render::beam::floor;
use crate::render::camera::Projection;
use crate::render::optics::{Gloss, absorption_of_water, decay, fresnel, luminance, transmittance};
use crate::render::stream::{End, Ray};
use crate::scene::bricks::{Facet, Finish, Opacity, Texel};
use crate::scene::environment::edge_fade;

const WATER_INDEX: f32 = 1.333;

/// A branch that is worth less is not followed.
const FAINTEST: f32 = 0.012;
const MAX_SPLITS: u8 = 24;

/// A branch that is worth less is lit only by chance.
const ALWAYS_LIT: f32 = 0.3;

/// A surface that is smoother than this is a mirror.
const MIRROR_ROUGHNESS: f32 = 0.08;

/// Nothing is blacker, so that the denoiser can tell the light on every surface.
const LEAST_ALBEDO: Vec3A = Vec3A::splat(0.002);

// Tuned by eye.
/// What a block of water scatters, and the depth of water whose colour that has.
const MURK: f32 = 0.09;
const MURK_DEPTH: f32 = 11.0;
const MURK_ALBEDO: f32 = 0.3;
/// The radiance of a cut through a white block.
const CUT_RADIANCE: f32 = 0.25;
/// The brightest that the sun's glint may be, for each unit of its irradiance.
const MAX_GLINT: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Sight {
    sample: u16,
    splits: u8,
    is_mirrored: bool,
    /// From the camera to the ray's origin.
    travelled: f32,
    /// The same to where haze and clouds have been counted.
    counted: f32,
}

/// Where a branch has come to.
struct Spot<'r, 'a> {
    ray: &'r Ray<'a>,
    sight: Sight,
    point: Vec3A,
    weight: Vec3A,
}

impl Sight {
    pub fn first(sample: u16) -> Self {
        Self { sample, splits: 0, is_mirrored: false, travelled: 0.0, counted: 0.0 }
    }
}

impl<'a> Spot<'_, 'a> {
    /// From the camera.
    fn distance(&self) -> f32 {
        self.sight.travelled + self.ray.far
    }

    /// A branch that starts just off the surface, on the side of `normal`.
    fn branch(
        &self,
        normal: Vec3A,
        direction: Vec3A,
        share: Vec3A,
        reach: f32,
    ) -> (Ray<'a>, Sight) {
        let distance = self.distance();
        let ray = Ray::new(self.point + normal * self.ray.clearance(), direction, reach - distance);
        let sight = Sight {
            splits: self.sight.splits + 1,
            travelled: distance,
            counted: distance,
            ..self.sight
        };
        (Ray { weight: self.weight * share, absorption: self.ray.absorption, ..ray }, sight)
    }
}

impl<'a> Batch<'a> {
    #[inline]
    pub fn see(&mut self, ray: &Ray<'a>, sight: &Sight) {
        let weight = match ray.end {
            _ if ray.is_wet() => self.through_water(ray, sight),
            End::Free => return self.see_sky(ray, sight, ray.weight),
            _ => self.through_air(ray, sight),
        };
        let spot = Spot { ray, sight: *sight, point: ray.at(ray.far), weight };
        if sight.splits == 0 {
            self.samples[usize::from(sight.sample)].found.hits =
                f32::from(!matches!(ray.end, End::Free));
        }
        match ray.end {
            End::Free => {}
            End::Buried => self.see_cut(&spot),
            End::Face(facet, point) => match facet.opacity {
                Opacity::Water { is_way_in } => self.see_water(&spot, facet, is_way_in),
                _ => self.see_face(&spot, facet, point),
            },
        }
    }

    #[inline]
    pub fn see_sky(&mut self, ray: &Ray<'a>, sight: &Sight, weight: Vec3A) {
        let (atmosphere, found) =
            (&self.frame.atmosphere, &mut self.samples[usize::from(sight.sample)].found);
        if !self.frame.view.has_sky && !sight.is_mirrored {
            found.transparency += luminance(weight);
            return;
        }
        let is_flat = self.frame.view.projection == Projection::Orthographic;
        // The sun's mirror image is a glint, which is aimed at.
        let mut radiance = if is_flat || sight.is_mirrored {
            atmosphere.air(ray.direction)
        } else {
            atmosphere.backdrop(ray.direction)
        };
        if let Some((light, cover)) =
            atmosphere.clouds(ray.origin, ray.direction, f32::MAX).filter(|_| !is_flat)
        {
            radiance = radiance * (1.0 - cover) + light;
        }
        found.clear += weight * radiance;
    }

    /// Adds what lies before the ray's end, and gives the weight that is left for that.
    #[inline(always)]
    fn through_air(&mut self, ray: &Ray<'a>, sight: &Sight) -> Vec3A {
        let frame = self.frame;
        let atmosphere = &frame.atmosphere;
        if !atmosphere.has_haze() {
            return ray.weight;
        }
        let (distance, point) = (sight.travelled + ray.far, ray.at(ray.far));
        let mut weight = ray.weight;
        let mut presence =
            atmosphere.presence(distance) / atmosphere.presence(sight.counted).max(1e-6);
        if !frame.is_cutout {
            let block = floor(ray.at(ray.far + 0.01).into());
            let level = (point.to_vec3() - frame.camera.lens.eye.origin).with_y(0.0).length();
            let gap = || Some(self.accessor.distances_to_edge(block, [point.into(); 4])?[0]);
            presence *= 1.0 - edge_fade(level, gap);
        }
        if presence < 1.0 {
            self.see_sky(ray, sight, weight * (1.0 - presence));
            weight *= presence;
        }
        let mut added = Vec3A::ZERO;
        if let Some((light, cover)) =
            atmosphere.clouds(ray.origin, ray.direction, ray.far).filter(|_| !frame.is_cutout)
        {
            added += weight * light;
            weight *= 1.0 - cover;
        }
        let clearness = atmosphere.clearness([sight.counted, distance]);
        if clearness < 1.0 {
            added += weight * atmosphere.air(ray.direction) * (1.0 - clearness);
        }
        self.samples[usize::from(sight.sample)].found.clear += added;
        weight * clearness
    }

    /// The same in water, which glows with the light at one point along the way.
    #[inline(never)]
    fn through_water(&mut self, ray: &Ray<'a>, sight: &Sight) -> Vec3A {
        let share = 1.0 - 1.0 / (1.0 + MURK * ray.far);
        let drawn = self.samples[usize::from(sight.sample)].dice.roll(Choice::Branch).y * share;
        let point = ray.at(drawn / (1.0 - drawn) / MURK);
        let color = decay(ray.absorption * MURK_DEPTH) * MURK_ALBEDO;
        let mut vertex = Vertex {
            at: Receiver { point, normal: Vec3A::Y, translucency: 0.0 },
            albedo: color.max(LEAST_ALBEDO),
            ..Vertex::first(sight.sample, ray.weight * share, ray.absorption)
        };
        self.light_up(&mut vertex, ray.origin);
        ray.weight * decay(ray.absorption * ray.far)
    }

    #[cold]
    fn see_cut(&mut self, spot: &Spot<'_, 'a>) {
        let cell = floor(spot.ray.at(spot.ray.far + 0.001).into());
        let Some((texel, tint)) = self.accessor.block(cell).average_texel() else { return };
        let [r, g, b, _] = texel.to_le_bytes();
        let tint = self.accessor.tint(tint, cell);
        let radiance = color::to_linear([r, g, b]) * tint * tint * CUT_RADIANCE;
        self.samples[usize::from(spot.sight.sample)].found.glow +=
            spot.weight * Vec3A::from(radiance);
    }

    #[inline(always)]
    fn see_face(&mut self, spot: &Spot<'_, 'a>, facet: &Facet<'_>, on_face: Vec2) {
        let Texel { albedo, emission, alpha, finish, tilt } =
            facet.texel_at(on_face, self.frame.camera.blur(spot.distance()));
        let view = -spot.ray.direction;
        let tilted = (tilt != Vec2::ZERO).then(|| facet.tilted(tilt));
        let normal = tilted.filter(|it| it.dot(view) > 0.0).unwrap_or(facet.normal);
        self.samples[usize::from(spot.sight.sample)].found.glow += spot.weight * emission * alpha;

        let clearance = spot.ray.clearance();
        let point = spot.point + facet.normal * clearance;
        let mut vertex = Vertex {
            at: Receiver { point, normal, translucency: finish.translucency },
            albedo: albedo.max(LEAST_ALBEDO),
            clearance,
            ..Vertex::first(spot.sight.sample, spot.weight, spot.ray.absorption)
        };
        if finish.roughness < 1.0 {
            self.add_sheen(spot, &mut vertex, &finish, facet.normal);
        }
        if let Opacity::Blended(clarity) = facet.opacity
            && alpha < 1.0
        {
            let passing = transmittance(facet.color_at(on_face), facet.tint, clarity);
            self.go_through(spot, vertex.weight * passing, clarity);
            vertex.weight *= alpha * (1.0 - clarity);
        }
        self.light_up(&mut vertex, spot.point);
    }

    /// What it reflects is taken from what the vertex scatters. `flat` is the face's own normal.
    #[inline(never)]
    fn add_sheen(
        &mut self,
        spot: &Spot<'_, 'a>,
        vertex: &mut Vertex,
        finish: &Finish,
        flat: Vec3A,
    ) {
        let gloss = Gloss {
            normal: vertex.at.normal,
            view: -spot.ray.direction,
            alpha: finish.roughness * finish.roughness,
            reflectance: Vec3A::splat(finish.reflectance).lerp(vertex.albedo, finish.metal),
        };
        let (share, mut left) = (gloss.albedo(), 1.0 - finish.metal);
        if finish.roughness > MIRROR_ROUGHNESS {
            left *= 1.0 - share.min_element();
            vertex.gloss = Some(gloss);
        } else if self.mirror(spot, flat, Gloss { alpha: BODY_SIZE / 2.0, ..gloss }, share) {
            vertex.weight *= 1.0 - share.min_element();
        }
        vertex.albedo = (vertex.albedo * left).max(LEAST_ALBEDO);
    }

    /// Goes straight on. The origin stays, so that faces just behind are not stepped over.
    #[inline(never)]
    fn go_through(&mut self, spot: &Spot<'_, 'a>, weight: Vec3A, clarity: f32) {
        let Spot { ray, sight, .. } = spot;
        if weight.max_element() < FAINTEST / 4.0 || sight.splits >= MAX_SPLITS {
            return;
        }
        let (mut next, sight) =
            spot.branch(Vec3A::ZERO, ray.direction, Vec3A::ONE, self.frame.camera.lens.reach);
        (next.near, next.weight) = (2.0 * ray.clearance(), weight);
        // Water has no face to be left by where it lies against glass.
        next.absorption *= f32::from(clarity == 0.0);
        self.sights.push(next, sight);
    }

    #[inline(never)]
    fn see_water(&mut self, spot: &Spot<'_, 'a>, facet: &Facet<'_>, is_way_in: bool) {
        let (camera, direction, flat) = (&self.frame.camera, spot.ray.direction, facet.normal);
        let steepness = -flat.dot(direction);
        let blur = camera.blur(spot.distance()) / steepness.max(0.02);
        let (slope, variance) = self
            .frame
            .ripples
            .slope(spot.point + Vec3A::X * spot.point.y * (1.0 - flat.y.abs()), blur);
        // Seen from low down, the far side of a wave is hidden.
        let slope = slope * (0.25 + 5.0 * steepness).min(1.0);
        let tilt = Vec3A::new(slope.x, 0.0, slope.y) * flat.y.signum();
        let normal =
            Some((flat - tilt).normalize()).filter(|it| it.dot(direction) < 0.0).unwrap_or(flat);

        let ratio = if is_way_in { 1.0 / WATER_INDEX } else { WATER_INDEX };
        let mut mirrored = fresnel(-normal.dot(direction), ratio);
        let alpha = (2.0 * variance + BODY_SIZE * BODY_SIZE).sqrt();
        let gloss = Gloss {
            normal,
            view: -direction,
            alpha,
            reflectance: Vec3A::splat(fresnel(1.0, ratio)),
        };
        if !self.mirror(spot, flat, gloss, Vec3A::splat(mirrored)) {
            mirrored = 0.0;
        }
        let bent = direction.refract(normal, ratio);
        if bent != Vec3A::ZERO && spot.sight.splits < MAX_SPLITS {
            let (mut ray, sight) =
                spot.branch(-flat, bent, Vec3A::splat(1.0 - mirrored), camera.lens.reach);
            ray.absorption = if is_way_in { absorption_of_water(facet.tint) } else { Vec3A::ZERO };
            self.sights.push(ray, sight);
        }
    }

    /// Sends off the mirrored `share` and the sun's glint, and tells whether they were worth it. `flat` is the
    /// face's own normal.
    fn mirror(&mut self, spot: &Spot<'_, 'a>, flat: Vec3A, gloss: Gloss, share: Vec3A) -> bool {
        if luminance(spot.weight * share) < FAINTEST || spot.sight.splits >= MAX_SPLITS {
            return false;
        }
        let direction = spot.ray.direction.reflect(gloss.normal);
        let direction = direction - flat * (2.0 * direction.dot(flat).min(0.0));
        let (ray, sight) = spot.branch(flat, direction, share, self.frame.camera.lens.reach);
        self.sights.push(ray, Sight { is_mirrored: true, ..sight });
        if let Some([sun, sunlight]) =
            self.frame.atmosphere.sun().filter(|[sun, _]| sun.dot(flat) > 0.0)
        {
            let glint = gloss.toward(sun).min(Vec3A::splat(MAX_GLINT));
            if glint.x > 1e-4 {
                let weight = spot.weight * sunlight * glint;
                self.cast_shadow(
                    Ray { direction: sun, weight, ..ray },
                    Shadow::glint(sight.sample),
                );
            }
        }
        true
    }

    /// Notes a surface for the denoiser, which is to take it for lying at `place`, and starts a path there.
    #[inline(always)]
    fn light_up(&mut self, vertex: &mut Vertex, place: Vec3A) {
        let (sample, worth) =
            (&mut self.samples[usize::from(vertex.sample)], luminance(vertex.weight));
        let albedo = vertex.albedo + vertex.gloss.map_or(Vec3A::ZERO, |gloss| gloss.albedo());
        sample.found.add_surface(vertex.weight * albedo, worth, vertex.at.normal, place);
        if worth < ALWAYS_LIT {
            if sample.dice.roll(Choice::Branch).x * ALWAYS_LIT >= worth {
                return;
            }
            vertex.weight *= ALWAYS_LIT / worth;
        }
        self.start_paths(vertex);
    }
}
