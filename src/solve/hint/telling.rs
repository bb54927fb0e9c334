//! Steps in the words of a player.

use crate::board::{Board, Cell, Conflict, Group};
use crate::logic::{
    Argument, BoardMasks, CellSet, Deduction, Groups, Partial, Phrases, Refutation, cell_count, cells_of,
    listed, without,
};

/// More cells than this are counted, not listed.
const MOST_LISTED: usize = 8;

pub fn deduced(phrases: &Phrases, partial: &Partial, deduction: &Deduction) -> String {
    let (piece, cells) = (phrases.board.piece(), written(&deduction.cells));
    let (them, they) = if cell_count(&deduction.cells) == 1 { ("it", "is") } else { ("them", "are") };
    capitalised(match deduction.argument {
        Argument::Forced(groups) if partial.missing(groups) == 1 => {
            let last = if phrases.masks.per_group > 1 { "last " } else { "" };
            format!(
                "{} has only one open cell, so its {last}{piece} goes on {cells}.",
                phrases.groups(groups)
            )
        }
        Argument::Forced(groups) if partial.missing(groups) == cell_count(&deduction.cells) => {
            format!("{}, and they fit only on {cells}.", needing(phrases, partial, groups))
        }
        Argument::Forced(groups) => {
            let pieces = if them == "it" { format!("a {piece}") } else { format!("{piece}s") };
            format!(
                "{}, and every way to fit them in has {pieces} on {cells}.",
                needing(phrases, partial, groups)
            )
        }
        Argument::Shadow(groups) => {
            let place = match cells.rsplit_once(" and ") {
                Some((others, last)) if last.starts_with('(') => format!("{others} or {last}"),
                Some(_) => format!("any of {cells}"),
                None => cells,
            };
            let (names, missing) = (phrases.groups(groups), phrases.missing(partial, groups));
            match partial.missing(groups) {
                1 => format!("a {piece} on {place} would leave {names} no open cell, so rule {them} out."),
                _ => format!(
                    "a {piece} on {place} would leave {names} no room for {missing}, so rule {them} out."
                ),
            }
        }
        Argument::Set { crowd, room } => {
            let (lying, names) = (phrases.lying_within(partial, crowd, room), phrases.groups(room));
            let its = if crowd.count() == 1 { "Its" } else { "Their" };
            let pieces = match partial.missing(crowd) {
                1 if phrases.masks.per_group > 1 => format!("last {piece}"),
                1 => piece.to_owned(),
                count => format!("{count} {piece}s"),
            };
            let filled = if room.count() == 1 { names } else { format!("those {}s", room.family.name()) };
            let others = match cell_count(&deduction.cells) {
                ..=4 => format!("{cells} {they}"),
                count => format!("the {count} other open cells there are"),
            };
            format!("{lying}. {its} {pieces} will fill {filled}, so {others} ruled out.")
        }
    })
}

pub fn revealed(board: &Board, cell: Cell) -> String {
    format!("No technique helps here. The solution has a {} on ({cell}).", board.piece())
}

/// What can be said of the marks at fault.
#[derive(Clone, Copy)]
pub enum Blame {
    /// Each differs from the one solution.
    Wrong,
    BreakRule,
    /// They break no rule, but no solution has them all.
    Together,
}

/// `all` are the pieces on the board, and `pieces` and `crosses` the marks at fault.
pub fn mistake(board: &Board, all: &[Cell], pieces: &[Cell], crosses: &[Cell], blame: Blame) -> String {
    let piece = board.piece();
    let marks = |cells: &[Cell], one: &str, many: &str| {
        let names = listed(cells.iter().map(|cell| format!("({cell})")));
        (!cells.is_empty()).then(|| format!("the {} on {names}", if cells.len() == 1 { one } else { many }))
    };
    let named = [marks(pieces, piece, &format!("{piece}s")), marks(crosses, "cross", "crosses")];
    let named = named.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    let verdict = match (blame, pieces.len() + crosses.len()) {
        (Blame::Wrong | Blame::Together, 1) => "is wrong",
        (Blame::Wrong, _) => "are wrong",
        (Blame::Together, _) => "cannot all be right, since together they leave no solution",
        (Blame::BreakRule, 1) => "breaks a rule",
        (Blame::BreakRule, _) => "break a rule",
    };
    let sentences = [Some(format!("{named} {verdict}.")), broken_rule(board, all)];
    sentences.into_iter().flatten().map(capitalised).collect::<Vec<_>>().join(" ")
}

fn broken_rule(board: &Board, pieces: &[Cell]) -> Option<String> {
    let held = |group: Group| group.cells(board).filter(|cell| pieces.contains(cell)).count();
    // Two stars may share a group, so it is their number that is wrong.
    if let Some(group) = board.groups().find(|&group| board.stars() > 1 && held(group) > board.stars()) {
        let phrases = Phrases { board, masks: &BoardMasks::new(board), by_colour: true };
        let name = phrases.groups(group.into());
        return Some(format!("{name} has {} stars, and takes only {}.", held(group), board.stars()));
    }
    let Conflict { cells: [one, other], attack, .. } = *board.conflicts(pieces).first()?;
    Some(format!("the {}s on ({one}) and ({other}) {attack}.", board.piece()))
}

/// `Try a queen on (3,4). Then region B must take (5,6). Now row 7 has no open cell, so rule out (3,4).`
pub fn refuted(phrases: &Phrases, cell: Cell, refutation: &Refutation) -> String {
    let link = |(partial, deduction): &(Partial, Deduction)| {
        let cells = written(&deduction.cells);
        match deduction.argument {
            Argument::Forced(groups) => format!("{} must take {cells}", phrases.groups(groups)),
            Argument::Shadow(groups) => {
                format!("{cells} must stay empty, to leave room for {}", phrases.groups(groups))
            }
            Argument::Set { crowd, room } => {
                let [crowd, room] = [crowd, room].map(|groups| phrases.groups(unfilled(partial, groups)));
                format!("{crowd} must fill {room}, which closes {cells}")
            }
        }
    };
    // Stars that are forced together may not all fit, and then that step is itself the contradiction.
    let overfilled = |(_, step): &(Partial, Deduction)| {
        let Argument::Forced(_) = step.argument else { return None };
        let left_over = cells_of(&without(step.cells, &refutation.end.pieces)).next()?;
        phrases.board.groups_at(left_over).find(|&group| refutation.end.missing(group) == 0)
    };
    let too_few = refutation.shortage.room.is_some() && phrases.masks.per_group == 1;
    let (steps, shortage) = if let [steps @ .., last] = &refutation.chain[..]
        && let Some(group) = overfilled(last)
    {
        (steps, format!("{}: too many for {}", link(last), phrases.groups(group.into())))
    } else {
        let remark = if too_few { ": too little room" } else { "" };
        (&refutation.chain[..], phrases.shortage(&refutation.end, refutation.shortage) + remark)
    };
    let chain: String = steps.iter().map(|step| format!("Then {}. ", link(step))).collect();
    let (piece, now) = (phrases.board.piece(), if chain.is_empty() { "Then" } else { "Now" });
    format!("Try a {piece} on ({cell}). {chain}{now} {shortage}, so rule out ({cell}).")
}

fn unfilled(partial: &Partial, groups: Groups) -> Groups {
    Groups { members: groups.members & partial.unfilled(groups.family).members, ..groups }
}

/// `region A needs 2 stars`, `rows 3 and 4 need 3 more stars`.
fn needing(phrases: &Phrases, partial: &Partial, groups: Groups) -> String {
    let need = if groups.count() == 1 { "needs" } else { "need" };
    format!("{} {need} {}", phrases.groups(groups), phrases.missing(partial, groups))
}

/// `(1,2) and (3,4)`. The brackets keep a list of cells legible.
fn written(cells: &CellSet) -> String {
    let names = cells_of(cells).map(|cell| format!("({cell})"));
    match cell_count(cells) {
        ..=MOST_LISTED => listed(names),
        count => listed(names.take(3).chain([format!("{} more cells", count - 3)])),
    }
}

fn capitalised(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
