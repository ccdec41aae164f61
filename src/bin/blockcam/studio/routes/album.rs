//! A save's album, and its history.

use std::fs;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use blockcam::unstable::album::{Album, AlbumEntry, Change, Moved, Told};
use blockcam::{GameUpdate, Live};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::outcome::Outcome;
use crate::pictures::with_update;
use crate::studio::files::Origin;
use crate::studio::problem::Answer;
use crate::studio::quoting;
use crate::studio::state::Studio;
use crate::studio::work;

/// A save, and how to go about it.
#[derive(Deserialize)]
pub struct Place {
    path: String,
    #[serde(default)]
    live: bool,
    rcon: Option<String>,
}

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(flatten)]
    place: Place,
    name: String,
    /// Whether a film is wanted whole.
    #[serde(default)]
    moves: bool,
}

#[derive(Deserialize)]
pub struct Order {
    #[serde(flatten)]
    place: Place,
    verb: String,
}

impl Place {
    fn change(&self, dry_run: bool) -> Change {
        let mut live = Live::default();
        live.rcon = self.rcon.clone();
        Change { dry_run, live: self.live.then_some(live) }
    }
}

/// With what an undo and a redo would do, where they can be done.
pub async fn list(State(studio): Shared, Json(place): Json<Place>) -> Answer<Json<Value>> {
    let trial = place.change(true);
    with_album(studio, place.path, move |album| {
        Ok(Json(json!({
            "pictures": Value::from_iter(album.list()?.iter().map(entry_json)),
            "undo": album.undo(&trial).ok().map(step_json),
            "redo": album.redo(&trial).ok().map(step_json),
        })))
    })
    .await
}

/// As a PNG, or as a GIF if it moves.
pub async fn picture(State(studio): Shared, Json(wanted): Json<Wanted>) -> Answer<Vec<u8>> {
    let folder = studio.files.new_folder()?;
    with_album(studio, wanted.place.path, move |album| {
        let file = folder.path().join(if wanted.moves { "film.gif" } else { "picture.png" });
        album.show(&wanted.name, &file, 1)?;
        Ok(fs::read(file)?)
    })
    .await
}

pub async fn undo(State(studio): Shared, Json(place): Json<Place>) -> Answer<Json<Value>> {
    let how = place.change(false);
    with_album(studio, place.path, move |album| Ok(Json(step_json(album.undo(&how)?)))).await
}

pub async fn redo(State(studio): Shared, Json(place): Json<Place>) -> Answer<Json<Value>> {
    let how = place.change(false);
    with_album(studio, place.path, move |album| Ok(Json(step_json(album.redo(&how)?)))).await
}

/// Its maps stay, so that walls which show it do not go blank.
pub async fn remove(State(studio): Shared, Json(wanted): Json<Wanted>) -> Answer<Json<Value>> {
    let how = wanted.place.change(false);
    with_album(studio, wanted.place.path, move |album| {
        Ok(Json(update_json(album.remove(&wanted.name, false, &how)?.1)))
    })
    .await
}

pub async fn command(
    State(studio): Shared,
    Json(Order { place, verb }): Json<Order>,
) -> Answer<Json<Value>> {
    let is_temporary = studio.files.origin(&place.path)? != Origin::Disk;
    let mut options = Vec::new();
    if place.live && verb != "list" {
        options.push("--live".to_owned());
        options.extend(place.rcon.map(|address| format!("--rcon={address}")));
    }
    let mut command =
        quoting::commands(&[vec!["album".to_owned(), verb, place.path], options].concat());
    command["isTemporary"] = json!(is_temporary);
    Ok(Json(command))
}

async fn with_album<T: Send + 'static>(
    studio: Arc<Studio>,
    save: String,
    job: impl FnOnce(Album) -> Answer<T> + Send + 'static,
) -> Answer<T> {
    studio.files.origin(&save)?;
    work::run(move |watch| job(Album::open(save.as_ref(), &studio.session, &watch.cx)?)).await
}

fn entry_json(AlbumEntry { picture, .. }: &AlbumEntry) -> Value {
    json!({
        "name": picture.name,
        "columns": picture.columns,
        "rows": picture.rows,
        "frames": picture.frames,
        "commands": picture.commands,
        "functions": Value::from_iter(picture.functions.iter().map(|function| &*function.id)),
        "loot_tables": Vec::from_iter(&picture.loot_table),
    })
}

fn step_json((step, update): Told<Moved>) -> Value {
    let mut json = update_json(update);
    json["names"] = json!(step.names);
    json["isRemoval"] = json!(step.is_removal);
    json
}

fn update_json(update: Option<GameUpdate>) -> Value {
    update.iter().fold(Outcome::default(), with_update).into_json()
}
