//! Turns the user's choice of devices into engines, which are opened once and kept for later boards.

use std::sync::{Arc, Mutex, OnceLock};

use super::DeviceChoice;
use super::dispatch::lock;
use crate::engine::cpu::Cpu;
use crate::engine::gpu::{self, Adapter, Gpu, Sought};
use crate::engine::{Device, DeviceKind, Engine};
use crate::error::{Error, Remedy, Result, Work};
use crate::plan::{Kernel, Plan};

/// Every usable device: hardware GPUs, software adapters, then the CPU. It loads the drivers.
pub fn devices() -> Result<Vec<Device>> {
    let adapters = gpu::adapters(Sought::Any)?.into_iter().map(|adapter| adapter.device);
    Ok(adapters.chain([Cpu::new(1)?.device().clone()]).collect())
}

/// How to get a hardware adapter or any at all, if that seems to be what this machine lacks.
pub fn device_advice() -> Option<&'static str> {
    gpu::advice(&gpu::adapters(Sought::Any).ok()?)
}

type Opener = dyn Fn() -> Result<Arc<dyn Engine>> + Send + Sync;

/// A device's engine, which is opened when it is needed, and again after a failure. Clones share it.
#[derive(Clone)]
pub struct LazyEngine {
    pub device: Device,
    opener: Arc<Opener>,
    kept: Arc<Mutex<Option<Arc<dyn Engine>>>>,
}

impl LazyEngine {
    pub fn new(device: Device, open: impl Fn() -> Result<Arc<dyn Engine>> + Send + Sync + 'static) -> Self {
        Self { device, opener: Arc::new(open), kept: Arc::default() }
    }

    pub fn always(engine: Arc<dyn Engine>) -> Self {
        Self::new(engine.device().clone(), move || Ok(engine.clone()))
    }

    pub fn open(&self) -> Result<Arc<dyn Engine>> {
        let mut kept = lock(&self.kept);
        let engine = kept.take().map_or_else(|| (self.opener)(), Ok)?;
        Ok(kept.insert(engine).clone())
    }

    /// The engine, once `kernel` has passed its trial there.
    pub fn ready(&self, plan: &Plan, kernel: Kernel) -> Work<Arc<dyn Engine>> {
        let engine = self.open()?;
        engine.prepare(plan, kernel).inspect_err(|_| self.close())?;
        Ok(engine)
    }

    pub fn close(&self) {
        lock(&self.kept).take();
    }

    pub fn blame(&self, error: &Error) -> Error {
        Error::machine(format!("{} failed: {error}", self.device)).with_remedy(error.remedy())
    }
}

pub struct Devices {
    choices: Vec<DeviceChoice>,
    pub threads: usize,
    cpu: OnceLock<Result<LazyEngine>>,
    chosen: OnceLock<Result<Vec<LazyEngine>>>,
    best_hardware: OnceLock<Result<Option<LazyEngine>>>,
    advice: OnceLock<Option<&'static str>>,
}

impl Devices {
    pub fn new(choices: &[DeviceChoice], threads: Option<usize>) -> Self {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let (cpu, chosen, best_hardware, advice) = Default::default();
        Self { choices: choices.to_vec(), threads, cpu, chosen, best_hardware, advice }
    }

    pub fn is_auto(&self) -> bool {
        self.choices.iter().all(|choice| *choice == DeviceChoice::Auto)
    }

    pub fn cpu(&self) -> Result<LazyEngine> {
        self.cpu.get_or_init(|| Ok(LazyEngine::always(Arc::new(Cpu::new(self.threads)?)))).clone()
    }

    /// The devices that were asked for by name or kind. Nothing under `auto`.
    pub fn chosen(&self) -> Result<Vec<LazyEngine>> {
        self.chosen.get_or_init(|| if self.is_auto() { Ok(Vec::new()) } else { self.choose() }).clone()
    }

    pub fn best_hardware(&self) -> Result<Option<LazyEngine>> {
        let find = || {
            let adapters = gpu::adapters(Sought::Any)?;
            self.advice.get_or_init(|| gpu::advice(&adapters));
            Ok(adapters.into_iter().find(|adapter| adapter.device.kind == DeviceKind::Gpu).map(lazy_engine))
        };
        self.best_hardware.get_or_init(find).clone()
    }

    /// Like [`device_advice`], but it loads no driver that is installed.
    pub fn advice(&self) -> Option<&'static str> {
        static WITHOUT_DRIVERS: OnceLock<Option<&str>> = OnceLock::new();
        let without_drivers = || gpu::no_driver_is_installed().then(device_advice).flatten();
        self.advice.get().copied().unwrap_or_else(|| *WITHOUT_DRIVERS.get_or_init(without_drivers))
    }

    fn choose(&self) -> Result<Vec<LazyEngine>> {
        let all_are = |kinds: &[DeviceChoice]| self.choices.iter().all(|choice| kinds.contains(choice));
        if all_are(&[DeviceChoice::Cpu]) {
            return Ok(vec![self.cpu()?]);
        }
        let is_software = all_are(&[DeviceChoice::Cpu, DeviceChoice::Software]);
        let adapters = gpu::adapters(if is_software { Sought::Software } else { Sought::Any })?;
        let listed: Vec<LazyEngine> =
            adapters.iter().cloned().map(lazy_engine).chain([self.cpu()?]).collect();
        let devices: Vec<&Device> = listed.iter().map(|engine| &engine.device).collect();
        let mut picked = vec![false; listed.len()];
        for choice in &self.choices {
            let indices = pick(choice, &devices);
            if indices.is_empty() {
                let advice = gpu::advice(&adapters).map(|advice| format!(": {advice}")).unwrap_or_default();
                let error = Error::machine(format!("no device fits `{choice}`{advice}"));
                return Err(error.with_remedy(Remedy::OtherDevice));
            }
            indices.into_iter().for_each(|index| picked[index] = true);
        }
        Ok(listed.into_iter().zip(picked).filter_map(|(engine, picked)| picked.then_some(engine)).collect())
    }
}

fn lazy_engine(adapter: Adapter) -> LazyEngine {
    LazyEngine::new(adapter.device.clone(), move || Ok(Arc::new(Gpu::open(&adapter)?)))
}

/// The places in `devices`, which holds the best first, that `choice` names.
fn pick(choice: &DeviceChoice, devices: &[&Device]) -> Vec<usize> {
    let fits = |&index: &usize| {
        let Device { kind, name, address, .. } = devices[index];
        match choice {
            DeviceChoice::Auto | DeviceChoice::All => *kind != DeviceKind::Software,
            DeviceChoice::Gpu => *kind != DeviceKind::Cpu,
            DeviceChoice::Hardware => *kind == DeviceKind::Gpu,
            DeviceChoice::Software => *kind == DeviceKind::Software,
            DeviceChoice::Cpu => *kind == DeviceKind::Cpu,
            DeviceChoice::Index(number) => index + 1 == *number,
            DeviceChoice::Name(part) => [name]
                .into_iter()
                .chain(address)
                .any(|text| text.to_lowercase().contains(&part.to_lowercase())),
        }
    };
    let most = if matches!(choice, DeviceChoice::All | DeviceChoice::Name(_)) { usize::MAX } else { 1 };
    (0..devices.len()).filter(fits).take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identical_cards_are_told_apart_by_address_and_index() {
        let device = |name: &str, kind, address: Option<&str>| Device {
            name: name.into(),
            kind,
            backend: String::new(),
            driver: String::new(),
            address: address.map(String::from),
        };
        let listed = [
            device("Card 4090", DeviceKind::Gpu, Some("0000:0a:00.0")),
            device("Card 4090", DeviceKind::Gpu, Some("0000:0b:00.0")),
            device("llvmpipe", DeviceKind::Software, None),
            device("Processor", DeviceKind::Cpu, None),
        ];
        let picks = |text: &str| pick(&text.parse().unwrap(), &listed.each_ref());
        assert_eq!(picks("gpu"), [0]);
        assert_eq!(picks("all"), [0, 1, 3]);
        assert_eq!(picks("card"), [0, 1]);
        assert_eq!(picks("4090"), [0, 1]);
        assert_eq!(picks("0B:00.0"), [1]);
        assert_eq!(picks("3"), picks("software"));
        assert!(picks("5").is_empty());
    }
}
