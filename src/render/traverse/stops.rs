//! Where rays must stop, in the sections that they have been to.

use glam::IVec3;

use crate::render::cells::{Cells, Sections};
use crate::scene::model::ModelWindow;
use crate::scene::voxel::RecentSections;

pub(super) struct Stops<'a> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    recent: RecentSections<Cells<'a>>,
}

impl<'a> Stops<'a> {
    pub fn new(window: &'a ModelWindow<'a>, anchor: IVec3) -> Self {
        Self { window, anchor, recent: RecentSections::new() }
    }
}

impl<'a> Sections<'a> for Stops<'a> {
    #[inline(always)]
    fn cells(&mut self, key: i32) -> Cells<'a> {
        self.recent.get(key, |position| &self.window.stops_for_ray(self.anchor + position).cells)
    }
}
