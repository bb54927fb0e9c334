//! The rules as demands on sets of cells, which clauses and penalties both translate.

use crate::board::{Board, Cell, Rule};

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

/// Whether the model still has to decide `cell`: it is not given, blocked or attacked by a given piece.
pub fn is_undecided(board: &Board, cell: Cell) -> bool {
    is_open(board, cell) && !board.given().contains(&cell)
}

/// Whether `cell` is neither blocked nor attacked by a given piece.
pub fn is_open(board: &Board, cell: Cell) -> bool {
    board.open_columns(cell.row) >> cell.column & 1 == 1
}

/// Every two of the items.
pub fn pairs<Item: Copy>(items: &[Item]) -> impl Iterator<Item = [Item; 2]> {
    (0..items.len()).flat_map(move |first| items[first + 1..].iter().map(move |&other| [items[first], other]))
}

/// All that the rule asks. Given and blocked cells are left to the caller.
pub fn of(board: &Board) -> Vec<Constraint> {
    match board.rule() {
        Rule::Linkedin => one_in_each(board).chain([not_touching(board)]).collect(),
        Rule::Classic => one_in_each(board).chain(diagonals(board)).collect(),
        Rule::Toroidal | Rule::Super => unimplemented!("not exported yet"),
        Rule::Kings => {
            let demand = Demand::Exactly(board.size(), board.cells().collect());
            vec![
                not_touching(board),
                Constraint { meaning: format!("Kings in all: {}.", board.size()), demand },
            ]
        }
    }
}

fn one_in_each(board: &Board) -> impl Iterator<Item = Constraint> {
    let one_in = |place: String, holds: &dyn Fn(&Cell) -> bool| Constraint {
        meaning: format!("One queen in {place}."),
        demand: Demand::Exactly(1, board.cells().filter(holds).collect()),
    };
    let rows = (0..board.size()).map(move |row| one_in(format!("row {}", row + 1), &|cell| cell.row == row));
    let columns = (0..board.size())
        .map(move |column| one_in(format!("column {}", column + 1), &|cell| cell.column == column));
    let regions = board.region_marks().into_iter().enumerate().map(move |(region, mark)| {
        one_in(format!("region {mark}"), &|&cell| board.region(cell) == Some(region))
    });
    rows.chain(columns).chain(regions)
}

fn diagonals(board: &Board) -> impl Iterator<Item = Constraint> {
    let size = board.size();
    let along = move |holds: &dyn Fn(&Cell) -> bool| board.cells().filter(holds).collect::<Vec<_>>();
    let falling = (0..2 * size).map(move |index| along(&|cell| cell.row + size - cell.column == index));
    let rising = (0..2 * size).map(move |index| along(&|cell| cell.row + cell.column == index));
    falling.chain(rising).filter(|cells| cells.len() > 1).map(|cells| Constraint {
        meaning: format!(
            "At most one queen on the diagonal from {} to {}.",
            cells[0],
            cells[cells.len() - 1]
        ),
        demand: Demand::AtMostOne(cells),
    })
}

fn not_touching(board: &Board) -> Constraint {
    let is_kings = board.rule() == Rule::Kings;
    let touch =
        |[one, other]: &[Cell; 2]| match (one.row.abs_diff(other.row), one.column.abs_diff(other.column)) {
            (1, 1) => true,
            // Queens side by side already share a row or a column.
            (0, 1) | (1, 0) => is_kings,
            _ => false,
        };
    let cells: Vec<Cell> = board.cells().collect();
    let meaning = if is_kings { "No two kings touch." } else { "No two queens touch at a corner." };
    Constraint { meaning: meaning.to_owned(), demand: Demand::Apart(pairs(&cells).filter(touch).collect()) }
}
