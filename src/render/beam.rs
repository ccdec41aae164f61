//! The beam pass: moves a box around a whole tile's rays through the empty space, so that each ray
//! can start close to what it hits. It only ever skips empty cells, so it changes no pixel.

use glam::{IVec3, Vec3};

use crate::scene::voxel::grid::Grid;
use crate::scene::voxel::{BlockSet, Window};

/// In blocks. It bears on speed alone.
const LONGEST_STRIDE: f32 = 32.0;

/// Bounds a bundle of rays `origin + depth * direction`, in the camera's frame.
pub(super) struct Beam {
    /// The least and greatest origin on each axis.
    pub origins: [Vec3; 2],
    /// The least and greatest direction on each axis.
    pub directions: [Vec3; 2],
    /// The depth beyond which no ray goes.
    pub end: f32,
}

/// How far `f32` rounding can move a point on a ray of this length, with room to spare.
pub(super) fn rounding_margin(reach: f32) -> f32 {
    (reach + 32.0) / (1 << 20) as f32
}

impl Beam {
    /// A depth up to which all the rays cross only empty cells, given that they do up to `start`.
    /// `None` if they do all the way.
    ///
    /// Some empty sections stop it too: see [`Window::stops_for_beam`]. So does a cancellation.
    #[inline(always)]
    pub fn clear_depth<B: BlockSet>(
        &self,
        window: &Window<'_, B>,
        anchor: IVec3,
        start: f32,
    ) -> Option<f32> {
        self.clear_depth_among(window, start, |section| window.stops_for_beam(anchor + section))
    }

    /// The same from the rays' origins, for a tracer whose pixels may depend on where its rays start. It reads the
    /// chunks in its way, so what is cached changes nothing.
    pub fn same_clear_depth<B: BlockSet>(&self, window: &Window<'_, B>, anchor: IVec3) -> Option<f32> {
        self.clear_depth_among(window, 0.0, |section| Some(window.stops_for_ray(anchor + section)))
    }

    #[inline(always)]
    fn clear_depth_among<'a, B: BlockSet>(
        &self,
        window: &Window<'_, B>,
        start: f32,
        stops: impl Fn(IVec3) -> Option<&'a Grid>,
    ) -> Option<f32> {
        let [least, greatest] = self.directions;
        let spread = (greatest - least).max_element();
        let width_at_origin = (self.origins[1] - self.origins[0]).max_element();
        let margin = rounding_margin(
            self.end * least.abs().max(greatest.abs()).max_element() + width_at_origin,
        );
        let [low_origin, high_origin] = [self.origins[0] - margin, self.origins[1] + margin];

        let mut depth = start;
        let mut stride = 2.0_f32;
        // A stride that has just been halved is tried once more before it grows.
        let mut growth = 2.0;
        while depth < self.end {
            let next = (depth + stride).min(self.end);
            let low = low_origin + (least * depth).min(least * next);
            let high = high_origin + (greatest * depth).max(greatest * next);
            if window.context().is_cancelled() {
                return Some(depth);
            } else if is_clear(&stops, floor(low), floor(high)) {
                depth = next;
                stride = (stride * growth).min(LONGEST_STRIDE);
                growth = 2.0;
            } else if stride > (width_at_origin + spread * depth).max(0.5) {
                stride /= 2.0;
                growth = 1.0;
            } else {
                return Some(depth);
            }
        }
        None
    }
}

/// May err on a whole number, which the margin allows for.
#[inline(always)]
fn floor(point: Vec3) -> IVec3 {
    // Adding this leaves a float's nearest integer in its low bits, far faster than a checked cast.
    const SHIFTER: f32 = (3 << 22) as f32;
    let shifted = (point - 0.5 + SHIFTER).to_array();
    IVec3::from(shifted.map(|n| n.to_bits().wrapping_sub(SHIFTER.to_bits()) as i32))
}

#[inline(always)]
fn is_clear<'a>(stops: &impl Fn(IVec3) -> Option<&'a Grid>, low: IVec3, high: IVec3) -> bool {
    let (first, last): (IVec3, IVec3) = (low >> 4, high >> 4);
    if first == last {
        let grid = stops(first);
        return grid.is_some_and(|grid| grid.is_clear(low & 15, high & 15));
    }
    for y in first.y..last.y + 1 {
        for z in first.z..last.z + 1 {
            for x in first.x..last.x + 1 {
                let pos = IVec3::new(x, y, z);
                let low = (low - pos * 16).max(IVec3::ZERO);
                let high = (high - pos * 16).min(IVec3::splat(15));
                if !stops(pos).is_some_and(|grid| grid.is_clear(low, high))
                {
                    return false;
                }
            }
        }
    }
    true
}
