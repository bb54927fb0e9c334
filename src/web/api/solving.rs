//! Whether a board has solutions, and each in turn.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use queens::solve::{self, Order, Stopped, Verdict};
use queens::{Board, Cell, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::BoardRequest;
use crate::notation::{conflict_keys, numbers, verdict_word, why_none};
use crate::web::body::Asked;
use crate::web::jobs::Jobs;
use crate::web::page_board::PageBoard;
use crate::web::refusal::Answer;

/// The search for the nearest placement seldom knows that it is done, so it gets no longer than this.
const LONGEST_FOR_NEAREST: Duration = Duration::from_secs(1);

pub async fn verdict(State(jobs): State<Jobs>, Asked(asked): Asked<BoardRequest>) -> Answer {
    let board = asked.board.board()?;
    let verdict = jobs.run(asked.seconds, move |stop| Ok(solve::verdict(&board, stop))).await?;
    let reason = match &verdict {
        Verdict::None(obstruction) => why_none(obstruction.as_ref()),
        Verdict::Unique(_) => "there is exactly one solution".to_owned(),
        Verdict::Several(_) => "there is more than one solution".to_owned(),
        Verdict::Unknown(None) => "time ran out before a first solution".to_owned(),
        Verdict::Unknown(Some(_)) => "time ran out after a first solution".to_owned(),
    };
    Ok(Json(json!({ "verdict": verdict_word(&verdict), "reason": reason })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolveRequest {
    board: PageBoard,
    seconds: Option<f64>,
    /// The solutions to pass over. Their sequence is always the same, so the server keeps nothing.
    #[serde(default)]
    skip: usize,
}

pub async fn solve(State(jobs): State<Jobs>, Asked(asked): Asked<SolveRequest>) -> Answer {
    let (board, time) = (asked.board.board()?, jobs.time(asked.seconds)?);
    let work = move |stop: &Stop| match asked.skip {
        0 => first(&board, time, stop),
        skip => outcome(&board, &search(&board, skip, stop)),
    };
    jobs.run(asked.seconds, move |stop| Ok(Json(work(stop)))).await
}

type NextSolution = Option<Result<Vec<Cell>, Stopped>>;

/// A stop among the skipped solutions must not pass for their end.
fn search(board: &Board, skip: usize, stop: &Stop) -> NextSolution {
    let numbered = &mut solve::solutions(board, Order::Tightest, stop).enumerate();
    numbered.find_map(|(index, found)| (index == skip || found.is_err()).then_some(found))
}

fn outcome(board: &Board, found: &NextSolution) -> Value {
    match found {
        Some(Ok(pieces)) => json!({ "outcome": "solved", "pieces": numbers(board, pieces) }),
        Some(Err(Stopped)) => json!({ "outcome": "stopped" }),
        None => json!({ "outcome": "none" }),
    }
}

/// The first solution, or else the nearest placement, for which the last of the time is kept.
fn first(board: &Board, time: Duration, stop: &Stop) -> Value {
    let reserve = LONGEST_FOR_NEAREST.min(time / 4);
    let found = search(board, 0, &stop.or_after(time - reserve));
    let mut answer = outcome(board, &found);
    if let Some(Ok(_)) = found {
        return answer;
    }
    let nearest = solve::nearest(board, reserve, stop);
    if nearest.solvable == Some(true) {
        answer["outcome"] = "chanced".into();
    } else if found.is_none() {
        answer["reason"] = why_none(board.obstruction().as_ref()).into();
    }
    answer["pieces"] = numbers(board, &nearest.pieces).into();
    let told = |conflict| {
        let mut keys = conflict_keys(board, conflict);
        keys["text"] = conflict.to_string().into();
        keys
    };
    answer["conflicts"] = nearest.conflicts.iter().map(told).collect();
    answer
}
