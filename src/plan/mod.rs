//! Turns a problem into numbered units of weighted work. Pure and deterministic.
//!
//! A board and a [`Layout`] define every unit, and journals depend on that: what a layout means may never
//! change (`docs/journal.md` spells it out). Which layout is chosen for a new count may.

mod forecast;
mod grid;
mod kernel;
pub mod prefixes;
pub mod row_sets;
mod symmetry;

pub use grid::Grid;
pub use kernel::Kernel;
pub use symmetry::{Edge, Symmetry};

use crate::board::Board;
use crate::error::{Error, Work};
use crate::stop::Stop;
use prefixes::Prefixes;
use row_sets::{Grouping, RowSets};

pub const MAX_UNITS: u32 = 1 << 20;

/// All that defines a plan's units, beside the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub shape: Shape,
    pub symmetry: Symmetry,
    pub units: u32,
}

/// What a plan's items are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Prefixes of `dealt` rows, counted from `edge`, which the CPU stage extends to `depth` rows.
    Prefixes { edge: Edge, dealt: usize, depth: usize },
    /// The first revision of `split`'s plan, which only journals ask for: an item is a row set.
    RowSets,
    /// Its second revision: an item is a block of row sets, with a range of choices.
    Blocks(Grouping),
}

impl Shape {
    pub fn depth(self) -> Option<usize> {
        match self {
            Self::Prefixes { depth, .. } => Some(depth),
            Self::RowSets | Self::Blocks(_) => None,
        }
    }
}

/// Which plan to make.
#[derive(Clone, Copy, Debug)]
pub enum Request {
    Backtrack {
        depth: Option<usize>,
    },
    Split,
    /// The very plan that a journal was started with.
    Pinned(Layout),
}

/// What planning may spend, and whom it tells. None of it changes the plan.
pub struct Budget<'a> {
    pub memory: u64,
    pub stop: &'a Stop,
    /// Called now and then with the share of the planning that is done, and a forecast of its peak memory.
    pub progress: &'a mut dyn FnMut(f64, f64),
}

impl Budget<'_> {
    pub fn allow(&self, bytes: f64) -> Result<(), Error> {
        if bytes <= self.memory as f64 { Ok(()) } else { Err(Error::memory("the plan", bytes, self.memory)) }
    }
}

pub enum Items {
    Prefixes(Prefixes),
    RowSets(RowSets),
}

pub struct Plan {
    pub layout: Layout,
    pub items: Items,
    /// A rough forecast of the queens that an engine will place.
    pub nodes: f64,
}

impl Plan {
    pub fn new(board: &Board, request: Request, budget: &mut Budget) -> Work<Self> {
        let grid = Grid::new(board);
        let (shape, symmetry) = match request {
            Request::Backtrack { depth } => prefixes::choose(&grid, depth),
            Request::Split => (Shape::Blocks(Grouping::choose(&grid)), Symmetry::of(&grid)),
            Request::Pinned(layout) => (layout.shape, layout.symmetry),
        };
        let items = match shape {
            Shape::Prefixes { edge, dealt, depth } => {
                Items::Prefixes(Prefixes::new(grid.seen_from(edge), symmetry, dealt, depth, budget)?)
            }
            Shape::RowSets => Items::RowSets(RowSets::new(&grid, symmetry, Grouping::NONE)?),
            Shape::Blocks(grouping) => Items::RowSets(RowSets::new(&grid, symmetry, grouping)?),
        };
        let nodes = match &items {
            Items::Prefixes(prefixes) => prefixes.forecast(),
            Items::RowSets(row_sets) => row_sets.forecast(),
        };
        let mut plan = Self { layout: Layout { shape, symmetry, units: 1 }, items, nodes };
        plan.layout.units = match request {
            Request::Pinned(layout) => layout.units,
            _ => choose_units(plan.most_units(), nodes),
        };
        Ok(plan)
    }

    /// The items of `unit`, which were dealt round-robin.
    pub fn items_of(&self, unit: u32) -> Dealt {
        (unit as usize..self.item_count()).step_by(self.layout.units as usize)
    }

    /// The kernels that can count its units.
    pub fn kernels(&self) -> &'static [Kernel] {
        match self.items {
            Items::Prefixes(_) => &[Kernel::Walk],
            Items::RowSets(_) => &[Kernel::Walk, Kernel::Bulk],
        }
    }

    /// The share of the whole that so much work is, by the forecasts. The kernels of `split` visit different nodes,
    /// so it goes by placements.
    pub fn share_of(&self, nodes: u64, placements: u64) -> f64 {
        match &self.items {
            Items::Prefixes(_) => nodes as f64 / self.nodes.max(1.0),
            Items::RowSets(row_sets) => placements as f64 / row_sets.census().placements.max(1.0),
        }
    }

    /// Blocks differ widely in cost, so a unit takes several where there are enough of them.
    fn most_units(&self) -> usize {
        const BLOCKS_PER_UNIT: usize = 16;
        const ENOUGH_UNITS: usize = 100_003;
        match (self.layout.shape, self.item_count()) {
            (Shape::Blocks(Grouping { outer: 1.., .. }), items) => {
                (items / BLOCKS_PER_UNIT).max(ENOUGH_UNITS).min(items)
            }
            (_, items) => items,
        }
    }

    pub fn size(&self) -> usize {
        match &self.items {
            Items::Prefixes(prefixes) => prefixes.tree.grid.size,
            Items::RowSets(row_sets) => row_sets.size,
        }
    }

    pub fn item_count(&self) -> usize {
        match &self.items {
            Items::Prefixes(prefixes) => prefixes.len(),
            Items::RowSets(row_sets) => row_sets.len(),
        }
    }

    pub fn bytes(&self) -> u64 {
        match &self.items {
            Items::Prefixes(prefixes) => prefixes.bytes(),
            Items::RowSets(row_sets) => row_sets.bytes(),
        }
    }

    /// The most memory that making the plan took.
    pub fn peak_bytes(&self) -> u64 {
        match &self.items {
            Items::Prefixes(prefixes) => prefixes.peak_bytes,
            Items::RowSets(row_sets) => row_sets.bytes(),
        }
    }

    /// A checksum of the items, by which a journal notices a planner that numbers them differently.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let mut add = |words: &[u32]| words.iter().for_each(|word| hasher.update(&word.to_le_bytes()));
        match &self.items {
            Items::Prefixes(prefixes) => prefixes.describe(&mut add),
            Items::RowSets(row_sets) if self.layout.shape == Shape::RowSets => {
                row_sets.describe_rows(&mut add)
            }
            Items::RowSets(row_sets) => row_sets.describe_blocks(&mut add),
        }
        hasher.finalize()
    }
}

/// Whether `split` applies to a classic board and should beat `backtrack`. Given queens shrink a row-by-row search
/// far more than they do the list of row sets.
pub fn split_is_faster(board: &Board) -> bool {
    const SMALLEST: usize = 16;
    const NODES_PER_ROW_SET: f64 = 2000.0;
    let grid = Grid::new(board);
    if grid.has_regions() || grid.size < SMALLEST {
        return false;
    }
    let cost = |row_sets: RowSets| row_sets.forecast() + NODES_PER_ROW_SET * row_sets.len() as f64;
    grid.is_plain()
        || RowSets::new(&grid, Symmetry::of(&grid), Grouping::NONE)
            .is_ok_and(|row_sets| cost(row_sets) < prefixes::forecast(&grid))
}

/// The numbers of one unit's items.
pub type Dealt = std::iter::StepBy<std::ops::Range<usize>>;

/// Many units, but each worth taking. A prime number of them keeps the deal out of step with the items' order.
fn choose_units(items: usize, nodes: f64) -> u32 {
    const NODES_PER_UNIT: f64 = 131_072.0;
    const FEWEST: f64 = 7.0;
    let most = (nodes / NODES_PER_UNIT).clamp(FEWEST, MAX_UNITS.into()).min(items as f64) as u32;
    let is_prime = |number: &u32| (2..=number.isqrt()).all(|factor| !number.is_multiple_of(factor));
    (2..=most).rev().find(is_prime).unwrap_or(1)
}

/// The ways to choose `chosen` of `all`, roughly.
fn binomial(all: u32, chosen: u32) -> f64 {
    (0..chosen).map(|index| f64::from(all.saturating_sub(index)) / f64::from(index + 1)).product()
}
