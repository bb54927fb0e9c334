//! The search tree of `backtrack`: which queens may follow a prefix.

use super::cases::{Case, cases};
use crate::bits;
use crate::board::Diagonals;
use crate::error::Work;
use crate::plan::grid::RowMasks;
use crate::plan::{Budget, Grid, Symmetry, forecast};

/// All that the later rows need to know of a placement of the first rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[derive(bytemuck::Pod, bytemuck::Zeroable)]
pub struct Prefix {
    pub columns: u32,
    /// The next row's squares that are attacked along the diagonals which run towards higher columns.
    pub left: u32,
    /// The same for those which run towards lower columns.
    pub right: u32,
    pub regions: u32,
    /// An index into [`Tree::cases`].
    pub case: u16,
    /// Under a rule with knight's moves: the columns of the last queen and of the one before, from 1, or 0 for none.
    pub recent: [u8; 2],
}

impl Prefix {
    /// The last queen and the one before, each as a set of at most one column.
    #[inline]
    pub fn recent_queens(self) -> [u32; 2] {
        self.recent.map(|column| (1u64 << column >> 1) as u32)
    }
}

pub struct Tree {
    pub grid: Grid,
    pub cases: Vec<Case>,
    pub regions_due: RowMasks,
    /// For each row: its regions, each as a set of one, with the columns that it has there.
    pub spans: Vec<Vec<(u32, u32)>>,
}

impl Tree {
    pub fn new(grid: Grid, symmetry: Symmetry) -> Self {
        let span = |row: usize, region: u32| {
            let inside =
                bits::members(grid.open[row]).filter(|&column| grid.region_bit(row, column) == region);
            (region, inside.fold(0, |columns, column| columns | 1 << column))
        };
        let spans_of =
            |row| bits::members(grid.regions_in(row)).map(|region| span(row, 1 << region)).collect();
        let spans = (0..=grid.size).map(spans_of).collect();
        Self { cases: cases(&grid, symmetry), regions_due: grid.regions_due(), spans, grid }
    }

    pub fn case(&self, prefix: Prefix) -> &Case {
        &self.cases[usize::from(prefix.case)]
    }

    /// Where a queen may stand in `row`, after a prefix of the rows above.
    #[inline]
    pub fn open(&self, prefix: Prefix, row: usize) -> u32 {
        if self.regions_due[row] & !prefix.regions != 0 {
            return 0;
        }
        let mut open = self.case(prefix).open[row] & !(prefix.columns | prefix.left | prefix.right);
        if self.grid.geometry.knight {
            let [last, before_last] = prefix.recent_queens();
            open &= !(last << 2 | last >> 2 | before_last << 1 | before_last >> 1);
        }
        let used = self.spans[row].iter().filter(|(region, _)| prefix.regions & region != 0);
        used.fold(open, |open, (_, columns)| open & !columns)
    }

    #[inline]
    pub fn child(&self, prefix: Prefix, row: usize, queen: u32) -> Prefix {
        let (size, column) = (self.grid.size, queen.trailing_zeros() as usize);
        let (left, right) = (prefix.left | queen, prefix.right | queen);
        let (left, right) = match self.grid.geometry.diagonals {
            Diagonals::Touching => (queen << 1, queen >> 1),
            Diagonals::Whole => (left << 1, right >> 1),
            Diagonals::Wrapping => (bits::rotated(left, 1, size), bits::rotated(right, size - 1, size)),
        };
        Prefix {
            columns: prefix.columns | queen,
            left,
            right,
            regions: prefix.regions | self.grid.region_bit(row, column),
            case: prefix.case,
            recent: if self.grid.geometry.knight { [column as u8 + 1, prefix.recent[0]] } else { [0; 2] },
        }
    }

    pub fn children(&self, prefix: Prefix, row: usize) -> impl Iterator<Item = Prefix> {
        bits::members(self.open(prefix, row)).map(move |column| self.child(prefix, row, 1 << column))
    }

    pub(super) fn roots(&self) -> Vec<Prefix> {
        (0..self.cases.len() as u16).map(|case| Prefix { case, ..Prefix::default() }).collect()
    }

    /// Every prefix of `depth` rows: by case, then by the columns from the first row down.
    pub(super) fn level(&self, depth: usize, budget: &Budget) -> Work<Vec<Prefix>> {
        let mut level = self.roots();
        for row in 0..depth {
            budget.stop.check()?;
            let count: usize = level.iter().map(|&prefix| self.open(prefix, row).count_ones() as usize).sum();
            budget.allow(((level.len() + count) * size_of::<Prefix>()) as f64)?;
            let mut next = Vec::with_capacity(count);
            next.extend(level.iter().flat_map(|&prefix| self.children(prefix, row)));
            level = next;
        }
        Ok(level)
    }

    /// A forecast of the prefixes of each depth from `depth` on that lie below `roots`.
    pub(super) fn level_sizes(&self, roots: &[Prefix], depth: usize) -> Vec<f64> {
        let children =
            |level, prefix, next: &mut Vec<Prefix>| next.extend(self.children(prefix, depth + level));
        forecast::level_sizes(roots, self.grid.size - depth, children)
    }
}
