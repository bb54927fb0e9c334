//! Whether a placement is a solution, and if not, why.

use std::fmt;

use super::{Attack, Board, Cell, Group};

/// Two pieces that cannot stand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The two cells, in reading order.
    pub cells: [Cell; 2],
    /// The rule that they break.
    pub attack: Attack,
}

/// Prints `1,2 and 2,3 touch`.
impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} and {} {}", self.cells[0], self.cells[1], self.attack)
    }
}

/// Why a placement is no solution. It prints the first rule broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    reason: String,
    cells: Vec<Cell>,
}

impl Flaw {
    /// Every piece that is in a conflict or stands on a blocked cell, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl Board {
    /// Every pair of `pieces` that cannot stand together, in reading order. In a group with too many stars,
    /// that is every pair.
    pub fn conflicts(&self, pieces: &[Cell]) -> Vec<Conflict> {
        self.conflicts_among(&in_reading_order(pieces)).collect()
    }

    /// The earliest of `pieces` that keeps a piece off `cell`, and how: it attacks the cell, or stands in a group
    /// of the cell that has all its stars. A piece on `cell` itself is left out.
    pub fn attack_on(&self, cell: Cell, pieces: &[Cell]) -> Option<(Cell, Attack)> {
        pieces.iter().find_map(|&by| Some((by, self.attack(by, cell)?))).or_else(|| {
            let others_in =
                |group: Group| pieces.iter().filter(move |&&by| by != cell && group.holds(self, by));
            let full = self.groups_at(cell).find(|&group| others_in(group).count() >= self.stars)?;
            Some((*others_in(full).next()?, full.family.attack()))
        })
    }

    /// What keeps `pieces` from being a solution, or `None` if they are one. They include the given ones.
    pub fn flaw(&self, pieces: &[Cell]) -> Option<Flaw> {
        let pieces = in_reading_order(pieces);
        let reason = self.first_rule_broken(&pieces)?;
        let at_fault = |&cell: &Cell| {
            self.is_blocked(cell) || pieces.iter().any(|&other| self.conflict(cell, other, &pieces).is_some())
        };
        Some(Flaw { reason, cells: pieces.iter().copied().filter(at_fault).collect() })
    }

    fn first_rule_broken(&self, pieces: &[Cell]) -> Option<String> {
        let (piece, size, wanted, found) = (self.piece(), self.size, self.pieces(), pieces.len());
        if let Some(error) = pieces.iter().find_map(|&cell| self.require_on_board(cell).err()) {
            return Some(error.to_string());
        }
        if let Some(cell) = pieces.iter().find(|&&cell| self.is_blocked(cell)) {
            return Some(format!("a {piece} stands on {cell}, which is blocked"));
        }
        if let Some(group) = self.groups().find(|&group| self.has_too_many_stars(group, pieces)) {
            let (name, held) = (group.name(self), group.tally(self, pieces));
            return Some(format!("{name} has {held} {piece}s, not {}", self.stars));
        }
        if let Some(conflict) = self.conflicts_among(pieces).next() {
            return Some(format!("the {piece}s on {conflict}"));
        }
        if let Some(cell) = self.given.iter().find(|cell| !pieces.contains(cell)) {
            return Some(format!("the given {piece} on {cell} is missing"));
        }
        let plural = if wanted == 1 { "" } else { "s" };
        (found != wanted)
            .then(|| format!("a {size}×{size} board needs {wanted} {piece}{plural}, not {found}"))
    }

    fn conflicts_among(&self, pieces: &[Cell]) -> impl Iterator<Item = Conflict> {
        pieces.iter().enumerate().flat_map(move |(index, &one)| {
            pieces[index + 1..].iter().filter_map(move |&other| {
                Some(Conflict { cells: [one, other], attack: self.conflict(one, other, pieces)? })
            })
        })
    }

    fn conflict(&self, one: Cell, other: Cell, pieces: &[Cell]) -> Option<Attack> {
        let is_overfull = |&group: &Group| group.holds(self, other) && self.has_too_many_stars(group, pieces);
        let crowding = || self.groups_at(one).find(is_overfull).filter(|_| one != other);
        self.attack(one, other).or_else(|| Some(crowding()?.family.attack()))
    }

    /// Where a group takes one piece, two in it attack each other, which says more.
    fn has_too_many_stars(&self, group: Group, pieces: &[Cell]) -> bool {
        self.stars > 1 && group.tally(self, pieces) > self.stars
    }
}

fn in_reading_order(pieces: &[Cell]) -> Vec<Cell> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    pieces.dedup();
    pieces
}
