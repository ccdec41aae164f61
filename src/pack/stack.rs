//! A user's packs, from files to resolved definitions, models, textures and biomes.
//!
//! A file that cannot be used is a warning, and the pack beneath is asked instead.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::atlas::{self, Atlas, Sprite};
use super::baked::{self, Baked};
use super::blockstate::Definition;
use super::files::{Kind, LANGUAGE, PackFiles};
use super::lenient_json::parse_json;
use super::model::{Model, ModelFile};
use super::{ById, biome, builtin, texture};
use crate::block::namespaced;
use crate::cache::{Lazy, Log, Memo};
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// The game's own models have at most five ancestors.
const MAX_ANCESTORS: usize = 32;
/// The most parts of one model, with theirs.
const MAX_PARTS: usize = 128;
/// 1.19.3.
const ATLASES: GameVersion = GameVersion(3218);

pub(super) enum Layer {
    Files(Box<dyn PackFiles>),
    Baked(Baked),
}

pub(super) struct Packs {
    /// The winner comes first.
    layers: Vec<Layer>,
    version: GameVersion,
    model_files: ById<ModelFile>,
    atlas: Lazy<Atlas>,
    /// The ids that the other layers have, by the keys that a baked one knows them by.
    ids_by_key: OnceLock<FxHashMap<u64, String>>,
}

impl Packs {
    /// Later layers win.
    pub fn new(mut layers: Vec<Layer>, version: GameVersion) -> Self {
        layers.reverse();
        Self {
            layers,
            version,
            atlas: Lazy::default(),
            model_files: Memo::default(),
            ids_by_key: OnceLock::new(),
        }
    }

    pub fn definition(&self, block: &str, log: &Log) -> Option<Definition> {
        self.load(Kind::BlockState, block, log, Baked::definition, |_, bytes| parse_json(bytes))
    }

    /// The model with its ancestors' shapes and textures folded in.
    pub fn model(&self, id: &str, log: &Log) -> Option<Model> {
        let id = self.real_id(id);
        let path = Kind::Model.path_of(id);
        let last_baked = self.layers.iter().rposition(|layer| matches!(layer, Layer::Baked(_)));
        for layer in &self.layers[..last_baked.map_or(0, |last| last + 1)] {
            match layer {
                Layer::Baked(baked) if let Some(model) = baked.model(id, log) => {
                    return Some(model);
                }
                Layer::Files(files) if files.hides(&path) || files.read(&path).is_some() => break,
                _ => {}
            }
        }

        self.assemble(&self.lineage(id, log)?, &[], &mut { MAX_PARTS }, log)
            .inspect_err(|cause| log.warn(format!("skipped {path}: {cause}")))
            .ok()
    }

    /// [`Model::resolve`], for a model that may consist of others.
    fn assemble(
        &self,
        own: &[Arc<ModelFile>],
        outer: &[Arc<ModelFile>],
        parts_left: &mut usize,
        log: &Log,
    ) -> Result<Model, String> {
        let mut model = Model::resolve(own, outer)?;
        let shaper = own.iter().find(|file| file.parts().is_some() || file.faces().is_some());
        let Some(parts) = shaper.and_then(|file| file.parts()) else { return Ok(model) };
        let (outer, mut quads) = ([own, outer].concat(), Vec::new());
        for part in parts {
            let too_many = || format!("it has over {MAX_PARTS} parts");
            *parts_left = parts_left.checked_sub(1).ok_or_else(too_many)?;
            let mut lineage = vec![part.clone().ok_or("one of its parts is no model")?];
            if let Some(parent) = lineage[0].parent() {
                lineage.extend(self.lineage(parent, log).ok_or("the parent of a part is missing")?);
            }
            let part = self.assemble(&lineage, &outer, parts_left, log)?;
            quads.extend(part.quads.into_iter().flatten());
            model.particle = model.particle.or(part.particle);
        }
        Ok(Model { quads: Some(quads), ..model })
    }

    /// The model's own file, then its parent's, and so on.
    pub fn lineage(&self, id: &str, log: &Log) -> Option<Vec<Arc<ModelFile>>> {
        let mut lineage = Vec::new();
        let mut next = Some(id.to_owned());
        while let Some(name) = next {
            if lineage.len() > MAX_ANCESTORS {
                log.warn(format!("skipped {}: its parents form a loop", Kind::Model.path_of(id)));
                return None;
            }
            let Some(file) = self.model_file(&name, log) else {
                warn_of_absent(Kind::Model, &name, log);
                return None;
            };
            next = file.parent().map(str::to_owned);
            lineage.push(file);
        }
        Some(lineage)
    }

    /// The first frame of a sprite.
    pub fn texture(&self, id: &str, log: &Log) -> Option<RgbaImage> {
        let made = self.sprites(id, log).find_map(|sprite| {
            sprite.make(|id| {
                self.load(Kind::Texture, id, log, Baked::texture, |files, bytes| {
                    let path = Kind::Animation.path_of(id);
                    let animation = self.load_from(files, &path, log, |_, bytes| parse_json(bytes));
                    let animation = animation.filter(|_| !sprite.is_cut());
                    texture::decode(bytes).map(|image| texture::first_frame(image, animation))
                })
            })
        });
        made.map(texture::within_size_limit)
    }

    /// The PNG and the sidecar of a sprite, if it has both.
    pub fn animation(&self, id: &str, log: &Log) -> Option<[Vec<u8>; 2]> {
        let found = self.sprites(id, log).find_map(|sprite| {
            let id = &sprite.texture;
            let unbake = |baked: &Baked, id: &str, log: &Log| {
                baked.texture(id, log).map(|_| baked.animation(id, log))
            };
            let files = self.load(Kind::Texture, id, log, unbake, |files, png| {
                let sidecar = files.read(&Kind::Animation.path_of(id)).and_then(Result::ok);
                Ok::<_, Infallible>(sidecar.map(|sidecar| [png.to_vec(), sidecar]))
            })?;
            Some(files.filter(|_| !sprite.is_changed()))
        });
        found.flatten()
    }

    /// The ways to make what a model calls `id`, the winner first.
    fn sprites(&self, id: &str, log: &Log) -> impl Iterator<Item = Sprite> {
        let id = self.real_id(id);
        let atlas = self.atlas.get(log, |log| {
            let mut atlas = Atlas::default();
            for name in atlas::OF_MODELS {
                let files = Vec::from_iter(self.documents(Kind::Atlas, name, log));
                files.iter().rev().for_each(|file| atlas.add(file));
            }
            atlas
        });
        let mut sprites = Vec::from_iter(atlas.sprites(id));
        // Before there were atlases, one still helps out where a newer pack's texture would be missing.
        sprites.insert(if self.version < ATLASES { 0 } else { sprites.len() }, Sprite::plain(id));
        sprites.into_iter()
    }

    /// The layers down to the first whose filter hides the file in those beneath.
    fn layers_with(&self, path: &str) -> &[Layer] {
        let hides = |layer: &Layer| matches!(layer, Layer::Files(files) if files.hides(path));
        self.layers.iter().position(hides).map_or(&self.layers, |last| &self.layers[..=last])
    }

    pub fn biome(&self, id: &str, log: &Log) -> Option<biome::Facts> {
        self.load(Kind::Biome, id, log, Baked::biome, |_, bytes| {
            parse_json(bytes).map(|json| biome::Facts::from_json(&json))
        })
    }

    /// Whatever `parse` makes of the topmost sound file, for the kinds that a baked file keeps as they are.
    pub fn file<T, E: Display>(
        &self,
        kind: Kind,
        id: &str,
        log: &Log,
        parse: impl Fn(&[u8]) -> Result<T, E>,
    ) -> Option<T> {
        self.files(kind, id, log, parse).next()
    }

    /// The JSON of each pack that has the file, the topmost first.
    pub fn documents(&self, kind: Kind, id: &str, log: &Log) -> impl Iterator<Item = Json> {
        self.files(kind, id, log, parse_json)
    }

    /// Says which of the layers cannot dress entities, and how to mend that.
    pub fn note_old_layers(&self, log: &Log) {
        for layer in &self.layers {
            let (path, lack, cure) = match layer {
                Layer::Files(files) if files.is_outdated() => {
                    (files.path(), "fonts and items", "import the game's jar into it again")
                }
                Layer::Baked(baked) if baked.is_outdated() => (
                    baked.path(),
                    "fonts, items and the textures of entities",
                    "import the game's jar into its library again, and bake that",
                ),
                _ => continue,
            };
            let path = path.display();
            log.note(format!(
                "{path} is from before blockcam drew entities, and lacks {lack}; {cure}"
            ));
        }
    }

    fn files<T, E: Display>(
        &self,
        kind: Kind,
        id: &str,
        log: &Log,
        parse: impl Fn(&[u8]) -> Result<T, E>,
    ) -> impl Iterator<Item = T> {
        let path = kind.path_of(id);
        self.layers_with(&path).iter().filter_map(move |layer| match layer {
            Layer::Files(files) => self.load_from(files.as_ref(), &path, log, |_, it| parse(it)),
            Layer::Baked(baked) => parse(&baked.file(&path, log)?).ok(),
        })
    }

    /// A baked file has only those that items need.
    pub fn model_file(&self, id: &str, log: &Log) -> Option<Arc<ModelFile>> {
        let id = namespaced(id);
        self.model_files.get(id.as_str(), log, |log| {
            self.file(Kind::Model, &id, log, parse_json)
                .or_else(|| ModelFile::flat_template(&id))
                .or_else(|| builtin::parent_model(&id).map(ModelFile::of_quads))
                .map(Arc::new)
        })
    }

    /// The namespaces that have translations. A baked file does not tell its own, so it has them all in one.
    pub fn languages(&self) -> BTreeSet<String> {
        let listed = self.listed().filter(|(kind, _)| *kind == Kind::Language).map(|(_, id)| id);
        listed.chain([namespaced(LANGUAGE)]).collect()
    }

    /// What the layers that are not baked have.
    fn listed(&self) -> impl Iterator<Item = (Kind, String)> {
        let packs = self
            .layers
            .iter()
            .filter_map(|layer| if let Layer::Files(files) = layer { Some(files) } else { None });
        packs.flat_map(|files| files.names()).filter_map(|path| Kind::of_path(&path))
    }

    /// The id behind a baked file's key, if another layer has it. So a pack can restyle baked blocks.
    fn real_id<'a>(&'a self, id: &'a str) -> &'a str {
        let index = || self.listed().map(|(kind, id)| (baked::key_of(kind, &id), id)).collect();
        baked::key_in(id)
            .and_then(|key| self.ids_by_key.get_or_init(index).get(&key))
            .map_or(id, String::as_str)
    }

    fn load<T, E: Display>(
        &self,
        kind: Kind,
        id: &str,
        log: &Log,
        unbake: impl Fn(&Baked, &str, &Log) -> Option<T>,
        parse: impl Fn(&dyn PackFiles, &[u8]) -> Result<T, E>,
    ) -> Option<T> {
        let path = kind.path_of(id);
        self.layers_with(&path).iter().find_map(|layer| match layer {
            Layer::Files(files) => self.load_from(files.as_ref(), &path, log, &parse),
            Layer::Baked(baked) => unbake(baked, id, log),
        })
    }

    fn load_from<T, E: Display>(
        &self,
        files: &dyn PackFiles,
        path: &str,
        log: &Log,
        parse: impl Fn(&dyn PackFiles, &[u8]) -> Result<T, E>,
    ) -> Option<T> {
        let cause = match files.read(path)?.map(|bytes| parse(files, &bytes)) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(cause)) => cause.to_string(),
            Err(cause) => cause.to_string(),
        };
        log.warn(format!("skipped {path} in {}: {cause}", files.path().display()));
        None
    }
}

/// A pack that is given without the game's jar lacks the game's models as a matter of course, and the
/// built-in shapes stand in. For a texture, only grey does.
pub(super) fn warn_of_absent(kind: Kind, id: &str, log: &Log) {
    if kind == Kind::Texture || !namespaced(id).starts_with("minecraft:") {
        let file = match baked::key_in(id) {
            Some(_) => "texture for one of the baked models".to_owned(),
            None => kind.path_of(id),
        };
        log.warn(message![
            format!("no pack has a usable {file}; add its pack with "),
            Setting::Assets
        ]);
    }
}
