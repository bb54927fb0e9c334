//! Counts boards with several stars in each group: loose ones by a sweep, and tight ones by listing their solutions.
//!
//! Nothing tells the two apart beforehand. So a small sweep is tried, then a short list, then the whole sweep.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::context::Context;
use super::{Method, Report};
use crate::board::Board;
use crate::engine::cpu;
use crate::error::{Halt, Remedy, Result, Work, unless_stopped};
use crate::number::Count;
use crate::solve::{self, Order};
use crate::sweep::stars::{self, Allowance};

/// A sweep within this memory takes a second or so, with up to `FEW_STARS`. With more, it tries so many rows in
/// vain that it can take days to fill that memory.
const SMALL_SWEEP: u64 = 128 << 20;
const FEW_STARS: usize = 3;
const SHORT_LIST: u64 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Total,
    EachCell,
}

pub struct StarCount {
    pub report: Report,
    /// In reading order. They are all 0 unless they were wanted, or came free.
    pub cells: Vec<Count>,
    /// The memory that a sweep was last expected to take.
    pub bytes: u64,
}

/// With `only_lists`, there is no sweep however many the solutions.
pub fn count(context: &mut Context, board: &Board, wanted: Wanted, only_lists: bool) -> Result<StarCount> {
    let (started, report) = (Instant::now(), Report::new(Method::Sweep, context.devices.cpu()?.device));
    let mut found = StarCount { report, cells: vec![Count::default(); board.size().pow(2)], bytes: 0 };
    let outcome = if only_lists {
        found.list(context, board, u64::MAX).map(drop)
    } else {
        found.sweep_or_list(context, board, wanted)
    };
    unless_stopped(outcome)?;
    found.report.engine_time = started.elapsed();
    Ok(found)
}

impl StarCount {
    fn sweep_or_list(&mut self, context: &mut Context, board: &Board, wanted: Wanted) -> Work<()> {
        let (memory, has_few_stars) = (context.memory_cap(), board.stars() <= FEW_STARS);
        if !board.is_empty() && has_few_stars {
            match self.sweep(context, board, wanted, memory.min(SMALL_SWEEP)) {
                Err(Halt::Failed(error)) if error.remedy() == Some(Remedy::MoreMemory) => {}
                outcome => {
                    context.start_on_cpu(Method::Sweep)?;
                    return outcome;
                }
            }
        }
        // The smallest board that takes its stars is tight even when it is empty.
        if !board.is_empty() || !has_few_stars && board.size() == 4 * board.stars() {
            if self.list(context, board, SHORT_LIST)? {
                return Ok(());
            }
            context.note(format!("there are over {SHORT_LIST} solutions, so a sweep takes over"));
        }
        self.report.method = context.start_on_cpu(Method::Sweep)?.method;
        self.sweep(context, board, wanted, memory)
    }

    fn sweep(&mut self, context: &mut Context, board: &Board, wanted: Wanted, memory: u64) -> Work<()> {
        let (stop, vectors, bytes) = (context.stop, cpu::chosen_path()?.1, AtomicU64::new(0));
        let outcome = context.on_pool(|tell| {
            let progress = &|share, expected: f64| {
                bytes.store(expected as u64, Ordering::Relaxed);
                tell(share);
            };
            let allowance = &Allowance { memory, vectors, stop, progress };
            Ok(match wanted {
                Wanted::Total => {
                    stars::count(board, allowance).map(|total| self.report.set_count(total, true))
                }
                Wanted::EachCell => {
                    stars::per_cell(board, allowance).map(|cells| self.set_cells(board, cells, true))
                }
            })
        })?;
        self.bytes = bytes.into_inner();
        outcome
    }

    /// Whether the solutions ran out within the first `most`.
    fn list(&mut self, context: &mut Context, board: &Board, most: u64) -> Work<bool> {
        (self.report.method, self.bytes) = (context.start_on_cpu(Method::Backtrack)?.method, 0);
        let (mut cells, mut outcome) = (vec![0u128; self.cells.len()], Ok(true));
        for (before, solution) in (0..).zip(solve::solutions(board, Order::Tightest, context.stop)) {
            match solution {
                Ok(stars) if before < most => {
                    stars.iter().for_each(|star| cells[star.row * board.size() + star.column] += 1)
                }
                cut_short => {
                    outcome = cut_short.map(|_| false).map_err(|_| Halt::Stopped);
                    break;
                }
            }
        }
        self.set_cells(board, cells.into_iter().map(Count::from).collect(), matches!(outcome, Ok(true)));
        outcome
    }

    fn set_cells(&mut self, board: &Board, cells: Vec<Count>, is_complete: bool) {
        self.report.set_count(super::per_cell::total(board, &cells), is_complete);
        self.cells = cells;
    }
}
