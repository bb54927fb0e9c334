//! `queens generate`: new boards with one solution.

use std::time::Duration;

use clap::Args;
use queens::generate::{self, Shortfall, Wish};
use queens::solve::{self, Grade};
use queens::{Board, Stop};

use super::console::Console;
use super::status::{Outcome, Status};
use super::writing::WritingArgs;
use super::{signals, wording};

const EXAMPLES: &str = "\
Exit status: 0 done, 2 bad input, 4 fewer boards were found than were asked for.

Examples:
  queens generate 9 --grade hard
  queens generate 8 --number 6 --seed 1 --output sheet.png
  queens generate 10 --stars 2 --to puzzlink";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct GenerateArgs {
    /// The number of rows, from 4 to 32
    size: usize,
    /// How many boards
    #[arg(long, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    number: u32,
    /// easy, medium, hard or expert [default: medium and hard, as they come]
    #[arg(long)]
    grade: Option<Grade>,
    /// Star Battle: K pieces in each row, column and region
    #[arg(long, value_name = "K", default_value = "1")]
    stars: usize,
    /// The same seed gives the same boards [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Stop after this long, such as 30s, and write the boards found by then
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    writing: WritingArgs,
}

impl GenerateArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let mut wish = Wish::new(self.size, self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)));
        (wish.stars, wish.grade, wish.number) = (self.stars, self.grade, self.number as usize);
        self.writing.check()?;
        self.writing.check_number(wish.number)?;
        let stop = signals::stop_on_signal().or_after(self.time_limit.unwrap_or(Duration::MAX));
        let found = generate::boards(&wish, &stop)?;
        let stars = if wish.stars > 1 { format!(" with {} stars", wish.stars) } else { String::new() };
        console.note(format_args!("rule linkedin{stars}, method deduction, device cpu, seed {}", wish.seed));
        let (mut boards, mut status) = (Vec::new(), Status::Done);
        for board in found {
            match board {
                Ok(board) => boards.push(titled(board, &wish, boards.len() + 1)),
                Err(shortfall) => {
                    console.note(why_fewer(&wish, boards.len(), shortfall));
                    status = Status::Unfinished;
                }
            }
        }
        self.writing.write(&boards, console)?;
        Ok(status)
    }
}

/// `hard-9x9-seed7-2`, or `hard-10x10-2stars-seed7-2`.
fn titled(mut board: Board, Wish { size, stars, grade, seed, .. }: &Wish, number: usize) -> Board {
    let grade = grade.or_else(|| solve::grade(&board, &Stop::new()).ok()?);
    let stars = if *stars > 1 { format!("-{stars}stars") } else { String::new() };
    board.set_title(format!("{}-{size}x{size}{stars}-seed{seed}-{number}", grade.map_or("new", Grade::name)));
    board
}

fn why_fewer(Wish { size, grade, number, .. }: &Wish, found: usize, shortfall: Shortfall) -> String {
    let kind = grade.map(|grade| format!("{grade} ")).unwrap_or_default();
    let guess = match (shortfall, found) {
        (Shortfall::Stopped | Shortfall::BeyondDeduction, _) => String::new(),
        (_, 0) => format!(", so {kind}{size}×{size} boards are rare or do not exist"),
        _ => format!(", so there may be no more {kind}{size}×{size} boards"),
    };
    format!("found {found} of {}: {shortfall}{guess}", wording::counted(*number, "board"))
}
