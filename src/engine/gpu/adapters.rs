//! Finds the adapters, each card once.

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
pub enum Sought {
    Software,
    Any,
}

/// The adapters that can run compute shaders: discrete cards, then other hardware, then software.
/// `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the list.
pub fn adapters(sought: Sought) -> Result<Vec<Adapter>> {
    let backends = Backends::from_env().unwrap_or(Backends::all());
    if backends.is_empty() {
        return Err(Error::machine(
            "WGPU_BACKEND names no backend; the backends are vulkan, metal, dx12 and gl",
        ));
    }
    let mut found = enumerate(backends - Backends::GL);
    let kind = if sought == Sought::Software { DeviceKind::Software } else { DeviceKind::Gpu };
    if !found.iter().any(|(info, _)| describe(info).kind == kind) {
        found.extend(enumerate(backends & Backends::GL));
    }
    let mut distinct: Vec<Adapter> =
        each_card_once(found).into_iter().map(|(device, inner)| Adapter { device, inner }).collect();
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

fn enumerate(backends: Backends) -> Vec<(AdapterInfo, wgpu::Adapter)> {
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
    let info = |adapter: &wgpu::Adapter| {
        let mut info = adapter.get_info();
        if info.device_pci_bus_id.is_empty() {
            info.device_pci_bus_id = address_in_domain(adapter).unwrap_or_default();
        }
        info
    };
    found.into_iter().map(|adapter| (info(&adapter), adapter)).collect()
}

/// wgpu gives no address where bus and device are both 0. Some clouds put every card there, each in a domain of its
/// own, so ask Vulkan.
#[cfg(any(windows, target_os = "linux"))]
fn address_in_domain(adapter: &wgpu::Adapter) -> Option<String> {
    use ash::vk;
    // SAFETY: The handle is only read, and is dropped before the adapter.
    let adapter = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let (instance, capabilities) = (adapter.shared_instance(), adapter.physical_device_capabilities());
    let version = instance.instance_api_version().min(capabilities.properties().api_version);
    if version < vk::API_VERSION_1_1 || !capabilities.supports_extension(ash::ext::pci_bus_info::NAME) {
        return None;
    }
    let mut pci = vk::PhysicalDevicePCIBusInfoPropertiesEXT::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut pci);
    // SAFETY: The card is this instance's, and both have the call and the extension, as was just checked.
    unsafe {
        instance
            .raw_instance()
            .get_physical_device_properties2(adapter.raw_physical_device(), &mut properties)
    };
    (pci.pci_domain != 0).then(|| {
        format!("{:04x}:{:02x}:{:02x}.{}", pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function)
    })
}

#[cfg(not(any(windows, target_os = "linux")))]
fn address_in_domain(_adapter: &wgpu::Adapter) -> Option<String> {
    None
}

/// Keeps the first entry of each card.
fn each_card_once<T>(mut found: Vec<(AdapterInfo, T)>) -> Vec<(Device, T)> {
    // Direct3D 12 lists a card once, but gives identical cards the first one's address. That is worse than none.
    let in_direct3d =
        |info: &AdapterInfo| (info.backend == Backend::Dx12).then(|| info.device_pci_bus_id.clone());
    let addresses: Vec<String> = found.iter().filter_map(|(info, _)| in_direct3d(info)).collect();
    for (info, _) in &mut found {
        if in_direct3d(info)
            .is_some_and(|own| addresses.iter().filter(|&address| *address == own).count() > 1)
        {
            info.device_pci_bus_id.clear();
        }
    }
    let mut kept: Vec<(AdapterInfo, T)> = Vec::new();
    for (info, entry) in found {
        if !kept.iter().any(|(listed, _)| is_same(listed, &info)) {
            kept.push((info, entry));
        }
    }
    kept.into_iter().map(|(info, entry)| (describe(&info), entry)).collect()
}

/// Identical cards have one name, so within a backend only the address tells that two entries are one card.
fn is_same(one: &AdapterInfo, other: &AdapterInfo) -> bool {
    let [first, second] = [one, other].map(describe);
    match (first.address, second.address) {
        (Some(address), Some(other_address)) => address == other_address,
        _ if one.backend == other.backend || first.kind != second.kind => false,
        _ => first.kind == DeviceKind::Software || one.vendor == other.vendor,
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The backend and the address of each device that is listed, where identical cards have these.
    fn listed(entries: &[(Backend, &str)]) -> Vec<String> {
        let card = |&(backend, address): &(Backend, &str)| {
            let info = AdapterInfo::new(DeviceType::DiscreteGpu, backend);
            (AdapterInfo { name: "Card".into(), vendor: 1, device_pci_bus_id: address.into(), ..info }, ())
        };
        let line =
            |(device, ()): (Device, ())| format!("{} {}", device.backend, device.address.unwrap_or_default());
        each_card_once(entries.iter().map(card).collect()).into_iter().map(line).collect()
    }

    #[test]
    fn identical_cards_stay_apart_and_each_is_listed_once() {
        use Backend::{Dx12, Gl, Vulkan};
        let [one, two] = ["0001:00:00.0", "0002:00:00.0"];
        let both = ["vulkan 0001:00:00.0", "vulkan 0002:00:00.0"];
        assert_eq!(listed(&[(Vulkan, one), (Vulkan, two), (Vulkan, one), (Gl, "")]), both);
        assert_eq!(listed(&[(Vulkan, one), (Vulkan, two), (Dx12, one), (Dx12, one)]), both);
        assert_eq!(listed(&[(Dx12, one), (Dx12, one), (Gl, "")]), ["dx12 "; 2]);
        assert_eq!(listed(&[(Dx12, one), (Gl, "")]), ["dx12 0001:00:00.0"]);
        assert_eq!(listed(&[(Vulkan, ""), (Vulkan, "")]), ["vulkan "; 2]);
    }
}
