//! The next steps for a player.

mod telling;

use self::telling::Blame;
use super::{Stopped, Technique, Verdict, verdict};
use crate::board::{Board, Cell, Family, Group};
use crate::error::Error;
use crate::logic::{BoardMasks, Groups, NO_CELLS, Partial, Phrases, cells_of, has_cell, without};
use crate::stop::Stop;

/// What can be said to a player.
#[derive(Debug)]
pub enum Help {
    /// The marks are right, and these steps lead from them to the solution. There is none if it is solved.
    Steps(Box<Hints>),
    /// Some marks are wrong.
    #[non_exhaustive]
    Mistake {
        /// What is wrong, in a sentence or two.
        text: String,
        /// The wrong pieces and crosses, in reading order.
        cells: Vec<Cell>,
    },
    /// No one solution is meant, or the search for it was stopped. The verdict is never `Unique`.
    NotUnique(Verdict),
}

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// What kind of step it is.
    pub technique: Technique,
    /// The step as a player would say it.
    pub text: String,
    /// The board before the step, to draw it on: its pieces are given, and all closed cells are blocked.
    pub position: Board,
    /// The groups to look at. For a guess, those that it would leave without room.
    pub groups: Vec<Group>,
    /// The cells that are the reason: the open ones of `groups`, and for a guess the pieces that it forces.
    pub reason: Vec<Cell>,
    /// The cells that get a piece.
    pub place: Vec<Cell>,
    /// The cells that are ruled out, by the argument or by the new pieces.
    pub rule_out: Vec<Cell>,
}

/// The steps to the solution, each the simplest at its turn. If the [`Stop`] ends them, the last is an error.
#[derive(Debug)]
pub struct Hints {
    /// With the marks so far.
    board: Board,
    masks: BoardMasks,
    partial: Partial,
    solution: Vec<Cell>,
    /// `None` once it has ended the steps.
    stop: Option<Stop>,
}

/// Help for a player who has put `pieces` and `crosses` on `board`, rightly or not. Its own given pieces and
/// blocked cells are part of the puzzle. Where the puzzle has several solutions and the marks leave just one,
/// that one is meant. Where they leave none, the mistake is some marks that no solution has together.
///
/// It fails for kings, and for a mark that is off the board.
///
/// ```
/// use queens::solve::{Help, hints};
/// use queens::{Rule, Stop, read_boards};
///
/// let board = read_boards("level", b"BACC\nBBCC\nBDDC\nDDDD", Rule::Linkedin).remove(0).board?;
/// let Help::Steps(mut steps) = hints(&board, &[], &[], &Stop::new())? else { panic!("it has one solution") };
/// assert_eq!(steps.next().unwrap().unwrap().text, "Region A has only one open cell, so its queen goes on (1,2).");
/// # Ok::<(), queens::Error>(())
/// ```
pub fn hints(board: &Board, pieces: &[Cell], crosses: &[Cell], stop: &Stop) -> Result<Help, Error> {
    if !board.rule().has_groups() {
        return Err(Error::input(format!(
            "there are no hints for {}, which have no rows to fill",
            board.rule()
        )));
    }
    pieces.iter().chain(crosses).try_for_each(|&cell| board.require_on_board(cell))?;
    let (marked, all) = (with_marks(board, pieces, crosses), [pieces, board.given()].concat());
    let solution = match (verdict(board, stop), &marked) {
        (Verdict::Unique(solution), _) => solution,
        (Verdict::Several(_), Err(_)) => {
            let at_fault = board.flaw(&all).map(|flaw| flaw.cells().to_vec()).unwrap_or_default();
            let crossed = crosses.iter().copied().filter(|cell| all.contains(cell));
            let wrong = pieces.iter().copied().filter(|cell| at_fault.contains(cell));
            return Ok(mistake(board, &all, wrong.collect(), crossed.collect(), Blame::BreakRule));
        }
        (Verdict::Several(_), Ok(marked)) => match verdict(marked, stop) {
            Verdict::Unique(solution) => solution,
            Verdict::None(_) => return Ok(dead_end(board, pieces, crosses, stop)),
            other => return Ok(Help::NotUnique(other)),
        },
        (other, _) => return Ok(Help::NotUnique(other)),
    };
    let wrong_pieces: Vec<Cell> = pieces.iter().copied().filter(|cell| !solution.contains(cell)).collect();
    let wrong_crosses: Vec<Cell> = crosses.iter().copied().filter(|cell| solution.contains(cell)).collect();
    if !wrong_pieces.is_empty() || !wrong_crosses.is_empty() {
        return Ok(mistake(board, &all, wrong_pieces, wrong_crosses, Blame::Wrong));
    }
    Ok(Help::Steps(Box::new(Hints::new(marked?, solution, stop))))
}

fn with_marks(board: &Board, pieces: &[Cell], crosses: &[Cell]) -> Result<Board, Error> {
    let mut marked = board.clone();
    crosses.iter().try_for_each(|&cell| marked.block(cell))?;
    pieces.iter().try_for_each(|&cell| marked.give(cell))?;
    Ok(marked)
}

/// The marks leave none of the board's several solutions. Those without which that is still so are not to blame.
fn dead_end(board: &Board, pieces: &[Cell], crosses: &[Cell], stop: &Stop) -> Help {
    let mut marks = [crosses.to_vec(), pieces.to_vec()];
    for kind in 0..marks.len() {
        for index in (0..marks[kind].len()).rev().take_while(|_| !stop.is_requested()) {
            let mark = marks[kind].remove(index);
            let rest = with_marks(board, &marks[1], &marks[0]);
            if !rest.is_ok_and(|rest| matches!(verdict(&rest, stop), Verdict::None(_))) {
                marks[kind].insert(index, mark);
            }
        }
    }
    let [crosses, pieces] = marks;
    mistake(board, &[], pieces, crosses, Blame::Together)
}

fn mistake(board: &Board, all: &[Cell], mut pieces: Vec<Cell>, mut crosses: Vec<Cell>, blame: Blame) -> Help {
    let tidy = |cells: &mut Vec<Cell>| {
        cells.sort_unstable();
        cells.dedup();
    };
    tidy(&mut pieces);
    tidy(&mut crosses);
    let text = telling::mistake(board, all, &pieces, &crosses, blame);
    let mut cells = [pieces, crosses].concat();
    tidy(&mut cells);
    Help::Mistake { text, cells }
}

impl Hints {
    fn new(board: Board, solution: Vec<Cell>, stop: &Stop) -> Self {
        let masks = BoardMasks::new(&board);
        let partial = Partial::new(&board, &masks);
        Self { board, masks, partial, solution, stop: Some(stop.clone()) }
    }

    /// The next step, and the position after it. `None` if it is stopped.
    fn step(&self, stop: &Stop) -> Option<(Hint, Partial)> {
        let (masks, before, mut after) = (&self.masks, &self.partial, self.partial);
        let phrases = &Phrases { board: &self.board, masks, by_colour: true };
        stop.check().ok()?;
        let (technique, text, groups, supposed) = if let Some((technique, deduction)) = before.simplest(masks)
        {
            after.apply(masks, &deduction).ok()?;
            (
                technique,
                telling::deduced(phrases, before, &deduction),
                Some(deduction.argument.groups()),
                NO_CELLS,
            )
        } else if let Some((cell, refutation)) = before.shortest_guess(masks, stop).ok()? {
            after.rule_out(cell);
            let text = telling::refuted(phrases, cell, &refutation);
            (Technique::Guess, text, Some(refutation.shortage.crowd), refutation.end.pieces)
        } else {
            let piece = self.revealed()?;
            after.place(masks, piece);
            (Technique::Search, telling::revealed(&self.board, piece), None, NO_CELLS)
        };
        let groups: Vec<Group> = groups.into_iter().flat_map(Groups::each).collect();
        let (mut reason, mut place, mut rule_out) = (Vec::new(), Vec::new(), Vec::new());
        for cell in cells_of(&before.open) {
            if has_cell(&after.pieces, cell) {
                place.push(cell);
            } else if !has_cell(&after.open, cell) {
                rule_out.push(cell);
                continue;
            }
            if has_cell(&supposed, cell) || groups.iter().any(|group| group.holds(&self.board, cell)) {
                reason.push(cell);
            }
        }
        Some((Hint { technique, text, position: self.position(), groups, reason, place, rule_out }, after))
    }

    /// A piece of the solution, where the choice is narrowest.
    fn revealed(&self) -> Option<Cell> {
        let (masks, partial) = (&self.masks, &self.partial);
        let choice = |&cell: &Cell| {
            partial.open_in(masks, Group { family: Family::Region, index: masks.region(cell) })
        };
        self.solution.iter().copied().filter(|&cell| has_cell(&partial.open, cell)).min_by_key(choice)
    }

    fn position(&self) -> Board {
        let partial = &self.partial;
        let blocked = without(without(self.masks.all_cells(), &partial.open), &partial.pieces);
        self.board.with_marks(cells_of(&partial.pieces).collect(), blocked)
    }
}

impl Iterator for Hints {
    type Item = Result<Hint, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        let stop = self.stop.take().filter(|_| !self.partial.is_solved())?;
        let Some((hint, after)) = self.step(&stop) else { return Some(Err(Stopped)) };
        (self.partial, self.stop) = (after, Some(stop));
        Some(Ok(hint))
    }
}
