//! A skin, as it is asked for.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::error::Error;

/// A picture that dresses players. Parse one from `FILE` or `NAME=FILE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Skin {
    /// The name or UUID of the player who wears it, as do that player's heads. `None` is for every player
    /// who has no other, and has players drawn.
    pub player: Option<String>,
    /// A picture of 64 x 64 or 64 x 32, or a multiple of that.
    pub file: PathBuf,
}

impl Skin {
    /// For every player.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { player: None, file: file.into() }
    }
}

impl FromStr for Skin {
    type Err = Error;

    /// A sign that follows a folder's name is part of the path.
    fn from_str(text: &str) -> Result<Self, Error> {
        let skin = match text.split_once('=').filter(|(name, _)| !name.contains(['/', '\\'])) {
            Some((name, file)) => {
                Self { player: Some(name.trim().to_owned()), file: file.trim().into() }
            }
            None => Self::new(text),
        };
        if skin.file.as_os_str().is_empty() || skin.player.as_deref() == Some("") {
            return Err(Error::usage(
                "expected a file, or a player's name and a file, as in Alex=alex.png",
            ));
        }
        Ok(skin)
    }
}

impl fmt::Display for Skin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.player.iter().try_for_each(|name| write!(f, "{name}="))?;
        self.file.display().fmt(f)
    }
}
