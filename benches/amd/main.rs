//! Compiles each hardware kernel for an AMD card that is not there, and prints what it would cost on one.
//!
//!     cargo bench --bench amd                     the tables
//!     cargo bench --bench amd -- --listing split  with the search loops of the kernels so named
//!
//! It needs Mesa's RADV driver (Debian: `mesa-vulkan-drivers libvulkan1`). `RADV_FORCE_FAMILY` names another card
//! than navi21, the Radeon RX 6800. wgpu refuses the null device, so the pipeline is made through `ash`.

mod bulk;
mod driver;
mod trips;

use std::process::ExitCode;

use driver::{Kernel, Result};

struct LaneKernel {
    name: &'static str,
    shader: &'static str,
    constants: &'static [(&'static str, f64)],
}

/// The constants are those of N=22.
const KERNELS: [LaneKernel; 6] = [
    LaneKernel { name: "split", shader: "split", constants: &[("PATH_WORDS", 2.0), ("DIGITS", 2.0)] },
    LaneKernel { name: "classic", shader: "backtrack", constants: &[("WORKGROUP", 256.0), ("STACK", 12.0)] },
    LaneKernel {
        name: "toroidal",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 12.0), ("WRAP", 1.0)],
    },
    LaneKernel {
        name: "super",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 12.0), ("KNIGHTS", 1.0)],
    },
    LaneKernel {
        name: "linkedin",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 3.0), ("LONG_DIAGONALS", 0.0)],
    },
    LaneKernel {
        name: "linkedin, regions",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 4.0), ("LONG_DIAGONALS", 0.0), ("REGIONS", 1.0)],
    },
];

fn main() -> ExitCode {
    driver::serve_parent().unwrap_or_else(report).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn report() -> Result<()> {
    let (flags, filters): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|part| name.contains(part));
    let family = std::env::var("RADV_FORCE_FAMILY").unwrap_or_else(|_| "navi21".to_owned());
    println!("Compiled by RADV for {family}. The loop is one step of each busy lane; memory is in bytes.\n");
    println!(
        "{:<18}  registers: needed  given  scratch  local memory  loop: all  vector  scalar  memory",
        "kernel"
    );
    for kernel in KERNELS.iter().filter(|kernel| is_wanted(kernel.name)) {
        let files = &["lanes", "limbs", kernel.shader];
        let dump =
            driver::dump(&Kernel { files, entry_point: "search", constants: kernel.constants }, &family)?;
        let [needed, registers, scratch, local] = ["Pre-Sched VGPRs", "VGPRs", "Scratch size", "LDS size"]
            .map(|name| driver::statistic(&dump, name));
        let search = search_loop(&dump).ok_or("the listing has no search loop")?;
        let [vector, scalar] =
            ["v_", "s_"].map(|kind| search.iter().filter(|line| line.starts_with(kind)).count());
        let (all, memory) = (search.len(), search.len() - vector - scalar);
        println!(
            "{:<18}  {:>17}  {:>5}  {:>7}  {:>12}  {all:>9}  {vector:>6}  {scalar:>6}  {memory:>6}",
            kernel.name, needed?, registers?, scratch?, local?
        );
        if flags.iter().any(|flag| flag == "--listing") {
            search.iter().for_each(|instruction| println!("    {instruction}"));
        }
    }
    if is_wanted("bulk") { bulk::report(&family) } else { Ok(()) }
}

/// The instructions of the shortest loop that uses the stack or tallies, rare branches included.
fn search_loop(dump: &str) -> Option<Vec<&str>> {
    let lines = driver::listing(dump)?;
    let body = |range| driver::instructions(&lines[range]).collect::<Vec<_>>();
    // Later cards spell the same instructions as store and load.
    let searches = |body: &Vec<&str>| {
        let has = |names: &[&str; 2]| body.iter().any(|line| names.iter().any(|name| line.starts_with(name)));
        [["ds_write", "ds_store"], ["ds_read", "ds_load"]].iter().all(has)
            || (has(&["buffer_atomic", "global_atomic"]) && has(&["v_cvt_f32_i32", "v_ffbl"]))
    };
    driver::loops(&lines).into_iter().map(body).filter(searches).min_by_key(Vec::len)
}
