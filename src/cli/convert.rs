//! `queens convert`: boards in another form.

use std::slice;

use clap::Args;
use queens::{Board, TextForm, write_boards};

use super::console::Console;
use super::problem::{Problem, ProblemArgs};
use super::status::{Failure, Outcome, Status};
use super::writing::{OutputForm, WritingArgs};

const EXAMPLES: &str = "\
The boards are written unsolved, with their given pieces and blocked cells.

Examples:
  queens convert screenshot.png --output level.txt
  queens convert levels/ --to json
  queens convert levels/ --select 'level1?.*' --output sheet.svg";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ConvertArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    writing: WritingArgs,
}

impl ConvertArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problems = self.problem.load();
        self.writing.check()?;
        let needs_names = problems.len() > 1 || self.writing.has_names();
        let (mut boards, mut status) = (Vec::new(), Status::Done);
        for problem in problems {
            problem.notes_without_claim().for_each(|note| console.note(note));
            match self.writable(problem, needs_names) {
                Ok(board) => boards.push(board),
                Err(failure) => status = status.max(console.fail(&failure)),
            }
        }
        self.writing.write(&boards, console)?;
        Ok(status)
    }

    fn writable(&self, Problem { name, board, .. }: Problem, needs_name: bool) -> Outcome<Board> {
        let mut board = board?;
        if needs_name {
            board.set_title(name);
        }
        // Not every board fits in an address, and one that does not must not hold up the others.
        if self.writing.form() == OutputForm::Puzzlink {
            write_boards(slice::from_ref(&board), TextForm::Puzzlink).map_err(Failure::from)?;
        }
        Ok(board)
    }
}
