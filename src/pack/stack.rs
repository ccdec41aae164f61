//! A user's packs, from files to resolved definitions, models, textures and biomes.
//!
//! This is the only place that knows where a pack keeps what. A file that cannot be used is a
//! warning, and the pack beneath is asked instead.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;

use super::archive::Archive;
use super::blockstate::Definition;
use super::loose::parse_json;
use super::memo::Memo;
use super::model::{Model, ModelFile};
use super::{biome, builtin, texture};
use crate::block::namespaced;
use crate::error::Result;
use crate::report::Report;

/// The game's own models have at most five ancestors.
const MAX_ANCESTORS: usize = 32;

pub(super) struct Packs {
    /// The winner comes first.
    archives: Vec<Archive>,
    model_files: Memo<ModelFile>,
    report: Report,
}

impl Packs {
    pub fn open<'a>(paths: impl Iterator<Item = &'a PathBuf>, report: &Report) -> Result<Self> {
        let mut archives = Vec::new();
        for path in paths {
            archives.extend(Archive::open_all(path)?);
        }
        archives.reverse();
        for archive in &archives {
            if let Some(folder) = archive.wrapping_folder() {
                let path = archive.path().display();
                report.warn(format!(
                    "{path} has no effect, as its pack lies inside `{folder}`; unzip it and give that folder"
                ));
            }
        }
        Ok(Self { archives, model_files: Memo::default(), report: report.clone() })
    }

    pub fn definition(&self, block: &str) -> Option<Definition> {
        self.load(&path_of("assets", "blockstates", block, "json"), |_, bytes| parse_json(bytes))
    }

    /// The model with its ancestors' shapes and textures folded in.
    pub fn model(&self, id: &str) -> Option<Model> {
        let mut lineage = Vec::new();
        let mut next = Some(namespaced(id));
        while let Some(name) = next {
            if lineage.len() > MAX_ANCESTORS {
                let path = path_of("assets", "models", id, "json");
                self.report.warn(format!("skipped {path}: its parents form a loop"));
                return None;
            }
            let Some(file) = self.model_file(&name) else {
                self.warn_of_absent("models", &name, "json");
                return None;
            };
            // The game's code draws the children of `builtin/entity` and its kin.
            let parent = file.parent.as_deref().filter(|parent| !parent.contains("builtin/"));
            next = parent.map(namespaced);
            lineage.push(file);
        }
        Model::resolve(&lineage)
            .inspect_err(|cause| {
                let path = path_of("assets", "models", id, "json");
                self.report.warn(format!("skipped {path}: {cause}"));
            })
            .ok()
    }

    pub fn texture(&self, id: &str) -> Option<RgbaImage> {
        let path = path_of("assets", "textures", id, "png");
        self.load(&path, |archive, bytes| {
            let sidecar = format!("{path}.mcmeta");
            let animation = self.load_from(archive, &sidecar, |_, bytes| parse_json(bytes));
            let frame = texture::decode(bytes).map(|image| texture::first_frame(image, animation));
            frame.map(texture::within_size_limit)
        })
    }

    pub fn biome(&self, id: &str) -> Option<biome::Facts> {
        let path = path_of("data", "worldgen/biome", id, "json");
        self.load(&path, |_, bytes| parse_json(bytes).map(|json| biome::Facts::from_json(&json)))
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    fn model_file(&self, id: &str) -> Option<Arc<ModelFile>> {
        self.model_files.get(id, || {
            self.load(&path_of("assets", "models", id, "json"), |_, bytes| parse_json(bytes))
                .or_else(|| builtin::parent_model(id).map(ModelFile::of_quads))
        })
    }

    /// A pack that is given without the game's jar lacks the game's files as a matter of course.
    pub fn warn_of_absent(&self, folder: &str, id: &str, extension: &str) {
        if !id.starts_with("minecraft:") {
            let path = path_of("assets", folder, id, extension);
            self.report.warn(format!("no pack has a usable {path}; add its pack with --assets"));
        }
    }

    fn load<T, E: Display>(
        &self,
        path: &str,
        parse: impl Fn(&Archive, &[u8]) -> Result<T, E>,
    ) -> Option<T> {
        self.archives.iter().find_map(|archive| self.load_from(archive, path, &parse))
    }

    fn load_from<T, E: Display>(
        &self,
        archive: &Archive,
        path: &str,
        parse: impl Fn(&Archive, &[u8]) -> Result<T, E>,
    ) -> Option<T> {
        let cause = match archive.read(path)?.map(|bytes| parse(archive, &bytes)) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(cause)) => cause.to_string(),
            Err(cause) => cause.to_string(),
        };
        self.report.warn(format!("skipped {path} in {}: {cause}", archive.path().display()));
        None
    }
}

fn path_of(root: &str, folder: &str, id: &str, extension: &str) -> String {
    let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
    format!("{root}/{namespace}/{folder}/{name}.{extension}")
}
