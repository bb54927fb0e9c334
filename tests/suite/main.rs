//! The integration tests, as one program so that they link once.

#[path = "../common/mod.rs"]
mod common;

mod bench;
mod campaigns;
mod check;
mod convert;
mod counting;
mod designing;
#[cfg(unix)]
mod docs;
mod export;
mod hints;
mod journals;
mod naming;
mod picture;
mod reading;
mod reading_files;
mod reading_forms;
mod reading_libraries;
mod reading_properties;
mod reasons;
mod rules;
#[cfg(feature = "screenshots")]
mod screenshots;
mod search;
#[cfg(feature = "web")]
mod serve;
#[cfg(unix)]
mod slurm;
mod solve;
mod stars;
