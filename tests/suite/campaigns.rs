//! A count on machines that come and go: skipping, verifying, its progress and its report.

use std::fs;

use queens::{Board, Counter, Options, Rule, Shard, Stop};
use serde_json::{Value, json};

use crate::common::{Run, queens};
use crate::counting::CLASSIC;
use crate::journals::{
    JOB, Site, TOTAL, falsified, in_project, python, records, resealed, shard, without_lines,
};

/// `JOB` has 7 units.
const BOARD: &str = "9 --rule classic";

#[track_caller]
fn object(run: Run) -> Value {
    serde_json::from_str(&run.out).expect(&run.err)
}

fn units(site: &Site, journal: &str) -> Vec<u32> {
    let mut units: Vec<u32> = records(&site.read(journal)).into_iter().map(|(unit, _)| unit).collect();
    units.sort_unstable();
    units
}

/// The units that are done, and those that are verified.
fn standing(site: &Site, journals: &str) -> [Value; 2] {
    let merged = object(site.queens(&format!("merge {journals} --json")));
    ["units_done", "units_verified"].map(|key| merged[key].clone())
}

#[test]
fn skip_counts_only_what_the_journals_at_any_depth_lack() {
    let site = Site::new();
    let held =
        shard(&site, &format!("{BOARD} --depth 3"), 1, 3) + shard(&site, &format!("{BOARD} --depth 3"), 2, 6);
    fs::create_dir(site.path("deep")).unwrap();
    fs::rename(site.path("2of6.journal"), site.path("deep/2of6.journal")).unwrap();
    let skipping = |rest: &str| site.queens(&format!("count {BOARD} --skip . {rest}"));
    let half = object(skipping("--shard 1/2 --journal a.journal --json"));
    assert!(half.get("count").is_none() && half["depth"] == 3, "{half}");
    let half: u128 = half["subtotal"].as_str().unwrap().parse().unwrap();
    for _again in 0..2 {
        skipping("--journal b.journal").prints(format!("part: {}", TOTAL - held - half));
    }
    assert_eq!([units(&site, "a.journal"), units(&site, "b.journal")], [vec![3, 5], vec![6]]);
    assert_eq!(site.queens("merge .").status, 4);
    site.queens("merge . --recursive").prints(TOTAL);
}

#[test]
fn a_count_that_skips_is_a_part_even_with_nothing_to_skip() {
    let site = Site::new();
    let counted = object(site.queens(&format!("{JOB} --skip . --json")));
    assert!(counted["subtotal"] == TOTAL.to_string() && counted.get("count").is_none(), "{counted}");
}

#[test]
fn skip_refuses_what_is_not_of_its_count() {
    let site = Site::with_finished_job();
    site.queens("count 8 --skip j").refuses(2, "--journal");
    site.queens("count 8 --skip j --journal new").refuses(2, "j: this is the journal of another problem");
    site.queens("count 8 --skip lost --journal new").refuses(2, "lost");
    assert!(!site.path("new").exists());
    site.queens(&format!("count {BOARD} --depth 1 --journal other")).prints(TOTAL);
    site.queens(&format!("{JOB} --skip other")).refuses(2, "another count");
    site.write("wrong", falsified(&site.read("j")).0);
    site.queens(&format!("{JOB} --skip wrong")).refuses(5, "disagree");
}

#[test]
fn only_the_whole_of_a_count_is_the_whole_count() {
    let (site, board) = (Site::with_finished_job(), Board::new(9, Rule::Classic).unwrap());
    let whole_count = |name: &str, shard: Option<Shard>, skip: &[&str]| {
        let mut options = Options::default();
        (options.journal, options.shard) = (Some(site.path(name)), shard);
        options.skip = skip.iter().map(|name| site.path(name)).collect();
        let report = Counter::new(options).count(&board, &Stop::new(), drop).unwrap();
        assert!(report.count.is_some());
        report.whole_count().cloned()
    };
    assert_eq!(whole_count("whole", None, &[]), Some(TOTAL.into()));
    assert_eq!(whole_count("shard", Shard::new(1, 2).ok(), &[]), None);
    assert_eq!(whole_count("part", None, &["j"]), None);
}

#[test]
fn a_shard_that_begins_beside_those_of_the_first_release_takes_their_plan() {
    let (site, job) = (Site::new(), "14 --rule classic");
    let released = fs::read_to_string(in_project("tests/journals/split-even.journal")).unwrap();
    let header = &released[..released.find("device ").unwrap()];
    site.write("1of3.journal", resealed(&header.replace("shard 1/1", "shard 1/3")));
    // These two come first by name, but are of other counts.
    site.queens("count 8 --shard 1/3 --journal 0.journal");
    site.queens(&format!("count {job} --shard 1/999999 --journal 00.journal"));
    for index in [2, 3, 1] {
        shard(&site, job, index, 3);
        assert!(site.read(&format!("{index}of3.journal")).starts_with("queens journal 1\n"));
    }
    site.queens("verify 1of3.journal 2of3.journal --journal check --share 1%");
    site.queens("merge 1of3.journal 2of3.journal 3of3.journal check").prints(CLASSIC[13]);
}

#[test]
fn verify_follows_a_count_as_it_grows_and_repeats_nothing() {
    let site = Site::new();
    shard(&site, &format!("{BOARD} --device cpu"), 1, 2);
    let verify = || site.queens("verify . --journal check.journal");
    verify().prints("verified 4 of 4 units");
    assert_eq!(standing(&site, "."), [4, 4]);
    shard(&site, &format!("{BOARD} --device software"), 2, 2);
    assert_eq!(standing(&site, "."), [7, 4]);
    for _again in 0..2 {
        verify().prints("verified 7 of 7 units");
        assert_eq!(units(&site, "check.journal"), [1, 2, 3, 4, 5, 6, 7]);
    }
    let check = site.read("check.journal");
    assert!(check.contains("device 1 scalar ") && check.contains("device 2 cpu "), "{check}");
    assert_eq!(standing(&site, "."), [7, 7]);
    python("docs/audit.py", &["1of2.journal", "check.journal"].map(|name| site.path(name))).prints(TOTAL);
}

#[test]
fn a_second_count_by_the_same_code_verifies_nothing() {
    let site = Site::with_finished_job();
    site.queens(&format!("count {BOARD} --device cpu --journal same")).prints(TOTAL);
    site.queens(&format!("count {BOARD} --device software --journal other")).prints(TOTAL);
    assert_eq!([standing(&site, "j same"), standing(&site, "j other")], [[7, 0], [7, 7]]);
}

#[test]
fn a_sample_is_drawn_from_each_device_and_says_what_it_shows() {
    let site = Site::new();
    shard(&site, &format!("{BOARD} --device software"), 4, 7);
    site.queens(&format!("count {BOARD} --device cpu --skip . --journal rest.journal"));
    let verify = |rest: &str| site.queens(&format!("verify . --share 30% {rest}"));
    for _again in 0..4 {
        let sampled = verify("--journal check");
        // Two good units leave a chance of 1 in 20 that 78% are wrong.
        let said = &sampled.prints("verified 3 of 7 units").err;
        assert!(said.contains("2 of its 6 units") && said.contains("gets 78% of its units wrong"), "{said}");
    }
    assert!(units(&site, "check").contains(&4));
    let sample = |seed: u64, name: &str| {
        verify(&format!("--seed {seed} --journal {name}{seed}"));
        units(&site, &format!("{name}{seed}"))
    };
    let [first, second] = ["a", "b"].map(|name| [1, 2, 3].map(|seed| sample(seed, name)));
    assert!(first == second && first.iter().any(|other| *other != first[0]), "{first:?} {second:?}");
}

#[test]
fn the_shards_of_a_verification_are_not_those_of_the_count() {
    let site = Site::with_finished_job();
    site.queens("verify j --journal a --shard 2/3").prints("verified 2 of 2 units");
    site.queens("verify j --journal b --shard 9/9").prints("verified 0 of 0 units");
    let merged = object(site.queens("merge a b j --json"));
    assert_eq!([&merged["shards"], &merged["units_verified"]], [1, 2]);
    site.queens("verify j --journal a").refuses(2, "shard 2/3");
}

#[test]
fn a_verification_that_is_stopped_is_unfinished() {
    let site = Site::with_finished_job();
    let stopped = site.queens("verify j --journal check --time-limit 1ns");
    assert_eq!((stopped.out.as_str(), stopped.status), ("verified 0 of 7 units", 4), "{}", stopped.err);
}

#[test]
fn a_count_and_a_verification_never_share_a_journal() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    site.write("copy", &journal);
    site.queens("verify j --journal j").refuses(2, "no other journal");
    site.queens("verify copy --journal j").refuses(2, "of a count, not of a verification");
    site.queens("verify j --journal check").prints("verified 7 of 7 units");
    site.queens(&format!("count {BOARD} --journal check")).refuses(2, "of a verification");
    assert_eq!(site.read("j"), journal);
}

#[test]
fn after_verify_finds_a_mismatch_there_is_no_total() {
    let site = Site::with_finished_job();
    let (wrong, unit) = falsified(&site.read("j"));
    site.write("j", wrong);
    for line in ["verify j --journal check", "verify j --journal check", "merge j check", "merge check j"] {
        site.queens(line).refuses(5, &format!("unit {unit} disagree"));
    }
}

#[test]
fn a_count_keeps_its_recounts_apart_from_its_records() {
    let site = Site::new();
    for _again in 0..3 {
        assert_eq!(object(site.queens(&format!("{JOB} --verify=50% --json")))["units_verified"], 4);
    }
    assert_eq!(object(site.queens(&format!("{JOB} --verify --json")))["units_verified"], 7);
    let (journal, audit) = (site.read("j"), || python("docs/audit.py", &[site.path("j")]));
    assert_eq!((records(&journal).len(), standing(&site, "j")), (7, [7, 7].map(Value::from)));
    audit().prints(TOTAL);
    site.write("j", without_lines(&journal, "3 "));
    assert_eq!(standing(&site, "j"), [6, 6]);
    audit().refuses(1, "missing");
    site.refuses(falsified(&journal).0, 5, "disagree");
    audit().refuses(1, "disagree");
}

#[test]
fn a_share_after_a_space_is_a_usage_error_and_a_size_is_a_board() {
    for line in ["count 8 --verify 1%", "count --verify 0.5 8", "merge lost --verify 10%"] {
        queens(line).refuses(2, "no space: --verify=");
    }
    queens("count --rule classic --verify 8").prints(CLASSIC[7]);
}

/// The journal with a record for each of these hours after noon on 2 January 1970, and no others.
fn at_hours(journal: &str, hours: &[f64]) -> String {
    let record = |((unit, subtotal), hour): (&(u32, u128), &f64)| {
        format!("{unit} {subtotal} 1 {} -\n", (36.0 + hour) * 3600.0)
    };
    let mut finished = records(journal);
    finished.sort_unstable();
    let head = journal.split_inclusive('\n').take_while(|line| !line.starts_with(char::is_numeric));
    resealed(&(head.collect::<String>() + &finished.iter().zip(hours).map(record).collect::<String>()))
}

#[test]
fn merge_tells_the_pace_of_the_last_hours_and_each_shard_and_device() {
    let site = Site::with_finished_job();
    site.write("j", at_hours(&site.read("j"), &[-20.0, 0.0, 0.5, 1.0]));
    shard(&site, BOARD, 8, 8);
    let merged = site.queens("merge j 8of8.journal");
    assert_eq!((merged.out.as_str(), merged.status), ("missing shards: 5-7", 4));
    let told = [
        "\nunits: 4 of 7 done (57.1%), 0 verified\n",
        "2.00 units an hour, so about 1.50 h left\n",
        "\nshard 4/8: 1 of 1 units, 0 verified, last record ",
        "\nshard 5/8: 0 of 1 units\n",
        "kernel walk: 4 units, 0 verified",
    ];
    assert!(told.iter().all(|part| merged.err.contains(part)), "{}", merged.err);
    assert_eq!(site.queens("merge j --quiet").err, "");
}

#[test]
fn the_report_has_what_one_publishes() {
    let site = Site::with_finished_job();
    let journal = at_hours(&site.read("j"), &[0.0, 0.25, 0.5, 0.75, 9.0, 9.25, 9.5]);
    site.write("j", resealed(&journal.replace(" walk ", " walk <b>|")));
    site.queens("verify j --journal check --share 25%").prints("verified 2 of 7 units");
    site.queens("merge j check --report report.md").prints(TOTAL);
    let report = site.read("report.md");
    let stated = [
        "there are **352** solutions. Up to rotation and reflection they are **46**.",
        "\n    method backtrack\n",
        r"| \<b\>\|",
        "| 7 | 1.25 | 1970-01-02T12:00:00Z to 1970-01-02T21:30:00Z |",
        "(cpu, scalar)",
        "| 2 of 7 | 77.6% of its units |",
        "352 + 16 + 2 × 0 must be divisible by 8",
        "set -- j check\n",
    ];
    assert!(stated.iter().all(|part| report.contains(part)), "{report}");
    let hash = "import hashlib, sys; print(hashlib.sha256(open(sys.argv[1], 'rb').read()).hexdigest())";
    let digest =
        crate::common::run(std::process::Command::new("python3").args(["-c", hash]).arg(site.path("j")), "");
    assert!(digest.out.len() == 64 && report.contains(&format!("{}  j\n", digest.out)), "{report}");
}

#[test]
fn a_report_is_only_of_a_finished_count_that_passes_its_checks() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    site.queens("merge j --report j").refuses(2, "overwrite");
    site.write("j", without_lines(&journal, "3 "));
    assert_eq!(site.queens("merge j --report report.md").status, 4);
    let (unit, subtotal) = records(&journal)[0];
    let off_by_two =
        journal.replace(&format!("\n{unit} {subtotal} "), &format!("\n{unit} {} ", subtotal + 2));
    site.write("j", resealed(&off_by_two));
    site.queens("merge j --report report.md").refuses(5, "does not fit the symmetric solutions");
    assert!(!site.path("report.md").exists());
    site.queens("count 6 --journal linkedin").prints(90);
    site.queens("merge linkedin --distinct").refuses(2, "classic rule");
    site.queens("merge linkedin --report report.md").prints(90);
    assert!(site.read("report.md").contains("No unit has been recounted"));
}

#[test]
fn json_marks_a_distinct_count() {
    let site = Site::new();
    site.queens("count 12 --rule classic --journal j").prints(CLASSIC[11]);
    for line in ["count 12 --rule classic", "merge j"] {
        let counted = object(site.queens(&format!("{line} --distinct --json")));
        let values = ["count", "distinct", "half_turn", "quarter_turn"].map(|key| counted[key].clone());
        assert_eq!(Value::from(values.to_vec()), json!(["1787", true, "80", "8"]));
        assert!(object(site.queens(&format!("{line} --json"))).get("distinct").is_none());
    }
}

#[test]
fn a_kernel_implies_split_and_is_named_in_the_output_and_the_journal() {
    let site = Site::new();
    for kernel in ["walk", "bulk"] {
        let job = format!("count 11 --rule classic --kernel {kernel} --journal {kernel} --json");
        let counted = object(site.queens(&job));
        assert_eq!([&counted["count"], &counted["method"], &counted["kernel"]], ["2680", "split", kernel]);
        assert!(site.read(kernel).contains(&format!("\ndevice 1 cpu {kernel} ")));
        assert_eq!(
            object(queens(&format!("estimate 11 --rule classic --kernel {kernel} --json")))["kernel"],
            kernel
        );
    }
    assert!(queens("count 11 --rule classic --kernel auto --stats").err.contains("placements/s"));
    queens("count 8 --kernel walk").refuses(2, "split is for the classic rule");
    queens("count 8 --rule classic --kernel walk --depth 2").refuses(2, "for backtrack");
    queens("count 8 --rule classic --kernel walk --method backtrack").refuses(2, "a kernel is for split");
    queens("count 8 --rule classic --kernel run").refuses(2, "auto, walk and bulk");
}

#[test]
fn the_librarys_errors_name_no_flag_and_the_programs_do() {
    let mut small = Options::default();
    small.max_memory = Some(1);
    let mut absent = Options::default();
    absent.devices = vec!["no-such-card".parse().unwrap()];
    for (options, flag) in [(small, "--max-memory=1"), (absent, "--device=no-such-card")] {
        let board = Board::new(9, Rule::Classic).unwrap();
        let error = Counter::new(options).count(&board, &Stop::new(), drop).unwrap_err().to_string();
        assert!(!error.contains("--"), "{error}");
        let name = flag.split_once('=').unwrap().0;
        queens(&format!("count {BOARD} {flag}")).refuses(5, &format!("{error} (see {name}"));
    }
}

#[test]
fn split_is_verified_by_the_other_kernel_on_the_chosen_device() {
    let (site, job) = (Site::new(), "12 --rule classic --device cpu");
    shard(&site, &format!("{job} --kernel walk"), 1, 2);
    shard(&site, &format!("{job} --kernel bulk"), 2, 2);
    for (index, other) in [(1, "bulk"), (2, "walk")] {
        site.queens(&format!("verify {index}of2.journal --journal check{index}.journal --device software"));
        assert!(site.read(&format!("check{index}.journal")).contains(&format!("\ndevice 1 shader {other} ")));
    }
    let merged = object(site.queens("merge . --json"));
    assert!(merged["count"] == "14200" && merged["units_verified"] == merged["units"], "{merged}");
}

#[test]
fn a_journal_of_format_1_tells_its_kernels_apart_too() {
    let site = Site::new();
    fs::copy(in_project("tests/journals/split-odd.journal"), site.path("j")).unwrap();
    site.queens("count 13 --rule classic --kernel bulk --device software --journal j").prints(CLASSIC[12]);
    let journal = site.read("j");
    assert!(journal.starts_with("queens journal 1\n") && journal.contains(", kernel bulk "), "{journal}");
    site.queens("verify j --journal check --device cpu").prints("verified 7 of 7 units");
    let check = site.read("check");
    assert!(check.contains("\ndevice 1 cpu bulk ") && check.contains("\ndevice 2 cpu walk "), "{check}");
}
