//! Feeds one queue of units to the workers of several devices, and survives the loss of any.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::Duration;

use super::assignment::Assignment;
use super::ledger::Record;
use crate::engine::{Effort, Engine, Feed};
use crate::error::{Error, Halt, Result, Work};
use crate::plan::Plan;
use crate::stop::Stop;

const NEWS_EVERY: Duration = Duration::from_millis(50);
/// A device is given up when this many handles in a row fail without finishing a unit.
const MOST_FAILURES: u32 = 3;

/// What has happened since the last news.
#[derive(Default)]
pub struct News {
    pub finished: Vec<Record>,
    /// Spot checks of units that are in this news or an earlier one.
    pub recounts: Vec<Record>,
    pub effort: Effort,
    pub notes: Vec<String>,
}

/// Counts `units`, each exactly once, until all are done or `stop` is requested. `hear` runs on this thread.
pub fn count(
    assignments: &[Assignment],
    plan: &Plan,
    units: Vec<u32>,
    stop: &Stop,
    hear: &mut dyn FnMut(News) -> Result<()>,
) -> Result<()> {
    let dispatcher = Dispatcher::new(plan, units, stop.child());
    let mut working: Vec<&Assignment> = assignments.iter().collect();
    // A device that fails late returns units to the queue after the others have ended, so they start again.
    while dispatcher.has_work() {
        let failures = dispatcher.run_devices(&working, hear)?;
        let is_given_up = |index| failures.iter().any(|(failed, _)| *failed == index);
        working =
            (0..working.len()).filter(|&index| !is_given_up(index)).map(|index| working[index]).collect();
        let is_stranded = working.is_empty() && dispatcher.waiting() > 0;
        if let (true, Some((_, error))) = (is_stranded, failures.into_iter().next_back()) {
            return Err(error);
        }
    }
    Ok(())
}

pub struct Dispatcher<'a> {
    pub plan: &'a Plan,
    pub stop: Stop,
    /// How many units the queue began with.
    pub units: usize,
    queue: Mutex<VecDeque<u32>>,
    news: Mutex<News>,
}

/// A part of one device's work, after which it pauses.
pub struct Stretch<'a> {
    /// Once this is true, the workers take no more units and finish those that they hold.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
    pub finished: Mutex<Vec<Record>>,
}

impl<'a> Dispatcher<'a> {
    pub fn new(plan: &'a Plan, units: Vec<u32>, stop: Stop) -> Self {
        Self { plan, stop, units: units.len(), queue: Mutex::new(units.into()), news: Mutex::default() }
    }

    /// The units that no worker has taken.
    pub fn waiting(&self) -> usize {
        lock(&self.queue).len()
    }

    pub fn has_work(&self) -> bool {
        self.waiting() > 0 && !self.stop.is_requested()
    }

    pub fn news(&self) -> MutexGuard<'_, News> {
        lock(&self.news)
    }

    /// Runs each device on a thread until it finds the queue empty. Returns the indices of those given up.
    fn run_devices(
        &self,
        assignments: &[&Assignment],
        hear: &mut dyn FnMut(News) -> Result<()>,
    ) -> Result<Vec<(usize, Error)>> {
        let run = |assignment: &Assignment| match &assignment.spot_checks {
            Some(spot_checks) => spot_checks.count(self, assignment),
            None => self.run_device(assignment, None),
        };
        thread::scope(|scope| {
            let (sender, ends) = mpsc::channel();
            let mut heard = Ok(());
            for (index, &assignment) in assignments.iter().enumerate() {
                let sender = sender.clone();
                let spawned = thread::Builder::new()
                    .spawn_scoped(scope, move || drop(sender.send((index, run(assignment)))))
                    .map_err(|error| Error::machine(format!("cannot start a thread: {error}")));
                heard = heard.and(spawned.map(drop));
            }
            drop(sender);
            let mut failures = Vec::new();
            loop {
                if heard.is_err() {
                    self.stop.request();
                }
                let end = ends.recv_timeout(NEWS_EVERY);
                if let Ok((index, Err(error))) = &end {
                    failures.push((*index, error.clone()));
                    if failures.len() < assignments.len() {
                        self.news().notes.push(format!("{error}; its work goes to the other devices"));
                    }
                }
                heard = heard.and_then(|()| self.pass_on_news(hear));
                if matches!(end, Err(mpsc::RecvTimeoutError::Disconnected)) {
                    return heard.map(|()| failures);
                }
            }
        })
    }

    fn pass_on_news(&self, hear: &mut dyn FnMut(News) -> Result<()>) -> Result<()> {
        let news = std::mem::take(&mut *self.news());
        // The scope waits for the workers, so a panic would otherwise wait for the whole count.
        catch_unwind(AssertUnwindSafe(|| hear(news))).unwrap_or_else(|panic| {
            self.stop.request();
            resume_unwind(panic)
        })
    }

    /// Keeps one device at work, on fresh handles if it fails, until the queue is empty or the stretch is over.
    pub fn run_device(&self, assignment: &Assignment, stretch: Option<&Stretch>) -> Result<()> {
        let mut failures = 0;
        loop {
            let mut finished = 0;
            let outcome = (assignment.engine.ready(self.plan, assignment.kernel))
                .and_then(|engine| self.run_workers(assignment, &*engine, stretch, failures, &mut finished));
            let Err(Halt::Failed(error)) = outcome else { return Ok(()) };
            assignment.engine.close();
            let error = assignment.engine.blame(&error);
            failures = if finished > 0 { 1 } else { failures + 1 };
            if failures == MOST_FAILURES {
                return Err(error);
            }
            self.news().notes.push(format!("{error}; its unfinished work is redone, on a fresh handle"));
        }
    }

    fn run_workers(
        &self,
        assignment: &Assignment,
        engine: &dyn Engine,
        stretch: Option<&Stretch>,
        failures: u32,
        finished: &mut usize,
    ) -> Work<()> {
        // No device tells how much memory it has free, so after a failure ask for less.
        let least = *engine.memory(self.plan, assignment.kernel).start();
        let memory = (assignment.memory_per_worker >> (2 * failures)).max(least);
        let stop = &self.stop.child();
        let work = || {
            let (held, finished) = Default::default();
            let mut feed = WorkerFeed { dispatcher: self, assignment, stretch, stop, held, finished };
            (feed.run(engine, memory), feed.finished)
        };
        let workers = assignment.workers.min(self.waiting());
        thread::scope(|scope| {
            // A thread that cannot be had only makes the count slower.
            let others: Vec<_> =
                (1..workers).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
            let mut worst = Ok(());
            for (outcome, units) in
                [work()].into_iter().chain(others.into_iter().filter_map(|other| other.join().ok()))
            {
                *finished += units;
                if !matches!(worst, Err(Halt::Failed(_))) && outcome.is_err() {
                    worst = outcome;
                }
            }
            worst
        })
    }
}

/// One worker's end of the queue.
struct WorkerFeed<'a> {
    dispatcher: &'a Dispatcher<'a>,
    assignment: &'a Assignment,
    stretch: Option<&'a Stretch<'a>>,
    /// Shared by the workers of one device, so that when one fails, all end.
    stop: &'a Stop,
    held: VecDeque<u32>,
    finished: usize,
}

impl WorkerFeed<'_> {
    /// Lets the engine work, and returns to the queue whatever it leaves unfinished.
    fn run(&mut self, engine: &dyn Engine, memory: u64) -> Work<()> {
        let (plan, kernel) = (self.dispatcher.plan, self.assignment.kernel);
        let outcome = match catch_unwind(AssertUnwindSafe(|| engine.work(plan, kernel, memory, self))) {
            Err(_) => Err(Error::machine("its worker crashed").into()),
            // Taking the same units again and again would never end.
            Ok(Ok(())) if !self.held.is_empty() && !self.stop.is_requested() => {
                Err(Error::machine("its worker left units unfinished").into())
            }
            Ok(outcome) => outcome,
        };
        if outcome.is_err() {
            self.stop.request();
        }
        lock(&self.dispatcher.queue).extend(self.held.drain(..));
        outcome
    }
}

impl Feed for WorkerFeed<'_> {
    fn take(&mut self) -> Option<u32> {
        if self.stop.is_requested() || self.stretch.is_some_and(|stretch| (stretch.is_over)()) {
            return None;
        }
        let unit = lock(&self.dispatcher.queue).pop_front()?;
        self.held.push_back(unit);
        Some(unit)
    }

    fn finish(&mut self, unit: u32, subtotal: u128) {
        assert_eq!(self.held.front(), Some(&unit), "a worker finishes its units in the order it took them");
        self.held.pop_front();
        self.finished += 1;
        let record = Record::now(unit, subtotal, &self.assignment.author);
        if let Some(stretch) = self.stretch {
            lock(&stretch.finished).push(record.clone());
        }
        self.dispatcher.news().finished.push(record);
    }

    fn spend(&mut self, effort: Effort) {
        self.dispatcher.news().effort += effort;
    }

    fn stop(&self) -> &Stop {
        self.stop
    }
}

/// No lock in a run is held across a step that could leave its data half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}
