//! What a problem is: size, rule, stars, regions, given and blocked cells.

mod colour;
mod geometry;
mod group;
mod judge;
mod marks;
mod rule;

pub(crate) use geometry::{Diagonals, Geometry};
pub(crate) use group::Family;
pub use group::Group;
pub use judge::{Conflict, Flaw};
pub use rule::{Attack, Cell, Rule};

use crate::bits;
use crate::error::{Error, Result};

/// The largest board has this many rows.
pub const MAX_SIZE: usize = 32;

/// No row has room for more stars that do not touch.
const MOST_STARS: usize = MAX_SIZE / 2;

/// A problem. A `Board` that exists is valid, though it may have no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: usize,
    rule: Rule,
    stars: usize,
    /// Each cell's region, row by row, numbered in the order of first appearance. Empty without regions.
    regions: Vec<u8>,
    labels: Vec<String>,
    /// The colours set for the regions. Empty if none is.
    colours: Vec<Option<[u8; 3]>>,
    given: Vec<Cell>,
    blocked: [u32; MAX_SIZE],
    title: Option<String>,
}

impl Board {
    /// An empty board of `size` rows and columns, from 1 to 32.
    pub fn new(size: usize, rule: Rule) -> Result<Self> {
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(Error::input(format!("a board's size is from 1 to {MAX_SIZE}, not {size}")));
        }
        let (regions, labels, colours, given) = Default::default();
        Ok(Self {
            size,
            rule,
            stars: 1,
            regions,
            labels,
            colours,
            given,
            blocked: [0; MAX_SIZE],
            title: None,
        })
    }

    /// A board with regions: a square grid of labels, with as many different labels as rows.
    pub fn with_regions<Label: AsRef<str>>(grid: &[Vec<Label>], rule: Rule) -> Result<Self> {
        let mut board = Self::new(grid.len(), rule)?;
        let size = board.size;
        if !rule.has_groups() {
            return Err(Error::input(format!("the {rule} rule takes no regions")));
        }
        if let Some((row, cells)) = grid.iter().enumerate().find(|(_, cells)| cells.len() != size) {
            return Err(Error::input(format!("row {} has {} cells, not {size}", row + 1, cells.len())));
        }
        for label in grid.iter().flatten().map(AsRef::as_ref) {
            let region = board.labels.iter().position(|known| known == label).unwrap_or_else(|| {
                board.labels.push(label.to_owned());
                board.labels.len() - 1
            });
            board.regions.push(region as u8);
        }
        match board.labels.len() {
            found if found == size => Ok(board),
            found => Err(Error::input(format!("a {size}×{size} board needs {size} regions, not {found}"))),
        }
    }

    /// Makes it a Star Battle board, with `stars` pieces in each row, column and region. More than one takes
    /// the LinkedIn rule. Call it before giving two pieces in one group.
    pub fn set_stars(&mut self, stars: usize) -> Result<()> {
        if !(1..=MOST_STARS).contains(&stars) {
            return Err(Error::input(format!("the stars are from 1 to {MOST_STARS}, not {stars}")));
        }
        if stars > 1 && Geometry::of(self.rule) != Geometry::LINKEDIN {
            return Err(Error::input(format!("stars are for the linkedin rule, not for {}", self.rule)));
        }
        let mut board = Self { stars, given: Vec::new(), ..self.clone() };
        self.given.iter().try_for_each(|&cell| board.give(cell))?;
        *self = board;
        Ok(())
    }

    /// Stands a given piece on `cell`. It must be on the board, not blocked, not attacked and in no full group.
    pub fn give(&mut self, cell: Cell) -> Result<()> {
        self.require_on_board(cell)?;
        let piece = self.piece();
        if self.is_blocked(cell) {
            return Err(Error::input(format!("a {piece} is given on {cell}, which is blocked")));
        }
        if let Some((other, attack)) = self.attacker(cell) {
            return Err(Error::input(format!("the given {piece}s on {other} and {cell} {attack}")));
        }
        if let Some(group) = self.full_group(cell) {
            let (group, stars) = (group.name(self), self.stars);
            return Err(Error::input(format!(
                "a {piece} is given on {cell}, but {group} has its {stars} already"
            )));
        }
        if let Err(place) = self.given.binary_search(&cell) {
            self.given.insert(place, cell);
        }
        Ok(())
    }

    /// Forbids `cell`. It must be on the board and hold no given piece.
    pub fn block(&mut self, cell: Cell) -> Result<()> {
        self.require_on_board(cell)?;
        if self.given.contains(&cell) {
            return Err(Error::input(format!("{cell} is blocked, but a {} is given there", self.piece())));
        }
        self.blocked[cell.row] |= 1 << cell.column;
        Ok(())
    }

    /// Names the board in pictures and exported models.
    pub fn set_title(&mut self, title: impl Into<String>) {
        self.title = Some(title.into());
    }

    /// The same board with no regions.
    pub(crate) fn without_regions(&self) -> Self {
        Self { regions: Vec::new(), labels: Vec::new(), colours: Vec::new(), ..self.clone() }
    }

    /// The same board with other marks, which must not conflict. `blocked` has the columns of each row.
    pub(crate) fn with_marks(&self, given: Vec<Cell>, blocked: [u32; MAX_SIZE]) -> Self {
        Self { given, blocked, ..self.clone() }
    }

    /// Gives the regions other labels, as many as they have and in their order.
    pub(crate) fn relabel(&mut self, labels: Vec<String>) {
        assert_eq!(labels.len(), self.labels.len());
        self.labels = labels;
    }

    /// The number of rows, which is that of columns too.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The pieces in each row, column and region: 1 unless [`set_stars`](Self::set_stars) said otherwise.
    pub fn stars(&self) -> usize {
        self.stars
    }

    /// How many pieces a solution has.
    pub fn pieces(&self) -> usize {
        self.size * self.stars
    }

    /// What a piece is called here: `queen`, `king` or `star`.
    pub fn piece(&self) -> &'static str {
        if self.stars > 1 { "star" } else { self.rule.piece() }
    }

    /// The title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The regions' labels, in the order in which they first appear. Empty without regions.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The region of `cell`, as an index into [`labels`](Self::labels).
    pub fn region(&self, cell: Cell) -> Option<usize> {
        let index = self.contains(cell).then(|| cell.row * self.size + cell.column)?;
        self.regions.get(index).map(|&region| region.into())
    }

    /// The given pieces, in reading order.
    pub fn given(&self) -> &[Cell] {
        &self.given
    }

    /// Whether `cell` is blocked.
    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.contains(cell) && self.blocked[cell.row] >> cell.column & 1 == 1
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size * size).map(move |index| Cell::new(index / size, index % size))
    }

    /// Why pieces cannot stand on both cells, if they cannot. A cell does not attack itself. Two stars may
    /// share a group.
    pub fn attack(&self, one: Cell, other: Cell) -> Option<Attack> {
        let geometry = self.geometry();
        match geometry.per_group {
            _ if one == other => None,
            Some(1) if one.row == other.row => Some(Attack::Row),
            Some(1) if one.column == other.column => Some(Attack::Column),
            Some(1) if self.region(one).is_some() && self.region(one) == self.region(other) => {
                Some(Attack::Region)
            }
            _ => geometry.attack(self.size, one, other),
        }
    }

    pub(crate) fn geometry(&self) -> Geometry {
        let geometry = Geometry::of(self.rule);
        Geometry { per_group: geometry.per_group.map(|_| self.stars), ..geometry }
    }

    pub(crate) fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    /// Whether it has no regions, no given piece and no blocked cell.
    pub fn is_empty(&self) -> bool {
        !self.has_regions() && self.given.is_empty() && self.blocked == [0; MAX_SIZE]
    }

    /// Whether `cell` is not blocked, not attacked by a given piece and in no group that others fill. A given cell
    /// is open.
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        !self.is_blocked(cell) && self.attacker(cell).is_none() && self.full_group(cell).is_none()
    }

    /// The [open](Self::is_open) columns of `row`.
    pub(crate) fn open_columns(&self, row: usize) -> u32 {
        let open = (0..self.size).filter(|&column| self.is_open(Cell::new(row, column)));
        open.fold(0, |open, column| open | 1 << column)
    }

    /// The columns of each row that are not blocked.
    pub(crate) fn unblocked(&self) -> [u32; MAX_SIZE] {
        std::array::from_fn(
            |row| if row < self.size { bits::first(self.size) & !self.blocked[row] } else { 0 },
        )
    }

    fn attacker(&self, cell: Cell) -> Option<(Cell, Attack)> {
        self.given.iter().find_map(|&other| Some((other, self.attack(other, cell)?)))
    }

    /// A group of `cell` that the given pieces on other cells fill.
    fn full_group(&self, cell: Cell) -> Option<Group> {
        let is_full = |group: &Group| group.tally(self, &self.given) >= self.stars;
        self.groups_at(cell).find(is_full).filter(|_| !self.given.contains(&cell))
    }

    fn contains(&self, cell: Cell) -> bool {
        cell.row < self.size && cell.column < self.size
    }

    pub(crate) fn require_on_board(&self, cell: Cell) -> Result<()> {
        let size = self.size;
        if self.contains(cell) {
            Ok(())
        } else {
            Err(Error::input(format!("{cell} is off the {size}×{size} board")))
        }
    }
}
