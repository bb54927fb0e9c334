//! Small files, each shaped like a public one that is easily misread, and what `solve` writes for `--model`.

use std::path::Path;

use crate::common::{command, queens, run};

const SPIRAL: &str = "AAAB/CCAB/CDDB/CDBB";

#[test]
#[cfg(feature = "markup")]
fn each_sample_file_gives_what_is_expected() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/boards/files");
    for row in include_str!("../boards/files/expected.tsv").lines().skip(1) {
        let [file, words, results, status, also] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let done = run(command(&format!("{words} {file}")).current_dir(&folder), "");
        let found: Vec<&str> = done.out.lines().filter_map(|line| line.rsplit('\t').next()).collect();
        let is_right = found.join(" ") == results && done.status.to_string() == status;
        let holds = match also.split_once(' ') {
            Some(("named", name)) => is_right && done.out.split('\t').next() == Some(name),
            Some(("or", names)) => {
                is_right || done.err.contains(&format!("`{}`", names.trim_start_matches("names ")))
            }
            _ => is_right && (also != "silent" || !done.err.contains(&format!("{file}, line"))),
        };
        assert!(holds, "{row}\n{}{}", done.out, done.err);
    }
}

#[test]
fn a_model_may_be_in_any_format_that_solve_writes() {
    for problem in [SPIRAL, "6 --rule classic", "8 --stars 2"] {
        for format in ["board", "columns", "cells", "matrix"] {
            let model = queens(&format!("solve {problem} --all --format {format}")).out;
            let checked = run(&mut command(&format!("check {problem} --model -")), model.clone());
            assert_eq!(checked.status, if problem == SPIRAL { 0 } else { 3 }, "{model}{}", checked.err);
        }
    }
    assert_eq!(run(&mut command(&format!("check {SPIRAL} --model -")), "2 4 1 3\n").status, 1);
    let off_board = run(&mut command(&format!("check {SPIRAL} --model -")), "3 1 4 17\n");
    assert!(
        off_board.status == 2 && off_board.err.contains("`17` is no column or cell"),
        "{}",
        off_board.err
    );
}
