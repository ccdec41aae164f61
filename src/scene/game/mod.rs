//! The world as the game look needs it: which faces a cell shows, and their light and tint.
//!
//! What is worked out for a section depends only on its own chunk and the eight around it, never
//! on what happens to be loaded, so a picture is the same in any order and at any thread count.

mod biomes;
mod firmament;
mod flood;
mod fluid;
mod light;
mod notes;
mod occupancy;
mod probe;
mod recent;
mod smooth;
mod surface;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use biomes::Air;
pub(crate) use firmament::{CLOUD_CELLS, Firmament, Glow, noise};
use glam::IVec3;
pub(super) use notes::ColumnNotes;
pub(crate) use occupancy::grid_of_section;
pub(crate) use probe::Probe;
pub(crate) use recent::{Recent, SECTION_KEY_BITS};
pub(crate) use smooth::CornerLight;
pub(crate) use surface::Surface;

use super::bake::{Bakery, Block};
use super::grid::{Grid, INDEX_MASK};
use super::volume::{Baker, Section, Volume};
use crate::block::BlockState;
use crate::pack::Assets;
use crate::world::DimensionId;

pub(crate) type Scene = Volume<GameBaker>;

/// What kind of sky and light a dimension has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Realm {
    Overworld,
    Nether,
    End,
}

pub(crate) struct GameBaker {
    bakery: Bakery,
    firmament: Arc<Firmament>,
    realm: Realm,
    missing: Mutex<BTreeSet<String>>,
}

impl GameBaker {
    /// A dimension that is not the game's own is lit like the overworld.
    pub fn new(assets: Arc<Assets>, dimension: &DimensionId) -> Self {
        let realm = match dimension {
            id if *id == DimensionId::nether() => Realm::Nether,
            id if *id == DimensionId::end() => Realm::End,
            _ => Realm::Overworld,
        };
        let firmament = Arc::new(Firmament::new(assets.clone()));
        Self { bakery: Bakery::new(assets), firmament, realm, missing: Mutex::default() }
    }

    pub fn firmament(&self) -> Arc<Firmament> {
        self.firmament.clone()
    }

    pub fn realm(&self) -> Realm {
        self.realm
    }

    /// The ids of the blocks that were drawn without a look.
    pub fn missing(&self) -> Vec<String> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Records that a ray has hit `block`.
    pub fn note_seen(&self, block: &Block) {
        if block.is_missing {
            let mut missing = self.missing.lock().unwrap_or_else(PoisonError::into_inner);
            if !missing.contains(block.state.name()) {
                missing.insert(block.state.name().to_owned());
            }
        }
    }
}

impl Baker for GameBaker {
    type Block = Block;

    fn bake(&self, state: BlockState) -> Block {
        self.bakery.block(state)
    }

    fn occupies(block: &Block) -> bool {
        block.has_model() || block.fluid.is_some()
    }

    #[inline]
    fn stops_in(scene: &Scene, section: IVec3) -> Option<&Grid> {
        occupancy::stops_in(scene, section)
    }
}

/// The steps to a cell and the 26 around it, x changing fastest and y slowest.
fn steps_around() -> impl Iterator<Item = IVec3> {
    (0..27).map(|at| IVec3::new(at % 3, at / 9, at / 3 % 3) - 1)
}

/// The reverse of [`crate::geom::cell_index`].
fn cell_position(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 15, index as i32 >> 8, index as i32 >> 4 & 15)
}

/// For each y and z of a section, a bit for each x.
type Rows = [[u16; 16]; 16];

/// The cells of a section whose blocks pass a test.
fn rows_where(section: &Section<Block>, test: impl Fn(&Block) -> bool) -> Rows {
    let passes: Vec<bool> = section.palette().map(test).collect();
    if passes.iter().all(|&other| other == passes[0]) {
        return [[if passes[0] { u16::MAX } else { 0 }; 16]; 16];
    }
    let mut rows = [[0; 16]; 16];
    for (row, cells) in
        rows.as_flattened_mut().iter_mut().zip(section.grid().cells.as_chunks::<16>().0)
    {
        let bit = |cell: u16| u16::from(passes[usize::from(cell & INDEX_MASK)]);
        *row = cells.iter().rfold(0, |row, &cell| row << 1 | bit(cell));
    }
    rows
}
