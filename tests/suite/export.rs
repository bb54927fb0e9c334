//! `queens export`, as far as it can be judged without the outside tools. They run in tests/export.

use queens::export::{Format, Model, Qubo};
use queens::{Board, Rule};
use serde_json::{Value, json};

use crate::common::oracle::Problem;
use crate::common::{command, queens, run};

#[test]
fn a_qubo_is_zero_at_the_solutions_and_positive_elsewhere() {
    let mut rng = fastrand::Rng::with_seed(6);
    let kinds =
        [(Rule::Linkedin, true), (Rule::Linkedin, false), (Rule::Classic, false), (Rule::Kings, false)];
    for (round, (rule, with_regions)) in kinds.into_iter().cycle().take(64).enumerate() {
        let problem = Problem::random(&mut rng, 1 + round / 4 % 4, rule, with_regions);
        let qubo = Qubo::new(&problem.board());
        let mut found = Vec::new();
        let undecided = qubo.variables().iter().fold(0, |set, (number, _)| set | 1 << number);
        for state in (0..=undecided).filter(|state: &u32| state & !undecided == 0) {
            let is_set = |number: usize| state >> number & 1 == 1;
            let active = qubo.terms().iter().filter(|term| is_set(term.0) && is_set(term.1));
            let energy = qubo.constant() + active.map(|term| term.2).sum::<i64>();
            assert!(energy >= 0, "{problem:?}");
            if energy == 0 {
                let chosen = qubo.variables().iter().filter(|(number, _)| is_set(*number));
                let mut pieces = problem.given.clone();
                pieces.extend(chosen.map(|(_, cell)| (cell.row, cell.column)));
                pieces.sort_unstable();
                found.push(pieces);
            }
        }
        found.sort();
        assert_eq!(found, problem.solutions(), "{problem:?}");
    }
}

#[test]
fn titles_labels_and_file_names_change_nothing_but_inert_words() {
    let pieces = [
        "*", "/", "(", ")", "-", "?", "\\", "u", "\n", "\r", "\u{2028}", "\0", "vartype", "=", "é", "p cnf",
        "@type",
    ];
    let mut rng = fastrand::Rng::with_seed(6);
    let board = |text: &str| {
        let mut board = Board::with_regions(&[vec![format!("{text}!")]], Rule::Linkedin).unwrap();
        board.set_title(text);
        board
    };
    let signs = |text: &str| {
        [
            "\n", "\r", "\u{2028}", "\0", "/*", "*/", "(*", "*)", "--", "??", "\\\n", "\\u", "vartype",
            "p cnf", "@type",
        ]
        .map(|sign| text.matches(sign).count())
    };
    for _ in 0..200 {
        let hostile: String = (0..rng.usize(..100)).map(|_| rng.choice(pieces).unwrap()).collect();
        for &format in Format::ALL {
            let board_alone = || Model::new(&board(&hostile), format);
            let model = Model::named(&board(&hostile), format, &hostile).unwrap_or_else(|_| board_alone());
            let tame = Model::new(&board("tame"), format);
            assert_eq!(signs(model.text()), signs(tame.text()), "{}", model.text());
        }
    }
}

#[test]
fn no_line_of_a_comment_starts_with_a_title_or_a_label() {
    for word in ["p", "t", "ind", "show"] {
        let mut board = Board::with_regions(&[vec![word, "b"], vec![word, "b"]], Rule::Linkedin).unwrap();
        board.set_title(word);
        for &format in Format::ALL {
            let model = Model::new(&board, format);
            let comments = model.text().lines().map(str::split_whitespace).filter_map(|mut words| {
                ["c", "#", "*", r"\*"].contains(&words.next()?).then(|| words.next())?
            });
            let first_words: Vec<&str> = comments.collect();
            assert!(first_words.contains(&"Place") && !first_words.contains(&word), "{}", model.text());
        }
    }
}

#[test]
fn fizzbee_models_are_those_that_its_grammar_parsed() {
    let snapshots = [
        ("tests/boards/apl-5.txt --block 1,2", include_str!("../export/regions.fizz")),
        ("4 --rule kings --queen 1,1", include_str!("../export/kings.fizz")),
        ("tests/boards/rows-4.txt --stars 2", include_str!("../export/stars.fizz")),
        ("5 --rule toroidal", include_str!("../export/toroidal.fizz")),
        ("10 --rule super", include_str!("../export/super.fizz")),
    ];
    for (problem, snapshot) in snapshots {
        queens(&format!("export {problem} --to fizzbee")).prints(snapshot.trim_end());
    }
}

#[test]
fn a_tla_module_is_named_by_its_file_and_gets_its_configuration() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str| run(command("export 9 --to tla --output").arg(folder.path().join(name)), "");
    for refused in ["level-9.tla", "9.tla", "Nine.txt", "Nine.tla.tla", "TLC.tla", "WF_x.tla"] {
        export(refused).refuses(2, "try queens_8.tla");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    export("Nine.tla").prints("");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("Nine.tla").contains("- MODULE Nine -"));
    assert!(read("Nine.cfg").starts_with("SPECIFICATION Spec\n"));
    export("missing/Nine.tla").refuses(5, "cannot write");
}

#[test]
fn given_queens_are_put_into_the_qubo() {
    queens("export 3 --queen 1,1 --to qubo --expression")
        .prints("(x6 - 1)^2 +\n(x8 + x9 - 1)^2 +\n(x8 - 1)^2 +\n(x6 + x9 - 1)^2 +\nx6*x8");
    queens("export 1 --queen 1,1 --to qubo --expression").prints(0);
    let object: Value = queens("export 3 --queen 1,1 --to qubo --json").out.parse().unwrap();
    assert_eq!(object["variables"], json!({"6": [2, 3], "8": [3, 2], "9": [3, 3]}));
    assert_eq!(object["terms"], json!([[6, 6, -2], [6, 8, 1], [6, 9, 2], [8, 8, -2], [8, 9, 2], [9, 9, -2]]));
    assert_eq!((&object["constant"], &object["given"]), (&json!(4), &json!([[1, 1]])));
}

#[test]
fn json_holds_every_file_of_a_model() {
    let object: Value = queens("export 4 --to tla --json").out.parse().unwrap();
    assert_eq!(object["files"][0]["text"].as_str().unwrap().trim_end(), queens("export 4 --to tla").out);
    assert_eq!(object["files"][1]["name"], "queens.cfg");
}

#[test]
fn export_refuses_what_it_cannot_mean() {
    queens("export 4 5 --to cnf").refuses(2, "export takes one board, not 2");
    queens("export 4 --to smt").refuses(2, "the formats are cnf, promela, tla, fizzbee and qubo");
    queens("export 4 --to cnf --expression").refuses(2, "--expression needs --to qubo");
    queens("export 4 --to cnf --output ..").refuses(2, "names no file");
    queens("export 33 --to cnf").refuses(2, "from 1 to 32");
}
