//! The options of the game look.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::pipeline::game::{GameLook, NOON, Projection};

const TICKS_A_DAY: f64 = 24_000.0;

/// The names of the game's `/time set`, and of the moments when the sun is on the horizon.
const TIMES: [(&str, f64); 8] = [
    ("sunrise", 23_500.0),
    ("dawn", 23_500.0),
    ("day", 1000.0),
    ("noon", NOON),
    ("sunset", 12_500.0),
    ("dusk", 12_500.0),
    ("night", 13_000.0),
    ("midnight", 18_000.0),
];

#[derive(Args, Clone)]
#[command(next_help_heading = "Game look")]
pub(crate) struct GameArgs {
    /// Smooth the picture with N x N rays a pixel [default: 2 for maps, else 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    samples: Option<u32>,
    /// Ticks, or sunrise, day, noon, sunset, night or midnight; a film may sweep A..B [default: noon]
    #[arg(long, value_parser = time_span, allow_negative_numbers = true)]
    time: Option<TimeSpan>,
    /// Cast the shadows of the sun and moon
    #[arg(long)]
    shadows: bool,
    /// In orthographic, --fov is the view's height in blocks; a panorama goes all the way round
    /// [default: perspective]
    #[arg(long, value_name = "perspective|orthographic|panorama", hide_possible_values = true)]
    #[arg(value_parser = projection())]
    projection: Option<Projection>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct TimeSpan {
    start: f64,
    end: Option<f64>,
}

impl GameArgs {
    /// The name of an option that was given, if any was.
    pub fn first_given(&self) -> Option<&'static str> {
        let given = [
            ("--samples", self.samples.is_some()),
            ("--time", self.time.is_some()),
            ("--shadows", self.shadows),
            ("--projection", self.projection.is_some()),
        ];
        given.into_iter().find_map(|(option, is_given)| is_given.then_some(option))
    }

    /// `for_maps` says that the picture will be reduced to map colours.
    pub fn look(&self, for_maps: bool) -> GameLook {
        GameLook {
            samples: self.samples.unwrap_or(if for_maps { 2 } else { 1 }),
            time: self.time.map_or(NOON, |span| span.start),
            shadows: self.shadows,
            projection: self.projection.unwrap_or_default(),
        }
    }

    /// The ticks of `--time A..B`. The end is after the start.
    pub fn time_range(&self) -> Option<[f64; 2]> {
        self.time.and_then(|span| Some([span.start, span.end?]))
    }
}

fn projection() -> impl TypedValueParser<Value = Projection> {
    let named = |name: String| {
        Projection::ALL.into_iter().find(|one| one.name() == name).unwrap_or_default()
    };
    PossibleValuesParser::new(Projection::ALL.map(Projection::name)).map(named)
}

/// An end that is not after the start lies on the next day.
fn time_span(text: &str) -> Result<TimeSpan, String> {
    let Some((start, end)) = text.split_once("..") else {
        return Ok(TimeSpan { start: ticks(text)?, end: None });
    };
    let (start, end) = (ticks(start)?, ticks(end)?);
    let end = if end > start { end } else { start + TICKS_A_DAY - (start - end) % TICKS_A_DAY };
    Ok(TimeSpan { start, end: Some(end) })
}

fn ticks(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let named =
        TIMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, ticks)| ticks);
    named.or_else(|| text.parse().ok().filter(|ticks| (0.0..=1e12).contains(ticks))).ok_or_else(
        || {
            "give ticks, where 0 is morning and a day has 24000, or one of sunrise, day, noon, \
         sunset, night and midnight"
                .to_owned()
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_runs_forward_past_midnight() {
        let ends = ["0..100", "sunset..day", "Noon..noon", "0..48000"]
            .map(|text| time_span(text).unwrap().end);
        assert_eq!(ends, [100.0, 25_000.0, 30_000.0, 48_000.0].map(Some));
        assert!(
            ["", "nan", "-5", "teatime", "1.."].into_iter().all(|text| time_span(text).is_err())
        );
    }
}
