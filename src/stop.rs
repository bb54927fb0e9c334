//! The token that ends long work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Halt, Work};

/// Asks long work to end early. Clones share one switch, so another thread can throw it.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    /// The switches of the tokens that this one was made from.
    inherited: Vec<Arc<AtomicBool>>,
    own: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    /// A token that stops nothing until [`request`](Self::request) is called.
    pub fn new() -> Self {
        Self::default()
    }

    /// A token that stops when this one does, or `limit` from now. Stopping it leaves this one alone.
    #[must_use]
    pub fn or_after(&self, limit: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(limit)].into_iter().flatten().min();
        Self { deadline, ..self.child() }
    }

    /// Asks all work that holds this token to end.
    pub fn request(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    /// Whether work should end now. It reads the clock, so keep it out of innermost loops.
    pub fn is_requested(&self) -> bool {
        self.inherited.iter().chain([&self.own]).any(|switch| switch.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn check(&self) -> Work<()> {
        if self.is_requested() { Err(Halt::Stopped) } else { Ok(()) }
    }

    pub(crate) fn child(&self) -> Self {
        let inherited = self.inherited.iter().chain([&self.own]).cloned().collect();
        Self { inherited, own: Arc::default(), deadline: self.deadline }
    }
}
