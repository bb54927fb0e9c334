//! `queens bench`.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Run, command, queens, run};

fn rows(line: &str) -> Vec<Value> {
    let ran = queens(&format!("bench --json {line}"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn summary(row: &Value) -> String {
    let counter = if row["kernel"].is_null() { &row["method"] } else { &row["kernel"] };
    let fields = [&row["size"], &row["device"]["kind"], counter, &row["count"]];
    fields.map(|field| field.to_string().replace('"', "")).join(" ")
}

#[test]
fn every_device_and_method_runs_beside_the_textbook_counter() {
    let rows = rows("--sizes 9..10 --runs 2");
    let summaries: Vec<String> = rows.iter().map(summary).collect();
    for counter in [
        "cpu textbook",
        "cpu backtrack",
        "cpu walk",
        "cpu bulk",
        "software backtrack",
        "software walk",
        "software bulk",
    ] {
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
        let rate = if row["method"] == "split" { "placements_per_second" } else { "nodes_per_second" };
        assert!(number(&row[rate]) > 0.0 && row["device"]["driver"] != "", "{row}");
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
fn the_torus_and_superqueens_run_beside_their_textbook_counters() {
    for (rule, count) in [("toroidal", 88), ("super", 44)] {
        let rows = rows(&format!("--rule {rule} --sizes 11 --runs 1 --device cpu"));
        let expected = ["textbook", "backtrack"].map(|method| format!("11 cpu {method} {count}"));
        assert_eq!(rows.iter().map(summary).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn one_run_saves_both_forms_with_their_origin_and_they_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let bench = |line: &str| run(command(line).current_dir(&folder), "");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let line = "bench --sizes 7..8 --device cpu --method backtrack --markdown --output a.json --output a.md";
    bench(line).prints(read("a.md").trim_end());
    for fact in ["- date: 2", "- system: ", &format!("- command: queens {line}\n")] {
        assert!(read("a.md").contains(fact), "{}", read("a.md"));
    }
    bench("bench --from a.json --markdown").prints(read("a.md").trim_end().replacen(
        ":\n",
        ", from a.json:\n",
        1,
    ));
    assert_eq!(bench("bench --sizes 7 --device cpu --output no/a.md").status, 5);
}

/// One result as the first release printed it.
fn saved_result() -> Value {
    json!({
        "size": 8, "rule": "classic", "count": "92", "method": "split",
        "device": { "name": "Card <b>|", "backend": "vulkan", "kind": "gpu", "driver": "1", "address": null },
        "threads": null, "depth": null, "runs": 3, "seconds": 0.5, "seconds_range": [0.4, 0.6],
        "start_up_seconds": 0.1, "plan_seconds": 0.1, "engine_seconds": 0.4,
        "nodes": "100", "nodes_per_second": 250.0, "speed_up": null, "speed_up_over_cpu": null,
    })
}

/// Shows `other.json` with these bytes after `one.json` with the saved result, and returns the chart too.
fn shown_with(other: impl AsRef<[u8]>) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("one.json"), saved_result().to_string()).unwrap();
    fs::write(folder.path().join("other.json"), other).unwrap();
    let mut bench = command("bench --from one.json other.json --markdown --picture chart.svg");
    let ran = run(bench.current_dir(&folder), "");
    (ran, fs::read_to_string(folder.path().join("chart.svg")).unwrap_or_default())
}

#[test]
fn saved_results_are_charted_together_however_they_were_saved() {
    let result = saved_result();
    let (plain, chart) = shown_with(result.to_string());
    assert!(
        ["one.json: split on Card &lt;b", "other.json: split on"].iter().all(|it| chart.contains(it)),
        "{chart}"
    );
    assert!(plain.out.contains(r"Card \<b\>\|"), "{}", plain.out);
    let wide: Vec<u8> = format!("\u{feff}{result}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, format!("\u{feff}{result:#}").into(), format!("[{result}]").into()] {
        shown_with(bytes).0.prints(&plain.out);
    }
    assert!(shown_with(format!("{result}\n{result}\n")).1.contains("other.json:2: split"));
}

#[test]
fn bad_saved_results_are_refused_with_their_place() {
    let result = saved_result().to_string();
    for (text, cause) in [
        (" \n".to_owned(), "other.json: it holds no results"),
        ("| N | device |".to_owned(), "not what `bench --json` prints"),
        (format!("{result}\n{}", &result[..40]), "at line 2 column 40"),
        (format!("{result} 7"), "other.json: result 2: invalid type"),
        (result.replace(r#""runs":3,"#, ""), "result 1: missing field `runs`"),
        (result.replace(r#""size":8"#, r#""size":33"#), "`size` must be from 1 to 32"),
        (result.replace("classic", "rooks"), "`rule` is wrong"),
        (result.replace("0.5", "null"), "result 1: seconds: invalid type"),
        (result.replace("0.5", "-1"), "`seconds` must be above 0"),
        (result.replace("0.5", "5"), "within `seconds_range`"),
        (result.replace("gpu", "GPU"), "`kind`"),
        (result.replace("92", "9 2"), "`count`"),
        (result.replace("92", "93"), "disagree: one.json has 92, and other.json has 93"),
        (" ".repeat(1 << 20) + &result, "at most 1 MiB"),
    ] {
        let (ran, chart) = shown_with(text);
        ran.refuses(2, cause);
        assert_eq!(chart, "");
    }
    queens("bench --from no-such.json").refuses(2, "no-such.json");
    queens("bench --from a.json --sizes 8").refuses(2, "--sizes");
}

#[test]
fn tables_and_pictures_mark_the_software_adapter() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("times.svg");
    for (form, row) in [("", "8  software  split, walk"), ("--markdown", "| 8 | software | split, walk ")] {
        let line = format!("bench --sizes 8 --device software --kernel walk {form} --picture");
        let ran = run(command(&line).arg(&picture), "");
        assert!(ran.out.contains(row) && ran.out.contains("says nothing of a GPU's speed"), "{}", ran.out);
        assert!(fs::read_to_string(&picture).unwrap().contains("software adapter"));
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
    queens("bench --output times.txt").refuses(2, ".json or .md");
    queens("bench --device cpu --rule linkedin --kernel bulk").refuses(2, "classic rule");
    queens("bench --runs 0").refuses(2, "--runs");
    queens("bench --rule kings").refuses(2, "nothing to compare");
    queens("bench --device cpu --rule linkedin --method split").refuses(2, "split is for the classic rule");
    queens("bench --device cpu --sizes 8..12 --depth 9").refuses(2, "the depth is from 0");
    queens("bench --device no-such-card").refuses(5, "no device fits");
}
