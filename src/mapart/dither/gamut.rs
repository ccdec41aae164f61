//! What to do about colours that the palette has nothing like: pastels, skies, and the strongest hues.
//!
//! Left to itself, a dither makes up their light from whatever helps, and pale blue comes out as
//! turquoise and lilac. So each is moved to what a calm [`Mixture`] of its own hue makes, and dithered
//! with that mixture's colours alone. Mixtures are worked out on first use, for a grid of colours.

use std::hint::select_unpredictable;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use glam::IVec3;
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
const LEAST_SHIFT: i32 = 4;

/// A lightness in Oklab. A darker grey is out of range.
const BLACK: f32 = 0.2;

pub(super) struct Gamut {
    paints: Paints,
    own: FxHashSet<[u8; 3]>,
    /// For each point of the grid. A shift is 0 until it is worked out, and set after its mixture.
    shifts: Vec<AtomicU64>,
    mixtures: Vec<OnceLock<Option<Box<Mixture>>>>,
}

/// How far a colour moves in sRGB, and then a 1 if it has a mixture. Each of the four takes 16 bits and has
/// [`BIAS`] added, so that whole shifts can be weighted and summed as one number.
type Shift = u64;

const BIAS: u64 = 256;
const NO_SHIFT: Shift = BIAS * 0x0001_0001_0001_0001;

/// A point of the grid.
#[derive(Clone, Copy)]
pub(super) struct MixtureId(u16);

impl Gamut {
    pub fn new(palette: &Palette) -> Self {
        Self {
            paints: Paints::new(palette),
            own: palette.0.iter().map(|entry| PIXEL_RGB[usize::from(entry.pixel)]).collect(),
            shifts: (0..POINTS.pow(3)).map(|_| AtomicU64::new(0)).collect(),
            mixtures: (0..POINTS.pow(3)).map(|_| OnceLock::new()).collect(),
        }
    }

    /// The colour to aim at. `noise` chooses among the mixtures around it, so that they blend.
    #[inline(always)]
    pub fn aim(&self, rgb: [u8; 3], noise: u32) -> ([u8; 3], MixtureId) {
        let corners = corners(rgb);
        let mut sum = 0;
        for (at, weight) in corners {
            // A branch here would go either way by chance.
            let at = select_unpredictable(weight > 0, at, 0);
            let known = self.shifts[at].load(Acquire);
            sum += weight as u64 * if known == 0 { self.work_out(at) } else { known };
        }
        if sum == SPACING as u64 * NO_SHIFT || self.own.contains(&rgb) {
            return (rgb, MixtureId::NONE);
        }
        let (mut chosen, mut threshold) = (0, noise as usize % SPACING);
        for (at, weight) in corners {
            chosen = select_unpredictable(threshold < weight, at, chosen);
            threshold = threshold.wrapping_sub(weight);
        }
        let moved = |channel: usize| {
            let shift =
                (u32::from((sum >> (16 * channel)) as u16) + SPACING as u32 / 2) / SPACING as u32;
            (i32::from(rgb[channel]) + shift as i32 - BIAS as i32).clamp(0, 255) as u8
        };
        ([moved(0), moved(1), moved(2)], MixtureId(chosen as u16))
    }

    #[inline(always)]
    pub fn mixture(&self, id: MixtureId) -> Option<&Mixture> {
        self.mixtures.get(usize::from(id.0))?.get()?.as_deref()
    }

    #[cold]
    fn work_out(&self, at: usize) -> Shift {
        let rgb = STRIDES.map(|stride| (at / stride % POINTS * SPACING) as u8);
        let mixture = self.mixtures[at].get_or_init(|| self.mixture_for(rgb).map(Box::new));
        let shift = mixture.as_ref().map_or(NO_SHIFT, |mixture| {
            let parts = (shift_by(mixture, rgb).extend(1) + BIAS as i32).to_array();
            parts.into_iter().rfold(0, |packed, part| packed << 16 | part as u64)
        });
        self.shifts[at].store(shift, Release);
        shift
    }

    fn mixture_for(&self, rgb: [u8; 3]) -> Option<Mixture> {
        let wanted = color::to_oklab(color::to_linear(rgb));
        // The tint of a grey is not worth specks of colour.
        let is_grey = libm::hypotf(wanted.y, wanted.z) < NEAR && wanted.x > BLACK;
        if is_grey || self.paints.gap(wanted) < NEAR {
            return None;
        }
        self.paints.mix(wanted).filter(|it| shift_by(it, rgb).abs().max_element() >= LEAST_SHIFT)
    }
}

/// From a colour to what its mixture makes.
fn shift_by(mixture: &Mixture, rgb: [u8; 3]) -> IVec3 {
    IVec3::from(color::to_srgb(mixture.light).map(i32::from)) - IVec3::from(rgb.map(i32::from))
}

impl MixtureId {
    pub const NONE: Self = Self(u16::MAX);
}

/// The tetrahedron of the grid that holds a colour, and its corners' weights. Greys have grey corners.
#[inline(always)]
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
