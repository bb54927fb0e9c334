//! New boards, repairs, and the care of a collection.

use std::collections::HashSet;

use queens::generate::{Pattern, Shortfall, Wish, boards, repair};
use queens::solve::{Grade, grade};
use queens::{Board, Cell, Rule, Stop, read_boards};
use serde_json::{Value, json};

use crate::common::oracle::Problem;
use crate::common::{command, queens, run};

fn solution_count(board: &Board) -> usize {
    let row = |row| (0..board.size()).map(|column| board.region(Cell::new(row, column)).unwrap()).collect();
    let squares = |cells: Vec<Cell>| cells.iter().map(|cell| (cell.row, cell.column)).collect();
    let problem = Problem {
        regions: Some((0..board.size()).map(row).collect()),
        given: squares(board.given().to_vec()),
        blocked: squares(board.cells().filter(|&cell| board.is_blocked(cell)).collect()),
        ..Problem::empty_with_stars(board.size(), board.stars())
    };
    problem.solutions().len()
}

/// The label and the size of each connected part of a region.
fn parts(board: &Board) -> Vec<(&str, usize)> {
    let (mut left, mut parts): (Vec<Cell>, _) = (board.cells().collect(), Vec::new());
    while let Some(first) = left.pop() {
        let mut part = vec![first];
        let joins = |part: &[Cell], cell: Cell| {
            let is_beside =
                |other: &Cell| other.row.abs_diff(cell.row) + other.column.abs_diff(cell.column) == 1;
            board.region(cell) == board.region(first) && part.iter().any(is_beside)
        };
        while let Some(index) = left.iter().position(|&cell| joins(&part, cell)) {
            part.push(left.remove(index));
        }
        parts.push((label(board, first), part.len()));
    }
    parts
}

fn label(board: &Board, cell: Cell) -> &str {
    &board.labels()[board.region(cell).unwrap()]
}

fn read(text: &str) -> Board {
    read_boards("board", text.as_bytes(), Rule::Linkedin).remove(0).board.unwrap()
}

#[test]
fn new_boards_are_as_wished() {
    let grades = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert];
    for (size, stars, wished) in
        grades.map(|wished| (7, 1, wished)).into_iter().chain([(9, 2, Grade::Medium)])
    {
        let mut wish = Wish::new(size, 3);
        (wish.stars, wish.grade, wish.number) = (stars, Some(wished), 3);
        let made: Vec<Board> = boards(&wish, &Stop::new()).unwrap().map(Result::unwrap).collect();
        assert_eq!(made.iter().map(Pattern::of).collect::<HashSet<_>>().len(), 3);
        for board in &made {
            assert_eq!((solution_count(board), grade(board, &Stop::new())), (1, Ok(Some(wished))));
            let sizes = if wished == Grade::Easy { 1 } else { 2 }..=size * size / 3;
            assert!(
                parts(board).len() == size && parts(board).iter().all(|(_, cells)| sizes.contains(cells))
            );
        }
    }
}

#[test]
fn a_seed_gives_the_same_boards_whatever_the_threads_and_the_number() {
    let made = |number, threads| {
        run(command(&format!("generate 6 --seed 5 --number {number}")).env("RAYON_NUM_THREADS", threads), "")
            .out
    };
    let five = made(5, "1");
    assert_eq!(five, made(5, "3"));
    assert!(five.starts_with(&made(2, "2")));
    assert_eq!(run(&mut command("check - --duplicates"), five).out.matches("\tunique").count(), 5);
}

#[test]
fn a_wish_that_cannot_be_met_ends_with_the_reason() {
    queens("generate 4 --grade expert").refuses(4, "expert 4×4 boards are rare or do not exist");
    queens("generate 32 --grade search").refuses(4, "none has the grade search");
    queens("generate 3").refuses(2, "from 4 to 32");
    queens("generate 7 --stars 2").refuses(2, "at least 8×8");
    queens("generate 30 --time-limit 0s").refuses(4, "found 0 of 1 board: the search was stopped");
    queens("generate 8 --number 1001 --to svg").refuses(2, "at most 1000");
}

#[test]
fn a_repair_has_one_solution_and_cuts_no_region() {
    let mut marked = read("AAABBB\nAACCBB\nDDCCBB\nDDCCEE\nDDFFEE\nFFFFEE");
    marked.block(Cell::new(0, 0)).unwrap();
    marked.give(Cell::new(0, 2)).unwrap();
    let unsolvable = read("AABBC\nDDDDC\nDDDDC\nDDEEC\nEEEEE");
    let stripes = |size: u8| {
        read(
            &(0..size)
                .map(|row| format!("{}\n", char::from(b'A' + row).to_string().repeat(size.into())))
                .collect::<String>(),
        )
    };
    for (board, most) in [(marked, 3), (unsolvable, 2), (stripes(5), 6), (stripes(7), 20)] {
        let found = repair(&board, &Stop::new()).unwrap().unwrap();
        let changed: Vec<Cell> =
            board.cells().filter(|&cell| label(&board, cell) != label(&found.board, cell)).collect();
        assert_eq!((solution_count(&found.board), parts(&found.board).len()), (1, board.size()));
        assert_eq!((&changed, found.board.given()), (&found.recoloured, board.given()));
        assert!(changed.len() <= most, "{changed:?}");
    }
}

/// Regions A and B lie within row 1. A cell that frees them leaves the stripes below with very many solutions.
#[test]
fn a_board_that_turns_from_unsolvable_to_very_loose_is_repaired() {
    let board = read(
        "AAAAABBBB\nCCCCCCCCC\nCCCCCCCCC\nDDDDDDDDD\nEEEEEEEEE\nFFFFFFFFF\nGGGGGGGGG\nHHHHHHHHH\nIIIIIIIII",
    );
    let found = repair(&board, &Stop::new()).unwrap().unwrap();
    assert_eq!((solution_count(&board), solution_count(&found.board), parts(&found.board).len()), (0, 1, 9));
}

#[test]
fn a_repair_says_what_it_did_or_why_it_cannot() {
    let repaired = queens("repair tests/boards/rows-4.txt");
    assert!(repaired.err.contains("1 cell recoloured\n  "), "{}", repaired.err);
    run(&mut command("check -"), repaired.out).prints("-\tunique");
    assert!(queens("repair tests/boards/apl-5.txt").err.contains("one solution already"));
    queens("repair 8").refuses(2, "no regions");
    queens("repair AAA/BBB/CCC").refuses(2, "no recolouring helps");
    let stop = Stop::new();
    stop.request();
    assert_eq!(repair(&read("AAAA\nBBBB\nCCCC\nDDDD"), &stop), Ok(Err(Shortfall::Stopped)));
}

#[test]
fn a_collection_is_held_to_what_it_declares() {
    let rows = |size: usize| (0..size).map(|row| vec![row; size]).collect::<Vec<_>>();
    let levels = json!([
        { "regions": ["AAAB", "CCAB", "CDDB", "CDBB"] },
        { "regions": ["ccca", "ddca", "bdaa", "bbbb"] },
        { "regions": rows(4), "solutionsCount": 2 },
        { "regions": rows(5), "solutionsCount": 13 },
        { "regions": rows(8), "solutionsCount": 5242 },
        { "regions": rows(9), "solutionsCount": 1 },
    ]);
    for (flags, verdicts, status) in [
        ("", "unique unique several several several several", 3),
        ("--declared", "unique unique declared wrong declared wrong", 1),
        ("--duplicates", "unique duplicate several several several several", 1),
    ] {
        let run = run(&mut command(&format!("check - {flags}")), levels.to_string());
        let seen: Vec<&str> = run.out.lines().filter_map(|line| line.split('\t').nth(1)).collect();
        assert_eq!((seen.join(" ").as_str(), run.status), (verdicts, status), "{}", run.err);
        assert_eq!(run.err.contains("declares 13 solutions, but the board has 14"), flags == "--declared");
    }
}

#[test]
fn check_adds_the_grade_and_the_steps() {
    assert_eq!(
        queens("check tests/boards/grades.txt 4 --select hard --select 4 --grade").out,
        "hard\tunique\thard\n4\tseveral\t-"
    );
    let found: Value =
        serde_json::from_str(&queens("check tests/boards/grades.txt --select easy --grade --json").out)
            .unwrap();
    assert_eq!(found["grade"], "easy");
    assert_eq!(found["steps"], json!({ "single": 7, "shadow": 0, "set": 0, "guess": 0, "search": 0 }));
    assert_eq!(queens("check 1 --rule kings --grade").status, 2);
}
