//! What to do about colours that the palette has nothing like: pastels, skies, and the strongest hues.
//!
//! Left to itself, a dither makes up their light from whatever helps, and pale blue comes out as
//! turquoise and lilac. So each is moved to what a calm [`Mixture`] of its own hue makes, and dithered
//! with that mixture's colours alone. Mixtures are worked out on first use, for a grid of colours.

use std::sync::OnceLock;

use glam::Vec3A;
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
    grid: Vec<OnceLock<Option<Box<Node>>>>,
}

struct Node {
    /// In sRGB.
    shift: Vec3A,
    mixture: Mixture,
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
        let mut shift = Vec3A::ZERO;
        let mut is_far = false;
        let mut chosen = MixtureId::NONE;
        let mut threshold = noise as usize % SPACING;
        for (at, weight) in corners(rgb).into_iter().filter(|&(_, weight)| weight > 0) {
            if let Some(node) = self.grid[at].get_or_init(|| self.node(at)) {
                is_far = true;
                shift += node.shift * weight as f32;
                if threshold < weight {
                    chosen = MixtureId(at as u16);
                }
            }
            threshold = threshold.wrapping_sub(weight);
        }
        if !is_far || self.own.contains(&rgb) {
            return (rgb, MixtureId::NONE);
        }
        let moved = Vec3A::from(rgb.map(f32::from)) + shift / SPACING as f32 + 0.5;
        (moved.to_array().map(|channel| channel as u8), chosen)
    }

    #[inline(always)]
    pub fn mixture(&self, id: MixtureId) -> Option<&Mixture> {
        Some(&self.grid.get(usize::from(id.0))?.get()?.as_ref()?.mixture)
    }

    #[cold]
    fn node(&self, at: usize) -> Option<Box<Node>> {
        let rgb = STRIDES.map(|stride| (at / stride % POINTS * SPACING) as u8);
        let wanted = color::to_oklab(color::to_linear(rgb));
        // The tint of a grey is not worth specks of colour.
        let is_grey = libm::hypotf(wanted.y, wanted.z) < NEAR && wanted.x > BLACK;
        if is_grey || self.paints.gap(wanted) < NEAR {
            return None;
        }
        let mixture = self.paints.mix(wanted)?;
        let [made, wanted] =
            [color::to_srgb(mixture.light), rgb].map(|rgb| Vec3A::from(rgb.map(f32::from)));
        let shift = made - wanted;
        (shift.abs().max_element() >= LEAST_SHIFT).then(|| Box::new(Node { shift, mixture }))
    }
}

impl MixtureId {
    pub const NONE: Self = Self(u16::MAX);
}

/// The tetrahedron of the grid that holds a colour, and its corners' weights. Greys have grey corners.
#[inline]
fn corners(rgb: [u8; 3]) -> [(usize, usize); 4] {
    let cell = rgb.map(|channel| (usize::from(channel) / SPACING).min(POINTS - 2));
    let [r, g, b] = [0, 1, 2].map(|axis| usize::from(rgb[axis]) - cell[axis] * SPACING);
    let (most, least) = (r.max(g).max(b), r.min(g).min(b));
    let middle = r + g + b - most - least;
    let longest = STRIDES[if r == most { 0 } else { 1 + usize::from(g != most) }];
    let shortest = STRIDES[if b == least { 2 } else { usize::from(g == least) }];
    let first = (cell[0] * POINTS + cell[1]) * POINTS + cell[2];
    let last = first + STRIDES.iter().sum::<usize>();
    [
        (first, SPACING - most),
        (first + longest, most - middle),
        (last - shortest, middle - least),
        (last, least),
    ]
}
