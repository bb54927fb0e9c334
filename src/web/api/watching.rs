//! The search, step by step and level by level.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use queens::solve::{self, Group, Level, Order, Step};
use queens::{Board, Cell, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::BoardRequest;
use crate::notation::{event_keys, numbers};
use crate::web::body::Asked;
use crate::web::jobs::Jobs;
use crate::web::page_board::PageBoard;
use crate::web::refusal::{Answer, Refusal};

const STEPS_PER_ANSWER: usize = 2000;
const BOARDS_PER_LEVEL: usize = 48;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraceRequest {
    board: PageBoard,
    seconds: Option<f64>,
    order: Option<String>,
    #[serde(default)]
    skip: usize,
}

pub async fn trace(State(jobs): State<Jobs>, Asked(asked): Asked<TraceRequest>) -> Answer {
    let (board, order) = (asked.board.board()?, asked.order.as_deref().map(str::parse).transpose()?);
    jobs.run(asked.seconds, move |stop| steps(&board, order.unwrap_or_default(), asked.skip, stop)).await
}

fn steps(board: &Board, order: Order, skip: usize, stop: &Stop) -> Answer {
    let mut events = solve::trace(board, order);
    if events.by_ref().take(skip).any(|_| stop.is_requested()) {
        let message = format!("time ran out before step {skip} of the search");
        return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
    }
    let steps: Value = events.by_ref().take(STEPS_PER_ANSWER).map(|event| step(board, &event)).collect();
    Ok(Json(json!({ "steps": steps, "complete": events.next().is_none() })))
}

fn step(board: &Board, event: &Step) -> Value {
    let mut keys = event_keys(board, event);
    keys["text"] = event.describe(board).into();
    if let Step::Focused { group, .. } = event {
        keys["cells"] = members(board, *group).into();
    }
    keys
}

pub async fn levels(State(jobs): State<Jobs>, Asked(asked): Asked<BoardRequest>) -> Answer {
    let board = asked.board.board()?;
    jobs.run(asked.seconds, move |stop| {
        let levels = solve::levels(&board, BOARDS_PER_LEVEL, stop);
        Ok(Json(json!({ "levels": levels.iter().map(|each| level_keys(&board, each)).collect::<Value>() })))
    })
    .await
}

fn level_keys(board: &Board, level: &Level) -> Value {
    json!({
        "group": level.group.map(|group| group.name(board)),
        "alive": level.alive.to_string(),
        "complete": level.complete,
        "boards": placements(board, &level.first),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelRequest {
    board: PageBoard,
    seconds: Option<f64>,
    /// From 0.
    level: usize,
    #[serde(default)]
    skip: u64,
}

/// The boards of one level that follow those skipped.
pub async fn level(State(jobs): State<Jobs>, Asked(asked): Asked<LevelRequest>) -> Answer {
    let board = asked.board.board()?;
    let wanted = asked.skip..asked.skip.saturating_add(BOARDS_PER_LEVEL as u64);
    jobs.run(asked.seconds, move |stop| {
        let late = |_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "time ran out before those boards");
        let boards = solve::level_boards(&board, asked.level, wanted, stop).map_err(late)?;
        Ok(Json(json!({ "boards": placements(&board, &boards) })))
    })
    .await
}

fn placements(board: &Board, placements: &[Vec<Cell>]) -> Value {
    placements.iter().map(|pieces| numbers(board, pieces)).collect()
}

fn members(board: &Board, group: Group) -> Vec<usize> {
    numbers(board, &group.cells(board).collect::<Vec<_>>())
}
