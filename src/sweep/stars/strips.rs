//! A board's rows in the order of a sweep, each with the room that the rows after it leave.

use super::patterns;
use super::tally::{Census, Tally};
use crate::bits;
use crate::board::{Board, Cell, MAX_SIZE};

/// The stars that each column and each region still needs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Needs {
    columns: Tally,
    regions: Tally,
}

impl Needs {
    /// What is left of these once `other` is met.
    pub fn less(self, other: Self) -> Self {
        Self { columns: self.columns - other.columns, regions: self.regions - other.regions }
    }
}

/// One row. The given stars are not part of it: they have closed their cells, and lowered what is needed.
#[derive(Clone)]
struct Line {
    open: u32,
    stars: usize,
    /// Each column's region, and each region's open columns. Both are empty without regions.
    region_at: Vec<usize>,
    regions: Vec<u32>,
}

/// At most how many stars some rows take in each column, in each column with the next, and in each region.
struct Room {
    columns: Vec<usize>,
    pairs: Vec<usize>,
    regions: Vec<usize>,
}

impl Room {
    fn of(lines: &[Line], size: usize, regions: usize) -> Self {
        let down = |columns: u32| {
            let rows = lines.iter().enumerate().filter(|(_, line)| line.open & columns != 0);
            most_apart(rows.fold(0, |set, (row, _)| set | 1 << row))
        };
        // Two rows together take no more stars than one would with the open cells of both.
        let in_bands = |lines: &[Line], region: usize| -> usize {
            let band = |band: &[Line]| band.iter().fold(0, |open, line| open | line.regions[region]);
            lines.chunks(2).map(band).map(most_apart).sum()
        };
        let (first, others) = lines.split_at(lines.len().min(1));
        Self {
            columns: (0..size).map(|column| down(1 << column)).collect(),
            pairs: (0..size).map(|column| down(0b11 << column)).collect(),
            regions: (0..regions)
                .map(|region| in_bands(lines, region).min(in_bands(first, region) + in_bands(others, region)))
                .collect(),
        }
    }
}

/// The most members of `set` of which no two are neighbours.
fn most_apart(set: u32) -> usize {
    if set == 0 { 0 } else { 1 + most_apart(set & !patterns::shadow(bits::lowest(set))) }
}

/// A row, as a sweep in one direction meets it.
pub struct Strip {
    line: Line,
    after: Room,
}

impl Strip {
    pub fn stars(&self) -> usize {
        self.line.stars
    }

    /// Visits each pattern after which the later rows still have room for what is needed, with what that is.
    #[inline]
    pub fn each_pattern(&self, needs: Needs, visit: &mut impl FnMut(u32, Needs)) {
        let Self { line, after } = self;
        let (mut open, mut due) = (line.open & needs.columns.places(), 0);
        for (column, (&room, &pair_room)) in after.columns.iter().zip(&after.pairs).enumerate() {
            let own = needs.columns.at(column);
            let next = if column + 1 < MAX_SIZE { needs.columns.at(column + 1) } else { 0 };
            due |= u32::from(own > room || own + next > pair_room) << column;
            open &= !(u32::from(own > room) << column << 1);
        }
        let mut to_check = 0u32;
        for (region, &cells) in line.regions.iter().enumerate().filter(|&(_, &cells)| cells != 0) {
            match needs.regions.at(region) {
                0 => open &= !cells,
                need => to_check |= u32::from(need < line.stars || need > after.regions[region]) << region,
            }
        }
        patterns::each(open, due, line.stars, &mut |pattern| {
            let regions = Tally::of(bits::members(pattern).filter_map(|at| line.region_at.get(at).copied()));
            let fits = |region| {
                let left = needs.regions.at(region).checked_sub(regions.at(region));
                left.is_some_and(|left| left <= after.regions[region])
            };
            if bits::members(to_check).all(fits) {
                visit(pattern, needs.less(Needs { columns: Tally::of(bits::members(pattern)), regions }));
            }
        });
    }
}

/// A board, ready to be swept from two opposite edges.
pub struct Course {
    /// Whether the board's columns serve as the rows.
    is_transposed: bool,
    pub needs: Needs,
    /// The rows from the top, and from the bottom.
    pub strips: [Vec<Strip>; 2],
    /// At most how many tallies there are above each row, and below the last.
    pub tallies: Vec<f64>,
}

impl Course {
    /// A sweep must remember each region that it is halfway through, so one direction can be far cheaper.
    pub fn cheapest(board: &Board) -> Self {
        let [upright, transposed] = [false, true].map(|is_transposed| Self::new(board, is_transposed));
        let cost = |course: &Self| course.tallies.iter().sum::<f64>();
        if cost(&transposed) < cost(&upright) { transposed } else { upright }
    }

    /// The board's cell in a row and a column of the sweep.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        turned(Cell::new(row, column), self.is_transposed)
    }

    fn new(board: &Board, is_transposed: bool) -> Self {
        let (size, stars, regions) = (board.size(), board.stars(), board.labels().len());
        let given = || board.given().iter().copied();
        let given_columns = Tally::of(given().map(|cell| turned(cell, is_transposed).column));
        let needs = Needs {
            columns: Tally::full(size, stars) - given_columns,
            regions: Tally::full(regions, stars) - Tally::of(given().filter_map(|cell| board.region(cell))),
        };
        let down = lines(board, is_transposed);
        let up: Vec<Line> = down.iter().rev().cloned().collect();
        let strips = [&down, &up].map(|lines| {
            let after = |row: usize| Room::of(&lines[row + 1..], size, regions);
            (0..size).map(|row| Strip { line: lines[row].clone(), after: after(row) }).collect()
        });
        let tallies = (0..=size).map(|rows| most_tallies(needs, &down, rows, stars)).collect();
        Self { is_transposed, needs, strips, tallies }
    }
}

fn turned(cell: Cell, is_transposed: bool) -> Cell {
    if is_transposed { Cell::new(cell.column, cell.row) } else { cell }
}

fn lines(board: &Board, is_transposed: bool) -> Vec<Line> {
    let (size, regions) = (board.size(), vec![0; board.labels().len()]);
    let mut lines = vec![Line { open: 0, stars: board.stars(), region_at: Vec::new(), regions }; size];
    let open: Vec<u32> = (0..size).map(|row| board.open_columns(row)).collect();
    for place in board.cells() {
        let (line, cell) = (&mut lines[place.row], turned(place, is_transposed));
        line.region_at.extend(board.region(cell));
        if board.given().contains(&cell) {
            line.stars -= 1;
        } else if open[cell.row] >> cell.column & 1 == 1 {
            line.open |= 1 << place.column;
            board.region(cell).into_iter().for_each(|region| line.regions[region] |= 1 << place.column);
        }
    }
    lines
}

/// The tallies of the first `rows` rows for which there is room both in them and in the others.
fn most_tallies(needs: Needs, lines: &[Line], rows: usize, stars: usize) -> f64 {
    let (size, regions) = (lines.len(), lines[0].regions.len());
    let [above, below] = [&lines[..rows], &lines[rows..]].map(|lines| Room::of(lines, size, regions));
    let sum = lines[..rows].iter().map(|line| line.stars).sum();
    let fits = |placed: usize, need: usize, rooms: [&[usize]; 2], place: usize| {
        placed <= need.min(rooms[0][place]) && need <= placed + rooms[1][place]
    };
    let of_columns = Census::new(size, stars, sum, |column, before, own| {
        let need = |column| needs.columns.at(column);
        let pair = |left| fits(before + own, need(left) + need(column), [&above.pairs, &below.pairs], left);
        f64::from(
            fits(own, need(column), [&above.columns, &below.columns], column)
                && column.checked_sub(1).is_none_or(pair),
        )
    });
    let of_regions = Census::new(regions, stars, if regions == 0 { 0 } else { sum }, |region, _, own| {
        f64::from(fits(own, needs.regions.at(region), [&above.regions, &below.regions], region))
    });
    of_columns.total() * of_regions.total()
}
