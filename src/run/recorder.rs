//! Counts units into a ledger and its journal, and tells how far that has got.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::assignment::Assignment;
use super::context::Context;
use super::journal::Journal;
use super::ledger::{Author, Ledger, Record};
use super::{Event, Method, Progress, dispatch};
use crate::engine::Effort;
use crate::error::Result;
use crate::plan::Plan;

pub struct Recorder<'a> {
    pub plan: &'a Plan,
    pub ledger: Ledger,
    pub journal: Option<Journal>,
}

/// One stage's units, and how many were done before it began.
pub struct Stage {
    pub name: &'static str,
    pub units: Vec<u32>,
    pub done_before: usize,
}

/// What a stage did.
pub struct StageOutcome {
    pub effort: Effort,
    pub units_by_author: HashMap<Arc<Author>, usize>,
    pub finished: Vec<u32>,
    pub is_complete: bool,
}

impl Recorder<'_> {
    pub fn count(
        &mut self,
        context: &mut Context,
        assignments: &[Assignment],
        mut stage: Stage,
    ) -> Result<StageOutcome> {
        // In a random order the units done so far are a fair sample, which makes the time left honest.
        fastrand::Rng::with_seed(1).shuffle(&mut stage.units);
        let (mut pace, mut units_by_author) = (Pace::new(self.plan, &stage), HashMap::new());
        let (mut finished, mut spot_checks) = (Vec::new(), Ok(()));
        let counted = dispatch::count(assignments, self.plan, stage.units, context.stop, &mut |news| {
            news.notes.into_iter().for_each(|note| context.note(note));
            for record in &news.finished {
                *units_by_author.entry(record.author.clone()).or_default() += 1;
                self.enter(record)?;
                finished.push(record.unit);
            }
            for recount in &news.recounts {
                spot_checks = spot_checks.clone().and(self.enter(recount));
            }
            // After a mismatch there can be no total. The other devices go on only if a journal keeps their work.
            self.journal.as_mut().map_or_else(|| spot_checks.clone(), Journal::flush)?;
            context.tell(Event::Progress(pace.advance(news.finished.len(), news.effort)));
            Ok(())
        });
        spot_checks.and(counted).and(self.save())?;
        Ok(StageOutcome {
            effort: pace.effort,
            units_by_author,
            finished,
            is_complete: pace.done == pace.units,
        })
    }

    /// A recount that disagrees is journalled as a record, so that the journal can never again give a total.
    pub fn enter(&mut self, record: &Record) -> Result<()> {
        let was_held = self.ledger.holds(record.unit);
        let entered = self.ledger.enter(record);
        match &mut self.journal {
            Some(journal) if was_held && entered.is_ok() => journal.confirm(record),
            Some(journal) => journal.record(record),
            None => {}
        }
        entered
    }

    /// Enters 0 for these units, of a board that counting has proved unsolvable.
    pub fn enter_zeros(&mut self, units: &[u32], author: &Arc<Author>) -> Result<()> {
        units.iter().try_for_each(|&unit| self.enter(&Record::now(unit, 0, author))).and(self.save())
    }

    fn save(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), Journal::save)
    }
}

struct Pace<'a> {
    plan: &'a Plan,
    stage: &'static str,
    started: Instant,
    units: usize,
    done_before: usize,
    done: usize,
    effort: Effort,
    /// The share done, and when that was last known.
    share: (f64, Duration),
}

impl<'a> Pace<'a> {
    fn new(plan: &'a Plan, stage: &Stage) -> Self {
        let (units, started) = (stage.units.len(), Instant::now());
        let (done, effort, share) = Default::default();
        Self { stage: stage.name, started, units, done_before: stage.done_before, done, plan, effort, share }
    }

    fn advance(&mut self, finished: usize, effort: Effort) -> Progress {
        /// With fewer finished units, the plan's forecast is the better guide.
        const FAIR_SAMPLE: usize = 64;
        self.done += finished;
        self.effort += effort;
        let (elapsed, by_units) = (self.started.elapsed(), self.done as f64 / self.units as f64);
        if self.done < FAIR_SAMPLE.min(self.units) {
            let of_plan = self.plan.share_of(self.effort.nodes, self.effort.placements);
            let by_effort = of_plan * f64::from(self.plan.layout.units) / self.units as f64;
            self.share = (by_effort.min(0.99).max(by_units), elapsed);
        } else if finished > 0 {
            self.share = (by_units, elapsed);
        }
        let (before, now) = (self.done_before as f64, self.units as f64);
        Progress {
            share: (before + self.share.0 * now) / (before + now),
            nodes_per_second: self.effort.nodes as f64 / elapsed.as_secs_f64(),
            placements_per_second: if Method::from(self.plan.layout.shape) == Method::Split {
                self.effort.placements as f64
            } else {
                0.0
            } / elapsed.as_secs_f64(),
            ..Progress::new(self.stage, self.share.0, self.share.1)
        }
    }
}
