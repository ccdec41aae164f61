//! The map pixels that a picture may use.

use std::sync::Arc;

use glam::Vec3;
use parking_lot::Mutex;

use super::Quantizing;
use crate::color;
use crate::map_color::{BaseColor, PIXEL_RGB, Shade};

/// Colours that stand alike in a staircase, and so are allowed or forbidden together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::mapart) struct Class {
    pub shade: Shade,
    pub footing: Footing,
}

impl Class {
    pub fn is_water(self) -> bool {
        matches!(self.footing, Footing::Depth { .. })
    }
}

/// What a colour needs beneath its visible block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::mapart) enum Footing {
    Nothing,
    Support,
    /// More water, since depth makes its shade.
    Depth {
        supported: bool,
    },
}

/// A set of classes, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mapart) struct Classes(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mapart) struct Candidate {
    pub pixel: u8,
    pub class: Class,
    /// Added to its squared distance, to make a scarce colour less attractive.
    pub price: i32,
}

/// Sorted by class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::mapart) struct Palette(pub Vec<Candidate>);

impl Palette {
    pub fn new(colors: impl Iterator<Item = (BaseColor, Footing)>, shades: &[Shade]) -> Self {
        let shaded = |(base, footing): (BaseColor, Footing)| {
            shades.iter().map(move |&shade| Candidate {
                pixel: base.shaded(shade),
                class: Class { shade, footing },
                price: 0,
            })
        };
        let mut entries: Vec<_> = colors.flat_map(shaded).collect();
        entries.sort_by_key(|entry| entry.class);
        Self(entries)
    }

    /// What a map file can hold.
    pub fn of_files(how: &Quantizing) -> Self {
        let colors = BaseColor::all_in(how.version).map(|base| (base, Footing::Nothing));
        Self::new(colors, &Shade::ALL[..usize::from(how.shades.clamp(3, 4))])
    }

    pub fn repriced(&self, price: impl Fn(i32) -> i32) -> Self {
        Self(self.0.iter().map(|&entry| Candidate { price: price(entry.price), ..entry }).collect())
    }

    /// Runs of at most `N` entries of one class: a vector's worth.
    pub fn groups<const N: usize>(&self) -> impl Iterator<Item = &[Candidate]> {
        self.0.chunk_by(|a, b| a.class == b.class).flat_map(|class| class.chunks(N))
    }
}

/// What was worked out for the last palette, so that each frame of a film need not do so again.
pub(super) struct LastUsed<T>(Mutex<Option<(Palette, Arc<T>)>>);

impl<T> LastUsed<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn get(&self, palette: &Palette, make: fn(&Palette) -> T) -> Arc<T> {
        let mut last = self.0.lock();
        last.take_if(|(own, _)| own != palette);
        last.get_or_insert_with(|| (palette.clone(), Arc::new(make(palette)))).1.clone()
    }
}

/// The linear light of a map pixel.
pub(in crate::mapart) fn light_of(pixel: u8) -> Vec3 {
    color::to_linear(PIXEL_RGB[usize::from(pixel)])
}

impl Classes {
    pub const ALL: Self = Self(u16::MAX);

    pub fn of(class: Class) -> Self {
        let footing = match class.footing {
            Footing::Nothing => 0,
            Footing::Support => 1,
            Footing::Depth { .. } => 2,
        };
        Self(1 << (class.shade as u8 * 4 + footing))
    }

    pub fn with_shade(self, shade: Shade) -> Self {
        Self(self.0 & 0xf << (shade as u8 * 4))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<Class> for Classes {
    fn from_iter<I: IntoIterator<Item = Class>>(classes: I) -> Self {
        Self(classes.into_iter().fold(0, |bits, class| bits | Self::of(class).0))
    }
}
