//! The last rows, by plain backtracking: there, reasoning costs more than trying everything.
//!
//! How many rows that holds for depends on the board, so the endgame takes on more while it finishes
//! well within its budget, and fewer when it runs out. The budget also bounds the solutions held at a time.

use std::collections::VecDeque;

use crate::bits;
use crate::board::{Cell, Family, MAX_SIZE};
use crate::logic::{BoardMasks, CellSet, Partial, without};

/// The placements that one endgame may try.
const BUDGET: u32 = 8192;
/// This many rows never exhaust the budget.
const FEWEST_ROWS: usize = 6;
/// It takes on another row after this many endgames running that each spent little.
const EASY_RUN: u32 = 32;
const LITTLE: u32 = BUDGET / 8;

/// The column of each row's queen.
pub type Columns = [u8; MAX_SIZE];

#[derive(Debug)]
pub struct Endgame {
    rows: usize,
    easy_run: u32,
    fixed: Option<Family>,
}

impl Endgame {
    pub fn new(fixed: Option<Family>) -> Self {
        Self { rows: FEWEST_ROWS, easy_run: 0, fixed }
    }

    /// Fills the empty `found` with every completion of `partial`. Returns false if that is too much work.
    pub fn complete(&mut self, masks: &BoardMasks, partial: &Partial, found: &mut VecDeque<Columns>) -> bool {
        let left = partial.pieces_left();
        // It fills rows, which would upset an order by regions.
        if left > if self.fixed == Some(Family::Region) { 0 } else { self.rows } {
            return false;
        }
        let columns = partial.pieces.map(|columns| columns.trailing_zeros() as u8);
        let mut game = Game { masks, is_sorted: self.fixed.is_some(), columns, budget: BUDGET, found };
        let is_complete = game.fill(partial.unfilled(Family::Row).members, &partial.open).is_some();
        self.easy_run = if BUDGET - game.budget < LITTLE { self.easy_run + 1 } else { 0 };
        if !is_complete {
            found.clear();
            self.rows = left - 1;
        } else if self.easy_run == EASY_RUN {
            (self.rows, self.easy_run) = (masks.size.min(self.rows + 1), 0);
        }
        is_complete
    }
}

struct Game<'a> {
    masks: &'a BoardMasks,
    is_sorted: bool,
    columns: Columns,
    budget: u32,
    found: &'a mut VecDeque<Columns>,
}

impl Game<'_> {
    /// `None` when the budget runs out.
    fn fill(&mut self, rows: u32, open: &CellSet) -> Option<()> {
        if rows == 0 {
            self.found.push_back(self.columns);
            return Some(());
        }
        let row = self.next_row(rows, open);
        let later = rows & !(1 << row);
        for column in bits::members(open[row]) {
            self.budget = self.budget.checked_sub(1)?;
            self.columns[row] = column as u8;
            let closed = self.masks.closed_by(Cell::new(row, column), |family| family != Family::Row);
            if later.is_power_of_two() {
                let last = later.trailing_zeros() as usize;
                self.finish(last, open[last] & !closed[last]);
            } else {
                self.fill(later, &without(*open, &closed))?;
            }
        }
        Some(())
    }

    /// The last row has one column left, open or not.
    #[inline]
    fn finish(&mut self, row: usize, open: u32) {
        if open != 0 {
            self.columns[row] = open.trailing_zeros() as u8;
            self.found.push_back(self.columns);
        }
    }

    /// The row with the fewest open cells; in a sorted search the first, unless one has none.
    #[inline]
    fn next_row(&self, rows: u32, open: &CellSet) -> usize {
        let most = if self.is_sorted { 1 } else { u32::MAX };
        let mut least_rank = usize::MAX;
        for row in bits::members(rows) {
            least_rank = least_rank.min(open[row].count_ones().min(most) as usize * MAX_SIZE + row);
        }
        least_rank % MAX_SIZE
    }
}
