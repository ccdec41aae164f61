//! Tries cameras around each place, and keeps the best that differ from one another.

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::census::Census;
pub(crate) use super::composition::Lens;
use super::composition::{Scenery, judge};
use super::land::{Land, Matter};
use super::places::{Place, PlaceKind};
use super::site::{Sight, Site};
use crate::error::Result;
use crate::geom::{ChunkPos, Pose};

/// Where cameras stand: so many ways round, at these angles above the subject in degrees, and at these
/// multiples of the distance from which it would just fill the frame.
const BEARINGS: u32 = 12;
const ELEVATIONS: [f64; 4] = [3.0, 12.0, 22.0, 33.0];
const DISTANCES: [f64; 3] = [0.85, 1.3, 1.9];

/// Every camera gets a glance, and the best few a closer look, by so many rows of rays.
const GLANCE_ROWS: u32 = 9;
const CLOSE_ROWS: u32 = 24;
const FINALISTS: usize = 14;

/// Rays go no farther, whatever the lens. Beyond, the picture is mostly haze.
const MAX_REACH: f64 = 208.0;

/// The same under a roof, where it is dark or foggy.
const ROOFED_REACH: f64 = 88.0;

/// In the void nothing lies behind the subject, so it has to fill more of the frame.
const AFLOAT_DISTANCES: [f64; 3] = [0.38, 0.5, 0.8];

/// The farthest that a camera stands from its subject.
const MAX_STANDOFF: f64 = 110.0;

/// After a view is taken, another of the same place counts for this much, and one of a namesake for that.
const REPEAT_WORTH: f32 = 0.45;
const NAMESAKE_WORTH: f32 = 0.75;

/// A view that scores less than this share of the best is not worth offering.
const LEAST_SHARE: f32 = 0.004;

pub(crate) struct View {
    /// An index into the places.
    pub place: usize,
    /// Rounded as F3+C would show it.
    pub pose: Pose,
    score: f32,
}

/// Up to `count` views, the best first. `places` has the best first too.
pub(crate) fn best_views(
    land: &Land,
    census: &Census,
    places: &[Place],
    lens: Lens,
    count: usize,
) -> Result<Vec<View>> {
    // A place may turn out to be hidden, so a few more are tried.
    let tried = places.len().min(count + 3);
    let mut candidates = Vec::new();
    for (number, place) in places[..tried].iter().enumerate() {
        land.cx.progress("Trying cameras", number as u64, tried as u64);
        let surroundings = Surroundings::of(census, place.center);
        let site = Site::new(land, place.center, MAX_REACH + MAX_STANDOFF, surroundings.ground_y);
        let poses = ranked(&site, place, &surroundings, lens, |_| true);
        site.finish()?;
        let view =
            |(score, pose): (f32, Pose)| View { place: number, pose, score: score * place.worth };
        candidates.extend(poses.into_iter().filter(|&(score, _)| score > 0.0).map(view));
    }
    land.cx.progress("Trying cameras", tried as u64, tried as u64);

    let mut views = Vec::new();
    while views.len() < count
        && let Some(best) = (0..candidates.len())
            .max_by(|&a, &b| candidates[a].score.total_cmp(&candidates[b].score))
    {
        let view = candidates.remove(best);
        candidates.retain(|other| !are_alike(&view, other, places));
        let least = LEAST_SHARE * views.first().unwrap_or(&view).score;
        candidates.retain(|other| other.score >= least);
        for other in &mut candidates {
            if other.place == view.place {
                other.score *= REPEAT_WORTH;
            } else if places[other.place].name == places[view.place].name {
                other.score *= NAMESAKE_WORTH;
            }
        }
        views.push(view);
    }
    Ok(views)
}

/// A pose from which `point` can be seen, if there is any. That is `usual` if it will do.
pub(crate) fn camera_for_point(
    land: &Land,
    point: DVec3,
    usual: Option<Pose>,
    lens: Lens,
) -> Result<Option<Pose>> {
    /// The block that holds the point, or the wall that it lies on, does not hide it.
    const NEAR_ENOUGH: f64 = 1.8;
    let site = Site::new(land, point, MAX_REACH + MAX_STANDOFF, None);
    let sees = |pose: Pose| {
        let toward = point - pose.eye(lens.eye);
        let reach = toward.length() - NEAR_ENOUGH;
        toward.length() <= lens.distance.min(MAX_REACH + MAX_STANDOFF)
            && matches!(
                site.cast(pose.eye(lens.eye), toward.normalize_or(DVec3::X), reach),
                Sight::Sky
            )
    };
    let place = Place {
        name: String::new(),
        kind: PlaceKind::Land,
        reason: String::new(),
        center: point,
        half_size: DVec3::splat(10.0),
        worth: 1.0,
    };
    let surroundings = Surroundings { ground_y: None, scenery: Scenery::UnderSky };
    let best = || ranked(&site, &place, &surroundings, lens, sees).first().map(|&(_, pose)| pose);
    let pose = usual.filter(|&pose| sees(pose)).or_else(best);
    site.finish().map(|()| pose.map(|pose| pose.facing(lens.eye, point)))
}

/// What the census says of the land around a place.
struct Surroundings {
    /// `None` where land floats in the void.
    ground_y: Option<f64>,
    scenery: Scenery,
}

impl Surroundings {
    fn of(census: &Census, center: DVec3) -> Self {
        let pos = ChunkPos::of_block(center.floor().as_ivec3());
        let plots: Vec<_> =
            census.plots_around(pos, 8.max(census.stride)).map(|(_, plot)| plot).collect();
        let is_roofed =
            2 * plots.iter().filter(|plot| plot.headroom.is_some()).count() > plots.len();
        let void =
            plots.iter().map(|plot| plot.outline.void).sum::<f32>() / plots.len().max(1) as f32;
        let mut heights: Vec<_> = plots.iter().filter_map(|plot| plot.outline.height).collect();
        heights.sort_by(f32::total_cmp);
        let ground_y = match heights.get(heights.len() / 2) {
            // Under a roof, whatever is not saved is a hole.
            Some(_) if is_roofed => Some(f64::INFINITY),
            Some(&median) if void < 0.1 => Some(median.into()),
            _ => None,
        };
        let scenery = match ground_y {
            _ if is_roofed => Scenery::Roofed,
            Some(_) => Scenery::UnderSky,
            None => Scenery::Afloat,
        };
        Self { ground_y, scenery }
    }
}

/// The finalists with their scores, the best first.
fn ranked(
    site: &Site,
    place: &Place,
    surroundings: &Surroundings,
    lens: Lens,
    is_wanted: impl Fn(Pose) -> bool + Sync,
) -> Vec<(f32, Pose)> {
    let is_indoors = is_indoors(site, place.center);
    let scenery = if is_indoors { Scenery::Roofed } else { surroundings.scenery };
    let reach = if scenery == Scenery::Roofed { ROOFED_REACH } else { MAX_REACH };
    let lens = Lens { distance: lens.distance.min(reach), ..lens };
    let by_score = |poses: Vec<Pose>, rows| {
        let scored =
            poses.into_par_iter().map(|pose| (judge(site, place, pose, lens, rows, scenery), pose));
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
    };
    let mut poses = cameras(site, place.center, standoffs(place, scenery, lens), is_indoors, lens);
    poses.retain(|&pose| is_wanted(pose));
    let mut finalists: Vec<Pose> = Vec::new();
    for (_, pose) in by_score(poses, GLANCE_ROWS) {
        // Otherwise they would all look one way, and leave nothing for a second view.
        let same_way =
            finalists.iter().filter(|other| degrees_apart(other.yaw, pose.yaw) < 20.0).count();
        if finalists.len() < FINALISTS && same_way < 3 {
            finalists.push(pose);
        }
    }
    by_score(finalists, CLOSE_ROWS)
}

/// Whether the point lies in the open, with a ceiling and walls around it.
fn is_indoors(site: &Site, point: DVec3) -> bool {
    let is_walled = |direction: DVec3| match site.cast(point, direction.normalize(), ROOFED_REACH) {
        Sight::Block { cell, .. } => cell.matter != Matter::Tree,
        _ => false,
    };
    let directions =
        [DVec3::ZERO, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|side| side + DVec3::Y);
    // A house is still best seen from outside.
    let is_buried = |direction: DVec3| !site.has_room(point + direction.normalize() * 12.0);
    site.has_room(point)
        && directions.into_iter().all(is_walled)
        && directions.into_iter().any(is_buried)
}

fn standoffs(place: &Place, scenery: Scenery, lens: Lens) -> [f64; 3] {
    let half_view = (lens.fov.to_radians() / 2.0).tan();
    let radius = place.half_size.xz().length();
    let filling =
        (radius / (half_view * lens.aspect)).max(place.half_size.y / half_view) + radius / 2.0;
    let distances = if scenery == Scenery::Afloat { AFLOAT_DISTANCES } else { DISTANCES };
    distances.map(|times| (filling * times).min(MAX_STANDOFF).min(lens.distance * 0.6))
}

/// Every camera around the target that has room.
fn cameras(
    site: &Site,
    target: DVec3,
    standoffs: [f64; 3],
    is_indoors: bool,
    lens: Lens,
) -> Vec<Pose> {
    const OFF_THE_WALL: f64 = 1.2;
    let mut poses = Vec::new();
    for bearing in 0..BEARINGS {
        for (row, elevation) in ELEVATIONS.into_iter().enumerate() {
            // Each row is turned a little from the last, which tries more bearings for nothing.
            let turn = (f64::from(bearing) + (row as f64 + 0.5) / ELEVATIONS.len() as f64)
                / f64::from(BEARINGS);
            let outward = -Pose::new([0.0; 3], turn * 360.0, elevation).basis()[0];
            let mut distances = standoffs.to_vec();
            // In a room or a cave, the best spot is often against the far wall.
            if is_indoors
                && let Sight::Block { distance, .. } = site.cast(target, outward, standoffs[1])
            {
                distances.extend(Some(distance - OFF_THE_WALL).filter(|&distance| distance > 2.0));
            }
            let aimed = distances
                .into_iter()
                .map(|distance| aimed(target + outward * distance, target, lens));
            poses.extend(aimed.filter(|pose| site.has_room(pose.eye(lens.eye))));
        }
    }
    poses
}

/// The subject goes a little below the middle, which leaves room for the sky.
fn aimed(eye: DVec3, target: DVec3, lens: Lens) -> Pose {
    let rounded = |value: f64| (value * 10.0).round() / 10.0;
    let feet = (eye - DVec3::Y * lens.eye).map(rounded);
    let pose = Pose::new(feet.into(), 0.0, 0.0).facing(lens.eye, target);
    Pose {
        yaw: rounded(pose.yaw),
        pitch: rounded(pose.pitch - (lens.fov / 14.0).min(pose.pitch.max(0.0) / 2.0)),
        ..pose
    }
}

/// Whether two views would show much the same.
fn are_alike(a: &View, b: &View, places: &[Place]) -> bool {
    let subjects_apart = places[a.place].center.distance(places[b.place].center);
    let cameras_apart = DVec3::from(a.pose.feet).distance(b.pose.feet.into());
    (subjects_apart < 32.0 || cameras_apart < 32.0) && degrees_apart(a.pose.yaw, b.pose.yaw) < 65.0
}

fn degrees_apart(a: f64, b: f64) -> f64 {
    ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs()
}
