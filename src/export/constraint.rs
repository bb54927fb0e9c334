//! The rules as demands on sets of cells, which clauses and penalties both translate.

use crate::board::{Attack, Board, Cell, Diagonals, Family, Geometry, Group};

pub struct Constraint {
    /// A sentence for a comment.
    pub meaning: String,
    pub demand: Demand,
}

pub enum Demand {
    Exactly(usize, Vec<Cell>),
    AtMostOne(Vec<Cell>),
    /// No pair holds two pieces.
    Apart(Vec<[Cell; 2]>),
}

/// Cells count from 1, left to right and then down.
pub fn number(board: &Board, cell: Cell) -> usize {
    cell.row * board.size() + cell.column + 1
}

/// Whether the model still has to decide `cell`: it is open, and not given.
pub fn is_undecided(board: &Board, cell: Cell) -> bool {
    board.is_open(cell) && !board.given().contains(&cell)
}

/// Every two of the items.
pub fn pairs<Item: Copy>(items: &[Item]) -> impl Iterator<Item = [Item; 2]> {
    (0..items.len()).flat_map(move |first| items[first + 1..].iter().map(move |&other| [items[first], other]))
}

/// All that the rule asks. Given and blocked cells are left to the caller.
pub fn of(board: &Board) -> Vec<Constraint> {
    let Geometry { per_group, diagonals, knight } = board.geometry();
    let mut constraints: Vec<Constraint> = board.groups().map(|group| filled(board, group)).collect();
    match diagonals {
        Diagonals::Touching => constraints.push(not_touching(board)),
        Diagonals::Whole => constraints.extend(whole_diagonals(board)),
        Diagonals::Wrapping => constraints.extend(wrapping_diagonals(board)),
    }
    if knight {
        let demand = apart(board, |one, other| {
            board.geometry().attack(board.size(), one, other) == Some(Attack::Knight)
        });
        constraints
            .push(Constraint { meaning: "No two queens are a knight's move apart.".to_owned(), demand });
    }
    if per_group.is_none() {
        let demand = Demand::Exactly(board.pieces(), board.cells().collect());
        constraints.push(Constraint { meaning: format!("Kings in all: {}.", board.pieces()), demand });
    }
    constraints
}

/// What each group takes, as the start of a sentence: `One queen`, `Exactly 2 stars`.
pub fn quota(board: &Board) -> String {
    match board.stars() {
        1 => "One queen".to_owned(),
        stars => format!("Exactly {stars} stars"),
    }
}

fn filled(board: &Board, group: Group) -> Constraint {
    let place = match group.family {
        Family::Region => format!("region {}", board.region_marks()[group.index]),
        Family::Row | Family::Column => group.name(board),
    };
    Constraint {
        meaning: format!("{} in {place}.", quota(board)),
        demand: Demand::Exactly(board.stars(), group.cells(board).collect()),
    }
}

fn whole_diagonals(board: &Board) -> impl Iterator<Item = Constraint> {
    diagonals(board, 2 * board.size()).map(|cells| Constraint {
        meaning: format!(
            "At most one queen on the diagonal from {} to {}.",
            cells[0],
            cells[cells.len() - 1]
        ),
        demand: Demand::AtMostOne(cells),
    })
}

fn wrapping_diagonals(board: &Board) -> impl Iterator<Item = Constraint> {
    diagonals(board, board.size()).map(|cells| Constraint {
        meaning: format!("At most one queen on the diagonal through {} and {}.", cells[0], cells[1]),
        demand: Demand::AtMostOne(cells),
    })
}

/// The cells of each falling diagonal and then of each rising one. Those that are `period` apart count as one.
fn diagonals(board: &Board, period: usize) -> impl Iterator<Item = Vec<Cell>> {
    let numbers = move |cell: &Cell| [cell.row + board.size() - cell.column, cell.row + cell.column];
    let along = move |(direction, number): (usize, usize)| -> Vec<Cell> {
        board.cells().filter(|cell| numbers(cell)[direction] % period == number).collect()
    };
    let all = (0..2).flat_map(move |direction| (0..period).map(move |number| (direction, number)));
    all.map(along).filter(|cells| cells.len() > 1)
}

fn not_touching(board: &Board) -> Constraint {
    // Where a group takes one piece, those side by side already share a row or a column.
    let only_corners = board.geometry().per_group == Some(1);
    let demand =
        apart(board, |one, other| match (one.row.abs_diff(other.row), one.column.abs_diff(other.column)) {
            (1, 1) => true,
            (0, 1) | (1, 0) => !only_corners,
            _ => false,
        });
    let meaning =
        format!("No two {}s touch{}.", board.piece(), if only_corners { " at a corner" } else { "" });
    Constraint { meaning, demand }
}

fn apart(board: &Board, clash: impl Fn(Cell, Cell) -> bool) -> Demand {
    let cells: Vec<Cell> = board.cells().collect();
    Demand::Apart(pairs(&cells).filter(|&[one, other]| clash(one, other)).collect())
}
