//! The key under a board.

use super::canvas::{self, Canvas, MARGIN, Text};
use super::palette::{Colour, MUTED, PALE};
use super::symbol::Symbol;
use crate::board::Board;

const SWATCH: f64 = 24.0;
const LINE: f64 = 30.0;
const TEXT_SIZE: f64 = 12.0;

pub struct LegendItem {
    pub fill: Colour,
    pub symbol: Option<Symbol>,
    pub meaning: String,
}

impl LegendItem {
    pub fn symbol(symbol: Symbol, meaning: &str) -> Self {
        Self { fill: PALE, symbol: Some(symbol), meaning: meaning.to_owned() }
    }

    /// A region's number and label. Few fonts have emoji, so one is told by its colour or its code too.
    pub fn region(board: &Board, region: usize, fill: Colour) -> Self {
        let label = &board.labels()[region];
        let is_emoji = !label.contains(|sign: char| sign.is_ascii() || sign.is_alphanumeric());
        let words = match (label.chars().next().filter(|_| is_emoji), board.colour_name(region)) {
            (Some(_), Some(name)) => name,
            (Some(sign), None) => format!("U+{:04X} {label}", u32::from(sign)),
            (None, _) => label.clone(),
        };
        Self { fill, symbol: None, meaning: format!("{}: {words}", region + 1) }
    }
}

/// Sets the keys side by side at the foot of the canvas, on as many lines as they need.
pub fn draw(canvas: &mut Canvas, board: &Board, keys: impl IntoIterator<Item = LegendItem>) {
    let right = canvas.width - MARGIN;
    let mut x = right;
    for key in keys {
        let mut text = Text::new(key.meaning, 0.0, 0.0, TEXT_SIZE).within(right - MARGIN - LINE);
        let width = LINE + canvas::width(&text.words, TEXT_SIZE).ceil();
        if x + width > right {
            x = MARGIN;
            canvas.height += LINE;
        }
        let y = canvas.height - SWATCH;
        canvas.rectangle(x, y, SWATCH, SWATCH, key.fill);
        if key.symbol.is_none() {
            canvas.stroke(&format!("M{x} {y}h{SWATCH}v{SWATCH}H{x}Z"), MUTED, 0.5);
        }
        if let Some(symbol) = key.symbol {
            symbol.draw(canvas, board, key.fill, (x, y), SWATCH);
        }
        text.x += x + LINE;
        text.baseline += y + SWATCH / 2.0;
        canvas.text(text);
        x += width + 16.0;
    }
}
