//! Counts units into a ledger and its journal, and tells how far that has got.

use std::time::{Duration, Instant};

use super::crew::{self, Post};
use super::journal::Journal;
use super::ledger::{Entry, Ledger};
use super::report::Listener;
use super::{Event, Progress};
use crate::engine::{Device, Effort};
use crate::error::Result;
use crate::plan::Plan;
use crate::stop::Stop;

pub struct Tally<'a> {
    pub plan: &'a Plan,
    pub ledger: Ledger,
    pub journal: Option<Journal>,
    pub stop: &'a Stop,
}

/// One stage's units, and how many were done before it began.
pub struct Stage {
    pub name: &'static str,
    pub units: Vec<u32>,
    pub done_before: usize,
}

impl Tally<'_> {
    /// Returns the effort, the devices that finished any unit, and whether all units were finished.
    pub fn count(
        &mut self,
        posts: &[Post],
        mut stage: Stage,
        listener: Listener,
    ) -> Result<(Effort, Vec<Device>, bool)> {
        // In a random order the units done so far are a fair sample, which makes the time left honest.
        fastrand::Rng::with_seed(1).shuffle(&mut stage.units);
        let mut pace = Pace::new(self.plan, &stage);
        let authors: Vec<usize> =
            posts.iter().map(|post| self.ledger.author((&post.member.device).into())).collect();
        let mut has_worked = vec![false; posts.len()];
        let counted = crew::count(posts, self.plan, stage.units, self.stop, &mut |news| {
            news.notes.into_iter().for_each(|note| listener(Event::Note(note)));
            for finished in &news.finished {
                has_worked[finished.post] = true;
                self.enter(
                    finished.unit,
                    Entry { subtotal: finished.subtotal, author: authors[finished.post] },
                )?;
            }
            self.journal.as_mut().map_or(Ok(()), Journal::flush)?;
            listener(Event::Progress(pace.advance(news.finished.len(), news.effort)));
            Ok(())
        });
        counted.and(self.save())?;
        let workers = posts.iter().zip(has_worked).filter(|(_, has_worked)| *has_worked);
        Ok((
            pace.effort,
            workers.map(|(post, _)| post.member.device.clone()).collect(),
            pace.done == pace.units,
        ))
    }

    /// A recount that disagrees is journalled too, so that the journal can never again give the wrong total.
    pub fn enter(&mut self, unit: u32, entry: Entry) -> Result<()> {
        let is_news = self.ledger.get(unit).is_none_or(|known| known.subtotal != entry.subtotal);
        if let (Some(journal), true) = (&mut self.journal, is_news) {
            journal.record(unit, entry.subtotal, &self.ledger.authors[entry.author]);
        }
        self.ledger.enter(unit, entry)
    }

    pub fn save(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), Journal::save)
    }
}

struct Pace {
    stage: &'static str,
    started: Instant,
    units: usize,
    done_before: usize,
    done: usize,
    expected_nodes: f64,
    effort: Effort,
    /// The share done, and when that was last known.
    share: (f64, Duration),
}

impl Pace {
    fn new(plan: &Plan, stage: &Stage) -> Self {
        let (units, started) = (stage.units.len(), Instant::now());
        let expected_nodes = plan.nodes.max(1.0) * units as f64 / f64::from(plan.layout.units);
        let (done, effort, share) = Default::default();
        Self {
            stage: stage.name,
            started,
            units,
            done_before: stage.done_before,
            done,
            expected_nodes,
            effort,
            share,
        }
    }

    fn advance(&mut self, finished: usize, effort: Effort) -> Progress {
        /// With fewer finished units, the plan's forecast of the nodes is the better guide.
        const FAIR_SAMPLE: usize = 64;
        self.done += finished;
        self.effort += effort;
        let (elapsed, by_units) = (self.started.elapsed(), self.done as f64 / self.units as f64);
        if self.done < FAIR_SAMPLE {
            self.share = ((self.effort.nodes as f64 / self.expected_nodes).min(0.99).max(by_units), elapsed);
        } else if finished > 0 {
            self.share = (by_units, elapsed);
        }
        let (before, now) = (self.done_before as f64, self.units as f64);
        Progress {
            share: (before + self.share.0 * now) / (before + now),
            nodes_per_second: self.effort.nodes as f64 / elapsed.as_secs_f64(),
            ..Progress::new(self.stage, self.share.0, self.share.1)
        }
    }
}
