//! A user's packs, from files to resolved definitions, models, textures and biomes.
//!
//! A file that cannot be used is a warning, and the pack beneath is asked instead.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::baked::{self, Baked};
use super::blockstate::Definition;
use super::files::{Kind, PackFiles};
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

        let mut lineage = Vec::new();
        let mut next = Some(id.to_owned());
        while let Some(name) = next {
            if lineage.len() > MAX_ANCESTORS {
                log.warn(format!("skipped {path}: its parents form a loop"));
                return None;
            }
            let Some(file) = self.model_file(&name, log) else {
                warn_of_absent(Kind::Model, &name, log);
                return None;
            };
            next = file.parent().map(str::to_owned);
            lineage.push(file);
        }
        Model::resolve(&lineage)
            .inspect_err(|cause| log.warn(format!("skipped {path}: {cause}")))
            .ok()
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

    /// A baked file holds no model in the form that a child needs.
    fn model_file(&self, id: &str, log: &Log) -> Option<Arc<ModelFile>> {
        let id = namespaced(id);
        self.model_files.get(id.as_str(), log, |log| {
            self.load(Kind::Model, &id, log, |_, _, _| None, |_, bytes| parse_json(bytes))
                .or_else(|| builtin::parent_model(&id).map(ModelFile::of_quads))
                .map(Arc::new)
        })
    }

    /// The id behind a baked file's key, if another layer has it. So a pack can restyle baked blocks.
    fn real_id<'a>(&'a self, id: &'a str) -> &'a str {
        let index = || {
            let packs = self.layers.iter().filter_map(|layer| {
                if let Layer::Files(files) = layer { Some(files) } else { None }
            });
            let ids = packs.flat_map(|files| files.names()).filter_map(|path| Kind::of_path(&path));
            ids.map(|(kind, id)| (baked::key_of(kind, &id), id)).collect()
        };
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
