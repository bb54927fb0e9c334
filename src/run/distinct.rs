//! Counts classic solutions up to rotation and reflection.
//!
//! By Burnside's lemma they are the mean, over the eight turns, of the solutions that a turn leaves unchanged.
//! No reflection leaves one unchanged on a board larger than 1×1.

use num_bigint::BigUint;

use super::context::Context;
use super::{Report, route};
use crate::board::{Board, Geometry};
use crate::error::{Error, Result, unless_stopped};
use crate::number::Count;
use crate::sweep::symmetric;

/// The solutions of an empty classic board, up to rotation and reflection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distinct {
    /// Their number.
    pub count: Count,
    /// The solutions that a half turn leaves unchanged.
    pub half_turn: Count,
    /// Those that a quarter turn leaves unchanged.
    pub quarter_turn: Count,
}

pub fn count(context: &mut Context, board: &Board) -> Result<Report> {
    check(board)?;
    context.options.refuse_journal("distinct solutions")?;
    let mut report = route::count(context, board)?;
    report.distinct = of_count(context, board, report.count.as_ref())?;
    let least = || Count(&report.at_least.0 / 8u32);
    let count = report.distinct.as_ref().map_or_else(least, |distinct| distinct.count.clone());
    report.set_count(count, report.distinct.is_some());
    Ok(report)
}

/// `all` is the board's plain count, if that is finished.
pub fn of_count(context: &mut Context, board: &Board, all: Option<&Count>) -> Result<Option<Distinct>> {
    check(board)?;
    let (Some(all), size, stop) = (all, board.size(), context.stop) else { return Ok(None) };
    let unchanged =
        context.on_pool(|mut progress| unless_stopped(symmetric::count(size, stop, &mut progress)))?;
    let Some([half_turn, quarter_turn]) = unchanged else { return Ok(None) };
    let by_reflections = if size == 1 { 4 } else { 0 };
    let sum = &all.0 + half_turn + 2 * quarter_turn + by_reflections as u128;
    if &sum % 8u32 != BigUint::ZERO {
        return Err(Error::machine(
            "the count does not fit the symmetric solutions, so one of them is wrong",
        ));
    }
    let (half_turn, quarter_turn) = (half_turn.into(), quarter_turn.into());
    Ok(Some(Distinct { count: Count(sum / 8u32), half_turn, quarter_turn }))
}

fn check(board: &Board) -> Result<()> {
    if board.geometry() == Geometry::CLASSIC && board.is_empty() {
        return Ok(());
    }
    Err(Error::input("distinct solutions are counted for the classic rule on an empty board"))
}
