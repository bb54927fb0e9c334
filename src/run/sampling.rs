//! Times a few seconds of a search, and scales them to the whole.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::assignment::Assignment;
use super::dispatch;
use crate::engine::{DeviceKind, Effort};
use crate::error::Result;
use crate::plan::{Items, Plan};
use crate::stop::Stop;

/// How long planning may take, and then the sampling.
pub const PATIENCE: Duration = Duration::from_secs(4);
/// A sample that has taken this long is a fair one.
const FAIR_TIME: Duration = Duration::from_millis(1200);

/// The seconds that `units` would take, and the factor by which that may be off. It may deal the plan's items anew.
pub fn time(
    assignments: &[Assignment],
    plan: &mut Plan,
    mut units: Vec<u32>,
    stop: &Stop,
) -> Result<(f64, f64)> {
    let share = units.len() as f64 / f64::from(plan.layout.units);
    match (&plan.items, u32::try_from(plan.item_count())) {
        (Items::RowSets(row_sets), Ok(items)) if row_sets.grouping.outer > 0 => {
            let landmarks = row_sets.census().landmarks.iter().map(|&item| item as u32).collect::<Vec<_>>();
            plan.layout.units = items;
            // Such a plan is made at once, which leaves its time to the sampling.
            let (seconds, factor) =
                by_stretches(assignments, plan, &landmarks, &stop.or_after(2 * PATIENCE))?;
            Ok((share * seconds, factor))
        }
        _ => {
            Rng::with_seed(1).shuffle(&mut units);
            by_units(assignments, plan, &units, &stop.or_after(PATIENCE))
        }
    }
}

/// Counts ever larger samples of `units` to the end. Where units are too long for that, it goes by the share of the
/// plan's forecast that the engines got through.
fn by_units(assignments: &[Assignment], plan: &Plan, units: &[u32], stop: &Stop) -> Result<(f64, f64)> {
    let mut size = 16 * assignments.iter().map(|it| it.workers).sum::<usize>();
    let mut best = None;
    loop {
        size = size.min(units.len());
        let (started, mut finished, mut effort) = (Instant::now(), 0, Effort::default());
        dispatch::count(assignments, plan, units[..size].to_vec(), stop, &mut |news| {
            finished += news.finished.len();
            effort += news.effort;
            Ok(())
        })?;
        let took = started.elapsed();
        if finished < size {
            let units_done =
                plan.share_of(effort.nodes.max(1), effort.placements.max(1)) * f64::from(plan.layout.units);
            return Ok(best.unwrap_or((took.as_secs_f64() * units.len() as f64 / units_done, 2.0)));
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

/// Blocks take too long to finish many, and a placement costs ten times as much in some as in others. So this cuts a
/// plan with one item a unit into stretches of as many placements each, and finds the pace in each stretch.
fn by_stretches(
    assignments: &[Assignment],
    plan: &Plan,
    landmarks: &[u32],
    stop: &Stop,
) -> Result<(f64, f64)> {
    const STRETCHES: usize = 16;
    const ITEMS_AT_HAND: usize = 1 << 16;
    let (mut random, workers) = (Rng::with_seed(1), assignments.iter().map(|it| it.workers).sum());
    let stretches: Vec<&[u32]> = landmarks.chunks(landmarks.len() / STRETCHES).collect();
    let mut times = Vec::new();
    // In this order any first few are spread over the whole plan.
    for stretch in (0..STRETCHES).map(|index| stretches[(7 * index + 4) % STRETCHES]) {
        // A worker may never get past its first item, so that is drawn as a placement would be.
        let mut items: Vec<u32> = (0..workers).map(|_| stretch[random.usize(..stretch.len())]).collect();
        items.extend((0..ITEMS_AT_HAND).map(|_| random.u32(stretch[0]..=stretch[stretch.len() - 1])));
        let (took, placements) = steady_pace(assignments, plan, items, stop)?;
        if stop.is_requested() && !times.is_empty() {
            break;
        }
        times.push(took.as_secs_f64() / plan.share_of(0, placements.max(1)));
    }
    let samples = times.len() as f64;
    // In its short time a software adapter gets through only a part of one colour's search.
    let is_slow = assignments.iter().any(|it| it.engine.device.kind == DeviceKind::Software);
    let factor = (1.15 + 1.0 / samples.sqrt()) * if is_slow { 2.0 } else { 1.0 };
    Ok((times.iter().sum::<f64>() / samples, factor))
}

/// A short time, and the placements counted in it. With an adapter it begins at the first report, to leave out the
/// start-up. The CPU has none, and its first report is no fair one to drop: it holds the faster colour's placements.
fn steady_pace(
    assignments: &[Assignment],
    plan: &Plan,
    units: Vec<u32>,
    stop: &Stop,
) -> Result<(Duration, u64)> {
    const ENOUGH: Duration = Duration::from_millis(300);
    let (started, enough) = (Instant::now(), stop.child());
    let is_cpu = assignments.iter().all(|it| it.engine.device.kind == DeviceKind::Cpu);
    let (mut first, mut steady) = (is_cpu.then_some((started, 0)), None);
    dispatch::count(assignments, plan, units, &enough, &mut |news| {
        let placements = news.effort.placements;
        if placements > 0 && !enough.is_requested() {
            match first {
                None => first = Some((Instant::now(), placements)),
                Some((since, _)) => {
                    steady = Some((since.elapsed(), placements + steady.map_or(0, |(_, sum)| sum)))
                }
            }
        }
        if steady.is_some_and(|(took, _)| took >= ENOUGH) {
            enough.request();
        }
        Ok(())
    })?;
    Ok(steady.unwrap_or((started.elapsed(), first.map_or(0, |(_, placements)| placements))))
}
