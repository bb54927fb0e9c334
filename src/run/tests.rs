//! The crew, with several devices and with devices that fail.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::crew::{self, Member, Post};
use super::ledger::Ledger;
use super::tally::{Stage, Tally};
use super::{Counter, Event, Options};
use crate::board::{Board, Rule};
use crate::engine::cpu::Cpu;
use crate::engine::gpu::{self, Gpu, Wanted};
use crate::engine::{Device, DeviceKind, Effort, Engine, Feed};
use crate::error::{Error, ErrorKind, Result, Work};
use crate::plan::{Budget, Kernel, Plan, Request};
use crate::stop::Stop;

const SIZE: usize = 12;
const TOTAL: u128 = 14200;
const UNITS: u32 = 31;
const BACKTRACK: Request = Request::Backtrack { depth: None };

fn plan(request: Request) -> Plan {
    let mut budget = Budget { memory: u64::MAX, stop: &Stop::new(), progress: &mut |_, _| () };
    let mut plan = Plan::new(&Board::new(SIZE, Rule::Classic).unwrap(), request, &mut budget).unwrap();
    plan.layout.units = UNITS;
    plan
}

fn cpu() -> Result<Arc<dyn Engine>> {
    Ok(Arc::new(Cpu::new(1)?))
}

fn software() -> Result<Arc<dyn Engine>> {
    let mut adapters = gpu::adapters(Wanted::Software)?.into_iter();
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
) -> (Member, Arc<AtomicUsize>) {
    let handles = Arc::new(AtomicUsize::new(0));
    let opened = handles.clone();
    let member = Member::new(open().unwrap().device().clone(), move || {
        opened.fetch_add(1, Relaxed);
        Ok(Arc::new(Faulty { inner: open()?, good_units, fault }))
    });
    (member, handles)
}

fn posts(members: &[Member], plan: &Plan) -> Vec<Post> {
    Counter::default().posts(members, plan, &mut drop).unwrap()
}

/// Checks that each unit is finished once and that they add up. Returns the notes, and each member's units.
fn count(members: &[Member], plan: &Plan) -> Result<(Vec<String>, Vec<usize>)> {
    let (mut finished, mut notes) = (Vec::new(), Vec::new());
    crew::count(&posts(members, plan), plan, (0..UNITS).collect(), &Stop::new(), &mut |news| {
        finished.extend(news.finished);
        notes.extend(news.notes);
        Ok(())
    })?;
    finished.sort_by_key(|it| it.unit);
    assert!(finished.iter().map(|it| it.unit).eq(0..UNITS));
    assert_eq!(finished.iter().map(|it| it.subtotal).sum::<u128>(), TOTAL);
    Ok((notes, (0..members.len()).map(|post| finished.iter().filter(|it| it.post == post).count()).collect()))
}

#[test]
fn two_handles_on_the_software_adapter_and_the_cpu_share_one_queue() {
    // Each takes about a third at most, so that the quickest cannot do it all.
    let members = [software, software, cpu].map(|open| faulty(open, 11, Fault::None).0);
    for request in [BACKTRACK, Request::Split] {
        let (notes, shares) = count(&members, &plan(request)).unwrap();
        assert!(notes.is_empty() && shares.iter().all(|&units| units > 0), "{notes:?} {shares:?}");
    }
}

#[test]
fn a_device_that_is_lost_again_and_again_goes_on_with_fresh_handles() {
    for open in [cpu, software] {
        let (member, handles) = faulty(open, 12, Fault::Lost);
        let (notes, _) = count(&[member], &plan(Request::Split)).unwrap();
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
        let members = [faulty(cpu, 0, fault).0, faulty(cpu, 20, Fault::None).0];
        let (notes, shares) = count(&members, &plan(BACKTRACK)).unwrap();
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
    let (member, _) = faulty(cpu, usize::MAX, Fault::Lost);
    assert_eq!(count(&[member], &plan(BACKTRACK)).unwrap().1, [UNITS as usize]);
}

#[test]
fn a_device_that_will_not_open_is_left_out_unless_it_is_the_only_one() {
    let (plan, mut notes) = (plan(BACKTRACK), Vec::new());
    let dead = Member::new(cpu().unwrap().device().clone(), || Err(Error::machine("no power")));
    let members = [dead, Member::always(cpu().unwrap())];
    assert!(Counter::default().posts(&members[..1], &plan, &mut drop).is_err());
    assert_eq!(Counter::default().posts(&members, &plan, &mut |event| notes.push(event)).unwrap().len(), 1);
    assert!(matches!(&notes[..], [Event::Note(note)] if note.contains("no power")), "{notes:?}");
}

#[test]
fn verification_names_the_unit_and_the_device_that_miscounted() {
    let (plan, stop) = (plan(Request::Split), Stop::new());
    let mut tally = Tally { plan: &plan, ledger: Ledger::new(UNITS), journal: None, stop: &stop };
    let stage = Stage { name: "counting", units: (0..UNITS).collect(), done_before: 0 };
    tally.count(&posts(&[faulty(software, 20, Fault::Miscounts).0], &plan), stage, &mut drop).unwrap();
    let unit = (0..UNITS).find(|&unit| tally.ledger.get(unit).unwrap().subtotal == 1).unwrap();
    let error = Counter::default().verify(&mut tally, (0..UNITS).collect(), 1.0, &mut drop).unwrap_err();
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
        let counter = Counter::new(Options { threads: Some(threads), ..Options::default() });
        assert_eq!(counter.on_pool(&mut drop, |_| Ok(rayon::current_num_threads())), Ok(threads));
    }
}
