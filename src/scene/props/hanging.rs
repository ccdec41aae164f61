//! Item frames and paintings.
//!
//! Their meshes hang on a wall in the south, and are seen from the north.

use std::sync::Arc;

use glam::{Affine3A, DVec3, IVec3, Vec2, Vec3};

use super::entity::Actor;
use super::saved::Saved;
use super::wardrobe::Look;
use super::{Set, scale, shift, turn};
use crate::block::namespaced;
use crate::cache::Log;
use crate::geom::Face;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::nbt::snbt;
use crate::nbt::value::numbers;
use crate::pack::{Assets, Cuboid, ItemPlace, Painting, Quad, well_known};
use crate::scene::model::{BakedQuad, LightSource, Lighting, Mesh, MipMap, Prop, Tint};
use crate::version::GameVersion;

/// Before this a frame hung only on walls, and counted them as a painting does.
const SIX_FACINGS: GameVersion = GameVersion(1456);

const WALLS: [Face; 4] = [Face::South, Face::West, Face::North, Face::East];

pub(super) const MAP_BOUNDS: [Vec3; 2] = [Vec3::new(-0.5, -0.5, 0.0), Vec3::new(0.5, 0.5, 0.0)];

/// How far a map lies from the middle of its cell, in a frame that shows.
const MAP_DEPTH: f32 = 55.0 / 128.0;

/// The least sky light and block light of a glowing frame, and of its map.
const GLOWING_FRAME: [u8; 2] = [0, 5];
const GLOWING_MAP: [u8; 2] = [15, 13];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FrameKind {
    glows: bool,
    has_map: bool,
}

/// Where a frame is, and how it is made.
#[derive(Clone, Copy)]
struct Frame {
    middle: Vec3,
    facing: Face,
    glows: bool,
    is_invisible: bool,
}

impl Set<'_> {
    pub(super) fn add_frame(&mut self, actor: &Actor<'_>) {
        let nbt = actor.nbt;
        let number = nbt.integer(&["Facing"]).unwrap_or(0).unsigned_abs() as usize;
        let frame = Frame {
            middle: self.hook(actor).unwrap_or(actor.feet.floor() + 0.5),
            facing: if actor.version < SIX_FACINGS {
                WALLS[number % 4]
            } else {
                Face::ALL[number % 6]
            },
            glows: actor.kind.contains("glow"),
            is_invisible: nbt.flag(&["Invisible"]),
        };
        let steps = nbt.integer(&["ItemRotation"]).unwrap_or(0).rem_euclid(8) as u8;
        let stack = actor.stack(&["Item"]);
        if let Some(map) = stack.as_ref().and_then(|stack| self.wardrobe.map(stack.map?, self.log))
        {
            return self.add_framed_map(frame, map, steps);
        }
        self.add_woodwork(frame, false);
        if let Some(stack) = stack {
            let depth = if frame.is_invisible { 0.5 } else { 7.0 / 16.0 };
            let in_frame =
                shift(0.0, 0.0, depth) * turn(Vec3::Z, 45.0 * f32::from(steps)) * scale(0.5);
            let look = Look::Item(stack.into(), ItemPlace::Fixed);
            let prop = self.add(look, frame.middle, hung(frame.facing) * in_frame);
            if frame.glows {
                prop.lighting = Lighting::FULL;
            }
        }
    }

    /// Adds the frames that lie in this section.
    pub(super) fn add_trial_wall(&mut self) {
        let (Some(wall), here) = (self.cast.trial.as_deref(), self.section.position) else {
            return;
        };
        for (cell, [column, row]) in wall.frames().filter(|&(cell, _)| cell >> 4 == here) {
            let middle = (cell & 15).as_vec3() + 0.5;
            let frame = Frame { middle, facing: wall.facing, glows: true, is_invisible: false };
            let map = map_mesh(wall.picture.tile(column, row));
            self.add_framed_map(frame, map.into(), wall.quarter_turns);
        }
    }

    /// `None` if nothing describes its picture.
    pub(super) fn add_painting(&mut self, actor: &Actor<'_>) -> Option<()> {
        let nbt = actor.nbt;
        let painting = match nbt.any(&["variant", "Motive"]) {
            Some(fastnbt::Value::String(name)) => {
                self.wardrobe.assets().painting(&variant_id(name), self.log)
            }
            Some(inline) => Painting::read(&snbt::to_json(inline)),
            None => self.wardrobe.assets().painting("minecraft:kebab", self.log),
        }?;
        let facing =
            WALLS[nbt.integer(&["facing", "Facing"]).unwrap_or(0).unsigned_abs() as usize % 4];
        let [right, up] = painting.size.map(|side| if side % 2 == 0 { 0.5 } else { 0.0 });
        let from_hook = hung(facing).transform_vector3(Vec3::new(-right, up, 15.0 / 32.0));
        let middle = self.hook(actor).map_or(actor.feet, |hook| hook + from_hook);
        self.add(Look::Painting(painting), middle, hung(facing)).lighting.source =
            LightSource::EachFace;
        Some(())
    }

    fn add_framed_map(&mut self, frame: Frame, map: Arc<Mesh>, quarter_turns: u8) {
        self.add_woodwork(frame, true);
        let depth = MAP_DEPTH + if frame.is_invisible { 1.0 / 16.0 } else { 0.0 };
        let in_frame = shift(0.0, 0.0, depth) * turn(Vec3::Z, 90.0 * f32::from(quarter_turns));
        let prop = self.props.push_mut(Prop::new(map, frame.middle, hung(frame.facing) * in_frame));
        if frame.glows {
            prop.lighting = Lighting { source: LightSource::None, least: GLOWING_MAP };
        }
        // Its pixels, and about as much again for its levels.
        self.section.column.grow(2 * (MAP_SIZE * MAP_SIZE) as usize);
    }

    fn add_woodwork(&mut self, frame: Frame, has_map: bool) {
        if frame.is_invisible {
            return;
        }
        let kind = FrameKind { glows: frame.glows, has_map };
        let prop =
            self.add(Look::Frame(kind), frame.middle, hung(frame.facing) * shift(-0.5, -0.5, -0.5));
        if frame.glows {
            prop.lighting.least = GLOWING_FRAME;
        }
    }

    /// The middle of the cell that it hangs in. The game ignores one that is far from the entity.
    fn hook(&self, actor: &Actor<'_>) -> Option<Vec3> {
        let [x, y, z] = ["TileX", "TileY", "TileZ"].map(|key| actor.nbt.integer(&[key]));
        let apart = || Some(IVec3::new(x? as i32, y? as i32, z? as i32).as_dvec3());
        let cell =
            actor.nbt.any(&["block_pos"]).and_then(numbers).map(DVec3::from).or_else(apart)?;
        Some(self.local(cell + 0.5)).filter(|hook| hook.distance(actor.feet) < 16.0)
    }
}

/// From facing north to facing this way.
fn hung(facing: Face) -> Affine3A {
    let (tilt, swing) = match facing {
        Face::Down => (90.0, 180.0),
        Face::Up => (-90.0, 180.0),
        Face::North => (0.0, 0.0),
        Face::South => (0.0, 180.0),
        Face::West => (0.0, 90.0),
        Face::East => (0.0, -90.0),
    };
    turn(Vec3::X, tilt) * turn(Vec3::Y, swing)
}

/// Before 1.13 a name was written as `SkullAndRoses`.
fn variant_id(name: &str) -> String {
    let snake = name.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_ascii_uppercase())
            .then_some('_')
            .into_iter()
            .chain([letter.to_ascii_lowercase()])
    });
    namespaced(&snake.collect::<String>())
}

/// In a block's cell.
pub(super) fn frame_quads(kind: FrameKind, assets: &Assets, log: &Log) -> Vec<Quad> {
    let model = well_known::ITEM_FRAMES[usize::from(kind.glows)][usize::from(kind.has_map)];
    assets.model_quads(model, log).unwrap_or_else(|| builtin_frame(kind))
}

/// Within [`MAP_BOUNDS`].
pub(super) fn map_mesh(map: MapImage) -> Mesh {
    let [from, to] = MAP_BOUNDS.map(|corner| corner * 16.0);
    let quad = Cuboid { from, to }.side(Face::North, "".into()).map(|quad| {
        let quad = Quad { uv: [Vec2::ZERO, Vec2::X, Vec2::Y], shade_as: Some(Face::Up), ..quad };
        BakedQuad::new(&quad, MipMap::of_map(map).into(), Tint::NONE)
    });
    Mesh::new(Vec::from_iter(quad))
}

fn builtin_frame(kind: FrameKind) -> Vec<Quad> {
    let back =
        if kind.glows { "minecraft:block/glow_item_frame" } else { "minecraft:block/item_frame" };
    let wood = "minecraft:block/birch_planks";
    let [low, high] = if kind.has_map { [0.0, 16.0] } else { [2.0, 14.0] };
    let boxes = [
        ([low + 1.0, low + 1.0, 15.5], [high - 1.0, high - 1.0], back),
        ([low, low, 15.0], [high, low + 1.0], wood),
        ([low, high - 1.0, 15.0], [high, high], wood),
        ([low, low + 1.0, 15.0], [low + 1.0, high - 1.0], wood),
        ([high - 1.0, low + 1.0, 15.0], [high, high - 1.0], wood),
    ];
    let sides = |(from, [x, y], texture): ([f32; 3], [f32; 2], &'static str)| {
        let cuboid = Cuboid { from: from.into(), to: Vec3::new(x, y, 16.0) };
        Face::ALL.into_iter().filter_map(move |face| cuboid.side(face, texture.into()))
    };
    boxes.into_iter().flat_map(sides).collect()
}

/// Around its middle, in squares of a block, since each is lit by itself.
pub(super) fn painting_quads(painting: &Painting) -> Vec<Quad> {
    let [columns, rows] = painting.size;
    let size = Vec2::new(columns as f32, rows as f32);
    let mut quads = Vec::new();
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let place = Vec2::new(column as f32, row as f32);
        let top_left = (size / 2.0 - place) * 16.0;
        let cuboid = Cuboid { from: (top_left - 16.0).extend(-0.5), to: top_left.extend(0.5) };
        let [from, to] = [place / size, (place + 1.0) / size];
        let sides = [
            (Face::North, true, [from.x, from.y, to.x, to.y]),
            (Face::South, true, [0.0, 0.0, 1.0, 1.0]),
            (Face::Up, row == 0, [0.0, 0.0, 1.0, 0.0625]),
            (Face::Down, row == rows - 1, [0.0, 0.0, 1.0, 0.0625]),
            (Face::East, column == 0, [0.0, 0.0, 0.0625, 1.0]),
            (Face::West, column == columns - 1, [0.0, 0.0, 0.0625, 1.0]),
        ];
        quads.extend(sides.into_iter().filter(|&(_, shows, _)| shows).filter_map(
            |(face, _, uv)| {
                let texture =
                    if face == Face::North { &painting.texture } else { "minecraft:painting/back" };
                let mut quad = cuboid.side(face, texture.into())?;
                quad.set_uv(uv, 0);
                Some(quad)
            },
        ));
    }
    quads
}
