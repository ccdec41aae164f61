//! What lies behind a picture.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::setting::Setting;

/// What lies behind a picture. It parses from `transparent`, or from a colour as CSS writes it, such as
/// `white` or `#ffd640`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// Nothing. A JPEG cannot hold that, and shows white.
    Transparent,
    /// In sRGB.
    Color([u8; 3]),
}

impl FromStr for Background {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([.., 0]) => Ok(Self::Transparent),
            Ok([red, green, blue, 255]) => Ok(Self::Color([red, green, blue])),
            _ => {
                let cause = "expected transparent, or an opaque colour such as white or ffd640";
                Err(Error::usage(cause).about(Setting::Background))
            }
        }
    }
}

impl fmt::Display for Background {
    /// Without a `#`, which starts a comment in a shell.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transparent => f.write_str("transparent"),
            Self::Color([red, green, blue]) => write!(f, "{red:02x}{green:02x}{blue:02x}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_read_as_it_is_written() {
        for text in ["#FF8000", "ff8000", "rgb(255, 128, 0)"] {
            assert_eq!(text.parse::<Background>().unwrap(), Background::Color([255, 128, 0]));
        }
        for background in [Background::Transparent, Background::Color([0, 1, 2])] {
            assert_eq!(background.to_string().parse::<Background>().unwrap(), background);
        }
        assert!(["", "#ff800080", "plaid"].iter().all(|text| text.parse::<Background>().is_err()));
    }
}
