//! DIMACS clauses whose models are the solutions, one to one.

use std::fmt::Write;

use super::constraint::{self, Demand};
use super::{heading, table};
use crate::board::{Board, Cell};

type Literal = isize;

/// Constants, which `Formula::clause` folds away. Each is the other's negation.
const TRUE: Literal = Literal::MAX;
const FALSE: Literal = -TRUE;

pub fn write(board: &Board, file: &str) -> String {
    let (size, piece) = (board.size(), board.piece());
    let cells = size * size;
    let Formula { variables, clauses, contents, body } = Formula::of(board);
    let helpers = if variables > cells {
        format!(
            "The variables past {cells} count the {piece}s, and the cells decide each of them. Where some cells
must hold exactly W {piece}s, there is one for each k, and each j up to k and up to W + 1.
It says that the first k of those cells hold at least j {piece}s.\n"
        )
    } else {
        String::new()
    };
    let guide = format!(
        "Variable k, up to {cells}, is true if a {piece} stands on cell k = {size} * (row - 1) + column.
{helpers}Each model is one solution, and each solution is one model.

Count the solutions (clasp ends with status 30, or 20 if there is none):
  $ clasp -n 0 -q {file}
Show one:
  $ clasp {file}

The clauses, in order:
{contents}"
    );
    format!("{}p cnf {variables} {clauses}\n{body}", heading::write(board, "c", &guide))
}

#[derive(Default)]
struct Formula {
    variables: usize,
    clauses: usize,
    /// What each run of clauses means. Strict readers such as PyEDA take no comment among the clauses.
    contents: String,
    body: String,
}

impl Formula {
    fn of(board: &Board) -> Self {
        let mut formula = Self { variables: board.size().pow(2), ..Self::default() };
        let literal = |&cell: &Cell| constraint::number(board, cell) as Literal;
        let literals = |cells: &[Cell]| cells.iter().map(literal).collect::<Vec<_>>();
        for (meaning, cells, sign) in [("Given.", board.given(), 1), ("Blocked.", &table::blocked(board), -1)]
        {
            let before = formula.clauses;
            cells.iter().for_each(|cell| formula.clause(&[sign * literal(cell)]));
            formula.explain(before, meaning);
        }
        for constraint in constraint::of(board) {
            let before = formula.clauses;
            match constraint.demand {
                Demand::Exactly(1, cells) => {
                    formula.clause(&literals(&cells));
                    formula.at_most_one(&literals(&cells));
                }
                Demand::Exactly(wanted, cells) => formula.exactly(wanted, &literals(&cells)),
                Demand::AtMostOne(cells) => formula.at_most_one(&literals(&cells)),
                Demand::Apart(pairs) => pairs.iter().for_each(|pair| formula.at_most_one(&literals(pair))),
            }
            formula.explain(before, &constraint.meaning);
        }
        formula
    }

    /// Lists the clauses that came after the first `before`, if any did.
    fn explain(&mut self, before: usize, meaning: &str) {
        let run = match self.clauses - before {
            0 => return,
            1 => self.clauses.to_string(),
            _ => format!("{} to {}", before + 1, self.clauses),
        };
        self.contents += &format!("  {run}: {meaning}\n");
    }

    fn clause(&mut self, literals: &[Literal]) {
        if literals.contains(&TRUE) {
            return;
        }
        for literal in literals.iter().filter(|&&literal| literal != FALSE) {
            write!(self.body, "{literal} ").expect("a string takes any text");
        }
        self.body += "0\n";
        self.clauses += 1;
    }

    /// Pair by pair, which needs no helper variable.
    fn at_most_one(&mut self, literals: &[Literal]) {
        constraint::pairs(literals).for_each(|[one, other]| self.clause(&[-one, -other]));
    }

    /// A sequential counter. Each helper is defined in both directions, or it would multiply the models.
    fn exactly(&mut self, wanted: usize, literals: &[Literal]) {
        // Entry j says that at least j of the literals so far are true.
        let mut at_least = vec![FALSE; wanted + 2];
        at_least[0] = TRUE;
        for (index, &literal) in literals.iter().enumerate() {
            let (before, most, base) = (at_least.clone(), (index + 1).min(wanted + 1), self.variables);
            self.variables += most;
            for count in 1..=most {
                let (reached, already, one_short) =
                    ((base + count) as Literal, before[count], before[count - 1]);
                self.clause(&[-already, reached]);
                self.clause(&[-one_short, -literal, reached]);
                self.clause(&[-reached, already, literal]);
                self.clause(&[-reached, one_short]);
                at_least[count] = reached;
            }
        }
        self.clause(&[at_least[wanted]]);
        self.clause(&[-at_least[wanted + 1]]);
    }
}
