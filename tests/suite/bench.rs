//! `queens bench`.

use serde_json::Value;

use crate::common::{command, queens, run};

fn rows(line: &str) -> Vec<Value> {
    let ran = queens(&format!("bench --json {line}"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn summary(row: &Value) -> String {
    let fields = [&row["size"], &row["device"]["kind"], &row["method"], &row["count"]];
    fields.map(|field| field.to_string().replace('"', "")).join(" ")
}

#[test]
fn every_device_and_method_runs_beside_the_textbook_counter() {
    let rows = rows("--sizes 9..10 --runs 2");
    let summaries: Vec<String> = rows.iter().map(summary).collect();
    for counter in ["cpu textbook", "cpu backtrack", "cpu split", "software backtrack", "software split"] {
        for (size, count) in [(9, 352), (10, 724)] {
            assert!(summaries.contains(&format!("{size} {counter} {count}")), "{summaries:?}");
        }
    }
    for row in &rows {
        let number = |value: &Value| value.as_f64().unwrap();
        let textbook = rows.iter().find(|other| other["size"] == row["size"]).unwrap();
        let ratio = number(&textbook["seconds"]) / number(&row["seconds"]);
        assert!((number(&row["speed_up"]) / ratio - 1.0).abs() < 1e-9, "{row}");
        let range = number(&row["seconds_range"][0])..=number(&row["seconds_range"][1]);
        assert!(range.contains(&number(&row["seconds"])), "{row}");
        assert_eq!(row["runs"], 2);
        assert_eq!(row["speed_up_over_cpu"].is_null(), row["device"]["kind"] == "cpu", "{row}");
        assert!(row["nodes"] != "0" && row["device"]["driver"] != "", "{row}");
    }
}

#[test]
fn the_linkedin_rule_is_searched_and_never_taken_from_the_formula() {
    let rows = rows("--rule linkedin --sizes 8,5 --device cpu --method auto --depth 2");
    let expected = ["5 cpu textbook 14", "5 cpu backtrack 14", "8 cpu textbook 5242", "8 cpu backtrack 5242"];
    assert_eq!(rows.iter().map(summary).collect::<Vec<_>>(), expected);
    assert_eq!(rows[3]["depth"], 2);
    queens("bench --rule linkedin --method formula").refuses(2, "never timed");
}

#[test]
fn tables_and_pictures_mark_the_software_adapter() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("times.svg");
    for (form, row) in [("", "8  software  split"), ("--markdown", "| 8 | software | split ")] {
        let line = format!("bench --sizes 8 --device software --method split {form} --picture");
        let ran = run(command(&line).arg(&picture), "");
        assert!(ran.out.contains(row) && ran.out.contains("says nothing of a GPU's speed"), "{}", ran.out);
        assert!(std::fs::read_to_string(&picture).unwrap().contains("software adapter"));
    }
}

#[test]
fn a_size_out_of_reach_is_left_out_and_said_to_be() {
    let ran = queens("bench --sizes 30 --device cpu --time-limit 1s");
    ran.refuses(4, "the textbook counter is left out from N=30");
}

#[test]
fn bad_options_are_refused_before_anything_is_timed() {
    for sizes in ["0", "33", "9..8", "8..", "many"] {
        queens(&format!("bench --sizes {sizes}")).refuses(2, "sizes are from 1 to 32");
    }
    queens("bench --runs 0").refuses(2, "--runs");
    queens("bench --rule kings").refuses(2, "nothing to compare");
    queens("bench --device cpu --rule linkedin --method split").refuses(2, "split is for the classic rule");
    queens("bench --device cpu --sizes 8..12 --depth 9").refuses(2, "the depth is from 0");
    queens("bench --device no-such-card").refuses(5, "no device fits");
}
