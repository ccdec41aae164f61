//! Builds quads from the shapes of `textures/shapes.txt`.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Mat3, Vec3};

use super::script::{numbers, value_of};
use super::{Index, paint, sections};
use crate::block::BlockState;
use crate::geom::Face;
use crate::pack::blockstate::is_among;
use crate::pack::quad::{self, Cuboid, Quad, face_named};

static SHAPES: LazyLock<Index> =
    LazyLock::new(|| sections(include_str!("../../../textures/shapes.txt")));

/// None if there is no such shape, or a line of it is malformed.
pub(super) fn build(name: &str, state: &BlockState, paints: &[&str]) -> Option<Vec<Quad>> {
    let mut quads = Builder { state, paints }.shape(name)?;
    for quad in &mut quads {
        quad.cull = quad.boundary();
    }
    Some(quads)
}

pub(super) fn holds(condition: &str, state: &BlockState) -> bool {
    let mut pairs = condition.split(' ').filter_map(|pair| pair.split_once('='));
    pairs.all(|(key, values)| is_among(state.property(key).unwrap_or(""), values))
}

struct Builder<'a> {
    state: &'a BlockState,
    paints: &'a [&'a str],
}

impl<'a> Builder<'a> {
    fn shape(&self, name: &str) -> Option<Vec<Quad>> {
        let mut quads = Vec::new();
        for line in SHAPES.get(name)?.lines().filter(|line| !line.starts_with('#')) {
            match line.strip_prefix("if ").and_then(|line| line.split_once(": ")) {
                Some((condition, command)) if holds(condition, self.state) => {
                    self.run(command, &mut quads)?
                }
                Some(_) => {}
                None => self.run(line, &mut quads)?,
            }
        }
        Some(quads)
    }

    fn run(&self, command: &'a str, quads: &mut Vec<Quad>) -> Option<()> {
        let words: Vec<_> = command.split_ascii_whitespace().collect();
        let (first_changed, options) = match words.as_slice() {
            [] => return Some(()),
            ["all", options @ ..] => (0, options),
            [_, _, options @ ..] => (quads.len(), options),
            _ => return None,
        };
        match words[..] {
            ["box", corners, ..] => quads.extend(self.cuboid(corners, options)?),
            ["use", shape, ..] => quads.extend(self.included(shape, options)?),
            _ => {}
        }
        options.iter().try_for_each(|option| self.apply(option, &mut quads[first_changed..]))
    }

    fn included(&self, shape: &str, options: &[&'a str]) -> Option<Vec<Quad>> {
        let Some(list) = value_of("with", options) else { return self.shape(shape) };
        let paints: Vec<_> = list.split(',').map(|paint| self.paint(paint)).collect();
        Builder { state: self.state, paints: &paints }.shape(shape)
    }

    fn cuboid(&self, corners: &str, options: &[&'a str]) -> Option<Vec<Quad>> {
        let [x0, y0, z0, x1, y1, z1] = numbers(corners)?;
        let cuboid = Cuboid { from: Vec3::new(x0, y0, z0), to: Vec3::new(x1, y1, z1) };
        let mut quads = Vec::with_capacity(6);
        for face in Face::ALL {
            let paint = self.paint(paint_of(face, options));
            let Some(mut quad) = cuboid.side(face, texture_id(paint)).filter(|_| paint != "-")
            else {
                continue;
            };
            quad.tint_index = paint::is_tinted(paint).then_some(1);
            let uv_key = if matches!(face, Face::Up | Face::Down) { "end_uv" } else { "uv" };
            if let Some(rectangle) = value_of(uv_key, options) {
                quad.set_uv(numbers(rectangle)?.map(|sixteenths| sixteenths / 16.0), 0);
            }
            if let Some(skin) = value_of("skin", options) {
                quad.set_uv(skin_rectangle(face, cuboid.to - cuboid.from, numbers(skin)?), 0);
            }
            if value_of("mirror", options).and_then(face_named) == Some(face) {
                quad.uv = [quad.uv[1], quad.uv[0], quad.uv[1] + quad.uv[2] - quad.uv[0]];
            }
            quads.push(quad);
        }
        Some(quads)
    }

    /// A digit counts into the block's paints, the last of which fills any further places.
    fn paint(&self, word: &'a str) -> &'a str {
        word.parse().map_or(word, |place: usize| self.paints[place.min(self.paints.len()) - 1])
    }

    /// Options that were read while the quads were made change nothing here.
    fn apply(&self, option: &str, quads: &mut [Quad]) -> Option<()> {
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        let (value, pivot) = value.split_once('@').unwrap_or((value, "8,8,8"));
        let linear = match key {
            "x" => quad::rotation(Vec3::NEG_X * value.parse::<f32>().ok()?),
            "y" => quad::rotation(Vec3::NEG_Y * value.parse::<f32>().ok()?),
            "z" => quad::rotation(Vec3::NEG_Z * value.parse::<f32>().ok()?),
            "scale" => Mat3::from_diagonal(numbers(value)?.into()),
            "turn" => quad::rotation(-self.angles_of(value)),
            "move" => {
                let step = Affine3A::from_translation(Vec3::from(numbers(value)?) / 16.0);
                quads.iter_mut().for_each(|quad| quad.transform(step));
                return Some(());
            }
            _ => {
                quads.iter_mut().for_each(|quad| set_flag(quad, key));
                return Some(());
            }
        };
        let transform = quad::about(Vec3::from(numbers(pivot)?) / 16.0, linear);
        quads.iter_mut().for_each(|quad| quad.transform(transform));
        Some(())
    }

    /// The turn that takes a shape from north, upright or rotation 0 to what a property says.
    fn angles_of(&self, property: &str) -> Vec3 {
        let (x, y) = match self.state.property(property).unwrap_or("") {
            "east" => (0.0, 90.0),
            "south" => (0.0, 180.0),
            "west" => (0.0, 270.0),
            "up" => (270.0, 0.0),
            "down" | "z" => (90.0, 0.0),
            "x" => (90.0, 90.0),
            other => (0.0, 22.5 * f32::from(other.parse::<u8>().unwrap_or(0))),
        };
        Vec3::new(x, y, 0.0)
    }
}

fn set_flag(quad: &mut Quad, flag: &str) {
    match flag {
        "even" => quad.ambient_occlusion = false,
        "flat" => (quad.ambient_occlusion, quad.shade_as) = (false, Some(Face::Up)),
        "tinted" => quad.tint_index = Some(1),
        "glow" => quad.emission = 15,
        "lock" => {
            let face = quad::nearest_face(quad.normal());
            let [corner, right, _, down] = quad.corners();
            quad.uv = [corner, right, down].map(|point| quad::default_uv(face, point));
        }
        _ => {}
    }
}

/// The last option that covers `face` counts. By default: 1 on the sides, 2 on top, 3 beneath.
fn paint_of<'a>(face: Face, options: &[&'a str]) -> &'a str {
    let is_end = matches!(face, Face::Up | Face::Down);
    let covers = |key: &str| match key {
        "paint" => true,
        "sides" => !is_end,
        "ends" => is_end,
        _ => face_named(key) == Some(face),
    };
    let mut pairs = options.iter().rev().filter_map(|option| option.split_once('='));
    pairs.find(|(keys, _)| keys.split(',').any(covers)).map_or_else(
        || match face {
            Face::Up => "2",
            Face::Down => "3",
            _ => "1",
        },
        |(_, paint)| paint,
    )
}

fn texture_id(paint: &str) -> Arc<str> {
    match paint {
        slot if slot.starts_with('#') => slot.into(),
        path if path.contains('/') => ["minecraft:", path].concat().into(),
        name => [paint::FOLDER, name].concat().into(),
    }
}

/// Where an entity's texture keeps one side of a box that is unfolded at (`u`, `v`).
fn skin_rectangle(face: Face, size: Vec3, [u, v, width, height]: [f32; 4]) -> [f32; 4] {
    let Vec3 { x, y, z } = size;
    let side = |left: f32, across: f32| [left + across, z + y, left, z];
    let [u0, v0, u1, v1] = match face {
        Face::Down => [z, 0.0, z + x, z],
        Face::Up => [z + x, z, z + 2.0 * x, 0.0],
        Face::West => side(0.0, z),
        Face::North => side(z, x),
        Face::East => side(z + x, z),
        Face::South => side(2.0 * z + x, x),
    };
    [(u + u0) / width, (v + v0) / height, (u + u1) / width, (v + v1) / height]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_shape_runs() {
        let builder = Builder { state: &BlockState::air(), paints: &[paint::UNKNOWN] };
        for line in SHAPES.values().flat_map(|shape| shape.lines()) {
            let command = line.split_once(": ").map_or(line, |(_, command)| command);
            let mut quads = Vec::new();
            assert!(line.starts_with('#') || builder.run(command, &mut quads).is_some(), "{line}");
            for name in quads.iter().filter_map(|quad| quad.texture.strip_prefix(paint::FOLDER)) {
                assert!(paint::draw(name).is_some(), "{line}");
            }
        }
    }

    #[test]
    fn stairs_rise_toward_their_facing() {
        let state = BlockState::parse("oak_stairs[facing=east]").with_defaults();
        let quads = build("stairs", &state, &["oak_planks"]).unwrap();
        let top = quads.iter().find(|quad| quad.cull == Some(Face::Up)).unwrap();
        assert!(top.corners().iter().all(|corner| corner.x >= 0.5));
    }
}
