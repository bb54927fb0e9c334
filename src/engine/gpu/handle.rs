//! An open wgpu device whose every failure is an error, never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use wgpu::{BufferBindingType, BufferUsages};

use super::adapters::Adapter;
use super::shader::Shader;
use crate::engine::DeviceKind;
use crate::error::{Error, Result};

/// The uniform comes first, then the buffers that a kernel writes, then those that it reads.
pub const BINDINGS: usize = 9;
const FIRST_READ_ONLY: usize = 5;

/// A submission is meant to take a twentieth of a second. One that takes this long never ends.
const HANG: Duration = Duration::from_secs(120);

pub struct Handle {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    pub is_software: bool,
    pub layout: wgpu::BindGroupLayout,
    /// The first thing that went wrong. After it nothing from this handle is believed.
    fault: Arc<OnceLock<String>>,
    #[cfg(test)]
    pub sabotage: super::tests::Sabotage,
}

pub struct Pipelines {
    pub shader: Shader,
    pub search: wgpu::ComputePipeline,
    pub sum: wgpu::ComputePipeline,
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
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &std::array::from_fn::<_, BINDINGS, _>(layout_entry),
        });
        let is_software = adapter.device.kind == DeviceKind::Software;
        Ok(Self {
            device,
            queue,
            limits,
            is_software,
            layout,
            fault,
            #[cfg(test)]
            sabotage: Default::default(),
        })
    }

    pub fn compile(&self, shader: Shader) -> Result<Pipelines> {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shader.source().into()),
        };
        // SAFETY: The source is ours. Its loops are bounded by `Dispatch` and by the bits of a word, and it
        // divides only by counts that are at least 1. It indexes buffers by tickets and ranks that the batch was
        // sized for, and the stack by a depth that `Shader::new` made room for.
        let module = unsafe {
            self.device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
        };
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        let constants = shader.constants();
        let pipeline = |entry_point| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        };
        self.guarded(|| Pipelines { shader, search: pipeline("search"), sum: pipeline("sum") })
    }

    /// The most bytes that a kernel can be given in one buffer.
    pub fn largest_buffer(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size)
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

    pub fn submit(&self, commands: wgpu::CommandEncoder) -> Result<wgpu::SubmissionIndex> {
        self.guarded(|| self.queue.submit([commands.finish()]))?
            .ok_or_else(|| Error::machine("the device took no work"))
    }

    /// Submits the commands, waits for them, and returns the first `bytes` of `readable`.
    pub fn finish<T: bytemuck::Pod>(
        &self,
        commands: wgpu::CommandEncoder,
        readable: &wgpu::Buffer,
        bytes: u64,
    ) -> Result<Vec<T>> {
        let submission = self.submit(commands)?;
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
        let words = bytemuck::pod_collect_to_vec(
            &readable.get_mapped_range(..bytes).map_err(|error| unreadable(&error))?,
        );
        self.guarded(|| readable.unmap())?;
        Ok(words)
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

fn layout_entry(binding: usize) -> wgpu::BindGroupLayoutEntry {
    let ty = match binding {
        0 => BufferBindingType::Uniform,
        _ => BufferBindingType::Storage { read_only: binding >= FIRST_READ_ONLY },
    };
    wgpu::BindGroupLayoutEntry {
        binding: binding as u32,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    }
}

fn one_line(error: &dyn std::fmt::Display) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}
