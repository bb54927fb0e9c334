//! The exact search for several stars in each group: a formula for the SAT solver in `learning`.
//!
//! Learning cannot count, so the formula spells out two things that players count.
//! - A 2×2 block holds one star at most, and has a variable that says whether it does. Two neighbouring
//!   rows or columns are tiled with blocks, and so is each region: with few tiles, most must hold a star.
//! - The first few rows or columns hold as many stars as that many regions. So the cells by which the
//!   regions that lie mostly there stick out, and those by which the others stick in, have a known balance.

use std::collections::HashMap;

use super::learning::{Literal, SatSolver};
use super::{Order, Stopped};
use crate::board::{Board, Cell, Family, Group, MAX_SIZE};
use crate::logic::{BoardMasks, CellSet, cells_of};
use crate::stop::Stop;

/// A balance of more cells than this seldom forces anything.
const MOST_IN_BALANCE: usize = 60;

#[derive(Debug)]
pub struct StarSearch {
    solver: SatSolver,
    /// In reading order, each with the variable that says whether it holds a star.
    cells: Vec<(Cell, Literal)>,
}

impl StarSearch {
    pub fn new(board: &Board, order: Order) -> Self {
        let masks = &BoardMasks::new(board);
        let mut solver = SatSolver::new();
        let stars = board.cells().map(|_| solver.variable()).collect();
        let mut formula = Formula { board, masks, solver, stars, tiles: HashMap::new() };
        formula.add_cells();
        for family in [Family::Row, Family::Column] {
            formula.add_lines(family);
        }
        if board.has_regions() {
            formula.add_regions();
        }
        if let Some(family) = order.family(masks) {
            let cells = (0..board.size()).flat_map(|index| Group { family, index }.cells(board));
            formula.solver.set_order(cells.map(|cell| formula.star(cell)).collect());
        }
        Self { solver: formula.solver, cells: board.cells().zip(formula.stars).collect() }
    }

    pub fn next(&mut self, stop: &Stop) -> Result<Option<Vec<Cell>>, Stopped> {
        let is_found = self.solver.next_model(stop)?;
        let stars = self.cells.iter().filter(|&&(_, star)| self.solver.holds(star));
        Ok(is_found.then(|| stars.map(|&(cell, _)| cell).collect()))
    }
}

struct Formula<'a> {
    board: &'a Board,
    masks: &'a BoardMasks,
    solver: SatSolver,
    stars: Vec<Literal>,
    /// The variable of each tile, by its cells in reading order.
    tiles: HashMap<Vec<Cell>, Literal>,
}

impl Formula<'_> {
    fn star(&self, cell: Cell) -> Literal {
        self.stars[cell.row * self.masks.size + cell.column]
    }

    /// The marks, and that no two stars touch.
    fn add_cells(&mut self) {
        for cell in self.board.cells() {
            let attacked = cells_of(self.masks.attacks(cell));
            for other in attacked.filter(|&other| other > cell && other.column < self.masks.size) {
                self.solver.any(&[!self.star(cell), !self.star(other)]);
            }
            if self.board.is_blocked(cell) {
                self.solver.any(&[!self.star(cell)]);
            }
        }
        self.board.given().iter().for_each(|&cell| self.solver.any(&[self.star(cell)]));
    }

    /// Each row or column, and each two neighbouring ones in both of their tilings.
    fn add_lines(&mut self, family: Family) {
        let (size, per_group) = (self.masks.size, self.masks.per_group);
        let at =
            |line, along| if family == Family::Row { Cell::new(line, along) } else { Cell::new(along, line) };
        for line in 0..size {
            self.solver.exactly(per_group, (0..size).map(|along| self.star(at(line, along))).collect());
            for first_width in [2, 1].into_iter().filter(|_| line + 1 < size) {
                let spans =
                    (first_width..size + 2).step_by(2).map(|end| end.saturating_sub(2)..end.min(size));
                let tiles =
                    spans.map(|span| span.flat_map(|along| [at(line, along), at(line + 1, along)]).collect());
                self.add_tiling(2 * per_group, tiles);
            }
        }
    }

    fn add_regions(&mut self) {
        for index in 0..self.masks.size {
            let mut left =
                self.masks.within(Group { family: Family::Region, index }, &self.masks.all_cells());
            self.add_tiling(self.masks.per_group, std::iter::from_fn(|| take_tile(&mut left)));
        }
        for lines in 1..self.masks.size {
            self.add_balance(|cell| cell.row < lines, lines);
            self.add_balance(|cell| cell.column < lines, lines);
        }
    }

    /// Just `stars` of `tiles` hold a star. The cells of a tile all touch.
    fn add_tiling(&mut self, stars: usize, tiles: impl Iterator<Item = Vec<Cell>>) {
        let tiles = tiles.map(|cells| self.tile(cells)).collect();
        self.solver.exactly(stars, tiles);
    }

    fn tile(&mut self, mut cells: Vec<Cell>) -> Literal {
        cells.sort_unstable();
        let mut stars: Vec<Literal> = cells.iter().map(|&cell| self.star(cell)).collect();
        if let [only] = stars[..] {
            return only;
        }
        *self.tiles.entry(cells).or_insert_with(|| {
            let tile = self.solver.variable();
            stars.iter().for_each(|&star| self.solver.any(&[!star, tile]));
            stars.push(!tile);
            self.solver.any(&stars);
            tile
        })
    }

    /// Takes a band of `lines` rows or columns, and the regions that lie mostly in it. The stars of those
    /// regions outside the band, less those of other regions inside it, are what the regions take beyond it.
    fn add_balance(&mut self, is_in_band: impl Fn(Cell) -> bool, lines: usize) {
        let mut lean = [0; MAX_SIZE];
        self.board
            .cells()
            .for_each(|cell| lean[self.masks.region(cell)] += if is_in_band(cell) { 1 } else { -1 });
        let (mut literals, mut inside) = (Vec::new(), 0);
        for cell in self.board.cells().filter(|&cell| is_in_band(cell) != (lean[self.masks.region(cell)] > 0))
        {
            // A star less is an empty cell more.
            literals.push(if is_in_band(cell) { !self.star(cell) } else { self.star(cell) });
            inside += usize::from(is_in_band(cell));
        }
        let regions = lean.iter().filter(|&&lean| lean > 0).count();
        match (inside + regions * self.masks.per_group).checked_sub(lines * self.masks.per_group) {
            None => self.solver.any(&[]),
            Some(count) if literals.len() <= MOST_IN_BALANCE => self.solver.exactly(count, literals),
            Some(_) => {}
        }
    }
}

/// Takes from `left` its first cell, with as many more as a 2×2 block can cover.
fn take_tile(left: &mut CellSet) -> Option<Vec<Cell>> {
    let first = cells_of(left).next()?;
    let block = |column: usize| {
        let cells = cells_of(left).take_while(|cell| cell.row <= first.row + 1);
        cells.filter(|cell| (column..column + 2).contains(&cell.column)).collect::<Vec<_>>()
    };
    let tile = [first.column.saturating_sub(1), first.column].map(block).into_iter().max_by_key(Vec::len)?;
    tile.iter().for_each(|cell| left[cell.row] &= !(1 << cell.column));
    Some(tile)
}
