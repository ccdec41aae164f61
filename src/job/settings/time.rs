//! The time of day.

use std::str::FromStr;

use crate::error::{Error, Result, check_range};
use crate::scene::environment::TICKS_A_DAY;
use crate::setting::Setting;

/// Far more than any world has run, and little enough to keep fractions of a tick.
const MAX_TICKS: f64 = 1e12;

/// The names of the game's `/time set`, and of the moments when the sun is on the horizon.
const NAMES: [(&str, f64); 8] = [
    ("sunrise", 23_500.0),
    ("dawn", 23_500.0),
    ("day", 1000.0),
    ("noon", Time::NOON.start),
    ("sunset", 12_500.0),
    ("dusk", 12_500.0),
    ("night", 13_000.0),
    ("midnight", 18_000.0),
];

/// A time of day in ticks, where 0 is morning and a day has 24,000; or for a film, a span of them.
/// It parses from ticks, a name such as `sunset`, or `A..B`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub(crate) start: f64,
    /// After the start.
    pub(crate) end: Option<f64>,
}

impl Time {
    pub(crate) const NOON: Self = Self::at(6000.0);

    /// One moment.
    pub const fn at(ticks: f64) -> Self {
        Self { start: ticks, end: None }
    }

    /// A film's sweep. An end that is not after the start lies on the next day.
    pub fn between(start: f64, end: f64) -> Self {
        let end = if end > start { end } else { start + TICKS_A_DAY - (start - end) % TICKS_A_DAY };
        Self { start, end: Some(end) }
    }

    pub(super) fn check(self) -> Result<()> {
        let mut ends = [self.start].into_iter().chain(self.end);
        ends.try_for_each(|ticks| check_range(Setting::Time, ticks, 0.0..=MAX_TICKS + TICKS_A_DAY))
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.split_once("..") {
            Some((start, end)) => Self::between(ticks(start)?, ticks(end)?),
            None => Self::at(ticks(text)?),
        })
    }
}

fn ticks(text: &str) -> Result<f64> {
    let text = text.trim();
    let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let counted = || text.parse().ok().filter(|ticks| (0.0..=MAX_TICKS).contains(ticks));
    named.map(|&(_, ticks)| ticks).or_else(counted).ok_or_else(|| {
        let cause = "give ticks, where 0 is morning and a day has 24000, or one of sunrise, day, \
                     noon, sunset, night and midnight";
        Error::usage(cause).about(Setting::Time)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_runs_forward_past_midnight() {
        let ends = ["0..100", "sunset..day", "Noon..noon", "0..48000"]
            .map(|text| text.parse::<Time>().unwrap().end);
        assert_eq!(ends, [100.0, 25_000.0, 30_000.0, 48_000.0].map(Some));
        for text in ["", "nan", "-5", "teatime", "1.."] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }
}
