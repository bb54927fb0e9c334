//! What every step of a count has at hand: the options, the devices, the token that stops it, and whom to tell.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::devices::Devices;
use super::report::Listener;
use super::{Event, Method, Options, Progress, Report, memory};
use crate::error::{Error, Result, Work};
use crate::plan::Budget;
use crate::stop::Stop;

/// The least time between two reports of progress.
const QUIET: Duration = Duration::from_millis(50);

pub struct Context<'a> {
    pub options: &'a Options,
    pub devices: &'a Devices,
    pub stop: &'a Stop,
    pub listener: Listener<'a>,
}

impl Context<'_> {
    pub fn tell(&mut self, event: Event) {
        (self.listener)(event);
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.tell(Event::Note(note.into()));
    }

    pub fn memory_cap(&self) -> u64 {
        self.options.max_memory.unwrap_or_else(memory::default_cap)
    }

    /// Begins work that leaves an engine nothing to search. A device that was asked for must still exist.
    pub fn start_on_cpu(&mut self, method: Method) -> Result<Report> {
        self.devices.chosen()?;
        let report = Report::new(method, self.devices.cpu()?.device);
        self.tell(Event::Started { method, devices: report.devices.clone() });
        Ok(report)
    }

    /// Runs a job of the CPU stage within the memory cap, and passes on its progress.
    pub fn planning<T>(&mut self, job: impl FnOnce(&mut Budget) -> Work<T>) -> Work<T> {
        let (memory, stop) = (self.memory_cap(), self.stop);
        let (started, mut told) = (Instant::now(), Duration::ZERO);
        let mut progress = |share, _| {
            if started.elapsed() > told + QUIET {
                told = started.elapsed();
                self.tell(Event::Progress(Progress::new("planning", share, told)));
            }
        };
        job(&mut Budget { memory, stop, progress: &mut progress })
    }

    /// Runs `job` on a rayon pool of as many threads as were asked for, and passes on the shares of its work that
    /// it tells.
    pub fn on_pool<T: Send>(
        &mut self,
        job: impl FnOnce(&(dyn Fn(f64) + Sync)) -> Result<T> + Send,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.devices.threads).build();
        let pool = pool.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))?;
        let ((sender, shares), started, mut outcome) = (mpsc::channel(), Instant::now(), None);
        pool.in_place_scope(|scope| {
            scope.spawn(|_| outcome = Some(job(&move |share| sender.send(share).unwrap_or(()))));
            let mut told = Duration::ZERO;
            for share in shares {
                if started.elapsed() > told + QUIET {
                    told = started.elapsed();
                    self.tell(Event::Progress(Progress::new("counting", share, told)));
                }
            }
        });
        outcome.expect("a scope waits for its job")
    }
}
