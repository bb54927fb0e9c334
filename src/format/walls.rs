//! Regions told by the walls between them, as puzz.link and Star Battle Notation do.

use crate::board::Cell;

/// Each cell with its right neighbour, by rows.
pub fn side_by_side(size: usize) -> impl Iterator<Item = [Cell; 2]> {
    (0..size).flat_map(move |row| {
        (1..size).map(move |column| [Cell::new(row, column - 1), Cell::new(row, column)])
    })
}

/// Each cell with its lower neighbour, by rows.
pub fn stacked(size: usize) -> impl Iterator<Item = [Cell; 2]> {
    (1..size).flat_map(move |row| {
        (0..size).map(move |column| [Cell::new(row - 1, column), Cell::new(row, column)])
    })
}

/// Each cell's region, numbered in reading order, where the `open` neighbours have no wall between them.
pub fn regions(size: usize, open: impl Iterator<Item = [Cell; 2]>) -> Vec<usize> {
    // Each cell points at an earlier one of its region, and the first at itself.
    let mut earlier: Vec<usize> = (0..size * size).collect();
    for pair in open {
        let [one, other] = pair.map(|cell| {
            let mut first = cell.row * size + cell.column;
            while earlier[first] != first {
                first = earlier[first];
            }
            first
        });
        earlier[one.max(other)] = one.min(other);
    }
    let (mut regions, mut count) = (Vec::with_capacity(size * size), 0);
    for (cell, &earlier) in earlier.iter().enumerate() {
        regions.push(if earlier == cell { count } else { regions[earlier] });
        count += usize::from(earlier == cell);
    }
    regions
}
