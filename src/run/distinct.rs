//! Counts classic solutions up to rotation and reflection.
//!
//! By Burnside's lemma they are the mean, over the eight turns, of the solutions that a turn leaves unchanged.
//! No reflection leaves one unchanged on a board larger than 1×1.

use num_bigint::BigUint;

use super::{Counter, Event, Report};
use crate::bits;
use crate::board::{Board, Cell, Rule};
use crate::error::{Error, Result, Work, unless_stopped};
use crate::number::Count;
use crate::stop::Stop;

impl Counter {
    /// Counts the solutions of an empty classic board up to rotation and reflection.
    pub fn count_distinct(&self, board: &Board, stop: &Stop, listener: impl FnMut(Event)) -> Result<Report> {
        if board.rule() != Rule::Classic || !board.is_empty() {
            return Err(Error::input(
                "distinct solutions are counted for the classic rule on an empty board",
            ));
        }
        self.refuse_journal("distinct solutions")?;
        let mut report = self.count(board, stop, listener)?;
        if board.size() == 1 {
            return Ok(report);
        }
        let unchanged =
            || Ok(unchanged_by(2, board.size(), stop)? + 2 * unchanged_by(4, board.size(), stop)?);
        let unchanged = if report.count.is_some() { unless_stopped(unchanged())? } else { None };
        let sum = &report.at_least.0 + unchanged.unwrap_or(0);
        if unchanged.is_some() && &sum % 8u32 != BigUint::ZERO {
            return Err(Error::machine(
                "the count does not fit the symmetric solutions, so one of them is wrong",
            ));
        }
        report.set_count(Count(sum / 8u32), unchanged.is_some());
        Ok(report)
    }
}

/// The solutions that one of `turns` equal turns leaves unchanged. Their queens come in rings of that many.
fn unchanged_by(turns: usize, size: usize, stop: &Stop) -> Work<u128> {
    let mut taken = Taken::default();
    if size % 2 == 1 {
        taken.place(Cell::new(size / 2, size / 2), size);
    }
    complete(taken, turns, size, stop)
}

fn complete(taken: Taken, turns: usize, size: usize, stop: &Stop) -> Work<u128> {
    let Some(row) = bits::members(bits::first(size) & !taken.rows).next() else { return Ok(1) };
    if row + 6 < size / 2 {
        stop.check()?;
    }
    let quarter_turn = |cell: Cell| Cell::new(cell.column, size - 1 - cell.row);
    let mut found = 0;
    for column in bits::members(taken.open(row, size)) {
        let ring = std::iter::successors(Some(Cell::new(row, column)), |&cell| Some(quarter_turn(cell)));
        let mut next = taken;
        if ring.take(4).step_by(4 / turns).all(|cell| next.place(cell, size)) {
            found += complete(next, turns, size, stop)?;
        }
    }
    Ok(found)
}

#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u32,
    columns: u32,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn open(self, row: usize, size: usize) -> u32 {
        let diagonals = self.rising >> row | self.falling >> (size - 1 - row);
        bits::first(size) & !(self.columns | diagonals as u32)
    }

    /// Whether the cell was free.
    fn place(&mut self, Cell { row, column }: Cell, size: usize) -> bool {
        let was_free = self.rows >> row & 1 == 0 && self.open(row, size) >> column & 1 == 1;
        self.rows |= 1 << row;
        self.columns |= 1 << column;
        self.rising |= 1 << (column + row);
        self.falling |= 1 << (column + size - 1 - row);
        was_free
    }
}
