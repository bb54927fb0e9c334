//! Gathers what the lines above a board say about it.

use super::lines::{Line, is_code};
use super::setting;
use crate::format::read::draft::{Draft, dimensions};
use crate::format::read::fault::{Fault, counted, shown};
use crate::format::read::grid::cells::unquoted;
use crate::format::read::key::Key;
use crate::format::read::value::{Member, number};

/// How surely a line is the board's name. Among equals the nearest to the board wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// `author: Ann`
    Remark,
    Heading,
    /// `name: Spiral`
    Stated,
}

#[derive(Clone, Copy)]
pub struct Title<'a> {
    pub line: Line<'a>,
    pub rank: Rank,
    pub is_comment: bool,
}

impl<'a> Title<'a> {
    fn new(line: Line<'a>, is_comment: bool) -> Self {
        let is_remark =
            line.text.split_once(": ").is_some_and(|(key, _)| key.chars().all(char::is_alphabetic));
        Self { line, rank: if is_remark { Rank::Remark } else { Rank::Heading }, is_comment }
    }

    pub fn of_text(line: Line<'a>) -> Self {
        Self::new(Line { text: line.text.trim_matches(['=', '-', '*', ':', ' ']), ..line }, false)
    }

    /// Only a comment such as `# Spiral` is a title.
    pub fn of_comment(line: Line<'a>) -> Option<Self> {
        let text = line
            .text
            .strip_prefix('#')
            .filter(|text| !text.starts_with(['!', '[']) && !is_code(line.text))?;
        // A spreadsheet pads a line to the width of the grid.
        let text = text.trim_start_matches('#').trim();
        let text = if text.ends_with(",,") || text.ends_with(";;") {
            text.trim_end_matches([',', ';'])
        } else {
            text
        };
        match setting(text) {
            (Key::Title, _, text) if !text.is_empty() => {
                Some(Self { line: Line { text, ..line }, rank: Rank::Stated, is_comment: true })
            }
            _ => text.contains(|c| !"#-=*".contains(c)).then(|| Self::new(Line { text, ..line }, true)),
        }
    }
}

#[derive(Default)]
pub struct Preface<'a> {
    pub title: Option<Title<'a>>,
    pub facts: Vec<Member<'a>>,
    /// Lines such as `8`, `8x8` or `10 10 2`.
    pub sizes: Vec<Line<'a>>,
    /// The first line that is part of nothing, and how many there are.
    strays: Option<(Line<'a>, usize)>,
}

impl<'a> Preface<'a> {
    pub fn add_stray(&mut self, line: Line<'a>) {
        self.strays.get_or_insert((line, 0)).1 += 1;
    }

    /// The note on the lines that are part of nothing.
    pub fn strays(&self) -> Option<Fault> {
        let (line, count) = self.strays?;
        let more =
            if count > 1 { format!(", like {}", counted(count - 1, "more line")) } else { String::new() };
        Some(line.place.fault(format!("{} is no part of a board{more}", shown(line.text))))
    }

    pub fn offer(&mut self, offered: Title<'a>) {
        let loser = match self.title {
            _ if offered.line.text.is_empty() => None,
            Some(title) if title.rank > offered.rank => Some(offered),
            _ => self.title.replace(offered),
        };
        loser.into_iter().filter(|loser| !loser.is_comment).for_each(|loser| self.add_stray(loser.line));
    }

    /// Gives up the title, where no board takes it.
    pub fn drop_title(&mut self) {
        self.title
            .take()
            .into_iter()
            .filter(|title| !title.is_comment)
            .for_each(|title| self.add_stray(title.line));
    }

    /// Tells the board what was said of it. `ordinal` is its number in the file, from 1.
    pub fn apply(mut self, draft: &mut Draft, ordinal: usize) {
        // A size may be followed by the stars on a line of their own, and follow the board's number.
        let sizes = std::mem::take(&mut self.sizes);
        let states_size = |line: &Line| dimensions(line.text).is_some_and(|numbers| numbers[0] == draft.size);
        let first = sizes.iter().position(states_size).unwrap_or(sizes.len().saturating_sub(1));
        let mut numbers = Vec::new();
        for (index, &line) in sizes.iter().enumerate() {
            match dimensions(line.text) {
                _ if !states_size(&line) && numbers.is_empty() && number(line.text) == Some(ordinal) => {
                    self.offer(Title { line, rank: Rank::Remark, is_comment: false })
                }
                Some(more) if index >= first && numbers.len() + more.len() <= 3 => numbers.extend(more),
                _ if states_size(&line) => {}
                _ => self.add_stray(line),
            }
        }
        sizes.get(first).into_iter().for_each(|line| draft.require_size(line.place, &numbers));
        if draft.title.is_some() {
            self.drop_title();
        }
        self.strays().into_iter().for_each(|note| draft.note(note));
        let text = |Title { line, is_comment, .. }: Title| {
            if is_comment { line.text.into() } else { unquoted(line.text).into_owned() }
        };
        draft.title = draft.title.take().or(self.title.map(text));
        self.facts.iter().for_each(|(name, value)| draft.tell(name, value));
    }
}
