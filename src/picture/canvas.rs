//! Collects shapes and text, and writes them as SVG. All users' text is escaped here.

use unicode_segmentation::UnicodeSegmentation;

use super::palette::{Colour, INK, MUTED, WHITE};

pub const MARGIN: f64 = 24.0;

#[derive(Clone, Debug)]
pub struct Canvas {
    pub width: f64,
    /// Grows as parts are added, from the top down.
    pub height: f64,
    /// What a screen reader says.
    name: String,
    shapes: String,
    /// Kept apart from the shapes, since a machine without fonts draws them another way.
    texts: Vec<Text>,
}

impl Canvas {
    pub fn blank(width: f64, name: String) -> Self {
        Self { width, height: MARGIN, name, shapes: String::new(), texts: Vec::new() }
    }

    /// A canvas that starts with a title and a quieter line under it.
    pub fn headed(width: f64, title: &str, subtitle: &str) -> Self {
        let mut canvas = Self::blank(width, format!("{title}: {subtitle}"));
        canvas.height += 54.0;
        let room = width - 2.0 * MARGIN;
        canvas.text(Text::new(title, MARGIN, MARGIN + 8.0, 19.0).bold().within(room));
        canvas.text(Text::new(subtitle, MARGIN, MARGIN + 32.0, 12.0).colour(MUTED).within(room));
        canvas
    }

    /// Adds markup that holds none of the user's text.
    pub fn shape(&mut self, markup: &str) {
        self.shapes.push_str(markup);
        self.shapes.push('\n');
    }

    pub fn rectangle(&mut self, x: f64, y: f64, width: f64, height: f64, fill: Colour) {
        self.shape(&format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#));
    }

    pub fn stroke(&mut self, path: &str, colour: Colour, width: f64) {
        self.shape(&stroke(path, colour, width));
    }

    pub fn text(&mut self, text: Text) {
        self.texts.push(text);
    }

    /// The SVG document, with each text as `write` puts it.
    pub fn document(&self, write: fn(&Text) -> String) -> String {
        let (width, height) = (self.width, self.height + MARGIN);
        let (name, shapes) = (escape(&self.name), &self.shapes);
        let texts: String = self.texts.iter().map(|text| write(text) + "\n").collect();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" stroke-linecap="round" stroke-linejoin="round">
<title>{name}</title>
<rect width="{width}" height="{height}" fill="{WHITE}"/>
{shapes}{texts}</svg>
"#
        )
    }
}

pub fn stroke(path: &str, colour: Colour, width: f64) -> String {
    format!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.2}"/>"#)
}

/// Which part of a text stands at its `x`.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: String,
    pub x: f64,
    pub baseline: f64,
    pub size: f64,
    pub colour: Colour,
    pub anchor: Anchor,
    pub bold: bool,
}

impl Text {
    /// Text that starts at `x`, with the middle of its capitals at `y`.
    pub fn new(words: impl ToString, x: f64, y: f64, size: f64) -> Self {
        let (words, baseline) = (words.to_string(), y + 0.36 * size);
        Self { words, x, baseline, size, colour: INK, anchor: Anchor::Start, bold: false }
    }

    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Cut short with an ellipsis if it is wider than `room`.
    pub fn within(mut self, room: f64) -> Self {
        let size = if self.bold { self.size * 1.12 } else { self.size };
        if width(&self.words, size) > room {
            let mut used = size;
            let fits = |letter: &&str| {
                used += width(letter, size);
                used <= room
            };
            self.words = self.words.graphemes(true).take_while(fits).chain(["…"]).collect();
        }
        self
    }

    pub fn element(&self) -> String {
        let Self { x, baseline, size, colour, .. } = self;
        let anchor = match self.anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let weight = if self.bold { r#" font-weight="bold""# } else { "" };
        let words = escape(&self.words);
        format!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size}" fill="{colour}"{anchor}{weight}>{words}</text>"#
        )
    }
}

/// A generous guess at a text's width, since the reader's font is unknown.
pub fn width(words: &str, size: f64) -> f64 {
    let ems = |letter: &str| match letter.chars().next() {
        Some(' ' | 'f' | 'i' | 'j' | 'l' | 'r' | 't' | '.' | ',' | ':' | '(' | ')') => 0.4,
        Some('m' | 'w' | 'M' | 'W' | '@' | '%' | '\u{1100}'..) => 1.0,
        Some('a'..='z' | '0'..='9') => 0.64,
        _ => 0.78,
    };
    words.graphemes(true).map(ems).sum::<f64>() * size
}

fn escape(words: &str) -> String {
    // XML has no way at all to write these characters.
    let unwritable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(unwritable, " ")
}
