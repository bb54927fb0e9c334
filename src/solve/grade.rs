//! How hard a board is.

use super::{Grade, Stopped, Technique, Verdict, verdict};
use crate::board::Board;
use crate::logic::{BoardMasks, Partial};
use crate::stop::Stop;

/// The first grade whose techniques, repeated, finish the board from its given pieces and blocked cells.
/// `None` unless it has just one solution. No technique applies to kings.
pub fn grade(board: &Board, stop: &Stop) -> Result<Option<Grade>, Stopped> {
    if board.rule().has_groups() {
        let masks = &BoardMasks::new(board);
        let mut partial = Partial::new(board, masks);
        for technique in Technique::Guess.and_simpler() {
            if !partial.deduce_until(masks, technique, stop).or(Err(Stopped))? {
                return Ok(None);
            }
            if partial.is_solved() {
                return Ok(Some(technique.grade()));
            }
        }
    }
    match verdict(board, stop) {
        Verdict::Unique(_) => Ok(Some(Grade::Search)),
        Verdict::None(_) | Verdict::Several(_) => Ok(None),
        Verdict::Unknown(_) => Err(Stopped),
    }
}
