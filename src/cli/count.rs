//! `queens count`.

mod output;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use queens::picture::Picture;
use queens::{Board, Count, Counter, DeviceChoice, Event, Options, Report, Shard, Stop};

use super::console::Console;
use super::counting::{CountingArgs, VerifyArg};
use super::journals::journals_at;
use super::narrator::Narrator;
use super::picture::PicturePath;
use super::problem::{Problem, ProblemArgs, TimeLimit};
use super::status::{Failure, Outcome, Status};
use super::{batch, files, signals};
use output::Output;

const EXAMPLES: &str = "Examples:
  queens count 8
  queens count 20 --rule classic --device gpu --journal 20.journal
  queens count level.txt --per-cell --picture heat.png";

/// Among several boards, each is first tried on one thread within these. The few that need more then get the
/// whole machine, one at a time.
const QUICK_TIME: Duration = Duration::from_millis(100);
const QUICK_MEMORY: u64 = 32 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CountArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    counting: CountingArgs,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// Print the solutions with a piece on each cell
    #[arg(long, conflicts_with_all = ["distinct", "journal"])]
    per_cell: bool,
    /// With --per-cell: draw a heat map, .svg or .png
    #[arg(long, value_name = "FILE", requires = "per_cell")]
    picture: Option<PicturePath>,
    /// Classic, empty board: count up to rotation and reflection
    #[arg(long, conflicts_with = "journal")]
    distinct: bool,
    /// Record finished work there, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Do only the I-th of K even shares; needs --journal
    #[arg(long, value_name = "I/K", requires = "journal")]
    shard: Option<Shard>,
    /// Leave out the units that these journals hold; repeatable; needs --journal
    #[arg(long, value_name = "PATH", requires = "journal")]
    skip: Vec<PathBuf>,
    #[command(flatten)]
    verify: VerifyArg,
    /// Tell the plan, the nodes, lane use and the time by stage
    #[arg(long)]
    stats: bool,
    /// Print one JSON object a board
    #[arg(long)]
    json: bool,
}

pub struct Counted {
    report: Report,
    cells: Option<Vec<Count>>,
    time: Duration,
}

impl CountArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problems = self.problem.load();
        if problems.len() > 1 && (self.journal.is_some() || self.picture.is_some()) {
            let option = if self.journal.is_some() { "--journal" } else { "--picture" };
            return Err(Failure::input(format!(
                "{option} is for one board, and there are {}",
                problems.len()
            )));
        }
        self.picture.iter().try_for_each(PicturePath::check)?;
        self.journal.iter().try_for_each(|journal| files::spare(journal))?;
        let stop = signals::stop_on_signal();
        let counter = Counter::new(self.options_with_skipped(console));
        let quick = self.quick_counter().filter(|_| problems.len() > 1);
        let output = Output { console, args: &self, is_named: problems.len() > 1 };
        let mut narrator = Narrator::new(console);
        narrator.suggests_journal = self.journal.is_none();
        let try_quickly =
            |problem: &Problem| self.try_quickly(quick.as_ref()?, problem.board.as_ref().ok()?, &stop);
        batch::in_order(&problems, &stop, try_quickly, |problem, tried| {
            problem.notes_without_claim().for_each(|note| console.note(note));
            let board = match &problem.board {
                Ok(board) => board,
                Err(failure) => return output.failure(&problem.name, failure),
            };
            narrator.begin(board, self.problem.rule);
            let counted = match tried {
                Some((counted, events)) => {
                    events.into_iter().for_each(|event| narrator.tell(event));
                    Ok(counted)
                }
                None if output.is_named && stop.is_requested() => return Ok(Status::Unfinished),
                None => self.count(&counter, board, &stop, |event| narrator.tell(event)),
            };
            narrator.end();
            match counted {
                Ok(counted) => self.show(&output, &problem.name, board, &counted),
                Err(error) => output.failure(&problem.name, &output.naming(&problem.name, error.into())),
            }
        })
    }

    fn options(&self) -> Options {
        let mut options = self.counting.options();
        options.journal.clone_from(&self.journal);
        (options.shard, options.verify) = (self.shard, self.verify.verify);
        options
    }

    fn options_with_skipped(&self, console: &Console) -> Options {
        let mut options = self.options();
        for path in &self.skip {
            let found = journals_at(path, console);
            if found.is_empty() {
                console.note(format!(
                    "{}: holds no *.journal file, so there is nothing to skip",
                    path.display()
                ));
            }
            options.skip.extend(found);
        }
        // A journal's own units are never skipped, but this makes it a part even where no other journal was found.
        options.skip.extend(self.journal.clone().filter(|_| !self.skip.is_empty()));
        options
    }

    fn quick_counter(&self) -> Option<Counter> {
        let mut options = self.options();
        let is_on_cpu =
            options.devices.iter().all(|choice| matches!(choice, DeviceChoice::Auto | DeviceChoice::Cpu));
        let is_wanted = is_on_cpu && options.threads.is_none() && options.max_memory.is_none();
        (options.threads, options.max_memory) = (Some(1), Some(QUICK_MEMORY));
        options.devices = vec![DeviceChoice::Cpu];
        is_wanted.then(|| Counter::new(options))
    }

    fn try_quickly(&self, counter: &Counter, board: &Board, stop: &Stop) -> Option<(Counted, Vec<Event>)> {
        let mut events = Vec::new();
        let keep = |event| events.extend(Some(event).filter(|event| !matches!(event, Event::Progress(_))));
        let counted = self.count(counter, board, &stop.or_after(QUICK_TIME), keep).ok()?;
        counted.report.count.is_some().then_some((counted, events))
    }

    fn count(
        &self,
        counter: &Counter,
        board: &Board,
        stop: &Stop,
        listener: impl FnMut(Event),
    ) -> Result<Counted, queens::Error> {
        let (stop, started) = (self.time_limit.start(stop), Instant::now());
        let (cells, report) = if self.per_cell {
            counter.count_per_cell(board, &stop, listener).map(|(cells, report)| (Some(cells), report))?
        } else if self.distinct {
            (None, counter.count_distinct(board, &stop, listener)?)
        } else {
            (None, counter.count(board, &stop, listener)?)
        };
        Ok(Counted { report, cells, time: started.elapsed() })
    }

    fn show(&self, output: &Output, name: &str, board: &Board, counted: &Counted) -> Outcome {
        if self.stats {
            output.stats(counted);
        }
        output.result(name, board, counted)?;
        if counted.report.count.is_none() {
            return Ok(Status::Unfinished);
        }
        if let (Some(path), Some(cells)) = (&self.picture, &counted.cells) {
            path.save(&Picture::heat_map(board, cells))?;
        }
        Ok(Status::Done)
    }
}
