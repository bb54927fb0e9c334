//! Which shader a plan needs, and with which constants.

use super::split;
use crate::plan::{Items, Plan};

pub fn tunable(name: &str, default: u32) -> u32 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// How a lane walks its subtree; `shaders/lanes.wgsl` describes both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Walk {
    OnStack,
    OnPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Backtrack { classic: bool, regions: bool },
    Split,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub method: Method,
    walk: Walk,
    /// The entries of a lane's stack, or the words of its path.
    room: u32,
    pub workgroup: u32,
}

const LARGEST_WORKGROUP: u32 = 64;
const MOST_PATH_WORDS: u32 = 4;

impl Kernel {
    /// Walks as `preferred` where the kernel can, with a stack that fits in `workgroup_bytes`.
    pub fn new(plan: &Plan, preferred: Walk, workgroup_bytes: u32) -> Self {
        let (method, entries, path_bits) = match &plan.items {
            Items::Prefixes(prefixes) => {
                let grid = &prefixes.tree.grid;
                let (classic, regions, rows) = (grid.classic, grid.has_regions(), grid.size - prefixes.depth);
                // The last row has one column left and needs no entry, which leaves room for the empty one.
                (
                    Method::Backtrack { classic, regions },
                    rows.max(1),
                    (classic && !regions).then_some(5 * rows),
                )
            }
            Items::RowSets(row_sets) => {
                (Method::Split, split::stack_entries(row_sets), Some(4 * row_sets.most_rows()))
            }
        };
        let path_words =
            path_bits.map(|bits| (bits as u32).div_ceil(32)).filter(|&words| words <= MOST_PATH_WORDS);
        if let (Walk::OnPath, Some(words)) = (preferred, path_words) {
            return Self { method, walk: Walk::OnPath, room: words, workgroup: LARGEST_WORKGROUP };
        }
        let entries = entries + tunable("XPAD", 0) as usize;
        let lane_bytes = entries as u32 * if method.has_regions() { 20 } else { 16 };
        let workgroup =
            tunable("XWG", LARGEST_WORKGROUP).min(1 << ((workgroup_bytes - 16) / lane_bytes).ilog2());
        Self { method, walk: Walk::OnStack, room: entries as u32, workgroup }
    }

    pub fn source(self) -> String {
        let method = match self.method {
            Method::Backtrack { .. } => include_str!("../../../shaders/backtrack.wgsl"),
            Method::Split => include_str!("../../../shaders/split.wgsl"),
        };
        if let Ok(dir) = std::env::var("XDIR") {
            let name = if self.method == Method::Split { "split" } else { "backtrack" };
            return ["lanes", "limbs", name]
                .map(|name| std::fs::read_to_string(format!("{dir}/{name}.wgsl")).unwrap())
                .concat();
        }
        [include_str!("../../../shaders/lanes.wgsl"), include_str!("../../../shaders/limbs.wgsl"), method]
            .concat()
    }

    /// The values of the shader's `override` constants.
    pub fn constants(self) -> Vec<(&'static str, f64)> {
        let on_path = self.walk == Walk::OnPath;
        let room = if on_path { "PATH_WORDS" } else { "STACK" };
        let mut constants =
            vec![("WORKGROUP", self.workgroup), ("ON_PATH", on_path.into()), (room, self.room)];
        if let Method::Backtrack { classic, regions } = self.method {
            constants.extend([("CLASSIC", classic.into()), ("REGIONS", regions.into())]);
        }
        constants.into_iter().map(|(name, value)| (name, value.into())).collect()
    }

    /// What a lane takes between dispatches.
    pub fn saved_bytes(self) -> u64 {
        const BEFORE_STACK: u32 = 4;
        let stacks = if self.walk == Walk::OnPath { 0 } else { 1 + u32::from(self.method.has_regions()) };
        16 * u64::from(BEFORE_STACK + stacks * self.room)
    }
}

impl Method {
    fn has_regions(self) -> bool {
        matches!(self, Self::Backtrack { regions: true, .. })
    }
}
