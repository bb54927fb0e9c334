//! An alphabet of plain strokes, which keeps a PNG readable on a machine that has no font.

use super::canvas::{self, Anchor, Text};

/// A letter is 4 units wide and 8 high, with its top left corner at the origin.
const HEIGHT: f64 = 8.0;
const ADVANCE: f64 = 6.0;

/// The text as paths. Small letters become small capitals.
pub fn strokes(text: &Text) -> String {
    let unit = 0.72 * text.size / HEIGHT;
    let letters = text.words.chars().count().max(1) as f64;
    // Never wider than the room that the layout left for it.
    let advance = (ADVANCE * unit).min(canvas::width(&text.words, text.size) / letters);
    let left = match text.anchor {
        Anchor::Start => text.x,
        Anchor::Middle => text.x - advance * letters / 2.0,
        Anchor::End => text.x - advance * letters,
    };
    let draw = |(place, letter): (usize, char)| {
        let tall = if letter.is_lowercase() { 0.75 * unit } else { unit };
        let (x, y) = (left + advance * (place as f64 + 0.15), text.baseline - HEIGHT * tall);
        let weight = if text.bold { 1.3 } else { 0.95 };
        let path = canvas::stroke(glyph(letter.to_ascii_uppercase()), text.colour, weight);
        format!(r#"<g transform="matrix({:.3} 0 0 {tall:.3} {x:.2} {y:.2})">{path}</g>"#, advance / ADVANCE)
    };
    text.words.chars().enumerate().filter(|(_, letter)| !letter.is_whitespace()).map(draw).collect()
}

fn glyph(letter: char) -> &'static str {
    match letter {
        '0' => "M0 2A2 2 0 0 1 4 2V6A2 2 0 0 1 0 6ZM2 3.7V4.3",
        '1' => "M.5 1.5L2 0V8M.5 8H3.5",
        '2' => "M0 1.5C.5-.7 4-.5 4 2C4 4 0 6 0 8H4",
        '3' => "M0 .5C5-1.5 5 3.8 1.5 3.8C5.2 3.8 5 9.5 0 7.5",
        '4' => "M3 8V0L0 5.5H4",
        '5' => "M3.8 0H.4L.2 3.5C5.3 1.5 5.3 9.7 0 7.6",
        '6' => "M3.3 0Q0 .5 0 5.8A2 2.2 0 0 0 4 5.8A2 2.2 0 0 0 0 5.8",
        '7' => "M0 0H4L1.3 8",
        '8' => "M2 3.7A1.8 1.85 0 0 0 2 0A1.8 1.85 0 0 0 2 3.7A2 2.15 0 0 0 2 8A2 2.15 0 0 0 2 3.7",
        '9' => "M.7 8Q4 7.5 4 2.2A2 2.2 0 0 0 0 2.2A2 2.2 0 0 0 4 2.2",
        'A' => "M0 8L2 0L4 8M.7 5.5H3.3",
        'B' => "M0 0V8C5.3 8.5 5.3 3.7 1 3.7C5 3.7 5-.4 0 0M0 3.7H1",
        'C' => "M4 .7C-1.3-3-1.3 11 4 7.3",
        'D' => "M0 0V8C5.3 8.5 5.3-.5 0 0",
        'E' => "M4 0H0V8H4M0 4H3",
        'F' => "M4 0H0V8M0 4H3",
        'G' => "M4 .7C-1.3-3-1.3 11 4 7.3V4.3H2.3",
        'H' => "M0 0V8M4 0V8M0 4H4",
        'I' => "M1 0H3M2 0V8M1 8H3",
        'J' => "M3.5 0V6C3.5 8.5 .5 8.5 0 6.5",
        'K' => "M0 0V8M4 0L0 4.5M1.2 3.3L4 8",
        'L' => "M0 0V8H4",
        'M' => "M0 8V0L2 5L4 0V8",
        'N' => "M0 8V0L4 8V0",
        'O' => "M0 2A2 2 0 0 1 4 2V6A2 2 0 0 1 0 6Z",
        'P' => "M0 8V0C5.3-.6 5.3 5.1 0 4.5",
        'Q' => "M0 2A2 2 0 0 1 4 2V6A2 2 0 0 1 0 6ZM2.3 6L4.3 9",
        'R' => "M0 8V0C5.3-.6 5.3 4.9 0 4.3M2 4.3L4 8",
        'S' => "M3.7 .6C0-1.5-1.5 2.7 2 3.9S4 9.6 0 7.3",
        'T' => "M0 0H4M2 0V8",
        'U' => "M0 0V6A2 2 0 0 0 4 6V0",
        'V' => "M0 0L2 8L4 0",
        'W' => "M0 0L.8 8L2 3L3.2 8L4 0",
        'X' => "M0 0L4 8M4 0L0 8",
        'Y' => "M0 0L2 4L4 0M2 4V8",
        'Z' => "M0 0H4L0 8H4",
        'µ' => "M0 11V0M4 0V8M0 6A2 2 0 0 0 4 6",
        '×' => "M.3 2.8L3.7 6.8M3.7 2.8L.3 6.8",
        '.' => "M2 7.6V8",
        '…' => "M0 7.8V8M2 7.8V8M4 7.8V8",
        ',' => "M2 7.5L1.3 9.5",
        ':' => "M2 3V3.4M2 7.6V8",
        ';' => "M2 3V3.4M2 7.5L1.3 9.5",
        '\'' => "M2 0V2",
        '-' => "M.7 4.7H3.3",
        '<' => "M4 2L0 4.5L4 7",
        '>' => "M0 2L4 4.5L0 7",
        '!' => "M2 0V5.3M2 7.6V8",
        '?' => "M0 1.5C.5-.7 4-.5 4 2C4 3.5 2 3.5 2 5.3M2 7.6V8",
        '&' => "M4 8L1 2.5C-.5-.8 4.5-.8 2.7 2.5L.4 5C-1 8.5 3.5 9.5 4 4.5",
        '_' => "M0 9H4",
        '+' => "M0 4.5H4M2 2.5V6.5",
        '=' => "M0 3.3H4M0 5.7H4",
        '/' => "M.5 8.5L3.5 0",
        '#' => "M1.5 1L.8 8M3.2 1L2.5 8M0 3.3H4M0 5.7H4",
        '(' | '[' => "M3-.5Q0 4.3 3 9",
        ')' | ']' => "M1-.5Q4 4.3 1 9",
        _ => "M0 1H4V8H0Z",
    }
}
