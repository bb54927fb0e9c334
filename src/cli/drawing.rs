//! Boards drawn for a terminal.

use std::fmt::Write;
use std::io::IsTerminal;

use queens::picture::region_colours;
use queens::{Board, Cell};

type Rgb = [u8; 3];

const SQUARES: [Rgb; 2] = [[240, 217, 181], [200, 160, 120]];
const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
const RED: Rgb = [215, 0, 0];
const GREEN: Rgb = [0, 135, 0];

/// How a stream shows a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ink {
    Plain,
    Colours256,
    TrueColour,
}

/// How one cell is drawn.
enum CellFace {
    /// Three characters on the region's colour.
    Mark(String),
    /// Three characters on a colour of their own.
    Alert(String, Rgb),
    /// The region's short name, faintly.
    Open,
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
        let names = match self {
            Self::Plain => Vec::new(),
            // Reasons name regions by their labels, so a number in place of one would not help.
            _ => Some(board.region_marks()).filter(|marks| marks == board.labels()).unwrap_or_default(),
        };
        self.lines(board, &names, |cell| match (pieces.contains(&cell), marked.contains(&cell)) {
            (true, true) => CellFace::Alert(format!("[{}]", self.piece(board)), RED),
            (false, true) if board.is_blocked(cell) => CellFace::Alert("[x]".to_owned(), RED),
            (is_piece, _) => self.face(board, cell, is_piece),
        })
    }

    /// The board with every region named, even without colours, and then what those names stand for.
    pub fn draw_regions(self, board: &Board, pieces: &[Cell]) -> Vec<String> {
        // Without colours a mark would hide its cell's region, so the marks get a grid of their own.
        let is_plain = self == Self::Plain;
        let face =
            |cell| if is_plain { CellFace::Open } else { self.face(board, cell, pieces.contains(&cell)) };
        let mut lines = self.lines(board, &board.region_marks(), face);
        lines.extend(self.legend(board));
        if is_plain && board.cells().any(|cell| board.is_blocked(cell) || pieces.contains(&cell)) {
            lines.extend(self.draw(board, pieces, &[]));
        }
        lines
    }

    /// One step towards the solution, and then a line that explains the signs.
    pub fn draw_step(self, board: &Board, reason: &[Cell], place: &[Cell], rule_out: &[Cell]) -> Vec<String> {
        let (names, piece) = (board.region_marks(), self.piece(board));
        let mut lines =
            self.lines(board, &names, |cell| match self.face(board, cell, board.given().contains(&cell)) {
                _ if place.contains(&cell) => CellFace::Alert(format!("[{piece}]"), GREEN),
                _ if rule_out.contains(&cell) => CellFace::Alert("[x]".to_owned(), RED),
                face if !reason.contains(&cell) => face,
                CellFace::Open => {
                    let name = board.region(cell).map(|region| names[region].as_str());
                    CellFace::Mark(format!("<{}>", name.filter(|name| name.len() == 1).unwrap_or("o")))
                }
                _ => CellFace::Mark(format!("<{}>", if board.is_blocked(cell) { 'x' } else { piece })),
            });
        let is_reason_drawn = reason.iter().any(|cell| !place.contains(cell) && !rule_out.contains(cell));
        let signs = [
            (is_reason_drawn, "< > the reason".to_owned()),
            (!place.is_empty(), format!("[{piece}] a {} goes here", board.piece())),
            (!rule_out.is_empty(), "[x] ruled out".to_owned()),
        ];
        let used: Vec<String> =
            signs.into_iter().filter_map(|(is_used, sign)| is_used.then_some(sign)).collect();
        lines.push(used.join("   "));
        lines.extend(self.legend(board));
        lines
    }

    /// `A purple, B orange`, unless each region is known by what is drawn in its cells.
    fn legend(self, board: &Board) -> Option<String> {
        let key = |(region, (name, label)): (usize, (String, &String))| match board.colour_name(region) {
            Some(colour) => (self == Self::Plain).then(|| format!("{name} {colour}")),
            None => (name != *label).then(|| format!("{name} {}", super::console::plain(label))),
        };
        let names = board.region_marks().into_iter().zip(board.labels());
        let keys: Vec<String> = names.enumerate().filter_map(key).collect();
        (!keys.is_empty()).then(|| keys.join(", "))
    }

    fn piece(self, board: &Board) -> char {
        match (self, board.piece()) {
            (Self::Plain, "star") => '*',
            (Self::Plain, _) => 'Q',
            (_, "star") => '★',
            (_, "king") => '♚',
            _ => '♛',
        }
    }

    fn face(self, board: &Board, cell: Cell, is_piece: bool) -> CellFace {
        match is_piece {
            true if board.given().contains(&cell) => CellFace::Mark(format!("({})", self.piece(board))),
            true => CellFace::Mark(format!(" {} ", self.piece(board))),
            false if board.is_blocked(cell) => CellFace::Mark(" x ".to_owned()),
            false => CellFace::Open,
        }
    }

    /// `names` has the regions' short names, or is empty.
    fn lines(self, board: &Board, names: &[String], face: impl Fn(Cell) -> CellFace) -> Vec<String> {
        let (size, colours) = (board.size(), region_colours(board));
        let unnamed = if self == Self::Plain { "." } else { "" };
        let mut lines = vec![(1..=size).fold("   ".to_owned(), |line, column| format!("{line}{column:>2} "))];
        for row in 0..size {
            let mut line = format!("{:>2} ", row + 1);
            for cell in (0..size).map(|column| Cell::new(row, column)) {
                let region = board.region(cell);
                let ground = region.map_or(SQUARES[(cell.row + cell.column) % 2], |region| colours[region]);
                let (text, ground, ink) = match face(cell) {
                    CellFace::Mark(text) => (text, ground, legible_on(ground)),
                    CellFace::Alert(text, ground) => (text, ground, legible_on(ground)),
                    CellFace::Open => {
                        let name =
                            region.and_then(|region| names.get(region)).map_or(unnamed, String::as_str);
                        let faint =
                            std::array::from_fn(|part| legible_on(ground)[part].midpoint(ground[part]));
                        (format!("{name:>2} "), ground, faint)
                    }
                };
                self.set_colour(&mut line, 48, ground);
                self.set_colour(&mut line, 38, ink);
                line.push_str(&text);
            }
            lines.push(if self == Self::Plain { line } else { line + "\x1b[0m" });
        }
        lines
    }

    fn set_colour(self, line: &mut String, layer: u8, [red, green, blue]: Rgb) {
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

fn legible_on([red, green, blue]: Rgb) -> Rgb {
    let is_dark = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 110_000;
    if is_dark { WHITE } else { BLACK }
}
