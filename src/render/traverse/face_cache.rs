//! The faces of the cells that a tile's rays have reached, ready to be intersected.

use std::ops::Range;

use glam::IVec3;

use crate::render::camera::{Lens, Viewer};
use crate::scene::model::{Accessor, MipLevel, ModelWindow, Surface};

/// Cells are remembered by their place in a box of 8 x 4 x 8, so neighbours never share a slot.
const SLOTS: usize = 8 * 4 * 8;

/// When this many faces are held, they are all forgotten.
const MAX_FACES: usize = 2048;

/// The least cosine that a face's slant counts as. Tuned by eye.
const STEEPEST_SLANT: f32 = 0.02;

pub(in crate::render) struct CachedFace<'a, Memory> {
    pub surface: Surface<'a>,
    /// The texture at the sharpness that suits its distance and slant.
    pub level: &'a MipLevel,
    /// Whether what lies behind shows through some of its texels in part.
    pub is_blended: bool,
    /// The axis across which it lies in a wall of the cell, if it does.
    pub(super) wall: Option<u8>,
    /// The visitor's own.
    pub memory: Memory,
}

pub(super) struct FaceCache<'a, Memory> {
    pub accessor: Accessor<'a>,
    /// The picture's, which sets the textures' sharpness whichever way the rays go.
    lens: &'a Lens,
    viewer: Viewer,
    pub faces: Vec<CachedFace<'a, Memory>>,
    slots: [(IVec3, [u32; 2]); SLOTS],
}

impl<'a, Memory: Default> FaceCache<'a, Memory> {
    const NOTHING: [(IVec3, [u32; 2]); SLOTS] = [(IVec3::MIN, [0; 2]); SLOTS];

    pub fn new(window: &'a ModelWindow<'a>, lens: &'a Lens, viewer: Viewer) -> Self {
        let accessor = Accessor::new(window, lens.eye.anchor);
        Self { accessor, lens, viewer, faces: Vec::with_capacity(128), slots: Self::NOTHING }
    }

    /// Where a cell's faces lie in `faces`: first the solid ones in their model's order, then the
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
        if self.faces.len() > MAX_FACES {
            self.faces.clear();
            self.slots = Self::NOTHING;
        }
        let first = self.faces.len();
        let viewer = self.viewer;
        let is_facing = |normal, point| viewer.toward(point).dot(normal) < 0.0;
        self.accessor.surfaces(cell, is_facing, |surface| {
            self.faces.push(CachedFace::new(surface, cell, self.lens))
        });

        let added = &mut self.faces[first..];
        if added.len() > 1 && added.iter().any(|face| face.is_blended) {
            let order = |face: &CachedFace<'_, Memory>| {
                if face.is_blended {
                    self.lens.distance_to(face.surface.geometry.center())
                } else {
                    f32::MIN
                }
            };
            added.sort_by(|a, b| order(a).total_cmp(&order(b)));
        }
        [first as u32, self.faces.len() as u32]
    }
}

impl<'a, Memory: Default> CachedFace<'a, Memory> {
    #[inline]
    fn new(surface: Surface<'a>, cell: IVec3, lens: &Lens) -> Self {
        let sight = lens.viewer().toward(surface.geometry.center());
        let distance = sight.length();
        let slant = (sight.dot(surface.geometry.normal).abs() / distance).max(STEEPEST_SLANT);
        // A slanted face shrinks one way only. Blurring for all of that, as the game does, would
        // smear the ground; blurring for half of it would leave the ground shimmering.
        let area = lens.footprint(distance).powi(2) / (slant * slant.sqrt());
        let level = surface.material.mipmap.level(area * surface.material.density);
        let is_in_wall =
            surface.material.is_flush && surface.home == cell && !surface.block.overhangs;
        Self {
            surface,
            wall: is_in_wall.then(|| surface.geometry.side.normal().abs().max_position() as u8),
            level,
            is_blended: level.is_translucent && !surface.material.is_opaque,
            memory: Memory::default(),
        }
    }
}
