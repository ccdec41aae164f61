//! What lights a photo from outside, as it is asked for.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::Background;
use crate::error::{Error, Result};
use crate::setting::Setting;

/// What stands in for the photo look's own sky, with its sun, moon, clouds and haze. It parses from a
/// colour as CSS writes it, and takes any other text for a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sky {
    /// The same light from every side, in sRGB. White has a radiance of 1.
    Color([u8; 3]),
    /// An equirectangular picture: a `.hdr`, an `.exr` or an ordinary one.
    Panorama(PathBuf),
}

impl FromStr for Sky {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(Background::Color(color)) => Ok(Self::Color(color)),
            _ if text.trim().is_empty() || is_color(text) => {
                let cause =
                    "expected an opaque colour such as white or 87ceeb, or a panorama's file";
                Err(Error::usage(cause).about(Setting::Sky))
            }
            _ => Ok(Self::Panorama(text.into())),
        }
    }
}

impl fmt::Display for Sky {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Color(color) => Background::Color(*color).fmt(f),
            Self::Panorama(file) if is_color(&file.to_string_lossy()) => {
                write!(f, "./{}", file.display())
            }
            Self::Panorama(file) => file.display().fmt(f),
        }
    }
}

fn is_color(text: &str) -> bool {
    csscolorparser::parse(text).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_no_colour_is_a_file() {
        assert_eq!("#ff8000".parse::<Sky>().unwrap(), Sky::Color([255, 128, 0]));
        assert_eq!("red.hdr".parse::<Sky>().unwrap(), Sky::Panorama("red.hdr".into()));
        assert_eq!(Sky::Panorama("red".into()).to_string(), "./red");
        assert!(["", "transparent", "#ff800080"].iter().all(|text| text.parse::<Sky>().is_err()));
    }
}
