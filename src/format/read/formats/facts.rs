//! The ground facts of an answer-set or Prolog program, such as `cell(0,3,blue).`

use super::require_small;
use crate::format::read::fault::{Place, Reading};
use crate::format::read::grid::cells::MAX_CELLS;
use crate::format::read::key::Key;
use crate::format::read::typed::{constant, literal};
use crate::format::read::value::{Member, Value, gathered};

/// A map from each predicate to its arguments. `None` unless the text has a board's worth of facts.
pub fn parse(text: &str, start: Place) -> Option<Reading<Value<'_>>> {
    text.get(..1 << 16).unwrap_or(text).matches(").").nth(8)?;
    let mut facts = clauses(text, start).flat_map(|(place, clause)| facts(clause, place).unwrap_or_default());
    let mut all: Vec<Member> = facts.by_ref().take(9).collect();
    (all.len() == 9).then(|| {
        require_small(text, start, "a file of facts")?;
        all.extend(facts);
        // One `queen(1,2).` is a list of one cell.
        let listed = |(name, value): Member<'_>| {
            value.items().first().is_some_and(|first| first.text().is_some())
                && matches!(Key::of(&name), Key::Marks(_))
        };
        Ok(start.map(gathered(all).map(|member| {
            if listed(member.clone()) { (member.0, member.1.place.list([member.1])) } else { member }
        })))
    })
}

/// Each clause up to its full stop, without the comments above it. A rule may take several lines.
fn clauses(mut rest: &str, mut place: Place) -> impl Iterator<Item = (Place, &str)> {
    std::iter::from_fn(move || {
        loop {
            let text = rest.trim_start();
            let ends = [("%*", "*%"), ("/*", "*/"), ("%", "\n")];
            let comment = ends.into_iter().find(|(start, _)| text.starts_with(start));
            let is_stop = |&at: &usize| !text[..at].ends_with('.') && !text[at + 1..].starts_with('.');
            let end = match comment {
                Some((_, end)) => text.find(end).map_or(text.len(), |at| at + end.len()),
                None => text.match_indices('.').map(|(at, _)| at).find(is_stop)? + 1,
            };
            let own = place.after(&rest.as_bytes()[..rest.len() - text.len()]);
            (place, rest) = (own.after(&text.as_bytes()[..end]), &text[end..]);
            if comment.is_none() {
                return Some((own, &text[..end - 1]));
            }
        }
    })
}

/// The facts that a clause states: one, or several as in `blocked(1,2; 3,4)`.
fn facts(clause: &str, place: Place) -> Option<Vec<Member<'_>>> {
    if let Some((name, value)) = constant(clause) {
        return Some(vec![(name.into(), place.text(value))]);
    }
    let (name, arguments) = clause.trim_end().strip_suffix(')')?.split_once('(').filter(|(name, _)| {
        name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })?;
    if clause.contains(":-") {
        return None;
    }
    // What a range stands for is not worked out, and marks must not be lost with it.
    if clause.contains("..") {
        return matches!(Key::of(name), Key::Marks(_)).then(|| vec![(name.into(), place.text(clause))]);
    }
    if clause.contains(';') {
        let words =
            |tuple| str::split(tuple, ',').take(MAX_CELLS).map(|word| word.trim_matches([' ', '(', ')']));
        let fact = |tuple| (name.into(), place.list(words(tuple).map(|word| place.text(word))));
        return Some(arguments.split(';').take(2 * MAX_CELLS).map(fact).collect());
    }
    Some(vec![(name.into(), literal::parse(clause, place, true).ok()?.values.pop()?)])
}
