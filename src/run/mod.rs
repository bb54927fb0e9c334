//! Feeds units to engines and adds up: progress, stopping, journals, shards, verification and estimates.

mod crew;
mod devices;
mod distinct;
mod estimate;
mod journal;
mod ledger;
mod memory;
mod merge;
mod method;
mod options;
mod per_cell;
mod pool;
mod report;
mod search;
mod tally;
#[cfg(test)]
mod tests;
mod verify;

pub use devices::{device_advice, devices};
pub use estimate::Estimate;
pub use merge::Merged;
pub use options::{DeviceChoice, Method, Options, Shard};
pub use report::{Event, Progress, Report};

use std::time::Instant;

use crate::board::Board;
use crate::error::Result;
use crate::stop::Stop;
use crate::sweep::{formula, kings};
use devices::Devices;
use method::Route;
use report::Listener;

/// Counts boards. It opens its devices when a board first needs them, and keeps them for the next.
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

    /// Counts the solutions of `board`. `listener` is called on this thread. Being stopped is no error: the report
    /// then has no count, only a lower bound.
    pub fn count(&self, board: &Board, stop: &Stop, mut listener: impl FnMut(Event)) -> Result<Report> {
        self.check_options(board)?;
        let report = self.count_part(board, stop, &mut listener)?;
        if report.items == 0
            && let Some(reason) = board.obstruction()
        {
            listener(Event::Note(format!("no solution, since {reason}")));
        }
        Ok(report)
    }

    /// Counts a board whose options have been checked.
    fn count_part(&self, board: &Board, stop: &Stop, listener: Listener) -> Result<Report> {
        let started = Instant::now();
        let (mut report, count) = match self.route(board) {
            Route::Search(request) => return self.search(board, request, stop, listener),
            Route::Formula => {
                (self.start_on_cpu(Method::Formula, listener)?, Some(formula::count(board.size()).into()))
            }
            Route::Kings => {
                let (report, memory) = (self.start_on_cpu(Method::Sweep, listener)?, self.memory_cap());
                (report, self.on_pool(listener, |progress| kings::count(board, memory, stop, progress))?)
            }
        };
        let is_complete = count.is_some();
        report.set_count(count.unwrap_or_default(), is_complete);
        report.engine_time = started.elapsed();
        Ok(report)
    }

    /// Begins work that leaves an engine nothing to search. A device that was asked for must still exist.
    fn start_on_cpu(&self, method: Method, listener: Listener) -> Result<Report> {
        self.devices.chosen()?;
        let report = Report::new(method, self.devices.cpu()?.device);
        listener(Event::Started { method, devices: report.devices.clone() });
        Ok(report)
    }

    fn memory_cap(&self) -> u64 {
        self.options.max_memory.unwrap_or_else(memory::default_cap)
    }
}
