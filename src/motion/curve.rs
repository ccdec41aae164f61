//! What flights and takes share. Each evaluates its own Hermite cubic, since the two forms round
//! differently.

/// A turn in degrees, taken the short way round, plus 180. Callers take that off in their own order.
fn short_turn_plus_half(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0)
}

/// From one yaw to another, the short way round: from -180 to 180 degrees.
pub(super) fn short_turn(from: f64, to: f64) -> f64 {
    short_turn_plus_half(from, to) - 180.0
}

/// `yaw`, with whole turns added or taken off so that it lies within half a turn of `near`.
pub(super) fn unwound(yaw: f64, near: f64) -> f64 {
    near + short_turn_plus_half(near, yaw) - 180.0
}

/// The slope at a knot, from those on either side. Their harmonic mean, and rest where the sense
/// changes, keep a cubic between its two ends.
pub(super) fn monotone_slope(a: f64, b: f64) -> f64 {
    if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 }
}
