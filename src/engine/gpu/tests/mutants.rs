//! Breaks the shaders' statements one at a time: whatever changes a count must fail the start-up trial.
//!
//! `QUEENS_MUTANTS` is how many to try, or `all`, or `walk` or `bulk` for all of one kernel's, or `split` for all of
//! that shader's. The sample is seeded. They always run on a software adapter, since a broken shader can hang a card.

use std::sync::Arc;

use super::sabotage::miscompiling;
use super::source::validated;
use super::{cases, open, software_adapter};
use crate::engine::gpu::Gpu;
use crate::engine::gpu::tuning::Tuning;
use crate::engine::scalar::Scalar;
use crate::engine::tests::{all_subtotals, at_depth, empty};
use crate::engine::{Effort, Engine, Feed};
use crate::error::Halt;
use crate::plan::{Items, Kernel, Plan, Request};
use crate::{Rule, Stop};

const SAMPLE: usize = 6;
const SLIPS: [(&str, &str); 16] = [
    (" | ", " & "),
    (" & ", " | "),
    (" ^ ", " | "),
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" << ", " >> "),
    (" >> ", " << "),
    (" < ", " <= "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" == ", " != "),
    (" != ", " == "),
    (" += ", " = "),
    (" && ", " || "),
    (" || ", " && "),
];

/// Each way to break one line: to leave it out, or to mistake one of its operators.
fn breakages(line: &str) -> Vec<String> {
    if !line.starts_with("    ") || line.trim_start().starts_with("//") {
        return Vec::new();
    }
    let slipped = |(right, wrong): (&'static str, &'static str)| {
        line.match_indices(right).map(move |(at, _)| [&line[..at], wrong, &line[at + right.len()..]].concat())
    };
    let can_go =
        line.ends_with(';') && !["let ", "var "].iter().any(|word| line.trim_start().starts_with(word));
    SLIPS.into_iter().flat_map(slipped).chain(can_go.then(String::new)).collect()
}

/// What came of breaking a line of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    FailsTheTrial,
    /// Every count is still right, or ends in an error.
    Harmless,
    Miscounts,
}

/// Gives up on lanes that never finish.
struct Impatient {
    units: std::ops::Range<u32>,
    finished: Vec<(u32, u128)>,
    dispatches: u32,
    stop: Stop,
}

impl Feed for Impatient {
    fn take(&mut self) -> Option<u32> {
        self.units.next()
    }

    fn finish(&mut self, unit: u32, subtotal: u128) {
        self.finished.push((unit, subtotal));
    }

    fn spend(&mut self, _effort: Effort) {
        self.dispatches += 1;
        if self.dispatches == 2000 {
            self.stop.request();
        }
    }

    fn stop(&self) -> &Stop {
        &self.stop
    }
}

/// The counts that judge it are `plan`'s, and those of other trials than the one that guards every run.
fn fate(gpu: &Gpu, plan: &Plan, kernel: Kernel, source: String) -> Fate {
    gpu.trusted.lock().unwrap().clear();
    let Ok(program): Result<Arc<_>, _> = miscompiling(source, || gpu.program(plan, kernel)) else {
        return Fate::FailsTheTrial;
    };
    let mut feed =
        Impatient { units: 0..plan.layout.units, finished: Vec::new(), dispatches: 0, stop: Stop::new() };
    let _ = gpu.work(plan, kernel, *gpu.memory(plan, kernel).end(), &mut feed);
    let right = all_subtotals(&Scalar::new(1), plan);
    let miscounts = |seed| matches!(gpu.try_out(&program, plan, kernel, seed), Err(Halt::Failed(error)) if error.to_string().contains("miscounted"));
    if feed.finished.iter().any(|(unit, subtotal)| right[unit] != *subtotal) || (1..3).any(miscounts) {
        Fate::Miscounts
    } else {
        Fate::Harmless
    }
}

fn gpu_that_saves_often(avoids_loads: bool) -> Gpu {
    open(&software_adapter(), Tuning { avoids_loads, rounds: 3..=3, slices: 3, ..Tuning::software() })
}

#[test]
fn a_lost_word_of_a_saved_lane_and_a_lost_carry_fail_the_trial() {
    let gpu = gpu_that_saves_often(true);
    for (plan, right, wrong) in [
        (empty(15, Rule::Classic, at_depth(4)), "lane.right_overflow = way_back.z;", ""),
        (empty(15, Rule::Linkedin, at_depth(11)), "vec4(u32(carry), 0u, 0u, 0u)", "vec4(0u)"),
        (empty(15, Rule::Classic, Request::Split), "lane.waiting = place.z;", ""),
    ] {
        let source = gpu.shader(&plan, Kernel::Walk).source();
        assert!(source.contains(right));
        assert!(
            miscompiling(source.replace(right, wrong), || gpu.prepare(&plan, Kernel::Walk)).is_err(),
            "{right}"
        );
    }
}

#[test]
fn whatever_changes_a_count_fails_the_trial() {
    let gpus = [true, false].map(gpu_that_saves_often);
    let mut mutants = Vec::new();
    let mut shaders = std::collections::HashSet::new();
    for (gpu, (plan, kernel)) in gpus.iter().flat_map(|gpu| cases().map(move |case| (gpu, case))) {
        let shader = gpu.shader(plan, kernel);
        for (number, line) in shader.source().lines().enumerate().filter(|_| !shaders.contains(&shader)) {
            mutants.extend(breakages(line).into_iter().map(|broken| (gpu, plan, kernel, number, broken)));
        }
        shaders.insert(shader);
    }
    fastrand::Rng::with_seed(1).shuffle(&mut mutants);
    let asked = std::env::var("QUEENS_MUTANTS").unwrap_or(SAMPLE.to_string());
    let only: Option<Kernel> = asked.parse().ok();
    mutants.retain(|&(_, _, kernel, ..)| only.is_none_or(|only| only == kernel));
    if asked == "split" {
        mutants.retain(|&(_, plan, kernel, ..)| {
            kernel == Kernel::Walk && matches!(plan.items, Items::RowSets(_))
        });
    }
    let wanted = if only.is_some() || asked == "all" || asked == "split" {
        usize::MAX
    } else {
        asked.parse().unwrap()
    };
    let (all, mut fates) = (mutants.len(), Vec::new());
    for (gpu, plan, kernel, number, broken) in mutants {
        let source = gpu.shader(plan, kernel).source();
        let mut lines: Vec<&str> = source.lines().collect();
        let right = std::mem::replace(&mut lines[number], &broken);
        if fates.len() < wanted && validated(&lines.join("\n")).is_some() {
            let fate = fate(gpu, plan, kernel, lines.join("\n"));
            println!(
                "{fate:?}: `{}` as `{}`, {:?}",
                right.trim(),
                broken.trim(),
                gpu.shader(plan, kernel).constants
            );
            fates.push(fate);
        }
    }
    println!("{} of {all} mutants were tried", fates.len());
    assert!(fates.contains(&Fate::FailsTheTrial) && !fates.contains(&Fate::Miscounts), "{fates:?}");
}
