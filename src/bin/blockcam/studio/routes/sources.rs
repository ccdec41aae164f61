//! Choosing what to work on.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use blockcam::unstable::browse::{self, Glance, LauncherWorld};
use blockcam::unstable::recorder::Recorder;
use blockcam::{Context, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::studio::files::Origin;
use crate::studio::problem::{Answer, Problem};
use crate::studio::state::whole_path;
use crate::studio::work;
use crate::text::{path_text, place_json};

/// A longer list is of no use to scroll through, and a path can still be typed.
const MAX_ENTRIES: usize = 3000;

#[derive(Deserialize)]
pub struct Named {
    pub path: String,
}

pub async fn worlds(State(studio): Shared) -> Answer<Json<Value>> {
    work::run(move |watch| {
        let describe = |world: LauncherWorld| {
            let played = world.played.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            json!({
                "path": studio.files.choose(&world.path, Origin::Disk),
                "name": world.name,
                "version": world.version.to_string(),
                "played": played.map(|since| since.as_secs()),
            })
        };
        Ok(Json(browse::launcher_worlds(&watch.cx).into_iter().map(describe).collect()))
    })
    .await
}

pub async fn sample(State(studio): Shared) -> Answer<Json<String>> {
    work::run(move |_| studio.files.sample_world().map(Json)).await
}

/// Lists the names in a folder, or in the home folder. A file stands for itself.
pub async fn folder(Json(Named { path }): Json<Named>) -> Answer<Json<Value>> {
    work::run(move |_| {
        let home = std::env::home_dir().unwrap_or_else(|| ".".into());
        let folder = whole_path(if path.is_empty() { &home } else { Path::new(&path) });
        if folder.is_file() {
            return Ok(Json(json!({"file": path_text(&folder)})));
        }
        let listing = fs::read_dir(&folder).map_err(|cause| {
            Problem::new(format_args!("cannot open {}: {}", folder.display(), cause.kind()))
        })?;
        let mut paths: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
        paths.sort_by_cached_key(|path| (!path.is_dir(), path_text(path).to_lowercase()));
        Ok(Json(json!({
            "folder": entry_json(&folder),
            "parent": folder.parent().map(path_text),
            "entries": Value::from_iter(paths.iter().take(MAX_ENTRIES).map(|path| entry_json(path))),
            "more": paths.len().saturating_sub(MAX_ENTRIES),
            "shortcuts": Value::from_iter(shortcuts(&home).map(|path| entry_json(&path))),
        })))
    })
    .await
}

fn entry_json(path: &Path) -> Value {
    let kind = match path.is_dir() {
        true if browse::is_world(path) => "world",
        true => "folder",
        false => "file",
    };
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    json!({"name": name, "path": path_text(path), "kind": kind})
}

fn shortcuts(home: &Path) -> impl Iterator<Item = PathBuf> {
    let usual = ["Desktop", "Downloads", "Documents", "Pictures"].map(|name| home.join(name));
    let drives = ('C'..='Z').filter(|_| cfg!(windows)).map(|letter| format!("{letter}:\\").into());
    let folders = [home.to_owned()].into_iter().chain(usual).chain(browse::game_folder());
    folders.chain(drives).filter(|path| path.is_dir())
}

/// The user has picked it in the folder browser, or among the recent ones.
pub async fn choose(State(studio): Shared, Json(Named { path }): Json<Named>) -> Json<String> {
    Json(studio.files.choose(Path::new(&path), Origin::Disk))
}

pub async fn upload(
    State(studio): Shared,
    Query(Named { path }): Query<Named>,
    bytes: Bytes,
) -> Answer<Json<String>> {
    work::run(move |_| studio.files.upload(&path, &bytes).map(Json)).await
}

pub async fn describe(
    State(studio): Shared,
    Json(Named { path }): Json<Named>,
) -> Answer<Json<Value>> {
    let is_lasting = studio.files.origin(&path)? == Origin::Disk;
    work::run(move |watch| {
        let file = Path::new(&path);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut source = match browse::glance(file, &studio.session, &watch.cx)? {
            Glance::Picture { size } => json!({"kind": "picture", "name": stem, "size": size}),
            Glance::Schematic { version } => {
                json!({"kind": "schematic", "name": stem, "version": version.to_string()})
            }
            Glance::Save { name, version, dimensions, players, takes_maps } => {
                let player = |(name, place)| json!({"name": name, "pose": place_json(&place)});
                json!({
                    "kind": "save",
                    "name": name,
                    "version": version.to_string(),
                    "dimensions": dimensions,
                    "players": Value::from_iter(players.into_iter().map(player)),
                    "takes": takes(file, &studio.session, &watch.cx),
                    "takesMaps": takes_maps,
                })
            }
        };
        source["path"] = json!(path);
        source["isLasting"] = json!(is_lasting);
        Ok(Json(source))
    })
    .await
}

/// How many a folder holds.
pub async fn backups(
    State(studio): Shared,
    Json(Named { path }): Json<Named>,
) -> Answer<Json<usize>> {
    studio.files.origin(&path)?;
    work::run(move |_| Ok(Json(browse::count_backups(path.as_ref())?))).await
}

/// A save whose takes cannot be read is still worth flying in.
fn takes(save: &Path, session: &Session, cx: &Context) -> Value {
    let takes = Recorder::open(save, session, cx).and_then(|recorder| recorder.takes());
    let described = takes.unwrap_or_default().into_iter().map(|take| {
        json!({
            "name": format!("{}:{}", take.holder, take.number),
            "seconds": take.is_flight.then_some(take.seconds),
            "pose": place_json(&take.start),
        })
    });
    described.collect()
}
