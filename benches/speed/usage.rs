//! What a process or a call takes. Without Unix's accounts, the time on the clock stands in for CPU time.

use std::process::Child;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu: Duration,
    pub elapsed: Duration,
    /// The most memory resident. Linux counts the parent's at the spawn too, so small figures are too high.
    pub mebibytes: Option<f64>,
}

impl Usage {
    /// The better of the two times, and the worse of the two sizes.
    pub fn combine(self, other: Self) -> Self {
        let mebibytes = self.mebibytes.zip(other.mebibytes).map(|(one, other)| one.max(other));
        Self { cpu: self.cpu.min(other.cpu), elapsed: self.elapsed.min(other.elapsed), mebibytes }
    }

    pub fn of_call<T>(call: impl FnOnce() -> T) -> Self {
        let (started, before) = (Instant::now(), own_cpu_time());
        std::hint::black_box(call());
        let elapsed = started.elapsed();
        let cpu = own_cpu_time().zip(before).map_or(elapsed, |(after, before)| after - before);
        Self { cpu, elapsed, mebibytes: None }
    }

    /// Waits for a child, and returns its exit status too.
    #[cfg(unix)]
    pub fn of_child(child: Child, started: Instant) -> (Self, Option<i32>) {
        // SAFETY: `rusage` is plain numbers, and nothing else waits for this child.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed());
            assert!(libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) > 0);
            (status, usage)
        };
        let per_mebibyte = if cfg!(target_vendor = "apple") { 1024.0 * 1024.0 } else { 1024.0 };
        let mebibytes = Some(usage.ru_maxrss as f64 / per_mebibyte);
        let code = libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status));
        (Self { cpu: cpu_time(&usage), elapsed: started.elapsed(), mebibytes }, code)
    }

    #[cfg(not(unix))]
    pub fn of_child(mut child: Child, started: Instant) -> (Self, Option<i32>) {
        let (code, elapsed) = (child.wait().unwrap().code(), started.elapsed());
        (Self { cpu: elapsed, elapsed, mebibytes: None }, code)
    }
}

#[cfg(unix)]
fn own_cpu_time() -> Option<Duration> {
    // SAFETY: `rusage` is plain numbers.
    unsafe {
        let mut usage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_SELF, &mut usage) == 0).then(|| cpu_time(&usage))
    }
}

#[cfg(not(unix))]
fn own_cpu_time() -> Option<Duration> {
    None
}

#[cfg(unix)]
fn cpu_time(usage: &libc::rusage) -> Duration {
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
