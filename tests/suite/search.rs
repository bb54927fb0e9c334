//! The library's searches, against the oracle and on boards that stall a plain search.

use std::time::Duration;

use queens::solve::{Order, Step, Stopped, Verdict, levels, nearest, solutions, trace, verdict};
use queens::{Board, Cell, Rule, Stop};

use crate::common::oracle::{Problem, Square};

const ORDERS: [Order; 3] = [Order::Tightest, Order::Region, Order::Row];
const RULES: [Rule; 3] = [Rule::Linkedin, Rule::Classic, Rule::Kings];

/// Seeded problems under every rule, up to `largest` for queens and half of it for kings.
fn problems(seed: u64, each: usize, largest: usize) -> Vec<Problem> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let problem = |rule| {
        let size = rng.usize(1..=if rule == Rule::Kings { largest.div_ceil(2) } else { largest });
        let with_regions = rule != Rule::Kings && rng.bool();
        Problem::random(&mut rng, size, rule, with_regions)
    };
    let mut problems: Vec<Problem> = RULES.repeat(each).into_iter().map(problem).collect();
    for (size, rule) in
        [(largest, Rule::Toroidal), (5, Rule::Toroidal), (largest, Rule::Super)].repeat(each / 10)
    {
        problems.push(Problem::random(&mut rng, size, rule, false));
    }
    problems
}

/// Boards with a solution planted under the stricter rules and with two stars, and random marks that may spoil it.
fn planted_problems(seed: u64, each: usize) -> Vec<Problem> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut problems = Vec::new();
    for empty in
        [Problem::empty(7, Rule::Toroidal), Problem::empty(10, Rule::Super), Problem::empty_with_stars(9, 2)]
    {
        let solutions = all(&empty.board(), Order::Tightest);
        for _ in 0..each {
            let solution = &solutions[rng.usize(..solutions.len())];
            let mut problem = empty.clone().planted(&mut rng, solution).varied(&mut rng, false);
            problem.given.truncate(rng.usize(..2));
            problem.given.extend(
                problem
                    .given
                    .is_empty()
                    .then_some(solution[3])
                    .filter(|square| !problem.blocked.contains(square)),
            );
            problems.push(problem);
        }
    }
    problems
}

fn squares(pieces: &[Cell]) -> Vec<Square> {
    pieces.iter().map(|cell| (cell.row, cell.column)).collect()
}

fn all(board: &Board, order: Order) -> Vec<Vec<Square>> {
    solutions(board, order, &Stop::new()).map(|found| squares(&found.unwrap())).collect()
}

fn sorted<Item: Ord>(mut items: Vec<Item>) -> Vec<Item> {
    items.sort();
    items
}

/// Far more than any of these boards needs: a stalled search fails instead of hanging.
fn patience() -> Stop {
    Stop::new().or_after(Duration::from_secs(600))
}

#[track_caller]
fn assert_several(board: &Board) {
    let Verdict::Several([one, other]) = verdict(board, &patience()) else {
        panic!("{}", board.to_text(&[]))
    };
    assert!(one != other && board.flaw(&one).is_none() && board.flaw(&other).is_none());
}

#[test]
fn every_order_gives_the_oracles_solutions_once() {
    let empty =
        [Problem::empty(5, Rule::Kings), Problem::empty_with_stars(9, 2), Problem::empty_with_stars(7, 2)];
    for problem in [problems(1, 100, 8), planted_problems(1, 8), empty.into()].concat() {
        let (board, expected) = (problem.board(), problem.solutions());
        assert_eq!(all(&board, Order::Row), expected, "{problem:?}");
        assert_eq!(sorted(all(&board, Order::Tightest)), expected, "{problem:?}");
        assert_eq!(sorted(all(&board, Order::Region)), expected, "{problem:?}");
        let found = match verdict(&board, &Stop::new()) {
            Verdict::None(_) => Vec::new(),
            Verdict::Unique(only) => vec![only],
            Verdict::Several(both) => both.into(),
            Verdict::Unknown(_) => panic!("nothing stopped it"),
        };
        assert_eq!(found.len(), expected.len().min(2), "{problem:?}");
        assert!(found.iter().all(|pieces| expected.contains(&squares(pieces))), "{problem:?}");
    }
}

/// Solutions are rare enough here that the tightest order restarts, which the row order never does.
#[test]
fn restarts_neither_lose_nor_repeat_a_solution() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut total = 0;
    for _ in 0..2 {
        let mut board = Board::new(20, Rule::Classic).unwrap();
        board.cells().filter(|_| rng.f64() < 0.67).for_each(|cell| board.block(cell).unwrap());
        let expected = all(&board, Order::Row);
        assert_eq!(sorted(all(&board, Order::Tightest)), expected);
        total += expected.len();
    }
    assert!(total > 2, "{total}");
}

/// Far more conflicts than lie between two restarts.
#[test]
fn stars_are_listed_once_each_through_restarts() {
    let board = Problem { given: vec![(0, 2), (5, 5)], ..Problem::empty_with_stars(10, 2) }.board();
    let expected = all(&board, Order::Row);
    assert!(expected.len() > 2000 && expected.is_sorted_by(|one, next| one < next), "{}", expected.len());
    assert_eq!(sorted(all(&board, Order::Tightest)), expected);
}

#[test]
fn large_boards_are_solved_under_every_rule() {
    let stars =
        [(16, 4), (25, 6), (32, 2), (32, 8)].map(|(size, stars)| Problem::empty_with_stars(size, stars));
    for problem in
        stars.into_iter().chain([Problem::empty(23, Rule::Toroidal), Problem::empty(32, Rule::Super)])
    {
        assert_several(&problem.board());
    }
    let Verdict::None(Some(reason)) = verdict(&Board::new(27, Rule::Toroidal).unwrap(), &patience()) else {
        panic!()
    };
    assert!(reason.to_string().contains("multiple of 3 (Pólya"), "{reason}");
}

#[test]
fn the_nearest_miss_has_all_its_stars() {
    let mut board = Problem::empty_with_stars(8, 2).board();
    [(0, 1), (0, 4)].into_iter().for_each(|(row, column)| board.block(Cell::new(row, column)).unwrap());
    let found = nearest(&board, Duration::ZERO, &Stop::new());
    assert_eq!((found.pieces.len(), found.solvable), (16, None));
    assert!((1..=5).contains(&found.conflicts.len()), "{found:?}");
}

#[test]
fn size_32_is_completed_from_eight_random_pieces() {
    let mut rng = fastrand::Rng::with_seed(3);
    for rule in RULES.repeat(100) {
        let mut board = Board::new(32, rule).unwrap();
        while board.given().len() < 8 {
            // An attacked cell is refused, and another is drawn.
            let _ = board.give(Cell::new(rng.usize(..32), rng.usize(..32)));
        }
        assert_several(&board);
    }
}

/// `crowd` regions are scattered over the top five rows and the left five columns, which hold ten queens.
/// Each reaches every row and column, so no test between two families sees the shortage.
fn crowded_cross(crowd: usize) -> Board {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut region = |row, column| {
        if row < 5 || column < 5 { rng.usize(..crowd) } else { rng.usize(crowd..32) }.to_string()
    };
    let grid: Vec<Vec<String>> =
        (0..32).map(|row| (0..32).map(|column| region(row, column)).collect()).collect();
    Board::with_regions(&grid, Rule::Linkedin).unwrap()
}

#[test]
fn a_shortage_across_rows_and_columns_together_is_proved() {
    assert_eq!(verdict(&crowded_cross(11), &patience()), Verdict::None(None));
    assert_several(&crowded_cross(10));
}

#[test]
fn kings_fit_exactly_where_there_is_room() {
    let within = |rows, columns| {
        let mut board = Board::new(32, Rule::Kings).unwrap();
        let outside = board.cells().filter(|cell| cell.row >= rows || cell.column >= columns);
        outside.for_each(|cell| board.block(cell).unwrap());
        board
    };
    assert_eq!(all(&within(7, 15), Order::Tightest).len(), 1);
    assert_eq!(all(&within(10, 12), Order::Tightest).len(), 0);
    assert_several(&within(8, 16));

    let mut crowded = Board::new(3, Rule::Kings).unwrap();
    [(0, 0), (0, 2), (2, 0), (2, 2)]
        .into_iter()
        .for_each(|(row, column)| crowded.give(Cell::new(row, column)).unwrap());
    assert!(matches!(verdict(&crowded, &Stop::new()), Verdict::None(Some(_))));
    assert!(matches!(trace(&crowded, Order::Row).collect::<Vec<_>>()[..], [Step::DeadEnd(_)]));
    assert_eq!(nearest(&crowded, Duration::from_secs(600), &Stop::new()).solvable, Some(false));
}

/// Scattered open cells make the rings and clumps on which the test for room has to branch.
#[test]
fn kings_on_scattered_cells_match_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut solvable = 0;
    for _ in 0..100 {
        let mut problem = Problem::empty(8, Rule::Kings);
        let squares = (0..64).map(|index| (index / 8, index % 8));
        problem.blocked = squares.filter(|&(row, column)| row.max(column) >= 6 || rng.bool()).collect();
        let expected = problem.solutions();
        assert_eq!(all(&problem.board(), Order::Tightest), expected, "{problem:?}");
        assert_eq!(problem.board().obstruction().is_some(), expected.is_empty(), "{problem:?}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!((8..92).contains(&solvable), "{solvable}");
}

#[test]
fn a_stopped_search_says_so_and_ends() {
    for rule in RULES {
        let (board, stop) = (Board::new(20, rule).unwrap(), Stop::new());
        let mut found = solutions(&board, Order::Tightest, &stop);
        assert!(found.next().unwrap().is_ok());
        stop.request();
        assert_eq!(found.last(), Some(Err(Stopped)));
        assert_eq!(verdict(&board, &stop), Verdict::Unknown(None));
    }
}

#[test]
fn a_trace_is_true_at_every_step() {
    for (problem, order) in [problems(5, 60, 7), planted_problems(5, 1)]
        .concat()
        .into_iter()
        .flat_map(|problem| ORDERS.map(|order| (problem.clone(), order)))
    {
        let (board, expected) = (problem.board(), problem.solutions());
        let (mut placed, mut solved) = (Vec::new(), Vec::new());
        for event in trace(&board, order) {
            let pieces = [board.given(), &placed].concat();
            match event {
                Step::Placed(cell) => placed.push(cell),
                Step::SteppedBack(cell) => assert_eq!(placed.pop(), Some(cell)),
                Step::Blocked(cell) => assert!(board.is_blocked(cell)),
                Step::Attacked { cell, by, attack, .. } if problem.stars == 1 => {
                    assert!(pieces.contains(&by) && board.attack(by, cell) == Some(attack));
                }
                Step::Attacked { cell, .. } => {
                    assert!(!board.conflicts(&[&pieces[..], &[cell]].concat()).is_empty())
                }
                // Kings and stars go in reading order, so a dead end may hold solutions that were met before.
                Step::DeadEnd(_) if problem.rule != Rule::Kings && problem.stars == 1 => {
                    let completes = |solution: &Vec<Square>| {
                        squares(&pieces).iter().all(|piece| solution.contains(piece))
                    };
                    assert!(!expected.iter().any(completes), "{problem:?}");
                }
                Step::Solved(solution) => {
                    assert_eq!(solution, sorted(pieces));
                    solved.push(squares(&solution));
                }
                _ => {}
            }
        }
        assert_eq!((sorted(solved), placed), (expected, Vec::new()), "{problem:?}");
    }
}

#[test]
fn the_last_level_holds_the_solutions() {
    for problem in [problems(6, 60, 7), planted_problems(6, 1)]
        .concat()
        .into_iter()
        .filter(|problem| problem.given.len() < problem.size)
    {
        let (levels, expected) = (levels(&problem.board(), 3, &Stop::new()), problem.solutions());
        let last = levels.last().unwrap();
        assert_eq!(levels.len(), problem.size * problem.stars - problem.given.len());
        assert_eq!((last.alive, last.complete), (expected.len() as u64, true), "{problem:?}");
        assert_eq!(last.first.len(), expected.len().min(3));
        assert!(last.first.iter().all(|pieces| expected.contains(&squares(pieces))));
    }
}

#[test]
fn levels_count_the_classic_search_tree_and_admit_being_cut_short() {
    let alive =
        levels(&Board::new(8, Rule::Classic).unwrap(), 0, &Stop::new()).into_iter().map(|level| level.alive);
    assert_eq!(alive.collect::<Vec<_>>(), [8, 42, 140, 344, 568, 550, 312, 92]);

    let cut = levels(&Board::new(32, Rule::Linkedin).unwrap(), 5, &Stop::new().or_after(Duration::ZERO));
    assert_eq!((cut[1].alive, cut[1].complete), (31 * 30, true));
    assert_eq!((cut[31].first.len(), cut[31].complete), (5, false));
}

/// The fewest conflicts among all ways to add `left` pieces from `free`.
fn fewest_conflicts(problem: &Problem, pieces: &mut Vec<Square>, free: &[Square], left: usize) -> usize {
    if left == 0 {
        return pieces
            .iter()
            .map(|&one| pieces.iter().filter(|&&other| one < other && problem.clash(one, other)).count())
            .sum();
    }
    let with = |index: usize| {
        pieces.push(free[index]);
        let fewest = fewest_conflicts(problem, pieces, &free[index + 1..], left - 1);
        pieces.pop();
        fewest
    };
    (0..free.len()).map(with).min().unwrap_or(usize::MAX)
}

#[test]
fn the_nearest_placement_has_the_fewest_conflicts() {
    let mut misses = 0;
    for problem in problems(7, 60, 5) {
        let board = problem.board();
        let is_free = |square: &Square| !problem.given.contains(square) && !problem.blocked.contains(square);
        let free: Vec<Square> =
            squares(&board.cells().collect::<Vec<_>>()).into_iter().filter(is_free).collect();
        let left = (problem.size - problem.given.len()).min(free.len());
        let fewest = fewest_conflicts(&problem, &mut problem.given.clone(), &free, left);
        // With two conflicts or more it cannot know that it is done, and would take all its time.
        let found =
            nearest(&board, Duration::from_millis(if fewest > 1 { 0 } else { 600_000 }), &Stop::new());
        let pieces = squares(&found.pieces);
        assert_eq!(
            (found.conflicts.len(), pieces.len()),
            (fewest, problem.given.len() + left),
            "{problem:?}"
        );
        assert_eq!(found.solvable == Some(true), !problem.solutions().is_empty());
        assert!(problem.given.iter().all(|given| pieces.contains(given)));
        assert!(problem.blocked.iter().all(|blocked| !pieces.contains(blocked)));
        misses += usize::from(fewest > 0);
    }
    assert!(misses > 30, "{misses}");
}
