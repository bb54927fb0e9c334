//! What the runs of one contender at one size come to, as it is printed in JSON and read back.

use std::fmt;
use std::time::SystemTime;

use queens::{Device, DeviceKind, Rule};
use serde::{Deserialize, Serialize};

use super::contender::{Runs, TimedRun};

const TEXTBOOK: &str = "textbook";

/// Times are medians, in seconds.
#[derive(Clone, Deserialize, Serialize)]
#[serde(expecting = "a result of `queens bench --json`")]
pub struct Timing {
    pub size: usize,
    pub rule: String,
    pub count: String,
    pub method: String,
    pub kernel: Option<String>,
    pub device: TimedDevice,
    pub threads: Option<usize>,
    pub depth: Option<usize>,
    pub runs: usize,
    pub seconds: f64,
    pub seconds_range: [f64; 2],
    pub start_up_seconds: f64,
    pub plan_seconds: f64,
    pub engine_seconds: f64,
    pub nodes: String,
    pub nodes_per_second: Option<f64>,
    pub placements_per_second: Option<f64>,
    /// Over the textbook counter.
    pub speed_up: Option<f64>,
    pub speed_up_over_cpu: Option<f64>,
    /// Empty unless there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<TimedDevice>,
    #[serde(flatten)]
    pub origin: Origin,
}

/// A [`Device`] that may be another machine's.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct TimedDevice {
    pub name: String,
    pub backend: String,
    pub kind: String,
    pub driver: String,
    pub address: Option<String>,
}

/// When, where and how a race was run. The first release saved none of it.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Origin {
    pub date: Option<String>,
    pub system: Option<String>,
    pub command: Option<String>,
}

impl Timing {
    /// The timings of all who ran one size. `threads` are those of a count on the CPU.
    pub fn of_size(field: &[Runs], rule: Rule, threads: usize, origin: &Origin) -> Vec<Self> {
        let alone: Vec<Self> = field.iter().map(|runs| Self::new(runs, rule, threads, origin)).collect();
        let compared = |timing: &Self| {
            let over = |base: Option<&Self>| base.map(|base| base.seconds / timing.seconds);
            let is_cpu_twin = |other: &&Self| other.is_on_cpu() && other.counter() == timing.counter();
            Self {
                speed_up: over(alone.iter().find(|other| other.is_textbook())),
                speed_up_over_cpu: over(alone.iter().find(is_cpu_twin)).filter(|_| !timing.is_on_cpu()),
                ..timing.clone()
            }
        };
        alone.iter().map(compared).collect()
    }

    fn new(runs: &Runs, rule: Rule, threads: usize, origin: &Origin) -> Self {
        let TimedRun { count, method, kernel, devices, depth, nodes, placements, .. } = runs.last();
        let (all_seconds, engine_seconds) = (runs.sorted(|it| it.seconds), runs.median(|it| it.engine));
        let rate = |work: u64| (work > 0).then(|| work as f64 / engine_seconds);
        let uses_cpu = devices.iter().any(|device| device.kind == DeviceKind::Cpu);
        Self {
            size: runs.size,
            rule: rule.name().to_owned(),
            count: count.to_string(),
            method: method.map_or(TEXTBOOK, |method| method.name()).to_owned(),
            kernel: kernel.map(|kernel| kernel.name().to_owned()),
            device: (&devices[0]).into(),
            threads: uses_cpu.then_some(if method.is_some() { threads } else { 1 }),
            depth: *depth,
            runs: all_seconds.len(),
            seconds: runs.median(|it| it.seconds),
            seconds_range: [all_seconds[0], all_seconds[all_seconds.len() - 1]],
            start_up_seconds: runs.start_up,
            plan_seconds: runs.median(|it| it.plan),
            engine_seconds,
            nodes: nodes.to_string(),
            nodes_per_second: rate(*nodes),
            placements_per_second: rate(*placements),
            speed_up: None,
            speed_up_over_cpu: None,
            devices: devices.iter().filter(|_| devices.len() > 1).map(Into::into).collect(),
            origin: origin.clone(),
        }
    }

    /// The method, and its kernel if it has a choice.
    pub fn counter(&self) -> String {
        self.kernel.iter().fold(self.method.clone(), |method, kernel| format!("{method}, {kernel}"))
    }

    pub fn is_textbook(&self) -> bool {
        self.method == TEXTBOOK
    }

    pub fn all_devices(&self) -> &[TimedDevice] {
        if self.devices.is_empty() { std::slice::from_ref(&self.device) } else { &self.devices }
    }

    fn is_on_cpu(&self) -> bool {
        self.all_devices().iter().all(|device| device.is(DeviceKind::Cpu))
    }

    /// The slowest run less the fastest, as a share of the median. One run has none.
    pub fn spread(&self) -> Option<f64> {
        let [fastest, slowest] = self.seconds_range;
        (self.runs > 1).then(|| (slowest - fastest) / self.seconds)
    }
}

impl TimedDevice {
    pub fn is(&self, kind: DeviceKind) -> bool {
        self.kind == kind.name()
    }
}

impl From<&Device> for TimedDevice {
    fn from(device: &Device) -> Self {
        let Device { name, kind, backend, driver, address, .. } = device.clone();
        Self { name, backend, kind: kind.name().to_owned(), driver, address }
    }
}

impl fmt::Display for TimedDevice {
    /// The kind comes first, so that a label which is cut short still tells a software adapter from a GPU.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is(DeviceKind::Software) { "software adapter " } else { "" };
        let address = self.address.as_ref().map(|address| format!(", {address}")).unwrap_or_default();
        write!(formatter, "{kind}{} ({}{address})", self.name, self.backend)
    }
}

impl Origin {
    pub fn here_and_now() -> Self {
        let system = sysinfo::System::long_os_version().unwrap_or_else(|| std::env::consts::OS.to_owned());
        let quoted = |word: std::ffi::OsString| match word.to_string_lossy() {
            word if word.contains(char::is_whitespace) => format!("\"{word}\""),
            word => word.into_owned(),
        };
        let words: Vec<String> = std::env::args_os().skip(1).map(quoted).collect();
        Self {
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            system: Some(format!("{system}, {}", std::env::consts::ARCH)),
            command: Some(format!("queens {}", words.join(" "))),
        }
    }
}
