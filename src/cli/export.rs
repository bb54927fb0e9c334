//! `queens export`: a board as a model for an outside tool.

use std::path::{Path, PathBuf};

use clap::Args;
use queens::Board;
use queens::export::{Format, Model, Qubo};
use serde_json::{Value, json};

use super::console::{self, Console};
use super::problem::ProblemArgs;
use super::status::{Failure, Outcome, Status};
use super::{files, wording};

const EXAMPLES: &str = "\
Each model starts with the problem, the meaning of its variables and the commands that run it.

Examples:
  queens export 8 --rule classic --to cnf | clasp -n 0 -q
  queens export level.txt --to promela --output level.pml
  queens export 5 --to tla --output Five.tla     (and Five.cfg)
  queens export 4 --queen 1,2 --to qubo --expression";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ExportArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// cnf (SAT solvers), promela (Spin), tla (TLC), fizzbee or qubo (annealers)
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write the model there, with any file that the tool needs beside it
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// One object: a qubo's terms, constant and variables, or another format's files
    #[arg(long)]
    json: bool,
    /// With --to qubo: the polynomial as algebra
    #[arg(long, conflicts_with = "json")]
    expression: bool,
}

impl ExportArgs {
    pub fn run(self, console: &Console) -> Outcome {
        if self.expression && self.to != Format::Qubo {
            return Err(Failure::input(format!("--expression needs --to qubo, not {}", self.to)));
        }
        let (name, board) = self.only_board(console)?;
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        if self.json || self.expression {
            let text = if self.json { json(&name, &board, self.to) } else { Qubo::new(&board).expression() };
            path.map_or_else(|| console.print(&text), |path| console::save(path, format!("{text}\n")))?;
        } else if let Some(path) = path {
            save(&board, self.to, path, console)?;
        } else {
            print(&Model::new(&board, self.to), console)?;
        }
        Ok(Status::Done)
    }

    fn only_board(&self, console: &Console) -> Outcome<(String, Board)> {
        let problem = self.problem.load_one("export")?;
        problem
            .notes
            .iter()
            .chain(&wording::rule(&self.problem, std::slice::from_ref(&problem)))
            .for_each(|note| console.note(note));
        Ok((problem.name.clone(), problem.board.clone()?))
    }
}

fn print(model: &Model, console: &Console) -> Outcome<()> {
    for (name, _) in model.companions() {
        let own = model.file_name();
        console.note(format_args!("the tool needs {name} too: --output {own} writes both"));
    }
    console.print(model.text().trim_end())
}

fn save(board: &Board, format: Format, path: &Path, console: &Console) -> Outcome<()> {
    let file_name = path
        .file_name()
        .ok_or_else(|| Failure::input(format!("--output {} names no file", path.display())))?;
    let model = Model::named(board, format, &file_name.to_string_lossy())?;
    model.companions().try_for_each(|(name, _)| files::spare(&path.with_file_name(name)))?;
    console::save(path, model.text())?;
    for (name, text) in model.companions() {
        let beside = path.with_file_name(name);
        console::save(&beside, text)?;
        console.note(format_args!("wrote {} too", beside.display()));
    }
    Ok(())
}

fn json(name: &str, board: &Board, format: Format) -> String {
    let mut object = wording::object(name, board, json!({"format": format.name()}));
    if format != Format::Qubo {
        let model = Model::new(board, format);
        let files = [(model.file_name(), model.text())].into_iter().chain(model.companions());
        object["files"] = files.map(|(name, text)| json!({"name": name, "text": text})).collect();
        return object.to_string();
    }
    let qubo = Qubo::new(board);
    let place = |cell: &queens::Cell| json!([cell.row + 1, cell.column + 1]);
    object["given"] = board.given().iter().map(place).collect();
    object["variables"] =
        qubo.variables().iter().map(|(number, cell)| (number.to_string(), place(cell))).collect();
    object["constant"] = Value::from(qubo.constant());
    // Half a million terms are written straight out: as values they would take many times the memory.
    let terms = serde_json::to_string(qubo.terms()).expect("numbers always serialise");
    let mut text = object.to_string();
    text.insert_str(text.len() - 1, &format!(r#","terms":{terms}"#));
    text
}
