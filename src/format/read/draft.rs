//! A board while the file may still say more about it.

use super::BoardReader;
use super::fault::{Fault, Place, Reading};
use crate::board::{Board, Cell, Rule};

/// A board keeps no more notes than these.
const MAX_NOTES: usize = 8;

pub struct Draft {
    pub place: Place,
    pub title: Option<String>,
    /// It takes its rule and its given pieces last, in [`settle`](Self::settle).
    pub board: Reading<Board>,
    pub claimed: Option<Vec<Cell>>,
    pub notes: Vec<Fault>,
    pub given: Vec<Cell>,
    pub blocked: Vec<Cell>,
    pub declared: Option<u64>,
    pub stars: Option<usize>,
    /// Where its marks are, if it has had any.
    marked: Option<Place>,
    /// The rule that the file names.
    rule: Option<Rule>,
}

impl From<Reading<Self>> for Draft {
    fn from(reading: Reading<Self>) -> Self {
        reading.unwrap_or_else(|fault| Self::new(fault.place, Err(fault)))
    }
}

impl Draft {
    pub fn new(place: Place, board: Reading<Board>) -> Self {
        let (title, claimed, notes, given, marked, rule, blocked, declared, stars) = Default::default();
        Self { place, title, board, claimed, notes, given, marked, rule, blocked, declared, stars }
    }

    /// A board with nothing on it.
    pub fn empty(place: Place, size: usize) -> Self {
        Self::new(place, Board::new(size, Rule::default()).map_err(|error| place.fault(error.to_string())))
    }

    pub fn size(&self) -> Option<usize> {
        self.board.as_ref().ok().map(Board::size)
    }

    pub fn has_regions(&self) -> bool {
        self.board.as_ref().is_ok_and(Board::has_regions)
    }

    pub fn is_marked(&self) -> bool {
        self.marked.is_some()
    }

    /// Whether both are the same problem, whatever their labels.
    pub fn is_like(&self, other: &Self) -> bool {
        let (Ok(one), Ok(two)) = (&self.board, &other.board) else { return false };
        (one.size, &one.regions, &self.blocked, &self.given, &self.claimed)
            == (two.size, &two.regions, &other.blocked, &other.given, &other.claimed)
    }

    /// Points all that it says at `place`.
    pub fn move_to(&mut self, place: Place) {
        (self.place, self.marked) = (place, self.marked.map(|_| place));
        self.notes.iter_mut().for_each(|note| note.place = place);
    }

    /// Makes it a bad board. The first cause stands.
    pub fn refuse(&mut self, fault: Fault) {
        if self.board.is_ok() {
            self.board = Err(fault);
        }
    }

    /// Adds marks, which lie on the board. N or more pieces are a claimed solution; fewer are given.
    pub fn mark(&mut self, place: Place, mut pieces: Vec<Cell>, blocked: Vec<Cell>) {
        let Ok(board) = &mut self.board else { return };
        self.marked = Some(place);
        self.blocked.extend(blocked);
        pieces.sort_unstable();
        if pieces.len() < board.size {
            self.given.extend(pieces);
        } else if *self.claimed.get_or_insert_with(|| pieces.clone()) != pieces {
            self.notes.push(place.fault("this further solution is left out"));
        }
    }

    /// Takes the marks of a chessboard of the same size.
    pub fn absorb(&mut self, chessboard: Self) {
        self.notes.extend(chessboard.notes);
        match chessboard.board {
            Ok(_) => {
                self.mark(
                    chessboard.place,
                    chessboard.claimed.unwrap_or(chessboard.given),
                    chessboard.blocked,
                );
            }
            Err(fault) => self.refuse(fault),
        }
    }

    /// Holds the board to the size that the file states.
    pub fn require_size(&mut self, place: Place, stated: usize) {
        if let Some(size) = self.size().filter(|&size| size != stated) {
            self.refuse(
                place.fault(format!("the size is given as {stated}, but the board is {size}×{size}")),
            );
        }
    }

    /// Refuses the board, which asks for `stars` in each region.
    pub fn refuse_stars(&mut self, place: Place, stars: usize) {
        let stars = if stars == 2 { "two".into() } else { stars.to_string() };
        let cause = format!("this speaks of {stars} stars a region; state that in a line such as `stars: 2`");
        self.refuse(place.fault(cause));
    }

    pub fn name_rule(&mut self, rule: Rule) {
        self.rule.get_or_insert(rule);
    }

    /// Puts the board under its rule, with its stars, its title and its marks.
    pub fn settle(&mut self, reader: &BoardReader) {
        self.notes.truncate(MAX_NOTES);
        if self.board.is_err() {
            self.notes.clear();
        } else if let Err(fault) = self.try_to_settle(reader) {
            self.refuse(fault);
        }
    }

    fn try_to_settle(&mut self, reader: &BoardReader) -> Reading<()> {
        let (place, Ok(board)) = (self.place, &mut self.board) else { return Ok(()) };
        let (rule, stars) =
            (reader.rule.or(self.rule).unwrap_or_default(), reader.stars.or(self.stars).unwrap_or(1));
        match self.rule.filter(|&named| named != rule) {
            Some(named) if reader.overrules => {
                self.notes.push(place.fault(format!("the file names the {named} rule, but {rule} is used")))
            }
            Some(named) => return Err(place.fault(format!("the file names the {named} rule, not {rule}"))),
            None => {}
        }
        if let Some(stated) = self.stars.filter(|&stated| stated != stars) {
            return Err(place.fault(format!("the file gives the stars as {stated}, not {stars}")));
        }
        (board.rule, board.title) = (rule, self.title.clone());
        if !rule.has_groups() && board.has_regions() {
            return Err(place.fault(format!("the {rule} rule takes no regions")));
        }
        board.set_stars(stars).map_err(|error| place.fault(error.to_string()))?;
        self.given.extend(
            self.claimed
                .take_if(|pieces| reader.marks_apart || pieces.len() < board.pieces())
                .unwrap_or_default(),
        );
        if reader.marks_apart {
            return Ok(());
        }
        let marked = self.blocked.drain(..).try_for_each(|cell| board.block(cell));
        let marked = marked.and_then(|()| self.given.drain(..).try_for_each(|cell| board.give(cell)));
        marked.map_err(|error| self.marked.unwrap_or(place).fault(error.to_string()))
    }
}
