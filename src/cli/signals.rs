//! Turns the contract's signals into a stop request, so that work can be saved first.

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use queens::Stop;
use signal_hook::consts as signal;

#[cfg(unix)]
const SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGUSR1];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM];

const WATCH_EVERY: Duration = Duration::from_millis(20);

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal throws the returned switch instead of ending the process.
/// Call it after standard input is read, or Ctrl-C would not end that wait.
pub fn stop_on_signal() -> Stop {
    let stop = Stop::new();
    for &number in SIGNALS.iter().filter(|&&number| !is_silenced_by_nohup(number)) {
        // Without a handler the signal still ends the process, which the journal survives.
        let _ = signal_hook::flag::register_usize(number, CAUGHT.clone(), number as usize);
    }
    // Caught, a limit on the size of files is a failed write like any other.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal::SIGXFSZ, Arc::default());
    let switch = stop.clone();
    std::thread::spawn(move || {
        while CAUGHT.load(Ordering::Relaxed) == 0 {
            std::thread::sleep(WATCH_EVERY);
        }
        switch.request();
    });
    stop
}

/// A handler would undo `nohup`, and logging out would end a count of days.
#[cfg(unix)]
fn is_silenced_by_nohup(number: i32) -> bool {
    // SAFETY: Zeros are a valid `sigaction`, and with no new action the call only fills it in.
    number == signal::SIGHUP
        && unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(number, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
}

#[cfg(not(unix))]
fn is_silenced_by_nohup(_number: i32) -> bool {
    false
}

/// 128 plus the signal, if one came.
pub fn exit_code() -> Option<ExitCode> {
    let number = CAUGHT.load(Ordering::Relaxed);
    (number != 0).then(|| ExitCode::from(128 + number as u8))
}
