//! A save's album, and its history.

use std::fs;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use blockcam::unstable::album::{Album, AlbumEntry, Moved};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::sources::Named;
use crate::studio::files::Origin;
use crate::studio::problem::Answer;
use crate::studio::quoting;
use crate::studio::state::Studio;
use crate::studio::work;

#[derive(Deserialize)]
pub struct Wanted {
    path: String,
    name: String,
}

#[derive(Deserialize)]
pub struct Order {
    path: String,
    verb: String,
}

/// With what an undo and a redo would do, where they can be done.
pub async fn list(State(studio): Shared, Json(Named { path }): Json<Named>) -> Answer<Json<Value>> {
    with_album(studio, path, |album| {
        Ok(Json(json!({
            "pictures": Value::from_iter(album.list()?.iter().map(entry_json)),
            "undo": album.undo(true).ok().map(step_json),
            "redo": album.redo(true).ok().map(step_json),
        })))
    })
    .await
}

/// As a PNG.
pub async fn picture(State(studio): Shared, Json(wanted): Json<Wanted>) -> Answer<Vec<u8>> {
    let folder = studio.files.new_folder()?;
    with_album(studio, wanted.path, move |album| {
        let file = folder.path().join("picture.png");
        album.show(&wanted.name, &file, 1)?;
        Ok(fs::read(file)?)
    })
    .await
}

pub async fn undo(State(studio): Shared, Json(Named { path }): Json<Named>) -> Answer<Json<Value>> {
    with_album(studio, path, |album| Ok(Json(step_json(album.undo(false)?)))).await
}

pub async fn redo(State(studio): Shared, Json(Named { path }): Json<Named>) -> Answer<Json<Value>> {
    with_album(studio, path, |album| Ok(Json(step_json(album.redo(false)?)))).await
}

/// Its maps stay, so that walls which show it do not go blank.
pub async fn remove(State(studio): Shared, Json(wanted): Json<Wanted>) -> Answer<Json<Vec<u32>>> {
    with_album(studio, wanted.path, move |album| {
        Ok(Json(album.remove(&wanted.name, false, false)?))
    })
    .await
}

pub async fn command(
    State(studio): Shared,
    Json(Order { path, verb }): Json<Order>,
) -> Answer<Json<Value>> {
    let is_temporary = studio.files.origin(&path)? != Origin::Disk;
    let mut command = quoting::commands(&["album".to_owned(), verb, path]);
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
    })
}

fn step_json(step: Moved) -> Value {
    json!({"names": step.names, "isRemoval": step.is_removal})
}
