//! The integration tests, as one program so that they link once.

#[path = "../common/mod.rs"]
mod common;

mod export;
mod picture;
mod reasons;
