//! Smooth motion from poses that were sampled at an even pace.

use glam::{DVec3, Vec3Swizzles};

use super::curve::{monotone_slope, short_turn};
use crate::geom::Pose;

/// Nothing flies this far between two samples, so it was a teleport, which the film cuts at.
const JUMP_BLOCKS: f64 = 16.0;

/// A minecart looks along the track that it covers in this many samples before and after.
const HEADING_SAMPLES: usize = 4;
const STANDSTILL_BLOCKS: f64 = 0.05;

fn feet(pose: &Pose) -> DVec3 {
    pose.feet.into()
}

/// The pose at a sample's number or between two, on a cubic that never swings past them.
pub(super) fn between(poses: &[Pose], place: f64) -> Pose {
    // A frame that falls on a sample must not miss it by a rounding error, least of all at a cut.
    let at = ((place + 1e-6) as usize).min(poses.len() - 1);
    let neighbour = |of: usize, step: isize| {
        let is_joined = |&next: &usize| {
            poses.get(next).is_some_and(|next| feet(next).distance(feet(&poses[of])) < JUMP_BLOCKS)
        };
        of.checked_add_signed(step).filter(is_joined).unwrap_or(of)
    };
    let next = neighbour(at, 1);
    let around = [neighbour(at, -1), at, next, neighbour(next, 1)].map(|index| poses[index]);
    let share = (place - at as f64).max(0.0);
    let curve = |of: &dyn Fn(Pose) -> f64| cubic(around.map(of), share);
    let turn = |pose: Pose| short_turn(poses[at].yaw, pose.yaw);
    let feet = [0, 1, 2].map(|axis| curve(&|pose| pose.feet[axis]));
    Pose::new(feet, poses[at].yaw + curve(&turn), curve(&|pose| pose.pitch).clamp(-90.0, 90.0))
}

/// From the second value to the third, and never beyond either.
fn cubic([before, from, to, after]: [f64; 4], t: f64) -> f64 {
    let rise = to - from;
    let start = monotone_slope(from - before, rise);
    let end = monotone_slope(after - to, rise);
    from + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)))
}

/// Turns each pose the way that it travels, level. At a standstill it keeps the nearest heading.
pub(super) fn look_ahead(poses: &mut [Pose]) {
    let heading = |at: usize| {
        let window =
            [at.saturating_sub(HEADING_SAMPLES), (at + HEADING_SAMPLES).min(poses.len() - 1)];
        let way = (feet(&poses[window[1]]) - feet(&poses[window[0]])).xz();
        (way.length() > STANDSTILL_BLOCKS).then(|| (-way.x).atan2(way.y).to_degrees())
    };
    let headings: Vec<_> = (0..poses.len()).map(heading).collect();
    let Some(mut yaw) = headings.iter().find_map(|&heading| heading) else { return };
    for (pose, heading) in poses.iter_mut().zip(headings) {
        yaw = heading.unwrap_or(yaw);
        pose.yaw = yaw;
        pose.pitch = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x<const N: usize>(samples: [(f64, f64); N]) -> [Pose; N] {
        samples.map(|(x, yaw)| Pose::new([x, 64.0, 0.0], yaw, 5.0))
    }

    #[test]
    fn steady_motion_stays_steady_and_turns_the_short_way() {
        let poses = along_x([(0.0, 150.0), (1.0, 170.0), (2.0, -170.0), (3.0, -150.0)]);
        assert_eq!(between(&poses, 1.25), Pose::new([1.25, 64.0, 0.0], 175.0, 5.0));
        assert_eq!([between(&poses, 0.0), between(&poses, 3.0)], [poses[0], poses[3]]);
    }

    #[test]
    fn a_stop_is_not_overshot_and_a_teleport_is_a_cut() {
        let poses = along_x([0.0, 3.0, 3.0, 500.0].map(|x| (x, 0.0)));
        let x = |place| between(&poses, place).feet[0];
        assert!((0..30).all(|tenth| (0.0..=3.0).contains(&x(f64::from(tenth) / 10.0))));
        assert_eq!([x(1.3), x(2.9), x(3.0 - 1e-12)], [3.0, 3.0, 500.0]);
    }

    #[test]
    fn a_minecart_looks_east_before_during_and_after_a_ride_east() {
        let mut poses: Vec<_> =
            (0..30).flat_map(|at| along_x([(f64::from(at.clamp(10, 20)), 0.0)])).collect();
        look_ahead(&mut poses);
        assert!(poses.iter().all(|pose| pose.yaw == -90.0));
    }
}
