//! Reads one value in brackets as a board, or as the marks on one.

use std::borrow::Cow;

use super::cells::{self, Cells, MAX_CELLS, number};
use super::draft::Draft;
use super::fault::{Reading, shown};
use super::grid::{self, MAX_LINES, Row};
use super::lists::{self, Region};
use super::marks::Marking;
use super::readings::{self, Readings};
use super::syntax::Value;

/// Reads `value` as one board.
pub fn board(value: Value) -> Reading<Draft> {
    let (mut readings, place) = (Readings::default(), value.place());
    if let Some(text) = value.text() {
        return readings::of_string(&text, place);
    }
    if let Some(reading) = cell_lists(value) {
        readings.add("with a list of cells for each region", reading);
    }
    let flat = words(value);
    if flat.as_ref().is_none_or(|words| {
        words.len() == 1 || readings::are_rows(&words.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }) {
        readings.add("with a row for each item", rows(value).and_then(|rows| grid::board(&rows)));
    }
    if let Some(words) = flat {
        readings::add_flat(&mut readings, &words, place);
    }
    readings.choose(place)
}

/// Reads `value` as each region's cells, if it can be that.
pub fn cell_lists(value: Value) -> Option<Reading<Draft>> {
    regions(value).and_then(|(regions, are_pairs)| lists::board(&regions, are_pairs))
}

/// Reads `value` as pieces or blocked cells.
pub fn marking(value: Value) -> Marking {
    if value.has_brackets() && value.items().next().is_none() {
        return Marking::Pairs(Vec::new());
    }
    let as_grid = |rows: Reading<Vec<Row>>| Marking::grid(&rows.ok()?);
    let of_string = |text: Cow<str>| {
        let lines: Vec<&str> = text.split(['\n', '/']).map(str::trim).take(MAX_LINES).collect();
        as_grid(Ok(readings::rows(&lines)))
            .or_else(|| as_grid(grid::folded(&cells::of(&text), value.place())))
    };
    let numbers = || words(value)?.iter().map(|word| number(word)).collect::<Option<Vec<_>>>();
    let is_flat_grid = |words: &Cells| words.len() > 1;
    value
        .text()
        .and_then(of_string)
        .or_else(|| as_grid(rows(value)).filter(|grid| !matches!(grid, Marking::Grid { size: 2, .. })))
        .or_else(|| as_grid(grid::folded(&words(value).filter(is_flat_grid)?, value.place())))
        .or_else(|| pairs(value).map(Marking::Pairs))
        .or_else(|| numbers().map(Marking::Numbers))
        .unwrap_or_else(|| value.text().map_or(Marking::Unknown, |text| Marking::listed(&text)))
}

/// The items of a list, up to a number that no board reaches.
fn items(list: Value<'_>, most: usize) -> Option<impl Iterator<Item = Value<'_>>> {
    (list.has_brackets() && !list.is_object()).then(|| list.items().take(most).map(Value::unwrapped))
}

/// The items of a list that holds only words and strings.
fn words(list: Value<'_>) -> Option<Cells<'_>> {
    items(list, MAX_CELLS)?.map(Value::text).collect()
}

fn member<'a>(object: Value<'a>, keys: &[&str]) -> Option<Value<'a>> {
    let is_wanted = |key: &str| keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key));
    object.members().take(16).find(|(key, _)| is_wanted(key)).map(|(_, value)| value)
}

pub fn rows(list: Value<'_>) -> Reading<Vec<Row<'_>>> {
    let rows = items(list, MAX_LINES + 1).into_iter().flatten().map(row).collect::<Reading<Vec<_>>>()?;
    if rows.is_empty() { Err(list.place().fault("expected a list of rows")) } else { Ok(rows) }
}

/// A list of labels, a string of them, or LinkedIn's `{"colors": […]}`.
fn row(value: Value<'_>) -> Reading<Row<'_>> {
    let place = value.place();
    let cells = match value.text() {
        Some(Cow::Borrowed(text)) => Some(cells::of(text)),
        Some(text) => Some(cells::of(&text).into_iter().map(|cell| cell.into_owned().into()).collect()),
        None => {
            let list = member(value, &["colors", "colours"]).unwrap_or(value);
            items(list, MAX_CELLS).and_then(|items| items.map(label).collect())
        }
    };
    let unknown = || place.fault(format!("expected a row of labels, found `{}`", shown(value.source())));
    Ok(Row { place, cells: cells.ok_or_else(unknown)? })
}

/// A word, a string, or a colour such as `(187, 163, 226)`. A missing value is an empty cell.
fn label(value: Value<'_>) -> Option<Cow<'_, str>> {
    if matches!(value.source(), "null" | "None" | "undefined" | "nan" | "NaN") {
        return Some("".into());
    }
    let is_colour =
        |parts: &Cells| matches!(parts.len(), 3 | 4) && parts.iter().any(|part| number(part) > Some(32));
    value.text().or_else(|| Some(words(value).filter(is_colour)?.join(",").into()))
}

/// Each region's cells, in a list or under its name; and whether they are pairs.
fn regions(value: Value<'_>) -> Option<(Vec<Region<'_>>, bool)> {
    let mut are_pairs = None;
    let mut region = |name, list: Value| {
        let cells = member(list, &["cells", "positions", "squares", "coords", "coordinates"]).unwrap_or(list);
        let (numbers, is_paired) = match words(cells) {
            Some(words) => (words.iter().map(|word| number(word)).collect::<Option<_>>()?, false),
            None => (pairs(cells)?.into_flattened(), true),
        };
        let is_consistent =
            cells.items().next().is_none() || *are_pairs.get_or_insert(is_paired) == is_paired;
        is_consistent.then_some(Region { place: list.place(), name, numbers })
    };
    let regions = match items(value, 2 * MAX_LINES) {
        Some(lists) => {
            let name = |list| member(list, &["name", "label", "color", "colour", "id"]).and_then(Value::text);
            lists.map(|list| region(name(list), list)).collect::<Option<_>>()?
        }
        None => value
            .members()
            .take(2 * MAX_LINES)
            .map(|(name, list)| region(Some(name), list))
            .collect::<Option<_>>()?,
    };
    Some((regions, are_pairs?))
}

fn pairs(list: Value) -> Option<Vec<[usize; 2]>> {
    items(list, MAX_CELLS)?.map(pair).collect()
}

/// `[2, 3]`, or `{"row": 2, "col": 3}`.
pub fn pair(value: Value) -> Option<[usize; 2]> {
    let (row, column) = match items(value, 3).map(|mut items| (items.next(), items.next(), items.next())) {
        Some((row, column, None)) => (row?, column?),
        Some(_) => return None,
        None => (member(value, &["row", "r", "y"])?, member(value, &["col", "column", "c", "x"])?),
    };
    Some([number(&row.text()?)?, number(&column.text()?)?])
}
