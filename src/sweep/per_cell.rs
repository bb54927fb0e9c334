//! The solutions through each cell under the LinkedIn rule: the weights coming down times the counts coming up.

use crate::bits;
use crate::board::Cell;
use crate::error::Work;
use crate::plan::prefixes::cheapest_edge;
use crate::plan::prefixes::merge::{MergedLevel, ShareCurve, key_bits};
use crate::plan::{Budget, Grid};

/// The counts in reading order.
pub fn count(grid: &Grid, budget: &mut Budget) -> Work<Vec<u128>> {
    let edge = cheapest_edge(grid);
    let (grid, size) = (grid.seen_from(edge), grid.size);
    let pace = ShareCurve::new(&grid, size, size + 1, budget)?;
    let mut levels = vec![MergedLevel::root()];
    for row in 0..size {
        let held = levels.iter().map(MergedLevel::bytes).sum();
        levels.push(levels[row].next(&grid, row, held, &pace, budget)?);
    }
    let bytes = || levels.iter().map(MergedLevel::bytes);
    budget.allow((bytes().sum::<u64>() + 2 * bytes().max().unwrap_or(0)) as f64)?;

    let mut counts = vec![0; size * size];
    let mut completions = vec![1; levels[size].weights.len()];
    for row in (0..size).rev() {
        let mut step = StepUp::new(&levels[row]);
        for column in bits::members(grid.open[row]) {
            budget.stop.check()?;
            let cell = edge.turn().apply(Cell::new(row, column), size);
            counts[cell.row * size + cell.column] =
                step.add_column(key_bits(&grid, row, column), &levels[row + 1], &completions);
        }
        completions = step.completions();
    }
    Ok(counts)
}

/// Gathers the ways to complete each prefix of a level from those of the level below.
struct StepUp<'a> {
    level: &'a MergedLevel,
    /// For each group, the completions if no last column were in the way.
    unhindered: Vec<u128>,
    /// For each prefix, those among them that touch its last queen.
    touching: Vec<u128>,
}

impl<'a> StepUp<'a> {
    fn new(level: &'a MergedLevel) -> Self {
        Self { level, unhindered: vec![0; level.groups.len()], touching: vec![0; level.weights.len()] }
    }

    /// Takes in the children whose last queen adds `bits` to the key, and returns the solutions through it.
    fn add_column(&mut self, bits: u64, below: &MergedLevel, completions: &[u128]) -> u128 {
        let (queen, mut parent, mut through) = (bits as u32, 0, 0);
        for child in &below.groups {
            let Some(place) = child.place(queen) else { continue };
            while self.level.groups[parent].key != child.key ^ bits {
                parent += 1;
            }
            through += below.weights[place] * completions[place];
            self.unhindered[parent] += completions[place];
            for neighbour in [queen << 1, queen >> 1] {
                if let Some(touched) = self.level.groups[parent].place(neighbour) {
                    self.touching[touched] += completions[place];
                }
            }
        }
        through
    }

    fn completions(mut self) -> Vec<u128> {
        for (group, unhindered) in self.level.groups.iter().zip(self.unhindered) {
            for touching in &mut self.touching[group.first as usize..][..group.lasts.count_ones() as usize] {
                *touching = unhindered - *touching;
            }
        }
        self.touching
    }
}
