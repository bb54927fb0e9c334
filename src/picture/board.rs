//! A board with pieces on it, or with one step of its solution.

use super::canvas::Canvas;
use super::grid::{self, DrawnGrid};
use super::legend::LegendItem;
use super::palette::WHITE;
use super::symbol::Symbol;
use crate::board::{Board, Cell};

/// How far the cells that play no part in a step are faded.
const FADING: f64 = 0.55;
const MEANINGS: [(Symbol, &str); 7] = [
    (Symbol::Reason, "the reason"),
    (Symbol::ToPlace, "goes here"),
    (Symbol::RuledOut, "ruled out"),
    (Symbol::Given, "given"),
    (Symbol::Found, "placed"),
    (Symbol::Conflict, "in conflict"),
    (Symbol::GivenConflict, "given, in conflict"),
];

pub fn draw(board: &Board, pieces: &[Cell], conflicts: &[Cell]) -> Canvas {
    let symbols = |cell| match (board.given().contains(&cell), conflicts.contains(&cell)) {
        (true, true) => vec![Symbol::GivenConflict],
        (false, true) if board.is_blocked(cell) && !pieces.contains(&cell) => vec![Symbol::RuledOut],
        (false, true) => vec![Symbol::Conflict],
        (false, false) if pieces.contains(&cell) => vec![Symbol::Found],
        _ => Vec::from_iter(Symbol::mark(board, cell)),
    };
    with_symbols(board, symbols, |_| false)
}

pub fn draw_step(board: &Board, reason: &[Cell], place: &[Cell], rule_out: &[Cell]) -> Canvas {
    let symbols = |cell| {
        let centre = match cell {
            _ if place.contains(&cell) => Some(Symbol::ToPlace),
            _ if rule_out.contains(&cell) => Some(Symbol::RuledOut),
            _ => Symbol::mark(board, cell),
        };
        reason.contains(&cell).then_some(Symbol::Reason).into_iter().chain(centre).collect()
    };
    with_symbols(board, symbols, |cell| ![reason, place, rule_out].iter().any(|lit| lit.contains(&cell)))
}

fn with_symbols(
    board: &Board,
    symbols: impl Fn(Cell) -> Vec<Symbol>,
    is_faded: impl Fn(Cell) -> bool,
) -> Canvas {
    let mut canvas = grid::headed(board, &grid::rule_in_words(board));
    let mut grid = DrawnGrid::under_heading(&mut canvas, board);
    let mut shown = Vec::new();
    for cell in board.cells() {
        let fill = grid.ground(cell).towards(WHITE, if is_faded(cell) { FADING } else { 0.0 });
        grid.fill(cell, fill);
        for symbol in symbols(cell) {
            grid.put(cell, symbol, fill);
            shown.push(symbol);
        }
    }
    let keys = MEANINGS.into_iter().filter(|(symbol, _)| shown.contains(symbol));
    grid.finish(keys.map(|(symbol, meaning)| LegendItem::symbol(symbol, meaning)).collect(), None);
    canvas
}
