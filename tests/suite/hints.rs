//! Hints and grades.

use queens::generate::{Wish, boards};
use queens::solve::{
    Grade, Help, Hint, Order, Stopped, Technique, Verdict, grade, hints, solutions, verdict,
};
use queens::{Board, Cell, Rule, Stop, read_boards};
use serde_json::{Value, json};

use crate::common::oracle::Problem;
use crate::common::{command, queens, run};

/// A board of each grade, under its name. A separately written program gave the grades.
fn graded_boards() -> Vec<(Grade, Board)> {
    let entries = read_boards("grades", include_bytes!("../boards/grades.txt"), Rule::Linkedin);
    entries.into_iter().map(|entry| (entry.name.parse().unwrap(), entry.board.unwrap())).collect()
}

fn steps(board: &Board) -> Vec<Hint> {
    let Ok(Help::Steps(steps)) = hints(board, &[], &[], &Stop::new()) else {
        panic!("{}", board.to_text(&[]))
    };
    steps.map(Result::unwrap).collect()
}

/// The steps end in the solution, none is idle or wrong, and the hardest is that of the grade.
#[track_caller]
fn assert_taught(board: &Board) -> Option<Grade> {
    let Verdict::Unique(solution) = verdict(board, &Stop::new()) else { panic!("{}", board.to_text(&[])) };
    let (steps, mut placed) = (steps(board), board.given().to_vec());
    for step in &steps {
        assert_eq!(step.position.given().len(), placed.len());
        assert!(!step.place.is_empty() || !step.rule_out.is_empty(), "{step:?}");
        assert!(
            step.rule_out.iter().all(|cell| !solution.contains(cell) && !step.position.is_blocked(*cell)),
            "{step:?}"
        );
        placed.extend(&step.place);
    }
    placed.sort_unstable();
    assert_eq!(placed, solution);
    let hardest = steps.iter().map(|step| step.technique.grade()).max().unwrap_or(Grade::Easy);
    assert_eq!(grade(board, &Stop::new()), Ok(Some(hardest)), "{}", board.to_text(&[]));
    Some(hardest)
}

#[test]
fn each_grade_is_that_of_the_hardest_hint() {
    let boards = graded_boards();
    assert_eq!(boards.len(), 4);
    for (expected, board) in boards {
        assert_eq!(assert_taught(&board), Some(expected));
    }
    assert_eq!(grade(&Board::new(6, Rule::Linkedin).unwrap(), &Stop::new()), Ok(None));
    assert_eq!(grade(&Board::new(3, Rule::Linkedin).unwrap(), &Stop::new()), Ok(None));
}

#[test]
fn hints_are_sound_under_every_rule() {
    let mut rng = fastrand::Rng::with_seed(1);
    let empties = [(7, Rule::Linkedin), (8, Rule::Classic), (7, Rule::Toroidal), (10, Rule::Super)];
    let empties = empties.map(|(size, rule)| Problem::empty(size, rule));
    for empty in empties.into_iter().chain([Problem::empty_with_stars(9, 2)]) {
        for solution in solutions(&empty.board(), Order::Tightest, &Stop::new()).take(2).flatten() {
            let squares: Vec<_> = solution.iter().map(|cell| (cell.row, cell.column)).collect();
            let mut board = empty.clone().planted(&mut rng, &squares).board();
            // Guesses among stars are slow, and have a test of their own.
            solution
                .iter()
                .step_by(3)
                .filter(|_| empty.stars > 1)
                .for_each(|&star| board.give(star).unwrap());
            while let Verdict::Several(both) = verdict(&board, &Stop::new()) {
                board
                    .block(both.concat().into_iter().find(|cell| !solution.contains(cell)).unwrap())
                    .unwrap();
            }
            assert_taught(&board);
        }
    }
}

/// These few blocks leave one of the 44 solutions, and so many open cells that guesses stall.
#[test]
fn where_no_technique_helps_a_queen_is_revealed() {
    let mut board = Board::new(11, Rule::Super).unwrap();
    for index in [2, 6, 7, 9, 10, 11, 15, 18, 19, 24, 31, 44, 99] {
        board.block(Cell::new(index / 11, index % 11)).unwrap();
    }
    assert_eq!(assert_taught(&board), Some(Grade::Search));
    let step = steps(&board).into_iter().find(|step| step.technique == Technique::Search).unwrap();
    let [queen] = step.place[..] else { panic!("{step:?}") };
    assert_eq!(step.text, format!("No technique helps here. The solution has a queen on ({queen})."));
}

#[test]
fn new_star_boards_are_taught_at_their_grade() {
    for wished in [Grade::Medium, Grade::Hard, Grade::Expert] {
        let mut wish = Wish::new(9, 1);
        (wish.stars, wish.grade) = (2, Some(wished));
        let board = boards(&wish, &Stop::new()).unwrap().next().unwrap().unwrap();
        assert_eq!(assert_taught(&board), Some(wished));
    }
}

/// The fewest groups of one kind that lie within as many of another, and so shut out some cell.
fn smallest_set(position: &Board) -> Option<usize> {
    let is_open = |cell: &Cell| !position.is_blocked(*cell) && !position.given().contains(cell);
    let groups =
        |cell: Cell| [cell.row, cell.column, position.region(cell).unwrap()].map(|index| 1u32 << index);
    let open: Vec<[u32; 3]> = position.cells().filter(is_open).map(groups).collect();
    let is_set = |crowd: u32, (one, other): (usize, usize)| {
        let union = |kind: usize| {
            open.iter().filter(|cell| cell[one] & crowd != 0).fold(0, |all, cell| all | cell[kind])
        };
        let room = union(other);
        union(one) == crowd
            && room.count_ones() == crowd.count_ones()
            && open.iter().any(|cell| cell[one] & crowd == 0 && cell[other] & room != 0)
    };
    let kinds = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
    let sets = (1..1u32 << position.size()).filter(|&crowd| kinds.iter().any(|&kinds| is_set(crowd, kinds)));
    sets.map(|crowd| crowd.count_ones() as usize).min()
}

#[test]
fn a_set_names_the_smallest_set() {
    let mut wish = Wish::new(8, 2);
    (wish.grade, wish.number) = (Some(Grade::Hard), 10);
    let all = boards(&wish, &Stop::new()).unwrap().flat_map(|board| steps(&board.unwrap()));
    let sets: Vec<Hint> = all.filter(|step| step.technique == Technique::Set).collect();
    assert!(sets.len() >= 10);
    sets.iter()
        .for_each(|step| assert_eq!(Some(step.groups.len()), smallest_set(&step.position), "{}", step.text));
}

#[test]
fn a_stop_ends_the_steps_with_an_error() {
    let (stop, board) = (Stop::new(), &graded_boards()[3].1);
    let Ok(Help::Steps(steps)) = hints(board, &[], &[], &stop) else { panic!() };
    stop.request();
    assert_eq!(steps.collect::<Vec<_>>(), [Err(Stopped)]);
    assert_eq!(grade(board, &stop), Err(Stopped));
}

#[test]
fn wrong_marks_are_named_first_even_where_they_clash() {
    for (marks, cells, text) in [
        (
            "--queen 1,6 --queen 2,2 --queen 9,1 --block 3,8",
            json!([26, 73]),
            "The queen on (9,1) and the cross on (3,8) are wrong.",
        ),
        (
            "--queen 1,6 --queen 2,7",
            json!([16]),
            "The queen on (2,7) is wrong. The queens on (1,6) and (2,7) touch.",
        ),
        ("--queen 1,6 --block 1,6", json!([6]), "The cross on (1,6) is wrong."),
    ] {
        let run = queens(&format!("hint tests/boards/linkedin-9.txt {marks} --all --json"));
        let step: Value = serde_json::from_str(&run.out).unwrap();
        assert_eq!(
            (run.status, &step["technique"], &step["cells"], &step["text"]),
            (1, &json!("mistake"), &cells, &json!(text))
        );
    }
}

#[test]
fn on_a_loose_board_only_the_marks_that_leave_no_solution_are_named() {
    for (marks, text) in [
        ("4 --queen 1,1 --queen 2,4 --block 3,3", "The queen on (1,1) is wrong."),
        (
            "4 --queen 1,2 --block 1,1 --block 4,3",
            "The queen on (1,2) and the cross on (4,3) cannot all be right, since together they leave no solution.",
        ),
        (
            "10 --stars 2 --queen 1,1 --queen 1,3 --queen 1,5 --queen 1,1",
            "The stars on (1,1), (1,3) and (1,5) break a rule. Row 1 has 3 stars, and takes only 2.",
        ),
    ] {
        let run = queens(&format!("hint {marks}"));
        assert_eq!((run.status, run.out.lines().next()), (1, Some(text)));
    }
}

#[test]
fn a_guess_names_the_group_that_it_overfills() {
    let board = "AAAAAAAAA/AABBBCCCC/AABBBDDCC/EFFFFDDDD/EFFFFGGDD/EFFFFGGGG/EEHHGGGGG/EEHIIIIII/HHHIIIIII";
    let said = queens(&format!("hint {board} --stars 2 --all")).out;
    assert!(
        said.contains("region F must take (5,3) and (5,5): too many for row 5, so rule out (5,1)."),
        "{said}"
    );
}

#[test]
fn a_hint_needs_one_solution_to_be_meant() {
    queens("hint tests/boards/draft-12.txt").refuses(3, "one solution");
    queens("hint tests/boards/cramped-23.txt").refuses(1, "lie within");
    queens("hint 4 --rule kings").refuses(2, "no hints for kings");
    queens("hint 4 --queen 5,1").refuses(2, "off the 4×4 board");
    assert!(
        queens("hint 4 --queen 1,2")
            .out
            .starts_with("Row 2 has only one open cell, so its queen goes on (2,4).")
    );
    assert!(
        queens("hint 4 --queen 1,2 --queen 1,3")
            .out
            .starts_with("The queens on (1,2) and (1,3) break a rule.")
    );
    assert!(queens("hint 1 --queen 1,1").out.starts_with("The board is solved."));
}

#[test]
fn regions_go_by_their_colours() {
    let board = "blue red green green\nblue blue green green\nblue pink pink green\npink pink pink pink\n";
    let said = run(&mut command("hint -"), board).out;
    assert!(said.starts_with("The red region has only one open cell, so its queen goes on (1,2)."), "{said}");
}

#[test]
fn the_legend_has_only_the_signs_that_are_drawn() {
    let said = queens("hint tests/boards/linkedin-9.txt").out;
    assert_eq!(said.lines().last(), Some("[Q] a queen goes here   [x] ruled out"));
}
