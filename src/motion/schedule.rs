//! How far a flight has come at each moment, when its poses have times.

use super::curve::monotone_slope;

/// A cubic through the lengths flown, so that the speed changes smoothly and never turns back.
pub(super) struct Schedule {
    seconds: Vec<f64>,
    flown: Vec<f64>,
}

impl Schedule {
    /// Both have an entry for each pose, of which there are two or more. The times rise.
    pub fn new(seconds: Vec<f64>, flown: Vec<f64>) -> Self {
        Self { seconds, flown }
    }

    pub fn arrival(&self, pose: usize) -> f64 {
        self.seconds[pose]
    }

    /// In blocks.
    pub fn flown(&self, moment: f64) -> f64 {
        let last_leg = self.seconds.len() - 2;
        let leg = self.seconds.partition_point(|&at| at <= moment).clamp(1, last_leg + 1) - 1;
        let duration = |leg: usize| self.seconds[leg + 1] - self.seconds[leg];
        let speed = |leg: usize| (self.flown[leg + 1] - self.flown[leg]) / duration(leg);
        let slope = |pose: usize| {
            monotone_slope(speed(pose.saturating_sub(1)), speed(pose.min(last_leg))) * duration(leg)
        };
        let t = ((moment - self.seconds[leg]) / duration(leg)).clamp(0.0, 1.0);
        let s = 1.0 - t;
        self.flown[leg] * s * s * (1.0 + 2.0 * t)
            + self.flown[leg + 1] * t * t * (1.0 + 2.0 * s)
            + slope(leg) * t * s * s
            - slope(leg + 1) * t * t * s
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_in_step_with_the_lengths_give_an_even_speed() {
        let schedule = Schedule::new(vec![0.0, 1.0, 4.0], vec![0.0, 10.0, 40.0]);
        assert!((schedule.flown(2.7) - 27.0).abs() < 1e-9);
    }

    #[test]
    fn it_never_turns_back() {
        let schedule = Schedule::new(vec![0.0, 0.1, 9.0, 9.1], vec![0.0, 100.0, 101.0, 300.0]);
        let flown: Vec<_> = (0..=910).map(|step| schedule.flown(f64::from(step) / 100.0)).collect();
        assert!(flown.is_sorted());
    }
}
