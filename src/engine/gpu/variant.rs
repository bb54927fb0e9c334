//! Which of the shaders built on `shaders/lanes.wgsl` a plan needs, and with which constants.

use super::shader::{Access, Shader};
use super::split;
use crate::board::{Diagonals, Geometry};
use crate::plan::prefixes::Prefixes;
use crate::plan::{Items, Plan};

/// How a lane returns to an earlier row; `shaders/backtrack.wgsl` describes both ways. `split` always takes its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum StepBack {
    ByStack,
    OnPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Backtrack { geometry: Geometry, regions: bool },
    Split { digits: usize, slow_storage: bool, few_ranks: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub algorithm: Algorithm,
    step_back: StepBack,
    /// The entries of a lane's stack, or the words of its path.
    room: u32,
    /// The rows that a lane holds in registers, or 0.
    held_rows: usize,
    pub workgroup: u32,
}

/// The places of the entry points.
pub const SEARCH: usize = 0;
pub const SUM: usize = 1;

/// The bindings. A batch's inputs take three.
pub const SIZES: usize = 0;
pub const CONTROL: usize = 1;
pub const SAVED: usize = 2;
pub const TOTALS: usize = 3;
pub const OUTPUT: usize = 4;
pub const LOOKUP: usize = 5;
pub const INPUTS: usize = 6;
pub const LOOKUP_START: usize = 9;

/// The words of the lookup table that are also a uniform: `FIRST_RANKS` in `shaders/split.wgsl`.
pub const LOOKUP_START_WORDS: usize = 2048;

const PATH_WORKGROUP: u32 = 64;
/// Workgroup memory limits the lanes that run at once, and on an H200 this size got the most out of it.
const LARGEST_STACK_WORKGROUP: u32 = 256;
/// One vector of a software adapter, where lanes beyond a narrow table's width would cost as much as the others.
const SOFTWARE_SUM_WORKGROUP: u32 = 8;
const MOST_PATH_WORDS: u32 = 4;

impl Variant {
    /// One that fits the adapter's limits, and makes as few loads as it can where it `avoids_loads`.
    pub fn new(plan: &Plan, avoids_loads: bool, limits: &wgpu::Limits) -> Self {
        match &plan.items {
            Items::Prefixes(prefixes) => Self::backtrack(prefixes, avoids_loads, limits),
            Items::RowSets(row_sets) => {
                let algorithm = Algorithm::Split {
                    digits: split::ticket_digits(row_sets.size),
                    slow_storage: avoids_loads,
                    few_ranks: avoids_loads && row_sets.halves.even_ranks.len() <= LOOKUP_START_WORDS,
                };
                Self::on_path(algorithm, split::path_length(row_sets), avoids_loads)
            }
        }
    }

    fn backtrack(prefixes: &Prefixes, avoids_loads: bool, limits: &wgpu::Limits) -> Self {
        let grid = &prefixes.tree.grid;
        let algorithm = Algorithm::Backtrack { geometry: grid.geometry, regions: grid.has_regions() };
        let revisited = (grid.size - prefixes.depth).saturating_sub(algorithm.final_rows());
        let on_path = Self::on_path(algorithm, revisited, true);
        let can_undo = grid.has_long_diagonals() && !grid.has_regions();
        let fits = on_path.room <= MOST_PATH_WORDS && prefixes.depth >= algorithm.inherited_queens();
        if avoids_loads && can_undo && fits {
            return on_path;
        }
        let room = revisited as u32 + 1;
        let fitting = (limits.max_compute_workgroup_storage_size / (16 * room * algorithm.stacks()))
            .min(limits.max_compute_invocations_per_workgroup)
            .min(LARGEST_STACK_WORKGROUP);
        let workgroup = if fitting >= 32 { fitting / 32 * 32 } else { fitting };
        Self { algorithm, step_back: StepBack::ByStack, room, held_rows: 0, workgroup }
    }

    fn on_path(algorithm: Algorithm, revisited: usize, holds_rows: bool) -> Self {
        let queens = revisited + algorithm.inherited_queens();
        let held_rows = if holds_rows { (revisited + algorithm.final_rows()).next_multiple_of(4) } else { 0 };
        let room = (queens as u32 * algorithm.path_bits()).div_ceil(32).max(1);
        Self { algorithm, step_back: StepBack::OnPath, room, held_rows, workgroup: PATH_WORKGROUP }
    }

    /// The most rows that a lane can search below a ticket's own queens.
    pub fn most_rows(self) -> usize {
        let revisited = match self.step_back {
            StepBack::ByStack => self.room as usize - 1,
            StepBack::OnPath => {
                (32 * self.room / self.algorithm.path_bits()) as usize - self.algorithm.inherited_queens()
            }
        };
        let rows = revisited + self.algorithm.final_rows();
        if self.held_rows == 0 { rows } else { rows.min(self.held_rows) }
    }

    pub fn shader(self) -> Shader {
        use Access::{Read, Uniform, Write};
        let on_path = self.step_back == StepBack::OnPath;
        let mut constants = vec![
            ("WORKGROUP", self.workgroup),
            ("HELD_ROWS", self.held_rows as u32),
            (if on_path { "PATH_WORDS" } else { "STACK" }, self.room),
        ];
        let own_file = match self.algorithm {
            Algorithm::Backtrack { geometry: Geometry { per_group: _, diagonals, knight }, regions } => {
                let (is_long, wraps) = match diagonals {
                    Diagonals::Touching => (false, false),
                    Diagonals::Whole => (true, false),
                    Diagonals::Wrapping => (true, true),
                };
                let flags = [
                    ("LONG_DIAGONALS", is_long),
                    ("WRAP", wraps),
                    ("KNIGHTS", knight),
                    ("REGIONS", regions),
                    ("ON_PATH", on_path),
                ];
                constants.extend(flags.map(|(name, flag)| (name, flag.into())));
                include_str!("../../../shaders/backtrack.wgsl")
            }
            Algorithm::Split { digits, slow_storage, few_ranks } => {
                constants.extend([("DIGITS", digits as u32), ("FEW_RANKS", few_ranks.into())]);
                if slow_storage {
                    constants.extend([("SLOW_STORAGE", 1), ("SUM_WORKGROUP", SOFTWARE_SUM_WORKGROUP)]);
                }
                include_str!("../../../shaders/split.wgsl")
            }
        };
        Shader {
            files: vec![
                include_str!("../../../shaders/lanes.wgsl"),
                include_str!("../../../shaders/limbs.wgsl"),
                own_file,
            ],
            constants,
            entry_points: &["search", "sum"],
            buffers: &[Uniform, Write, Write, Write, Write, Read, Read, Read, Read, Uniform],
        }
    }

    pub fn steps_per_round(self) -> u64 {
        if matches!(self.algorithm, Algorithm::Split { slow_storage: true, .. }) { 64 } else { 32 }
    }

    /// What a lane takes between dispatches.
    pub fn saved_bytes(self) -> u64 {
        const SLOTS_BEFORE_STACK: u32 = 5;
        let stacks = if self.step_back == StepBack::OnPath { 0 } else { self.algorithm.stacks() };
        16 * u64::from(SLOTS_BEFORE_STACK + stacks * self.room)
    }
}

impl Algorithm {
    fn has_regions(self) -> bool {
        matches!(self, Self::Backtrack { regions: true, .. })
    }

    /// Regions take a second one.
    fn stacks(self) -> u32 {
        1 + u32::from(self.has_regions())
    }

    /// A lane never comes back to the last row, and without regions not to the one before either.
    fn final_rows(self) -> usize {
        if self.has_regions() { 1 } else { 2 }
    }

    /// The queens of the prefix that a path begins with, because their knight's moves reach below it.
    fn inherited_queens(self) -> usize {
        if matches!(self, Self::Backtrack { geometry, .. } if geometry.knight) { 2 } else { 0 }
    }

    fn path_bits(self) -> u32 {
        match self {
            Self::Backtrack { .. } => 5,
            Self::Split { .. } => 4,
        }
    }
}
