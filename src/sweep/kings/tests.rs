use super::*;
use crate::board::{Cell, Rule};
use crate::error::ErrorKind;

/// OEIS A201513, from N = 1.
const PUBLISHED: [u128; 18] = [
    1,
    0,
    8,
    79,
    1974,
    62266,
    2484382,
    119138166,
    6655170642,
    423677826986,
    30242576462856,
    2390359529372724,
    207127434998494421,
    19516867860507198208,
    1986288643031862123264,
    217094567491104327256049,
    25357029929230564723578520,
    3151672341378566296926684684,
];

fn empty(size: usize) -> Board {
    Board::new(size, Rule::Kings).unwrap()
}

fn counted(board: &Board) -> Count {
    count(board, u64::MAX, &Stop::new(), &mut |_| ()).unwrap().unwrap()
}

fn counted_per_cell(board: &Board) -> Vec<Count> {
    per_cell(board, u64::MAX, &Stop::new()).unwrap().unwrap()
}

/// Tries every set of cells, and adds each solution to the cells that it holds.
fn brute_force(board: &Board, placed: &mut Vec<Cell>, through: &mut [u128]) -> u128 {
    if placed.len() == board.size() {
        let solves = u128::from(board.given().iter().all(|cell| placed.contains(cell)));
        placed.iter().for_each(|cell| through[cell.row * board.size() + cell.column] += solves);
        return solves;
    }
    let mut total = 0;
    for cell in board.cells().filter(|&cell| !board.is_blocked(cell)) {
        if placed.iter().all(|&old| old < cell && board.attack(old, cell).is_none()) {
            placed.push(cell);
            total += brute_force(board, placed, through);
            placed.pop();
        }
    }
    total
}

#[test]
fn empty_boards_have_the_published_counts() {
    for (size, published) in (1..).zip(PUBLISHED) {
        assert_eq!(counted(&empty(size)), published.into(), "size {size}");
    }
}

#[test]
fn marked_boards_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let size = rng.usize(1..=6);
        let mut board = empty(size);
        for _ in 0..rng.usize(..=size * size) {
            let cell = Cell::new(rng.usize(..size), rng.usize(..size));
            // A mark that clashes with an earlier one is left out.
            let _ = if rng.u8(..6) == 0 { board.give(cell) } else { board.block(cell) };
        }
        let mut through = vec![0; size * size];
        assert_eq!(counted(&board), brute_force(&board, &mut Vec::new(), &mut through).into(), "{board:?}");
        assert_eq!(counted_per_cell(&board), through.into_iter().map(Count::from).collect::<Vec<_>>());
    }
}

#[test]
fn more_given_kings_than_rows_leave_no_solution() {
    let mut board = empty(3);
    [(0, 0), (0, 2), (2, 0), (2, 2)]
        .iter()
        .for_each(|&(row, column)| board.give(Cell::new(row, column)).unwrap());
    assert_eq!(counted(&board), Count::default());
    assert_eq!(counted_per_cell(&board), vec![Count::default(); 9]);
}

#[test]
fn counts_past_one_word_are_exact() {
    // Cells two apart never touch, so any 19 of these 100 will do; and the moduli must hold C(32², 32).
    let mut board = empty(19);
    for cell in board.cells().filter(|cell| cell.row % 2 == 1 || cell.column % 2 == 1) {
        board.block(cell).unwrap();
    }
    let choose = |cells: u32, kings| {
        (0..kings).fold(num_bigint::BigUint::from(1u8), |ways, k| ways * (cells - k) / (k + 1))
    };
    assert_eq!(counted(&board).0, choose(100, 19));

    let (moduli, largest) = (Modulus::enough_to_choose(1024, 32), choose(1024, 32));
    let residue = |exponent: u32| u64::try_from(&largest % ((1u64 << exponent) - 1)).unwrap();
    assert_eq!(modulus::combine(&moduli, [63, 62, 61, 59].map(residue)).0, largest);
}

#[test]
fn big_counts_per_cell_add_up_and_match_a_given_king() {
    let mut board = empty(15);
    let cells = counted_per_cell(&board);
    assert_eq!(cells.iter().map(|count| count.to_u128().unwrap()).sum::<u128>(), 15 * PUBLISHED[14]);
    board.give(Cell::new(4, 9)).unwrap();
    assert_eq!(cells[4 * 15 + 9], counted(&board));
}

#[test]
fn a_table_past_the_memory_cap_is_refused() {
    let board = empty(32);
    let error = count(&board, memory_needed(&board) - 1, &Stop::new(), &mut |_| ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Machine);
    assert!(error.to_string().contains("32×32 needs at least 2.3 GiB"), "{error}");
    assert!(per_cell(&board, memory_needed(&board), &Stop::new()).is_err());
}

#[test]
fn a_stopped_count_gives_no_number() {
    let (stop, mut shares) = (Stop::new(), Vec::new());
    let mut stop_half_way = |share| {
        shares.push(share);
        if share >= 0.5 {
            stop.request();
        }
    };
    assert_eq!(count(&empty(4), u64::MAX, &stop, &mut stop_half_way), Ok(None));
    assert_eq!(shares, [0.25, 0.5]);
    assert_eq!(per_cell(&empty(4), u64::MAX, &stop), Ok(None));
}
