//! Journals, shards, merging and verification: no work is lost, and no wrong number is trusted.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use queens::{Board, Count, Counter, DeviceChoice, Error, ErrorKind, Method, Options, Rule, Stop};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::oracle::Problem;
use crate::common::{Run, command, run, setting};
use crate::counting::{CLASSIC, LINKEDIN};

pub const JOB: &str = "count 9 --rule classic --device cpu --journal j";
pub const TOTAL: u128 = CLASSIC[8];
/// It finishes units at once, and the whole in no test's time.
pub const ENDLESS: &str = "count 22 --rule classic --device cpu --threads 1 --journal j";

/// A folder in which commands run. The journal is `j` unless a test has several.
pub struct Site(TempDir);

impl Site {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_finished_job() -> Self {
        let site = Self::new();
        site.queens(JOB).prints(TOTAL);
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.current_dir(&self.0);
        command
    }

    pub fn queens(&self, line: &str) -> Run {
        run(&mut self.command(line), "")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Waits until `j` has more records than now.
    fn await_records(&self) {
        let (started, before) = (Instant::now(), records(&self.read("j")).len());
        while records(&self.read("j")).len() <= before {
            assert!(started.elapsed() < Duration::from_secs(600), "the journal does not grow");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Does `JOB` through the library, which is quick enough to try every byte.
    fn resume(&self) -> Result<Option<Count>, Error> {
        let board = Board::new(9, Rule::Classic).unwrap();
        Ok(journalling(self.path("j"), Method::Auto).count(&board, &Stop::new(), drop)?.count)
    }

    /// Both `count` and `merge` refuse a journal with this text, and leave it as it is.
    #[track_caller]
    pub fn refuses(&self, text: impl AsRef<[u8]>, status: i32, cause: &str) {
        self.write("j", &text);
        self.queens(JOB).refuses(status, cause);
        self.queens("merge j").refuses(status, cause);
        assert_eq!(fs::read(self.path("j")).unwrap(), text.as_ref());
    }
}

/// A process that does not outlive a failed test.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn end(&mut self) -> (Option<i32>, String) {
        let out = std::io::read_to_string(self.0.stdout.take().unwrap()).unwrap();
        (self.0.wait().unwrap().code(), out.trim_end().to_owned())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn journalling(path: PathBuf, method: Method) -> Counter {
    let mut options = Options::default();
    (options.journal, options.method, options.devices) = (Some(path), method, vec![DeviceChoice::Cpu]);
    Counter::new(options)
}

/// The unit and the subtotal of each record.
pub fn records(journal: &str) -> Vec<(u32, u128)> {
    let record = |line: &str| {
        let mut words = line.split(' ');
        Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
    };
    journal.lines().filter_map(record).collect()
}

/// The journal with every checksum made good, as after a fault that came before the checksum.
pub fn resealed(journal: &str) -> String {
    let (header, rest) = journal.split_once("checksum ").unwrap();
    let seal = |line: &str| {
        let text = line.rsplit_once(' ').unwrap().0;
        format!("{text} {:08x}\n", crc32fast::hash(format!("{header}{text}").as_bytes()))
    };
    let lines: String = rest.lines().skip(1).map(seal).collect();
    format!("{header}checksum {:08x}\n{lines}", crc32fast::hash(header.as_bytes()))
}

/// The journal with a first record that is 8 too high under a good checksum, and that record's unit.
pub fn falsified(journal: &str) -> (String, u32) {
    let (unit, subtotal) = records(journal)[0];
    let [right, wrong] = [subtotal, subtotal + 8].map(|subtotal| format!("\n{unit} {subtotal} "));
    (resealed(&journal.replace(&right, &wrong)), unit)
}

pub fn without_lines(journal: &str, start: &str) -> String {
    journal.split_inclusive('\n').filter(|line| !line.starts_with(start)).collect()
}

#[test]
fn a_finished_journal_gives_its_count_again_with_no_search_and_no_write() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    let report: Value = serde_json::from_str(&site.queens(&format!("{JOB} --json")).out).unwrap();
    assert_eq!([&report["count"], &report["nodes"]], [&TOTAL.to_string(), "0"]);
    site.queens("merge j").prints(TOTAL);
    assert_eq!(site.read("j"), journal);
}

#[test]
fn a_journal_cut_at_any_byte_goes_on_to_the_count() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    for length in 0..journal.len() - 1 {
        let cut = &journal[..length];
        site.write("j", cut);
        let merged = Counter::default().merge(&[site.path("j")], &Stop::new(), drop);
        assert_eq!(merged.ok().and_then(|merged| merged.count), None, "{cut}");
        assert_eq!(site.resume(), Ok(Some(TOTAL.into())), "{cut}");
        let mended = site.read("j");
        assert!(mended.starts_with(&cut[..cut.rfind('\n').unwrap_or(0)]), "{cut}");
        assert_eq!((records(&mended).len(), resealed(&mended)), (records(&journal).len(), mended), "{cut}");
    }
}

#[test]
fn the_zeros_that_a_power_cut_leaves_at_the_end_are_dropped() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    for (lost, zeros) in [(0, 100), (40, 40), (40, 20_000)] {
        site.write("j", journal[..journal.len() - lost].to_owned() + &"\0".repeat(zeros));
        site.queens(JOB).prints(TOTAL);
        site.queens("merge j").prints(TOTAL);
    }
}

#[test]
fn a_wrong_byte_is_refused_untouched_unless_it_may_be_a_torn_end() {
    let site = Site::with_finished_job();
    let journal = site.read("j").into_bytes();
    let last_break = journal[..journal.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap();
    for place in 0..journal.len() {
        let mut damaged = journal.clone();
        damaged[place] ^= 1;
        site.write("j", &damaged);
        if place >= last_break {
            assert_eq!(site.resume(), Ok(Some(TOTAL.into())), "byte {place}");
            continue;
        }
        let error = site.resume().expect_err("damage");
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains("/j:"), "{error}");
        assert_eq!(fs::read(site.path("j")).unwrap(), damaged);
    }
}

#[test]
fn a_damaged_record_is_named_and_costs_only_its_unit() {
    let site = Site::with_finished_job();
    let damaged = site.read("j").replace("\n3 ", "\nx ");
    let line = 1 + damaged.lines().position(|line| line.starts_with("x ")).unwrap();
    site.refuses(&damaged, 2, &format!("j:{line}: the journal is damaged"));
    site.write("j", without_lines(&damaged, "x "));
    site.queens(JOB).prints(TOTAL);
}

#[test]
fn a_foreign_file_is_refused_untouched() {
    let site = Site::with_finished_job();
    for text in ["not a journal", "\n", "\0\0\0\0", &("\r".repeat(10_000) + "notes")] {
        site.refuses(text, 2, "j: this is not a queens journal");
    }
    site.refuses("queens journal 1\nmonday counted 18\n", 2, "j:2: the journal's header is damaged");
}

#[test]
fn what_a_later_release_wrote_asks_for_an_upgrade() {
    let site = Site::with_finished_job();
    let changes = [
        ("journal 2", "journal 3", "format 3"),
        ("rule classic", "rule bishops", "the rule bishops"),
        ("method backtrack", "method magic", "the method magic"),
        ("revision 1", "revision 9", "the revision 9"),
        ("purpose count", "purpose list", "the purpose list"),
        ("regions none", "stars 2\nregions none", "the line `stars 2`"),
        (" cpu walk ", " cpu leap ", "the kernel leap"),
        (" cpu walk ", " quantum walk ", "the engine quantum"),
        ("\n3 ", "\nproof 3 ", "a line `proof`"),
    ];
    let journal = site.read("j");
    for (known, later, named) in changes {
        let cause = format!("has {named}, which this release does not know; upgrade");
        site.refuses(resealed(&journal.replace(known, later)), 2, &cause);
    }
    site.refuses(journal.replace("method backtrack", "method magic"), 2, "damaged");
}

#[test]
fn journals_that_were_joined_are_named_as_such() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    let lines = journal.lines().count();
    for (lost, line) in [(0, lines + 1), (5, lines)] {
        let joined = journal[..journal.len() - lost].to_owned() + &journal;
        site.refuses(joined, 2, &format!("j:{line}: two journals were joined"));
    }
}

#[test]
fn a_stop_from_the_listener_leaves_the_sum_of_the_finished_units_and_no_count() {
    let (site, stop, board) = (Site::new(), Stop::new(), Board::new(22, Rule::Classic).unwrap());
    let saved = || records(&site.read("j")).iter().map(|(_, subtotal)| subtotal).sum::<u128>();
    let stop_after_a_unit = |_| {
        if saved() > 0 {
            stop.request();
        }
    };
    let report = journalling(site.path("j"), Method::Auto).count(&board, &stop, stop_after_a_unit).unwrap();
    assert_eq!((report.whole_count(), &report.count, &report.at_least), (None, &None, &saved().into()));
}

#[test]
fn a_journal_that_has_been_through_windows_or_an_editor_still_serves() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    let changes: [fn(&str) -> String; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', " \n"),
        |text| format!("{text}\n\n"),
        |text| text.trim_end().to_owned(),
    ];
    for change in changes {
        site.write("j", change(&journal));
        site.queens("merge j").prints(TOTAL);
        python("docs/audit.py", &[site.path("j")]).prints(TOTAL);
        site.write("j", change(&without_lines(&journal, "3 ")));
        site.queens(JOB).prints(TOTAL);
        site.queens("merge j").prints(TOTAL);
    }
}

#[test]
fn another_problems_journal_is_refused_untouched() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    let others = [
        ("10 --rule classic", "size 9, not size 10"),
        ("9", "rule classic, not rule linkedin"),
        ("9 --rule classic --queen 1,1", "given none, not given 1,1"),
        ("9 --rule classic --block 1,1", "blocked none, not blocked 1,1"),
        ("9 --rule classic --shard 1/2", "the whole count"),
    ];
    for (problem, cause) in others {
        site.queens(&format!("count {problem} --journal j")).refuses(2, cause);
        assert_eq!(site.read("j"), journal);
    }
}

#[test]
fn lines_that_no_count_could_have_written_are_refused_under_good_checksums() {
    let site = Site::with_finished_job();
    let journal = site.read("j");
    for line in ["0 5 1 0 -", "8 5 1 0 -", "1 5 2 0 -", "1 -5 1 0 -", "device 3 cpu x -"] {
        site.refuses(resealed(&format!("{journal}{line}\n")), 2, "no record of its count");
    }
    site.refuses(resealed(&journal.replace("units 7", "units 0")), 2, "header is damaged");
    let huge = format!("{}1 {} 1 0 -\n", without_lines(&journal, "1 "), u128::MAX);
    site.refuses(resealed(&huge), 5, "more than any board has");
    site.write("j", resealed(&journal.replace("symmetry 01234567", "symmetry 01")));
    site.queens(JOB).refuses(2, "does not fit");
    let fingerprint = journal.lines().find(|line| line.starts_with("fingerprint")).unwrap();
    site.write("j", resealed(&journal.replace(fingerprint, "fingerprint 00000000")));
    site.queens(JOB).refuses(2, "fingerprint");
    site.queens("merge j --verify").refuses(2, "fingerprint");
}

#[test]
fn a_journal_is_for_the_plain_count_of_one_board_in_a_plain_file() {
    let site = Site::new();
    site.queens("count 8 9 --journal j").refuses(2, "for one board");
    site.queens("count 8 --rule kings --journal j").refuses(2, "no units");
    site.queens("count 8 --per-cell --journal j").refuses(2, "--journal");
    site.queens("count 8 --journal no/j").refuses(2, "no/j");
    site.queens("count 8 --journal .").refuses(2, "plain file");
    site.queens("merge j").refuses(2, "cannot open");
    site.queens("merge .").refuses(2, "no *.journal file");
    assert!(!site.path("j").exists());
}

#[test]
fn the_header_decides_the_method_and_any_device_goes_on() {
    let site = Site::with_finished_job();
    site.write("j", without_lines(&site.read("j"), "3 "));
    let resumed = site.queens("count 9 --rule classic --method split --device software --journal j --verify");
    assert!(resumed.prints(TOTAL).err.contains("the journal was begun with backtrack"));
    assert!(["\ndevice 1 cpu ", "\ndevice 2 shader "].iter().all(|line| site.read("j").contains(line)));
}

#[test]
fn a_board_without_solutions_has_a_journal_like_any_other() {
    let site = Site::new();
    site.queens("count 3 --block 1,1 --block 1,2 --block 1,3 --journal j --verify").prints(0);
    site.queens("merge j --verify").prints(0);
    site.write("j", falsified(&without_lines(&site.read("j"), "recount ")).0);
    site.queens("merge j --verify").refuses(5, "claim 8 solutions");
}

#[test]
fn a_second_process_is_refused_but_merge_may_look() {
    let site = Site::new();
    let _first = Running::start(&mut site.command(ENDLESS));
    site.await_records();
    site.queens(ENDLESS).refuses(2, "another process");
    let merged = site.queens("merge j");
    assert_eq!((merged.out.as_str(), merged.status), ("missing shards: 1", 4), "{}", merged.err);
    // Where locks are mandatory, one on the whole file would keep every reader out.
    #[cfg(target_os = "linux")]
    fs::File::open(site.path("j")).unwrap().try_lock_shared().unwrap();
}

#[test]
fn a_count_of_over_ten_minutes_without_a_journal_says_so() {
    use std::io::{BufRead, BufReader};
    let mut command = command("count 26 --rule classic --device cpu --threads 1 --time-limit 10m");
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut notes = BufReader::new(running.0.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("--journal")));
}

#[test]
fn kills_at_random_moments_never_change_the_count() {
    let jobs = [
        ("14 --rule classic --method backtrack", CLASSIC[13]),
        ("16 --rule classic --method split", CLASSIC[15]),
        ("15 --rule classic --method split", CLASSIC[14]),
        ("15 --depth 9", LINKEDIN[14]),
    ];
    let devices = ["cpu --threads 1", "cpu", "software", "software --device cpu"];
    let mut rng = fastrand::Rng::with_seed(setting("QUEENS_SEED", 3));
    let (mut kills, mut patience) = (0, Duration::from_millis(400));
    for (job, total) in jobs.iter().cycle() {
        let site = Site::new();
        for is_last in [false, false, true] {
            let line = format!("count {job} --journal j --device {}", devices[rng.usize(..devices.len())]);
            let mut running = Running::start(&mut site.command(&line));
            if !is_last {
                std::thread::sleep(patience.mul_f64(rng.f64()));
                running.0.kill().unwrap();
            }
            let (status, out) = running.end();
            if !is_last && out.is_empty() && status.is_none_or(|status| cfg!(windows) && status == 1) {
                (kills, patience) = (kills + 1, patience.mul_f64(1.25));
            } else {
                assert_eq!(out, total.to_string(), "{line}");
                // Whatever the machine's speed, most kills should fall within the run.
                patience /= if is_last { 1 } else { 2 };
                break;
            }
        }
        let mut units: Vec<u32> = records(&site.read("j")).into_iter().map(|(unit, _)| unit).collect();
        units.sort_unstable();
        assert!(units.iter().copied().eq(1..=units.len() as u32), "each unit is recorded once");
        if kills >= setting("QUEENS_KILLS", 6) {
            return;
        }
    }
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::process::CommandExt;

    use super::*;

    fn start_endless(site: &Site, on_hang_up: libc::sighandler_t) -> Running {
        let mut command = site.command(ENDLESS);
        let set_hang_up = move || {
            // SAFETY: The action is the default or to ignore, not a handler.
            unsafe { libc::signal(libc::SIGHUP, on_hang_up) };
            Ok(())
        };
        // SAFETY: `signal` may be called between fork and exec.
        let running = Running::start(unsafe { command.pre_exec(set_hang_up) });
        site.await_records();
        running
    }

    fn send(running: &Running, signal: i32) {
        // SAFETY: The process is a child that has not been waited for.
        assert_eq!(unsafe { libc::kill(running.0.id() as i32, signal) }, 0);
    }

    #[test]
    fn each_signal_saves_all_that_it_reports() {
        let site = Site::new();
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGUSR1] {
            let mut running = start_endless(&site, libc::SIG_DFL);
            send(&running, signal);
            let ended = running.end();
            let saved: u128 = records(&site.read("j")).iter().map(|(_, subtotal)| subtotal).sum();
            assert_eq!(ended, (Some(128 + signal), format!("at least {saved}")));
        }
    }

    #[test]
    fn under_nohup_a_hang_up_stops_nothing() {
        let site = Site::new();
        let running = start_endless(&site, libc::SIG_IGN);
        send(&running, libc::SIGHUP);
        (0..5).for_each(|_| site.await_records());
    }

    #[test]
    fn a_full_disk_ends_in_status_5_and_what_was_written_is_good() {
        let (site, job) =
            (Site::new(), "count 14 --rule classic --method backtrack --device cpu --journal j");
        for blocks in [0, 1] {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(format!("ulimit -f {blocks}; exec \"$0\" {job}"));
            run(shell.arg(env!("CARGO_BIN_EXE_queens")).current_dir(&site.0), "").refuses(5, "cannot write");
        }
        assert!(site.queens(job).prints(CLASSIC[13]).err.contains("the journal holds"));
    }

    #[test]
    fn a_journal_that_the_first_release_has_locked_is_left_to_it() {
        let site = Site::with_finished_job();
        let held = fs::File::open(site.path("j")).unwrap();
        held.lock().unwrap();
        site.queens(JOB).refuses(2, "another process");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_journal_that_cannot_be_written_gives_its_count_if_it_is_finished() {
        use std::os::unix::fs::PermissionsExt;
        const OVERRIDE_PERMISSIONS: libc::c_ulong = 1;
        let site = Site::with_finished_job();
        site.write("k", without_lines(&site.read("j"), "3 "));
        let heeding_permissions = |line: &str| {
            let mut command = site.command(line);
            // Root would write any file. For other users the call fails, and is not needed.
            let drop_privilege = || {
                // SAFETY: The call takes no pointer.
                unsafe { libc::prctl(libc::PR_CAPBSET_DROP, OVERRIDE_PERMISSIONS, 0, 0, 0) };
                Ok(())
            };
            // SAFETY: `prctl` may be called between fork and exec.
            run(unsafe { command.pre_exec(drop_privilege) }, "")
        };
        for name in ["j", "k"] {
            fs::set_permissions(site.path(name), fs::Permissions::from_mode(0o444)).unwrap();
        }
        heeding_permissions(JOB).prints(TOTAL);
        heeding_permissions(&format!("{JOB} --verify")).prints(TOTAL);
        // A root that may not give up its privilege finishes the journal instead.
        let unfinished = heeding_permissions("count 9 --rule classic --journal k");
        if records(&site.read("k")).len() < records(&site.read("j")).len() {
            unfinished.refuses(5, "cannot write");
        } else {
            unfinished.prints(TOTAL);
        }
    }

    #[test]
    fn a_named_pipe_is_refused_without_waiting_for_a_writer() {
        let site = Site::new();
        run(Command::new("mkfifo").arg(site.path("j")), "").prints("");
        site.queens("merge j").refuses(2, "plain file");
        site.queens(JOB).refuses(2, "plain file");
    }
}

pub fn shard(site: &Site, job: &str, index: u32, count: u32) -> u128 {
    let counted =
        site.queens(&format!("count {job} --shard {index}/{count} --journal {index}of{count}.journal"));
    counted.out.strip_prefix(&format!("shard {index}/{count}: ")).expect(&counted.err).parse().unwrap()
}

#[test]
pub fn shards_from_any_device_add_up() {
    let jobs = [
        ("12", LINKEDIN[11]),
        ("11 --rule classic", CLASSIC[10]),
        ("13 --rule classic --method split", CLASSIC[12]),
    ];
    for (job, total) in jobs {
        let (site, devices) = (Site::new(), (1..).zip(["cpu", "software", "cpu --threads 1"]));
        let subtotals =
            devices.map(|(index, device)| shard(&site, &format!("{job} --device {device}"), index, 3));
        assert_eq!(subtotals.sum::<u128>(), total);
        site.queens("merge . --verify").prints(total);
    }
}

#[test]
fn a_shard_has_a_subtotal_and_never_a_count() {
    let site = Site::new();
    let report: Value =
        serde_json::from_str(&site.queens(&format!("{JOB} --shard 900/1000 --json")).out).unwrap();
    assert_eq!([&report["shard"], &report["subtotal"]], ["900/1000", "0"]);
    assert!(report.get("count").is_none());
    site.queens(JOB).refuses(2, "shard 900/1000");
}

#[test]
fn merge_lists_what_is_missing_and_counts_each_unit_once() {
    let (site, job) = (Site::new(), "9 --rule classic");
    for index in [1, 3] {
        shard(&site, job, index, 6);
    }
    site.write("blank.journal", "");
    let merged = site.queens("merge .");
    assert_eq!((merged.out.as_str(), merged.status), ("missing shards: 2,4-6", 4));
    let report: Value = serde_json::from_str(&site.queens("merge . --json").out).unwrap();
    assert!(report["missing"] == "2,4-6" && report["complete"] == false && report.get("count").is_none());
    for index in [1, 2] {
        shard(&site, job, index, 2);
    }
    site.queens("merge . 1of6.journal").prints(TOTAL);
}

#[test]
fn merge_refuses_journals_whose_units_differ() {
    let site = Site::with_finished_job();
    for (name, job) in [("size", "10"), ("method", "9 --method split"), ("dealt", "9 --depth 1")] {
        assert_eq!(site.queens(&format!("count {job} --rule classic --journal {name}")).status, 0);
        site.queens(&format!("merge j {name}")).refuses(2, &format!("another count than j ({name} "));
    }
}

#[test]
pub fn records_that_disagree_give_no_total() {
    let site = Site::with_finished_job();
    let (wrong, unit) = falsified(&site.read("j"));
    site.write("other", wrong);
    site.queens("merge j other").refuses(5, &format!("unit {unit} disagree"));
}

#[test]
fn verification_catches_a_wrong_subtotal_under_a_good_checksum() {
    let jobs = [("9 --rule classic", TOTAL), ("9 --rule classic --method split", TOTAL), ("9", LINKEDIN[8])];
    for (job, total) in jobs {
        for (device, named, auditor) in
            [("cpu", "(cpu, ", "scalar"), ("software", "software adapter", "(cpu, ")]
        {
            let (site, job) = (Site::new(), format!("count {job} --device {device} --journal j"));
            site.queens(&job).prints(total);
            let (wrong, unit) = falsified(&site.read("j"));
            site.write("j", &wrong);
            site.queens("merge j").prints(total + 8);
            for line in ["merge j --verify", &format!("{job} --verify")] {
                let caught = site.queens(&format!("{line} --quiet"));
                caught.refuses(5, &format!("unit {unit} disagree"));
                let (first, second) = caught.err.split_once(", but ").unwrap();
                let auditor = if job.contains("split") { "kernel bulk" } else { auditor };
                assert!(first.contains(named) && second.contains(auditor), "{}", caught.err);
            }
            // The recount is in the journal now, so only doing the unit again gives a total.
            site.queens("merge j").refuses(5, "disagree");
            site.write("j", without_lines(&site.read("j"), &format!("{unit} ")));
            site.queens(&job).prints(total);
        }
    }
}

#[test]
fn a_share_to_verify_is_rounded_up() {
    let site = Site::with_finished_job();
    for (share, units) in [("1%", 1), ("50%", 4), ("100%", 7)] {
        let merged = site.queens(&format!("merge j --verify={share}"));
        assert!(merged.prints(TOTAL).err.contains(&format!("verified {units} of 7 units")), "{}", merged.err);
    }
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// These files were written by the first release. They are never made again: every later one must read them.
#[test]
fn the_half_finished_journals_of_format_1_go_on_to_the_count() {
    let site = Site::new();
    fs::copy(in_project("tests/boards/draft-12.txt"), site.path("regions.txt")).unwrap();
    let kept = [
        ("split-even", "14 --rule classic", CLASSIC[13]),
        ("split-odd", "13 --rule classic", CLASSIC[12]),
        ("backtrack-classic", "11 --rule classic", CLASSIC[10]),
        ("backtrack-merged", "11", LINKEDIN[10]),
        ("backtrack-regions", "regions.txt", 35310),
    ];
    for (name, board, total) in kept {
        fs::copy(in_project(&format!("tests/journals/{name}.journal")), site.path("j")).unwrap();
        let resumed = site.queens(&format!("count {board} --journal j --verify"));
        assert!(resumed.prints(total).err.contains("the journal holds"), "{name}: {}", resumed.err);
        let journal = site.read("j");
        assert!(journal.starts_with("queens journal 1\n") && !journal.contains("recount"), "{journal}");
        python("docs/audit.py", &[site.path("j")]).prints(total);
    }
}

/// Only large boards get blocks, so these headers ask for them. Their fingerprints come from `docs/recount.py`.
#[test]
fn both_kernels_give_blocks_the_subtotals_that_the_format_says() {
    let (site, mut journals) = (Site::new(), Vec::new());
    for (name, board, total) in
        [("even", "10", 724), ("odd", "11", 2680), ("blocked", "10 --block 2,4 --block 4,2", 580)]
    {
        fs::copy(in_project(&format!("tests/journals/blocks-{name}.journal")), site.path(name)).unwrap();
        site.queens(&format!(
            "count {board} --rule classic --kernel bulk --device cpu --journal {name} --verify"
        ))
        .prints(total);
        assert!(site.read(name).contains(" walk "));
        journals.push(site.path(name));
    }
    // Each of seven units is in each journal twice, once by each kernel.
    python("docs/recount.py", &journals).prints("42 records are right");
}

pub fn python(script: &str, journals: &[PathBuf]) -> Run {
    run(Command::new("python3").arg("-B").arg(in_project(script)).args(journals), "")
}

#[test]
fn the_audit_script_adds_up_and_refuses_as_merge_does() {
    let site = Site::with_finished_job();
    let (journal, audit) =
        (site.read("j"), || python("docs/audit.py", &["j", "k"].map(|name| site.path(name))));
    site.write("j", &journal[..journal.len() - 3]);
    site.write("k", &journal);
    audit().prints(TOTAL);
    site.write("k", &journal[..journal.len() - 3]);
    audit().refuses(1, "1 of 7 units are missing");
    site.write("k", falsified(&journal).0);
    audit().refuses(1, "disagree");
    site.write("k", journal.replace(" cpu ", " CPU "));
    audit().refuses(1, "checksum");
    site.write("k", resealed(&journal.replace("size 9", "size 10")));
    audit().refuses(1, "another count");
}

#[test]
fn units_are_what_the_format_says_that_they_are() {
    let (site, mut rng) = (Site::new(), fastrand::Rng::with_seed(setting("QUEENS_SEED", 4)));
    let empty =
        (1..=9).flat_map(|size| [Rule::Classic, Rule::Linkedin].map(|rule| Problem::empty(size, rule)));
    let random = (0..setting("QUEENS_PROBLEMS", 100) as usize).map(|round| {
        let (rule, size) = ([Rule::Classic, Rule::Linkedin][round % 2], rng.usize(5..=8));
        Problem::random(&mut rng, size, rule, round % 3 == 0)
    });
    let (mut journals, mut units) = (Vec::new(), 0);
    let others = [(7, Rule::Toroidal), (10, Rule::Super)].into_iter().flat_map(|(size, rule)| {
        [Problem::empty(size, rule), Problem::random(&mut fastrand::Rng::with_seed(5), size, rule, false)]
    });
    for problem in others.chain(empty).chain(random) {
        let can_split = problem.rule == Rule::Classic && problem.regions.is_none();
        for &method in &[Method::Backtrack, Method::Split][..1 + usize::from(can_split)] {
            let name = journals.len().to_string();
            journalling(site.path(&name), method).count(&problem.board(), &Stop::new(), drop).unwrap();
            units += records(&site.read(&name)).len();
            journals.push(site.path(&name));
        }
    }
    python("docs/recount.py", &journals).prints(format!("{units} records are right"));
    let last = journals.pop().unwrap();
    fs::write(&last, falsified(&fs::read_to_string(&last).unwrap()).0).unwrap();
    python("docs/recount.py", &[last]).refuses(1, "unit");
}
