//! `queens slurm` and its scripts, against stand-ins for Slurm's commands. `tests/run slurm` has the real ones.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Run, command, queens, run};

const PROGRAM: &str = env!("CARGO_BIN_EXE_queens");

/// Each stand-in logs its call in `calls`. Jobs are numbered from 1.
const STAND_INS: [(&str, &str); 4] = [
    ("sbatch", "grep -c '^sbatch' \"$SITE/calls\""),
    ("squeue", "cat \"$SITE/queue\" 2>/dev/null || { echo 'Invalid job id specified' >&2; exit 1; }"),
    ("scontrol", "echo 'MaxArraySize            = 5'; echo \"JobState=${STATE:-RUNNING}\""),
    ("nvidia-smi", "[ -z \"$NO_NVIDIA\" ] && echo \"00000000:0A:0${1#--id=}.0\""),
];

struct Site {
    root: TempDir,
    folder: PathBuf,
}

impl Site {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let site = Self { folder: root.path().join("count"), root };
        STAND_INS.iter().for_each(|(name, body)| site.install(name, body));
        site
    }

    fn install(&self, name: &str, body: &str) {
        // Written by a child: a file that this process has had open may still be busy in another test's fork.
        let path = self.root.path().join(name);
        let text = format!("#!/bin/sh\necho {name} \"$@\" >>\"$SITE/calls\"\n{body}\n");
        run(Command::new("tee").arg(&path), text);
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let path = format!("{}:{}", self.root.path().display(), std::env::var("PATH").unwrap());
        command.env_clear().env("PATH", path).env("SITE", self.root.path())
    }

    fn slurm_with(&self, line: &str, input: &str) -> Run {
        let mut slurm = command("slurm --dir");
        run(self.enter(slurm.arg(&self.folder).args(line.split_whitespace())), input)
    }

    fn slurm(&self, line: &str) -> Run {
        self.slurm_with(line, "")
    }

    fn script(&self, name: &str, variables: &[(&str, &str)]) -> Run {
        let mut bash = Command::new("bash");
        self.enter(bash.arg(self.folder.join(name))).env("SLURM_ARRAY_JOB_ID", "1");
        run(bash.envs(variables.iter().copied()), "")
    }

    fn task(&self, task: u32) -> Run {
        self.script("count.sh", &[("SLURM_ARRAY_TASK_ID", &task.to_string())])
    }

    /// Runs these tasks and the last job, and returns the total.
    fn finish(&self, tasks: impl IntoIterator<Item = u32>) -> Option<String> {
        for task in tasks {
            let ran = self.task(task);
            assert_eq!(ran.status, 0, "{}", ran.err);
        }
        self.script("merge.sh", &[]);
        fs::read_to_string(self.folder.join("total")).ok().map(|total| total.trim().to_owned())
    }

    /// Makes the tasks run `body` in place of the program.
    fn replace_program(&self, body: &str) {
        self.install("stand-in", body);
        let script = self.count_script().replacen("\nfolder=", "\nqueens=stand-in\nfolder=", 1);
        fs::write(self.folder.join("count.sh"), script).unwrap();
    }

    fn count_script(&self) -> String {
        fs::read_to_string(self.folder.join("count.sh")).unwrap()
    }

    fn array(&self) -> String {
        self.count_script().lines().find_map(|line| line.strip_prefix("#SBATCH --array=")).unwrap().to_owned()
    }

    fn calls(&self, start: &str) -> Vec<String> {
        let calls = fs::read_to_string(self.root.path().join("calls")).unwrap_or_default();
        calls.lines().filter(|line| line.starts_with(start)).map(String::from).collect()
    }

    fn set_queue(&self, listing: &str) {
        fs::write(self.root.path().join("queue"), listing).unwrap();
    }
}

#[test]
fn the_total_appears_only_when_every_shard_is_in() {
    let site = Site::new();
    site.slurm("10 --rule classic --shards 9 --at-once 2 -- --account=games").prints(1);
    assert_eq!(site.array(), "1-4%2");
    let calls = site.calls("sbatch");
    assert!(calls[0].contains("--account=games /") && calls[0].ends_with("/count.sh"), "{calls:?}");
    assert!(calls[1].contains("--account=games --dependency=afterany:1 /"), "{calls:?}");
    assert_eq!(site.finish(1..=3), None);
    assert_eq!(site.finish([4]).unwrap(), "724");
}

#[test]
fn a_second_run_submits_only_what_is_neither_finished_nor_queued() {
    let (site, line) = (Site::new(), "10 --rule classic --depth 3 --shards 4");
    site.slurm(line).prints(1);
    site.set_queue("1 1 PD\n1 2 R\n1 3 CG\n1 4 S\n2 N/A PD\n");
    site.slurm(line).prints(1);
    assert_eq!(site.calls("sbatch").len(), 2);

    assert_eq!(site.finish([1]), None);
    site.set_queue("1 1 CD\n1 2 R\n1 3 F\n1 4 CA\n2 N/A PD\n");
    site.slurm(line).prints(3);
    assert_eq!(site.array(), "3-4");
    assert!(site.calls("sbatch")[3].contains("afterany:1:3 "));

    site.set_queue("1 2 R\n3 3 R\n3 4 R\n4 N/A CA\n");
    site.slurm(line).prints(3);
    assert!(matches!(&site.calls("sbatch")[4..], [merge] if merge.ends_with("merge.sh")));
}

#[test]
fn a_finished_count_is_totalled_at_once_and_a_lost_journal_is_counted_again() {
    let (site, line) = (Site::new(), "10 --rule classic --depth 3 --shards 2");
    site.slurm(line).prints(1);
    assert_eq!((site.task(1).status, site.task(2).status), (0, 0));
    site.slurm(line).prints("");
    assert_eq!(fs::read_to_string(site.folder.join("total")).unwrap(), "724\n");
    for lost in ["2.journal", "1.journal"] {
        fs::write(site.folder.join(lost), "").unwrap();
        assert_eq!(site.slurm(line).status, 0);
        assert_eq!(site.finish([]), None);
    }
    assert_eq!(site.array(), "1-2");
    assert_eq!(site.finish(1..=2).unwrap(), "724");
}

#[test]
fn more_shards_than_units_still_end_in_the_total() {
    let site = Site::new();
    site.slurm("4 --shards 12 --verify").prints(1);
    assert_eq!(site.finish(1..=4).unwrap(), "2");
}

#[test]
fn a_whole_journal_that_is_not_verified_is_not_finished() {
    let (site, line) = (Site::new(), "8 --shards 2 --verify=50%");
    site.slurm(line).prints(1);
    assert!(site.task(1).err.contains("verified") && site.task(2).status == 0);
    fs::remove_file(site.folder.join("2.done")).unwrap();
    assert_eq!(site.finish([]), None);
    site.slurm(line).prints(3);
    assert_eq!(site.array(), "2");
    assert_eq!(site.finish([2]).unwrap(), "5242");
}

#[test]
fn a_verification_goes_on_after_a_requeue() {
    let site = Site::new();
    site.slurm("12 --rule classic --depth 4 --shards 1 --verify=50%").prints(1);
    let (script, journal) = (site.count_script(), site.folder.join("1.journal"));
    // The first turn ends as if its time ran out before its last recount.
    site.replace_program(&format!(
        "'{PROGRAM}' \"$@\" && cp 1.journal whole && sed '$d' whole >1.journal; exit 4"
    ));
    assert_eq!((site.task(1).status, site.calls("scontrol requeue").len()), (4, 1));
    assert_eq!(site.finish([]), None);

    fs::write(site.folder.join("count.sh"), script).unwrap();
    assert_eq!(site.finish([1]).unwrap(), "14200");
    let records = |path: PathBuf| {
        fs::read_to_string(path).unwrap().lines().filter(|line| line.starts_with(char::is_numeric)).count()
    };
    assert_eq!(records(journal), records(site.folder.join("whole")), "one recount was left to do");
}

#[test]
fn a_folder_of_the_first_release_finishes_by_its_own_scripts_or_by_new_ones() {
    for is_submitted_again in [false, true] {
        // Shard 1 is finished, shard 2 has begun, and shard 3 has not.
        let site = Site::new();
        fs::create_dir(&site.folder).unwrap();
        for file in fs::read_dir("tests/slurm/release-0.1").unwrap().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap();
            let text =
                text.replace("/opt/queens", PROGRAM).replace("/scratch/q13", site.folder.to_str().unwrap());
            fs::write(site.folder.join(file.file_name()), text).unwrap();
        }
        if is_submitted_again {
            site.slurm("13 --rule classic --method split --shards 3").prints(1);
            assert_eq!(site.array(), "2-3");
        }
        assert_eq!(site.finish([3, 2]).unwrap(), "73712");
        assert!(fs::read_to_string(site.folder.join("3.journal")).unwrap().contains("fingerprint 279eb6a5"));
    }
}

#[test]
fn the_kernel_reaches_each_task_and_may_change_between_runs() {
    let site = Site::new();
    for (task, kernel) in [(1, "bulk"), (2, "walk")] {
        assert_eq!(site.slurm(&format!("12 --rule classic --shards 2 --kernel {kernel}")).status, 0);
        assert_eq!(site.task(task).status, 0);
        let journal = fs::read_to_string(site.folder.join(format!("{task}.journal"))).unwrap();
        assert!(
            journal.lines().any(|line| line.starts_with("device ") && line.contains(kernel)),
            "{journal}"
        );
    }
    assert_eq!(site.finish([]).unwrap(), "14200");
}

#[test]
fn a_board_from_standard_input_is_kept_with_its_pieces() {
    let draft = fs::read_to_string("tests/boards/draft-12.txt").unwrap();
    let solved = "--queen 1,2 --queen 2,4 --queen 3,1 --queen 4,3";
    for (board, marks) in [
        (&draft[..], "--queen 1,1 --block 3,4"),
        ("A A B B\nA A B B\nC C D D\nC C D D\n", solved),
        ("A\n", ""),
    ] {
        let site = Site::new();
        site.slurm_with(&format!("- --shards 2 {marks}"), board).prints(1);
        let expected = run(&mut command(&format!("count - {marks}")), board).out;
        assert_eq!(site.finish(1..=2).unwrap(), expected);
    }
}

#[test]
fn any_folder_name_stays_a_name() {
    let mut names = vec![&b"it's \"100%a\" $(touch made) `touch made` \\ \r\n#SBATCH --hold *"[..]];
    names.extend(cfg!(target_os = "linux").then_some(&b"-\xff\xc3\xa9"[..]));
    for name in names {
        let mut site = Site::new();
        site.folder = site.root.path().join(OsStr::from_bytes(name));
        assert_eq!(site.slurm("8 --shards 2 --dry-run").status, 0);
        assert!(site.calls("").is_empty() && !site.count_script().contains("\n#SBATCH --hold"));
        assert_eq!(site.finish(1..=2).unwrap(), "5242");
    }
}

#[test]
fn the_options_of_count_reach_each_task() {
    let site = Site::new();
    let options = "--rule classic --queen 1,2 --block 3,3 --method backtrack --depth 2 --verify=1%";
    site.slurm(&format!("9 --shards 2 {options} --max-memory 1K --time-limit 90s --threads 3")).prints(1);
    site.replace_program("");
    site.script("count.sh", &[("SLURM_ARRAY_TASK_ID", "2"), ("SLURM_CPUS_ON_NODE", "8")]).prints("");
    let expected = "stand-in count 9 --rule=classic --queen=1,2 --block=3,3 --method=backtrack --depth=2 \
        --verify=0.01 --max-memory=1024 --time-limit=1m 30s --device=cpu --threads=3 --shard=2/2 --journal=2.journal";
    assert_eq!(site.calls("stand-in"), [expected]);
}

#[test]
fn a_task_takes_the_cards_that_it_was_given_and_no_others() {
    let devices = |wanted: &str, variables: &[(&str, &str)]| {
        let site = Site::new();
        site.slurm(&format!("8 --shards 1 --device {wanted}")).prints(1);
        site.replace_program(
            r"[ $1 = count ] || printf '1\tCard at 0000:0c:00.0\tgpu\tvulkan\n2\tChip\tcpu\t\n'",
        );
        let status = site.script("count.sh", &[variables, &[("SLURM_ARRAY_TASK_ID", "1")]].concat()).status;
        let call = site.calls("stand-in count").concat();
        let devices: Vec<&str> = call.split(' ').filter_map(|word| word.strip_prefix("--device=")).collect();
        if status == 0 { devices.join(" ") } else { format!("status {status}{call}") }
    };
    let two = [("CUDA_VISIBLE_DEVICES", "1,3")];
    assert_eq!(devices("auto", &two), "0000:0A:01.0 0000:0A:03.0");
    assert_eq!(devices("all", &two), "0000:0A:01.0 0000:0A:03.0 cpu");
    assert_eq!(devices("cpu", &two), "cpu");
    assert_eq!(devices("auto", &[("CUDA_VISIBLE_DEVICES", "NoDevFiles")]), "cpu");
    for (wanted, taken) in [("auto", "cpu"), ("all", "cpu"), ("gpu", "software"), ("hardware", "status 5")] {
        assert_eq!(devices(wanted, &[]), taken);
    }
    assert_eq!(devices("gpu", &[("CUDA_VISIBLE_DEVICES", "MIG-1")]), "status 5");
    assert_eq!(devices("gpu", &[("ROCR_VISIBLE_DEVICES", "5"), ("NO_NVIDIA", "1")]), "0000:0c:00.0");
    assert_eq!(devices("gpu", &[("ROCR_VISIBLE_DEVICES", "0,1"), ("NO_NVIDIA", "1")]), "status 5");
    for intel in [("ZE_AFFINITY_MASK", "2"), ("ZE_AFFINITY_MASK", "1.0,1.1"), ("SLURM_GPUS_ON_NODE", "1")] {
        assert_eq!(devices("auto", &[intel]), "0000:0c:00.0");
        assert_eq!(devices("auto", &[intel, ("CUDA_VISIBLE_DEVICES", "NoDevFiles")]), "0000:0c:00.0");
    }
    assert_eq!(devices("auto", &[("ZE_AFFINITY_MASK", "0,1")]), "status 5");
    assert_eq!(devices("auto", &[("SLURM_GPUS_ON_NODE", "0")]), "cpu");
}

#[test]
fn a_card_without_an_address_goes_by_its_index_and_one_without_a_driver_names_the_cure() {
    let task = |listing: &str| {
        let site = Site::new();
        site.slurm("8 --shards 1").prints(1);
        site.replace_program(&format!("[ $1 = count ] || printf '{listing}'"));
        let ran = site.script("count.sh", &[("SLURM_ARRAY_TASK_ID", "1"), ("SLURM_GPUS_ON_NODE", "2")]);
        (ran, site.calls("stand-in count").concat())
    };
    assert!(task(r"1\tCard\tgpu\n2\tCard\tgpu\n3\tChip\tcpu\n").1.contains(" --device=1 --device=2 "));
    task(r"1\tllvmpipe\tsoftware\n2\tChip\tcpu\n").0.refuses(5, "mesa-vulkan-drivers");
}

#[test]
fn the_list_of_jobs_is_not_opened_again_while_it_is_locked() {
    let site = Site::new();
    // As under a mandatory lock, opening it by name fails from here on.
    site.install("scontrol", r#"cd "$SITE/count" && mv slurm-jobs.txt locked && mkdir slurm-jobs.txt"#);
    site.slurm("8 --shards 2").prints(1);
    assert_eq!(fs::read_to_string(site.folder.join("locked")).unwrap(), "count 1\nmerge 2\n");
}

#[test]
fn a_task_requeues_only_when_it_was_stopped_and_is_getting_somewhere() {
    for (body, state, status, requeues) in [
        ("echo >>1.journal; exit 4", "RUNNING", 4, 1),
        ("echo >>1.journal; kill -KILL $$", "RUNNING", 137, 1),
        ("echo >>1.journal; exit 143", "COMPLETING", 143, 0),
        ("echo >>1.journal; exit 5", "RUNNING", 5, 0),
        ("exit 4", "RUNNING", 5, 0),
    ] {
        let site = Site::new();
        site.slurm("8 --shards 1").prints(1);
        site.replace_program(body);
        let ran = site.script("count.sh", &[("SLURM_ARRAY_TASK_ID", "1"), ("STATE", state)]);
        assert_eq!((ran.status, site.calls("scontrol requeue 1_1").len()), (status, requeues), "{body}");
        assert!(!site.folder.join("1.done").exists());
    }
}

#[test]
fn a_folder_keeps_to_its_count_once_that_has_begun() {
    let site = Site::new();
    assert_eq!(site.slurm("7 --shards 3 --dry-run").status, 0);
    site.slurm("8 --shards 2").prints(1);
    site.slurm("9 --shards 2").refuses(2, "another count (size 8, not size 9)");
    site.slurm("8 --shards 3").refuses(2, "shards 2, not shards 3");
    site.slurm("8 --shards 2 --depth 2").refuses(2, "depth none, not depth 2");
    site.slurm("8 --shards 2 --block 1,1 --dry-run").refuses(2, "block none, not block 1,1");
    site.slurm("8 --shards 2 --device cpu --threads 2").prints(3);
}

#[test]
fn a_file_of_the_users_is_never_overwritten() {
    let site = Site::new();
    fs::create_dir(&site.folder).unwrap();
    fs::write(site.folder.join("board.txt"), "mine").unwrap();
    site.slurm("tests/boards/linkedin-9.txt --shards 2").refuses(2, "did not write this");
    assert_eq!(fs::read_to_string(site.folder.join("board.txt")).unwrap(), "mine");
}

#[test]
fn what_every_task_would_refuse_is_refused_before_it_is_submitted() {
    let site = Site::new();
    for (line, cause) in [
        ("8 --shards 0", "--shards"),
        ("8 9 --shards 2", "one board"),
        ("8 --shards 2 --rule kings", "kings"),
        ("8 --shards 2 --stars 2", "star"),
        ("8 --shards 2 --method split", "split is for the classic rule"),
        ("8 --shards 2 --method formula", "no units"),
        ("8 --shards 2 --depth 9", "the depth is from 0"),
        ("8 --shards 2 --threads 0", "threads"),
        ("8 --shards 2 --device 1", "another job's card"),
        ("8 --shards 2 -- --array=1", "--shards"),
        ("8 --shards 2 -- -Mother", "that cluster"),
    ] {
        site.slurm(line).refuses(2, cause);
    }
    assert!(site.calls("").is_empty() && !site.folder.exists());
    queens("slurm 8 --shards 2 --dry-run --dir Cargo.toml").refuses(2, "not a folder");
}

#[test]
fn a_failure_of_slurm_is_passed_on_and_nothing_is_submitted_blind() {
    let site = Site::new();
    run(command("slurm 8 --shards 2 --dir").arg(&site.folder).env("PATH", &site.folder), "")
        .refuses(5, "--dry-run");
    site.slurm("8 --shards 2").prints(1);
    site.install("squeue", "echo 'Unable to contact slurm controller' >&2; exit 1");
    site.slurm("8 --shards 2").refuses(5, "squeue failed: Unable to contact");
    assert_eq!(site.calls("sbatch").len(), 2);
}
