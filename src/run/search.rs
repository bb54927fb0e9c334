//! A count by search, from the journal through the plan to the engines.

use std::time::{Duration, Instant};

use super::crew::{Member, Post};
use super::journal::{Header, Journal};
use super::ledger::{Entry, Ledger};
use super::report::Listener;
use super::tally::{Stage, Tally};
use super::{Counter, Event, Method, Progress, Report, Shard};
use crate::board::Board;
use crate::error::{Halt, Result, Work, unless_stopped};
use crate::plan::{Budget, Plan, Request};
use crate::stop::Stop;

/// What one CPU thread places while a hardware GPU starts.
const NODES_PER_START_UP: f64 = 5e8;
/// A count that is longer should have a journal.
const LONG_RUN: Duration = Duration::from_secs(600);

impl Counter {
    pub(super) fn search(
        &self,
        board: &Board,
        request: Request,
        stop: &Stop,
        listener: Listener,
    ) -> Result<Report> {
        let started = Instant::now();
        self.devices.chosen()?;
        let start_up_time = started.elapsed();
        let shard = self.options.shard.unwrap_or(Shard::WHOLE);
        let opened =
            self.options.journal.as_deref().map(|path| Journal::open(path, board, shard)).transpose()?;
        let (mut journal, kept) = opened.map_or((None, None), |(journal, kept)| (Some(journal), kept));
        let is_unsolvable = board.obstruction().is_some();
        let request = match &kept {
            Some((header, _)) => self.pinned(header, listener),
            None if is_unsolvable => Request::Backtrack { depth: Some(0) },
            None => request,
        };

        let started = Instant::now();
        let Some(plan) =
            unless_stopped(self.planning(stop, listener, |budget| Plan::new(board, request, budget)))?
        else {
            return self.start_on_cpu(request.into(), listener);
        };
        let plan_time = started.elapsed();
        let ledger = match (&mut journal, kept) {
            (Some(journal), Some((header, ledger))) => {
                header.check_plan(&plan, journal.path()).map(|()| ledger)?
            }
            (Some(journal), None) => {
                journal.begin(&Header::new(board, &plan, shard)).map(|()| Ledger::new(plan.layout.units))?
            }
            (None, _) => Ledger::new(plan.layout.units),
        };

        let mut tally = Tally { plan: &plan, ledger, journal, stop };
        let mut report = if is_unsolvable {
            self.enter_zeros(&mut tally, shard, listener)?
        } else {
            self.count_units(&mut tally, shard, listener)?
        };
        let (total, mut is_complete) = tally.ledger.total(shard.units(plan.layout.units))?;
        if let (true, Some(share)) = (is_complete && !is_unsolvable, self.options.verify) {
            is_complete =
                self.verify(&mut tally, shard.units(plan.layout.units).collect(), share, listener)?;
        }
        report.set_count(total.into(), is_complete);
        report.start_up_time += start_up_time;
        Ok(Report { plan_time, depth: plan.layout.shape.depth(), ..report })
    }

    fn pinned(&self, header: &Header, listener: Listener) -> Request {
        let (method, depth) = (Method::from(header.layout.shape), header.layout.shape.depth());
        if ![Method::Auto, method].contains(&self.options.method)
            || self.options.depth.is_some_and(|asked| Some(asked) != depth)
        {
            let depth = depth.map(|depth| format!(" at depth {depth}")).unwrap_or_default();
            listener(Event::Note(format!("the journal was begun with {method}{depth}, so that is used")));
        }
        Request::Pinned(header.layout)
    }

    /// Runs a job of the CPU stage within the memory cap, and passes on its progress.
    pub(super) fn planning<T>(
        &self,
        stop: &Stop,
        listener: Listener,
        job: impl FnOnce(&mut Budget) -> Work<T>,
    ) -> Work<T> {
        const QUIET: Duration = Duration::from_millis(50);
        let (started, mut told) = (Instant::now(), Duration::ZERO);
        let mut progress = |share, _| {
            if started.elapsed() > told + QUIET {
                told = started.elapsed();
                listener(Event::Progress(Progress::new("planning", share, told)));
            }
        };
        job(&mut Budget { memory: self.memory_cap(), stop, progress: &mut progress })
    }

    /// Every unit of a board that counting has proved unsolvable is 0.
    fn enter_zeros(&self, tally: &mut Tally, shard: Shard, listener: Listener) -> Result<Report> {
        let report = self.start_on_cpu(tally.plan.layout.shape.into(), listener)?;
        let author = tally.ledger.author((&report.devices[0]).into());
        shard
            .units(tally.plan.layout.units)
            .try_for_each(|unit| tally.enter(unit, Entry { subtotal: 0, author }))?;
        tally.save().map(|()| report)
    }

    fn count_units(&self, tally: &mut Tally, shard: Shard, listener: Listener) -> Result<Report> {
        let (plan, started) = (tally.plan, Instant::now());
        let (units, done): (Vec<u32>, Vec<u32>) =
            shard.units(plan.layout.units).partition(|&unit| tally.ledger.get(unit).is_none());
        let posts = self.crew(plan, units.len(), listener)?;
        let devices: Vec<_> = posts.iter().map(|post| post.member.device.clone()).collect();
        let mut report = Report::new(plan.layout.shape.into(), devices[0].clone());
        listener(Event::Started { method: report.method, devices: devices.clone() });
        if !done.is_empty() {
            listener(Event::Note(format!(
                "the journal holds {} of {} units",
                done.len(),
                done.len() + units.len()
            )));
        }
        report.start_up_time = started.elapsed();

        let (started, mut should_warn) = (Instant::now(), tally.journal.is_none());
        let stage = Stage { name: "counting", units, done_before: done.len() };
        let (effort, workers, _) = tally.count(&posts, stage, &mut |event| {
            if let Event::Progress(Progress { remaining: Some(remaining), .. }) = event
                && should_warn
                && remaining > LONG_RUN
                && started.elapsed() > Duration::from_secs(1)
            {
                should_warn = false;
                listener(Event::Note(
                    "this will take over ten minutes; with --journal FILE a plain count can be resumed"
                        .to_owned(),
                ));
            }
            listener(event);
        })?;
        report.devices = if workers.is_empty() { devices } else { workers };
        (report.items, report.units) = (plan.item_count() as u64, plan.layout.units);
        Ok(Report {
            nodes: effort.nodes,
            lane_steps: effort.lane_steps,
            engine_time: started.elapsed(),
            ..report
        })
    }

    /// The devices for so many units of `plan`, ready to work.
    pub(super) fn crew(&self, plan: &Plan, units: usize, listener: Listener) -> Result<Vec<Post>> {
        if !self.devices.is_auto() {
            return self.posts(&self.devices.chosen()?, plan, listener);
        }
        let nodes = plan.nodes * units as f64 / f64::from(plan.layout.units);
        if nodes > NODES_PER_START_UP * self.devices.threads.min(units) as f64 {
            let on_hardware = |member| self.posts(&[member], plan, listener);
            match self.devices.best_hardware().and_then(|best| best.map(on_hardware).transpose()) {
                Ok(Some(posts)) => return Ok(posts),
                Ok(None) => {}
                Err(error) => listener(Event::Note(format!("{error}; counting on the CPU"))),
            }
        }
        if let Some(advice) = self.devices.advice() {
            listener(Event::Note(advice.to_owned()));
        }
        self.posts(&[self.devices.cpu()?], plan, listener)
    }

    /// Readies the members, all at once. It fails only if none can work.
    pub(super) fn posts(&self, members: &[Member], plan: &Plan, listener: Listener) -> Result<Vec<Post>> {
        use rayon::prelude::*;
        let memory = self.memory_cap().saturating_sub(plan.bytes()) / members.len() as u64;
        let post = |member: &Member| match member.ready(plan) {
            Ok(engine) => Post::new(member, &*engine, plan, memory),
            Err(Halt::Failed(error)) => Err(member.blame(&error)),
            Err(Halt::Stopped) => unreachable!("a trial has no token to stop it"),
        };
        let outcomes: Vec<Result<Post>> =
            if members.len() == 1 { vec![post(&members[0])] } else { members.par_iter().map(post).collect() };
        if outcomes.iter().all(Result::is_err) {
            return outcomes.into_iter().collect();
        }
        let mut warn = |error: &_| listener(Event::Note(format!("{error}; counting without it")));
        Ok(outcomes.into_iter().filter_map(|outcome| outcome.inspect_err(&mut warn).ok()).collect())
    }
}
