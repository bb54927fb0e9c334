//! Keeps a second writer out of a journal, and lets readers in.
//!
//! On Windows, and on an SMB share from any system, a lock on a file's bytes also stops others from reading them.
//! So the bytes are not locked where there is another way. Some network file systems have no locks at all. Two
//! writers there damage the file, which is then refused.

#[cfg(not(windows))]
use std::fs::TryLockError;
use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens the file to read and write, creating it if need be. `None` if another process is writing it.
#[cfg(windows)]
pub fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    match for_writing().share_mode(SHARE_READ).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Opens the file to read and write, creating it if need be. `None` if another process is writing it.
#[cfg(not(windows))]
pub fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = for_writing().open(path)?;
    Ok(claim(&file).then_some(file))
}

fn for_writing() -> OpenOptions {
    File::options().read(true).write(true).create(true).truncate(false).clone()
}

/// Release 0.1.0 heeds only a lock on the whole file, so the journals that it can write keep one too.
pub fn keep_first_release_out(file: &File) {
    if !cfg!(windows) {
        let _ = file.try_lock();
    }
}

/// Closing alone would not unlock it while a process that another thread is starting shares the descriptor.
pub fn release(file: &File) {
    let _ = file.unlock();
    #[cfg(target_os = "linux")]
    let _ = set_far_lock(file, libc::F_UNLCK);
}

#[cfg(target_os = "linux")]
fn claim(file: &File) -> bool {
    if matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        return false;
    }
    let _ = file.unlock();
    match set_far_lock(file, libc::F_WRLCK) {
        Ok(()) => true,
        Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => false,
        Err(_) => !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
    }
}

#[cfg(not(any(windows, target_os = "linux")))]
fn claim(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Locks or unlocks one byte past the end of any journal, as SQLite does.
#[cfg(target_os = "linux")]
fn set_far_lock(file: &File, kind: i32) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    // SAFETY: Zeros are a valid `flock`.
    let mut byte: libc::flock = unsafe { std::mem::zeroed() };
    (byte.l_type, byte.l_start, byte.l_len) = (kind as _, (i32::MAX - 1).into(), 1);
    // SAFETY: The descriptor is open, and the call only reads `byte`.
    let status = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &byte) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
