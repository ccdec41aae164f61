//! How the ground melts away before a missing chunk. The game has nothing like it, and the numbers are tuned by eye.

/// It fades over this many blocks.
const EDGE_WIDTH: f32 = 16.0;

/// It does so only from afar, or a small world would be all fog: not at all before the first distance, and fully
/// from the second.
pub(crate) const EDGE_DISTANCES: [f32; 2] = [64.0, 128.0];

/// How much is hidden of a point at this level distance from the eye. `gap` tells how far the edge is, if it is near.
#[inline]
pub(crate) fn edge_fade(distance: f32, gap: impl FnOnce() -> Option<f32>) -> f32 {
    let [near, far] = EDGE_DISTANCES;
    let Some(gap) = (distance > near).then(gap).flatten() else { return 0.0 };
    let nearness = (1.0 - gap / EDGE_WIDTH).max(0.0);
    ((distance - near) / (far - near)).min(1.0) * nearness * nearness
}
