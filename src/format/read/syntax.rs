//! Parses brackets as JSON, Python, JavaScript and their kin write them. Commas are optional.

use std::borrow::Cow;

use super::cells::{is_colour, unquoted};
use super::fault::{Fault, Place};

pub const MAX_DEPTH: usize = 32;

/// A word, a string or a pair of brackets. Nodes lie in the order of the text, so a list's items follow it.
#[derive(Clone, Copy)]
struct Node {
    start: u32,
    end: u32,
    /// The index of the first node after this one and all within it, and [`IS_KEY`].
    next: u32,
}

/// Set in a node that a `:` or `=` follows.
const IS_KEY: u32 = 1 << 31;

pub struct Tree<'a> {
    text: &'a str,
    nodes: Vec<Node>,
}

impl<'a> Tree<'a> {
    /// Parses from the bracket that starts `text` to its partner. A fault comes with the text left unread.
    pub fn parse(text: &'a str) -> Result<Self, (Fault, &'a str)> {
        let mut parser =
            Parser { tree: Self { text, nodes: Vec::new() }, at: 0, open: Vec::new(), last: None };
        loop {
            if let Err(fault) = parser.step() {
                return Err((fault, &text[parser.at..]));
            }
            if parser.open.is_empty() {
                return Ok(parser.tree);
            }
        }
    }

    pub fn root(&self) -> Value<'_> {
        Value { tree: self, index: 0 }
    }

    /// The length of the text that was parsed.
    pub fn length(&self) -> usize {
        self.nodes[0].end as usize
    }
}

struct Parser<'a> {
    tree: Tree<'a>,
    at: usize,
    /// The nodes whose brackets are open.
    open: Vec<usize>,
    /// The node that has just ended.
    last: Option<usize>,
}

impl Parser<'_> {
    fn step(&mut self) -> Result<(), Fault> {
        let rest = self.tree.text[self.at..].trim_ascii_start();
        self.at = self.tree.text.len() - rest.len();
        let until = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        self.at += match rest.as_bytes() {
            [] => return Err(self.unclosed()),
            [b'[' | b'{' | b'(', ..] => self.open_bracket(rest)?,
            [b']' | b'}' | b')', ..] => self.close_bracket(rest)?,
            [b',' | b';', ..] => 1,
            [b':' | b'=', after @ ..] => {
                self.last.take().into_iter().for_each(|key| self.tree.nodes[key].next |= IS_KEY);
                1 + usize::from(after.starts_with(b">"))
            }
            [b'/', b'*', ..] => until("*/"),
            [b'/', b'/', ..] => until("\n"),
            [b'#', ..] if !is_colour(rest) => until("\n"),
            [b'"' | b'\'' | b'`', ..] => self.add(string_length(rest)?),
            _ => {
                let length =
                    rest.bytes().position(|byte| b" \t\n,;:=[]{}()\"".contains(&byte)).unwrap_or(rest.len());
                // `array(`, `vec![` and the like only name the kind of list.
                if rest[length..].starts_with(['[', '{', '(']) { length } else { self.add(length) }
            }
        };
        Ok(())
    }

    fn add(&mut self, length: usize) -> usize {
        let index = self.tree.nodes.len();
        self.tree.nodes.push(Node {
            start: self.at as u32,
            end: (self.at + length) as u32,
            next: index as u32 + 1,
        });
        self.last = Some(index);
        length
    }

    fn open_bracket(&mut self, rest: &str) -> Result<usize, Fault> {
        if self.open.len() == MAX_DEPTH {
            return Err(Place::of(rest).fault(format!("brackets may nest at most {MAX_DEPTH} levels deep")));
        }
        self.open.push(self.tree.nodes.len());
        self.add(1);
        self.last = None;
        Ok(1)
    }

    fn close_bracket(&mut self, rest: &str) -> Result<usize, Fault> {
        let (expected, found) = (self.awaited().1, &rest[..1]);
        if expected != found {
            return Err(Place::of(rest).fault(format!("expected `{expected}`, found `{found}`")));
        }
        self.last = self.open.pop();
        let next = self.tree.nodes.len() as u32;
        if let Some(list) = self.last {
            self.tree.nodes[list] = Node { end: self.at as u32 + 1, next, ..self.tree.nodes[list] };
        }
        Ok(1)
    }

    /// The text from the innermost open bracket on, and the bracket that would close it.
    fn awaited(&self) -> (&str, &'static str) {
        let start = self.open.last().map_or(0, |&list| self.tree.nodes[list].start as usize);
        let text = &self.tree.text[start..];
        (
            text,
            [("[", "]"), ("{", "}")]
                .into_iter()
                .find(|(open, _)| text.starts_with(open))
                .map_or(")", |pair| pair.1),
        )
    }

    fn unclosed(&self) -> Fault {
        let (text, expected) = self.awaited();
        Place::of(text).fault(format!("this `{}` has no `{expected}`; is the file cut short?", &text[..1]))
    }
}

/// The length of the string that starts `text`, with its quotes.
fn string_length(text: &str) -> Result<usize, Fault> {
    let quote =
        ["\"\"\"", "'''"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or(&text[..1]).as_bytes();
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while at < bytes.len() && (bytes[at] != b'\n' || quote.len() > 1 || quote == b"`") {
        if bytes[at] == quote[0] && bytes[at..].starts_with(quote) {
            return Ok(at + quote.len());
        }
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    Err(Place::of(text).fault("a string here has no closing quote"))
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl<'a> Value<'a> {
    fn node(self) -> Node {
        self.tree.nodes[self.index]
    }

    fn after(self) -> usize {
        (self.node().next & !IS_KEY) as usize
    }

    fn is_key(self) -> bool {
        self.node().next & IS_KEY != 0
    }

    /// As it is written.
    pub fn source(self) -> &'a str {
        &self.tree.text[self.node().start as usize..self.node().end as usize]
    }

    pub fn place(self) -> Place {
        Place::of(self.source())
    }

    /// The text of a word or a string.
    pub fn text(self) -> Option<Cow<'a, str>> {
        (!self.has_brackets()).then(|| unquoted(self.source()))
    }

    pub fn has_brackets(self) -> bool {
        matches!(self.tree.text.as_bytes()[self.node().start as usize], b'[' | b'{' | b'(')
    }

    pub fn is_object(self) -> bool {
        self.items().take(4).any(Self::is_key)
    }

    /// All that stands directly within its brackets.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index: usize| (index < self.after()).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |item| within(item.after()))
    }

    /// Each key with its value.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> + Clone {
        let pairs = self.items().zip(self.items().skip(1)).filter(|(key, _)| key.is_key());
        pairs.map(|(key, value)| (unquoted(key.source()), value.unwrapped()))
    }

    /// What a call such as `array([…])` or `list("…")` holds.
    pub fn unwrapped(self) -> Self {
        let is_call = self.source().starts_with('(')
            && self.tree.text[..self.node().start as usize].ends_with(char::is_alphanumeric);
        let mut items = self.items();
        match (items.next(), items.next()) {
            (Some(first), second) if is_call && second.is_none_or(Self::is_key) => first.unwrapped(),
            _ => self,
        }
    }
}
