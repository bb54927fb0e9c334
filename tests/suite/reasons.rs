//! Why a board has no solution, and why a placement is none.

use queens::{Board, Cell, Rule, read_boards};

use crate::common::oracle::Problem;

fn read(text: &str) -> Board {
    read_boards("board", text.as_bytes(), Rule::Linkedin).remove(0).board.unwrap()
}

fn reason(board: &Board) -> String {
    board.obstruction().expect("an obstruction").to_string()
}

#[test]
fn an_obstruction_names_the_groups_that_lack_room() {
    let board = read("AABBC\nDDDDC\nDDDDC\nDDEEC\nEEEEE");
    assert_eq!(reason(&board), "regions A and B lie within row 1");

    let mut board = Board::new(4, Rule::Linkedin).unwrap();
    (0..4).for_each(|row| board.block(Cell::new(row, 2)).unwrap());
    assert_eq!(reason(&board), "column 3 has no open cell");

    let kings = Board::new(2, Rule::Kings).unwrap();
    assert_eq!(reason(&kings), "too little room for kings: 2 to place, and space for 1");
}

#[test]
fn cramped_boards_fall_to_the_counting_argument() {
    for text in [include_str!("../boards/cramped-23.txt"), include_str!("../boards/cramped-30.txt")] {
        let reason = reason(&read(text));
        assert!(reason.contains("lie within") && !reason.contains("forced"), "{reason}");
    }
}

#[test]
fn only_boards_without_a_solution_are_obstructed() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut obstructed = 0;
    for rule in [Rule::Linkedin, Rule::Classic, Rule::Kings].repeat(300) {
        let (size, regions) =
            if rule == Rule::Kings { (rng.usize(1..=4), false) } else { (rng.usize(1..=7), rng.bool()) };
        let problem = Problem::random(&mut rng, size, rule, regions);
        let (found, solvable) = (problem.board().obstruction(), !problem.solutions().is_empty());
        assert!(!(found.is_some() && solvable), "{problem:?}");
        assert!(found.is_some() || solvable || rule != Rule::Kings, "{problem:?}");
        obstructed += usize::from(found.is_some());
    }
    assert!(obstructed > 200, "{obstructed}");
}

#[test]
fn a_flaw_names_the_rule_broken() {
    let mut board = Board::new(4, Rule::Linkedin).unwrap();
    board.block(Cell::new(3, 3)).unwrap();
    board.give(Cell::new(0, 1)).unwrap();
    let flaw = |cells: &str| {
        let pieces: Vec<Cell> = cells.split(' ').map(|cell| cell.parse().unwrap()).collect();
        board.flaw(&pieces).map(|flaw| (flaw.to_string(), flaw.cells().len()))
    };
    assert_eq!(flaw("4,3 1,2 2,4 3,1"), None);
    for (cells, reason, at_fault) in [
        ("1,2 2,4 3,1 5,3", "5,3 is off the 4×4 board", 0),
        ("1,2 4,4", "a queen stands on 4,4, which is blocked", 1),
        ("1,2 2,1 3,4 4,3", "the queens on 1,2 and 2,1 touch", 4),
        ("1,3 2,1 3,4 4,2", "the given queen on 1,2 is missing", 0),
        ("1,2 2,4 3,1 3,1", "a 4×4 board needs 4 queens, not 3", 0),
    ] {
        assert_eq!(flaw(cells), Some((reason.to_owned(), at_fault)));
    }
}
