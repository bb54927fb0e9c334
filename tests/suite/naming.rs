//! Naming a problem on the command line: sizes, files, folders and standard input.

use std::fs;
use std::path::Path;

use crate::common::{Run, command, queens, run};

const UNIQUE: &str = "ABBB\nAABB\nCCDD\nCCDD\n";

fn check_in(folder: &Path, words: &str) -> Run {
    run(command(&format!("check {words}")).current_dir(folder), "")
}

fn names(run: &Run) -> Vec<&str> {
    run.out.lines().map(|line| line.split('\t').next().unwrap()).collect()
}

#[test]
fn a_folder_is_read_in_natural_order_without_what_is_no_board() {
    let folder = tempfile::tempdir().unwrap();
    let boards = ["set/Level1.txt", "set/level2.txt", "set/level3/a.txt", "set/level010.txt"];
    for name in boards.iter().chain(&["set/.git/config", "set/README.md", "set/LICENSE-MIT", "set/cover.PNG"])
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, UNIQUE).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("set/level3/up")).unwrap();
    assert_eq!(names(&check_in(folder.path(), "set")), boards);
}

#[test]
fn a_file_that_does_not_read_is_a_bad_board_and_the_rest_go_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.bin"), [0, 1, 2, 3, 0xff]).unwrap();
    fs::write(folder.path().join("b.txt"), UNIQUE).unwrap();
    let checked = check_in(folder.path(), ". missing");
    assert_eq!((names(&checked), checked.status), (vec!["./a.bin", "./b.txt", "missing"], 2));
    assert!(checked.err.contains("./a.bin: this is a binary file"), "{}", checked.err);
}

#[test]
fn a_folder_without_boards_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    run(command("solve .").current_dir(folder.path()), "").refuses(2, "no board in this folder");
}

#[test]
fn sizes_out_of_range_are_refused() {
    for size in ["0", "33", "99999999999999999999"] {
        queens(&format!("solve {size}")).refuses(2, &format!("from 1 to 32, not {size}"));
    }
}

#[test]
fn input_past_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 36).unwrap();
    run(command("solve").arg(file.path()), "").refuses(2, "at most 64 MiB");
    run(&mut command("solve -"), vec![b' '; queens::MAX_FILE_BYTES + 1]).refuses(2, "at most 64 MiB");
}

#[test]
fn a_piece_off_a_files_board_names_that_board() {
    run(&mut command("solve - --queen 5,1"), format!("# small\n{UNIQUE}"))
        .refuses(2, "small: 5,1 is off the 4×4 board");
}

#[test]
fn a_range_of_sizes_gives_a_table() {
    queens("count 4..6 --rule classic").prints("4\t2\n5\t10\n6\t4");
    queens("count 4..6 --rule classic --select 5").prints(10);
    queens("count 6..4").refuses(2, "write 4..6");
    queens("count 30..33").refuses(2, "from 1 to 32, not 33");
}

#[test]
fn a_board_may_be_typed_and_a_missing_file_is_still_missing() {
    queens("solve AAAB/CCAB/CDDB/CDBB --format columns").prints("3 1 4 2");
    queens("count AAAB/CCAB/CDDB/CDB").refuses(2, "names no file, and is a bad board");
    for missing in ["a", "aabb", "levels/spiral.txt", "some/long/path/to/the/level/8"] {
        queens(&format!("count {missing}")).refuses(2, "os error");
    }
}

#[test]
fn boards_are_chosen_by_their_names_or_their_files() {
    let folder = tempfile::tempdir().unwrap();
    let titled = ["one", "two", "two[b]"].map(|title| format!("# {title}\n{UNIQUE}\n")).concat();
    for (name, text) in [("all.txt", &titled[..]), ("lone.txt", UNIQUE), ("template.json", "{")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for (options, chosen) in [
        ("--exclude template*", &["one", "two", "two[b]", "./lone.txt"][..]),
        ("--select two* --select lone.*", &["two", "two[b]", "./lone.txt"]),
        ("--select all.txt --exclude t?o", &["one", "two[b]"]),
        ("--select two[b]", &["two[b]"]),
    ] {
        assert_eq!(names(&check_in(folder.path(), &format!(". {options}"))), chosen, "{options}");
    }
    run(command("count . --select three").current_dir(&folder), "")
        .refuses(2, "--select three leaves no board");
    assert_eq!(check_in(folder.path(), "all.txt missing --select one").status, 2);
}

#[test]
#[cfg(unix)]
fn no_command_overwrites_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("l.cfg"), UNIQUE).unwrap();
    fs::hard_link(path("l.cfg"), path("hard.svg")).unwrap();
    std::os::unix::fs::symlink("l.cfg", path("soft")).unwrap();
    for line in [
        "export l.cfg --to cnf -o ./l.cfg",
        "export soft --to qubo --json -o l.cfg",
        "export l.cfg --to tla -o l.tla",
        "convert . -o soft",
        "solve l.cfg --picture hard.svg",
        "count l.cfg --per-cell --picture hard.svg",
        "count l.cfg --journal soft",
    ] {
        run(command(line).current_dir(&folder), "").refuses(2, "would overwrite the input");
    }
    let redirected = command("convert - -o soft")
        .current_dir(&folder)
        .stdin(fs::File::open(path("l.cfg")).unwrap())
        .output();
    assert_eq!(redirected.unwrap().status.code(), Some(2));
    assert_eq!(
        (fs::read_to_string(path("l.cfg")).unwrap().as_str(), path("l.tla").exists()),
        (UNIQUE, false)
    );
}
