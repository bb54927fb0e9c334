//! `solve` and `check`.

use queens::solve::{Order, solutions};
use queens::{Board, Cell, Rule, Stop};

use crate::harness::{Goal, Harness, Job};

const RULES: [Rule; 3] = [Rule::Linkedin, Rule::Classic, Rule::Kings];

pub fn benchmarks(harness: &mut Harness) {
    for (board, status) in
        [("cramped-23", 1), ("cramped-30", 1), ("draft-12", 3), ("draft-16", 3), ("draft-20", 3)]
    {
        let job = Job::new(&format!("check tests/boards/{board}.txt")).status(status);
        harness.run(&format!("check {board}"), &job, Goal::Seconds(1.0));
    }
    let folder = tempfile::tempdir().unwrap();
    for (boards, goal) in [(700, Goal::Seconds(0.3)), (7000, Goal::Times("check 700 boards".into(), 11.0))] {
        let path = folder.path().join(format!("{boards}.txt"));
        let board = [include_str!("../../tests/boards/linkedin-9.txt"), "\n"].concat();
        std::fs::write(&path, board.repeat(boards)).unwrap();
        harness.run(&format!("check {boards} boards"), &Job::new("check").file(path), goal);
    }
    for rule in RULES {
        harness.run(
            &format!("solve 32 {rule}"),
            &Job::new(&format!("solve 32 --rule {rule}")),
            Goal::Seconds(0.1),
        );
    }
    harness.run(
        "solve 11 --all",
        &Job::new("solve 11 --all --format columns").mebibytes(32),
        Goal::Seconds(2.0),
    );
    for rule in RULES {
        let boards = with_eight_given(rule);
        let solve = |board| solutions(board, Order::Tightest, &Stop::new()).next().unwrap().unwrap();
        let goal = Goal::Seconds(0.1 * boards.len() as f64);
        harness.call(&format!("100 completions of 32 {rule}"), goal, || {
            boards.iter().map(solve).collect::<Vec<_>>()
        });
    }
}

/// A hundred boards of size 32, each with eight random pieces.
fn with_eight_given(rule: Rule) -> Vec<Board> {
    let mut rng = fastrand::Rng::with_seed(1);
    let board = |_| {
        let mut board = Board::new(32, rule).unwrap();
        while board.given().len() < 8 {
            // An attacked cell is refused, and another is drawn.
            let _ = board.give(Cell::new(rng.usize(..32), rng.usize(..32)));
        }
        board
    };
    (0..100).map(board).collect()
}
