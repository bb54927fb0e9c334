//! `queens hint`: the next step for a player, in words and drawn.

use std::io;

use clap::Args;
use queens::picture::Picture;
use queens::solve::{self, Help, Hint, Hints};
use queens::{Board, Cell};
use serde_json::Value;

use super::check::Finding;
use super::console::{Console, plain};
use super::drawing::Ink;
use super::picture::PicturePath;
use super::problem::{Problem, ProblemArgs, TimeLimit};
use super::status::{Outcome, Status};
use super::{signals, wording};
use crate::notation::{SOLVED, failure_keys, hint_keys, mistake_keys, solved_keys};

const EXAMPLES: &str = "\
The board's queens and blocked cells, with --queen and --block, are your marks so far.
Exit status: 0 a hint, 1 a wrong mark or no solution, 2 bad input, 3 several solutions, 4 time ran out.

Examples:
  queens hint screenshot.png
  queens hint level.txt --queen 1,6 --block 3,8 --picture hint.png
  queens hint level.txt --all";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct HintArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Go on, step by step, to the solution
    #[arg(long)]
    all: bool,
    /// Draw the first step to a .svg or .png file
    #[arg(long, value_name = "FILE")]
    picture: Option<PicturePath>,
    #[command(flatten)]
    time: TimeLimit,
    /// Print one JSON object a step
    #[arg(long)]
    json: bool,
}

/// Prints what is said about one board.
struct Tutor<'a> {
    args: &'a HintArgs,
    console: &'a Console,
    problem: &'a Problem,
    board: &'a Board,
    ink: Ink,
}

impl HintArgs {
    pub fn run(mut self, console: &Console) -> Outcome {
        self.problem.marks_apart = true;
        let problem = &self.problem.load_one("hint")?;
        self.picture.iter().try_for_each(PicturePath::check)?;
        if let (Err(failure), true) = (&problem.board, self.json) {
            console.print(failure_keys(&problem.name, &failure.message))?;
        }
        let board = problem.board.as_ref().map_err(Clone::clone)?;
        wording::announce(console, &self.problem, std::slice::from_ref(problem), "deduction");
        problem.notes_without_claim().for_each(|note| console.note(note));
        let stop = &self.time.start(&signals::stop_on_signal());
        let tutor = Tutor { args: &self, console, problem, board, ink: Ink::of(&io::stdout()) };
        match solve::hints(board, &problem.pieces, &problem.crosses, stop)? {
            Help::Steps(hints) => tutor.steps(*hints),
            Help::Mistake { text, cells, .. } => tutor.mistake(&text, &cells),
            Help::NotUnique(verdict) => tutor.no_hint(&Finding::of_verdict(verdict)),
        }
    }
}

impl Tutor<'_> {
    fn steps(&self, hints: Hints) -> Outcome {
        let mut told = 0;
        for hint in hints.take(if self.args.all { usize::MAX } else { 1 }) {
            let Ok(hint) = hint else {
                self.console
                    .note(format_args!("{}: stopped before the next step was found", self.problem.name));
                return Ok(Status::Unfinished);
            };
            told += 1;
            self.step(told, &hint)?;
        }
        if told == 0 {
            let pieces = &self.problem.pieces;
            self.save(|| Picture::board(self.board, pieces, &[]))?;
            self.say(solved_keys(), SOLVED, self.ink.draw(self.board, pieces, &[]))?;
        }
        Ok(Status::Done)
    }

    fn step(&self, number: usize, hint: &Hint) -> Outcome<()> {
        let Hint { position, reason, place, rule_out, .. } = hint;
        if number == 1 {
            self.save(|| Picture::step(position, reason, place, rule_out))?;
        } else if !self.args.json {
            self.console.print("")?;
        }
        let heading = if self.args.all { format!("{number}. ") } else { String::new() };
        let drawing = self.ink.draw_step(position, reason, place, rule_out);
        self.say(hint_keys(hint), &(heading + &hint.text), drawing)
    }

    fn mistake(&self, text: &str, cells: &[Cell]) -> Outcome {
        let Problem { pieces, crosses, .. } = self.problem;
        let mut crossed = self.board.clone();
        crosses.iter().try_for_each(|&cell| crossed.block(cell))?;
        self.save(|| Picture::board(&crossed, pieces, cells))?;
        self.say(mistake_keys(self.board, text, cells), text, self.ink.draw(&crossed, pieces, cells))?;
        Ok(Status::NoSolution)
    }

    fn no_hint(&self, finding: &Finding) -> Outcome {
        if self.args.json {
            self.console.print(wording::object(&self.problem.name, self.board, finding.json(self.board)))?;
        }
        let reason = finding.reason().unwrap_or_default();
        self.console
            .note(format_args!("{}: a hint needs a board with one solution; {reason}", self.problem.place()));
        Ok(finding.status())
    }

    fn say(&self, keys: Value, text: &str, drawing: Vec<String>) -> Outcome<()> {
        if self.args.json {
            return self.console.print(wording::object(&self.problem.name, self.board, keys));
        }
        self.console.print(plain(text))?;
        drawing.iter().try_for_each(|line| self.console.print(line.trim_end()))
    }

    fn save(&self, picture: impl FnOnce() -> Picture) -> Outcome<()> {
        self.args.picture.as_ref().map_or(Ok(()), |path| path.save(&picture()))
    }
}
