//! A count by search, from the journals through the plan to the engines.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::assignment::{self, Assignment};
use super::context::Context;
use super::journal::{self, Gathered, Header, Journal, Purpose};
use super::ledger::{Author, Ledger};
use super::recorder::{Recorder, Stage, StageOutcome};
use super::spot_check::SpotChecks;
use super::{Event, Method, Report, Shard, route, verify};
use crate::board::Board;
use crate::engine::DeviceKind;
use crate::error::{Result, unless_stopped};
use crate::plan::{Kernel, Plan, Request};

pub fn count(context: &mut Context, board: &Board, request: Request) -> Result<Report> {
    let started = Instant::now();
    context.devices.chosen()?;
    let start_up_time = started.elapsed();
    let earlier = EarlierWork::open(context, board)?;
    let is_unsolvable = board.obstruction().is_some();
    let request = match &earlier.plan {
        Some((_, header)) => pinned(context, header)?,
        None if is_unsolvable => Request::Backtrack { depth: Some(0) },
        None => request,
    };

    let started = Instant::now();
    let Some(plan) = unless_stopped(context.planning(|budget| Plan::new(board, request, budget)))? else {
        return context.start_on_cpu(request.into());
    };
    let plan_time = started.elapsed();
    // A journal may have chosen a method that lacks it.
    let kernel = context.options.kernel.filter(|kernel| plan.kernels().contains(kernel));
    let (mut recorder, units) = earlier.go_on(board, &plan, context.options.own_shard())?;
    let mut report = if is_unsolvable {
        enter_zeros(context, &mut recorder, &units)?
    } else {
        count_units(context, &mut recorder, &units, kernel)?
    };

    let (total, mut is_complete) = recorder.ledger.total(&units)?;
    if is_complete && context.options.verify.is_some() {
        is_complete = verify::own_work(context, &mut recorder, board, &units)?;
        report.units_verified =
            Some(units.iter().filter(|&&it| recorder.ledger.is_verified(it)).count() as u32);
    }
    report.set_count(total.into(), is_complete);
    report.is_part = context.options.own_shard() != Shard::WHOLE || !context.options.skip.is_empty();
    report.start_up_time += start_up_time;
    Ok(Report { plan_time, depth: plan.layout.shape.depth(), ..report })
}

/// What journals already say of this count.
#[derive(Default)]
struct EarlierWork {
    journal: Option<Journal>,
    /// What that journal holds, unless it is new.
    own: Option<Ledger>,
    skipped: Option<Ledger>,
    /// The journal whose header decides the plan.
    plan: Option<(PathBuf, Header)>,
}

impl EarlierWork {
    fn open(context: &mut Context, board: &Board) -> Result<Self> {
        let (options, shard) = (context.options, context.options.own_shard());
        let Some(path) = options.journal.as_deref() else { return Ok(Self::default()) };
        let others: Vec<&Path> = options.skip.iter().map(PathBuf::as_path).collect();
        let skipped = Gathered::read(context, &journal::without(&others, path))?;
        skipped.iter().try_for_each(|skipped| skipped.header.check_problem(board, &skipped.path))?;
        let (journal, kept) = Journal::open(path, board, shard, Purpose::Count)?;
        let plan = match (&kept, &skipped) {
            (Some((header, _)), _) => {
                skipped.iter().try_for_each(|it| header.check_same_count(path, &it.header, &it.path))?;
                Some((path.to_owned(), header.clone()))
            }
            (None, Some(skipped)) => Some((skipped.path.clone(), skipped.header.clone())),
            (None, None) => sibling(context, path, board)?,
        };
        let (own, skipped) = (kept.map(|(_, ledger)| ledger), skipped.map(|skipped| skipped.ledger));
        Ok(Self { journal: Some(journal), own, skipped, plan })
    }

    /// Begins the journal if it is new. Returns the units that it is to hold in the end.
    fn go_on<'a>(mut self, board: &Board, plan: &'a Plan, shard: Shard) -> Result<(Recorder<'a>, Vec<u32>)> {
        self.plan.iter().try_for_each(|(path, header)| header.check_plan(plan, path))?;
        if let (Some(journal), None) = (&mut self.journal, &self.own) {
            let mut header = Header::new(board, plan, shard, Purpose::Count);
            // The release that began the count can then still merge it.
            header.format = self.plan.map_or(header.format, |(_, earlier)| earlier.format);
            journal.begin(&header)?;
        }
        let ledger = self.own.unwrap_or_else(|| Ledger::new(plan.layout.units));
        let mut units: Vec<u32> = shard.units(plan.layout.units).collect();
        if let Some(mut skipped) = self.skipped {
            units.retain(|&unit| ledger.holds(unit) || !skipped.holds(unit));
            skipped.enter_all(&ledger)?;
        }
        if let (Some(journal), true) = (&self.journal, units.iter().any(|&unit| !ledger.holds(unit))) {
            journal.check_writable()?;
        }
        Ok((Recorder { plan, ledger, journal: self.journal }, units))
    }
}

/// The journal of another shard of this count, in the same folder. A new shard takes its plan, so that a count
/// whose shards were begun by different releases still adds up.
fn sibling(context: &mut Context, path: &Path, board: &Board) -> Result<Option<(PathBuf, Header)>> {
    let shards = context.options.own_shard().count();
    if shards == 1 {
        return Ok(None);
    }
    let (method, depth) = (route::asked_method(context.options)?, context.options.depth);
    let found = journal::headers_beside(path).find(|(other, header)| {
        header.shard.count() == shards
            && header.check_problem(board, other).is_ok()
            && header.fits(method, depth)
    });
    if let Some((other, _)) = &found {
        context.note(format!("taking the plan of {}", other.display()));
    }
    Ok(found)
}

fn pinned(context: &mut Context, header: &Header) -> Result<Request> {
    let shape = header.layout.shape;
    if !header.fits(route::asked_method(context.options)?, context.options.depth) {
        let depth = shape.depth().map(|depth| format!(" at depth {depth}")).unwrap_or_default();
        context.note(format!("the journal was begun with {}{depth}, so that is used", Method::from(shape)));
    }
    Ok(Request::Pinned(header.layout))
}

fn enter_zeros(context: &mut Context, recorder: &mut Recorder, units: &[u32]) -> Result<Report> {
    let report = context.start_on_cpu(recorder.plan.layout.shape.into())?;
    let missing: Vec<u32> = units.iter().copied().filter(|&unit| !recorder.ledger.holds(unit)).collect();
    recorder.enter_zeros(&missing, &Author::new(&report.devices[0], Kernel::Walk)).map(|()| report)
}

fn count_units(
    context: &mut Context,
    recorder: &mut Recorder,
    units: &[u32],
    kernel: Option<Kernel>,
) -> Result<Report> {
    let (plan, started) = (recorder.plan, Instant::now());
    let missing: Vec<u32> = units.iter().copied().filter(|&unit| !recorder.ledger.holds(unit)).collect();
    let mut assignments = assignment::choose(context, plan, kernel, missing.len())?;
    for card in assignments.iter_mut().filter(|it| it.device().kind == DeviceKind::Gpu) {
        card.spot_checks = Some(SpotChecks::new(context.devices.cpu()?, kernel.is_none()));
    }
    let method = plan.layout.shape.into();
    context.tell(Event::Started { method, devices: assignment::devices(&assignments) });
    let done_before = units.len() - missing.len();
    if done_before > 0 {
        context.note(format!("the journal holds {done_before} of {} units", units.len()));
    }
    let (start_up_time, started) = (started.elapsed(), Instant::now());
    let outcome =
        recorder.count(context, &assignments, Stage { name: "counting", units: missing, done_before })?;
    Ok(Report { start_up_time, engine_time: started.elapsed(), ..report(plan, assignments, &outcome) })
}

fn report(plan: &Plan, mut assignments: Vec<Assignment>, outcome: &StageOutcome) -> Report {
    let StageOutcome { effort, units_by_author: authors, .. } = outcome;
    if !authors.is_empty() {
        assignments.retain(|it| authors.keys().any(|author| author.description == it.author.description));
    }
    let busiest = authors.iter().max_by_key(|(_, units)| **units).map(|(author, _)| author);
    let method = plan.layout.shape.into();
    Report {
        devices: assignment::devices(&assignments),
        kernel: (method == Method::Split).then_some(busiest.unwrap_or(&assignments[0].author).code.kernel),
        items: plan.item_count() as u64,
        units: plan.layout.units,
        nodes: effort.nodes,
        placements: if method == Method::Split { effort.placements } else { 0 },
        lane_steps: effort.lane_steps,
        ..Report::new(method, assignments[0].device().clone())
    }
}
