//! Boards, sheets of boards, heat maps and charts as SVG and PNG.
//!
//! ```
//! use queens::picture::Picture;
//! use queens::{Board, Cell, Rule};
//!
//! let board = Board::new(4, Rule::Classic)?;
//! let pieces = [Cell::new(0, 1), Cell::new(1, 3), Cell::new(2, 0), Cell::new(3, 2)];
//! assert!(Picture::board(&board, &pieces, &[]).svg().starts_with("<svg"));
//! # Ok::<(), queens::Error>(())
//! ```

mod board;
mod canvas;
mod chart;
mod grid;
mod heat_map;
mod legend;
mod lettering;
mod palette;
mod raster;
mod sheet;
mod symbol;

pub use chart::Series;
pub use palette::{region_colour, region_colours};

use crate::board::{Board, Cell};
use crate::error::Error;
use crate::format::{TextForm, embedded, write_boards};
use crate::number::Count;
use canvas::Canvas;

/// A finished drawing.
#[derive(Clone, Debug)]
pub struct Picture {
    canvas: Canvas,
    svg: String,
    /// The one board that it shows.
    board: Option<Board>,
}

impl Picture {
    /// The board with its given pieces in black, the other `pieces` in white, and the pieces on
    /// `conflicts` in red. Cells off the board are left out.
    pub fn board(board: &Board, pieces: &[Cell], conflicts: &[Cell]) -> Self {
        Self::new(board::draw(board, pieces, conflicts), Some(board))
    }

    /// One step towards the solution: the cells that are the `reason`, those on which to `place` a piece, and
    /// those to `rule_out`. The rest of the board is faded.
    pub fn step(board: &Board, reason: &[Cell], place: &[Cell], rule_out: &[Cell]) -> Self {
        Self::new(board::draw_step(board, reason, place, rule_out), Some(board))
    }

    /// A page to print, on which each board has its title, its given pieces and its blocked cells.
    pub fn sheet(boards: &[Board]) -> Self {
        Self::new(sheet::draw(boards), None)
    }

    /// The solutions through each cell. `per_cell` runs row by row; cells past its end stay blank.
    pub fn heat_map(board: &Board, per_cell: &[Count]) -> Self {
        Self::new(heat_map::draw(board, per_cell), Some(board))
    }

    /// Seconds against the board's size, on a logarithmic scale.
    pub fn chart(title: &str, series: &[Series]) -> Self {
        Self::new(chart::draw(title, series), None)
    }

    /// The SVG document. It has no ids, styles or scripts, so it may stand inside a page as it is.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file. Text is set in a font of this machine, or in plain strokes if it has none.
    /// A picture of one board carries that board, which [`read_boards`](crate::read_boards) reads back.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        let png = raster::png(&self.canvas)?;
        Ok(match &self.board {
            Some(board) => embedded::attach(png, &write_boards(std::slice::from_ref(board), TextForm::Text)?),
            None => png,
        })
    }

    fn new(canvas: Canvas, board: Option<&Board>) -> Self {
        Self { svg: canvas.document(canvas::Text::element), canvas, board: board.cloned() }
    }
}
