//! Lets in only the page that was given the secret address.
//!
//! The secret is the first part of every path. A cookie would not do, since a browser sends those to
//! every port of a host.

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

const REFUSAL: &str = "This is blockcam's studio, but not the address that it gave out.\n\
                       Use the one in its window, or start it again.\n";

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cache-control", "no-store"),
    ("cross-origin-resource-policy", "same-origin"),
    // `no-referrer` would make some browsers leave the origin out too.
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub struct Guard {
    port: u16,
    secret: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 18];
        getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self { port, secret: URL_SAFE_NO_PAD.encode(bytes) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// Puts the routes under the secret, and checks every request before they see it.
    pub fn around(self, routes: Router) -> Router {
        let root = format!("/{}/", self.secret);
        let to_root = Redirect::temporary(&root);
        Router::new()
            .nest(&root, routes)
            .route(root.trim_end_matches('/'), get(async || to_root))
            .layer(middleware::from_fn_with_state(Arc::new(self), check))
    }

    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        let host = text(header::HOST).unwrap_or("");
        // Browsers leave out the usual port.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_our_host =
            matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string();
        let is_our_origin = match text(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            // A browser names the origin of all but a plain read.
            None => request.method() == Method::GET && text(header::UPGRADE).is_none(),
        };
        let given = request.uri().path().split('/').nth(1).unwrap_or("");
        is_our_host && is_our_origin && are_equal(given, &self.secret)
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = if guard.admits(&request) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Takes as long wherever they differ.
fn are_equal(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
}
