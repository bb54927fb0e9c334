//! Compiles each hardware kernel for an AMD card that is not there, and prints what it would cost on one.
//!
//!     cargo bench --bench amd                     the table
//!     cargo bench --bench amd -- --listing split  with the search loops of the kernels so named
//!
//! It needs Mesa's RADV driver (Debian: `mesa-vulkan-drivers libvulkan1`). `RADV_FORCE_FAMILY` names another card
//! than navi21, the Radeon RX 6800. wgpu refuses the null device, so the pipeline is made through `ash`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use ash::vk;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The driver reads its settings as it loads and prints to the standard streams, so a child compiles each kernel.
const KERNEL_VARIABLE: &str = "QUEENS_AMD_KERNEL";
const ENTRY_POINT: &std::ffi::CStr = c"search";

struct Kernel {
    name: &'static str,
    shader: &'static str,
    constants: &'static [(&'static str, f64)],
}

/// The constants are those of N=22.
const KERNELS: [Kernel; 6] = [
    Kernel { name: "split", shader: "split", constants: &[("PATH_WORDS", 2.0), ("DIGITS", 2.0)] },
    Kernel { name: "classic", shader: "backtrack", constants: &[("WORKGROUP", 256.0), ("STACK", 12.0)] },
    Kernel {
        name: "toroidal",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 12.0), ("WRAP", 1.0)],
    },
    Kernel {
        name: "super",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 12.0), ("KNIGHTS", 1.0)],
    },
    Kernel {
        name: "linkedin",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 3.0), ("LONG_DIAGONALS", 0.0)],
    },
    Kernel {
        name: "linkedin, regions",
        shader: "backtrack",
        constants: &[("WORKGROUP", 256.0), ("STACK", 4.0), ("LONG_DIAGONALS", 0.0), ("REGIONS", 1.0)],
    },
];

fn main() -> ExitCode {
    let asked = std::env::var(KERNEL_VARIABLE).ok();
    let outcome = match KERNELS.iter().find(|kernel| Some(kernel.name) == asked.as_deref()) {
        Some(kernel) => compile(kernel),
        None => report(),
    };
    outcome.map_or_else(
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
    let is_wanted =
        |kernel: &&Kernel| filters.is_empty() || filters.iter().any(|part| kernel.name.contains(part));
    let family = std::env::var("RADV_FORCE_FAMILY").unwrap_or_else(|_| "navi21".to_owned());
    println!("Compiled by RADV for {family}. The loop is one step of each busy lane; memory is in bytes.\n");
    println!(
        "{:<18}  registers: needed  given  scratch  local memory  loop: all  vector  scalar  memory",
        "kernel"
    );
    for kernel in KERNELS.iter().filter(is_wanted) {
        let dump = dump(kernel, &family)?;
        let [needed, registers, scratch, local] =
            ["Pre-Sched VGPRs", "VGPRs", "Scratch size", "LDS size"].map(|name| statistic(&dump, name));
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
    Ok(())
}

/// All that the driver prints as it compiles the kernel.
fn dump(kernel: &Kernel, family: &str) -> Result<String> {
    let driver =
        radeon_driver().ok_or("RADV is not installed: apt install mesa-vulkan-drivers libvulkan1")?;
    let output = Command::new(std::env::current_exe()?)
        .envs([(KERNEL_VARIABLE, kernel.name), ("RADV_FORCE_FAMILY", family)])
        .env("RADV_DEBUG", "shaders,shaderstats,nocache")
        .envs([("VK_DRIVER_FILES", &driver), ("VK_ICD_FILENAMES", &driver)])
        .output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(format!("{} did not compile:\n{text}", kernel.name).into())
    }
}

fn radeon_driver() -> Option<PathBuf> {
    let names = [format!("radeon_icd.{}.json", std::env::consts::ARCH), "radeon_icd.json".to_owned()];
    names.iter().map(|name| Path::new("/usr/share/vulkan/icd.d").join(name)).find(|path| path.exists())
}

fn statistic(dump: &str, name: &str) -> Result<u32> {
    let value = dump.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.trim().parse().ok());
    Ok(value.ok_or_else(|| format!("the driver did not tell `{name}`"))?)
}

/// The instructions of the shortest loop that uses the stack or tallies, rare branches included.
fn search_loop(dump: &str) -> Option<Vec<&str>> {
    let listing = dump.split_once("disasm:")?.1;
    let lines: Vec<&str> = listing.lines().filter_map(|line| line.split(';').next()).map(str::trim).collect();
    let ending_at = |end: usize| {
        let (operation, target) = lines[end].split_once(' ')?;
        let is_target = |line: &&str| line.strip_suffix(':') == Some(target);
        let start = lines[..end].iter().position(is_target).filter(|_| operation.contains("branch"))?;
        Some(lines[start..=end].iter().copied().filter(|line| !line.ends_with(':')).collect::<Vec<_>>())
    };
    // Later cards spell the same instructions as store and load.
    let searches = |body: &Vec<&str>| {
        let has = |names: &[&str; 2]| body.iter().any(|line| names.iter().any(|name| line.starts_with(name)));
        [["ds_write", "ds_store"], ["ds_read", "ds_load"]].iter().all(has)
            || (has(&["buffer_atomic", "global_atomic"]) && has(&["v_cvt_f32_i32", "v_ffbl"]))
    };
    (0..lines.len()).filter_map(ending_at).filter(searches).min_by_key(Vec::len)
}

/// Translates a kernel as wgpu does a trusted one, with no checks, and hands it to the driver.
fn compile(kernel: &Kernel) -> Result<()> {
    let read = |name| std::fs::read_to_string(format!("{}/shaders/{name}.wgsl", env!("CARGO_MANIFEST_DIR")));
    let source: String =
        ["lanes", "limbs", kernel.shader].into_iter().map(read).collect::<std::io::Result<_>>()?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let constants = kernel.constants.iter().map(|&(name, value)| (name.to_owned(), value));
    let (shader_stage, entry_point) = (naga::ShaderStage::Compute, ENTRY_POINT.to_str()?);
    let (module, info) = naga::back::pipeline_constants::process_overrides(
        &module,
        &info,
        Some((shader_stage, entry_point)),
        &constants.collect(),
    )?;
    let options = spv::Options {
        lang_version: (1, 3),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    let pipeline = spv::PipelineOptions { shader_stage, entry_point: entry_point.to_owned() };
    let words = spv::write_vec(&module, &info, &options, Some(&pipeline))?;
    let bindings: Vec<_> =
        module.global_variables.iter().filter_map(|(_, variable)| binding(variable)).collect();
    create_pipeline(&words, &bindings)
}

fn binding(variable: &naga::GlobalVariable) -> Option<vk::DescriptorSetLayoutBinding<'static>> {
    let is_uniform = variable.space == naga::AddressSpace::Uniform;
    let kind =
        if is_uniform { vk::DescriptorType::UNIFORM_BUFFER } else { vk::DescriptorType::STORAGE_BUFFER };
    let binding = vk::DescriptorSetLayoutBinding::default().binding(variable.binding.as_ref()?.binding);
    Some(binding.descriptor_type(kind).descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE))
}

fn create_pipeline(words: &[u32], bindings: &[vk::DescriptorSetLayoutBinding]) -> Result<()> {
    // SAFETY: Each call is given live handles, and a module that naga has validated with the layout that it
    // declares. Nothing is destroyed, since the process ends here.
    unsafe {
        let entry = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let card = *instance.enumerate_physical_devices()?.first().ok_or("RADV offers no device")?;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device = instance.create_device(
            card,
            &vk::DeviceCreateInfo::default().queue_create_infos(&queues),
            None,
        )?;
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        let sets = [device.create_descriptor_set_layout(&set, None)?];
        let layout = device
            .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(stage.module(module).name(ENTRY_POINT));
        let created =
            device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline.layout(layout)], None);
        Ok(created.map(drop).map_err(|(_, error)| error)?)
    }
}
