//! XML: an element is a map of its attributes and its children, or just its text.

use roxmltree::{Document, Node, ParsingOptions};

use super::{Places, require_small};
use crate::format::read::fault::{Place, Reading};
use crate::format::read::value::{Member, Value, gathered};

pub fn parse(text: &str, start: Place) -> Reading<Value<'static>> {
    require_small(text, start, "a file of XML")?;
    // Entities of its own could blow a small file up.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let broken = |error: roxmltree::Error| {
        Place(start.0 + error.pos().row - 1)
            .fault(format!("this XML is broken: {error}").replace(char::is_control, " "))
    };
    let document = Document::parse_with_options(text, options).map_err(broken)?;
    element(document.root(), &Places::new(text, start), 0)
}

fn element(node: Node, places: &Places, depth: usize) -> Reading<Value<'static>> {
    let place = places.at(node.range().start);
    let text: String = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    let attributes = node
        .attributes()
        .map(|attribute| Ok((attribute.name().to_owned().into(), place.text(attribute.value().to_owned()))));
    let child = |child: Node| {
        Ok((child.tag_name().name().to_owned().into(), element(child, places, place.deeper(depth)?)?))
    };
    let mut members = attributes
        .chain(node.children().filter(Node::is_element).map(child))
        .collect::<Reading<Vec<Member>>>()?;
    if members.is_empty() {
        return Ok(place.text(text));
    }
    members.extend((!text.trim().is_empty()).then(|| ("".into(), place.text(text))));
    Ok(place.map(gathered(members)))
}
