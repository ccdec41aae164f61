//! A still as linear light, for those who grade it themselves.

use super::render::RenderJob;
use super::settings::{Background, Colors, Look};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

/// These work on a picture that has been developed.
const OF_DEVELOPED: [Setting; 10] = [
    Setting::Caption,
    Setting::Overlay,
    Setting::Brightness,
    Setting::Contrast,
    Setting::Saturation,
    Setting::Style,
    Setting::Dither,
    Setting::DitherStrength,
    Setting::Shades,
    Setting::Fit,
];

/// Fails unless an `.exr` can hold all that the job asks for.
pub(super) fn check(job: &RenderJob, cx: &Context) -> Result<()> {
    let picture = &job.picture;
    if picture.look != Some(Look::Photo) {
        let cause = message![
            "an .exr holds light, which only ",
            Setting::Look,
            " photo traces; give that, or write a .png"
        ];
        return Err(Error::usage(cause));
    }
    let stray = match picture.given().into_iter().find(|it| OF_DEVELOPED.contains(it)) {
        Some(setting) => message![setting],
        None if job.zoom != 1 => message![Setting::Zoom],
        None if job.grid => message![Setting::Grid],
        None if picture.colors == Some(Colors::Map) => message![Setting::Colors, " map"],
        None if matches!(picture.background, Some(Background::Color(_))) => {
            message!["a colour as ", Setting::Background]
        }
        None => {
            if picture.exposure.is_some_and(|stops| stops != 0.0) {
                let cause = " changes nothing in an .exr, which holds the light before it";
                cx.note(message![Setting::Exposure, cause]);
            }
            return Ok(());
        }
    };
    let cause = " does not apply to the linear light in an .exr; leave it out, or write a .png";
    Err(Error::usage(message![stray, cause]))
}
