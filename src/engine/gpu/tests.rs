//! The shaders on the software adapter, the failures of a device, and the shaders' source.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::backtrack::WeightedPrefix;
use super::batch::{Batch, Room};
use super::handle::Handle;
use super::shader::{Shader, Walk};
use super::split::Search;
use super::worker::{Dispatch, Report, Total, packer};
use super::{Gpu, Wanted, adapters, trial_plan};
use crate::engine::cpu::Cpu;
use crate::engine::scalar::Scalar;
use crate::engine::tests::{
    all_subtotals, at_depth, empty, one_row_set, plan, plans_for_every_kernel, subtotal,
};
use crate::engine::{Alone, DeviceKind, Engine, subtotals};
use crate::error::Halt;
use crate::plan::{Kernel, Plan, Request};
use crate::{Board, Cell, ErrorKind, Rule, Stop};

type Fault = fn(&Handle, &mut Dispatch);

/// What a test does to each dispatch of the search.
#[derive(Default)]
pub struct Sabotage(Mutex<Option<Fault>>);

impl Sabotage {
    pub fn before_search(&self, handle: &Handle, mut dispatch: Dispatch) -> Dispatch {
        self.0.lock().unwrap().inspect(|fault| fault(handle, &mut dispatch));
        dispatch
    }
}

fn software(walk: Walk) -> Gpu {
    let adapters = adapters(Wanted::Software).unwrap();
    let adapter = adapters.iter().find(|adapter| adapter.device.kind == DeviceKind::Software);
    Gpu {
        walk,
        ..Gpu::open(adapter.expect("the shader tests need a software adapter; tests/run installs one"))
            .unwrap()
    }
}

/// The message with which a count ends when `fault` strikes after the trial.
fn failure(plan: &Plan, fault: Fault) -> String {
    let gpu = software(Walk::OnPath);
    gpu.prepare(plan, Kernel::Walk).unwrap();
    *gpu.handle.sabotage.0.lock().unwrap() = Some(fault);
    match subtotals(0..plan.layout.units, |feed| gpu.work(plan, Kernel::Walk, 1 << 24, feed)) {
        Err(Halt::Failed(error)) if error.kind() == ErrorKind::Machine => error.to_string(),
        other => panic!("a faulty device gave {other:?}"),
    }
}

#[test]
fn both_walks_give_the_scalar_subtotals() {
    let gpus = [Walk::OnPath, Walk::OnStack].map(software);
    for plan in plans_for_every_kernel() {
        let expected = all_subtotals(&Scalar::new(1), &plan);
        for gpu in &gpus {
            assert_eq!(all_subtotals(gpu, &plan), expected, "{:?} on {:?}", gpu.walk, plan.layout);
        }
    }
}

#[test]
fn lanes_that_are_saved_often_and_batches_of_the_least_memory_lose_nothing() {
    for walk in [Walk::OnPath, Walk::OnStack] {
        let gpu = software(walk);
        *gpu.handle.sabotage.0.lock().unwrap() = Some(|_, dispatch| dispatch.most_grants = 1);
        for plan in plans_for_every_kernel() {
            let found = subtotals(0..plan.layout.units, |feed| {
                gpu.work(&plan, Kernel::Walk, *gpu.memory(&plan, Kernel::Walk).start(), feed)
            });
            assert_eq!(
                found.unwrap(),
                Vec::from_iter(all_subtotals(&Scalar::new(1), &plan)),
                "{:?}",
                plan.layout
            );
        }
    }
}

#[test]
fn row_sets_of_large_boards_give_the_same_terms_as_on_the_cpu() {
    let (gpu, cpu) = (software(Walk::OnPath), Cpu::new(1).unwrap());
    for (size, members, choices) in [(21, 5, 40), (22, 5, 40), (28, 7, 6), (31, 7, 1), (32, 8, 5)] {
        let (plan, unit) = one_row_set(size, members, choices);
        let expected = subtotal(&cpu, &plan, unit);
        assert!(expected > 0, "size {size}");
        assert_eq!(subtotal(&gpu, &plan, unit), expected, "size {size}");
    }
}

#[test]
fn a_lost_stamp_is_an_error() {
    for request in [at_depth(3), Request::Split] {
        let plan = empty(11, Rule::Classic, request);
        assert!(failure(&plan, |_, dispatch| dispatch.two = 1).contains("no stamp"));
        assert!(failure(&plan, |_, dispatch| dispatch.tickets -= 1).contains("never finished"));
    }
}

#[test]
fn a_lost_device_is_an_error() {
    assert!(
        !failure(&empty(11, Rule::Classic, Request::Split), |handle, _| handle.device.destroy()).is_empty()
    );
}

#[test]
fn a_kernel_that_miscounts_its_trial_is_not_used() {
    let gpu = software(Walk::OnPath);
    *gpu.handle.sabotage.0.lock().unwrap() = Some(|_, dispatch| dispatch.size -= 1);
    let outcome = gpu.prepare(&empty(12, Rule::Classic, at_depth(3)), Kernel::Walk);
    assert!(
        matches!(&outcome, Err(Halt::Failed(error)) if error.to_string().contains("trial")),
        "{outcome:?}"
    );
}

#[test]
fn every_trial_has_solutions_to_lose() {
    for plan in plans_for_every_kernel() {
        let subtotals = all_subtotals(&Scalar::new(1), &trial_plan(&plan).unwrap());
        assert!(subtotals.values().sum::<u128>() > 0, "{:?}", plan.layout);
    }
}

#[test]
fn a_stop_is_heard_among_row_sets_that_have_no_term() {
    let mut board = Board::new(32, Rule::Classic).unwrap();
    (0..14).for_each(|row| board.give(Cell::new(row, 2 * row + 1)).unwrap());
    let plan = plan(&board, Request::Split);
    let engines: [&dyn Engine; 3] = [&software(Walk::OnPath), &Cpu::new(1).unwrap(), &Scalar::new(1)];
    for engine in engines {
        engine.prepare(&plan, Kernel::Walk).unwrap();
        let stop = Stop::new().or_after(Duration::from_millis(20));
        let mut feed = Alone { units: 0..1, finished: Vec::new(), stop };
        assert!(matches!(engine.work(&plan, Kernel::Walk, 1 << 24, &mut feed), Err(Halt::Stopped)));
    }
}

fn validated(module: &naga::Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).unwrap()
}

fn every_kernel() -> std::collections::HashSet<Shader> {
    let kernels =
        |plan| [Walk::OnPath, Walk::OnStack].map(|walk| Shader::new(&plan, walk, &wgpu::Limits::default()));
    plans_for_every_kernel().into_iter().flat_map(kernels).collect()
}

#[test]
fn every_shader_translates_to_msl_hlsl_glsl_and_spirv() {
    for (shader, entry) in every_kernel().into_iter().flat_map(|shader| [(shader, "search"), (shader, "sum")])
    {
        let module = naga::front::wgsl::parse_str(&shader.source()).unwrap();
        let constants =
            shader.constants().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let (info, stage) = (validated(&module), naga::ShaderStage::Compute);
        let (module, info) =
            pipeline_constants::process_overrides(&module, &info, Some((stage, entry)), &constants).unwrap();

        assert!(!spv::write_vec(&module, &info, &Default::default(), None).unwrap().is_empty());
        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (metal, _) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let (mut direct3d, mut gl) = (String::new(), String::new());
        hlsl::Writer::new(&mut direct3d, &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        let pipeline =
            glsl::PipelineOptions { shader_stage: stage, entry_point: entry.to_owned(), multiview: None };
        glsl::Writer::new(&mut gl, &module, &info, &Default::default(), &pipeline, Default::default())
            .unwrap()
            .write()
            .unwrap();
        assert!(
            metal.contains("shader void") && direct3d.contains("numthreads") && gl.contains("local_size_x")
        );
    }
}

#[test]
fn the_host_and_the_shaders_lay_their_structs_out_alike() {
    let sizes = [
        ("Dispatch", size_of::<Dispatch>()),
        ("Report", size_of::<Report>()),
        ("Total", size_of::<Total>()),
        ("Prefix", size_of::<WeightedPrefix>()),
        ("Search", size_of::<Search>()),
    ];
    let modules: Vec<_> =
        every_kernel().iter().map(|shader| naga::front::wgsl::parse_str(&shader.source()).unwrap()).collect();
    for (name, size) in sizes {
        let size_in = |module: &naga::Module| {
            let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name))?;
            Some(found.inner.size(module.to_ctx()) as usize)
        };
        assert_eq!(modules.iter().find_map(size_in), Some(size), "{name}");
    }
}

#[test]
#[ignore = "a benchmark: cargo test --release --lib host_alone -- --ignored --nocapture"]
fn host_alone() {
    for (size, request) in
        [(18, Request::Split), (22, Request::Split), (20, Request::Backtrack { depth: None })]
    {
        let plan = empty(size, Rule::Classic, request);
        let (mut packer, mut batch, started) = (
            packer(&plan, Shader::new(&plan, Walk::OnStack, &wgpu::Limits::default()), 1),
            Batch::default(),
            Instant::now(),
        );
        let pack_all = |feed: &mut dyn crate::engine::Feed| loop {
            batch.clear();
            packer.fill(&mut batch, Room { tickets: 1 << 20, bytes: 1 << 28 }, feed)?;
            if batch.shares.is_empty() {
                return Ok(());
            }
        };
        subtotals(0..plan.layout.units, pack_all).unwrap();
        println!("size {size}, {request:?}: one thread packs the whole plan in {:?}", started.elapsed());
    }
}
