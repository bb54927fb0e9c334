//! A Promela process for Spin, each of whose errors is a solution.

use super::{constraint, heading, table};
use crate::board::{Board, Cell, Diagonals, Geometry};

pub fn write(board: &Board, file: &str) -> String {
    let (variables, process) = match board.geometry().per_group {
        Some(1) => ("The queen of row r stands in column[r]; the rows are filled in order.", queens(board)),
        Some(_) => (
            "Star k, from 0, stands in column[k]; the rows are filled in order, from the left.",
            stars(board),
        ),
        None => ("King k stands on row[k] and column[k]; the cells are visited in order.", kings(board)),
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

/// What a process that fills the rows in order needs, to tell whether cell r, c may take a piece.
#[derive(Default)]
struct Placing {
    tables: String,
    arrays: String,
    guards: Vec<String>,
    /// The statements that record the piece.
    takes: String,
}

impl Placing {
    fn new(board: &Board) -> Self {
        let mut placing = Self::default();
        if board.has_regions() {
            placing.tables += &constant(table::REGION_NOTE, "region", &table::region_rows(board));
        }
        if !board.cells().all(|cell| board.is_open(cell)) {
            let meaning = format!("0 where a cell is blocked, or closed by a given {}.", board.piece());
            placing.tables += &constant(&meaning, "open", &flags(board, Board::is_open));
            placing.guards.push("OPEN(r, c)".to_owned());
        }
        for [line, length, index] in lines(board) {
            let (kind, array) = if board.stars() == 1 { ("bool", "taken") } else { ("byte", "stars") };
            let entry = format!("{line}_{array}[{index}]");
            let (guard, take) = match board.stars() {
                1 => (format!("!{entry}"), format!("{entry} = true")),
                _ => (format!("{entry} < STARS"), format!("{entry}++")),
            };
            placing.arrays += &format!("{kind} {line}_{array}[{length}];\n");
            placing.guards.push(guard);
            placing.takes += &format!("    {take};\n");
        }
        placing
    }
}

/// The lines whose pieces are counted: each one's name, the length of its array, and the index of cell r, c.
fn lines(board: &Board) -> Vec<[&'static str; 3]> {
    let mut lines = vec![["column", "N + 1", "c"]];
    if board.has_regions() {
        lines.push(["region", "N + 1", "REGION(r, c)"]);
    }
    match board.geometry().diagonals {
        Diagonals::Touching => {}
        Diagonals::Whole => {
            lines.extend([["rising", "2 * N + 1", "r + c"], ["falling", "2 * N", "N + r - c"]])
        }
        Diagonals::Wrapping => {
            lines.extend([["rising", "N", "(r + c) % N"], ["falling", "N", "(N + r - c) % N"]])
        }
    }
    lines
}

fn choices(board: &Board) -> String {
    (1..=board.size()).map(|column| format!("  :: place({column})\n")).collect()
}

fn queens(board: &Board) -> String {
    let Placing { tables, arrays, mut guards, takes } = Placing::new(board);
    let Geometry { diagonals, knight, per_group: _ } = board.geometry();
    if diagonals == Diagonals::Touching {
        guards.push("(r == 1 || column[r - 1] < c - 1 || column[r - 1] > c + 1)".to_owned());
    }
    if knight {
        guards.push("(r <= 1 || (column[r - 1] != c - 2 && column[r - 1] != c + 2))".to_owned());
        guards.push("(r <= 2 || (column[r - 2] != c - 1 && column[r - 2] != c + 1))".to_owned());
    }
    let (guard, choices) = (guards.join(" &&\n     "), choices(board));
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

fn stars(board: &Board) -> String {
    let Placing { tables, arrays, mut guards, takes } = Placing::new(board);
    guards.push("(k % STARS == 0 || column[k - 1] < c - 1)".to_owned());
    guards.extend(
        (0..board.stars()).map(|star| format!("(r == 1 || APART(column[STARS * (r - 2) + {star}], c))")),
    );
    let (guard, choices, stars) = (guards.join(" &&\n     "), choices(board), board.stars());
    let is_given = |board: &Board, cell| board.given().contains(&cell);
    let (given, missing) =
        (constant("1 where a star is given.", "given", &flags(board, is_given)), board.given().len());
    format!(
        r#"#define STARS {stars}
{tables}{given}
short k;    /* the star to place next */
byte r = 1; /* its row */
byte column[STARS * N];
short missing = {missing}; /* the given stars that are not placed yet */
{arrays}
#define APART(a, b) (a < b - 1 || a > b + 1)

/* Stands star k in column c. It can be chosen only if the rules allow it. */
inline place(c) {{
  d_step {{
    (r <= N &&
     {guard}) ->
    printf("star on %d,%d\n", r, c);
    column[k] = c;
{takes}    missing = missing - GIVEN(r, c);
    k++;
    r = k / STARS + 1
  }}
}}

active proctype search() {{
  do
{choices}  :: r > N && missing == 0 -> break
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
