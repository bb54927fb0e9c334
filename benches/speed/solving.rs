//! `solve` and `check`, timed as whole processes.

use std::process::{Command, Stdio};

use criterion::{Criterion, SamplingMode};
use queens::solve::{Order, solutions};
use queens::{Board, Cell, Rule, Stop};

const RULES: [Rule; 3] = [Rule::Linkedin, Rule::Classic, Rule::Kings];

pub fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solving");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut time = |name: &str, words: &[&str], status| {
        group.bench_function(name, |bencher| bencher.iter(|| run(words, status)));
    };
    for (board, status) in
        [("cramped-23", 1), ("cramped-30", 1), ("draft-12", 3), ("draft-16", 3), ("draft-20", 3)]
    {
        time(&format!("check {board}"), &["check", &format!("tests/boards/{board}.txt")], status);
    }
    let folder = tempfile::tempdir().unwrap();
    for boards in [700, 7000] {
        let path = folder.path().join(format!("{boards}.txt"));
        std::fs::write(
            &path,
            [include_str!("../../tests/boards/linkedin-9.txt"), "\n"].concat().repeat(boards),
        )
        .unwrap();
        time(&format!("check {boards} boards"), &["check", path.to_str().unwrap()], 0);
    }
    for rule in RULES {
        time(&format!("solve 32 {rule}"), &["solve", "32", "--rule", rule.name()], 0);
    }
    time("solve 11 --all", &["solve", "11", "--all", "--format", "columns"], 0);
    for rule in RULES {
        let boards = with_eight_given(rule);
        let solve = |board| solutions(board, Order::Tightest, &Stop::new()).next().unwrap().unwrap();
        group.bench_function(format!("100 completions of 32 {rule}"), |bencher| {
            bencher.iter(|| boards.iter().map(solve).collect::<Vec<_>>());
        });
    }
}

fn run(words: &[&str], status: i32) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queens"));
    command.arg("--quiet").args(words).stdout(Stdio::null());
    assert_eq!(command.status().unwrap().code(), Some(status), "queens {words:?}");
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
