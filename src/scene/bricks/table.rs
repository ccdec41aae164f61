//! A value for each section of a window, made when it is first asked for.

use std::sync::OnceLock;

use glam::{IVec2, IVec3, Vec3Swizzles};

use crate::geom::ChunkPos;
use crate::scene::model::ModelWindow;

pub(crate) struct SectionTable<'a, T> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    /// The first chunk of a square of `side`, in the camera's frame.
    corner: IVec2,
    side: u32,
    columns: Box<[OnceLock<Column<T>>]>,
}

struct Column<T> {
    /// In the camera's frame.
    lowest: i32,
    sections: Box<[OnceLock<T>]>,
}

impl<'a, T> SectionTable<'a, T> {
    pub(super) fn new(window: &'a ModelWindow<'a>, anchor: IVec3) -> Self {
        let radius = window.reach() / 16;
        let side = 2 * radius + 1;
        Self {
            window,
            anchor,
            // The eye's chunk is the one after the anchor's.
            corner: IVec2::splat(1 - radius as i32),
            side,
            columns: (0..side * side).map(|_| OnceLock::new()).collect(),
        }
    }

    /// None beyond the window's reach, where no chunk is, and well above and below one.
    #[inline]
    pub fn get(&self, section: IVec3, make: impl FnOnce() -> T) -> Option<&T> {
        let at = (section.xz() - self.corner).as_uvec2();
        if at.max_element() >= self.side {
            return None;
        }
        let column = &self.columns[(at.y * self.side + at.x) as usize];
        let Column { lowest, sections } = column.get_or_init(|| self.column(section));
        Some(sections.get((section.y - lowest) as usize)?.get_or_init(make))
    }

    fn column(&self, section: IVec3) -> Column<T> {
        let IVec3 { x, z, .. } = self.anchor + section;
        let column = self.window.column(ChunkPos { x, z }, self.window.log());
        let range = column.map_or(0..0, |column| column.derived.section_range());
        Column {
            lowest: range.start - self.anchor.y,
            sections: range.map(|_| OnceLock::new()).collect(),
        }
    }
}
