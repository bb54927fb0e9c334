//! Counts, through the library and the command line, on every engine.
//!
//! The published numbers are from The On-Line Encyclopedia of Integer Sequences (oeis.org), each list from N = 1.

use std::collections::HashMap;
use std::process::Command;

use queens::{Board, Cell, Count, Counter, DeviceChoice, DeviceKind, Method, Options, Rule, Stop};
use serde_json::{Value, json};

use crate::common::oracle::Problem;
use crate::common::{Run, command, queens, run, setting};

/// A000170.
pub const CLASSIC: [u128; 16] =
    [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512];
/// A051906.
const TOROIDAL: [u128; 13] = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524];
/// A051223.
const SUPER: [u128; 14] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876, 5180];
/// A002562.
const DISTINCT: [u128; 14] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752];
/// A002464.
#[rustfmt::skip]
pub const LINKEDIN: [u128; 16] = [
    1, 0, 0, 2, 14, 90, 646, 5242, 47622, 479306, 5296790, 63779034, 831283558, 11661506218, 175203184374,
    2806878055610,
];
const LINKEDIN_22: &str = "151436547414562736234";
const LINKEDIN_32: &str = "35537496393064930638101703032280634";
/// A201513.
#[rustfmt::skip]
const KINGS: [u128; 14] = [
    1, 0, 8, 79, 1974, 62266, 2484382, 119138166, 6655170642, 423677826986, 30242576462856, 2390359529372724,
    207127434998494421, 19516867860507198208,
];
/// A059963, row 12.
const FIRST_ROW_12: &str = "500 806 1165 1359 1631 1639 1639 1631 1359 1165 806 500";

const ENGINES: [DeviceChoice; 2] = [DeviceChoice::Cpu, DeviceChoice::Software];

fn counter(device: &DeviceChoice, method: Method, depth: Option<usize>) -> Counter {
    let mut options = Options::default();
    (options.devices, options.method, options.depth) = (vec![device.clone()], method, depth);
    Counter::new(options)
}

#[track_caller]
fn count(counter: &Counter, board: &Board) -> u128 {
    counter.count(board, &Stop::new(), drop).unwrap().count.unwrap().to_u128().unwrap()
}

#[track_caller]
fn objects(run: &Run) -> Vec<Value> {
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Counts every size of a published list in one process, and returns the last report.
#[track_caller]
fn check_sizes(options: &str, backend: &str, published: &[u128]) -> Value {
    let sizes = (1..=published.len()).map(|size| size.to_string());
    let counted =
        run(command(&format!("count --json {options}")).args(sizes).env("WGPU_BACKEND", backend), "");
    assert_eq!(counted.status, 0, "{options}: {}", counted.err);
    let mut reports = objects(&counted);
    let counts: Vec<u128> = reports.iter().map(|it| it["count"].as_str().unwrap().parse().unwrap()).collect();
    assert_eq!(counts, published, "{options}");
    reports.pop().unwrap()
}

/// Returns the device that did the work.
fn check_published(device: &str, backend: &str) -> Value {
    let jobs = [
        ("linkedin", "backtrack", &LINKEDIN[..]),
        ("classic", "backtrack", &CLASSIC[..13]),
        ("classic", "split", &CLASSIC[..14]),
    ];
    let [.., device] = jobs.map(|(rule, method, published)| {
        let options = format!("--rule {rule} --method {method} --device {device}");
        let report = check_sizes(&options, backend, published);
        assert_eq!(report["method"], method);
        assert_ne!(report["nodes"], "0", "the plan leaves the engine real work");
        report["device"].clone()
    });
    device
}

#[test]
fn the_cpu_gives_the_published_counts_without_loading_a_driver() {
    assert_eq!(check_published("cpu", "none")["kind"], "cpu");
}

#[test]
fn the_shaders_give_the_published_counts_on_vulkan() {
    let device = check_published("software", "vulkan");
    assert_eq!([&device["kind"], &device["backend"]], ["software", "vulkan"]);
}

#[test]
fn the_shaders_give_the_published_counts_on_gl() {
    let device = check_published("software", "gl");
    assert_eq!([&device["kind"], &device["backend"]], ["software", "gl"]);
}

#[test]
fn the_formula_gives_the_published_counts_and_serves_boards_too_large_to_search() {
    assert_eq!(check_sizes("--method formula", "vulkan", &LINKEDIN)["method"], "formula");
    queens("count 22 --method formula").prints(LINKEDIN_22);
    queens("count 32").prints(LINKEDIN_32);
    queens("count 32 --device cpu").prints(LINKEDIN_32);
}

#[test]
fn kings_give_the_published_counts_on_any_number_of_threads() {
    for threads in [1, 3] {
        check_sizes(&format!("--rule kings --threads {threads}"), "none", &KINGS);
    }
}

#[test]
fn distinct_solutions_are_the_published_ones() {
    check_sizes("--rule classic --distinct", "vulkan", &DISTINCT);
    queens("count 9 --rule classic --distinct --device software").prints(DISTINCT[8]);
}

#[test]
fn every_depth_gives_one_count() {
    let text = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/boards/linkedin-9.txt")).unwrap();
    let puzzle = queens::read_boards("puzzle", &text, Rule::Linkedin).remove(0).board.unwrap();
    let empty = |rule| Board::new(9, rule).unwrap();
    let boards = [(empty(Rule::Linkedin), LINKEDIN[8]), (empty(Rule::Classic), CLASSIC[8]), (puzzle, 1)];
    for (device, depth) in ENGINES.iter().flat_map(|device| (0..=9).map(move |depth| (device, depth))) {
        let counter = counter(device, Method::Auto, Some(depth));
        for (board, expected) in &boards {
            let report = counter.count(board, &Stop::new(), drop).unwrap();
            assert_eq!((report.count, report.depth), (Some((*expected).into()), Some(depth)), "{device}");
        }
    }
}

fn random_problem(rng: &mut fastrand::Rng, largest_classic: usize) -> Problem {
    let (rule, largest) = [(Rule::Linkedin, 8), (Rule::Classic, largest_classic)][rng.usize(..2)];
    // The smallest boards are few, and most have no solution.
    let size = rng.usize(1..=largest).max(rng.usize(1..=largest));
    let with_regions = rng.u8(..3) == 0;
    Problem::random(rng, size, rule, with_regions)
}

#[test]
fn every_method_and_engine_agrees_with_the_oracle() {
    let ways = [(Method::Backtrack, None), (Method::Backtrack, Some(1)), (Method::Split, None)];
    let counters =
        ENGINES.map(|device| ways.map(|(method, depth)| (method, counter(&device, method, depth))));
    let mut rng = fastrand::Rng::with_seed(setting("QUEENS_SEED", 1));
    for _ in 0..setting("QUEENS_PROBLEMS", 100) {
        let problem = random_problem(&mut rng, 10);
        let (board, expected) = (problem.board(), problem.solutions().len() as u128);
        let can_split = problem.rule == Rule::Classic && problem.regions.is_none();
        for (_, counter) in
            counters.iter().flatten().filter(|(method, _)| can_split || *method != Method::Split)
        {
            assert_eq!(count(counter, &board), expected, "{counter:?} on {problem:?}");
        }
    }
}

#[test]
fn toroidal_queens_and_superqueens_give_the_published_counts() {
    for (rule, published) in [(Rule::Toroidal, &TOROIDAL[..]), (Rule::Super, &SUPER[..])] {
        check_sizes(&format!("--rule {rule} --device cpu"), "none", published);
        let board = Board::new(13, rule).unwrap();
        assert_eq!(count(&counter(&DeviceChoice::Software, Method::Auto, None), &board), published[12]);
        for depth in 0..=13 {
            assert_eq!(count(&counter(&DeviceChoice::Cpu, Method::Auto, Some(depth)), &board), published[12]);
        }
        queens(&format!("count 13 --rule {rule} --method split")).refuses(2, "split is for the classic rule");
    }
}

#[test]
fn toroidal_queens_and_superqueens_agree_with_the_oracle_in_all_and_on_each_cell() {
    let [on_cpu, on_shaders] = ENGINES.map(|device| counter(&device, Method::Auto, Some(2)));
    let mut rng = fastrand::Rng::with_seed(setting("QUEENS_SEED", 3));
    for (rule, size) in [(Rule::Toroidal, 7), (Rule::Super, 10)] {
        let empty = || Problem::empty(size, rule);
        let known = empty().solutions();
        let mut problems = vec![empty()];
        for solution in known.iter().take(4) {
            problems.extend([empty().varied(&mut rng, false), empty().planted(&mut rng, solution)]);
        }
        for problem in problems {
            let (board, solutions) = (problem.board(), problem.solutions());
            assert_eq!(count(&on_shaders, &board), solutions.len() as u128, "{problem:?}");
            let through =
                |cell: Cell| solutions.iter().filter(|it| it.contains(&(cell.row, cell.column))).count();
            let expected: Vec<Count> = board.cells().map(|cell| (through(cell) as u128).into()).collect();
            assert_eq!(on_cpu.count_per_cell(&board, &Stop::new(), drop).unwrap().0, expected, "{problem:?}");
        }
    }
}

#[test]
fn the_count_of_each_cell_agrees_with_the_oracle() {
    let counters = [Counter::default(), counter(&DeviceChoice::Cpu, Method::Backtrack, None)];
    let mut rng = fastrand::Rng::with_seed(setting("QUEENS_SEED", 2));
    for round in 0..setting("QUEENS_PROBLEMS", 100) / 2 {
        let problem = match round % 5 {
            0 => Problem::random(&mut rng, 1 + round as usize / 5 % 5, Rule::Kings, false),
            _ => random_problem(&mut rng, 8),
        };
        let (solutions, size) = (problem.solutions(), problem.size);
        let mut expected = vec![0; size * size];
        solutions.iter().flatten().for_each(|(row, column)| expected[row * size + column] += 1);
        let expected: Vec<Count> = expected.into_iter().map(Count::from).collect();
        for counter in &counters[..if problem.rule == Rule::Kings { 1 } else { 2 }] {
            let (cells, report) = counter.count_per_cell(&problem.board(), &Stop::new(), drop).unwrap();
            assert_eq!(cells, expected, "{counter:?} on {problem:?}");
            assert_eq!(report.count, Some((solutions.len() as u128).into()));
        }
    }
}

#[test]
fn the_first_row_of_the_count_of_each_cell_is_the_published_one() {
    for device in ENGINES {
        let counted = queens(&format!("count 12 --rule classic --per-cell --device {device}"));
        let rows: Vec<&str> = counted.out.lines().collect();
        assert_eq!((rows.len(), counted.status), (12, 0), "{}", counted.err);
        assert_eq!(rows[0], FIRST_ROW_12.replace(' ', "\t"));
    }
}

#[test]
fn the_count_of_each_cell_keeps_to_the_method_and_draws_a_heat_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("heat.svg");
    let counted = run(command("count 4 --per-cell --json --method backtrack --picture").arg(&path), "");
    let report = &objects(&counted)[0];
    assert_eq!([&report["method"], &report["count"]], ["backtrack", "2"]);
    assert_eq!(report["per_cell"][0], json!(["0", "1", "1", "0"]));
    assert!(std::fs::read_to_string(path).unwrap().contains("<svg"));
}

/// The LinkedIn rule on 32 rows with every queen within `reach` of the diagonal, by the columns used so far.
fn count_of_band(reach: usize) -> u128 {
    let mut ways = HashMap::from([((0u32, usize::MAX), 1u128)]);
    for row in 0..32usize {
        let mut next = HashMap::new();
        for ((used, last), ways) in ways {
            for column in row.saturating_sub(reach)..=(row + reach).min(31) {
                let now = used | 1 << column;
                let leaves_a_gap = row >= reach && now >> (row - reach) & 1 == 0;
                if now != used && column.abs_diff(last) > 1 && !leaves_a_gap {
                    *next.entry((now, column)).or_default() += ways;
                }
            }
        }
        ways = next;
    }
    ways.values().sum()
}

#[test]
fn subtotals_and_counts_pass_64_bits_on_a_board_of_32_columns() {
    const REACH: usize = 7;
    let (mut board, expected) = (Board::new(32, Rule::Linkedin).unwrap(), count_of_band(REACH));
    for cell in board.cells().filter(|cell| cell.row.abs_diff(cell.column) > REACH) {
        board.block(cell).unwrap();
    }
    for device in ENGINES {
        let report = counter(&device, Method::Auto, None).count(&board, &Stop::new(), drop).unwrap();
        assert_eq!(report.count, Some(expected.into()), "{device}");
        assert!(expected / u128::from(report.units) > 1 << 64 && report.nodes > 0, "{report:?}");
    }
}

#[test]
fn given_queens_on_a_board_of_32_columns_leave_what_the_oracle_finds() {
    let columns = (1..32).step_by(2).chain([2, 0]).chain((6..32).step_by(2)).chain([4]);
    let solution: Vec<(usize, usize)> = columns.enumerate().collect();
    for (rule, free_rows) in [(Rule::Classic, 9), (Rule::Linkedin, 3)] {
        // The queens of the last rows and columns are taken away, so that the search uses the highest bits.
        let is_free = |&(row, column): &(usize, usize)| row.max(column) + free_rows >= 32;
        let given = solution.iter().copied().filter(|square| !is_free(square));
        let given = Problem { given: given.collect(), ..Problem::empty(32, rule) };
        let is_attacked = |&square: &_| given.given.iter().any(|&it| it != square && given.clash(it, square));
        let squares = given.board().cells().map(|Cell { row, column }| (row, column));
        let blocked = Problem { blocked: squares.filter(is_attacked).collect(), ..Problem::empty(32, rule) };
        let expected = blocked.solutions().len() as u128;
        assert!(expected > 1, "{rule}");
        for counter in ENGINES.map(|device| counter(&device, Method::Auto, None)) {
            assert_eq!(
                [&given, &blocked].map(|it| count(&counter, &it.board())),
                [expected; 2],
                "{counter:?}"
            );
        }
    }
}

#[test]
fn counts_survive_the_software_adapters_loop_limit() {
    queens("count 14 --rule classic --depth 2 --device software").prints(CLASSIC[13]);
}

#[test]
fn the_sample_boards_have_their_known_counts() {
    let known =
        include_str!("../boards/expected.tsv").lines().skip(1).map(|line| line.split_once('\t').unwrap());
    let (paths, lines): (Vec<String>, Vec<String>) = known
        .map(|(name, count)| {
            (format!("tests/boards/{name}.txt"), format!("tests/boards/{name}.txt\t{count}"))
        })
        .unzip();
    for device in ["auto", "software"] {
        queens(&format!("count {} --device {device}", paths.join(" "))).prints(lines.join("\n"));
    }
}

#[test]
fn a_bad_board_among_several_spoils_only_the_status() {
    let counted = queens("count 5 no-such-file 6");
    assert_eq!((counted.out.as_str(), counted.status), ("5\t14\n6\t90", 2));
    let reports = objects(&queens("count 5 no-such-file --json"));
    assert_eq!([&reports[0]["count"], &reports[1]["name"]], ["14", "no-such-file"]);
    assert!(reports[1]["error"].is_string());
    assert_eq!(queens("count no-such-file 20 5 --max-memory 1MiB").status, 5);
}

#[test]
fn json_has_every_key_of_the_contract() {
    let report = objects(&queens("count 10 --depth 3 --device software --json")).remove(0);
    let expected = json!({
        "name": "10", "size": 10, "rule": "linkedin", "count": "479306", "complete": true, "method": "backtrack",
        "depth": 3,
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&report[key], value, "{key}"));
    assert!(["name", "backend", "kind"].iter().all(|key| report["device"][key].is_string()));
    assert!(report["nodes"].is_string() && report["seconds"].is_number());
}

#[test]
fn standard_error_names_the_rule_the_method_and_the_device() {
    let told = |line: &str| queens(line).prints(LINKEDIN[7]).err.clone();
    let heading = told("count 8 --device software");
    let parts = ["rule linkedin", "--rule classic", "method backtrack", "software adapter"];
    assert!(parts.iter().all(|part| heading.contains(part)) && !heading.contains('\n'), "{heading}");
    assert!(!told("count 8 --rule linkedin").contains("classic"));
    assert_eq!(told("count 8 --quiet"), "");
    let stats = told("count 8 --stats");
    assert!(["plan: ", "nodes/s", "lane use", "time: "].iter().all(|part| stats.contains(part)), "{stats}");
}

#[test]
fn a_count_that_runs_out_of_time_never_stands_bare() {
    let jobs = [
        "24 --rule classic",
        "24 --rule classic --device software",
        "24 --rule classic --depth 1",
        "24 --rule classic --distinct",
        "20 --rule classic --per-cell",
        "23 --method backtrack",
        "26 --rule kings",
    ];
    for job in jobs {
        let stopped = queens(&format!("count {job} --time-limit 100ms"));
        let is_bound = |field: &str| field.starts_with("at least ");
        assert!(
            stopped.status == 4 && stopped.out.split(['\t', '\n']).all(is_bound),
            "{job}: {}",
            stopped.err
        );
    }
    let report = objects(&queens("count 24 --rule classic --time-limit 100ms --json")).remove(0);
    assert!(report["complete"] == false && report["at_least"].is_string() && report.get("count").is_none());
}

#[test]
fn a_closed_pipe_ends_the_count_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command("count 4 5 6 --quiet").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

fn without_driver(line: &str) -> Command {
    let mut command = command(line);
    command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "/nonexistent")));
    command.env("WGPU_BACKEND", "vulkan");
    command
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_auto_counts_on_the_cpu_and_gpu_fails_with_the_same_advice() {
    const ADVICE: &str = "libvulkan1";
    assert!(run(&mut without_driver("count 8"), "").prints(LINKEDIN[7]).err.contains(ADVICE));
    for line in ["count 8 --device gpu", "count 2 --device gpu", "count 8 --method formula --device software"]
    {
        run(&mut without_driver(line), "").refuses(5, ADVICE);
    }
    let listed = run(&mut without_driver("devices"), "");
    assert!(listed.out.lines().count() == 1 && listed.err.contains(ADVICE), "{}", listed.err);
}

#[test]
fn a_listed_device_can_be_named_by_its_index() {
    let devices = queens::devices().unwrap();
    assert_eq!(devices.last().unwrap().kind, DeviceKind::Cpu);
    let listed = objects(&queens("devices --json"));
    let software = listed.iter().find(|device| device["kind"] == "software").expect("a software adapter");
    let report = objects(&queens(&format!("count 6 --json --device {}", software["index"]))).remove(0);
    assert_eq!([&report["count"], &report["device"]["name"]], [&json!("90"), &software["name"]]);
    assert_eq!(listed.len(), devices.len());
}

#[test]
fn bad_input_gets_one_clear_line() {
    let refusals = [
        ("0", "", 2, "from 1 to 32"),
        ("33", "", 2, "from 1 to 32"),
        ("-", "AABB\nAABB\nCCD\nCCDD\n", 2, "3"),
        ("-", "AABB\nAABB\nCCCC\nCCCC\n", 2, "regions"),
        ("-", "\0\x01\x02\x7f\0\0\x03", 2, "text"),
        ("no-such-file", "", 2, "no-such-file"),
        ("8 --queen 9,1", "", 2, "off the 8×8 board"),
        ("8 --queen 1,1 --queen 2,2", "", 2, "touch"),
        ("8 --depth 9", "", 2, "not 9"),
        ("8 --threads 0", "", 2, "not 0"),
        ("8 --method split", "", 2, "classic rule"),
        ("tests/boards/apl-8.txt --rule classic --method split", "", 2, "without regions"),
        ("8 --rule classic --method split --depth 2", "", 2, "for backtrack"),
        ("8 --rule classic --method formula", "", 2, "linkedin rule"),
        ("8 --method formula --verify", "", 2, "no units"),
        ("8 --distinct", "", 2, "classic rule"),
        ("8 --rule kings --device software", "", 2, "CPU alone"),
        ("8 --rule kings --verify", "", 2, "no units"),
        ("tests/boards/apl-8.txt --rule kings", "", 2, "regions"),
        ("8 --device no-such-card", "", 5, "no-such-card"),
        ("20 --max-memory 1MiB", "", 5, "the cap is 1.0 MiB"),
        ("20 --rule kings --max-memory 1KiB", "", 5, "the cap is 1.0 KiB"),
        ("24 --rule classic --max-memory 100KiB", "", 5, "--max-memory"),
        ("32 --method backtrack --max-memory 2GiB", "", 5, "the plan needs at least"),
    ];
    for (line, input, status, cause) in refusals {
        let refused = run(&mut command(&format!("count --quiet {line}")), input);
        refused.refuses(status, cause);
        assert_eq!(refused.err.lines().count(), 1, "{line}: {}", refused.err);
    }
}

#[test]
fn an_option_that_does_not_parse_is_named() {
    for option in
        ["--max-memory=lots", "--verify=0%", "--verify=101%", "--shard=0/3", "--device=0", "--method=x"]
    {
        queens(&format!("count 8 {option}")).refuses(2, option.split_once('=').unwrap().0);
    }
    queens("count 8 --shard 1/3").refuses(2, "--journal");
}

#[test]
fn an_estimate_has_a_range_around_its_time_for_every_way_of_counting() {
    for job in ["12 --rule classic", "12 --device software", "32", "12 --rule kings", "32 --rule classic"] {
        let estimate = objects(&queens(&format!("estimate {job} --json"))).remove(0);
        let number = |pointer: &str| estimate.pointer(pointer).unwrap().as_f64().unwrap();
        assert!(["/seconds_range/0", "/seconds", "/seconds_range/1"].map(number).is_sorted(), "{estimate}");
        assert!(number("/bytes_range/0") <= number("/bytes_range/1"), "{estimate}");
        assert_eq!(number("/seconds") > 1e6, job == "32 --rule classic", "{estimate}");
    }
    assert!(queens("estimate 10").out.starts_with("time: about "));
}

fn commands() -> Vec<String> {
    let help = queens("--help").out;
    let lines =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(String::from).collect();
    assert!(names.len() > 10, "{help}");
    names
}

#[test]
fn each_commands_help_fits_a_screen_and_ends_with_examples() {
    for name in commands() {
        let help = queens(&format!("{name} --help")).out;
        assert!(help.lines().count() <= 50, "{help}");
        let last = help.rsplit("\n\n").next().unwrap();
        assert!(last.starts_with("Examples:") && last.contains(&format!("queens {name}")), "{help}");
    }
}

#[test]
fn the_manual_and_the_completions_cover_every_command() {
    let manual = queens("man").out;
    assert!(manual.contains(".TH queens 1") && manual.contains(r"\-\-per\-cell"));
    let scripts = ["bash", "zsh", "fish"].map(|shell| queens(&format!("completions {shell}")).out);
    for name in commands() {
        assert!(manual.contains(&format!(".SH \"QUEENS {}\"", name.to_uppercase())), "{name}");
        assert!(scripts.iter().all(|script| script.contains(&name)), "{name}");
    }
    run(Command::new("bash").arg("-n"), &scripts[0]).prints("");
}
