//! Spot checks and the race of the kernels, on mock cards whose hours pass at once.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Clock, SpotChecks};
use crate::board::{Board, Rule};
use crate::engine::{Device, DeviceKind, Engine, Feed, cpu};
use crate::error::{Error, ErrorKind, Result, Work};
use crate::plan::{Kernel, Plan, Request};
use crate::run::assignment::{self, Assignment};
use crate::run::devices::LazyEngine;
use crate::run::dispatch::{self, lock};
use crate::run::journal::{Header, Journal, Purpose};
use crate::run::ledger::{Ledger, Record};
use crate::run::recorder::{Recorder, Stage};
use crate::run::tests::{BACKTRACK, in_context, plan};
use crate::run::{Counter, Options, Shard};
use crate::stop::Stop;

const UNITS: u32 = 10_000;
const HOUR: Duration = Duration::from_secs(3600);

/// Only mock work moves it on.
#[derive(Default)]
struct MockClock {
    now: Mutex<Duration>,
    limit: Mutex<Option<(Duration, Stop)>>,
}

impl Clock for MockClock {
    fn now(&self) -> Duration {
        *lock(&self.now)
    }

    fn limit(&self, stop: &Stop, limit: Duration) -> Stop {
        lock(&self.limit).insert((self.now() + limit, stop.child())).1.clone()
    }
}

impl MockClock {
    /// Lets `time` pass, or less if that would pass the limit.
    fn spend(&self, time: Duration, stop: &Stop) -> Work<()> {
        let end = self.now() + time;
        let passed = lock(&self.limit).take_if(|(limit, _)| *limit < end);
        passed.iter().for_each(|(_, limited)| limited.request());
        *lock(&self.now) = passed.filter(|_| stop.is_requested()).map_or(end, |(limit, _)| limit);
        stop.check()
    }
}

/// A unit's subtotal is its number, and one more once the device has gone bad.
#[derive(Clone)]
struct Mock {
    device: Device,
    clock: Arc<MockClock>,
    /// For a unit by `walk` and by `bulk`. A kernel with none fails its trial.
    seconds: [Option<f64>; 2],
    bad_from: Duration,
}

impl Engine for Mock {
    fn device(&self) -> &Device {
        &self.device
    }

    fn preferred_kernel(&self, _plan: &Plan) -> Kernel {
        Kernel::Walk
    }

    fn workers(&self, _plan: &Plan) -> usize {
        1
    }

    fn memory(&self, _plan: &Plan, _kernel: Kernel) -> RangeInclusive<u64> {
        1..=1
    }

    fn prepare(&self, _plan: &Plan, kernel: Kernel) -> Work<()> {
        Ok(self.seconds[kernel as usize].map(drop).ok_or(Error::machine("it failed its trial"))?)
    }

    fn work(&self, _plan: &Plan, kernel: Kernel, _memory: u64, feed: &mut dyn Feed) -> Work<()> {
        while let Some(unit) = feed.take() {
            self.clock.spend(Duration::from_secs_f64(self.seconds[kernel as usize].unwrap()), feed.stop())?;
            let is_wrong = kernel == Kernel::Walk && self.clock.now() >= self.bad_from;
            feed.finish(unit, u128::from(unit) + u128::from(is_wrong));
        }
        Ok(())
    }
}

impl Mock {
    fn card(walk: f64, bulk: Option<f64>) -> Self {
        let device = Device { name: "Card".into(), kind: DeviceKind::Gpu, ..cpu::describe("mock") };
        Self { device, clock: Arc::default(), seconds: [Some(walk), bulk], bad_from: Duration::MAX }
    }

    fn cpu(&self, seconds: f64) -> LazyEngine {
        let (device, seconds) = (cpu::describe("mock"), [Some(seconds); 2]);
        LazyEngine::always(Arc::new(Self { device, seconds, bad_from: Duration::MAX, ..self.clone() }))
    }

    fn assignment(&self, plan: &Plan, cpu_seconds: f64, may_race: bool) -> Assignment {
        let spot_checks = SpotChecks { cpu: self.cpu(cpu_seconds), may_race, clock: self.clock.clone() };
        let assignment = Assignment::new(&LazyEngine::always(Arc::new(self.clone())), plan, Kernel::Walk, 1);
        Assignment { spot_checks: Some(spot_checks), ..assignment.unwrap() }
    }
}

fn long_plan(request: Request) -> Plan {
    let mut plan = plan(request);
    plan.layout.units = UNITS;
    plan
}

/// The outcome, the records and the recounts.
fn count(assignment: Assignment, plan: &Plan, units: u32) -> (Result<()>, Vec<Record>, Vec<Record>) {
    let (mut finished, mut recounts) = (Vec::new(), Vec::new());
    let outcome = dispatch::count(&[assignment], plan, (0..units).collect(), &Stop::new(), &mut |news| {
        finished.extend(news.finished);
        recounts.extend(news.recounts);
        Ok(())
    });
    (outcome, finished, recounts)
}

#[test]
fn spot_checks_take_at_most_a_hundredth_of_a_cards_time() {
    let plan = long_plan(BACKTRACK);
    for (cpu_seconds, fewest) in [(0.01, 5000), (2.0, 50), (30.0, 4), (1e6, 0)] {
        let card = Mock::card(2.0, None);
        let (outcome, finished, recounts) = count(card.assignment(&plan, cpu_seconds, true), &plan, UNITS);
        assert!(outcome.is_ok() && finished.iter().map(|record| record.unit).eq(0..UNITS));
        assert!(card.clock.now() <= Duration::from_secs(2) * UNITS * 101 / 100, "{cpu_seconds}");
        assert!(recounts.len() >= fewest, "{cpu_seconds}: {}", recounts.len());
    }
}

#[test]
fn a_card_that_goes_bad_is_given_up_within_the_hour() {
    let plan = long_plan(BACKTRACK);
    for (bad_from, cpu_seconds) in [(Duration::ZERO, 0.1), (Duration::ZERO, 13.0), (2 * HOUR, 13.0)] {
        let card = Mock { bad_from, ..Mock::card(2.0, None) };
        let error = count(card.assignment(&plan, cpu_seconds, true), &plan, UNITS).0.unwrap_err();
        assert!(error.to_string().starts_with("Card") && error.to_string().contains("spot check"), "{error}");
        assert!((bad_from..bad_from + HOUR).contains(&card.clock.now()), "{:?}", card.clock.now());
    }
}

#[test]
fn after_a_mismatch_neither_the_run_nor_its_journal_gives_a_total() {
    let (plan, board) = (long_plan(BACKTRACK), Board::new(12, Rule::Classic).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let (mut journal, _) = Journal::open(&path, &board, Shard::WHOLE, Purpose::Count).unwrap();
    journal.begin(&Header::new(&board, &plan, Shard::WHOLE, Purpose::Count)).unwrap();
    for journal in [Some(journal), None] {
        let card = Mock { bad_from: Duration::ZERO, ..Mock::card(2.0, None) };
        let mut recorder = Recorder { plan: &plan, ledger: Ledger::new(UNITS), journal };
        let stage = Stage { name: "counting", units: (0..UNITS).collect(), done_before: 0 };
        let assignments = [card.assignment(&plan, 1.0, true)];
        let (outcome, _) =
            in_context(Options::default(), |context| recorder.count(context, &assignments, stage));
        assert!(outcome.is_err_and(|error| error.to_string().contains("the counts of unit")));
    }
    let error = Counter::default().merge(&[path], &Stop::new(), drop).unwrap_err();
    assert!(error.kind() == ErrorKind::Machine && error.to_string().contains("disagree"), "{error}");
}

fn by_kernel(records: &[Record], kernel: Kernel) -> usize {
    records.iter().filter(|record| record.author.code.kernel == kernel).count()
}

#[test]
fn a_long_run_goes_on_with_the_faster_kernel_and_checks_it_by_the_slower() {
    let plan = long_plan(Request::Split);
    let card = Mock::card(0.5, Some(0.1));
    let (outcome, finished, recounts) = count(card.assignment(&plan, 1e6, true), &plan, UNITS);
    assert!(outcome.is_ok() && finished.iter().map(|record| record.unit).eq(0..UNITS));
    // Four units fill the two seconds of the race.
    assert_eq!([by_kernel(&finished, Kernel::Walk), by_kernel(&recounts, Kernel::Bulk)], [4, 4]);
    assert!(by_kernel(&recounts, Kernel::Walk) > 0);
}

#[test]
fn a_kernel_that_is_slow_or_fails_its_trial_costs_a_card_a_hundredth_at_most() {
    let plan = long_plan(Request::Split);
    for bulk in [Some(0.6), Some(1e6), None] {
        let card = Mock::card(0.5, bulk);
        let (outcome, finished, recounts) = count(card.assignment(&plan, 1.0, true), &plan, UNITS);
        assert!(outcome.is_ok() && by_kernel(&finished, Kernel::Walk) == UNITS as usize, "{bulk:?}");
        assert!(card.clock.now() <= Duration::from_millis(505) * UNITS, "{bulk:?}");
        assert_eq!(recounts.is_empty(), bulk == Some(1e6));
    }
}

#[test]
fn there_is_no_race_in_a_short_run_or_for_a_kernel_that_was_asked_for() {
    let plan = long_plan(Request::Split);
    for (units, may_race) in [(400, true), (UNITS, false)] {
        let card = Mock::card(0.5, Some(0.1));
        let (_, finished, recounts) = count(card.assignment(&plan, 1e6, may_race), &plan, units);
        assert_eq!((by_kernel(&finished, Kernel::Walk), recounts.is_empty()), (units as usize, may_race));
    }
}

#[test]
fn the_race_shows_a_kernel_that_miscounts() {
    let (plan, card) =
        (long_plan(Request::Split), Mock { bad_from: Duration::ZERO, ..Mock::card(0.5, Some(0.1)) });
    assert!(count(card.assignment(&plan, 1e6, true), &plan, UNITS).0.is_err());
    assert!(card.clock.now() < Duration::from_secs(5));
}

#[test]
fn a_device_whose_preferred_kernel_fails_takes_the_other_unless_that_one_was_asked_for() {
    let (plan, card) =
        (long_plan(Request::Split), Mock { seconds: [None, Some(1.0)], ..Mock::card(1.0, None) });
    let engines = [LazyEngine::always(Arc::new(card))];
    let ready = |kernel| in_context(Options::default(), |it| assignment::ready(it, &engines, &plan, kernel));
    let (assignments, notes) = ready(None);
    assert!(assignments.unwrap()[0].kernel == Kernel::Bulk && notes[0].contains("trial"), "{notes:?}");
    assert!(ready(Some(Kernel::Walk)).0.is_err());
}
