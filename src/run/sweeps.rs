//! Runs the counts that have no units, and reports on them as on a search.

use std::time::Instant;

use super::context::Context;
use super::{Method, Report};
use crate::board::Board;
use crate::error::Result;
use crate::number::Count;
use crate::sweep;

pub fn formula(context: &mut Context, board: &Board) -> Result<Report> {
    on_cpu(context, Method::Formula, |_| Ok(Some(sweep::formula::count(board.size()).into())))
}

pub fn kings(context: &mut Context, board: &Board) -> Result<Report> {
    let (memory, stop) = (context.memory_cap(), context.stop);
    on_cpu(context, Method::Sweep, |context| {
        context.on_pool(|mut progress| sweep::kings::count(board, memory, stop, &mut progress))
    })
}

/// `count` gives `None` if it was stopped.
fn on_cpu(
    context: &mut Context,
    method: Method,
    count: impl FnOnce(&mut Context) -> Result<Option<Count>>,
) -> Result<Report> {
    let (started, mut report) = (Instant::now(), context.start_on_cpu(method)?);
    if let Some(count) = count(context)? {
        report.set_count(count, true);
    }
    report.engine_time = started.elapsed();
    Ok(report)
}
