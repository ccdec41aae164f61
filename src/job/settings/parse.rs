//! Settings as people type them, on the command line and in a shot file alike. Those that a job takes
//! as text are only checked.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;
use jiff::{Span, SpanRelativeTo};
use strum::VariantArray;

use super::plan::MAX_FACTOR;
use super::{Facing, Focus};
use crate::error::{Error, Result};
use crate::install::album;
use crate::job::build::settings::{block_named, material_named};
use crate::job::viewpoint::TakeName;
use crate::motion::pose_text;
pub use crate::motion::pose_text::{column, number, point};
use crate::rcon::Given;
use crate::select::Selector;

const BY: [char; 5] = ['x', 'X', '×', '*', ','];

/// One of an enum's names, in any case.
pub fn choice<T: VariantArray + Display + Copy>(text: &str) -> Result<T> {
    let is_named = |choice: &T| choice.to_string().eq_ignore_ascii_case(text.trim());
    T::VARIANTS.iter().copied().find(is_named).ok_or_else(|| {
        let names: Vec<_> = T::VARIANTS.iter().map(T::to_string).collect();
        Error::usage(format!("`{text}` is not one of {}", names.join(", ")))
    })
}

/// `3x2`, with any usual sign for "by".
pub fn dimensions(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(BY).and_then(|(across, down)| Some([side(across)?, side(down)?]));
    sides.ok_or_else(|| {
        Error::usage("expected two whole numbers above 0, across and then down, as in 3x2")
    })
}

/// The same, or `3x` or `x2`, where the side that is left out becomes 0.
pub fn open_dimensions(text: &str) -> Result<[u32; 2]> {
    let text = text.trim();
    let filled = match (text.starts_with(BY), text.ends_with(BY)) {
        (true, false) => dimensions(&format!("1{text}")).map(|[_, down]| [0, down]),
        (false, true) => dimensions(&format!("{text}1")).map(|[across, _]| [across, 0]),
        _ => dimensions(text),
    };
    filled.map_err(|_| Error::usage("expected whole numbers above 0, across and then down, as in 3x2, or 3x or x2 to follow the picture's shape"))
}

/// Left, top, width and height.
pub fn crop(text: &str) -> Result<[u32; 4]> {
    let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<u32>> = words.map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) if width > 0 && height > 0 => Ok([x, y, width, height]),
        _ => Err(Error::usage(
            "expected the left, the top, the width and the height in whole pixels, as in 40,0,500,500",
        )),
    }
}

/// `0.5` or `50%`.
pub fn share(text: &str) -> Result<f64> {
    let share =
        factor(text).ok().filter(|&share| share <= 1.0 && !text.trim().starts_with(['+', '-']));
    share.ok_or_else(|| Error::usage("expected a number from 0 to 1, as in 0.5 or 50%"))
}

/// `1.2`, `120%` or `+20%`.
pub fn factor(text: &str) -> Result<f64> {
    let factor = match text.trim().strip_suffix('%') {
        Some(change) if change.starts_with(['+', '-']) => 1.0 + number(change)? / 100.0,
        Some(share) => number(share)? / 100.0,
        None => number(text)?,
    };
    if !(0.0..=MAX_FACTOR).contains(&factor) {
        return Err(Error::usage(format!(
            "expected a factor from 0 to {MAX_FACTOR}, where 1 changes nothing, as in 1.2 or 120%"
        )));
    }
    Ok(factor)
}

/// `10..19`, `10-19`, `10..`, `..19` or `10`.
pub fn frame_range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) =
        text.split_once("..").or(text.split_once(['-', ':'])).unwrap_or((text, text));
    let end = |text: &str, open: u32| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
    };
    let range = end(first, 0).zip(end(last, u32::MAX)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| Error::usage("expected the first and the last frame, as in 0..99"))
}

/// An angle, and the one that `A..B` pans to.
pub fn yaw(text: &str) -> Result<(f64, Option<f64>)> {
    match text.split_once("..") {
        Some((start, end)) => Ok((number(start)?, Some(number(end)?))),
        None => Ok((number(text)?, None)),
    }
}

/// `10m`, `1h30m` or `90 seconds`. A bare number could mean any of them.
pub fn interval(text: &str) -> Result<Duration> {
    let span = text.trim().to_lowercase().replace(',', ".").parse::<Span>();
    let length = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let length = length.ok().and_then(|length| Duration::try_from(length).ok());
    length.ok_or_else(|| Error::usage("expected a time with its unit, as in 30s, 10m, 2h or 1d"))
}

/// `2`, `1.5` or `2s`.
pub fn seconds(text: &str) -> Result<f64> {
    let seconds = number(text).or_else(|_| interval(text).map(|length| length.as_secs_f64()));
    seconds.map_err(|_| Error::usage("expected seconds, as in 2 or 1.5s"))
}

/// `30s`, `10m`, or a number of seconds.
pub fn time_limit(text: &str) -> Result<Duration> {
    let limit = seconds(text).ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.ok_or_else(|| Error::usage("expected a time, as in 30s, 10m or 2h"))
}

/// A distance, or a point.
pub fn focus(text: &str) -> Result<Focus> {
    let focus = number(text).map(Focus::Distance).or_else(|_| point(text).map(Focus::Point));
    focus.map_err(|_| {
        Error::usage("expected a distance in blocks, as in 12, or a point, as in 8,64,-20")
    })
}

/// `8MB`, `500 kB` or `8MiB`, in bytes.
pub fn file_size(text: &str) -> Result<u64> {
    // In `1,500kB` the comma could mean two things.
    let size = text.trim().parse::<ByteSize>().ok().filter(|size| *size >= ByteSize::kb(1));
    size.map(|size| size.0)
        .ok_or_else(|| Error::usage("expected a size with its unit, as in 8MB, 2.5MB or 500kB"))
}

pub fn rcon(text: &str) -> Result<String> {
    Given::parse(text).map(|_| text.to_owned())
}

/// A point, and whether its y was `~`, which stands for the ground.
pub fn feet(text: &str) -> Result<([f64; 3], bool)> {
    // The two ways to fill the gap differ in y alone only if that is where it was.
    let stands_alone =
        text.split(|c: char| c.is_whitespace() || ",/;=:".contains(c)).any(|word| word == "~");
    let filled = ["0", "1"].map(|y| point(&text.replacen('~', y, 1)));
    match filled {
        [Ok(low @ [_, 0.0, _]), Ok([_, 1.0, _])] if stands_alone => Ok((low, true)),
        _ => point(text).map(|point| (point, false)),
    }
}

/// Two opposite corners, as in `0,60,0..15,80,15` or as `/fill` takes them.
pub fn bounds(text: &str) -> Result<[[i32; 3]; 2]> {
    let words: Vec<_> = text.split_whitespace().collect();
    let corners = match (text.split_once(".."), words.len()) {
        (Some((first, second)), _) => [point(first)?, point(second)?],
        (None, 6) => [point(&words[..3].join(" "))?, point(&words[3..].join(" "))?],
        _ => return Err(Error::usage("expected two opposite corners, as in 0,60,0..15,80,15")),
    };
    Ok(corners.map(|corner| corner.map(|number| number.floor() as i32)))
}

/// A point, or a selector.
pub fn facing(text: &str) -> Result<Facing> {
    if !text.trim_start().starts_with('@') && text.trim().contains([',', ' ', '/', ';']) {
        return point(text).map(Facing::Point);
    }
    selector(text).map(Facing::Entity)
}

pub fn selector(text: &str) -> Result<String> {
    text.parse::<Selector>().map(|_| text.to_owned())
}

pub fn teleport(text: &str) -> Result<String> {
    pose_text::teleport(text).map(|_| text.to_owned())
}

pub fn take(text: &str) -> Result<String> {
    text.parse::<TakeName>().map(|_| text.to_owned())
}

pub fn block(text: &str) -> Result<String> {
    block_named(text).map(|_| text.to_owned())
}

pub fn support_block(text: &str) -> Result<String> {
    material_named(text).map(|_| text.to_owned())
}

pub fn album_name(text: &str) -> Result<String> {
    album::check_name(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::settings::Look;

    #[test]
    fn a_factor_may_be_a_percentage() {
        assert_eq!(["0,75", "75%", "-25%"].map(|text| factor(text).unwrap()), [0.75; 3]);
        assert!(["120", "-1", "nan", ""].iter().all(|text| factor(text).is_err()));
    }

    #[test]
    fn a_side_may_be_left_open() {
        assert_eq!(
            ["3x", " X2", "3 × 2"].map(|text| open_dimensions(text).unwrap()),
            [[3, 0], [0, 2], [3, 2]]
        );
        assert!(
            ["x", "0x", "x0", "3", "x3x", "3x0"].iter().all(|text| open_dimensions(text).is_err())
        );
    }

    #[test]
    fn a_crop_has_four_whole_numbers() {
        assert_eq!(["0,1,2,3", "0, 1, 2, 3"].map(|text| crop(text).unwrap()), [[0, 1, 2, 3]; 2]);
        assert!(
            ["0,1,2", "0,1,0,3", "-1,1,2,3", "0,5,1,2,3", "0.5,1,2,3"]
                .iter()
                .all(|text| crop(text).is_err())
        );
    }

    #[test]
    fn only_y_may_be_a_tilde() {
        for text in ["8.5,~,-2", "8.5 ~ -2", "8,5 / ~ / -2", "z=-2 y=~ x=8.5"] {
            assert_eq!(feet(text).unwrap(), ([8.5, 0.0, -2.0], true), "{text}");
        }
        assert_eq!(feet("1,0,3").unwrap(), ([1.0, 0.0, 3.0], false));
        for text in ["~,5,3", "1,~2,3", "1,~0,3", "1,0~,3", "1,~.0,3", "~ ~ ~", "1,-~,3"] {
            assert!(feet(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_and_sizes_need_their_units() {
        let times = ["10m", "10 Min", "600s", " 10 minutes"].map(|text| interval(text).unwrap());
        assert_eq!(times, [Duration::from_secs(600); 4]);
        assert_eq!(interval("1d").unwrap(), interval("24h").unwrap());
        assert!(["10", "-5m", "1mo", ""].iter().all(|text| interval(text).is_err()));
        assert_eq!(["1.5", "1,5", "1.5s", "1500ms"].map(|text| seconds(text).unwrap()), [1.5; 4]);
        assert_eq!(["8MB", "8 mb", "8M"].map(|text| file_size(text).unwrap()), [8_000_000; 3]);
        assert!(["8", "1,500kB", "-1MB", "big"].iter().all(|text| file_size(text).is_err()));
    }

    #[test]
    fn a_choice_may_have_capitals() {
        assert_eq!(choice::<Look>("Game").unwrap(), Look::Game);
        assert_eq!(
            choice::<Look>("x").unwrap_err().to_string(),
            "`x` is not one of classic, game, photo"
        );
    }
}
