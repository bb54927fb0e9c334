//! Counts of boards with several stars in each group.

use queens::{Count, Counter, Method, Options, Stop};
use serde_json::{Value, json};

use crate::common::oracle::Problem;
use crate::common::{command, queens, run};

fn counter(method: Method, max_memory: Option<u64>) -> Counter {
    let mut options = Options::default();
    (options.method, options.max_memory) = (method, max_memory);
    Counter::new(options)
}

/// Each row is a region, which is as loose as regions can be.
fn rows_as_regions(size: usize) -> String {
    (0..size).map(|row| format!("r{row} ").repeat(size) + "\n").collect()
}

#[test]
fn the_sweep_and_the_list_agree_with_the_oracle_on_every_cell() {
    let mut rng = fastrand::Rng::with_seed(14);
    let empty = Problem::empty_with_stars(9, 2);
    let all = empty.solutions();
    let counters =
        [counter(Method::Auto, None), counter(Method::Backtrack, None), counter(Method::Auto, Some(1))];
    let mut solvable = 0;
    for round in 0..30 {
        let (marked, solution) = (empty.clone().varied(&mut rng, round % 3 == 2), rng.choice(&all).unwrap());
        let given =
            solution.iter().copied().filter(|square| rng.u8(..8) == 0 && !marked.blocked.contains(square));
        let problem = match round % 3 {
            1 => Problem { given: given.collect(), ..marked.clone() }.planted(&mut rng, solution),
            _ => marked.clone(),
        };
        let solutions: Vec<_> = all.iter().filter(|solution| problem.accepts(solution)).collect();
        let board = problem.board();
        let through = |cell: queens::Cell| {
            solutions.iter().filter(|stars| stars.contains(&(cell.row, cell.column))).count()
        };
        let expected: Vec<Count> = board.cells().map(|cell| (through(cell) as u128).into()).collect();
        let total = Some(Count::from(solutions.len() as u128));
        for counter in &counters[..if board.is_empty() { 2 } else { 3 }] {
            assert_eq!(counter.count(&board, &Stop::new(), drop).unwrap().count, total, "{problem:?}");
            let (cells, report) = counter.count_per_cell(&board, &Stop::new(), drop).unwrap();
            assert_eq!((&cells, &report.count), (&expected, &total), "{problem:?}");
        }
        solvable += usize::from(!solutions.is_empty());
    }
    assert!(solvable >= 10, "{solvable}");
}

#[test]
fn empty_boards_give_the_published_counts() {
    queens("count 1 7 8 13 --stars 2").prints("1\t0\n7\t0\n8\t2\n13\t1567979086356");
    queens("count 14 --stars 3").prints(596_777_194);
    queens("count 17 --stars 4").prints(3_758_020);
    queens("count 32 --stars 16").prints(0);
    queens("count 8 --stars 1").prints(5242);
}

#[test]
fn a_loose_board_is_swept_and_its_stars_are_named() {
    let done = run(&mut command("count - --stars 2 --json"), rows_as_regions(11));
    let object: Value = done.out.parse().unwrap();
    assert_eq!(
        [&object["count"], &object["stars"], &object["method"]],
        [&json!("31197434"), &json!(2), &json!("sweep")]
    );
    assert!(done.err.contains("rule linkedin with 2 stars, method sweep"), "{}", done.err);
}

/// A sweep of these takes minutes or days, in little memory.
#[test]
fn a_tight_board_with_many_stars_is_listed() {
    for board in ["32 --stars 8", "28 --stars 7 --block 1,1"] {
        let object: Value = queens(&format!("count {board} --json")).out.parse().unwrap();
        assert_eq!([&object["count"], &object["method"]], [&json!("2"), &json!("backtrack")]);
    }
}

#[test]
fn a_sweep_that_does_not_fit_is_refused_with_its_size() {
    queens("count 30 --stars 2 --max-memory 64MiB").refuses(5, "GiB of memory, and the cap is 64.0 MiB");
    queens("count 30 --stars 2 --max-memory 8GiB").refuses(5, "the sweep needs roughly");
    queens("count 14 --stars 2 --per-cell --max-memory 1MiB")
        .refuses(5, "iB of memory, and the cap is 1.0 MiB");
}

#[test]
fn a_stopped_count_is_a_lower_bound() {
    for method in ["auto", "backtrack"] {
        let done =
            queens(&format!("count 22 --stars 2 --method {method} --time-limit 50ms --max-memory 16GiB"));
        assert!(done.status == 4 && done.out.starts_with("at least "), "{}\n{}", done.out, done.err);
    }
}

#[test]
fn an_estimate_of_a_short_count_is_its_time() {
    let object: Value = queens("estimate 10 --stars 2 --json").out.parse().unwrap();
    assert_eq!([&object["method"], &object["stars"]], [&json!("sweep"), &json!(2)]);
    assert!(
        object["seconds"].as_f64().unwrap() > 0.0 && object["bytes_range"][0].as_u64().unwrap() > 0,
        "{object}"
    );
}

#[test]
fn stars_take_no_units_and_no_other_device() {
    for option in ["--method split", "--method formula", "--depth 2", "--device software"] {
        queens(&format!("count 9 --stars 2 {option}")).refuses(2, "stars are counted on the CPU alone");
    }
    queens("count 9 --stars 2 --verify").refuses(2, "no units to journal or verify");
}
