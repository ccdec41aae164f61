//! A user's packs, from files to resolved definitions, models, textures and biomes.
//!
//! A file that cannot be used is a warning, and the pack beneath is asked instead.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::baked::{self, Baked};
use super::blockstate::Definition;
use super::files::{Kind, LANGUAGE, PackFiles};
use super::lenient_json::parse_json;
use super::model::{Model, ModelFile};
use super::{ById, biome, builtin, texture};
use crate::block::namespaced;
use crate::cache::{Log, Memo};
use crate::message::message;
use crate::setting::Setting;

/// The game's own models have at most five ancestors.
const MAX_ANCESTORS: usize = 32;

pub(super) enum Layer {
    Files(Box<dyn PackFiles>),
    Baked(Baked),
}

pub(super) struct Packs {
    /// The winner comes first.
    layers: Vec<Layer>,
    model_files: ById<ModelFile>,
    /// The ids that the other layers have, by the keys that a baked one knows them by.
    ids_by_key: OnceLock<FxHashMap<u64, String>>,
}

impl Packs {
    /// Later layers win.
    pub fn new(mut layers: Vec<Layer>) -> Self {
        layers.reverse();
        Self { layers, model_files: Memo::default(), ids_by_key: OnceLock::new() }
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
                Layer::Files(files) if files.read(&path).is_some() => break,
                _ => {}
            }
        }

        Model::resolve(&self.lineage(id, log)?)
            .inspect_err(|cause| log.warn(format!("skipped {path}: {cause}")))
            .ok()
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

    pub fn texture(&self, id: &str, log: &Log) -> Option<RgbaImage> {
        let id = self.real_id(id);
        self.load(Kind::Texture, id, log, Baked::texture, |files, bytes| {
            let animation = self
                .load_from(files, &Kind::Animation.path_of(id), log, |_, bytes| parse_json(bytes));
            let frame = texture::decode(bytes).map(|image| texture::first_frame(image, animation));
            frame.map(texture::within_size_limit)
        })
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
        self.layers.iter().filter_map(move |layer| match layer {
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
        self.layers.iter().find_map(|layer| match layer {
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

/// A pack that is given without the game's jar lacks the game's files as a matter of course.
pub(super) fn warn_of_absent(kind: Kind, id: &str, log: &Log) {
    if !namespaced(id).starts_with("minecraft:") {
        let lack = format!("no pack has a usable {}; add its pack with ", kind.path_of(id));
        log.warn(message![lack, Setting::Assets]);
    }
}
