//! The halves of row and column sets, ordered by a key that the board's reflections preserve.

use std::cmp::Reverse;

use crate::bits;

/// A set of odd columns for white; black takes the others.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub columns: u32,
    /// 2 where it stands for its mirror image too, else 1.
    pub weight: u32,
}

/// The lines of one parity, parted into those near the centre and those near the two edges.
pub struct Lines {
    pub count: usize,
    pub central: u32,
    /// The sets of outer lines, by their size. Neighbours in a list agree in their inner lines.
    outer_sets: Vec<Vec<u32>>,
}

impl Lines {
    fn new(size: usize, parity: usize, outer: usize) -> Self {
        let count = (size + 1 - parity) / 2;
        let central = bits::first(count - outer) << (outer / 2);
        let mut outer_lines: Vec<usize> = bits::members(bits::first(count) ^ central).collect();
        outer_lines.sort_by_key(|line| Reverse((2 * (2 * line + parity)).abs_diff(size - 1)));
        let mut outer_sets = vec![Vec::new(); outer + 1];
        for chosen in 0..1u32 << outer {
            let set = bits::members(chosen).map(|index| 1 << outer_lines[index]).sum();
            outer_sets[chosen.count_ones() as usize].push(set);
        }
        Self { count, central, outer_sets }
    }

    /// The halves of the same size as `half` that agree with it in the central lines.
    pub fn kin(&self, half: u32) -> Vec<u32> {
        let sets = &self.outer_sets[(half & !self.central).count_ones() as usize];
        sets.iter().map(|set| half & self.central | set).collect()
    }

    /// Whether `half` is the least of its kin, and so names them.
    pub fn is_least(&self, half: u32) -> bool {
        let unused = bits::first(self.count) & !(self.central | half);
        unused == 0 || half & !self.central < bits::lowest(unused)
    }
}

/// The lists are indexed by the number of white odd lines, and hold the greatest keys first.
pub struct Halves {
    size: usize,
    pub odd_lines: Lines,
    pub even_lines: Lines,
    pub choices: Vec<Vec<Choice>>,
    /// On an odd board a white even half has one member more than its odd half.
    pub evens: Vec<Vec<u32>>,
    /// Those of `evens` that are the least of their kin.
    pub least_evens: Vec<Vec<u32>>,
    /// The place of each even half in its list.
    pub even_ranks: Vec<u32>,
}

impl Halves {
    pub fn new(size: usize, outer: usize, folds_mirror: bool) -> Self {
        let (odd_lines, even_lines) = (Lines::new(size, 1, outer), Lines::new(size, 0, outer));
        let mut choices = vec![Vec::new(); odd_lines.count + 1];
        for columns in 0..1u32 << odd_lines.count {
            let image = if folds_mirror { bits::reversed(columns, odd_lines.count) } else { columns };
            if columns <= image {
                choices[columns.count_ones() as usize]
                    .push(Choice { columns, weight: 1 + u32::from(columns < image) });
            }
        }
        let mut evens = vec![Vec::new(); odd_lines.count + 1];
        for even in (size % 2) as u32..1 << even_lines.count {
            evens[even.count_ones() as usize - size % 2].push(even);
        }
        let mut halves = Self {
            size,
            even_ranks: vec![0; 1 << even_lines.count],
            odd_lines,
            even_lines,
            choices: Vec::new(),
            evens: Vec::new(),
            least_evens: Vec::new(),
        };
        for (mut choices, mut evens) in choices.into_iter().zip(evens) {
            choices.sort_by_cached_key(|choice| Reverse(halves.odd_key(choice.columns)));
            evens.sort_by_cached_key(|&even| Reverse(halves.even_key(even)));
            evens.iter().enumerate().for_each(|(rank, &even)| halves.even_ranks[even as usize] = rank as u32);
            let least = evens.iter().copied().filter(|&even| halves.even_lines.is_least(even)).collect();
            halves.least_evens.push(least);
            halves.choices.push(choices);
            halves.evens.push(evens);
        }
        halves
    }

    /// Every set of so many even lines. `even_ranks` has their places.
    pub fn evens_of_size(&self, lines: usize) -> &[u32] {
        lines.checked_sub(self.size % 2).map_or(&[0], |members| &self.evens[members])
    }

    /// The longest of those lists.
    pub fn widest(&self) -> usize {
        self.evens_of_size(self.even_lines.count / 2).len()
    }

    /// The most halves that differ only in their outer lines.
    pub fn most_kin(&self) -> usize {
        self.odd_lines.outer_sets.iter().map(Vec::len).max().unwrap_or(1)
    }

    /// The half or its image, whichever has fewer members, or else the lesser central lines. The image is the
    /// complement on an even board, and the reverse on an odd one.
    pub fn upright(&self, odd: u32) -> u32 {
        let Lines { count, central, .. } = self.odd_lines;
        let image = if self.size % 2 == 1 { bits::reversed(odd, count) } else { odd ^ bits::first(count) };
        std::cmp::min_by_key(odd, image, |&half| (half.count_ones(), half & central))
    }

    /// Only the central lines count, so that kin have one key.
    pub fn odd_key(&self, odd: u32) -> u32 {
        self.upright(odd) & self.odd_lines.central
    }

    /// A half turn makes an even board's even half an odd one. On an odd board it plays no part in the key.
    pub fn even_key(&self, even: u32) -> u32 {
        if self.size % 2 == 1 { u32::MAX } else { self.odd_key(bits::reversed(even, self.size / 2)) }
    }

    /// How many choices of `members` columns have at least this key.
    pub fn choices_from(&self, members: usize, key: u32) -> usize {
        self.choices[members].partition_point(|choice| self.odd_key(choice.columns) >= key)
    }

    /// The same for a list of even halves.
    pub fn evens_from(&self, evens: &[u32], key: u32) -> usize {
        evens.partition_point(|&even| self.even_key(even) >= key)
    }
}
