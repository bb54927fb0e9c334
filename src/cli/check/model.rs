//! Reads the placement that an outside tool found: a SAT solver's answer, a 0/1 matrix, or whatever
//! `solve --format` writes.

use std::io::Read;

use queens::{Board, BoardReader, Cell};

use crate::cli::status::{Failure, Outcome};

const MOST_BYTES: u64 = 64 << 20;
/// How much of a word a message quotes.
const QUOTED_CHARS: usize = 20;

/// The placement to judge. Of several in one file, it is the first wrong one, or else the first.
pub struct Model {
    pub pieces: Vec<Cell>,
    pub notes: Vec<String>,
}

/// A line's number, from 1, and its text.
type Line<'a> = (usize, &'a str);

struct Reader<'a> {
    source: &'a str,
    board: &'a Board,
    models: usize,
    /// The model to judge, its number, and whether it is wrong.
    chosen: Option<(Vec<Cell>, usize, bool)>,
    has_extra_variables: bool,
}

pub fn read(source: &str, board: &Board) -> Outcome<Model> {
    let mut reader = Reader { source, board, models: 0, chosen: None, has_extra_variables: false };
    let bytes = reader.bytes()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = || (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    if lines().any(|(_, line)| after_tag(line, "v").is_some()) {
        reader.literals(lines().filter_map(|(number, line)| Some((number, after_tag(line, "v")?))))?;
    } else if lines().next().is_some_and(|(_, line)| line == "SAT") {
        // MiniSat's result file.
        reader.literals(lines().skip(1))?;
    } else if let Some((number, answer)) = lines().find_map(|(number, line)| Some((number, answer(line)?))) {
        return Err(reader.fault(number, &format!("there is no model, only the answer {}", quoted(answer))));
    } else {
        let content = || lines().filter(|(_, line)| !line.starts_with('#') && !line.is_empty());
        match content().next() {
            _ if content().any(|(_, line)| line.contains('Q')) => reader.drawings(&bytes)?,
            Some((_, first)) if lists_cells(first) => reader.lists(content())?,
            _ => reader.matrices(content())?,
        }
    }
    reader.finish()
}

impl Reader<'_> {
    fn bytes(&self) -> Outcome<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut take = |input: &mut dyn Read| input.take(MOST_BYTES + 1).read_to_end(&mut bytes);
        let read = match self.source {
            "-" => take(&mut std::io::stdin()),
            path => std::fs::File::open(path).and_then(|mut file| take(&mut file)),
        };
        match read {
            Ok(length) if length as u64 <= MOST_BYTES => Ok(bytes),
            Ok(_) => Err(Failure::input(format!("{}: a model is at most 64 MiB", self.source))),
            Err(error) => Err(Failure::input(format!("{}: {error}", self.source))),
        }
    }

    /// Variable k is cell k, and 0 ends a model.
    fn literals<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) -> Outcome<()> {
        let cells = self.board.size().pow(2);
        let mut values: Option<Vec<Option<bool>>> = None;
        for (line, word) in
            lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
        {
            let literal: i64 =
                word.parse().map_err(|_| self.fault(line, &format!("{} is no literal", quoted(word))))?;
            let model = values.get_or_insert_with(|| vec![None; cells]);
            let Some(index) = literal.unsigned_abs().checked_sub(1) else {
                self.add(model.iter().map(|&value| value == Some(true)));
                values = None;
                continue;
            };
            match usize::try_from(index).ok().and_then(|index| model.get_mut(index)) {
                Some(Some(value)) if *value != (literal > 0) => {
                    return Err(self.fault(line, &format!("variable {} is both true and false", index + 1)));
                }
                Some(value) => *value = Some(literal > 0),
                None => self.has_extra_variables = true,
            }
        }
        if let Some(model) = values {
            self.add(model.iter().map(|&value| value == Some(true)));
        }
        Ok(())
    }

    /// Rows of N entries, or a whole matrix on a line.
    fn matrices<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) -> Outcome<()> {
        let size = self.board.size();
        let (mut values, mut last_line) = (Vec::new(), 0);
        for (line, text) in lines {
            let row =
                entries(text).map_err(|word| self.fault(line, &format!("{} is not 0 or 1", quoted(word))))?;
            match row.len() {
                0 => continue,
                found if found == size || (found == size * size && values.is_empty()) => values.extend(row),
                found => return Err(self.fault(line, &format!("a row has {size} entries, not {found}"))),
            }
            last_line = line;
            if values.len() == size * size {
                self.add(values.drain(..));
            }
        }
        match values.len() / size {
            0 => Ok(()),
            rows => Err(self.fault(last_line, &format!("a matrix has {size} rows, not {rows}"))),
        }
    }

    /// A line for each model: each row's columns, or cell numbers.
    fn lists<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) -> Outcome<()> {
        let (size, stars) = (self.board.size(), self.board.stars());
        for (line, text) in lines {
            let number = |word: &str| {
                let fault = || {
                    self.fault(
                        line,
                        &format!("{} is no column or cell of the board, counting from 1", quoted(word)),
                    )
                };
                word.parse().ok().filter(|number| (1..=size * size).contains(number)).ok_or_else(fault)
            };
            // Only a miss has rows with no queen (`-`) or several (`2+5`).
            let row = |word: &str| {
                word.split('+').filter(|&part| part != "-").map(number).collect::<Outcome<Vec<usize>>>()
            };
            let words = list_words(text).take(size * size + 1).map(row).collect::<Outcome<Vec<_>>>()?;
            let per_row = if words.len() == size { 1 } else { stars };
            let are_columns =
                words.len() == size * per_row && words.iter().flatten().all(|&column| column <= size);
            let mut holds = vec![false; size * size];
            for (index, numbers) in words.iter().enumerate() {
                let before = if are_columns { index / per_row * size } else { 0 };
                numbers.iter().for_each(|number| holds[before + number - 1] = true);
            }
            self.add(holds.into_iter());
        }
        Ok(())
    }

    /// Boards with their pieces drawn on them.
    fn drawings(&mut self, bytes: &[u8]) -> Outcome<()> {
        let mut reader = BoardReader::default();
        reader.marks_apart = true;
        for entry in reader.read(self.source, bytes) {
            let (own, drawn) = (self.board.size(), entry.board?.size());
            if own != drawn {
                return Err(Failure::input(format!(
                    "{}: the board is {own}×{own}, not {drawn}×{drawn}",
                    self.source
                )));
            }
            let pieces = entry.claimed.unwrap_or(entry.pieces);
            self.add(self.board.cells().map(|cell| pieces.contains(&cell)));
        }
        Ok(())
    }

    /// Takes in one model: whether each cell holds a piece.
    fn add(&mut self, values: impl Iterator<Item = bool>) {
        let pieces: Vec<Cell> =
            values.zip(self.board.cells()).filter_map(|(holds, cell)| holds.then_some(cell)).collect();
        self.models += 1;
        if self.chosen.as_ref().is_none_or(|&(.., is_wrong)| !is_wrong) {
            let is_wrong = self.board.flaw(&pieces).is_some();
            if is_wrong || self.chosen.is_none() {
                self.chosen = Some((pieces, self.models, is_wrong));
            }
        }
    }

    fn finish(self) -> Outcome<Model> {
        let Self { source, board, models, chosen, has_extra_variables } = self;
        let (pieces, number, is_wrong) = chosen
            .ok_or_else(|| Failure::input(format!("{source}: there are no v lines and no 0/1 matrix")))?;
        let mut notes = Vec::new();
        // The formulas for kings and stars need helper variables.
        if has_extra_variables && board.rule().has_groups() && board.stars() == 1 {
            notes.push(format!(
                "{source}: variables past {} are no cells, and are ignored",
                board.size().pow(2)
            ));
        }
        match (models, is_wrong) {
            (1, _) => {}
            (_, true) => notes.push(format!("{source}: model {number} of {models} is the first wrong one")),
            (_, false) => notes.push(format!("{source}: all {models} models are solutions")),
        }
        Ok(Model { pieces, notes })
    }

    fn fault(&self, line: usize, cause: &str) -> Failure {
        Failure::input(format!("{}:{line}: {cause}", self.source))
    }
}

fn after_tag<'a>(line: &'a str, tag: &str) -> Option<&'a str> {
    line.strip_prefix(tag).filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

/// What a solver says of a formula, in the competitions' form or in MiniSat's.
fn answer(line: &str) -> Option<&str> {
    after_tag(line, "s").map(str::trim).or_else(|| matches!(line, "UNSAT" | "INDET").then_some(line))
}

fn list_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ",;|[]()".contains(c)).filter(|word| !word.is_empty())
}

/// Whether a line is numbers from 1, and so no row of a matrix.
fn lists_cells(line: &str) -> bool {
    let is_number =
        |word: &str| word.starts_with(['1', '2', '3', '4', '5', '6', '7', '8', '9']) || word == "-";
    list_words(line).all(is_number) && entries(line).is_err()
}

/// A line's entries, spaced or not, as typed or as Python prints them. The error is the first bad word.
fn entries(line: &str) -> Result<Vec<bool>, &str> {
    let mut entries = Vec::new();
    for word in line.split(|c: char| c.is_whitespace() || ",;|[]()".contains(c)) {
        let digits = word.strip_suffix(".0").or(word.strip_suffix('.')).filter(|digit| digit.len() == 1);
        for digit in digits.unwrap_or(word).bytes() {
            entries.push(matches!(digit, b'0' | b'1').then_some(digit == b'1').ok_or(word)?);
        }
    }
    Ok(entries)
}

fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(QUOTED_CHARS).collect::<String>())
}
