//! Runs the jobs that take a picture, and describes their results.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use blockcam::unstable::each::{EachJob, EachOutput};
use blockcam::unstable::{Job, Output, counted};
use blockcam::{
    AlbumPicture, BundleOutput, FilmOutput, GameUpdate, InstallOutput, MapFile, MapFilesOutput,
    PictureInfo, RenderOutput, Result,
};
use serde_json::json;

use crate::outcome::Outcome;
use crate::text::{entity_json, id_ranges, map_json, path_text, spelled};
use crate::{App, build, webcam};

/// With more maps than this, the data pack's function stands for their `/give` commands.
const GIVES_SHOWN: usize = 36;

/// Runs the job once, or for every match of `each`.
pub fn run(job: Job, each: Option<String>, app: &App) -> Result<Outcome> {
    run_every(None, job, each, app)
}

/// The same, again and again if `every` is given.
pub fn run_every(
    every: Option<Duration>,
    job: Job,
    each: Option<String>,
    app: &App,
) -> Result<Outcome> {
    webcam::run(every, app, || {
        let Some(selector) = each.clone() else {
            let output = job.run(&app.session, &app.cx)?;
            return Ok((describe(&output), Vec::from_iter(output.install().cloned())));
        };
        let output = EachJob { job: job.clone(), selector }.run(&app.session, &app.cx)?;
        let results = output.views.iter().flat_map(|(_, result)| result);
        let installs: Vec<_> = results.filter_map(Output::install).cloned().collect();
        let outcome = with_updates(describe_views(&output), &installs);
        Ok((output.error.iter().fold(outcome, Outcome::failed_with), installs))
    })
}

pub fn describe_views(output: &EachOutput) -> Outcome {
    let mut outcome = Outcome::default();
    for (entity, result) in &output.views {
        let mut entry = entity_json(entity);
        match result {
            Ok(output) => outcome = outcome.gather(describe_one_of_many(output)),
            Err(error) => entry["error"] = json!(spelled(error.message())),
        }
        outcome = outcome.list("entities", [entry]);
    }
    outcome
}

pub fn describe(output: &Output) -> Outcome {
    with_updates(describe_one_of_many(output), output.install())
}

/// Without what a running game must be told, which installs share.
pub fn describe_one_of_many(output: &Output) -> Outcome {
    match output {
        Output::Bundle(output) => describe_bundle(output),
        Output::Render(output) => describe_render(output),
        Output::Install(output) => describe_install(output),
        Output::MapFiles(output) => describe_map_files(output),
        Output::Build(output) => build::summary::describe(of_picture(&output.picture), output),
        Output::Film(output) => describe_film(output),
    }
}

fn of_picture(picture: &PictureInfo) -> Outcome {
    let outcome = Outcome::default()
        .key("width", picture.width)
        .key("height", picture.height)
        .set("missing", picture.missing.clone())
        .set("missing_entities", picture.missing_entities.clone());
    let outcome = picture.settings.paths.iter().fold(outcome, |it, paths| it.key("paths", paths));
    picture
        .style
        .into_iter()
        .fold(outcome, |outcome, style| outcome.key("style", style.to_string()))
}

fn with_preview(outcome: Outcome, preview: Option<&PathBuf>) -> Outcome {
    preview.into_iter().fold(outcome, |outcome, path| {
        outcome.file(path).summary(format_args!("Wrote {}", path.display()))
    })
}

fn describe_render(output: &RenderOutput) -> Outcome {
    let [width, height] = output.size;
    of_picture(&output.picture)
        .file(&output.path)
        .summary(format_args!("Wrote {} ({width} x {height})", output.path.display()))
}

fn describe_film(output: &FilmOutput) -> Outcome {
    if output.files.is_empty() {
        // Standard output holds the frames themselves.
        return Outcome::default();
    }
    let [width, height] = output.size;
    let frames = counted(output.frames, "frame");
    of_picture(&output.picture)
        .key("frames", output.frames)
        .list("files", output.files.iter().map(|path| path_text(path)))
        .summary(format_args!("Wrote {} ({frames} of {width} x {height})", output.output.display()))
}

fn describe_map_files(output: &MapFilesOutput) -> Outcome {
    let verb = if output.dry_run { "Would write" } else { "Wrote" };
    let outcome = with_preview(of_picture(&output.picture), output.preview.as_ref())
        .summary(format_args!(
            "{verb} {} for Minecraft {} to {}",
            counted(output.maps.len(), "map"),
            output.version,
            output.folder.display()
        ))
        .key("dry_run", output.dry_run)
        .list("files", output.maps.iter().map(|map| path_text(&map.path)));
    with_gives(with_maps(outcome, &output.maps, &output.commands), &output.commands)
}

fn describe_install(output: &InstallOutput) -> Outcome {
    let album = &output.album;
    let ids: BTreeSet<_> = album.maps.iter().map(|map| map.id).collect();
    let verb = match (output.dry_run, output.is_changed || output.update.is_none()) {
        (true, true) => "Would install",
        (false, true) => "Installed",
        (_, false) => "No change to",
    };
    let outcome = with_preview(of_picture(&output.picture), output.preview.as_ref())
        .summary(format_args!(
            "{verb} \"{}\" in {}: {} ({}), taking {}",
            album.name,
            output.world.display(),
            counted(ids.len(), "map"),
            id_ranges(&ids),
            counted(output.new_ids, "new id"),
        ))
        .key("new_ids", output.new_ids)
        .key("changed", output.is_changed)
        .key("dry_run", output.dry_run);
    with_picture(outcome, album)
}

fn describe_bundle(output: &BundleOutput) -> Outcome {
    let ids: BTreeSet<_> = output.contents.maps.iter().map(|map| map.id).collect();
    let verb = if output.dry_run { "Would write" } else { "Wrote" };
    let outcome = with_preview(of_picture(&output.picture), output.preview.as_ref())
        .summary(format_args!(
            "{verb} {}: \"{}\" for Minecraft {}, as {} ({})",
            output.path.display(),
            output.contents.name,
            output.version,
            counted(ids.len(), "map"),
            id_ranges(&ids),
        ))
        .summary("Unpack it in the world's folder, and type /reload (on Paper, /minecraft:reload).")
        .file(&output.path)
        .key("game_version", output.version.to_string())
        .key("dry_run", output.dry_run);
    with_picture(outcome, &output.contents)
}

/// Tells each distinct update of these installs once.
pub fn with_updates<'a>(
    outcome: Outcome,
    installs: impl IntoIterator<Item = &'a InstallOutput>,
) -> Outcome {
    let mut updates: Vec<_> = installs.into_iter().filter_map(|it| it.update.as_ref()).collect();
    updates.dedup();
    updates.into_iter().fold(outcome, with_update)
}

pub fn with_update(outcome: Outcome, update: &GameUpdate) -> Outcome {
    let GameUpdate { commands, was_sent, .. } = update;
    let entries = commands.iter().map(|command| json!({"command": command, "sent": was_sent}));
    let outcome = outcome.list("updates", entries);
    match commands.as_slice() {
        [] => outcome,
        _ if *was_sent => outcome.summary(format_args!("Told the server: {}", commands.join(", "))),
        _ => commands.iter().fold(
            outcome.summary("If the game is running, it shows this once an operator types:"),
            |outcome, command| outcome.answer(format_args!("  {command}")),
        ),
    }
}

/// Tells how players get it.
fn with_picture(outcome: Outcome, album: &AlbumPicture) -> Outcome {
    let outcome = outcome.key("name", &album.name).list("loot_tables", &album.loot_table);
    let mut outcome = with_maps(outcome, &album.maps, &album.commands);
    if let Some(frames) = album.frames {
        outcome = outcome.key("frames", frames);
    } else if album.maps.len() <= GIVES_SHOWN || album.functions.is_empty() {
        outcome = with_gives(outcome, &album.commands);
    }
    if !album.functions.is_empty() {
        outcome = outcome.summary("In the game, as an operator:");
    }
    for function in &album.functions {
        outcome = outcome
            .summary(format_args!("  /function {}   {}", function.id, function.effect))
            .list("functions", [&function.id]);
    }
    outcome
}

fn with_maps(outcome: Outcome, maps: &[MapFile], commands: &[String]) -> Outcome {
    outcome.list("maps", maps.iter().map(map_json)).list("commands", commands)
}

fn with_gives(outcome: Outcome, commands: &[String]) -> Outcome {
    let heading = match commands {
        [_] => "To get the map:",
        _ => "To get the maps, row by row from the top left:",
    };
    commands
        .iter()
        .fold(outcome.summary(heading), |outcome, give| outcome.summary(format_args!("  {give}")))
}
