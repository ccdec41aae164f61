//! What to do about colours that the palette has nothing like: pastels, skies, and the strongest hues.
//!
//! Left to itself, a dither makes up their light from whatever helps, and pale blue comes out as
//! turquoise and lilac. So each is moved to what a calm [`Mixture`] of its own hue makes, and dithered
//! with that mixture's colours alone. Mixtures are worked out on first use, for a grid of colours.

use std::hint::select_unpredictable;
use std::sync::OnceLock;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::mixture::{Mixture, Paints};
use super::palette::Palette;
use crate::color;
use crate::map_color::PIXEL_RGB;

const SPACING: usize = 15;
const POINTS: usize = 255 / SPACING + 1;
const STRIDES: [usize; 3] = [POINTS * POINTS, POINTS, 1];

/// With a palette colour this near in Oklab, any dither does well enough by itself.
const NEAR: f32 = 0.035;

/// So it does if a calm mixture comes this near in every channel of sRGB.
const LEAST_SHIFT: f32 = 4.0;

/// A lightness in Oklab. A darker grey is out of range.
const BLACK: f32 = 0.2;

pub(super) struct Gamut {
    paints: Paints,
    own: FxHashSet<[u8; 3]>,
    grid: Vec<OnceLock<Node>>,
}

#[derive(Default)]
struct Node {
    /// In sRGB, and then a 1. All zero without a mixture.
    shift: Vec4,
    mixture: Option<Box<Mixture>>,
}

/// A point of the grid.
#[derive(Clone, Copy)]
pub(super) struct MixtureId(u16);

impl Gamut {
    pub fn new(palette: &Palette) -> Self {
        Self {
            paints: Paints::new(palette),
            own: palette.0.iter().map(|entry| PIXEL_RGB[usize::from(entry.pixel)]).collect(),
            grid: (0..POINTS.pow(3)).map(|_| OnceLock::new()).collect(),
        }
    }

    /// The colour to aim at. `noise` chooses among the mixtures around it, so that they blend.
    #[inline]
    pub fn aim(&self, rgb: [u8; 3], noise: u32) -> ([u8; 3], MixtureId) {
        let mut shift = Vec4::ZERO;
        let mut chosen = 0;
        let mut threshold = noise as usize % SPACING;
        // Any branch here would go either way by chance.
        for (at, weight) in corners(rgb) {
            let at = select_unpredictable(weight > 0, at, 0);
            shift += self.grid[at].get_or_init(|| self.node(at).unwrap_or_default()).shift
                * f32::from(weight as u8);
            chosen = select_unpredictable(threshold < weight, at, chosen);
            threshold = threshold.wrapping_sub(weight);
        }
        if shift.w == 0.0 || self.own.contains(&rgb) {
            return (rgb, MixtureId::NONE);
        }
        let [r, g, b] = rgb.map(f32::from);
        let moved = Vec4::new(r, g, b, 0.0) + shift / SPACING as f32 + 0.5;
        ([moved.x as u8, moved.y as u8, moved.z as u8], MixtureId(chosen as u16))
    }

    #[inline(always)]
    pub fn mixture(&self, id: MixtureId) -> Option<&Mixture> {
        self.grid.get(usize::from(id.0))?.get()?.mixture.as_deref()
    }

    #[cold]
    fn node(&self, at: usize) -> Option<Node> {
        let rgb = STRIDES.map(|stride| (at / stride % POINTS * SPACING) as u8);
        let wanted = color::to_oklab(color::to_linear(rgb));
        // The tint of a grey is not worth specks of colour.
        let is_grey = libm::hypotf(wanted.y, wanted.z) < NEAR && wanted.x > BLACK;
        if is_grey || self.paints.gap(wanted) < NEAR {
            return None;
        }
        let mixture = self.paints.mix(wanted)?;
        let [made, wanted] =
            [color::to_srgb(mixture.light), rgb].map(|rgb| Vec3::from(rgb.map(f32::from)));
        let shift = made - wanted;
        (shift.abs().max_element() >= LEAST_SHIFT)
            .then(|| Node { shift: shift.extend(1.0), mixture: Some(Box::new(mixture)) })
    }
}

impl MixtureId {
    pub const NONE: Self = Self(u16::MAX);
}

/// The tetrahedron of the grid that holds a colour, and its corners' weights. Greys have grey corners.
#[inline]
fn corners(rgb: [u8; 3]) -> [(usize, usize); 4] {
    // Each byte's cell, and how far into it the byte lies.
    const PLACES: [[u8; 2]; 256] = {
        let (mut places, mut byte) = ([[(POINTS - 2) as u8, SPACING as u8]; 256], 0);
        while byte < 255 {
            places[byte] = [(byte / SPACING) as u8, (byte % SPACING) as u8];
            byte += 1;
        }
        places
    };
    let [cell, [r, g, b]] =
        [0, 1].map(|part| rgb.map(|byte| usize::from(PLACES[usize::from(byte)][part])));
    let (most, least) = (r.max(g).max(b), r.min(g).min(b));
    let middle = r + g + b - most - least;
    let [red, green, blue] = STRIDES;
    let longest =
        select_unpredictable(r == most, red, select_unpredictable(g == most, green, blue));
    let shortest =
        select_unpredictable(b == least, blue, select_unpredictable(g == least, green, red));
    let first = (cell[0] * POINTS + cell[1]) * POINTS + cell[2];
    let last = first + STRIDES.iter().sum::<usize>();
    [
        (first, SPACING - most),
        (first + longest, most - middle),
        (last - shortest, middle - least),
        (last, least),
    ]
}
