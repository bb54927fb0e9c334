//! The files that `bench` writes.

use std::path::PathBuf;
use std::str::FromStr;

use queens::picture::{Picture, Series};
use serde_json::json;

use super::table::{self, ResultTable, distinct, hardware};
use super::timing::Timing;
use crate::cli::console::{self, plain};
use crate::cli::status::Outcome;

/// A file whose ending names a form, so that a wrong one is refused before any work is done.
#[derive(Clone)]
pub enum ResultsPath {
    Json(PathBuf),
    Markdown(PathBuf),
}

impl ResultsPath {
    pub fn save(&self, tables: &[ResultTable]) -> Outcome<()> {
        match self {
            Self::Json(path) => console::save(path, json_lines(tables) + "\n"),
            Self::Markdown(path) => console::save(path, table::markdown(tables) + "\n"),
        }
    }
}

impl FromStr for ResultsPath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().rsplit_once('.') {
            Some((_, "json" | "jsonl")) => Ok(Self::Json(text.into())),
            Some((_, "md")) => Ok(Self::Markdown(text.into())),
            _ => Err("the file's name ends in .json or .md; a chart is for --picture"),
        }
    }
}

pub fn json_lines(tables: &[ResultTable]) -> String {
    let timings = tables.iter().flat_map(|table| &table.timings);
    timings.map(|timing| json!(timing).to_string()).collect::<Vec<_>>().join("\n")
}

/// A line for each counter on each device of each table.
pub fn chart(tables: &[ResultTable]) -> Picture {
    let rules = distinct(tables.iter().map(|table| &table.timings[0].rule[..]));
    let mut series = Vec::new();
    for ResultTable { source, timings } in tables {
        let source = source.as_ref().map(|source| format!("{source}: ")).unwrap_or_default();
        let rule = if rules.len() > 1 { format!("{}, ", timings[0].rule) } else { String::new() };
        let name =
            |timing: &Timing| format!("{} on {}", timing.counter(), hardware(timing, ToString::to_string));
        for label in distinct(timings.iter().map(name)) {
            let points =
                timings.iter().filter(|timing| name(timing) == label).map(|it| (it.size, it.seconds));
            series.push(Series::new(plain(&format!("{source}{rule}{label}")), points.collect()));
        }
    }
    let ending = if rules.len() > 1 { "s" } else { "" };
    Picture::chart(&format!("Counting queens under the {} rule{ending}", rules.join(" and ")), &series)
}
