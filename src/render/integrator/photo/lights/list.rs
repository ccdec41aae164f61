//! The lamps of one cube of the grid, and how one of them is drawn for a point.

use std::f32::consts::FRAC_1_PI;

use glam::{Vec2, Vec3A, Vec4};

use crate::render::optics::luminance;
use crate::render::stream::Ray;
use crate::scene::bricks::{Lamp, Shape};

/// How many are weighed anew for each point.
const BEST: usize = 16;

/// How much of its worth a lamp keeps if no trial ray is sent to it.
const UNTRIED: f32 = 0.1;

/// A point lamp is this wide, for soft shadows, and its light stops growing at about the root of the second.
const POINT_SIZE: f32 = 0.2;
const POINT_CORE: f32 = 0.6;

/// A lamp whose middle is this far behind a surface may still light it.
const HEADROOM: f32 = 0.18;

/// A shadow ray stops this short of its lamp.
const SHORT: f32 = 0.002;

pub(in crate::render) struct LightList<'a> {
    /// The best first.
    lamps: Box<[&'a Lamp]>,
    best: Box<[LampPack]>,
    /// For each of the others, the sum of their worths up to its own.
    others: Box<[f32]>,
    /// The chance that any is aimed at. It is small where daylight outshines them.
    odds: f32,
}

/// Four lamps, to be weighed at once. A lane without one has no power.
#[derive(Default)]
struct LampPack {
    center: [Vec4; 3],
    /// Zero for a point.
    normal: [Vec4; 3],
    is_point: Vec4,
    power: Vec4,
    /// One over the square of a point's range.
    fading: Vec4,
}

/// A surface that is to be lit.
#[derive(Clone, Copy)]
pub(in crate::render) struct Receiver {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// How much light from behind counts.
    pub translucency: f32,
}

pub(in crate::render) struct LightSample {
    pub direction: Vec3A,
    /// How far a shadow ray must get.
    pub distance: f32,
    /// The irradiance that it stands for, square on.
    pub irradiance: Vec3A,
    /// For each steradian. A point has none, as no ray can hit it.
    pub density: Option<f32>,
}

/// A lamp, as a cube of the grid sees it.
pub(super) struct Candidate<'a> {
    pub lamp: &'a Lamp,
    /// About what it would give an average surface of the cube, if nothing were in the way.
    irradiance: f32,
    /// From 0 to 1.
    pub visibility: f32,
}

impl<'a> Candidate<'a> {
    pub fn new(lamp: &'a Lamp, middle: Vec3A) -> Self {
        let away = middle - lamp.center;
        let square = away.length_squared() + 2.0;
        let share = match lamp.shape {
            Shape::Point { range } => (1.05 - square / (range * range)).max(0.05).powi(2),
            Shape::Face { normal, .. } => {
                ((normal.dot(away) + 1.0) / square.sqrt()).clamp(0.05, 1.0)
            }
        };
        Self { lamp, irradiance: power(lamp) * share * FRAC_1_PI / square, visibility: UNTRIED }
    }

    pub fn worth(&self) -> f32 {
        self.irradiance * self.visibility
    }
}

impl LampPack {
    fn of(candidates: &[Candidate<'_>]) -> Self {
        let mut pack = Self::default();
        for (lane, &Candidate { lamp, visibility, .. }) in candidates.iter().enumerate() {
            (0..3).for_each(|axis| pack.center[axis][lane] = lamp.center[axis]);
            pack.power[lane] = power(lamp) * visibility;
            match lamp.shape {
                Shape::Point { range } => {
                    (pack.is_point[lane], pack.fading[lane]) = (1.0, range.powi(-2))
                }
                Shape::Face { normal, .. } => {
                    (0..3).for_each(|axis| pack.normal[axis][lane] = normal[axis])
                }
            }
        }
        pack
    }

    /// About the irradiance from each.
    #[inline(always)]
    fn weigh(&self, Receiver { point, normal, translucency }: &Receiver) -> Vec4 {
        let [x, y, z] = each_axis!(axis => self.center[axis] - point[axis]);
        let square = x * x + y * y + z * z + 0.3;
        let height = x * normal.x + y * normal.y + z * normal.z;
        let received = (height + HEADROOM).max((HEADROOM - height) * *translucency).max(Vec4::ZERO);
        let facing = -(x * self.normal[0] + y * self.normal[1] + z * self.normal[2]);
        let sent = facing.max(self.is_point * square.sqrt());
        let left = (1.0 - (square - 0.6) * self.fading).max(Vec4::ZERO) / square;
        self.power * received * sent * left * left
    }
}

impl<'a> LightList<'a> {
    /// The best must come first.
    pub(super) fn new(candidates: &[Candidate<'a>], odds: f32) -> Self {
        let (best, others) = candidates.split_at(candidates.len().min(BEST));
        let running = |sum: &mut f32, it: &Candidate<'_>| {
            *sum += it.worth();
            Some(*sum)
        };
        Self {
            odds,
            lamps: candidates.iter().map(|it| it.lamp).collect(),
            best: best.chunks(4).map(LampPack::of).collect(),
            others: others.iter().scan(0.0, running).collect(),
        }
    }

    #[inline(always)]
    pub fn sample(&self, receiver: &Receiver, random: Vec2) -> Option<LightSample> {
        (random.x < self.odds)
            .then(|| self.sample_one(receiver, random.with_x(random.x / self.odds)))?
    }

    fn sample_one(&self, receiver: &Receiver, random: Vec2) -> Option<LightSample> {
        let (weights, total) = self.weigh(receiver);
        let (index, weight, rest) = self.pick(&weights, random.x * total)?;
        let (lamp, odds) = (self.lamps[index], self.odds * weight / total);
        let offset = Vec2::new(rest, random.y) - 0.5;
        match lamp.shape {
            Shape::Point { range } => {
                let aside =
                    Vec3A::new(offset.x, offset.y, (offset.x * offset.y * 8.0).clamp(-0.5, 0.5))
                        * POINT_SIZE;
                let (direction, distance) = way_to(lamp, lamp.center + aside, receiver.point);
                let square = lamp.center.distance_squared(receiver.point);
                let left = (1.0 - square / (range * range)).max(0.0);
                let irradiance = lamp.color * (left * left / ((square + POINT_CORE) * odds));
                Some(LightSample { direction, distance, irradiance, density: None })
            }
            Shape::Face { edges, normal } => {
                let target = lamp.center + edges[0] * offset.x + edges[1] * offset.y;
                let (direction, distance) = way_to(lamp, target, receiver.point);
                let density = odds * (distance + SHORT).powi(2) / -normal.dot(direction);
                let irradiance = lamp.color / density;
                (density > 0.0).then_some(LightSample {
                    direction,
                    distance,
                    irradiance,
                    density: Some(density),
                })
            }
        }
    }

    /// The density with which [`Self::sample`] would have chosen a ray that hit a glowing face with this normal.
    pub fn density(&self, receiver: &Receiver, ray: &Ray<'_>, facing: Vec3A) -> f32 {
        let point = ray.at(ray.far);
        let is_hit = |lamp: &&Lamp| {
            matches!(lamp.shape, Shape::Face { normal, .. } if normal.dot(facing) > 0.999)
                && ((point - lamp.center).abs() + facing.abs() * 0.49).max_element() <= 0.5
        };
        let Some(index) = self.lamps.iter().position(is_hit) else { return 0.0 };
        let (weights, total) = self.weigh(receiver);
        let weight = match index.checked_sub(BEST) {
            Some(other) => self.others[other] - self.sum_before(other),
            None => weights[index / 4][index % 4],
        };
        self.odds * weight / total.max(f32::MIN_POSITIVE) * ray.far * ray.far
            / -facing.dot(ray.direction)
    }

    /// The best lamps' weights, and the sum of all.
    #[inline(always)]
    fn weigh(&self, receiver: &Receiver) -> ([Vec4; BEST / 4], f32) {
        let mut weights = [Vec4::ZERO; BEST / 4];
        for (weights, pack) in weights.iter_mut().zip(&self.best) {
            *weights = pack.weigh(receiver);
        }
        let sum: Vec4 = weights.iter().sum();
        (weights, sum.element_sum() + self.others.last().unwrap_or(&0.0))
    }

    /// The lamp in whose part of the sum `drawn` lies, its weight, and how far into that part it lies.
    #[inline(always)]
    fn pick(&self, weights: &[Vec4; BEST / 4], drawn: f32) -> Option<(usize, f32, f32)> {
        let (mut index, mut before, mut sum) = (0, 0.0, 0.0);
        for weight in weights.map(|it| it.to_array()).as_flattened() {
            sum += weight;
            index += usize::from(sum <= drawn);
            before = if sum <= drawn { sum } else { before };
        }
        let (index, weight, into) = if index < BEST {
            (index, weights[index / 4][index % 4], drawn - before)
        } else {
            let other = self.others.partition_point(|&it| it <= drawn - sum);
            let before = self.sum_before(other);
            (BEST + other, self.others.get(other)? - before, drawn - sum - before)
        };
        Some((index, weight, (into / weight).min(1.0)))
    }

    fn sum_before(&self, other: usize) -> f32 {
        other.checked_sub(1).map_or(0.0, |it| self.others[it])
    }
}

/// Its intensity, square on.
pub(super) fn power(lamp: &Lamp) -> f32 {
    luminance(lamp.color)
}

/// The direction from a point to a spot on a lamp, and how far nothing may be in the way.
#[inline(always)]
pub(super) fn way_to(lamp: &Lamp, target: Vec3A, point: Vec3A) -> (Vec3A, f32) {
    let way = target - point;
    let length = way.length().max(1e-6);
    let share = match lamp.shape {
        Shape::Face { .. } => 1.0,
        Shape::Point { .. } => {
            let gaps = (point - lamp.cell.as_vec3a() - 0.5).abs() - 0.5;
            (gaps / way.abs().max(Vec3A::splat(1e-6))).max_element().clamp(0.0, 1.0)
        }
    };
    (way / length, length * share - SHORT)
}
