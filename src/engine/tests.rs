//! The engines against the scalar path, unit by unit. The suite compares whole counts with an oracle.

use std::collections::{BTreeMap, BTreeSet};

use super::cpu::{Cpu, vector_paths};
use super::scalar::Scalar;
use super::{Effort, Engine, Feed, subtotals};
use crate::error::Halt;
use crate::plan::row_sets::Grouping;
use crate::plan::{Budget, Grid, Items, Kernel, Layout, Plan, Request, Shape, Symmetry};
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

/// The plan that a large board gets, on any board.
fn in_blocks(board: &Board, outer: usize, span: usize) -> Plan {
    let (shape, symmetry) = (Shape::Blocks(Grouping { outer, span }), Symmetry::of(&Grid::new(board)));
    plan(board, Request::Pinned(Layout { shape, symmetry, units: 7 }))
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
        empty(9, Rule::Classic, Request::Split),
        in_blocks(&Board::new(11, Rule::Classic).unwrap(), 2, 4),
        in_blocks(&Board::new(12, Rule::Classic).unwrap(), 4, 3),
    ]
}

pub fn all_subtotals(engine: &dyn Engine, plan: &Plan) -> BTreeMap<u32, u128> {
    let found = subtotals(0..plan.layout.units, |feed| {
        engine.work(plan, Kernel::Walk, *engine.memory(plan, Kernel::Walk).end(), feed)
    });
    found.unwrap().into_iter().collect()
}

/// A large board's plan with one item a unit, a unit of few row sets, and its subtotal, which is not 0.
/// So many cells in a hundred are blocked, in a pattern that keeps every symmetry.
pub fn small_sample(size: usize, blocked: u32) -> (Plan, u32, u128) {
    let (mut board, mut random) = (Board::new(size, Rule::Classic).unwrap(), fastrand::Rng::with_seed(1));
    for cell in board.cells() {
        let first = Symmetry::FULL.representative(cell, size);
        if if first == cell { random.u32(..100) < blocked } else { board.is_blocked(first) } {
            board.block(cell).unwrap();
        }
    }
    let mut plan = in_blocks(&board, if size < 28 { 6 } else { 8 }, 1);
    plan.layout.units = plan.item_count() as u32;
    let Items::RowSets(row_sets) = &plan.items else { unreachable!() };
    let with_row_sets = |unit: u32| {
        let block = row_sets.block(unit as usize).filter(|block| block.weights.members == size / 4)?;
        (block.len() > 1).then_some((block.len(), unit))
    };
    let units =
        BTreeSet::from_iter((0..20_000).filter_map(|_| with_row_sets(random.u32(..plan.layout.units))));
    let mut counted =
        units.into_iter().map(|(_, unit)| (unit, subtotal(&Cpu::new(1).unwrap(), &plan, Kernel::Walk, unit)));
    let (unit, subtotal) = counted.find(|&(_, subtotal)| subtotal > 0).unwrap();
    (plan, unit, subtotal)
}

/// One for each of these sizes, narrow enough to take a moment.
pub fn narrow_samples(sizes: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (Plan, u32, u128)> {
    sizes.into_iter().map(|size| small_sample(size, 3 * size as u32 - 50))
}

pub fn subtotal(engine: &dyn Engine, plan: &Plan, kernel: Kernel, unit: u32) -> u128 {
    let memory = *engine.memory(plan, kernel).end();
    subtotals(unit..unit + 1, |feed| engine.work(plan, kernel, memory, feed)).unwrap()[0].1
}

#[test]
fn every_vector_path_gives_the_scalar_subtotals_with_the_most_memory_and_the_least() {
    let engines: Vec<Cpu> = vector_paths().into_iter().map(|path| Cpu::on(path, 1)).collect();
    for plan in plans_for_every_kernel() {
        let expected = Vec::from_iter(all_subtotals(&Scalar::new(1), &plan));
        assert!(expected.iter().any(|&(_, subtotal)| subtotal > 0), "{:?}", plan.layout);
        for (engine, &kernel) in
            engines.iter().flat_map(|it| plan.kernels().iter().map(move |kernel| (it, kernel)))
        {
            for memory in BTreeSet::from(<[u64; 2]>::from(engine.memory(&plan, kernel).into_inner())) {
                let found = subtotals(0..plan.layout.units, |feed| engine.work(&plan, kernel, memory, feed));
                assert_eq!(
                    found.unwrap(),
                    expected,
                    "{kernel} by {} on {:?}",
                    engine.device().backend,
                    plan.layout
                );
            }
        }
    }
}

#[test]
fn both_kernels_agree_on_large_boards_even_where_a_level_does_not_fit() {
    let cpu = Cpu::new(1).unwrap();
    for (plan, unit, expected) in narrow_samples(24..=32) {
        for memory in [0, u64::MAX] {
            let found = subtotals(unit..unit + 1, |feed| cpu.work(&plan, Kernel::Bulk, memory, feed));
            assert_eq!(found.unwrap(), [(unit, expected)], "size {}", plan.size());
        }
        if plan.size() == 25 {
            assert_eq!(subtotal(&Scalar::new(1), &plan, Kernel::Walk, unit), expected);
        }
    }
}

/// Hands out one unit again and again, and stops the worker at its so-manyth report.
struct Interrupting {
    reports: u32,
    stop: Stop,
}

impl Feed for Interrupting {
    fn take(&mut self) -> Option<u32> {
        Some(0)
    }

    fn finish(&mut self, _unit: u32, _subtotal: u128) {}

    fn spend(&mut self, _effort: Effort) {
        self.reports -= 1;
        if self.reports == 0 {
            self.stop.request();
        }
    }

    fn stop(&self) -> &Stop {
        &self.stop
    }
}

#[test]
fn what_a_stopped_worker_leaves_does_not_change_the_next_count() {
    let (cpu, plan) = (Cpu::new(1).unwrap(), in_blocks(&Board::new(13, Rule::Classic).unwrap(), 2, 4));
    let expected = Vec::from_iter(all_subtotals(&cpu, &plan));
    for reports in 1..=8 {
        let outcome =
            cpu.work(&plan, Kernel::Bulk, u64::MAX, &mut Interrupting { reports, stop: Stop::new() });
        assert!(matches!(outcome, Err(Halt::Stopped)));
        let found = subtotals(0..plan.layout.units, |feed| cpu.work(&plan, Kernel::Bulk, u64::MAX, feed));
        assert_eq!(found.unwrap(), expected);
    }
}

#[test]
fn blocks_count_every_solution_once_under_every_symmetry() {
    let (cpu, mut groups) = (Cpu::new(1).unwrap(), BTreeSet::new());
    for size in [10, 11, 12, 13] {
        for turns in [0x01, 0x03, 0x05, 0x09, 0x11, 0x81, 0x0f, 0x69, 0x99, 0xff] {
            let mut board = Board::new(size, Rule::Classic).unwrap();
            let blocked = Symmetry(turns).representative(Cell::new(1, 3), size);
            for cell in board.cells().filter(|&cell| Symmetry(turns).representative(cell, size) == blocked) {
                board.block(cell).unwrap();
            }
            let total = |plan: &Plan| all_subtotals(&cpu, plan).values().sum::<u128>();
            let expected = total(&plan(&board, at_depth(2)));
            for (outer, span) in [(0, 2), (2, 1), (4, 5)] {
                let plan = in_blocks(&board, outer, span);
                assert_eq!(total(&plan), expected, "size {size}, {:?}", plan.layout);
                groups.insert(plan.layout.symmetry.0);
            }
        }
    }
    assert_eq!(groups.len(), 10);
}

#[test]
fn large_boards_have_many_units_and_no_colour_of_under_two_rows_in_even_columns() {
    for size in 25..=32 {
        let plan = empty(size, Rule::Classic, Request::Split);
        let Items::RowSets(row_sets) = &plan.items else { unreachable!() };
        assert!(plan.layout.units >= 100_000, "size {size}");
        // The shader's made-up rows for such a colour need columns that these boards use.
        assert!(row_sets.most_rows() + 3 < size, "size {size}");
    }
}

/// A released revision never changes. These fingerprints are from `docs/recount.py`.
#[test]
fn the_blocks_of_large_boards_are_those_that_journals_name() {
    for (size, outer, span, fingerprint) in
        [(24, 6, 4, 0x8ffe_fe10), (25, 6, 1, 0x2cc6_ee1a), (26, 8, 1, 0xe032_b311), (27, 8, 1, 0xbcfc_dbca)]
    {
        assert_eq!(
            in_blocks(&Board::new(size, Rule::Classic).unwrap(), outer, span).fingerprint(),
            fingerprint
        );
    }
}
