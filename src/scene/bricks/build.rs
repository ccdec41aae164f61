//! Makes a section's brick from the faces that the game look would draw there.

use std::sync::Arc;

use glam::{IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::brick::{Brick, Content, Facet, QuadPack};
use super::gaps::{self, Cell};
use super::material::{MaterialKey, Opacity, PbrMaterial, key_of};
use super::Bricks;
use crate::color;
use crate::geom::Face;
use crate::scene::model::{Accessor, Guest, Owner, Surface, Tint, cell_position};
use crate::scene::voxel::grid::is_occupied;

/// In one section. It takes some 5,000 animals.
const MAX_PACKS: usize = 1 << 17;

const HIDDEN: u32 = u32::MAX;

/// The content of every cube that shows no side.
const BURIED: usize = 0;

struct Builder<'b, 'a> {
    bricks: &'b Bricks<'a>,
    accessor: Accessor<'a>,
    contents: Vec<Content>,
    packs: Vec<QuadPack>,
    facets: Vec<Facet<'a>>,
    /// By the bits that [`describe`] gives for each of their faces.
    content_numbers: FxHashMap<Box<[u32]>, usize>,
    /// By material, and the bits of their shape and tint.
    facet_numbers: FxHashMap<(MaterialKey, [u32; 14]), u32>,
    materials: FxHashMap<MaterialKey, Arc<PbrMaterial<'a>>>,
    /// By the prop's address.
    placed: FxHashMap<usize, Vec<Surface<'a>>>,
    last_tint: Option<(Tint, IVec3, [u8; 3])>,
}

/// None if it is empty.
pub(super) fn brick<'a>(bricks: &Bricks<'a>, section: IVec3) -> Option<Box<Brick<'a>>> {
    let stops = bricks.window.stops_for_ray(bricks.anchor + section);
    if stops.is_clear(IVec3::ZERO, IVec3::splat(15)) {
        return None;
    }
    let mut builder = Builder::new(bricks);
    let mut brick = Brick::empty();
    let (mut surfaces, mut key) = (Vec::new(), Vec::new());
    for index in (0..4096).filter(|&index| is_occupied(stops.cells[index])) {
        let cell = section * 16 + cell_position(index);
        if let Some(content) = builder.content_of(cell, &mut surfaces, &mut key) {
            brick.cells[index] = Cell::holding(content);
        }
    }
    gaps::measure(&mut brick.cells);
    brick.contents = builder.contents.into();
    brick.packs = builder.packs.into();
    brick.facets = builder.facets.into();
    Some(brick)
}

impl<'b, 'a> Builder<'b, 'a> {
    fn new(bricks: &'b Bricks<'a>) -> Self {
        Self {
            bricks,
            accessor: bricks.accessor(),
            contents: vec![Content::Cube([[HIDDEN; 2]; 3])],
            packs: Vec::new(),
            facets: Vec::new(),
            content_numbers: FxHashMap::default(),
            facet_numbers: FxHashMap::default(),
            materials: FxHashMap::default(),
            placed: FxHashMap::default(),
            last_tint: None,
        }
    }

    /// None if there is nothing to hit. The vectors are only room to work in.
    fn content_of(
        &mut self,
        cell: IVec3,
        surfaces: &mut Vec<Surface<'a>>,
        key: &mut Vec<u32>,
    ) -> Option<usize> {
        let is_opaque = self.accessor.block(cell).is_opaque();
        let is_closed = |side: Face| self.accessor.block(cell + side.normal()).is_opaque();
        if is_opaque && Face::ALL.into_iter().rev().all(is_closed) {
            return Some(BURIED);
        }
        surfaces.clear();
        self.accessor.surfaces(cell, |_, _| true, |surface| surfaces.push(surface));
        if !is_opaque {
            self.add_props(cell, surfaces);
        }
        if surfaces.is_empty() {
            return is_opaque.then_some(BURIED);
        }
        key.clear();
        for surface in surfaces.iter() {
            describe(surface, cell, self.tint_of(surface), key);
        }
        if let Some(&known) = self.content_numbers.get(key.as_slice()) {
            return Some(known);
        }
        let cube = if is_opaque { self.cube(surfaces) } else { None };
        let content = cube.unwrap_or_else(|| self.quads(cell, surfaces, is_opaque));
        self.contents.push(content);
        self.content_numbers.insert(key.as_slice().into(), self.contents.len() - 1);
        Some(self.contents.len() - 1)
    }

    fn add_props(&mut self, cell: IVec3, surfaces: &mut Vec<Surface<'a>>) {
        let Bricks { onlooker, window, anchor, .. } = self.bricks;
        let guests = self.accessor.guests(cell).into_iter().flatten();
        for guest in guests.filter(|guest| guest.is_shown_to(onlooker)) {
            if self.packs.len() + surfaces.len() / 4 > MAX_PACKS {
                let IVec3 { x, y, z } = (*anchor * 16 + cell) & !15 | 8;
                let warning = "there are too many entities to draw them all, around";
                return window.log().warn(format!("{warning} {x},{y},{z}"));
            }
            let place = |guest: Guest<'a>| {
                window.log().add(&guest.prop.when_seen);
                let placement = guest.placement(onlooker);
                let quads = guest.mesh.quads().iter();
                quads.filter_map(|quad| guest.surface(quad, &placement, |_, _| true)).collect()
            };
            let address = std::ptr::from_ref(guest.prop).addr();
            let placed = self.placed.entry(address).or_insert_with(|| place(guest));
            surfaces.extend(placed.iter().filter(|surface| surface.geometry.reaches(cell)));
        }
    }

    /// None unless each side that shows is one whole, opaque face.
    fn cube(&mut self, surfaces: &[Surface<'a>]) -> Option<Content> {
        let mut sides = [[HIDDEN; 2]; 3];
        for surface in surfaces {
            let geometry = &surface.geometry;
            let normal = geometry.side.normal();
            let side = &mut sides[normal.abs().max_position()][usize::from(normal.max_element() > 0)];
            let is_whole = (geometry.right + geometry.down + normal.as_vec3())
                .abs()
                .abs_diff_eq(Vec3::ONE, 1e-4);
            let is_plain = surface.material.is_flush && surface.material.is_opaque;
            if !is_whole || !is_plain || geometry.trim != Vec3::Z || *side != HIDDEN {
                return None;
            }
            *side = self.facet(surface);
        }
        Some(Content::Cube(sides))
    }

    fn quads(&mut self, cell: IVec3, surfaces: &[Surface<'a>], is_opaque: bool) -> Content {
        let first = self.packs.len();
        for four in surfaces.chunks(4) {
            let mut pack = QuadPack::default();
            for (lane, surface) in four.iter().enumerate() {
                let corner = surface.geometry.corner - cell.as_vec3();
                pack.set(lane, &surface.geometry, corner, self.facet(surface));
            }
            self.packs.push(pack);
        }
        Content::Quads { packs: [first, self.packs.len()].map(|at| at as u32), is_opaque }
    }

    fn facet(&mut self, surface: &Surface<'a>) -> u32 {
        let tint = self.tint_of(surface);
        let mut bits = [u32::from_le_bytes([tint[0], tint[1], tint[2], 0]); 14];
        bits[1..].copy_from_slice(&shape_bits(surface));
        *self.facet_numbers.entry((key_of(surface), bits)).or_insert_with(|| {
            self.bricks.window.log().add(surface.when_seen());
            let material = self.materials.entry(key_of(surface));
            let material = material.or_insert_with(|| self.bricks.materials.of(surface));
            self.facets.push(facet(surface, material.clone(), tint));
            self.facets.len() as u32 - 1
        })
    }

    fn tint_of(&mut self, &Surface { material, home, .. }: &Surface<'_>) -> [u8; 3] {
        match (material.tint, self.last_tint) {
            (Tint::Fixed(rgb), _) => rgb,
            (tint, Some((last, at, rgb))) if (tint, home) == (last, at) => rgb,
            (tint, _) => {
                let rgb = (self.accessor.tint(tint, home) * 255.0 + 0.5).to_array().map(|it| it as u8);
                self.last_tint.insert((tint, home, rgb)).2
            }
        }
    }
}

/// Adds all that may tell a face from another in the same place of another cell.
fn describe(surface: &Surface<'_>, cell: IVec3, [r, g, b]: [u8; 3], key: &mut Vec<u32>) {
    let (address, least_light, casts_shadow) = key_of(surface);
    let [x, y, z] = (surface.geometry.corner - cell.as_vec3()).to_array().map(f32::to_bits);
    let light = least_light << 1 | u8::from(casts_shadow);
    let halves = [address as u32, (address as u64 >> 32) as u32];
    key.extend([halves[0], halves[1], x, y, z, u32::from_le_bytes([r, g, b, light])]);
    // A block's material belongs to one face of one shape.
    if !matches!(surface.owner, Owner::Block(_)) {
        key.extend(shape_bits(surface));
    }
}

fn shape_bits(Surface { geometry, .. }: &Surface<'_>) -> [u32; 13] {
    let vectors = [geometry.right, geometry.down, geometry.normal, geometry.trim];
    let numbers = vectors.map(Vec3::into).map(|numbers: [f32; 3]| numbers.map(f32::to_bits));
    let mut bits = [geometry.uv[0].x.to_bits(); 13];
    bits[1..].copy_from_slice(numbers.as_flattened());
    bits
}

fn facet<'a>(surface: &Surface<'a>, material: Arc<PbrMaterial<'a>>, tint: [u8; 3]) -> Facet<'a> {
    let geometry = &surface.geometry;
    let tint = Vec3A::from(color::to_linear(tint));
    Facet {
        normal: geometry.normal.into(),
        albedo: material.mean_albedo * tint,
        emission: if material.has_stand_in { Vec3A::ZERO } else { material.mean_emission * tint },
        tint,
        opacity: match material.opacity {
            Opacity::Water { .. } => Opacity::Water {
                is_way_in: geometry.normal.dot(geometry.side.normal().as_vec3()) > 0.0,
            },
            other => other,
        },
        translucency: material.finish.translucency,
        duals: geometry.duals,
        trim: geometry.trim,
        uv: geometry.uv,
        material,
    }
}
