//! How hard a puzzle is, and the next step for its player.

use axum::Json;
use axum::extract::State;
use queens::Board;
use queens::solve::{self, Grade, Help, Stopped, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use super::BoardRequest;
use crate::notation::{hint_keys, mistake_keys, solved_keys, verdict_word};
use crate::web::body::Asked;
use crate::web::jobs::Jobs;
use crate::web::page_board::{self, PageBoard};
use crate::web::refusal::Answer;

pub async fn grade(State(jobs): State<Jobs>, Asked(asked): Asked<BoardRequest>) -> Answer {
    let board = asked.board.board()?;
    let grade = jobs.run(asked.seconds, move |stop| Ok(solve::grade(&board, stop))).await?;
    Ok(Json(json!({ "grade": grade.unwrap_or(None).map(Grade::name), "complete": grade.is_ok() })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HintRequest {
    board: PageBoard,
    seconds: Option<f64>,
    #[serde(default)]
    pieces: Vec<usize>,
    #[serde(default)]
    crosses: Vec<usize>,
}

pub async fn hint(State(jobs): State<Jobs>, Asked(asked): Asked<HintRequest>) -> Answer {
    let board = asked.board.board()?;
    let pieces = page_board::cells(&board, &asked.pieces)?;
    let crosses = page_board::cells(&board, &asked.crosses)?;
    jobs.run(asked.seconds, move |stop| {
        Ok(Json(told(&board, solve::hints(&board, &pieces, &crosses, stop)?)))
    })
    .await
}

fn told(board: &Board, help: Help) -> Value {
    let no_hint = |verdict| json!({ "verdict": verdict_word(&verdict) });
    match help {
        Help::Steps(mut steps) => match steps.next() {
            Some(Ok(hint)) => hint_keys(&hint),
            Some(Err(Stopped)) => no_hint(Verdict::Unknown(None)),
            None => solved_keys(),
        },
        Help::Mistake { text, cells, .. } => mistake_keys(board, &text, &cells),
        Help::NotUnique(verdict) => no_hint(verdict),
    }
}
