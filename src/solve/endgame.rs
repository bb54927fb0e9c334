//! The last few rows, by plain backtracking: there, reasoning costs more than trying everything.

use std::collections::VecDeque;

use crate::bits;
use crate::board::logic::{Layout, Partial};
use crate::board::{Cell, MAX_SIZE};

/// The most rows that are left to the endgame, which thus finds at most 6! solutions at a time.
pub const ROWS: usize = 6;

/// The column of each row's queen.
pub type Columns = [u8; MAX_SIZE];

/// Appends every completion of `partial`, sorted. It has at most [`ROWS`] queens left.
pub fn complete(layout: &Layout, partial: &Partial, found: &mut VecDeque<Columns>) {
    let (mut rows, mut open) = ([0; ROWS], [0; ROWS]);
    for (index, row) in partial.unfilled_rows().enumerate() {
        (rows[index], open[index]) = (row, partial.open[row]);
    }
    let columns = partial.open.map(|columns| columns.trailing_zeros() as u8);
    Endgame { layout, columns, found }.fill(&rows[..partial.queens_left()], &open);
}

struct Endgame<'a> {
    layout: &'a Layout,
    columns: Columns,
    found: &'a mut VecDeque<Columns>,
}

impl Endgame<'_> {
    /// `open[i]` holds the open columns of `rows[i]`.
    fn fill(&mut self, rows: &[usize], open: &[u32; ROWS]) {
        let Some((&row, later)) = rows.split_first() else {
            return self.found.push_back(self.columns);
        };
        for column in bits::members(open[0]) {
            let mut left = [0; ROWS];
            for ((left, open), &other) in left.iter_mut().zip(&open[1..]).zip(later) {
                *left = open & !self.layout.attacked(Cell::new(row, column), other);
            }
            self.columns[row] = column as u8;
            self.fill(later, &left);
        }
    }
}
