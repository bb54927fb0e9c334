//! The page's own files, which are built into the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// All but `types.js`, which only the type checker reads.
const FILES: &[(&str, &str)] = embedded! {
    "address.js" "aim.js" "algebra.js" "api.js" "board.css" "cells.js" "collection.js" "connection.js"
    "count.js" "dom.js" "edits.js" "gestures.js" "grid.js" "heat.js" "hint.js" "history.js" "icon.svg"
    "index.html" "layout.css" "levels.js" "lines.js" "link.js" "looks.js" "main.js" "making.js" "notice.js"
    "opening.js" "page.css" "panels.css" "player.js" "repair.js" "rules.js" "saving.js" "score.js"
    "session.js" "setup.js" "solve.js" "store.js" "story.js" "survey.js" "tabs.js" "task.js" "toolbar.js"
    "tools.js" "tree.js" "verdict.js" "words.js"
};

pub fn routes() -> Router {
    FILES.iter().fold(Router::new(), |router, &(name, text)| {
        let path = if name == "index.html" { "" } else { name };
        let answer = ([(header::CONTENT_TYPE, media_type(name))], text);
        router.route(&format!("/{path}"), get(async move || answer))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
