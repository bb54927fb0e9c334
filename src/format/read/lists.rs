//! Regions given as lists of their cells.

use std::borrow::Cow;

use super::cells::{MAX_CELLS, number, unquoted};
use super::draft::Draft;
use super::fault::{Place, Reading};
use super::grid::{self, Row};
use crate::board::MAX_SIZE;

pub struct Region<'a> {
    pub place: Place,
    pub name: Option<Cow<'a, str>>,
    /// Cell numbers, or each cell's row and column in turn.
    pub numbers: Vec<usize>,
}

/// A line such as `red: (0,0) (0,1)` or `1 2 5`.
pub fn region(line: &str) -> Option<Region<'_>> {
    let (name, list) = match line.split_once([':', '=']) {
        Some((name, list)) => (Some(unquoted(name.trim())), list),
        None => match line.split_once([' ', '\t', ',', ';']) {
            Some((name, list)) if name.starts_with(char::is_alphabetic) => (Some(name.into()), list),
            _ => (None, line),
        },
    };
    Some(Region { place: Place::of(line), name, numbers: numbers(list)? })
}

/// The numbers of a text that holds nothing else but separators and brackets.
pub fn numbers(list: &str) -> Option<Vec<usize>> {
    let words =
        list.split([' ', '\t', ',', ';', '|', '(', ')', '[', ']', '{', '}']).filter(|word| !word.is_empty());
    words.take(2 * MAX_CELLS).map(number).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

/// Whether the numbers are rows and columns: they come in twos, and are too small to number so many cells.
pub fn are_pairs(regions: &[Region]) -> bool {
    let numbers = || regions.iter().flat_map(|region| &region.numbers);
    let small = numbers().filter(|&&number| number <= regions.len() + 1).count();
    regions.iter().all(|region| region.numbers.len() % 2 == 0)
        && small > 4
        && small * 10 >= numbers().count() * 9
}

/// The board, or `None` if these are not lists of cells even with a slip or two: most cells must be there.
pub fn board(regions: &[Region], are_pairs: bool) -> Option<Reading<Draft>> {
    let stride = 1 + usize::from(are_pairs);
    let cells = || regions.iter().flat_map(|region| region.numbers.chunks(stride));
    let count = cells().count();
    if count == 0 || count > 2 * MAX_CELLS {
        return None;
    }
    let mut distinct: Vec<&[usize]> = cells().collect();
    distinct.sort_unstable();
    distinct.dedup();
    let size = (count as f64).sqrt().round() as usize;
    let largest = if are_pairs { size } else { size * size };
    distinct.retain(|cell| cell.iter().all(|&number| number <= largest));
    (distinct.len() * 4 >= count * 3 && 5 * size >= 4 * regions.len()).then(|| fill(regions, size, stride))
}

fn fill(regions: &[Region], size: usize, stride: usize) -> Reading<Draft> {
    let place = regions[0].place;
    if size > MAX_SIZE {
        return Err(
            place.fault(format!("a board is at most {MAX_SIZE}×{MAX_SIZE}, but this is {size}×{size}"))
        );
    }
    let base = usize::from(regions.iter().all(|region| !region.numbers.contains(&0)));
    let written = |cell: &[usize]| cell.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut labels: Vec<Option<Cow<str>>> = vec![None; size * size];
    for (index, region) in regions.iter().enumerate() {
        let name = region.name.clone().unwrap_or_else(|| (index + 1).to_string().into());
        if region.numbers.is_empty() {
            return Err(region.place.fault("this region has no cells"));
        }
        for cell in region.numbers.chunks(stride) {
            let fault = |cause: &str| region.place.fault(format!("cell {} is {cause}", written(cell)));
            let index = match *cell {
                [row, column] if row.max(column) - base < size => (row - base) * size + column - base,
                [number] if stride == 1 && number - base < size * size => number - base,
                _ => return Err(fault(&format!("off the {size}×{size} board, counting from {base}"))),
            };
            if labels[index].replace(name.clone()).is_some() {
                return Err(fault("listed twice"));
            }
        }
    }
    if let Some(index) = labels.iter().position(Option::is_none) {
        let cell =
            if stride == 1 { vec![index + base] } else { vec![index / size + base, index % size + base] };
        return Err(place.fault(format!("cell {}, counting from {base}, is in no region", written(&cell))));
    }
    let rows: Vec<Row> = grid::folded(&labels.into_iter().flatten().collect::<Vec<_>>(), place)?;
    grid::regions(&rows)
}
