//! Counts Star Battle boards without listing their solutions.
//!
//! All that the later rows need to know of the earlier ones is the last row's stars, and a *tally*: how many stars
//! each column and region has. Placements that agree in those are counted together. Two sweeps, one from the top
//! and one from the bottom, are joined where they meet.
//!
//! [`rows`] does that for any board. On an empty board [`empty`] goes much further, since tallies that differ only
//! in the order of their parts have the same counts there.

mod empty;
mod halves;
mod patterns;
mod rows;
mod segments;
mod strips;
mod tally;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

use crate::board::Board;
use crate::error::{Error, Remedy, Result, Work};
use crate::number::{Bytes, Count};
use crate::stop::Stop;

/// What a sweep may use, and whom it tells.
pub struct Allowance<'a> {
    pub memory: u64,
    pub vectors: Level,
    pub stop: &'a Stop,
    /// Hears the share that is done, and the bytes that the sweep is expected to hold at its widest.
    pub progress: &'a (dyn Fn(f64, f64) + Sync),
}

impl Allowance<'_> {
    /// Refuses a sweep that needs `least` bytes beyond the cap, and tells the size that it is `expected` to reach.
    fn allow(&self, least: f64, expected: f64) -> Result<()> {
        let cap = Bytes(self.memory as f64);
        if least <= cap.0 {
            return Ok(());
        }
        // A forecast that the sweep has caught up with tells nothing of the rest.
        let size = if expected > 1.1 * cap.0 {
            format!("roughly {}", Bytes(expected))
        } else {
            format!("over {cap}")
        };
        let message = format!("the sweep needs {size} of memory, and the cap is {cap}");
        Err(Error::machine(message).with_remedy(Remedy::MoreMemory))
    }
}

/// The number of solutions. An empty board is counted by the threads of the current rayon pool.
pub fn count(board: &Board, allowance: &Allowance) -> Work<Count> {
    if !has_room(board) {
        Ok(Count::default())
    } else if board.is_empty() {
        empty::count(board.size(), board.stars(), board.size() / 2, allowance)
    } else {
        rows::count(board, allowance).map(Count::from)
    }
}

/// For each cell, row by row, the solutions with a star on it.
pub fn per_cell(board: &Board, allowance: &Allowance) -> Work<Vec<Count>> {
    let cells =
        if has_room(board) { rows::per_cell(board, allowance)? } else { vec![0; board.size().pow(2)] };
    Ok(cells.into_iter().map(Count::from).collect())
}

/// The stars of two neighbouring rows stand in different columns, with a gap after each but the last. That also
/// keeps the stars to 8, which a [`tally::Tally`] can hold.
fn has_room(board: &Board) -> bool {
    4 * board.stars() <= board.size() + 1
}

fn too_many_ways(bits: u32) -> Error {
    Error::machine(format!("the sweep needs counters of more than {bits} bits for this board"))
}
