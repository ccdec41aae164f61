//! One exposure for a whole film in the photo look, from a few tiny frames along its route.

use crate::job::settings::camera::{CameraPlan, LookPlan};
use crate::motion::progress;

/// Enough for one to look into the sun, and one at a wall, without deciding the matter.
const PROBES: u32 = 5;

/// Dusk takes some 1,500 ticks.
const TICKS_A_PROBE: f64 = 400.0;
const MAX_PROBES: u32 = 121;

const PROBE_SIDE: u32 = 64;
const PROBE_PATHS: u32 = 8;

/// Stops at some of a film's frames, in order. There is at least one.
pub(super) struct Metering(Vec<(u32, f32)>);

/// The frames to meter, from the first to the last. `sweep` is how many ticks of the day go by.
pub(super) fn probed_frames(frames: u32, sweep: Option<f64>) -> Vec<u32> {
    let for_sweep = (sweep.unwrap_or(0.0).abs() / TICKS_A_PROBE + 1.0).ceil() as u32;
    let count = for_sweep.clamp(PROBES, MAX_PROBES).min(frames);
    (0..count).map(|at| (progress(at, count) * f64::from(frames - 1)).round() as u32).collect()
}

/// The same view, at next to no cost.
pub(super) fn probe(camera: CameraPlan) -> CameraPlan {
    let mut probe = camera.shrunk(PROBE_SIDE);
    if let LookPlan::Photo(look) = &mut probe.look {
        look.paths = Some(PROBE_PATHS);
        look.time_limit = None;
        look.aperture = 0.0;
        look.focus = None;
    }
    probe
}

impl Metering {
    /// Holds the median.
    pub fn steady(mut probes: Vec<(u32, f32)>) -> Option<Self> {
        probes.sort_by(|a, b| a.1.total_cmp(&b.1));
        probes.get(probes.len() / 2).map(|&median| Self(vec![median]))
    }

    /// Follows the light, with each probe evened out against its neighbours.
    pub fn following(probes: Vec<(u32, f32)>) -> Option<Self> {
        let mut even = probes.clone();
        for (at, three) in probes.windows(3).enumerate() {
            even[at + 1].1 = (three[0].1 + 2.0 * three[1].1 + three[2].1) / 4.0;
        }
        (!even.is_empty()).then_some(Self(even))
    }

    pub fn stops(&self, frame: u32) -> f32 {
        let next = self.0.partition_point(|&(probed, _)| probed <= frame);
        let (start, from) = self.0[next.saturating_sub(1)];
        match self.0.get(next).filter(|_| next > 0) {
            Some(&(end, to)) => from + (to - from) * (frame - start) as f32 / (end - start) as f32,
            None => from,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_span_the_film_and_are_denser_in_a_long_sweep() {
        assert_eq!(probed_frames(101, None), [0, 25, 50, 75, 100]);
        assert_eq!(probed_frames(1, None), [0]);
        assert_eq!(probed_frames(3, Some(24_000.0)), [0, 1, 2]);
        assert_eq!(probed_frames(1000, Some(-24_000.0)).len(), 61);
    }

    #[test]
    fn one_odd_probe_does_not_decide_a_steady_exposure() {
        let metering = Metering::steady(vec![(0, 1.0), (5, 9.0), (10, 1.5)]).unwrap();
        assert_eq!([0, 5, 10, 20].map(|frame| metering.stops(frame)), [1.5; 4]);
    }

    #[test]
    fn a_sweep_has_no_steps() {
        let metering = Metering::following(vec![(2, 0.0), (4, 0.0), (6, 4.0), (8, 4.0)]).unwrap();
        let stops: Vec<_> = (1..=9).map(|frame| metering.stops(frame)).collect();
        assert_eq!(stops, [0.0, 0.0, 0.5, 1.0, 2.0, 3.0, 3.5, 4.0, 4.0]);
    }
}
