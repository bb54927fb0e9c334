//! Forecasts a count's time and memory from a few seconds of the real work.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::crew::{self, Post};
use super::method::Route;
use super::report::Listener;
use super::{Counter, Event, Method, Shard};
use crate::board::{Board, Rule};
use crate::engine::Device;
use crate::error::{Result, unless_stopped};
use crate::plan::{Budget, Plan, Request};
use crate::stop::Stop;
use crate::sweep::kings;

/// How long planning may take, and then the sampling.
const PATIENCE: Duration = Duration::from_secs(4);
/// A sample that has taken this long is a fair one.
const FAIR_TIME: Duration = Duration::from_millis(1200);

/// What a count is expected to take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The method that the count would use.
    pub method: Method,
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
        Self { method, devices, seconds, seconds_range: seconds / factor..=seconds * factor, bytes_range }
    }
}

impl Counter {
    /// Samples the work of [`count`](Self::count) on its devices, for ten seconds at most. It neither reads nor writes
    /// a journal. `None` if it was stopped.
    pub fn estimate(
        &self,
        board: &Board,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<Option<Estimate>> {
        self.check_options(board)?;
        self.devices.chosen()?;
        let estimate = match self.route(board) {
            Route::Search(request) if board.obstruction().is_none() => {
                self.estimate_search(board, request, stop, &mut listener)?
            }
            Route::Kings => self.estimate_kings(board, stop, &mut listener)?,
            Route::Search(_) => self.estimate_no_search(Method::Backtrack, &mut listener)?,
            Route::Formula => self.estimate_no_search(Method::Formula, &mut listener)?,
        };
        Ok((!stop.is_requested()).then_some(estimate))
    }

    /// The formula, or a board that counting has proved unsolvable.
    fn estimate_no_search(&self, method: Method, listener: Listener) -> Result<Estimate> {
        let started = Instant::now();
        let report = self.start_on_cpu(method, listener)?;
        Ok(Estimate::new(method, report.devices, started.elapsed().as_secs_f64(), 2.0, 0..=0))
    }

    /// Times a board of middling size, and scales that by the work.
    fn estimate_kings(&self, board: &Board, stop: &Stop, listener: Listener) -> Result<Estimate> {
        const TIMED_SIZE: usize = 17;
        let (report, started) = (self.start_on_cpu(Method::Sweep, listener)?, Instant::now());
        let timed =
            if board.size() > TIMED_SIZE { Board::new(TIMED_SIZE, Rule::Kings)? } else { board.clone() };
        self.on_pool(&mut drop, |progress| kings::count(&timed, u64::MAX, stop, progress))?;
        let seconds = started.elapsed().as_secs_f64() * kings::work(board).max(1) as f64
            / kings::work(&timed).max(1) as f64;
        let bytes = kings::memory_needed(board);
        Ok(Estimate::new(report.method, report.devices, seconds, 2.0, bytes..=bytes))
    }

    fn estimate_search(
        &self,
        board: &Board,
        request: Request,
        stop: &Stop,
        listener: Listener,
    ) -> Result<Estimate> {
        let (started, mut reached) = (Instant::now(), (0.0, 0.0));
        let mut progress = |share, peak_bytes| reached = (share, peak_bytes);
        let mut budget =
            Budget { memory: self.memory_cap(), stop: &stop.or_after(PATIENCE), progress: &mut progress };
        let Some(plan) = unless_stopped(Plan::new(board, request, &mut budget))? else {
            // A plan that takes this long is nearly all of the work.
            let (report, (share, bytes)) = (self.start_on_cpu(request.into(), listener)?, reached);
            let (seconds, factor) = (
                started.elapsed().as_secs_f64() / share.max(1e-12),
                if board.has_regions() { 10.0 } else { 2.0 },
            );
            return Ok(Estimate::new(
                report.method,
                report.devices,
                seconds,
                factor,
                (bytes / factor) as u64..=(bytes * factor) as u64,
            ));
        };
        let mut units: Vec<u32> =
            self.options.shard.unwrap_or(Shard::WHOLE).units(plan.layout.units).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut units);
        let posts = self.crew(&plan, units.len(), listener)?;
        let (method, devices): (Method, Vec<Device>) =
            (request.into(), posts.iter().map(|post| post.member.device.clone()).collect());
        listener(Event::Started { method, devices: devices.clone() });
        let before = started.elapsed().as_secs_f64();
        let (seconds, factor) = sample(&posts, &plan, &units, &stop.or_after(PATIENCE))?;
        let most_bytes = plan.peak_bytes().max(plan.bytes() + posts.iter().map(Post::memory).sum::<u64>());
        Ok(Estimate::new(method, devices, before + seconds, factor, plan.peak_bytes()..=most_bytes))
    }
}

/// The seconds that `units` would take, and the factor by which that may be off.
///
/// It counts ever larger samples of them to the end. Where units are too long for that, it divides the plan's
/// forecast of the nodes by the rate at which the engines placed them.
fn sample(posts: &[Post], plan: &Plan, units: &[u32], stop: &Stop) -> Result<(f64, f64)> {
    let mut size = 16 * posts.iter().map(|post| post.workers).sum::<usize>();
    let mut best = None;
    loop {
        size = size.min(units.len());
        let (started, mut finished, mut nodes) = (Instant::now(), 0, 0);
        crew::count(posts, plan, units[..size].to_vec(), stop, &mut |news| {
            finished += news.finished.len();
            nodes += news.effort.nodes;
            Ok(())
        })?;
        let took = started.elapsed();
        if finished < size {
            let all_nodes = plan.nodes * units.len() as f64 / f64::from(plan.layout.units);
            return Ok(best.unwrap_or((took.as_secs_f64() * all_nodes / nodes.max(1) as f64, 2.0)));
        }
        // Units differ by about their mean, and a machine's speed by a tenth or so.
        let factor = 1.15 + if size < units.len() { 2.0 / (size as f64).sqrt() } else { 0.0 };
        let estimate = *best.insert((took.as_secs_f64() * units.len() as f64 / size.max(1) as f64, factor));
        if size == units.len() || took >= FAIR_TIME {
            return Ok(estimate);
        }
        size = (size as f64 * (1.5 * FAIR_TIME.div_duration_f64(took)).min(32.0)) as usize;
    }
}
