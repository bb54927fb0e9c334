//! Walks through what people type, source code included, and takes each line for the first thing that it can be.

mod block;
mod lines;
pub mod literal;
mod preface;
mod scope;

use std::mem::take;

use super::draft::{Draft, dimensions};
use super::fault::{Place, Reading};
use super::find::{Finder, Limited};
use super::formats::{self, Form};
use super::grid::cells::{self, MAX_LINE_BYTES};
use super::grid::{self, labels, records, sheet};
use super::key::{self, Key, Role};
use super::marks::{self, Marking};
use super::value::{Value, number};
use crate::board::{MAX_SIZE, Rule};
use block::Block;
pub use lines::{Line, Lines, constant, is_board, is_code};
use preface::{Rank, Title};
use scope::Scope;

/// How many lines into a paragraph a board may start and still be tried just as it stands.
const TRIES: usize = 5;

pub fn walk(text: &str, finder: &mut Finder) -> Limited {
    walk_lines(Lines { rest: text, place: Place(1), is_string: false }, finder)
}

pub fn walk_string(text: &str, place: Place, finder: &mut Finder) -> Limited {
    walk_lines(Lines { rest: text, place, is_string: true }, finder)
}

fn walk_lines(lines: Lines, finder: &mut Finder) -> Limited {
    // A title may look like a line of a program, but a program's boards are literals.
    finder.is_code = lines.clone().take(2000).any(|line| is_code(line.text))
        && lines.rest.contains(['=', '[', '{', '"', '\'', '`']);
    let mut walker =
        Walker { scope: Scope::new(finder), lines, announced: None, tries: TRIES, is_first: true };
    while let Some(line) = walker.lines.clone().next() {
        walker.step(line)?;
    }
    walker.scope.enter(Place(0), 0)?;
    walker.scope.finish();
    Ok(())
}

struct Walker<'a, 'f> {
    scope: Scope<'a, 'f>,
    lines: Lines<'a>,
    /// What a line such as `blocked:` has said of those below it, and whether it was a key or only a heading.
    announced: Option<(&'a str, Key, bool)>,
    /// How many more lines may be tried as the start of a board just as it stands.
    tries: usize,
    /// Only comments have come so far.
    is_first: bool,
}

impl<'a> Walker<'a, '_> {
    fn step(&mut self, line: Line<'a>) -> Limited {
        let (text, is_code) = (line.text, self.scope.finder.is_code);
        if lines::is_blank(text) || (is_code && text.starts_with('}')) {
            self.lines.next();
            self.tries = TRIES;
            // Only the first of several gaps has anything to end.
            self.lines.skip_to(self.lines.rest.trim_start_matches('\n'));
            self.scope.end_paragraph();
            return self.scope.finder.spend(text.len() + self.scope.preface.facts.len());
        }
        self.scope.finder.spend(text.len().min(MAX_LINE_BYTES) + 4)?;
        if is_code && !lines::is_comment(text) {
            self.scope
                .enter(line.place, self.lines.rest.bytes().take_while(u8::is_ascii_whitespace).count())?;
        }
        let is_announced = self.announced.is_some_and(|(_, key, _)| key == Key::Regions);
        if self.take_announced_marks() {
            return Ok(());
        }
        self.tries = self.tries.saturating_sub(1);
        if let Some(block) = (self.tries > 0).then(|| block::whole(&self.lines, is_announced)).flatten() {
            return self.take_block(block);
        }
        // A row of empty boxes looks like a border, and so do the quotes of a docstring.
        let is_quote = is_code && text.starts_with(['"', '\'']);
        let is_border =
            |line: Line| line.text.starts_with(['+', '┌', '└']) && lines::is_decoration(line.text);
        let below = |count| self.lines.clone().nth(count);
        let names_columns = |line: Line| line.text.starts_with("a  ") && sheet::is_counting(line.text);
        if is_border(line)
            && below(1).is_some_and(names_columns)
            && below(2).is_none_or(|line| line.text.is_empty())
        {
            self.lines.nth(1);
        } else if (lines::is_decoration(text) && !is_quote && (!text.starts_with("| ") || text.contains('-')))
            || (names_columns(line) && below(1).is_some_and(is_border))
        {
            self.lines.next();
        } else if let Some(comment) =
            [text, lines::unwrapped(text)].into_iter().find(|text| lines::is_comment(text))
        {
            self.take_comment(Line { text: comment, ..line });
        } else if let is_first = take(&mut self.is_first)
            && !self.take_document(is_first)?
            && !self.take_statement(line, is_first)?
        {
            let key = setting(text).0;
            let is_setting = key != Key::Other
                && !key.holds_board()
                && (text.contains([':', '=']) || text.starts_with('#') || lines::is_stated(text));
            match (!is_setting).then(|| block::at(&self.lines, is_announced)).flatten() {
                Some(block) => self.take_block(block)?,
                None if text.len() > MAX_LINE_BYTES && !is_code => self.take_block(Block {
                    lines: Vec::new(),
                    readings: vec![grid::of_line(line)],
                    rest: after(&self.lines, 1),
                })?,
                None => self.take_text(Line { text: lines::unwrapped(text), ..line }),
            }
        }
        Ok(())
    }

    fn take_comment(&mut self, line: Line<'a>) {
        let ends = [("/*", "*/"), ("<!--", "-->"), ("--[[", "]]")];
        match ends.into_iter().find(|(start, _)| line.text.starts_with(start)) {
            Some((_, end)) => self.lines.skip_to(
                self.lines
                    .rest
                    .split_once(end)
                    .map_or("", |(_, rest)| rest.strip_prefix('\n').unwrap_or(rest)),
            ),
            None => drop(self.lines.next()),
        }
        Title::of_comment(line).into_iter().for_each(|title| self.take_title(title));
    }

    fn take_title(&mut self, title: Title<'a>) {
        self.scope.preface.offer(title);
        if title.rank == Rank::Stated {
            return;
        }
        let (line, lower) = (title.line, title.line.text.to_lowercase());
        let meanings = [
            ("blocked", "blocked"),
            ("given", "given"),
            ("solution", "solution"),
            ("answer", "solution"),
            ("solved", "solution"),
            ("marks", "marks"),
            ("placed", "marks"),
        ];
        let name =
            meanings.into_iter().find(|(word, _)| lower.contains(word)).map_or(line.text, |(_, name)| name);
        self.announced =
            Some((name, Key::of(name), false)).filter(|(_, key, _)| matches!(key, Key::Marks(_)));
    }

    /// Takes a line that is no part of a grid or of a literal.
    fn take_text(&mut self, line: Line<'a>) {
        let (key, name, mut value) = setting(line.text);
        // Another statement may follow on the line.
        let from_line = self.lines.rest;
        match value.split_once(';').filter(|(own, more)| more.contains('=') && number(own).is_some()) {
            Some((own, _)) => {
                value = own;
                self.lines.skip_to(from_line.split_once(';').map_or("", |(_, more)| more));
            }
            // So may a comment of several lines.
            None => match line.text.split_once(" /*").filter(|(own, _)| !own.contains(['"', '\'', '/'])) {
                Some(_) => self.lines.skip_to(&from_line[from_line.find(" /*").unwrap_or(0) + 1..]),
                None => drop(self.lines.next()),
            },
        }
        let fact = |name: &'a str, value: std::borrow::Cow<'a, str>| (name.into(), line.place.text(value));
        let (bare, is_code) = (lines::bare(value), self.scope.finder.is_code);
        self.announced = None;
        match key {
            Key::Regions | Key::Grid if !value.contains(char::is_alphanumeric) => {
                self.announced = Some((name, key, true))
            }
            Key::Stars if key::amount(bare).is_some_and(|stars| stars > 0 || !is_code) => {
                self.scope.add_fact(fact(name, bare.into()))
            }
            Key::Declared if number(bare).is_some() => self.scope.add_fact(fact(name, bare.into())),
            Key::Title if !value.is_empty() && (!is_code || cells::within_quotes(value).is_some()) => self
                .scope
                .preface
                .offer(Title { line: Line { text: value, ..line }, rank: Rank::Stated, is_comment: false }),
            Key::Rule if is_code && bare.parse::<Rule>().is_ok() => {
                self.scope.add_fact(fact(name, bare.into()))
            }
            _ if is_code || line.text.starts_with("#const ") => {}
            Key::Size if dimensions(bare).is_some() => self.scope.preface.facts.push(fact(name, bare.into())),
            Key::Rule if !value.is_empty() => self.scope.add_fact(fact(name, bare.into())),
            Key::Marks(_)
                if value.contains(|c: char| c.is_ascii_digit())
                    || Marking::of(&line.place.text(value)).size().is_some_and(|size| size > 1) =>
            {
                self.scope.add_fact(fact(name, value.into()))
            }
            Key::Marks(Role::Blocked) if !value.is_empty() && name.eq_ignore_ascii_case("blocked") => {
                self.scope.add_fact(fact(name, value.into()))
            }
            _ if dimensions(line.text).is_some() || (line.text.len() < 4 && number(line.text).is_some()) => {
                self.scope.add_size(line)
            }
            _ if line.text.contains(" = ") || line.text.ends_with("()") => self.scope.preface.add_stray(line),
            _ => match key::stars_mentioned(line.text) {
                Some((stars, true)) => self.scope.add_fact(fact("stars", stars.to_string().into())),
                _ => self.take_title(Title::of_text(line)),
            },
        }
        if matches!(key, Key::Marks(_)) && value.is_empty() {
            self.announced = Some((name, key, true));
        }
    }

    /// Takes the marks or the numbers below a line such as `blocked:`, if they are meant for another board.
    fn take_announced_marks(&mut self) -> bool {
        let Some((name, Key::Marks(role), is_key)) = self.announced else { return false };
        let is_marks = |line: &Line| {
            let text = lines::bare(line.text);
            let are_cells = || {
                cells::numbers(text).is_some()
                    || cells::of(text).iter().all(|cell| marks::stored(cell).is_some())
            };
            !lines::is_blank(line.text)
                && !line.text.contains("[[")
                && text.len() <= MAX_LINE_BYTES
                && are_cells()
        };
        let mut rows: Vec<Line> = self.lines.clone().take_while(is_marks).take(cells::MAX_CELLS).collect();
        let (count, Some(place)) = (rows.len(), rows.first().map(|line| line.place)) else { return false };
        rows.iter_mut().for_each(|row| row.text = lines::bare(row.text));
        rows.retain(|row| !row.text.contains("---") || !row.text.contains(['+', '|']));
        let value = place.text(rows.iter().map(|row| row.text).collect::<Vec<_>>().join("\n"));
        let marking = Marking::of_rows(&grid::rows(&rows))
            .filter(|_| rows.len() > 2)
            .unwrap_or_else(|| Marking::of(&value));
        let is_board = || {
            !rows.is_empty()
                && grid::of_lines(&rows).is_ok_and(|draft| draft.is_telling() && draft.has_regions())
        };
        let last_size =
            self.scope.with_regions().map(|last| Some(last.size).filter(|_| last.fault.is_none()));
        let is_for_last = last_size.is_some_and(|size| is_key || size.is_none() || marking.size() == size);
        let is_binding = is_key && matches!(role, Role::Given | Role::Blocked);
        if !(is_for_last || is_binding) || is_board() {
            return false;
        }
        self.scope
            .preface
            .title
            .take_if(|title| title.rank != Rank::Stated && (!is_key || title.line.text == name));
        match is_key && (self.scope.preface.title.is_some() || !is_for_last) {
            true => self.scope.add_fact((name.into(), value)),
            false => self.scope.mark_last(role, place, marking),
        }
        (self.announced, self.lines) = (None, after(&self.lines, count));
        true
    }

    fn take_block(&mut self, Block { lines, readings, rest }: Block<'a>) -> Limited {
        self.scope.finder.spend(self.lines.rest.len() - rest.rest.len())?;
        let (is_announced, is_code) = (self.announced.take().is_some(), self.scope.finder.is_code);
        (self.lines, self.tries, self.is_first) = (rest, TRIES, false);
        if let [reading] = &readings[..]
            && self.take_marks(&lines, reading)
        {
            return Ok(());
        }
        for mut draft in readings.into_iter().map(Draft::from) {
            // A lone `Q` among other text is no board.
            if draft.size == 1
                && !draft.has_regions()
                && let Some(fault) = self.scope.preface.strays()
            {
                draft.refuse(fault);
            }
            let is_plain =
                || draft.is_telling() && (draft.has_regions() || labels::are_drawn(&grid::rows(&lines)));
            let is_broken = || draft.fault.is_some() && labels::is_shaped(&grid::rows(&lines));
            if !is_code || (is_announced && draft.fault.is_none()) || is_plain() || is_broken() {
                self.scope.add(draft);
            }
        }
        Ok(())
    }

    /// Takes rows that have no heading as the marks of the board above, if they are that.
    fn take_marks(&mut self, lines: &[Line], reading: &Reading<Draft>) -> bool {
        let may_be_marks = !lines.is_empty() && !reading.as_ref().is_ok_and(Draft::has_regions);
        let Some(last) = self.scope.unmarked().filter(|_| may_be_marks) else { return false };
        let rows = grid::rows(lines);
        let fits = |marking: &Marking| {
            reading.is_ok() || (marking.placed().is_some() && marking.size() == Some(last.size))
        };
        let drawn = reading
            .as_ref()
            .ok()
            .and_then(|draft| draft.markings.first())
            .map(|(.., marking)| marking.clone());
        match (drawn.or_else(|| Marking::of_rows(&rows)).filter(fits), reading) {
            (Some(marking), _) => {
                if reading.is_err() && marking.placed().is_some_and(|placed| (1..last.size).contains(&placed))
                {
                    last.note(lines[0].place.fault("these marks are read as given pieces; a line `blocked:` above them makes them blocked cells"));
                }
                self.scope.mark_last(Role::Pieces, lines[0].place, marking)
            }
            (None, Err(fault)) if labels::are_drawn(&rows) => last.refuse(fault.clone()),
            (None, _) => return false,
        }
        true
    }

    /// Takes the rest of the text if it is in a format that a crate parses.
    fn take_document(&mut self, is_first: bool) -> Result<bool, String> {
        let start = self.scope.finder.found.len();
        let Some(document) = formats::parse(&self.lines, is_first) else { return Ok(false) };
        self.scope.finder.is_code = false;
        for value in document.values {
            match value {
                Ok(value) => self.scope.finder.search(&value, document.form != Form::Page)?,
                Err(fault) => self.scope.finder.add(Err(fault).into()),
            }
        }
        if self.scope.finder.found.len() > start {
            if matches!(document.form, Form::Headed | Form::Listed) {
                self.scope.name_by_headings(start, self.lines.clone(), document.form == Form::Listed);
            }
            self.scope.adopt(start);
        } else if document.form == Form::Page {
            // A page without cells may have the board in a script.
            self.scope.finder.is_code = true;
            return Ok(false);
        }
        self.lines.rest = "";
        Ok(true)
    }

    /// Takes the literals that start on this line, unless its brackets only wrap a row or a title.
    fn take_statement(&mut self, line: Line<'a>, is_first: bool) -> Result<bool, String> {
        let (finder, from_line) = (&mut *self.scope.finder, self.lines.rest.trim_ascii_start());
        let Some(Opening { name, key, at, is_plain }) =
            opening(line.text, self.announced.filter(|(.., is_key)| *is_key), finder.is_code)
        else {
            return Ok(false);
        };
        let (text, mut rest) = (&from_line[at..], self.lines.clone());
        let parsed = formats::json::parse(text, line.place, is_first)
            .filter(|_| !finder.is_code)
            .unwrap_or_else(|| literal::parse(text, line.place, finder.is_code));
        let found = match parsed {
            Ok(found) => found,
            Err(literal::Failure { fault: Some(fault), rest: unread }) if is_plain => {
                rest.skip_to(if formats::json::is_line(text) {
                    text.split_once('\n').map_or("", |(_, next)| next)
                } else {
                    &unread[unread.find("\n\n").unwrap_or(unread.len())..]
                });
                self.take_block(Block { lines: Vec::new(), readings: Vec::new(), rest })?;
                self.scope.add(Err(fault).into());
                return Ok(true);
            }
            Err(failure) => {
                finder.spend((text.len() - failure.rest.len()) / 8)?;
                // What is within the braces may be read by itself.
                let inside = line.text.find('{').filter(|_| finder.is_code).map(|at| &from_line[at + 1..]);
                return Ok(inside.map(|inside| self.lines.skip_to(inside)).is_some());
            }
        };
        let is_named_board = |value: &Value| {
            !name.is_empty()
                && value.text().is_none()
                && grid::of_value(value).is_ok_and(|draft| draft.is_telling())
        };
        let is_one_line = from_line.len() - found.rest.len() <= line.text.len();
        if is_one_line
            && key == Key::Other
            && found.values.iter().all(|value| {
                is_only_wrapping(value, finder.is_code && name.is_empty()) && !is_named_board(value)
            })
        {
            return Ok(false);
        }
        // The rest of the line is read as a line of its own.
        let unread = found.rest.trim_start_matches([';', ',', ' ', '\t', ')', ']', '}']);
        self.lines.skip_to(unread.strip_prefix('\n').unwrap_or(unread));
        self.announced = None;
        match key {
            Key::Other | Key::Regions | Key::Grid => {
                found.values.iter().try_for_each(|value| self.take_value(line, name, key, value))?
            }
            _ => self.take_keyed(line, name, key, found),
        }
        Ok(true)
    }

    fn take_keyed(&mut self, line: Line<'a>, name: &'a str, key: Key, found: literal::Literals<'a>) {
        let value =
            <[Value; 1]>::try_from(found.values).map_or_else(|values| line.place.list(values), |[only]| only);
        let is_computed = self.scope.finder.is_code
            && (found.has_tail
                || (matches!(key, Key::Marks(_) | Key::Stars) && !Marking::of(&value).names_cells()));
        if !is_computed {
            let finder = &mut *self.scope.finder;
            grid::of_value(&value)
                .into_iter()
                .filter(|draft| draft.is_telling() && draft.has_regions())
                .for_each(|draft| finder.doubt(draft));
            self.scope.add_fact((name.into(), value));
        }
        // The braces of `new int[,]` may follow on the next line.
        self.announced = Some((name, key, true))
            .filter(|_| self.scope.finder.is_code && line.text.contains("new ") && line.text.ends_with(']'));
    }

    fn take_value(&mut self, line: Line<'a>, name: &'a str, key: Key, value: &Value<'a>) -> Limited {
        let (start, is_code) = (self.scope.finder.found.len(), self.scope.finder.is_code);
        if let Some(size) =
            self.scope.unmarked().map(|last| last.size).filter(|_| !is_code && key != Key::Regions)
            && let marking = Marking::of(value)
            && marking.size() == Some(size)
            && marking.placed().is_some()
        {
            self.scope.mark_last(Role::Pieces, value.place, marking);
            return Ok(());
        }
        self.scope.finder.search(value, key.holds_board() || (name.is_empty() && !is_code))?;
        if self.scope.finder.found.len() > start {
            self.tries = TRIES;
            self.scope.adopt(start);
        } else if key::is_settings(name) && value.is_map() {
            let facts = value
                .members()
                .iter()
                .filter(|(name, _)| !matches!(Key::of(name), Key::Title | Key::Size | Key::Other));
            facts.for_each(|fact| self.scope.add_fact(fact.clone()));
        } else if !is_code {
            self.scope.preface.add_stray(line);
            grid::of_value(value)
                .into_iter()
                .filter(|draft| draft.size > 1)
                .for_each(|draft| self.scope.finder.doubt(draft));
        }
        Ok(())
    }
}

fn after<'a>(lines: &Lines<'a>, count: usize) -> Lines<'a> {
    let mut rest = lines.clone();
    rest.nth(count - 1);
    rest
}

/// The meaning, the key and the value of `size: 8`, `const N = 8;` or `stars,2`; or of a key that stands alone.
fn setting(line: &str) -> (Key, &str, &str) {
    let (name, value) = (lines::constant(line).or_else(|| lines::assignment(line)))
        .or_else(|| line.split_once([',', ';', '\t']))
        .or_else(|| line.split_once(' ').filter(|_| lines::is_stated(line)))
        .unwrap_or((line, ""));
    let name = if Key::of(name) == Key::Other && line.contains('=') { lines::variable(name) } else { name };
    (Key::of(name), name, value.trim().trim_end_matches([',', ';']))
}

/// Where a literal starts on a line.
struct Opening<'a> {
    /// What it is assigned to; empty if nothing.
    name: &'a str,
    key: Key,
    at: usize,
    /// It is plainly meant as data, so that a fault in it is worth telling.
    is_plain: bool,
}

fn opening<'a>(line: &'a str, announced: Option<(&'a str, Key, bool)>, is_code: bool) -> Option<Opening<'a>> {
    let (declared, value) = lines::assignment(line).unwrap_or(("", line));
    let start =
        value.find(['[', '{', '(', '"', '\'', '`']).filter(|_| !(is_code && lines::opens_block(line)))?;
    let name = match declared {
        "" if start == 0 => announced.map_or("", |(name, ..)| name),
        "" if !is_code => &value[..start],
        _ if Key::of(declared) == Key::Other => lines::variable(declared),
        _ => declared,
    };
    let (key, inner) = (Key::of(name), value[start..].trim_start_matches(['[', '{', '(', '|']).trim_start());
    let is_nested = value[start..].starts_with(['[', '{'])
        && (inner.is_empty() || inner.starts_with(['"', '\'']) || value.len() - start - inner.len() > 1);
    let is_scalar = match key {
        Key::Title | Key::Size | Key::Rule | Key::Declared => true,
        // `(4,3)` is one cell, where `[4, 3]` is two.
        Key::Marks(_) | Key::Stars => {
            !value.contains(['[', '{', '"', '\'', '`']) && !value.ends_with(['(', ',']) && !is_code
        }
        _ => false,
    };
    let is_plain = if is_code {
        start == 0 && !declared.is_empty() && value.starts_with('[') && (is_nested || key.holds_board())
    } else {
        is_nested || key != Key::Other
    };
    (!is_scalar).then_some(Opening { name, key, at: line.len() - value.len(), is_plain })
}

/// Whether a value on one line is less than a board: a row, a title, or the cells of one region.
fn is_only_wrapping(value: &Value, is_argument: bool) -> bool {
    match (value.text(), grid::words(value)) {
        (Some(text), _) => !text.contains('\n') && !is_argument,
        (_, Some(words)) => {
            words.len() <= MAX_SIZE
                && !words.iter().any(|word| is_board(word))
                && !(grid::are_rows(&words)
                    && words.iter().any(|word| word.len() > 2 || number(word).is_none()))
        }
        _ => {
            !value.is_map()
                && value.items().len() != 2
                && value.items().iter().all(|item| !item.is_map() && records::pair(item).is_some())
        }
    }
}
