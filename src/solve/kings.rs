//! The exact search for kings: take the first open cell or leave it. The test for room is exact, so
//! every branch that passes it holds a solution.

use super::Stopped;
use crate::board::{Board, Cell};
use crate::logic::{CellSet, cells_of, kings_fit, without_neighbours};
use crate::stop::Stop;

#[derive(Debug)]
pub struct KingSearch {
    size: usize,
    /// The given kings, then those of the branch in hand.
    placed: Vec<Cell>,
    /// The branches to come: their open cells, and how many of `placed` they keep.
    pending: Vec<(CellSet, usize)>,
}

impl KingSearch {
    /// For a board with no more kings given than it takes.
    pub fn new(board: &Board) -> Self {
        let (size, placed) = (board.size(), board.given().to_vec());
        let pending = vec![(board.open_to_kings(), placed.len())];
        Self { size, placed, pending }
    }

    pub fn next(&mut self, stop: &Stop) -> Result<Option<Vec<Cell>>, Stopped> {
        while let Some((mut open, kept)) = self.pending.pop() {
            self.placed.truncate(kept);
            if kept == self.size {
                let mut solution = self.placed.clone();
                solution.sort_unstable();
                return Ok(Some(solution));
            }
            let Some(king) = cells_of(&open).next().filter(|_| kings_fit(&open, self.size - kept)) else {
                continue;
            };
            if stop.is_requested() {
                return Err(Stopped);
            }
            open[king.row] &= !(1 << king.column);
            self.placed.push(king);
            self.pending.extend([(open, kept), (without_neighbours(open, king), kept + 1)]);
        }
        Ok(None)
    }
}
