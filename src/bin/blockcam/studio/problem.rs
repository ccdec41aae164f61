//! What the page is told when a request fails.

use std::fmt::Display;
use std::io;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use blockcam::{Error, ErrorKind, Setting};
use serde::Serialize;
use serde_json::json;

pub type Answer<T> = Result<T, Problem>;

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    kind: &'static str,
    /// With the names of settings in backticks, for the page to put its labels in.
    message: String,
    /// The one at fault.
    setting: Option<&'static str>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self { kind: "failure", message: message.to_string(), setting: None }
    }

    pub fn about(self, setting: Setting) -> Self {
        Self { setting: Some(setting.name()), ..self }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Usage => "usage",
            ErrorKind::WorldOpen => "world-open",
            ErrorKind::Cancelled => "cancelled",
            _ => "failure",
        };
        Self { kind, message: error.to_string(), setting: error.setting().map(Setting::name) }
    }
}

/// For the studio's own files.
impl From<io::Error> for Problem {
    fn from(cause: io::Error) -> Self {
        Self::new(format_args!("cannot use the temporary folder: {cause}"))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, Json(json!({"problem": self}))).into_response()
    }
}
