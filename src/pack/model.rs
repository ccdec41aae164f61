//! `models/*.json`: a file as written, and a model with its ancestors folded in.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value as Json;

use super::display::Poses;
use super::quad::{self, Cuboid, Quad, face_named};
use super::{lenient_json, well_known};
use crate::block::namespaced;
use crate::geom::Face;

const GENERATED: &str = "builtin/generated";

const MAX_ELEMENTS: usize = 2048;
pub(super) const MAX_TRIANGLES: usize = 8192;
/// More steps than this from one texture slot to another can only be a loop.
const MAX_REFERENCES: usize = 32;
/// Every face gets a copy of its texture's name, and no path is near so long.
const MAX_TEXTURE_NAME_BYTES: usize = 1024;

/// A model with every reference settled.
pub(super) struct Model {
    /// None if neither it nor any ancestor has `elements`.
    pub quads: Option<Vec<Quad>>,
    pub particle: Option<Arc<str>>,
}

/// The texture of each of its quads is the name of a slot, such as `#side`.
#[derive(Default, Deserialize)]
pub(super) struct ModelFile {
    parent: Option<String>,
    #[serde(default)]
    textures: BTreeMap<String, TextureValue>,
    #[serde(default, rename = "elements", deserialize_with = "quads_of_elements")]
    quads: Option<Vec<Quad>>,
    #[serde(default, rename = "ambientocclusion", deserialize_with = "lenient_json::flag")]
    ambient_occlusion: Option<bool>,
    #[serde(default)]
    pub display: Poses,
    /// The other models of an item, before 1.21.4.
    #[serde(default)]
    overrides: Json,
    /// Names the code of a mod that reads the file.
    #[serde(default)]
    loader: Json,
    #[serde(default, alias = "parts", alias = "layers", deserialize_with = "named_parts")]
    children: BTreeMap<String, Part>,
    /// What stands in the world, of a model that looks otherwise in a hand.
    #[serde(default, deserialize_with = "part")]
    base: Part,
    #[serde(default)]
    visibility: Json,
    /// An OBJ mesh, as [`Edition`](super::edition::Edition) writes it in.
    #[serde(default, rename = "blockcam:triangles", deserialize_with = "quads_of_triangles")]
    mesh: Option<Vec<Quad>>,
}

/// `None` if it is no model. Other loaders put other things under the same keys.
type Part = Option<Arc<ModelFile>>;

#[derive(Deserialize)]
struct Triangle {
    /// Anticlockwise, in blocks.
    at: [[f32; 3]; 3],
    uv: [[f32; 2]; 3],
    texture: String,
}

/// The name of one of the loaders that Forge, NeoForge and their port to Fabric ship.
pub(super) fn forge_loader(loader: &Json) -> Option<&str> {
    let (namespace, name) = loader.as_str().or(loader["id"].as_str())?.split_once(':')?;
    ["forge", "neoforge", "porting_lib"].contains(&namespace).then_some(name)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum TextureValue {
    Name(String),
    Sprite { sprite: String },
}

#[derive(Deserialize)]
struct Element {
    from: [f32; 3],
    to: [f32; 3],
    rotation: Option<Rotation>,
    #[serde(default, deserialize_with = "lenient_json::flag")]
    shade: Option<bool>,
    shade_direction_override: Option<String>,
    #[serde(default)]
    light_emission: u8,
    #[serde(default)]
    faces: BTreeMap<String, ElementFace>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Rotation {
    origin: [f32; 3],
    axis: String,
    angle: f32,
    x: f32,
    y: f32,
    z: f32,
    #[serde(deserialize_with = "lenient_json::flag")]
    rescale: Option<bool>,
}

#[derive(Deserialize)]
struct ElementFace {
    texture: String,
    uv: Option<[f32; 4]>,
    #[serde(default)]
    rotation: f32,
    cullface: Option<String>,
    tintindex: Option<i32>,
}

impl ModelFile {
    pub fn of_quads(quads: Vec<Quad>) -> Self {
        Self { quads: Some(quads), display: Poses::of_family("block"), ..Self::default() }
    }

    /// One of the game's templates for flat items, for packs that come without the game.
    pub fn flat_template(id: &str) -> Option<Self> {
        let family = id
            .strip_prefix("minecraft:item/")
            .filter(|it| ["generated", "handheld"].contains(it))?;
        let parent = Some(GENERATED.to_owned());
        Some(Self { parent, display: Poses::of_family(family), ..Self::default() })
    }

    /// Whether the game makes its shape from the textures `layer0`, `layer1` and so on.
    pub fn is_generated(&self) -> bool {
        self.parent.as_deref().is_some_and(|parent| parent.ends_with(GENERATED))
            || matches!(forge_loader(&self.loader), Some("item_layers" | "item-layers"))
    }

    pub fn has_shape(&self) -> bool {
        self.quads.is_some() || self.mesh.is_some() || self.parts().is_some()
    }

    /// The models that it consists of, if its loader makes it so.
    pub fn parts(&self) -> Option<Vec<&Part>> {
        let shown = self.children.iter().filter(|(name, _)| self.visibility[name] != false);
        match forge_loader(&self.loader)? {
            "composite" | "multi-layer" => Some(shown.map(|(_, part)| part).collect()),
            "separate_transforms" | "separate-perspective" => Some(vec![&self.base]),
            "empty" => Some(Vec::new()),
            _ => None,
        }
    }

    /// Itself, its parts, and theirs.
    pub fn with_parts(&self) -> Vec<&Self> {
        let parts = self.parts().into_iter().flatten().flatten();
        [self].into_iter().chain(parts.flat_map(|part| part.with_parts())).collect()
    }

    /// Its own faces, unless it leaves the shape to its parent, as an empty list of elements does.
    pub fn faces(&self) -> Option<&Vec<Quad>> {
        self.mesh.as_ref().or(self.quads.as_ref().filter(|quads| !quads.is_empty()))
    }

    /// The model that replaces it for an unused item with this `CustomModelData`.
    pub fn override_for(&self, custom: f32) -> Option<&str> {
        let holds = |(key, least): (&String, &Json)| {
            let value = if key.ends_with("custom_model_data") { custom } else { 0.0 };
            least.as_f64().is_some_and(|least| value >= least as f32)
        };
        let fits =
            |it: &&Json| it["predicate"].as_object().is_some_and(|all| all.iter().all(holds));
        self.overrides.as_array()?.iter().rfind(fits)?["model"].as_str()
    }

    /// Its parent and those that may replace it.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let overrides = self.overrides.as_array().into_iter().flatten();
        self.parent().into_iter().chain(overrides.filter_map(|it| it["model"].as_str()))
    }

    /// The game's code draws the children of `builtin/entity` and its kin, which are no files.
    pub fn parent(&self) -> Option<&str> {
        self.parent.as_deref().filter(|parent| !parent.is_empty() && !parent.contains("builtin/"))
    }

    /// The ids of the textures that it names itself.
    pub fn textures(&self) -> impl Iterator<Item = &str> {
        let values = self.textures.values();
        let names =
            values.map(|(TextureValue::Name(name) | TextureValue::Sprite { sprite: name })| {
                name.as_str()
            });
        names.filter(|name| !name.starts_with('#'))
    }
}

impl Model {
    /// `own` is the model's own file, then its parent's, and so on. A part of a model also takes textures
    /// from the `outer` files.
    pub fn resolve(own: &[Arc<ModelFile>], outer: &[Arc<ModelFile>]) -> Result<Self, String> {
        let lineage = &[own, outer].concat();
        let is_coded = own.iter().any(|file| !file.loader.is_null());
        let empty = own.iter().find_map(|file| file.quads.as_ref()).filter(|_| !is_coded);
        let mut quads = own.iter().find_map(|file| file.faces()).or(empty).cloned();
        let ambient_occlusion = lineage.iter().find_map(|file| file.ambient_occlusion);
        for quad in quads.iter_mut().flatten() {
            let texture = texture_in_slot(lineage, &quad.texture)?;
            quad.texture = texture.unwrap_or_else(|| well_known::UNKNOWN.into());
            quad.ambient_occlusion &= ambient_occlusion != Some(false);
        }
        Ok(Self { quads, particle: texture_in_slot(lineage, "particle").ok().flatten() })
    }
}

pub(super) fn texture_in_slot(
    lineage: &[Arc<ModelFile>],
    first: &str,
) -> Result<Option<Arc<str>>, String> {
    let mut slot = first.trim_start_matches('#');
    for _ in 0..MAX_REFERENCES {
        let Some(value) = lineage.iter().find_map(|file| file.textures.get(slot)) else {
            return Ok(None);
        };
        let (TextureValue::Name(name) | TextureValue::Sprite { sprite: name }) = value;
        if name.len() > MAX_TEXTURE_NAME_BYTES {
            return Err(format!("a texture's name is over {MAX_TEXTURE_NAME_BYTES} bytes long"));
        }
        match name.strip_prefix('#') {
            Some(next) => slot = next,
            None => return Ok(Some(namespaced(name).into())),
        }
    }
    Err(format!("the references from its texture `{first}` form a loop"))
}

fn quads_of_elements<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Vec<Quad>>, D::Error> {
    let elements = Vec::<Element>::deserialize(json)?;
    if elements.len() > MAX_ELEMENTS {
        return Err(de::Error::custom(format!("it has over {MAX_ELEMENTS} elements")));
    }
    let mut numbers = elements.iter().flat_map(|element| element.from.iter().chain(&element.to));
    if numbers.any(|number| !(-16.0..=32.0).contains(number)) {
        return Err(de::Error::custom("an element reaches outside -16 to 32"));
    }
    Ok(Some(elements.iter().flat_map(Element::quads).collect()))
}

fn part<'de, D: Deserializer<'de>>(json: D) -> Result<Part, D::Error> {
    Ok(as_part(&Json::deserialize(json)?))
}

fn named_parts<'de, D: Deserializer<'de>>(json: D) -> Result<BTreeMap<String, Part>, D::Error> {
    let json = Json::deserialize(json)?;
    let named = json.as_object().into_iter().flatten();
    Ok(named.map(|(name, part)| (name.clone(), as_part(part))).collect())
}

fn as_part(json: &Json) -> Part {
    lenient_json::from_tree(json.clone()).ok().map(Arc::new)
}

fn quads_of_triangles<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Vec<Quad>>, D::Error> {
    let triangles = Vec::<Triangle>::deserialize(json)?;
    let mut numbers = triangles.iter().flat_map(|it| it.at.as_flattened());
    if triangles.len() > MAX_TRIANGLES || numbers.any(|number| !(-1.0..=2.0).contains(number)) {
        return Err(de::Error::custom("its mesh reaches beyond the blocks around its own"));
    }
    let quad = |Triangle { at, uv, texture }| {
        let ([corner, b, c], [start, at_b, at_c]) = (at.map(Vec3::from), uv.map(Vec2::from));
        let (right, down) = (c - corner, b - corner);
        let plain = Cuboid::FULL.side(Face::Up, texture.into())?;
        let quad =
            Quad { corner, right, down, uv: [start, at_c, at_b], is_triangle: true, ..plain };
        (quad.normal().length_squared() > 1e-12).then_some(quad)
    };
    Ok(Some(triangles.into_iter().filter_map(quad).collect()))
}

impl Element {
    fn quads(&self) -> impl Iterator<Item = Quad> {
        let cuboid = Cuboid { from: self.from.into(), to: self.to.into() };
        let transform = self.rotation.as_ref().map(Rotation::transform);
        let unshaded = (self.shade == Some(false)).then_some(Face::Up);
        let shade_as = self.shade_direction_override.as_deref().and_then(face_named).or(unshaded);
        self.faces.iter().filter_map(move |(side, face)| {
            let mut quad = Quad {
                tint_index: face.tintindex.and_then(|index| u8::try_from(index).ok()),
                cull: face.cullface.as_deref().and_then(face_named),
                shade_as,
                emission: self.light_emission.min(15),
                ..cuboid.side(face_named(side)?, face.texture.as_str().into())?
            };
            let default = [quad.uv[0].x, quad.uv[0].y, quad.uv[1].x, quad.uv[2].y];
            let rectangle = face.uv.map_or(default, |uv| uv.map(|sixteenths| sixteenths / 16.0));
            quad.set_uv(rectangle, (face.rotation / 90.0).rem_euclid(4.0) as usize);
            if let Some(transform) = transform {
                quad.transform(transform);
            }
            quad.corners().iter().all(|corner| corner.is_finite()).then_some(quad)
        })
    }
}

impl Rotation {
    fn transform(&self) -> Affine3A {
        let turn = quad::rotation(match self.axis.as_str() {
            "x" | "X" => Vec3::X * self.angle,
            "y" | "Y" => Vec3::Y * self.angle,
            "z" | "Z" => Vec3::Z * self.angle,
            _ => Vec3::new(self.x, self.y, self.z),
        });
        let stretch = |axis| {
            if self.rescale == Some(true) { 1.0 / turn.col(axis).abs().max_element() } else { 1.0 }
        };
        let scale = Mat3::from_diagonal(Vec3::from([0, 1, 2].map(stretch)));
        quad::about(Vec3::from(self.origin) / 16.0, turn * scale)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;

    fn resolve(files: &[&str]) -> Result<Vec<Quad>, String> {
        let parse = |text: &&str| Arc::new(serde_json::from_str(text).unwrap());
        Ok(Model::resolve(&files.iter().map(parse).collect::<Vec<_>>(), &[])?.quads.unwrap())
    }

    const PLANE: &str = r##"{"textures": {"a": "#b", "b": "old"}, "elements": [{
        "from": [0, 0, 8], "to": [16, 16, 8],
        "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true},
        "faces": {"south": {"texture": "a", "uv": [0, 0, 8, 16], "rotation": 90}, "up": {"texture": "a"}}
    }]}"##;

    #[test]
    fn a_child_overrides_the_slots_that_its_parent_refers_to() {
        let quads = resolve(&[r#"{"textures": {"b": {"sprite": "mod:new"}}}"#, PLANE]).unwrap();
        assert_eq!(quads.iter().map(|quad| &*quad.texture).collect::<Vec<_>>(), ["mod:new"]);
    }

    #[test]
    fn a_rescaled_element_spans_the_diagonal() {
        let quad = &resolve(&[PLANE]).unwrap()[0];
        assert_eq!(
            (quad.corner, quad.right),
            (Vec3::new(0.0, 1.0, 1.0), Vec3::new(1.0, 0.0, -1.0))
        );
    }

    #[test]
    fn a_face_rotation_turns_the_texture_clockwise() {
        let quad = &resolve(&[PLANE]).unwrap()[0];
        assert_eq!(quad.uv, [Vec2::new(0.0, 1.0), Vec2::ZERO, Vec2::new(0.5, 1.0)]);
    }

    #[test]
    fn a_loop_of_texture_references_is_refused() {
        let cause = resolve(&[r##"{"textures": {"b": "#a"}}"##, PLANE]).unwrap_err();
        assert!(cause.contains("loop"), "{cause}");
    }
}
