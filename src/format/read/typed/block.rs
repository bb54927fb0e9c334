//! Tells which lines are the rows of one board, right or broken, or are each a board of their own.

use super::lines::{self, Line, Lines};
use crate::format::read::draft::{Draft, TELLING_SIZE, dimensions};
use crate::format::read::fault::Reading;
use crate::format::read::grid::cells::{self, Cells, MAX_LINE_BYTES, Separator};
use crate::format::read::grid::{self, MAX_LINES, ONE_LINE, codes, labels, records, sheet};
use crate::format::read::key::Key;
use crate::format::read::marks;

/// Some lines, what they read as, and what is left after them.
pub struct Block<'a> {
    pub lines: Vec<Line<'a>>,
    pub readings: Vec<Reading<Draft>>,
    pub rest: Lines<'a>,
}

/// Whether a lone line could be the one cell of a 1×1 board: it is short, or spelled with escapes.
fn may_be_label(text: &str) -> bool {
    text.len() < ONE_LINE || (text.contains("\\u{") && !text.contains(' '))
}

/// Reads lines as one board. Below `regions:` every cell is a label.
fn read(lines: &[Line], is_announced: bool) -> Reading<Draft> {
    let may_be_labels = is_announced && (lines.len() > 1 || may_be_label(lines[0].text));
    let rows = || {
        if let [only] = lines {
            vec![grid::Row { place: only.place, cells: Separator::Spaces.split(only.text) }]
        } else {
            grid::rows(lines)
        }
    };
    may_be_labels.then(|| labels::regions(&rows()).ok()).flatten().map_or_else(|| grid::of_lines(lines), Ok)
}

/// The rest of the paragraph, if it is a right board just as it stands; then even `#` or `[` may be a label.
pub fn whole<'a>(start: &Lines<'a>, is_announced: bool) -> Option<Block<'a>> {
    let is_row = |line: &Line| !lines::is_blank(line.text) && !lines::is_worded_comment(line.text);
    let lines: Vec<Line> = start.clone().take_while(is_row).take(MAX_LINES + 1).collect();
    let is_wrapped = |line: &Line| {
        line.text.trim_end_matches([',', ';']).ends_with([']', '}', ')'])
            && line.text.contains(['[', '{', '('])
            && line.text.contains([',', ' ', '"', '\''])
    };
    let draft = match lines[..] {
        [] => None,
        _ if lines.len() > MAX_LINES || lines.iter().any(|line| line.text.len() > MAX_LINE_BYTES) => None,
        _ if lines.iter().any(is_wrapped) => records::of_lines(&lines)?.ok(),
        [only] if !(marks::is_plain(only.text) || (is_announced && may_be_label(only.text))) => None,
        _ if lines.len() < TELLING_SIZE && lines.iter().all(|line| lines::is_comment(line.text)) => None,
        _ => read(&lines, is_announced).ok(),
    }?;
    let mut rest = start.clone();
    rest.nth(lines.len() - 1);
    Some(Block { lines, readings: vec![Ok(draft)], rest })
}

/// A line that may be a row, cut by its own likeliest separator.
struct Row<'a> {
    line: Line<'a>,
    separator: Separator,
    cells: Cells<'a>,
    /// A gap, a border or a comment stands above it.
    is_apart: bool,
    rest: Lines<'a>,
}

impl Row<'_> {
    fn resembles(&self, other: &Self, slack: usize) -> bool {
        self.separator == other.separator && self.cells.len().abs_diff(other.cells.len()) <= slack
    }

    /// Regions make runs of one label, which words and sentences seldom have.
    fn has_runs(&self) -> bool {
        self.cells.windows(2).filter(|pair| pair[0] == pair[1]).count() * 4 > self.cells.len()
    }

    fn is_marks(&self) -> bool {
        self.cells.iter().all(|cell| marks::drawn(cell).is_some())
    }

    fn lists_cells(&self) -> bool {
        records::listed(self.line.text).is_some()
    }

    /// Whether it is made of the labels of `rows`. A title is not, and a row brings one new label at most.
    fn belongs_with(&self, rows: &[Self]) -> bool {
        let is_known =
            |cell: &str| rows.iter().take(8).any(|row| row.cells.iter().take(64).any(|label| label == cell));
        let foreign: Vec<_> = self.cells.iter().take(64).filter(|cell| !is_known(cell)).collect();
        let (width, near) =
            (self.cells.len().min(64), |slack| rows.iter().take(2).any(|row| self.resembles(row, slack)));
        (width > 1 && self.is_marks() == rows.iter().all(Self::is_marks))
            && ((foreign.is_empty() && near(usize::MAX))
                || (foreign.len() * 2 < width && near(1))
                || (width > 2 && near(0) && foreign.iter().all(|cell| *cell == foreign[0])))
    }

    /// Whether it is part of a board, good or bad, whatever stands around it.
    fn is_row_by_itself(&self) -> bool {
        let (text, width) = (self.line.text, self.cells.len());
        let has_rows = |sign| {
            Some(text.split(sign).take(64).collect::<Vec<_>>())
                .is_some_and(|parts| parts.len() >= TELLING_SIZE && grid::are_rows(&parts))
        };
        let repeats_labels = || {
            (0..width.min(64)).filter(|&at| !self.cells[..at].contains(&self.cells[at])).count()
                <= width.isqrt() + 2
        };
        (width > 1 && self.is_marks())
            || (width > 2
                && self.separator != Separator::Nothing
                && (self.has_runs() || sheet::is_counting(text)))
            || (text.len() >= ONE_LINE && (self.has_runs() || ['/', '|', ','].into_iter().any(has_rows)))
            || (width >= ONE_LINE && repeats_labels())
            || codes::board(text, self.line.place).is_some()
            || lines::is_board(text)
    }
}

/// The lines from `start` on that could be rows of one grid. They go on past a gap only to complete it.
fn rows_ahead<'a>(start: &Lines<'a>) -> Vec<Row<'a>> {
    let (mut rest, mut rows, mut is_apart) = (start.clone(), Vec::<Row>::new(), false);
    for _ in 0..8 * MAX_LINES {
        let Some(Line { place, text }) =
            rest.next().filter(|line| line.text.len() <= MAX_LINE_BYTES && rows.len() <= MAX_LINES + 1)
        else {
            break;
        };
        let is_blank_row = text.starts_with("| ")
            && text.bytes().all(|byte| b"| ".contains(&byte))
            && !rest.rest.trim_start().starts_with("|-");
        if !is_blank_row && (lines::is_blank(text) || lines::is_decoration(text) || lines::is_comment(text)) {
            is_apart = true;
            continue;
        }
        let is_statement = lines::assignment(text).is_some_and(|(name, _)| Key::of(name) != Key::Other)
            || lines::is_stated(text)
            || text.ends_with(['[', '{'])
            || text.contains("[[");
        let (line, is_full) = (
            Line { place, text: lines::bare(text) },
            rows.last().is_some_and(|last| rows.len() > last.cells.len()),
        );
        let (separator, cells) =
            (Separator::of(line.text), cells::of(if is_blank_row { "" } else { line.text }));
        let row = Row { line, separator, cells, is_apart: std::mem::take(&mut is_apart), rest: rest.clone() };
        let has_other_rows = |own: &Row| {
            grid::are_rows(&own.cells)
                && rows.last().is_some_and(|last| !row.cells.iter().any(|cell| last.cells.contains(cell)))
        };
        // Only a long row may be a board by chance.
        let is_own =
            |row: &Row| row.cells.len() < ONE_LINE && (lines::is_board(row.line.text) || has_other_rows(row));
        let goes_on = |last: &Row| {
            (!is_full && row.resembles(last, 1) && !is_own(&row) && !is_own(last))
                || row.line.text.starts_with('|') && last.line.text.starts_with('|')
        };
        if rows.last().is_some_and(|last| is_statement || (row.is_apart && !goes_on(last))) {
            break;
        }
        rows.push(row);
    }
    rows
}

fn lines_of<'a>(rows: &[Row<'a>]) -> Vec<Line<'a>> {
    rows.iter().map(|row| row.line).collect()
}

/// Whether the first `count` rows could be all of a grid: it does not end among rows that a gap set apart.
fn may_end_at(rows: &[Row], count: usize) -> bool {
    rows.get(count).is_none_or(|next| next.is_apart || !next.resembles(&rows[count - 1], 1))
        || rows[1..count].iter().all(|row| !row.is_apart)
}

/// The right grid that the rows start with, and how many it takes. None is left over below it.
fn right_grid(rows: &[Row], is_announced: bool) -> Option<(usize, Draft)> {
    let width = rows.first()?.cells.len();
    let ends = [
        1 + rows[1..].iter().take_while(|row| !row.is_apart).count(),
        rows.len(),
        rows.iter().take_while(|row| row.lists_cells()).count(),
    ];
    let mut counts: Vec<usize> = ends.into_iter().chain((width.saturating_sub(2)..width + 3).rev()).collect();
    counts.retain(|&count| (2..=rows.len()).contains(&count) && may_end_at(rows, count));
    let stands_alone = |row: &Row| rows_ahead(&row.rest).first().is_none_or(|next| !next.resembles(row, 0));
    let is_last = |count: usize| {
        rows.get(count).is_none_or(|next| {
            (next.is_apart && !(rows[count - 1].is_apart && stands_alone(next)))
                || dimensions(next.line.text).is_some()
                || !next.belongs_with(&rows[..count])
        })
    };
    // Any two lines of two words may make a board by chance.
    let is_believed = |draft: &Draft| {
        draft.is_telling()
            || is_announced
            || (draft.size == width && draft.labels.iter().all(|label| label.chars().count() == 1))
    };
    let is_new = |&(at, count): &(usize, &usize)| !counts[..at].contains(count) && is_last(*count);
    counts.iter().enumerate().filter(is_new).find_map(|(_, &count)| {
        Some((count, read(&lines_of(&rows[..count]), is_announced).ok().filter(is_believed)?))
    })
}

/// How many of the rows look like one broken grid, or like a board on each line.
fn alike(rows: &[Row]) -> usize {
    let joins = |at: usize| {
        let (last, row) = (&rows[at - 1], &rows[at]);
        let is_wedged = || {
            rows.get(at + 1)
                .is_some_and(|next| !next.is_apart && last.resembles(next, 0) && at < last.cells.len())
                && !lines::is_board(last.line.text)
        };
        let starts_marks = at == last.cells.len() && row.is_marks() && !last.is_marks();
        !starts_marks
            && (((row.resembles(last, 0) || row.resembles(&rows[0], 0)) && row.cells.len() > 1)
                || (sheet::is_counting(last.line.text) && row.resembles(last, 1))
                || row.belongs_with(&rows[..at])
                || (row.lists_cells() && last.lists_cells())
                || is_wedged()
                || (row.is_row_by_itself() && last.is_row_by_itself())
                || (at == 1 && last.belongs_with(&rows[1..])))
    };
    let count = 1 + (1..rows.len()).take_while(|&at| joins(at)).count();
    // Rows after a gap complete a grid only if they leave none over.
    let room = rows[count - 1].cells.len().max(1) + usize::from(sheet::is_counting(rows[0].line.text));
    let fits =
        |&end: &usize| rows[1..end].iter().all(|row| !row.is_apart) || (end <= room && may_end_at(rows, end));
    (1..=count).rev().find(|&end| (end == count || rows[end].is_apart) && fits(&end)).unwrap_or(1)
}

/// The block that starts at `start`, or `None` if that line is a title or some other text.
pub fn at<'a>(start: &Lines<'a>, is_announced: bool) -> Option<Block<'a>> {
    let first = start.clone().next()?;
    let block = |rows: &[Row<'a>], readings| {
        Some(Block { lines: lines_of(rows), readings, rest: rows[rows.len() - 1].rest.clone() })
    };
    if let Some(reading) = codes::board(lines::bare(first.text), first.place) {
        let mut rest = start.clone();
        return Some(Block { lines: Vec::from_iter(rest.next()), readings: vec![reading], rest });
    }
    let stated = dimensions(lines::unwrapped(first.text));
    let rows =
        if stated.as_ref().is_some_and(|numbers| numbers.len() < 3) { Vec::new() } else { rows_ahead(start) };
    if let Some((count, draft)) = right_grid(&rows, is_announced) {
        return block(&rows[..count], vec![Ok(draft)]);
    }
    let is_title = |(count, _)| {
        rows[1].is_apart || rows[1].line.text.contains(':') || !rows[0].belongs_with(&rows[1..=count])
    };
    if rows.is_empty() || stated.is_some() {
        return None;
    }
    let mut count = alike(&rows);
    let is_above_boards = || {
        lines::is_board(rows[1].line.text) && !rows[0].is_row_by_itself() && !rows[0].belongs_with(&rows[1..])
    };
    if count > 1 && (is_above_boards() || right_grid(&rows[1..], is_announced).is_some_and(is_title)) {
        count = 1;
    }
    let (rows, lines) = (&rows[..count], lines_of(&rows[..count]));
    let each: Vec<_> = lines.iter().map(|&line| grid::of_line(line)).collect();
    let right = each.iter().filter(|reading| reading.as_ref().is_ok_and(Draft::is_telling)).count();
    let may_be_grid = count.abs_diff(rows[0].cells.len()) <= 2 && count > 2;
    if right > 0 && (!may_be_grid || (right * 2 > count && !labels::is_nearly_right(&grid::rows(&lines)))) {
        let together = 1 + rows[1..].iter().take_while(|row| !row.is_apart).count();
        let sized = |reading: Reading<Draft>| {
            reading.and_then(|draft| {
                if draft.is_telling() {
                    Ok(draft)
                } else {
                    Err(draft.place.fault("this line is too short for a board like those beside it"))
                }
            })
        };
        return block(&rows[..together], each.into_iter().take(together).map(sized).collect());
    }
    let is_square = rows[0].cells.len().max(count) >= TELLING_SIZE
        && may_be_grid
        && rows.iter().all(|row| row.resembles(&rows[0], 1));
    let is_broken = is_square
        || rows.iter().any(|row| row.is_row_by_itself() || (count > 1 && row.has_runs()))
        || records::of_lines(&lines).is_some();
    is_broken.then(|| block(rows, vec![grid::of_lines(&lines)]))?
}
