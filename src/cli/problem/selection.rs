//! `--select` and `--exclude`.

use std::convert::Infallible;
use std::path::Path;
use std::str::FromStr;

use clap::Args;
use glob::Pattern;

#[derive(Args, Clone)]
pub struct Selection {
    /// Keep only the boards whose name or file name matches, such as 'level1*'; repeatable
    #[arg(long, value_name = "GLOB")]
    select: Vec<Glob>,
    /// Leave out the boards whose name or file name matches; repeatable
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<Glob>,
}

impl Selection {
    /// Whether a file need not even be opened.
    pub fn excludes_file(&self, file: &Path) -> bool {
        self.exclude.iter().any(|glob| glob.matches_path(file))
    }

    /// `source` is the board's file, or the argument that stood for it.
    pub fn keeps(&self, name: &str, source: &Path) -> bool {
        let matches = |glob: &Glob| {
            // An untitled board is named after its file, as in `levels/all.txt:2`.
            let is_untitled = name.starts_with(&*source.to_string_lossy());
            glob.matches(name)
                || glob.matches_path(source)
                || (is_untitled && glob.matches_path(name.as_ref()))
        };
        (self.select.is_empty() || self.select.iter().any(matches)) && !self.exclude.iter().any(matches)
    }

    /// The options as they were typed.
    pub fn spelled(&self) -> String {
        let select = self.select.iter().map(|glob| format!("--select {}", glob.text));
        let exclude = self.exclude.iter().map(|glob| format!("--exclude {}", glob.text));
        select.chain(exclude).collect::<Vec<_>>().join(" ")
    }
}

/// A pattern with `*`, `?` and `[…]`. It matches its own text too, so that any name can be typed as it is.
#[derive(Clone)]
struct Glob {
    text: String,
    pattern: Option<Pattern>,
}

impl Glob {
    fn matches(&self, name: &str) -> bool {
        self.text == name || self.pattern.as_ref().is_some_and(|pattern| pattern.matches(name))
    }

    fn matches_path(&self, path: &Path) -> bool {
        let file_name = path.file_name().unwrap_or_default();
        self.matches(&path.to_string_lossy()) || self.matches(&file_name.to_string_lossy())
    }
}

impl FromStr for Glob {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self { text: text.to_owned(), pattern: Pattern::new(text).ok() })
    }
}
