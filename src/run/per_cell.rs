//! The solutions through each cell.

use std::time::Instant;

use super::report::Listener;
use super::{Counter, Event, Method, Options, Progress, Report};
use crate::board::{Board, Rule};
use crate::error::{Error, Result, unless_stopped};
use crate::number::Count;
use crate::plan::{Grid, Symmetry, prefixes};
use crate::stop::Stop;
use crate::sweep::kings;

impl Counter {
    /// Counts the solutions with a piece on each cell, in reading order. The report is that of the whole board;
    /// where it has no count, the cells' numbers are lower bounds too.
    pub fn count_per_cell(
        &self,
        board: &Board,
        stop: &Stop,
        mut listener: impl FnMut(Event),
    ) -> Result<(Vec<Count>, Report)> {
        self.refuse_journal("a count for each cell")?;
        if self.options.method == Method::Formula {
            return Err(Error::input("the formula gives no count for each cell"));
        }
        self.check_options(board)?;
        // A sweep is no backtracking and has no units to verify, so these options ask for a count of each cell.
        let Options { method, depth, verify, .. } = self.options;
        let sweeps =
            board.rule() != Rule::Classic && method == Method::Auto && depth.is_none() && verify.is_none();
        let (cells, mut report, is_complete) = if sweeps {
            self.sweep(board, stop, &mut listener)?
        } else {
            self.cell_by_cell(board, stop, &mut listener)?
        };
        let pieces: num_bigint::BigUint = cells.iter().map(|count| &count.0).sum();
        report.set_count(Count(pieces / board.size()), is_complete);
        Ok((cells, report))
    }

    fn sweep(&self, board: &Board, stop: &Stop, listener: Listener) -> Result<(Vec<Count>, Report, bool)> {
        let (mut report, started) = (self.start_on_cpu(Method::Sweep, listener)?, Instant::now());
        let zeros = vec![Count::default(); board.size().pow(2)];
        let cells = if board.rule() == Rule::Kings {
            self.on_pool(listener, |_| kings::per_cell(board, self.memory_cap(), stop))?
        } else if board.obstruction().is_some() {
            Some(zeros.clone())
        } else {
            let cells = self.planning(stop, listener, |budget| prefixes::per_cell(&Grid::new(board), budget));
            unless_stopped(cells)?.map(|cells| cells.into_iter().map(Count::from).collect())
        };
        report.engine_time = started.elapsed();
        let is_complete = cells.is_some();
        Ok((cells.unwrap_or(zeros), report, is_complete))
    }

    /// One count with a queen given on each cell, up to the board's symmetry.
    fn cell_by_cell(
        &self,
        board: &Board,
        stop: &Stop,
        listener: Listener,
    ) -> Result<(Vec<Count>, Report, bool)> {
        let (size, symmetry, started) = (board.size(), Symmetry::of(&Grid::new(board)), Instant::now());
        let mut parts = Vec::new();
        for cell in board.cells().filter(|&cell| symmetry.representative(cell, size) == cell) {
            let mut part = board.clone();
            parts.extend(part.give(cell).is_ok().then_some((cell, part)));
        }
        let (mut cells, mut reports) = (vec![Count::default(); size * size], Vec::new());
        for (done, (cell, part)) in parts.iter().enumerate().take_while(|_| !stop.is_requested()) {
            let share = |of_part: f64| (done as f64 + of_part) / parts.len() as f64;
            listener(Event::Progress(Progress::new("counting", share(0.0), started.elapsed())));
            let report = self.count_part(part, stop, &mut |event| match event {
                Event::Progress(progress) => {
                    let whole = Progress::new("counting", share(progress.share), started.elapsed());
                    listener(Event::Progress(Progress {
                        nodes_per_second: progress.nodes_per_second,
                        ..whole
                    }));
                }
                other => listener(other),
            })?;
            cells[cell.row * size + cell.column] = report.at_least.clone();
            reports.push(report);
        }
        let is_complete = reports.iter().filter(|report| report.count.is_some()).count() == parts.len();
        let image = |cell| symmetry.representative(cell, size);
        let cells =
            board.cells().map(image).map(|cell| cells[cell.row * size + cell.column].clone()).collect();
        let report = match reports.into_iter().reduce(Report::joined) {
            Some(report) => report,
            None => self.start_on_cpu(Method::Backtrack, listener)?,
        };
        Ok((cells, report, is_complete))
    }
}

impl Report {
    /// The effort of both, under the method and the devices of the one that did more.
    fn joined(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            lane_steps: self.lane_steps + other.lane_steps,
            start_up_time: self.start_up_time + other.start_up_time,
            plan_time: self.plan_time + other.plan_time,
            engine_time: self.engine_time + other.engine_time,
            ..if other.nodes > self.nodes { other } else { self }
        }
    }
}
