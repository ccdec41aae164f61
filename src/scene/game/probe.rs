//! Reads single cells of the scene, quickly when they lie close together.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::Scene;
use super::light::{self, Levels};
use super::notes::Place;
use super::recent::Recent;
use crate::geom::cell_index;
use crate::scene::bake::Block;
use crate::scene::volume::Section;

/// Positions are in the camera's frame, whose zero is the corner of the section `anchor`.
pub(crate) struct Probe<'a> {
    scene: &'a Scene,
    anchor: IVec3,
    sections: Recent<Held<'a>>,
}

#[derive(Clone, Copy)]
struct Held<'a> {
    section: &'a Section<Block>,
    cells: &'a [u16; 4096],
    place: Option<Place<'a>>,
    light: Option<&'a Levels>,
}

/// What one cell holds.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub block: &'a Block,
    /// As in [`Levels`].
    pub light: u8,
}

impl<'a> Probe<'a> {
    pub fn new(scene: &'a Scene, anchor: IVec3) -> Self {
        Self { scene, anchor, sections: Recent::new() }
    }

    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    #[inline]
    pub fn block(&mut self, at: IVec3) -> &'a Block {
        let held = self.held(at);
        held.section.block(held.cells[cell_index(at)])
    }

    /// How far a point is, on the level, from the nearest missing chunk next to that of `block`.
    pub fn distances_to_edge(&mut self, block: IVec3, points: [Vec3; 4]) -> Option<[f32; 4]> {
        let absent = self.place(block)?.absent_neighbours();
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
    pub(super) fn sample(&mut self, at: IVec3) -> Sample<'a> {
        let realm = self.scene.baker().realm();
        let held = self.held(at);
        let light = held
            .light
            .get_or_insert_with(|| held.place.map_or(light::in_the_open(realm), Place::light));
        Sample {
            block: held.section.block(held.cells[cell_index(at)]),
            light: light[cell_index(at)],
        }
    }

    #[inline]
    pub(super) fn place(&mut self, at: IVec3) -> Option<Place<'a>> {
        self.held(at).place
    }

    pub(super) fn in_world(&self, at: IVec3) -> IVec3 {
        self.anchor * 16 + at
    }

    #[inline(always)]
    fn held(&mut self, at: IVec3) -> &mut Held<'a> {
        let (scene, anchor) = (self.scene, self.anchor);
        self.sections.get(Recent::<()>::key_of(at), |position| {
            let section = scene.section(anchor + position);
            Held {
                section,
                cells: &section.grid().cells,
                place: Place::find(scene, anchor + position),
                light: None,
            }
        })
    }
}
