//! What the rules say of a board that is being edited or played. These are quick, so they take no job's place.

use axum::Json;
use queens::export::Qubo;
use queens::{Board, Cell};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notation::{joined, number, numbers};
use crate::web::body::Asked;
use crate::web::page_board::{self, PageBoard};
use crate::web::refusal::Answer;

/// Past this size the expression is too long to read.
const LARGEST_WITH_QUBO: usize = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SurveyRequest {
    board: PageBoard,
    /// The player's, which are no part of the board.
    #[serde(default)]
    pieces: Vec<usize>,
}

pub async fn survey(Asked(asked): Asked<SurveyRequest>) -> Answer {
    let (ground, board) = (asked.board.ground()?, asked.board.board());
    let given = asked.board.given(&ground)?;
    let all = page_board::cells(&ground, &[numbers(&ground, &given), asked.pieces].concat())?;
    let is_solved =
        board.as_ref().is_ok_and(|board| all.len() == board.pieces() && board.flaw(&all).is_none());
    let small = board.as_ref().ok().filter(|board| board.size() <= LARGEST_WITH_QUBO);
    Ok(Json(joined([
        json!({ "piece": ground.piece(), "problem": board.as_ref().err().map(|refusal| &refusal.message) }),
        threats(&ground, &given),
        json!({
            "qubo": small.map(|board| Qubo::new(board).expression()),
            "play": joined([threats(&ground, &all), json!({ "solved": is_solved })]),
        }),
    ])))
}

fn threats(board: &Board, pieces: &[Cell]) -> Value {
    let is_at_fault = |&cell: &Cell| board.attack_on(cell, pieces).is_some();
    let at_fault: Vec<Cell> = pieces.iter().copied().filter(is_at_fault).collect();
    json!({ "attacked": attacked(board, pieces), "at_fault": numbers(board, &at_fault) })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttacksRequest {
    board: PageBoard,
    cell: usize,
}

pub async fn attacks(Asked(asked): Asked<AttacksRequest>) -> Answer {
    let ground = asked.board.ground()?;
    let piece = [page_board::cell(&ground, asked.cell)?];
    Ok(Json(json!({ "attacked": attacked(&ground, &piece) })))
}

fn attacked(board: &Board, pieces: &[Cell]) -> Value {
    let keys = |cell| {
        let (by, attack) = board.attack_on(cell, pieces)?;
        Some(json!({ "cell": number(board, cell), "by": number(board, by), "attack": attack.name() }))
    };
    board.cells().filter_map(keys).collect()
}
