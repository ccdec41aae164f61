//! A value for each chunk or section of a window, made when it is first asked for. Positions are in the camera's
//! frame.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{IVec2, IVec3, Vec3Swizzles};

use crate::geom::ChunkPos;
use crate::scene::model::ModelWindow;

pub(super) struct ChunkTable<T> {
    /// The first of a square of `side` chunks.
    corner: IVec2,
    side: u32,
    values: Box<[OnceLock<T>]>,
}

pub(crate) struct SectionTable<'a, T> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    columns: ChunkTable<Column<T>>,
}

struct Column<T> {
    lowest: i32,
    sections: Box<[OnceLock<T>]>,
}

impl<T> ChunkTable<T> {
    pub fn new(window: &ModelWindow<'_>) -> Self {
        let radius = window.reach() / 16;
        let side = 2 * radius + 1;
        // The eye's chunk is the one after the anchor's.
        let corner = IVec2::splat(1 - radius as i32);
        Self { corner, side, values: (0..side * side).map(|_| OnceLock::new()).collect() }
    }

    /// None beyond the window's reach.
    #[inline(always)]
    pub fn get(&self, chunk: IVec2, make: impl FnOnce() -> T) -> Option<&T> {
        let at = (chunk - self.corner).as_uvec2();
        (at.max_element() < self.side)
            .then(|| self.values[(at.y * self.side + at.x) as usize].get_or_init(make))
    }
}

impl<'a, T> SectionTable<'a, T> {
    pub(super) fn new(window: &'a ModelWindow<'a>, anchor: IVec3) -> Self {
        Self { window, anchor, columns: ChunkTable::new(window) }
    }

    /// None beyond the window's reach, where no chunk is, and well above and below one.
    #[inline(always)]
    pub fn get(&self, section: IVec3, make: impl FnOnce() -> T) -> Option<&T> {
        let Column { lowest, sections } = self.columns.get(section.xz(), || {
            let heights = heights(self.window, self.anchor, section.xz());
            Column { lowest: heights.start, sections: heights.map(|_| OnceLock::new()).collect() }
        })?;
        Some(sections.get((section.y - lowest) as usize)?.get_or_init(make))
    }
}

/// The sections of a chunk that anything may reach into.
pub(super) fn heights(window: &ModelWindow<'_>, anchor: IVec3, chunk: IVec2) -> Range<i32> {
    let pos = ChunkPos { x: anchor.x + chunk.x, z: anchor.z + chunk.y };
    let range = window.column(pos, window.log()).map_or(0..0, |it| it.derived.section_range());
    range.start - anchor.y..range.end - anchor.y
}
