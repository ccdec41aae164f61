//! Picks the lamp that a point is most likely lit by, among any number, in a time that does not grow with them.
//!
//! Each cube of four blocks lists the lamps in range, by how much light they seem to bring there. A few trial rays
//! tell which are behind walls. The best are weighed anew for each point and normal.

use std::f32::consts::FRAC_1_PI;
use std::sync::OnceLock;

use glam::{IVec3, Vec2, Vec3A, Vec4};

use crate::render::optics::luminance;
use crate::render::stream::{End, Purpose, Ray, Tracer};
use crate::scene::bricks::{Bricks, Lamp, SectionTable, Shape};

/// How many are weighed for each point, and how many are given trial rays.
const BEST: usize = 16;
const TRIED: usize = 48;
const TRIAL_POINTS: usize = 12;

/// The longest list. Only points go beyond the first number, since a face that is left out is still found by chance.
const MAX_LISTED: [usize; 2] = [64, 256];

/// How much of its worth a lamp keeps if no trial ray reached it, and if none was sent.
const HIDDEN: f32 = 0.02;
const UNTRIED: f32 = 0.1;

/// Lamps are gathered from so many sections around. Those of a section that is full of them, as a lava lake's is,
/// are taken only from next door.
const SECTIONS_AROUND: i32 = 2;
const CROWD: usize = 128;

/// A face is in range while it gives this irradiance.
const FAINTEST: f32 = 0.001;

/// A point lamp is this wide, for soft shadows, and its light stops growing at about the root of the second.
const POINT_SIZE: f32 = 0.2;
const POINT_CORE: f32 = 0.6;

/// A lamp whose middle is this far behind a surface may still light it.
const HEADROOM: f32 = 0.18;

/// A shadow ray stops this short of its lamp.
const SHORT: f32 = 0.002;

pub(super) struct LightGrid<'a> {
    bricks: &'a Bricks<'a>,
    sections: SectionTable<'a, Option<Box<Neighbourhood<'a>>>>,
}

/// The lamps that reach into a section.
struct Neighbourhood<'a> {
    lamps: Vec<&'a Lamp>,
    lists: [OnceLock<Option<Box<LightList<'a>>>>; 64],
}

pub(super) struct LightList<'a> {
    /// The best first.
    lamps: Box<[&'a Lamp]>,
    best: Box<[LampPack]>,
    /// For each of the others, the sum of their worths up to its own.
    others: Box<[f32]>,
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
pub(super) struct Receiver {
    pub point: Vec3A,
    pub normal: Vec3A,
    /// How much light from behind counts.
    pub translucency: f32,
}

pub(super) struct LightSample {
    pub direction: Vec3A,
    /// How far a shadow ray must get.
    pub distance: f32,
    /// The irradiance that it stands for, square on.
    pub irradiance: Vec3A,
    /// For each steradian. A point has none, as no ray can hit it.
    pub density: Option<f32>,
}

impl<'a> LightGrid<'a> {
    pub fn new(bricks: &'a Bricks<'a>) -> Self {
        Self { bricks, sections: bricks.table() }
    }

    /// None where no lamp reaches.
    #[inline]
    pub fn at(&self, point: Vec3A, tracer: &mut Tracer<'a>) -> Option<&LightList<'a>> {
        let block = block_at(point);
        let around = self.sections.get(block >> 4, || self.neighbourhood(block >> 4))?.as_ref()?;
        let cube: IVec3 = (block & 15) >> 2;
        let list = &around.lists[(cube.y << 4 | cube.z << 2 | cube.x) as usize];
        list.get_or_init(|| self.list(block & !3, &around.lamps, tracer)).as_deref()
    }

    #[cold]
    fn neighbourhood(&self, section: IVec3) -> Option<Box<Neighbourhood<'a>>> {
        let middle = (section * 16 + 8).as_vec3a();
        let mut lamps = Vec::new();
        let steps = || -SECTIONS_AROUND..=SECTIONS_AROUND;
        for step in steps().flat_map(|y| steps().flat_map(move |z| steps().map(move |x| IVec3::new(x, y, z)))) {
            let own = self.bricks.lamps(section + step);
            let takes_faces = own.len() <= CROWD || step.abs().max_element() <= 1;
            let is_wanted = |lamp: &&Lamp| takes_faces || matches!(lamp.shape, Shape::Point { .. });
            lamps.extend(own.iter().filter(is_wanted).filter(|lamp| reaches(lamp, middle, 8.0)));
        }
        let lists = std::array::from_fn(|_| OnceLock::new());
        (!lamps.is_empty()).then(|| Box::new(Neighbourhood { lamps, lists }))
    }

    #[cold]
    fn list(&self, corner: IVec3, around: &[&'a Lamp], tracer: &mut Tracer<'a>) -> Option<Box<LightList<'a>>> {
        let middle = (corner + 2).as_vec3a();
        let in_range = around.iter().filter(|lamp| reaches(lamp, middle, 2.0));
        let mut candidates: Vec<_> = in_range.map(|&lamp| Candidate::new(lamp, middle)).collect();
        if candidates.is_empty() {
            return None;
        }
        let best_first = |a: &Candidate<'_>, b: &Candidate<'_>| b.worth().total_cmp(&a.worth());
        if candidates.len() > TRIED {
            candidates.select_nth_unstable_by(TRIED, best_first);
        }
        let tried = candidates.len().min(TRIED);
        self.try_out(corner, &mut candidates[..tried], tracer);
        candidates.sort_by(best_first);
        let mut rank = 0;
        candidates.retain(|it| {
            let is_kept = rank < MAX_LISTED[usize::from(matches!(it.lamp.shape, Shape::Point { .. }))];
            rank += usize::from(is_kept);
            is_kept
        });
        let (best, others) = candidates.split_at(candidates.len().min(BEST));
        let running = |sum: &mut f32, it: &Candidate<'_>| {
            *sum += it.worth();
            Some(*sum)
        };
        Some(Box::new(LightList {
            lamps: candidates.iter().map(|it| it.lamp).collect(),
            best: best.chunks(4).map(LampPack::of).collect(),
            others: others.iter().scan(0.0, running).collect(),
        }))
    }

    /// Sends rays to the lamps from some open blocks of the cube.
    fn try_out(&self, corner: IVec3, candidates: &mut [Candidate<'a>], tracer: &mut Tracer<'a>) {
        let mut accessor = self.bricks.accessor();
        // A step of 27 visits all 64, and leaps about.
        let blocks = (0..64).map(|at| at * 27).map(|at| corner + (IVec3::new(at, at >> 4, at >> 2) & 3));
        let open = blocks.filter(|&block| !accessor.block(block).is_opaque()).take(TRIAL_POINTS);
        let points: Vec<_> = open.map(|block| block.as_vec3a() + Vec3A::new(0.49, 0.6, 0.52)).collect();
        let toward = |lamp: &Lamp, point: Vec3A| {
            let (direction, distance) = way_to(lamp, lamp.center, point);
            Ray::new(point, direction, distance)
        };
        let pairs = candidates.iter().flat_map(|it| points.iter().map(move |&point| (it.lamp, point)));
        let mut rays: Vec<_> = pairs.map(|(lamp, point)| toward(lamp, point)).collect();
        tracer.trace(&mut rays, Purpose::Light);
        for (candidate, rays) in candidates.iter_mut().zip(rays.chunks(points.len().max(1))) {
            let arrived = rays.iter().filter(|ray| matches!(ray.end, End::Free)).count();
            candidate.visibility = (arrived as f32 / rays.len() as f32).sqrt().max(HIDDEN);
        }
    }
}

struct Candidate<'a> {
    lamp: &'a Lamp,
    /// About what it would give an average surface of the cube, if nothing were in the way.
    irradiance: f32,
    visibility: f32,
}

impl<'a> Candidate<'a> {
    fn new(lamp: &'a Lamp, middle: Vec3A) -> Self {
        let away = middle - lamp.center;
        let square = away.length_squared() + 2.0;
        let share = match lamp.shape {
            Shape::Point { range } => (1.05 - square / (range * range)).max(0.05).powi(2),
            Shape::Face { normal, .. } => ((normal.dot(away) + 1.0) / square.sqrt()).clamp(0.05, 1.0),
        };
        Self { lamp, irradiance: power(lamp) * share * FRAC_1_PI / square, visibility: UNTRIED }
    }

    fn worth(&self) -> f32 {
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
                Shape::Point { range } => (pack.is_point[lane], pack.fading[lane]) = (1.0, range.powi(-2)),
                Shape::Face { normal, .. } => (0..3).for_each(|axis| pack.normal[axis][lane] = normal[axis]),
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

impl LightList<'_> {
    #[inline]
    pub fn sample(&self, receiver: &Receiver, random: Vec2) -> Option<LightSample> {
        let (weights, total) = self.weigh(receiver);
        let (index, weight, rest) = self.pick(&weights, random.x * total)?;
        let (lamp, odds) = (self.lamps[index], weight / total);
        let offset = Vec2::new(rest, random.y) - 0.5;
        match lamp.shape {
            Shape::Point { range } => {
                let aside = Vec3A::new(offset.x, offset.y, (rest * 7.0).fract() - 0.5) * POINT_SIZE;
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
                (density > 0.0).then_some(LightSample { direction, distance, irradiance, density: Some(density) })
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
        weight / total.max(f32::MIN_POSITIVE) * ray.far * ray.far / -facing.dot(ray.direction)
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
fn power(lamp: &Lamp) -> f32 {
    luminance(lamp.color)
}

/// Whether it may light something in the cube that reaches `half` from `middle`.
fn reaches(lamp: &Lamp, middle: Vec3A, half: f32) -> bool {
    let away = middle - lamp.center;
    let square = (away.abs() - half).max(Vec3A::ZERO).length_squared();
    match lamp.shape {
        Shape::Point { range } => square < range * range,
        Shape::Face { normal, .. } => normal.dot(away) > -half && square * FAINTEST < power(lamp),
    }
}

/// The direction from a point to a spot on a lamp, and how far nothing may be in the way.
#[inline(always)]
fn way_to(lamp: &Lamp, target: Vec3A, point: Vec3A) -> (Vec3A, f32) {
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

#[inline(always)]
pub(super) fn block_at(point: Vec3A) -> IVec3 {
    let truncated = point.as_ivec3();
    truncated - IVec3::from(point.cmplt(truncated.as_vec3a()))
}
