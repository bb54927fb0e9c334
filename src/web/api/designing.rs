//! New boards, and repairs of loose ones.

use axum::Json;
use axum::extract::State;
use queens::generate::{self, Repair, Shortfall, Wish};
use serde::Deserialize;
use serde_json::{Value, json};

use super::BoardRequest;
use crate::notation::number;
use crate::web::body::Asked;
use crate::web::jobs::Jobs;
use crate::web::page_board::PageBoard;
use crate::web::refusal::Answer;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenerateRequest {
    size: usize,
    seed: u64,
    stars: Option<usize>,
    grade: Option<String>,
    seconds: Option<f64>,
}

pub async fn generate(State(jobs): State<Jobs>, Asked(asked): Asked<GenerateRequest>) -> Answer {
    let mut wish = Wish::new(asked.size, asked.seed);
    wish.stars = asked.stars.unwrap_or(wish.stars);
    wish.grade = asked.grade.as_deref().map(str::parse).transpose()?;
    jobs.run(asked.seconds, move |stop| {
        Ok(Json(match generate::boards(&wish, stop)?.next().unwrap_or(Err(Shortfall::Stopped)) {
            Ok(board) => json!({ "outcome": "found", "board": PageBoard::of(&board)? }),
            Err(shortfall) => nothing(shortfall),
        }))
    })
    .await
}

/// It answers with the changes alone, since a whole board would number its regions anew.
pub async fn repair(State(jobs): State<Jobs>, Asked(asked): Asked<BoardRequest>) -> Answer {
    let board = asked.board.board()?;
    let changes = |Repair { board, recoloured, .. }| {
        let label = |cell| board.region(cell).map(|region| &board.labels()[region]);
        let change = |cell| json!({ "cell": number(&board, cell), "label": label(cell) });
        json!({ "outcome": "found", "recoloured": recoloured.into_iter().map(change).collect::<Value>() })
    };
    jobs.run(asked.seconds, move |stop| {
        Ok(Json(generate::repair(&board, stop)?.map_or_else(nothing, changes)))
    })
    .await
}

fn nothing(shortfall: Shortfall) -> Value {
    json!({ "outcome": if shortfall == Shortfall::Stopped { "stopped" } else { "gave-up" } })
}
