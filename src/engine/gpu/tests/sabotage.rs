//! What a test makes the driver do wrong. It holds for the test's own thread, so tests can share a device.

use std::cell::RefCell;

use wgpu::ShaderRuntimeChecks;

use crate::engine::gpu::buffers::Operation;

type Loss = Box<dyn FnMut(Operation) -> bool>;

thread_local! {
    static LOSS: RefCell<Option<Loss>> = const { RefCell::new(None) };
    static SOURCE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work` with a driver that silently skips the operations that `loss` picks.
pub fn losing<T>(loss: impl FnMut(Operation) -> bool + 'static, work: impl FnOnce() -> T) -> T {
    LOSS.set(Some(Box::new(loss)));
    let outcome = work();
    LOSS.set(None);
    outcome
}

pub fn loses(operation: Operation) -> bool {
    LOSS.with_borrow_mut(|loss| loss.as_mut().is_some_and(|loss| loss(operation)))
}

/// Runs `work` with a driver that compiles `source`, whatever it is given.
pub fn miscompiling<T>(source: String, work: impl FnOnce() -> T) -> T {
    SOURCE.set(Some(source));
    let outcome = work();
    SOURCE.set(None);
    outcome
}

/// A broken shader may index anything, so it gets the checks that ours go without.
pub fn edited(source: String, checks: ShaderRuntimeChecks) -> (String, ShaderRuntimeChecks) {
    let checked = ShaderRuntimeChecks { force_loop_bounding: false, ..ShaderRuntimeChecks::checked() };
    SOURCE.with_borrow(Clone::clone).map_or((source, checks), |broken| (broken, checked))
}
