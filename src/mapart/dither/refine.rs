//! Direct binary search: each pixel in turn becomes whichever colour brings the blurred picture
//! nearest to the blurred original, as the eye judges differences at that place.
//!
//! Each change also pays for how far the pixel itself strays, or the search would make grey from
//! red and green confetti.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Mat3, Vec3};
use image::RgbaImage;
use rayon::prelude::*;

use super::limits::Limits;
use super::palette::{Candidate, Classes, Palette, light_of};
use super::{Meter, Target, opaque, space};
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage};
use crate::{cancel, color};

/// A Gaussian with a deviation of one pixel.
const BLUR: [f32; 5] = [0.054_489, 0.244_201, 0.402_62, 0.244_201, 0.054_489];

/// What a pixel's own squared difference costs, where the blurred picture's costs 1, at full strength.
const GRAIN_COST: f32 = 0.08;
const MAX_SWEEPS: usize = 8;

/// Two passes measure the draft's error.
pub(super) const PASSES: usize = 2 + MAX_SWEEPS;

/// So many pixels' metrics take one thread a few milliseconds.
const METRICS_PER_BAND: usize = 1 << 14;

/// Improves `draft`, which must keep to `limits`, and keeps to them too.
pub(super) fn refine(
    level: Level,
    target: &Target,
    strength: f32,
    mut draft: MapImage,
    palette: &Palette,
    limits: Option<&Limits>,
    meter: &mut Meter,
) -> Result<MapImage> {
    let mut blurred =
        BlurredError::new(&target.image, &draft, GRAIN_COST / strength.powi(3), meter)?;
    let groups: Vec<Group> = palette.groups::<8>().map(Group::new).collect();
    for _ in 0..MAX_SWEEPS {
        let limits = limits.cloned();
        let changes = dispatch!(level, simd => sweep(simd, target, &mut draft, &mut blurred, &groups, limits, meter))?;
        if changes <= draft.pixels.len() / 1000 {
            break;
        }
    }
    Ok(draft)
}

/// Visits every pixel once, and returns how many changed.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    target: &Target,
    draft: &mut MapImage,
    blurred: &mut BlurredError,
    groups: &[Group],
    mut limits: Option<Limits>,
    meter: &mut Meter,
) -> Result<usize> {
    let mut needed = Vec::new();
    if let Some(limits) = &mut limits {
        needed = limits.needed_by_the_south(draft, meter.cx)?;
        for band in cancel::bands(&draft.pixels, meter.cx) {
            band?.iter().for_each(|&pixel| limits.take(BaseColor::of_pixel(pixel)));
        }
    }
    // Scarce colours stay where their prices put them, or the first rows would grab them all.
    let mut scarce = [false; 64];
    for entry in groups.iter().flat_map(|group| &group.entries) {
        scarce[usize::from(BaseColor::of_pixel(entry.pixel).0)] = entry.price > 0;
    }
    let mut changes = 0;
    for (at, (pixel, rgba)) in draft.pixels.iter_mut().zip(target.image.as_chunks().0).enumerate() {
        let x = at % blurred.width;
        if x == 0 {
            meter.visit(blurred.width)?;
        }
        let old = *pixel;
        if let Some(rgb) = opaque(rgba).filter(|_| old != 0 && target.pin(at).is_none()) {
            let choice = blurred.choice(at, light_of(old), color::to_linear(rgb));
            let allowed = limits.as_ref().map_or(Classes::ALL, |l| l.allowed_within(x, needed[at]));
            let is_free = |base: BaseColor| {
                !scarce[usize::from(base.0)] && limits.as_ref().is_none_or(|l| l.has(base))
            };
            let in_stock = |new| {
                let (new, old) = (BaseColor::of_pixel(new), BaseColor::of_pixel(old));
                new == old || is_free(new) && !scarce[usize::from(old.0)]
            };
            *pixel = choice.cheapest(simd, groups, allowed, in_stock).unwrap_or(old);
        }
        if *pixel != old {
            blurred.add_error(at, light_of(*pixel) - light_of(old));
            changes += 1;
        }
        if let Some(limits) = &mut limits {
            limits.put_back(BaseColor::of_pixel(old));
            limits.take(BaseColor::of_pixel(*pixel));
            limits.advance(x, *pixel);
        }
    }
    Ok(changes)
}

/// The blurred picture's error.
struct BlurredError {
    width: usize,
    height: usize,
    /// At each place, the quadratic form that turns a small error in light into a squared difference.
    metrics: Vec<Mat3>,
    /// The blurred error, times that place's metric.
    pulls: Vec<Vec3>,
    grain_cost: f32,
}

impl BlurredError {
    fn new(
        image: &RgbaImage,
        draft: &MapImage,
        grain_cost: f32,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let colors = image.as_chunks().0;
        let light = |at: usize| opaque(&colors[at]).map(color::to_linear);
        let blurred = |at| {
            let taps = around(at, width, height);
            let weighted = taps.filter_map(|(at, weight)| Some(light(at)?.extend(1.0) * weight));
            let sum: glam::Vec4 = weighted.sum();
            sum.truncate() / sum.w.max(f32::EPSILON)
        };
        let mut metrics = Vec::with_capacity(colors.len());
        for start in (0..colors.len()).step_by(METRICS_PER_BAND) {
            let band = start..colors.len().min(start + METRICS_PER_BAND);
            meter.visit(band.len())?;
            metrics.par_extend(band.into_par_iter().map(|at| metric(blurred(at))));
        }
        let pulls = cancel::filled(Vec3::ZERO, colors.len(), meter.cx)?;
        let mut error = Self { width, height, metrics, pulls, grain_cost };
        for (y, row) in draft.pixels.chunks(width).enumerate() {
            meter.visit(width)?;
            for (at, &pixel) in (y * width..).zip(row) {
                if let Some(light) = light(at) {
                    error.add_error(at, light_of(pixel) - light);
                }
            }
        }
        Ok(error)
    }

    #[inline(always)]
    fn add_error(&mut self, at: usize, error: Vec3) {
        around(at, self.width, self.height)
            .for_each(|(at, weight)| self.pulls[at] += self.metrics[at] * (error * weight));
    }

    #[inline(always)]
    fn choice(&self, at: usize, current: Vec3, original: Vec3) -> Choice {
        let mut curvature = Mat3::ZERO;
        let mut slope = Vec3::ZERO;
        around(at, self.width, self.height).for_each(|(at, weight)| {
            curvature += self.metrics[at] * (weight * weight);
            slope += self.pulls[at] * (2.0 * weight);
        });
        Choice {
            current,
            curvature,
            slope,
            original: space::uniform(original),
            grain_cost: self.grain_cost,
        }
    }
}

/// The pixels that the blur joins to `at`, with their weights.
#[inline(always)]
fn around(at: usize, width: usize, height: usize) -> impl Iterator<Item = (usize, f32)> {
    let taps = |middle: usize, size: usize| {
        (middle.saturating_sub(2)..size.min(middle + 3)).map(move |at| (at, BLUR[at + 2 - middle]))
    };
    taps(at / width, height).flat_map(move |(y, down)| {
        taps(at % width, width).map(move |(x, across)| (y * width + x, down * across))
    })
}

/// Found by finite differences, in steps that grow with the light.
fn metric(light: Vec3) -> Mat3 {
    let step = 0.002 + 0.02 * light.max_element();
    let here = space::uniform(light);
    let [r, g, b] = Vec3::AXES.map(|axis| (space::uniform(light + axis * step) - here) / step);
    let jacobian = Mat3::from_cols(r, g, b);
    jacobian.transpose() * jacobian
}

/// Eight colours of one class, channel by channel.
struct Group {
    entries: Vec<Candidate>,
    lights: [[f32; 8]; 3],
    looks: [[f32; 8]; 3],
}

impl Group {
    /// Spare lanes repeat the last colour.
    fn new(entries: &[Candidate]) -> Self {
        let light = |lane: usize| light_of(entries[lane.min(entries.len() - 1)].pixel);
        let lanes = |value: &dyn Fn(usize) -> Vec3| {
            std::array::from_fn(|channel| std::array::from_fn(|lane| value(lane)[channel]))
        };
        let looks = lanes(&|lane| space::uniform(light(lane)));
        Self { entries: entries.to_vec(), lights: lanes(&light), looks }
    }
}

/// What it costs to change one pixel, as a quadratic in the change of its light.
struct Choice {
    current: Vec3,
    curvature: Mat3,
    slope: Vec3,
    /// How the original pixel looks.
    original: Vec3,
    grain_cost: f32,
}

impl Choice {
    #[inline(always)]
    fn cheapest<S: Simd>(
        &self,
        simd: S,
        groups: &[Group],
        allowed: Classes,
        in_stock: impl Fn(u8) -> bool,
    ) -> Option<u8> {
        let mut least = f32::INFINITY;
        let mut cheapest = None;
        for group in groups {
            if !allowed.meets(Classes::of(group.entries[0].class)) {
                continue;
            }
            let costs = self.costs(simd, group);
            if costs.simd_lt(least).any_true() {
                for (entry, &cost) in group.entries.iter().zip(costs.as_slice()) {
                    if cost < least && in_stock(entry.pixel) {
                        least = cost;
                        cheapest = Some(entry.pixel);
                    }
                }
            }
        }
        cheapest
    }

    /// No multiplication is fused with an addition, so every instruction set rounds alike.
    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, group: &Group) -> f32x8<S> {
        let [r, g, b] = offsets(simd, &group.lights, self.current);
        let Mat3 { x_axis, y_axis, z_axis } = self.curvature;
        let blurred = r
            * (r * x_axis.x + g * (2.0 * x_axis.y) + b * (2.0 * x_axis.z) + self.slope.x)
            + g * (g * y_axis.y + b * (2.0 * y_axis.z) + self.slope.y)
            + b * (b * z_axis.z + self.slope.z);
        let [lightness, a, b] = offsets(simd, &group.looks, self.original);
        blurred + (lightness * lightness + a * a + b * b) * self.grain_cost
    }
}

#[inline(always)]
fn offsets<S: Simd>(simd: S, lanes: &[[f32; 8]; 3], origin: Vec3) -> [f32x8<S>; 3] {
    [
        f32x8::from_slice(simd, &lanes[0]) - origin.x,
        f32x8::from_slice(simd, &lanes[1]) - origin.y,
        f32x8::from_slice(simd, &lanes[2]) - origin.z,
    ]
}
