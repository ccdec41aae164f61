//! Turns entities and block entities into the props that rays meet. `docs/entities.md` lists what is drawn.
//!
//! The game's transforms are written as it applies them, so the rightmost of a product acts first.

mod beacon;
mod block_entity;
mod cast;
mod creature;
mod display;
mod entity;
mod hanging;
mod lettering;
mod ornament;
mod saved;
mod sign;
mod stack;
mod typesetting;
mod wardrobe;

use std::sync::Arc;

use glam::{Affine3A, DVec3, IVec3, Vec3};
use rayon::prelude::*;

pub(crate) use self::cast::{Cast, Hides, Skin, TrialWall};
use self::wardrobe::{Look, Wardrobe};
use super::model::derived::SectionRef;
use super::model::{Block, Mesh, Models, Prop, PropSource, own_props};
use super::voxel::{ChunkCache, Volume, Window};
use crate::cache::Log;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, cell_index};
use crate::nbt::NbtError;
use crate::pack::{Ambience, Assets, DimensionType, Watch};
use crate::world::{Reading, Terrain};

/// In one section. It is what some 2,000 full signs take.
const MAX_TEXT_BYTES: usize = 128 << 20;

struct Stage {
    wardrobe: Wardrobe,
    cast: Cast,
}

/// The props of one section, while they are made.
struct Set<'a> {
    wardrobe: &'a Wardrobe,
    cast: &'a Cast,
    section: SectionRef<'a>,
    log: &'a Log,
    props: Vec<Prop>,
    text_bytes: usize,
}

/// The game look's volume, with the props of its terrain and of `cast`. `watch` learns of the maps that
/// are read.
pub(crate) fn stage(
    terrain: Terrain,
    assets: Arc<Assets>,
    ambience: Ambience,
    cast: Cast,
    watch: Watch,
    chunks: Arc<ChunkCache>,
) -> Volume<Models> {
    let reading = if cast.shows_entities { Reading::Entities } else { Reading::BlockEntities };
    let models = Models::new(assets, ambience)
        .with_props(|baker| Stage { wardrobe: Wardrobe::new(baker, &cast, watch), cast });
    Volume::new(terrain.reading(reading), models, chunks)
}

/// Makes every prop of a terrain, so that the assets are asked for all that those need. What is amiss is
/// left for a picture to tell.
pub(crate) fn rehearse(
    terrain: Terrain,
    assets: Arc<Assets>,
    cast: Cast,
    cx: &Context,
) -> Result<()> {
    let chunks = terrain.listed_chunks(cx)?;
    let ambience = Ambience::of(DimensionType::Overworld, assets.version());
    let volume =
        stage(terrain, assets, ambience, cast, Watch::default(), ChunkCache::new(0).into());
    chunks.into_par_iter().try_for_each(|ChunkPos { x, z }| {
        let log = Log::new();
        let window =
            Window::new(&volume, DVec3::new(x.into(), 0.0, z.into()) * 16.0, 0.0, &log, cx);
        let sections = (i8::MIN..=i8::MAX).map(|y| IVec3::new(x, y.into(), z));
        sections
            .filter_map(|at| SectionRef::find(&window, &log, at))
            .for_each(|it| _ = own_props(it));
        cx.check_cancelled()
    })
}

impl Stage {
    fn set<'a>(&'a self, section: SectionRef<'a>) -> Set<'a> {
        Set {
            wardrobe: &self.wardrobe,
            cast: &self.cast,
            section,
            log: section.log,
            props: Vec::new(),
            text_bytes: 0,
        }
    }
}

impl PropSource for Stage {
    fn props(&self, section: SectionRef<'_>) -> Vec<Prop> {
        let mut set = self.set(section);
        let occupants = &section.column.chunk.occupants;
        for saved in occupants.block_entities.in_section(section.position.y) {
            if let Some(nbt) = set.sound(saved) {
                set.add_block_entity(&nbt);
            }
        }
        if self.cast.shows_entities {
            for saved in occupants.entities.in_section(section.position.y) {
                if let Some(nbt) = set.sound(saved) {
                    set.add_entity(&nbt, occupants.entity_version);
                }
            }
        }
        set.add_players();
        set.add_trial_wall();
        set.props
    }

    fn inner_props(&self, section: SectionRef<'_>) -> Vec<Prop> {
        let mut set = self.set(section);
        for &beacon in &section.column.chunk.occupants.beacons {
            set.add_beam(beacon);
        }
        set.props
    }
}

impl<'a> Set<'a> {
    /// Adds a prop that is lit by the cell at its anchor, and returns it for any changes.
    fn add(&mut self, look: Look, anchor: Vec3, transform: Affine3A) -> &mut Prop {
        let mesh = match look {
            Look::Text(_) => self.text_mesh(look),
            _ => self.wardrobe.mesh(look, self.log),
        };
        self.props.push_mut(Prop::new(mesh, anchor, transform))
    }

    /// Most meshes are shared by many chunks, but few texts are, and one may be large.
    fn text_mesh(&mut self, text: Look) -> Arc<Mesh> {
        if self.text_bytes > MAX_TEXT_BYTES {
            let ChunkPos { x, z } = self.section.column.chunk.pos();
            self.log.warn(format!("chunk {x},{z} has too much text to draw it all"));
            return Mesh::new(Vec::new()).into();
        }
        let mesh = self.wardrobe.mesh(text, self.log);
        self.text_bytes += mesh.size_in_bytes();
        self.section.column.grow(mesh.size_in_bytes());
        mesh
    }

    /// A point of the world, from the section's corner.
    fn local(&self, point: impl Into<DVec3>) -> Vec3 {
        (point.into() - self.section.position.as_dvec3() * 16.0).as_vec3()
    }

    /// A block of the section's own chunk, whichever chunk `x` and `z` are in.
    fn block(&self, at: IVec3) -> &'a Block {
        self.section.blocks_at_height(at.y >> 4).block_at(cell_index(at))
    }

    fn sound<T>(&self, parsed: Result<T, NbtError>) -> Option<T> {
        let ChunkPos { x, z } = self.section.column.chunk.pos();
        let warn = |cause: &NbtError| {
            self.log.warn(format!("left out an entity in chunk {x},{z}: {cause}"))
        };
        parsed.inspect_err(warn).ok()
    }
}

fn shift(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

fn scale(factor: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::splat(factor))
}

/// Right-handed, in degrees. A quarter turn is exact, so that what lies along the grid stays on it.
fn turn(axis: Vec3, degrees: f32) -> Affine3A {
    let mut turn = Affine3A::from_axis_angle(axis, (degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 {
        turn.matrix3 = glam::Mat3A::from_cols_array(&turn.matrix3.to_cols_array().map(f32::round));
    }
    turn
}

/// From facing south to facing this yaw.
fn facing(yaw: f32) -> Affine3A {
    turn(Vec3::Y, -yaw)
}
