//! What a dither aims at: the picture in colours that the palette can mix, with its fills decided.

use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::gamut::{Gamut, MixtureId};
use super::likeness::Look;
use super::limits::Limits;
use super::mixture::Mixture;
use super::palette::{Candidate, LastUsed, Palette};
use super::{Dither, Mixing, fills, highlights, noise, opaque};
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::PIXEL_RGB;
use crate::picture::Evenness;

static GAMUT: LastUsed<Gamut> = LastUsed::new();

/// A colour that must move this far in some channel is well outside the palette's range.
const FAR_OUTSIDE: u8 = 10;

pub(in crate::mapart) struct Target {
    pub(super) image: RgbaImage,
    /// The map pixel of each pixel in a fill, and 0 for any other. Empty if there are no fills.
    pins: Vec<u8>,
    gamut: Arc<Gamut>,
    mixtures: Vec<MixtureId>,
}

impl Target {
    /// `evenness` may be empty.
    pub fn new(
        mut image: RgbaImage,
        evenness: &[Evenness],
        mixing: Mixing,
        palette: &Palette,
        limits: Option<&Limits>,
        cx: &Context,
    ) -> Result<Self> {
        let palette = limits.map_or_else(|| palette.clone(), |limits| limits.usable(palette));
        let has_pins = !evenness.is_empty() && (mixing.keeps_fills() || limits.is_some());
        let pins = match has_pins {
            true => fills::choose(&image, evenness, &palette, limits, !mixing.keeps_fills(), cx)?,
            false => Vec::new(),
        };
        highlights::fit(&mut image, &palette, cx)?;
        let gamut = GAMUT.get(&palette, Gamut::new);
        let mut mixtures = cancel::filled(MixtureId::NONE, image.len() / 4, cx)?;
        let width = image.width() as usize;
        let rows =
            image.as_chunks_mut::<4>().0.par_chunks_mut(width).zip(mixtures.par_chunks_mut(width));
        let alone = || StandIns::new(&palette, mixing);
        rows.enumerate().try_for_each_init(alone, |stand_ins, (y, (colors, mixtures))| {
            for (x, (rgba, mixture)) in colors.iter_mut().zip(mixtures).enumerate() {
                let aim = match (opaque(rgba), pins.get(y * width + x), &mut *stand_ins) {
                    (_, Some(&pin @ 1..), _) => PIXEL_RGB[usize::from(pin)],
                    (Some(rgb), _, Some(stand_ins)) => stand_ins.aim(rgb, &gamut),
                    (Some(rgb), _, None) => {
                        let aim;
                        (aim, *mixture) = gamut.aim(rgb, noise::scramble(x as u32, y as u32));
                        aim
                    }
                    (None, ..) => continue,
                };
                rgba[..3].copy_from_slice(&aim);
            }
            cx.check_cancelled()
        })?;
        Ok(Self { image, pins, gamut, mixtures })
    }

    /// The colours to keep to, for a pixel that the palette has nothing like.
    #[inline(always)]
    pub(super) fn mixture(&self, at: usize) -> Option<&Mixture> {
        self.gamut.mixture(self.mixtures[at])
    }

    /// The map pixel that a fill has decided on.
    #[inline(always)]
    pub(super) fn pin(&self, at: usize) -> Option<u8> {
        self.pins.get(at).copied().filter(|&pin| pin != 0)
    }

    pub(super) fn pins(&self) -> &[u8] {
        &self.pins
    }
}

/// For pixels that must stand alone: the colour of the same hue for one that is out of range.
struct StandIns {
    palette: Vec<([u8; 3], Look)>,
    known: FxHashMap<[u8; 3], [u8; 3]>,
}

impl StandIns {
    fn new(palette: &Palette, mixing: Mixing) -> Option<Self> {
        let entry =
            |entry: &Candidate| (PIXEL_RGB[usize::from(entry.pixel)], Look::of_pixel(entry.pixel));
        (mixing.method() == Dither::None).then(|| Self {
            palette: palette.0.iter().map(entry).collect(),
            known: FxHashMap::default(),
        })
    }

    fn aim(&mut self, rgb: [u8; 3], gamut: &Gamut) -> [u8; 3] {
        let (mixed, _) = gamut.aim(rgb, 0);
        if (0..3).all(|channel| mixed[channel].abs_diff(rgb[channel]) < FAR_OUTSIDE) {
            return rgb;
        }
        *self.known.entry(rgb).or_insert_with(|| {
            let wanted = Look::of(rgb);
            let costs = self.palette.iter().map(|&(rgb, look)| (wanted.cost_of(look), rgb));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(rgb, |(_, rgb)| rgb)
        })
    }
}
