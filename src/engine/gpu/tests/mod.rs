//! The shaders against the scalar path, under the settings of both kinds of adapter.
//!
//! They run on the software adapter, unless `QUEENS_TEST_DEVICE` is `hardware` or part of an adapter's name or
//! address.

mod faults;
mod mutants;
pub mod sabotage;
mod source;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::batch::{Batch, BatchLimit};
use super::tuning::Tuning;
use super::{Adapter, Gpu, Sought, adapters, worker};
use crate::engine::cpu::Cpu;
use crate::engine::scalar::Scalar;
use crate::engine::tests::{
    all_subtotals, empty, narrow_samples, plan, plans_for_every_kernel, small_sample, subtotal,
};
use crate::engine::{Alone, DeviceKind, Engine, subtotals};
use crate::error::{Halt, Work};
use crate::plan::{Kernel, Plan, Request};
use crate::{Board, Cell, Rule, Stop};

fn software_adapter() -> Adapter {
    let found =
        adapters(Sought::Software).unwrap().into_iter().find(|it| it.device.kind == DeviceKind::Software);
    found.expect("the shader tests need a software adapter; tests/run installs one")
}

fn test_adapter() -> Adapter {
    let wanted = std::env::var("QUEENS_TEST_DEVICE").unwrap_or_default().to_lowercase();
    let fits = |adapter: &Adapter| match wanted.as_str() {
        "hardware" | "gpu" => adapter.device.kind == DeviceKind::Gpu,
        part => adapter.device.to_string().to_lowercase().contains(part),
    };
    match wanted.as_str() {
        "" | "software" => software_adapter(),
        _ => {
            adapters(Sought::Any).unwrap().into_iter().find(fits).expect("QUEENS_TEST_DEVICE fits no adapter")
        }
    }
}

fn open(adapter: &Adapter, mut tuning: Tuning) -> Gpu {
    let gpu = Gpu::open(adapter).unwrap();
    // No settings may take a lane further than the adapter's own do, or lavapipe would cut its loops.
    tuning.rounds = *tuning.rounds.start()..=*tuning.rounds.end().min(gpu.tuning.rounds.end());
    Gpu { tuning, ..gpu }
}

/// The tests share these two, so that each shader is compiled once.
fn software_tuned() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(&test_adapter(), Tuning::software()));
    &GPU
}

fn hardware_tuned() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(&test_adapter(), Tuning::hardware()));
    &GPU
}

/// Small plans, with each kernel that can count them.
fn cases() -> impl Iterator<Item = (&'static Plan, Kernel)> {
    static PLANS: LazyLock<Vec<Plan>> = LazyLock::new(plans_for_every_kernel);
    PLANS.iter().flat_map(|plan| plan.kernels().iter().map(move |&kernel| (plan, kernel)))
}

fn count(gpu: &Gpu, plan: &Plan, kernel: Kernel) -> Work<Vec<(u32, u128)>> {
    subtotals(0..plan.layout.units, |feed| gpu.work(plan, kernel, *gpu.memory(plan, kernel).end(), feed))
}

#[test]
fn both_tunings_give_the_scalar_subtotals_with_the_most_memory_and_the_least() {
    for (plan, kernel) in cases() {
        let expected = Vec::from_iter(all_subtotals(&Scalar::new(1), plan));
        for gpu in [software_tuned(), hardware_tuned()] {
            let least = *gpu.memory(plan, kernel).start();
            let cramped = subtotals(0..plan.layout.units, |feed| gpu.work(plan, kernel, least, feed));
            for found in [count(gpu, plan, kernel), cramped] {
                assert_eq!(found.unwrap(), expected, "{kernel} on {:?} with {:?}", plan.layout, gpu.tuning);
            }
        }
    }
}

fn compare_with_the_cpu(samples: impl Iterator<Item = (Plan, u32, u128)>, kernels: &[Kernel]) {
    for (plan, unit, expected) in samples {
        for &kernel in kernels {
            assert_eq!(
                subtotal(software_tuned(), &plan, kernel, unit),
                expected,
                "{kernel}, size {}",
                plan.size()
            );
        }
    }
}

#[test]
fn narrow_large_boards_give_the_same_subtotals_as_on_the_cpu() {
    compare_with_the_cpu(narrow_samples([24, 27, 31, 32]), &[Kernel::Bulk]);
    compare_with_the_cpu(narrow_samples([22, 25, 32]), &[Kernel::Walk]);
}

#[test]
#[ignore = "it takes minutes on some software adapters"]
fn empty_large_boards_give_the_same_subtotals_as_on_the_cpu() {
    let samples = (24..=32).map(|size| small_sample(size, 0)).inspect(|(plan, unit, expected)| {
        assert_eq!(subtotal(&Cpu::new(1).unwrap(), plan, Kernel::Bulk, *unit), *expected);
        println!("size {}, unit {unit}: {expected}", plan.size());
    });
    compare_with_the_cpu(samples, &[Kernel::Walk, Kernel::Bulk]);
}

#[test]
fn a_stop_is_heard_among_row_sets_that_have_no_term() {
    let mut board = Board::new(32, Rule::Classic).unwrap();
    (0..14).for_each(|row| board.give(Cell::new(row, 2 * row + 1)).unwrap());
    let plan = plan(&board, Request::Split);
    let engines: [&dyn Engine; 3] = [software_tuned(), &Cpu::new(1).unwrap(), &Scalar::new(1)];
    for (engine, kernel) in engines.into_iter().flat_map(|it| [(it, Kernel::Walk), (it, Kernel::Bulk)]) {
        engine.prepare(&plan, kernel).unwrap();
        let stop = Stop::new().or_after(Duration::from_millis(20));
        let mut feed = Alone { units: 0..1, finished: Vec::new(), stop };
        assert!(matches!(engine.work(&plan, kernel, 1 << 24, &mut feed), Err(Halt::Stopped)));
    }
}

#[test]
#[ignore = "a benchmark: cargo test --release --lib host_alone -- --ignored --nocapture"]
fn host_alone() {
    for (size, request) in
        [(18, Request::Split), (22, Request::Split), (20, Request::Backtrack { depth: None })]
    {
        let plan = empty(size, Rule::Classic, request);
        let (mut packer, mut batch, started) =
            (worker::packer(&plan, &Tuning::hardware()), Batch::default(), Instant::now());
        let pack_all = |feed: &mut dyn crate::engine::Feed| loop {
            batch.clear();
            packer.fill(&mut batch, BatchLimit { tickets: 1 << 20, bytes: 1 << 28 }, feed)?;
            if batch.shares.is_empty() {
                return Ok(());
            }
        };
        subtotals(0..plan.layout.units, pack_all).unwrap();
        println!("size {size}, {request:?}: one thread packs the whole plan in {:?}", started.elapsed());
    }
}
