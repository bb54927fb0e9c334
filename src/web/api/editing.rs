//! What the rules say of a board that is being edited. These are quick, so they take no job's place.

use axum::Json;
use queens::export::Qubo;
use queens::{Board, Cell};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::notation::{number, numbers};
use crate::web::body::Asked;
use crate::web::page_board::{self, PageBoard};
use crate::web::refusal::Answer;

/// Past this size the expression is too long to read.
const LARGEST_WITH_QUBO: usize = 12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SurveyRequest {
    board: PageBoard,
}

pub async fn survey(Asked(SurveyRequest { board: edited }): Asked<SurveyRequest>) -> Answer {
    let ground = edited.ground()?;
    let given = edited.given(&ground)?;
    let attacked: Value = ground.cells().filter_map(|cell| first_attack(&ground, &given, cell)).collect();
    let at_fault: Vec<Cell> =
        given.iter().copied().filter(|&cell| first_attack(&ground, &given, cell).is_some()).collect();
    let board = edited.board();
    let small = board.as_ref().ok().filter(|board| board.size() <= LARGEST_WITH_QUBO);
    Ok(Json(json!({
        "piece": ground.rule().piece(),
        "problem": board.as_ref().err().map(|refusal| &refusal.message),
        "attacked": attacked,
        "at_fault": numbers(&ground, &at_fault),
        "qubo": small.map(|board| Qubo::new(board).expression()),
    })))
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
    let attacked: Value = ground.cells().filter_map(|cell| first_attack(&ground, &piece, cell)).collect();
    Ok(Json(json!({ "attacked": attacked })))
}

fn first_attack(board: &Board, pieces: &[Cell], cell: Cell) -> Option<Value> {
    let (by, attack) = pieces.iter().find_map(|&by| Some((by, board.attack(by, cell)?)))?;
    Some(json!({ "cell": number(board, cell), "by": number(board, by), "attack": attack.name() }))
}
