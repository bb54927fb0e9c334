//! The options that say how to count, shared by the commands that count or plan to.

use std::path::Path;

use clap::Args;
use queens::{DeviceChoice, Kernel, Method, Options};

use super::status::{Failure, Outcome};

#[derive(Args, Clone)]
pub struct CountingArgs {
    /// auto, gpu, hardware, software, cpu, all, a name or an index; repeatable
    #[arg(long)]
    pub device: Vec<DeviceChoice>,
    /// auto (the default), backtrack, split or formula
    #[arg(long)]
    pub method: Option<Method>,
    /// The rows that the CPU stage places; implies backtrack
    #[arg(long, value_name = "D")]
    pub depth: Option<usize>,
    /// How split counts a unit: auto (the default), walk or bulk; implies split
    #[arg(long, value_parser = parse_kernel)]
    pub kernel: Option<KernelChoice>,
    #[command(flatten)]
    pub resources: ResourceArgs,
}

/// `None` is `auto`.
pub type KernelChoice = Option<Kernel>;

#[derive(Args, Clone)]
pub struct ResourceArgs {
    /// CPU threads; by default those that the process may use
    #[arg(long, value_name = "T")]
    pub threads: Option<usize>,
    /// A cap on the plan and the tables, such as 2GiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<u64>,
}

#[derive(Args, Clone)]
pub struct VerifyArg {
    /// Recount every unit by other code, or a share, as in --verify=1%
    #[arg(long, value_name = "SHARE", num_args = 0..=1, require_equals = true, default_missing_value = "100%", value_parser = parse_share)]
    pub verify: Option<f64>,
}

impl CountingArgs {
    pub fn options(&self) -> Options {
        let mut options = self.resources.options();
        options.devices.clone_from(&self.device);
        options.method = match (self.method.unwrap_or_default(), self.kernel) {
            (Method::Auto, Some(_)) => Method::Split,
            (method, _) => method,
        };
        options.kernel = self.kernel.flatten();
        options.depth = self.depth;
        options
    }
}

impl ResourceArgs {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.threads = self.threads;
        options.max_memory = self.max_memory;
        options
    }
}

/// `--verify 1%` parses as `--verify` and a board or journal named `1%`, which is never what was meant.
pub fn refuse_spaced_share() -> Outcome<()> {
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let is_share = |word: &str| {
        let is_fraction = word.contains('.') && parse_share(word).is_ok();
        (is_fraction || word.ends_with('%')) && !Path::new(word).exists()
    };
    match words.windows(2).find(|pair| pair[0] == "--verify" && is_share(&pair[1])) {
        Some(pair) => Err(Failure::input(format!("a share is written with no space: --verify={}", pair[1]))),
        None => Ok(()),
    }
}

fn parse_kernel(text: &str) -> Result<KernelChoice, &'static str> {
    if text == "auto" {
        Ok(None)
    } else {
        text.parse().map(Some).or(Err("the kernels are auto, walk and bulk"))
    }
}

/// `K`, `M`, `G` and `T` are binary, as in Slurm and Docker; `KB`, `MB` and so on are decimal.
fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = |prefix: char| "kmgt".find(prefix).map(|index| index as i32 + 1);
    let scale = match *unit.chars().collect::<Vec<_>>() {
        [] | ['b'] => Some(1.0),
        [prefix] | [prefix, 'i'] | [prefix, 'i', 'b'] => power(prefix).map(|power| 1024f64.powi(power)),
        [prefix, 'b'] => power(prefix).map(|power| 1000f64.powi(power)),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(scale).map(|(number, scale)| number * scale);
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64).ok_or("a size is written 512MiB or 2GiB")
}

pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    share
        .ok()
        .filter(|share| *share > 0.0 && *share <= 1.0)
        .ok_or("a share is above 0% and at most 100%, such as 1%")
}
