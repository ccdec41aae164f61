//! Files of linear light.

use std::path::Path;

use image::{Rgb32FImage, Rgba32FImage};

use super::{draft, of_reading, open};
use crate::cancel::Cancellable;
use crate::context::Context;
use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::picture::radiance;

pub(crate) fn is_exr_name(path: &Path) -> bool {
    crate::fs::extension(path) == "exr"
}

pub(crate) fn read_radiance(path: &Path, cx: &Context) -> Result<Rgb32FImage> {
    of_reading(path, radiance::decode(open(path)?, cx), cx)
}

pub(crate) fn draft_exr(
    path: &Path,
    image: &Rgba32FImage,
    has_alpha: bool,
    cx: &Context,
) -> Result<Sealed> {
    draft(path, cx, |file| radiance::encode_exr(image, has_alpha, Cancellable::new(file, cx)))
}
