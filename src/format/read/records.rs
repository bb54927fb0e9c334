//! Rewrites YAML, and tables with a board in each row, as brackets. Every line keeps its number.
//!
//! In both, a name or a mark may stand on either side of its board, which only their structure can tell.

use super::MAX_FILE_BYTES;
use super::cells::{Separator, unquoted};
use super::facts::Key;
use super::lines::{self, Shape};
use super::syntax::MAX_DEPTH;

/// The text in brackets, if it is in one of these forms.
pub fn in_brackets(text: &str) -> Option<String> {
    table(text).or_else(|| is_yaml(text).then(|| yaml(text))?)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A header such as `id,name,regions`, then a board in each row.
fn table(text: &str) -> Option<String> {
    let (header, rows) = lines::first_line(text);
    let separator @ Separator::Sign(sign) = Separator::of(header) else { return None };
    // Cutting a line drops the empty cells at its start.
    let indent = |line: &str| line.chars().take_while(|&c| c == sign).count();
    let keys = separator.split(header);
    let boards = keys.iter().filter(|key| matches!(Key::of(key), Key::Regions | Key::Grid)).count();
    if keys.len() < 3 || !(1..=2).contains(&boards) || header.contains(['[', '{', '(', ':', '=']) {
        return None;
    }
    let is_board = |cell: &str| cell.starts_with("[[") || Shape::of(cell).is_board();
    if !lines::of(rows).take(8).any(|row| separator.split(row).iter().any(|cell| is_board(cell))) {
        return None;
    }
    let mut objects = String::from("\n");
    for row in rows.lines() {
        if lines::has_content(row) {
            let keys = keys.iter().skip(indent(row).saturating_sub(indent(text)));
            let cells = separator.split(row).into_iter().skip(indent(text).saturating_sub(indent(row)));
            let members = keys.zip(cells).filter(|(_, cell)| !cell.is_empty()).map(|(key, cell)| {
                let is_list = cell.starts_with('[') && cell.ends_with(']');
                let value = if is_list { cell.replace("\"\"", "\"") } else { quoted(&cell) };
                format!("{}:{value},", quoted(key))
            });
            objects.extend(["{", &members.collect::<String>(), "}"]);
        }
        objects.push('\n');
        if objects.len() > 2 * MAX_FILE_BYTES {
            return None;
        }
    }
    Some(objects)
}

/// The key and the value of `key: value` or `key:`.
fn member(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    let is_key = !key.starts_with(['[', '{']) && key.matches(['"', '\'']).count() % 2 == 0;
    is_key.then_some((key, value.trim_start()))
}

/// Whether its first lines nest as only YAML does. A plain list of rows reads well enough as it is.
fn is_yaml(text: &str) -> bool {
    let head = || text.lines().take(200).map(str::trim_ascii);
    head().zip(head().skip(1)).any(|(line, next)| match (line.strip_prefix("- "), member(line)) {
        (Some(item), _) => member(item).is_some() || item.starts_with("- ") && next.starts_with("- "),
        (None, Some((key, ""))) => matches!(Key::of(key), Key::Marks(_)) && next.starts_with("- "),
        _ => false,
    })
}

/// `None` unless every line is of YAML's block style.
fn yaml(text: &str) -> Option<String> {
    let mut writer = Writer::default();
    for line in text.lines() {
        writer.line(line)?;
        writer.text.push('\n');
    }
    writer.close_to(0, None);
    Some(writer.text)
}

#[derive(Default)]
struct Writer {
    text: String,
    /// The indentation and the closing bracket of each open list or object.
    open: Vec<(usize, char)>,
    /// A key or a dash still lacks its value.
    awaits_value: bool,
    /// Within a string of several lines: the indentation of what it belongs to.
    string: Option<usize>,
}

impl Writer {
    fn line(&mut self, line: &str) -> Option<()> {
        let mut rest = line.trim_ascii();
        let indent = |rest: &str| line.trim_ascii_end().len() - rest.len();
        if self.string.is_some_and(|owner| rest.is_empty() || indent(rest) > owner) {
            self.text.push_str(&rest.replace('\\', "\\\\").replace('"', "\\\""));
            return Some(());
        }
        self.end_string();
        if rest == "---" {
            self.close_to(0, None);
        } else if rest.is_empty() || rest.starts_with('#') {
            self.text.extend([" ", rest]);
        } else {
            while let Some(item) = rest.strip_prefix("- ").or((rest == "-").then_some("")) {
                self.enter(indent(rest), ['[', ']'])?;
                rest = item.trim_ascii_start();
            }
            if let Some((key, value)) = member(rest) {
                self.enter(indent(rest), ['{', '}'])?;
                self.text.extend([&quoted(&unquoted(key)), ":"]);
                rest = value;
            }
            self.value(rest)?;
        }
        Some(())
    }

    /// Begins an item of the list or object at `indent`, which it opens if need be.
    fn enter(&mut self, indent: usize, [opening, closing]: [char; 2]) -> Option<()> {
        let is_deeper = self.open.last().is_none_or(|&(outer, bracket)| {
            // The items of a key's list need no indentation.
            indent > outer || (indent == outer && (bracket, closing) == ('}', ']'))
        });
        if is_deeper && (self.awaits_value || self.open.is_empty()) && self.open.len() < MAX_DEPTH {
            self.open.push((indent, closing));
            // A line that starts with a brace would pass for JSON Lines.
            self.text.extend([if self.open.len() == 1 { ' ' } else { ',' }, opening]);
        } else {
            self.close_to(indent, Some(closing));
            (self.open.last() == Some(&(indent, closing))).then(|| self.text.push(','))?;
        }
        self.awaits_value = true;
        Some(())
    }

    /// Closes all that lies within the list or object at `indent` that ends in `closing`; without one, all.
    fn close_to(&mut self, indent: usize, closing: Option<char>) {
        self.end_string();
        if std::mem::take(&mut self.awaits_value) {
            self.text.push_str("null");
        }
        let is_within = |&mut (own, bracket): &mut (usize, char)| own > indent || Some(bracket) != closing;
        while let Some((_, bracket)) = self.open.pop_if(is_within) {
            self.text.push(bracket);
        }
    }

    fn value(&mut self, value: &str) -> Option<()> {
        if value.is_empty() || value.starts_with("# ") {
            return Some(());
        }
        if !std::mem::take(&mut self.awaits_value) {
            return None;
        }
        match value {
            "|" | "|-" | "|+" | ">" | ">-" => {
                self.string = self.open.last().map(|&(indent, _)| indent);
                self.text.push_str("\"\"\"");
            }
            "null" | "~" => self.text.push_str("null"),
            _ if value.starts_with(['[', '{', '"', '\'']) => self.text.push_str(value),
            _ => self.text.push_str(&quoted(value.split_once(" # ").map_or(value, |(value, _)| value))),
        }
        Some(())
    }

    fn end_string(&mut self) {
        if self.string.take().is_some() {
            self.text.push_str("\"\"\"");
        }
    }
}
