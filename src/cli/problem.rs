//! The options that name a problem, shared by every command that takes boards.

mod selection;
mod source;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use queens::{Board, BoardReader, Cell, Entry, Rule, Stop};

use super::console::Console;
use super::drawing::Ink;
use super::files;
use super::status::{Failure, Outcome};
use selection::Selection;
use source::Source;

#[derive(Args, Clone)]
pub struct ProblemArgs {
    /// A size from 1 to 32, a range such as 4..12, a file or screenshot, a folder, - for standard input, a
    /// puzz.link address, or a board on one line such as AAAB/CCAB/CDDB/CDBB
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
    #[command(flatten)]
    selection: Selection,
    /// Leaves the boards bare, and their marks in [`Problem::pieces`] and [`Problem::crosses`].
    #[arg(skip)]
    pub marks_apart: bool,
    #[arg(from_global)]
    quiet: bool,
}

/// One board that the user named, with `--queen` and `--block` applied.
pub struct Problem {
    pub name: String,
    /// The file, where the name is a title and so does not tell it.
    file: Option<String>,
    pub board: Outcome<Board>,
    pub claimed: Option<Vec<Cell>>,
    /// The number of solutions that the file states.
    pub declared: Option<u64>,
    pub notes: Vec<String>,
    /// With [`ProblemArgs::marks_apart`], the file's pieces and those of `--queen`, even if they attack each other.
    pub pieces: Vec<Cell>,
    /// With [`ProblemArgs::marks_apart`], the file's blocked cells and those of `--block`.
    pub crosses: Vec<Cell>,
}

impl ProblemArgs {
    /// Every board named, good or bad, in order. Never empty.
    pub fn load(&self) -> Vec<Problem> {
        // The first source's boards stay where they are: there may be half a million.
        let append = |mut all: Vec<Problem>, more| {
            all.extend(more);
            all
        };
        let problems = self.boards.iter().map(|argument| self.read(argument)).reduce(append);
        problems.filter(|problems| !problems.is_empty()).unwrap_or_else(|| {
            vec![Problem::unread(
                self.boards.join(" ").as_ref(),
                format!("{} leaves no board", self.selection.spelled()),
            )]
        })
    }

    /// The board of a command that takes only one.
    pub fn load_one(&self, command: &str) -> Outcome<Problem> {
        match <[Problem; 1]>::try_from(self.load()) {
            Ok([problem]) => Ok(problem),
            Err(problems) => Err(Failure::input(format!(
                "{command} takes one board, not {}; --select chooses one",
                problems.len()
            ))),
        }
    }

    fn read(&self, argument: &str) -> Vec<Problem> {
        let path = Path::new(argument);
        match Source::of(argument) {
            Source::Sizes(Ok(sizes)) => sizes.filter_map(|size| self.empty_board(size)).collect(),
            Source::Sizes(Err(cause)) => vec![Problem::bare(argument, Err(Failure::input(cause)))],
            Source::Folder => self.read_folder(path),
            Source::File => self.read_file(path),
            Source::Typed => self
                .problems(path, self.entries(path, argument.as_bytes()))
                .into_iter()
                .map(Problem::typed)
                .collect(),
            Source::PerhapsTyped => match &self.entries(path, argument.as_bytes())[..] {
                [entry @ Entry { board: Ok(board), .. }] if !board.labels().is_empty() => {
                    self.problems(path, vec![entry.clone()])
                }
                _ => self.read_file(path),
            },
        }
    }

    fn empty_board(&self, size: usize) -> Option<Problem> {
        let name = size.to_string();
        let board = Board::new(size, self.rule.unwrap_or_default()).and_then(|mut board| {
            self.stars.into_iter().try_for_each(|stars| board.set_stars(stars))?;
            self.marked(board)
        });
        let problem = Problem::bare(&name, board.map_err(Failure::from));
        self.selection.keeps(&name, name.as_ref()).then(|| self.with_marks(problem, Vec::new(), Vec::new()))
    }

    fn read_folder(&self, folder: &Path) -> Vec<Problem> {
        let files = files::below(folder);
        if files.is_empty() {
            return vec![Problem::unread(folder, "there is no board in this folder")];
        }
        let read = |(path, found): (PathBuf, io::Result<()>)| match found {
            Ok(()) => self.read_file(&path),
            Err(error) if self.selection.keeps("", &path) => vec![Problem::unread(&path, error)],
            Err(_) => Vec::new(),
        };
        files.into_iter().flat_map(read).collect()
    }

    fn read_file(&self, path: &Path) -> Vec<Problem> {
        if self.selection.excludes_file(path) {
            return Vec::new();
        }
        match files::read(path) {
            Ok(bytes) => self.problems(path, self.entries(path, &bytes)),
            Err(error) => vec![Problem::unread(path, error)],
        }
    }

    fn entries(&self, source: &Path, bytes: &[u8]) -> Vec<Entry> {
        let mut reader = BoardReader::default();
        (reader.rule, reader.stars, reader.marks_apart) = (self.rule, self.stars, self.marks_apart);
        reader.read(&source.to_string_lossy(), bytes)
    }

    /// Those of the entries that are selected.
    fn problems(&self, source: &Path, mut entries: Vec<Entry>) -> Vec<Problem> {
        let problem = |Entry { name, board, claimed, declared, notes, pieces, crosses, .. }| {
            let named = |error| Failure::input(format!("{name}: {error}"));
            let board = board.map_err(Failure::from).and_then(|board| self.marked(board).map_err(named));
            let file =
                Some(source.to_string_lossy()).filter(|file| file != "-" && !name.starts_with(&**file));
            let problem = Problem {
                file: file.map(String::from),
                claimed,
                declared,
                notes,
                ..Problem::bare(&name, board)
            };
            self.with_marks(problem, pieces, crosses)
        };
        entries.retain(|entry| self.selection.keeps(&entry.name, source));
        entries.iter_mut().filter(|entry| entry.is_screenshot).for_each(|entry| self.show_as_read(entry));
        entries.into_iter().map(problem).collect()
    }

    /// Prints the entry's notes and its board at once, whatever the command goes on to do with it.
    fn show_as_read(&self, entry: &mut Entry) {
        let (console, Ok(mut board)) = (Console::new(self.quiet), entry.board.clone()) else { return };
        entry.notes.drain(..).for_each(|note| console.note(note));
        // Crosses that are kept apart lie on the board, and no piece is given there.
        let _ = entry.crosses.iter().try_for_each(|&cell| board.block(cell));
        let pieces = [board.given(), &entry.pieces, entry.claimed.as_deref().unwrap_or_default()].concat();
        console.draw(Ink::of(&io::stderr()).draw_regions(&board, &pieces));
    }

    /// With `--queen` and `--block` on it. Marks that are kept apart need only lie on the board.
    fn marked(&self, mut board: Board) -> Result<Board, queens::Error> {
        if self.marks_apart {
            self.queen.iter().chain(&self.block).try_for_each(|&cell| board.clone().block(cell))?;
        } else {
            self.block.iter().try_for_each(|&cell| board.block(cell))?;
            self.queen.iter().try_for_each(|&cell| board.give(cell))?;
        }
        Ok(board)
    }

    fn with_marks(&self, problem: Problem, mut pieces: Vec<Cell>, mut crosses: Vec<Cell>) -> Problem {
        if self.marks_apart {
            pieces.extend(&self.queen);
            crosses.extend(&self.block);
        }
        Problem { pieces, crosses, ..problem }
    }
}

impl Problem {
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
        let (file, claimed, declared, notes, pieces, crosses) = Default::default();
        Self { name: name.to_owned(), file, board, claimed, declared, notes, pieces, crosses }
    }

    /// An argument has no lines; and one that is no board may have been meant as a file.
    fn typed(mut self) -> Self {
        self.notes.iter_mut().for_each(|note| *note = note.replacen(", line 1", "", 1));
        if let Err(failure) = &mut self.board {
            failure.message =
                failure.message.replacen(", line 1", ": this names no file, and is a bad board", 1);
        }
        self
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
