//! Several boards on one page, to print and solve with a pencil.

use super::canvas::{Canvas, MARGIN, Text};
use super::grid::{self, DrawnGrid};
use super::palette::MUTED;
use super::symbol::Symbol;
use crate::board::Board;

const BOARD_WIDTH: f64 = 320.0;
const HEADING: f64 = 42.0;
const GAP: f64 = 32.0;
/// An upright page has about this many columns of boards for each row.
const COLUMNS_A_ROW: f64 = 0.65;

pub fn draw(boards: &[Board]) -> Canvas {
    let columns = (boards.len() as f64 * COLUMNS_A_ROW).sqrt().ceil().max(1.0);
    let width = columns * (BOARD_WIDTH + GAP) - GAP + 2.0 * MARGIN;
    let mut canvas = Canvas::blank(width, format!("{} boards", boards.len()));
    for (row, boards) in boards.chunks(columns as usize).enumerate() {
        let top = MARGIN + row as f64 * (HEADING + BOARD_WIDTH + GAP);
        for (column, board) in boards.iter().enumerate() {
            draw_one(&mut canvas, board, MARGIN + column as f64 * (BOARD_WIDTH + GAP), top);
        }
        canvas.height = top + HEADING + BOARD_WIDTH;
    }
    canvas
}

fn draw_one(canvas: &mut Canvas, board: &Board, left: f64, top: f64) {
    canvas.text(Text::new(grid::title(board), left, top + 8.0, 15.0).bold().within(BOARD_WIDTH));
    canvas.text(
        Text::new(grid::rule_in_words(board), left, top + 27.0, 11.0).colour(MUTED).within(BOARD_WIDTH),
    );
    let side = (BOARD_WIDTH / board.size() as f64).floor();
    let mut grid = DrawnGrid::bare(canvas, board, (left, top + HEADING), side);
    for cell in board.cells() {
        let fill = grid.ground(cell);
        grid.fill(cell, fill);
        Symbol::mark(board, cell).into_iter().for_each(|symbol| grid.put(cell, symbol, fill));
    }
    grid.draw_lines();
}
