//! The solutions through each cell.

use std::time::Instant;

use super::context::Context;
use super::route::{self, Route};
use super::stars::{self, StarCount, Wanted};
use super::{Event, Method, Progress, Report};
use crate::board::{Board, Cell, Geometry};
use crate::error::{Error, Result, unless_stopped};
use crate::number::Count;
use crate::plan::{Grid, Symmetry};
use crate::sweep;

/// The counts in reading order, the report, and whether they are finished.
type CellCounts = (Vec<Count>, Report, bool);

pub fn count(context: &mut Context, board: &Board) -> Result<(Vec<Count>, Report)> {
    let options = context.options;
    options.refuse_journal("a count for each cell")?;
    if options.method == Method::Formula {
        return Err(Error::input("the formula gives no count for each cell"));
    }
    let (memory, stop) = (context.memory_cap(), context.stop);
    // A sweep is no backtracking and has no units to verify, so those options ask for a count of each cell.
    let may_sweep = route::asked_method(options) == Ok(Method::Auto) && !options.needs_units();
    let (cells, mut report, is_complete) = match Route::choose(options, board)? {
        Route::Kings => {
            swept(context, board, |context| context.on_pool(|_| sweep::kings::per_cell(board, memory, stop)))?
        }
        Route::Stars { only_lists } => {
            let StarCount { cells, report, .. } = stars::count(context, board, Wanted::EachCell, only_lists)?;
            return Ok((cells, report));
        }
        _ if may_sweep && board.geometry() == Geometry::LINKEDIN => {
            swept(context, board, |context| sweep_linkedin(context, board))?
        }
        Route::Search(_) | Route::Formula => cell_by_cell(context, board)?,
    };
    report.set_count(total(board, &cells), is_complete);
    Ok((cells, report))
}

/// The solutions of the whole board, from those through each cell.
pub fn total(board: &Board, cells: &[Count]) -> Count {
    Count(cells.iter().map(|count| &count.0).sum::<num_bigint::BigUint>() / board.pieces())
}

/// `sweep` gives `None` if it was stopped.
fn swept(
    context: &mut Context,
    board: &Board,
    sweep: impl FnOnce(&mut Context) -> Result<Option<Vec<Count>>>,
) -> Result<CellCounts> {
    let (mut report, started) = (context.start_on_cpu(Method::Sweep)?, Instant::now());
    let cells = sweep(context)?;
    report.engine_time = started.elapsed();
    let is_complete = cells.is_some();
    Ok((cells.unwrap_or_else(|| zeros(board)), report, is_complete))
}

fn sweep_linkedin(context: &mut Context, board: &Board) -> Result<Option<Vec<Count>>> {
    if board.obstruction().is_some() {
        return Ok(Some(zeros(board)));
    }
    let cells = context.planning(|budget| sweep::per_cell::count(&Grid::new(board), budget));
    Ok(unless_stopped(cells)?.map(|cells| cells.into_iter().map(Count::from).collect()))
}

/// One count with a queen given on each cell, up to the board's symmetry.
fn cell_by_cell(context: &mut Context, board: &Board) -> Result<CellCounts> {
    let (size, grid, started) = (board.size(), Grid::new(board), Instant::now());
    let (symmetry, are_all_alike) = (Symmetry::of(&grid), grid.is_plain_torus());
    let image = |cell| if are_all_alike { Cell::new(0, 0) } else { symmetry.representative(cell, size) };
    let mut parts = Vec::new();
    for cell in board.cells().filter(|&cell| image(cell) == cell) {
        let mut part = board.clone();
        parts.extend(part.give(cell).is_ok().then_some((cell, part)));
    }
    let (mut cells, mut reports) = (zeros(board), Vec::new());
    let Context { options, devices, stop, .. } = *context;
    for (done, (cell, part)) in parts.iter().enumerate().take_while(|_| !stop.is_requested()) {
        let whole =
            |share| Progress::new("counting", (done as f64 + share) / parts.len() as f64, started.elapsed());
        context.tell(Event::Progress(whole(0.0)));
        let listener = &mut |event| match event {
            Event::Progress(of_part) => {
                let Progress { stage, share, remaining, .. } = whole(of_part.share);
                context.tell(Event::Progress(Progress { stage, share, remaining, ..of_part }));
            }
            other => context.tell(other),
        };
        let report = route::count_quietly(&mut Context { options, devices, stop, listener }, part)?;
        cells[cell.row * size + cell.column] = report.at_least.clone();
        reports.push(report);
    }
    let is_complete = reports.iter().filter(|report| report.count.is_some()).count() == parts.len();
    let cells = board.cells().map(image).map(|cell| cells[cell.row * size + cell.column].clone()).collect();
    let report = match reports.into_iter().reduce(Report::joined) {
        Some(report) => report,
        None => context.start_on_cpu(Method::Backtrack)?,
    };
    Ok((cells, report, is_complete))
}

fn zeros(board: &Board) -> Vec<Count> {
    vec![Count::default(); board.size().pow(2)]
}
