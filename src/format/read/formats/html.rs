//! A saved page. Only its cells are kept, each as a record, in lists that nest as their elements do.

use html5gum::emitters::default::DefaultEmitter;
use html5gum::{StartTag, Token, Tokenizer};
use svgtypes::Color;

use super::Places;
use crate::format::read::fault::{Place, Reading};
use crate::format::read::key::{self, Key};
use crate::format::read::value::{Member, Value};

/// Browsers, too, nest elements no deeper.
const MAX_OPEN: usize = 512;

const VOID: &str = "area base br col embed hr img input link meta source track wbr";

pub fn is_page(text: &str) -> bool {
    let start = String::from_utf8_lossy(&text.as_bytes()[..text.len().min(1000)]).to_lowercase();
    let is_tag = |tag| {
        start
            .split('<')
            .any(|rest| rest.strip_prefix(tag).is_some_and(|rest| rest.starts_with([' ', '>', '\n'])))
    };
    let is_styled = start.contains(" class=") || start.contains(" style=");
    ["!doctype html", "html", "body"].into_iter().any(is_tag)
        || (!start.starts_with("<?xml")
            && (is_styled
                || ["div", "table", "td", "span", "button", "pre", "script"].into_iter().any(is_tag)))
}

/// An element that has not ended yet.
#[derive(Default)]
struct Open {
    tag: String,
    line: u32,
    /// What its attributes say of it as a cell.
    fields: Vec<Member<'static>>,
    /// The mark that it or anything within it shows.
    mark: Option<&'static str>,
    is_hidden: bool,
    /// What `data-stars` says of a board within it.
    stars: Option<String>,
    text: String,
    kept: Vec<Value<'static>>,
    depth: usize,
}

pub fn parse(text: &str, start: Place) -> Reading<Value<'static>> {
    let (places, mut emitter) = (Places::new(text, start), DefaultEmitter::<usize>::new_with_span());
    emitter.naively_switch_states(true);
    let (mut open, mut count) = (vec![Open::default()], 0);
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let (element, place) = (opened(&tag, places.at(tag.span.start)), places.at(tag.span.start));
                // A row or a cell of a table ends where the next one starts.
                let is_sibling = |other: &Open| {
                    other.tag == element.tag
                        || matches!((&*other.tag, &*element.tag), ("td" | "th", "td" | "th"))
                };
                let earlier =
                    open.iter().rev().take(2).take_while(|other| other.tag != "table").position(is_sibling);
                if let Some(up) =
                    earlier.filter(|_| matches!(&*element.tag, "tr" | "td" | "th" | "li" | "p" | "option"))
                {
                    close(&mut open, up + 1)?;
                }
                count += 16 + 4 * element.fields.len();
                place.require_room(count)?;
                let is_void = tag.self_closing
                    || VOID.split(' ').any(|void| void == element.tag)
                    || open.len() == MAX_OPEN;
                open.push(element);
                close(&mut open, usize::from(is_void))?;
            }
            Token::EndTag(tag) => {
                let up = open[1..]
                    .iter()
                    .rev()
                    .take(64)
                    .position(|element| element.tag.as_bytes() == &tag.name[..]);
                close(&mut open, up.map_or(0, |up| up + 1))?;
            }
            Token::String(text) => {
                let text = String::from_utf8_lossy(&text.value);
                let holder = open
                    .iter_mut()
                    .rev()
                    .take(4)
                    .find(|element| matches!(&*element.tag, "td" | "pre" | "code" | "textarea"));
                holder.into_iter().for_each(|element| element.text.push_str(&text));
                open.last_mut().into_iter().for_each(|element| {
                    element.mark = element.mark.or(mark(text.trim()).filter(|_| {
                        !text.trim().is_ascii() || text.trim().len() == 1 && !element.fields.is_empty()
                    }))
                });
            }
            _ => {}
        }
    }
    let unclosed = open.len() - 1;
    close(&mut open, unclosed)?;
    Ok(start.list(open.remove(0).kept))
}

fn mark(word: &str) -> Option<&'static str> {
    match word {
        "queen" | "crown" | "star" | "Q" | "♛" | "♕" | "👑" | "★" | "⭐" => Some("Q"),
        "cross" | "blocked" | "x" | "X" | "×" | "✕" | "✖" | "❌" => Some("x"),
        _ => None,
    }
}

/// A browser saves a colour as `rgb(187, 163, 226)`, which makes a clumsy label.
fn as_label(colour: String) -> String {
    match colour.parse() {
        Ok(Color { red, green, blue, alpha: 255 }) if colour.contains(['(', '#']) => {
            format!("#{red:02X}{green:02X}{blue:02X}")
        }
        _ => colour,
    }
}

fn opened(tag: &StartTag<usize>, place: Place) -> Open {
    let mut element =
        Open { tag: String::from_utf8_lossy(&tag.name).into(), line: place.0, ..Open::default() };
    let mut colours = [None, None, None, None];
    for (name, value) in &tag.attributes {
        let (name, value) =
            (String::from_utf8_lossy(name), String::from_utf8_lossy(&value.value).to_lowercase());
        let field = name.strip_prefix("data-").unwrap_or("");
        match &*name {
            "class" => {
                // `cell-color-3`, `region_2` or `color4`; `cell-input--queen` or `has-cross`.
                let region = |class: &str| {
                    ["color", "colour", "region"]
                        .iter()
                        .find_map(|word| Some(class.split_once(word)?.1.trim_matches(['-', '_']).to_owned()))
                        .filter(|rest| !rest.is_empty() && !rest.contains('-'))
                };
                colours[1] = value.split_whitespace().find_map(region);
                let tint = |class: &str| Some(class.strip_prefix("bg-")?.to_owned());
                colours[3] = value.split_whitespace().find_map(tint).or(colours[3].take());
                element.is_hidden |= value.split_whitespace().any(|class| class == "hidden");
                element.mark = element.mark.or(value
                    .split_whitespace()
                    .filter(|class| {
                        !class.split(['-', '_']).any(|word| matches!(word, "no" | "not" | "cursor"))
                    })
                    .filter_map(|class| class.rsplit(['-', '_']).next())
                    .filter(|word| word.len() > 1)
                    .find_map(mark));
            }
            "style" => {
                let background = |rule: &str| {
                    Some(
                        rule.split_once(':')
                            .filter(|(name, _)| {
                                matches!(name.trim(), "background" | "background-color")
                                    || (name.contains("--") && name.trim().ends_with("color"))
                            })?
                            .1
                            .replace(' ', ""),
                    )
                };
                colours[2] = value.split(';').find_map(background).map(as_label);
                let rules = value.replace(' ', "");
                element.is_hidden |= rules
                    .split(';')
                    .any(|rule| matches!(rule, "display:none" | "visibility:hidden" | "opacity:0"));
            }
            "bgcolor" => colours[2] = Some(value),
            "hidden" => element.is_hidden = true,
            "href" if value.contains("?starbattle/") => element.text = value,
            "data-stars" => element.stars = Some(value),
            // LinkedIn writes `Queen of color Lavender, row 1, column 2`.
            "aria-label" | "alt" => {
                element.mark = element.mark.or(value.split(' ').next().and_then(mark));
                let named = value.split_once(" of color ").and_then(|(_, rest)| rest.split(',').next());
                colours[3] = named.map(String::from).or(colours[3].take());
            }
            _ if key::is_label(field) => colours[0] = Some(value),
            _ if key::is_index(field) || key::AXES.as_flattened().contains(&field) => {
                element.fields.push((field.to_owned().into(), place.text(value)))
            }
            _ if matches!(Key::of(field), Key::Marks(_)) || field == "star" => {
                let value = if value.is_empty() { "true".into() } else { value };
                element.fields.push((field.to_owned().into(), place.text(value)))
            }
            _ if matches!(field, "state" | "mark") => element.mark = element.mark.or(mark(&value)),
            _ => {}
        }
    }
    element
        .fields
        .extend(colours.into_iter().flatten().next().map(|colour| ("region".into(), place.text(colour))));
    element
}

/// Ends the innermost `count` elements, and hands what is kept of each to its parent.
fn close(open: &mut Vec<Open>, count: usize) -> Reading<()> {
    for _ in 0..count {
        let (Some(mut element), Some(parent)) = (open.pop(), open.last_mut()) else { break };
        let place = Place(element.line);
        let is_cell = element.kept.len() < 4 && element.depth == 0;
        element.mark.take_if(|_| element.is_hidden);
        parent.mark = parent.mark.or(element.mark);
        let kept = if is_cell && !element.fields.is_empty() {
            // A cell's colour may be on an element within it.
            let has_region = element.fields.iter().any(|(name, _)| name == "region");
            element.fields.extend(
                element
                    .kept
                    .iter()
                    .flat_map(Value::members)
                    .find(|(name, _)| name == "region" && !has_region)
                    .cloned(),
            );
            Some(place.map(
                element.fields.into_iter().chain([("marks".into(), place.text(element.mark.unwrap_or("")))]),
            ))
        } else if element.kept.len() > 1 {
            element.depth = place.deeper(element.depth)?;
            Some(place.list(element.kept))
        } else {
            element.kept.pop().or_else(|| {
                (element.tag == "td" || !element.text.is_empty()).then(|| place.text(element.text))
            })
        };
        let kept = match (kept, element.stars) {
            (Some(board), Some(stars)) if element.depth > 0 => {
                element.depth = place.deeper(element.depth)?;
                Some(place.map([("".into(), board), ("stars".into(), place.text(stars))]))
            }
            (kept, _) => kept,
        };
        parent.depth = parent.depth.max(element.depth);
        parent.kept.extend(kept);
    }
    Ok(())
}
