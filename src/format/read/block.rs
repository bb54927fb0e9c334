//! Rows that belong together: which lines join them, and the boards that they make.

use std::mem::take;

use super::collection::Collection;
use super::draft::Draft;
use super::grid::{self, MAX_LINES};
use super::lines::{self, MAX_LINE_BYTES, Shape};
use super::marks::{self, Marking};
use super::preface::Preface;
use super::readings::{self, ONE_LINE, TELLING_SIZE, is_telling};
use super::sheet;

/// So many lines on each side help to tell a row from a title.
const NEAR: usize = 3;

/// A long run of lines is read so many at a time. They are too many for one board.
const BATCH: usize = 128;

#[derive(Default)]
pub struct Block<'a> {
    pub lines: Vec<&'a str>,
    /// What was said above them.
    pub preface: Preface<'a>,
    has_gaps: bool,
}

impl<'a> Block<'a> {
    fn last(&self) -> Option<Shape<'a>> {
        self.lines.last().map(|line| Shape::of(line))
    }

    /// Whether it has too few rows for a board, so that more may follow a gap.
    pub fn is_short(&self) -> bool {
        let (height, width) = (self.lines.len(), self.last().map_or(0, |line| line.width()));
        (height..=MAX_LINES).contains(&width)
            && (width >= ONE_LINE || !Shape::of(self.lines[0]).is_board())
            && (height + 1 < width || readings::of_lines(&self.lines).is_err())
    }

    /// Whether `later`, which follows a gap, may hold more of its rows.
    pub fn goes_on_in(&self, later: &Self) -> bool {
        let Some((own, next)) = self.last().zip(later.last()) else { return false };
        // A long row may be a board by chance, so it takes a title to set one apart.
        let is_own_board = if next.width() < ONE_LINE { next.is_board() } else { later.preface.has_title() };
        let may_have_header =
            sheet::is_counting(self.lines[0]) || (self.lines.len() < own.width() && !own.is_board());
        let room = next.width() + usize::from(may_have_header);
        own.resembles(&next, 1)
            && own.names_cells() == next.names_cells()
            && self.lines.len() + later.lines.len() <= room
            && !is_own_board
    }

    pub fn append(&mut self, later: Self) {
        self.lines.extend(later.lines);
        self.preface.stars = self.preface.stars.or(later.preface.stars);
        self.has_gaps = true;
    }

    /// Takes off the first lines of a long run, if as many stay.
    pub fn split_off_start(&mut self) -> Option<Self> {
        (self.lines.len() >= 2 * BATCH).then(|| {
            let preface = take(&mut self.preface);
            self.preface.stars = preface.stars;
            Self { lines: self.lines.drain(..BATCH).collect(), preface, has_gaps: false }
        })
    }

    pub fn is_lone_header(&self) -> bool {
        matches!(self.lines[..], [header] if sheet::is_counting(header))
    }

    /// Whether `row` starts marks right below whole regions, or regions right below whole marks.
    pub fn ends_before(&self, row: &Shape) -> bool {
        self.lines.len() == row.width()
            && self.lines.iter().all(|line| Shape::of(line).is_marks() != row.is_marks())
    }

    /// Whether `line` is a row, of this block or of one that it starts. The text `rest` follows it.
    pub fn is_followed_by_row(&self, line: &Shape<'a>, is_adjacent: bool, rest: &'a str) -> bool {
        let previous = self.last();
        if self.lines.len() > MAX_LINES
            && previous.as_ref().is_some_and(|previous| line.resembles(previous, 0))
        {
            return true;
        }
        let unfinished = previous.filter(|previous| self.lines.len() < previous.width());
        if line.width() == 0 || (unfinished.is_none() && line.is_setting()) {
            return false;
        }
        if unfinished.as_ref().is_some_and(|previous| line.resembles(previous, 0)) || line.is_row_by_itself()
        {
            return true;
        }
        let above: Vec<Shape> = self.lines.iter().rev().take(NEAR).map(|line| Shape::of(line)).collect();
        let below = lines::of(rest).take(2 * NEAR).take_while(|line| line.len() <= MAX_LINE_BYTES);
        let below: Vec<Shape> = below
            .filter(|line| lines::has_content(line))
            .take(NEAR)
            .map(|line| Shape::of(lines::bare(line)))
            .collect();
        let is_wedged = unfinished.zip(below.first()).is_some_and(|(previous, next)| {
            is_adjacent
                && ((previous.resembles(next, 0) && !previous.is_board()) || previous.lists_cells_like(next))
        });
        is_wedged
            || above.iter().chain(&below).any(|other| line.is_row_near(other))
            || above.first().into_iter().chain(below.first()).any(|other| line.is_row_beside(other))
            || above.first().into_iter().chain(below.first()).any(|other| line.is_stump_of(other))
            || line.shares_labels(&above, &below)
    }

    /// Reads it as one board; failing that, as a board on each line; failing that, as one bad board.
    pub fn read_into(mut self, boards: &mut Collection) {
        let fault =
            match readings::of_lines(&self.lines).or_else(|fault| self.read_below_title().ok_or(fault)) {
                Ok(draft) => return boards.add(draft, self.preface),
                Err(fault) => fault,
            };
        let rows = readings::rows(&self.lines[..self.lines.len().min(MAX_LINES)]);
        if !grid::is_nearly_right(&rows)
            && let Some(drafts) = self.read_each_line()
        {
            let stars = self.preface.stars;
            for draft in drafts {
                boards.add(draft, take(&mut self.preface));
                self.preface.stars = stars;
            }
            return;
        }
        let is_drawn = marks::are_drawn(&rows) || marks::are_plain(&rows);
        boards.add_bad(Err(fault).into(), self.preface, Marking::grid(&rows), is_drawn);
    }

    /// The board, if the first line is a title that only looked like a row.
    fn read_below_title(&mut self) -> Option<Draft> {
        let (title, rows) = self.lines.split_first()?;
        let is_title =
            (TELLING_SIZE..=MAX_LINES).contains(&rows.len()) && Shape::of(title).is_foreign_to(rows);
        let draft = is_title.then(|| readings::of_lines(rows).ok())??;
        self.preface.add_text(title);
        Some(draft)
    }

    fn read_each_line(&self) -> Option<Vec<Draft>> {
        // Lines with gaps between them were joined only in the hope of a grid.
        let stood_apart = self.has_gaps && self.lines.len() < ONE_LINE - 1;
        let is_most = |count: usize| count * 2 > self.lines.len() || (stood_apart && count > 0);
        if !is_most(self.lines.iter().filter(|line| line.len() >= ONE_LINE).count()) {
            return None;
        }
        let drafts: Vec<Draft> = self.lines.iter().map(|line| readings::of_line(line).into()).collect();
        is_most(drafts.iter().filter(|draft| is_telling(draft)).count()).then_some(drafts)
    }
}
