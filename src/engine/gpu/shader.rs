//! Which shader a plan needs, and with which constants.

use super::split;
use crate::plan::{Items, Plan};

/// How a lane walks its subtree; `shaders/backtrack.wgsl` describes both ways. `split` always walks on its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Walk {
    OnStack,
    OnPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Backtrack {
        classic: bool,
        regions: bool,
    },
    /// The digits of a ticket are no constant of the shader, but a trial must decode as many as the count does.
    Split {
        digits: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    pub method: Method,
    walk: Walk,
    /// The entries of a lane's stack, or the words of its path.
    room: u32,
    pub workgroup: u32,
}

const PATH_WORKGROUP: u32 = 64;
/// Workgroup memory limits the lanes that run at once, and on an H200 this size got the most out of it.
const LARGEST_STACK_WORKGROUP: u32 = 256;
const MOST_PATH_WORDS: u32 = 4;

impl Shader {
    /// Walks as `preferred` where the kernel can, within the adapter's limits.
    pub fn new(plan: &Plan, preferred: Walk, limits: &wgpu::Limits) -> Self {
        let on_path = |method, bits: usize| {
            let room = (bits as u32).div_ceil(32).max(1);
            Self { method, walk: Walk::OnPath, room, workgroup: PATH_WORKGROUP }
        };
        let prefixes = match &plan.items {
            Items::Prefixes(prefixes) => prefixes,
            Items::RowSets(row_sets) => {
                return on_path(
                    Method::Split { digits: split::ticket_digits(row_sets.size) },
                    4 * split::path_length(row_sets),
                );
            }
        };
        let (classic, regions) = (prefixes.tree.grid.classic, prefixes.tree.grid.has_regions());
        let method = Method::Backtrack { classic, regions };
        // A lane never comes back to the last row, and without regions not to the one before either.
        let revisited =
            (prefixes.tree.grid.size - prefixes.depth).saturating_sub(if regions { 1 } else { 2 });
        if preferred == Walk::OnPath && classic && !regions && 5 * revisited <= 32 * MOST_PATH_WORDS as usize
        {
            return on_path(method, 5 * revisited);
        }
        let room = revisited as u32 + 1;
        let fitting = (limits.max_compute_workgroup_storage_size / (16 * room * method.stacks()))
            .min(limits.max_compute_invocations_per_workgroup)
            .min(LARGEST_STACK_WORKGROUP);
        let workgroup = if fitting >= 32 { fitting / 32 * 32 } else { fitting };
        Self { method, walk: Walk::OnStack, room, workgroup }
    }

    pub fn ticket_digits(self) -> usize {
        if let Method::Split { digits } = self.method { digits } else { 0 }
    }

    pub fn source(self) -> String {
        let method = match self.method {
            Method::Backtrack { .. } => include_str!("../../../shaders/backtrack.wgsl"),
            Method::Split { .. } => include_str!("../../../shaders/split.wgsl"),
        };
        [include_str!("../../../shaders/lanes.wgsl"), include_str!("../../../shaders/limbs.wgsl"), method]
            .concat()
    }

    /// The values of the shader's `override` constants.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        let on_path = self.walk == Walk::OnPath;
        let room = if on_path { "PATH_WORDS" } else { "STACK" };
        let mut constants = vec![("WORKGROUP", self.workgroup), (room, self.room)];
        if let Method::Backtrack { classic, regions } = self.method {
            constants.extend([
                ("CLASSIC", classic.into()),
                ("REGIONS", regions.into()),
                ("ON_PATH", on_path.into()),
            ]);
        }
        constants.into_iter().map(|(name, value)| (name, value.into())).collect()
    }

    /// What a lane takes between dispatches.
    pub fn saved_bytes(self) -> u64 {
        const BEFORE_STACK: u32 = 5;
        let stacks = if self.walk == Walk::OnPath { 0 } else { self.method.stacks() };
        16 * u64::from(BEFORE_STACK + stacks * self.room)
    }
}

impl Method {
    /// Regions take a second one.
    fn stacks(self) -> u32 {
        1 + u32::from(matches!(self, Self::Backtrack { regions: true, .. }))
    }
}
