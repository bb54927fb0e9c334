//! Times the binary under criterion, and keeps each row's best run to set beside its goal.

use std::cell::LazyCell;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use queens::{Rule, Stop};

use crate::usage::Usage;

// The very counter that `queens bench` shows. Its tests are not built here, which leaves their imports unused.
#[allow(unused_imports)]
#[path = "../../src/cli/bench/textbook.rs"]
mod textbook;

/// The row whose CPU time is T.
const TEXTBOOK: &str = "textbook 16";

pub enum Goal {
    /// The row is there for another to be compared with.
    None,
    /// At most so much CPU time.
    Seconds(f64),
    /// At most so many times T.
    Textbooks(f64),
    /// At most so many times the CPU time of the row named.
    Times(String, f64),
    /// At least so many times faster, on the clock, than the row named.
    Faster(String, f64),
}

/// One run of the binary, from the repository's root.
#[derive(Default)]
pub struct Job {
    line: String,
    file: Option<PathBuf>,
    is_file_new: bool,
    status: i32,
    prints: Option<String>,
    mebibytes: Option<u32>,
}

impl Job {
    pub fn new(line: &str) -> Self {
        Self { line: line.to_owned(), ..Self::default() }
    }

    /// A last argument.
    pub fn file(self, path: PathBuf) -> Self {
        Self { file: Some(path), ..self }
    }

    /// A last argument that names a file which each run must make anew.
    pub fn new_file(self, path: PathBuf) -> Self {
        Self { is_file_new: true, ..self.file(path) }
    }

    pub fn status(self, status: i32) -> Self {
        Self { status, ..self }
    }

    /// A fast wrong answer is no figure.
    pub fn prints(self, count: u128) -> Self {
        Self { prints: Some(count.to_string()), ..self }
    }

    /// The goal for its memory.
    pub fn mebibytes(self, most: u32) -> Self {
        Self { mebibytes: Some(most), ..self }
    }

    fn run(&self) -> Usage {
        let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
        command
            .arg("--quiet")
            .args(self.line.split(' '))
            .args(&self.file)
            .current_dir(env!("CARGO_MANIFEST_DIR"));
        command.stdout(if self.prints.is_some() { Stdio::piped() } else { Stdio::null() });
        let (started, mut printed) = (Instant::now(), String::new());
        let mut child = command.spawn().unwrap();
        if let Some(mut output) = child.stdout.take() {
            output.read_to_string(&mut printed).unwrap();
        }
        let (usage, status) = Usage::of_child(child, started);
        let expected = (Some(self.status), self.prints.as_deref().unwrap_or_default());
        assert_eq!((status, printed.trim_end()), expected, "queens {}", self.line);
        self.file.iter().filter(|_| self.is_file_new).for_each(|path| std::fs::remove_file(path).unwrap());
        usage
    }
}

struct Row {
    name: String,
    best: Usage,
    goal: Goal,
    mebibytes: Option<u32>,
}

pub struct Harness {
    criterion: Criterion,
    /// Those that the filter let through.
    rows: Vec<Row>,
}

impl Harness {
    pub fn new() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(300))
            .measurement_time(Duration::from_secs(2))
            .configure_from_args();
        let mut harness = Self { criterion, rows: Vec::new() };
        harness.call(TEXTBOOK, Goal::None, count_by_textbook);
        harness
    }

    /// Times a whole process.
    pub fn run(&mut self, name: &str, job: &Job, goal: Goal) {
        self.measure(name, goal, job.mebibytes, || job.run());
    }

    /// Times a call in this process.
    pub fn call<T>(&mut self, name: &str, goal: Goal, call: impl Fn() -> T) {
        self.measure(name, goal, None, || Usage::of_call(&call));
    }

    /// Takes one forecast by `queens estimate`, on the AVX2 path, as the row's time: the best of many would flatter.
    pub fn forecast(&mut self, name: &str, line: &str, goal: Goal) {
        let usage = LazyCell::new(|| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
            command.args(["estimate", "--json"]).args(line.split(' '));
            let output =
                command.envs([("QUEENS_VECTORS", "avx2"), ("LP_NUM_THREADS", "1")]).output().unwrap();
            let estimate: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
            let time = Duration::from_secs_f64(estimate["seconds"].as_f64().unwrap());
            Usage { cpu: time, elapsed: time, mebibytes: None }
        });
        self.measure(name, goal, None, || *usage);
    }

    /// Prints each figure beside its goal.
    pub fn finish(mut self) {
        self.criterion.final_summary();
        if self.best(TEXTBOOK).is_none() && self.rows.iter().any(|row| matches!(row.goal, Goal::Textbooks(_)))
        {
            let best = Usage::of_call(count_by_textbook);
            self.rows.insert(0, Row { name: TEXTBOOK.to_owned(), best, goal: Goal::None, mebibytes: None });
        }
        if !self.rows.is_empty() {
            println!("\nThe best run of each row, in CPU time. T is that of `{TEXTBOOK}`.");
        }
        for row in &self.rows {
            let verdicts = self.time_verdict(row).into_iter().chain(memory_verdict(row));
            let verdicts: Vec<String> = verdicts
                .map(|(text, is_met)| format!("{text}: {}", if is_met { "met" } else { "MISSED" }))
                .collect();
            let line =
                format!("{:<36}{:>9.3} s   {}", row.name, row.best.cpu.as_secs_f64(), verdicts.join("; "));
            println!("{}", line.trim_end());
        }
    }

    fn measure(&mut self, name: &str, goal: Goal, mebibytes: Option<u32>, run: impl Fn() -> Usage) {
        let mut best: Option<Usage> = None;
        let mut cpu_time = |_| {
            let usage = run();
            best = Some(best.map_or(usage, |best| best.combine(usage)));
            usage.cpu
        };
        let mut group = self.criterion.benchmark_group("cpu time");
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function(name, |bencher| bencher.iter_custom(|runs| (0..runs).map(&mut cpu_time).sum()));
        group.finish();
        self.rows.extend(best.map(|best| Row { name: name.to_owned(), best, goal, mebibytes }));
    }

    fn best(&self, name: &str) -> Option<Usage> {
        self.rows.iter().find(|row| row.name == name).map(|row| row.best)
    }

    /// The figure beside its goal, and whether that is met. Nothing if the filter left out the row to compare with.
    fn time_verdict(&self, Row { best, goal, .. }: &Row) -> Option<(String, bool)> {
        let times = |name: &str| Some(best.cpu.div_duration_f64(self.best(name)?.cpu));
        match goal {
            Goal::None => None,
            Goal::Seconds(most) => Some((format!("at most {most} s"), best.cpu.as_secs_f64() <= *most)),
            Goal::Textbooks(most) => {
                times(TEXTBOOK).map(|ratio| (format!("{ratio:.3} T, at most {most:.2} T"), ratio <= *most))
            }
            Goal::Times(name, most) => times(name)
                .map(|ratio| (format!("{ratio:.3} times `{name}`, at most {most}"), ratio <= *most)),
            Goal::Faster(name, least) => {
                let ratio = self.best(name)?.elapsed.div_duration_f64(best.elapsed);
                let text = format!("{ratio:.2} times faster on the clock than `{name}`, at least {least}");
                Some((text, ratio >= *least))
            }
        }
    }
}

fn memory_verdict(row: &Row) -> Option<(String, bool)> {
    let (used, most) = row.best.mebibytes.zip(row.mebibytes)?;
    Some((format!("{used:.0} MiB, at most {most}"), used <= f64::from(most)))
}

fn count_by_textbook() {
    let count = textbook::for_rule(Rule::Classic).expect("the textbook knows the classic rule");
    let found = count(std::hint::black_box(16), &Stop::new());
    assert_eq!(found.unwrap().solutions, 14_772_512);
}
