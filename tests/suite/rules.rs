//! What the model makes of each rule and of stars, against the oracle.

use queens::{Attack, Board, Cell, Rule};

use crate::common::oracle::{Problem, Square};
use crate::common::queens;

fn cells(squares: &[Square]) -> Vec<Cell> {
    squares.iter().map(|&(row, column)| Cell::new(row, column)).collect()
}

#[test]
fn the_oracle_gives_the_published_counts() {
    let count = |problem: Problem| problem.solutions().len();
    assert_eq!([5, 6, 7].map(|size| count(Problem::empty(size, Rule::Toroidal))), [10, 0, 28]);
    assert_eq!([9, 10].map(|size| count(Problem::empty(size, Rule::Super))), [0, 4]);
    assert_eq!([7, 8].map(|size| count(Problem::empty_with_stars(size, 2))), [0, 2]);
}

#[test]
fn pieces_attack_each_other_where_the_oracle_says_that_they_clash() {
    let mut rng = fastrand::Rng::with_seed(14);
    let rules = [Rule::Linkedin, Rule::Classic, Rule::Kings, Rule::Toroidal, Rule::Super];
    for size in 1..=8 {
        let empty = rules.map(|rule| Problem::empty(size, rule));
        for problem in empty.into_iter().chain([Problem::empty_with_stars(size, 2)]) {
            let with_regions = problem.rule.has_groups() && size % 2 == 1;
            let problem = problem.varied(&mut rng, with_regions);
            let board = problem.board();
            for (one, other) in board.cells().flat_map(|one| board.cells().map(move |other| (one, other))) {
                let clash = one != other && problem.clash((one.row, one.column), (other.row, other.column));
                assert_eq!(board.attack(one, other).is_some(), clash, "{one} and {other} in {problem:?}");
            }
        }
    }
}

#[test]
fn a_flaw_among_stars_names_the_rule_that_is_broken() {
    let problem = Problem::empty_with_stars(8, 2);
    let (board, solution) = (problem.board(), cells(&problem.solutions()[0]));
    let reason = |pieces: &[Cell]| board.flaw(pieces).map(|flaw| flaw.to_string());
    assert_eq!(reason(&solution), None);
    assert_eq!(reason(&solution[1..]).unwrap(), "a 8×8 board needs 16 stars, not 15");
    assert_eq!(reason(&cells(&[(0, 0), (0, 1)])).unwrap(), "the stars on 1,1 and 1,2 touch");
    let crowded = cells(&[(0, 3), (2, 3), (2, 6), (7, 3)]);
    assert_eq!(reason(&crowded).unwrap(), "column 4 has 3 stars, not 2");
    assert_eq!(board.flaw(&crowded).unwrap().cells(), cells(&[(0, 3), (2, 3), (7, 3)]));
    let attacks: Vec<Attack> = board.conflicts(&crowded).iter().map(|conflict| conflict.attack).collect();
    assert_eq!(attacks, [Attack::Column; 3]);
}

#[test]
fn a_board_keeps_its_stars_if_its_given_pieces_need_them() {
    let mut board = Board::new(9, Rule::Linkedin).unwrap();
    board.set_stars(2).unwrap();
    cells(&[(0, 0), (0, 2), (0, 2)]).into_iter().for_each(|cell| board.give(cell).unwrap());
    assert!(board.set_stars(1).is_err());
    assert_eq!((board.stars(), board.pieces(), board.given().len()), (2, 18, 2));
}

#[test]
fn what_cannot_be_meant_is_refused_by_name() {
    queens("count 10 --stars 2 --rule classic")
        .refuses(2, "stars are for the linkedin rule, not for classic");
    queens("count 10 --stars 0").refuses(2, "from 1 to 16, not 0");
    queens("count 10 --stars 2 --queen 1,1 --queen 1,3 --queen 1,5").refuses(2, "row 1 has its 2 already");
    queens("count 10 --rule super --queen 1,1 --queen 2,3").refuses(2, "are a knight's move apart");
    queens("count 7 --rule toroidal --queen 1,1 --queen 2,7").refuses(2, "share a diagonal");
}
