//! Has RADV compile a kernel, and reads what it prints.

use std::error::Error;
use std::ffi::CString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use ash::vk;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The driver reads its settings as it loads and prints to the standard streams, so a child compiles each kernel.
const KERNEL_VARIABLE: &str = "QUEENS_AMD_KERNEL";

pub struct Kernel<'a> {
    /// In `shaders/`, without their endings.
    pub files: &'a [&'a str],
    pub entry_point: &'a str,
    pub constants: &'a [(&'a str, f64)],
}

/// Compiles the kernel that a parent has asked for, if this is such a child.
pub fn serve_parent() -> Option<Result<()>> {
    let asked = std::env::var(KERNEL_VARIABLE).ok()?;
    let serve = || {
        let (files, entry_point, constants): (Vec<&str>, &str, Vec<(&str, f64)>) =
            serde_json::from_str(&asked)?;
        compile(&Kernel { files: &files, entry_point, constants: &constants })
    };
    Some(serve())
}

/// The machine code's labels and instructions.
pub fn listing(dump: &str) -> Option<Vec<&str>> {
    Some(
        dump.split_once("disasm:")?
            .1
            .lines()
            .filter_map(|line| line.split(';').next())
            .map(str::trim)
            .collect(),
    )
}

pub fn instructions<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    lines.iter().copied().filter(|line| !line.ends_with(':'))
}

/// The lines of each loop, from its label to the last branch back to it, in the order of their labels.
pub fn loops(lines: &[&str]) -> Vec<Range<usize>> {
    let from_label = |start: usize| {
        let label = lines[start].strip_suffix(':')?;
        let returns =
            |line: &&str| line.split_once(' ').is_some_and(|(it, to)| it.contains("branch") && to == label);
        Some(start..start + lines[start..].iter().rposition(returns)? + 1)
    };
    (0..lines.len()).filter_map(from_label).collect()
}

/// All that the driver prints as it compiles the kernel.
pub fn dump(kernel: &Kernel, family: &str) -> Result<String> {
    let driver =
        radeon_driver().ok_or("RADV is not installed: apt install mesa-vulkan-drivers libvulkan1")?;
    let output = Command::new(std::env::current_exe()?)
        .env(KERNEL_VARIABLE, serde_json::to_string(&(kernel.files, kernel.entry_point, kernel.constants))?)
        .env("RADV_FORCE_FAMILY", family)
        .env("RADV_DEBUG", "shaders,shaderstats,nocache")
        .envs([("VK_DRIVER_FILES", &driver), ("VK_ICD_FILENAMES", &driver)])
        .output()?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(format!("{:?} did not compile:\n{text}", kernel.files).into())
    }
}

fn radeon_driver() -> Option<PathBuf> {
    let names = [format!("radeon_icd.{}.json", std::env::consts::ARCH), "radeon_icd.json".to_owned()];
    names.iter().map(|name| Path::new("/usr/share/vulkan/icd.d").join(name)).find(|path| path.exists())
}

pub fn statistic(dump: &str, name: &str) -> Result<u32> {
    let value = dump.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.trim().parse().ok());
    Ok(value.ok_or_else(|| format!("the driver did not tell `{name}`"))?)
}

/// Translates a kernel as wgpu does a trusted one, with no checks, and hands it to the driver.
fn compile(kernel: &Kernel) -> Result<()> {
    let read = |name| std::fs::read_to_string(format!("{}/shaders/{name}.wgsl", env!("CARGO_MANIFEST_DIR")));
    let source: String = kernel.files.iter().map(read).collect::<std::io::Result<_>>()?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let constants = kernel.constants.iter().map(|&(name, value)| (name.to_owned(), value));
    let (shader_stage, entry_point) = (naga::ShaderStage::Compute, kernel.entry_point);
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
    create_pipeline(&words, &bindings, &CString::new(entry_point)?)
}

fn binding(variable: &naga::GlobalVariable) -> Option<vk::DescriptorSetLayoutBinding<'static>> {
    let is_uniform = variable.space == naga::AddressSpace::Uniform;
    let kind =
        if is_uniform { vk::DescriptorType::UNIFORM_BUFFER } else { vk::DescriptorType::STORAGE_BUFFER };
    let binding = vk::DescriptorSetLayoutBinding::default().binding(variable.binding.as_ref()?.binding);
    Some(binding.descriptor_type(kind).descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE))
}

fn create_pipeline(
    words: &[u32],
    bindings: &[vk::DescriptorSetLayoutBinding],
    entry_point: &CString,
) -> Result<()> {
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
        let pipeline = vk::ComputePipelineCreateInfo::default().stage(stage.module(module).name(entry_point));
        let created =
            device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline.layout(layout)], None);
        Ok(created.map(drop).map_err(|(_, error)| error)?)
    }
}
