//! The forms in which people keep boards, and the slips that they make.

use queens::{Board, BoardReader, Cell, Entry, Rule, read_boards};

/// The board that most of these texts spell.
const SPIRAL: &str = "AAAB/CCAB/CDDB/CDBB";

pub fn read(text: impl AsRef<[u8]>) -> Vec<Entry> {
    read_boards("f", text.as_ref(), Rule::Linkedin)
}

/// The regions, relabelled from `A` in the order in which they appear.
pub fn regions(board: &Board) -> String {
    let letter = |cell| board.region(cell).map_or('.', |region| char::from(b'A' + region as u8));
    let row = |row| (0..board.size()).map(|column| letter(Cell::new(row, column))).collect::<String>();
    (0..board.size()).map(row).collect::<Vec<_>>().join("/")
}

/// Each board's name, regions and marks, or its error.
pub fn summary(text: &str) -> String {
    let cells = |word: &str, cells: Vec<Cell>| {
        let cells: Vec<String> = cells.iter().map(Cell::to_string).collect();
        if cells.is_empty() { String::new() } else { format!(" {word} {}", cells.join(" ")) }
    };
    let describe = |entry: Entry| match entry.board {
        Ok(board) => [
            format!("{}={}", entry.name, regions(&board).replace(SPIRAL, "spiral")),
            if board.stars() > 1 { format!(" stars {}", board.stars()) } else { String::new() },
            cells("given", board.given().to_vec()),
            cells("blocked", board.cells().filter(|&cell| board.is_blocked(cell)).collect()),
            cells("claimed", entry.claimed.unwrap_or_default()),
        ]
        .concat(),
        Err(error) => format!("error {error}"),
    };
    read(text).into_iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// Asserts that each text's summary is as expected, where `…` in it stands for anything.
#[track_caller]
pub fn expect(cases: &[(&str, &str)]) {
    let is_wrong = |(text, expected): &&(&str, &str)| {
        let (found, mut parts) = (summary(text), expected.split('…'));
        let rest = found.strip_prefix(parts.next().unwrap());
        let rest = rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
        found.lines().count() != expected.lines().count()
            || !rest.is_some_and(|rest| rest.is_empty() || expected.ends_with('…'))
    };
    let report = |(text, expected): &(&str, &str)| {
        format!("{text:?}\n  wanted {expected}\n  found  {}", summary(text))
    };
    let wrong: Vec<String> = cases.iter().filter(is_wrong).map(report).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[track_caller]
fn all_give(expected: &str, texts: &[&str]) {
    expect(&texts.iter().map(|&text| (text, expected)).collect::<Vec<_>>());
}

#[test]
fn grids_read_with_any_separator_and_any_labels() {
    all_give(
        "f=spiral",
        &[
            "AAAB\nCCAB\nCDDB\nCDBB",
            "0001\r\n2201\r\n2331\r\n2311\r\n",
            "aaaA\rbbaA\rbBBA\rbBAA\r",
            "🟥🟥🟥🟦\n⬜️⬜🟥🟦\n⬜👩‍🚀👩‍🚀🟦\n⬜👩‍🚀🟦🟦\n",
            "###[\n--#[\n-..[\n-.[[\n",
            "# # # x\nQ Q # x\nQ . . x\nQ . x x\n",
            "  10 10 10  2\n   3  3 10  2\n   3  4  4  2\n   3  4  2  2\n",
            "A\tA A B\nC C\tA B\nC D D B\nC\tD\tB\tB\n",
            "light blue,light blue,light blue,red\nc,c,light blue,red\nc,d,d,red\nc,d,red,red",
            "#BBA3E2 #BBA3E2 #BBA3E2 #FFF\n#96BEFF #96BEFF #BBA3E2 #FFF\n#96BEFF #000 #000 #FFF\n#96BEFF #000 #FFF #FFF",
            "\"A\"; \"A\"; \"A\"; \"B,1\";\n\"C\"; C; A; \"B,1\";\nC; D; D; \"B,1\";\nC; D; \"B,1\"; \"B,1\";",
            "| A | A | A | B |\n|---|---|---|---|\n| C | C | A | B |\n| C | D | D | B |\n| C | D | B | B |",
            "+---------+\n| A A A B |\n| C C A B |\n| C D D B |\n| C D B B |\n+---------+",
            "AAAB  # top\nCCAB\n// middle\nCDDB\nCDBB",
            "AAAB\r\r\nCCAB\r\r\nCDDB\r\r\nCDBB\r\r\n",
            "\"AAAB\",\n\"CCAB\",\n\"CDDB\",\n\"CDBB\"",
            "[0, 0, 0, 1]\n[2, 2, 0, 1]\n[2, 3, 3, 1]\n[2, 3, 1, 1]",
            "regions:\n  - AAAB\n  - CCAB\n  - CDDB\n  - CDBB",
            "```text\nAAAB\nCCAB\nCDDB\nCDBB\n```",
            "AAAB\nCCaB\nCDDb\nCDBB",
        ],
    );
}

#[test]
fn a_spreadsheets_margins_are_taken_off() {
    all_give(
        "f=spiral",
        &[
            "regions,1,2,3,4\n1,A,A,A,B\n2,C,C,A,B\n3,C,D,D,B\n4,C,D,B,B",
            "A,B,C,D\n1,1,1,2\n3,3,1,2\n3,4,4,2\n3,4,2,2",
            "0,1,2,3\n0,0,0,1\n2,2,0,1\n2,3,3,1\n2,3,1,1",
            "first;second;third;fourth\nA;A;A;B\nC;C;A;B\nC;D;D;B\nC;D;B;B",
            "1,A,A,A,B\n2,C,C,A,B\n3,C,D,D,B\n4,C,D,B,B",
            ",0,1,2,3\n0,0,0,0,1\n1,2,2,0,1\n2,2,3,3,1\n3,2,3,1,1",
            "row\tcol 1\tcol 2\tcol 3\tcol 4\nRow 1\tA\tA\tA\tB\nRow 2\tC\tC\tA\tB\nRow 3\tC\tD\tD\tB\nRow 4\tC\tD\tB\tB",
            "sep=,\n,,,,,\n,A,A,A,B,\n,C,C,A,B,\n,C,D,D,B,\n,C,D,B,B,\n,,,,,",
            "4 A A A B\n3 C C A B\n2 C D D B\n1 C D B B\n  a b c d",
            "1.0,A,A,A,B\n2.0,C,C,A,B\n3.0,C,D,D,B\n4.0,C,D,B,B",
            "1: AAAB\n2: CCAB\n3: CDDB\n4: CDBB",
            "|   | 1 | 2 | 3 | 4 |\n|---|---|---|---|---|\n| 1 | A | A | A | B |\n| 2 | C | C | A | B |\n| 3 | C | D | D | B |\n| 4 | C | D | B | B |",
        ],
    );
}

#[test]
fn arrays_read_as_programs_write_them() {
    all_give(
        "f=spiral",
        &[
            "[[0,0,0,1],[2,2,0,1],[2,3,3,1],[2,3,1,1]]",
            "board = [\n  ['A','A','A','B'],  # it's the top\n  ['C','C','A','B'],\n\n  ['C','D','D','B'],\n  ['C','D','B','B'],\n]",
            "const level: string[] = [\"AAAB\", \"CCAB\", \"CDDB\", \"CDBB\"];",
            "import numpy as np\nSTEPS = [(0, 1), (1, 0)]\nx = np.array([[0,0,0,1],[2,2,0,1],[2,3,3,1],[2,3,1,1]], dtype=int)\nprint(x);",
            "[[0 0 0 1]\n [2 2 0 1]\n [2 3 3 1]\n [2 3 1 1]]",
            "int[][] grid = {{0,0,0,1},{2,2,0,1},{2,3,3,1},{2,3,1,1}};",
            "let grid = vec![vec![0,0,0,1], vec![2,2,0,1], vec![2,3,3,1], vec![2,3,1,1]];",
            "((0,0,0,1),(2,2,0,1),(2,3,3,1),(2,3,1,1))",
            "grid = [list('AAAB'), list('CCAB'), list('CDDB'), list('CDBB')]",
            "board = \"\"\"\nAAAB\nCCAB\nCDDB\nCDBB\n\"\"\"",
            "[0,0,0,1,2,2,0,1,2,3,3,1,2,3,1,1]",
            r#"["\ud83d\udfe5🟥🟥B", "CC🟥B", "CDDB", "CDBB"]"#,
        ],
    );
}

#[test]
fn regions_read_as_lists_of_cells() {
    all_give(
        "f=spiral",
        &[
            "[[0,1,2,6],[3,7,11,14,15],[4,5,8,12],[9,10,13]]",
            "1 2 3 7\n4 8 12 15 16\n5 6 9 13\n10 11 14",
            "red: 1, 2, 3, 7\nlight blue: 4, 8, 12, 15, 16\ngreen: 5, 6, 9, 13\ngrey: 10, 11, 14",
            "A: (0,0) (0,1) (0,2) (1,2)\nB: (0,3) (1,3) (2,3) (3,2) (3,3)\nC: (1,0) (1,1) (2,0) (3,0)\nD: (2,1) (2,2) (3,1)",
            "a = [(1,1),(1,2),(1,3),(2,3)]\nb = [(1,4),(2,4),(3,4),(4,3),(4,4)]\nc = [(2,1),(2,2),(3,1),(4,1)]\nd = [(3,2),(3,3),(4,2)]",
            "regions = [[(1,1),(1,2),(1,3),(2,3)], [(1,4),(2,4),(3,4),(4,3),(4,4)],\n [(2,1),(2,2),(3,1),(4,1)], [(3,2),(3,3),(4,2)]]",
            "{'red': {1,2,3,7}, 'blue': {4,8,12,15,16}, 'green': {5,6,9,13}, 'grey': {10,11,14}}",
            r#"{"regions": [{"name":"a","cells":[0,1,2,6]},{"name":"b","cells":[3,7,11,14,15]},{"name":"c","cells":[4,5,8,12]},{"name":"d","cells":[9,10,13]}]}"#,
        ],
    );
    expect(&[
        (
            "[[1,2,3,7],[4,8,12,15,16],[5,6,9,13],[10,11]]",
            "error f, line 1: cell 14, counting from 1, is in no region",
        ),
        ("a: 1 2 3 7\nb: 4 8 12 15 16\nc: 5 6 9 13\nd: 10 11 13", "error f, line 4: cell 13 is listed twice"),
        (
            "[[1,2,3,7],[4,8,12,15,16],[5,6,9,13],[10,11],[14]]",
            "error f, line 1: a 4×4 board needs 4 regions, but this has 5…",
        ),
    ]);
}

#[test]
fn objects_are_searched_at_any_depth() {
    let rows = r#"["AAAB","CCAB","CDDB","CDBB"]"#;
    let claimed = "f=spiral claimed 1,2 2,4 3,1 4,3";
    let cases = [
        (r#"{"size": 4, "regions": ROWS}"#, "f=spiral"),
        (
            r#"{"data": {"levels": [{"name": "one", "board": ROWS}, {"grid": ROWS}]}}"#,
            "one=spiral\nf:2=spiral",
        ),
        (
            "{\"grid\": ROWS}\n{\"grid\": [\"AAAB\",\n{\"grid\": ROWS}",
            "f=spiral\nerror f, line 2: …\nf:3=spiral",
        ),
        (r#"{"easy": ROWS, "hard": {"colorRegions": ROWS}}"#, "easy=spiral\nhard=spiral"),
        ("[ROWS, ROWS, [\"AAAB\"]]", "f=spiral\nf:2=spiral\nerror …"),
        (r#"{"board": "AAAB\nCCAB\nCDDB\nCDBB", "title": "t"}"#, "t=spiral"),
        (r#"{"regions": 4, "board": {"size": 4, "regions": "AAABCCABCDDBCDBB"}}"#, "f=spiral"),
        (r#"{"grid": [[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]], "regions": ROWS}"#, claimed),
        (r#"{"regions": ROWS, "solution": [3,1,4,2]}"#, "f=spiral claimed 1,3 2,1 3,4 4,2"),
        (
            r#"{"regions": ROWS, "given": [[0,1]], "blocked": [{"row":4,"col":4}]}"#,
            "f=spiral given 1,2 blocked 4,4",
        ),
        (
            r#"{"regions": ROWS, "queens": [[2,2]]}"#,
            "error f, line 1: these cells may count from 0 or from 1…",
        ),
        (
            r#"{"queensGamePuzzle": {"gridSize": 4, "solution": [{"row":0,"col":1},{"row":1,"col":3},{"row":2,"col":0},{"row":3,"col":2}],
              "colorGrid": [{"colors":[0,0,0,1]},{"colors":[2,2,0,1]},{"colors":[2,3,3,1]},{"colors":[2,3,1,1]}]}}"#,
            claimed,
        ),
        (
            "import { red } from \"../colors\";\n\nconst level = {\n  size: 4,\n  colorRegions: ROWS,\n  regionColors: { A: red },\n};\n\nexport default level;\n",
            "f=spiral",
        ),
        (
            r#"[{"name": "a", "regions": ROWS}, {"name": "b", "regoins": 7}]"#,
            "a=spiral\nerror …no board here…",
        ),
        (r#"{"size": 5, "regions": ROWS}"#, "error f, line 1: the size is given as 5, but the board is 4×4"),
        (r#"{"board": ROWS, "grid": ["AABB","AABB","CCDD","CCDD"]}"#, "error …two ways…`board`…`grid`"),
        (
            r#"{"regions": ["AAAB","CCAB","CDDB","CDB"], "grid": [".Q..","...Q","Q...","..Q."]}"#,
            "error …expected 4 cells…",
        ),
    ];
    let cases = cases.map(|(text, expected)| (text.replace("ROWS", rows), expected));
    expect(&cases.each_ref().map(|(text, expected)| (text.as_str(), *expected)));
}

#[test]
fn a_line_may_hold_a_whole_board() {
    all_give(
        "f=spiral",
        &[
            "AAAB/CCAB/CDDB/CDBB",
            "AAAB|CCAB|CDDB|CDBB|",
            "AAAB, CCAB, CDDB, CDBB",
            "A,A,A,B/C,C,A,B/C,D,D,B/C,D,B,B",
            "0 0 0 1 | 2 2 0 1 | 2 3 3 1 | 2 3 1 1",
            "AAABCCABCDDBCDBB",
            "1112331234423422",
            "1,1,1,2,3,3,1,2,3,4,4,2,3,4,2,2,",
            "board = \"AAAB/CCAB/CDDB/CDBB\"",
        ],
    );
    expect(&[
        ("AABB,AABB,CCDD,CCDD", "f=AABB/AABB/CCDD/CCDD"),
        ("AABB,AABB,AABB,CCCC", "error …needs 4 regions, but this has 3"),
        (
            "AAABCCABCDDBCDBB\nAAABCCABCDDBCDB\nAAAB/CCAB/CDDB/CDBB",
            "f=spiral\nerror f, line 2: …15 cells\nf:3=spiral",
        ),
        (
            "one: AAABCCABCDDBCDBB\ntwo,AAAB/CCAB/CDDB/CDBB\n# three\nAAABCCABCDDBCDBB",
            "one=spiral\ntwo=spiral\nthree=spiral",
        ),
        (
            "#REF!,1,1,2,3,3,1,2,3,4,4,2,3,4,2,2\n\n###BCC#BCDDBCDBB",
            "error f, line 1: …`#REF!` on 1,1\nf:2=spiral",
        ),
        ("AAAB/CCAB/CDDB/CDB", "error f, line 1: expected 4 cells in this row, found 3"),
        (&"AAABBBCCC\n".repeat(9), "error …needs 9 regions, but this has 3"),
    ]);
}

#[test]
fn a_board_on_each_line_yields_to_one_right_board() {
    let line = |band: u8| (0..16).map(|column| char::from(b'A' + band * 4 + column / 4)).collect::<String>();
    for gap in ["\n", "\n\n"] {
        let text: String = (0..16).map(|row| line(row / 4) + gap).collect();
        assert_eq!(
            read(&text).iter().map(|entry| entry.board.as_ref().unwrap().size()).collect::<Vec<_>>(),
            [16]
        );
        assert_eq!(read((line(0) + gap).repeat(16)).len(), 16);
    }
}

#[test]
fn titles_and_blank_lines_split_boards() {
    let cases = [
        ("GRID\n\n\nGRID", "f=spiral\nf:2=spiral"),
        (
            "# Collection\n\n# one\n# author: Ann\nGRID\n# two\nGRID\n\nGRID",
            "one=spiral\ntwo=spiral\nf:3=spiral",
        ),
        (
            "Easy\nGRID\nLevel 2:\n4\nGRID\n=== Last ===\n4x4\n\nGRID",
            "Easy=spiral\nLevel 2=spiral\nLast=spiral",
        ),
        ("4\n\nGRID\n\nsize: 4\nGRID\n\n4 4\nGRID", "f=spiral\nf:2=spiral\nf:3=spiral"),
        ("1\nGRID\n\n2\nGRID", "1=spiral\n2=spiral"),
        ("[first]\nGRID\n\nLevel 2 (hard)\nGRID\nTime: 3 ms", "first=spiral\nLevel 2 (hard)=spiral"),
        ("p111\nGRID\n* * *\nGRID", "p111=spiral\nf:2=spiral"),
        ("GRID\n---\nGRID", "f=spiral\nf:2=spiral"),
        (
            "# a\nAAAB\nCCAB\nCDDB\n# b\nGRID",
            "error f, line 4 (a): …expected 4 rows of 4 cells, found 3\nb=spiral",
        ),
        ("# a\n[[0,0,0,1],[2,2,0,1],[2,3,3,1],[2,3,1,1]]\n# b\nGRID", "a=spiral\nb=spiral"),
        ("3", "f=.../.../..."),
        ("# pair\n2\n3\n", "pair=../..\nf:2=.../.../..."),
        ("33", "error f, line 1: a board's size is from 1 to 32, not 33"),
        ("5\nGRID", "error f, line 1: the size is given as 5, but the board is 4×4"),
        ("4\nwho knows what\n", "error …"),
    ];
    expect_with_grid(&cases);
}

#[track_caller]
fn expect_with_grid(cases: &[(&str, &str)]) {
    for grid in ["AAAB\nCCAB\nCDDB\nCDBB", "0 0 0 1\n2 2 0 1\n2 3 3 1\n2 3 1 1"] {
        expect_with("GRID", grid, cases);
    }
}

#[test]
fn marks_are_given_pieces_or_a_claimed_solution() {
    let claimed = "f=spiral claimed 1,2 2,4 3,1 4,3";
    expect_with_grid(&[
        ("Q.x\n...\n...", "f=.../.../... given 1,1 blocked 1,3"),
        ("Q", "f=. claimed 1,1"),
        ("GRID\n\n.Q..\n....\n....\n...x", "f=spiral given 1,2 blocked 4,4"),
        ("GRID\n.Q..\n...Q\nQ...\n..Q.", claimed),
        ("GRID\n\nSolution:\n. Q . .\n. . . Q\nQ . . .\n. . Q .", claimed),
        ("GRID\n\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0", claimed),
        ("GRID\nsolution: 3 1 4 2", "f=spiral claimed 1,3 2,1 3,4 4,2"),
        ("GRID\ngiven: (4,3)\n# next\nGRID", "f=spiral given 4,3\nnext=spiral"),
        ("GRID\n\nsolution = [(0,0),(1,3),(2,0),(3,2)]", "f=spiral claimed 1,1 2,4 3,1 4,3"),
        ("GRID\n\n# other\nQ...\n....\n....\n....", "f=spiral\nother=..../..../..../.... given 1,1"),
        ("GRID\n\nQ..\n...\n...", "error …expected 4×4 marks…found 3×3…"),
        ("GRID\n\nQ...\n...\n....\n....", "error f, line 7: expected 4 cells in this row, found 3"),
        ("GRID\n\nQ...\n.Q..\n....\n....", "error f, line 6: the given queens on 1,1 and 2,2 touch"),
    ]);
    let kings = |text: &str| read_boards("f", text.as_bytes(), Rule::Kings).remove(0).board;
    assert_eq!(kings("Q.Q\n...\n...").unwrap().given().len(), 2);
    assert!(kings(SPIRAL).unwrap_err().to_string().contains("takes no regions"));
}

#[test]
fn bad_grids_are_refused_with_the_line_and_the_likely_slip() {
    expect(&[
        ("AAAB\nCCAB\nCDB\nCDBB", "error f, line 3: expected 4 cells in this row, found 3"),
        ("AAB\nAAAB\nCCAB\nCDDB\nCDBB", "error f, line 1: expected 4 cells in this row, found 3"),
        ("AAAB\nCC AB\nCDDB\nCDBB", "error f, line 2: expected 4 cells in this row, found 2"),
        (
            "AAAB\nCCAB\nCDDB\nCDBB\nCDBB",
            "error f, line 5: a board is square: expected 4 rows of 4 cells, found 5",
        ),
        ("EEEE\nAAAB\nCCAB\nCDDB\nCDBB", "error …found 5"),
        ("AAAB\nCCAB\nCDDB\nCDBB\nCD", "error f, line 5: expected 4 cells…"),
        ("A,B,C\nA,B,C\nA,D,C\nA,D,D\nA,D,D", "error …"),
        (
            "0001\n22O1\n2331\n2311",
            "error f, line 2: a 4×4 board needs 4 regions, but this has 5; `O` on 2,3 may be a slip for `0`",
        ),
        ("AAAB\nCCAB\nCDDB\nCDBZ", "error f, line 4: …has 5; used only once: `Z` on 4,4"),
        ("AAAB\nCCAB\nCCCB\nCCBB", "error f, line 1: a 4×4 board needs 4 regions, but this has 3"),
        ("A,A,A,B\nC,,A,B\nC,C,C,B\nC,C,B,B", "error f, line 2: cell 2 of this row is empty"),
        (
            "[\n[0,0,0,1],\n[2,2,0],\n[2,3,3,1],\n[2,3,1,1]]",
            "error f, line 3: expected 4 cells in this row, found 3",
        ),
        ("[[0,0,0,1],\n[2,2,0,1", "error f, line 2: this `[` has no `]`…"),
        (
            "0,1,2,3,4\n1,1,1,1,2\n2,3,3,1,2\n3,3,4,4,2\n4,3,4,2,2",
            "error …two ways: as 4×4 with a header…as 5×5…",
        ),
        (&format!("{}\n", "A".repeat(33)).repeat(33), "error f, line 1: a board is at most 32×32…"),
        (&"[".repeat(33), "error …at most 32 levels…"),
        ("", "error f: there is no board in it"),
        ("Dear reader,\nthis is no board.", "error …no board…"),
        ("\u{89}PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0", "error f: this is a binary file, not text"),
    ]);
}

#[test]
fn a_file_of_too_many_boards_is_refused_whole() {
    expect(&[(&"4\n".repeat(500_001), "error f: a file may hold at most 500000 boards; split it")]);
}

#[test]
fn a_large_file_is_given_up_unless_it_yields_boards() {
    let junk = format!("{}\n", "long words ".repeat(2000)).repeat(100);
    let nested = format!("[{}]", format!("{{\"a\": \"{}\"}},", "x".repeat(20_000)).repeat(110));
    all_give("error f…more than 2 MiB of the file is no part of a right board", &[&junk, &nested]);
    let label = |region| format!("{region}{}", "x".repeat(100));
    let line = (0..16).map(|cell| label(cell / 4)).collect::<Vec<_>>().join(",") + "\n";
    let entries = read(line.repeat(1500));
    assert_eq!((entries.len(), entries.iter().filter(|entry| entry.board.is_ok()).count()), (1500, 1500));
}

#[test]
fn yaml_toml_and_tables_keep_names_and_marks_with_their_boards() {
    let cases = [
        ("- grid: LINE\n  name: one\n- grid: LINE\n  name: two", "one=spiral\ntwo=spiral"),
        (
            "levels:\n- blocked:\n  - row: 4\n    col: 4\n  board: |\n    AAAB\n    CCAB\n    CDDB\n    CDBB\n  name: it's one\n\
             - board:\n  - AAAB\n  - CCAB\n  - CDD\n  - CDBB\n  hint:\n  name: two",
            "it's one=spiral blocked 4,4\nerror f, line 14 (two): expected 4 cells in this row, found 3",
        ),
        ("regions: LINE\ngiven:\n  - [0, 1]  # a hint", "f=spiral given 1,2"),
        ("regions:\n- - a\n  - a\n- - b\n  - b\nname: x", "x=AA/BB"),
        (
            "[[level]]\nname = \"one\"\ngrid = \"LINE\"\n\n[[level]]\nname = \"two\"\ngrid = \"LINE\"",
            "one=spiral\ntwo=spiral",
        ),
        (
            ",name,size,regions,solution\n0,one,4,LINE,\"3,1,4,2\"\n1,two,5,LINE,\n2,,4,LINE,",
            "one=spiral claimed 1,3 2,1 3,4 4,2\nerror f, line 3 (two): the size is given as 5…\nf:3=spiral",
        ),
    ];
    expect_with("LINE", SPIRAL, &cases);
}

#[track_caller]
fn expect_with(word: &str, board: &str, cases: &[(&str, &str)]) {
    let texts: Vec<String> = cases.iter().map(|(text, _)| text.replace(word, board)).collect();
    expect(&texts.iter().zip(cases).map(|(text, case)| (text.as_str(), case.1)).collect::<Vec<_>>());
}

#[test]
fn a_broken_board_among_right_ones_is_never_skipped() {
    let named = "a=spiral\nerror f, line 1 (b): …\nc=spiral";
    expect_with(
        "LINE",
        SPIRAL,
        &[
            (r#"{"a": "LINE", "b": "AAAB/CCAB/CDDB/CDB", "c": "LINE"}"#, named),
            (r#"{"a": {"regions": "LINE"}, "b": {"regions": null}, "c": {"regions": "LINE"}}"#, named),
            (
                r#"{"a": ["AAAB","CCAB","CDDB","CDBB"], "b": ["AAAB","CCAB"]}"#,
                "f=spiral\nerror f, line 1 (b): …",
            ),
            (r#"{"levels": [{"puzzle": "AAAB/CCAB"}, {"puzzle": "LINE"}]}"#, "error …\nf:2=spiral"),
            ("LINE\nAAAB/AAAB\nLINE", "f=spiral\nerror f, line 2: …\nf:3=spiral"),
            ("LINE\nAAAB/CCA\nLINE", "f=spiral\nerror f, line 2: …\nf:3=spiral"),
            (r#"{"puzzle": "LINE", "id": "0123-4567-89ab-cdef"}"#, "f=spiral"),
            (r#"{"puzzle": {"id": 1, "grid": "LINE"}, "author": {"id": 2}}"#, "f=spiral"),
            ("Q7/8/8/8/8/8/8/8", "error …FEN…"),
        ],
    );
}

#[test]
fn a_star_count_reaches_only_the_boards_that_it_stands_over() {
    let two = "f=spiral stars 2";
    expect_with_grid(&[
        ("stars: 2\nGRID", two),
        ("2★\nGRID", two),
        ("4 2\nGRID", two),
        ("4 4 2\nGRID", two),
        ("4\n2\nGRID", two),
        ("queens per region: 2\nGRID", two),
        ("Two stars per region\n\nGRID\n\nGRID", "f=spiral stars 2\nf:2=spiral stars 2"),
        ("GRID\nstars = 2\n\nGRID", "f=spiral stars 2\nf:2=spiral"),
        ("stars: 2\nGRID\n\nGRID", "f=spiral stars 2\nf:2=spiral"),
        ("stars: 2\nGRID\nstars: 3\nGRID", "f=spiral stars 2\nf:2=spiral stars 3"),
        ("2*1,1,1,2,3,3,1,2,3,4,4,2,3,4,2,2", two),
        ("4x2.AAABCCABCDDBCDBB", two),
        (r#"{"rules": {"stars": "two"}, "regions": "AAABCCABCDDBCDBB"}"#, two),
        (
            r#"{"starsPerRegion": 2, "puzzles": [{"grid": "AAABCCABCDDBCDBB"}, {"grid": "AAABCCABCDDBCDBB", "stars": 1}]}"#,
            "f=spiral stars 2\nf:2=spiral",
        ),
        (r#"{"stars": 3, "grid": "4x2.AAABCCABCDDBCDBB"}"#, "error …both as 2 and as 3"),
        ("# 4x4, 2-star\nGRID", "4x4, 2-star=spiral"),
        ("# difficulty: 3 stars\nGRID", "difficulty: 3 stars=spiral"),
        ("# 4 queens\nGRID", "4 queens=spiral"),
    ]);
}

#[test]
fn what_a_file_states_is_the_default_and_may_not_be_contradicted() {
    let board = |text: &str, rule, stars| {
        let mut reader = BoardReader::default();
        (reader.rule, reader.stars) = (rule, stars);
        let board = reader.read("f", text.as_bytes()).remove(0).board;
        board.map(|board| (board.rule(), board.stars())).map_err(|error| error.to_string())
    };
    assert_eq!(board("rule: classic\n8", None, None), Ok((Rule::Classic, 1)));
    assert_eq!(board("8", None, Some(2)), Ok((Rule::Linkedin, 2)));
    assert!(
        board("rule: classic\n8", Some(Rule::Linkedin), None).unwrap_err().contains("names the classic rule")
    );
    assert!(board("stars: 2\n8", None, Some(3)).unwrap_err().contains("2 stars a region, not 3"));
    assert!(board("stars: 2\n8", Some(Rule::Classic), None).is_err());
}

#[test]
fn a_players_marks_and_the_declared_count_are_kept_apart() {
    let mut reader = BoardReader::default();
    reader.marks_apart = true;
    let text = format!(r#"{{"regions": "{SPIRAL}", "marks": "QQ../..../..../...x", "solutionsCount": 3}}"#);
    let entry = reader.read("f", text.as_bytes()).remove(0);
    assert!(entry.board.unwrap().given().is_empty());
    assert_eq!(entry.pieces, [Cell::new(0, 0), Cell::new(0, 1)]);
    assert_eq!((entry.crosses, entry.declared), (vec![Cell::new(3, 3)], Some(3)));
}

#[test]
fn what_is_assumed_or_left_out_is_noted() {
    let notes = |text: &str| read(text).remove(0).notes.join("\n");
    assert_eq!(notes("# plain\nAAAB\nCCAB\nCDDB\nCDBB"), "");
    assert!(notes("AAAB\nCCaB\nCDDB\nCDBB").contains("upper and lower case"));
    assert!(notes("A,B,C,D\n1,1,1,2\n3,3,1,2\n3,4,4,2\n3,4,2,2").contains("a header row"));
    assert_eq!(
        notes("AAAB\nCCAB\nCDDB\nCDBB\n\nwrap around"),
        "f, line 6: `wrap around` is no part of a board"
    );
    assert!(notes(r#"{"grid": "AAABCCABCDDBCDBB", "walls": [[0, 0]]}"#).contains("`walls` is left out"));
    assert!(notes(r#"{"grid": "AAABCCABCDDBCDBB", "queens": 2}"#).contains("`queens: 2` is left out"));
    assert!(notes(".Q..\n..#.\nx...\n....").contains("`.` is read as a region"));
    assert!(notes("rule: classic\nAAAB\nCCAB\nCDDB\nCDBB").contains("names the classic rule"));
}
