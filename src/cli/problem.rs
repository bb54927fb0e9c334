//! The options that name a problem, shared by every command that takes boards.

use std::io::Read;
use std::time::Duration;

use clap::Args;
use queens::{Board, Cell, Rule, Stop, read_boards};

use super::status::{Failure, Outcome};

#[derive(Args, Clone)]
pub struct ProblemArgs {
    /// A size from 1 to 32, a file, a folder, or - for standard input
    #[arg(value_name = "BOARD", required = true)]
    pub boards: Vec<String>,
    /// linkedin (no two queens touch; the default), classic (chess queens) or kings
    #[arg(long)]
    pub rule: Option<Rule>,
    /// A piece stands here; repeatable
    #[arg(long, value_name = "R,C")]
    pub queen: Vec<Cell>,
    /// No piece may stand here; repeatable
    #[arg(long, value_name = "R,C")]
    pub block: Vec<Cell>,
}

/// One board that the user named, with `--queen` and `--block` applied.
pub struct Problem {
    pub name: String,
    pub board: Outcome<Board>,
    pub claimed: Option<Vec<Cell>>,
    pub notes: Vec<String>,
}

impl ProblemArgs {
    /// Every board named, good or bad, in order. Never empty.
    pub fn load(&self) -> Vec<Problem> {
        self.boards.iter().flat_map(|source| self.read(source)).collect()
    }

    fn read(&self, source: &str) -> Vec<Problem> {
        let rule = self.rule.unwrap_or_default();
        let lone = |board| vec![Problem { name: source.to_owned(), board, claimed: None, notes: Vec::new() }];
        if let Ok(size) = source.parse() {
            return lone(self.marked(Board::new(size, rule)));
        }
        let mut bytes = Vec::new();
        let read = match source {
            "-" => std::io::stdin().read_to_end(&mut bytes),
            path => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        };
        if let Err(error) = read {
            return lone(Err(Failure::input(format!("{source}: {error}"))));
        }
        let problem = |entry: queens::Entry| Problem {
            name: entry.name,
            board: self.marked(entry.board),
            claimed: entry.claimed,
            notes: entry.notes,
        };
        read_boards(source, &bytes, rule).into_iter().map(problem).collect()
    }

    fn marked(&self, board: Result<Board, queens::Error>) -> Outcome<Board> {
        let mut board = board?;
        self.block.iter().try_for_each(|&cell| board.block(cell))?;
        self.queen.iter().try_for_each(|&cell| board.give(cell))?;
        Ok(board)
    }
}

#[derive(Args, Clone)]
pub struct TimeLimit {
    /// Give up on a board after this long, such as 500ms, 30s or 2h
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub time_limit: Option<Duration>,
}

impl TimeLimit {
    /// The token for one board, whose clock starts now.
    pub fn start(&self, stop: &Stop) -> Stop {
        self.time_limit.map_or_else(|| stop.clone(), |limit| stop.or_after(limit))
    }
}
