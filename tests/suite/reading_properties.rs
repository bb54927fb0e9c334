//! Seeded properties of the reader: every form reads back the same, and no bytes upset it.

use fastrand::Rng;
use queens::{Board, Cell, Rule, read_boards};

use crate::common::oracle::Problem;
use crate::reading::{read, regions};

type Grid = Vec<Vec<usize>>;

/// Regions that are scattered, or that run on from the cell to the left or above as drawn ones do.
fn random_grid(rng: &mut Rng) -> Grid {
    let size = if rng.u8(..8) == 0 { rng.usize(4..=32) } else { rng.usize(4..=10) };
    let is_scattered = rng.bool();
    let mut cells: Vec<usize> = Vec::new();
    for index in 0..size * size {
        let neighbour =
            index.checked_sub(if rng.bool() { 1 } else { size }).filter(|_| !is_scattered && rng.u8(..5) > 0);
        cells.push(neighbour.map_or_else(|| rng.usize(..size), |neighbour| cells[neighbour]));
    }
    rng.choose_multiple(0..size * size, size)
        .into_iter()
        .enumerate()
        .for_each(|(region, index)| cells[index] = region);
    cells.chunks(size).map(<[usize]>::to_vec).collect()
}

fn expected(grid: &Grid) -> String {
    let labels: Vec<Vec<String>> =
        grid.iter().map(|row| row.iter().map(usize::to_string).collect()).collect();
    regions(&Board::with_regions(&labels, Rule::Linkedin).unwrap())
}

fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

/// The grid in one of the forms, chosen at random.
fn written(grid: &Grid, rng: &mut Rng) -> String {
    let size = grid.len();
    let (short, long) = (rng.usize(..3), rng.usize(..4));
    let character = |region: usize| {
        let letters = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ012345", "0123456789abcdefghijklmnopqrstuv"];
        letters
            .get(short)
            .map_or(char::from_u32(0x1f400 + region as u32), |letters| letters.chars().nth(region))
            .unwrap()
            .to_string()
    };
    let word = |region: usize| {
        [character(region), (region + 1).to_string(), format!("hue{region}"), format!("#BB{region:02X}E2")]
            [long]
            .clone()
    };
    let rows = |label: &dyn Fn(usize) -> String, separator: &str| -> Vec<String> {
        grid.iter().map(|row| joined(row.iter().map(|&region| label(region)), separator)).collect()
    };
    let array = |quote: &str| {
        format!("[[{}]]", rows(&|region| format!("{quote}{}{quote}", word(region)), ", ").join("],\n ["))
    };
    let (base, are_pairs) = (rng.usize(..2), rng.bool());
    let cells = |region: usize| {
        let own = (0..size * size).filter(|index| grid[index / size][index % size] == region);
        let pair = |index| format!("({}, {})", index / size + base, index % size + base);
        joined(own.map(|index| if are_pairs { pair(index) } else { (index + base).to_string() }), ", ")
    };
    let separator = [" ", "\t", ",", ", ", ";", " | "][rng.usize(..6)];
    match rng.u8(..12) {
        0 => rows(&character, "").join("\n"),
        1 => rows(&word, separator).join("\n"),
        2 => rows(&|region| format!("\"{}\"", word(region)), ",").join(",\n"),
        3 => {
            let numbered =
                rows(&word, ",").into_iter().enumerate().map(|(row, cells)| format!("{},{cells}", row + 1));
            format!(
                ",{}\n{}",
                joined((1..=size).map(|column| format!("c{column}")), ","),
                joined(numbered, "\n")
            )
        }
        4 => format!("board = {}", array("'")),
        5 => format!("[\"{}\",]", rows(&character, "").join("\", \"")),
        6 => format!("{{\"data\": [{{\"size\": {size}, \"regions\": {}}}]}}", array("\"")),
        7 => format!("[[{}]]", joined((0..size).map(cells), "], [")),
        8 => joined((0..size).map(|region| format!("hue{region}: {}", cells(region))), "\n"),
        9 => rows(&character, "").join(["/", "|", ","][rng.usize(..3)]),
        10 => rows(&character, "").concat(),
        _ => rows(&word, ",").join(","),
    }
}

/// The text as some editor or system saves it.
fn saved(text: &str, rng: &mut Rng) -> Vec<u8> {
    let indented = text.replace('\n', ["\n", "\n  "][rng.usize(..2)]) + ["", "\n", "\n\n"][rng.usize(..3)];
    let text = ["", "\u{feff}"][rng.usize(..2)].to_owned()
        + &indented.replace('\n', ["\n", "\r\n", "\r"][rng.usize(..3)]);
    match rng.u8(..6) {
        0 if text.starts_with('\u{feff}') || text.is_ascii() => {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        1 if text.starts_with('\u{feff}') || text.is_ascii() => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        _ => text.into_bytes(),
    }
}

fn found(bytes: &[u8]) -> Vec<Result<String, String>> {
    read(bytes).iter().map(|entry| entry.board.as_ref().map(regions).map_err(ToString::to_string)).collect()
}

#[test]
fn boards_in_any_form_read_back_the_same() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let grids: Vec<Grid> = (0..rng.usize(1..=3)).map(|_| random_grid(&mut rng)).collect();
        let board = |grid: &Grid| {
            let size = grid.len();
            let above = [
                "".into(),
                "# a name\n".into(),
                "Level 7\n".into(),
                format!("{size}\n"),
                "// remark\n\n".into(),
            ];
            above[rng.usize(..5)].clone() + &written(grid, &mut rng)
        };
        let text = joined(grids.iter().map(board), "\n\n");
        assert_eq!(
            found(&saved(&text, &mut rng)),
            grids.iter().map(|grid| Ok(expected(grid))).collect::<Vec<_>>(),
            "\n{text}"
        );
    }
}

#[test]
fn a_board_with_a_region_too_few_or_too_many_is_one_error_among_its_neighbours() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..1000 {
        let mut grid = random_grid(&mut rng);
        let size = grid.len();
        if size == 32 || rng.bool() {
            grid.iter_mut().flatten().for_each(|region| *region = (*region).min(size - 2));
        } else {
            let cells = grid.concat();
            let shared = (0..size * size).find(|&index| cells[index + 1..].contains(&cells[index])).unwrap();
            grid[shared / size][shared % size] = size;
        }
        let good = [random_grid(&mut rng), random_grid(&mut rng)];
        let text = joined([&good[0], &grid, &good[1]].map(|grid| written(grid, &mut rng)), "\n\n");
        let boards: Vec<_> = found(text.as_bytes()).into_iter().map(Result::ok).collect();
        assert_eq!(boards, [Some(expected(&good[0])), None, Some(expected(&good[1]))], "\n{text}");
    }
}

#[test]
fn written_boards_read_back_with_their_labels_marks_and_title() {
    const LABELS: [&str; 24] = [
        "", " ", ".", "Q", "x", "#", "# a", "a b", "\"", "'", "\\", "[", "{a}", "1,2", "1", "2", "size",
        "stars", "a", "A", "🟥", "é\n", "\u{feff}", "#BBA3E2",
    ];
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let (size, rule) = (rng.usize(1..=7), [Rule::Linkedin, Rule::Classic, Rule::Kings][rng.usize(..3)]);
        let has_regions = rule != Rule::Kings && rng.u8(..4) > 0;
        let problem = Problem::random(&mut rng, size, rule, has_regions);
        let mut board = problem.board();
        if let Some(grid) = &problem.regions {
            let labels = rng.choose_multiple(LABELS, size);
            let grid: Vec<Vec<&str>> =
                grid.iter().map(|row| row.iter().map(|&region| labels[region]).collect()).collect();
            board = Board::with_regions(&grid, rule).unwrap();
            problem.blocked.iter().for_each(|&(row, column)| board.block(Cell::new(row, column)).unwrap());
        }
        if rng.bool() {
            board.set_title(["Map n4 #1", "8", "a b", "x", "[1, 2]", "Solution"][rng.usize(..6)]);
        }
        if board.given().len() < size {
            let text = board.to_text(&[]);
            let entries = read_boards("f", text.as_bytes(), rule);
            assert_eq!(
                entries.into_iter().map(|entry| entry.board).collect::<Vec<_>>(),
                [Ok(board)],
                "\n{text}"
            );
        }
    }
}

#[test]
fn a_grid_that_could_be_a_spreadsheet_is_written_so_that_it_reads_back() {
    let grid: Vec<Vec<String>> =
        (0..5).map(|row| (0..5).map(|column: usize| column.max(row).to_string()).collect()).collect();
    let board = Board::with_regions(&grid, Rule::Linkedin).unwrap();
    assert_eq!(read(board.to_text(&[])).remove(0).board, Ok(board));
}

#[test]
fn damaged_files_give_boards_or_one_line_errors() {
    const SCRAPS: [&str; 24] = [
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        "\"",
        "'",
        "\\",
        "\n",
        "\n\n",
        ",",
        ":",
        "=",
        "#",
        "/",
        "|",
        " ",
        "Q",
        "0",
        "é",
        "99999999999999999999",
        "\"solution\":",
        "\nqueens: 0,0\n",
    ];
    let mut rng = Rng::with_seed(4);
    for _ in 0..1500 {
        let mut bytes = written(&random_grid(&mut rng), &mut rng).into_bytes();
        for _ in 0..rng.usize(1..8) {
            let start = rng.usize(..=bytes.len());
            let end = bytes.len().min(start + [0, 1, 5, 200][rng.usize(..4)]);
            let scrap =
                SCRAPS.get(rng.usize(..26)).map_or(vec![rng.u8(..)], |scrap| scrap.as_bytes().to_vec());
            bytes.splice(start..end, scrap);
        }
        let entries = found(&bytes);
        assert!(!entries.is_empty());
        for error in entries.into_iter().filter_map(Result::err) {
            assert!(error.starts_with('f') && !error.contains('\n') && error.len() < 600, "{error}");
        }
    }
}
