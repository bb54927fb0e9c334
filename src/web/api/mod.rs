//! The JSON routes, which docs/page.md describes. Each parses, calls the library and answers.

mod counting;
mod designing;
mod editing;
mod files;
mod playing;
mod settings;
mod solving;
mod watching;

use axum::Router;
use axum::routing::{get, post};
use serde::Deserialize;

use super::jobs::Jobs;
use super::page_board::PageBoard;

/// What the routes take that need only a board and a time.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoardRequest {
    board: PageBoard,
    seconds: Option<f64>,
}

pub fn routes() -> Router<Jobs> {
    Router::new()
        .route("/api/settings", get(settings::settings))
        .route("/api/devices", get(settings::devices))
        .route("/api/board", post(editing::survey))
        .route("/api/attacks", post(editing::attacks))
        .route("/api/read", post(files::read))
        .route("/api/save", post(files::save))
        .route("/api/verdict", post(solving::verdict))
        .route("/api/solve", post(solving::solve))
        .route("/api/count", post(counting::count))
        .route("/api/trace", post(watching::trace))
        .route("/api/levels", post(watching::levels))
        .route("/api/level", post(watching::level))
        .route("/api/grade", post(playing::grade))
        .route("/api/hint", post(playing::hint))
        .route("/api/generate", post(designing::generate))
        .route("/api/repair", post(designing::repair))
}
