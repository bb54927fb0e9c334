//! The value of `--picture`.

use std::path::PathBuf;
use std::str::FromStr;

use queens::picture::Picture;

use super::status::Outcome;
use super::{console, files};

/// A file whose ending names a format, so that a wrong one is refused before any work is done.
#[derive(Clone, Debug)]
pub enum PicturePath {
    Svg(PathBuf),
    Png(PathBuf),
}

impl PicturePath {
    /// Refuses, before any work, to draw over an input.
    pub fn check(&self) -> Outcome<()> {
        let (Self::Svg(path) | Self::Png(path)) = self;
        files::spare(path)
    }

    pub fn save(&self, picture: &Picture) -> Outcome<()> {
        match self {
            Self::Svg(path) => console::save(path, picture.svg()),
            Self::Png(path) => console::save(path, picture.png()?),
        }
    }
}

impl FromStr for PicturePath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().rsplit_once('.') {
            Some((_, "svg")) => Ok(Self::Svg(text.into())),
            Some((_, "png")) => Ok(Self::Png(text.into())),
            _ => Err("a picture's name ends in .svg or .png"),
        }
    }
}
