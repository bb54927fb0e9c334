//! A small SAT solver that lists every model: conflict-driven clause learning, as in MiniSat (Eén and
//! Sörensson, 2003), with "at most k of these" as a constraint of its own.
//!
//! ```text
//! loop
//!     propagate: assign whatever a clause or a limit forces
//!     on a conflict, learn a clause that explains it, and jump back to where that clause forces something
//!     else if all is assigned, report the model, and reverse the last decision
//!     else decide a variable that was in many recent conflicts
//! ```
//!
//! A model leaves no clause behind. The reversed decision stays on the level below, the `floor`, and no jump
//! or restart passes that (Gebser, Kaufmann, Neumann and Schaub, 2007). So no model comes twice.

use std::ops::Not;

use super::Stopped;
use crate::stop::Stop;

/// The conflicts between two restarts.
const RESTART_EVERY: u64 = 100;
const RESTARTS_PER_PURGE: u64 = 30;
/// The decisions and conflicts between two looks at the clock.
const STEPS_PER_LOOK: u32 = 256;
/// A purge keeps no more than this many, which bounds the memory.
const MOST_KEPT: usize = 20_000;
/// How much more a conflict counts than the one before.
const RECENCY: f32 = 1.1;

/// A variable, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(u32);

impl Literal {
    fn variable(self) -> usize {
        self.0 as usize / 2
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// What forced a literal, or what is broken in a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Decision,
    /// These are true, which a clause of two literals does not allow; or, twice, the one that forces.
    Pair(Literal, Literal),
    Clause(u32),
    Limit(u32),
}

#[derive(Debug)]
struct Clause {
    /// The first two are watched.
    literals: Vec<Literal>,
    /// The levels that it spanned when it was learnt: the fewer, the more use it is. 0 if it was given.
    levels: usize,
}

#[derive(Debug)]
struct Limit {
    literals: Vec<Literal>,
    /// How many more of them may become true.
    spare: i32,
}

/// What to look at when a literal becomes true.
#[derive(Clone, Debug, Default)]
struct Triggers {
    implied: Vec<Literal>,
    limits: Vec<u32>,
    /// The clauses that watch its negation, each with a literal that would satisfy it.
    clauses: Vec<(u32, Literal)>,
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    level: usize,
    cause: Cause,
    is_seen: bool,
}

#[derive(Debug, Default)]
pub struct SatSolver {
    /// By literal.
    is_true: Vec<bool>,
    triggers: Vec<Triggers>,
    variables: Vec<Variable>,
    /// By variable: its part in recent conflicts.
    activity: Vec<f32>,
    bump: f32,
    clauses: Vec<Clause>,
    limits: Vec<Limit>,
    /// The true literals, in the order of their assignment.
    trail: Vec<Literal>,
    propagated: usize,
    /// Where in `trail` each decision stands. Their number is the level.
    decisions: Vec<usize>,
    floor: usize,
    conflicts: u64,
    is_at_model: bool,
    is_exhausted: bool,
    /// Literals to decide first, in this order.
    order: Vec<Literal>,
}

impl SatSolver {
    pub fn new() -> Self {
        Self { bump: 1.0, ..Self::default() }
    }

    /// Makes the models come sorted: first those in which the first of `order` is true, and so on.
    pub fn set_order(&mut self, order: Vec<Literal>) {
        self.order = order;
    }

    pub fn variable(&mut self) -> Literal {
        let literal = Literal(self.is_true.len() as u32);
        self.is_true.extend([false; 2]);
        self.triggers.extend([Triggers::default(), Triggers::default()]);
        self.variables.push(Variable { level: 0, cause: Cause::Decision, is_seen: false });
        self.activity.push(0.0);
        literal
    }

    /// One of `literals`, which are of different variables, is true.
    pub fn any(&mut self, literals: &[Literal]) {
        match *literals {
            [one, other] => {
                self.triggers[(!one).index()].implied.push(other);
                self.triggers[(!other).index()].implied.push(one);
            }
            [] => self.is_exhausted = true,
            [only] if self.holds(!only) => self.is_exhausted = true,
            [only] => _ = self.force(only, Cause::Decision),
            _ => _ = self.add_clause(literals.to_vec(), 0),
        }
    }

    /// Just `count` of `literals` are true.
    pub fn exactly(&mut self, count: usize, literals: Vec<Literal>) {
        let Some(others) = literals.len().checked_sub(count) else { return self.any(&[]) };
        self.at_most(others, literals.iter().map(|&literal| !literal).collect());
        self.at_most(count, literals);
    }

    fn at_most(&mut self, most: usize, literals: Vec<Literal>) {
        if most == 0 {
            return literals.into_iter().for_each(|literal| self.any(&[!literal]));
        }
        literals
            .iter()
            .for_each(|literal| self.triggers[literal.index()].limits.push(self.limits.len() as u32));
        let spare = most as i32 - literals.iter().filter(|&&literal| self.holds(literal)).count() as i32;
        self.limits.push(Limit { literals, spare });
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    /// Goes on to the next model, which [`holds`](Self::holds) then tells. Returns false if there is none.
    pub fn next_model(&mut self, stop: &Stop) -> Result<bool, Stopped> {
        if std::mem::take(&mut self.is_at_model) {
            self.reverse_decision();
        }
        let mut steps = 0u32;
        while !self.is_exhausted && !self.is_at_model {
            if steps.is_multiple_of(STEPS_PER_LOOK) && stop.is_requested() {
                return Err(Stopped);
            }
            steps = steps.wrapping_add(1);
            match self.propagate() {
                Err(_) if self.decisions.len() == self.floor => self.reverse_decision(),
                Err(conflict) => {
                    self.learn(conflict);
                    self.restart_if_due();
                }
                Ok(()) => self.decide(),
            }
        }
        Ok(self.is_at_model)
    }

    fn restart_if_due(&mut self) {
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(RESTART_EVERY) {
            self.undo_to(self.floor);
        }
        if self.conflicts.is_multiple_of(RESTART_EVERY * RESTARTS_PER_PURGE) {
            self.purge();
        }
    }

    fn decide(&mut self) {
        let Some(literal) = self.choose() else { return self.is_at_model = true };
        self.decisions.push(self.trail.len());
        self.assign(literal, Cause::Decision);
    }

    /// A variable is always tried as true, since a star settles more than an empty cell does.
    fn choose(&self) -> Option<Literal> {
        let is_free = |literal: &Literal| !self.holds(*literal) && !self.holds(!*literal);
        self.order.iter().copied().find(is_free).or_else(|| {
            let (mut best, mut most) = (None, -1.0);
            for (index, (&activity, values)) in
                self.activity.iter().zip(self.is_true.chunks_exact(2)).enumerate()
            {
                if activity > most && !(values[0] | values[1]) {
                    (best, most) = (Some(index), activity);
                }
            }
            best.map(|index| Literal(2 * index as u32))
        })
    }

    fn assign(&mut self, literal: Literal, cause: Cause) {
        self.is_true[literal.index()] = true;
        let variable = &mut self.variables[literal.variable()];
        (variable.level, variable.cause) = (self.decisions.len(), cause);
        self.triggers[literal.index()]
            .limits
            .iter()
            .for_each(|&limit| self.limits[limit as usize].spare -= 1);
        self.trail.push(literal);
    }

    /// Makes `literal` true, unless it is false. Returns whether it is true now.
    fn force(&mut self, literal: Literal, cause: Cause) -> bool {
        if !self.holds(literal) && !self.holds(!literal) {
            self.assign(literal, cause);
        }
        self.holds(literal)
    }

    fn undo_to(&mut self, level: usize) {
        let Some(&length) = self.decisions.get(level) else { return };
        for literal in self.trail.drain(length..) {
            self.is_true[literal.index()] = false;
            self.triggers[literal.index()]
                .limits
                .iter()
                .for_each(|&limit| self.limits[limit as usize].spare += 1);
        }
        self.decisions.truncate(level);
        self.propagated = length;
    }

    /// Every model under the last decision is reported, so its opposite holds from now on.
    fn reverse_decision(&mut self) {
        let Some(&place) = self.decisions.last() else { return self.is_exhausted = true };
        let decision = self.trail[place];
        self.floor = self.decisions.len() - 1;
        self.undo_to(self.floor);
        self.assign(!decision, Cause::Decision);
    }

    fn propagate(&mut self) -> Result<(), Cause> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            for index in 0..self.triggers[literal.index()].implied.len() {
                let implied = self.triggers[literal.index()].implied[index];
                if !self.force(implied, Cause::Pair(literal, literal)) {
                    return Err(Cause::Pair(literal, !implied));
                }
            }
            for index in 0..self.triggers[literal.index()].limits.len() {
                self.propagate_limit(self.triggers[literal.index()].limits[index])?;
            }
            self.propagate_clauses(literal)?;
        }
        Ok(())
    }

    fn propagate_limit(&mut self, limit: u32) -> Result<(), Cause> {
        match self.limits[limit as usize].spare {
            ..0 => return Err(Cause::Limit(limit)),
            0 => {
                for index in 0..self.limits[limit as usize].literals.len() {
                    self.force(!self.limits[limit as usize].literals[index], Cause::Limit(limit));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn propagate_clauses(&mut self, literal: Literal) -> Result<(), Cause> {
        let mut watching = std::mem::take(&mut self.triggers[literal.index()].clauses);
        let mut outcome = Ok(());
        watching.retain_mut(|(clause, satisfier)| {
            if self.is_true[satisfier.index()] || outcome.is_err() {
                return true;
            }
            let literals = &mut self.clauses[*clause as usize].literals;
            if literals[0] == !literal {
                literals.swap(0, 1);
            }
            *satisfier = literals[0];
            if self.is_true[satisfier.index()] {
                return true;
            }
            if let Some(other) = (2..literals.len()).find(|&other| !self.is_true[(!literals[other]).index()])
            {
                literals.swap(1, other);
                self.triggers[(!literals[1]).index()].clauses.push((*clause, *satisfier));
                return false;
            }
            if !self.force(*satisfier, Cause::Clause(*clause)) {
                outcome = Err(Cause::Clause(*clause));
            }
            true
        });
        self.triggers[literal.index()].clauses = watching;
        outcome
    }

    /// Fills `grounds` with the true literals behind `cause`.
    fn explain(&self, cause: Cause, grounds: &mut Vec<Literal>) {
        grounds.clear();
        let holds = |literal: &Literal| self.holds(*literal);
        match cause {
            Cause::Decision => {}
            Cause::Pair(one, other) => grounds.extend([one, other]),
            Cause::Clause(clause) => {
                grounds.extend(
                    self.clauses[clause as usize].literals.iter().map(|&literal| !literal).filter(holds),
                );
            }
            Cause::Limit(limit) => {
                grounds.extend(self.limits[limit as usize].literals.iter().copied().filter(holds))
            }
        }
    }

    fn learn(&mut self, conflict: Cause) {
        let mut literals = self.analyse(conflict);
        let level = |literal: &Literal| self.variables[literal.variable()].level;
        literals.sort_unstable_by_key(|literal| std::cmp::Reverse(level(literal)));
        let levels = literals.chunk_by(|one, other| level(one) == level(other)).count();
        let (forced, back) = (literals[0], literals.get(1).map_or(0, level));
        self.undo_to(back.max(self.floor));
        let cause = if literals.len() == 1 { Cause::Decision } else { self.add_clause(literals, levels) };
        self.assign(forced, cause);
        self.bump *= RECENCY;
        if self.bump > 1e20 {
            self.activity.iter_mut().for_each(|activity| *activity /= self.bump);
            self.bump = 1.0;
        }
    }

    /// A clause that the conflict breaks, with just one literal of the present level.
    fn analyse(&mut self, mut cause: Cause) -> Vec<Literal> {
        let (mut earlier, mut grounds, mut pending, mut place) =
            (Vec::new(), Vec::new(), 0, self.trail.len());
        let last = loop {
            self.explain(cause, &mut grounds);
            for &literal in &grounds {
                let variable = &mut self.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    self.activity[literal.variable()] += self.bump;
                    if variable.level == self.decisions.len() { pending += 1 } else { earlier.push(literal) }
                }
            }
            place -= 1;
            while !self.variables[self.trail[place].variable()].is_seen {
                place -= 1;
            }
            let variable = &mut self.variables[self.trail[place].variable()];
            (variable.is_seen, cause) = (false, variable.cause);
            pending -= 1;
            if pending == 0 {
                break self.trail[place];
            }
        };
        let needed = earlier.iter().copied().filter(|&literal| self.is_needed(literal, &mut grounds));
        let clause = needed.chain([last]).map(Not::not).collect();
        earlier.iter().for_each(|literal| self.variables[literal.variable()].is_seen = false);
        clause
    }

    /// Whether `literal` says more than the others that were seen. `grounds` is scratch space.
    fn is_needed(&self, literal: Literal, grounds: &mut Vec<Literal>) -> bool {
        let cause = self.variables[literal.variable()].cause;
        self.explain(cause, grounds);
        let mut behind = grounds.iter().map(|ground| &self.variables[ground.variable()]);
        cause == Cause::Decision || behind.any(|variable| !variable.is_seen && variable.level > 0)
    }

    fn add_clause(&mut self, literals: Vec<Literal>, levels: usize) -> Cause {
        let clause = self.clauses.len() as u32;
        self.triggers[(!literals[0]).index()].clauses.push((clause, literals[1]));
        self.triggers[(!literals[1]).index()].clauses.push((clause, literals[0]));
        self.clauses.push(Clause { literals, levels });
        Cause::Clause(clause)
    }

    /// Forgets the worse half of the learnt clauses. Only at the floor, where no cause is asked for again.
    fn purge(&mut self) {
        self.trail.iter().for_each(|literal| self.variables[literal.variable()].cause = Cause::Decision);
        self.triggers.iter_mut().for_each(|triggers| triggers.clauses.clear());
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.reverse();
        clauses.sort_by_key(|clause| clause.levels);
        let given = clauses.partition_point(|clause| clause.levels == 0);
        clauses.truncate(given + MOST_KEPT.min((clauses.len() - given) / 2));
        for Clause { literals, levels } in clauses.into_iter().rev() {
            self.add_clause(literals, levels);
        }
    }
}
