//! Finds the boards in a value, at any depth, and tells each what the keys beside it say.

use std::mem::take;

use super::draft::{Draft, TELLING_SIZE};
use super::fault::{Fault, Place, shown};
use super::grid::{self, ONE_LINE, cells, labels, records};
use super::key::{self, Key, Role};
use super::marks::Marking;
use super::typed;
use super::value::Value;

/// A board takes far more memory than the few bytes that can ask for one.
const MAX_BOARDS: usize = 500_000;

/// Telling what is not a board is slow work, so a file may hold only so many bytes of it.
const MAX_JUNK_BYTES: isize = 2 << 20;

/// The bytes that each cell of a right board excuses: more than the wordiest form takes.
const BYTES_OF_A_CELL: isize = 128;

/// So many items are enough to judge a list by.
const SAMPLE: usize = 64;

const NO_KEY: &str = "there is no board here: expected a key such as `regions`, `board` or `grid`";

/// The search goes on, or this is why the whole file is refused.
pub type Limited = Result<(), String>;

/// The boards of `text`, good and bad, in order; or why the whole of it is refused.
pub fn boards(text: &str) -> Result<Vec<Draft>, String> {
    let mut finder = Finder::default();
    typed::walk(text, &mut finder)?;
    finder.spend(0)?;
    if finder.found.is_empty() {
        finder.found.push(finder.doubtful.ok_or("there is no board in it")?);
    }
    Ok(finder.found)
}

#[derive(Default)]
pub struct Finder {
    pub found: Vec<Draft>,
    /// What to make of a file in which nothing is plainly a board.
    pub doubtful: Option<Draft>,
    /// In source code, even a name such as `board` is mostly something else.
    pub is_code: bool,
    /// How many strings the text being read lies within.
    pub strings: usize,
    junk: isize,
}

impl Finder {
    pub fn add(&mut self, draft: Draft) {
        self.junk -= draft.fault.as_ref().map_or(draft.size.pow(2) as isize * BYTES_OF_A_CELL, |_| 0);
        self.found.push(draft);
    }

    pub fn doubt(&mut self, draft: Draft) {
        self.doubtful.get_or_insert(draft);
    }

    fn keep(&mut self, draft: Draft, is_sure: bool, is_expected: bool) {
        if is_sure {
            self.add(draft);
        } else if is_expected && !(self.is_code && draft.size == 1) {
            self.doubt(draft);
        }
    }

    /// Accounts for looking at so many bytes.
    pub fn spend(&mut self, bytes: usize) -> Limited {
        self.junk += bytes as isize;
        if self.found.len() > MAX_BOARDS {
            Err(format!("a file may hold at most {MAX_BOARDS} boards; split it"))
        } else if self.junk > MAX_JUNK_BYTES {
            Err(format!("more than {} MiB of the file is no part of a right board", MAX_JUNK_BYTES >> 20))
        } else {
            Ok(())
        }
    }

    /// Adds the boards in `value`. Unless one `is_expected`, only what is plainly a board, good or bad, counts.
    pub fn search(&mut self, value: &Value, is_expected: bool) -> Limited {
        let (start, is_due) = (self.found.len(), is_expected && !self.is_code);
        let text = value.text().unwrap_or_default();
        let width = |item: &Value| 1 + (item.items().len() + item.members().len()).min(SAMPLE);
        let cells: usize = value.items().iter().take(SAMPLE).map(width).sum();
        self.spend(4 + text.len().min(cells::MAX_LINE_BYTES) + 4 * cells)?;
        if text.contains('\n') || (text.starts_with(['[', '{']) && text.ends_with([']', '}'])) {
            self.string(value, is_due)?;
        }
        if self.found.len() > start || (!is_expected && value.text().is_some() && text.len() < 11) {
            return Ok(());
        }
        let fault = match grid::of_value(value) {
            Ok(draft) => {
                let is_sure = is_due || is_plain(&draft, value);
                self.keep(draft, is_sure, is_expected);
                return Ok(());
            }
            Err(fault) => fault,
        };
        let is_shaped = is_shaped(value);
        if value.is_map() {
            self.map(value)?;
        } else if !is_shaped || self.are_boards(value) {
            let is_grid =
                |item: &Value| item.items().first().is_some_and(|row| row.text().is_none() && !row.is_map());
            let items =
                value.items().iter().map(|item| ("", item, is_expected && is_grid(item) && !is_marks(item)));
            self.siblings(items)?;
        }
        if self.found.len() == start {
            let is_wrapper =
                !is_shaped && (value.is_map() || value.items().first().is_some_and(Value::is_map));
            let draft = Err(if is_wrapper { value.place.fault(NO_KEY) } else { fault }).into();
            self.keep(draft, is_shaped || is_due, is_expected);
        }
        Ok(())
    }

    /// Reads a string of several lines as a typed text of its own.
    fn string(&mut self, value: &Value, is_due: bool) -> Limited {
        if self.strings > 1 {
            return Ok(());
        }
        let mut inner = Self { strings: self.strings + 1, junk: self.junk, ..Self::default() };
        typed::walk_string(value.text().unwrap_or_default(), value.place, &mut inner)?;
        self.junk = inner.junk;
        let has_right = inner.found.iter().any(|draft| is_plain(draft, value));
        let counts = |draft: &Draft| {
            is_due || is_plain(draft, value) || (draft.fault.is_some() && (has_right || is_shaped(value)))
        };
        // The rows of one broken grid may make several faults.
        let most = if inner.found.iter().any(|draft| draft.fault.is_none()) { usize::MAX } else { 1 };
        self.found.extend(inner.found.into_iter().filter(counts).take(most));
        Ok(())
    }

    /// Whether the items of a list that is shaped like a grid are mostly boards themselves.
    fn are_boards(&self, list: &Value) -> bool {
        let sample = &list.items()[..list.items().len().min(SAMPLE)];
        let right = sample
            .iter()
            .filter(|item| grid::of_value(item.content()).is_ok_and(|draft| draft.is_telling()))
            .count();
        right * 2 > sample.len() && !grid::rows_of(list).is_ok_and(|rows| labels::is_nearly_right(&rows))
    }

    /// Searches values that stand side by side, each with its key if any and whether a board is expected in it.
    /// A broken board may look like nothing at all: it is known by standing among right ones of its kind.
    ///
    /// It returns the keyed ones that hold no board.
    fn siblings<'v>(
        &mut self,
        values: impl Iterator<Item = (&'v str, &'v Value<'v>, bool)>,
    ) -> Result<Vec<(&'v str, &'v Value<'v>)>, String> {
        let (first, mut kinds, mut searched, mut barren) =
            (self.found.len(), Vec::new(), Vec::new(), Vec::new());
        for (key, value, is_expected) in values {
            let start = self.found.len();
            self.search(value, is_expected)?;
            let (kind, count) = (kind(value, key.is_empty()), self.found.len() - start);
            if count > 0 && kinds.len() < SAMPLE && kind.is_some() && !kinds.contains(&kind) {
                kinds.push(kind.clone());
            }
            barren.extend((count == 0 && !key.is_empty()).then_some((key, value)));
            searched.extend((count > 0 || kind.is_some()).then_some((key, value, kind, count)));
        }
        let are_most = searched.iter().filter(|(.., count)| *count > 0).count() * 2 > searched.len();
        let found = self.found.split_off(first);
        let are_named = searched.iter().filter(|(.., count)| *count == 1).count() > 1
            && found.iter().filter(|draft| draft.title.is_none()).count() > 1;
        let mut found = found.into_iter();
        for (key, value, kind, count) in searched {
            let start = self.found.len();
            self.found.extend(found.by_ref().take(count));
            let is_broken = count == 0 && kinds.contains(&kind) && (value.text().is_none() || are_most);
            if is_broken {
                let fault = grid::of_value(value).err().filter(|_| !value.is_map());
                self.found.push(Err(fault.unwrap_or_else(|| value.place.fault(NO_KEY))).into());
                describe(
                    value.members().iter().map(|(name, value)| (&**name, value)),
                    &mut self.found[start..],
                    true,
                );
            }
            if let [only] = &mut self.found[start..]
                && (are_named || is_broken)
                && !key.is_empty()
            {
                only.title.get_or_insert_with(|| key.to_owned());
            }
        }
        Ok(barren)
    }

    fn map(&mut self, map: &Value) -> Limited {
        let (start, members) =
            (self.found.len(), || map.members().iter().map(|(name, value)| (&**name, value)));
        let mut own: Vec<_> =
            members().filter(|(name, value)| Key::of(name).holds_board() && !is_unset(value)).collect();
        // Where `board` has only marks, the regions may be under any key.
        if let [(_, only)] = own[..]
            && let Some(size @ TELLING_SIZE..) = Marking::of(only).size()
            && !grid::of_value(only).is_ok_and(|draft| draft.has_regions())
        {
            let fits =
                |value| grid::of_value(value).is_ok_and(|draft| draft.has_regions() && draft.size == size);
            own.extend(
                members().take(SAMPLE).find(|(name, value)| Key::of(name) == Key::Other && fits(value)),
            );
        }
        self.own_boards(&own, map.place)?;
        let has_own = self.found.len() == start + 1 && self.found[start].fault.is_none();
        let may_hold_boards = |(name, value): &(&str, &Value)| {
            let is_more = || {
                (value.is_map() || value.items().first().is_some_and(Value::is_map))
                    && grid::of_value(value).is_err()
            };
            Key::of(name) == Key::Other && (!has_own || is_more())
        };
        let (others, facts): (Vec<_>, Vec<_>) = members().partition(may_hold_boards);
        let barren = self.siblings(others.into_iter().map(|(name, value)| (name, value, false)))?;
        describe(facts.into_iter().chain(barren), &mut self.found[start..], has_own);
        Ok(())
    }

    /// Adds what stands under keys such as `regions`. Where there are several, they speak of one board.
    fn own_boards(&mut self, members: &[(&str, &Value)], place: Place) -> Limited {
        let start = self.found.len();
        let is_marks = |(key, value): &&(&str, &Value)| {
            members.len() > 1 && Key::of(key) == Key::Grid && Marking::of(value).size().is_some()
        };
        let (marks, boards): (Vec<_>, Vec<_>) = members.iter().partition(is_marks);
        let mut keys = Vec::new();
        for (key, value) in if boards.is_empty() { &marks } else { &boards } {
            // A schema has words and maps under these keys.
            let is_word = value
                .text()
                .is_some_and(|text| (3..12).contains(&text.len()) && text.chars().all(char::is_lowercase));
            self.search(value, !is_word && (!value.is_map() || records::board(value).is_some()))?;
            keys.resize(self.found.len() - start, (key, value));
        }
        if (2..=boards.len()).contains(&keys.len()) {
            let (mut readings, mut left_out) = (Vec::new(), Vec::<Fault>::new());
            for (mut draft, (key, value)) in self.found.split_off(start).into_iter().zip(keys) {
                match take(&mut draft.fault) {
                    Some(fault) if Key::of(key) == Key::Regions && is_shaped(value) => {
                        self.found.push(Err(fault).into());
                        return Ok(());
                    }
                    Some(fault) => left_out.push(fault.place.fault(format!(
                        "{} is left out: {}",
                        shown(key),
                        fault.cause
                    ))),
                    None => readings.push((format!("under {}", shown(key)), Ok(draft))),
                }
            }
            readings.extend(left_out.first().map(|fault| (String::new(), Err(fault.clone()))));
            self.found.push(grid::choose(place, readings).into());
            left_out.into_iter().for_each(|note| self.found[start].note(note));
        }
        if let ([only], false) = (&mut self.found[start..], boards.is_empty()) {
            marks.iter().for_each(|(_, value)| only.mark(Role::Pieces, value.place, Marking::of(value)));
        }
        Ok(())
    }
}

/// Whether a right reading is a board even where none is expected. A matrix of 0s and 1s may be anything.
fn is_plain(draft: &Draft, value: &Value) -> bool {
    let is_drawn = || match value.text() {
        Some(text) => text.contains(['.', '_', '-', '·', '|']) && !draft.markings.is_empty(),
        None => grid::rows_of(value).is_ok_and(|rows| labels::are_drawn(&rows)),
    };
    draft.is_telling() && !grid::is_one_word(value) && (draft.has_regions() || is_drawn())
}

/// Whether it stands for no value, or only for a number of things.
fn is_unset(value: &Value) -> bool {
    value.text().is_some_and(|text| {
        matches!(text, "" | "true" | "false") || (text.len() < 3 && value.number().is_some())
    })
}

fn is_marks(value: &Value) -> bool {
    value.text().is_none() && matches!(Marking::of(value), Marking::Grid(_))
        || value.items().iter().take(SAMPLE).all(|item| records::pair(item).is_some())
            && !value.items().is_empty()
}

/// Whether it has the shape of a board and is no grid of marks, so that a fault in it is worth telling.
fn is_shaped(value: &Value) -> bool {
    let width = |row: &str| {
        let cells = cells::of(row.trim());
        if cells.windows(2).any(|pair| pair[0] == pair[1]) && (row.len() > 9 || !cells::is_colour(row)) {
            cells.len()
        } else {
            0
        }
    };
    let widths: Vec<usize> = match value.text() {
        Some(text) => text.lines().take(SAMPLE).map(width).collect(),
        None => value
            .items()
            .iter()
            .take(SAMPLE)
            .map(Value::content)
            .map(|row| row.text().map_or(row.items().len(), width))
            .collect(),
    };
    let rows =
        widths.iter().filter(|&&width| width >= TELLING_SIZE && width.abs_diff(widths.len()) <= 1).count();
    let is_flat = |row: &Value| {
        row.content().items().first().is_none_or(|cell| cell.items().len() < TELLING_SIZE && !cell.is_map())
    };
    let has_records =
        || value.items().len() + value.members().len() >= TELLING_SIZE && records::board(value).is_some();
    (rows * 2 > widths.len()
        && value.items().iter().take(1).all(is_flat)
        && Marking::of(value).size().is_none())
        || value.text().is_some_and(|text| text.contains("?starbattle/"))
        || has_records()
}

/// What two values must share to be alike: the keys of a map, or the shape of a list or of a text.
fn kind(value: &Value, is_item: bool) -> Option<Vec<String>> {
    let has_run = |text: &str| {
        text.len() >= TELLING_SIZE
            && !cells::is_colour(text)
            && text.as_bytes().windows(2).any(|two| two[0] == two[1])
    };
    let is_row = |row: &Value| row.text().map_or(row.items().len() >= TELLING_SIZE, has_run);
    let shape = match (value.text(), value.items()) {
        _ if value.is_map() => {
            return Some(
                value
                    .members()
                    .iter()
                    .take(if is_item { 1 } else { 16 })
                    .map(|(key, _)| key.to_string())
                    .collect(),
            );
        }
        (Some(text), _)
            if (is_item && has_run(text))
                || (text.len() >= ONE_LINE - 1 && !text.contains(' '))
                || text.contains('\n') =>
        {
            "\0text"
        }
        (None, [first, ..]) if is_row(first) && !is_marks(value) => "\0rows",
        (None, items) if items.len() >= ONE_LINE - 1 && items[0].text().is_some() && !is_marks(value) => {
            "\0cells"
        }
        _ => return None,
    };
    Some(vec![shape.into()])
}

/// Tells the boards found in a map what its other members say. Only the stars and the rule hold for several.
fn describe<'v>(facts: impl Iterator<Item = (&'v str, &'v Value<'v>)>, boards: &mut [Draft], has_own: bool) {
    let (is_single, mut above) = (has_own || boards.len() == 1, Draft::empty(Place(0), 1));
    let Some(first) = boards.first_mut() else { return };
    for (name, value) in facts.flat_map(|(name, value)| opened(name, value)) {
        let key = Key::of(name);
        let is_shared = matches!(key, Key::Stars | Key::Rule) && value.text().is_some();
        if is_shared {
            above.tell(name, value);
        }
        match key {
            Key::Other => first.tell(name, value),
            Key::Marks(_) if !is_single => first.note(
                value.place.fault(format!("{} is left out: it stands over several boards", shown(name))),
            ),
            _ if is_single && (has_own || !is_shared) => first.tell(name, value),
            _ => {}
        }
    }
    boards.iter_mut().for_each(|board| board.inherit(&above));
}

/// A member itself; or, if it is a map of settings, those of its members that can speak of a board.
pub fn opened<'v>(name: &'v str, value: &'v Value<'v>) -> Vec<(&'v str, &'v Value<'v>)> {
    if !(value.is_map() && key::is_settings(name)) {
        return vec![(name, value)];
    }
    let inner = value.members().iter().filter(|(name, _)| !matches!(Key::of(name), Key::Title | Key::Size));
    inner.flat_map(|(name, value)| opened(name, value)).collect()
}
