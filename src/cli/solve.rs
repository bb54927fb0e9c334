//! `queens solve`: prints solutions, the search that finds them, or the nearest miss.

mod printer;

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use clap::Args;
use queens::picture::Picture;
use queens::solve::{self, Order, Step};
use queens::{Board, Cell, Stop};

use super::console::Console;
use super::drawing::Ink;
use super::picture::PicturePath;
use super::problem::{Problem, ProblemArgs, TimeLimit};
use super::status::{Failure, Outcome, Status};
use super::{batch, signals, wording};
use crate::notation::{failure_keys, why_none};
use printer::{Format, Printer, Style};

const NEAREST_LIMIT: Duration = Duration::from_secs(2);
const BUFFER_BYTES: usize = 1 << 16;

const EXAMPLES: &str = "\
Examples:
  queens solve level.txt --picture level.png
  queens solve 8 --rule classic --all --format columns
  queens solve 6 --rule classic --trace --order row
  queens solve 8 --rule classic --queen 1,1 --queen 2,3 --nearest";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SolveArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Print every solution
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print at most K solutions [default: 1]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// A drawing, each row's column, cell numbers, or 0s and 1s
    #[arg(long, value_enum, default_value = "board")]
    format: Format,
    /// Tell the search step by step
    #[arg(long)]
    trace: bool,
    /// What the search fills next: tightest (the default), region or row
    #[arg(long)]
    order: Option<Order>,
    /// Where nothing solves the board, print the fewest conflicts found (in 2s, unless told)
    #[arg(long, conflicts_with_all = ["all", "limit", "trace", "order"])]
    nearest: bool,
    /// Draw the first solution to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    picture: Option<PicturePath>,
    #[command(flatten)]
    time: TimeLimit,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// How the work on one board ended, and the note that says so.
struct Ending {
    status: Status,
    note: Option<String>,
}

impl SolveArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problems = self.problem.load();
        let is_of_kings =
            |problem: &Problem| problem.board.as_ref().is_ok_and(|board| !board.rule().has_groups());
        if self.format == Format::Columns && problems.iter().any(is_of_kings) {
            return Err(Failure::input(
                "kings have no --format columns, since a row may hold several; try cells",
            ));
        }
        if self.picture.is_some() && problems.len() > 1 {
            return Err(Failure::input(format!("--picture takes one board, not {}", problems.len())));
        }
        self.picture.iter().try_for_each(PicturePath::check)?;
        let method = if self.nearest { "search, then local search" } else { "search" };
        wording::announce(console, &self.problem, &problems, method);
        let stop = signals::stop_on_signal();
        let ink = Ink::of(&io::stdout());
        let style = Style { format: self.format, json: self.json, ink, named: problems.len() > 1 };
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
        if self.most() == 1 && !self.trace {
            return self.run_in_parallel(console, &problems, style, &stop, &mut out);
        }
        // Output without bound cannot wait its turn in memory, so these boards go one by one.
        let mut status = Status::Done;
        for problem in problems.iter().take_while(|_| !stop.is_requested()) {
            self.note_reading(console, problem);
            let ending = self.answer(problem, style, &stop, &mut out);
            status = status.max(conclude(console, problem, ending?, &mut out)?);
        }
        Ok(status)
    }

    fn run_in_parallel(
        &self,
        console: &Console,
        problems: &[Problem],
        style: Style,
        stop: &Stop,
        out: &mut dyn Write,
    ) -> Outcome {
        let work = |problem: &Problem| {
            let mut text = Vec::new();
            self.answer(problem, style, stop, &mut text).map(|ending| (text, ending))
        };
        batch::in_order(problems, stop, work, |problem, answer| {
            self.note_reading(console, problem);
            let (text, ending) = answer?;
            out.write_all(&text).map_err(Failure::output)?;
            conclude(console, problem, ending, out)
        })
    }

    fn most(&self) -> u64 {
        if self.all { u64::MAX } else { self.limit.unwrap_or(1) }
    }

    fn note_reading(&self, console: &Console, problem: &Problem) {
        let Problem { name, board, .. } = problem;
        problem.notes_without_claim().for_each(|note| console.note(note));
        if self.order == Some(Order::Region) && board.as_ref().is_ok_and(|board| board.labels().is_empty()) {
            console.note(format_args!("{name}: there are no regions, so the search goes row by row"));
        }
    }

    /// Writes what standard output gets for one board.
    fn answer(&self, problem: &Problem, style: Style, stop: &Stop, out: &mut dyn Write) -> Outcome<Ending> {
        let board = match &problem.board {
            Ok(board) => board,
            Err(failure) => {
                if self.json {
                    let error = failure_keys(&problem.name, &failure.message);
                    writeln!(out, "{error}").map_err(Failure::output)?;
                }
                return Ok(Ending { status: failure.status, note: None });
            }
        };
        let printer = &mut Printer::new(&problem.name, board, style, out);
        if self.nearest {
            return self.print_nearest(board, stop, printer);
        }
        let stop = &self.time.start(stop);
        let is_finished = match self.trace {
            true => self.print_trace(board, stop, printer)?,
            false => self.print_solutions(board, stop, printer)?,
        };
        let (status, result, reason) = match (is_finished, printer.solutions()) {
            (true, 0) => (Status::NoSolution, "none", why_none(board.obstruction().as_ref())),
            (true, _) => return Ok(Ending { status: Status::Done, note: None }),
            (false, found) => (Status::Unfinished, "unknown", format!("stopped with {found} found")),
        };
        printer.ending(result, &reason)?;
        let verdict = if is_finished { "no solution" } else { "unfinished" };
        Ok(Ending { status, note: Some(format!("{verdict}: {reason}")) })
    }

    /// Returns false if the search was stopped.
    fn print_solutions(&self, board: &Board, stop: &Stop, printer: &mut Printer) -> Outcome<bool> {
        for (_, found) in (0..self.most()).zip(solve::solutions(board, self.order.unwrap_or_default(), stop))
        {
            let Ok(pieces) = found else { return Ok(false) };
            self.print_solution(board, &pieces, printer)?;
        }
        Ok(true)
    }

    /// Returns false if the search was stopped.
    fn print_trace(&self, board: &Board, stop: &Stop, printer: &mut Printer) -> Outcome<bool> {
        for event in solve::trace(board, self.order.unwrap_or_default()) {
            if stop.is_requested() {
                return Ok(false);
            }
            printer.event(&event)?;
            if let Step::Solved(pieces) = event {
                self.print_solution(board, &pieces, printer)?;
                if printer.solutions() == self.most() {
                    break;
                }
            }
        }
        Ok(true)
    }

    fn print_solution(&self, board: &Board, pieces: &[Cell], printer: &mut Printer) -> Outcome<()> {
        if printer.solutions() == 0 {
            self.save_picture(board, pieces, &[])?;
        }
        printer.solution(pieces)
    }

    fn print_nearest(&self, board: &Board, stop: &Stop, printer: &mut Printer) -> Outcome<Ending> {
        let nearest = solve::nearest(board, self.time.time_limit.unwrap_or(NEAREST_LIMIT), stop);
        let Some(flaw) = board.flaw(&nearest.pieces) else {
            self.print_solution(board, &nearest.pieces, printer)?;
            return Ok(Ending { status: Status::Done, note: None });
        };
        self.save_picture(board, &nearest.pieces, flaw.cells())?;
        printer.miss(&nearest, &flaw)?;
        let (status, verdict) = match nearest.solvable {
            Some(_) => {
                (Status::NoSolution, format!("no solution: {}", why_none(board.obstruction().as_ref())))
            }
            None => (Status::Unfinished, "unfinished: no solution was found, but one may exist".to_owned()),
        };
        let miss = match nearest.conflicts.len() {
            0 => format!("is no solution, since {flaw}"),
            conflicts => format!("has {}", wording::counted(conflicts, "conflict")),
        };
        Ok(Ending { status, note: Some(format!("{verdict}; the nearest placement found {miss}")) })
    }

    fn save_picture(&self, board: &Board, pieces: &[Cell], conflicts: &[Cell]) -> Outcome<()> {
        self.picture.as_ref().map_or(Ok(()), |path| path.save(&Picture::board(board, pieces, conflicts)))
    }
}

/// Sends a board's output on its way, and then says how it ended.
fn conclude(console: &Console, problem: &Problem, ending: Ending, out: &mut dyn Write) -> Outcome {
    out.flush().map_err(Failure::output)?;
    if let Err(failure) = &problem.board {
        console.fail(failure);
    }
    if let Some(note) = ending.note {
        console.note(format_args!("{}: {note}", problem.name));
    }
    Ok(ending.status)
}
