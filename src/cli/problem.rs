//! The options that name a problem, shared by every command that takes boards.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use queens::{Board, BoardReader, Cell, Entry, MAX_SIZE, Rule, Stop};

use super::files;
use super::status::{Failure, Outcome};

#[derive(Args, Clone)]
pub struct ProblemArgs {
    /// A size from 1 to 32, a file, a folder, or - for standard input
    #[arg(value_name = "BOARD", required = true)]
    pub boards: Vec<String>,
    /// linkedin (no two queens touch; the default), classic (chess queens), kings, toroidal (diagonals
    /// wrap round the edges) or super (queens that move as knights too)
    #[arg(long)]
    pub rule: Option<Rule>,
    /// Star Battle: K pieces in each row, column and region; the default is what the file says, else 1
    #[arg(long, value_name = "K")]
    pub stars: Option<usize>,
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
    /// The file, where the name is a title and so does not tell it.
    file: Option<String>,
    pub board: Outcome<Board>,
    pub claimed: Option<Vec<Cell>>,
    pub notes: Vec<String>,
}

impl ProblemArgs {
    /// Every board named, good or bad, in order. Never empty.
    pub fn load(&self) -> Vec<Problem> {
        // The first source's boards stay where they are: there may be half a million.
        let append = |mut all: Vec<Problem>, more| {
            all.extend(more);
            all
        };
        self.boards.iter().map(|source| self.read(source)).reduce(append).unwrap_or_default()
    }

    /// The board of a command that takes only one.
    pub fn load_one(&self, command: &str) -> Outcome<Problem> {
        match <[Problem; 1]>::try_from(self.load()) {
            Ok([problem]) => Ok(problem),
            Err(problems) => {
                Err(Failure::input(format!("{command} takes one board, not {}", problems.len())))
            }
        }
    }

    fn read(&self, source: &str) -> Vec<Problem> {
        let path = Path::new(source);
        let is_number = !source.is_empty() && source.bytes().all(|byte| byte.is_ascii_digit());
        match source.parse() {
            Ok(size @ 1..=MAX_SIZE) if is_number => {
                let board = Board::new(size, self.rule.unwrap_or_default()).map_err(Failure::from);
                vec![Problem::bare(source, board.and_then(|board| self.marked(board)))]
            }
            _ if is_number && !path.exists() => {
                let failure = Failure::input(format!("a board's size is from 1 to {MAX_SIZE}, not {source}"));
                vec![Problem::bare(source, Err(failure))]
            }
            _ if source != "-" && path.is_dir() => self.read_folder(path),
            _ => self.read_file(path),
        }
    }

    fn read_folder(&self, folder: &Path) -> Vec<Problem> {
        let files = files::below(folder);
        if files.is_empty() {
            return vec![Problem::unread(folder, "there is no board in this folder")];
        }
        let read = |(path, found): (PathBuf, io::Result<()>)| match found {
            Ok(()) => self.read_file(&path),
            Err(error) => vec![Problem::unread(&path, error)],
        };
        files.into_iter().flat_map(read).collect()
    }

    fn read_file(&self, path: &Path) -> Vec<Problem> {
        let problem = |Entry { name, board, claimed, notes, .. }| {
            let named = |failure: Failure| Failure::input(format!("{name}: {}", failure.message));
            let board = board.map_err(Failure::from).and_then(|board| self.marked(board).map_err(named));
            let file = Some(path.to_string_lossy()).filter(|file| file != "-" && !name.starts_with(&**file));
            Problem { file: file.map(String::from), name, board, claimed, notes }
        };
        let mut reader = BoardReader::default();
        (reader.rule, reader.stars) = (self.rule, self.stars);
        let entries = |bytes: Vec<u8>| reader.read(&path.to_string_lossy(), &bytes);
        match files::read(path).map(entries) {
            Ok(entries) => entries.into_iter().map(problem).collect(),
            Err(error) => vec![Problem::unread(path, error)],
        }
    }

    fn marked(&self, mut board: Board) -> Outcome<Board> {
        self.stars.into_iter().try_for_each(|stars| board.set_stars(stars))?;
        self.block.iter().try_for_each(|&cell| board.block(cell))?;
        self.queen.iter().try_for_each(|&cell| board.give(cell))?;
        Ok(board)
    }
}

impl Problem {
    /// Refuses the boards that `command` does not serve yet.
    pub fn of_first_rules(mut self, command: &str) -> Self {
        if let Ok(board) = &self.board
            && (board.stars() > 1 || matches!(board.rule(), Rule::Toroidal | Rule::Super))
        {
            self.board = Err(Failure::input(format!("{command} does not serve this rule yet")));
        }
        self
    }

    /// The notes for every command but `check`, which is the only one to look at a claimed solution.
    pub fn notes_without_claim(&self) -> impl Iterator<Item = String> {
        let set_aside =
            |_| format!("{}: the claimed solution is set aside; `queens check` judges it", self.name);
        self.notes.iter().cloned().chain(self.claimed.as_ref().map(set_aside))
    }

    /// Where to find the board: `levels/7.txt (Spiral)`.
    pub fn place(&self) -> String {
        self.file.as_ref().map_or_else(|| self.name.clone(), |file| format!("{file} ({})", self.name))
    }

    fn bare(name: &str, board: Outcome<Board>) -> Self {
        Self { name: name.to_owned(), file: None, board, claimed: None, notes: Vec::new() }
    }

    fn unread(path: &Path, cause: impl Display) -> Self {
        let name = path.to_string_lossy();
        Self::bare(&name, Err(Failure::input(format!("{name}: {cause}"))))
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
