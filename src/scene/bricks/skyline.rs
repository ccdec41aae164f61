//! How far a ray may leap from a section that lies above the land.

use std::sync::OnceLock;

use glam::{IVec2, IVec3, Vec2Swizzles, Vec3Swizzles};

use super::gaps::GAP_BITS;
use super::table::ChunkTable;
use crate::scene::model::ModelWindow;

/// The longest leap, in sections.
const LONGEST: usize = 8;

/// For each octant, as in a [`Cell`](super::Cell): by how many sections an empty cube reaches beyond a section.
pub(crate) type Leaps = u32;

pub(super) struct Skyline<'a> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    columns: ChunkTable<Column>,
}

struct Column {
    /// The highest section that holds anything.
    top: i32,
    /// For each way that a ray can head on the level: the highest top of the ever larger squares of chunks ahead.
    ceilings: [OnceLock<[i32; LONGEST]>; 4],
}

impl<'a> Skyline<'a> {
    pub fn new(window: &'a ModelWindow<'a>, anchor: IVec3) -> Self {
        Self { window, anchor, columns: ChunkTable::new(window) }
    }

    pub fn leaps(&self, section: IVec3) -> Leaps {
        let Some(column) = self.column(section.xz()).filter(|it| it.top < section.y) else {
            return 0;
        };
        (0..8).rfold(0, |leaps, octant: i32| {
            let [x, falls, z] = [0, 1, 2].map(|axis| octant >> axis & 1);
            let heading = 1 - 2 * IVec2::new(x, z);
            let ceilings = column.ceilings[(2 * z + x) as usize]
                .get_or_init(|| self.ceilings(section.xz(), heading));
            let clear =
                (0..).zip(ceilings).take_while(|&(more, &top)| top < section.y - falls * more);
            leaps << GAP_BITS | (clear.count() as u32 - 1)
        })
    }

    fn ceilings(&self, chunk: IVec2, heading: IVec2) -> [i32; LONGEST] {
        let top = |step: IVec2| self.column(chunk + step * heading).map_or(i32::MIN, |it| it.top);
        let mut highest = i32::MIN;
        std::array::from_fn(|ring| {
            let steps = (0..=ring as i32).map(|along| IVec2::new(along, ring as i32));
            highest = steps.map(|step| top(step).max(top(step.yx()))).fold(highest, i32::max);
            highest
        })
    }

    fn column(&self, chunk: IVec2) -> Option<&Column> {
        self.columns.get(chunk, || {
            let in_world = |y| self.anchor + IVec3::new(chunk.x, y, chunk.y);
            let is_used = |&y: &i32| {
                !self.window.stops_for_ray(in_world(y)).is_clear(IVec3::ZERO, IVec3::splat(15))
            };
            let top = super::table::heights(self.window, self.anchor, chunk).rfind(is_used);
            Column { top: top.unwrap_or(i32::MIN), ceilings: Default::default() }
        })
    }
}
