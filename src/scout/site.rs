//! The blocks around one place, for rays that ask only what they would meet.

use std::sync::OnceLock;

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use super::land::{Cell, Land, Matter};
use crate::error::{Error, Result};
use crate::geom::{ChunkPos, cell_index};
use crate::world::{Chunk, Paletted};

/// Far enough to leave one cell for the next, even at the world's edge.
const NUDGE: f64 = 1e-4;

/// What a ray ends on.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    Sky,
    /// Where the ground should go on but was never saved, at this distance.
    Rim(f64),
    Block {
        distance: f64,
        at: IVec3,
        cell: Cell,
        axis: usize,
    },
}

pub(super) struct Site<'a> {
    land: &'a Land<'a>,
    /// The least chunk of the square that is held, and its side.
    corner: IVec2,
    side: i32,
    columns: Vec<OnceLock<Option<Column>>>,
    /// Below this height an absent chunk is a hole in the picture. `None` where land floats in the void.
    ground_y: Option<f64>,
    failure: OnceLock<Error>,
}

struct Column {
    chunk: Chunk,
    lowest_section: i32,
    sections: Vec<OnceLock<Option<Paletted<Cell>>>>,
}

/// What a point lies in.
enum Space {
    Unsaved,
    /// A whole section of air.
    Empty,
    Cell(Cell),
}

impl<'a> Site<'a> {
    /// Chunks are read when a ray first enters them, up to `reach` blocks from the centre.
    pub fn new(land: &'a Land<'a>, center: DVec3, reach: f64, ground_y: Option<f64>) -> Self {
        let radius = (reach / 16.0).ceil() as i32;
        let side = 2 * radius + 1;
        Self {
            land,
            corner: (center.xz().floor().as_ivec2() >> 4_i32) - radius,
            side,
            columns: (0..side * side).map(|_| OnceLock::new()).collect(),
            ground_y,
            failure: OnceLock::new(),
        }
    }

    /// Fails if a chunk that a ray wanted could not be read.
    pub fn finish(self) -> Result<()> {
        self.failure.into_inner().map_or(self.land.cx.check_cancelled(), Err)
    }

    /// Whether a camera fits here, with no block against its lens.
    pub fn has_room(&self, eye: DVec3) -> bool {
        let is_open = |offset: DVec3| match self.space((eye + offset).floor().as_ivec3()) {
            Space::Unsaved => self.ground_y.is_none(),
            Space::Empty => true,
            Space::Cell(cell) => cell.matter.is_open(),
        };
        is_open(DVec3::ZERO)
            && DVec3::AXES.into_iter().all(|axis| is_open(axis * 0.6) && is_open(axis * -0.6))
    }

    /// `None` for air.
    pub fn block(&self, at: IVec3) -> Option<Cell> {
        match self.space(at) {
            Space::Cell(cell) if cell.matter != Matter::Air => Some(cell),
            _ => None,
        }
    }

    /// `direction` is a unit vector.
    pub fn cast(&self, origin: DVec3, direction: DVec3, reach: f64) -> Sight {
        let ahead = direction.cmpge(DVec3::ZERO);
        let pace = direction.abs().recip();
        let mut distance = 0.0;
        let mut axis = 1;
        let mut was_unsaved = false;
        while distance < reach {
            let point = origin + direction * distance;
            let at = point.floor().as_ivec3();
            let space = self.space(at);
            let side = match space {
                Space::Unsaved if self.ground_y.is_some_and(|y| point.y < y) => {
                    return Sight::Rim(distance);
                }
                Space::Unsaved | Space::Empty => 16,
                Space::Cell(cell) if cell.matter.is_open() => 1,
                // As a guess at its shape, it fills the lower half of its cell.
                Space::Cell(cell)
                    if cell.matter == Matter::Slender
                        && (point.y + direction.y / 2.0) - f64::from(at.y) > 0.5 =>
                {
                    1
                }
                Space::Cell(cell) if was_unsaved && cell.matter == Matter::Ground => {
                    return Sight::Rim(distance);
                }
                Space::Cell(cell) => return Sight::Block { distance, at, cell, axis },
            };
            was_unsaved = matches!(space, Space::Unsaved);
            let within = point - (at & !(side - 1)).as_dvec3();
            let exits = (DVec3::select(ahead, f64::from(side) - within, within) + NUDGE) * pace;
            axis = exits.min_position();
            distance += exits[axis];
        }
        Sight::Sky
    }

    fn space(&self, at: IVec3) -> Space {
        let slot = (at.xz() >> 4_i32) - self.corner;
        if slot.min_element() < 0 || slot.max_element() >= self.side {
            return Space::Empty;
        }
        let column = &self.columns[(slot.y * self.side + slot.x) as usize];
        let Some(column) = column.get_or_init(|| self.read(ChunkPos::of_block(at))) else {
            return Space::Unsaved;
        };
        let section_y = at.y >> 4;
        let section = usize::try_from(section_y - column.lowest_section)
            .ok()
            .and_then(|at| column.sections.get(at));
        match section
            .and_then(|it| it.get_or_init(|| self.land.section(&column.chunk, section_y)).as_ref())
        {
            Some(cells) => Space::Cell(*cells.get(cell_index(at))),
            None => Space::Empty,
        }
    }

    fn read(&self, pos: ChunkPos) -> Option<Column> {
        match self.land.terrain.finished_chunk(pos, self.land.cx) {
            Ok(chunk) => chunk.map(|chunk| Column {
                lowest_section: chunk.section_range().start,
                sections: chunk.section_range().map(|_| OnceLock::new()).collect(),
                chunk,
            }),
            Err(error) => {
                self.failure.get_or_init(|| error);
                None
            }
        }
    }
}
