//! A smooth flight through poses, at an even speed.
//!
//! The curve is a cubic Hermite spline over the distance between the poses. The angles follow the
//! same spline, but never swing past the poses on either side.

use glam::{DVec2, DVec3};

use crate::geom::Pose;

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
    legs: Vec<Leg>,
    /// The length flown at the start of the flight and at the end of each piece.
    marks: Vec<f64>,
}

impl Flight {
    /// There must be two poses or more.
    pub fn through(poses: &[Pose]) -> Self {
        let mut knots: Vec<Knot> = Vec::new();
        for pose in poses {
            let yaw = knots.last().map_or(pose.yaw, |last| {
                last.angles.x + (pose.yaw - last.angles.x + 180.0).rem_euclid(360.0) - 180.0
            });
            knots.push(Knot { feet: pose.feet.into(), angles: DVec2::new(yaw, pose.pitch) });
        }
        let rates: Vec<Knot> = knots
            .windows(2)
            .map(|pair| pair[1].minus(pair[0]).scaled(1.0 / span(pair[0], pair[1])))
            .collect();
        let rate_at =
            |knot: usize| blend(rates[knot.saturating_sub(1)], rates[knot.min(rates.len() - 1)]);
        let leg = |(at, pair): (usize, &[Knot])| Leg {
            ends: [pair[0], pair[1]],
            slopes: [at, at + 1].map(|knot| rate_at(knot).scaled(span(pair[0], pair[1]))),
        };
        let legs: Vec<Leg> = knots.windows(2).enumerate().map(leg).collect();

        let mut marks = vec![0.0];
        for (leg, piece) in legs.iter().flat_map(|leg| (0..PIECES).map(move |piece| (leg, piece))) {
            let [from, to] = [piece, piece + 1].map(|end| leg.at(end as f64 / PIECES as f64));
            let length = if is_turn(leg.ends[0], leg.ends[1]) {
                span(leg.ends[0], leg.ends[1]) / PIECES as f64
            } else {
                from.feet.distance(to.feet)
            };
            marks.push(marks[marks.len() - 1] + length);
        }
        Self { legs, marks }
    }

    /// In blocks, with turns on the spot counted in.
    pub fn length(&self) -> f64 {
        self.marks[self.marks.len() - 1]
    }

    /// The pose after a share of the length, from 0 to 1.
    pub fn pose(&self, progress: f64) -> Pose {
        self.locate(progress).1
    }

    /// The number of the leg, and the pose on it.
    pub(super) fn locate(&self, progress: f64) -> (usize, Pose) {
        let flown = progress * self.length();
        let piece =
            self.marks.partition_point(|&mark| mark <= flown).clamp(1, self.marks.len() - 1) - 1;
        let within = (flown - self.marks[piece])
            / (self.marks[piece + 1] - self.marks[piece]).max(f64::MIN_POSITIVE);
        let knot = self.legs[piece / PIECES]
            .at(((piece % PIECES) as f64 + within.min(1.0)) / PIECES as f64);
        (
            piece / PIECES,
            Pose::new(knot.feet.into(), knot.angles.x, knot.angles.y.clamp(-90.0, 90.0)),
        )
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
    // A harmonic mean, and rest where the sense changes, keep a value between its two ends.
    let monotone = |a: f64, b: f64| if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
    let stops = before.feet.length().min(after.feet.length()) < 0.5;
    Knot {
        feet: if stops { DVec3::ZERO } else { (before.feet + after.feet) / 2.0 },
        angles: DVec2::new(
            monotone(before.angles.x, after.angles.x),
            monotone(before.angles.y, after.angles.y),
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
