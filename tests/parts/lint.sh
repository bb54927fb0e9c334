# shellcheck shell=bash
# Formatting and lints for Rust and the shell, with warnings denied.

install() {
    need_command shellcheck shellcheck
}

check() {
    cargo fmt --check
    cargo clippy --locked --quiet --all-targets -- -D warnings
    # With the examples, these two reuse the dependencies that have just been checked.
    cargo clippy --locked --quiet --no-default-features --lib --examples -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --locked --quiet --no-deps --lib --examples
    shellcheck .ci/run tests/run tests/{parts,parallel,slurm}/*.sh src/cli/slurm/*.sh
}
