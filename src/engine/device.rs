//! How a device is shown to users.

use std::fmt;

/// What kind of thing a [`Device`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A hardware GPU.
    Gpu,
    /// An adapter that runs the shaders on the CPU. Its speed says nothing of a GPU's.
    Software,
    /// Native threads and vector instructions.
    Cpu,
}

impl DeviceKind {
    /// One word: `gpu`, `software` or `cpu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Software => "software",
            Self::Cpu => "cpu",
        }
    }
}

/// Something that can count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// What its maker calls it.
    pub name: String,
    /// Hardware, software or the CPU.
    pub kind: DeviceKind,
    /// The graphics API, such as `vulkan`, or the CPU's vector instructions, such as `avx2`.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// The PCI address, where the driver tells it. It is what tells identical cards apart.
    pub address: Option<String>,
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.kind == DeviceKind::Software { "software adapter" } else { self.kind.name() };
        write!(formatter, "{} ({kind}, {}", self.name, self.backend)?;
        match &self.address {
            Some(address) => write!(formatter, ", {address})"),
            None => write!(formatter, ")"),
        }
    }
}
