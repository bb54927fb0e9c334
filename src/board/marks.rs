//! Short names for regions, where a picture or a model has room for two plain characters a cell.

use super::Board;

impl Board {
    /// Whether every label can serve as its own mark.
    pub(crate) fn has_short_labels(&self) -> bool {
        let is_plain = |label: &String| label.bytes().all(|byte| byte.is_ascii_alphanumeric());
        self.labels.iter().all(|label| matches!(label.len(), 1 | 2) && is_plain(label))
    }

    /// A name of one or two letters or digits for each region: its label if all are such, else its number from 1.
    pub fn region_marks(&self) -> Vec<String> {
        if self.has_short_labels() {
            self.labels.clone()
        } else {
            (1..=self.labels.len()).map(|number| number.to_string()).collect()
        }
    }
}
