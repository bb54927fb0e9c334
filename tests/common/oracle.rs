//! A slow, obviously right solver that shares no code with the product, and random problems for it.

use queens::{Board, Cell, Rule};

pub type Square = (usize, usize);

#[derive(Clone, Debug)]
pub struct Problem {
    pub size: usize,
    pub rule: Rule,
    pub regions: Option<Vec<Vec<usize>>>,
    pub given: Vec<Square>,
    pub blocked: Vec<Square>,
}

impl Problem {
    pub fn empty(size: usize, rule: Rule) -> Self {
        Self { size, rule, regions: None, given: Vec::new(), blocked: Vec::new() }
    }

    /// Some of these are mirrored or turned onto themselves, since symmetry is where weights go wrong.
    pub fn random(rng: &mut fastrand::Rng, size: usize, rule: Rule, with_regions: bool) -> Self {
        let mut problem = Self::empty(size, rule);
        let mut squares: Vec<Square> = (0..size * size).map(|index| (index / size, index % size)).collect();
        rng.shuffle(&mut squares);
        if with_regions {
            let mut grid = vec![vec![0; size]; size];
            for (index, &(row, column)) in squares.iter().enumerate() {
                grid[row][column] = if index < size { index } else { rng.usize(..size) };
            }
            problem.regions = Some(grid);
        }
        rng.shuffle(&mut squares);
        let (last, symmetries) = (size - 1, rng.u8(..16));
        for &square in squares.iter().take(rng.usize(..=size.min(4))) {
            let mut orbit = vec![square];
            for symmetry in (0..4).filter(|symmetry| symmetries >> symmetry & 1 == 1) {
                let image =
                    |&(r, c): &Square| [(r, last - c), (last - r, c), (c, r), (last - r, last - c)][symmetry];
                orbit.extend(orbit.iter().map(image).collect::<Vec<_>>());
            }
            problem.blocked.extend(orbit);
        }
        for &square in squares.iter().rev().take([0, 0, 1, 2][rng.usize(..4)]) {
            if !problem.blocked.contains(&square)
                && problem.given.iter().all(|&old| !problem.clash(old, square))
            {
                problem.given.push(square);
            }
        }
        problem
    }

    pub fn board(&self) -> Board {
        let label = |region: &usize| format!("r{region}");
        let mut board = match &self.regions {
            Some(grid) => {
                let grid: Vec<Vec<String>> = grid.iter().map(|row| row.iter().map(label).collect()).collect();
                Board::with_regions(&grid, self.rule)
            }
            None => Board::new(self.size, self.rule),
        }
        .unwrap();
        self.blocked.iter().for_each(|&(row, column)| board.block(Cell::new(row, column)).unwrap());
        self.given.iter().for_each(|&(row, column)| board.give(Cell::new(row, column)).unwrap());
        board
    }

    pub fn clash(&self, one: Square, other: Square) -> bool {
        let (down, across) = (one.0.abs_diff(other.0), one.1.abs_diff(other.1));
        if down <= 1 && across <= 1 {
            return true;
        }
        let same_region =
            self.regions.as_ref().is_some_and(|grid| grid[one.0][one.1] == grid[other.0][other.1]);
        self.rule != Rule::Kings
            && (down == 0 || across == 0 || same_region || (self.rule == Rule::Classic && down == across))
    }

    /// Every solution, each in reading order, sorted.
    pub fn solutions(&self) -> Vec<Vec<Square>> {
        let mut found = Vec::new();
        self.extend(&mut Vec::new(), &mut found);
        found
    }

    fn extend(&self, placed: &mut Vec<Square>, found: &mut Vec<Vec<Square>>) {
        if placed.len() == self.size {
            if self.given.iter().all(|square| placed.contains(square)) {
                found.push(placed.clone());
            }
            return;
        }
        let rows = if self.rule == Rule::Kings { 0..self.size } else { placed.len()..placed.len() + 1 };
        for square in rows.flat_map(|row| (0..self.size).map(move |column| (row, column))) {
            if !self.blocked.contains(&square)
                && placed.iter().all(|&old| old < square && !self.clash(old, square))
            {
                placed.push(square);
                self.extend(placed, found);
                placed.pop();
            }
        }
    }
}
