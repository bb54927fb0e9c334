//! The ground facts of an answer-set or Prolog program, such as `cell(0,3,blue).`

use super::require_small;
use crate::format::read::fault::{Place, Reading};
use crate::format::read::key::Key;
use crate::format::read::typed::literal;
use crate::format::read::value::{Member, Value, gathered};

/// A map from each predicate to its arguments. `None` unless the text has a board's worth of facts.
pub fn parse(text: &str, start: Place) -> Option<Reading<Value<'_>>> {
    let mut is_in_comment = false;
    let mut facts = (start.0..).zip(text.lines()).flat_map(move |(line, text)| {
        let text = text.trim();
        is_in_comment |= text.starts_with("%*") || text.starts_with("/*");
        let code = text.split('%').next().filter(|code| !is_in_comment && !code.contains(":-")).unwrap_or("");
        is_in_comment &= !text.ends_with("*%") && !text.ends_with("*/");
        code.split_inclusive('.')
            .filter_map(move |clause| fact(clause.trim().strip_suffix('.')?, Place(line)))
    });
    text.get(..1 << 16).unwrap_or(text).matches(").").nth(8)?;
    let mut all: Vec<Member> = facts.by_ref().take(9).collect();
    (all.len() == 9).then(|| {
        require_small(text, start, "facts")?;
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

fn fact(clause: &str, place: Place) -> Option<Member<'_>> {
    if let Some((name, value)) = clause.strip_prefix("#const ").and_then(|rest| rest.split_once('=')) {
        return Some((name.trim().into(), place.text(value)));
    }
    let (name, _) = clause.split_once('(').filter(|(name, _)| {
        name.starts_with(char::is_lowercase) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    })?;
    let [arguments] = <[Value; 1]>::try_from(literal::parse(clause, place, true).ok()?.values).ok()?;
    Some((name.into(), arguments))
}
