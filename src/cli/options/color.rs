//! How a picture is fitted to its frame and reduced to map colours.

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::error::{Error, Result};
use crate::mapart::{Dither, Quantizing};
use crate::picture::{Fit, Framing};
use crate::pipeline::pose_text;
use crate::version::GameVersion;

const MAX_FACTOR: f64 = 5.0;

#[derive(Args, Clone)]
#[command(next_help_heading = "Colour")]
pub(crate) struct ColorArgs {
    /// How to mix colours that a map lacks [default: diffusion, but ordered for a film]
    #[arg(long, value_name = "METHOD", ignore_case = true)]
    dither: Option<Dither>,
    /// 3 keeps to the shades that blocks can make [default: 4, but 3 for a build]
    #[arg(long, value_name = "3|4", value_parser = clap::value_parser!(u8).range(3..=4))]
    pub shades: Option<u8>,
    /// What to do with an image of another shape than the frame
    #[arg(long, value_name = "HOW", default_value = "crop", ignore_case = true)]
    fit: Fit,
    /// Brighten or darken: 1.2 or 120% is a fifth brighter
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = factor, allow_hyphen_values = true)]
    brightness: f32,
    /// More contrast above 1, less below
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = factor, allow_hyphen_values = true)]
    contrast: f32,
    /// Stronger colours above 1; 0 is grey
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = factor, allow_hyphen_values = true)]
    saturation: f32,
}

impl ColorArgs {
    pub fn framing(&self) -> Framing {
        let &Self { fit, brightness, contrast, saturation, .. } = self;
        Framing { fit, brightness, contrast, saturation }
    }

    /// The arguments are the defaults, for what was not given.
    pub fn quantizing(&self, version: GameVersion, dither: Dither, shades: u8) -> Quantizing {
        let (dither, shades) = (self.dither.unwrap_or(dither), self.shades.unwrap_or(shades));
        Quantizing { dither, shades, version }
    }
}

/// `1.2`, `120%` or `+20%`.
fn factor(text: &str) -> Result<f32> {
    let factor = match text.trim().strip_suffix('%') {
        Some(change) if change.starts_with(['+', '-']) => 1.0 + pose_text::number(change)? / 100.0,
        Some(share) => pose_text::number(share)? / 100.0,
        None => pose_text::number(text)?,
    };
    if !(0.0..=MAX_FACTOR).contains(&factor) {
        return Err(Error::usage(format!(
            "expected a factor from 0 to {MAX_FACTOR}, where 1 changes nothing, as in 1.2 or 120%"
        )));
    }
    Ok(factor as f32)
}

impl ValueEnum for Dither {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::None, Self::Diffusion, Self::Ordered, Self::Best]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::None => "none",
            Self::Diffusion => "diffusion",
            Self::Ordered => "ordered",
            Self::Best => "best",
        }))
    }
}

impl ValueEnum for Fit {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Crop, Self::Contain, Self::Stretch]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Crop => "crop",
            Self::Contain => "contain",
            Self::Stretch => "stretch",
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factor_may_be_a_percentage() {
        assert_eq!(["0,75", "75%", "-25%"].map(|text| factor(text).unwrap()), [0.75; 3]);
        assert!(["120", "-1", "nan", ""].iter().all(|text| factor(text).is_err()));
    }
}
