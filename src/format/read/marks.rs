//! Pieces and blocked cells, drawn as a grid or listed by number.

use super::draft::dimensions;
use super::fault::{Fault, Place, Reading};
use super::grid::cells::{self, MAX_CELLS, MAX_LINE_BYTES};
use super::grid::{self, MAX_LINES, Row, records};
use super::key::Role;
use super::typed::{Line, literal};
use super::value::Value;
use crate::board::{Board, Cell};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Empty,
    Piece,
    Cross,
}

/// A mark as people draw it.
pub fn drawn(cell: &str) -> Option<Mark> {
    match cell {
        "." | "·" | "_" | "-" | "" => Some(Mark::Empty),
        "Q" | "q" | "K" | "*" | "★" | "♛" | "♕" | "♚" | "♔" | "👑" | "queen" | "star" => {
            Some(Mark::Piece)
        }
        "x" | "X" | "×" | "cross" | "blocked" => Some(Mark::Cross),
        _ => None,
    }
}

/// A mark as a program stores it. These are as likely to be labels, so they count only where marks are due.
pub fn stored(cell: &str) -> Option<Mark> {
    match cell {
        "0" | "0.0" | "false" | "False" | "FALSE" | "null" | "None" | "no" | "empty" => Some(Mark::Empty),
        "1" | "1.0" | "true" | "True" | "TRUE" | "yes" => Some(Mark::Piece),
        "#" => Some(Mark::Cross),
        _ => drawn(cell),
    }
}

/// Whether `cell` is one of the three marks that are never taken for labels.
pub fn is_plain(cell: &str) -> bool {
    matches!(cell, "." | "Q" | "x")
}

/// Cells as a file writes them, before it is known what board they lie on.
#[derive(Clone, PartialEq)]
pub enum Marking {
    /// A square of marks, row by row.
    Grid(Vec<Mark>),
    /// Pairs of a row and a column, in that order for sure if they had keys; or each row's several columns.
    Lists {
        lists: Vec<Vec<usize>>,
        had_keys: bool,
    },
    /// Each row's column, or cell numbers.
    Numbers(Vec<usize>),
    Unknown,
}

impl Marking {
    pub fn of(value: &Value) -> Self {
        let value = value.content();
        let items = if value.is_map() { std::slice::from_ref(value) } else { value.items() };
        if let Some(text) = value.text() {
            return Self::of_text(text).unwrap_or(Self::Unknown);
        }
        let numbers =
            |list: &[Value]| list.iter().take(MAX_CELLS).map(Value::number).collect::<Option<Vec<_>>>();
        let list = |item: &Value| match item.text() {
            Some(text) => cells::numbers(text).filter(|numbers| numbers.len() > 1),
            None => records::pair(item)
                .map(Vec::from)
                .or_else(|| numbers(item.items()).filter(|numbers| !numbers.is_empty())),
        };
        // `[[0, 1], [1, 0]]` is two cells.
        let grid = Self::of_rows(&grid::rows_of(value).unwrap_or_default())
            .filter(|_| items.len() > 2 || items[0].text().is_some());
        let flat = || {
            Self::of_rows(
                &grid::folded(&grid::words(value).filter(|words| words.len() > 1)?, value.place).ok()?,
            )
        };
        let lists = || items.iter().take(MAX_CELLS).map(list).collect::<Option<_>>();
        let had_keys = items.iter().any(Value::is_map);
        (grid.or_else(flat).or_else(|| numbers(items).map(Self::Numbers)))
            .or_else(|| Some(Self::Lists { lists: lists()?, had_keys }))
            .unwrap_or(Self::Unknown)
    }

    fn of_text(text: &str) -> Option<Self> {
        if text.len() > MAX_LINE_BYTES {
            return None;
        }
        if text.starts_with(['[', '{'])
            && let Ok(found) = literal::parse(text, Place(0), false)
            && let ([list], "") = (&found.values[..], found.rest)
        {
            return Some(Self::of(list));
        }
        let line = |text| Line { place: Place(0), text };
        let lines: Vec<Line> = text.split(['\n', '/']).map(str::trim).take(MAX_LINES).map(line).collect();
        let below_size = || dimensions(lines[0].text).and_then(|_| Self::of_rows(&grid::rows(&lines[1..])));
        let flat = || Self::of_rows(&grid::folded(&cells::of(text), Place(0)).ok()?);
        // Two lines of two numbers are two cells.
        let drawn = Self::of_rows(&grid::rows(&lines)).or_else(below_size).or_else(flat);
        drawn.filter(|grid| grid.size() != Some(2) || cells::numbers(text).is_none()).or_else(|| {
            let numbers = cells::numbers(text)?;
            let are_pairs = text.contains(['(', '['])
                || [text.matches(',').count(), text.lines().count()].contains(&(numbers.len() / 2));
            Some(match are_pairs && numbers.len() % 2 == 0 {
                true => Self::Lists { lists: numbers.chunks(2).map(Vec::from).collect(), had_keys: false },
                false => Self::Numbers(numbers),
            })
        })
    }

    /// The marks, if `rows` are a square of them.
    pub fn of_rows(rows: &[Row]) -> Option<Self> {
        let is_square = !rows.is_empty() && rows.iter().all(|row| row.cells.len() == rows.len());
        is_square.then(|| grid::cells_of(rows).map(stored).collect::<Option<_>>())?.map(Self::Grid)
    }

    /// The side of its grid, if it is one.
    pub fn size(&self) -> Option<usize> {
        if let Self::Grid(marks) = self { Some(marks.len().isqrt()) } else { None }
    }

    /// The number of pieces, if it is a grid that has no more than a solution with some number of stars.
    pub fn placed(&self) -> Option<usize> {
        let (Self::Grid(marks), Some(size @ 3..)) = (self, self.size()) else { return None };
        let pieces = marks.iter().filter(|&&mark| mark == Mark::Piece).count();
        (pieces <= size || (pieces % size == 0 && 4 * pieces <= size * size)).then_some(pieces)
    }

    /// Whether it could be meant as cells of a board of this size.
    pub fn may_lie_on(&self, size: usize) -> bool {
        match self {
            Self::Grid(marks) => marks.len() >= 9,
            Self::Lists { lists, .. } => {
                lists.iter().all(|pair| pair.len() == 2 && pair[0].max(pair[1]) <= size)
            }
            Self::Numbers(numbers) => {
                numbers.len() > 1 && numbers.iter().all(|&number| number <= size * size)
            }
            Self::Unknown => false,
        }
    }

    /// The notations in which the numbers name cells of `board`, the usual one first.
    fn notations(&self, role: Role, board: &Board) -> Vec<Notation> {
        let (size, stars) = (board.size(), board.stars());
        let mut notations = Vec::new();
        let mut offer = |words, cells: &dyn Fn(usize) -> Option<Vec<Cell>>| {
            let fits = |cells: &Vec<Cell>| cells.iter().all(|cell| cell.row.max(cell.column) < size);
            let placements: Vec<_> = [0, 1].into_iter().filter_map(cells).filter(fits).collect();
            notations.extend((!placements.is_empty()).then_some(Notation { words, placements }));
        };
        let (numbers, lists, had_keys) = match self {
            Self::Numbers(numbers) => (numbers.clone(), &[][..], false),
            Self::Lists { lists, had_keys } => (lists.concat(), &lists[..], *had_keys),
            _ => return Vec::new(),
        };
        let less =
            |base: usize| numbers.iter().map(|number| number.checked_sub(base)).collect::<Option<Vec<_>>>();
        if !lists.is_empty() && lists.iter().all(|list| list.len() == 2) {
            offer("as (row, column)", &|base| {
                Some(less(base)?.chunks(2).map(|pair| Cell::new(pair[0], pair[1])).collect())
            });
            if !had_keys {
                offer("as (column, row)", &|base| {
                    Some(less(base)?.chunks(2).map(|pair| Cell::new(pair[1], pair[0])).collect())
                });
            }
        }
        let is_by_line = lists.iter().all(|list| list.len() == stars) && !had_keys;
        if is_by_line && role != Role::Blocked && numbers.len() == board.pieces() {
            let along = |base, cell: fn(usize, usize) -> Cell| {
                Some((0..).zip(less(base)?).map(|(at, number)| cell(at / stars, number)).collect())
            };
            offer("as each row's column", &|base| along(base, Cell::new));
            offer("as each column's row", &|base| along(base, |column, row| Cell::new(row, column)));
        }
        if lists.is_empty() {
            offer("as cell numbers", &|base| {
                Some(less(base)?.iter().map(|at| Cell::new(at / size, at % size)).collect())
            });
        }
        notations
    }

    /// The pieces and the crosses, and the words for the notation if it is not the usual one.
    fn cells(&self, role: Role, board: &Board) -> Result<([Vec<Cell>; 2], Option<&'static str>), String> {
        let size = board.size();
        match (self, self.size()) {
            (Self::Grid(marks), Some(own)) if own == size => {
                let holding = |wanted| {
                    board
                        .cells()
                        .zip(marks)
                        .filter_map(|(cell, &mark)| (mark == wanted).then_some(cell))
                        .collect()
                };
                return Ok(([Mark::Piece, Mark::Cross].map(holding), None));
            }
            (_, Some(own)) => return Err(format!("expected {size}×{size} marks, found {own}×{own}")),
            (Self::Unknown, _) => {
                return Err("expected a grid of `.`, `Q` and `x`, or a list of cells".into());
            }
            _ => {}
        }
        let notations = self.notations(role, board);
        let usual = &notations.first().ok_or("some of these cells are off the board")?.placements;
        let is_claim = role == Role::Solution || (role == Role::Pieces && usual[0].len() >= board.pieces());
        if !is_claim && usual[0] != usual[usual.len() - 1] {
            return Err(
                "these cells may count from 0 or from 1; draw them as a grid of `.`, `Q` and `x`".into()
            );
        }
        let mut right = notations.iter().enumerate().filter(|_| is_claim).filter_map(|(rank, notation)| {
            let cells = notation.placements.iter().find(|cells| board.flaw(cells).is_none())?;
            Some((cells, (rank > 0).then_some(notation.words)))
        });
        let (cells, words) = right.next().unwrap_or((&usual[0], None));
        Ok(([cells.clone(), Vec::new()], words))
    }
}

/// One way to take numbers for cells, with what that gives when they count from 0 and from 1.
struct Notation {
    words: &'static str,
    placements: Vec<Vec<Cell>>,
}

/// The marks that are not on the board itself.
#[derive(Default)]
pub struct Marks {
    pub pieces: Vec<Cell>,
    pub crosses: Vec<Cell>,
    pub claimed: Option<Vec<Cell>>,
}

impl Marks {
    /// Turns the markings into cells, and puts the given and blocked ones on `board` unless they stay `apart`.
    pub fn settle(
        markings: Vec<(Role, Place, Marking)>,
        board: &mut Board,
        apart: bool,
        mut note: impl FnMut(Fault),
    ) -> Reading<Self> {
        let mut marks = Self::default();
        for (role, place, marking) in markings {
            let ([mut pieces, mut crosses], notation) = match marking.cells(role, board) {
                Ok(found) => found,
                // The count does not depend on a solution.
                Err(cause) if role == Role::Solution => {
                    note(place.fault(format!("this solution is left out: {cause}")));
                    continue;
                }
                Err(cause) => return Err(place.fault(cause)),
            };
            notation.into_iter().for_each(|words| {
                note(place.fault(format!("this solution is read {words}, which makes it right")))
            });
            match role {
                Role::Blocked => crosses.append(&mut pieces),
                // Star Battle answers write a star as `x`.
                Role::Solution if pieces.is_empty() && crosses.len() <= board.pieces() + 1 => {
                    pieces.append(&mut crosses)
                }
                Role::Solution => crosses.clear(),
                Role::Given | Role::Pieces => {}
            }
            pieces.sort_unstable();
            let is_claim =
                role == Role::Solution || (role == Role::Pieces && !apart && pieces.len() >= board.pieces());
            if is_claim && !pieces.is_empty() {
                if *marks.claimed.get_or_insert_with(|| pieces.clone()) != pieces {
                    note(place.fault("this further solution is left out"));
                }
                pieces.clear();
            }
            if apart {
                marks.pieces.extend(pieces);
                marks.crosses.extend(crosses);
            } else {
                let marked = crosses.into_iter().try_for_each(|cell| board.block(cell));
                let marked = marked.and_then(|()| pieces.into_iter().try_for_each(|cell| board.give(cell)));
                marked.map_err(|error| place.fault(error.to_string()))?;
            }
        }
        Ok(marks)
    }
}
