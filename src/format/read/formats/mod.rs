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
    /// It is a page, most of which is not about boards.
    pub is_page: bool,
}

/// Parses all that is left, if it is plainly in one format. Only a table may start below other text.
pub fn parse<'a>(lines: &Lines<'a>, is_first: bool) -> Option<Document<'a>> {
    let (text, place) = (lines.rest.trim_end().strip_suffix("\n```").unwrap_or(lines.rest), lines.place);
    let document = |values: Vec<_>, is_page| Document { values: Box::new(values.into_iter()), is_page };
    let whole = || {
        markup(text, place).or_else(|| {
            Some((
                yaml::parse(text, place).or_else(|| {
                    Some(vec![toml::parse(text, place).or_else(|| facts::parse(text, place))?])
                })?,
                false,
            ))
        })
    };
    is_first
        .then(whole)
        .flatten()
        .map(|(values, is_page)| document(values, is_page))
        .or_else(|| Some(Document { values: table::parse(text, place)?, is_page: false }))
}

/// The values of HTML or XML, and whether it is a page. Without the crates, the text is searched as a page is.
#[cfg_attr(not(feature = "markup"), expect(unused_variables))]
fn markup(text: &str, place: Place) -> Option<(Vec<Reading<Value<'_>>>, bool)> {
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
        (vec![html::parse(text, place)], true)
    } else {
        (vec![xml::parse(text, place)], false)
    });
    #[cfg(not(feature = "markup"))]
    Some((Vec::new(), true))
}

fn require_small(text: &str, place: Place, format: &str) -> Reading<()> {
    let too_large =
        || place.fault(format!("a file of {format} may hold at most {} MiB", MAX_TREE_BYTES >> 20));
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
