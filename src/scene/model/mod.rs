//! The game look's blocks: their baked models, and which of their faces a cell shows.

mod accessor;
mod block;
pub(super) mod derived;
mod fluid;
mod guests;
mod lottery;
mod mesh;
mod mipmap;
mod occupancy;
mod prop;
mod properties;
mod quad;
mod surface;
mod tint;

use std::sync::Arc;

use glam::IVec3;

pub(crate) use self::accessor::Accessor;
pub(crate) use self::block::Block;
pub(super) use self::block::ModelBaker;
use self::derived::{ColumnData, SectionRef};
pub(super) use self::guests::own_props;
pub(crate) use self::mesh::ClusterBoxes;
pub(super) use self::mesh::Mesh;
pub(crate) use self::mipmap::MipLevel;
pub(super) use self::mipmap::MipMap;
pub(super) use self::prop::{Billboard, LightSource, Lighting, Prop, PropSource};
pub(crate) use self::prop::{Guest, Onlooker};
pub(crate) use self::properties::FluidKind;
pub(super) use self::properties::name_fits;
pub(crate) use self::quad::{BakedQuad, QuadGeometry};
pub(crate) use self::surface::{Owner, Surface};
pub(crate) use self::tint::Tint;
pub(super) use self::tint::Tints;
pub(super) use super::voxel::grid::Rows;
use super::voxel::grid::{self, Grid};
use super::voxel::{BlockSet, Column, Section, Window};
use crate::block::BlockState;
use crate::cache::{Findings, Log};
use crate::pack::Assets;
pub(crate) use crate::pack::{Ambience, DimensionType};
use crate::world::Chunk;

/// A model must reach this far into a cell to count as being there.
const LEAST_REACH: f32 = 0.001;

/// What a frame of the game look sees.
pub(crate) type ModelWindow<'a> = Window<'a, Models>;

pub(crate) struct Models {
    baker: Arc<ModelBaker>,
    props: Option<Box<dyn PropSource>>,
    ambience: Ambience,
}

impl Models {
    pub fn new(assets: Arc<Assets>, ambience: Ambience) -> Self {
        Self { baker: ModelBaker::new(assets).into(), props: None, ambience }
    }

    /// `source` is given the baker, so that props and blocks share their textures.
    pub(super) fn with_props<S: PropSource + 'static>(
        self,
        source: impl FnOnce(Arc<ModelBaker>) -> S,
    ) -> Self {
        Self { props: Some(Box::new(source(self.baker.clone()))), ..self }
    }

    pub fn dimension_type(&self) -> DimensionType {
        self.ambience.kind
    }

    pub fn ambience(&self) -> &Ambience {
        &self.ambience
    }

    pub(super) fn assets(&self) -> &Assets {
        self.baker.assets()
    }
}

impl BlockSet for Models {
    type Block = Block;
    type Derived = ColumnData;

    fn bake(&self, state: BlockState, log: &Log) -> Block {
        self.baker.block(state, log)
    }

    fn occupies(block: &Block) -> bool {
        block.has_model() || block.fluid.is_some()
    }

    fn blank_derived(chunk: &Chunk) -> (ColumnData, usize) {
        ColumnData::blank(chunk)
    }

    #[inline]
    fn stops<'a>(
        window: &'a ModelWindow<'a>,
        column: &'a Column<Self>,
        position: IVec3,
    ) -> (&'a Grid, &'a Findings) {
        let blocks = || window.volume().section(column, position.y);
        match SectionRef::in_column(window, window.log(), column, position) {
            // Only beams reach the window's rim, where the neighbours that this needs are out of sight.
            Some(section) if window.surrounds(column.chunk.pos()) => {
                let loaded = occupancy::of(section);
                let own = loaded.value.as_deref().map(|occupancy| &*occupancy.grid);
                (own.unwrap_or_else(|| blocks().value.grid()), &loaded.findings)
            }
            _ => (blocks().value.grid(), &blocks().findings),
        }
    }
}

/// The steps to a cell and the 26 around it, x changing fastest and y slowest.
pub(super) fn steps_around() -> impl Iterator<Item = IVec3> {
    (0..27).map(|at| IVec3::new(at % 3, at / 9, at / 3 % 3) - 1)
}

/// The reverse of [`crate::geom::cell_index`].
pub(super) fn cell_position(index: usize) -> IVec3 {
    IVec3::new(index as i32 & 15, index as i32 >> 8, index as i32 >> 4 & 15)
}

/// The cells of a section whose blocks pass a test.
pub(super) fn rows_where(section: &Section<Block>, test: impl Fn(&Block) -> bool) -> Rows {
    let passes: Vec<bool> = section.palette().map(test).collect();
    grid::rows_of(&section.grid().cells, &passes)
}
