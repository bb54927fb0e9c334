//! TOML with tables. Without any it is no different from the assignments of a program.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Places, require_small};
use crate::format::read::fault::{Place, Reading};
use crate::format::read::key::Key;
use crate::format::read::value::Value;

/// `None` unless a table's header stands above an assignment. A title in brackets may too, so it must parse.
pub fn parse(text: &str, place: Place) -> Option<Reading<Value<'_>>> {
    let is_header = |line: &str| {
        let name = line
            .strip_prefix('[')
            .and_then(|line| line.strip_suffix(']'))
            .map_or("", |name| name.trim_matches(['[', ']']));
        name.starts_with(char::is_alphabetic) && !name.contains([',', ' '])
            || name.starts_with('"') && !name.contains(',')
    };
    let head: Vec<&str> = text
        .lines()
        .take(400)
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    let header = head.windows(2).find(|pair| {
        is_header(pair[0]) && pair[1].split_once('=').is_some_and(|(name, _)| !name.contains(['[', '(', ',']))
    })?[0];
    let places = Places::new(text, place);
    let broken = |error: toml::de::Error| {
        places
            .at(error.span().map_or(0, |span| span.start))
            .fault(format!("this TOML is broken: {}", error.message().replace('\n', ", ")))
    };
    match require_small(text, place, "TOML").and_then(|()| DeTable::parse(text).map_err(broken)) {
        Ok(table) => Some(map(table.into_inner(), place, "", text, &places, 0)),
        Err(fault) => header.starts_with("[[").then_some(Err(fault)),
    }
}

/// A table that holds a board and has no `name` is named by its `header`.
fn map<'a>(
    table: DeTable<'a>,
    place: Place,
    header: &'a str,
    text: &'a str,
    places: &Places,
    depth: usize,
) -> Reading<Value<'a>> {
    let member = |(key, inner): (Spanned<_>, _)| {
        Ok((key.into_inner(), value(inner, text, places, place.deeper(depth)?)?))
    };
    let mut members = table.into_iter().map(member).collect::<Reading<Vec<_>>>()?;
    if members.iter().any(|(key, _)| Key::of(key).holds_board()) {
        members.push(("name".into(), place.text(header)));
    }
    Ok(place.map(members))
}

fn value<'a>(toml: Spanned<DeValue<'a>>, text: &'a str, places: &Places, depth: usize) -> Reading<Value<'a>> {
    let (place, source) = (places.at(toml.span().start), text.get(toml.span()).unwrap_or(""));
    let header = source
        .strip_prefix('[')
        .and_then(|name| name.strip_suffix(']'))
        .filter(|name| !name.starts_with('['));
    match toml.into_inner() {
        DeValue::String(string) => Ok(place.text(string)),
        DeValue::Table(table) => {
            map(table, place, header.unwrap_or("").trim_matches('"'), text, places, depth)
        }
        DeValue::Array(items) => Ok(place.list(
            items
                .into_iter()
                .map(|item| value(item, text, places, place.deeper(depth)?))
                .collect::<Reading<Vec<_>>>()?,
        )),
        _ => Ok(place.text(source)),
    }
}
