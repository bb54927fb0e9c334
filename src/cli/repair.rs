//! `queens repair`: gives a board one solution, by recolouring a few cells.

use clap::Args;
use queens::generate::{self, Repair};
use queens::{Board, Cell};

use super::console::Console;
use super::problem::{ProblemArgs, TimeLimit};
use super::status::{Failure, Outcome, Status};
use super::writing::WritingArgs;
use super::{signals, wording};

const EXAMPLES: &str = "\
Standard error lists the recoloured cells. When time runs out, the best repair so far is written.
Exit status: 0 done, 2 bad input, 4 no repair was found.

Examples:
  queens repair draft.txt --output level.txt
  queens repair levels/ --select level7.ts --to json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct RepairArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    time: TimeLimit,
    #[command(flatten)]
    writing: WritingArgs,
}

impl RepairArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let problem = &self.problem.load_one("repair")?;
        let (name, original) = (problem.place(), problem.board.as_ref().map_err(Failure::clone)?);
        self.writing.check()?;
        wording::announce(console, &self.problem, std::slice::from_ref(problem), "search");
        problem.notes_without_claim().for_each(|note| console.note(note));
        let found = generate::repair(original, &self.time.start(&signals::stop_on_signal()));
        let Repair { mut board, recoloured, .. } =
            match found.map_err(|error| Failure::input(format!("{name}: {error}")))? {
                Ok(repair) => repair,
                Err(shortfall) => {
                    console.note(format_args!("{name}: no repair was found: {shortfall}"));
                    return Ok(Status::Unfinished);
                }
            };
        match recoloured.len() {
            0 => console.note(format_args!("{name}: it has one solution already")),
            count => console.note(format_args!("{name}: {} recoloured", wording::counted(count, "cell"))),
        }
        for &cell in &recoloured {
            console.note(format_args!(
                "  {cell}: from region {} to {}",
                label(original, cell),
                label(&board, cell)
            ));
        }
        if self.writing.has_names() {
            board.set_title(&problem.name);
        }
        self.writing.write(&[board], console)?;
        Ok(Status::Done)
    }
}

fn label(board: &Board, cell: Cell) -> &str {
    board.region(cell).map_or("", |region| &board.labels()[region])
}
