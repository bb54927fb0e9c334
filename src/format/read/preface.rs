//! Gathers what the lines around a board say about it.

use super::cells::{number, unquoted};
use super::draft::Draft;
use super::facts::{self, Key};
use super::fault::{Fault, Place, counted, shown};
use super::marks::{Marking, Role};
use crate::board::Rule;

/// How surely a line is the board's name. Among equals the nearest to the board wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// `author: Ann`
    Remark,
    Heading,
    /// `name: Spiral`
    Stated,
}

struct Title<'a> {
    text: &'a str,
    rank: Rank,
    is_comment: bool,
}

#[derive(Default)]
pub struct Preface<'a> {
    title: Option<Title<'a>>,
    /// A heading has said that the grid below is regions, cell for cell.
    pub announces_regions: bool,
    pub announces_marks: bool,
    pub stars: Option<(Place, usize)>,
    /// A line that states the size: its text, the rows and the columns.
    pub size: Option<(&'a str, [usize; 2])>,
    rule: Option<Rule>,
    stated_stars: Option<usize>,
    pub markings: Vec<(Role, Place, Marking)>,
    /// The first line that is part of nothing, and how many there are.
    strays: Option<(&'a str, usize)>,
}

impl<'a> Preface<'a> {
    pub fn has_title(&self) -> bool {
        self.title.is_some()
    }

    pub fn add_comment(&mut self, line: &'a str) {
        self.look_for_stars(line);
        if line.starts_with('#') && !line.starts_with("#!") {
            let text = line.trim_start_matches('#').trim();
            // A spreadsheet pads a line to the width of the grid.
            let text = if text.ends_with(",,") || text.ends_with(";;") {
                text.trim_end_matches([',', ';'])
            } else {
                text
            };
            match facts::setting(text) {
                (Key::Title, name) if !name.is_empty() => self.offer_title(name, Rank::Stated, true),
                _ if text.chars().all(|c| "#-=*".contains(c)) => {}
                _ => self.offer_heading(text, true),
            }
        }
    }

    pub fn add_text(&mut self, line: &'a str) {
        self.look_for_stars(line);
        let (key, value) = facts::setting(line);
        match (key, facts::dimensions(if key == Key::Size { value } else { line })) {
            (_, Some(dimensions)) => self.state_size(line, dimensions),
            (Key::Title, _) if !value.is_empty() => self.offer_title(value, Rank::Stated, false),
            (Key::Regions, _) if matches!(value, "" | "|") => self.announces_regions = true,
            (Key::Grid | Key::Regions, _) if !value.contains(char::is_alphanumeric) => {}
            (Key::Stars, _) if number(value).is_some() => {
                (self.stars, self.stated_stars) = (None, number(value));
            }
            (Key::Rule, _) if value.parse::<Rule>().is_ok() => self.rule = value.parse().ok(),
            (Key::Marks(role), _)
                if number(value).is_none() && value.contains(|c: char| c.is_ascii_digit()) =>
            {
                self.add_marking(role, Place::of(line), Marking::listed(value));
            }
            _ if is_code(line) => self.add_stray(line),
            _ => self.offer_heading(line.trim_matches(['=', '-', '*', ':', ' ']), false),
        }
    }

    pub fn state_size(&mut self, line: &'a str, dimensions: [usize; 2]) {
        if let Some((earlier, _)) =
            self.size.replace((line, dimensions)).filter(|(_, old)| *old != dimensions)
        {
            self.add_stray(earlier);
        }
    }

    pub fn add_marking(&mut self, role: Role, place: Place, marking: Marking) {
        const MOST: usize = 2048;
        if self.markings.len() < MOST {
            self.markings.push((role, place, marking));
        } else {
            self.markings[MOST - 1] = (Role::Pieces, place, Marking::Unknown);
        }
    }

    pub fn add_stray(&mut self, line: &'a str) {
        self.strays.get_or_insert((line, 0)).1 += 1;
    }

    pub fn look_for_stars(&mut self, text: &str) {
        self.stars = self.stars.or_else(|| Some((Place::of(text), facts::stars(text)?)));
    }

    fn offer_heading(&mut self, text: &'a str, is_comment: bool) {
        self.announces_marks = facts::announces_marks(text);
        let is_remark = text.split_once(": ").is_some_and(|(key, _)| key.chars().all(char::is_alphabetic));
        self.offer_title(text, if is_remark { Rank::Remark } else { Rank::Heading }, is_comment);
    }

    fn offer_title(&mut self, text: &'a str, rank: Rank, is_comment: bool) {
        let offered = Title { text, rank, is_comment };
        let loser = match &self.title {
            _ if text.is_empty() => None,
            Some(title) if title.rank > rank => Some(offered),
            _ => self.title.replace(offered),
        };
        if let Some(loser) = loser.filter(|loser| !loser.is_comment) {
            self.add_stray(loser.text);
        }
    }

    /// Gives up the title, where no board follows to take it.
    pub fn drop_title(&mut self) {
        if let Some(title) = self.title.take().filter(|title| !title.is_comment) {
            self.add_stray(title.text);
        }
    }

    /// Whether its title stands below `place`.
    pub fn has_title_after(&self, place: Place) -> bool {
        self.title.as_ref().is_some_and(|title| Place::of(title.text) > place)
    }

    /// Takes over what was said above a header row that stood apart from its grid.
    pub fn inherit(&mut self, earlier: Self) {
        let later = std::mem::replace(self, earlier);
        (self.stars, self.size) = (self.stars.or(later.stars), later.size.or(self.size));
        self.markings.extend(later.markings);
        later.title.into_iter().for_each(|title| self.offer_title(title.text, title.rank, title.is_comment));
    }

    /// Forgets a heading that has done its job by announcing marks.
    pub fn forget_heading(&mut self) {
        self.title = None;
    }

    /// The note on the lines that are part of nothing.
    pub fn strays(&self) -> Option<Fault> {
        let (line, count) = self.strays?;
        let more =
            if count > 1 { format!(", like {}", counted(count - 1, "more line")) } else { String::new() };
        Some(Place::of(line).fault(format!("`{}` is no part of a board{more}", shown(line))))
    }

    /// Tells the board what was said of it. `ordinal` is its number in the file, from 1.
    pub fn apply(mut self, draft: &mut Draft, ordinal: usize) {
        draft.stars = draft.stars.or(self.stated_stars);
        if let Some((place, stars)) = self.stars {
            draft.refuse_stars(place, stars);
        }
        if let Some((line, [rows, columns])) = self.size {
            let place = Place::of(line);
            if draft.size() != Some(rows) && number(line) == Some(ordinal) {
                self.offer_title(line, Rank::Remark, false);
            } else if rows != columns && columns < 5 && !line.contains(['x', 'X', '×']) {
                draft.require_size(place, rows);
                (columns > 1).then(|| draft.refuse_stars(place, columns));
            } else {
                [rows, columns].into_iter().for_each(|stated| draft.require_size(place, stated));
            }
        }
        if draft.title.is_some() {
            self.drop_title();
        }
        draft.notes.extend(self.strays());
        let text = |title: Title| {
            if title.is_comment { title.text.into() } else { unquoted(title.text).into_owned() }
        };
        draft.title = draft.title.take().or(self.title.map(text));
        self.rule.into_iter().for_each(|rule| draft.name_rule(rule));
        self.markings.into_iter().for_each(|(role, place, marking)| marking.apply(role, place, draft));
    }
}

fn is_code(line: &str) -> bool {
    line.contains(" = ")
        || line.ends_with("()")
        || ["import ", "from ", "export ", "package ", "use ", "def ", "print("]
            .iter()
            .any(|word| line.starts_with(word))
}
