//! A board with pieces on it.

use super::canvas::Canvas;
use super::grid::Grid;
use super::legend::Key;
use super::palette::Colour;
use super::symbol::Symbol;
use crate::board::{Board, Cell};

const CHEQUER: [Colour; 2] = [Colour::hex(0xf4ead5), Colour::hex(0xd5bb94)];

pub fn draw(board: &Board, pieces: &[Cell], conflicts: &[Cell]) -> Canvas {
    let regions = if board.has_regions() { format!(", {} regions", board.size()) } else { String::new() };
    let mut grid = Grid::new(board, &format!("{} rule{regions}", board.rule()));
    let mut shown = Vec::new();
    for cell in board.cells() {
        grid.fill(cell, board.region(cell).map_or(CHEQUER[(cell.row + cell.column) % 2], Colour::region));
        let symbol = match (board.given().contains(&cell), conflicts.contains(&cell)) {
            (true, true) => Symbol::GivenConflict,
            (true, false) => Symbol::Given,
            (false, true) => Symbol::Conflict,
            _ if pieces.contains(&cell) => Symbol::Found,
            _ if board.is_blocked(cell) => Symbol::Blocked,
            _ => continue,
        };
        grid.put(cell, symbol);
        shown.push(symbol);
    }
    let meanings = [
        (Symbol::Given, "given"),
        (Symbol::Found, "placed"),
        (Symbol::Conflict, "in conflict"),
        (Symbol::GivenConflict, "given, in conflict"),
    ];
    let keys = meanings.into_iter().filter(|(symbol, _)| shown.contains(symbol));
    grid.finish(keys.map(|(symbol, meaning)| Key::symbol(symbol, meaning)).collect(), Colour::region)
}
