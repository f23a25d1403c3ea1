//! The viewer's addresses: the page's files and one WebSocket.

use std::sync::Arc;

use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

use super::{Shared, guard, socket};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/viewer");

/// The page loads nothing from elsewhere but the inspector, runs no inline script and cannot be framed.
const POLICY: &str =
    "default-src 'self'; frame-src http: https:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const MAX_CONTROL_BYTES: usize = 4096;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/socket", get(connect))
        .fallback(get(file))
        .layer(axum::middleware::from_fn_with_state(shared.clone(), guard::admit))
        .with_state(shared)
}

async fn connect(upgrade: WebSocketUpgrade, State(shared): State<Arc<Shared>>) -> Response {
    upgrade
        .max_message_size(MAX_CONTROL_BYTES)
        .max_frame_size(MAX_CONTROL_BYTES)
        .on_upgrade(move |socket| socket::attend(socket, shared))
}

async fn file(uri: Uri) -> Response {
    let path = match uri.path() {
        "/" => "index.html",
        path => path.trim_start_matches('/'),
    };
    let Some((file, media_type)) = PAGE.get_file(path).zip(media_type(path)) else {
        return (StatusCode::NOT_FOUND, "The viewer has no such file. Its page is at /\n").into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Another version may be serving this port tomorrow.
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.contents()).into_response()
}

fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}
