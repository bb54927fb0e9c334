//! YAML, with its aliases and merged keys.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{Document, Form};
use crate::format::read::fault::{Place, Reading};
use crate::format::read::key::Key;
use crate::format::read::typed::is_code;
use crate::format::read::value::{Member, Value};

/// Each document. `None` unless the text nests as only YAML does, or is keys with values and parses.
pub fn parse(text: &str, place: Place) -> Option<Document<'_>> {
    let is_content = |line: &&str| {
        !line.trim().is_empty()
            && !line.trim_start().starts_with('#')
            && !matches!(line.trim_end(), "---" | "...")
    };
    let head: Vec<&str> = text.lines().take(2000).filter(is_content).take(200).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_structure = |line: &str| member(line).is_some() || item(line).is_some();
    let first = *head.first().filter(|first| is_structure(first) && !is_code(first.trim()))?;
    let mut pairs = head.iter().zip(head[1..].iter().chain(&[""]));
    let is_plainly = pairs.clone().any(|(line, next)| match (item(line), member(line)) {
        (Some(inner), _) => {
            member(inner).is_some()
                || (inner.is_empty() || inner.starts_with('&'))
                    && indent(next) > indent(line)
                    && member(next).is_some()
                || item(inner).is_some()
                    && item(next).is_some()
                    && !inner[1..].trim_start().contains(' ')
                    && inner != "- -"
        }
        (_, Some((_, ""))) => {
            indent(next) > indent(line)
                && member(next).is_some_and(|(name, _)| !name.ends_with(char::is_numeric))
        }
        (_, Some((_, value))) => {
            value.starts_with(['&', '>', '|']) && value.len() < 40 && !value[1..].contains('|')
        }
        _ => false,
    });
    // In a list of levels, a line above a board may as well be of the level before.
    let has_deep_lists = pairs.clone().any(|(line, next)| match (item(line), member(line)) {
        (Some(inner), _) => member(inner).is_some() || item(inner).is_some(),
        (_, Some((name, ""))) => matches!(Key::of(name), Key::Marks(_)) && item(next).is_some(),
        _ => false,
    });
    let form = if has_deep_lists { Form::Listed } else { Form::Headed };
    // People type a bare grid below `regions:`, and YAML would run its rows together.
    let mut is_flat = || {
        head.iter().all(|line| indent(line) > indent(first) || is_structure(line))
            && head.iter().filter_map(|line| member(line)).any(|(name, _)| {
                Key::of(name).holds_board()
                    || (matches!(Key::of(name), Key::Marks(_))
                        && head.iter().any(|line| item(line).is_some()))
            })
            && !pairs.any(|(line, next)| {
                member(line).is_some_and(|(_, value)| value.is_empty())
                    && (!is_structure(next)
                        || (member(next).is_some()
                            && member(line).is_some_and(|(name, _)| name.contains(' '))))
                    && !next.trim_start().starts_with(['[', '{'])
            })
    };
    let has_no_key_twice = |value: &Value| {
        value.members().iter().map(|(name, _)| name).collect::<HashSet<_>>().len() == value.members().len()
    };
    match (is_plainly || is_flat()).then(|| documents(text, place))? {
        // Typed boards follow one another under the same keys.
        Ok(values) => ((is_plainly && has_deep_lists) || values.iter().all(has_no_key_twice))
            .then(|| Document::new(values.into_iter().map(Ok), form)),
        Err(fault) => is_plainly.then(|| Document::new([Err(fault)], form)),
    }
}

/// What follows the dash of a list's item.
fn item(line: &str) -> Option<&str> {
    line.trim().strip_prefix('-').filter(|rest| rest.is_empty() || rest.starts_with(' ')).map(str::trim_start)
}

/// The key and the value of `key: value` or `key:`.
fn member(line: &str) -> Option<(&str, &str)> {
    let (name, value) =
        line.trim().split_once(": ").or_else(|| Some((line.trim().strip_suffix(':')?, "")))?;
    let value = if value.trim_start().starts_with("# ") { "" } else { value.trim_start() };
    (!name.starts_with(['[', '{', '-']) && !name.contains('=')).then_some((name, value))
}

/// A value with the number of values in it, and its depth, when its aliases are written out.
#[derive(Clone)]
struct Measured<'a> {
    value: Value<'a>,
    count: usize,
    depth: usize,
}

/// A list or a map that has not ended yet.
struct Open<'a> {
    place: Place,
    anchor: usize,
    values: Vec<Value<'a>>,
    count_before: usize,
    depth: usize,
}

fn documents(text: &str, start: Place) -> Reading<Vec<Value<'_>>> {
    let line = |line: usize| Place(start.0 + line as u32 - 1);
    let (mut documents, mut open, mut anchors, mut count) =
        (Vec::new(), Vec::<Open>::new(), HashMap::new(), 0);
    let (mut lines, mut passed) = (text.lines(), 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            line(error.marker().line()).fault(format!("this YAML is broken: {}", error.info()))
        })?;
        let place = line(span.start.line());
        let (found, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                place.deeper(open.len())?;
                open.push(Open { place, anchor, values: Vec::new(), count_before: count, depth: 0 });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { place, anchor, values, count_before, depth }) = open.pop() else { continue };
                let value = if event == Event::SequenceEnd {
                    place.list(values)
                } else {
                    place.map(members(&values))
                };
                let inner = std::mem::replace(&mut count, count_before) - count_before;
                (Measured { value, count: inner + 2, depth: place.deeper(depth)? }, anchor)
            }
            Event::Scalar(mut text, style, anchor, _) => {
                // In `name: Queens #12` no comment is meant.
                let key = open
                    .last()
                    .filter(|outer| outer.values.len() % 2 == 1)
                    .and_then(|outer| outer.values.last()?.text());
                if key.is_some_and(|key| Key::of(key) == Key::Title) && span.start.line() > passed {
                    let own =
                        lines.nth(span.start.line() - std::mem::replace(&mut passed, span.start.line()) - 1);
                    let is_numbered = |typed: &&str| {
                        let rest = typed.strip_prefix(&*text).and_then(|rest| rest.strip_prefix(" #"));
                        rest.is_some_and(|rest| rest.starts_with(char::is_numeric))
                    };
                    text = own
                        .and_then(|own| Some(own.split_once(": ")?.1.trim()))
                        .filter(is_numbered)
                        .map_or(text, Into::into);
                }
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null" | "Null" | "NULL");
                (
                    Measured {
                        count: 2 + text.len() / 4,
                        value: if is_null { place.text("") } else { place.text(compact(text)) },
                        depth: 0,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => (
                anchors
                    .get(&anchor)
                    .cloned()
                    .ok_or_else(|| place.fault("this alias lies within its own anchor"))?,
                0,
            ),
            _ => continue,
        };
        count += found.count + if anchor > 0 { 8 } else { 0 };
        place.require_room(count)?;
        anchors.extend((anchor > 0).then(|| (anchor, found.clone())));
        match open.last_mut() {
            Some(outer) => {
                outer.depth = outer.depth.max(found.depth);
                outer.values.push(found.value);
            }
            None => documents.extend(Some(found.value).filter(|value| value.text() != Some(""))),
        }
    }
    Ok(documents)
}

/// The parser leaves room to spare in each scalar, and most are one letter or digit.
fn compact(text: Cow<'_, str>) -> Cow<'_, str> {
    const LABELS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    match Some(&*text).filter(|text| text.len() == 1).and_then(|label| LABELS.find(label)) {
        Some(at) => LABELS[at..=at].into(),
        None => String::from(&*text).into(),
    }
}

/// Keys and values come in turn. The key `<<` brings the members of other maps, unless they are there already.
fn members<'a>(values: &[Value<'a>]) -> Vec<Member<'a>> {
    let member =
        |[key, value]: &[Value<'a>; 2]| (key.text().unwrap_or_default().to_owned().into(), value.clone());
    let (merged, mut own): (Vec<Member>, Vec<Member>) =
        values.as_chunks().0.iter().map(member).partition(|(key, _): &Member| key == "<<");
    if !merged.is_empty() {
        let mut keys: HashSet<_> = own.iter().map(|(key, _)| key.clone()).collect();
        let maps = merged.iter().flat_map(|(_, value)| std::iter::once(value).chain(value.items()));
        own.extend(maps.flat_map(Value::members).filter(|(key, _)| keys.insert(key.clone())).cloned());
    }
    own
}
