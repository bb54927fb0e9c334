//! A Promela process for Spin, each of whose errors is a solution.

use super::{constraint, heading, table};
use crate::board::{Board, Cell, Rule};

pub fn write(board: &Board, file: &str) -> String {
    let (variables, process) = match board.rule() {
        Rule::Kings => {
            ("King k stands on row[k] and column[k]; the cells are visited in order.", kings(board))
        }
        _ => ("The queen of row r stands in column[r]; the rows are filled in order.", queens(board)),
    };
    let guide = format!(
        r#"{variables}
Rows and columns count from 1. A choice that breaks a rule blocks, and a run that
places every piece fails an assertion. So each error that Spin finds is one solution.

Count them, as "errors:". Without -o2 Spin may merge states and count too few. So does
a search that runs out of memory or depth, which pan reports only in its text.
  $ spin -o2 -a {file} && cc -O2 -DSAFETY -DNOREDUCE -o pan pan.c && ./pan -E -c0 -n
Then show one, from its trail:
  $ ./pan -E -n && spin -o2 -T -t {file}"#
    );
    format!("/*\n{} */\n\n#define N {}\n{process}", heading::write(board, " *", &guide), board.size())
}

/// A table with an entry for each cell. Being hidden keeps it out of the states.
fn constant(meaning: &str, name: &str, rows: &[String]) -> String {
    let (rows, lookup) = (rows.join(",\n  "), name.to_uppercase());
    format!(
        "
/* {meaning} */
hidden byte {name}_table[N * N] = {{
  {rows}
}};
#define {lookup}(r, c) {name}_table[N * (r - 1) + c - 1]
"
    )
}

fn flags(board: &Board, holds: fn(&Board, Cell) -> bool) -> Vec<String> {
    table::rows(board, ", ", |cell| u8::from(holds(board, cell)))
}

/// The lines that hold one queen at most: each one's array, its length, and the index of cell r, c.
fn lines(board: &Board) -> Vec<[&'static str; 3]> {
    let mut lines = vec![["column_taken", "N + 1", "c"]];
    if board.has_regions() {
        lines.push(["region_taken", "N + 1", "REGION(r, c)"]);
    }
    if board.rule() == Rule::Classic {
        lines.extend([["rising_taken", "2 * N + 1", "r + c"], ["falling_taken", "2 * N", "N + r - c"]]);
    }
    lines
}

fn queens(board: &Board) -> String {
    let (mut tables, mut guards) = (String::new(), Vec::new());
    let (mut arrays, mut takes) = (String::new(), String::new());
    if board.has_regions() {
        tables += &constant(table::REGION_NOTE, "region", &table::region_rows(board));
    }
    if !board.cells().all(|cell| constraint::is_open(board, cell)) {
        let meaning = "0 where a cell is blocked, or attacked by a given queen.";
        tables += &constant(meaning, "open", &flags(board, constraint::is_open));
        guards.push("OPEN(r, c)".to_owned());
    }
    for [array, length, index] in lines(board) {
        arrays += &format!("bool {array}[{length}];\n");
        guards.push(format!("!{array}[{index}]"));
        takes += &format!("    {array}[{index}] = true;\n");
    }
    if board.rule() == Rule::Linkedin {
        guards.push("(r == 1 || column[r - 1] < c - 1 || column[r - 1] > c + 1)".to_owned());
    }
    let guard = guards.join(" &&\n     ");
    let choices: String = (1..=board.size()).map(|column| format!("  :: place({column})\n")).collect();
    format!(
        r#"{tables}
byte r = 1; /* the row to fill next */
byte column[N + 1];
{arrays}
/* Stands the queen of row r in column c. It can be chosen only if the rules allow it. */
inline place(c) {{
  d_step {{
    (r <= N &&
     {guard}) ->
    printf("queen on %d,%d\n", r, c);
    column[r] = c;
{takes}    r++
  }}
}}

active proctype search() {{
  do
{choices}  :: r > N -> break
  od;
  assert(false) /* a solution */
}}
"#
    )
}

fn kings(board: &Board) -> String {
    let meaning = "0 where a cell is blocked, holds a given king or touches one.";
    let open = constant(meaning, "open", &flags(board, constraint::is_undecided));
    let given = board.given().len();
    let show = |cell: &Cell| format!("  printf(\"king on {cell}\\n\");\n");
    let show_given: String = board.given().iter().map(show).collect();
    format!(
        r#"#define GIVEN {given}
{open}
byte r = 1, c = 1; /* the cell to decide next */
short placed;      /* the kings so far, besides the given ones */
byte row[N], column[N], k;

#define NEAR(a, b) (a <= b + 1 && b <= a + 1)

/* Stands a king on r, c. It blocks if that touches an earlier king. */
inline place() {{
  for (k : 0 .. placed - 1) {{
    !(NEAR(row[k], r) && NEAR(column[k], c))
  }}
  printf("king on %d,%d\n", r, c);
  row[placed] = r;
  column[placed] = c;
  placed++
}}

active proctype search() {{
{show_given}  do
  :: GIVEN + placed == N -> break
  :: atomic {{
       GIVEN + placed < N && r <= N ->
       if
       :: OPEN(r, c) -> place()
       :: true /* or leave the cell empty */
       fi;
       if
       :: c < N -> c++
       :: else -> c = 1; r++
       fi
     }}
  od;
  assert(false) /* a solution */
}}
"#
    )
}
