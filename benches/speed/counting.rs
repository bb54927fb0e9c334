//! `count`, by every method, on the CPU and on the software adapter.

use queens::{Board, Counter, DeviceChoice, Options, Rule, Stop};

use crate::harness::{Goal, Harness, Job};

const ONE_THREAD: &str = "cpu --threads 1";

pub fn benchmarks(harness: &mut Harness) {
    // The goals on the CPU are for AVX-512.
    let allowance = if vector_instructions() == "avx512" { 1.0 } else { 1.4 };
    backtrack(harness, allowance);
    linkedin(harness);
    split(harness, allowance);
    record_sizes(harness);
    harness.run("kings 16", &Job::new("count 16 --rule kings"), Goal::Seconds(0.3));
    let draft = "count tests/boards/draft-16.txt --device cpu";
    harness.run("draft-16", &Job::new(draft), Goal::None);
    let per_cell = Job::new(&format!("{draft} --per-cell"));
    harness.run("draft-16 per cell", &per_cell, Goal::Times("draft-16".into(), 10.0));
}

fn backtrack(harness: &mut Harness, allowance: f64) {
    let job = |size, device| classic(size, "backtrack", device);
    harness.run("backtrack 16 cpu", &job(16, ONE_THREAD), Goal::Textbooks(0.1 * allowance));
    harness.run("backtrack 16 software", &job(16, "software"), Goal::Textbooks(0.5));
    harness.run("backtrack 17 cpu", &job(17, ONE_THREAD), Goal::None);
    let goal = Goal::Faster("backtrack 17 cpu".into(), 1.85);
    harness.run("backtrack 17 cpu, two threads", &job(17, "cpu --threads 2"), goal);
}

fn linkedin(harness: &mut Harness) {
    harness.run("linkedin 8 cpu", &Job::new("count 8 --device cpu").prints(5242), Goal::Seconds(0.01));
    for (name, board, count) in [
        ("linkedin 20", "20", 327_460_573_946_510_746),
        ("draft-20", "tests/boards/draft-20.txt", 371_429_516_334),
    ] {
        for device in ["cpu", "software"] {
            let job = Job::new(&format!("count {board} --device {device}")).prints(count).mebibytes(512);
            harness.run(&format!("{name} {device}"), &job, Goal::Textbooks(0.5));
        }
    }
}

fn split(harness: &mut Harness, allowance: f64) {
    let job = |size, device| classic(size, "split", device);
    harness.run("split 18 cpu", &job(18, ONE_THREAD), Goal::Textbooks(0.25 * allowance));
    let folder = tempfile::tempdir().unwrap();
    let journalled = job(18, "cpu --threads 1 --journal").new_file(folder.path().join("18.journal"));
    harness.run("split 18 cpu, with a journal", &journalled, Goal::Times("split 18 cpu".into(), 1.02));
    harness.run("split 19 cpu", &job(19, ONE_THREAD), Goal::Textbooks(1.1 * allowance));
    harness.run("split 20 cpu", &job(20, ONE_THREAD).mebibytes(256), Goal::Textbooks(7.0 * allowance));
    harness.run("split 18 software", &job(18, "software"), Goal::Textbooks(4.0));
}

fn record_sizes(harness: &mut Harness) {
    for (size, device, most) in
        [(26, ONE_THREAD, 1.4e5), (28, ONE_THREAD, 4e6), (30, ONE_THREAD, 1.6e8), (28, "software", 1.6e8)]
    {
        let line = format!("{size} --rule classic --device {device}");
        harness.forecast(&format!("forecast {size} {device}"), &line, Goal::Textbooks(most));
    }
}

fn classic(size: usize, method: &str, device: &str) -> Job {
    // OEIS A000170, from N=16.
    const COUNTS: [u128; 5] = [14_772_512, 95_815_104, 666_090_624, 4_968_057_848, 39_029_188_884];
    Job::new(&format!("count {size} --rule classic --method {method} --device {device}"))
        .prints(COUNTS[size - 16])
}

fn vector_instructions() -> String {
    let mut options = Options::default();
    options.devices = vec![DeviceChoice::Cpu];
    let report = Counter::new(options).count(&Board::new(1, Rule::Classic).unwrap(), &Stop::new(), drop);
    report.unwrap().devices.remove(0).backend
}
