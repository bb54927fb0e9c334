//! `queens bench`.

mod contender;
mod output;
mod race;
mod saved;
mod table;
mod textbook;
mod timing;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use queens::{DeviceChoice, DeviceKind, Kernel, MAX_SIZE, Method, Options, Rule};
use serde_json::json;

use super::console::Console;
use super::picture::PicturePath;
use super::signals;
use super::status::{Failure, Outcome, Status};
use contender::Contender;
use output::ResultsPath;
use race::{Race, Schedule};
use table::{ResultTable, distinct};
use timing::{Origin, Timing};

const EXAMPLES: &str = "Examples:
  queens bench
  queens bench --sizes 12..16 --output laptop.json --output laptop.md
  queens bench --sizes 20..22 --device hardware --device cpu --kernel bulk
  queens bench --from laptop.json server.json --picture times.svg";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BenchArgs {
    /// Such as 16, 12..16 or 14,18; by default what each device manages, within a minute in all
    #[arg(long, value_name = "N..M", value_delimiter = ',', value_parser = parse_sizes)]
    sizes: Vec<[usize; 2]>,
    /// Timed runs of each problem, after the warm-up
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// classic, linkedin, toroidal or super
    #[arg(long, default_value = "classic")]
    rule: Rule,
    /// backtrack, split or auto; repeatable; by default each that fits the rule
    #[arg(long)]
    method: Vec<Method>,
    /// walk or bulk; repeatable; implies split; by default split is timed with each
    #[arg(long)]
    kernel: Vec<Kernel>,
    /// As for count; repeatable, and each is timed by itself; by default every device
    #[arg(long)]
    device: Vec<DeviceChoice>,
    /// CPU threads; by default those that the process may use. The textbook counter has one
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
    /// The rows that the CPU stage places; implies backtrack
    #[arg(long, value_name = "D")]
    depth: Option<usize>,
    /// Leave a counter out from the size at which one run takes longer than this
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = humantime::parse_duration)]
    time_limit: Duration,
    /// Print one JSON object for each size, device and method
    #[arg(long)]
    json: bool,
    /// Print the table as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Also write the results there, as .json or .md; repeatable
    #[arg(long, value_name = "FILE")]
    output: Vec<ResultsPath>,
    /// Time nothing, and show the results that were saved in these JSON files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["sizes", "runs", "rule", "method", "kernel", "device", "threads", "depth", "time_limit"])]
    from: Vec<PathBuf>,
    /// Draw the times against the size, .svg or .png
    #[arg(long, value_name = "FILE")]
    picture: Option<PicturePath>,
}

impl BenchArgs {
    pub fn run(self, console: &Console) -> Outcome {
        if self.from.is_empty() {
            return self.race(console);
        }
        let tables = saved::read(&self.from)?;
        self.save(&tables)?;
        let form = if self.json { output::json_lines } else { self.table_form() };
        console.print(form(&tables)).map(|()| Status::Done)
    }

    fn race(&self, console: &Console) -> Outcome {
        let no_textbook =
            || Failure::input(format!("{} have one counter, so there is nothing to compare", self.rule));
        let textbook = textbook::for_rule(self.rule).ok_or_else(no_textbook)?;
        let (schedule, origin) = (self.schedule(), Origin::here_and_now());
        let counters = self.counters()?;
        let mut race = Race::new(&schedule, console, signals::stop_on_signal());
        race.enter(Contender::textbook(textbook)?)?;
        let status = self.enter_devices(&mut race, &counters, console)?;
        let threads =
            self.threads.or(std::thread::available_parallelism().ok().map(usize::from)).unwrap_or(1);
        let (mut tables, mut saved) = ([ResultTable { source: None, timings: Vec::new() }], Ok(()));
        while let Some(field) = race.next_size()? {
            let timings = Timing::of_size(&field, self.rule, threads, &origin);
            tables[0].timings.extend(timings.iter().cloned());
            // Saved size by size, so that a race which is cut off leaves what it has.
            saved = self.save(&tables);
            if self.json {
                timings.iter().try_for_each(|timing| console.print(json!(timing)))?;
            }
            if saved.is_err() {
                break;
            }
        }
        let is_printed = self.json || tables[0].timings.is_empty();
        saved.and(if is_printed { Ok(()) } else { console.print(self.table_form()(&tables)) })?;
        Ok(status.max(race.status()))
    }

    fn enter_devices(
        &self,
        race: &mut Race,
        counters: &[(Method, Option<Kernel>)],
        console: &Console,
    ) -> Outcome {
        let mut status = Status::Done;
        for device in self.devices(console)? {
            for &(method, kernel) in counters {
                match race.enter(Contender::counter(self.rule, self.options(&device, method, kernel))) {
                    // One broken device among those that were not asked for should not hide the others.
                    Err(failure) if self.device.is_empty() && failure.status == Status::MachineFailed => {
                        status = console.fail(&failure);
                    }
                    entered => entered?,
                }
            }
        }
        Ok(status)
    }

    fn schedule(&self) -> Schedule {
        // Below the first size there is little but overhead to time. Past the last, memory decides. A torus
        // whose size shares a factor with 6 has no solution, and needs no search.
        let (first, last, is_searched): (_, _, fn(&usize) -> bool) = match self.rule {
            Rule::Linkedin => (9, 22, |_| true),
            Rule::Toroidal => (13, MAX_SIZE, |size| matches!(size % 6, 1 | 5)),
            _ => (12, MAX_SIZE, |_| true),
        };
        let first = self.depth.unwrap_or(0).clamp(first, MAX_SIZE);
        let mut sizes: Vec<usize> = self.sizes.iter().flat_map(|&[from, to]| from..=to).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let is_open_ended = sizes.is_empty();
        if is_open_ended {
            sizes.extend((first..=last).filter(is_searched));
            sizes.extend(sizes.is_empty().then_some(first));
        }
        let warm_up_size = first.min(sizes[0]);
        Schedule { sizes, is_open_ended, warm_up_size, runs: self.runs, time_limit: self.time_limit }
    }

    /// Each method to time, with its kernel if it has a choice.
    fn counters(&self) -> Outcome<Vec<(Method, Option<Kernel>)>> {
        if self.method.contains(&Method::Formula) {
            return Err(Failure::input("the formula searches nothing, so it is never timed"));
        }
        // Under the LinkedIn rule, auto would take the formula for large boards.
        let may_split = self.rule == Rule::Classic && self.depth.is_none();
        let settled = |&method| if method == Method::Auto && !may_split { Method::Backtrack } else { method };
        let mut methods = match &self.method[..] {
            [] if !self.kernel.is_empty() => Vec::new(),
            [] if may_split => vec![Method::Backtrack, Method::Split],
            [] => vec![Method::Backtrack],
            asked => asked.iter().map(settled).collect(),
        };
        methods.extend((!self.kernel.is_empty()).then_some(Method::Split));
        let kernels = if self.kernel.is_empty() { &[Kernel::Walk, Kernel::Bulk][..] } else { &self.kernel };
        let with_kernels = |method| match method {
            Method::Split => kernels.iter().map(|&kernel| (method, Some(kernel))).collect(),
            _ => vec![(method, None)],
        };
        Ok(distinct(methods.into_iter().flat_map(with_kernels)))
    }

    fn devices(&self, console: &Console) -> Outcome<Vec<DeviceChoice>> {
        if !self.device.is_empty() {
            return Ok(distinct(self.device.iter().cloned()));
        }
        let listed = queens::devices()?;
        if listed.iter().all(|device| device.kind != DeviceKind::Gpu) {
            console.note(queens::device_advice().unwrap_or("there is no hardware GPU to time"));
        }
        // Asked for by kind, a device starts without loading the others' drivers.
        let choice = |(place, device): (usize, &queens::Device)| match device.kind {
            DeviceKind::Cpu => DeviceChoice::Cpu,
            DeviceKind::Software if listed[..place].iter().all(|it| it.kind != device.kind) => {
                DeviceChoice::Software
            }
            _ => DeviceChoice::Index(place + 1),
        };
        let mut choices: Vec<DeviceChoice> = listed.iter().enumerate().map(choice).collect();
        choices.sort_by_key(|choice| *choice != DeviceChoice::Cpu);
        Ok(choices)
    }

    fn options(&self, device: &DeviceChoice, method: Method, kernel: Option<Kernel>) -> Options {
        let mut options = Options::default();
        (options.devices, options.method, options.kernel) = (vec![device.clone()], method, kernel);
        (options.threads, options.depth) = (self.threads, self.depth);
        options
    }

    fn table_form(&self) -> fn(&[ResultTable]) -> String {
        if self.markdown { table::markdown } else { table::text }
    }

    fn save(&self, tables: &[ResultTable]) -> Outcome<()> {
        self.output.iter().try_for_each(|path| path.save(tables))?;
        self.picture.iter().try_for_each(|path| path.save(&output::chart(tables)))
    }
}

/// The first size and the last, both included.
fn parse_sizes(text: &str) -> Result<[usize; 2], String> {
    let (from, to) = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots)).unwrap_or((text, text));
    match [from, to].map(|size| size.trim().parse()) {
        [Ok(from), Ok(to)] if 1 <= from && from <= to && to <= MAX_SIZE => Ok([from, to]),
        _ => Err(format!("sizes are from 1 to {MAX_SIZE} and rise, such as 16, 12..16 or 14,18")),
    }
}
