//! Walks through the text line by line, and splits it into boards and what is said of them.

use std::mem::take;

use super::MAX_BOARDS;
use super::block::Block;
use super::brackets::{self, Bracketed};
use super::cells::{Separator, number};
use super::collection::Collection;
use super::draft::Draft;
use super::fault::Place;
use super::grid::{self, MAX_LINES, Row};
use super::lines::{self, MAX_LINE_BYTES, Shape, first_line};
use super::marks;
use super::preface::Preface;
use super::readings::{self, ONE_LINE, TELLING_SIZE, is_telling};

/// How many lines into a paragraph a board may start and still be tried just as it stands.
const TRIES: usize = 4;

/// The boards of `text`, good and bad, in order; or why the whole of it is refused.
pub fn boards(text: &str) -> Result<Vec<Draft>, String> {
    let mut splitter = Splitter { rest: text, tries: TRIES, ..Splitter::default() };
    while !splitter.rest.is_empty() {
        let (unread, is_gap) = (splitter.rest.len(), splitter.rest.starts_with('\n'));
        if !is_gap {
            splitter.boards.allowance.check()?;
        }
        splitter.step();
        splitter.boards.allowance.spend(unread - splitter.rest.len());
        splitter.require_within_limits()?;
    }
    splitter.end_paragraph();
    splitter.release();
    splitter.require_within_limits()?;
    if let Some(doubtful) = splitter.doubtful.filter(|_| splitter.boards.is_empty()) {
        splitter.preface.markings.clear();
        splitter.boards.add(doubtful, take(&mut splitter.preface));
    }
    let drafts = splitter.boards.finish(splitter.preface);
    if drafts.is_empty() { Err("there is no board in it".into()) } else { Ok(drafts) }
}

#[derive(Default)]
struct Splitter<'a> {
    rest: &'a str,
    boards: Collection,
    /// What has been said since the last board.
    preface: Preface<'a>,
    /// The rows being gathered.
    block: Block<'a>,
    /// Rows before a gap, which those after it may complete.
    held: Option<Block<'a>>,
    /// Lone numbers in this paragraph: sizes of empty boards, or of the grid that follows.
    numbers: Vec<&'a str>,
    paragraph_has_board: bool,
    /// How many more lines may be tried as the start of a board just as it stands.
    tries: usize,
    /// What to make of a file in which nothing is plainly a board.
    doubtful: Option<Draft>,
}

impl<'a> Splitter<'a> {
    fn require_within_limits(&self) -> Result<(), String> {
        if self.boards.is_full() || self.numbers.len() > MAX_BOARDS {
            return Err(format!("a file may hold at most {MAX_BOARDS} boards; split it"));
        }
        Ok(())
    }

    fn step(&mut self) {
        let (text, (line, rest)) = (self.rest, first_line(self.rest));
        if lines::is_blank(line) {
            self.rest = rest;
            return self.end_paragraph();
        }
        if self.block.lines.is_empty() && self.tries > 0 {
            self.tries -= 1;
            if self.take_whole() {
                return;
            }
        }
        self.rest = rest;
        if lines::is_decoration(line) {
            self.end_block();
        } else if let Some(comment) =
            [line, lines::unwrapped(line)].into_iter().find(|line| lines::is_comment(line))
        {
            self.end_block();
            self.preface.add_comment(comment);
        } else if let Some(found) =
            brackets::read(line, text.trim_ascii_start()).filter(|found| !self.is_in_list(line, found))
        {
            self.take_bracketed(line, found);
        } else if line.len() > MAX_LINE_BYTES {
            self.add(Err(Place::of(line).fault("this line is too long for a row or a board")).into());
        } else {
            let shape = Shape::of(lines::bare(line));
            if self.is_row(&shape) {
                self.add_row(line, &shape)
            } else {
                self.add_text(lines::unwrapped(line))
            }
        }
        if self.paragraph_has_board && !self.preface.has_title() {
            self.hand_back_markings();
        }
    }

    /// Takes the rest of the paragraph if it is a right board as it stands; then even `#` may be a label.
    fn take_whole(&mut self) -> bool {
        let (mut lines, mut rest) = (Vec::new(), self.rest);
        while !rest.is_empty() {
            let (line, after) = first_line(rest);
            if lines::is_blank(line) || lines::is_worded_comment(line) {
                break;
            }
            if lines.len() == MAX_LINES || line.len() > MAX_LINE_BYTES {
                return false;
            }
            lines.push(line);
            rest = after;
        }
        let Some(draft) = self.read_whole(&lines, rest) else { return false };
        self.rest = rest;
        self.add(draft);
        true
    }

    fn read_whole(&self, lines: &[&str], rest: &str) -> Option<Draft> {
        if lines.iter().any(|line| lines::is_wrapped(line)) {
            return readings::of_cell_lists(lines)?.ok();
        }
        let is_announced = self.preface.announces_regions;
        match *lines {
            [] => None,
            [only] if is_announced && only.len() < ONE_LINE => {
                grid::regions(&[Row { place: Place::of(only), cells: Separator::Spaces.split(only) }]).ok()
            }
            // A short line may be a tiny board by chance, so it must be all that the file holds.
            [only] => {
                let is_all = || {
                    self.boards.is_empty()
                        && self.held.is_none()
                        && self.preface.strays().is_none()
                        && rest.trim_ascii_start().is_empty()
                };
                let is_other =
                    || number(only).is_some() || lines::is_comment(only) || Shape::of(only).is_setting();
                (marks::is_plain(only) || (is_all() && !is_other())).then(|| readings::of_line(only).ok())?
            }
            _ if lines.len() < TELLING_SIZE && lines.iter().all(|line| lines::is_comment(line)) => None,
            _ if is_announced => grid::regions(&readings::rows(lines)).ok(),
            _ => readings::of_lines(lines).ok(),
        }
    }

    /// Whether a line such as `[(0,0), (0,1)]` is one region among others, rather than a 2×2 board.
    fn is_in_list(&self, line: &str, found: &Bracketed) -> bool {
        let is_tiny =
            line.len() < 64 && !found.boards.iter().any(is_telling) && found.rest.len() >= self.rest.len();
        let mut neighbours = self.block.lines.last().copied().into_iter().chain(lines::of(self.rest).take(1));
        is_tiny
            && neighbours.any(|other| {
                other.len() <= MAX_LINE_BYTES && Shape::of(line).lists_cells_like(&Shape::of(other))
            })
    }

    fn take_bracketed(&mut self, line: &'a str, found: Bracketed<'a>) {
        let (remark, rest) = first_line(found.rest);
        self.rest = rest;
        self.end_block();
        self.release();
        self.preface.look_for_stars(remark);
        let mut boards = found.boards.into_iter();
        match (found.marking, boards.next()) {
            (Some((Some(role), place, marking)), None) => self.preface.add_marking(role, place, marking),
            (Some((_, _, marking)), Some(bad)) if boards.len() == 0 => {
                let preface = self.start_board();
                self.boards.add_bad(bad, preface, Some(marking), false);
            }
            (_, Some(first)) => {
                let stars = self.preface.stars;
                self.add(first);
                for board in boards {
                    self.preface.stars = stars;
                    self.add(board);
                }
            }
            (_, None) => self.preface.add_stray(line),
        }
        self.doubtful = self.doubtful.take().or(found.doubtful);
    }

    fn is_row(&self, line: &Shape<'a>) -> bool {
        match &self.held {
            Some(held) if self.block.lines.is_empty() && !self.preface.has_title() => {
                held.is_followed_by_row(line, false, self.rest)
            }
            _ => self.block.is_followed_by_row(line, true, self.rest),
        }
    }

    fn add_row(&mut self, line: &'a str, shape: &Shape<'a>) {
        let row = shape.text;
        if self.block.ends_before(shape) {
            self.end_block();
        }
        if self.block.lines.is_empty() {
            self.block.preface = self.start_board();
        }
        if line.len() > row.len() {
            self.block.preface.look_for_stars(line);
        }
        self.block.lines.push(row);
        if let Some(start) = self.block.split_off_start() {
            self.release();
            start.read_into(&mut self.boards);
        }
    }

    fn add_text(&mut self, line: &'a str) {
        self.end_block();
        self.release();
        if number(line).is_some() { self.numbers.push(line) } else { self.preface.add_text(line) }
    }

    fn add(&mut self, draft: Draft) {
        self.end_block();
        self.release();
        let preface = self.start_board();
        self.boards.add(draft, preface);
        self.tries = TRIES;
    }

    /// Hands over what has been said of the board that starts here.
    fn start_board(&mut self) -> Preface<'a> {
        for line in take(&mut self.numbers) {
            self.preface.add_text(line);
        }
        self.paragraph_has_board = true;
        take(&mut self.preface)
    }

    /// Ends the rows being gathered. They complete the held ones, or are held themselves, or are read.
    fn end_block(&mut self) {
        if self.block.lines.is_empty() {
            return;
        }
        let mut block = take(&mut self.block);
        if let Some(mut held) = self.held.take_if(|held| held.goes_on_in(&block)) {
            held.append(block);
            block = held;
        }
        self.release();
        if block.is_short() { self.held = Some(block) } else { self.read(block) }
    }

    /// Reads the held rows, which nothing will complete.
    fn release(&mut self) {
        match self.held.take() {
            Some(header) if header.is_lone_header() => self.preface.inherit(header.preface),
            Some(block) => self.read(block),
            None => {}
        }
    }

    fn read(&mut self, block: Block<'a>) {
        self.tries = TRIES;
        block.read_into(&mut self.boards);
    }

    fn end_paragraph(&mut self) {
        self.end_block();
        for line in take(&mut self.numbers) {
            if self.paragraph_has_board {
                self.preface.add_stray(line);
            } else {
                self.boards.add_number(line, take(&mut self.preface));
            }
        }
        let is_afterword = take(&mut self.paragraph_has_board);
        if self.held.is_none() {
            self.hand_back(is_afterword);
        }
        self.tries = TRIES;
    }

    /// Gives what a paragraph said to the board above, where it cannot be meant for the next.
    fn hand_back(&mut self, is_afterword: bool) {
        let Some(last) = self.boards.last() else {
            self.boards.stars = self.boards.stars.or(self.preface.stars);
            return;
        };
        if is_afterword {
            self.preface.stars.take().into_iter().for_each(|(place, stars)| last.refuse_stars(place, stars));
        }
        if is_afterword || !self.preface.has_title() {
            self.hand_back_markings();
        }
    }

    fn hand_back_markings(&mut self) {
        if let Some(last) = self.boards.last().filter(|_| self.held.is_none()) {
            self.preface
                .markings
                .drain(..)
                .for_each(|(role, place, marking)| marking.apply(role, place, last));
        }
    }
}
