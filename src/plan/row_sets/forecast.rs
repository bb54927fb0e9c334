//! How much work a plan of row sets holds.

use super::{ColourRows, RowSets, Term};
use crate::bits;
use crate::plan::forecast::{Dice, level_sizes};

const LANDMARKS: usize = 1024;

/// Where a plan's placements lie.
pub struct PlacementForecast {
    /// Those of one colour that either kernel will count, within a few percent.
    pub placements: f64,
    /// Rising items, with as many placements between each two.
    pub landmarks: Vec<usize>,
}

impl RowSets {
    /// The queens that `walk` will place, roughly.
    pub(in crate::plan) fn forecast(&self) -> f64 {
        let mut dice = Dice::new();
        let items: Vec<usize> = dice.spread(self.len()).collect();
        let terms: Vec<(Term, usize)> = items.iter().filter_map(|&item| self.draw(item, &mut dice)).collect();
        // Roots for every choice of every term keep the terms in proportion, but are thinned where they are many.
        let stride = (1usize << (self.size / 2)).min(self.grouping.span).div_ceil(128);
        let mut roots = Vec::new();
        for (term, _) in &terms {
            for colour in &term.colours {
                let thinned = term.weights.choices.iter().skip(dice.below(stride)).step_by(stride);
                roots.extend(thinned.map(|choice| (colour, [colour.closed_by(choice), 0, 0])));
            }
        }
        let sizes = level_sizes(&roots, self.size, |level, (colour, taken), next| {
            if let Some(row) = colour.rows.get(level) {
                next.extend(
                    bits::members(row.open_after(taken)).map(|half| (colour, row.place(taken, half))),
                );
            }
        });
        let row_sets =
            terms.iter().map(|(_, row_sets)| row_sets).sum::<usize>() as f64 / terms.len().max(1) as f64;
        sizes.iter().sum::<f64>() * row_sets * (stride * self.len()) as f64 / items.len().max(1) as f64
    }

    /// The same for one row set and one choice.
    pub(super) fn nodes_per_choice(&self) -> f64 {
        let choices = |members: usize| self.halves.choices[members].len();
        let all = self.runs.iter().map(|run| (run.blocks * choices(run.odd.count_ones() as usize)) as f64);
        self.forecast() / all.sum::<f64>()
    }

    /// Follows random paths, for some hundredths of a second.
    pub fn census(&self) -> &PlacementForecast {
        const MOST_DRAWS: usize = 8192;
        const PROBES: usize = 8;
        self.census.get_or_init(|| {
            let (mut dice, mut sum, draws) = (Dice::new(), 0.0, MOST_DRAWS.min(4 * self.len()));
            let mut sums = Vec::new();
            for stretch in 0..draws {
                let item = (stretch * self.len() + dice.below(self.len())) / draws;
                let Some((term, row_sets)) = self.draw(item, &mut dice) else { continue };
                let choices = term.weights.choices;
                for colour in term.colours.iter().cycle().take(2 * PROBES) {
                    let closed = colour.closed_by(&choices[dice.below(choices.len())]);
                    sum += probe(colour, closed, &mut dice) * (row_sets * choices.len()) as f64;
                }
                sums.push((sum, item));
            }
            let landmark = |index: usize| {
                let before = sum * (index as f64 + 0.5) / LANDMARKS as f64;
                sums.get(sums.partition_point(|&(sum, _)| sum < before)).map_or(0, |&(_, item)| item)
            };
            let placements = sum * self.len() as f64 / (draws * PROBES) as f64;
            PlacementForecast { placements, landmarks: (0..LANDMARKS).map(landmark).collect() }
        })
    }

    /// The term of a random row set of `item`, and how many row sets it was drawn from.
    fn draw(&self, item: usize, dice: &mut Dice) -> Option<(Term<'_>, usize)> {
        let block = self.block(item)?;
        Some((block.term(dice.below(block.len()))?, block.len()))
    }
}

/// Knuth's estimator: the product of the open squares along one random path.
fn probe(colour: &ColourRows, closed: u32, dice: &mut Dice) -> f64 {
    let (mut taken, mut paths) = ([closed, 0, 0], 1.0);
    for row in &colour.rows {
        let open = row.open_after(taken);
        let Some(square) = bits::members(open).nth(dice.below(open.count_ones() as usize)) else {
            return 0.0;
        };
        (taken, paths) = (row.place(taken, square), paths * f64::from(open.count_ones()));
    }
    paths
}
