//! A fan in the words of `shaders/bulk.wgsl`, and the ways to cut one that is too large for the device.

use bytemuck::{Pod, Zeroable};

use crate::bits;
use crate::plan::row_sets::{End, Fan, Row};

/// The most columns of one parity.
pub const COLUMNS: usize = 16;

/// The shader's `Row`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RowRecord {
    pub rising: u32,
    pub falling: u32,
    pub open: u32,
    pub counters: u32,
}

impl From<&Row> for RowRecord {
    fn from(row: &Row) -> Self {
        let [_, rising, falling] = row.shifts();
        Self { rising, falling, open: row.open, counters: 0 }
    }
}

/// The shader's `TallyPlace`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TallyPlace {
    pub start: u32,
    pub first_set: u32,
    pub sets: u32,
    pub flip: u32,
}

#[derive(Clone)]
pub struct Job {
    pub first_rows: Vec<RowRecord>,
    pub later_rows: Vec<RowRecord>,
    /// The odd columns that the first rows fill.
    pub odd_columns: u32,
    /// How many even columns there are.
    pub even_columns: usize,
    /// Each has at least two rows.
    pub ends: Vec<End>,
    /// That of slot 0. The others follow it.
    pub tally: TallyPlace,
}

impl Job {
    pub fn new(fan: Fan, even_columns: usize, tally: TallyPlace) -> Self {
        let records = |rows: &[Row]| rows.iter().map(RowRecord::from).collect();
        let mut job = Self {
            odd_columns: fan.first_rows.iter().fold(0, |columns, row| columns | row.open),
            first_rows: records(&fan.first_rows),
            later_rows: records(&fan.later_rows),
            even_columns,
            ends: fan.ends,
            tally,
        };
        // The shader always ends with two rows. Only a small board has a colour with fewer, and there the last
        // columns and diagonals are unused. So made-up rows with one such square each spare the shader a case.
        for column in (COLUMNS - 2..COLUMNS).skip(job.rows_per_end()) {
            job.ends.iter_mut().for_each(|end| end.rows |= 1 << job.later_rows.len());
            job.later_rows.push(RowRecord { rising: 16, falling: 16, open: 1 << column, counters: 0 });
            (job.even_columns, job.tally.flip) = (COLUMNS, job.tally.flip ^ 1 << column);
        }
        job
    }

    pub fn rows_per_end(&self) -> usize {
        self.ends[0].rows.count_ones() as usize
    }

    /// How many of its first ends to take where `most` fit. Ends that share all their buckets stay together.
    pub fn whole_branches(&self, most: usize) -> usize {
        let shared_rows = |end: &End| end.rows ^ end.after(self.rows_per_end() - 2);
        let is_border = |&count: &usize| {
            self.ends.get(count).map(shared_rows) != Some(shared_rows(&self.ends[count - 1]))
        };
        (1..=most.min(self.ends.len())).rfind(is_border).unwrap_or(0)
    }

    /// Keeps the first `count` ends, and returns a job with the others.
    pub fn split_off(&mut self, count: usize) -> Self {
        let later = self.ends.split_off(count);
        Self { ends: later, ..self.clone() }
    }

    /// For a job with one end: gives half the open squares of one row to a second job, if any row has several.
    pub fn halve(&mut self) -> Option<Self> {
        let mut other = self.clone();
        let is_used = |index: &usize| self.ends[0].rows >> index & 1 == 1;
        let later = self.later_rows.iter_mut().zip(&mut other.later_rows).enumerate();
        let later = later.filter(|(index, _)| is_used(index)).map(|(_, rows)| rows);
        let mut rows = self.first_rows.iter_mut().zip(&mut other.first_rows).chain(later);
        let (own, others) = rows.find(|(row, _)| row.open.count_ones() > 1)?;
        own.open = bits::members(own.open).step_by(2).map(|column| 1 << column).sum();
        others.open ^= own.open;
        Some(other)
    }
}
