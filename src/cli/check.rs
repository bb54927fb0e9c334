//! `queens check`: is the solution unique, and is the claimed one right?

mod declared;
mod finding;
mod grading;
mod model;

use std::collections::HashMap;
use std::io;

use clap::Args;
use queens::Stop;
use queens::generate::Pattern;
use serde_json::json;

use super::console::{Console, plain};
use super::drawing::Ink;
use super::problem::{Problem, ProblemArgs, TimeLimit};
use super::status::{Failure, Outcome};
use super::{batch, signals, wording};
use declared::Declared;
pub use finding::Finding;
use grading::Grading;

/// The verdicts, in the order of the summary.
const WORDS: [&str; 8] = ["unique", "declared", "several", "none", "wrong", "duplicate", "unknown", "error"];

const EXAMPLES: &str = "\
Each board gets a line: its name, a tab, and unique, none, several, wrong, unknown or error.
Exit status: 0 all unique or declared, 1 none, wrong or duplicate, 2 bad input, 3 several, 4 time ran out.

Examples:
  queens check levels/ --grade
  queens check levels/ --declared --duplicates --exclude 'template*'
  queens check draft.txt --queen 1,4 --time-limit 5s
  queens export level.txt --to cnf | clasp | queens check level.txt --model -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Judge the placement in FILE (or -): a SAT solver's v lines, or what solve --format writes
    #[arg(long, value_name = "FILE")]
    model: Option<String>,
    /// Add a tab and the grade: easy, medium, hard, expert or search, or - unless the board is unique
    #[arg(long)]
    grade: bool,
    /// Where a file states a board's number of solutions, the verdict is declared if that is right, else wrong
    #[arg(long)]
    declared: bool,
    /// Call a board a duplicate if it equals an earlier one up to turning, mirroring and relabelling
    #[arg(long)]
    duplicates: bool,
    #[command(flatten)]
    time: TimeLimit,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problems = match &self.model {
            Some(source) => vec![self.with_model(source)?],
            None => self.problem.load(),
        };
        wording::announce(console, &self.problem, &problems, "search");
        let stop = signals::stop_on_signal();
        let work = |problem: &Problem| self.examine(problem, &self.time.start(&stop));
        let (mut words, mut seen) = (Vec::new(), HashMap::new());
        let status = batch::in_order(&problems, &stop, work, |problem, mut finding: Outcome<Finding>| {
            if let (true, Ok(board), Ok(finding)) = (self.duplicates, &problem.board, &mut finding) {
                let pattern = Pattern::of(board);
                finding.duplicate_of = seen.get(&pattern).cloned();
                seen.entry(pattern).or_insert_with(|| problem.place());
            }
            words.push(finding.as_ref().map_or("error", Finding::word));
            self.report(console, problem, finding, problems.len() == 1)
        })?;
        if problems.len() > 1 {
            console.note(summary(&words));
        }
        Ok(status)
    }

    fn examine(&self, problem: &Problem, stop: &Stop) -> Outcome<Finding> {
        let board = problem.board.as_ref().map_err(Failure::clone)?;
        let named = |cause: &str| format!("{}: {cause}", problem.place());
        if self.grade && !board.rule().has_groups() {
            return Err(Failure::input(named("kings have no grade, since no technique applies to them")));
        }
        let mut finding = Finding::new(board, problem.claimed.as_deref(), stop);
        if let Some(stated) = problem.declared.filter(|_| self.declared && !finding.has_wrong_claim()) {
            let declared = Declared::new(board, stated, stop);
            finding.declared =
                Some(declared.map_err(|failure| Failure { message: named(&failure.message), ..failure })?);
        }
        let grading = || if finding.is_unique() { Grading::new(board, self.json, stop) } else { Ok(None) };
        finding.grading = self.grade.then(grading);
        Ok(finding)
    }

    /// The board's name, its verdict and, if that was asked for, its grade.
    fn line(&self, name: &str, finding: Option<&Finding>) -> String {
        let line = format!("{}\t{}", plain(name), finding.map_or("error", Finding::word));
        let grade = finding.and_then(Finding::grade).map_or("-", |grading| grading.grade.name());
        if self.grade { format!("{line}\t{grade}") } else { line }
    }

    /// The one board, with the model for its claimed solution.
    fn with_model(&self, source: &str) -> Outcome<Problem> {
        if source == "-" && self.problem.boards.iter().any(|board| board == "-") {
            return Err(Failure::input("standard input cannot hold both the board and the model"));
        }
        let [mut problem] = <[Problem; 1]>::try_from(self.problem.load())
            .map_err(|problems| Failure::input(format!("--model takes one board, not {}", problems.len())))?;
        let Ok(board) = &problem.board else { return Ok(problem) };
        match model::read(source, board) {
            Ok(model) => {
                if problem.claimed.replace(model.pieces).is_some() {
                    problem
                        .notes
                        .push(format!("{}: the model is judged, not the file's own solution", problem.name));
                }
                problem.notes.extend(model.notes);
            }
            Err(failure) => problem.board = Err(failure),
        }
        Ok(problem)
    }

    fn report(
        &self,
        console: &Console,
        problem: &Problem,
        finding: Outcome<Finding>,
        is_alone: bool,
    ) -> Outcome {
        let name = &problem.name;
        problem.notes.iter().for_each(|note| console.note(note));
        let (board, finding) = match (&problem.board, &finding) {
            (Ok(board), Ok(finding)) => (board, finding),
            (Err(failure), _) | (_, Err(failure)) => {
                match self.json {
                    true => console
                        .print(json!({ "name": name, "verdict": "error", "error": failure.message }))?,
                    false => console.print(self.line(name, None))?,
                }
                return Ok(console.fail(failure));
            }
        };
        match self.json {
            true => console.print(wording::object(name, board, finding.json(board)))?,
            false => console.print(self.line(name, Some(finding)))?,
        }
        if let Some(reason) = finding.reason() {
            console.note(format_args!("{}: {reason}", problem.place()));
        }
        if is_alone {
            console.draw(finding.drawing(board, Ink::of(&io::stderr())));
        }
        Ok(finding.status())
    }
}

/// `5 boards: 3 unique, 1 several, 1 error`.
fn summary(words: &[&str]) -> String {
    let tally = WORDS.iter().filter_map(|word| {
        let count = words.iter().filter(|&other| other == word).count();
        (count > 0).then(|| format!("{count} {word}"))
    });
    format!("{}: {}", wording::counted(words.len(), "board"), tally.collect::<Vec<_>>().join(", "))
}
