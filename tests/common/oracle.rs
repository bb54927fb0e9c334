//! A slow, obviously right solver that shares no code with the product, and random problems for it.

use queens::{Board, Cell, Rule};

pub type Square = (usize, usize);

#[derive(Clone, Debug)]
pub struct Problem {
    pub size: usize,
    pub rule: Rule,
    pub stars: usize,
    pub regions: Option<Vec<Vec<usize>>>,
    pub given: Vec<Square>,
    pub blocked: Vec<Square>,
}

impl Problem {
    pub fn empty(size: usize, rule: Rule) -> Self {
        Self { size, rule, stars: 1, regions: None, given: Vec::new(), blocked: Vec::new() }
    }

    pub fn empty_with_stars(size: usize, stars: usize) -> Self {
        Self { stars, ..Self::empty(size, Rule::Linkedin) }
    }

    pub fn random(rng: &mut fastrand::Rng, size: usize, rule: Rule, with_regions: bool) -> Self {
        Self::empty(size, rule).varied(rng, with_regions)
    }

    /// An empty problem with random regions and marks. Some of these are mirrored or turned onto themselves,
    /// since symmetry is where weights go wrong.
    pub fn varied(mut self, rng: &mut fastrand::Rng, with_regions: bool) -> Self {
        let (size, symmetries) = (self.size, rng.u8(..16));
        if with_regions {
            let symmetric = rng.bool().then(|| symmetric_regions(rng, size, symmetries)).flatten();
            self.regions = symmetric.or_else(|| {
                let seeds = shuffled_squares(rng, size);
                Some(regions_around(rng, size, seeds[..size].chunks(1)))
            });
        }
        let squares = shuffled_squares(rng, size);
        for &square in squares.iter().take(rng.usize(..=size.min(4))) {
            self.blocked.extend(orbit(square, size, symmetries).into_iter().map(|(image, _)| image));
        }
        for &square in squares.iter().rev().take([0, 0, 1, 2][rng.usize(..4)]) {
            if self.allows(&self.given, square) {
                self.given.push(square);
            }
        }
        self
    }

    /// The problem with random regions that leave `solution` standing. Under the stricter rules, and with
    /// stars, regions that are wholly random hardly ever leave one.
    pub fn planted(self, rng: &mut fastrand::Rng, solution: &[Square]) -> Self {
        let mut pieces = solution.to_vec();
        rng.shuffle(&mut pieces);
        Self { regions: Some(regions_around(rng, self.size, pieces.chunks(self.stars))), ..self }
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
        board.set_stars(self.stars).unwrap();
        self.blocked.iter().for_each(|&(row, column)| board.block(Cell::new(row, column)).unwrap());
        self.given.iter().for_each(|&(row, column)| board.give(Cell::new(row, column)).unwrap());
        board
    }

    /// Whether pieces on these two squares break a rule by themselves.
    pub fn clash(&self, one: Square, other: Square) -> bool {
        let (down, across) = (one.0.abs_diff(other.0), one.1.abs_diff(other.1));
        let touch = down <= 1 && across <= 1;
        let share_a_group = down == 0 || across == 0 || self.same_region(one, other);
        let size = self.size;
        match self.rule {
            Rule::Kings => touch,
            Rule::Linkedin if self.stars > 1 => touch,
            Rule::Linkedin => share_a_group || touch,
            Rule::Classic => share_a_group || down == across,
            Rule::Super => share_a_group || down == across || down * across == 2,
            Rule::Toroidal => {
                share_a_group
                    || (one.0 + one.1) % size == (other.0 + other.1) % size
                    || (one.0 + size - one.1) % size == (other.0 + size - other.1) % size
            }
            rule => panic!("the oracle does not know the {rule} rule"),
        }
    }

    /// Every solution, each in reading order, sorted.
    pub fn solutions(&self) -> Vec<Vec<Square>> {
        let mut found = Vec::new();
        self.extend(&mut Vec::new(), &mut found);
        found
    }

    /// Whether `pieces`, which are as many as a solution has, are one.
    pub fn accepts(&self, pieces: &[Square]) -> bool {
        self.given.iter().all(|square| pieces.contains(square))
            && (0..pieces.len()).all(|index| self.allows(&pieces[..index], pieces[index]))
    }

    fn same_region(&self, one: Square, other: Square) -> bool {
        self.regions.as_ref().is_some_and(|grid| grid[one.0][one.1] == grid[other.0][other.1])
    }

    /// Whether a piece on `square` may join those that are `placed`.
    fn allows(&self, placed: &[Square], square: Square) -> bool {
        let has_room = |shares: &dyn Fn(Square) -> bool| {
            self.stars == 1 || placed.iter().filter(|&&old| shares(old)).count() < self.stars
        };
        !self.blocked.contains(&square)
            && placed.iter().all(|&old| !self.clash(old, square))
            && has_room(&|old| old.0 == square.0)
            && has_room(&|old| old.1 == square.1)
            && has_room(&|old| self.same_region(old, square))
    }

    /// A column takes a star in every other row at most, so this many rows may be too few for one.
    fn is_too_late(&self, placed: &[Square], rows_left: usize) -> bool {
        let held = |column| placed.iter().filter(|old| old.1 == column).count();
        self.stars > 1 && (0..self.size).any(|column| held(column) + rows_left.div_ceil(2) < self.stars)
    }

    fn extend(&self, placed: &mut Vec<Square>, found: &mut Vec<Vec<Square>>) {
        if placed.len() == self.size * self.stars {
            if self.given.iter().all(|square| placed.contains(square)) {
                found.push(placed.clone());
            }
            return;
        }
        let row = placed.len() / self.stars;
        if self.is_too_late(placed, self.size - row) {
            return;
        }
        let rows = if self.rule == Rule::Kings { 0..self.size } else { row..row + 1 };
        for square in rows.flat_map(|row| (0..self.size).map(move |column| (row, column))) {
            if placed.last().is_none_or(|&last| last < square) && self.allows(placed, square) {
                placed.push(square);
                self.extend(placed, found);
                placed.pop();
            }
        }
    }
}

fn shuffled_squares(rng: &mut fastrand::Rng, size: usize) -> Vec<Square> {
    let mut squares: Vec<Square> = (0..size * size).map(|index| (index / size, index % size)).collect();
    rng.shuffle(&mut squares);
    squares
}

/// Region i holds the i-th of `seeds`, and the other squares fall at random.
fn regions_around<'a>(
    rng: &mut fastrand::Rng,
    size: usize,
    seeds: impl Iterator<Item = &'a [Square]>,
) -> Vec<Vec<usize>> {
    let mut grid: Vec<Vec<usize>> =
        (0..size).map(|_| (0..size).map(|_| rng.usize(..size)).collect()).collect();
    for (region, squares) in seeds.enumerate() {
        squares.iter().for_each(|&(row, column)| grid[row][column] = region);
    }
    grid
}

/// The images of `square` under any of the chosen `symmetries`, one bit each, with those that led there.
fn orbit(square: Square, size: usize, symmetries: u8) -> Vec<(Square, u8)> {
    let (last, mut orbit) = (size - 1, vec![(square, 0)]);
    for symmetry in (0..4).filter(|symmetry| symmetries >> symmetry & 1 == 1) {
        let image = |&((r, c), used): &(Square, u8)| {
            ([(r, last - c), (last - r, c), (c, r), (last - r, last - c)][symmetry], used | 1 << symmetry)
        };
        orbit.extend(orbit.iter().map(image).collect::<Vec<_>>());
    }
    orbit
}

/// Each symmetry takes every region to itself, or region i to region size - 1 - i. A square on an axis can spoil
/// the second kind, which makes a board that is only nearly symmetric. `None` if a region comes out empty.
fn symmetric_regions(rng: &mut fastrand::Rng, size: usize, symmetries: u8) -> Option<Vec<Vec<usize>>> {
    let (swapping, mut grid) = (rng.u8(..16), vec![vec![0; size]; size]);
    for square in shuffled_squares(rng, size) {
        let region = rng.usize(..size);
        for ((row, column), used) in orbit(square, size, symmetries) {
            grid[row][column] =
                if (used & swapping).count_ones() % 2 == 1 { size - 1 - region } else { region };
        }
    }
    (0..size).all(|region| grid.iter().any(|row| row.contains(&region))).then_some(grid)
}
