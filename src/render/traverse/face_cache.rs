//! The faces and props of the cells that a patch's rays have reached, ready to be intersected.

use std::ops::Range;

use glam::{Affine3A, IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::render::camera::{Lens, Viewer};
use crate::scene::model::{Accessor, BakedQuad, Guest, MipLevel, ModelWindow, Owner, Surface};

const SLOTS: usize = 512;

/// A cell's slot is its position times these. Neighbours never share one, nor do the cells of a long run,
/// which a low view over a herd crosses again with every packet.
const SLOT_STEPS: IVec3 = IVec3::new(1, 101, 23);

/// When this many faces are held, they are all forgotten.
const MAX_FACES: usize = 2048;

/// The least cosine that a face's slant counts as. Tuned by eye.
const STEEPEST_SLANT: f32 = 0.02;

/// A prop that is squashed more than this counts as flat.
const MAX_STRETCH: Vec3 = Vec3::splat(1e4);

pub(in crate::render) struct CachedFace<'a, Memory> {
    pub surface: Surface<'a>,
    /// The texture at the sharpness that suits its distance and slant.
    pub level: &'a MipLevel,
    /// Whether what lies behind shows through some of its texels in part.
    pub is_blended: bool,
    /// The axis across which it lies in a wall of the cell, if it does.
    pub(super) wall: Option<u8>,
    /// Whether other cells may hold it too.
    pub(super) is_shared: bool,
    /// The visitor's own.
    pub memory: Memory,
}

/// Where a cell's faces and props lie in the cache.
#[derive(Clone, Copy, Default)]
pub(super) struct CellContents {
    /// The start, the start of those that wait for the props, and the end.
    faces: [u32; 3],
    guests: [u32; 2],
}

/// A prop in one cell.
pub(super) struct CachedGuest<'a> {
    pub guest: Guest<'a>,
    /// Its place in `placed`, once a ray has come near.
    pub placed: Option<u32>,
    /// It grows along the rays.
    remoteness: f32,
}

/// A prop that a ray has come near, in any of its cells.
pub(super) struct Placed<'a> {
    pub guest: Guest<'a>,
    pub placement: Affine3A,
    /// The number of the last packet or tile that met it, or 0.
    pub met_by: u32,
    /// None if it is flat.
    pub inverse: Option<Affine3A>,
    /// The viewer in the mesh's space, unless that is flat or mirrored.
    own_viewer: Option<Viewer>,
    /// What a pixel covers of it, in that space.
    pixel_area: f32,
    /// Where its own start in `clusters`.
    first_cluster: usize,
}

pub(super) struct FaceCache<'a, Memory> {
    pub accessor: Accessor<'a>,
    /// The picture's, which sets the textures' sharpness whichever way the rays go.
    lens: &'a Lens,
    viewer: Viewer,
    pub faces: Vec<CachedFace<'a, Memory>>,
    pub guests: Vec<CachedGuest<'a>>,
    pub placed: Vec<Placed<'a>>,
    /// By the prop's address.
    placed_numbers: FxHashMap<usize, u32>,
    /// Where each one's faces lie, once a ray has entered it.
    clusters: Vec<Option<[u32; 2]>>,
    slots: [(IVec3, CellContents); SLOTS],
}

impl<'a> Placed<'a> {
    fn new(guest: Guest<'a>, lens: &Lens, viewer: Viewer, first_cluster: usize) -> Self {
        let placement = guest.placement(&lens.onlooker);
        let is_sound =
            |inverse: &Affine3A| (inverse.matrix3.abs() * Vec3::ONE).cmplt(MAX_STRETCH).all();
        let inverse = Some(placement.inverse()).filter(is_sound);
        let is_mirrored = placement.matrix3.determinant() < 0.0;
        let own_viewer = inverse.filter(|_| !is_mirrored).map(|inverse| match viewer {
            Viewer::At(eye) => Viewer::At(inverse.transform_point3(eye)),
            Viewer::Along(direction) => Viewer::Along(inverse.transform_vector3(direction)),
        });
        let [low, high] = guest.bounds;
        let nearest = lens.distance_to(lens.eye.origin.max(low).min(high));
        let pixel_area = lens.footprint(nearest).powi(2) / guest.prop.area_scale();
        Self { guest, placement, met_by: 0, inverse, own_viewer, pixel_area, first_cluster }
    }

    /// Half of its faces look away, which is quicker to tell before they are moved.
    #[inline(always)]
    pub fn may_show(&self, quad: &BakedQuad) -> bool {
        self.own_viewer.is_none_or(|it| it.is_facing()(quad.geometry.normal, quad.geometry.corner))
    }

    /// A face of one of its clusters in its place, unless it looks away.
    #[inline(always)]
    pub fn face<Memory: Default>(
        &self,
        quad: &'a BakedQuad,
        viewer: Viewer,
        tick: u32,
    ) -> Option<CachedFace<'a, Memory>> {
        let surface = self.guest.surface(quad, &self.placement, viewer.is_facing())?;
        Some(CachedFace::solid(surface, self.pixel_area, tick))
    }
}

impl CellContents {
    /// The solid faces in their model's order. In a cell without props, the blended ones follow.
    #[inline(always)]
    pub fn first(&self) -> Range<usize> {
        self.faces[0] as usize..self.faces[1] as usize
    }

    /// From near to far.
    #[inline(always)]
    pub fn guests(&self) -> Range<usize> {
        self.guests[0] as usize..self.guests[1] as usize
    }

    /// From near to far. They are met last, so that whatever is solid hides them.
    #[inline(always)]
    pub fn blended(&self) -> Range<usize> {
        self.faces[1] as usize..self.faces[2] as usize
    }
}

impl<'a, Memory: Default> FaceCache<'a, Memory> {
    const NOTHING: [(IVec3, CellContents); SLOTS] =
        [(IVec3::MIN, CellContents { faces: [0; 3], guests: [0; 2] }); SLOTS];

    pub fn new(window: &'a ModelWindow<'a>, lens: &'a Lens, viewer: Viewer) -> Self {
        Self {
            accessor: Accessor::new(window, lens.eye.anchor),
            lens,
            viewer,
            // Faces are slow to move.
            faces: Vec::with_capacity(MAX_FACES + MAX_FACES / 8),
            guests: Vec::new(),
            placed: Vec::new(),
            placed_numbers: FxHashMap::default(),
            clusters: Vec::new(),
            slots: Self::NOTHING,
        }
    }

    /// It holds until the next call.
    #[inline(always)]
    pub fn contents(&mut self, cell: IVec3) -> CellContents {
        let slot = cell.dot(SLOT_STEPS) as usize % SLOTS;
        if self.slots[slot].0 != cell {
            self.slots[slot] = (cell, self.gather(cell));
        }
        self.slots[slot].1
    }

    /// The place in `placed` of one of `guests`.
    #[inline(always)]
    pub fn place(&mut self, guest: usize) -> usize {
        self.guests[guest].placed.unwrap_or_else(|| self.find_placed(guest)) as usize
    }

    #[inline(always)]
    pub fn faces_of_cluster(&mut self, placed: usize, cluster: usize) -> Range<usize> {
        let known = self.clusters[self.placed[placed].first_cluster + cluster];
        let [first, end] = known.unwrap_or_else(|| self.gather_cluster(placed, cluster));
        first as usize..end as usize
    }

    #[inline(never)]
    fn gather(&mut self, cell: IVec3) -> CellContents {
        if self.faces.len().max(self.guests.len() / 8) > MAX_FACES {
            self.forget();
        }
        let (first, first_guest) = (self.faces.len(), self.guests.len());
        let Self { viewer, lens, .. } = *self;
        self.accessor.surfaces(cell, viewer.is_facing(), |surface| {
            self.faces.push(CachedFace::new(surface, cell, lens))
        });
        if let Some(guests) = self.accessor.guests(cell) {
            for guest in guests {
                if guest.is_shown_to(&lens.onlooker) {
                    self.add_guest(guest, cell);
                }
            }
        }

        let added = &mut self.faces[first..];
        if added.len() > 1 && added.iter().any(|face| face.is_blended) {
            let order = |face: &CachedFace<'_, Memory>| {
                if face.is_blended {
                    lens.distance_to(face.surface.geometry.center())
                } else {
                    f32::MIN
                }
            };
            added.sort_by(|a, b| order(a).total_cmp(&order(b)));
        }
        let guests = &mut self.guests[first_guest..];
        guests.sort_unstable_by(|a, b| a.remoteness.total_cmp(&b.remoteness));
        let before_guests = if guests.is_empty() {
            added.len()
        } else {
            added.partition_point(|it| !it.is_blended)
        };
        CellContents {
            faces: [first, first + before_guests, self.faces.len()].map(|at| at as u32),
            guests: [first_guest, self.guests.len()].map(|at| at as u32),
        }
    }

    fn add_guest(&mut self, guest: Guest<'a>, cell: IVec3) {
        self.accessor.window().log().add(&guest.prop.when_seen);
        let mesh = guest.mesh;
        if !mesh.loose().is_empty() {
            let placement = guest.placement(&self.lens.onlooker);
            let surfaces = mesh.loose().iter();
            let surfaces =
                surfaces.filter_map(|it| guest.surface(it, &placement, self.viewer.is_facing()));
            let in_cell = surfaces.filter(|surface| surface.geometry.reaches(cell));
            self.faces.extend(in_cell.map(|surface| CachedFace::new(surface, cell, self.lens)));
        }
        if mesh.cluster_count() > 0 {
            let middle = guest.bounds[0].midpoint(guest.bounds[1]);
            let remoteness = self.viewer.toward(middle).dot(middle - self.lens.eye.origin);
            self.guests.push(CachedGuest { guest, placed: None, remoteness });
        }
    }

    #[inline(never)]
    fn find_placed(&mut self, index: usize) -> u32 {
        let guest = self.guests[index].guest;
        let address = std::ptr::from_ref(guest.prop).addr();
        let number = self.placed_numbers.entry(address).or_insert_with(|| {
            self.placed.push(Placed::new(guest, self.lens, self.viewer, self.clusters.len()));
            self.clusters.resize(self.clusters.len() + guest.mesh.cluster_count(), None);
            self.placed.len() as u32 - 1
        });
        *self.guests[index].placed.insert(*number)
    }

    #[inline(never)]
    fn gather_cluster(&mut self, placed: usize, cluster: usize) -> [u32; 2] {
        let placed = &self.placed[placed];
        let first = self.faces.len();
        let quads = placed.guest.mesh.cluster(cluster).iter().filter(|quad| placed.may_show(quad));
        self.faces.extend(quads.filter_map(|quad| placed.face(quad, self.viewer, self.lens.tick)));
        *self.clusters[placed.first_cluster + cluster]
            .insert([first as u32, self.faces.len() as u32])
    }

    fn forget(&mut self) {
        self.faces.clear();
        self.guests.clear();
        self.placed.clear();
        self.placed_numbers.clear();
        self.clusters.clear();
        self.slots = Self::NOTHING;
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
        let level = surface.material.mipmap.at(lens.tick).level(area * surface.density());
        let is_inside = surface.home == cell
            && matches!(surface.owner, Owner::Block(block) | Owner::Fluid(block) if !block.overhangs);
        let is_in_wall = is_inside && surface.material.is_flush;
        Self {
            surface,
            wall: is_in_wall.then(|| surface.geometry.side.normal().abs().max_position() as u8),
            is_shared: !is_inside,
            level,
            is_blended: level.is_translucent && !surface.material.is_opaque,
            memory: Memory::default(),
        }
    }

    /// Its holes stay sharp at any distance, as an entity's do in the game, so it never needs sorting.
    #[inline]
    fn solid(surface: Surface<'a>, pixel_area: f32, tick: u32) -> Self {
        let material = surface.material;
        let level = material.mipmap.at(tick).level(if material.is_opaque {
            pixel_area * material.density
        } else {
            0.0
        });
        Self {
            surface,
            wall: None,
            is_shared: false,
            level,
            is_blended: false,
            memory: Memory::default(),
        }
    }
}
