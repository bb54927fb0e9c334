//! What `check` found out about one board, in words, JSON and drawings.

use queens::solve::{self, Stopped, Verdict};
use queens::{Board, Cell, Flaw, Stop};
use serde_json::{Value, json};

use super::declared::Declared;
use super::grading::Grading;
use crate::cli::drawing::Ink;
use crate::cli::status::Status;
use crate::notation::{numbers, verdict_word, why_none};

/// Two boards up to this size fit side by side in 80 columns.
const LARGEST_SIDE_BY_SIDE: usize = 11;

pub struct Finding {
    claimed: Option<Vec<Cell>>,
    /// A wrong claim spares the search.
    verdict: Result<Verdict, Flaw>,
    pub declared: Option<Declared>,
    /// The place of an earlier board that is the same puzzle.
    pub duplicate_of: Option<String>,
    /// Only if it was asked for.
    pub grading: Option<Result<Option<Grading>, Stopped>>,
}

impl Finding {
    pub fn new(board: &Board, claimed: Option<&[Cell]>, stop: &Stop) -> Self {
        let flaw = claimed.and_then(|pieces| board.flaw(pieces));
        let verdict = flaw.map_or_else(|| Ok(solve::verdict(board, stop)), Err);
        Self {
            claimed: claimed.map(<[Cell]>::to_vec),
            verdict,
            declared: None,
            duplicate_of: None,
            grading: None,
        }
    }

    pub fn of_verdict(verdict: Verdict) -> Self {
        Self { claimed: None, verdict: Ok(verdict), declared: None, duplicate_of: None, grading: None }
    }

    pub fn has_wrong_claim(&self) -> bool {
        self.verdict.is_err()
    }

    pub fn is_unique(&self) -> bool {
        matches!(self.verdict, Ok(Verdict::Unique(_)))
    }

    pub fn word(&self) -> &'static str {
        let word = match &self.declared {
            Some(declared) => declared.verdict().0,
            None => self.verdict.as_ref().map_or("wrong", verdict_word),
        };
        if self.duplicate_of.is_some() && word != "wrong" { "duplicate" } else { word }
    }

    pub fn grade(&self) -> Option<&Grading> {
        self.grading.as_ref()?.as_ref().ok()?.as_ref()
    }

    pub fn status(&self) -> Status {
        let own =
            self.declared.as_ref().map_or_else(|| self.status_of_search(), |declared| declared.verdict().1);
        match (&self.grading, &self.duplicate_of) {
            (Some(Err(Stopped)), _) => Status::Unfinished,
            (_, Some(_)) => own.max(Status::NoSolution),
            _ => own,
        }
    }

    /// Nothing where all is well.
    pub fn reason(&self) -> Option<String> {
        let own = self.declared.as_ref().map_or_else(|| self.reason_of_search(), Declared::reason);
        let copy = |earlier| format!("it is {earlier} again, up to turning, mirroring and relabelling");
        let ungraded =
            matches!(self.grading, Some(Err(Stopped))).then(|| "the grading was stopped".to_owned());
        [own, self.duplicate_of.as_ref().map(copy), ungraded]
            .into_iter()
            .flatten()
            .reduce(|all, next| all + "; " + &next)
    }

    fn status_of_search(&self) -> Status {
        match self.verdict {
            Ok(Verdict::Unique(_)) => Status::Done,
            Ok(Verdict::Several(_)) => Status::Several,
            Ok(Verdict::Unknown(_)) => Status::Unfinished,
            Ok(Verdict::None(_)) | Err(_) => Status::NoSolution,
        }
    }

    fn reason_of_search(&self) -> Option<String> {
        let reason = match &self.verdict {
            Err(flaw) => return Some(format!("the claimed solution is wrong: {flaw}")),
            Ok(Verdict::Unique(_)) => return None,
            Ok(Verdict::None(obstruction)) => format!("no solution: {}", why_none(obstruction.as_ref())),
            Ok(Verdict::Several([one, other])) => {
                let (only_one, only_other) = (written(&only_in(one, other)), written(&only_in(other, one)));
                format!("one solution has {only_one} where another has {only_other}")
            }
            Ok(Verdict::Unknown(None)) if self.claimed.is_none() => {
                "stopped before a first solution".to_owned()
            }
            Ok(Verdict::Unknown(_)) => {
                "there is a solution, but the search for a second was stopped".to_owned()
            }
        };
        Some(if self.claimed.is_some() { format!("the claimed solution is right; {reason}") } else { reason })
    }

    pub fn json(&self, board: &Board) -> Value {
        let mut keys = json!({ "verdict": self.word(), "reason": self.reason() });
        if let Some(claimed) = &self.claimed {
            keys["claimed"] = numbers(board, claimed).into();
        }
        if let Some(declared) = &self.declared {
            keys["declared"] = declared.stated.to_string().into();
            keys["count"] = declared.count().map(ToString::to_string).into();
        }
        if let Some(earlier) = &self.duplicate_of {
            keys["duplicate_of"] = earlier.as_str().into();
        }
        if self.grading.is_some() {
            keys["grade"] = self.grade().map(|grading| grading.grade.name()).into();
            keys["steps"] = self.grade().map(|grading| grading.steps.clone()).into();
        }
        let solutions = match &self.verdict {
            Err(flaw) => {
                keys["at_fault"] = numbers(board, flaw.cells()).into();
                return keys;
            }
            Ok(Verdict::None(_)) => &[],
            Ok(Verdict::Unique(only)) => std::slice::from_ref(only),
            Ok(Verdict::Unknown(first)) => first.as_slice(),
            Ok(Verdict::Several(both)) => both,
        };
        keys["solutions"] = solutions.iter().map(|pieces| numbers(board, pieces)).collect();
        if let [one, other] = solutions {
            let mut differ = [only_in(one, other), only_in(other, one)].concat();
            differ.sort_unstable();
            keys["differ"] = numbers(board, &differ).into();
        }
        keys
    }

    /// The claimed placement with its faults marked, then two solutions with their differences marked.
    pub fn drawing(&self, board: &Board, ink: Ink) -> Vec<String> {
        let at_fault = self.verdict.as_ref().err().map_or(&[][..], Flaw::cells);
        let mut drawings =
            Vec::from_iter(self.claimed.iter().map(|pieces| ink.draw(board, pieces, at_fault)));
        if let Ok(Verdict::Several([one, other])) = &self.verdict {
            let draw = |own: &[Cell], other| ink.draw(board, own, &only_in(own, other));
            let (left, right) = (draw(one, other), draw(other, one));
            if board.size() <= LARGEST_SIDE_BY_SIDE {
                drawings
                    .push(left.iter().zip(right).map(|(left, right)| format!("{left}   {right}")).collect());
            } else {
                drawings.extend([left, right]);
            }
        }
        drawings.join(&String::new())
    }
}

fn only_in(one: &[Cell], other: &[Cell]) -> Vec<Cell> {
    one.iter().copied().filter(|cell| !other.contains(cell)).collect()
}

fn written(cells: &[Cell]) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}
