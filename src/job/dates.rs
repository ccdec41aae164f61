//! When a backup or a picture is from.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use super::session::Run;
use super::source::Content;
use crate::error::{Error, Result};

/// From the game's first year.
const YEARS: std::ops::Range<i16> = 2009..2100;

impl Run<'_> {
    /// When a save was last played, or else when the file was last changed, in this computer's zone.
    pub fn last_changed(&self, source: &Path) -> Result<DateTime> {
        let (played, file) = match Content::of(source)? {
            Content::Save => {
                let save = self.save(source)?;
                let millis = save.last_played().filter(|&millis| millis > 0);
                // A launcher's name for a save is no path.
                let file = if source.exists() { source.to_owned() } else { save.path() };
                (millis.and_then(|millis| Timestamp::from_millisecond(millis).ok()), file)
            }
            _ => (None, source.to_owned()),
        };
        let changed = || {
            let time = file.metadata().and_then(|file| file.modified());
            let time = time.map_err(|cause| Error::reading(&file, cause))?;
            Timestamp::try_from(time).map_err(|cause| Error::reading(&file, cause))
        };
        Ok(TimeZone::system().to_datetime(played.map_or_else(changed, Ok)?))
    }
}

/// The first date in a file's name that starts with its year, and the time that follows it, if any. One
/// that ends with its year could be meant in two ways.
pub(super) fn in_name(path: &Path) -> Option<(Date, Option<Time>)> {
    let name = path.file_name()?.to_string_lossy();
    let starts = name.char_indices().map(|(at, _)| at);
    let is_start = |&at: &usize| !name[..at].ends_with(|c: char| c.is_ascii_digit());
    let mut starts = starts.filter(is_start).filter(|&at| !ends_with_day_and_month(&name[..at]));
    starts.find_map(|at| dated(&name[at..]))
}

/// As in `01-03-2026_10-11`, where the year is followed by a time.
fn ends_with_day_and_month(text: &str) -> bool {
    let Some(gap) = text.chars().next_back().filter(|c| !c.is_alphanumeric()) else { return false };
    let is_short_number = |part: &str| {
        let count = part.bytes().rev().take_while(u8::is_ascii_digit).count();
        (1..=2).contains(&count)
    };
    let parts: Vec<_> = text.rsplit(gap).skip(1).take(2).collect();
    matches!(parts[..], [month, day] if month.len() <= 2 && is_short_number(month) && is_short_number(day))
}

fn dated(mut text: &str) -> Option<(Date, Option<Time>)> {
    let year = digits(&mut text, 4, 4).filter(|year| YEARS.contains(year))?;
    // `2026-3-1` may leave out zeros, and `20260301` may not.
    let least = if text.starts_with(|c: char| c.is_ascii_digit()) { 2 } else { 1 };
    let [month, day] = [(); 2].map(|()| after_gap(&mut text, 1, least));
    let date = Date::new(year, month?, day?).ok()?;
    let is_whole = !text.starts_with(|c: char| c.is_ascii_digit());
    let time = |mut text: &str| {
        let hour = after_gap(&mut text, 3, least)?;
        let minute = after_gap(&mut text, 1, least)?;
        Time::new(hour, minute, after_gap(&mut text, 1, least).unwrap_or(0), 0).ok()
    };
    // A longer run of digits is a date only if a time fills it, and a Unix time must not pass for one.
    let run = text.chars().take_while(char::is_ascii_digit).count();
    let time = time(text);
    (is_whole || time.is_some() && matches!(run, 4 | 6)).then_some((date, time))
}

/// A number of `least` to two digits, after at most `longest_gap` other characters.
fn after_gap(text: &mut &str, longest_gap: usize, least: usize) -> Option<i8> {
    let gap = text.find(|c: char| c.is_ascii_digit()).filter(|&gap| gap <= longest_gap)?;
    *text = &text[gap..];
    digits(text, least, 2).map(|number| number as i8)
}

fn digits(text: &mut &str, least: usize, most: usize) -> Option<i16> {
    let count = text.bytes().take(most).take_while(u8::is_ascii_digit).count();
    let (number, rest) = text.split_at(count);
    *text = rest;
    number.parse().ok().filter(|_| count >= least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_found_as_backup_tools_write_them() {
        for (name, expected) in [
            ("2026-03-01_14-30-05_New World.zip", "2026-03-01 14:30:05"),
            ("world-20260301-143005.tar.gz", "2026-03-01 14:30:05"),
            ("backup20260301143005.zip", "2026-03-01 14:30:05"),
            ("2026-3-1_9-5-0.zip", "2026-03-01 09:05:00"),
            ("Backup-world-2026-03-01--14-30.zip", "2026-03-01 14:30:00"),
            ("2026-03-01T14.30.05Z.tar.zst", "2026-03-01 14:30:05"),
            ("1.20.4 Welt_ü 2026.03.01 (2).7z", "2026-03-01"),
            ("2026年3月1日.zip", ""),
            ("01.03.2026.zip", ""),
            ("01-03-2026_10-11.zip", ""),
            ("2026-13-01.zip", ""),
            ("2026030112.zip", ""),
            ("day10.zip", ""),
        ] {
            let found = in_name(Path::new(name))
                .map(|(date, time)| time.map_or(date.to_string(), |time| format!("{date} {time}")));
            assert_eq!(found.unwrap_or_default(), expected, "{name}");
        }
    }
}
