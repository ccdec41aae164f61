//! Finds the even steps at which a picture changes.

use glam::DVec2;
use image::Rgba;

use super::{EDGE, gap, visible};
use crate::context::Context;
use crate::error::Result;

/// So many lines of a picture are searched for edges, in each direction.
const LINES: u32 = 128;

/// Where the art's pixels lie along one side of the picture.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    pub start: f64,
    pub step: f64,
    pub count: u32,
    /// The side.
    pub length: u32,
}

/// Where the picture changes, all along a line, and by how much.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    at: f64,
    strength: f64,
}

/// The edges that cross lines of `length` pixels, of which the picture has `lines`.
pub(super) fn edges(
    length: u32,
    lines: u32,
    pixel: impl Fn(u32, u32) -> Rgba<u8>,
    cx: &Context,
) -> Result<Vec<Edge>> {
    // Each change counts where it is steepest, so that a soft or ringing edge is still one.
    let mut counts = vec![0_u32; length as usize + 1];
    let searched = lines.min(LINES);
    for line in (0..searched).map(|at| (2 * at + 1) * lines / (2 * searched)) {
        cx.check_cancelled()?;
        let change = |at| gap(visible(pixel(at - 1, line)), visible(pixel(at, line)));
        let changes: Vec<u8> =
            [0, 0].into_iter().chain((1..length).map(change)).chain([0]).collect();
        for (count, near) in counts.iter_mut().zip(changes.windows(3)) {
            if near[1] >= EDGE
                && near[1] > near[0] / 2 + near[2] / 2
                && near[1] >= near[0].max(near[2])
            {
                *count += u32::from(near[1]).pow(2);
            }
        }
    }
    let least = counts.iter().copied().max().unwrap_or(0) / 64;
    let mut edges = Vec::new();
    let mut at = 0;
    for run in counts.chunk_by(|&a, &b| (a > least) == (b > least)) {
        if run[0] > least {
            // Edges all over, as in a photo or on a slant.
            if run.len() > 3 {
                return Ok(Vec::new());
            }
            let strength: f64 = run.iter().copied().map(f64::from).sum();
            let moment: f64 =
                (at..).zip(run).map(|(at, &count)| f64::from(at) * f64::from(count)).sum();
            edges.push(Edge { at: moment / strength, strength });
        }
        at += run.len() as u32;
    }
    Ok(edges)
}

/// The commonest distance between strong edges, if that is the shortest too.
pub(super) fn step_of(across: &[Edge], down: &[Edge]) -> Option<f64> {
    let gaps_of =
        |edges: &[Edge]| Vec::from_iter(edges.windows(2).map(|pair| pair[1].at - pair[0].at));
    let mut gaps = [gaps_of(across), gaps_of(down)].concat();
    gaps.sort_by(f64::total_cmp);
    let short = *gaps.get(gaps.len() / 4)?;
    // Enlarging by a fraction makes pixels of two widths.
    let single: Vec<f64> = gaps
        .iter()
        .copied()
        .filter(|gap| (gap - short).abs() <= (0.1 * short).max(1.1).min(0.5 * short))
        .collect();
    let step = single.iter().sum::<f64>() / single.len() as f64;
    (step >= 2.0 && 3 * single.len() >= gaps.len()).then_some(step)
}

impl Ruler {
    /// `None` unless nearly all edges lie on it.
    pub fn fit(edges: &[Edge], step: f64, length: u32) -> Option<Self> {
        let strongest = edges.iter().max_by(|a, b| a.strength.total_cmp(&b.strength))?.at;
        let mut outward = edges.to_vec();
        outward.sort_by(|a, b| (a.at - strongest).abs().total_cmp(&(b.at - strongest).abs()));
        // Each edge that fits makes the step more exact for those beyond it.
        let (mut step, mut fitted, mut strays) = (step, Vec::new(), 0.0);
        for edge in outward {
            let number = ((edge.at - strongest) / step).round();
            if (edge.at - strongest - number * step).abs() > (0.15 * step).max(1.25).min(0.4 * step)
            {
                strays += edge.strength;
                continue;
            }
            fitted.push(DVec2::new(number, edge.at));
            if number.abs() >= 4.0 {
                step = (edge.at - strongest) / number;
            }
        }
        if strays * 20.0 > edges.iter().map(|edge| edge.strength).sum() {
            return None;
        }
        let mean = fitted.iter().sum::<DVec2>() / fitted.len() as f64;
        let moments: DVec2 = fitted.iter().map(|point| (point - mean) * (point.x - mean.x)).sum();
        let step = moments.y / moments.x;
        // A pixel that is cut off counts if most of it is there.
        let start = (mean.y - mean.x * step + step / 2.0).rem_euclid(step) - step / 2.0;
        let count = ((f64::from(length) - start) / step).round() as u32;
        (step >= 1.9 && count > 0).then_some(Self { start, step, count, length })
    }

    /// Three places within one of the art's pixels, clear of its edges.
    pub fn samples(self, pixel: u32) -> [u32; 3] {
        let spread = (self.step / 2.0 - 1.0).clamp(0.0, self.step / 4.0);
        let middle = self.start + (f64::from(pixel) + 0.5) * self.step;
        [-spread, 0.0, spread].map(|offset| ((middle + offset) as u32).min(self.length - 1))
    }
}
