//! The penalty polynomial, for annealers.

use super::constraint::{self, Demand};
use super::{heading, table};
use crate::board::{Board, Cell, Diagonals, Geometry};

/// A quadratic polynomial in variables that are 0 or 1. It is 0 at the solutions, and above 0 elsewhere.
///
/// Variable k says that a piece stands on cell k, counted from 1 in reading order. Given pieces are
/// put in as 1, and blocked cells and those that given pieces close as 0, so they have no variable.
#[derive(Clone, Debug)]
pub struct Qubo {
    variables: Vec<(usize, Cell)>,
    penalties: Vec<Penalty>,
    terms: Vec<(usize, usize, i64)>,
    constant: i64,
}

/// One summand, over the sum S of some variables.
#[derive(Clone, Debug)]
enum Penalty {
    /// (S − wanted)²
    Square { sum: Vec<usize>, wanted: i64 },
    /// S·(S − 1)
    Crowd { sum: Vec<usize> },
    /// The product of two variables, for each pair.
    Products(Vec<[usize; 2]>),
}

impl Qubo {
    /// The polynomial of a board.
    pub fn new(board: &Board) -> Self {
        let undecided = board.cells().filter(|&cell| constraint::is_undecided(board, cell));
        let variables = undecided.map(|cell| (constraint::number(board, cell), cell)).collect();
        let penalties: Vec<Penalty> = constraint::of(board)
            .iter()
            .filter_map(|constraint| Penalty::of(board, &constraint.demand))
            .collect();
        let (terms, constant) = expand(&penalties, board.size().pow(2));
        Self { variables, penalties, terms, constant }
    }

    /// Each variable's number with its cell, rising.
    pub fn variables(&self) -> &[(usize, Cell)] {
        &self.variables
    }

    /// Each term as two variables and a weight, rising. A linear term names its variable twice.
    pub fn terms(&self) -> &[(usize, usize, i64)] {
        &self.terms
    }

    /// The term without a variable.
    pub fn constant(&self) -> i64 {
        self.constant
    }

    /// The polynomial as algebra, one penalty after another: `(x1 + x2 - 1)^2 + x1*x4`.
    pub fn expression(&self) -> String {
        let summands: Vec<String> = self.penalties.iter().map(Penalty::algebra).collect();
        if summands.is_empty() { "0".to_owned() } else { summands.join(" +\n") }
    }
}

impl Penalty {
    /// What is left of a demand once the decided cells are put in, unless that is always 0.
    fn of(board: &Board, demand: &Demand) -> Option<Self> {
        let variable =
            |&cell: &Cell| constraint::is_undecided(board, cell).then(|| constraint::number(board, cell));
        let sum = |cells: &[Cell]| cells.iter().filter_map(variable).collect::<Vec<_>>();
        match demand {
            Demand::Exactly(wanted, cells) => {
                let given = cells.iter().filter(|cell| board.given().contains(cell)).count();
                let (sum, wanted) = (sum(cells), *wanted as i64 - given as i64);
                (!sum.is_empty() || wanted != 0).then_some(Self::Square { sum, wanted })
            }
            // A given piece attacks the rest of its diagonal or pair, so it leaves no variable there.
            Demand::AtMostOne(cells) => {
                Some(sum(cells)).filter(|sum| sum.len() > 1).map(|sum| Self::Crowd { sum })
            }
            Demand::Apart(pairs) => {
                let pairs: Vec<_> = pairs.iter().filter_map(|pair| sum(pair).try_into().ok()).collect();
                (!pairs.is_empty()).then_some(Self::Products(pairs))
            }
        }
    }

    fn algebra(&self) -> String {
        let added =
            |sum: &[usize]| table::wrapped(sum.iter().map(|variable| format!("x{variable}")), " +", " ");
        match self {
            Self::Square { sum, wanted } if sum.is_empty() => wanted.pow(2).to_string(),
            Self::Square { sum, wanted } => {
                format!("({} {} {})^2", added(sum), if *wanted < 0 { '+' } else { '-' }, wanted.abs())
            }
            Self::Crowd { sum } => format!("({0})*({0} - 1)", added(sum)),
            Self::Products(pairs) => {
                table::wrapped(pairs.iter().map(|[one, other]| format!("x{one}*x{other}")), " +", "")
            }
        }
    }
}

/// Multiplies out, with x² = x, into terms and a constant.
fn expand(penalties: &[Penalty], cells: usize) -> (Vec<(usize, usize, i64)>, i64) {
    let (mut weights, mut constant) = (vec![vec![0; cells + 1]; cells + 1], 0);
    for penalty in penalties {
        let mut add = |[one, other]: [usize; 2], weight: i64| weights[one][other] += weight;
        match penalty {
            Penalty::Square { sum, wanted } => {
                constant += wanted * wanted;
                sum.iter().for_each(|&variable| add([variable; 2], 1 - 2 * wanted));
                constraint::pairs(sum).for_each(|pair| add(pair, 2));
            }
            Penalty::Crowd { sum } => constraint::pairs(sum).for_each(|pair| add(pair, 2)),
            Penalty::Products(pairs) => pairs.iter().for_each(|&pair| add(pair, 1)),
        }
    }
    let places = (1..=cells).flat_map(|one| (one..=cells).map(move |other| (one, other)));
    let terms = places.map(|(one, other)| (one, other, weights[one][other]));
    (terms.filter(|&(_, _, weight)| weight != 0).collect(), constant)
}

/// dimod's COO form.
pub fn write(board: &Board, file: &str) -> String {
    let Qubo { terms, constant, variables, .. } = Qubo::new(board);
    let (size, piece, variables) = (board.size(), board.piece(), variables.len());
    let penalties = penalties_in_words(board);
    let script = format!(
        "import sys, dimod, dimod.serialization.coo as coo; \
         states = dimod.ExactSolver().sample(coo.load(open(sys.argv[1]))).data(); \
         [print(*sorted(k for k in x if x[k])) for x, energy, _ in states if energy + {constant} == 0]"
    );
    let guide = format!(
        r#"Variable k is 1 if a {piece} stands on cell k = {size} * (row - 1) + column.
Given cells are put in as 1, those that are blocked or that they close as 0.
That leaves {variables} variables.
With S for the sum of some cells, the energy adds up
{penalties}.
A line "i j w" is the term w * xi * xj. With the constant, the solutions have energy 0.

List the solutions, if there are 1 to 20 variables; past that, take an annealer as the sampler:
  $ python3 -c '{script}' {file}
"#
    );
    let lines: String =
        terms.iter().map(|(one, other, weight)| format!("{one} {other} {weight}\n")).collect();
    format!("# vartype=BINARY\n# constant={constant}\n#\n{}{lines}", heading::write(board, "#", &guide))
}

fn penalties_in_words(board: &Board) -> String {
    let Geometry { per_group, diagonals, knight } = board.geometry();
    let quotas = match per_group {
        Some(1) => "(S - 1)^2 for each place that needs one queen".to_owned(),
        Some(stars) => format!("(S - {stars})^2 for each place that needs {stars} stars"),
        None => "(S - N)^2 for the N kings of the whole board".to_owned(),
    };
    let attacks = match diagonals {
        Diagonals::Touching => "a product for two that touch",
        Diagonals::Whole | Diagonals::Wrapping => "S * (S - 1) for each diagonal",
    };
    format!(
        "{quotas}, and {attacks}{}",
        if knight { ",\nand a product for two a knight's move apart" } else { "" }
    )
}
