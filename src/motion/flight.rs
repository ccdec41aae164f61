//! A smooth flight through poses, at an even speed or to a schedule.
//!
//! The curve is a cubic Hermite spline over the distance between the poses. The angles follow the
//! same spline, but never swing past the poses on either side.

use glam::{DVec2, DVec3};

use super::curve::{monotone_slope, unwound};
use super::schedule::Schedule;
use crate::geom::Pose;

/// The speed of a flight that has no schedule.
const BLOCKS_PER_SECOND: f64 = 10.0;

/// Turning on the spot by one degree takes as long as flying this many blocks.
const BLOCKS_PER_DEGREE: f64 = 0.2;

/// Poses closer than this are one spot.
const SAME_SPOT_BLOCKS: f64 = 0.01;

/// How many straight pieces measure the length of each leg.
const PIECES: usize = 64;

#[derive(Clone, Copy)]
struct Knot {
    feet: DVec3,
    /// Yaw and pitch. The yaw is unwound, so that each turn is the short way round.
    angles: DVec2,
}

struct Leg {
    ends: [Knot; 2],
    /// The rate of change at each end, over the whole leg.
    slopes: [Knot; 2],
}

pub(crate) struct Flight {
    knots: Vec<Knot>,
    /// The length flown on reaching each knot.
    flown: Vec<f64>,
    schedule: Option<Schedule>,
}

impl Flight {
    /// There must be two poses or more.
    pub fn through(poses: &[Pose]) -> Self {
        let mut knots: Vec<Knot> = Vec::with_capacity(poses.len());
        for pose in poses {
            let yaw = knots.last().map_or(pose.yaw, |last| unwound(pose.yaw, last.angles.x));
            knots.push(Knot { feet: pose.feet.into(), angles: DVec2::new(yaw, pose.pitch) });
        }
        let mut flight = Self { knots, flown: vec![0.0], schedule: None };
        for leg in 0..poses.len() - 1 {
            let marks = flight.leg(leg).marks(flight.flown[leg]);
            flight.flown.push(marks[PIECES]);
        }
        flight
    }

    /// Reaches each pose at its time. There must be one for each, from 0 and rising.
    pub fn timed(self, seconds: Vec<f64>) -> Self {
        Self { schedule: Some(Schedule::new(seconds, self.flown.clone())), ..self }
    }

    pub fn is_timed(&self) -> bool {
        self.schedule.is_some()
    }

    /// When it reaches the pose of this number, in seconds.
    pub fn arrival(&self, pose: usize) -> f64 {
        let at_usual_speed = self.flown[pose] / BLOCKS_PER_SECOND;
        self.schedule.as_ref().map_or(at_usual_speed, |schedule| schedule.arrival(pose))
    }

    pub fn seconds(&self) -> f64 {
        self.arrival(self.knots.len() - 1)
    }

    /// In blocks, with turns on the spot counted in.
    pub fn length(&self) -> f64 {
        self.flown[self.flown.len() - 1]
    }

    /// The pose after a share of the time, from 0 to 1.
    pub fn pose(&self, progress: f64) -> Pose {
        let flown = match &self.schedule {
            Some(schedule) => schedule.flown(progress * self.seconds()),
            None => progress * self.length(),
        };
        self.locate(flown).1
    }

    /// The number of the leg and the pose on it, after so many blocks.
    pub(super) fn locate(&self, flown: f64) -> (usize, Pose) {
        let stretch_of = |marks: &[f64]| {
            marks.partition_point(|&mark| mark <= flown).clamp(1, marks.len() - 1) - 1
        };
        let number = stretch_of(&self.flown);
        let leg = self.leg(number);
        let marks = leg.marks(self.flown[number]);
        let piece = stretch_of(&marks);
        let within =
            (flown - marks[piece]) / (marks[piece + 1] - marks[piece]).max(f64::MIN_POSITIVE);
        let Knot { feet, angles } = leg.at((piece as f64 + within.min(1.0)) / PIECES as f64);
        (number, Pose::new(feet.into(), angles.x, angles.y.clamp(-90.0, 90.0)))
    }

    /// Worked out when it is needed, so that a long path takes little memory.
    fn leg(&self, number: usize) -> Leg {
        let rate_along = |leg: usize| {
            let [from, to] = [self.knots[leg], self.knots[leg + 1]];
            to.minus(from).scaled(1.0 / span(from, to))
        };
        let last_leg = self.knots.len() - 2;
        let rate_at =
            |knot: usize| blend(rate_along(knot.saturating_sub(1)), rate_along(knot.min(last_leg)));
        let ends = [self.knots[number], self.knots[number + 1]];
        let slopes = [number, number + 1].map(|knot| rate_at(knot).scaled(span(ends[0], ends[1])));
        Leg { ends, slopes }
    }
}

fn is_turn(from: Knot, to: Knot) -> bool {
    from.feet.distance(to.feet) < SAME_SPOT_BLOCKS
}

fn span(from: Knot, to: Knot) -> f64 {
    let span = if is_turn(from, to) {
        from.angles.distance(to.angles) * BLOCKS_PER_DEGREE
    } else {
        from.feet.distance(to.feet)
    };
    span.max(SAME_SPOT_BLOCKS)
}

/// The rate of change at a pose, from those of the legs into and out of it.
fn blend(before: Knot, after: Knot) -> Knot {
    // The feet move one block for each of length, except in a turn on the spot.
    let stops = before.feet.length().min(after.feet.length()) < 0.5;
    Knot {
        feet: if stops { DVec3::ZERO } else { (before.feet + after.feet) / 2.0 },
        angles: DVec2::new(
            monotone_slope(before.angles.x, after.angles.x),
            monotone_slope(before.angles.y, after.angles.y),
        ),
    }
}

impl Knot {
    fn minus(self, other: Self) -> Self {
        Self { feet: self.feet - other.feet, angles: self.angles - other.angles }
    }

    fn scaled(self, factor: f64) -> Self {
        Self { feet: self.feet * factor, angles: self.angles * factor }
    }
}

impl Leg {
    /// The length flown at the start of the leg, and at the end of each piece.
    fn marks(&self, start: f64) -> [f64; PIECES + 1] {
        let [first, last] = self.ends;
        let mut marks = [start; PIECES + 1];
        let mut from = self.at(0.0).feet;
        for piece in 1..=PIECES {
            let length = if is_turn(first, last) {
                span(first, last) / PIECES as f64
            } else {
                let to = self.at(piece as f64 / PIECES as f64).feet;
                std::mem::replace(&mut from, to).distance(to)
            };
            marks[piece] = marks[piece - 1] + length;
        }
        marks
    }

    fn at(&self, t: f64) -> Knot {
        let s = 1.0 - t;
        let terms = [
            self.ends[0].scaled(s * s * (1.0 + 2.0 * t)),
            self.ends[1].scaled(t * t * (1.0 + 2.0 * s)),
            self.slopes[0].scaled(t * s * s),
            self.slopes[1].scaled(-t * t * s),
        ];
        Knot {
            feet: terms.iter().map(|term| term.feet).sum(),
            angles: terms.iter().map(|term| term.angles).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poses_along(flight: &Flight, steps: u32) -> Vec<Pose> {
        (0..=steps).map(|step| flight.pose(f64::from(step) / f64::from(steps))).collect()
    }

    #[test]
    fn it_passes_every_pose_at_an_even_speed() {
        let feet = [[0.0, 70.0, 0.0], [4.0, 70.0, 1.0], [60.0, 90.0, 30.0], [70.0, 80.0, 90.0]];
        let flight = Flight::through(&feet.map(|feet| Pose::new(feet, 0.0, 0.0)));
        let points: Vec<_> =
            poses_along(&flight, 500).iter().map(|pose| DVec3::from(pose.feet)).collect();
        let stride = flight.length() / 500.0;
        assert!(
            points.windows(2).all(|pair| (pair[0].distance(pair[1]) / stride - 1.0).abs() < 0.02)
        );
        assert!(
            feet.iter()
                .all(|&feet| points.iter().any(|point| point.distance(feet.into()) < stride))
        );
        assert!(points[0] == feet[0].into() && points[500].distance(feet[3].into()) < 1e-9);
    }

    #[test]
    fn it_turns_the_short_way_and_no_farther() {
        let poses = [(0.0, 170.0), (10.0, -170.0), (50.0, -170.0 + 720.0)]
            .map(|(x, yaw)| Pose::new([x, 0.0, 0.0], yaw, 90.0));
        for pose in poses_along(&Flight::through(&poses), 100) {
            assert!((170.0..=190.0 + 1e-9).contains(&pose.yaw) && pose.pitch <= 90.0, "{pose:?}");
        }
    }

    #[test]
    fn it_can_turn_on_the_spot() {
        let poses = [0.0, 90.0, 90.0].map(|yaw| Pose::new([1.0, 2.0, 3.0], yaw, 0.0));
        let middle = Flight::through(&poses).pose(0.5);
        assert!(
            DVec3::from(middle.feet).abs_diff_eq(DVec3::new(1.0, 2.0, 3.0), 1e-9)
                && (30.0..70.0).contains(&middle.yaw)
        );
    }
}
