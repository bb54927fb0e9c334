//! How much memory a count may take when the user names no cap.

use std::path::Path;
use std::sync::LazyLock;

/// Three quarters of what is free for this process, so that a plan is refused before the system kills it.
pub fn default_cap() -> u64 {
    static CAP: LazyLock<u64> = LazyLock::new(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
        // On macOS the available memory includes what other programs are using.
        let unused = system.total_memory().saturating_sub(system.used_memory());
        let available = Some(system.available_memory().min(unused)).filter(|&bytes| bytes > 0);
        let least = [available, control_group_limit(), resource_limit()].into_iter().flatten().min();
        least.unwrap_or(4 << 30) / 4 * 3
    });
    *CAP
}

/// The tightest limit on this process's control group or any above it, which is how containers and Slurm set theirs.
fn control_group_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| {
            std::fs::read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(path.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}

/// `ulimit -v` and `-d`. Threads' stacks and the allocator's arenas count against them, so half is left for those.
fn resource_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let soft_limit = |line: &str| {
        let values = line.strip_prefix("Max address space").or_else(|| line.strip_prefix("Max data size"))?;
        values.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some(limits.lines().filter_map(soft_limit).min()? / 2)
}
