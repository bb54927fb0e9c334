//! Counts kings, row by row on the CPU. They have no column rule, so they share no kernel with queens.
//!
//! Placements that agree in their last row and in their number of kings are merged ([`table`]). The counts
//! reach 200 bits, so the sweep runs once for each of a few moduli, in one word a count ([`modulus`]).
//! Large tables are swept by the threads of the current rayon pool.

mod modulus;
mod table;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::board::Board;
use crate::error::{Error, Result, Work, unless_stopped};
use crate::number::Count;
use crate::stop::Stop;
use modulus::Modulus;
use table::Table;

/// What is left to do once the given kings stand.
struct Task {
    /// For each row, the cells that may take one more king.
    open: Vec<u32>,
    kings: usize,
    moduli: Vec<Modulus>,
}

impl Task {
    fn new(board: &Board) -> Self {
        let mut open: Vec<u32> = (0..board.size()).map(|row| board.open_columns(row)).collect();
        board.given().iter().for_each(|cell| open[cell.row] &= !(1 << cell.column));
        let cells = open.iter().map(|row| row.count_ones() as usize).sum();
        // With too many kings given there is no solution, and no modulus to sweep for.
        let kings = board.size().checked_sub(board.given().len());
        let moduli = kings.map_or_else(Vec::new, |kings| Modulus::enough_to_choose(cells, kings));
        Self { open, kings: kings.unwrap_or(0), moduli }
    }

    fn size(&self) -> usize {
        self.open.len()
    }

    fn table_bytes(&self) -> u64 {
        if self.moduli.is_empty() { 0 } else { Table::bytes(self.size(), self.kings) }
    }

    fn require_memory(&self, tables: u64, max_memory: u64) -> Result<()> {
        let needed = tables * self.table_bytes();
        if needed <= max_memory {
            return Ok(());
        }
        Err(Error::memory(&format!("counting kings on {0}×{0}", self.size()), needed as f64, max_memory))
    }
}

/// The bytes that [`count`] holds.
pub fn memory_needed(board: &Board) -> u64 {
    Task::new(board).table_bytes()
}

/// About how many additions [`count`] makes.
pub fn work(board: &Board) -> u64 {
    let task = Task::new(board);
    let size = task.size() as u64;
    // Each cell adds to the patterns that have a king there, a little over a quarter of all.
    task.moduli.len() as u64 * size * (size + 1) * task.table_bytes() / 8 / 4
}

/// The number of solutions, or `None` if stopped. `progress` hears the share done after each row.
pub fn count(
    board: &Board,
    max_memory: u64,
    stop: &Stop,
    progress: &mut dyn FnMut(f64),
) -> Result<Option<Count>> {
    let task = Task::new(board);
    task.require_memory(1, max_memory)?;
    let sweep = |(pass, &modulus): (usize, &Modulus)| {
        let mut table = Table::new(&task, modulus, stop)?;
        for row in 0..task.size() {
            table.add_row(row)?;
            progress((pass * task.size() + row + 1) as f64 / (task.moduli.len() * task.size()) as f64);
        }
        Ok(table.total())
    };
    let residues = task.moduli.iter().enumerate().map(sweep).collect::<Work<Vec<u64>>>();
    Ok(unless_stopped(residues)?.map(|residues| modulus::combine(&task.moduli, residues)))
}

/// For each cell, row by row, the solutions with a king on it; or `None` if stopped.
pub fn per_cell(board: &Board, max_memory: u64, stop: &Stop) -> Result<Option<Vec<Count>>> {
    let (task, size) = (Task::new(board), board.size());
    task.require_memory(2 + u64::from(size.next_power_of_two().ilog2()), max_memory)?;
    let sweep = |&modulus: &Modulus| {
        let mut meeting = Meeting { above: Table::new(&task, modulus, stop)?, cells: Vec::new(), total: 0 };
        let mut below = Table::new(&task, modulus, stop)?;
        below.add_row(size - 1)?;
        meeting.visit(0..size, below)?;
        board.given().iter().for_each(|cell| meeting.cells[cell.row * size + cell.column] = meeting.total);
        Ok(meeting.cells)
    };
    let Some(passes) = unless_stopped(task.moduli.iter().map(sweep).collect::<Work<Vec<_>>>())? else {
        return Ok(None);
    };
    let cell = |index: usize| modulus::combine(&task.moduli, passes.iter().map(|cells| cells[index]));
    Ok(Some((0..size * size).map(cell).collect()))
}

/// A sweep from the top, which meets a sweep from the bottom in each row.
struct Meeting<'a> {
    above: Table<'a>,
    /// The solutions through each cell of the rows met so far.
    cells: Vec<u64>,
    total: u64,
}

impl<'a> Meeting<'a> {
    /// Meets in each of `rows`, given the table that has come up to the last of them. The tables from below
    /// are needed in the reverse of their order, so they are made again from log N copies rather than kept.
    fn visit(&mut self, rows: Range<usize>, below: Table<'a>) -> Work<()> {
        if rows.len() == 1 {
            self.above.add_row(rows.start)?;
            let (total, columns) = self.above.meet(&below, rows.start)?;
            self.total = total;
            self.cells.extend(columns);
            return Ok(());
        }
        let middle = rows.start + rows.len() / 2;
        let mut higher = below.try_clone()?;
        (middle - 1..rows.end - 1).rev().try_for_each(|row| higher.add_row(row))?;
        self.visit(rows.start..middle, higher)?;
        self.visit(middle..rows.end, below)
    }
}
