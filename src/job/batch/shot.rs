//! One shot among a file's defaults: what it makes, and which of the entries count for it.

use std::path::Path;

use super::fields::Fields;
use super::file::{Entry, ShotFile, ShotTable, Value};
use super::kind::Kind;
use crate::error::{Error, Result};
use crate::fs::extension;
use crate::job::files::FRAME_PLACEHOLDER;
use crate::job::film::series;
use crate::job::live::Live;
use crate::job::picture_job::Job;
use crate::job::settings::conflicts::{self, are_in_conflict, suits};
use crate::job::settings::{Look, parse};
use crate::motion::pose_text;
use crate::setting::Setting;

const DESTINATIONS: [Setting; 3] = [Setting::Output, Setting::Into, Setting::Bundle];

const OF_LIVE_SHOTS: [Setting; 3] = [Setting::Live, Setting::Rcon, Setting::Every];

/// A build may write these alone.
const BUILD_FILES: [Setting; 3] = [Setting::Preview, Setting::Materials, Setting::Guide];

#[derive(Clone, Copy)]
pub(super) struct Shot<'a> {
    pub file: &'a ShotFile,
    pub table: &'a ShotTable,
}

/// A file, or a name in a save's album.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Destination<'a> {
    File(&'a str),
    Album { save: &'a str, name: &'a str },
}

impl<'a> Shot<'a> {
    /// The job, and the selector that it is repeated for, if any. `live` is the whole batch's.
    pub fn job(self, live: Option<&Live>) -> Result<(Job, Option<String>)> {
        let mut fields = Fields::default();
        let source =
            self.find(&[Setting::Source]).ok_or_else(|| Error::usage("it has no `source`"))?;
        fields.read(source, &self.file.folder)?;
        self.find(&DESTINATIONS)
            .or(self.find(&BUILD_FILES))
            .ok_or_else(|| Error::usage("it has no `output`, `into` or `bundle`"))?;
        let kind = self.kind(series::count(&fields.sources)?);

        let entries = self.entries(kind)?;
        let is_on = |entry: &&&Entry| !matches!(entry.value, Value::Switch(false));
        let given: Vec<_> = entries.iter().filter(is_on).map(|entry| entry.setting).collect();
        conflicts::check(&given)?;
        for entry in entries {
            fields.read(entry, &self.file.folder)?;
        }
        if let Some(live) = live.filter(|_| self.may_be_live(kind)) {
            fields.live = true;
            fields.rcon = live.rcon.clone().or(fields.rcon);
        }
        let each = fields.each.take();
        Ok((fields.into_job(kind)?, each))
    }

    /// Where its result goes, if another shot that went there too would replace it.
    pub fn destination(self) -> Option<Destination<'a>> {
        if self.find(&[Setting::Each, Setting::FrameRange, Setting::FirstId]).is_some() {
            return None;
        }
        Some(if self.goes_into_save() {
            Destination::Album { save: self.word(Setting::Into)?, name: self.word(Setting::Name)? }
        } else {
            Destination::File(self.word(self.find(&DESTINATIONS)?.setting)?)
        })
    }

    /// What a shot makes follows from where it goes.
    fn kind(self, sources: usize) -> Kind {
        let is_span = |setting| self.word(setting).is_some_and(|text| text.contains(".."));
        let changes = sources > 1 || is_span(Setting::Time) || is_span(Setting::Yaw);
        if self.makes_a_wall() {
            let moves = changes
                || self.find(&[Setting::Orbit, Setting::Path]).is_some()
                || self.has_own(&[Setting::Frames, Setting::Fps]);
            return if moves { Kind::Animate } else { Kind::Map };
        }
        let output = self.word(Setting::Output).unwrap_or("");
        match extension(Path::new(output)).as_str() {
            _ if output.contains(FRAME_PLACEHOLDER) => Kind::Animate,
            "gif" | "apng" | "mp4" | "webm" => Kind::Animate,
            "webp" if changes || self.has_own(&[Setting::Fps]) => Kind::Animate,
            "litematic" | "schem" | "nbt" => Kind::Schematic,
            "" if self.find(&[Setting::FirstId]).is_some() => Kind::Map,
            "" if self.find(&BUILD_FILES).is_some() => Kind::Schematic,
            _ if self.has_own(&[Setting::Orbit, Setting::Path, Setting::Frames]) => Kind::Animate,
            _ => Kind::Render,
        }
    }

    /// The defaults that fit it, and then its own entries.
    fn entries(self, kind: Kind) -> Result<Vec<&'a Entry>> {
        let dry_run = self.find(&[Setting::DryRun]).map(|entry| &entry.value);
        if matches!(dry_run, Some(Value::Switch(true))) && kind != Kind::Map && !self.makes_a_wall()
        {
            let cause = "`dry-run` is set, but only shots that make maps have a dry run; this one is left out";
            return Err(Error::usage(cause).about(Setting::DryRun));
        }
        let own = &self.table.entries;
        if let Some(every) = own.iter().find(|entry| entry.setting == Setting::Every) {
            let cause = "repeats the whole file, so put it above the first [[shot]]";
            return Err(Error::usage(format!("`every` on line {} {cause}", every.line)));
        }
        if let Some(stray) = own.iter().find(|entry| !kind.takes(entry.setting)) {
            let cause = format!(
                "`{}` on line {} does not apply to a shot that `{kind}` makes",
                stray.setting.name(),
                stray.line
            );
            return Err(Error::usage(cause).about(stray.setting));
        }
        let look = self.word(Setting::Look).and_then(|name| parse::choice::<Look>(name).ok());
        let pasted = self.pasted_settings();
        let is_gif = self.word(Setting::Output).is_some_and(|it| extension(Path::new(it)) == "gif");
        let fits = |default: &&Entry| {
            kind.takes(default.setting)
                && (self.may_be_live(kind) || !OF_LIVE_SHOTS.contains(&default.setting))
                && (default.setting != Setting::MaxSize || is_gif)
                && suits(default.setting, Some(look.unwrap_or_default()))
                && !pasted.contains(&default.setting)
                && !own.iter().any(|entry| gives_way(default.setting, entry.setting))
        };
        Ok(self.file.defaults.iter().filter(fits).chain(own).collect())
    }

    /// What the shot's own `tp` line says beside a position.
    fn pasted_settings(self) -> Vec<Setting> {
        let line = self.word(Setting::Tp).filter(|_| self.has_own(&[Setting::Tp]));
        let pasted = line.and_then(|line| pose_text::teleport(line).ok()).unwrap_or_default();
        let mut settings = Vec::new();
        if pasted.yaw.is_some() || pasted.facing.is_some() {
            settings.extend([Setting::Yaw, Setting::Pitch, Setting::Facing]);
        }
        settings.extend(pasted.dimension.map(|_| Setting::Dimension));
        settings
    }

    fn goes_into_save(self) -> bool {
        self.find(&DESTINATIONS).is_some_and(|entry| entry.setting == Setting::Into)
    }

    fn may_be_live(self, kind: Kind) -> bool {
        self.goes_into_save() || kind == Kind::Render
    }

    fn makes_a_wall(self) -> bool {
        self.find(&DESTINATIONS).is_some_and(|entry| entry.setting != Setting::Output)
    }

    fn has_own(self, settings: &[Setting]) -> bool {
        self.table.entries.iter().any(|entry| settings.contains(&entry.setting))
    }

    /// Its own entries come before the defaults.
    fn find(self, settings: &[Setting]) -> Option<&'a Entry> {
        let mut entries = self.table.entries.iter().chain(&self.file.defaults);
        entries.find(|entry| settings.contains(&entry.setting))
    }

    fn word(self, setting: Setting) -> Option<&'a str> {
        match &self.find(&[setting])?.value {
            Value::Words(words) => words.first().map(String::as_str),
            Value::Switch(_) => None,
        }
    }
}

/// Whether a default is dropped for a shot that has `own`.
fn gives_way(default: Setting, own: Setting) -> bool {
    use Setting::*;
    // A job lets these go together, but a shot's own view replaces all of a default one.
    let is_replaced = matches!(
        (default, own),
        (As | Each, Pos) | (Yaw | Pitch, As | Each | Take) | (Dimension, Take)
    );
    default == own || are_in_conflict(default, own) || is_replaced
}
