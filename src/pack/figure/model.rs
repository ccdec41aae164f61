//! A tree of posed boxes, built from a figure's commands.
//!
//! Lengths are texels, in the game's model axes: y points down, the front is at -z and the
//! creature's left at +x.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use crate::pack::builtin::script::{numbers, value_of};
use crate::pack::quad::{about, rotation};

/// Where the entity's position lies.
pub(super) const FEET: Vec3 = Vec3::new(0.0, 24.0, 0.0);
/// Multipliers that take a place, and a turn, from the right side to the left.
const ACROSS: [Vec3; 2] = [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, -1.0, -1.0)];

#[derive(Default)]
pub(in crate::pack) struct Model {
    pub layers: Vec<Layer>,
    pub parts: Vec<Part>,
}

/// The textures that some of the boxes share.
#[derive(Default)]
pub(in crate::pack) struct Layer {
    /// The width of the textures in the model's texels.
    pub width: f32,
    /// As written: a texture, then any colours after `*`.
    pub coats: Vec<String>,
    pub glows: bool,
    /// It stays when its wearer is invisible.
    pub is_worn: bool,
    pub is_hidden: bool,
    /// It also has the first layer's boxes, grown by this much.
    pub repeats: Option<f32>,
}

#[derive(Clone)]
pub(in crate::pack) struct Part {
    pub name: String,
    parent: Option<usize>,
    pivot: Vec3,
    degrees: Vec3,
    scale: Vec3,
    /// Applied last, to a part without a parent.
    placement: Affine3A,
    is_hidden: bool,
    pub cube: Option<Cube>,
}

#[derive(Clone, Copy)]
pub(in crate::pack) struct Cube {
    pub layer: usize,
    pub uv: Vec2,
    pub corner: Vec3,
    pub size: Vec3,
    pub growth: f32,
    pub is_mirrored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::pack) enum Side {
    Top,
    Bottom,
    Right,
    Front,
    Left,
    Back,
}

impl Side {
    pub const ALL: [Self; 6] =
        [Self::Top, Self::Bottom, Self::Right, Self::Front, Self::Left, Self::Back];

    /// On the unit cube: where its patch of texture starts, the ways u and v run, and the way out.
    pub(super) fn frame(self) -> [Vec3; 4] {
        let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
        match self {
            Self::Top => [z, x, -z, -y],
            Self::Bottom => [y + z, x, -z, y],
            Self::Right => [z, -z, y, -x],
            Self::Front => [Vec3::ZERO, x, y, -z],
            Self::Left => [x, z, y, x],
            Self::Back => [x + z, -x, y, z],
        }
    }
}

impl Cube {
    /// The corner and the size of a side's patch of the texture.
    pub fn patch(&self, side: Side) -> (Vec2, Vec2) {
        let Vec3 { x: w, y: h, z: d } = self.size;
        let (offset, size) = match side {
            Side::Top => ([d, 0.0], [w, d]),
            Side::Bottom => ([d + w, 0.0], [w, d]),
            Side::Right => ([0.0, d], [d, h]),
            Side::Front => ([d, d], [w, h]),
            Side::Left => ([d + w, d], [d, h]),
            Side::Back => ([d + w + d, d], [w, h]),
        };
        (self.uv + Vec2::from(offset), size.into())
    }
}

impl Part {
    /// The name of a pair stands for both of its parts.
    pub fn answers_to(&self, name: &str) -> bool {
        matches!(self.name.strip_suffix(name), Some("" | "left_" | "right_"))
    }
}

impl Model {
    /// None if a command is malformed.
    pub(super) fn build(commands: &[String]) -> Option<Self> {
        let mut model = Self::default();
        for command in commands {
            let done = model.run(&command.split(' ').collect::<Vec<_>>());
            debug_assert!(done.is_some(), "a figure cannot {command}");
            done?;
        }
        Some(model)
    }

    /// From a part's space to the model's. None if it is hidden.
    pub(super) fn placement(&self, part: &Part) -> Option<Affine3A> {
        let outer = match part.parent {
            Some(parent) => self.placement(&self.parts[parent])?,
            None => part.placement,
        };
        let linear = rotation(part.degrees) * Mat3::from_diagonal(part.scale);
        (!part.is_hidden).then(|| outer * Affine3A::from_mat3_translation(linear, part.pivot))
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name == name)
    }

    fn run(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            ["skin", width, ref rest @ ..] => self.layers.push(layer(width, rest)?),
            ["coat", coat] => self.layers.last_mut()?.coats.push(coat.into()),
            ["joint", name, ref options @ ..] => self.add(self.part("", name, None, options)?),
            ["box", name, uv, corner, size, ref options @ ..] => {
                let cube = self.cube(uv, corner, size, options)?;
                self.add(self.part("", name, Some(cube), options)?);
            }
            ["pair", name, uv, corner, size, ref options @ ..] => {
                self.add_pair(name, self.cube(uv, corner, size, options)?, options)?;
            }
            ["pose", names, ref options @ ..] => {
                names.split(',').try_for_each(|name| self.pose(name, options))?;
            }
            ["young", head, body] => self.make_young(numbers(head)?, numbers(body)?),
            ["all", ref options @ ..] => {
                let linear =
                    rotation(vector("turn", options)?) * Mat3::from_diagonal(scale(options)?);
                let by = Affine3A::from_translation(vector("move", options)?) * about(FEET, linear);
                self.parts.iter_mut().for_each(|part| part.placement = by * part.placement);
            }
            _ => return None,
        }
        Some(())
    }

    fn cube(&self, uv: &str, corner: &str, size: &str, options: &[&str]) -> Option<Cube> {
        Some(Cube {
            layer: self.layers.len().checked_sub(1)?,
            uv: numbers(uv)?.into(),
            corner: numbers(corner)?.into(),
            size: numbers(size)?.into(),
            growth: value_of("grow", options).unwrap_or("0").parse().ok()?,
            is_mirrored: options.contains(&"mirror"),
        })
    }

    /// One of a pair hangs from the parent on its own side, if that is a pair too.
    fn part(&self, side: &str, name: &str, cube: Option<Cube>, options: &[&str]) -> Option<Part> {
        let parent = match value_of("in", options) {
            Some(name) => Some(self.index_of(&[side, name].concat()).or(self.index_of(name))?),
            None => None,
        };
        Some(Part {
            name: [side, name].concat(),
            parent,
            pivot: vector("at", options)?,
            degrees: vector("turn", options)?,
            scale: scale(options)?,
            placement: Affine3A::IDENTITY,
            is_hidden: false,
            cube,
        })
    }

    /// Replaces any part of the same name.
    fn add(&mut self, part: Part) {
        match self.index_of(&part.name) {
            Some(index) => self.parts[index] = part,
            None => self.parts.push(part),
        }
    }

    fn add_pair(&mut self, name: &str, right: Cube, options: &[&str]) -> Option<()> {
        let own_uv = value_of("left", options);
        let usual = if own_uv.is_some() { "none" } else { "left" };
        let mirrored = value_of("mirror", options).unwrap_or(usual);
        let left = Cube {
            uv: own_uv.map_or(Some(right.uv), |uv| numbers(uv).map(Vec2::from))?,
            corner: right.corner.with_x(-right.corner.x - right.size.x),
            is_mirrored: matches!(mirrored, "left" | "both"),
            ..right
        };
        let right = Cube { is_mirrored: matches!(mirrored, "right" | "both"), ..right };
        self.add(self.part("right_", name, Some(right), options)?);
        let left = self.part("left_", name, Some(left), options)?;
        self.add(Part { pivot: left.pivot * ACROSS[0], degrees: left.degrees * ACROSS[1], ..left });
        Some(())
    }

    fn pose(&mut self, name: &str, options: &[&str]) -> Option<()> {
        self.parts.iter().find(|part| part.answers_to(name))?;
        for part in self.parts.iter_mut().filter(|part| part.answers_to(name)) {
            let is_twin = part.name.strip_prefix("left_") == Some(name);
            let [place, turn] = if is_twin { ACROSS } else { [Vec3::ONE; 2] };
            part.pivot += vector("move", options)? * place;
            part.degrees += vector("turn", options)? * turn;
            part.scale *= scale(options)?;
            part.is_hidden |= options.contains(&"hide");
        }
        Some(())
    }

    /// The game's way of making a baby from an adult: a shift, then a scale, which spares the head.
    fn make_young(&mut self, head: [f32; 3], body: [f32; 3]) {
        for part in &mut self.parts {
            let [scale, y, z] = if part.name == "head" { head } else { body };
            let shift = Affine3A::from_translation(Vec3::new(0.0, y, z));
            part.placement = Affine3A::from_scale(Vec3::splat(scale)) * shift * part.placement;
        }
    }
}

fn layer(width: &str, words: &[&str]) -> Option<Layer> {
    let mut layer = Layer { width: width.parse().ok()?, ..Layer::default() };
    for &word in words {
        match word.split_once('=') {
            Some(("again", growth)) => layer.repeats = Some(growth.parse().ok()?),
            Some(_) => return None,
            None if word == "glow" => layer.glows = true,
            None if word == "worn" => layer.is_worn = true,
            None => layer.coats.push(word.into()),
        }
    }
    Some(layer)
}

fn vector(key: &str, options: &[&str]) -> Option<Vec3> {
    numbers(value_of(key, options).unwrap_or("0,0,0")).map(Vec3::from)
}

/// One factor for each axis, or one for all, which may be a sum.
fn scale(options: &[&str]) -> Option<Vec3> {
    let text = value_of("scale", options).unwrap_or("1");
    let sum: Option<f32> = text.split('+').map(|term| term.parse::<f32>().ok()).sum();
    sum.map(Vec3::splat).or_else(|| numbers(text).map(Vec3::from))
}
