//! What stands on a cell, drawn as paths in a square of 100 units.

use super::canvas::{Canvas, stroke};
use super::palette::{Colour, INK, RED, WHITE};
use crate::board::{Board, Cell};

const QUEEN: &str = "M29 68L20 37L38 51L50 28L62 51L80 37L71 68Z\
    M15 33a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM45 24a5 5 0 1 0 10 0a5 5 0 1 0-10 0Z\
    M75 33a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM29 73H71V80H29Z";
const KING: &str = "M31 68C12 50 26 31 46 43V32H39V24H46V17H54V24H61V32H54V43C74 31 88 50 69 68Z\
    M30 73H70V80H30Z";
const STAR: &str = "M50 15L59 39L85 40L64.5 56L71.5 81L50 66.5L28.5 81L35.5 56L15 40L41 39Z";
const CROSS: &str = "M35 35L65 65M65 35L35 65";
const DOT: &str = "M50 50h.1";
const FRAME: &str = "M6 6H94V94H6Z";
const BLUE: Colour = Colour::hex(0x1348d8);
const GREEN: Colour = Colour::hex(0x14803c);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Given,
    Found,
    Conflict,
    GivenConflict,
    Blocked,
    Dead,
    Reason,
    ToPlace,
    RuledOut,
}

impl Symbol {
    /// What the board itself has on `cell`.
    pub fn mark(board: &Board, cell: Cell) -> Option<Self> {
        let blocked = board.is_blocked(cell).then_some(Self::Blocked);
        board.given().contains(&cell).then_some(Self::Given).or(blocked)
    }

    /// Draws it on `ground`, in the square of `side` whose top left corner is at `x`, `y`.
    pub fn draw(self, canvas: &mut Canvas, board: &Board, ground: Colour, (x, y): (f64, f64), side: f64) {
        let shapes = match self {
            Self::Given => piece(board, INK, ground.legible_ink()),
            Self::Found => piece(board, WHITE, INK),
            Self::Conflict => disc(RED) + &piece(board, WHITE, WHITE),
            Self::GivenConflict => disc(RED) + &piece(board, INK, WHITE),
            Self::Blocked => stroke(CROSS, ground.legible_ink(), 7.0),
            Self::Dead => stroke(DOT, Colour::hex(0x9aa0ab), 12.0),
            Self::Reason => stroke(FRAME, BLUE, 7.0),
            Self::ToPlace => disc(GREEN) + &piece(board, WHITE, WHITE),
            Self::RuledOut => stroke(CROSS, WHITE, 19.0) + &stroke(CROSS, RED, 11.0),
        };
        canvas.shape(&format!(r#"<g transform="translate({x} {y}) scale({})">{shapes}</g>"#, side / 100.0));
    }
}

/// The outline is painted first, so that the fill covers it where the parts overlap.
fn piece(board: &Board, fill: Colour, outline: Colour) -> String {
    let path = match board.geometry().per_group {
        None => KING,
        Some(1) => QUEEN,
        Some(_) => STAR,
    };
    let edge = stroke(path, outline, if fill == outline { 2.5 } else { 6.5 });
    format!(r#"<g transform="translate(7 10) scale(.86)">{edge}<path d="{path}" fill="{fill}"/></g>"#)
}

/// A shape as well as a colour, for readers who do not see red or green.
fn disc(fill: Colour) -> String {
    format!(r#"<circle cx="50" cy="53" r="41" fill="{fill}" stroke="{WHITE}" stroke-width="3"/>"#)
}
