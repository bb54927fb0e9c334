//! The engines against the scalar path, unit by unit. The suite compares whole counts with an oracle.

use std::collections::BTreeMap;

use super::cpu::{Cpu, vector_paths};
use super::scalar::Scalar;
use super::{Engine, subtotals};
use crate::plan::{Budget, Items, Kernel, Plan, Request};
use crate::{Board, Cell, Rule, Stop, read_boards};

pub fn plan(board: &Board, request: Request) -> Plan {
    Plan::new(board, request, &mut Budget { memory: u64::MAX, stop: &Stop::new(), progress: &mut |_, _| () })
        .unwrap()
}

pub fn empty(size: usize, rule: Rule, request: Request) -> Plan {
    plan(&Board::new(size, rule).unwrap(), request)
}

pub fn at_depth(depth: usize) -> Request {
    Request::Backtrack { depth: Some(depth) }
}

/// Regions that are the rows, but for a few cells that belong to the next.
fn with_traded_cells(rule: Rule) -> Board {
    const SIZE: usize = 11;
    let region = |row: usize, column: usize| row + usize::from(row % 4 == 1 && column < 3);
    let row = |row| (0..SIZE).map(|column| region(row, column).to_string()).collect();
    Board::with_regions(&(0..SIZE).map(row).collect::<Vec<Vec<String>>>(), rule).unwrap()
}

/// Every kernel, with and without symmetry, on odd and even boards.
pub fn plans_for_every_kernel() -> Vec<Plan> {
    let draft = |rule| {
        read_boards("", include_bytes!("../../tests/boards/draft-12.txt"), rule).remove(0).board.unwrap()
    };
    let mut lopsided = Board::new(12, Rule::Classic).unwrap();
    lopsided.give(Cell::new(7, 2)).unwrap();
    lopsided.block(Cell::new(0, 5)).unwrap();
    vec![
        empty(12, Rule::Classic, at_depth(2)),
        empty(11, Rule::Classic, at_depth(10)),
        empty(10, Rule::Linkedin, at_depth(3)),
        plan(&draft(Rule::Linkedin), at_depth(4)),
        plan(&draft(Rule::Classic), at_depth(1)),
        plan(&lopsided, at_depth(3)),
        empty(13, Rule::Toroidal, at_depth(3)),
        empty(13, Rule::Super, at_depth(3)),
        plan(&with_traded_cells(Rule::Toroidal), at_depth(2)),
        plan(&with_traded_cells(Rule::Super), at_depth(1)),
        plan(&lopsided, Request::Split),
        empty(12, Rule::Classic, Request::Split),
        empty(13, Rule::Classic, Request::Split),
    ]
}

pub fn all_subtotals(engine: &dyn Engine, plan: &Plan) -> BTreeMap<u32, u128> {
    let found = subtotals(0..plan.layout.units, |feed| {
        engine.work(plan, Kernel::Walk, *engine.memory(plan, Kernel::Walk).end(), feed)
    });
    found.unwrap().into_iter().collect()
}

/// The plan of a large board with one row set a unit, and a unit with `members` white odd rows and few choices.
pub fn one_row_set(size: usize, members: usize, choices: usize) -> (Plan, u32) {
    let mut plan = empty(size, Rule::Classic, Request::Split);
    plan.layout.units = plan.item_count() as u32;
    let Items::RowSets(row_sets) = &plan.items else { unreachable!() };
    let fits = |&item: &usize| {
        row_sets.term(item).is_some_and(|term| term.members == members && term.choices.len() >= choices)
    };
    let item = (0..row_sets.len()).rev().step_by(row_sets.len() / 50_000 + 1).find(fits).unwrap();
    (plan, item as u32)
}

pub fn subtotal(engine: &dyn Engine, plan: &Plan, unit: u32) -> u128 {
    subtotals(unit..unit + 1, |feed| {
        engine.work(plan, Kernel::Walk, *engine.memory(plan, Kernel::Walk).end(), feed)
    })
    .unwrap()[0]
        .1
}

#[test]
fn every_vector_path_gives_the_scalar_subtotals() {
    let paths = vector_paths().into_iter().chain([("fallback", fearless_simd::Level::fallback())]);
    let engines: Vec<Cpu> = paths.map(|path| Cpu::on(path, 1)).collect();
    for plan in plans_for_every_kernel() {
        let expected = all_subtotals(&Scalar::new(1), &plan);
        assert!(expected.values().any(|&subtotal| subtotal > 0), "{:?}", plan.layout);
        for engine in &engines {
            assert_eq!(
                all_subtotals(engine, &plan),
                expected,
                "{} on {:?}",
                engine.device().backend,
                plan.layout
            );
        }
    }
}

#[test]
fn the_cpu_and_the_scalar_path_agree_on_a_row_set_of_a_large_odd_board() {
    let (plan, unit) = one_row_set(25, 6, 2);
    let expected = subtotal(&Scalar::new(1), &plan, unit);
    assert!(expected > 0);
    assert_eq!(subtotal(&Cpu::new(1).unwrap(), &plan, unit), expected);
}
