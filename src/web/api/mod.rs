//! The JSON routes, which docs/page.md describes. Each parses, calls the library and answers.

mod counting;
mod editing;
mod files;
mod settings;
mod solving;
mod watching;

use axum::Router;
use axum::routing::{get, post};

use super::jobs::Jobs;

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
}
