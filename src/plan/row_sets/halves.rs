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

/// The lists are indexed by the number of white odd lines, and hold the greatest keys first.
pub struct Halves {
    size: usize,
    pub choices: Vec<Vec<Choice>>,
    /// On an odd board a white even half has one member more than its odd half.
    pub evens: Vec<Vec<u32>>,
    /// The place of each even half in its list.
    pub even_ranks: Vec<u32>,
}

impl Halves {
    pub fn new(size: usize, folds_mirror: bool) -> Self {
        let (odd_lines, even_lines) = (size / 2, size.div_ceil(2));
        let mut halves = Self { size, choices: Vec::new(), evens: Vec::new(), even_ranks: Vec::new() };
        let mut choices = vec![Vec::new(); odd_lines + 1];
        for columns in 0..1u32 << odd_lines {
            let image = if folds_mirror { bits::reversed(columns, odd_lines) } else { columns };
            if columns <= image {
                choices[columns.count_ones() as usize]
                    .push(Choice { columns, weight: 1 + u32::from(columns < image) });
            }
        }
        let mut evens = vec![Vec::new(); odd_lines + 1];
        for even in (size % 2) as u32..1 << even_lines {
            evens[even.count_ones() as usize - size % 2].push(even);
        }
        let mut even_ranks = vec![0; 1 << even_lines];
        for (choices, evens) in choices.iter_mut().zip(&mut evens) {
            choices.sort_by_cached_key(|choice| Reverse(halves.odd_key(choice.columns)));
            evens.sort_by_cached_key(|&even| Reverse(halves.even_key(even)));
            evens.iter().enumerate().for_each(|(rank, &even)| even_ranks[even as usize] = rank as u32);
        }
        (halves.choices, halves.evens, halves.even_ranks) = (choices, evens, even_ranks);
        halves
    }

    /// On an even board, the half or its complement: the one with fewer members, or else the lesser.
    /// On an odd board, the lesser of the half and its reverse.
    pub fn odd_key(&self, odd: u32) -> u32 {
        let width = self.size / 2;
        if self.size % 2 == 1 {
            return odd.min(bits::reversed(odd, width));
        }
        std::cmp::min_by_key(odd, odd ^ bits::first(width), |&half| (half.count_ones(), half))
    }

    /// A half turn makes an even board's even half an odd one. On an odd board it plays no part in the key.
    pub fn even_key(&self, even: u32) -> u32 {
        if self.size % 2 == 1 { u32::MAX } else { self.odd_key(bits::reversed(even, self.size / 2)) }
    }

    /// How many choices of `members` columns have at least this key.
    pub fn choices_from(&self, members: usize, key: u32) -> usize {
        self.choices[members].partition_point(|choice| self.odd_key(choice.columns) >= key)
    }

    /// The same for the even halves that go with them.
    pub fn evens_from(&self, members: usize, key: u32) -> usize {
        self.evens[members].partition_point(|&even| self.even_key(even) >= key)
    }
}
