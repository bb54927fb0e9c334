//! The formats that have a specification. A crate parses each, and its module turns the result into values.

mod facts;
#[cfg(feature = "markup")]
mod html;
pub mod json;
mod table;
mod toml;
#[cfg(feature = "markup")]
mod xml;
mod yaml;

use super::fault::{Place, Reading};
use super::typed::Lines;
use super::value::Value;
pub use table::is_formula;

/// A crate's own tree takes up to a hundred times the memory of its text, so that may be no longer than this.
const MAX_TREE_BYTES: usize = 8 << 20;

pub struct Document<'a> {
    pub values: Box<dyn Iterator<Item = Reading<Value<'a>>> + 'a>,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Data,
    /// It reads line by line, so that a comment or another line above a board is its title.
    Headed,
    /// Only a comment at the head of a document is a title.
    Listed,
    /// Most of it is not about boards.
    Page,
}

impl<'a> Document<'a> {
    fn new(values: impl IntoIterator<Item = Reading<Value<'a>>> + 'a, form: Form) -> Self {
        Self { values: Box::new(values.into_iter()), form }
    }
}

/// Parses all that is left, if it is plainly in one format. Only a table may start below other text.
pub fn parse<'a>(lines: &Lines<'a>, is_first: bool) -> Option<Document<'a>> {
    let (text, place) = (lines.rest.trim_end().strip_suffix("\n```").unwrap_or(lines.rest), lines.place);
    let whole = || {
        (markup(text, place).or_else(|| yaml::parse(text, place)))
            .or_else(|| toml::parse(text, place))
            .or_else(|| Some(Document::new([facts::parse(text, place)?], Form::Data)))
            .or_else(|| Some(Document::new(table::by_board(json::cells(text, place)?, None), Form::Data)))
    };
    is_first.then(whole).flatten().or_else(|| Some(Document::new(table::parse(text, place)?, Form::Data)))
}

/// HTML or XML. Without the crates, the text is searched as a page is.
#[cfg_attr(not(feature = "markup"), expect(unused_variables))]
fn markup(text: &str, place: Place) -> Option<Document<'_>> {
    let text = text.trim_start();
    let is_tag =
        text.strip_prefix('<')?.starts_with(|c: char| c.is_ascii_alphabetic() || c == '?' || c == '!');
    if !is_tag
        || text.starts_with("<?php")
        || !(text.contains("</") || text.contains("/>") || text.starts_with("<?xml"))
    {
        return None;
    }
    #[cfg(feature = "markup")]
    return Some(if html::is_page(text) {
        Document::new([html::parse(text, place)], Form::Page)
    } else {
        Document::new([xml::parse(text, place)], Form::Data)
    });
    #[cfg(not(feature = "markup"))]
    Some(Document::new([], Form::Page))
}

fn require_small(text: &str, place: Place, what: &str) -> Reading<()> {
    let too_large = || place.fault(format!("{what} may hold at most {} MiB", MAX_TREE_BYTES >> 20));
    (text.len() <= MAX_TREE_BYTES).then_some(()).ok_or_else(too_large)
}

/// Finds the lines of byte offsets.
struct Places {
    start: Place,
    breaks: Vec<u32>,
}

impl Places {
    fn new(text: &str, start: Place) -> Self {
        Self { start, breaks: text.match_indices('\n').map(|(at, _)| at as u32).collect() }
    }

    fn at(&self, offset: usize) -> Place {
        Place(self.start.0 + self.breaks.partition_point(|&at| (at as usize) < offset) as u32)
    }
}
