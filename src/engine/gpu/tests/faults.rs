//! A driver that loses work, or the device.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use super::sabotage::{losing, miscompiling};
use super::{cases, count, hardware_tuned, open, software_tuned, test_adapter};
use crate::engine::gpu::Gpu;
use crate::engine::gpu::buffers::Operation;
use crate::engine::gpu::tuning::Tuning;
use crate::engine::tests::{at_depth, empty};
use crate::engine::{Engine, subtotals};
use crate::error::{Halt, Work};
use crate::plan::{Kernel, Plan, Request};
use crate::{ErrorKind, Rule};

fn message<T: std::fmt::Debug>(outcome: Work<T>) -> String {
    match outcome {
        Err(Halt::Failed(error)) if error.kind() == ErrorKind::Machine => error.to_string(),
        other => panic!("a faulty device gave {other:?}"),
    }
}

/// Loses each operation of a count in turn, alone and with the next few of its kind.
fn lose_each_operation(gpu: &Gpu, plan: &Plan, kernel: Kernel) {
    // The least memory makes many batches, each of which finds the last one's words in its buffers.
    let memory = *gpu.memory(plan, kernel).start();
    let count = || subtotals(0..plan.layout.units, |feed| gpu.work(plan, kernel, memory, feed));
    let right = count().unwrap();
    for kind in [Operation::Upload, Operation::Clear, Operation::Dispatch, Operation::Copy] {
        let mut failures = 0;
        for (first, length) in (0..).flat_map(|first| [(first, 1), (first, 9)]) {
            let seen = Rc::new(Cell::new(0));
            let counter = seen.clone();
            let loss = move |operation| {
                operation == kind && (first..first + length).contains(&counter.replace(counter.get() + 1))
            };
            match losing(loss, count) {
                Ok(found) => assert_eq!(found, right, "{kind:?} {first} of {:?}", plan.layout),
                failure => failures += usize::from(message(failure).contains("lost work")),
            }
            if seen.get() <= first {
                break;
            }
        }
        assert!(failures >= 2, "{kind:?} of {:?}", plan.layout);
    }
}

#[test]
fn a_lost_upload_clear_dispatch_or_copy_gives_the_right_count_or_an_error() {
    let counts = [
        (empty(10, Rule::Classic, at_depth(4)), Kernel::Walk),
        (empty(8, Rule::Linkedin, at_depth(4)), Kernel::Walk),
        (empty(10, Rule::Classic, Request::Split), Kernel::Walk),
        (empty(6, Rule::Classic, Request::Split), Kernel::Bulk),
    ];
    let gpu = hardware_tuned();
    let mut tried = HashSet::new();
    for &(ref plan, kernel) in &counts {
        lose_each_operation(gpu, plan, kernel);
        tried.insert(gpu.shader(plan, kernel).source());
    }
    assert!(cases().all(|(plan, kernel)| tried.contains(&gpu.shader(plan, kernel).source())));
}

#[test]
fn a_loop_that_is_cut_short_loses_the_stamp() {
    let (gpu, plan) = (open(&test_adapter(), Tuning::software()), empty(11, Rule::Classic, at_depth(3)));
    let source = software_tuned().shader(&plan, Kernel::Walk).source().replace("turn < two", "turn < 1u");
    assert!(message(miscompiling(source, || gpu.prepare(&plan, Kernel::Walk))).contains("no stamp"));
}

#[test]
fn a_lost_device_is_an_error() {
    let (gpu, plan) = (open(&test_adapter(), Tuning::software()), empty(11, Rule::Classic, Request::Split));
    gpu.prepare(&plan, Kernel::Walk).unwrap();
    let device = gpu.handle.device.clone();
    let destroy = move |operation| {
        if operation == Operation::Dispatch {
            device.destroy();
        }
        false
    };
    assert!(!message(losing(destroy, || count(&gpu, &plan, Kernel::Walk))).is_empty());
}
