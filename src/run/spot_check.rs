//! Lets a hardware GPU pause now and then to recount some of its own units by other code.
//!
//! The first recount is also a race: where the plan has two kernels, the card goes on with the faster.

#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::assignment::{Assignment, other_kernel};
use super::devices::LazyEngine;
use super::dispatch::{Dispatcher, Stretch, lock};
use super::ledger::Record;
use crate::error::{Error, Result};
use crate::plan::Kernel;
use crate::stop::Stop;

/// Recounts get one part in so many of a card's time.
const PARTS: u32 = 100;
/// How long a card counts between spot checks.
const STRETCH: Duration = Duration::from_secs(300);
/// How long it counts before the race.
const RACE: Duration = Duration::from_secs(2);
/// What is saved up for a unit that was cut off. Smaller steps would waste the first hour's allowance on more cuts.
const LONG_RECOUNT: Duration = Duration::from_secs(24);

/// Tests bring their own, so that hours pass at once.
pub trait Clock: Send + Sync {
    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// A token that stops with `stop`, or `limit` from now.
    fn limit(&self, stop: &Stop, limit: Duration) -> Stop;
}

impl Clock for Instant {
    fn now(&self) -> Duration {
        self.elapsed()
    }

    fn limit(&self, stop: &Stop, limit: Duration) -> Stop {
        stop.or_after(limit)
    }
}

#[derive(Clone)]
pub struct SpotChecks {
    /// It recounts where the card has no other kernel.
    pub cpu: LazyEngine,
    /// Whether the kernel was left open.
    pub may_race: bool,
    pub clock: Arc<dyn Clock>,
}

impl SpotChecks {
    pub fn new(cpu: LazyEngine, may_race: bool) -> Self {
        Self { cpu, may_race, clock: Arc::new(Instant::now()) }
    }

    /// Keeps the card at work until the queue is empty. A recount that disagrees is an error, and gives it up.
    pub fn count(&self, dispatcher: &Dispatcher, assignment: &Assignment) -> Result<()> {
        let other = other_kernel(dispatcher.plan, assignment.kernel);
        let on_card = other.map(|kernel| (assignment.engine.clone(), kernel));
        let mut card = Card {
            dispatcher,
            clock: &*self.clock,
            counting: assignment.clone(),
            recounters: on_card.into_iter().chain([(self.cpu.clone(), assignment.kernel)]).collect(),
            unchecked: Vec::new(),
            counting_time: Duration::ZERO,
            recounting_time: Duration::ZERO,
            time_per_recount: None,
        };
        if self.may_race && other.is_some() {
            card.race()?;
        }
        while dispatcher.has_work() {
            card.count_until(&|elapsed| elapsed >= STRETCH)?;
            card.spot_check()?;
        }
        Ok(())
    }
}

struct Card<'a> {
    dispatcher: &'a Dispatcher<'a>,
    clock: &'a dyn Clock,
    counting: Assignment,
    /// The first recounts. When it fails, the next takes over.
    recounters: Vec<(LazyEngine, Kernel)>,
    /// What the card has finished since the last recount.
    unchecked: Vec<Record>,
    counting_time: Duration,
    recounting_time: Duration,
    /// What a recount should take for a unit, once that is known.
    time_per_recount: Option<Duration>,
}

impl Card<'_> {
    /// Counts a few units, and then the same ones by the other kernel, which gets no more time than the first took.
    fn race(&mut self) -> Result<()> {
        let dispatcher = self.dispatcher;
        let would_last = |times: u32, elapsed: Duration| {
            let (waiting, time_left) = (dispatcher.waiting(), dispatcher.stop.time_left());
            waiting / times as usize >= dispatcher.units - waiting && time_left >= elapsed * times
        };
        // Twice over, since the units in hand must still be finished.
        self.count_until(&|elapsed| {
            elapsed >= STRETCH || (elapsed >= RACE && would_last(2 * PARTS, elapsed))
        })?;
        let (units, took) = (self.unchecked.len(), self.counting_time);
        if units == 0 || !would_last(PARTS, took) {
            return Ok(());
        }
        let Some((recounter, recounted, other_took)) = self.recount(units, took)? else { return Ok(()) };
        if recounted == units && other_took < took {
            let loser = std::mem::replace(&mut self.counting, recounter);
            self.recounters[0].1 = loser.kernel;
            self.time_per_recount = Some(took / units as u32);
        }
        let note = format!("the kernel {} is the faster on {}", self.counting.kernel, self.counting.device());
        dispatcher.news().notes.push(note);
        Ok(())
    }

    fn count_until(&mut self, is_over: &(dyn Fn(Duration) -> bool + Sync)) -> Result<()> {
        let (clock, started) = (self.clock, self.clock.now());
        // Once one worker has been told to pause, all must.
        let has_ended = OnceLock::new();
        let is_over = || {
            has_ended.get().is_some() || (is_over(clock.now() - started) && *has_ended.get_or_init(|| true))
        };
        let stretch = Stretch { is_over: &is_over, finished: Mutex::default() };
        self.dispatcher.run_device(&self.counting, Some(&stretch))?;
        self.counting_time += clock.now() - started;
        self.unchecked.append(&mut lock(&stretch.finished));
        Ok(())
    }

    /// Recounts as many units as the time that has been earned allows. Too little for one is saved up.
    fn spot_check(&mut self) -> Result<()> {
        if self.unchecked.is_empty() || !self.dispatcher.has_work() {
            return Ok(());
        }
        let allowance = (self.counting_time / PARTS).saturating_sub(self.recounting_time);
        // The first check is of one unit, which tells what a recount costs.
        let affordable = self.time_per_recount.map_or(1.0, |each| allowance.div_duration_f64(each));
        if affordable >= 1.0 {
            // Half, since units differ, and one that the allowance cuts off is wasted.
            self.recount(((affordable / 2.0) as usize).clamp(1, self.unchecked.len()), allowance)?;
        }
        Ok(())
    }

    /// Recounts so many unchecked units, drawn at random, within `allowance`. Returns the recounter, the units that
    /// it finished and its time; or nothing if it failed.
    fn recount(
        &mut self,
        units: usize,
        allowance: Duration,
    ) -> Result<Option<(Assignment, usize, Duration)>> {
        let (plan, before_start_up) = (self.dispatcher.plan, self.clock.now());
        let Some((engine, kernel)) = self.recounters.first() else { return Ok(None) };
        fastrand::shuffle(&mut self.unchecked);
        let sample: Vec<Record> = self.unchecked.drain(..).take(units).collect();
        let recounter = Assignment::new(engine, plan, *kernel, self.counting.memory_cap);
        let (started, stop) = (self.clock.now(), self.clock.limit(&self.dispatcher.stop, allowance));
        let recounting = Dispatcher::new(plan, sample.iter().map(|record| record.unit).collect(), stop);
        let outcome =
            recounter.and_then(|recounter| recounting.run_device(&recounter, None).map(|()| recounter));
        let took = self.clock.now() - started;
        self.recounting_time += self.clock.now() - before_start_up;

        let recounts = std::mem::take(&mut recounting.news().finished);
        let recounted = recounts.len();
        self.time_per_recount = match (recounted, units) {
            (0, 1) => Some(LONG_RECOUNT.max(2 * took)),
            (0, _) => None,
            _ => Some(took / recounted as u32),
        };
        self.compare(sample, recounts)?;
        if let Err(error) = &outcome {
            self.dispatcher.news().notes.push(format!("{error}; it makes no more spot checks"));
            self.recounters.remove(0);
            self.time_per_recount = None;
        }
        Ok(outcome.ok().map(|recounter| (recounter, recounted, took)))
    }

    fn compare(&self, mut sample: Vec<Record>, recounts: Vec<Record>) -> Result<()> {
        sample.sort_unstable_by_key(|record| record.unit);
        let first = |unit| &sample[sample.partition_point(|record| record.unit < unit)];
        let wrong = recounts.iter().find(|it| it.subtotal != first(it.unit).subtotal).map(|it| it.unit + 1);
        self.dispatcher.news().recounts.extend(recounts);
        wrong.map_or(Ok(()), |unit| {
            Err(self.counting.engine.blame(&Error::machine(format!("a spot check disagrees on unit {unit}"))))
        })
    }
}
