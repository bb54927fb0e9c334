//! Boards drawn for a terminal.

use std::fmt::Write;
use std::io::IsTerminal;

use queens::picture::region_colour;
use queens::{Board, Cell, Rule};

type Colour = [u8; 3];

const SQUARES: [Colour; 2] = [[240, 217, 181], [200, 160, 120]];
const BLACK: Colour = [0, 0, 0];
const WHITE: Colour = [255, 255, 255];
const RED: Colour = [215, 0, 0];

/// How a stream shows a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Colours256,
    TrueColour,
}

impl Ink {
    pub fn of(stream: &impl IsTerminal) -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        if !stream.is_terminal() || !variable("NO_COLOR").is_empty() || variable("TERM") == "dumb" {
            Self::Plain
        } else if variable("COLORTERM") == "truecolor" || variable("COLORTERM") == "24bit" {
            Self::TrueColour
        } else {
            Self::Colours256
        }
    }

    /// The board's lines under numbered columns. Given pieces stand in (), and those in `marked` in [].
    pub fn draw(self, board: &Board, pieces: &[Cell], marked: &[Cell]) -> Vec<String> {
        let size = board.size();
        let mut lines = vec![(1..=size).fold("   ".to_owned(), |line, column| format!("{line}{column:>2} "))];
        for row in 0..size {
            let mut line = format!("{:>2} ", row + 1);
            for cell in (0..size).map(|column| Cell::new(row, column)) {
                let piece = pieces.contains(&cell).then(|| marked.contains(&cell));
                self.draw_cell(&mut line, board, cell, piece);
            }
            lines.push(if self == Self::Plain { line } else { line + "\x1b[0m" });
        }
        lines
    }

    /// `piece` says whether the piece there, if any, is marked.
    fn draw_cell(self, line: &mut String, board: &Board, cell: Cell, piece: Option<bool>) {
        let glyph = match board.rule() {
            _ if self == Self::Plain => 'Q',
            Rule::Kings => '♚',
            _ => '♛',
        };
        let text = match piece {
            Some(true) => format!("[{glyph}]"),
            Some(false) if board.given().contains(&cell) => format!("({glyph})"),
            Some(false) => format!(" {glyph} "),
            None if board.is_blocked(cell) => " x ".to_owned(),
            None if self == Self::Plain => " . ".to_owned(),
            None => format!("{:>2} ", short_label(board, cell)),
        };
        let ground = board.region(cell).map_or(SQUARES[(cell.row + cell.column) % 2], region_colour);
        let ground = if piece == Some(true) { RED } else { ground };
        let full = if is_dark(ground) { WHITE } else { BLACK };
        let is_label = piece.is_none() && !board.is_blocked(cell);
        let ink = if is_label { std::array::from_fn(|part| full[part].midpoint(ground[part])) } else { full };
        self.set_colour(line, 48, ground);
        self.set_colour(line, 38, ink);
        line.push_str(&text);
    }

    fn set_colour(self, line: &mut String, layer: u8, [red, green, blue]: Colour) {
        // The 256-colour cube has the levels 0, 95, 135, 175, 215 and 255.
        let level = |part: u8| if part < 48 { 0 } else { (part.max(75) - 35) / 40 };
        let _ = match self {
            Self::Plain => Ok(()),
            Self::TrueColour => write!(line, "\x1b[{layer};2;{red};{green};{blue}m"),
            Self::Colours256 => {
                write!(line, "\x1b[{layer};5;{}m", 16 + 36 * level(red) + 6 * level(green) + level(blue))
            }
        };
    }
}

/// The label of the cell's region, if it fits in a cell: reasons name regions by their labels.
fn short_label(board: &Board, cell: Cell) -> &str {
    let label = board.region(cell).map_or("", |region| &board.labels()[region]);
    if label.len() <= 2 && label.bytes().all(|byte| byte.is_ascii_graphic()) { label } else { "" }
}

fn is_dark([red, green, blue]: Colour) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 110_000
}
