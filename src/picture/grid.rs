//! What a board and its heat map share: the heading, the cells, their numbers and the regions' borders.

use super::canvas::{Anchor, Canvas, MARGIN, Text};
use super::legend::{self, Key};
use super::palette::{Colour, INK, MUTED};
use super::symbol::Symbol;
use crate::board::{Board, Cell};

/// The side of a cell, unless the board is so small that it would not fill `LEAST_WIDTH`.
const SIDE: f64 = 52.0;
const LEAST_WIDTH: f64 = 360.0;
/// The room for the rows' and columns' numbers.
const GUTTER: f64 = 20.0;

pub struct Grid<'a> {
    pub canvas: Canvas,
    pub side: f64,
    board: &'a Board,
    top: f64,
    marks: Vec<String>,
}

impl<'a> Grid<'a> {
    pub fn new(board: &'a Board, subtitle: &str) -> Self {
        let size = board.size();
        let side = SIDE.max((LEAST_WIDTH / size as f64).ceil());
        let extent = side * size as f64;
        let untitled = format!("{size}×{size} board");
        let mut canvas =
            Canvas::headed(extent + GUTTER + 2.0 * MARGIN, board.title().unwrap_or(&untitled), subtitle);
        let top = canvas.height + GUTTER;
        canvas.height = top + extent;
        Self { canvas, side, board, top, marks: board.region_marks() }
    }

    pub fn corner(&self, cell: Cell) -> (f64, f64) {
        (MARGIN + GUTTER + cell.column as f64 * self.side, self.top + cell.row as f64 * self.side)
    }

    /// Colours a cell and names its region in the corner, for readers whom colours do not help.
    pub fn fill(&mut self, cell: Cell, fill: Colour) {
        let (x, y) = self.corner(cell);
        self.canvas.rectangle(x, y, self.side, self.side, fill);
        if let Some(region) = self.board.region(cell) {
            self.canvas
                .text(Text::new(&self.marks[region], x + 4.0, y + 8.5, 9.0).colour(fill.legible_ink()));
        }
    }

    pub fn put(&mut self, cell: Cell, symbol: Symbol) {
        let corner = self.corner(cell);
        symbol.draw(&mut self.canvas, self.board.rule(), corner, self.side);
    }

    /// Adds the lines and the numbers, then a legend of `keys` and of the labels too long for a corner.
    pub fn finish(mut self, mut keys: Vec<Key>, region_fill: impl Fn(usize) -> Colour) -> Canvas {
        self.rule_lines();
        self.number_lines();
        if self.board.cells().any(|cell| self.board.is_blocked(cell)) {
            keys.push(Key::symbol(Symbol::Blocked, "blocked"));
        }
        self.canvas.height += 10.0;
        legend::draw(&mut self.canvas, self.board.rule(), keys);
        if !self.board.has_short_labels() {
            let key = |(region, label)| Key {
                fill: region_fill(region),
                symbol: None,
                meaning: format!("{}: {label}", region + 1),
            };
            legend::draw(
                &mut self.canvas,
                self.board.rule(),
                self.board.labels().iter().enumerate().map(key),
            );
        }
        self.canvas
    }

    fn rule_lines(&mut self) {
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
        self.canvas.stroke(&thick, INK, 3.0);
    }

    fn number_lines(&mut self) {
        for line in 0..self.board.size() {
            let (x, y) = self.corner(Cell::new(line, line));
            let number = |x, y| Text::new(line + 1, x, y, 11.0).colour(MUTED).anchor(Anchor::Middle);
            self.canvas.text(number(x + self.side / 2.0, self.top - 12.0));
            self.canvas.text(number(MARGIN + GUTTER - 13.0, y + self.side / 2.0));
        }
    }
}
