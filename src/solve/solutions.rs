//! The solutions as a stream, and whether there is exactly one.

use super::Order;
use super::kings::KingSearch;
use super::queens::QueenSearch;
use super::stars::StarSearch;
use crate::board::{Board, Cell};
use crate::logic::Obstruction;
use crate::stop::Stop;

/// The search ended on its [`Stop`], so there may be more solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped")]
pub struct Stopped;

/// The iterator of [`solutions`].
#[derive(Debug)]
pub struct Solutions {
    search: Option<AnySearch>,
    stop: Stop,
}

#[derive(Debug)]
enum AnySearch {
    Queens(Box<QueenSearch>),
    Stars(Box<StarSearch>),
    Kings(KingSearch),
}

/// Every solution once, in bounded memory and in the same sequence on every run.
///
/// If `stop` ends the search, the last item is `Err(Stopped)`.
pub fn solutions(board: &Board, order: Order, stop: &Stop) -> Solutions {
    let search = || match board.geometry().per_group {
        None => AnySearch::Kings(KingSearch::new(board)),
        Some(1) => AnySearch::Queens(Box::new(QueenSearch::new(board, order))),
        Some(_) => AnySearch::Stars(Box::new(StarSearch::new(board, order))),
    };
    Solutions { search: board.obstruction_of_size().is_none().then(search), stop: stop.clone() }
}

impl Iterator for Solutions {
    type Item = Result<Vec<Cell>, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = match self.search.as_mut()? {
            AnySearch::Queens(search) => search.next(&self.stop),
            AnySearch::Stars(search) => search.next(&self.stop),
            AnySearch::Kings(search) => search.next(&self.stop),
        };
        if found.is_err() {
            self.search = None;
        }
        found.transpose()
    }
}

/// Whether a board has no solution, one or several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is none; with a short reason where one is known.
    None(Option<Obstruction>),
    /// This is the only one.
    Unique(Vec<Cell>),
    /// Two of them.
    Several([Vec<Cell>; 2]),
    /// The search was stopped, perhaps after a first solution.
    Unknown(Option<Vec<Cell>>),
}

/// Searches as far as the second solution.
pub fn verdict(board: &Board, stop: &Stop) -> Verdict {
    let mut found = solutions(board, Order::Tightest, stop);
    match (found.next(), found.next()) {
        (None, _) => Verdict::None(board.obstruction()),
        (Some(Err(Stopped)), _) => Verdict::Unknown(None),
        (Some(Ok(only)), None) => Verdict::Unique(only),
        (Some(Ok(first)), Some(Err(Stopped))) => Verdict::Unknown(Some(first)),
        (Some(Ok(first)), Some(Ok(second))) => Verdict::Several([first, second]),
    }
}
