//! A board's grade, and the steps behind it.

use queens::solve::{self, Grade, Help, Stopped, Technique};
use queens::{Board, Stop};
use serde_json::{Map, Value};

pub struct Grading {
    pub grade: Grade,
    /// How many of its hints use each technique. Empty unless asked for.
    pub steps: Map<String, Value>,
}

impl Grading {
    /// Nothing unless the board has one solution.
    pub fn new(board: &Board, with_steps: bool, stop: &Stop) -> Result<Option<Self>, Stopped> {
        let Some(grade) = solve::grade(board, stop)? else { return Ok(None) };
        let mut steps = Map::new();
        if with_steps {
            let Ok(Help::Steps(hints)) = solve::hints(board, &[], &[], stop) else { return Err(Stopped) };
            let used = hints.map(|hint| Ok(hint?.technique)).collect::<Result<Vec<_>, Stopped>>()?;
            let tally = |technique: Technique| used.iter().filter(|&&other| other == technique).count();
            steps.extend(
                Technique::ALL.map(|technique| (technique.name().to_owned(), tally(technique).into())),
            );
        }
        Ok(Some(Self { grade, steps }))
    }
}
