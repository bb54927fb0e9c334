//! What stands on a cell, drawn as paths in a square of 100 units.

use super::canvas::{Canvas, stroke};
use super::palette::{Colour, INK, RED, WHITE};
use crate::board::Rule;

const QUEEN: &str = "M29 68L20 37L38 51L50 28L62 51L80 37L71 68Z\
    M15 33a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM45 24a5 5 0 1 0 10 0a5 5 0 1 0-10 0Z\
    M75 33a5 5 0 1 0 10 0a5 5 0 1 0-10 0ZM29 73H71V80H29Z";
const KING: &str = "M31 68C12 50 26 31 46 43V32H39V24H46V17H54V24H61V32H54V43C74 31 88 50 69 68Z\
    M30 73H70V80H30Z";
const CROSS: &str = "M35 35L65 65M65 35L35 65";
const DOT: &str = "M50 50h.1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Given,
    Found,
    Conflict,
    GivenConflict,
    Blocked,
    Dead,
}

impl Symbol {
    /// Draws it in the square of `side` whose top left corner is at `x`, `y`.
    pub fn draw(self, canvas: &mut Canvas, rule: Rule, (x, y): (f64, f64), side: f64) {
        let shapes = match self {
            Self::Given => piece(rule, INK, INK),
            Self::Found => piece(rule, WHITE, INK),
            Self::Conflict => alarm() + &piece(rule, WHITE, WHITE),
            Self::GivenConflict => alarm() + &piece(rule, INK, WHITE),
            Self::Blocked => stroke(CROSS, INK, 7.0),
            Self::Dead => stroke(DOT, Colour::hex(0x9aa0ab), 12.0),
        };
        canvas.shape(&format!(r#"<g transform="translate({x} {y}) scale({})">{shapes}</g>"#, side / 100.0));
    }
}

/// The outline is painted first, so that the fill covers it where the parts overlap.
fn piece(rule: Rule, fill: Colour, outline: Colour) -> String {
    let path = if rule == Rule::Kings { KING } else { QUEEN };
    let edge = stroke(path, outline, if fill == outline { 2.5 } else { 6.5 });
    format!(r#"<g transform="translate(7 10) scale(.86)">{edge}<path d="{path}" fill="{fill}"/></g>"#)
}

/// A disc, so that a conflict shows to readers who do not see red.
fn alarm() -> String {
    format!(r#"<circle cx="50" cy="53" r="41" fill="{RED}" stroke="{WHITE}" stroke-width="3"/>"#)
}
