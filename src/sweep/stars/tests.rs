use std::sync::Mutex;

use super::*;
use crate::board::{Cell, Rule};
use crate::error::Halt;

fn allowance(stop: &Stop) -> Allowance<'_> {
    Allowance { memory: u64::MAX, vectors: Level::new(), stop, progress: &|_, _| {} }
}

fn empty_board(size: usize, stars: usize) -> Board {
    let mut board = Board::new(size, Rule::Linkedin).unwrap();
    board.set_stars(stars).unwrap();
    board
}

#[test]
fn both_sweeps_give_the_published_counts_at_every_cut() {
    let stop = Stop::new();
    let published =
        [(7, 2, 0), (8, 2, 2), (9, 2, 664), (10, 2, 146_510), (12, 3, 2), (13, 3, 42_732), (16, 4, 2)];
    for (size, stars, expected) in published {
        assert_eq!(rows::count(&empty_board(size, stars), &allowance(&stop)).unwrap(), expected);
        for cut in 0..=size {
            assert_eq!(
                empty::count(size, stars, cut, &allowance(&stop)).unwrap(),
                expected.into(),
                "{size}, {cut}"
            );
        }
    }
}

#[test]
fn every_vector_path_gives_the_same_count() {
    let stop = Stop::new();
    for (name, vectors) in crate::engine::cpu::vector_paths() {
        let found = count(&empty_board(11, 2), &Allowance { vectors, ..allowance(&stop) });
        assert_eq!(found.unwrap(), 31_197_434.into(), "{name}");
    }
}

#[test]
fn progress_rises_and_a_stop_leaves_no_count() {
    let mut marked = empty_board(12, 2);
    marked.block(Cell::new(0, 0)).unwrap();
    for board in [empty_board(12, 2), marked] {
        let (stop, shares) = (Stop::new(), Mutex::new(vec![0.0]));
        let progress = &|share, _| {
            shares.lock().unwrap().push(share);
            (share > 0.1).then(|| stop.request());
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let outcome = pool.install(|| count(&board, &Allowance { progress, ..allowance(&stop) }));
        let shares = shares.into_inner().unwrap();
        assert!(
            matches!(outcome, Err(Halt::Stopped)) && shares.is_sorted() && shares.len() > 1,
            "{shares:?}"
        );
    }
}

#[test]
fn the_memory_of_an_empty_board_is_foreseen_from_its_first_halves() {
    for (size, stars) in [(13, 2), (14, 3)] {
        let (stop, forecasts) = (Stop::new(), Mutex::new(Vec::new()));
        let progress = &|_, bytes| forecasts.lock().unwrap().push(bytes);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        pool.install(|| count(&empty_board(size, stars), &Allowance { progress, ..allowance(&stop) }))
            .unwrap();
        let forecasts = forecasts.into_inner().unwrap();
        let ratio = forecasts[0] / forecasts[forecasts.len() - 1];
        assert!((0.3..1.5).contains(&ratio), "{size}: {forecasts:?}");
    }
}

#[test]
fn progress_counts_the_halves_before_the_first_joins() {
    let (stop, first) = (Stop::new(), Mutex::new(None));
    let progress = &|share, _| {
        first.lock().unwrap().get_or_insert(share);
        stop.request();
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| count(&empty_board(18, 2), &Allowance { progress, ..allowance(&stop) })).unwrap_err();
    let first = first.into_inner().unwrap().unwrap();
    assert!((0.0005..0.01).contains(&first), "{first}");
}

/// Four copies of one small board down the diagonal use every column, and all 32 places of a tally.
#[test]
fn a_board_of_32_columns_is_counted_whole() {
    let (mut board, stop) = (empty_board(32, 2), Stop::new());
    for cell in board.cells().filter(|cell| cell.row / 8 != cell.column / 8) {
        board.block(cell).unwrap();
    }
    // Each copy has two solutions, and neither has a star in a corner.
    assert_eq!(count(&board, &allowance(&stop)).unwrap(), 16.into());
    let cells = per_cell(&board, &allowance(&stop)).unwrap();
    assert_eq!(cells.iter().filter(|&count| *count == 8.into()).count(), 4 * 32);
}

/// The second route to a new count: `SIZE=17 STARS=2 cargo test --release --lib another_cut -- --ignored --nocapture`.
#[test]
#[ignore = "takes minutes"]
fn another_cut_gives_the_same_count() {
    let [size, stars] = ["SIZE", "STARS"].map(|name| std::env::var(name).expect(name).parse().expect(name));
    let stop = Stop::new();
    let [middle, above] =
        [0, 1].map(|up| empty::count(size, stars, size / 2 - up, &allowance(&stop)).unwrap());
    println!("{middle}");
    assert_eq!(middle, above);
}
