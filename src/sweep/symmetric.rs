//! The solutions of an empty classic board that a half turn, or a quarter turn, leaves unchanged.
//!
//! Their queens come in rings of two, or four, which the turn moves round. An odd board has one more at its centre.

use rayon::prelude::*;

use crate::bits;
use crate::board::Cell;
use crate::error::Work;
use crate::stop::Stop;

/// The rows whose choices are spread over the threads of the current rayon pool.
const PARALLEL_ROWS: usize = 3;

/// Those that a half turn leaves unchanged, then a quarter turn. `progress` hears the share that is done.
pub fn count(size: usize, stop: &Stop, progress: &mut dyn FnMut(f64)) -> Work<[u128; 2]> {
    let mut centre = Taken::default();
    if size % 2 == 1 {
        centre.place(Cell::new(size / 2, size / 2), size);
    }
    let mut counts = [u128::from(size == 1); 2];
    // Mirror images pair those with the first row's queen on the left with those that have it on the right.
    for column in 0..size / 2 {
        for (count, ring) in counts.iter_mut().zip([2, 4]) {
            *count += 2 * with_ring(centre, Cell::new(0, column), ring, size, stop)?;
        }
        progress((column + 1) as f64 / (size / 2) as f64);
    }
    Ok(counts)
}

/// The solutions that add to `taken` a ring of `ring` queens through `first`, and more such rings.
fn with_ring(mut taken: Taken, first: Cell, ring: usize, size: usize, stop: &Stop) -> Work<u128> {
    let quarter_turn = |cell: &Cell| Some(Cell::new(cell.column, size - 1 - cell.row));
    if !std::iter::successors(Some(first), quarter_turn)
        .take(4)
        .step_by(4 / ring)
        .all(|it| taken.place(it, size))
    {
        return Ok(0);
    }
    let Some(row) = bits::members(bits::first(size) & !taken.rows).next() else { return Ok(1) };
    if row + 6 < size / 2 {
        stop.check()?;
    }
    let through = |column| with_ring(taken, Cell::new(row, column), ring, size, stop);
    let columns = bits::members(taken.open(row, size));
    if row < PARALLEL_ROWS {
        Vec::from_iter(columns).into_par_iter().map(through).sum()
    } else {
        columns.map(through).sum()
    }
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
