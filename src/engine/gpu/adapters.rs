//! Finds the adapters, each card once.

use std::path::Path;

use wgpu::{AdapterInfo, Backend, Backends, DeviceType};

use crate::engine::{Device, DeviceKind};
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Adapter {
    pub device: Device,
    pub(super) inner: wgpu::Adapter,
}

/// What the caller is after. Loading GL takes time, so it is done only where it could add that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Software,
    Any,
}

/// The adapters that can run compute shaders: discrete cards, then other hardware, then software.
/// `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the list.
pub fn adapters(wanted: Wanted) -> Result<Vec<Adapter>> {
    let backends = Backends::from_env().unwrap_or(Backends::all());
    if backends.is_empty() {
        return Err(Error::machine(
            "WGPU_BACKEND names no backend; the backends are vulkan, metal, dx12 and gl",
        ));
    }
    let mut found = enumerate(backends - Backends::GL);
    let kind = if wanted == Wanted::Software { DeviceKind::Software } else { DeviceKind::Gpu };
    if !found.iter().any(|adapter| adapter.device.kind == kind) {
        found.extend(enumerate(backends & Backends::GL));
    }
    let mut distinct: Vec<Adapter> = Vec::new();
    for adapter in found {
        if !distinct.iter().any(|listed| is_same(listed, &adapter)) {
            distinct.push(adapter);
        }
    }
    let is_discrete = |adapter: &Adapter| adapter.inner.get_info().device_type == DeviceType::DiscreteGpu;
    distinct
        .sort_by_key(|it| (it.device.kind != DeviceKind::Gpu, !is_discrete(it), it.device.address.clone()));
    if let Some(name) = std::env::var("WGPU_ADAPTER_NAME").ok().filter(|name| !name.is_empty()) {
        distinct.retain(|adapter| adapter.device.name.to_lowercase().contains(&name.to_lowercase()));
        if distinct.is_empty() {
            return Err(Error::machine(format!(
                "WGPU_ADAPTER_NAME is {name}, and no adapter's name holds that"
            )));
        }
    }
    Ok(distinct)
}

fn enumerate(backends: Backends) -> Vec<Adapter> {
    if backends.is_empty() {
        return Vec::new();
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends = backends;
    descriptor.flags = wgpu::InstanceFlags::empty().with_env();
    let mut found = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    found.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
    });
    found.sort_by_key(|adapter| adapter.get_info().backend != Backend::Vulkan);
    found.into_iter().map(|inner| Adapter { device: describe(&inner.get_info()), inner }).collect()
}

/// Identical cards have one name, so within a backend only the address tells that two entries are one card.
fn is_same(listed: &Adapter, other: &Adapter) -> bool {
    let (one, two) = (listed.inner.get_info(), other.inner.get_info());
    match (&listed.device.address, &other.device.address) {
        (Some(address), Some(other_address)) => address == other_address,
        _ if one.backend == two.backend || listed.device.kind != other.device.kind => false,
        _ => listed.device.kind == DeviceKind::Software || one.vendor == two.vendor,
    }
}

fn describe(info: &AdapterInfo) -> Device {
    // A virtual machine may pass its host's software adapter off as a GPU.
    let is_software = info.device_type == DeviceType::Cpu || info.name.to_lowercase().contains("llvmpipe");
    Device {
        name: info.name.clone(),
        kind: if is_software { DeviceKind::Software } else { DeviceKind::Gpu },
        backend: info.backend.to_str().to_owned(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        address: Some(info.device_pci_bus_id.clone()).filter(|address| !address.is_empty() && !is_software),
    }
}

/// What to do about the lack of a hardware adapter, given the adapters that there are.
pub fn advice(adapters: &[Adapter]) -> Option<&'static str> {
    if adapters.iter().any(|adapter| adapter.device.kind == DeviceKind::Gpu) {
        None
    } else if Path::new("/dev/nvidiactl").exists() {
        Some(
            "there is an NVIDIA card but no adapter for it; install the Vulkan loader (apt install libvulkan1 libegl1) \
             and, in a container, add graphics to NVIDIA_DRIVER_CAPABILITIES",
        )
    } else if adapters.is_empty() {
        Some(
            "no GPU adapter found; install your card's driver, or a software one with: apt install mesa-vulkan-drivers libvulkan1",
        )
    } else {
        None
    }
}

/// Whether no Vulkan driver is registered. It loads none, so a count of a millisecond can afford to ask.
pub fn no_driver_is_installed() -> bool {
    if !cfg!(target_os = "linux") {
        return false;
    }
    match ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].into_iter().find_map(std::env::var_os) {
        Some(paths) => !std::env::split_paths(&paths).any(|path| path.exists()),
        None => !["/usr/share", "/usr/local/share", "/etc"].into_iter().any(|root| {
            Path::new(root).join("vulkan/icd.d").read_dir().is_ok_and(|mut drivers| drivers.next().is_some())
        }),
    }
}
