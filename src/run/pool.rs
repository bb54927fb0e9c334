//! Gives the sweep of kings a rayon pool of as many threads as were asked for.

use std::sync::mpsc;
use std::time::Instant;

use super::report::Listener;
use super::{Counter, Event, Progress};
use crate::error::{Error, Result};

impl Counter {
    /// Runs `job` on the pool. The shares of its work that it tells reach `listener` on this thread.
    pub(super) fn on_pool<T: Send>(
        &self,
        listener: Listener,
        job: impl FnOnce(&mut dyn FnMut(f64)) -> Result<T> + Send,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.devices.threads).build();
        let pool = pool.map_err(|error| Error::machine(format!("cannot start a thread: {error}")))?;
        let ((sender, shares), started, mut outcome) = (mpsc::channel(), Instant::now(), None);
        pool.in_place_scope(|scope| {
            scope.spawn(|_| outcome = Some(job(&mut move |share| sender.send(share).unwrap_or(()))));
            for share in shares {
                listener(Event::Progress(Progress::new("counting", share, started.elapsed())));
            }
        });
        outcome.expect("a scope waits for its job")
    }
}
