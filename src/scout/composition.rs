//! Judges a picture from a coarse grid of rays. Every weight here was tuned by eye, on real saves.

use glam::{DVec2, DVec3};

use super::land::Matter;
use super::places::Place;
use super::site::{Sight, Site};
use crate::geom::Pose;

/// The camera that a view is meant for.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    /// Vertical, in degrees.
    pub fov: f64,
    /// Width over height.
    pub aspect: f64,
    pub eye: f64,
    pub distance: f64,
}

/// Shares of the picture, and measures from 0 to 1.
#[derive(Default)]
struct Composition {
    sky: f32,
    /// Weighted by nearness, as fog hides a far one.
    rim: f32,
    subject: f32,
    lava: f32,
    /// Of the top row: what is not sky, and what is the subject.
    skyline_cut: f32,
    subject_cut: f32,
    /// Of the rays through the middle, those that stop well short of the subject.
    hidden: f32,
    /// What is right in front of the lens.
    clutter: f32,
    variety: f32,
    depth: f32,
}

/// What lies around a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scenery {
    UnderSky,
    /// Land that floats in the void.
    Afloat,
    /// A cave, a room or the Nether.
    Roofed,
}

/// How good a picture of `place` the pose gives, from 0 to 1, by `rows` rows of rays.
pub(super) fn judge(
    site: &Site,
    place: &Place,
    pose: Pose,
    lens: Lens,
    rows: u32,
    scenery: Scenery,
) -> f32 {
    let it = Composition::of(site, place, pose, lens, rows, scenery);
    let subject = if place.is_built() {
        ramp(it.subject, 0.0, 0.14)
    } else {
        0.3 + 0.7 * ramp(it.subject, 0.0, 0.1)
    };
    let backdrop = match scenery {
        Scenery::UnderSky => {
            (0.4 + 0.6 * ramp(it.sky, 0.0, 0.22)) * (1.0 - 0.5 * ramp(it.skyline_cut, 0.0, 0.5))
        }
        Scenery::Afloat => 1.0,
        // Without a sky, only lava lights much.
        Scenery::Roofed => 0.5 + 0.5 * ramp(it.lava, 0.0, 0.2),
    };
    // In the void only a close-up is more than sky, and it cannot hold all of its subject.
    let is_afloat = scenery == Scenery::Afloat;
    let filled = (1.0 - ramp(it.sky + it.rim, if is_afloat { 0.58 } else { 0.42 }, 1.0)).powi(3);
    // The sun crosses from east to west, and a corner shows two faces in two shades.
    let from_east_west = (pose.yaw.rem_euclid(180.0) - 90.0).abs() as f32;
    let light = 1.0 - 0.15 * ramp((from_east_west - 55.0).abs(), 10.0, 50.0);
    let subject_cut = if is_afloat { 0.0 } else { it.subject_cut };
    subject
        * backdrop
        * filled
        * light
        * (1.0 - 0.6 * ramp(subject_cut, 0.0, 0.15))
        * libm::expf(-18.0 * it.rim)
 // From high up there are no clouds in the picture, and walls lean.
 * (1.0 - 0.15 * ramp(pose.pitch as f32, 17.0, 28.0))
        * (1.0 - 0.9 * ramp(it.hidden, 0.05, 0.6))
        * (1.0 - 0.85 * ramp(it.clutter, 0.02, 0.35))
        * (0.3 + 0.7 * it.variety)
        * (0.6 + 0.4 * it.depth)
}

/// 0 up to `low`, and 1 from `high`.
fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

impl Composition {
    fn of(site: &Site, place: &Place, pose: Pose, lens: Lens, rows: u32, scenery: Scenery) -> Self {
        let eye = pose.eye(lens.eye);
        let [forward, left, up] = pose.basis();
        let columns =
            (f64::from(rows) * lens.aspect).round().clamp(1.0, 4.0 * f64::from(rows)) as u32;
        let half_view = DVec2::new(lens.aspect, 1.0) * (lens.fov.to_radians() / 2.0).tan();
        let subject_distance = eye.distance(place.center);
        let needs_craft = place.is_built();
        let foreground = if scenery == Scenery::Afloat {
            3.0
        } else {
            (0.45 * subject_distance).clamp(4.0, 28.0)
        };

        let mut it = Self::default();
        let mut middle = 0.0;
        let mut looks = [0.0_f32; 256];
        let mut log_distances = Vec::new();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let point = 1.0
                - 2.0 * (DVec2::new(column.into(), row.into()) + 0.5)
                    / DVec2::new(columns.into(), rows.into());
            let direction =
                (forward + left * point.x * half_view.x + up * point.y * half_view.y).normalize();
            let is_middle = point.abs().max_element() < 0.4;
            middle += f32::from(is_middle);
            match site.cast(eye, direction, lens.distance) {
                Sight::Sky => it.sky += 1.0,
                Sight::Rim(distance) => it.rim += 1.0 - 0.8 * (distance / lens.distance) as f32,
                Sight::Block { distance, at, cell, axis } => {
                    let is_within = (at.as_dvec3() + 0.5 - place.center)
                        .abs()
                        .cmple(place.half_size * 1.3 + DVec3::ONE)
                        .all();
                    let subject = if needs_craft { cell.matter.craft().sqrt() } else { 1.0 }
                        * f32::from(is_within);
                    it.subject += subject;
                    it.hidden +=
                        f32::from(is_middle && subject == 0.0 && distance < 0.5 * subject_distance);
                    it.clutter += f32::from(distance < foreground);
                    it.lava += f32::from(cell.matter == Matter::Lava);
                    if row == 0 {
                        it.skyline_cut += 1.0;
                        it.subject_cut += subject;
                    }
                    looks[usize::from(cell.color.0 % 64) * 4 + axis] += 1.0;
                    log_distances.push(distance.max(1.0).ln() as f32);
                }
            }
        }
        let rays = (rows * columns) as f32;
        Self {
            sky: it.sky / rays,
            rim: it.rim / rays,
            subject: it.subject / rays,
            lava: it.lava / rays,
            skyline_cut: it.skyline_cut / columns as f32,
            subject_cut: it.subject_cut / columns as f32,
            hidden: it.hidden / middle.max(1.0),
            clutter: it.clutter / rays,
            variety: ramp(entropy(&looks), 1.0, 4.0),
            depth: ramp(deviation(&log_distances), 0.15, 0.65),
        }
    }
}

/// In bits.
fn entropy(counts: &[f32]) -> f32 {
    let total: f32 = counts.iter().sum();
    counts
        .iter()
        .filter(|&&count| count > 0.0)
        .map(|count| count / total * libm::log2f(total / count))
        .sum()
}

fn deviation(values: &[f32]) -> f32 {
    let count = values.len().max(1) as f32;
    let mean = values.iter().sum::<f32>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt()
}
