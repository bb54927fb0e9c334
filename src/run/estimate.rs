//! Forecasts a count's time and memory from a few seconds of the real work.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::assignment::{self, Assignment};
use super::context::Context;
use super::route::Route;
use super::sampling::{self, PATIENCE};
use super::stars::{self, StarCount, Wanted};
use super::{Event, Method};
use crate::board::Board;
use crate::engine::Device;
use crate::error::{Error, Result, unless_stopped};
use crate::plan::{Budget, Kernel, Plan, Request};
use crate::sweep::kings;

/// What a count is expected to take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The method that the count would use.
    pub method: Method,
    /// The kernel that was sampled on the first device, under [`Method::Split`].
    pub kernel: Option<Kernel>,
    /// The devices that were sampled. Never empty.
    pub devices: Vec<Device>,
    /// The expected time.
    pub seconds: f64,
    /// The range in which the time should lie.
    pub seconds_range: RangeInclusive<f64>,
    /// The range of the memory for the plan and the tables, on the host and the devices together.
    pub bytes_range: RangeInclusive<u64>,
}

impl Estimate {
    /// An estimate whose time may be off by `factor` either way.
    fn new(
        method: Method,
        devices: Vec<Device>,
        seconds: f64,
        factor: f64,
        bytes_range: RangeInclusive<u64>,
    ) -> Self {
        Self {
            method,
            kernel: None,
            devices,
            seconds,
            seconds_range: seconds / factor..=seconds * factor,
            bytes_range,
        }
    }
}

pub fn estimate(context: &mut Context, board: &Board) -> Result<Option<Estimate>> {
    let route = Route::choose(context.options, board)?;
    context.devices.chosen()?;
    let estimate = match route {
        Route::Search(request) if board.obstruction().is_none() => of_search(context, board, request)?,
        Route::Search(_) => of_no_search(context, Method::Backtrack)?,
        Route::Formula => of_no_search(context, Method::Formula)?,
        Route::Kings => of_kings(context, board)?,
        Route::Stars { only_lists } => of_stars(context, board, only_lists)?,
    };
    Ok((!context.stop.is_requested()).then_some(estimate))
}

/// The formula, or a board that counting has proved unsolvable.
fn of_no_search(context: &mut Context, method: Method) -> Result<Estimate> {
    let started = Instant::now();
    let report = context.start_on_cpu(method)?;
    Ok(Estimate::new(method, report.devices, started.elapsed().as_secs_f64(), 2.0, 0..=0))
}

/// Times a board of middling size, and scales that by the work.
fn of_kings(context: &mut Context, board: &Board) -> Result<Estimate> {
    const TIMED_SIZE: usize = 17;
    let (report, started, stop) = (context.start_on_cpu(Method::Sweep)?, Instant::now(), context.stop);
    let timed = if board.size() > TIMED_SIZE { Board::new(TIMED_SIZE, board.rule())? } else { board.clone() };
    context.on_pool(|_| kings::count(&timed, u64::MAX, stop, &mut drop))?;
    let seconds = started.elapsed().as_secs_f64() * kings::work(board).max(1) as f64
        / kings::work(&timed).max(1) as f64;
    let bytes = kings::memory_needed(board);
    Ok(Estimate::new(report.method, report.devices, seconds, 2.0, bytes..=bytes))
}

/// Counts for a while. A sweep is slow to start, so its pace is taken from the later half of that.
fn of_stars(context: &mut Context, board: &Board, only_lists: bool) -> Result<Estimate> {
    let Context { options, devices, stop, .. } = *context;
    // Each of the two is a time in seconds, and the share done by then.
    let (started, mut halfway, mut latest) = (Instant::now(), (0.0, 0.0), (0.0, 0.0));
    let listener = &mut |event| match event {
        Event::Progress(progress) => {
            latest = (started.elapsed().as_secs_f64(), progress.share);
            halfway = if started.elapsed() < PATIENCE { latest } else { halfway };
        }
        other => {
            (halfway, latest) = ((started.elapsed().as_secs_f64(), 0.0), (0.0, 0.0));
            context.tell(other);
        }
    };
    let trial = &mut Context { options, devices, stop: &stop.or_after(2 * PATIENCE), listener };
    let StarCount { report, bytes, .. } = stars::count(trial, board, Wanted::Total, only_lists)?;
    let (mut seconds, mut factor) = (started.elapsed().as_secs_f64(), 1.5);
    let spread = if board.is_empty() { 4.0 } else { 10.0 };
    if report.count.is_none() && !stop.is_requested() {
        if latest.1 <= halfway.1 {
            return Err(Error::input(format!(
                "the time of this {} cannot be told from its first {seconds:.0} s; it found {} solutions in them",
                if report.method == Method::Sweep { "sweep" } else { "search" },
                report.at_least
            )));
        }
        (seconds, factor) =
            (seconds + (1.0 - latest.1) * (latest.0 - halfway.0) / (latest.1 - halfway.1), spread);
    }
    let bytes = (bytes as f64 / spread) as u64..=(bytes as f64 * spread) as u64;
    Ok(Estimate::new(report.method, report.devices, seconds, factor, bytes))
}

fn of_search(context: &mut Context, board: &Board, request: Request) -> Result<Estimate> {
    let (method, started, mut reached) = (Method::from(request), Instant::now(), (0.0, 0.0));
    let progress = &mut |share, peak_bytes| reached = (share, peak_bytes);
    let mut budget =
        Budget { memory: context.memory_cap(), stop: &context.stop.or_after(PATIENCE), progress };
    let Some(mut plan) = unless_stopped(Plan::new(board, request, &mut budget))? else {
        // A plan that takes this long is nearly all of the work.
        let (report, (share, bytes)) = (context.start_on_cpu(method)?, reached);
        let seconds = started.elapsed().as_secs_f64() / share.max(1e-12);
        let factor = if board.has_regions() { 10.0 } else { 2.0 };
        let bytes = (bytes / factor) as u64..=(bytes * factor) as u64;
        return Ok(Estimate::new(method, report.devices, seconds, factor, bytes));
    };
    let units: Vec<u32> = context.options.own_shard().units(plan.layout.units).collect();
    let assignments = assignment::choose(context, &plan, context.options.kernel, units.len())?;
    let devices = assignment::devices(&assignments);
    context.tell(Event::Started { method, devices: devices.clone() });
    let before = started.elapsed().as_secs_f64();
    let (seconds, factor) = sampling::time(&assignments, &mut plan, units, context.stop)?;
    let tables: u64 = assignments.iter().map(Assignment::memory).sum();
    let bytes = plan.peak_bytes()..=plan.peak_bytes().max(plan.bytes() + tables);
    let kernel = (method == Method::Split).then_some(assignments[0].kernel);
    Ok(Estimate { kernel, ..Estimate::new(method, devices, before + seconds, factor, bytes) })
}
