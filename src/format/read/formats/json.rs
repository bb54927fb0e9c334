//! JSON, with comments and trailing commas, and JSON Lines.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::{MAX_TREE_BYTES, Places};
use crate::format::read::fault::{Place, Reading};
use crate::format::read::grid::records;
use crate::format::read::typed::is_board;
use crate::format::read::typed::literal::{self, Failure, Literals};
use crate::format::read::value::Value;

/// Whether `text` starts with a line of JSON Lines, which must not swallow those after it if it is cut short.
pub fn is_line(text: &str) -> bool {
    text.starts_with('{')
        && text.split_once('\n').is_some_and(|(line, next)| line.len() > 2 && next.starts_with('{'))
}

/// The records, if `text` is JSON Lines with a cell on each line.
pub fn cells(text: &str, start: Place) -> Option<impl Iterator<Item = Reading<Value<'_>>>> {
    let lines = (start.0..).map(Place).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let records = lines.map(|(place, line)| match parse(line.trim(), place, true) {
        Some(Ok(Literals { mut values, .. })) if values.len() == 1 => Ok(values.remove(0)),
        Some(Err(Failure { fault: Some(fault), .. })) => Err(fault),
        _ => Err(place.fault("expected one cell on this line")),
    });
    let is_cell = |record: &Value| {
        records::pair(record).is_some()
            && record.members().iter().all(|(_, field)| field.text().is_some_and(|text| !is_board(text)))
    };
    (is_line(text) && is_cell(&records.clone().next()?.ok()?)).then_some(records)
}

/// Parses a line of JSON Lines, or all of `text`. `None` unless it starts as JSON does.
pub fn parse(text: &str, place: Place, is_first: bool) -> Option<Result<Literals<'_>, Failure<'_>>> {
    let (own, rest) = text.split_at(text.find('\n').filter(|_| is_line(text)).unwrap_or(text.len()));
    if !text.starts_with(['[', '{']) || (rest.is_empty() && !is_first && own.trim_end().contains('\n')) {
        return None;
    }
    let as_literal = || {
        literal::parse(own, place, false)
            .map(|found| Literals { rest: &text[own.len() - found.rest.len()..], ..found })
    };
    let failure = |fault| Failure { fault: Some(fault), rest };
    // The parser of literals reads the same JSON in far less memory.
    if own.len() > MAX_TREE_BYTES {
        return Some(as_literal().map_err(|own| Failure { rest, ..own }));
    }
    let places = Places::new(own, place);
    Some(match jsonc_parser::parse_to_ast(own, &CollectOptions::default(), &ParseOptions::default()) {
        Ok(parsed) => value(parsed.value?, &places, 0)
            .map(|value| Literals { values: vec![value], has_tail: false, rest })
            .map_err(failure),
        // Python's tuples are no JSON, nor are several documents in a row; but a broken file gets JSON's error.
        Err(error) => {
            as_literal().map_err(|other| {
                match own.trim_start_matches(['[', ' ', '\n', '\t']).strip_prefix('{') {
                    Some(inner)
                        if inner.trim_start().starts_with('"')
                            && !error.kind().to_string().contains("more than one") =>
                    {
                        failure(places.at(error.range().start).fault(format!(
                            "this JSON is broken: {}",
                            error.kind().to_string().to_lowercase()
                        )))
                    }
                    _ => Failure { rest: &text[own.len() - other.rest.len()..], ..other },
                }
            })
        }
    })
}

fn value<'a>(json: ast::Value<'a>, places: &Places, depth: usize) -> Reading<Value<'a>> {
    let place = places.at(json.range().start);
    let inner = |json| value(json, places, place.deeper(depth)?);
    Ok(match json {
        ast::Value::StringLit(text) => place.text(text.value),
        ast::Value::NumberLit(number) => place.text(number.value),
        ast::Value::BooleanLit(truth) => place.text(if truth.value { "true" } else { "false" }),
        ast::Value::NullKeyword(_) => place.text(""),
        ast::Value::Array(array) => {
            place.list(array.elements.into_iter().map(inner).collect::<Reading<Vec<_>>>()?)
        }
        ast::Value::Object(object) => {
            let member =
                |member: ast::ObjectProp<'a>| Ok((member.name.into_string().into(), inner(member.value)?));
            place.map(object.properties.into_iter().map(member).collect::<Reading<Vec<_>>>()?)
        }
    })
}
