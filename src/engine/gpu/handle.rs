//! An open wgpu device whose every failure is an error, never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use wgpu::BufferUsages;

use super::adapters::Adapter;
use super::shader::{Access, Shader};
use crate::error::{Error, Result};

/// A submission is meant to take a twentieth of a second. One that takes this long never ends.
const HANG: Duration = Duration::from_secs(120);

pub struct Handle {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// The first thing that went wrong. After it nothing from this handle is believed.
    fault: Arc<OnceLock<String>>,
}

/// A compiled shader.
pub struct Program {
    pub buffers: &'static [Access],
    pub layout: wgpu::BindGroupLayout,
    /// One for each entry point, in the shader's order.
    pub pipelines: Vec<wgpu::ComputePipeline>,
}

impl Handle {
    pub fn open(adapter: &Adapter) -> Result<Self> {
        let limits = adapter.inner.limits();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.inner.request_device(&descriptor))
            .map_err(|error| Error::machine(format!("it cannot be opened: {}", one_line(&error))))?;
        let fault = Arc::<OnceLock<String>>::default();
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(one_line(&error)))));
        device
            .set_device_lost_callback(move |_, why| drop(on_loss.set(format!("the device was lost {why}"))));
        Ok(Self { device, queue, limits, fault })
    }

    pub fn compile(&self, shader: &Shader) -> Result<Program> {
        let (source, checks) = (shader.source(), wgpu::ShaderRuntimeChecks::unchecked());
        #[cfg(test)]
        let (source, checks) = super::tests::sabotage::edited(source, checks);
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        // SAFETY: The source is ours. Its loops are bounded by the host's numbers and by the bits of a word, and it
        // divides only by counts that are at least 1. Each of its indices has its reason beside it. Those rest on
        // inputs that are whole and of one batch, which `Buffers::load` confirms before anything runs.
        let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
        let entries: Vec<_> =
            (0..).zip(shader.buffers).map(|(binding, &access)| layout_entry(binding, access)).collect();
        let layout = self
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let pipeline_layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let constants: Vec<(&str, f64)> =
            shader.constants.iter().map(|&(name, value)| (name, value.into())).collect();
        let pipeline = |&entry_point| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        };
        let pipelines = self.guarded(|| shader.entry_points.iter().map(pipeline).collect())?;
        Ok(Program { buffers: shader.buffers, layout, pipelines })
    }

    pub fn buffer(&self, bytes: u64, usage: BufferUsages) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Submits the commands, waits for them, and returns the first `bytes` of `readable`.
    pub fn finish(
        &self,
        commands: wgpu::CommandEncoder,
        readable: &wgpu::Buffer,
        bytes: u64,
    ) -> Result<Vec<u8>> {
        let submission = self
            .guarded(|| self.queue.submit([commands.finish()]))?
            .ok_or_else(|| Error::machine("the device took no work"))?;
        let (sender, mapped) = std::sync::mpsc::channel();
        readable.map_async(wgpu::MapMode::Read, ..bytes, move |outcome| drop(sender.send(outcome)));
        let started = Instant::now();
        let outcome = loop {
            // Short waits, since GL gives up on long ones.
            let wait = wgpu::PollType::Wait {
                submission_index: Some(submission.clone()),
                timeout: Some(Duration::from_millis(500)),
            };
            let polled = self.guarded(|| self.device.poll(wait))?;
            // Another worker's poll may be the one that runs the callback.
            let patience = Duration::from_millis(polled.is_ok().into());
            match mapped.recv_timeout(patience) {
                Ok(outcome) => break outcome,
                Err(_) if started.elapsed() > HANG => {
                    return Err(Error::machine("the device has stopped answering"));
                }
                Err(_) => {}
            }
        };
        let unreadable = |error: &dyn std::fmt::Display| {
            Error::machine(format!("its results cannot be read: {}", one_line(error)))
        };
        outcome.map_err(|error| unreadable(&error))?;
        let read = readable.get_mapped_range(..bytes).map_err(|error| unreadable(&error))?.to_vec();
        self.guarded(|| readable.unmap())?;
        Ok(read)
    }

    /// Some of wgpu's calls panic once the device is lost.
    fn guarded<T>(&self, call: impl FnOnce() -> T) -> Result<T> {
        let outcome = catch_unwind(AssertUnwindSafe(call));
        match (self.fault.get(), outcome) {
            (Some(fault), _) => Err(Error::machine(fault.trim_end())),
            (None, Ok(value)) => Ok(value),
            (None, Err(_)) => Err(Error::machine("the device was lost")),
        }
    }
}

fn layout_entry(binding: u32, access: Access) -> wgpu::BindGroupLayoutEntry {
    let ty = match access {
        Access::Uniform | Access::Settings => wgpu::BufferBindingType::Uniform,
        Access::Read | Access::Write => {
            wgpu::BufferBindingType::Storage { read_only: access == Access::Read }
        }
    };
    wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: access == Access::Settings,
            min_binding_size: None,
        },
        count: None,
    }
}

fn one_line(error: &dyn std::fmt::Display) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
