//! Whether two boards are the same puzzle.

use crate::board::{Board, Cell, MAX_SIZE, Rule};

/// What is left of a board when its title, its labels and which way up it lies are forgotten. Two patterns are
/// equal if turning, mirroring and relabelling make one board the other, marks included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    rule: Rule,
    stars: usize,
    cells: Vec<u8>,
}

impl Pattern {
    /// The pattern of `board`.
    pub fn of(board: &Board) -> Self {
        let cells = (0..8).map(|symmetry| seen_through(board, symmetry)).min().unwrap_or_default();
        Self { rule: board.rule(), stars: board.stars(), cells }
    }
}

/// A byte for each cell: its mark, and its region, numbered in the order of first appearance.
fn seen_through(board: &Board, symmetry: u8) -> Vec<u8> {
    let flipped = |index: usize, bit: u8| if symmetry & bit == 0 { index } else { board.size() - 1 - index };
    let (mut numbers, mut met) = ([0; MAX_SIZE], 0);
    let byte = |Cell { row, column }| {
        let (row, column) = (flipped(row, 1), flipped(column, 2));
        let cell = if symmetry & 4 == 0 { Cell::new(row, column) } else { Cell::new(column, row) };
        let region = board.region(cell).map_or(0, |region| {
            if numbers[region] == 0 {
                met += 1;
                numbers[region] = met;
            }
            numbers[region]
        });
        region << 2 | u8::from(board.is_blocked(cell)) << 1 | u8::from(board.given().contains(&cell))
    };
    board.cells().map(byte).collect()
}
