//! Turns a shot's table into a command line, so that a batch can do just what the commands can.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, FromArgMatches, Subcommand};

use super::file::{Entry, Setting, ShotFile, ShotTable};
use crate::cli::Command;
use crate::error::{Error, Result};
use crate::export::{self, film::FRAME_PLACEHOLDER};
use crate::pipeline::pose_text;

/// The commands that a shot can be.
const COMMANDS: [&str; 4] = ["render", "map", "schematic", "animate"];

fn parser() -> clap::Command {
    Command::augment_subcommands(clap::Command::new("blockcam")).color(clap::ColorChoice::Never)
}

fn key_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

pub(super) fn known_keys() -> Vec<String> {
    let parser = parser();
    let commands = COMMANDS.iter().filter_map(|name| parser.find_subcommand(name));
    commands.flat_map(|command| command.get_arguments()).map(|arg| key_of(arg).to_owned()).collect()
}

pub(super) fn command(file: &ShotFile, shot: &ShotTable) -> Result<Command> {
    let mut parser = parser();
    parser.build();
    let name = command_name(file, shot);
    let command = parser.find_subcommand(name).expect("COMMANDS are commands");
    let arg_of = |entry: &Entry| command.get_arguments().find(|arg| key_of(arg) == entry.key);

    let is_dry_run =
        matches!(find(file, shot, &["dry-run"]), Some(Entry { value: Setting::Switch(true), .. }));
    let goes_into_save =
        find(file, shot, &["output", "into"]).is_some_and(|entry| entry.key == "into");
    if is_dry_run && name != "map" && !goes_into_save {
        return Err(Error::usage(
            "`dry-run` is set, but only shots that make maps have a dry run; this one is left out",
        ));
    }
    for (keys, needed) in
        [(&["source"][..], "`source`"), (&["output", "into"], "`output` or `into`")]
    {
        find(file, shot, keys).ok_or_else(|| Error::usage(format!("it has no {needed}")))?;
    }

    let mut chosen = Vec::new();
    for entry in &shot.entries {
        let stray = || {
            Error::usage(format!(
                "`{}` on line {} does not apply to a shot that `{name}` makes",
                entry.key, entry.line
            ))
        };
        chosen.push((arg_of(entry).ok_or_else(stray)?, entry));
    }
    // A default gives way to whatever the shot says instead, and skips the shots that it does not fit.
    let is_game = first_word(file, shot, "look") == Some("game");
    let other_look = if is_game { "Classic look" } else { "Game look" };
    let excludes = |a: &Arg, b: &Arg| {
        a == b
            || command.get_arg_conflicts_with(a).contains(&b)
            || is_destination(a) && is_destination(b)
    };
    let defaults = file.defaults.iter().filter_map(|entry| Some((arg_of(entry)?, entry))).filter(
        |(arg, _)| {
            arg.get_help_heading() != Some(other_look)
                && !chosen.iter().any(|(own, _)| {
                    excludes(arg, own) || excludes(own, arg) || is_replaced_by(arg, own)
                })
        },
    );
    let pasted = shot
        .entries
        .iter()
        .any(|entry| entry.key == "tp")
        .then(|| first_word(file, shot, "tp"))
        .flatten();
    let pasted = pasted.and_then(|line| pose_text::teleport(line).ok()).unwrap_or_default();
    let is_pasted = |key: &str| match key {
        "yaw" | "pitch" | "facing" => pasted.yaw.is_some() || pasted.facing.is_some(),
        "dimension" => pasted.dimension.is_some(),
        _ => false,
    };
    let mut settings: Vec<_> = defaults.filter(|(arg, _)| !is_pasted(key_of(arg))).collect();
    settings.extend(chosen);
    // After `--`, a source may start with a hyphen.
    settings.sort_by_key(|(arg, _)| arg.is_positional());

    let words = settings
        .iter()
        .map(|(arg, entry)| words_for(arg, entry, &file.folder))
        .collect::<Result<Vec<_>>>()?;
    let words =
        ["blockcam", name].map(OsString::from).into_iter().chain(words.into_iter().flatten());
    let parsed = parser
        .clone()
        .try_get_matches_from(words)
        .and_then(|matches| Command::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or("");
        Error::usage(cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// Where a shot's result goes, if another shot that went there too would replace it.
pub(super) fn destination(file: &ShotFile, shot: &ShotTable) -> Option<[Option<String>; 3]> {
    let word = |key| first_word(file, shot, key).map(str::to_owned);
    let key = &find(file, shot, &["output", "into"])?.key;
    let is_shared = find(file, shot, &["each", "frame-range", "first-id"]).is_some();
    let name = if key == "into" { Some(word("name")?) } else { None };
    (!is_shared).then(|| [Some(key.clone()), word(key), name])
}

/// The command line lets these go together, but a shot's own view replaces all of a default one.
fn is_replaced_by(default: &Arg, own: &Arg) -> bool {
    matches!(
        (key_of(default), key_of(own)),
        ("as" | "each", "pos") | ("yaw" | "pitch", "as" | "each" | "take") | ("dimension", "take")
    )
}

fn is_destination(arg: &Arg) -> bool {
    matches!(key_of(arg), "output" | "into")
}

fn find<'a>(file: &'a ShotFile, shot: &'a ShotTable, keys: &[&str]) -> Option<&'a Entry> {
    shot.entries.iter().chain(&file.defaults).find(|entry| keys.contains(&entry.key.as_str()))
}

fn first_word<'a>(file: &'a ShotFile, shot: &'a ShotTable, key: &str) -> Option<&'a str> {
    match &find(file, shot, &[key])?.value {
        Setting::Words(words) => words.first().map(String::as_str),
        Setting::Switch(_) => None,
    }
}

/// What a shot makes follows from where it goes.
fn command_name(file: &ShotFile, shot: &ShotTable) -> &'static str {
    let sources = find(file, shot, &["source"]).map(|entry| &entry.value);
    let has_several_sources = matches!(sources, Some(Setting::Words(words)) if words.len() > 1);
    let is_own =
        |keys: &[&str]| shot.entries.iter().any(|entry| keys.contains(&entry.key.as_str()));
    let sweeps = first_word(file, shot, "time").is_some_and(|time| time.contains(".."));
    let moves = has_several_sources
        || sweeps
        || find(file, shot, &["orbit", "path"]).is_some()
        || is_own(&["frames", "fps"]);
    if find(file, shot, &["output", "into"]).is_some_and(|entry| entry.key == "into") {
        return if moves { "animate" } else { "map" };
    }
    let output = first_word(file, shot, "output").unwrap_or("");
    match export::extension(Path::new(output)).as_str() {
        _ if output.contains(FRAME_PLACEHOLDER) => "animate",
        "gif" | "apng" => "animate",
        "litematic" | "schem" | "nbt" => "schematic",
        "" if find(file, shot, &["first-id"]).is_some() => "map",
        _ if is_own(&["orbit", "path", "frames"]) => "animate",
        _ => "render",
    }
}

fn words_for(arg: &Arg, entry: &Entry, folder: &Path) -> Result<Vec<OsString>> {
    let key = &entry.key;
    let values = match (&entry.value, arg.get_action()) {
        (Setting::Switch(is_on), ArgAction::SetTrue) => {
            return Ok(is_on.then(|| format!("--{key}").into()).into_iter().collect());
        }
        (Setting::Words(_), ArgAction::SetTrue) => {
            return Err(Error::usage(format!(
                "`{key}` on line {} takes true or false, without quotes",
                entry.line
            )));
        }
        (Setting::Switch(_), _) => {
            return Err(Error::usage(format!(
                "`{key}` on line {} takes a value, not true or false",
                entry.line
            )));
        }
        (Setting::Words(words), ArgAction::Append) => words.clone(),
        (Setting::Words(words), _) => vec![words.join(",")],
    };
    let values = values.into_iter().map(|value| relative_to(folder, arg, value).into_os_string());
    Ok(if arg.is_positional() {
        [OsString::from("--")].into_iter().chain(values).collect()
    } else {
        values.map(|value| [format!("--{key}").into(), value].join("=".as_ref())).collect()
    })
}

/// Puts the file's folder before a path. Words that only may be paths, such as a save's name in the
/// launcher or a preset's, stay as they are unless the folder has a file of that name.
fn relative_to(folder: &Path, arg: &Arg, value: String) -> PathBuf {
    let in_home =
        value.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let (joined, value) = (in_home.unwrap_or_else(|| folder.join(&value)), PathBuf::from(value));
    let is_bare_name =
        value.components().count() == 1 && value.extension().is_none() && !value.exists();
    let may_be_a_name = matches!(key_of(arg), "source" | "into" | "assets" | "blocks");
    let is_path =
        arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() || key_of(arg) == "blocks";
    if is_path && (joined.exists() || !(may_be_a_name && is_bare_name)) { joined } else { value }
}
