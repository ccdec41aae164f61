//! Picks the lamp that a point is most likely lit by, among any number, in a time that does not grow with them.
//!
//! Each cube of four blocks lists the lamps in range, by how much light they seem to bring there. A few trial rays
//! tell which are behind walls. The best are weighed anew for each point and normal.

mod list;

use std::sync::OnceLock;

use glam::{IVec3, Vec3A};

use self::list::{Candidate, power, way_to};
pub(super) use self::list::{LightList, Receiver};
use crate::render::beam::floor;
use crate::render::stream::{End, Purpose, Ray, Tracer};
use crate::scene::bricks::{Bricks, Lamp, SectionTable, Shape};

/// How many lamps are given trial rays, and from how many points.
const TRIED: usize = 48;
const TRIAL_POINTS: usize = 12;

/// The longest list. Only points go beyond the first number, since a face that is left out is still found by chance.
const MAX_LISTED: [usize; 2] = [64, 256];

/// How much of its worth a lamp keeps if no trial ray reached it.
const HIDDEN: f32 = 0.02;

/// Lamps are gathered from so many sections around. Those of a section that is full of them, as a lava lake's is,
/// are taken only from next door.
const SECTIONS_AROUND: i32 = 2;
const CROWD: usize = 128;

/// Lamps are always aimed at if they bring this share of the daylight.
const OUTSHONE: f32 = 0.15;

/// A place is in the open if nothing is above it for so many blocks.
const OPEN_HEIGHT: f32 = 160.0;

/// A face is in range while it gives this irradiance.
const FAINTEST: f32 = 0.001;

pub(super) struct LightGrid<'a> {
    bricks: &'a Bricks<'a>,
    sections: SectionTable<'a, Option<Box<Neighbourhood<'a>>>>,
    /// The irradiance in the shade, under an open sky.
    daylight: f32,
}

/// The lamps that reach into a section.
struct Neighbourhood<'a> {
    lamps: Vec<&'a Lamp>,
    lists: [OnceLock<Option<Box<LightList<'a>>>>; 64],
}

impl<'a> LightGrid<'a> {
    pub fn new(bricks: &'a Bricks<'a>, daylight: f32) -> Self {
        Self { bricks, sections: bricks.table(), daylight }
    }

    /// None where no lamp reaches.
    #[inline(always)]
    pub fn at(&self, point: Vec3A, tracer: &mut Tracer<'a>) -> Option<&LightList<'a>> {
        let block = floor(point.into());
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
        for step in steps()
            .flat_map(|y| steps().flat_map(move |z| steps().map(move |x| IVec3::new(x, y, z))))
        {
            let own = self.bricks.lamps(section + step);
            let takes_faces = own.len() <= CROWD || step.abs().max_element() <= 1;
            let is_wanted = |lamp: &&Lamp| takes_faces || matches!(lamp.shape, Shape::Point { .. });
            lamps.extend(own.iter().filter(is_wanted).filter(|lamp| reaches(lamp, middle, 8.0)));
        }
        let lists = std::array::from_fn(|_| OnceLock::new());
        (!lamps.is_empty()).then(|| Box::new(Neighbourhood { lamps, lists }))
    }

    #[cold]
    fn list(
        &self,
        corner: IVec3,
        around: &[&'a Lamp],
        tracer: &mut Tracer<'a>,
    ) -> Option<Box<LightList<'a>>> {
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
        let points = self.trial_points(corner);
        try_out(&points, &mut candidates[..tried], tracer);
        candidates.sort_by(best_first);
        let mut rank = 0;
        candidates.retain(|it| {
            let is_kept =
                rank < MAX_LISTED[usize::from(matches!(it.lamp.shape, Shape::Point { .. }))];
            rank += usize::from(is_kept);
            is_kept
        });
        let share =
            candidates.iter().map(Candidate::worth).sum::<f32>() / (self.daylight * OUTSHONE);
        let odds = if share < 1.0 && are_in_the_open(&points, tracer) { share } else { 1.0 };
        Some(Box::new(LightList::new(&candidates, odds)))
    }

    /// In some open blocks of a cube.
    fn trial_points(&self, corner: IVec3) -> Vec<Vec3A> {
        let mut accessor = self.bricks.accessor();
        // A step of 27 visits all 64, and leaps about.
        let blocks =
            (0..64).map(|at| at * 27).map(|at| corner + (IVec3::new(at, at >> 4, at >> 2) & 3));
        let open = blocks.filter(|&block| !accessor.block(block).is_opaque()).take(TRIAL_POINTS);
        open.map(|block| block.as_vec3a() + Vec3A::new(0.49, 0.6, 0.52)).collect()
    }
}

fn try_out<'a>(points: &[Vec3A], candidates: &mut [Candidate<'a>], tracer: &mut Tracer<'a>) {
    let toward = |lamp: &Lamp, point: Vec3A| {
        let (direction, distance) = way_to(lamp, lamp.center, point);
        Ray::new(point, direction, distance)
    };
    let pairs = candidates.iter().flat_map(|it| points.iter().map(move |&point| (it.lamp, point)));
    let mut rays: Vec<_> = pairs.map(|(lamp, point)| toward(lamp, point)).collect();
    tracer.trace(&mut rays, Purpose::Light);
    for (candidate, rays) in candidates.iter_mut().zip(rays.chunks(points.len().max(1))) {
        candidate.visibility = share_free(rays).sqrt().max(HIDDEN);
    }
}

/// Grass may be in the way of a few.
fn are_in_the_open(points: &[Vec3A], tracer: &mut Tracer<'_>) -> bool {
    let mut rays: Vec<_> = points.iter().map(|&it| Ray::new(it, Vec3A::Y, OPEN_HEIGHT)).collect();
    tracer.trace(&mut rays, Purpose::Sight);
    share_free(&rays) > 0.9
}

fn share_free(rays: &[Ray<'_>]) -> f32 {
    rays.iter().filter(|ray| matches!(ray.end, End::Free)).count() as f32 / rays.len() as f32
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
