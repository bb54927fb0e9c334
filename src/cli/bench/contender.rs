//! One counter under test: the textbook's, or one method on one device.

use std::time::Instant;

use queens::{Board, Count, Counter, Device, DeviceChoice, Event, Kernel, Method, Options, Rule, Stop};

use super::textbook::Textbook;
use crate::cli::status::Outcome;

/// One finished run. Its times are in seconds.
#[derive(Default)]
pub struct TimedRun {
    pub count: Count,
    /// `None` for the textbook counter.
    pub method: Option<Method>,
    pub kernel: Option<Kernel>,
    pub devices: Vec<Device>,
    pub depth: Option<usize>,
    pub nodes: u64,
    pub placements: u64,
    /// All but the start-up.
    pub seconds: f64,
    pub start_up: f64,
    pub plan: f64,
    pub engine: f64,
}

/// The finished runs of one contender at one size.
pub struct Runs {
    pub size: usize,
    /// That of the warm-up.
    pub start_up: f64,
    samples: Vec<TimedRun>,
}

impl Runs {
    /// `None` without a sample.
    pub fn new(size: usize, start_up: f64, samples: Vec<TimedRun>) -> Option<Self> {
        (!samples.is_empty()).then_some(Self { size, start_up, samples })
    }

    pub fn last(&self) -> &TimedRun {
        &self.samples[self.samples.len() - 1]
    }

    pub fn sorted(&self, time: fn(&TimedRun) -> f64) -> Vec<f64> {
        let mut times: Vec<f64> = self.samples.iter().map(time).collect();
        times.sort_by(f64::total_cmp);
        times
    }

    pub fn median(&self, time: fn(&TimedRun) -> f64) -> f64 {
        let times = self.sorted(time);
        f64::midpoint(times[(times.len() - 1) / 2], times[times.len() / 2])
    }
}

/// Counts the empty board of a size, and passes on its notes. `None` if it was stopped.
type Runner = dyn Fn(usize, &Stop, &mut dyn FnMut(String)) -> Outcome<Option<TimedRun>>;

pub struct Contender {
    /// What notes and errors call it.
    pub name: String,
    pub run: Box<Runner>,
    /// The start-up of its first run.
    pub start_up: f64,
    /// The sizes that it has run, rising, each with its seconds.
    pub history: Vec<(usize, f64)>,
}

impl Contender {
    pub fn new(
        name: impl Into<String>,
        run: impl Fn(usize, &Stop, &mut dyn FnMut(String)) -> Outcome<Option<TimedRun>> + 'static,
    ) -> Self {
        Self { name: name.into(), run: Box::new(run), start_up: 0.0, history: Vec::new() }
    }

    pub fn textbook(count: Textbook) -> Outcome<Self> {
        let mut devices = processor()?;
        devices[0].backend = "scalar".to_owned();
        Ok(Self::new("the textbook counter", move |size, stop, _| {
            let started = Instant::now();
            let found = count(size, stop);
            let seconds = started.elapsed().as_secs_f64();
            Ok(found.map(|found| TimedRun {
                count: u128::from(found.solutions).into(),
                method: None,
                kernel: None,
                devices: devices.clone(),
                depth: None,
                nodes: found.nodes,
                placements: 0,
                seconds,
                start_up: 0.0,
                plan: 0.0,
                engine: seconds,
            }))
        }))
    }

    /// `options` name one choice of device.
    pub fn counter(rule: Rule, options: Options) -> Self {
        let kernel = options.kernel.map(|kernel| format!(" by {kernel}")).unwrap_or_default();
        let name = format!("{}{kernel} on device {}", options.method, options.devices[0]);
        let counter = Counter::new(options);
        Self::new(name, move |size, stop, note| {
            let (board, started) = (Board::new(size, rule)?, Instant::now());
            let report = counter.count(&board, stop, |event| {
                if let Event::Note(text) = event {
                    note(text);
                }
            })?;
            let seconds = started.elapsed().saturating_sub(report.start_up_time).as_secs_f64();
            Ok(report.count.map(|count| TimedRun {
                count,
                method: Some(report.method),
                kernel: report.kernel,
                devices: report.devices,
                depth: report.depth,
                nodes: report.nodes,
                placements: report.placements,
                seconds,
                start_up: report.start_up_time.as_secs_f64(),
                plan: report.plan_time.as_secs_f64(),
                engine: report.engine_time.as_secs_f64(),
            }))
        })
    }

    /// The seconds that a run of `size` should take. It only decides what is tried, and is never shown.
    pub fn forecast(&self, size: usize) -> f64 {
        // Odd and even sizes grow differently, so it looks two sizes back.
        let growth = match self.history[self.history.len().saturating_sub(3)..] {
            [(first, then), .., (last, now)] => (now / then).powf(1.0 / (last - first) as f64),
            _ => 0.0,
        };
        // The bounds keep noise in short runs from being multiplied up.
        let growth = if growth > 2.0 { growth.min(12.0) } else { 2.0 };
        self.history.last().map_or(0.0, |&(last, seconds)| seconds * growth.powi((size - last) as i32))
    }

    pub fn remember(&mut self, size: usize, seconds: f64) {
        self.history.retain(|&(earlier, _)| earlier < size);
        self.history.push((size, seconds));
    }
}

/// The CPU alone, found without loading a driver.
fn processor() -> Outcome<Vec<Device>> {
    let mut options = Options::default();
    options.devices = vec![DeviceChoice::Cpu];
    Ok(Counter::new(options).count(&Board::new(1, Rule::Classic)?, &Stop::new(), drop)?.devices)
}
