//! Feeds units to engines and adds up: progress, stopping, journals, shards, verification and estimates.

mod assignment;
mod context;
mod contribution;
mod devices;
mod dispatch;
mod distinct;
mod estimate;
mod journal;
mod ledger;
mod memory;
mod merge;
mod options;
mod per_cell;
mod recorder;
mod report;
mod route;
mod sampling;
mod search;
mod spot_check;
mod stars;
mod sweeps;
#[cfg(test)]
mod tests;
mod verify;

pub use contribution::Contribution;
pub use devices::{device_advice, devices};
pub use distinct::Distinct;
pub use estimate::Estimate;
pub use merge::Merged;
pub use options::{DeviceChoice, Method, Options, Shard};
pub use report::{Event, Progress, Report};
pub use verify::Verified;

use std::path::Path;

use crate::board::Board;
use crate::error::Result;
use crate::number::Count;
use crate::stop::Stop;
use context::Context;
use devices::Devices;
use report::Listener;

/// Counts boards. It opens its devices when a board first needs them, and keeps them for the next.
///
/// Each method calls its `listener` on the calling thread, and ends early when `stop` is requested. Being stopped
/// is no error: the result then has no count, only a lower bound.
pub struct Counter {
    options: Options,
    devices: Devices,
}

impl Default for Counter {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl std::fmt::Debug for Counter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Counter").field(&self.options).finish()
    }
}

impl Counter {
    /// A counter with these settings. They are checked against each board as it is counted.
    pub fn new(options: Options) -> Self {
        Self { devices: Devices::new(&options.devices, options.threads), options }
    }

    /// Counts the solutions of `board`. The answer is [`Report::whole_count`].
    pub fn count(&self, board: &Board, stop: &Stop, mut listener: impl FnMut(Event)) -> Result<Report> {
        route::count(&mut self.context(stop, &mut listener)?, board)
    }

    /// Counts the solutions with a piece on each cell, in reading order. The report is that of the whole board;
    /// where it has no count, the cells' numbers are lower bounds too.
    pub fn count_per_cell(
        &self,
        board: &Board,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<(Vec<Count>, Report)> {
        per_cell::count(&mut self.context(stop, &mut listener)?, board)
    }

    /// Counts the solutions of an empty classic board up to rotation and reflection.
    pub fn count_distinct(
        &self,
        board: &Board,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Report> {
        distinct::count(&mut self.context(stop, &mut listener)?, board)
    }

    /// Samples the work of [`count`](Self::count) on its devices, for ten seconds at most. It neither reads nor writes
    /// a journal. `None` if it was stopped.
    pub fn estimate(
        &self,
        board: &Board,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Option<Estimate>> {
        estimate::estimate(&mut self.context(stop, &mut listener)?, board)
    }

    /// Adds up journals of one count, which it only reads. A unit counts once however often it appears, and two
    /// records that disagree are an error. [`Options::verify`] audits the result.
    pub fn merge(
        &self,
        journals: &[impl AsRef<Path>],
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Merged> {
        merge::merge(&mut self.context(stop, &mut listener)?, &paths(journals))
    }

    /// The solutions up to rotation and reflection, for the merged count of an empty classic board. `None` if that
    /// count is unfinished, or if this was stopped.
    pub fn distinct_of(
        &self,
        merged: &Merged,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Option<Distinct>> {
        distinct::of_count(&mut self.context(stop, &mut listener)?, &merged.board, merged.count.as_ref())
    }

    /// Recounts the units that `journals` hold, by other code than counted them. A mismatch is an error.
    ///
    /// The recounts go into [`Options::journal`], from which a later call goes on, and which
    /// [`merge`](Self::merge) reads beside the others. [`Options::verify`], [`Options::seed`] and
    /// [`Options::shard`] choose the units; by default, all.
    pub fn verify(
        &self,
        journals: &[impl AsRef<Path>],
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Verified> {
        verify::into_journal(&mut self.context(stop, &mut listener)?, &paths(journals))
    }

    fn context<'a>(&'a self, stop: &'a Stop, listener: Listener<'a>) -> Result<Context<'a>> {
        self.options.check()?;
        Ok(Context { options: &self.options, devices: &self.devices, stop, listener })
    }
}

fn paths(journals: &[impl AsRef<Path>]) -> Vec<&Path> {
    journals.iter().map(AsRef::as_ref).collect()
}
