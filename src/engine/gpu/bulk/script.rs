//! Turns jobs into the steps of `shaders/bulk.wgsl`, and the records that those read.
//!
//! A *round* takes some jobs from their roots to their tallies, all levels in turn. Its tallies change only in its
//! last step, so a round that runs out of pages can be done again.

use bytemuck::{Pod, Zeroable};

use super::job::{COLUMNS, Job, RowRecord, TallyPlace};
use crate::bits;
use crate::plan::row_sets::End;

pub const PAGE: u32 = 64;
pub const WORKGROUP: u32 = 64;
/// The host fills the first rows but so many, and the device tries every order of the columns that are left.
const PLANTED_ROWS: usize = 5;

/// The shader's entry points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Clear,
    Plant,
    Turn,
    Measure,
    Allot,
    Scatter,
    Pair,
    Fold,
    Sum,
}

impl Action {
    pub const NAMES: &[&str] =
        &["clear", "plant", "turn", "measure", "allot", "scatter", "pair", "fold", "sum"];
}

/// The shader's `Step`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Step {
    pub stamp: u32,
    pub lanes: u32,
    pub two: u32,
    pub capacity: u32,
    pub level_stamp: u32,
    pub first_page: u32,
    pub first: u32,
    pub count: u32,
    pub width: u32,
}

/// Some rounds, which go to the device together.
pub struct Script {
    pub steps: Vec<(Action, Step)>,
    pub records: Vec<[u32; 4]>,
    /// The most counters that any round uses.
    pub counters: u32,
    pages: u32,
    most_lanes: u32,
}

/// Ends of a job that share their first rows.
struct Branch<'a> {
    record: usize,
    job: &'a Job,
    ends: &'a [End],
}

/// Where a round has got to.
#[derive(Default)]
struct LevelInHand {
    placed: usize,
    stamp: u32,
    first_page: u32,
    most_pages: u32,
    next_end: usize,
    counters: u32,
}

impl Script {
    /// For a device whose levels hold so many pages.
    pub fn new(pages: u32, most_lanes: u32) -> Self {
        Self { steps: Vec::new(), records: Vec::new(), counters: 0, pages, most_lanes }
    }

    /// Adds a round for `jobs`, and says whether it could: their roots may not fit.
    pub fn add_round(&mut self, jobs: &[Job]) -> bool {
        let (first_end, ends) = (self.records.len(), jobs.iter().map(|job| job.ends.len()).sum::<usize>());
        self.records.resize(first_end + 3 * ends, [0; 4]);
        let mut branches: Vec<Branch> = jobs.iter().map(|job| self.add_trunk(job)).collect();
        let first_root = self.records.len();
        let fits =
            |branch: &Branch| self.add_roots(branch, first_root, 0, [u32::MAX; 2], branch.job.odd_columns);
        if !branches.iter().all(fits) {
            self.records.truncate(first_end);
            return false;
        }
        let (clear, roots) = (self.steps.len(), (self.records.len() - first_root) as u32);
        self.add_step(Action::Clear, u32::MAX, Step::default());
        let stamp = self.add_step(
            Action::Plant,
            roots * PAGE,
            Step { first: first_root as u32, count: roots, ..Step::default() },
        );
        let mut level =
            LevelInHand { stamp, most_pages: roots, next_end: first_end, ..LevelInHand::default() };
        while !branches.is_empty() {
            self.add_page_step(Action::Turn, &level, 2);
            let (last, inner) =
                branches.into_iter().partition(|branch| branch.job.rows_per_end() == level.placed + 2);
            self.add_pairs(last, &mut level);
            branches = self.add_children(inner, &mut level);
        }
        self.steps[clear].1.count = level.counters.div_ceil(4);
        self.counters = self.counters.max(level.counters.next_multiple_of(4));
        let (count, width) = (ends as u32, jobs.iter().map(|job| job.tally.sets).max().unwrap_or(1));
        self.add_step(
            Action::Fold,
            count * width,
            Step { first: first_end as u32, count, width, ..Step::default() },
        );
        true
    }

    /// The branch that all the job's ends share. The rows in odd columns are its rows.
    fn add_trunk<'a>(&mut self, job: &'a Job) -> Branch<'a> {
        // A job may have no such row, and nothing reads the record that then stands in for one.
        self.records.extend_from_slice(bytemuck::cast_slice(&job.first_rows));
        self.records.push([0; 4]);
        Branch { record: self.records.len() - 2, job, ends: &job.ends }
    }

    /// Adds the pages of roots below a node, and says whether they fit.
    fn add_roots(
        &mut self,
        trunk: &Branch,
        first_root: usize,
        placed: usize,
        node: [u32; 2],
        columns: u32,
    ) -> bool {
        let rows = &trunk.job.first_rows[placed..];
        if columns.count_ones() as usize != rows.len() {
            return true;
        }
        if rows.len() <= PLANTED_ROWS {
            let ways = (0..(1..=rows.len() as u32).product::<u32>()).step_by(PAGE as usize);
            self.records.extend(ways.map(|way| [node[0], node[1], way << 16 | columns, trunk.record as u32]));
            return self.records.len() - first_root <= self.pages as usize;
        }
        let RowRecord { rising, falling, open, .. } = rows[0];
        bits::members(open & columns & node[0] >> rising & node[1] >> falling).all(|column| {
            let child = [node[0] ^ 1 << column << rising, node[1] ^ 1 << column << falling];
            self.add_roots(trunk, first_root, placed + 1, child, columns ^ 1 << column)
        })
    }

    fn add_pairs(&mut self, branches: Vec<Branch>, level: &mut LevelInHand) {
        for &Branch { record, job, ends } in &branches {
            self.records[record + 1] =
                [0, 0, level.next_end as u32, (level.next_end + 3 * ends.len()) as u32];
            for end in ends {
                let last_two = end.after(level.placed);
                let [one, other] =
                    [last_two.trailing_zeros(), last_two.ilog2()].map(|row| job.later_rows[row as usize]);
                let tally =
                    TallyPlace { start: job.tally.start + end.slot as u32 * job.tally.sets, ..job.tally };
                let one = RowRecord { counters: level.counters, ..one };
                self.records[level.next_end..][..3].copy_from_slice(&[
                    bytemuck::cast(one),
                    bytemuck::cast(other),
                    bytemuck::cast(tally),
                ]);
                level.next_end += 3;
                level.counters += COLUMNS as u32 * subsets(job.even_columns, level.placed + 1);
            }
        }
        if let Some(width) = free_columns(&branches, level) {
            self.add_page_step(Action::Pair, level, width.div_ceil(2));
        }
    }

    /// Makes the next level, and returns its branches.
    fn add_children<'a>(&mut self, branches: Vec<Branch<'a>>, level: &mut LevelInHand) -> Vec<Branch<'a>> {
        let Some(width) = free_columns(&branches, level) else { return Vec::new() };
        let (first_bucket, mut children, mut most_children) = (level.counters, Vec::new(), 0);
        for Branch { record, job, ends } in branches {
            let first_child = self.records.len() as u32;
            for (row, ends) in End::by_next_row(ends, level.placed) {
                children.push(Branch { record: self.records.len(), job, ends });
                let row = RowRecord { counters: level.counters, ..job.later_rows[row] };
                self.records.extend([bytemuck::cast(row), [0; 4]]);
                level.counters += 2 * subsets(job.even_columns, level.placed + 1);
            }
            self.records[record + 1] = [first_child, self.records.len() as u32, 0, 0];
            most_children = most_children.max((self.records.len() as u32 - first_child) / 2);
        }
        let (count, first_page) = ((level.counters - first_bucket) / 2, self.pages - level.first_page);
        self.add_page_step(Action::Measure, level, width);
        let stamp = self.add_step(
            Action::Allot,
            count,
            Step { first_page, first: first_bucket, count, ..Step::default() },
        );
        self.add_page_step(Action::Scatter, level, width);
        let most_pages = self.pages.min(count + level.most_pages * width * most_children);
        *level = LevelInHand { placed: level.placed + 1, stamp, first_page, most_pages, ..*level };
        children
    }

    fn add_page_step(&mut self, action: Action, level: &LevelInHand, width: u32) {
        let step = Step { level_stamp: level.stamp, first_page: level.first_page, width, ..Step::default() };
        self.add_step(action, level.most_pages * width, step);
    }

    /// Adds a step that has work for at most so many lanes, and returns the number of its stamp.
    fn add_step(&mut self, action: Action, lanes: u32, step: Step) -> u32 {
        let (stamp, lanes) =
            (self.steps.len() as u32, lanes.clamp(1, self.most_lanes).next_multiple_of(WORKGROUP));
        self.steps.push((action, Step { stamp, lanes, two: 2, capacity: self.pages, ..step }));
        stamp
    }
}

/// The most that any page of these branches has.
fn free_columns(branches: &[Branch], level: &LevelInHand) -> Option<u32> {
    branches.iter().map(|branch| (branch.job.even_columns - level.placed) as u32).max()
}

/// The ways to choose so many of `all`.
pub fn subsets(all: usize, chosen: usize) -> u32 {
    (0..chosen).fold(1, |ways, index| ways * (all - index) / (index + 1)) as u32
}

/// The part of the shader's `lookup` that is the same for every board. Sets are ranked by their value, so those
/// within the first few columns have the first ranks.
pub fn column_tables() -> Vec<u32> {
    let mut seen = [0; COLUMNS + 1];
    let rank = |set: u32| {
        seen[set.count_ones() as usize] += 1;
        seen[set.count_ones() as usize] - 1
    };
    let free_columns = |set: u32| {
        let columns = bits::members(set ^ bits::first(COLUMNS)).chain(bits::members(set));
        let digits: u64 = (0..).step_by(4).zip(columns).map(|(shift, column)| (column as u64) << shift).sum();
        [digits as u32, (digits >> 32) as u32]
    };
    (0..1 << COLUMNS).map(rank).chain((0..1 << COLUMNS).flat_map(free_columns)).collect()
}
