//! A board and its partial placements as bit sets.

use crate::bits;
use crate::board::{Board, Cell, Diagonals, Family, Group, MAX_SIZE};

/// For each row, a set of columns.
pub type CellSet = [u32; MAX_SIZE];

/// The cells of a set, in reading order.
pub fn cells_of(set: &CellSet) -> impl Iterator<Item = Cell> {
    let cells = |(row, &columns)| bits::members(columns).map(move |column| Cell::new(row, column));
    set.iter().enumerate().flat_map(cells)
}

/// The cells that are in both sets.
#[inline]
pub fn common(mut one: CellSet, other: &CellSet) -> CellSet {
    for (columns, others) in one.iter_mut().zip(other) {
        *columns &= others;
    }
    one
}

/// What never changes while queens are placed.
#[derive(Clone, Debug)]
pub struct Layout {
    pub size: usize,
    /// Regions come last, on a board that has them.
    pub families: &'static [Family],
    /// How many rows away a queen attacks along its diagonals.
    pub reach: usize,
    /// A board without regions has its rows for regions, which adds nothing to the rule.
    region_of: [[u8; MAX_SIZE]; MAX_SIZE],
    regions: Vec<CellSet>,
    /// For each cell, those that a queen there attacks.
    attacks: Vec<CellSet>,
}

/// Some queens placed, and the cells left for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partial {
    /// The cells not ruled out. A filled row keeps its queen's cell alone.
    pub open: CellSet,
    /// For each family, the groups with no queen yet.
    pub unfilled: [u32; 3],
}

/// How the open cells spread over the unfilled groups.
pub struct Survey {
    counts: [[u16; MAX_SIZE]; 3],
    /// `links[a][b][i]`: the groups of family `b` with which group `i` of family `a` shares an open cell.
    links: [[[u32; MAX_SIZE]; 3]; 3],
}

impl Layout {
    pub fn new(board: &Board) -> Self {
        let mut region_of = [[0; MAX_SIZE]; MAX_SIZE];
        let mut regions = vec![[0; MAX_SIZE]; board.size()];
        for cell in board.cells() {
            let region = board.region(cell).unwrap_or(cell.row);
            region_of[cell.row][cell.column] = region as u8;
            regions[region][cell.row] |= 1 << cell.column;
        }
        let families = &[Family::Row, Family::Column, Family::Region][..2 + usize::from(board.has_regions())];
        let reach = match board.geometry().diagonals {
            Diagonals::Whole => MAX_SIZE,
            Diagonals::Touching => 1,
            Diagonals::Wrapping => unimplemented!("deduction does not serve the torus yet"),
        };
        assert!(board.stars() == 1 && !board.geometry().knight, "deduction does not serve this rule yet");
        let mut layout =
            Self { size: board.size(), families, reach, region_of, regions, attacks: Vec::new() };
        layout.attacks = board.cells().map(|queen| layout.trace_attacks(queen)).collect();
        layout
    }

    /// The group of each family that holds `cell`.
    #[inline]
    pub fn groups_at(&self, cell: Cell) -> [usize; 3] {
        [cell.row, cell.column, self.region_of[cell.row][cell.column].into()]
    }

    /// The cells that a queen on `queen` attacks, and some bits off the board.
    #[inline]
    pub fn attacks(&self, queen: Cell) -> &CellSet {
        &self.attacks[queen.row * self.size + queen.column]
    }

    /// The cells of `set` that a queen on `queen` does not attack.
    #[inline]
    pub fn unattacked(&self, set: &CellSet, queen: Cell) -> CellSet {
        let mut left = *set;
        for (columns, attacked) in left.iter_mut().zip(self.attacks(queen)) {
            *columns &= !attacked;
        }
        left
    }

    fn trace_attacks(&self, queen: Cell) -> CellSet {
        let own = 1u32 << queen.column;
        let mut attacks = self.regions[self.groups_at(queen)[Family::Region as usize]];
        for (row, columns) in attacks.iter_mut().enumerate().take(self.size) {
            let down = row.abs_diff(queen.row);
            *columns |= own | if down <= self.reach { own << down | own >> down } else { 0 };
        }
        attacks[queen.row] = !own;
        attacks
    }

    /// The cells of `set` that lie in `group`.
    pub fn within(&self, group: Group, set: &CellSet) -> CellSet {
        let mut cells = [0; MAX_SIZE];
        match group.family {
            Family::Row => cells[group.index] = u32::MAX,
            Family::Column => cells.fill(1 << group.index),
            Family::Region => cells = self.regions[group.index],
        }
        common(cells, set)
    }
}

impl Partial {
    /// The board with its given queens placed.
    pub fn new(board: &Board, layout: &Layout) -> Self {
        let mut partial = Self { open: board.unblocked(), unfilled: [bits::first(board.size()); 3] };
        board.given().iter().for_each(|&queen| partial.place(layout, queen));
        partial
    }

    /// Stands a queen on an open cell.
    pub fn place(&mut self, layout: &Layout, queen: Cell) {
        self.open = layout.unattacked(&self.open, queen);
        for (unfilled, index) in self.unfilled.iter_mut().zip(layout.groups_at(queen)) {
            *unfilled &= !(1 << index);
        }
    }

    pub fn rule_out(&mut self, cell: Cell) {
        self.open[cell.row] &= !(1 << cell.column);
    }

    pub fn unfilled_rows(&self) -> impl Iterator<Item = usize> + use<> {
        bits::members(self.unfilled[Family::Row as usize])
    }

    pub fn queens_left(&self) -> usize {
        self.unfilled[Family::Row as usize].count_ones() as usize
    }

    pub fn unfilled_groups(&self, families: &[Family]) -> impl Iterator<Item = Group> {
        let unfilled = self.unfilled;
        families.iter().flat_map(move |&family| {
            bits::members(unfilled[family as usize]).map(move |index| Group { family, index })
        })
    }

    /// The cells where the next queen may go.
    pub fn candidates(&self) -> impl Iterator<Item = Cell> {
        self.unfilled_rows()
            .flat_map(|row| bits::members(self.open[row]).map(move |column| Cell::new(row, column)))
    }

    pub fn survey(&self, layout: &Layout) -> Survey {
        let mut survey = Survey { counts: [[0; MAX_SIZE]; 3], links: [[[0; MAX_SIZE]; 3]; 3] };
        self.candidates().for_each(|cell| {
            let groups = layout.groups_at(cell);
            for (family, &index) in groups.iter().enumerate() {
                survey.counts[family][index] += 1;
                for other in [(family + 1) % 3, (family + 2) % 3] {
                    survey.links[family][other][index] |= 1 << groups[other];
                }
            }
        });
        survey
    }
}

impl Survey {
    /// The open cells of an unfilled group.
    pub fn count(&self, group: Group) -> usize {
        self.counts[group.family as usize][group.index].into()
    }

    pub(super) fn links(&self, from: Family, to: Family) -> &[u32; MAX_SIZE] {
        &self.links[from as usize][to as usize]
    }
}
