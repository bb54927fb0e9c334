//! Pieces and blocked cells, drawn as a grid or listed by number.

use super::draft::dimensions;
use super::fault::{Fault, Place, Reading};
use super::grid::cells::{self, MAX_CELLS, MAX_LINE_BYTES};
use super::grid::{self, MAX_LINES, Row, records};
use super::key::{Key, Role};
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
        "Q" | "q" | "K" | "*" | "★" | "♛" | "♕" | "♚" | "♔" | "👑" => Some(Mark::Piece),
        "x" | "X" | "×" => Some(Mark::Cross),
        _ if is_one_of(cell, &["queen", "star"]) => Some(Mark::Piece),
        _ => is_one_of(cell, &["cross", "blocked"]).then_some(Mark::Cross),
    }
}

pub fn is_one_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A mark as a program stores it. These are as likely to be labels, so they count only where marks are due.
pub fn stored(cell: &str) -> Option<Mark> {
    match cell {
        "#" => Some(Mark::Cross),
        _ if is_one_of(cell, &["0", "0.0", "false", "null", "none", "no", "empty"]) => Some(Mark::Empty),
        _ if is_one_of(cell, &["1", "1.0", "true", "yes"]) => Some(Mark::Piece),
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
    /// Pairs of a row and a column, in that order for sure if they had keys; or each row's columns, if any.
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
        let mut inner =
            value.members().iter().take(16).filter(|(key, own)| own.text().is_none() || key.is_empty());
        if let (Some((key, only)), None) = (inner.next(), inner.next())
            && records::pair(value).is_none()
        {
            // A map may only wrap the cells, as `<given><queen row="1" col="2"/></given>` does. Under a row's
            // number stand columns.
            return match (Key::of(key), Self::of(only)) {
                (_, Self::Numbers(_)) if key.starts_with("row") || key.starts_with(char::is_numeric) => {
                    Self::Unknown
                }
                (Key::Other | Key::Stars | Key::Marks(Role::Pieces), marking) => marking,
                _ => Self::Unknown,
            };
        }
        match (value.members(), value.items()) {
            // The only one of the `solutions`.
            (_, [only]) if only.items().len() > 2 => return Self::of(only),
            // Each region's piece.
            (members, _)
                if value.is_map()
                    && (members.is_empty() || members.len() > 3)
                    && members.iter().all(|(_, cell)| records::pair(cell).is_some()) =>
            {
                return Self::of(
                    &value.place.list(members.iter().take(MAX_CELLS).map(|(_, cell)| cell.clone())),
                );
            }
            _ => {}
        }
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
                .or_else(|| numbers(item.items()).filter(|_| !item.is_map())),
        };
        // A row without a piece has `-1` or a null.
        let column = |item: &Value| match item.text()? {
            "" | "-1" => Some(Vec::new()),
            _ => Some(vec![item.number()?]),
        };
        // `[[0, 1], [1, 0]]` is two cells.
        let grid = Self::of_rows(&grid::rows_of(value).unwrap_or_default()).filter(|_| {
            items.len() > 2 || items[0].text().is_some_and(|row| items.len() > 1 || drawn(row).is_some())
        });
        let flat = || {
            Self::of_rows(
                &grid::folded(&grid::words(value).filter(|words| words.len() > 1)?, value.place).ok()?,
            )
        };
        let all = |of: &dyn Fn(&Value) -> Option<Vec<usize>>| {
            items.iter().take(MAX_CELLS).map(of).collect::<Option<_>>()
        };
        let had_keys = items.iter().any(Value::is_map);
        (grid.or_else(flat).or_else(|| numbers(items).map(Self::Numbers)))
            .or_else(|| Some(Self::Lists { lists: all(&list).or_else(|| all(&column))?, had_keys }))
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
        // YAML runs bare rows together.
        let count = text.split(' ').count();
        let is_folded = count > 2 && text.split(' ').all(|row| row.len() == count);
        let line = |text| Line { place: Place(0), text };
        let lines: Vec<Line> = text
            .split(if is_folded { &[' '][..] } else { &['\n', '/'] })
            .map(str::trim)
            .take(MAX_LINES)
            .map(line)
            .collect();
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

    /// Whether it is cells, and not what a program starts an array with, such as `{0}` or `[-1, -1, -1]`.
    pub fn names_cells(&self) -> bool {
        match self {
            Self::Grid(marks) => marks.len() > 1 && marks.iter().any(|&mark| mark != Mark::Empty),
            Self::Lists { lists, .. } => lists.concat().len() > 1,
            Self::Numbers(numbers) => {
                matches!(numbers[..], [(1..)]) || numbers.iter().any(|&number| number != numbers[0])
            }
            Self::Unknown => false,
        }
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
    fn notations(&self, role: Role, base: Option<usize>, board: &Board) -> Vec<Notation> {
        let (size, stars) = (board.size(), board.stars());
        let mut notations = Vec::new();
        let mut offer = |words, cells: &dyn Fn(usize) -> Option<Vec<Cell>>| {
            let fits = |cells: &Vec<Cell>| cells.iter().all(|cell| cell.row.max(cell.column) < size);
            let mut placements: Vec<_> = [0, 1].into_iter().filter_map(cells).filter(fits).collect();
            if let (Some(base), 2) = (base, placements.len()) {
                placements.remove(1 - base);
            }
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
        // The line that each number is for. A solution may stop short, or leave lines empty.
        let is_short = role == Role::Solution && numbers.iter().all(|&number| number <= size);
        let lines: Vec<usize> = match lists.len() {
            0 if numbers.len() == board.pieces() || (is_short && stars == 1) => {
                (0..numbers.len()).map(|at| at / stars).collect()
            }
            count if count == size && lists.iter().all(|list| list.len() <= stars) => {
                (0..).zip(lists).flat_map(|(line, list)| std::iter::repeat_n(line, list.len())).collect()
            }
            _ => Vec::new(),
        };
        if lines.len() == numbers.len() && !had_keys && role != Role::Blocked {
            let along = |base, cell: fn(usize, usize) -> Cell| {
                Some(lines.iter().zip(less(base)?).map(|(&line, number)| cell(line, number)).collect())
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
    fn cells(
        &self,
        role: Role,
        base: Option<usize>,
        board: &Board,
    ) -> Result<([Vec<Cell>; 2], Option<&'static str>), String> {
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
        let notations = self.notations(role, base, board);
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
        base: Option<usize>,
        board: &mut Board,
        apart: bool,
        mut note: impl FnMut(Fault),
    ) -> Reading<Self> {
        let mut marks = Self::default();
        for (role, place, marking) in markings {
            let ([mut pieces, mut crosses], notation) = match marking.cells(role, base, board) {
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
                Role::Given if pieces.is_empty() && (1..=board.pieces()).contains(&crosses.len()) => {
                    note(place.fault("`x` is read as a given piece; blocked cells go under `blocked`"));
                    pieces.append(&mut crosses)
                }
                Role::Pieces if pieces.is_empty() && board.size() > 3 && board.flaw(&crosses).is_none() => {
                    note(place.fault("these crosses are read as blocked cells, though they make a solution; a piece is `Q`"))
                }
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
