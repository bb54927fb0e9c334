//! `queens check`.

use serde_json::{Value, json};

use crate::common::{Run, command, queens, run};

fn verdicts(run: &Run) -> (Vec<&str>, i32) {
    (run.out.lines().map(|line| line.rsplit('\t').next().unwrap()).collect(), run.status)
}

fn with_model(model: &str) -> Run {
    run(&mut command("check 4 --block 1,3 --model -"), model)
}

#[test]
fn each_verdict_has_its_status() {
    for (board, verdict, status, why) in [
        ("tests/boards/linkedin-9.txt", "unique", 0, ""),
        ("tests/boards/draft-20.txt", "several", 3, "where another has"),
        ("tests/boards/cramped-23.txt", "none", 1, "lie within"),
        ("30 --time-limit 0s", "unknown", 4, "stopped"),
        ("missing.txt", "error", 2, "missing.txt"),
    ] {
        let run = queens(&format!("check {board}"));
        assert_eq!(verdicts(&run), (vec![verdict], status));
        assert!(run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn a_collection_keeps_its_order_and_ends_with_a_summary() {
    let run = queens(&format!("check {}", "32 1 2 ".repeat(20)));
    assert_eq!(verdicts(&run), (["several", "unique", "none"].repeat(20), 1));
    assert!(run.err.ends_with("60 boards: 20 unique, 20 several, 20 none"), "{}", run.err);
    assert_eq!(queens("check 4 2 --quiet").err, "");
}

#[test]
fn two_solutions_are_shown_with_the_cells_where_they_differ() {
    let found: Value = serde_json::from_str(&queens("check 4 --json").out).unwrap();
    assert_eq!(found["solutions"], json!([[2, 8, 9, 15], [3, 5, 12, 14]]));
    assert_eq!(found["differ"], json!([2, 3, 5, 8, 9, 12, 14, 15]));
    assert!(queens("check 4").err.contains(" 1  . [Q] .  .     1  .  . [Q] ."));
}

#[test]
fn check_reads_what_solve_draws() {
    for (board, rule, expected) in [
        ("tests/boards/linkedin-9.txt --block 1,1", "linkedin", vec!["unique"]),
        ("tests/boards/rows-4.txt --all", "linkedin", vec!["several"; 2]),
        ("tests/boards/apl-5.txt 6 tests/boards/apl-8.txt", "linkedin", vec!["unique", "several", "unique"]),
        ("32 --limit 3", "classic", vec!["several"; 3]),
        ("5", "kings", vec!["several"]),
        ("3 --nearest", "classic", vec!["wrong"]),
    ] {
        let drawn = queens(&format!("solve {board} --rule {rule}")).out;
        assert_eq!(
            verdicts(&run(&mut command(&format!("check - --rule {rule}")), &drawn)).0,
            expected,
            "{drawn}"
        );
    }
}

#[test]
fn solve_sets_a_claimed_solution_aside() {
    let run = run(&mut command("solve - --format columns"), "Q...\n.Q..\n..Q.\n...Q\n");
    assert!(run.prints("2 4 1 3").err.contains("set aside"));
}

#[test]
fn a_model_is_read_in_each_form() {
    for model in [
        "c a comment\ns SATISFIABLE\nv -1 2 -3 -4 -5 -6 -7 8\nv 9 -10 -11 -12 -13 -14 15 -16 0\n",
        "v 2 8 9 15 17 0\r\nv 15 9 8 2 0\r\n",
        "SAT\n-1 2 8 9 15 0\n",
        "# by hand\n0100\n0001\n1000\n0010",
        "[[0, 1, 0, 0],\n [0, 0, 0, 1],\n [1, 0, 0, 0],\n [0, 0, 1, 0]\n]",
        "[0. 1. 0. 0. 0. 0. 0. 1. 1. 0. 0. 0. 0. 0. 1. 0.]",
    ] {
        assert!(with_model(model).prints("4\tunique").err.contains(" 2  .  .  .  Q"), "{model}");
    }
}

#[test]
fn a_wrong_model_gets_the_rule_that_it_breaks() {
    for (model, why) in [
        ("v 2 5 12 15 0", "1,2 and 2,1 touch"),
        ("v 3 5 12 14 0", "1,3, which is blocked"),
        ("v 2 8 9 15 0\nv 2 8 9 0", "model 2 of 2"),
        ("v 0", "needs 4 queens, not 0"),
    ] {
        let run = with_model(model);
        assert_eq!(verdicts(&run), (vec!["wrong"], 1));
        assert!(run.err.contains(why), "{}", run.err);
    }
}

#[test]
fn a_bad_model_gets_its_line_and_cause() {
    for (model, why) in [
        ("c\ns UNSATISFIABLE", "-:2: there is no model, only the answer `UNSATISFIABLE`"),
        ("v 1 two 0", "-:1: `two` is no literal"),
        ("v 1 -1 0", "variable 1 is both true and false"),
        ("0100\n001", "-:2: a row has 4 entries, not 3"),
        ("0100\n0001", "a matrix has 4 rows, not 2"),
        ("0 2 0 0", "`2` is not 0 or 1"),
        ("", "no v lines"),
    ] {
        let run = with_model(model);
        assert_eq!(verdicts(&run), (vec!["error"], 2));
        assert!(run.err.contains(why), "{}", run.err);
    }
    queens("check 4 5 --model -").refuses(2, "one board");
    queens("check - --model -").refuses(2, "both");
}
