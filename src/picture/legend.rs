//! The key under a board.

use super::canvas::{self, Canvas, MARGIN, Text};
use super::palette::{Colour, PALE};
use super::symbol::Symbol;
use crate::board::Rule;

const SWATCH: f64 = 24.0;
const LINE: f64 = 30.0;
const TEXT_SIZE: f64 = 12.0;

pub struct Key {
    pub fill: Colour,
    pub symbol: Option<Symbol>,
    pub meaning: String,
}

impl Key {
    pub fn symbol(symbol: Symbol, meaning: &str) -> Self {
        Self { fill: PALE, symbol: Some(symbol), meaning: meaning.to_owned() }
    }
}

/// Sets the keys side by side at the foot of the canvas, on as many lines as they need.
pub fn draw(canvas: &mut Canvas, rule: Rule, keys: impl IntoIterator<Item = Key>) {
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
        if let Some(symbol) = key.symbol {
            symbol.draw(canvas, rule, (x, y), SWATCH);
        }
        text.x += x + LINE;
        text.baseline += y + SWATCH / 2.0;
        canvas.text(text);
        x += width + 16.0;
    }
}
