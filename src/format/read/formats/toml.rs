//! TOML with tables. Without any it is no different from the assignments of a program.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Document, Form, Places, require_small};
use crate::format::read::fault::{Place, Reading};
use crate::format::read::key::{self, Key};
use crate::format::read::value::{Member, Value};

const PIECE_BYTES: usize = 1 << 20;

/// `None` unless a table's header stands above an assignment. A title in brackets may too, so it must parse.
pub fn parse(text: &str, place: Place) -> Option<Document<'_>> {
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
    // The crate's tree is large, so a long file is parsed in pieces, each of whole tables.
    let is_peer = move |line: &str| {
        is_header(line)
            && line.matches('.').count() == header.matches('.').count()
            && line.starts_with("[[") == header.starts_with("[[")
    };
    let (mut rest, mut start) = (text, place);
    let mut pieces = std::iter::from_fn(move || {
        let mut cuts = rest.match_indices("\n[").map(|(at, _)| at + 1).filter(|&at| at >= PIECE_BYTES);
        let cut = cuts.find(|&at| rest[at..].lines().next().is_some_and(is_peer));
        let ((piece, after), own) = (rest.split_at(cut.unwrap_or(rest.len())), start);
        (rest, start) = (after, start.after(piece.as_bytes()));
        (!piece.is_empty()).then(|| tables(piece, own))
    });
    let mut members = match pieces.next()? {
        Ok(first) => first.members().to_vec(),
        Err(fault) => return header.starts_with("[[").then(|| Document::new([Err(fault)], Form::Headed)),
    };
    // The file's own name is a better one for its only board than a header.
    let has_name = members.iter().any(|(key, _)| Key::of(key) == Key::Title);
    let mut boards = members
        .iter_mut()
        .filter(|(_, table)| table.members().iter().any(|(key, _)| Key::of(key).holds_board()));
    if let (true, Some((_, table)), None) = (has_name, boards.next(), boards.next()) {
        *table = table.place.map(table.members()[..table.members().len() - 1].to_vec());
    }
    // What stands over the boards of the first piece stands over all.
    let is_shared = |(key, value): &&Member| {
        key::is_settings(key) || (matches!(Key::of(key), Key::Stars | Key::Rule) && value.text().is_some())
    };
    let shared: Vec<Member> = members.iter().filter(is_shared).cloned().collect();
    let later =
        pieces.map(move |piece| piece.map(|own| own.place.map(shared.iter().chain(own.members()).cloned())));
    Some(Document::new([Ok(place.map(members))].into_iter().chain(later), Form::Headed))
}

fn tables(text: &str, place: Place) -> Reading<Value<'_>> {
    require_small(text, place, "one table of TOML")?;
    let places = Places::new(text, place);
    let broken = |error: toml::de::Error| {
        places
            .at(error.span().map_or(0, |span| span.start))
            .fault(format!("this TOML is broken: {}", error.message().replace('\n', ", ")))
    };
    map(DeTable::parse(text).map_err(broken)?.into_inner(), place, "", text, &places, 0)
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
