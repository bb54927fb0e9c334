//! The dispatcher, with several devices and with devices that fail.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::assignment::{self, Assignment};
use super::context::Context;
use super::devices::LazyEngine;
use super::ledger::Ledger;
use super::recorder::{Recorder, Stage};
use super::{Counter, Event, Options, dispatch, verify};
use crate::board::{Board, Rule};
use crate::engine::cpu::Cpu;
use crate::engine::gpu::{self, Gpu, Sought};
use crate::engine::{Device, DeviceKind, Effort, Engine, Feed};
use crate::error::{Error, ErrorKind, Result, Work};
use crate::plan::{Budget, Kernel, Plan, Request};
use crate::stop::Stop;

const SIZE: usize = 12;
const TOTAL: u128 = 14200;
const UNITS: u32 = 31;
pub const BACKTRACK: Request = Request::Backtrack { depth: None };

pub fn plan(request: Request) -> Plan {
    let mut budget = Budget { memory: u64::MAX, stop: &Stop::new(), progress: &mut |_, _| () };
    let mut plan = Plan::new(&Board::new(SIZE, Rule::Classic).unwrap(), request, &mut budget).unwrap();
    plan.layout.units = UNITS;
    plan
}

fn cpu() -> Result<Arc<dyn Engine>> {
    Ok(Arc::new(Cpu::new(1)?))
}

fn software() -> Result<Arc<dyn Engine>> {
    let mut adapters = gpu::adapters(Sought::Software)?.into_iter();
    let adapter = adapters.find(|it| it.device.kind == DeviceKind::Software).expect("a software adapter");
    Ok(Arc::new(Gpu::open(&adapter)?))
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    Lost,
    /// Fails only after the others have found the queue empty.
    LostLate,
    Panics,
    DropsAUnit,
    FinishesAnotherUnit,
    Miscounts,
}

/// An engine that counts so many units well, and then has its fault.
struct Faulty {
    inner: Arc<dyn Engine>,
    good_units: usize,
    fault: Fault,
}

impl Engine for Faulty {
    fn device(&self) -> &Device {
        self.inner.device()
    }

    fn workers(&self, _plan: &Plan) -> usize {
        1
    }

    fn memory(&self, plan: &Plan, kernel: Kernel) -> RangeInclusive<u64> {
        self.inner.memory(plan, kernel)
    }

    fn work(&self, plan: &Plan, kernel: Kernel, memory: u64, feed: &mut dyn Feed) -> Work<()> {
        self.inner.work(plan, kernel, memory, &mut Rationed { feed, left: self.good_units })?;
        let unit = if matches!(self.fault, Fault::None) { None } else { feed.take() };
        match (self.fault, unit) {
            (Fault::Lost, _) => return Err(Error::machine("the card fell out").into()),
            (Fault::LostLate, _) => {
                std::thread::sleep(Duration::from_millis(100));
                return Err(Error::machine("the card fell out").into());
            }
            (Fault::Panics, _) => panic!("an injected fault"),
            (Fault::FinishesAnotherUnit, Some(unit)) => feed.finish((unit + 1) % UNITS, 0),
            (Fault::Miscounts, Some(unit)) => feed.finish(unit, 1),
            _ => {}
        }
        Ok(())
    }
}

struct Rationed<'a> {
    feed: &'a mut dyn Feed,
    left: usize,
}

impl Feed for Rationed<'_> {
    fn take(&mut self) -> Option<u32> {
        self.left = self.left.checked_sub(1)?;
        self.feed.take()
    }

    fn finish(&mut self, unit: u32, subtotal: u128) {
        self.feed.finish(unit, subtotal);
    }

    fn spend(&mut self, effort: Effort) {
        self.feed.spend(effort);
    }

    fn stop(&self) -> &Stop {
        self.feed.stop()
    }
}

/// A device whose every handle has the fault, and the number of handles opened.
fn faulty(
    open: fn() -> Result<Arc<dyn Engine>>,
    good_units: usize,
    fault: Fault,
) -> (LazyEngine, Arc<AtomicUsize>) {
    let handles = Arc::new(AtomicUsize::new(0));
    let opened = handles.clone();
    let engine = LazyEngine::new(open().unwrap().device().clone(), move || {
        opened.fetch_add(1, Relaxed);
        Ok(Arc::new(Faulty { inner: open()?, good_units, fault }))
    });
    (engine, handles)
}

/// Runs `step` in the context of a counter with these options. Returns its notes too.
pub fn in_context<T>(options: Options, step: impl FnOnce(&mut Context) -> T) -> (T, Vec<String>) {
    let mut notes = Vec::new();
    let mut listener = |event| notes.extend(if let Event::Note(note) = event { Some(note) } else { None });
    (step(&mut Counter::new(options).context(&Stop::new(), &mut listener).unwrap()), notes)
}

fn ready(engines: &[LazyEngine], plan: &Plan) -> (Result<Vec<Assignment>>, Vec<String>) {
    in_context(Options::default(), |context| assignment::ready(context, engines, plan, None))
}

/// Checks that each unit is finished once and that they add up. Returns the notes, and each engine's units.
fn count(engines: &[LazyEngine], plan: &Plan) -> Result<(Vec<String>, Vec<usize>)> {
    let (mut finished, mut notes) = (Vec::new(), Vec::new());
    let assignments = ready(engines, plan).0?;
    dispatch::count(&assignments, plan, (0..UNITS).collect(), &Stop::new(), &mut |news| {
        finished.extend(news.finished);
        notes.extend(news.notes);
        Ok(())
    })?;
    finished.sort_by_key(|it| it.unit);
    assert!(finished.iter().map(|it| it.unit).eq(0..UNITS));
    assert_eq!(finished.iter().map(|it| it.subtotal).sum::<u128>(), TOTAL);
    let share = |own: &Assignment| finished.iter().filter(|it| Arc::ptr_eq(&it.author, &own.author)).count();
    Ok((notes, assignments.iter().map(share).collect()))
}

#[test]
fn two_handles_on_the_software_adapter_and_the_cpu_share_one_queue() {
    // Each takes about a third at most, so that the quickest cannot do it all.
    let engines = [software, software, cpu].map(|open| faulty(open, 11, Fault::None).0);
    for request in [BACKTRACK, Request::Split] {
        let (notes, shares) = count(&engines, &plan(request)).unwrap();
        assert!(notes.is_empty() && shares.iter().all(|&units| units > 0), "{notes:?} {shares:?}");
    }
}

#[test]
fn a_device_that_is_lost_again_and_again_goes_on_with_fresh_handles() {
    for open in [cpu, software] {
        let (engine, handles) = faulty(open, 12, Fault::Lost);
        let (notes, _) = count(&[engine], &plan(Request::Split)).unwrap();
        assert!(handles.load(Relaxed) >= 3);
        assert!(notes[0].contains("the card fell out") && notes[0].contains("fresh handle"), "{notes:?}");
    }
}

const FATAL_FAULTS: [Fault; 5] =
    [Fault::Lost, Fault::LostLate, Fault::Panics, Fault::DropsAUnit, Fault::FinishesAnotherUnit];

#[test]
fn the_work_of_a_device_that_is_given_up_goes_to_the_others() {
    for fault in FATAL_FAULTS {
        // The good device's ration leaves the other a unit to spoil, whichever starts first.
        let engines = [faulty(cpu, 0, fault).0, faulty(cpu, 20, Fault::None).0];
        let (notes, shares) = count(&engines, &plan(BACKTRACK)).unwrap();
        assert!(notes.iter().any(|note| note.contains("goes to the other devices")), "{fault:?}: {notes:?}");
        assert_eq!(shares, [0, UNITS as usize]);
    }
}

#[test]
fn the_loss_of_every_device_is_an_error_and_never_a_number() {
    for fault in FATAL_FAULTS {
        let error = count(&[faulty(cpu, 0, fault).0, faulty(cpu, 0, fault).0], &plan(BACKTRACK)).unwrap_err();
        assert!(error.kind() == ErrorKind::Machine && error.to_string().contains("failed"), "{error}");
    }
}

#[test]
fn a_device_that_is_lost_after_its_last_unit_spoils_nothing() {
    let (engine, _) = faulty(cpu, usize::MAX, Fault::Lost);
    assert_eq!(count(&[engine], &plan(BACKTRACK)).unwrap().1, [UNITS as usize]);
}

#[test]
fn a_device_that_will_not_open_is_left_out_unless_it_is_the_only_one() {
    let plan = plan(BACKTRACK);
    let dead = LazyEngine::new(cpu().unwrap().device().clone(), || Err(Error::machine("no power")));
    let engines = [dead, LazyEngine::always(cpu().unwrap())];
    assert!(ready(&engines[..1], &plan).0.is_err());
    let (assignments, notes) = ready(&engines, &plan);
    assert_eq!(assignments.unwrap().len(), 1);
    assert!(matches!(&notes[..], [note] if note.contains("no power")), "{notes:?}");
}

#[test]
fn verification_names_the_unit_and_the_device_that_miscounted() {
    let (plan, board) = (plan(Request::Split), Board::new(SIZE, Rule::Classic).unwrap());
    let mut recorder = Recorder { plan: &plan, ledger: Ledger::new(UNITS), journal: None };
    let units = Vec::from_iter(0..UNITS);
    let assignments = ready(&[faulty(software, 20, Fault::Miscounts).0], &plan).0.unwrap();
    let (error, _) = in_context(Options::default(), |context| {
        recorder
            .count(context, &assignments, Stage { name: "counting", units: units.clone(), done_before: 0 })
            .unwrap();
        verify::own_work(context, &mut recorder, &board, &units).unwrap_err()
    });
    let unit = (0..UNITS).find(|&unit| recorder.ledger.first_record(unit).unwrap().subtotal == 1).unwrap();
    let text = error.to_string();
    assert!(text.contains(&format!("unit {} ", unit + 1)) && text.contains("software adapter"), "{text}");
}

#[test]
#[should_panic(expected = "the listener's own")]
fn a_listener_that_panics_ends_a_count_of_years() {
    let listener = |event| assert!(!matches!(event, Event::Progress(_)), "the listener's own");
    let _ = Counter::default().count(&Board::new(27, Rule::Classic).unwrap(), &Stop::new(), listener);
}

#[test]
fn kings_are_swept_by_as_many_threads_as_were_asked_for() {
    for threads in [1, 5] {
        let options = Options { threads: Some(threads), ..Options::default() };
        let (used, _) = in_context(options, |context| context.on_pool(|_| Ok(rayon::current_num_threads())));
        assert_eq!(used, Ok(threads));
    }
}
