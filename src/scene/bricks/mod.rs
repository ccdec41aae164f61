//! The blocks and props around one frame's eye, laid out for rays that go every way.
//!
//! The packet tracer gathers a cell's faces anew for each tile, and only those that its camera can see. A path
//! tracer comes to a cell thousands of times and from all sides, so each section is made once into a [`Brick`].
//! Positions are in the camera's frame.

mod brick;
mod build;
mod finish;
mod gaps;
mod lamps;
mod material;
mod skyline;
mod table;

use glam::IVec3;

pub(crate) use self::brick::{Brick, Content, Facet, QuadPack};
pub(crate) use self::finish::Finish;
pub(crate) use self::gaps::{Cell, GAP_BITS, WIDE_OPEN};
pub(crate) use self::lamps::{Lamp, Shape};
use self::material::Materials;
pub(crate) use self::material::{LAMP_RADIANCE, Opacity, Texel};
pub(crate) use self::skyline::Leaps;
use self::skyline::Skyline;
pub(crate) use self::table::SectionTable;
use super::model::{Accessor, ModelWindow, Onlooker};

/// Each part is made by the first ray to need it, and is the same whichever ray that is.
pub(crate) struct Bricks<'a> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    onlooker: Onlooker,
    materials: Materials<'a>,
    bricks: SectionTable<'a, Option<Box<Brick<'a>>>>,
    lamps: SectionTable<'a, Box<[Lamp]>>,
    skyline: Skyline<'a>,
    empty: Box<Brick<'a>>,
}

impl<'a> Bricks<'a> {
    /// The frame's zero is the corner of the section `anchor`. Animated textures have run for `tick`.
    pub fn new(window: &'a ModelWindow<'a>, anchor: IVec3, onlooker: Onlooker, tick: u32) -> Self {
        Self {
            window,
            anchor,
            onlooker,
            materials: Materials::new(window, tick),
            bricks: SectionTable::new(window, anchor),
            lamps: SectionTable::new(window, anchor),
            skyline: Skyline::new(window, anchor),
            empty: Brick::empty(),
        }
    }

    pub fn accessor(&self) -> Accessor<'a> {
        Accessor::new(self.window, self.anchor)
    }

    /// A table over the same sections.
    pub fn table<T>(&self) -> SectionTable<'a, T> {
        SectionTable::new(self.window, self.anchor)
    }

    pub fn brick(&self, section: IVec3) -> &Brick<'a> {
        let brick = self.bricks.get(section, || build::brick(self, section));
        brick.and_then(Option::as_deref).unwrap_or(&self.empty)
    }

    pub fn empty(&self) -> &Brick<'a> {
        &self.empty
    }

    pub fn leaps(&self, section: IVec3) -> Leaps {
        self.skyline.leaps(section)
    }

    pub fn lamps(&self, section: IVec3) -> &[Lamp] {
        self.lamps.get(section, || lamps::of_section(self, section)).map_or(&[], Box::as_ref)
    }
}
