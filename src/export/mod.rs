//! Writes a board as a model for an outside tool: a SAT solver, a model checker or an annealer.
//!
//! ```
//! use queens::export::{Format, Model};
//! use queens::{Board, Rule};
//!
//! let model = Model::new(&Board::new(8, Rule::Classic)?, Format::Cnf);
//! assert!(model.text().contains("\np cnf 64 744\n"));
//! # Ok::<(), queens::Error>(())
//! ```

mod cnf;
mod constraint;
mod fizzbee;
mod format;
mod heading;
mod promela;
mod qubo;
mod table;
mod tla;

pub use format::Format;
pub use qubo::Qubo;

use crate::board::Board;
use crate::error::Error;

/// A board in an outside tool's language. Its heading tells the problem, what the variables mean, and
/// the commands that run it.
#[derive(Clone, Debug)]
pub struct Model {
    file_name: String,
    text: String,
    companions: Vec<(String, String)>,
}

impl Model {
    /// The model, for a file called `queens` with the format's extension.
    pub fn new(board: &Board, format: Format) -> Self {
        Self::write(board, format, format!("queens.{}", format.extension()))
    }

    /// The model for a file of another name, without its folder. TLA+ takes only a module's name and `.tla`.
    pub fn named(board: &Board, format: Format, file_name: &str) -> Result<Self, Error> {
        if format == Format::Tla {
            tla::check_file_name(file_name)?;
        }
        Ok(Self::write(board, format, file_name.to_owned()))
    }

    /// The name that the model's commands expect it to have.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The model itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name and text of each file that the tool needs beside the model, such as TLC's `.cfg`.
    pub fn companions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.companions.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    fn write(board: &Board, format: Format, file_name: String) -> Self {
        let file = heading::shell_word(&file_name);
        let mut companions = Vec::new();
        let text = match format {
            Format::Cnf => cnf::write(board, &file),
            Format::Promela => promela::write(board, &file),
            Format::Fizzbee => fizzbee::write(board, &file),
            Format::Qubo => qubo::write(board, &file),
            Format::Tla => {
                let module = file_name.trim_end_matches(".tla");
                companions.push((format!("{module}.cfg"), tla::configuration(board)));
                tla::write(board, module)
            }
        };
        Self { file_name, text, companions }
    }
}
