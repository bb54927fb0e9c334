//! The search as a TLA+ state machine, and TLC's configuration for it.
//!
//! The sets `todo` and `sols` and the invariants follow Queens.tla of the TLA+ examples. That takes any
//! placement next; this takes one chosen placement, so that a run has one state for each.

use super::{heading, table};
use crate::board::{Board, Diagonals, Family, Geometry};
use crate::error::{Error, Result};

/// The largest sizes whose every candidate TLC tries within seconds: 8! and about 25⁵/5! of them. With
/// stars, no board that has a solution is small enough.
const QUEENS_EXHAUSTED: usize = 8;
const KINGS_EXHAUSTED: usize = 5;

/// The keywords, and the standard modules that this one needs, which a file of that name would hide.
const TAKEN_NAMES: &str = "ACTION ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS COROLLARY \
    DEF DEFINE DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE LAMBDA LEMMA LET LOCAL \
    MODULE NEW OBVIOUS OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED RECURSIVE STATE STRING SUBSET \
    SUFFICES TAKE TEMPORAL THEN THEOREM TRUE UNCHANGED UNION USE VARIABLE VARIABLES WITH WITNESS \
    FiniteSets Integers Naturals Sequences TLC";

const MACHINE: &str = r#"
-----------------------------------------------------------------------------
VARIABLES todo, sols
vars == <<todo, sols>>

Init == todo = {Given} /\ sols = {}

\* The placements that add one piece to p and break no rule.
Extensions(p) ==
  {p \cup {c} : c \in {c \in Choices(p) \ Blocked : \A d \in p : ~Attack(c, d)}}

\* Any placement would do. Taking a largest one keeps todo small and the run linear.
Step ==
  /\ todo # {}
  /\ LET p == CHOOSE p \in todo : \A q \in todo : Cardinality(q) <= Cardinality(p)
     IN /\ todo' = (todo \ {p}) \cup (IF Cardinality(p) < Pieces THEN Extensions(p) ELSE {})
        /\ sols' = IF Cardinality(p) = Pieces THEN sols \cup {p} ELSE sols

Done == todo = {}
Next == Step \/ (Done /\ UNCHANGED vars)
Spec == Init /\ [][Next]_vars /\ WF_vars(Step)

-----------------------------------------------------------------------------
TypeInvariant == \A p \in todo \cup sols : p \subseteq Cells

\* The search ends, and then it has found all the solutions and nothing else.
Termination == <>Done
AllSolutions == Done => \A p \in Candidates(Pieces) : IsSolution(p) => p \in sols
OnlySolutions == Done => \A p \in sols : IsSolution(p)

\* Always true. TLC prints the count when it checks this on the last state.
PrintCount == Done => PrintT(<<"solutions", Cardinality(sols)>>)

\* False if there is a solution. TLC's counterexample then ends with one in sols.
NoSolutions == sols = {}
=============================================================================
"#;

const QUEENS: &str = r"
\* The next queen goes into the first empty row.
Choices(p) ==
  LET empty == (1..N) \ {c[1] : c \in p}
  IN {CHOOSE r \in empty : \A s \in empty : r <= s} \X (1..N)

\* Every placement with one queen in each of n rows and columns.
Candidates(n) == {{<<r, f[r]>> : r \in 1..n} : f \in Permutations(1..n)}
";

const STARS: &str = r"
\* The next star goes into the first row that is not full, and into no other group that is.
Choices(p) ==
  LET open == {r \in 1..N : Cardinality({c \in p : c[1] = r}) < Stars}
      row == CHOOSE r \in open : \A s \in open : r <= s
  IN {c \in Later(p) : c[1] = row /\ Fits(p \cup {c}, c)}
";

const KINGS: &str = r"
Choices(p) == Later(p)
";

const IN_READING_ORDER: &str = r"
\* Pieces are added in reading order, so that each placement is reached once.
Number(c) == N * (c[1] - 1) + c[2]
Later(p) == {c \in Cells \ p : \A d \in p \ Given : Number(d) < Number(c)}

\* Every placement of up to n pieces.
RECURSIVE Candidates(_)
Candidates(n) == IF n = 0 THEN {{}} ELSE {p \cup {c} : p \in Candidates(n - 1), c \in Cells}
";

/// A module is named by its file.
pub fn check_file_name(file_name: &str) -> Result<()> {
    let is_module = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && name.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    let is_taken = |name: &str| {
        TAKEN_NAMES.split(' ').any(|taken| taken == name)
            || name.starts_with("WF_")
            || name.starts_with("SF_")
    };
    let cause = match file_name.strip_suffix(".tla") {
        Some(name) if is_taken(name) => "TLA+ keeps this name for itself",
        Some(name) if is_module(name) => return Ok(()),
        _ => "a TLA+ file's name has only letters, digits and _ before .tla",
    };
    Err(Error::input(format!("{file_name}: {cause}; try queens_8.tla")))
}

pub fn configuration(board: &Board) -> String {
    let exhausted = match board.geometry().per_group {
        Some(1) => QUEENS_EXHAUSTED,
        Some(_) => 0,
        None => KINGS_EXHAUSTED,
    };
    let all = if board.size() <= exhausted {
        "INVARIANT AllSolutions"
    } else {
        r"\* INVARIANT AllSolutions is left out: it tries too many candidates at this size."
    };
    format!(
        "SPECIFICATION Spec\nINVARIANTS TypeInvariant OnlySolutions PrintCount\n{all}\nPROPERTY Termination\n"
    )
}

pub fn write(board: &Board, module: &str) -> String {
    let configuration: String = configuration(board).lines().map(|line| format!("  {line}\n")).collect();
    let guide = format!(
        "A cell is <<row, column>>, from 1, and a placement is a set of cells. The variable
todo holds the partial placements still to extend, and sols the solutions found.

TLC needs {module}.cfg beside this file, with these lines:
{configuration}Check the search and count the solutions:
  $ java -cp tla2tools.jar tlc2.TLC {module}.tla
Show one:
  $ echo SPECIFICATION Spec INVARIANT NoSolutions > {module}_show.cfg
  $ java -cp tla2tools.jar tlc2.TLC -config {module}_show.cfg {module}.tla"
    );
    let (heading, problem) = (heading::write(board, r"\*", &guide), problem(board));
    let pieces = match board.geometry().per_group {
        Some(1) => QUEENS.to_owned(),
        Some(_) => [IN_READING_ORDER, STARS].concat(),
        None => [IN_READING_ORDER, KINGS].concat(),
    };
    format!("{:-^77}\n{heading}{problem}{pieces}{MACHINE}", format!("---- MODULE {module} ----"))
}

fn problem(board: &Board) -> String {
    let (size, tuple) = (board.size(), ("<<", ">>"));
    let (given, blocked) = (table::pairs(board.given(), tuple), table::pairs(&table::blocked(board), tuple));
    let regions = if board.has_regions() {
        let rows = table::region_rows(board).join(">>,\n     <<");
        format!("\n\\* {}\nRegion ==\n  << <<{rows}>> >>\n", table::REGION_NOTE)
    } else {
        String::new()
    };
    let (pieces, attacks) = (board.pieces(), attacks(board).join("\n  \\/ "));
    let (fits, all_fit) = match board.stars() {
        1 => (String::new(), ""),
        _ => (fits(board), "  /\\ \\A a \\in p : Fits(p, a)\n"),
    };
    format!(
        r"EXTENDS Integers, FiniteSets, TLC

N == {size}
Pieces == {pieces}
Cells == (1..N) \X (1..N)
Given == {{{given}}}
Blocked == {{{blocked}}}
{regions}
\* Pieces may not stand on both of two different cells.
Attack(a, b) ==
  \/ {attacks}
{fits}
IsSolution(p) ==
  /\ Cardinality(p) = Pieces
  /\ Given \subseteq p
  /\ p \cap Blocked = {{}}
  /\ \A a, b \in p : a = b \/ ~Attack(a, b)
{all_fit}"
    )
}

/// When the cells a and b are in one group of `family`.
fn sharing(family: Family) -> &'static str {
    match family {
        Family::Row => "a[1] = b[1]",
        Family::Column => "a[2] = b[2]",
        Family::Region => "Region[a[1]][a[2]] = Region[b[1]][b[2]]",
    }
}

/// Each way in which the cells a and b can attack each other.
fn attacks(board: &Board) -> Vec<String> {
    let Geometry { per_group, diagonals, knight } = board.geometry();
    let families = if per_group == Some(1) { board.families() } else { &[] };
    let mut attacks: Vec<_> = families.iter().map(|&family| (sharing(family), family.name())).collect();
    attacks.push(match diagonals {
        Diagonals::Touching => (r"{a[1] - b[1], a[2] - b[2]} \subseteq {-1, 0, 1}", "touching"),
        Diagonals::Whole => (r"a[1] - b[1] \in {a[2] - b[2], b[2] - a[2]}", "diagonal"),
        Diagonals::Wrapping => {
            (r"(a[1] - b[1]) % N \in {(a[2] - b[2]) % N, (b[2] - a[2]) % N}", "diagonal, round the edges")
        }
    });
    attacks.extend(knight.then_some((r"(a[1] - b[1]) * (a[2] - b[2]) \in {-2, 2}", "knight's move")));
    attacks.into_iter().map(|(condition, name)| format!(r"{condition} \* {name}")).collect()
}

fn fits(board: &Board) -> String {
    let bound = |&family: &Family| {
        format!(r"  /\ Cardinality({{b \in p : {}}}) <= Stars \* {}", sharing(family), family.name()) + "\n"
    };
    let (stars, bounds): (_, String) = (board.stars(), board.families().iter().map(bound).collect());
    format!("\n\\* No group of the cell a holds too many of p.\nStars == {stars}\nFits(p, a) ==\n{bounds}")
}
