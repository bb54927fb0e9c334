//! Pieces and blocked cells, drawn as a grid or listed by number.

use super::draft::Draft;
use super::fault::{Place, Reading};
use super::grid::{self, Row};
use super::lists;
use crate::board::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Empty,
    Piece,
    Blocked,
}

fn drawn(cell: &str) -> Option<Mark> {
    match cell {
        "." | "·" | "_" | "-" | "" => Some(Mark::Empty),
        "Q" | "q" | "K" | "*" | "★" | "♛" | "♕" | "♚" | "♔" | "👑" => Some(Mark::Piece),
        "x" | "X" | "×" => Some(Mark::Blocked),
        _ => None,
    }
}

/// A mark as a program stores it. These are as likely to be labels, so they count only beside a board.
fn stored(cell: &str) -> Option<Mark> {
    match cell {
        "0" | "0.0" | "false" | "False" | "FALSE" | "null" | "None" => Some(Mark::Empty),
        "1" | "1.0" | "true" | "True" | "TRUE" => Some(Mark::Piece),
        _ => drawn(cell),
    }
}

/// Whether `cell` is one of the three marks that are never taken for labels.
pub fn is_plain(cell: &str) -> bool {
    matches!(cell, "." | "Q" | "x")
}

pub fn is_drawn(cell: &str) -> bool {
    drawn(cell).is_some()
}

fn cells<'a>(rows: &'a [Row]) -> impl Iterator<Item = &'a str> {
    rows.iter().flat_map(|row| &row.cells).map(AsRef::as_ref)
}

pub fn are_plain(rows: &[Row]) -> bool {
    cells(rows).all(is_plain)
}

pub fn are_drawn(rows: &[Row]) -> bool {
    cells(rows).all(is_drawn) && cells(rows).any(|cell| !cell.is_empty() && drawn(cell) == Some(Mark::Empty))
}

/// The board that a square grid of marks shows.
pub fn chessboard(rows: &[Row]) -> Draft {
    let place = rows[0].place;
    let mut draft = Draft::empty(place, rows.len());
    let (pieces, blocked) = (holding(rows, Mark::Piece), holding(rows, Mark::Blocked));
    if pieces.is_empty() && cells(rows).any(|cell| cell == "X") {
        draft.notes.push(place.fault("`X` is read as a blocked cell; a piece is `Q`"));
    }
    draft.mark(place, pieces, blocked);
    draft
}

fn holding(rows: &[Row], mark: Mark) -> Vec<Cell> {
    let size = rows.len();
    let marked = cells(rows).enumerate().filter(|(_, cell)| stored(cell) == Some(mark));
    marked.map(|(index, _)| Cell::new(index / size, index % size)).collect()
}

/// What a file says that some cells are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The count does not depend on a solution, so one that does not read is only noted.
    Solution,
    Pieces,
    Blocked,
}

/// Cells of a board whose size may not be known yet.
pub enum Marking {
    Grid {
        size: usize,
        pieces: Vec<Cell>,
        blocked: Vec<Cell>,
    },
    /// Rows and columns, from 0 or from 1.
    Pairs(Vec<[usize; 2]>),
    /// Each row's column, or cell numbers, from 0 or from 1.
    Numbers(Vec<usize>),
    Unknown,
}

impl Marking {
    /// Cells written as `(1,2) (3,4)` or `1,2 3,4`, or numbers written as `2 4 1 3` or `2, 4, 1, 3`.
    pub fn listed(text: &str) -> Self {
        let Some(numbers) = lists::numbers(text) else { return Self::Unknown };
        let are_pairs =
            text.contains('(') || text.contains("[[") || 2 * text.matches(',').count() == numbers.len();
        match numbers.as_chunks() {
            (pairs, []) if are_pairs => Self::Pairs(pairs.to_vec()),
            _ => Self::Numbers(numbers),
        }
    }

    /// The marks, if `rows` are a square of them.
    pub fn grid(rows: &[Row]) -> Option<Self> {
        let are_marks = !rows.is_empty() && cells(rows).all(|cell| stored(cell).is_some());
        (are_marks && grid::require_square(rows).is_ok()).then(|| Self::Grid {
            size: rows.len(),
            pieces: holding(rows, Mark::Piece),
            blocked: holding(rows, Mark::Blocked),
        })
    }

    /// Whether it is a grid that could be a placement on a board of `size`, and is no board with regions.
    pub fn is_placement(&self, size: usize) -> bool {
        matches!(self, Self::Grid { size: own, pieces, .. } if *own == size && size > 2 && pieces.len() <= size)
    }

    /// Puts the marks on a board.
    pub fn apply(self, role: Role, place: Place, draft: &mut Draft) {
        let Some(size) = draft.size() else { return };
        match (self.resolve(size, place), role) {
            (Ok((cells, crossed)), Role::Blocked) => draft.mark(place, Vec::new(), [cells, crossed].concat()),
            (Ok((pieces, blocked)), _) => draft.mark(place, pieces, blocked),
            (Err(fault), Role::Solution) => {
                draft.notes.push(place.fault(format!("this solution is left out: {}", fault.cause)));
            }
            (Err(fault), _) => draft.refuse(fault),
        }
    }

    fn resolve(self, size: usize, place: Place) -> Reading<(Vec<Cell>, Vec<Cell>)> {
        let cells = match self {
            Self::Grid { size: own, pieces, blocked } if own == size => return Ok((pieces, blocked)),
            Self::Grid { size: own, .. } => {
                return Err(place.fault(format!("expected {size}×{size} marks, found {own}×{own}")));
            }
            Self::Pairs(pairs) => {
                let base = base(pairs.as_flattened(), size, place)?;
                pairs.iter().map(|[row, column]| Cell::new(row - base, column - base)).collect()
            }
            Self::Numbers(columns)
                if columns.len() == size && columns.iter().all(|&column| column <= size) =>
            {
                let base = base(&columns, size, place)?;
                columns.iter().enumerate().map(|(row, column)| Cell::new(row, column - base)).collect()
            }
            Self::Numbers(numbers) => {
                let base = base(&numbers, size * size, place)?;
                numbers
                    .iter()
                    .map(|number| Cell::new((number - base) / size, (number - base) % size))
                    .collect()
            }
            Self::Unknown => {
                return Err(place.fault("expected a grid of `.`, `Q` and `x`, or a list of cells"));
            }
        };
        Ok((cells, Vec::new()))
    }
}

/// Whether `numbers`, which choose among `count` things, count from 0 or from 1.
fn base(numbers: &[usize], count: usize, place: Place) -> Reading<usize> {
    let fit = |base: usize| numbers.iter().all(|number| (base..base + count).contains(number));
    match (fit(0), fit(1)) {
        (true, true) if !numbers.is_empty() => {
            Err(place
                .fault("these cells may count from 0 or from 1; draw them as a grid of `.`, `Q` and `x`"))
        }
        (true, _) => Ok(0),
        (_, true) => Ok(1),
        _ => Err(place.fault("some of these cells are off the board")),
    }
}
