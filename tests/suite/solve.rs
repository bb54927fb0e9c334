//! `queens solve`.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{command, queens, run};

const ROWS_4: &str = "tests/boards/rows-4.txt";

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_format_prints_the_solutions() {
    let all = |format| queens(&format!("solve 4 --rule classic --all --format {format}"));
    all("columns").prints("2 4 1 3\n3 1 4 2");
    all("cells").prints("2 8 9 15\n3 5 12 14");
    all("matrix").prints("0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n0 0 1 0\n1 0 0 0\n0 0 0 1\n0 1 0 0");
    all("board").prints(". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .");
    assert!(queens("solve 32 --queen 32,32 --format cells").out.ends_with(" 1024"));
}

#[test]
fn limit_and_order_choose_the_solutions() {
    queens("solve 8 --rule classic --order row --limit 2 --format columns")
        .prints("1 5 8 6 3 7 2 4\n1 6 8 3 7 4 2 5");
    assert_eq!(queens("solve 8 --limit 9999 --format columns").out.lines().count(), 5242);
    assert_eq!(queens("solve 5 --rule kings --all --format cells").out.lines().count(), 1974);
}

#[test]
fn a_board_without_a_solution_gets_its_reason() {
    queens("solve tests/boards/cramped-30.txt").refuses(1, "lie within");
    queens("solve 2 --rule kings --all").refuses(1, "too little room");
    queens("solve 8 --rule classic --queen 1,1 --queen 2,3").refuses(1, "no solution");
}

#[test]
fn several_boards_are_named_and_a_bad_one_stops_no_other() {
    for more in ["", "--limit 2"] {
        let run = queens(&format!("solve 1 missing.txt 3 tests/boards/apl-8.txt --format columns {more}"));
        assert_eq!((run.out.as_str(), run.status), ("1\t1\ntests/boards/apl-8.txt\t1 6 4 8 2 7 3 5", 2));
        assert!(run.err.contains("missing.txt") && run.err.contains("3: no solution"), "{}", run.err);
    }
}

#[test]
fn json_has_an_object_for_each_solution_and_each_failure() {
    let found = objects(&queens("solve 1 2 missing.txt --json").out);
    let solution = json!({ "name": "1", "size": 1, "rule": "linkedin", "result": "solution", "cells": [1], "columns": [1] });
    assert_eq!(found[0], solution);
    assert!(found[1]["result"] == "none" && found[2]["error"].is_string());
}

#[test]
fn the_time_limit_leaves_the_work_unfinished() {
    queens("solve 30 --time-limit 0s").refuses(4, "unfinished");
    let run = queens("solve 30 --all --json --time-limit 20ms");
    assert_eq!((run.status, &objects(run.out.lines().last().unwrap())[0]["complete"]), (4, &json!(false)));
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let mut child =
        command("solve 30 --all --quiet").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_trace_gives_every_reason() {
    let events = |options| objects(&queens(&format!("solve {options} --trace --json")).out);
    let events =
        [events("tests/boards/apl-8.txt --order region"), events("5 --rule classic --block 1,1 --order row")]
            .concat();
    for reason in ["row", "column", "touching", "diagonal", "blocked"] {
        assert!(events.iter().any(|event| event["reason"] == reason), "{reason}");
    }
    let lesson = queens("solve tests/boards/apl-8.txt --trace --order row --format columns").out;
    for step in ["fill row 1: 8 open cells", "same region as the queen", "dead end: row", "step back from"] {
        assert!(lesson.contains(step), "{step}");
    }
    assert!(lesson.ends_with("solved\n1 6 4 8 2 7 3 5"));
}

#[test]
fn nearest_names_the_conflicts_and_says_whether_a_solution_may_exist() {
    let run =
        queens("solve 8 --rule classic --queen 1,1 --queen 2,3 --nearest --time-limit 10m --format columns");
    let [columns, conflict] = run.out.lines().collect::<Vec<_>>()[..] else { panic!("{}", run.out) };
    assert!(run.status == 1 && columns.starts_with("1 3 ") && conflict.starts_with("# conflict: "));
    assert_eq!(queens("solve 3 --nearest --time-limit 0s").status, 4);
    queens(&format!("solve {ROWS_4} --queen 1,2 --nearest --format cells")).prints("2 8 9 15");
}

#[test]
fn a_picture_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("solution.svg");
    assert_eq!(run(command("solve 5 --picture").arg(&path), "").status, 0);
    assert!(std::fs::read_to_string(path).unwrap().contains("<svg"));
}

#[test]
fn options_that_cannot_work_are_refused() {
    queens("solve 5 --rule kings --format columns").refuses(2, "kings have no");
    queens("solve 5 --limit 0").refuses(2, "--limit");
    queens("solve 5 --nearest --all").refuses(2, "cannot be used with");
    queens("solve 5 6 --picture both.svg").refuses(2, "one board");
    queens("solve 5 --order random").refuses(2, "tightest, region and row");
}
