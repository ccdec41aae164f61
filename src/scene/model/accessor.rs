//! Reads single cells of a window for one thread, quickly when they lie close together.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::derived::{LightLevels, SectionRef};
use super::{Block, ModelWindow, Models};
use crate::geom::cell_index;
use crate::scene::voxel::{RecentSections, Section, section_key};

/// Positions are in the camera's frame, whose zero is the corner of the section `anchor`.
pub(crate) struct Accessor<'a> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    sections: RecentSections<Held<'a>>,
}

/// A section that was read lately.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Held<'a> {
    blocks: &'a Section<Block>,
    cells: &'a [u16; 4096],
    pub section: Option<SectionRef<'a>>,
    /// Filled in by the first to need it.
    pub light: Option<&'a LightLevels>,
}

impl<'a> Held<'a> {
    #[inline(always)]
    pub fn block(&self, at: IVec3) -> &'a Block {
        self.blocks.block(self.cells[cell_index(at)])
    }
}

impl<'a> Accessor<'a> {
    pub fn new(window: &'a ModelWindow<'a>, anchor: IVec3) -> Self {
        Self { window, anchor, sections: RecentSections::new() }
    }

    pub fn window(&self) -> &'a ModelWindow<'a> {
        self.window
    }

    pub fn models(&self) -> &'a Models {
        self.window.volume().blocks()
    }

    #[inline]
    pub fn block(&mut self, at: IVec3) -> &'a Block {
        self.held(at).block(at)
    }

    /// How far a point is, on the level, from the nearest missing chunk next to that of `block`.
    pub fn distances_to_edge(&mut self, block: IVec3, points: [Vec3; 4]) -> Option<[f32; 4]> {
        let absent = self.section(block)?.absent_neighbours();
        let middle = ((block & !15) + 8).as_vec3();
        let distance = |point: Vec3| {
            let gaps = absent
                .iter()
                .map(|step| ((middle + step.as_vec3() * 16.0 - point).abs() - 8.0).max(Vec3::ZERO));
            gaps.map(|gap| gap.xz().length()).fold(f32::MAX, f32::min)
        };
        (!absent.is_empty()).then(|| points.map(distance))
    }

    #[inline]
    pub(in crate::scene) fn section(&mut self, at: IVec3) -> Option<SectionRef<'a>> {
        self.held(at).section
    }

    pub(in crate::scene) fn in_world(&self, at: IVec3) -> IVec3 {
        self.anchor * 16 + at
    }

    #[inline(always)]
    pub(in crate::scene) fn held(&mut self, at: IVec3) -> &mut Held<'a> {
        let Self { window, anchor, .. } = *self;
        self.sections.get(section_key(at), move |position| {
            let section = SectionRef::find(window, window.log(), anchor + position);
            let blocks =
                section.map_or_else(|| window.section(anchor + position), SectionRef::blocks);
            Held { blocks, cells: &blocks.grid().cells, section, light: None }
        })
    }
}
