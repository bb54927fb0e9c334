//! Finds the boards in a value in brackets, at any depth, with what its keys say about them.

use std::borrow::Cow;

use super::allowance::{Allowance, ONE_ATTEMPT};
use super::cells::number;
use super::draft::Draft;
use super::facts::{self, Key};
use super::fault::shown;
use super::marks::{Marking, Role};
use super::readings::{Readings, TELLING_SIZE, is_telling};
use super::siblings::Siblings;
use super::syntax::Value;
use super::{MAX_BOARDS, grid, values};

const NO_KEY: &str = "there is no board here: expected a key such as `regions`, `board` or `grid`";

/// An object has fewer keys than this that may hold its board, unless it repeats them.
const MAX_BOARD_KEYS: usize = 16;

/// The boards in `value`. Unless one `is_expected`, only what is plainly a board, good or bad, counts.
pub fn boards(value: Value, is_expected: bool, allowance: &mut Allowance) -> Vec<Draft> {
    let mut search = Search { found: Vec::new(), allowance };
    search.value(value, is_expected);
    search.found
}

struct Search<'a> {
    found: Vec<Draft>,
    allowance: &'a mut Allowance,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.found.len() > MAX_BOARDS || self.allowance.check().is_err()
    }

    fn add(&mut self, draft: Draft) {
        self.allowance.earn(&draft);
        self.found.push(draft);
    }

    /// Puts a bad board for each broken sibling at the index that it carries, under the name that it carries.
    fn add_broken(&mut self, siblings: Siblings<(usize, Option<Cow<str>>)>) {
        let mut broken = siblings.broken().peekable();
        let Some(&(_, (mut index, _))) = broken.peek() else { return };
        let mut later = self.found.split_off(index).into_iter();
        for (value, (own_index, name)) in broken {
            self.found.extend(later.by_ref().take(own_index - index));
            index = own_index;
            let fault = values::board(value).err().filter(|_| !value.is_object());
            let mut draft = Draft::from(Err(fault.unwrap_or_else(|| value.place().fault(NO_KEY))));
            draft.title = name.map(Cow::into_owned);
            self.found.push(draft);
        }
        self.found.extend(later);
    }

    fn value(&mut self, value: Value, is_expected: bool) {
        if self.is_over() || !(is_expected || value.has_brackets() || value.source().len() > 16) {
            return;
        }
        self.allowance.spend(value.source().len().min(ONE_ATTEMPT));
        let fault = match values::board(value) {
            Ok(draft) if is_expected || is_telling(&draft) => return self.add(draft),
            Ok(_) => return,
            Err(fault) => fault,
        };
        let start = self.found.len();
        if value.is_object() {
            self.object(value);
        } else if value.has_brackets() {
            self.list(value, is_expected);
        }
        if self.found.len() == start && (is_expected || is_nearly_square(value)) {
            let lists_cells = values::cell_lists(value).is_some();
            let fault = if value.is_object() && !lists_cells { value.place().fault(NO_KEY) } else { fault };
            self.found.push(Err(fault).into());
        }
    }

    /// A list that is not one right board may be a list of boards.
    fn list(&mut self, list: Value, is_expected: bool) {
        let Some(first) = list.items().next().map(Value::unwrapped) else { return };
        let is_flat = |value: Value| value.items().next().is_none_or(|item| !item.has_brackets());
        if !first.is_object() && is_flat(first) {
            // The rows of one bad board, unless most of them are boards.
            let sample =
                || list.items().take(64).map(Value::unwrapped).filter(|item| item.source().len() > 16);
            let right =
                sample().filter(|&item| values::board(item).is_ok_and(|draft| is_telling(&draft))).count();
            let is_grid = || values::rows(list).is_ok_and(|rows| grid::is_nearly_right(&rows));
            if right * 2 > list.items().take(64).count() && !is_grid() {
                return list.items().for_each(|item| self.value(item.unwrapped(), true));
            }
            return list.items().filter(|item| item.is_object()).for_each(|item| self.value(item, false));
        }
        let holds_pairs =
            list.items().take(4).all(|item| item.items().take(4).all(|cell| values::pair(cell).is_some()));
        if holds_pairs {
            return;
        }
        let mut siblings = Siblings::alike_in(1);
        for item in list.items().map(Value::unwrapped) {
            if self.is_over() {
                return;
            }
            let start = self.found.len();
            self.value(item, is_expected && item.has_brackets() && !item.is_object());
            siblings.add(item, self.found.len() > start, (start, None));
        }
        self.add_broken(siblings);
    }

    fn object(&mut self, object: Value) {
        let start = self.found.len();
        let own = own_board(object);
        let has_own = own.is_some();
        let has_rivals = board_keys(object).nth(1).is_some();
        own.into_iter().for_each(|own| self.add(own));
        let (mut named, mut siblings) = (Vec::new(), Siblings::alike_in(MAX_BOARD_KEYS));
        for (key, value) in object.members() {
            if self.is_over() {
                return;
            }
            let (meaning, before) = (Key::of(&key), self.found.len());
            match meaning {
                Key::Grid
                    if !has_own && has_rivals && matches!(values::marking(value), Marking::Grid { .. }) => {}
                Key::Grid | Key::Regions if !has_own => self.value(value, !is_unset(value)),
                Key::Other
                    if !has_own
                        || value.is_object()
                        || value.items().next().is_some_and(Value::is_object) =>
                {
                    self.value(value, false);
                }
                _ => {}
            }
            if meaning == Key::Other && !has_own && !is_marks(value) {
                siblings.add(value, self.found.len() > before, (before, Some(key.clone())));
            }
            if meaning == Key::Other && self.found.len() == before + 1 && self.found[before].title.is_none() {
                named.push((before, key));
            }
        }
        if named.len() > 1 {
            named.into_iter().for_each(|(index, key)| self.found[index].title = Some(key.into_owned()));
        }
        self.add_broken(siblings);
        describe(object, &mut self.found[start..], has_own);
    }
}

/// Whether it lists cells, or is a grid of marks.
fn is_marks(value: Value) -> bool {
    value.items().next().is_some()
        && !value.is_object()
        && matches!(values::marking(value), Marking::Pairs(_) | Marking::Grid { size: 3.., .. })
}

/// The members that may hold the object's board.
fn board_keys(object: Value<'_>) -> impl Iterator<Item = (Cow<'_, str>, Value<'_>)> {
    object
        .members()
        .filter(|(key, value)| matches!(Key::of(key), Key::Regions | Key::Grid) && !is_unset(*value))
}

/// Whether it is a scalar that stands for no value, or only for a number of things.
fn is_unset(value: Value) -> bool {
    value.text().is_some_and(|text| {
        matches!(&*text, "" | "null" | "None" | "true" | "false")
            || (text.len() < 3 && number(&text).is_some())
    })
}

/// Whether it has the shape of a grid, so that a fault in it is worth telling.
fn is_nearly_square(list: Value) -> bool {
    let height = list.items().take(64).count();
    let width = |row: Value| {
        row.text().map_or_else(|| row.items().take(64).count(), |text| text.chars().take(64).count())
    };
    let is_like_a_row = |row: Value| {
        row.has_brackets()
            || row.text().is_some_and(|text| text.as_bytes().windows(2).any(|pair| pair[0] == pair[1]))
    };
    let rows = list.items().take(64).filter(|&row| {
        !row.is_object()
            && is_like_a_row(row)
            && width(row).abs_diff(height) <= 1
            && width(row) >= TELLING_SIZE
    });
    !list.is_object() && rows.count() * 2 > height
}

/// The board under the object's own keys. `None` if they hold no single board, but perhaps boards further in.
fn own_board(object: Value) -> Option<Draft> {
    let members: Vec<_> = board_keys(object).take(MAX_BOARD_KEYS).collect();
    let (mut readings, mut others) = (Readings::default(), Vec::new());
    for (key, value) in &members {
        let is_regions = Key::of(key) == Key::Regions;
        let marking =
            if is_regions || members.len() == 1 { Marking::Unknown } else { values::marking(*value) };
        match values::board(*value) {
            Ok(draft) if !matches!(marking, Marking::Grid { .. }) => {
                readings.add(format!("under `{}`", shown(key)), Ok(draft))
            }
            reading => others.push((key, *value, marking, reading.err())),
        }
    }
    let mut draft = Draft::from((others.len() < members.len()).then(|| readings.choose(object.place()))?);
    for (key, value, marking, fault) in others {
        match (marking, fault) {
            (Marking::Unknown, Some(fault)) if is_nearly_square(value) && Key::of(key) == Key::Regions => {
                draft.refuse(fault)
            }
            (Marking::Unknown, Some(fault)) => {
                draft.notes.push(value.place().fault(format!(
                    "`{}` is left out: {}",
                    shown(key),
                    fault.cause
                )));
            }
            (marking, _) => marking.apply(Role::Solution, value.place(), &mut draft),
        }
    }
    Some(draft)
}

fn is_settings(key: &str) -> bool {
    ["rule", "config", "setting", "option", "param", "meta", "constraint"]
        .iter()
        .any(|word| key.starts_with(word))
}

/// The stars in a region that a member asks for, unless that is one.
fn stars_asked(key: &str, value: Value) -> Option<usize> {
    let text = value.text()?;
    let is_rating = key.contains("ifficulty") || key.contains("ating");
    let asked = facts::amount(&text).filter(|&stars| stars != 1 && Key::of(key) == Key::Stars);
    asked.or_else(|| facts::stars(&text).filter(|_| !is_rating))
}

/// Tells the boards found in `object` what its other keys say. Only stars and the rule hold for several.
fn describe(object: Value, boards: &mut [Draft], has_own: bool) {
    let (mut stars, mut stated, mut rule) = (None, None, None);
    let is_single = has_own || boards.len() == 1;
    let Some(first) = boards.first_mut() else { return };
    for (key, value) in object.members() {
        let (meaning, text, place) = (Key::of(&key), value.text().unwrap_or_default(), value.place());
        // Settings are often gathered under a key of their own, such as `rules`.
        let settings = value.members().take(MAX_BOARD_KEYS).filter(|_| is_settings(&key));
        let mut asked =
            settings.chain([(key.clone(), value)]).filter_map(|(key, value)| stars_asked(&key, value));
        stars = stars.or_else(|| Some((place, asked.next()?)));
        match meaning {
            Key::Stars if number(&text).is_some() => stated = number(&text),
            Key::Rule => rule = text.parse().ok(),
            _ if !is_single || text == "null" => {}
            Key::Title if !text.is_empty() => drop(first.title.get_or_insert_with(|| text.into_owned())),
            Key::Declared => first.declared = text.parse().ok(),
            Key::Size => {
                number(&text).into_iter().for_each(|size| first.require_size(place, size));
            }
            Key::Marks(role) if value.has_brackets() || !is_unset(value) => {
                values::marking(value).apply(role, place, first)
            }
            Key::Stars if value.has_brackets() => values::marking(value).apply(Role::Solution, place, first),
            Key::Marks(_) if number(&text).is_some_and(|count| count > 1 && Some(count) != first.size()) => {
                first.notes.push(place.fault(format!("`{}: {text}` is left out", shown(&key))));
            }
            Key::Other if is_marks(value) && first.notes.len() < MAX_BOARD_KEYS => {
                let advice = "cells count only under a key such as `given`, `blocked` or `solution`";
                first.notes.push(place.fault(format!("`{}` is left out: {advice}", shown(&key))));
            }
            _ => {}
        }
    }
    for board in boards {
        board.stars = board.stars.or(stated);
        stars
            .into_iter()
            .filter(|_| stated.is_none())
            .for_each(|(place, stars)| board.refuse_stars(place, stars));
        rule.into_iter().for_each(|rule| board.name_rule(rule));
    }
}
