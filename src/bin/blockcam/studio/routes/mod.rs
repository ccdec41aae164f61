//! What the page can ask for. Each handler turns a request into a job, and its result into JSON.

mod album;
mod frames;
mod page;
mod results;
mod sources;
mod views;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{get, post};

use super::files::MAX_UPLOAD_BYTES;
use super::state::Studio;

type Shared = State<Arc<Studio>>;

pub fn all(studio: Arc<Studio>) -> Router {
    let upload = post(sources::upload).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES));
    Router::new()
        .route("/", get(page::index))
        .route("/{*file}", get(page::file))
        .route("/api/hello", post(page::hello))
        .route("/api/quit", post(page::quit))
        .route("/api/worlds", post(sources::worlds))
        .route("/api/sample", post(sources::sample))
        .route("/api/folder", post(sources::folder))
        .route("/api/choose", post(sources::choose))
        .route("/api/upload", upload)
        .route("/api/source", post(sources::describe))
        .route("/api/backups", post(sources::backups))
        .route("/api/frames", get(frames::socket))
        .route("/api/picture", post(frames::one))
        .route("/api/sight", post(views::sight))
        .route("/api/focus", post(views::focus))
        .route("/api/trial", post(views::trial))
        .route("/api/atlas", post(views::atlas))
        .route("/api/course", post(views::course))
        .route("/api/swatches", post(views::swatches))
        .route("/api/model", post(views::model))
        .route("/api/tasks", post(results::list))
        .route("/api/tasks/start", post(results::start))
        .route("/api/tasks/{id}/cancel", post(results::cancel))
        .route("/api/tasks/{id}/dismiss", post(results::dismiss))
        .route("/api/tasks/{id}/files/{name}", get(results::download))
        .route("/api/uploaded", get(results::download_upload))
        .route("/api/command", post(results::command))
        .route("/api/album", post(album::list))
        .route("/api/album/picture", post(album::picture))
        .route("/api/album/undo", post(album::undo))
        .route("/api/album/redo", post(album::redo))
        .route("/api/album/remove", post(album::remove))
        .route("/api/album/command", post(album::command))
        .with_state(studio)
}
