//! One worker's buffers on a device, and the proof that what is in them is what the host sent.
//!
//! A driver can lose an upload, a clear or a copy and report it done. The buffer then still holds the last batch,
//! whose results look as good as any. So each of these is *sealed*: a serial number that was never used before
//! travels behind its data, and the host reads it back. No shader runs until the seals of its inputs are in, and no
//! result is believed without its own. That leaves a lost dispatch, which the shader's own stamps must show.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;
use wgpu::{BufferSize, BufferUsages, CommandEncoder};

use super::handle::{Handle, Program};
use super::shader::Access;
use crate::error::{Error, Result};

/// What a buffer is to begin with.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Words(&'a [u32]),
    /// So many bytes.
    Zeros(u64),
}

/// One run of the entry point at this place in the shader's list.
#[derive(Clone, Copy)]
pub struct Dispatch {
    pub entry_point: usize,
    pub groups: [u32; 2],
    /// Which of the settings it sees, if the shader has any.
    pub setting: Option<u32>,
}

/// The distance between settings, which every adapter allows.
pub const SETTING_BYTES: u32 = 256;

/// Where dispatches leave `count` records for the host. These must be the last of the buffer's contents.
#[derive(Clone, Copy)]
pub struct Readback {
    pub binding: usize,
    pub offset: u64,
    pub count: usize,
}

/// What a driver can lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Upload,
    Clear,
    Dispatch,
    Copy,
}

/// A zero and a serial. A clear's seal is uploaded as the serial twice, and the clear must reach the first of them.
type Seal = [u64; 2];
const SEAL_BYTES: u64 = size_of::<Seal>() as u64;

pub struct Buffers<'a> {
    handle: &'a Handle,
    program: &'a Program,
    bound: Vec<wgpu::Buffer>,
    readable: wgpu::Buffer,
}

impl<'a> Buffers<'a> {
    pub fn new(handle: &'a Handle, program: &'a Program) -> Self {
        let buffer = |access: &Access| {
            let usage = if matches!(access, Access::Uniform | Access::Settings) {
                BufferUsages::UNIFORM
            } else {
                BufferUsages::STORAGE
            };
            handle.buffer(256, usage | BufferUsages::COPY_SRC)
        };
        let bound = program.buffers.iter().map(buffer).collect();
        Self { handle, program, bound, readable: handle.buffer(256, BufferUsages::MAP_READ) }
    }

    /// The most bytes that one buffer can be given.
    pub fn largest(handle: &Handle) -> u64 {
        handle.limits.max_storage_buffer_binding_size.min(handle.limits.max_buffer_size) / 16 * 16
            - SEAL_BYTES
    }

    /// Fills the buffers of these bindings, growing them as needed, and waits until the device has confirmed each.
    pub fn load(&mut self, contents: &[(usize, Contents)]) -> Result<()> {
        let (serial, all_seals) = (next_serial(), SEAL_BYTES * contents.len() as u64);
        self.reserve_readable(all_seals);
        let mut commands = self.handle.device.create_command_encoder(&Default::default());
        for (place, &(binding, contents)) in (0..).zip(contents) {
            let bytes = match contents {
                Contents::Words(words) => size_of_val(words) as u64,
                Contents::Zeros(bytes) => bytes,
            };
            self.reserve(binding, bytes);
            match contents {
                Contents::Words(words) => {
                    self.upload(binding, 0, &[bytemuck::cast_slice(words), bytemuck::bytes_of(&[0, serial])]);
                }
                Contents::Zeros(_) => self.clear(&mut commands, binding, 0..bytes, serial),
            }
            self.copy_back(&mut commands, binding, bytes..bytes + SEAL_BYTES, place * SEAL_BYTES);
        }
        check_seals(&self.handle.finish(commands, &self.readable, all_seals)?, serial)
    }

    /// Overwrites a few words before the next dispatch, with no seal. So their loss must be harmless.
    pub fn set(&self, binding: usize, offset: u64, words: &[u32]) {
        self.upload(binding, offset, &[bytemuck::cast_slice(words)]);
    }

    /// Clears the records, runs the dispatches one after another, and reads what they have added to the records.
    pub fn run<T: Pod>(&mut self, dispatches: &[Dispatch], records: Readback) -> Result<Vec<T>> {
        let Readback { binding, offset, count } = records;
        let (serial, bytes) = (next_serial(), (count * size_of::<T>()) as u64);
        self.reserve_readable(bytes + SEAL_BYTES);
        let mut commands = self.handle.device.create_command_encoder(&Default::default());
        self.clear(&mut commands, binding, offset..offset + bytes, serial);
        let bindings = self.bind_group();
        let mut pass = commands.begin_compute_pass(&Default::default());
        for dispatch in dispatches.iter().filter(|_| self.performs(Operation::Dispatch)) {
            pass.set_pipeline(&self.program.pipelines[dispatch.entry_point]);
            pass.set_bind_group(0, &bindings, dispatch.setting.map(|index| index * SETTING_BYTES).as_slice());
            pass.dispatch_workgroups(dispatch.groups[0], dispatch.groups[1], 1);
        }
        drop(pass);
        self.copy_back(&mut commands, binding, offset..offset + bytes + SEAL_BYTES, 0);
        let read = self.handle.finish(commands, &self.readable, bytes + SEAL_BYTES)?;
        let (records, seal) = read.split_at(bytes as usize);
        check_seals(seal, serial)?;
        Ok(bytemuck::pod_collect_to_vec(records))
    }

    /// One upload, so that the parts arrive together or not at all.
    fn upload(&self, binding: usize, offset: u64, parts: &[&[u8]]) {
        let size = BufferSize::new(parts.iter().map(|part| part.len() as u64).sum());
        let size = size.filter(|_| self.performs(Operation::Upload));
        // Where there is no staging buffer to be had, the handle has heard why, and fails the submission.
        let staging =
            size.and_then(|size| self.handle.queue.write_buffer_with(&self.bound[binding], offset, size));
        let Some(mut staging) = staging else { return };
        let mut start = 0;
        for part in parts {
            staging.slice(start..start + part.len()).copy_from_slice(part);
            start += part.len();
        }
    }

    fn clear(&self, commands: &mut CommandEncoder, binding: usize, bytes: Range<u64>, serial: u64) {
        self.upload(binding, bytes.end, &[bytemuck::bytes_of(&[serial, serial])]);
        if self.performs(Operation::Clear) {
            commands.clear_buffer(
                &self.bound[binding],
                bytes.start,
                Some(bytes.end - bytes.start + SEAL_BYTES / 2),
            );
        }
    }

    fn copy_back(&self, commands: &mut CommandEncoder, binding: usize, bytes: Range<u64>, to: u64) {
        if self.performs(Operation::Copy) {
            commands.copy_buffer_to_buffer(
                &self.bound[binding],
                bytes.start,
                &self.readable,
                to,
                bytes.end - bytes.start,
            );
        }
    }

    #[cfg(not(test))]
    fn performs(&self, _operation: Operation) -> bool {
        true
    }

    #[cfg(test)]
    fn performs(&self, operation: Operation) -> bool {
        !super::tests::sabotage::loses(operation)
    }

    fn bind_group(&self) -> wgpu::BindGroup {
        let entry = |(binding, buffer): (u32, _)| {
            let is_settings = self.program.buffers[binding as usize] == Access::Settings;
            let size = BufferSize::new(SETTING_BYTES.into()).filter(|_| is_settings);
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = (0..).zip(&self.bound).map(entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.program.layout, entries: &entries };
        self.handle.device.create_bind_group(&descriptor)
    }

    /// Makes room for so many bytes, which may hold anything. A buffer that grows gets a little more, if it is small.
    pub fn reserve(&mut self, binding: usize, bytes: u64) {
        if self.bound[binding].size() < bytes + SEAL_BYTES {
            let roomy = (bytes + (bytes / 8).min(8 << 20))
                .next_multiple_of(16)
                .min(Self::largest(self.handle))
                .max(bytes);
            self.bound[binding] = self.handle.buffer(roomy + SEAL_BYTES, self.bound[binding].usage());
        }
    }

    fn reserve_readable(&mut self, bytes: u64) {
        if self.readable.size() < bytes {
            self.readable = self.handle.buffer(2 * bytes, BufferUsages::MAP_READ);
        }
    }
}

/// Counted for the whole process, since a new buffer may get an old one's memory.
fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn check_seals(read: &[u8], serial: u64) -> Result<()> {
    let seal: Seal = [0, serial];
    if read.chunks(SEAL_BYTES as usize).all(|found| found == bytemuck::bytes_of(&seal)) {
        Ok(())
    } else {
        Err(lost("an upload, a clear or a copy did not arrive"))
    }
}

pub fn lost(what: &str) -> Error {
    Error::machine(format!("the device lost work: {what}"))
}
