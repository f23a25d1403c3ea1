//! What a server answers in plain HTTP: the inspector's page, its calls, and the metrics.

mod calls;
mod files;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};

use crate::host::Host;

pub fn routes(host: Arc<Host>) -> Router {
    files::routes().route("/inspect/{method}", post(calls::call)).route("/metrics", get(metrics)).with_state(host)
}

async fn metrics(State(host): State<Arc<Host>>) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], host.metrics.expose(host.worlds.len()))
}
