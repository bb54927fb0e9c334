//! What every picture of a board shares: the heading, the cells, their numbers and the regions' borders.

use super::canvas::{Anchor, Canvas, MARGIN, Text};
use super::legend::{self, LegendItem};
use super::palette::{Colour, INK, MUTED};
use super::symbol::Symbol;
use crate::board::{Board, Cell, Diagonals};

const CHEQUER: [Colour; 2] = [Colour::hex(0xf4ead5), Colour::hex(0xd5bb94)];
/// The side of a cell, unless the board is so small that it would not fill `LEAST_WIDTH`.
const SIDE: f64 = 52.0;
const LEAST_WIDTH: f64 = 360.0;
/// The room for the rows' and columns' numbers.
const GUTTER: f64 = 20.0;

pub fn title(board: &Board) -> String {
    board.title().map_or_else(|| format!("{0}×{0} board", board.size()), str::to_owned)
}

/// The rule's name, and what a reader may not know of it.
pub fn rule_in_words(board: &Board) -> String {
    let (rule, geometry) = (board.rule(), board.geometry());
    let regions = if board.has_regions() { format!(", {} regions", board.size()) } else { String::new() };
    match (geometry.per_group, geometry.diagonals) {
        (Some(stars @ 2..), _) if board.has_regions() => {
            format!("{stars} stars in each row, column and region")
        }
        (Some(stars @ 2..), _) => format!("{stars} stars in each row and column"),
        _ if geometry.knight => format!("{rule} rule (knight's moves too){regions}"),
        (_, Diagonals::Wrapping) => format!("{rule} rule (diagonals wrap round){regions}"),
        (_, Diagonals::Touching | Diagonals::Whole) => format!("{rule} rule{regions}"),
    }
}

/// A canvas for this one board, with its title.
pub fn headed(board: &Board, subtitle: &str) -> Canvas {
    Canvas::headed(full_side(board) * board.size() as f64 + GUTTER + 2.0 * MARGIN, &title(board), subtitle)
}

fn full_side(board: &Board) -> f64 {
    SIDE.max((LEAST_WIDTH / board.size() as f64).ceil())
}

pub struct DrawnGrid<'a> {
    pub canvas: &'a mut Canvas,
    pub side: f64,
    board: &'a Board,
    left: f64,
    top: f64,
    colours: Vec<Colour>,
    /// What stands in the corner of each region's cells. Empty for none.
    marks: Vec<String>,
}

impl<'a> DrawnGrid<'a> {
    /// The board at its full size, on a canvas from [`headed`].
    pub fn under_heading(canvas: &'a mut Canvas, board: &'a Board) -> Self {
        let (top, side) = (canvas.height + GUTTER, full_side(board));
        canvas.height = top + side * board.size() as f64;
        Self { marks: board.region_marks(), ..Self::bare(canvas, board, (MARGIN + GUTTER, top), side) }
    }

    /// The board anywhere, with nothing written in its cells.
    pub fn bare(canvas: &'a mut Canvas, board: &'a Board, (left, top): (f64, f64), side: f64) -> Self {
        Self { canvas, side, board, left, top, colours: Colour::of_regions(board), marks: Vec::new() }
    }

    pub fn corner(&self, cell: Cell) -> (f64, f64) {
        (self.left + cell.column as f64 * self.side, self.top + cell.row as f64 * self.side)
    }

    /// The colour of the cell's region, or of its square on a chessboard.
    pub fn ground(&self, cell: Cell) -> Colour {
        self.board.region(cell).map_or(CHEQUER[(cell.row + cell.column) % 2], |region| self.colours[region])
    }

    /// Colours a cell and names its region in the corner, for readers whom colours do not help.
    pub fn fill(&mut self, cell: Cell, fill: Colour) {
        let (x, y) = self.corner(cell);
        self.canvas.rectangle(x, y, self.side, self.side, fill);
        if let Some(mark) = self.board.region(cell).and_then(|region| self.marks.get(region)) {
            self.canvas.text(Text::new(mark, x + 4.0, y + 8.5, 9.0).colour(fill.legible_ink()));
        }
    }

    pub fn put(&mut self, cell: Cell, symbol: Symbol, ground: Colour) {
        let corner = self.corner(cell);
        symbol.draw(self.canvas, self.board, ground, corner, self.side);
    }

    /// Adds the lines and the numbers, then a legend of `keys` and of the labels too long for a corner.
    /// Those are shown on `label_fill`, or else on their regions' colours.
    pub fn finish(mut self, mut keys: Vec<LegendItem>, label_fill: Option<Colour>) {
        self.draw_lines();
        self.number_lines();
        if self.board.cells().any(|cell| self.board.is_blocked(cell)) {
            keys.push(LegendItem::symbol(Symbol::Blocked, "blocked"));
        }
        self.canvas.height += 10.0;
        legend::draw(self.canvas, self.board, keys);
        if !self.board.has_short_labels() {
            let key =
                |(region, &colour)| LegendItem::region(self.board, region, label_fill.unwrap_or(colour));
            legend::draw(self.canvas, self.board, self.colours.iter().enumerate().map(key));
        }
    }

    pub fn draw_lines(&mut self) {
        let (size, side) = (self.board.size(), self.side);
        let (left, top) = self.corner(Cell::new(0, 0));
        let extent = side * size as f64;
        let thin: String = (1..size)
            .map(|line| self.corner(Cell::new(line, line)))
            .map(|(x, y)| format!("M{x} {top}v{extent}M{left} {y}h{extent}"))
            .collect();
        self.canvas.shape(&format!(
            r#"<path d="M0 0{thin}" stroke="{INK}" stroke-opacity=".25" stroke-linecap="butt"/>"#
        ));

        let mut thick = format!("M{left} {top}h{extent}v{extent}H{left}Z");
        for cell in self.board.cells() {
            let (x, y) = self.corner(cell);
            let differs = |row, column| self.board.region(Cell::new(row, column)) != self.board.region(cell);
            if cell.row > 0 && differs(cell.row - 1, cell.column) {
                thick += &format!("M{x} {y}h{side}");
            }
            if cell.column > 0 && differs(cell.row, cell.column - 1) {
                thick += &format!("M{x} {y}v{side}");
            }
        }
        self.canvas.stroke(&thick, INK, (side / 8.0).min(3.0));
    }

    fn number_lines(&mut self) {
        for line in 0..self.board.size() {
            let (x, y) = self.corner(Cell::new(line, line));
            let number = |x, y| Text::new(line + 1, x, y, 11.0).colour(MUTED).anchor(Anchor::Middle);
            self.canvas.text(number(x + self.side / 2.0, self.top - 12.0));
            self.canvas.text(number(self.left - 13.0, y + self.side / 2.0));
        }
    }
}
