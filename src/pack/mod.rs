//! Resource packs: the built-in one, client jars, packs and mod jars.
//!
//! [`Assets`] is all that the rest of the crate sees. It asks [`Packs`] for four kinds of resolved
//! thing (definitions, models, textures and biomes), and the built-in assets for what is left.

mod archive;
mod atlas;
mod baked;
mod biome;
mod blockstate;
mod builtin;
mod dimension;
mod display;
mod downloaded;
mod edition;
mod figure;
mod files;
mod font;
mod installed;
mod item;
mod lenient_json;
mod model;
mod painting;
mod quad;
mod reopened;
mod stack;
mod texture;
mod watch;
pub(crate) mod well_known;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use serde_json::{Map, Value as Json};

pub(crate) use archive::{Archive, MAX_FILE_BYTES};
pub(crate) use atlas::Atlas;
use baked::Baked;
pub use baked::Baking;
pub(crate) use baked::bake;
pub(crate) use biome::{Biome, BiomeTint};
use blockstate::Definition;
pub(crate) use dimension::{Ambience, DimensionType};
pub(crate) use display::{ItemPlace, transformation};
use downloaded::Downloads;
pub(crate) use downloaded::downloads_beside;
pub(crate) use edition::{Edition, Root};
pub(crate) use figure::{Coat, Costume, equipped};
pub(crate) use files::{Kind, PackFiles, stays_inside};
use font::Font;
pub(crate) use font::Glyph;
pub(crate) use installed::{Game, SavePack, installed_jars, installed_mods};
pub(crate) use item::{CustomModelData, Item, ItemShape, is_skull};
use model::Model;
pub(crate) use painting::Painting;
pub(crate) use quad::{Cuboid, Quad, default_uv, nearest_face};
use stack::{Layer, Packs};
pub(crate) use texture::Frames;
pub(crate) use watch::Watch;

use crate::block::{BlockState, namespaced};
use crate::cache::{Lazy, Log, Memo};
use crate::context::Context;
use crate::error::Result;
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// The word that stands for the built-in assets in a list of paths.
pub(crate) const BUILTIN: &str = "builtin";

/// Bounds the memory and time that one block state can take.
const MAX_QUADS: usize = 16_384;

/// Absence is remembered too.
type ById<T> = Memo<String, Option<Arc<T>>>;

/// A stack of packs over the built-in assets. Files are read when first asked for.
pub(crate) struct Assets {
    packs: Packs,
    /// The game that reads them.
    version: GameVersion,
    definitions: ById<Definition>,
    models: ById<Model>,
    pack_textures: ById<RgbaImage>,
    builtin_textures: ById<RgbaImage>,
    biomes: Memo<String, Arc<Biome>>,
    /// By path.
    documents: ById<Json>,
    fonts: Memo<String, Arc<Font>>,
    translations: Lazy<Map<String, Json>>,
}

/// What to open, and for which game.
pub(crate) struct Stack<'a> {
    /// Later ones win. Each is a folder, a zip, a jar, a folder of those, or a baked file.
    pub paths: &'a [PathBuf],
    /// They lie over all others, as in the game.
    pub of_save: &'a [SavePack],
    pub version: GameVersion,
}

impl<'a> Stack<'a> {
    /// For the newest game, which reads every key.
    pub fn of(paths: &'a [PathBuf]) -> Self {
        Self { paths, of_save: &[], version: GameVersion::newest() }
    }
}

/// How a block state is drawn: one choice from each of its parts.
pub(crate) struct Appearance {
    pub parts: Vec<Vec<Choice>>,
    /// The game then draws its lots otherwise.
    pub is_multipart: bool,
}

/// One model of a part, turned into place.
pub(crate) struct Choice {
    pub quads: Vec<Quad>,
    pub weight: u32,
}

impl Appearance {
    pub fn of_quads(quads: Vec<Quad>) -> Self {
        Self { parts: vec![vec![Choice { quads, weight: 1 }]], is_multipart: false }
    }
}

/// Whether a file is a baked one, sound or not.
pub(crate) fn is_baked(path: &Path) -> bool {
    Baked::starts(&head_of(path))
}

/// Empty for a folder.
fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut head));
    head
}

/// Those that may change a picture. Nobody asked for them by name, so one that does not open is a warning.
fn open_save_packs(
    packs: &[SavePack],
    version: GameVersion,
    watch: &Watch,
    log: &Log,
    cx: &Context,
) -> Vec<Edition> {
    let mut opened = Vec::new();
    for SavePack { path, root } in packs {
        match Archive::open_all(path, watch, log, cx) {
            Ok(all) => {
                opened.extend(all.into_iter().map(|it| Edition::new(it, version, log).only(*root)))
            }
            Err(fault) => log.warn(format!("skipped a pack of the save: {fault}")),
        }
    }
    opened.retain(Edition::has_looks);
    if !opened.is_empty() {
        let names =
            opened.iter().filter_map(|pack| Some(pack.path().file_name()?.to_string_lossy()));
        let using = format!("using the save's own {}; ", Vec::from_iter(names).join(", "));
        log.note(message![using, Setting::NoSavePacks, " turns that off"]);
    }
    opened
}

impl Assets {
    /// Opens packs and baked files, and leaves their warnings unsaid.
    #[cfg(any(test, fuzzing))]
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        Self::open_with(
            &Stack::of(paths),
            &Watch::default(),
            &Log::new(),
            &Context::new(),
            |_, _| None,
        )
    }

    /// `open_other` is given each file's path and first bytes, and opens the further kinds that it knows.
    ///
    /// `watch` learns of every file that the assets depend on, now or later. `cx` can only cancel.
    pub fn open_with(
        &Stack { paths, of_save, version }: &Stack<'_>,
        watch: &Watch,
        log: &Log,
        cx: &Context,
        open_other: impl Fn(&Path, &[u8]) -> Option<Result<Box<dyn PackFiles>>>,
    ) -> Result<Self> {
        let mut layers = Vec::new();
        for path in paths.iter().filter(|path| path.as_os_str() != BUILTIN) {
            cx.check_cancelled()?;
            watch.add_exactly(path);
            let head = head_of(path);
            match open_other(path, &head) {
                Some(files) => layers.push(Layer::Files(files?)),
                None if let Some(fonts) = Downloads::at(path) => {
                    layers.push(Layer::Files(Box::new(fonts)))
                }
                None if Baked::starts(&head) => layers.push(Layer::Baked(Baked::open(path, cx)?)),
                None => {
                    let packs = Archive::open_all(path, watch, log, cx)?;
                    let packs = packs.into_iter().map(|pack| Edition::new(pack, version, log));
                    layers.extend(packs.map(|pack| Layer::Files(Box::new(pack))));
                }
            }
        }
        let own = open_save_packs(of_save, version, watch, log, cx);
        cx.check_cancelled()?;
        layers.extend(own.into_iter().map(|pack| Layer::Files(Box::new(pack))));
        Ok(Self {
            packs: Packs::new(layers, version),
            version,
            definitions: Memo::default(),
            models: Memo::default(),
            pack_textures: Memo::default(),
            builtin_textures: Memo::default(),
            biomes: Memo::default(),
            documents: Memo::default(),
            fonts: Memo::default(),
            translations: Lazy::default(),
        })
    }

    /// None if no asset describes the block.
    pub fn appearance(&self, state: &BlockState, log: &Log) -> Option<Appearance> {
        let from_packs =
            well_known::spellings(state).find_map(|state| self.pack_appearance(&state, log));
        let skinned = builtin::skinned(state, |id| self.pack_texture(id, log).is_some());
        match (from_packs, skinned) {
            (Some(mut appearance), Some(skinned)) if skinned.joins_model => {
                appearance.parts.extend(Appearance::of_quads(skinned.quads).parts);
                Some(appearance)
            }
            (Some(appearance), _) => Some(appearance),
            (None, Some(skinned)) if !skinned.joins_model => {
                Some(Appearance::of_quads(skinned.quads))
            }
            (None, _) => builtin::dressed(state, |id| self.pack_texture(id, log).is_some())
                .or_else(|| well_known::spellings(state).find_map(|state| builtin::quads(&state)))
                .map(Appearance::of_quads),
        }
    }

    pub fn version(&self) -> GameVersion {
        self.version
    }

    /// All frames of a texture, if it moves.
    pub fn frames(&self, id: &str, log: &Log) -> Option<Frames> {
        let [png, sidecar] = self.packs.animation(id, log)?;
        texture::frames(&texture::decode(&png).ok()?, lenient_json::parse_json(&sidecar).ok()?)
    }

    /// The texture that a pack names for a block's dust, even where it gives no shape.
    pub fn particle(&self, state: &BlockState, log: &Log) -> Option<Arc<str>> {
        let definition = self.definition(state.name(), log)?;
        let placement = definition.parts_for(state).next()?.first()?;
        self.model(&placement.model, log)?.particle.clone()
    }

    /// The first frame of a texture such as `minecraft:block/stone`.
    pub fn texture(&self, id: &str, log: &Log) -> Option<Arc<RgbaImage>> {
        self.pack_texture(id, log)
            .or_else(|| self.builtin_textures.get(id, log, |_| builtin::texture(id).map(Arc::new)))
    }

    /// The texture, unless it is only built in.
    pub fn pack_texture(&self, id: &str, log: &Log) -> Option<Arc<RgbaImage>> {
        self.pack_textures.get(id, log, |log| self.packs.texture(id, log).map(Arc::new))
    }

    /// The texture, or else a plain grey one.
    pub fn texture_or_stand_in(&self, id: &str, log: &Log) -> Arc<RgbaImage> {
        self.texture_or_warn(id, log).unwrap_or_else(|| {
            self.texture(well_known::UNKNOWN, log).expect("the stand-in is built in")
        })
    }

    pub fn texture_or_warn(&self, id: &str, log: &Log) -> Option<Arc<RgbaImage>> {
        let texture = self.texture(id, log);
        if texture.is_none() {
            stack::warn_of_absent(Kind::Texture, id, log);
        }
        texture
    }

    /// An unknown biome counts as plains.
    pub fn biome(&self, id: &str, log: &Log) -> Arc<Biome> {
        let resolve = |log: &Log| {
            let id = namespaced(id);
            let facts = biome::Facts::builtin(&id).overridden_by(self.packs.biome(&id, log));
            Arc::new(facts.resolve())
        };
        self.biomes.get(id, log, resolve)
    }

    #[inline]
    pub fn tint(&self, biome: &Biome, tint: BiomeTint, log: &Log) -> [u8; 3] {
        biome.tint(tint, log, |colormap, log| self.texture(colormap, log))
    }

    /// The American English for a translation key.
    pub fn translation(&self, key: &str, log: &Log) -> Option<String> {
        self.translations(log).get(key)?.as_str().map(str::to_owned)
    }

    /// The quads of a model such as `minecraft:block/item_frame`, if a pack has it.
    pub fn model_quads(&self, id: &str, log: &Log) -> Option<Vec<Quad>> {
        self.model(id, log)?.quads.clone()
    }

    fn translations(&self, log: &Log) -> &Map<String, Json> {
        self.translations.get(log, |log| {
            let ids = self.packs.languages();
            let files = ids.iter().flat_map(|id| self.packs.documents(Kind::Language, id, log));
            let entries =
                |file| if let Json::Object(entries) = file { entries } else { Map::new() };
            // The topmost pack's come first, and must win.
            files.collect::<Vec<_>>().into_iter().rev().flat_map(entries).collect()
        })
    }

    fn document(&self, kind: Kind, id: &str, log: &Log) -> Option<Arc<Json>> {
        let load = |log: &Log| self.packs.documents(kind, id, log).next().map(Arc::new);
        self.documents.get(&kind.path_of(id), log, load)
    }

    /// None where the packs leave the shape to the game's code, as with chests.
    fn pack_appearance(&self, state: &BlockState, log: &Log) -> Option<Appearance> {
        let definition = self.definition(state.name(), log)?;
        let mut parts = Vec::new();
        let mut quad_count = 0;
        for placements in definition.parts_for(state) {
            let mut choices = Vec::new();
            for placement in placements {
                let model = self.model(&placement.model, log)?;
                let quads = model.quads.as_ref()?;
                quad_count += quads.len();
                if quad_count > MAX_QUADS {
                    log.warn(format!(
                        "skipped the models of {state}: they have over {MAX_QUADS} faces"
                    ));
                    return None;
                }
                let turn = placement.turn(self.version);
                let uvlock = placement.uvlock == Some(true);
                let quads = quads
                    .iter()
                    .map(|quad| quad.turned(turn, uvlock).known_to(self.version))
                    .collect();
                choices.push(Choice { quads, weight: placement.weight });
            }
            parts.push(choices);
        }
        let is_multipart = definition.is_multipart();
        (is_multipart || !parts.is_empty()).then_some(Appearance { parts, is_multipart })
    }

    fn load_texture(&self, id: &str, log: &Log) -> Option<RgbaImage> {
        self.packs.texture(id, log).or_else(|| builtin::texture(id))
    }

    fn definition(&self, block: &str, log: &Log) -> Option<Arc<Definition>> {
        self.definitions.get(block, log, |log| self.packs.definition(block, log).map(Arc::new))
    }

    fn model(&self, id: &str, log: &Log) -> Option<Arc<Model>> {
        self.models.get(id, log, |log| self.packs.model(id, log).map(Arc::new))
    }
}
