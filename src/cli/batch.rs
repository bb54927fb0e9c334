//! Works on many boards at once, and reports on them in the input's order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use queens::Stop;

use super::status::{Outcome, Status};

/// Runs `work` on every item in parallel, and hands each result to `report` once those before it are
/// reported. Returns the greatest status. When `report` fails, `stop` is requested so that the work in
/// hand ends; once `stop` is requested, no further item is begun.
///
/// The items run on plain threads, as many as rayon's pool has, so `work` may itself wait on that pool.
pub fn in_order<Item: Sync, Answer: Send>(
    items: &[Item],
    stop: &Stop,
    work: impl Fn(&Item) -> Answer + Sync,
    mut report: impl FnMut(&Item, Answer) -> Outcome,
) -> Outcome {
    if let [item] = items {
        return report(item, work(item));
    }
    let next = AtomicUsize::new(0);
    let take = || (!stop.is_requested()).then(|| next.fetch_add(1, Ordering::Relaxed));
    let (sender, answers) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in vec![sender; rayon::current_num_threads().min(items.len())] {
            let (take, work) = (&take, &work);
            scope.spawn(move || {
                while let Some(index) = take().filter(|&index| index < items.len()) {
                    // Nobody listens after a failed report, and then `stop` ends this loop.
                    let _ = sender.send((index, work(&items[index])));
                }
            });
        }
        report_in_order(items, answers, &mut report).inspect_err(|_| stop.request())
    })
}

fn report_in_order<Item, Answer>(
    items: &[Item],
    answers: mpsc::Receiver<(usize, Answer)>,
    mut report: impl FnMut(&Item, Answer) -> Outcome,
) -> Outcome {
    let (mut early, mut reported, mut status) = (BTreeMap::new(), 0, Status::Done);
    for (index, answer) in answers {
        early.insert(index, answer);
        while let Some(answer) = early.remove(&reported) {
            status = status.max(report(&items[reported], answer)?);
            reported += 1;
        }
    }
    Ok(if reported < items.len() { status.max(Status::Unfinished) } else { status })
}
