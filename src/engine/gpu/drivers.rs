//! Tells which driver a machine lacks.

use std::path::Path;

use super::Adapter;
use crate::engine::DeviceKind;

const FOR_NVIDIA: &str = "there is an NVIDIA card but no adapter for it; install NVIDIA's driver with its graphics \
    libraries, and the Vulkan loader (apt install libvulkan1 libegl1); in a container, add graphics to \
    NVIDIA_DRIVER_CAPABILITIES";
const FOR_AMD_OR_INTEL: &str = "there is an AMD or Intel GPU but no adapter for it; install its Vulkan driver (apt \
    install mesa-vulkan-drivers libvulkan1), and let this user open /dev/dri (as a member of the group render)";
const FOR_NO_ADAPTER: &str = "no GPU adapter found; install your card's driver, or a software one with: apt install \
    mesa-vulkan-drivers libvulkan1";

/// What to do about the lack of a hardware adapter, given the adapters that there are.
pub fn advice(adapters: &[Adapter]) -> Option<&'static str> {
    if adapters.iter().any(|adapter| adapter.device.kind == DeviceKind::Gpu) {
        return None;
    }
    advice_for_card(Path::new("/")).or(adapters.is_empty().then_some(FOR_NO_ADAPTER))
}

/// Goes by the device files under `root`, since a container sees in /sys the cards that it was not given too.
fn advice_for_card(root: &Path) -> Option<&'static str> {
    if root.join("dev/nvidiactl").exists() {
        return Some(FOR_NVIDIA);
    }
    root.join("dev/dri").read_dir().ok()?.flatten().find_map(|file| {
        let vendor = root.join("sys/class/drm").join(file.file_name()).join("device/vendor");
        match std::fs::read_to_string(vendor).ok()?.trim() {
            "0x10de" => Some(FOR_NVIDIA),
            "0x1002" | "0x8086" => Some(FOR_AMD_OR_INTEL),
            _ => None,
        }
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    fn advice_with(files: &[(&str, &str)]) -> Option<&'static str> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files.iter().map(|(name, text)| (root.path().join(name), text)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        advice_for_card(root.path())
    }

    #[test]
    fn a_card_without_an_adapter_gets_its_own_cure() {
        let (node, vendor) = (("dev/dri/renderD128", ""), "sys/class/drm/renderD128/device/vendor");
        assert_eq!(advice_with(&[("dev/nvidiactl", "")]), Some(FOR_NVIDIA));
        assert_eq!(advice_with(&[node, (vendor, "0x1002\n")]), Some(FOR_AMD_OR_INTEL));
        // A server's console chip, and a card that this container was not given.
        assert_eq!(advice_with(&[node, (vendor, "0x1a03\n")]), None);
        assert_eq!(advice_with(&[(vendor, "0x1002\n")]), None);
    }
}
