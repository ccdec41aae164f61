//! Stops diffused errors from crawling over the parts of a film that stand still.

use image::RgbaImage;

use crate::map_color::MapImage;

/// The frame before, in full colour and as it was dithered.
#[derive(Default)]
pub(crate) struct TemporalHold(Option<(RgbaImage, MapImage)>);

impl TemporalHold {
    /// Gives each pixel whose colour has not changed the map colour that it had before.
    pub fn hold(&mut self, source: RgbaImage, mut dithered: MapImage) -> MapImage {
        if let Some((old_source, old)) = &self.0 {
            let colors = source.pixels().zip(old_source.pixels());
            for ((pixel, &old), (now, before)) in
                dithered.pixels.iter_mut().zip(&old.pixels).zip(colors)
            {
                if now == before {
                    *pixel = old;
                }
            }
        }
        self.0 = Some((source, dithered.clone()));
        dithered
    }
}
