//! Writes a board as plain text that reads back the same.

use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;

use super::read;
use crate::board::{Board, Cell};

impl Board {
    /// The board with `pieces` and its given pieces on it, as text for [`read_boards`](super::read_boards).
    ///
    /// The title comes first, as `# name`, then the regions, then a grid of marks: `Q` for a piece, `x` for
    /// a blocked cell and `.` for the rest. A board with regions and nothing to mark has no second grid.
    /// Every line ends with a newline.
    pub fn to_text(&self, pieces: &[Cell]) -> String {
        let mark = |cell| match cell {
            _ if pieces.contains(&cell) || self.given().contains(&cell) => "Q",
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
        let on_one_line = |title: &str| title.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let title = self.title().map(|title| format!("# {}\n", on_one_line(title)));
        title.unwrap_or_default() + &grids.join("\n")
    }

    fn regions_text(&self) -> String {
        let labels: Vec<String> = self.labels().iter().map(|label| spelled(label)).collect();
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
    let is_plain =
        |c: char| c.is_alphanumeric() || matches!(c, '\u{2600}'..='\u{2bff}' | '\u{1f300}'..='\u{1faff}');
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
