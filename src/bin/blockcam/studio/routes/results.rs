//! What the user takes away: files, maps in a save, and the command that would make the same.

use std::path::Path as FilePath;

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use blockcam::Webcam;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::io::ReaderStream;

use super::Shared;
use super::sources::Named;
use crate::pictures;
use crate::studio::files::Origin;
use crate::studio::problem::{Answer, Problem};
use crate::studio::quoting;
use crate::studio::shot::{PortableShot, Shot};
use crate::studio::work::Workers;

#[derive(Deserialize)]
pub struct Order {
    shot: Shot,
    label: Value,
}

pub async fn list(State(studio): Shared) -> Json<Value> {
    Json(studio.tasks.describe())
}

pub async fn start(State(studio): Shared, Json(order): Json<Order>) -> Answer<Json<Value>> {
    let folder = studio.files.new_folder()?;
    let job = order.shot.job(&studio.files, folder.path())?;
    let every = order.shot.every()?;
    every.map_or(Ok(()), |_| job.check_repeatable())?;
    let workers = Workers::new()?;
    let task = studio.tasks.add(order.label, folder)?;
    let started = task.describe();
    tokio::spawn(async move {
        let running = workers.run(task.watch.clone(), move |watch| {
            let run = || job.run(&studio.session, &watch.cx);
            let Some(every) = every else { return Ok(pictures::describe(&run()?).into_json()) };
            let Err(error) = Webcam::new(every).run(&watch.cx, || {
                watch.begin_round();
                Ok(Vec::from_iter(run()?.install().cloned()))
            });
            Err(error.into())
        });
        let result = running.await;
        task.result.get_or_init(|| result);
    });
    Ok(Json(started))
}

/// The task stays, to tell whether it was too late.
pub async fn cancel(State(studio): Shared, Path(id): Path<u32>) -> Answer<Json<()>> {
    studio.tasks.get(id)?.watch.cx.cancel();
    Ok(Json(()))
}

pub async fn dismiss(State(studio): Shared, Path(id): Path<u32>) -> Json<()> {
    studio.tasks.remove(id);
    Json(())
}

pub async fn download(
    State(studio): Shared,
    Path((id, name)): Path<(u32, String)>,
) -> Answer<Response> {
    attachment(&studio.tasks.get(id)?.file(&name)?).await
}

/// Gives back a file that a copied command needs, such as a list that the page wrote.
pub async fn download_upload(
    State(studio): Shared,
    Query(Named { path }): Query<Named>,
) -> Answer<Response> {
    match studio.files.origin(&path)? {
        Origin::Upload => attachment(path.as_ref()).await,
        _ => Err(Problem::new(format_args!("{path} did not come from the page"))),
    }
}

/// Never shown in the studio's origin, since a guide is a page too.
async fn attachment(path: &FilePath) -> Answer<Response> {
    let file = tokio::fs::File::open(path).await?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, "attachment".to_owned()),
        (header::CONTENT_LENGTH, file.metadata().await?.len().to_string()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, 1 << 16))).into_response())
}

pub async fn command(State(studio): Shared, Json(shot): Json<Shot>) -> Answer<Json<Value>> {
    let PortableShot { shot, uploads, is_temporary } = shot.portable(&studio.files)?;
    let mut command = quoting::commands(&quoting::arguments(&shot));
    command["shotFile"] = json!(shot.to_shot_file());
    command["uploads"] = json!(uploads);
    command["isTemporary"] = json!(is_temporary);
    Ok(Json(command))
}
