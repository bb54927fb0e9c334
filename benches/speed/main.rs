//! The speed goals. `cargo bench --bench speed [FILTER]` times them, and ends with each figure beside its goal.

mod counting;
mod harness;
mod solving;
mod usage;

fn main() {
    let mut harness = harness::Harness::new();
    counting::benchmarks(&mut harness);
    solving::benchmarks(&mut harness);
    harness.finish();
}
