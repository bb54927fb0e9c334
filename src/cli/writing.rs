//! `--to` and `--output`, for every command whose result is boards.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use queens::picture::Picture;
use queens::{Board, TextForm, write_boards};

use super::console::{self, Console};
use super::files;
use super::status::{Failure, Outcome};

const MOST_BOARDS_A_SHEET: usize = 1000;

#[derive(Args)]
pub struct WritingArgs {
    /// The form to write; the default is the one that --output ends in, else text
    #[arg(long, value_name = "FORM", ignore_case = true)]
    to: Option<OutputForm>,
    /// Write there, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputForm {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Csv,
    Puzzlink,
    Svg,
    Png,
}

impl WritingArgs {
    pub fn form(&self) -> OutputForm {
        let by_ending = || OutputForm::from_str(self.path()?.extension()?.to_str()?, true).ok();
        self.to.or_else(by_ending).unwrap_or(OutputForm::Text)
    }

    /// Refuses, before any work, a place that the result cannot go to.
    pub fn check(&self) -> Outcome<()> {
        match self.path() {
            Some(path) => files::spare(path),
            None if self.form() == OutputForm::Png && io::stdout().is_terminal() => {
                Err(Failure::input("a PNG cannot be shown on a terminal; add --output FILE.png"))
            }
            None => Ok(()),
        }
    }

    /// Refuses more boards than the form takes.
    pub fn check_number(&self, boards: usize) -> Outcome<()> {
        if matches!(self.form(), OutputForm::Svg | OutputForm::Png) && boards > MOST_BOARDS_A_SHEET {
            return Err(Failure::input(format!(
                "a sheet holds at most {MOST_BOARDS_A_SHEET} boards, not {boards}"
            )));
        }
        Ok(())
    }

    /// Tables always have a place for the name; elsewhere a lone board needs none.
    pub fn has_names(&self) -> bool {
        matches!(self.form(), OutputForm::Json | OutputForm::Csv)
    }

    /// Writes the boards under their titles. With no board it leaves the output as it is.
    pub fn write(&self, boards: &[Board], console: &Console) -> Outcome<()> {
        if boards.is_empty() {
            return Ok(());
        }
        self.check_number(boards.len())?;
        let text = |form| write_boards(boards, form).map(String::into_bytes);
        let bytes = match self.form() {
            OutputForm::Text => text(TextForm::Text)?,
            OutputForm::Json => text(TextForm::Json)?,
            OutputForm::Csv => text(TextForm::Csv)?,
            OutputForm::Puzzlink => text(TextForm::Puzzlink)?,
            OutputForm::Svg => picture(boards).svg().into(),
            OutputForm::Png => picture(boards).png()?,
        };
        match self.path() {
            Some(path) => console::save(path, bytes),
            None => console.print_bytes(&bytes),
        }
    }

    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }
}

fn picture(boards: &[Board]) -> Picture {
    match boards {
        [board] => Picture::board(board, &[], &[]),
        _ => Picture::sheet(boards),
    }
}
