//! Files as programs write them: each kind of fault that a reader can have, with its relatives.

use crate::reading::{expect, read, summary};

const SPIRAL: [&str; 4] = ["AAAB", "CCAB", "CDDB", "CDBB"];

/// The spiral cell by cell, where `{r}`, `{c}` and `{v}` are a cell's row, column and region. `{}` is `on` for the
/// first cell and `off` for the others.
fn each_cell(pattern: &str, [on, off]: [&str; 2]) -> String {
    let cell = |(at, label): (usize, char)| {
        (pattern.replace("{r}", &(at / 4).to_string()).replace("{c}", &(at % 4).to_string()))
            .replace("{v}", &label.to_string())
            .replace("{}", if at == 0 { on } else { off })
    };
    SPIRAL.concat().chars().enumerate().map(cell).collect()
}

/// As `expect`, with the spiral in place of `ROWS`, `GRID` and `CELLS`.
#[track_caller]
fn expect_spirals(cases: &[(&str, &str)]) {
    let cells = format!("[{}]", each_cell(r#"{"x": {c}, "y": {r}, "region": "{v}"},"#, ["", ""]));
    let spelled = |text: &str| {
        text.replace("ROWS", &format!("{SPIRAL:?}"))
            .replace("GRID", &SPIRAL.join("\n"))
            .replace("CELLS", &cells)
    };
    let texts: Vec<String> = cases.iter().map(|(text, _)| spelled(text)).collect();
    expect(&texts.iter().zip(cases).map(|(text, case)| (text.as_str(), case.1)).collect::<Vec<_>>());
}

#[test]
fn a_lone_level_of_records_keeps_its_keys() {
    let level = r#"{"name": "a", "stars": 2, "cells": CELLS, "blocked": [{"x": 2, "y": 1}]}"#;
    for text in [level.to_owned(), format!("[{level}]"), format!(r#"{{"puzzle": {level}}}"#)] {
        expect_spirals(&[(&text, "a=spiral stars 2 blocked 2,3")]);
    }
}

#[test]
fn records_are_read_in_any_layout_with_their_marks() {
    let (none, blocked, given) = (["", ""], "f=spiral blocked 1,1", "f=spiral given 1,1");
    let facts = each_cell("cell({r},{c},r{v}).\n", none);
    let column = |pattern| format!("[{}]", each_cell(pattern, none));
    expect(&[
        (
            &each_cell(
                "{\"row\": {r}, \"col\": {c}, \"region\": \"{v}\", \"state\": \"{}\"}\n",
                ["BLOCKED", "EMPTY"],
            ),
            blocked,
        ),
        (&format!("regions = {{{}}}", each_cell("({r}, {c}): '{v}', ", none)), "f=spiral"),
        (
            &format!(
                r#"{{"row": {}, "col": {}, "region": {}}}"#,
                column("{r},"),
                column("{c},"),
                column("\"{v}\",")
            ),
            "f=spiral",
        ),
        (&format!("row_idx,col_idx,region,queen\n{}", each_cell("{r},{c},{v},{}\n", ["x", ""])), given),
        (&format!("row,col,region,blocked\n{}", each_cell("{r},{c},{v},{}\n", ["Yes", "No"])), blocked),
        (
            &format!(
                "id,row,col,region\n{}{}",
                each_cell("7,{r},{c},{v}\n", none),
                each_cell("8,{r},{c},{v}\n", none)
            ),
            "7=spiral\n8=spiral",
        ),
        (&format!("#const stars=2.\n{facts}blocked(1,1; 2,2).\n"), "f=spiral stars 2 blocked 2,2 3,3"),
        (&format!("{facts}%blocked(0,0).\n:- queen(R,C),\n   queen(1,2).\n"), "f=spiral"),
        (&format!("{facts}blocked(0,0..2).\n"), "error …expected a grid…"),
    ]);
}

#[test]
#[cfg(feature = "markup")]
fn a_pages_marks_are_those_that_it_shows() {
    let page = |cell, marks| format!("<section class=a>{}</section>", each_cell(cell, marks));
    expect(&[
        (&page("<i class='region-{v} {}'></i>", ["has-queen", "no-queen"]), "f=spiral given 1,1"),
        (&page("<i class='bg-{v}-300 {}'></i>", ["blocked", ""]), "f=spiral blocked 1,1"),
        (&page("<i data-region={v} data-blocked={}></i>", ["true", "false"]), "f=spiral blocked 1,1"),
        (
            &page("<i data-region={v}><b class=cross style='display: {}'></b></i>", ["block", "none"]),
            "f=spiral blocked 1,1",
        ),
        (&page("<i class='region-{v} cell-queen'></i>", ["", ""]), "f=spiral"),
        (
            &page("<i aria-label='{} of color {v}, row {r}'></i>", ["Queen", "Empty cell"]),
            "f=spiral given 1,1",
        ),
        (
            &page("<i data-region={v}></i>", ["", ""]).replace("class=a", "class=a data-stars=2"),
            "f=spiral stars 2",
        ),
    ]);
}

#[test]
fn a_programs_facts_hold_only_within_their_block() {
    expect_spirals(&[
        ("import x\nregions = ROWS\ndef test():\n    queens = [(0, 1)]\n    stars = 2\n", "f=spiral"),
        ("function f() {\n  let stars = 3;\n}\nconst regions = ROWS;", "f=spiral"),
        (
            "def a():\n    stars = 2\n    regions = ROWS\ndef b():\n    regions = ROWS",
            "f=spiral stars 2\nf:2=spiral",
        ),
        (
            "STARS = 2\ndef a():\n    regions = ROWS\ndef b():\n    regions = ROWS",
            "f=spiral stars 2\nf:2=spiral stars 2",
        ),
        (
            "import x\nblocked_a = [(0, 0)]\na = ROWS\nblocked_b = [(0, 1)]\nb = ROWS",
            "f=spiral blocked 1,1\nf:2=spiral blocked 1,2",
        ),
        ("import x\nregions = ROWS\n\"\"\"\nblocked = [[0, 0]]\n\"\"\"", "f=spiral"),
        ("const regions = ROWS as const;\nconst blocked = [[0, 0]] as const;", "f=spiral blocked 1,1"),
        (
            "#include <x>\n#define STARS 2\nchar *b[] = ROWS;\nint queens[4] = {0};\nint blocked[4][4] = {{0}};",
            "f=spiral stars 2",
        ),
        ("#include <x>\nint x; /* was:\nold = ROWS;\n*/\nb = ROWS;", "f=spiral"),
        ("regions = ROWS;\n%blocked = [| 0,0 |];", "f=spiral"),
        ("A = [ ...\n0 0 0 1; % top\n2 2 0 1; ...\n2 3 3 1; 2 3 1 1];", "f=spiral"),
    ]);
    let local = read(format!("regions = {SPIRAL:?}\nif __name__ == '__main__':\n    blocked = [(0, 0)]"));
    assert!(local[0].notes[0].contains("`blocked` is left out"));
}

#[test]
fn a_broken_grid_is_a_bad_board_beside_a_line_of_code_too() {
    expect_spirals(&[
        ("import x\nGRID\n\nAAAB\nCCAB\nCDD\nCDBB", "import x=spiral\nerror f, line 9: expected 4 cells…"),
        ("import x\na = ROWS\n\nAAAB\nCCAB\nCDDZ\nCDBB", "f=spiral\nerror …needs 4 regions…"),
    ]);
}

#[test]
fn marks_are_not_taken_for_what_they_are_not() {
    expect_spirals(&[
        (r#"{"regions": ROWS, "solution": [2, 0, 3, -1]}"#, "f=spiral claimed 1,3 2,1 3,4"),
        (r#"{"regions": ROWS, "solution": [2, 0, 3]}"#, "f=spiral claimed 1,3 2,1 3,4"),
        (r#"{"regions": ROWS, "solution": "3142"}"#, "f=spiral claimed 1,3 2,1 3,4 4,2"),
        (
            r#"{"regions": ROWS, "solution": {"A": [0,2], "B": [2,3], "C": [1,0], "D": [3,1]}}"#,
            "f=spiral claimed 1,3 2,1 3,4 4,2",
        ),
        (r#"{"regions": ROWS, "given": "..x./..../..../...."}"#, "f=spiral given 1,3"),
        (
            r#"{"regions": ROWS, "marks": [{"row": 0, "col": 0, "type": "cross"}, {"row": 0, "col": 2, "type": "queen"}]}"#,
            "f=spiral given 1,3 blocked 1,1",
        ),
        (r#"{"regions": ROWS, "marks": {"blocked": [[0, 0]], "crosses": [[0, 1]]}}"#, "f=spiral blocked 1,1"),
        (
            r#"{"regions": ROWS, "blocked": [0], "queens": {}, "hints": ["Look left"]}"#,
            "f=spiral blocked 1,1",
        ),
        (r#"{"regions": ROWS, "blockedRows": [0, 2]}"#, "error …"),
        (r#"{"board": "..Q./..../..../....", "colors": ROWS}"#, "f=spiral given 1,3"),
        (r##"{"cells": ROWS, "palette": ["#FFA", "#BBA", "#CCA", "#DDA"]}"##, "f=spiral"),
        ("blocked: the top left cell\nGRID", "error …"),
        ("size 4\nstars 2\nGRID", "f=spiral stars 2"),
    ]);
}

#[test]
fn a_line_above_a_board_names_it_in_yaml_and_toml_too() {
    expect_spirals(&[
        ("# one\nregions: ROWS\n---\n# two\nregions: ROWS", "one=spiral\ntwo=spiral"),
        ("# one\n- regions: ROWS\n---\n# two\n- regions: ROWS", "one=spiral\ntwo=spiral"),
        (
            "# one\ngrid: |\n  AAAB/CCAB/CDDB/CDBB\n# two\ngrid: |\n  AAAB/CCAB/CDDB/CDBB",
            "one=spiral\ntwo=spiral",
        ),
        ("name = \"one\"\n[puzzle]\nregions = ROWS", "one=spiral"),
        ("author: Ann\nregions: ROWS", "author: Ann=spiral"),
        ("easy:\n  regions: ROWS", "easy=spiral"),
        ("name: Queens #12\nregions: ROWS", "Queens #12=spiral"),
        ("- regions: ROWS\n  author: Ann\n- regions: ROWS", "f=spiral\nf:2=spiral"),
        ("# one\n[[level]]\nregions = ROWS\n[[level]]\n# two\nregions = ROWS", "one=spiral\ntwo=spiral"),
    ]);
}

#[test]
fn toml_of_any_length_is_parsed_in_pieces() {
    let level = format!("[[level]]\nregions = {SPIRAL:?}\n[level.meta]\nby = \"{}\"\n", "x".repeat(1000));
    let entries = read(format!("stars = 2\n{}", level.repeat(1100)));
    assert_eq!(entries.len(), 1100);
    assert!(entries.iter().all(|entry| entry.board.as_ref().unwrap().stars() == 2));
}

#[test]
fn an_address_may_stand_within_a_line() {
    let address = "https://puzz.link/p?starbattle/6/6/1/4ilbhgdnmhou";
    expect(&[(
        &format!("- [one]({address})\ntwo {address}\n<{address}>"),
        "one=AAABBB/…\ntwo=AAABBB/…\nf:3=AAABBB/…",
    )]);
}

#[test]
fn a_board_may_be_told_cell_by_cell() {
    expect(&[
        (
            "row,col,region\n0,0,0\n0,1,0\n0,2,0\n0,3,1\n1,0,2\n1,1,2\n1,2,0\n1,3,1\n2,0,2\n2,1,3\n2,2,3\n2,3,1\n3,0,2\n3,1,3\n3,2,1\n3,3,1\n",
            "f=spiral",
        ),
        (
            "puzzle,x,y,color,queen\na,1,1,0,0\na,2,1,0,0\na,3,1,0,1\na,4,1,1,0\na,1,2,2,0\na,2,2,2,0\na,3,2,0,0\na,4,2,1,0\na,1,3,2,0\na,2,3,3,0\na,3,3,3,0\na,4,3,1,0\na,1,4,2,0\na,2,4,3,0\na,3,4,1,0\na,4,4,1,0\nb,1,1,0,0\nb,2,1,0,0\nb,3,1,0,1\nb,4,1,1,0\nb,1,2,2,0\nb,2,2,2,0\nb,3,2,0,0\nb,4,2,1,0\nb,1,3,2,0\nb,2,3,3,0\nb,3,3,3,0\nb,4,3,1,0\nb,1,4,2,0\nb,2,4,3,0\nb,3,4,1,0\nb,4,4,1,0\n",
            "a=spiral given 1,3\nb=spiral given 1,3",
        ),
        (
            "row col region\n0 0 0\n0 1 0\n0 2 0\n0 3 1\n1 0 2\n1 1 2\n1 2 0\n1 3 1\n2 0 2\n2 1 3\n2 2 3\n2 3 1\n3 0 2\n3 1 3\n3 2 1\n3 3 1\n",
            "f=spiral",
        ),
        (
            ":- use_module(x).\nsize(4).\nregion(r0,1,1). region(r0,1,2). region(r0,1,3). region(r1,1,4). region(r2,2,1). region(r2,2,2). region(r0,2,3). region(r1,2,4). region(r2,3,1). region(r3,3,2). region(r3,3,3). region(r1,3,4). region(r2,4,1). region(r3,4,2). region(r1,4,3). region(r1,4,4).\nblocked(4,4).\n",
            "f=spiral blocked 4,4",
        ),
        (
            "#const n=4.\n% x\ncolor((0,0),0).\ncolor((0,1),0).\ncolor((0,2),0).\ncolor((0,3),1).\ncolor((1,0),2).\ncolor((1,1),2).\ncolor((1,2),0).\ncolor((1,3),1).\ncolor((2,0),2).\ncolor((2,1),3).\ncolor((2,2),3).\ncolor((2,3),1).\ncolor((3,0),2).\ncolor((3,1),3).\ncolor((3,2),1).\ncolor((3,3),1).\n{ q(X,Y) } :- cell(X,Y).",
            "f=spiral",
        ),
        (
            r#"{"grid": [[{"color": 0, "hasQueen": false}, {"color": 0, "hasQueen": false}, {"color": 0, "hasQueen": true}, {"color": 1, "hasQueen": false}], [{"color": 2, "hasQueen": false}, {"color": 2, "hasQueen": false}, {"color": 0, "hasQueen": false}, {"color": 1, "hasQueen": false}], [{"color": 2, "hasQueen": false}, {"color": 3, "hasQueen": false}, {"color": 3, "hasQueen": false}, {"color": 1, "hasQueen": false}], [{"color": 2, "hasQueen": false}, {"color": 3, "hasQueen": false}, {"color": 1, "hasQueen": false}, {"color": 1, "hasQueen": false}]]}"#,
            "f=spiral given 1,3",
        ),
        (
            r#"[[{"row": 0, "col": 0, "regionId": 0, "state": "empty"}, {"row": 0, "col": 1, "regionId": 0, "state": "empty"}, {"row": 0, "col": 2, "regionId": 0, "state": "queen"}, {"row": 0, "col": 3, "regionId": 1, "state": "empty"}], [{"row": 1, "col": 0, "regionId": 2, "state": "empty"}, {"row": 1, "col": 1, "regionId": 2, "state": "empty"}, {"row": 1, "col": 2, "regionId": 0, "state": "empty"}, {"row": 1, "col": 3, "regionId": 1, "state": "empty"}], [{"row": 2, "col": 0, "regionId": 2, "state": "empty"}, {"row": 2, "col": 1, "regionId": 3, "state": "empty"}, {"row": 2, "col": 2, "regionId": 3, "state": "empty"}, {"row": 2, "col": 3, "regionId": 1, "state": "empty"}], [{"row": 3, "col": 0, "regionId": 2, "state": "empty"}, {"row": 3, "col": 1, "regionId": 3, "state": "empty"}, {"row": 3, "col": 2, "regionId": 1, "state": "empty"}, {"row": 3, "col": 3, "regionId": 1, "state": "empty"}]]"#,
            "f=spiral given 1,3",
        ),
        (
            "board = [[(0, 200, 9), (0, 200, 9), (0, 200, 9), (60, 200, 9)], [(120, 200, 9), (120, 200, 9), (0, 200, 9), (60, 200, 9)], [(120, 200, 9), (180, 200, 9), (180, 200, 9), (60, 200, 9)], [(120, 200, 9), (180, 200, 9), (60, 200, 9), (60, 200, 9)]]",
            "f=spiral",
        ),
        (
            "[(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 3, 1), (1, 0, 2), (1, 1, 2), (1, 2, 0), (1, 3, 1), (2, 0, 2), (2, 1, 3), (2, 2, 3), (2, 3, 1), (3, 0, 2), (3, 1, 3), (3, 2, 1), (3, 3, 1)]",
            "f=spiral",
        ),
    ]);
}

#[test]
#[cfg(feature = "markup")]
fn markup_is_parsed_as_markup() {
    expect(&[
        (
            "<levels><level name=\"a\" stars=\"1\"><regions><row>AAAB</row><row>CCAB</row><row>CDDB</row><row>CDBB</row></regions><blocked><cell row=\"0\" col=\"0\"/></blocked></level><level name=\"b &amp; c\"><regions>AAAB\nCCAB\nCDDB\nCDBB</regions></level></levels>",
            "a=spiral blocked 1,1\nb & c=spiral",
        ),
        ("<levels><level></levels>", "error …this XML is broken…"),
        (
            r#"<html><table><tr><td style="background-color: #000"><td style="background-color: #000"><td style="background-color: #000"><td style="background-color: #110"><tr><td style="background-color: #220"><td style="background-color: #220"><td style="background-color: #000"><td style="background-color: #110"><tr><td style="background-color: #220"><td style="background-color: #330"><td style="background-color: #330"><td style="background-color: #110"><tr><td style="background-color: #220"><td style="background-color: #330"><td style="background-color: #110"><td style="background-color: #110"></table></html>"#,
            "f=spiral",
        ),
        (
            r#"<div style="background:white"><div><div style="width:3px;background:rgb(0, 0, 0)"></div><div style="width:3px;background:rgb(0, 0, 0)"></div><div style="width:3px;background:rgb(0, 0, 0)"><svg class="icon-queen"></svg></div><div style="width:3px;background:rgb(50, 0, 0)"></div><div style="width:3px;background:rgb(100, 0, 0)"></div><div style="width:3px;background:rgb(100, 0, 0)"></div><div style="width:3px;background:rgb(0, 0, 0)"></div><div style="width:3px;background:rgb(50, 0, 0)"></div><div style="width:3px;background:rgb(100, 0, 0)"></div><div style="width:3px;background:rgb(150, 0, 0)"></div><div style="width:3px;background:rgb(150, 0, 0)"></div><div style="width:3px;background:rgb(50, 0, 0)"></div><div style="width:3px;background:rgb(100, 0, 0)"></div><div style="width:3px;background:rgb(150, 0, 0)"></div><div style="width:3px;background:rgb(50, 0, 0)"></div><div style="width:3px;background:rgb(50, 0, 0)"></div></div></div>"#,
            "f=spiral given 1,3",
        ),
        (
            "<html><script>\nconst board = [[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]];\n</script></html>",
            "f=spiral",
        ),
    ]);
}

#[test]
fn source_code_gives_its_boards_and_nothing_else() {
    expect(&[
        (
            "package a;\npublic class A {\n  static int n = 0;\n  public static void main(String[] a) {\n    int[][] g = new int[][]{{0, 0, 0, 1}, {2, 2, 0, 1}, {2, 3, 3, 1}, {2, 3, 1, 1}};\n    for (int i = 0; i < n; i++) { char c = '['; }\n  }\n}",
            "f=spiral",
        ),
        (
            "package main\nfunc main() {\n\tgrid := [][]int{{0, 0, 0, 1}, {2, 2, 0, 1}, {2, 3, 3, 1}, {2, 3, 1, 1}}\n\tfmt.Println(solve(grid))\n}",
            "f=spiral",
        ),
        (
            "use a::b;\nfn t<'a>(x: &'a str) {\n let g: [[u8; 4]; 4] = [[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]];\n assert_eq!(solve(&[[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]]), vec![1,2]);\n}",
            "f=spiral\nf:2=spiral",
        ),
        (
            "import x\nclass T:\n    def t(self):\n        \"\"\"Doc it's.\"\"\"\n        queens = [0] * n\n        board = [[\".\"] * n for _ in range(n)]\n        solve([\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"], blocked=[(0, 0)])\n",
            "f=spiral blocked 1,1",
        ),
        (
            "import x\na = [[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]]\nb = [[0,0,0,1],[2,2,0],[2,3,3,1],[2,3,1,1]]\n",
            "f=spiral\nerror f, line 3: expected 4 cells…",
        ),
        ("A = [0 0 0 1; 2 2 0 1; 2 3 3 1; 2 3 1 1];", "f=spiral"),
        ("n = 4; r = array2d(1..4, 1..4, [0,0,0,1,2,2,0,1,2,3,3,1,2,3,1,1]);", "f=spiral"),
        (
            "export const levels: Level[] = [\n  { name: \"a\", grid: [[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]] },\n  { name: \"b\", grid: [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"], blocked: [[0,0]] },\n];",
            "a=spiral\nb=spiral blocked 1,1",
        ),
        (
            "#include <x>\nvector<vector<int>> b = {\n{0,0,0,1},\n{2,2,0,1},\n{2,3,3,1},\n{2,3,1,1}};\nint main() { return 0; }",
            "f=spiral",
        ),
    ]);
}

#[test]
fn classic_answers_read_as_matrices_and_drawings() {
    expect(&[
        ("0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0", "f=..../..../..../.... claimed 1,2 2,4 3,1 4,3"),
        (",Q,,\n,,,Q\nQ,,,\n,,Q,", "f=..../..../..../.... claimed 1,2 2,4 3,1 4,3"),
        ("\tQ\t\t\n\t\t\tQ\nQ\t\t\t\n\t\tQ\t", "error …"),
        ("[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]", "f=..../..../..../.... claimed 1,2 2,4 3,1 4,3"),
        (
            "┌─┬─┬─┬─┐\n│ │Q│ │ │\n├─┼─┼─┼─┤\n│ │ │ │Q│\n├─┼─┼─┼─┤\n│Q│ │ │ │\n├─┼─┼─┼─┤\n│ │ │Q│ │\n└─┴─┴─┴─┘",
            "f=..../..../..../.... claimed 1,2 2,4 3,1 4,3",
        ),
        (
            "+---+---+---+---+\n|   |   |   |   |\n+---+---+---+---+\n| Q |   |   |   |\n+---+---+---+---+\n|   |   |   |   |\n+---+---+---+---+\n|   |   | Q |   |\n+---+---+---+---+\n",
            "f=..../..../..../.... given 2,1 4,3",
        ),
        (
            "    a   b   c   d\n  +---+\n4 |   | Q |   |   |\n3 |   |   |   |   |\n2 | Q |   |   |   |\n1 |   |   |   |   |\n  +---+\n    a   b   c   d",
            "f=..../..../..../.... given 1,2 3,1",
        ),
    ]);
}

#[test]
fn a_key_decides_what_its_cells_are() {
    expect(&[
        ("blocked:\n1000\n0000\n0000\n0000\nregions:\nAAAB\nCCAB\nCDDB\nCDBB", "f=spiral blocked 1,1"),
        (
            "regions = [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]\nblocked = [\"#...\",\"....\",\"....\",\"....\"]",
            "f=spiral blocked 1,1",
        ),
        ("AAAB\nCCAB\nCDDB\nCDBB\n\nBlocked cells:\n(0,0)\n(1,1)", "f=spiral blocked 1,1 2,2"),
        (
            "regions: [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]\nblocked:\n  - [0, 0]\nname: x",
            "x=spiral blocked 1,1",
        ),
        (
            "blocked = [[1,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]]\nregions = [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]",
            "f=spiral blocked 1,1",
        ),
        ("AAAB\nCCAB\nCDDB\nCDBB\n\nsolution:\n..Q.\nQ...\n....\n....", "f=spiral claimed 1,3 2,1"),
        ("size: 4\nblocked: (0,0)", "f=..../..../..../.... blocked 1,1"),
    ]);
}

#[test]
fn a_format_is_parsed_whole_or_gets_its_own_error() {
    expect(&[
        (
            "base: &b\n  regions: [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]\nother:\n  <<: *b\n  blocked: [[0,0]]",
            "base=spiral\nother=spiral blocked 1,1",
        ),
        ("levels:\n  - name: a\n    regions: [AAAB, CCAB\n  - name: b", "error …this YAML is broken…"),
        (
            "---\nname: a\nregions: AAAB/CCAB/CDDB/CDBB\n---\nname: b\nregions: AAAB/CCAB/CDDB/CDBB",
            "a=spiral\nb=spiral",
        ),
        ("# spiral\nregions: |\n  AAAB\n  CCAB\n  CDDB\n  CDBB", "spiral=spiral"),
        (r#"{"regions": ["AAAB","CCAB","CDDB","CDBB"], "blocked" [[0,0]]}"#, "error …this JSON is broken…"),
        ("// c\n{\"regions\": [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"], /* x */ }", "f=spiral"),
        (
            "{\"a\": {\"regions\": [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]},\n\n\"b\": {\"regions\": [\"AA",
            "error f, line 3: this JSON is broken…",
        ),
        (
            "{\"regions\": [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]}\n{\"id\": 3}\n{\"regions\": [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]}\n",
            "f=spiral\nerror f, line 2: …\nf:3=spiral",
        ),
        (
            r#"[["AAAB","CCAB","CDDB","CDBB"],["AAAB","CCAB","CDDB","CDBB"],["AAAB","CCAB","CDDB","CDBB"],["AAAB","CCAB","CDDB","CDBB"]]"#,
            "f=spiral\nf:2=spiral\nf:3=spiral\nf:4=spiral",
        ),
        (
            "[easy]\ngrid = \"AAAB/CCAB/CDDB/CDBB\"\n[hard]\nregions = [[0, 0, 0, 1], [2, 2, 0, 1], [2, 3, 3, 1], [2, 3, 1, 1]]\nblocked = [[0,0]]",
            "easy=spiral\nhard=spiral blocked 1,1",
        ),
        ("[puzzle]\nregions = \"\"\"\nAAAB\nCCAB\nCDDB\nCDBB\n\"\"\"", "puzzle=spiral"),
        ("regions = [\"AAAB\",\"CCAB\",\"CDDB\",\"CDBB\"]\nname = \"x\"", "x=spiral"),
        ("id\tpuzzle\tlevel\n1\tAAAB/CCAB/CDDB/CDBB\teasy\n2\tAAAB/CC\thard", "f=spiral\nerror f, line 3: …"),
        ("id,puzzle\n7,AAAB/CCAB/CDDB/CDBB\n8,AAAB/CCAB/CDDB/CDBB", "7=spiral\n8=spiral"),
        ("name,regions\n'=1+1,AAAB/CCAB/CDDB/CDBB", "=1+1=spiral"),
        ("| name | regions | x |\n|---|---|---|\n| a | AAAB/CCAB/CDDB/CDBB | 1 |", "a=spiral"),
        (
            "name,regions,note\na,AAAB/CCAB/CDDB/CDBB,\"oops\nb,AAAB/CCAB/CDDB/CDBB,x\n",
            "error f, line 2: this CSV is broken…",
        ),
    ]);
}

#[test]
fn walls_that_are_cut_short_or_make_other_regions_are_refused() {
    expect(&[
        ("http://pzv.jp/p.html?starbattle/6/6/1/4ilbhgdnmhou", "f=AAABBB/ABBBCC/ADDEEC/FFDDEC/FEEEEC/FCCCCC"),
        (
            "https://puzz.link/p?starbattle/6/6/1/4ilbhgdnmho",
            "error …puzz.link address: the walls take 12 characters, not 11",
        ),
        ("https://puzz.link/p?starbattle/6/6/1/000000000000", "error …needs 6 regions, but the walls make 1"),
        ("https://puzz.link/p?nurikabe/6/6/abc", "error …expected `?starbattle/…"),
        ("661W7DJ6emW9r", "error …Star Battle Notation: the walls take 10 characters, not 9"),
    ]);
}

#[test]
fn a_solution_that_is_right_only_by_columns_is_taken_with_a_note() {
    let text = r#"{"regions": "AAAB/CCAB/CDDB/CDBB", "solution": [2, 4, 1, 3]}"#;
    assert_eq!(summary(text), "f=spiral claimed 1,3 2,1 3,4 4,2");
    assert!(read(text)[0].notes[0].contains("as each column's row"));
}

#[test]
fn digits_under_another_key_are_no_cells() {
    assert!(read(format!(r#"{{"regions": {SPIRAL:?}, "createdBy": "3142"}}"#))[0].notes.is_empty());
}

#[test]
fn aliases_and_nesting_are_held_to_the_limits() {
    let laughs = (0..12)
        .map(|level| format!("a{}: &a{} [{}]\n", level + 1, level + 1, format!("*a{level}, ").repeat(9)));
    let chain = (0..40).map(|level| format!("a{}: &a{} [*a{level}]\n", level + 1, level + 1));
    expect(&[
        (&format!("a0: &a0 [x]\n{}", laughs.collect::<String>()), "error …at most 32000000 values…"),
        (&format!("a0: &a0 [x]\n{}", chain.collect::<String>()), "error …at most 32 levels…"),
        (&format!("{}1{}", "{\"a\":".repeat(5000), "}".repeat(5000)), "error …"),
        (&format!("{}{}", "<a>".repeat(5000), "</a>".repeat(5000)), "error …"),
    ]);
}
