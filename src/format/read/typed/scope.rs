//! Decides which board each typed line speaks of: the one below it, the one above it, or all of them.

use std::mem::take;

use super::lines::{Line, Lines};
use super::preface::{Preface, Rank, Title};
use crate::format::read::draft::{Draft, dimensions};
use crate::format::read::fault::{Place, shown};
use crate::format::read::find::{Finder, Limited};
use crate::format::read::grid;
use crate::format::read::key::{Key, Role};
use crate::format::read::marks::Marking;
use crate::format::read::value::{Member, number};

pub struct Scope<'a, 'f> {
    pub finder: &'f mut Finder,
    /// What has been said since the last board.
    pub preface: Preface<'a>,
    /// The stars and the rule that a paragraph at the top states for every board.
    head: Draft,
    /// Those stated for the last board, which hold for any that follow it directly.
    run: Draft,
    paragraph_has_board: bool,
    /// The last board is a lone number, which may yet prove to be the size line of the next.
    ends_in_number: bool,
    /// In source code: the line being read and its indentation, which tells the block that it stands in.
    line: (Place, usize),
    /// The indentation of the last board, until its block ends.
    board_indent: Option<usize>,
    /// What open blocks have said, with their indentation. It holds only for a board within them.
    locals: Vec<(usize, Member<'a>)>,
}

fn is_shared((name, value): &Member) -> bool {
    matches!(Key::of(name), Key::Stars | Key::Rule) && value.text().is_some()
}

/// The stars and the rule among `facts`.
fn shared(facts: &[Member]) -> Draft {
    let mut above = Draft::empty(Place(0), 1);
    facts.iter().filter(|fact| is_shared(fact)).for_each(|(name, value)| above.tell(name, value));
    above
}

impl<'a, 'f> Scope<'a, 'f> {
    pub fn new(finder: &'f mut Finder) -> Self {
        let (preface, head, run) = (Preface::default(), shared(&[]), shared(&[]));
        let (paragraph_has_board, ends_in_number, board_indent, locals) = Default::default();
        Self {
            finder,
            preface,
            head,
            run,
            paragraph_has_board,
            ends_in_number,
            line: (Place(0), 0),
            board_indent,
            locals,
        }
    }

    /// Goes on to a line of source code, which ends the blocks that are indented further.
    pub fn enter(&mut self, place: Place, indent: usize) -> Limited {
        if place == self.line.0 {
            return Ok(());
        }
        if self.board_indent.take_if(|own| *own > indent).is_some()
            || (self.finder.found.is_empty() && indent > self.line.1)
        {
            self.finder.spend(self.preface.facts.len())?;
            self.end_paragraph();
        }
        self.line = (place, indent);
        while let Some((_, fact)) = self.locals.pop_if(|(own, _)| *own > indent) {
            // Under a key that means nothing, it earns a note at most.
            self.preface.facts.push(("".into(), fact.1.place.map([fact])));
        }
        Ok(())
    }

    /// Names the boards from `start` on by the comments and the idle keys above each, as typed ones are.
    pub fn name_by_headings(&mut self, start: usize, lines: Lines<'a>, only_at_head: bool) {
        let (mut lines, mut is_at_head) = (lines.peekable(), false);
        for draft in &mut self.finder.found[start..] {
            let mut above = Preface::default();
            above.title = self.preface.title.take();
            while let Some(line) = lines.next_if(|line| line.place.0 < draft.place.0) {
                is_at_head = line.text == "---"
                    || (is_at_head && (line.text.is_empty() || line.text.starts_with('#')));
                if only_at_head && !is_at_head {
                    continue;
                }
                let is_idle = line.text.split_once(':').is_some_and(|(name, value)| {
                    Key::of(name) == Key::Other
                        && !name.contains(['=', '[', '{'])
                        && !value.contains(['[', '{'])
                });
                let text = || {
                    is_idle.then(|| {
                        Title::of_text(Line { text: line.text.trim_end_matches(['|', '>', '-']), ..line })
                    })
                };
                Title::of_comment(line).or_else(text).into_iter().for_each(|title| above.offer(title));
            }
            draft.title = draft.title.take().or(above.title.map(|title| title.line.text.into()));
        }
    }

    /// A fact right below a board is that board's, unless a title came between or it has such a fact already.
    pub fn add_fact(&mut self, fact: Member<'a>) {
        if self.line.1 > 0 && self.board_indent != Some(self.line.1) {
            return self.locals.push((self.line.1, fact));
        }
        let is_trailing =
            self.paragraph_has_board && self.preface.title.is_none() && self.preface.sizes.is_empty();
        let is_new = |last: &&mut Draft| match Key::of(&fact.0) {
            Key::Stars if is_shared(&fact) => last.stars.is_none() || last.stars == self.head.stars,
            Key::Rule => last.rule.is_none() || last.rule == self.head.rule,
            Key::Marks(role) => !last.markings.iter().any(|own| own.0 == role && own.1.0 < last.place.0),
            _ => true,
        };
        match self.finder.found.last_mut().filter(|_| is_trailing).filter(is_new) {
            Some(last) => {
                let own = shared(std::slice::from_ref(&fact));
                (last.stars, last.rule) = (own.stars.or(last.stars), own.rule.or(last.rule));
                last.tell(&fact.0, &fact.1);
            }
            None => self.preface.facts.push(fact),
        }
    }

    pub fn add_size(&mut self, line: Line<'a>) {
        // No board has so many lines of sizes, so the first is an empty board.
        if self.preface.sizes.len() > 3 {
            self.add_numbers(1);
        }
        self.preface.sizes.push(line);
    }

    /// The board above, if marks without a key would be its own.
    pub fn unmarked(&mut self) -> Option<&mut Draft> {
        let has_title = self.preface.title.is_some();
        self.with_regions().filter(|last| !has_title && last.markings.is_empty())
    }

    /// The board above, if it has regions or may have been meant to, and no line `size: 8` starts another.
    pub fn with_regions(&mut self) -> Option<&mut Draft> {
        let is_other = self.preface.facts.iter().any(|(name, _)| Key::of(name) == Key::Size);
        self.finder.found.last_mut().filter(|last| !is_other && (last.has_regions() || last.fault.is_some()))
    }

    /// Gives the board above the marks that stand below it.
    pub fn mark_last(&mut self, role: Role, place: Place, marking: Marking) {
        let ordinal = self.finder.found.len();
        let Some(last) = self.finder.found.last_mut() else { return };
        last.mark(role, place, marking);
        self.preface.title = None;
        take(&mut self.preface).apply(last, ordinal);
        self.paragraph_has_board = true;
    }

    pub fn add(&mut self, draft: Draft) {
        self.finder.add(draft);
        self.adopt(self.finder.found.len() - 1);
    }

    /// Tells the boards from `start` on, which have just been found, what was said above them.
    pub fn adopt(&mut self, mut start: usize) {
        let (found, mut preface) = (&mut self.finder.found, take(&mut self.preface));
        preface.facts.extend(self.locals.drain(..).map(|(_, fact)| fact));
        self.board_indent = Some(self.line.1);
        if take(&mut self.ends_in_number)
            && preface.title.is_none()
            && (found[start].fault.is_some() || [found[start].size, start].contains(&found[start - 1].size))
        {
            start -= 1;
            let size_line = found.remove(start);
            found[start].inherit(&size_line);
            found[start].title = found[start].title.take().or(size_line.title);
        }
        if preface.title.is_some() || !preface.facts.is_empty() || !self.paragraph_has_board {
            self.run = shared(&preface.facts);
        }
        if found.len() > start + 1 || self.finder.is_code {
            preface.facts.retain(|fact| !is_shared(fact));
        }
        preface.apply(&mut found[start], start + 1);
        found[start..]
            .iter_mut()
            .for_each(|draft| [&self.run, &self.head].into_iter().for_each(|above| draft.inherit(above)));
        self.paragraph_has_board = true;
    }

    /// Makes empty boards of the first `count` lines of sizes, where they are lone numbers.
    fn add_numbers(&mut self, count: usize) {
        let (had_board, mut sizes) = (self.paragraph_has_board, take(&mut self.preface.sizes));
        let mut later = sizes.split_off(count);
        for line in sizes {
            match number(line.text) {
                Some(_) if had_board => self.preface.add_stray(line),
                Some(size) => {
                    self.ends_in_number = false;
                    self.add_empty(line, size);
                    self.ends_in_number = true;
                }
                None if count == 1 && !later.is_empty() => self.preface.add_stray(line),
                None => later.push(line),
            }
        }
        (self.preface.sizes, self.paragraph_has_board) = (later, had_board);
    }

    /// What was not understood beside a size may well be the board itself.
    fn add_empty(&mut self, line: Line, size: usize) {
        let mut draft = Draft::empty(line.place, size);
        if self
            .preface
            .title
            .is_some_and(|title| title.line.place.0 > line.place.0 && title.rank != Rank::Stated)
        {
            self.preface.drop_title();
        }
        self.preface.strays().into_iter().for_each(|fault| draft.refuse(fault));
        self.add(draft);
    }

    pub fn end_paragraph(&mut self) {
        self.add_numbers(self.preface.sizes.len());
        let is_afterword = take(&mut self.paragraph_has_board);
        let has_title = self.preface.title.is_some();
        let Some(last) = self.finder.found.last_mut() else {
            let mut head = shared(&self.preface.facts);
            head.inherit(&self.head);
            self.preface.facts.retain(|fact| !is_shared(fact));
            self.head = head;
            return;
        };
        // What follows a board in its paragraph is its own, and so are marks in a paragraph of their own.
        let is_handed_back =
            |(name, _): &mut Member| is_afterword || (!has_title && matches!(Key::of(name), Key::Marks(_)));
        self.preface.facts.extract_if(.., is_handed_back).for_each(|(name, value)| last.tell(&name, &value));
        if let Some(title) = self.preface.title.take_if(|title| {
            is_afterword && title.rank == Rank::Stated && !title.is_comment && last.title.is_none()
        }) {
            last.title = Some(grid::cells::unquoted(title.line.text).into());
        }
    }

    /// Ends the text. Without any board, a size or a grid of marks makes one.
    pub fn finish(mut self) {
        self.end_paragraph();
        if self.finder.found.is_empty() && self.finder.doubtful.is_none() {
            return self.salvage();
        }
        let mut trailer = take(&mut self.preface);
        trailer.drop_title();
        if let (Some(_), Some(fault)) = (trailer.sizes.first(), trailer.strays()) {
            return self.finder.add(Err(fault).into());
        }
        take(&mut trailer.sizes).into_iter().for_each(|line| trailer.add_stray(line));
        match (self.finder.found.last_mut().or(self.finder.doubtful.as_mut()), trailer.strays()) {
            (Some(last), Some(fault)) if self.ends_in_number => last.refuse(fault),
            (Some(last), _) => trailer.apply(last, 0),
            (None, _) => {}
        }
    }

    fn salvage(&mut self) {
        let sized = |(name, value): &Member| match Key::of(name) {
            Key::Size => Some((value.place, dimensions(value.text()?)?[0])),
            _ => Some((value.place, Marking::of(value).size().filter(|&size| size > 1)?)),
        };
        let lone = || {
            self.preface
                .sizes
                .first()
                .filter(|_| self.preface.sizes.len() == 1)
                .and_then(|line| Some((line.place, dimensions(line.text)?[0])))
        };
        if let Some((place, size)) = lone().or_else(|| self.preface.facts.iter().find_map(sized)) {
            return self.add_empty(Line { place, text: "" }, size);
        }
        // A short line may be a tiny board by chance, so it must be all that the file holds.
        let only = self.preface.title.filter(|title| !title.is_comment && self.preface.strays().is_none());
        if let Some(Ok(draft)) = only.map(|title| grid::of_line(title.line)) {
            self.preface.title = None;
            return self.add(draft);
        }
        self.preface.drop_title();
        take(&mut self.preface.sizes).into_iter().for_each(|line| self.preface.add_stray(line));
        let first_fact = || {
            self.preface
                .facts
                .first()
                .map(|(name, value)| value.place.fault(format!("{} stands alone", shown(name))))
        };
        if let Some(fault) = self.preface.strays().or_else(first_fact) {
            self.finder.doubt(
                Err(fault.place.fault(format!("there is no board in the file: {}", fault.cause))).into(),
            );
        }
    }
}
