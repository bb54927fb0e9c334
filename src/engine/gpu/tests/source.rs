//! The shaders' source, as other backends and the host read it.

use std::collections::HashSet;

use naga::back::{glsl, hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Module, Statement, TypeInner};

use super::{cases, hardware_tuned, software_tuned};
use crate::engine::gpu::backtrack::WeightedPrefix;
use crate::engine::gpu::bulk;
use crate::engine::gpu::shader::Shader;
use crate::engine::gpu::split::ColourSearch;
use crate::engine::gpu::worker::{Activity, BatchSizes, Total};

pub fn validated(source: &str) -> Option<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(source).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).ok()?;
    Some((module, info))
}

fn every_shader() -> HashSet<Shader> {
    let shaders_of =
        |(plan, kernel)| [software_tuned(), hardware_tuned()].map(|gpu| gpu.shader(plan, kernel));
    cases().flat_map(shaders_of).collect()
}

/// One for each text, whatever its constants.
fn every_module() -> Vec<(Module, ModuleInfo)> {
    let sources: HashSet<String> = every_shader().iter().map(Shader::source).collect();
    sources.iter().map(|source| validated(source).unwrap()).collect()
}

#[test]
fn every_shader_translates_to_msl_hlsl_glsl_and_spirv() {
    for shader in every_shader() {
        let (module, info) = validated(&shader.source()).unwrap();
        let constants =
            shader.constants.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
        for &entry in shader.entry_points {
            let stage = naga::ShaderStage::Compute;
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, Some((stage, entry)), &constants)
                    .unwrap();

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
                metal.contains("kernel void")
                    && direct3d.contains("numthreads")
                    && gl.contains("local_size_x")
            );
        }
    }
}

/// Whether any statement writes to a vector at an index that is not a constant.
fn writes_inside_vectors(module: &Module, info: &ModuleInfo) -> bool {
    fn stores(block: &naga::Block) -> Vec<naga::Handle<Expression>> {
        let of = |statement: &Statement| match statement {
            Statement::Store { pointer, .. } => vec![*pointer],
            Statement::Block(inner) => stores(inner),
            Statement::If { accept: one, reject: other, .. }
            | Statement::Loop { body: one, continuing: other, .. } => [stores(one), stores(other)].concat(),
            Statement::Switch { cases, .. } => cases.iter().flat_map(|case| stores(&case.body)).collect(),
            _ => Vec::new(),
        };
        block.iter().flat_map(of).collect()
    }
    let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module
        .entry_points
        .iter()
        .enumerate()
        .map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
    helpers.chain(entries).any(|(function, types)| {
        stores(&function.body).into_iter().any(|pointer| {
            let Expression::Access { base, .. } = function.expressions[pointer] else { return false };
            let target = types[base].ty.inner_with(&module.types).pointer_base_type();
            target.is_some_and(|target| matches!(target.inner_with(&module.types), TypeInner::Vector { .. }))
        })
    })
}

/// FXC is the compiler that Direct3D 12 falls back to.
#[test]
fn no_shader_writes_to_a_vector_at_a_variable_index_which_fxc_rejects() {
    let (module, info) = validated("fn f(i: u32) { var v = vec4(0u); if i < 4u { v[i] = 1u; } }").unwrap();
    assert!(writes_inside_vectors(&module, &info));
    assert!(!every_module().iter().any(|(module, info)| writes_inside_vectors(module, info)));
}

#[test]
fn the_host_and_the_shaders_lay_their_structs_out_alike() {
    let sizes = [
        ("BatchSizes", size_of::<BatchSizes>()),
        ("Activity", size_of::<Activity>()),
        ("Step", size_of::<bulk::script::Step>()),
        ("Stamp", size_of::<bulk::worker::Stamp>()),
        ("Total", size_of::<Total>()),
        ("Prefix", size_of::<WeightedPrefix>()),
        ("ColourSearch", size_of::<ColourSearch>()),
    ];
    let modules = every_module();
    for (name, size) in sizes {
        let size_in = |(module, _): &(Module, _)| {
            let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name))?;
            Some(found.inner.size(module.to_ctx()) as usize)
        };
        assert_eq!(modules.iter().find_map(size_in), Some(size), "{name}");
    }
}
