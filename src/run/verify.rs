//! Recounts finished units by other code than counted them.

use std::path::Path;
use std::sync::Arc;

use super::Method;
use super::assignment::{self, Assignment, other_kernel};
use super::context::Context;
use super::contribution::detectable_share;
use super::devices::LazyEngine;
use super::journal::{self, Gathered, Header, Journal, Purpose};
use super::ledger::{Code, EngineKind};
use super::recorder::{Recorder, Stage};
use crate::board::Board;
use crate::engine::scalar::Scalar;
use crate::error::{Error, Result};
use crate::plan::Plan;

/// What [`Counter::verify`](super::Counter::verify) did. Every recount agreed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The problem, as the journals state it.
    pub board: Board,
    /// The method that they were counted by.
    pub method: Method,
    /// The finished units that the sample was drawn from.
    pub units: u32,
    /// Those of them that the verification's own journal confirms.
    pub units_verified: u32,
    /// False if it was stopped before the end of its sample.
    pub is_complete: bool,
}

/// Verifies other journals, into one of its own.
pub fn into_journal(context: &mut Context, paths: &[&Path]) -> Result<Verified> {
    let (options, shard) = (context.options, context.options.own_shard());
    let path =
        options.journal.as_deref().ok_or_else(|| Error::input("a verification needs its own journal"))?;
    context.devices.chosen()?;
    let gathered = Gathered::read(context, &journal::without(paths, path))?;
    let mut gathered =
        gathered.ok_or_else(|| Error::input("there is no other journal with anything to verify"))?;
    let (board, layout) = (gathered.header.board.clone(), gathered.header.layout);
    let units: Vec<u32> = shard.units(layout.units).filter(|&unit| gathered.ledger.holds(unit)).collect();

    // Random, so that nobody can know beforehand which units an audit will look at.
    let mut seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let (mut journal, kept) = Journal::open(path, &board, shard, Purpose::Verify { seed })?;
    let mut is_done = vec![false; layout.units as usize];
    if let Some((header, own)) = &kept {
        header.check_same_count(path, &gathered.header, &gathered.path)?;
        if let (Purpose::Verify { seed: kept }, None) = (header.purpose, options.seed) {
            seed = kept;
        }
        gathered.ledger.enter_all(own)?;
        units.iter().for_each(|&it| is_done[it as usize] = own.holds(it) && gathered.ledger.is_verified(it));
    }
    let mut is_complete = false;
    if let Some(plan) = gathered.plan(context)? {
        if kept.is_none() {
            journal.begin(&Header::new(&board, &plan, shard, Purpose::Verify { seed }))?;
        }
        let sample = Sample {
            units: &units,
            share: options.verify.unwrap_or(1.0),
            seed: Some(seed),
            is_done: &mut is_done,
        };
        let mut recorder = Recorder { plan: &plan, ledger: gathered.ledger, journal: Some(journal) };
        is_complete = recount(context, &mut recorder, &board, sample)?;
    }
    let (units, units_verified) = (units.len() as u32, is_done.iter().filter(|&&done| done).count() as u32);
    Ok(Verified { board, method: layout.shape.into(), units, units_verified, is_complete })
}

/// Verifies a share of `units` for the count that has just finished them. Returns false if it was stopped first.
pub fn own_work(
    context: &mut Context,
    recorder: &mut Recorder,
    board: &Board,
    units: &[u32],
) -> Result<bool> {
    // With no journal of its own to go on from, it takes nobody's word for what has been verified.
    let is_done = |unit| recorder.journal.is_some() && recorder.ledger.is_verified(unit);
    let mut is_done: Vec<bool> = (0..recorder.plan.layout.units).map(is_done).collect();
    let (share, seed) = (context.options.verify.unwrap_or(1.0), context.options.seed);
    let is_complete =
        recount(context, recorder, board, Sample { units, share, seed, is_done: &mut is_done })?;
    if is_complete {
        let verified = units.iter().filter(|&&unit| is_done[unit as usize]).count();
        context.note(format!("verified {verified} of {} units", units.len()));
    }
    Ok(is_complete)
}

/// Which units to recount.
struct Sample<'a> {
    /// The finished units to draw from.
    units: &'a [u32],
    /// The share of each device's units.
    share: f64,
    /// With none, the units that are done count towards the share, and the rest of it is drawn at random.
    seed: Option<u64>,
    /// For each unit of the plan, whether it has been recounted.
    is_done: &'a mut [bool],
}

impl Sample<'_> {
    /// The share of one device's `units` that is still to be recounted. With a seed a unit keeps its rank, so the
    /// sample changes little while the count goes on.
    fn draw(&self, mut units: Vec<u32>) -> Vec<u32> {
        units.sort_by_cached_key(|&unit| match self.seed {
            Some(seed) => fastrand::Rng::with_seed(seed ^ u64::from(unit) << 32).u64(..),
            None if self.is_done[unit as usize] => 0,
            None => fastrand::u64(1..),
        });
        // A share such as 7% is a little more than 0.07 as a float.
        units.truncate(((units.len() as f64 * self.share - 1e-9).ceil() as usize).max(1));
        units.retain(|&unit| !self.is_done[unit as usize]);
        units
    }
}

/// A mismatch is an error. Returns false if it was stopped first.
fn recount(context: &mut Context, recorder: &mut Recorder, board: &Board, sample: Sample) -> Result<bool> {
    let by_author = recorder.ledger.by_author(sample.units);
    let mut by_code: Vec<(Code, Vec<u32>)> = Vec::new();
    for (author, units) in &by_author {
        let drawn = sample.draw(units.clone());
        match by_code.iter_mut().find(|(code, _)| *code == author.code) {
            Some((_, units)) => units.extend(drawn),
            None if drawn.is_empty() => {}
            None => by_code.push((author.code, drawn)),
        }
    }
    let mut is_complete = true;
    for (code, units) in by_code {
        is_complete = is_complete && recount_units(context, recorder, board, code, units, sample.is_done)?;
    }
    if !is_complete {
        context.note("stopped before the verification ended");
    }
    for (author, units) in by_author {
        let verified = units.iter().filter(|&&unit| sample.is_done[unit as usize]).count();
        if (1..units.len()).contains(&verified) {
            let percent = 100.0 * detectable_share(verified as u32);
            context.note(format!(
                "{author}: {verified} of its {} units were recounted and agree; a sample of that size \
                 finds a device that gets {percent:.*}% of its units wrong, 19 times in 20",
                units.len(),
                (1.0 - percent.log10().floor()) as usize,
            ));
        }
    }
    Ok(is_complete)
}

/// Recounts units that `code` counted, and marks those that are done. Returns whether all are.
fn recount_units(
    context: &mut Context,
    recorder: &mut Recorder,
    board: &Board,
    code: Code,
    units: Vec<u32>,
    is_done: &mut [bool],
) -> Result<bool> {
    if let Some(reason) = board.obstruction() {
        let (total, _) = recorder.ledger.total(&Vec::from_iter(0..recorder.plan.layout.units))?;
        if total > 0 {
            return Err(Error::machine(format!("the journals claim {total} solutions, but {reason}")));
        }
        context.note(format!("nothing to recount: there is no solution, since {reason}"));
        return Ok(true);
    }
    let assignments = recounters(context, recorder.plan, code, units.len())?;
    for Assignment { engine, kernel, .. } in &assignments {
        context.note(format!("recounting on {}, kernel {kernel}", engine.device));
    }
    let stage = Stage { name: "verifying", units, done_before: is_done.iter().filter(|&&done| done).count() };
    let outcome = recorder.count(context, &assignments, stage)?;
    outcome.finished.iter().for_each(|&unit| is_done[unit as usize] = true);
    Ok(outcome.is_complete)
}

/// The chosen devices with the plan's other kernel. Where it has only one, another engine than `code`'s.
fn recounters(context: &mut Context, plan: &Plan, code: Code, units: usize) -> Result<Vec<Assignment>> {
    if let Some(other) = other_kernel(plan, code.kernel) {
        return assignment::choose(context, plan, Some(other), units);
    }
    if code.engine != EngineKind::Cpu {
        return assignment::ready(context, &[context.devices.cpu()?], plan, None);
    }
    let mut shaders = assignment::choose(context, plan, None, units)?;
    shaders.retain(|assignment| assignment.author.code != code);
    if shaders.is_empty() { assignment::ready(context, &[scalar(context)], plan, None) } else { Ok(shaders) }
}

fn scalar(context: &Context) -> LazyEngine {
    LazyEngine::always(Arc::new(Scalar::new(context.devices.threads)))
}
