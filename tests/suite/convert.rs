//! `queens convert`.

use crate::common::{command, queens, run};

const SPIRAL: &str = "AAAB/CCAB/CDDB/CDBB";

#[test]
fn each_form_reads_back_with_its_marks() {
    let folder = tempfile::tempdir().unwrap();
    let within = |line: &str| run(command(line).current_dir(&folder), "");
    for problem in [&format!("{SPIRAL} --queen 1,3 --block 2,2"), "9 --stars 2 --queen 1,1"] {
        let grids =
            |text: &str| text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n");
        let original = within(&format!("convert {problem}")).out;
        assert!(original.contains('.'), "{original}");
        for file in ["board.txt", "board.json", "board.csv", "board.png"] {
            within(&format!("convert {problem} --output {file}")).prints("");
            assert_eq!(grids(&within(&format!("convert {file}")).out), original, "{problem} as {file}");
        }
    }
}

#[test]
fn several_boards_make_a_sheet_with_titles_and_no_solutions() {
    let boards = format!("# <first>\n{SPIRAL}\n\n# second\n{SPIRAL}\n\n..Q.\nQ...\n...Q\n.Q..\n");
    let sheet = run(&mut command("convert - --to svg"), boards);
    assert!(sheet.out.contains(">&lt;first&gt;<") && sheet.out.contains(">second<"), "{}", sheet.err);
    assert!(!sheet.out.contains("<g "), "a piece is drawn");
    assert!(sheet.err.contains("the claimed solution is set aside"));
    run(&mut command("convert - --to svg"), format!("{SPIRAL}\n\n").repeat(1001))
        .refuses(2, "at most 1000 boards");
}

#[test]
fn a_bad_board_does_not_hold_up_the_others() {
    let converted = queens("convert 8 AAABBB/ABBBCC/ADDEEC/FFDDEC/FEEEEC/FCCCCC missing --to puzzlink");
    assert_eq!(
        (converted.out.as_str(), converted.status),
        ("https://puzz.link/p?starbattle/6/6/1/4ilbhgdnmhou", 2)
    );
}
