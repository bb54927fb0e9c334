//! `queens devices`.

use clap::Args;
use queens::Device;
use serde_json::{Value, json};

use super::console::{Console, plain};
use super::status::{Outcome, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  queens devices\n  queens count 18 --rule classic --device 1")]
pub struct DevicesArgs {
    /// Print one JSON object a device
    #[arg(long)]
    json: bool,
}

impl DevicesArgs {
    pub fn run(self, console: &Console) -> Outcome {
        let devices = queens::devices()?;
        for (index, device) in (1..).zip(&devices) {
            let Device { name, kind, backend, driver, address, .. } = device;
            if self.json {
                let mut object = to_json(device);
                object["index"] = json!(index);
                console.print(object)?;
            } else {
                let address = address.as_ref().map(|address| format!(" at {address}")).unwrap_or_default();
                console.print(format!(
                    "{index}\t{}{address}\t{}\t{backend}\t{}",
                    plain(name),
                    kind.name(),
                    plain(driver)
                ))?;
            }
        }
        if let Some(advice) = queens::device_advice() {
            console.note(advice);
        }
        Ok(Status::Done)
    }
}

pub fn to_json(device: &Device) -> Value {
    let Device { name, kind, backend, driver, address, .. } = device;
    json!({ "name": name, "backend": backend, "kind": kind.name(), "driver": driver, "address": address })
}
