//! `queens bench`.

mod contender;
mod output;
mod race;
mod row;
mod textbook;

use std::time::Duration;

use clap::Args;
use queens::{DeviceChoice, DeviceKind, MAX_SIZE, Method, Options, Rule};

use super::console::Console;
use super::picture::PicturePath;
use super::signals;
use super::status::{Failure, Outcome, Status};
use contender::Contender;
use output::Results;
use race::{Course, Race};

const EXAMPLES: &str = "Examples:
  queens bench
  queens bench --sizes 12..16 --markdown --picture times.svg
  queens bench --sizes 20..22 --device hardware --device cpu --method split";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BenchArgs {
    /// Such as 16, 12..16 or 14,18; by default what each device manages, within a minute in all
    #[arg(long, value_name = "N..M", value_delimiter = ',', value_parser = parse_sizes)]
    sizes: Vec<[usize; 2]>,
    /// Timed runs of each problem, after the warm-up
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// classic or linkedin
    #[arg(long, default_value = "classic")]
    rule: Rule,
    /// backtrack, split or auto; repeatable; by default each that fits the rule
    #[arg(long)]
    method: Vec<Method>,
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
    /// Draw the times against the size, .svg or .png
    #[arg(long, value_name = "FILE")]
    picture: Option<PicturePath>,
}

impl BenchArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let (course, methods) = (self.course()?, self.methods()?);
        let mut race = Race::new(&course, console, signals::stop_on_signal());
        race.enter(Contender::textbook(self.rule)?)?;
        let mut status = Status::Done;
        for device in self.devices(console)? {
            for &method in &methods {
                match race.enter(Contender::counter(self.rule, self.options(&device, method))) {
                    // One broken device among those that were not asked for should not hide the others.
                    Err(failure) if self.device.is_empty() && failure.status == Status::MachineFailed => {
                        status = console.fail(&failure);
                    }
                    entered => entered?,
                }
            }
        }
        let threads = self.threads.or(std::thread::available_parallelism().ok().map(usize::from));
        let mut results = Results { rule: self.rule, threads: threads.unwrap_or(1), rows: Vec::new() };
        while let Some(rows) = race.next_size()? {
            results.rows.extend(rows.iter().cloned());
            if self.json {
                rows.iter().try_for_each(|row| console.print(results.json(row)))?;
            }
        }
        self.show(&results, console)?;
        Ok(status.max(race.status()))
    }

    fn course(&self) -> Outcome<Course> {
        // Below the first size there is little but overhead to time. Past the last, memory decides.
        let (first, last) = match self.rule {
            Rule::Classic => (12, MAX_SIZE),
            Rule::Linkedin => (9, 22),
            _ => return Err(Failure::input("kings have one counter, so there is nothing to compare")),
        };
        let first = self.depth.unwrap_or(0).clamp(first, MAX_SIZE);
        let mut sizes: Vec<usize> = self.sizes.iter().flat_map(|&[from, to]| from..=to).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let is_open_ended = sizes.is_empty();
        if is_open_ended {
            sizes.extend(first..=last.max(first));
        }
        let warm_up_size = first.min(sizes[0]);
        Ok(Course { sizes, is_open_ended, warm_up_size, runs: self.runs, time_limit: self.time_limit })
    }

    fn methods(&self) -> Outcome<Vec<Method>> {
        if self.method.contains(&Method::Formula) {
            return Err(Failure::input("the formula searches nothing, so it is never timed"));
        }
        // Under the LinkedIn rule, auto would take the formula for large boards.
        let may_split = self.rule == Rule::Classic && self.depth.is_none();
        let settled = |&method| if method == Method::Auto && !may_split { Method::Backtrack } else { method };
        Ok(match &self.method[..] {
            [] if may_split => vec![Method::Backtrack, Method::Split],
            [] => vec![Method::Backtrack],
            asked => distinct(asked.iter().map(settled)),
        })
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

    fn options(&self, device: &DeviceChoice, method: Method) -> Options {
        let mut options = Options::default();
        (options.devices, options.method) = (vec![device.clone()], method);
        (options.threads, options.depth) = (self.threads, self.depth);
        options
    }

    fn show(&self, results: &Results, console: &Console) -> Outcome<()> {
        if results.rows.is_empty() {
            return Ok(());
        }
        // The picture is saved even if the table's reader has left.
        let printed = match (self.json, self.markdown) {
            (true, _) => Ok(()),
            (_, true) => console.print(results.markdown()),
            _ => console.print(results.text()),
        };
        self.picture.as_ref().map_or(Ok(()), |path| path.save(&results.chart())).and(printed)
    }
}

/// The items in order, without repeats.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The first size and the last, both included.
fn parse_sizes(text: &str) -> Result<[usize; 2], String> {
    let (from, to) = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots)).unwrap_or((text, text));
    match [from, to].map(|size| size.trim().parse()) {
        [Ok(from), Ok(to)] if 1 <= from && from <= to && to <= MAX_SIZE => Ok([from, to]),
        _ => Err(format!("sizes are from 1 to {MAX_SIZE} and rise, such as 16, 12..16 or 14,18")),
    }
}
