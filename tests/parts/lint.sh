# shellcheck shell=bash
# Formatting and lints for Rust and the shell, with warnings denied.
need_command shellcheck shellcheck
cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
cargo clippy --locked --no-default-features --lib --examples -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib
shellcheck .ci/run tests/run tests/parts/*.sh tests/slurm/*.sh src/cli/slurm/*.sh
