//! The page itself: its files, what it starts with, and its end.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;
use serde_json::{Value, json};

use super::Shared;

/// A debug build reads them from disk, so that a change to the page needs no new build.
#[derive(Embed)]
#[folder = "src/bin/blockcam/studio/page"]
struct PageFiles;

pub async fn index() -> Response {
    file(Path("index.html".to_owned())).await
}

pub async fn file(Path(name): Path<String>) -> Response {
    match PageFiles::get(&name) {
        Some(file) => {
            let kind = format!("{}; charset=utf-8", file.metadata.mimetype());
            ([(header::CONTENT_TYPE, kind)], file.data).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

pub async fn hello(State(studio): Shared) -> Json<Value> {
    Json(json!({"run": studio.run_id, "settings": studio.first_settings}))
}

/// The page learns that it worked when its connection breaks.
pub async fn quit() {
    crate::leave(0);
}
