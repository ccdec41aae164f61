//! From a model's boxes to the faces that its textures show.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use image::RgbaImage;

use super::Costume;
use super::model::{Cube, FEET, Layer, Model, Side};
use crate::cache::Log;
use crate::pack::{Assets, Quad};

/// The game lifts a model by this many blocks, to keep its soles off the ground.
const LIFT: f32 = 0.001;
/// Each box is this many texels larger than the last, so that no two faces share a plane.
const CLEARANCE: f32 = 0.001;
/// Keeps a face from showing its neighbour's texels along its edge.
const INSET: f32 = 0.01;

/// One texture, multiplied by a colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Coat {
    pub texture: Arc<str>,
    pub color: [u8; 3],
}

/// Faces that share a skin: the coats blended over one another, the first lowest.
pub(crate) struct Piece {
    /// Their own `texture` means nothing.
    pub quads: Vec<Quad>,
    pub coats: Vec<Coat>,
}

/// In blocks, with the entity's position at the origin, facing +z.
#[derive(Default)]
pub(crate) struct Body {
    pub pieces: Vec<Piece>,
    /// From the part's space, in blocks along the game's model axes, to the body's.
    pub head: Option<Affine3A>,
    pub right_arm: Option<Affine3A>,
    pub left_arm: Option<Affine3A>,
}

/// A layer's textures, to tell which faces they leave empty.
struct Skin {
    /// Empty if one of them is not to be had. Then every face is kept.
    images: Vec<Arc<RgbaImage>>,
    /// In the model's texels.
    size: Vec2,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cover {
    Empty,
    Holed,
    Full,
}

impl Assets {
    pub fn body(&self, costume: &Costume, log: &Log) -> Body {
        let Some(model) = costume.model(&|name| self.has_skin(name, log)) else {
            return Body::default();
        };
        let shown = model.layers.iter().enumerate().filter(|(_, layer)| !layer.is_hidden);
        let pieces = shown.map(|(index, layer)| {
            let mut coats: Vec<_> = layer.coats.iter().map(|coat| self.coat(coat, log)).collect();
            if let (0, Some((texture, _))) = (index, &costume.own_skin) {
                coats[0].texture = texture.clone();
            }
            let images = coats.iter().map(|coat| self.texture(&coat.texture, log));
            let skin = Skin::new(images.collect::<Option<_>>().unwrap_or_default(), layer);
            Piece { quads: layer_quads(&model, index, &skin), coats }
        });
        // A figure says with a joint such as `head_mount` that things belong elsewhere than on the part.
        let mount = |name: &str| {
            let index = model.index_of(&[name, "_mount"].concat()).or(model.index_of(name))?;
            let placement = model.placement(&model.parts[index])?;
            Some(to_body() * placement * Affine3A::from_scale(Vec3::splat(16.0)))
        };
        Body {
            pieces: pieces.filter(|piece| !piece.quads.is_empty()).collect(),
            head: mount("head"),
            right_arm: mount("right_arm"),
            left_arm: mount("left_arm"),
        }
    }
}

fn to_body() -> Affine3A {
    Affine3A::from_translation(Vec3::Y * LIFT)
        * Affine3A::from_scale(Vec3::new(1.0, -1.0, -1.0) / 16.0)
        * Affine3A::from_translation(-FEET)
}

fn layer_quads(model: &Model, index: usize, skin: &Skin) -> Vec<Quad> {
    let layer = &model.layers[index];
    let mut quads = Vec::new();
    for (order, part) in model.parts.iter().enumerate() {
        let (Some(mut cube), Some(placement)) = (part.cube, model.placement(part)) else {
            continue;
        };
        cube.growth += CLEARANCE * order as f32;
        match layer.repeats {
            Some(growth) if cube.layer == 0 => cube.growth += growth,
            _ if cube.layer == index => {}
            _ => continue,
        }
        quads.extend(cube_quads(&cube, to_body() * placement, skin, layer.repeats.is_none()));
    }
    quads.iter_mut().for_each(|quad| quad.emission = if layer.glows { 15 } else { 0 });
    quads
}

/// The game draws both sides of every face. Here the inner ones are made only where they can show.
fn cube_quads(cube: &Cube, placement: Affine3A, skin: &Skin, can_be_hollow: bool) -> Vec<Quad> {
    let has_area = |side: &Side| cube.patch(*side).1.min_element() > 0.0;
    let sides = Side::ALL.into_iter().filter(has_area);
    let covers: Vec<_> = sides.map(|side| (side, skin.cover(cube.patch(side)))).collect();
    let shows_inside = can_be_hollow && covers.iter().any(|&(_, cover)| cover != Cover::Full);
    let mut quads = Vec::new();
    for (side, _) in covers.into_iter().filter(|&(_, cover)| cover != Cover::Empty) {
        let quad = side_quad(cube, side, placement, skin.size);
        quads.extend(shows_inside.then(|| reversed(&quad)));
        quads.push(quad);
    }
    quads
}

fn side_quad(cube: &Cube, side: Side, placement: Affine3A, skin_size: Vec2) -> Quad {
    let [start, along_u, along_v, outward] = side.frame();
    let flip = Vec3::new(if cube.is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
    let extent = (cube.size + 2.0 * cube.growth) * flip;
    let (uv, patch) = cube.patch(side);
    let (uv, patch) = (uv + INSET, patch - 2.0 * INSET);
    let quad = Quad {
        corner: placement.transform_point3(cube.corner + cube.size / 2.0 + (start - 0.5) * extent),
        right: placement.transform_vector3(along_u * extent),
        down: placement.transform_vector3(along_v * extent),
        uv: [Vec2::ZERO, Vec2::X, Vec2::Y].map(|step| (uv + step * patch) / skin_size),
        texture: Arc::default(),
        tint_index: None,
        cull: None,
        shade_as: None,
        emission: 0,
        ambient_occlusion: false,
        is_triangle: false,
    };
    let looks_out = quad.normal().dot(placement.transform_vector3(outward * flip)) > 0.0;
    if looks_out { quad } else { reversed(&quad) }
}

/// The same texels in the same places, seen from behind.
fn reversed(quad: &Quad) -> Quad {
    let [corner, right, down] = quad.uv;
    Quad { right: quad.down, down: quad.right, uv: [corner, down, right], ..quad.clone() }
}

impl Skin {
    /// The height follows the picture, since several textures grew downward and kept their layout.
    fn new(images: Vec<Arc<RgbaImage>>, layer: &Layer) -> Self {
        let shape =
            images.first().map_or(1.0, |image| image.height() as f32 / image.width() as f32);
        Self { images, size: Vec2::new(layer.width, layer.width * shape) }
    }

    fn cover(&self, (corner, size): (Vec2, Vec2)) -> Cover {
        let cover_of = |image: &Arc<RgbaImage>| {
            let scale = Vec2::new(image.width() as f32, image.height() as f32) / self.size;
            let from = (corner * scale).floor().as_uvec2();
            let to = ((corner + size) * scale).ceil().as_uvec2();
            let texels = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y)));
            let mut inked =
                texels.map(|(x, y)| image.get_pixel_checked(x, y).is_some_and(|t| t[3] > 0));
            match inked.next().unwrap_or(false) {
                first if inked.any(|other| other != first) => Cover::Holed,
                true => Cover::Full,
                false => Cover::Empty,
            }
        };
        self.images.iter().map(cover_of).max().unwrap_or(Cover::Full)
    }
}
