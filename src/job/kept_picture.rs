//! The image that was converted last, for a front end that converts it again at every change.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

use super::files::{self, FileStamp};
use crate::context::Context;
use crate::error::Result;
use crate::mapart::convert::{Framing, Original, Resizing};
use crate::picture::style::Styled;

/// 128 MB. A larger image is read anew each time.
const MAX_PIXELS: u64 = 1 << 25;

/// The result, the original beside it, and the whole picture under a crop box.
const SIZES_KEPT: NonZero<usize> = NonZero::new(3).unwrap();

#[derive(Default)]
pub(super) struct KeptPicture(Mutex<Option<Kept>>);

struct Kept {
    stamp: FileStamp,
    original: Arc<Original>,
    resized: LruCache<Resizing, Styled>,
}

impl KeptPicture {
    pub fn read(&self, path: &Path, cx: &Context) -> Result<Arc<Original>> {
        let stamp = files::stamp(path)?;
        if let Some(kept) = self.0.lock().as_ref().filter(|kept| kept.stamp == stamp) {
            return Ok(kept.original.clone());
        }
        let original = Arc::new(files::read_picture(path, cx)?);
        if original.size().as_u64vec2().element_product() <= MAX_PIXELS {
            let resized = LruCache::new(SIZES_KEPT);
            *self.0.lock() = Some(Kept { stamp, original: original.clone(), resized });
        }
        Ok(original)
    }

    /// `None` unless it is the picture that is kept.
    pub fn resized(
        &self,
        original: &Arc<Original>,
        framing: &Framing,
        cx: &Context,
    ) -> Result<Option<Styled>> {
        let key = framing.resizing();
        let is_it = |kept: &&mut Kept| Arc::ptr_eq(&kept.original, original);
        match self.0.lock().as_mut().filter(is_it).map(|kept| kept.resized.get(&key)) {
            None => return Ok(None),
            Some(Some(styled)) => return Ok(Some(styled.clone())),
            Some(None) => {}
        }
        let styled = framing.resize(Original::clone(original), cx)?;
        if let Some(kept) = self.0.lock().as_mut().filter(is_it) {
            kept.resized.put(key, styled.clone());
        }
        Ok(Some(styled))
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use crate::{Context, PictureSettings, Session, Style};

    #[test]
    fn a_kept_picture_gives_what_a_fresh_one_does() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        let keeping = Session::new().keeping_a_picture();
        let usual = || PictureSettings { size: Some([20, 20]), ..Default::default() };
        for width in [60, 90] {
            let ramp = |x, y| Rgba([x as u8 * 2, y as u8 * 4, 90, if x < 9 { 0 } else { 255 }]);
            RgbaImage::from_fn(width, 50, ramp).save(&path).unwrap();
            for settings in [
                usual(),
                PictureSettings { brightness: Some(1.4), ..usual() },
                PictureSettings { crop: Some([0, 0, 30, 30]), ..usual() },
                PictureSettings { style: Some(Style::Pixel), ..usual() },
                PictureSettings { background: "red".parse().ok(), ..usual() },
                usual(),
            ] {
                let [kept, fresh] = [&keeping, &Session::new()]
                    .map(|session| session.photograph(&path, &settings, &Context::new()).unwrap());
                assert_eq!((kept.to_rgba(), kept.info()), (fresh.to_rgba(), fresh.info()));
            }
        }
    }
}
