//! Writes boards as text that reads back the same.

use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;

use super::{read, walls};
use crate::board::{Board, Cell, Rule};
use crate::error::{Error, Result};

/// A way to write boards as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextForm {
    /// Grids as one would type them, with an empty line between boards.
    Text,
    /// An object on each line.
    Json,
    /// A header, then a board in each row. A name that a spreadsheet would run gets a `'` in front.
    Csv,
    /// A puzz.link address on each line. It holds the regions and the stars, and no title.
    Puzzlink,
}

/// The boards with their titles, rules, stars and marks, as [`BoardReader`](super::BoardReader) reads them.
///
/// It fails only for [`TextForm::Puzzlink`], on a board that an address cannot hold.
pub fn write_boards(boards: &[Board], form: TextForm) -> Result<String> {
    match form {
        TextForm::Text => {
            let text = |(at, board)| typed(board, boards[..at].last().is_some_and(Board::has_regions));
            Ok(boards.iter().enumerate().map(text).collect::<Vec<_>>().join("\n"))
        }
        TextForm::Json => Ok(boards.iter().map(json).collect()),
        TextForm::Csv => table(boards).map_err(|error| Error::machine(error.to_string())),
        TextForm::Puzzlink => boards.iter().map(address).collect(),
    }
}

impl Board {
    /// The board with `pieces` and its given pieces on it, as text for [`read_boards`](super::read_boards).
    ///
    /// The title comes first, as `# name`, then `stars: 2` if it has several, then the regions, then a grid of
    /// marks: `Q` for a piece, `x` for a blocked cell and `.` for the rest. A board with regions and nothing to
    /// mark has no second grid. Every line ends with a newline.
    pub fn to_text(&self, pieces: &[Cell]) -> String {
        self.title_text() + &self.grids_text(&[pieces, self.given()].concat())
    }

    /// A title that would read as something else is stated as a name.
    fn title_text(&self) -> String {
        let Some(title) = self.title().map(on_one_line) else { return String::new() };
        let lower = title.to_lowercase();
        let is_misleading = ["name", "title", "#"].iter().any(|word| lower.starts_with(word))
            && lower.contains([':', '=', ',', ';', '#']);
        format!(
            "# {}{title}\n",
            if is_misleading || !title.contains(|c| !"#-=*".contains(c)) { "name: " } else { "" }
        )
    }

    fn grids_text(&self, pieces: &[Cell]) -> String {
        let mark = |cell| match cell {
            _ if pieces.contains(&cell) => "Q",
            _ if self.is_blocked(cell) => "x",
            _ => ".",
        };
        let marks: Vec<&str> = self.cells().map(mark).collect();
        let mut grids = Vec::new();
        if self.has_regions() {
            grids.push(self.regions_text());
        }
        if !self.has_regions() || marks.iter().any(|&mark| mark != ".") {
            grids.push(grid_text(&marks, self.size()));
        }
        let stars = if self.stars() > 1 { format!("stars: {}\n", self.stars()) } else { String::new() };
        stars + &grids.join("\n")
    }

    fn regions_text(&self) -> String {
        let labels: Vec<String> = match self.labels() {
            // A long word alone could pass for a board on one line.
            [only] if only.len() > 12 => vec![format!("\"{}\"", only.escape_unicode())],
            labels => labels.iter().map(|label| spelled(label)).collect(),
        };
        let cells: Vec<&str> =
            self.cells().filter_map(|cell| self.region(cell)).map(|region| labels[region].as_str()).collect();
        let first_column: Vec<&str> = cells.iter().copied().step_by(self.size()).collect();
        // A few labels such as `Q` or `12` could pass for marks or a size, and a column for row numbers.
        let is_letter = |label: &String| matches!(label.as_bytes(), [b'A'..=b'F']);
        let is_misleading = (self.size() <= 3 && (self.size() == 1 || !labels.iter().all(is_letter)))
            || self.labels().iter().any(String::is_empty)
            || read::may_be_row_numbers(&first_column);
        let heading = if is_misleading { "regions:\n" } else { "" };
        heading.to_owned() + &grid_text(&cells, self.size())
    }
}

fn on_one_line(title: &str) -> String {
    title.replace(|c: char| c.is_control() || c.is_whitespace(), " ")
}

/// `follows_regions` tells that the board before it has regions, whose marks a chessboard could pass for.
fn typed(board: &Board, follows_regions: bool) -> String {
    let mut text = board.title_text();
    if board.rule() != Rule::default() {
        text += &format!("rule: {}\n", board.rule());
    }
    if follows_regions && !board.has_regions() {
        text += &format!("size: {}\n", board.size());
    }
    // As many pieces as a solution has would pass for one.
    match grids(board) {
        [_, _, Some(given), _] if board.given().len() >= board.pieces() => {
            text + &board.grids_text(&[]) + "\ngiven:\n" + &grid_text(&given, board.size())
        }
        _ => text + &board.grids_text(board.given()),
    }
}

/// The keys under which JSON and CSV may hold a grid.
const GRID_KEYS: [&str; 4] = ["regions", "board", "given", "blocked"];

/// The cells for each of [`GRID_KEYS`] that has something to say. Without regions, `board` tells the size.
fn grids(board: &Board) -> [Option<Vec<&str>>; 4] {
    let drawn = |mark, has_it: &dyn Fn(Cell) -> bool| {
        let cells: Vec<&str> = board.cells().map(|cell| if has_it(cell) { mark } else { "." }).collect();
        cells.contains(&mark).then_some(cells)
    };
    [
        board.cells().map(|cell| Some(board.labels()[board.region(cell)?].as_str())).collect(),
        drawn(".", &|_| true).filter(|_| !board.has_regions()),
        drawn("Q", &|cell| board.given().contains(&cell)),
        drawn("x", &|cell| board.is_blocked(cell)),
    ]
}

fn json(board: &Board) -> String {
    let mut text = format!("{{\"name\":{}", board.title().map_or("null".into(), json_string));
    text += &format!(",\"size\":{},\"stars\":{}", board.size(), board.stars());
    if board.rule() != Rule::default() {
        text += &format!(",\"rule\":\"{}\"", board.rule());
    }
    for (key, cells) in GRID_KEYS.into_iter().zip(grids(board)) {
        let Some(cells) = cells else { continue };
        let rows = match key {
            "regions" => json_grid(&cells, board.size()),
            _ => json_list(cells.chunks(board.size()).map(|row| json_string(&row.concat()))),
        };
        text += &format!(",\"{key}\":{rows}");
    }
    text + "}\n"
}

fn json_list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

fn json_grid(cells: &[&str], size: usize) -> String {
    json_list(cells.chunks(size).map(|row| json_list(row.iter().copied().map(json_string))))
}

/// Escapes also what is invisible or a look-alike, which reading would tidy away.
fn json_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            ' '..='~' => quoted.push(c),
            _ if is_plain(c) => quoted.push(c),
            _ => quoted.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    quoted + "\""
}

fn table(boards: &[Board]) -> csv::Result<String> {
    let record = |board: &Board| {
        let name = on_one_line(board.title().unwrap_or(""));
        let guard = if read::is_formula(&name) { "'" } else { "" };
        let rule = Some(board.rule()).filter(|&rule| rule != Rule::default()).map_or("", Rule::name);
        let grids = grids(board).map(|cells| line_text(&cells.unwrap_or_default(), board.size()));
        [format!("{guard}{name}"), board.stars().to_string(), rule.into()].into_iter().chain(grids).collect()
    };
    let header = ["name", "stars", "rule"].into_iter().chain(GRID_KEYS).map(String::from).collect();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(boards.iter().map(record)).collect();
    let is_used = |&column: &usize| column == 0 || rows[1..].iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..rows[0].len()).filter(is_used).collect();
    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    rows.iter().try_for_each(|row| writer.write_record(columns.iter().map(|&column| &row[column])))?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A grid on one line, such as `AAAB/CCAB/CDDB/CDBB`.
fn line_text(cells: &[&str], size: usize) -> String {
    // So few cells on a line could be read in several ways.
    if size < 4 && !cells.is_empty() && cells.iter().any(|cell| !matches!(*cell, "." | "Q" | "x")) {
        return json_grid(cells, size);
    }
    let are_short = cells
        .iter()
        .all(|cell| matches!(cell.as_bytes(), [only] if *only == b'.' || only.is_ascii_alphanumeric()));
    let row = |row: &[&str]| match are_short {
        true => row.concat(),
        false => row.iter().copied().map(spelled).collect::<Vec<_>>().join(" "),
    };
    cells.chunks(size).map(row).collect::<Vec<_>>().join("/")
}

fn address(board: &Board) -> Result<String> {
    let size = board.size();
    let is_wall = |&[one, other]: &[Cell; 2]| board.region(one) != board.region(other);
    let open = walls::side_by_side(size).chain(walls::stacked(size)).filter(|pair| !is_wall(pair));
    let obstacle = match () {
        () if !board.has_regions() => Some("a board without regions".into()),
        () if board.rule() != Rule::default() => Some(format!("the {} rule", board.rule())),
        () if !board.given().is_empty() || board.cells().any(|cell| board.is_blocked(cell)) => {
            Some("given or blocked cells".into())
        }
        () => walls::regions(size, open).contains(&size).then(|| "a region that is in pieces".into()),
    };
    if let Some(obstacle) = obstacle {
        let title = board.title().map(|title| on_one_line(title) + ": ").unwrap_or_default();
        return Err(Error::input(format!("{title}a puzz.link address cannot hold {obstacle}")));
    }
    let digits = |pairs: Vec<[Cell; 2]>| -> String {
        let digit = |five: &[[Cell; 2]]| {
            five.iter().zip((0..5).rev()).map(|(pair, bit)| u32::from(is_wall(pair)) << bit).sum()
        };
        pairs.chunks(5).filter_map(|five| char::from_digit(digit(five), 32)).collect()
    };
    let (upright, level) =
        (digits(walls::side_by_side(size).collect()), digits(walls::stacked(size).collect()));
    Ok(format!("https://puzz.link/p?starbattle/{size}/{size}/{}/{upright}{level}\n", board.stars()))
}

/// Lines of `size` cells, in columns.
fn grid_text(cells: &[&str], size: usize) -> String {
    let width = |cell: &str| if cell.is_ascii() { cell.len() } else { cell.graphemes(true).count() };
    let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
    let mut text = String::new();
    for row in cells.chunks(size) {
        for cell in &row[..size - 1] {
            text.push_str(cell);
            text.extend(std::iter::repeat_n(' ', widest + 1 - width(cell)));
        }
        text.push_str(row[size - 1]);
        text.push('\n');
    }
    text
}

/// A label as it stands, or in quotes and with escapes if it holds more than letters, digits and emoji.
fn spelled(label: &str) -> String {
    if !label.is_empty() && label.chars().all(is_plain) {
        return label.to_owned();
    }
    let mut quoted = String::from('"');
    for c in label.chars() {
        if is_plain(c) || "#!$%&*+-.<>?@^_~".contains(c) {
            quoted.push(c);
        } else {
            let _ = write!(quoted, "{}", c.escape_unicode());
        }
    }
    quoted + "\""
}

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '\u{2600}'..='\u{2bff}' | '\u{1f300}'..='\u{1faff}')
}
