//! Chooses how to count a board, and refuses options that do not fit it.

use super::context::Context;
use super::stars::{self, Wanted};
use super::{Method, Options, Report, search, sweeps};
use crate::board::{Board, Geometry};
use crate::error::{Error, Result};
use crate::plan::{Grid, Request, Shape, prefixes, split_is_faster};

/// Up to this size a search takes seconds, and shows the device at work.
const LARGEST_SEARCHED_EMPTY_BOARD: usize = 22;

#[derive(Clone, Copy)]
pub enum Route {
    Search(Request),
    Formula,
    Kings,
    /// With `only_lists`, by listing the solutions however many they are.
    Stars {
        only_lists: bool,
    },
}

impl Route {
    pub const BACKTRACK: Self = Self::Search(Request::Backtrack { depth: None });
    const SPLIT: Self = Self::Search(Request::Split);

    /// Whether its method knows this geometry. No board is counted by one that does not.
    pub fn serves(self, geometry: Geometry) -> bool {
        let served: &[Geometry] = match self {
            Self::Search(request) if Method::from(request) == Method::Split => &[Geometry::CLASSIC],
            Self::Search(_) => &prefixes::GEOMETRIES,
            Self::Formula => &[Geometry::LINKEDIN],
            Self::Kings => &[Geometry::KINGS],
            Self::Stars { .. } => return geometry.is_star_battle(),
        };
        served.contains(&geometry)
    }

    /// The route that the options ask for, or else the fastest.
    pub fn choose(options: &Options, board: &Board) -> Result<Self> {
        if Self::Kings.serves(board.geometry()) {
            return check_sweep(options, "kings", &[Method::Auto]).map(|()| Self::Kings);
        }
        let stars = Self::Stars { only_lists: options.method == Method::Backtrack };
        if stars.serves(board.geometry()) {
            return check_sweep(options, "stars", &[Method::Auto, Method::Backtrack]).map(|()| stars);
        }
        if !Self::BACKTRACK.serves(board.geometry()) {
            return Err(Error::input(format!(
                "no method counts {}s under the {} rule",
                board.piece(),
                board.rule()
            )));
        }
        let route = match asked_method(options)? {
            Method::Auto => return Ok(Self::fastest(options, board)),
            Method::Backtrack => Self::Search(Request::Backtrack { depth: options.depth }),
            Method::Split => Self::SPLIT,
            Method::Formula => Self::Formula,
            Method::Sweep => return Err(Error::input("the sweep cannot be asked for; use auto")),
        };
        route.complaint(options, board).map_or(Ok(route), |complaint| Err(Error::input(complaint)))
    }

    fn fastest(options: &Options, board: &Board) -> Self {
        let wants_search = options.needs_units() || !options.allows_cpu_alone();
        let is_past_search = || board.size() > LARGEST_SEARCHED_EMPTY_BOARD && Grid::new(board).is_plain();
        if Self::Formula.serves(board.geometry()) && !wants_search && is_past_search() {
            Self::Formula
        } else if Self::SPLIT.serves(board.geometry()) && split_is_faster(board) {
            Self::SPLIT
        } else {
            Self::BACKTRACK
        }
    }

    /// Why a route that was asked for does not fit.
    fn complaint(self, options: &Options, board: &Board) -> Option<String> {
        let (is_served, size) = (self.serves(board.geometry()), board.size());
        Some(match self {
            Self::Search(Request::Backtrack { depth: Some(depth) }) if depth > size => {
                format!("the depth is from 0 to the board's size, {size}, not {depth}")
            }
            Self::Search(Request::Split) if !is_served || board.has_regions() => {
                "split is for the classic rule without regions; use backtrack".to_owned()
            }
            Self::Formula if !is_served || !board.is_empty() => {
                "the formula is for the linkedin rule on an empty board; use backtrack".to_owned()
            }
            Self::Formula if options.needs_units() => {
                "the formula has no units to journal or verify; use backtrack".to_owned()
            }
            _ => return None,
        })
    }
}

/// Counts `board`, and says why where it plainly has no solution.
pub fn count(context: &mut Context, board: &Board) -> Result<Report> {
    let report = count_quietly(context, board)?;
    if report.items == 0
        && let Some(reason) = board.obstruction()
    {
        context.note(format!("no solution, since {reason}"));
    }
    Ok(report)
}

pub fn count_quietly(context: &mut Context, board: &Board) -> Result<Report> {
    match Route::choose(context.options, board)? {
        Route::Search(request) => search::count(context, board, request),
        Route::Formula => sweeps::formula(context, board),
        Route::Kings => sweeps::kings(context, board),
        Route::Stars { only_lists } => Ok(stars::count(context, board, Wanted::Total, only_lists)?.report),
    }
}

/// The method that was named, or that a depth or a kernel implies.
pub fn asked_method(options: &Options) -> Result<Method> {
    let complaint = match (options.method, options.depth, options.kernel) {
        (method, None, None) => return Ok(method),
        (Method::Auto | Method::Backtrack, Some(_), None) => return Ok(Method::Backtrack),
        (Method::Auto | Method::Split, None, Some(_)) => return Ok(Method::Split),
        (_, Some(_), Some(_)) => "a depth is for backtrack, and a kernel for split".to_owned(),
        (method, Some(_), None) => format!("a depth is for backtrack, not for {method}"),
        (method, None, Some(_)) => format!("a kernel is for split, not for {method}"),
    };
    Err(Error::input(complaint))
}

/// Refuses what a sweep cannot do. `pieces` are what it counts, and `methods` those that may be named.
fn check_sweep(options: &Options, pieces: &str, methods: &[Method]) -> Result<()> {
    let is_plain = methods.contains(&options.method) && options.depth.is_none() && options.kernel.is_none();
    if !is_plain || !options.allows_cpu_alone() {
        Err(Error::input(format!(
            "{pieces} are counted on the CPU alone, and take no other method, depth or device"
        )))
    } else if options.needs_units() {
        Err(Error::input(format!("{pieces} are counted in one sweep, with no units to journal or verify")))
    } else {
        Ok(())
    }
}

impl From<Shape> for Method {
    fn from(shape: Shape) -> Self {
        if matches!(shape, Shape::Prefixes { .. }) { Self::Backtrack } else { Self::Split }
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
