//! Checks the options against a board, and chooses how to count it.

use super::{Counter, DeviceChoice, Method, Options};
use crate::board::{Board, Rule};
use crate::error::{Error, Result};
use crate::plan::{Grid, Request, Shape, split_is_faster};

/// Up to this size a search takes seconds, and shows the device at work.
const LARGEST_SEARCHED_EMPTY_BOARD: usize = 22;
const MOST_THREADS: usize = 4096;

pub enum Route {
    Search(Request),
    Formula,
    Kings,
}

impl From<Shape> for Method {
    fn from(shape: Shape) -> Self {
        if shape == Shape::RowSets { Self::Split } else { Self::Backtrack }
    }
}

impl From<Request> for Method {
    fn from(request: Request) -> Self {
        match request {
            Request::Backtrack { .. } => Self::Backtrack,
            Request::Split => Self::Split,
            Request::Pinned(layout) => layout.shape.into(),
        }
    }
}

impl Options {
    fn needs_units(&self) -> bool {
        self.journal.is_some() || self.verify.is_some()
    }

    fn allows_cpu_alone(&self) -> bool {
        self.devices.iter().all(|choice| matches!(choice, DeviceChoice::Auto | DeviceChoice::Cpu))
    }
}

impl Counter {
    pub(super) fn check_options(&self, board: &Board) -> Result<()> {
        self.check_limits()?;
        let (options, size, rule) = (&self.options, board.size(), board.rule());
        let (has_units, is_on_cpu) = (options.needs_units(), options.allows_cpu_alone());
        let complaint = match (options.method, options.depth) {
            _ if board.stars() > 1 => "stars are not counted yet".to_owned(),
            _ if matches!(rule, Rule::Toroidal | Rule::Super) => {
                format!("the {rule} rule is not counted yet")
            }
            (Method::Sweep, _) => "the sweep cannot be asked for; use auto".to_owned(),
            (method, depth)
                if rule == Rule::Kings && (method != Method::Auto || depth.is_some() || !is_on_cpu) =>
            {
                "kings are counted on the CPU alone, and take no other method, depth or device".to_owned()
            }
            _ if rule == Rule::Kings && has_units => {
                "kings are counted in one sweep, with no units to journal or verify".to_owned()
            }
            (_, Some(depth)) if depth > size => {
                format!("the depth is from 0 to the board's size, {size}, not {depth}")
            }
            (method @ (Method::Split | Method::Formula), Some(_)) => {
                format!("a depth is for backtrack, not for {method}")
            }
            (Method::Split, _) if rule != Rule::Classic || board.has_regions() => {
                "split is for the classic rule without regions; use backtrack".to_owned()
            }
            (Method::Formula, _) if rule != Rule::Linkedin || !board.is_empty() => {
                "the formula is for the linkedin rule on an empty board; use backtrack".to_owned()
            }
            (Method::Formula, _) if has_units => {
                "the formula has no units to journal or verify; use backtrack".to_owned()
            }
            _ => return Ok(()),
        };
        Err(Error::input(complaint))
    }

    /// The checks that need no board.
    pub(super) fn check_limits(&self) -> Result<()> {
        let options = &self.options;
        if !(1..=MOST_THREADS).contains(&self.devices.threads) {
            Err(Error::input(format!(
                "the threads are from 1 to {MOST_THREADS}, not {}",
                self.devices.threads
            )))
        } else if options.verify.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
            Err(Error::input("the share to verify is above 0% and at most 100%"))
        } else if options.shard.is_some() && options.journal.is_none() {
            Err(Error::input("a shard needs a journal to keep its subtotal in"))
        } else {
            Ok(())
        }
    }

    pub(super) fn refuse_journal(&self, what: &str) -> Result<()> {
        match self.options.journal {
            Some(_) => Err(Error::input(format!("a journal is for the plain count, not for {what}"))),
            None => Ok(()),
        }
    }

    pub(super) fn route(&self, board: &Board) -> Route {
        let options = &self.options;
        let wants_search = options.needs_units() || !options.allows_cpu_alone();
        let is_past_search = || board.size() > LARGEST_SEARCHED_EMPTY_BOARD && Grid::new(board).is_plain();
        match (board.rule(), options.method, options.depth) {
            (Rule::Kings, ..) => Route::Kings,
            (_, Method::Formula, _) => Route::Formula,
            (_, Method::Split, _) => Route::Search(Request::Split),
            (Rule::Linkedin, Method::Auto, None) if !wants_search && is_past_search() => Route::Formula,
            (Rule::Classic, Method::Auto, None) if split_is_faster(board) => Route::Search(Request::Split),
            (.., depth) => Route::Search(Request::Backtrack { depth }),
        }
    }
}
