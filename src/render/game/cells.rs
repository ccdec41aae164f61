//! The faces of the cells that a tile's rays have reached, ready to be struck.

use std::ops::Range;

use glam::IVec3;

use super::Frame;
use super::lens::Viewer;
use super::paint::Paint;
use crate::scene::bake::Level;
use crate::scene::game::{Probe, Scene, Surface};

const SLOTS: usize = 256;

/// When this many faces are held, they are all forgotten.
const MAX_TARGETS: usize = 2048;

pub(super) struct Target<'a> {
    pub surface: Surface<'a>,
    /// The texture at the sharpness that suits its distance and slant.
    pub level: &'a Level,
    /// Whether what lies behind shows through some of its texels in part.
    pub is_blended: bool,
    /// The axis across which it lies in a wall of the cell, if it does.
    pub wall: Option<u8>,
    /// Made on the first hit.
    pub paint: Option<Paint>,
}

pub(super) struct Cells<'a> {
    pub probe: Probe<'a>,
    frame: &'a Frame,
    viewer: Viewer,
    pub targets: Vec<Target<'a>>,
    slots: [(IVec3, [u32; 2]); SLOTS],
}

impl<'a> Cells<'a> {
    const NOTHING: [(IVec3, [u32; 2]); SLOTS] = [(IVec3::MIN, [0; 2]); SLOTS];

    pub fn new(scene: &'a Scene, frame: &'a Frame, viewer: Viewer) -> Self {
        let probe = Probe::new(scene, frame.anchor);
        Self { probe, frame, viewer, targets: Vec::with_capacity(128), slots: Self::NOTHING }
    }

    /// Where a cell's faces lie in `targets`: first the solid ones in their model's order, then the
    /// blended ones from near to far.
    #[inline(always)]
    pub fn faces_in(&mut self, cell: IVec3) -> Range<usize> {
        let slot = (cell.x & 7 | (cell.y & 3) << 3 | (cell.z & 7) << 5) as usize;
        if self.slots[slot].0 != cell {
            self.slots[slot] = (cell, self.gather(cell));
        }
        let [first, end] = self.slots[slot].1;
        first as usize..end as usize
    }

    #[inline(never)]
    fn gather(&mut self, cell: IVec3) -> [u32; 2] {
        if self.targets.len() > MAX_TARGETS {
            self.targets.clear();
            self.slots = Self::NOTHING;
        }
        let (first, viewer) = (self.targets.len(), self.viewer);
        let is_facing = |normal, point| viewer.toward(point).dot(normal) < 0.0;
        self.probe.surfaces(cell, is_facing, |surface| {
            self.targets.push(Target::new(surface, cell, self.frame))
        });

        let added = &mut self.targets[first..];
        if added.len() > 1 && added.iter().any(|target| target.is_blended) {
            let order =
                |target: &Target<'_>| match (target.is_blended, target.surface.patch.center()) {
                    (false, _) => f32::MIN,
                    (true, center) => self.frame.lens.distance_to(center),
                };
            added.sort_by(|a, b| order(a).total_cmp(&order(b)));
        }
        [first as u32, self.targets.len() as u32]
    }
}

impl<'a> Target<'a> {
    #[inline]
    fn new(surface: Surface<'a>, cell: IVec3, frame: &Frame) -> Self {
        let sight = frame.lens.viewer().toward(surface.patch.center());
        let distance = sight.length();
        let slant = (sight.dot(surface.patch.normal).abs() / distance).max(0.02);
        // A slanted face shrinks one way only. Blurring for all of that, as the game does, would
        // smear the ground; blurring for half of it would leave the ground shimmering.
        let area = frame.lens.footprint(distance).powi(2) / (slant * slant.sqrt());
        let level = surface.coat.sprite.level(area * surface.coat.density);
        let is_in_wall = surface.coat.is_flush && surface.home == cell && !surface.block.overhangs;
        Self {
            surface,
            wall: is_in_wall.then(|| surface.patch.side.normal().abs().max_position() as u8),
            level,
            is_blended: level.is_translucent && !surface.coat.is_opaque,
            paint: None,
        }
    }
}
