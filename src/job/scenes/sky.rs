//! Keeps the panorama that last lit a photo.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::color::to_linear;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::job::files::{self, FileStamp};
use crate::job::settings::Sky;
use crate::message::message;
use crate::render::integrator::photo::{Backdrop, Panorama};
use crate::setting::Setting;

#[derive(Default)]
pub(super) struct KeptSky(Mutex<Option<Kept>>);

#[derive(Clone)]
struct Kept {
    stamp: FileStamp,
    size: (u32, u32),
    panorama: Arc<Panorama>,
}

impl KeptSky {
    pub fn backdrop(&self, sky: Option<&Sky>, cx: &Context) -> Result<Backdrop> {
        let path = match sky {
            None => return Ok(Backdrop::Natural),
            Some(Sky::Color(color)) => return Ok(Backdrop::Color(to_linear(*color))),
            Some(Sky::Panorama(path)) => path,
        };
        let Kept { size: (width, height), panorama, .. } =
            self.read(path, cx).map_err(|error| error.about(Setting::Sky))?;
        if width.abs_diff(2 * height) > width / 20 {
            cx.warn(format!(
                "{} is {width} x {height}, so it is stretched over the sky; a panorama is twice as \
                 wide as it is high",
                path.display()
            ));
        }
        Ok(Backdrop::Panorama(panorama))
    }

    fn read(&self, path: &Path, cx: &Context) -> Result<Kept> {
        if !path.is_file() {
            return Err(Error::failure(message![
                Setting::Sky,
                format!(" {} is neither a file nor a colour such as 87ceeb", path.display())
            ]));
        }
        let stamp = files::stamp(path)?;
        // Another is let go first, as each may take hundreds of megabytes.
        let mut last = self.0.lock();
        last.take_if(|kept| kept.stamp != stamp);
        if let Some(kept) = &*last {
            return Ok(kept.clone());
        }
        drop(last);
        let image = files::read_radiance(path, cx)?;
        let kept = Kept { stamp, size: image.dimensions(), panorama: Panorama::new(image).into() };
        *self.0.lock() = Some(kept.clone());
        Ok(kept)
    }
}
