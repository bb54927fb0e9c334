//! The placements so far, counted by their frontier and by the kings that lie behind it.
//!
//! The frontier is a pattern of N+1 slots: the new row's cells so far, then the old row's from one cell back.
//! No two neighbouring slots hold a king, so there are Fibonacci many patterns. They lie in rising order:
//! first those with the top slot empty, then those with a king in it and none in the slot below.
//!
//! A step puts a new cell in the slot of the old cell that it touches at a corner. It works in place, on each
//! pair of patterns that differ in that slot alone. With x for one more king behind the frontier:
//!
//! ```text
//! empty′ = empty + x · taken
//! taken′ = empty, or 0 if the cell is closed or the old cell at its other corner holds a king
//! ```
//!
//! Rows are swept rightwards and leftwards in turn, so the spare slot is always where the next row starts.
//! As in a fast Fourier transform, the lower slots' steps stay within each part of the table, and recursion
//! keeps them in the cache.

use super::Task;
use super::modulus::Modulus;
use crate::bits;
use crate::board::MAX_SIZE;
use crate::error::{Error, Work};
use crate::stop::Stop;

/// Parts of at least this many counts are worth a thread and a look at the clock.
const LARGE_PART: usize = 1 << 18;

/// How many patterns there are in each number of slots.
const PATTERNS: [usize; MAX_SIZE + 2] = {
    let mut patterns = [1; MAX_SIZE + 2];
    patterns[1] = 2;
    let mut slots = 2;
    while slots < patterns.len() {
        patterns[slots] = patterns[slots - 1] + patterns[slots - 2];
        slots += 1;
    }
    patterns
};

/// Every pattern in which no two kings are neighbours, rising.
fn patterns() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0u64), |&pattern| Some((pattern + (pattern >> 1) + 1) & !(pattern >> 1)))
}

pub struct Table<'a> {
    task: &'a Task,
    modulus: Modulus,
    stop: &'a Stop,
    /// For each pattern, a count for each number of kings behind it. Counts that would make too many kings
    /// with the pattern's own mean nothing, and are never read.
    counts: Vec<u64>,
}

impl<'a> Table<'a> {
    pub fn bytes(size: usize, kings: usize) -> u64 {
        PATTERNS[size + 1] as u64 * (kings as u64 + 1) * 8
    }

    /// The table before any row, which holds the empty placement.
    pub fn new(task: &'a Task, modulus: Modulus, stop: &'a Stop) -> Work<Self> {
        let length = (task.table_bytes() / 8) as usize;
        let mut counts = reserve(length)?;
        while counts.len() < length {
            stop.check()?;
            counts.resize(length.min(counts.len() + LARGE_PART), 0);
        }
        counts[0] = 1;
        Ok(Self { task, modulus, stop, counts })
    }

    pub fn try_clone(&self) -> Work<Self> {
        let mut counts = reserve(self.counts.len())?;
        for part in self.counts.chunks(LARGE_PART) {
            self.stop.check()?;
            counts.extend_from_slice(part);
        }
        Ok(Self { counts, ..*self })
    }

    /// Extends the placements by `row`, which is next to the row added last.
    pub fn add_row(&mut self, row: usize) -> Work<()> {
        let sweep = Sweep {
            open: u64::from(self.task.open[row]) << first_slot(row),
            rightwards: first_slot(row) == 0,
            width: self.task.kings + 1,
            modulus: self.modulus,
            stop: self.stop,
        };
        sweep.run(&mut self.counts, self.task.size() + 1, 0);
        self.stop.check()
    }

    /// The placements that have all their kings.
    pub fn total(&self) -> u64 {
        self.live()
            .filter_map(|(_, counts)| counts.last())
            .fold(0, |sum, &count| self.modulus.add(sum, count))
    }

    /// Joins two tables that have come to `row` from either side: all solutions, and those through each column.
    pub fn meet(&self, other: &Self, row: usize) -> Work<(u64, Vec<u64>)> {
        let (mut total, mut columns) = (0, vec![0; self.task.size()]);
        for (index, ((pattern, above), (_, below))) in self.live().zip(other.live()).enumerate() {
            if index % LARGE_PART == 0 {
                self.stop.check()?;
            }
            let ways = self.modulus.dot(above.iter().copied().zip(below.iter().rev().copied()));
            total = self.modulus.add(total, ways);
            // Patterns with a king in the spare slot have no ways.
            for column in bits::members((pattern >> first_slot(row)) as u32 & bits::first(columns.len())) {
                columns[column] = self.modulus.add(columns[column], ways);
            }
        }
        Ok((total, columns))
    }

    /// Each pattern with its counts, up to the one that completes the kings.
    fn live(&self) -> impl Iterator<Item = (u64, &[u64])> {
        patterns().zip(self.counts.chunks_exact(self.task.kings + 1)).map(|(pattern, counts)| {
            (pattern, &counts[..counts.len().saturating_sub(pattern.count_ones() as usize)])
        })
    }
}

/// The slot of a row's first column, once the row is swept.
fn first_slot(row: usize) -> usize {
    row % 2
}

fn reserve(length: usize) -> Work<Vec<u64>> {
    let mut counts = Vec::new();
    let refused = |_| Error::machine(format!("there is no memory for a table of {} MiB", length >> 17));
    counts.try_reserve_exact(length).map_err(refused)?;
    Ok(counts)
}

/// The steps of one row.
struct Sweep<'a> {
    /// The slots whose new cell may take a king.
    open: u64,
    rightwards: bool,
    /// The counts that each pattern has.
    width: usize,
    modulus: Modulus,
    stop: &'a Stop,
}

impl Sweep<'_> {
    /// Steps the lowest `slots` slots, in the part of the table where the higher ones are as in `high`.
    fn run(&self, part: &mut [u64], slots: usize, high: u64) {
        let is_large = part.len() >= LARGE_PART;
        if slots == 0 || high.count_ones() as usize >= self.width || (is_large && self.stop.is_requested()) {
            return;
        }
        let top = slots - 1;
        let (empty, taken) = part.split_at_mut(PATTERNS[top] * self.width);
        if !self.rightwards {
            self.step(empty, taken, top, high);
        }
        let mut lower_empty = || self.run(empty, top, high);
        let mut lower_taken = || self.run(taken, top.saturating_sub(1), high | 1 << top);
        if is_large {
            rayon::join(lower_empty, lower_taken);
        } else {
            lower_empty();
            lower_taken();
        }
        if self.rightwards && !(is_large && self.stop.is_requested()) {
            self.step(empty, taken, top, high);
        }
    }

    fn step(&self, empty: &mut [u64], taken: &mut [u64], slot: usize, high: u64) {
        // The pairs that may take a king come first, as the far corner is in `high` or the top slot below.
        let free_pairs = match (self.rightwards, slot) {
            _ if self.open >> slot & 1 == 0 => 0,
            (true, _) if high >> slot >> 2 & 1 == 1 => 0,
            (true, _) => PATTERNS[slot.saturating_sub(1)],
            (false, _) => PATTERNS[slot.saturating_sub(2)],
        };
        // With its last count cleared, no pattern spills into the next, and one loop serves them all.
        let mut last = self.width - 1;
        while let Some(count) = taken.get_mut(last) {
            (*count, last) = (0, last + self.width);
        }
        let mut one_king_fewer = 0;
        for (empty, taken) in empty.iter_mut().zip(taken.iter_mut()) {
            let left_behind = std::mem::replace(&mut one_king_fewer, *taken);
            *taken = *empty;
            *empty = self.modulus.add(*empty, left_behind);
        }
        taken[free_pairs * self.width..].fill(0);
    }
}
