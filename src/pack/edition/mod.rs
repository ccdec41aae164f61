//! A pack as the game of one version sees it: with its overlays laid on, and its files in today's form.
//!
//! A stack of packs and the library's import both read through this, so they draw alike.

mod manifest;
mod names;
mod obj;
mod vintage;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use serde_json::{Value as Json, json};

use self::manifest::Filter;
pub(super) use self::manifest::Pattern;
use self::vintage::FORGE_MODELS;
use super::archive::Archive;
use super::files::{Kind, PackFiles, stays_inside};
use super::lenient_json::parse_json;
use crate::cache::Log;
use crate::version::GameVersion;

const TEXTURES: &str = "assets/minecraft/textures/";

/// The last `pack_format` before 1.13.
const LAST_VINTAGE_FORMAT: f64 = 3.0;

/// One half of a pack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    Assets,
    Data,
}

impl Root {
    fn folder(self) -> &'static str {
        match self {
            Self::Assets => "assets/",
            Self::Data => "data/",
        }
    }
}

pub(crate) struct Edition {
    archive: Archive,
    version: GameVersion,
    /// Each root that is read, with what stands before it: the overlays' folders, and at last nothing.
    roots: Vec<(Root, Vec<String>)>,
    filter: Filter,
    /// Whether it is laid out as before 1.13.
    is_vintage: bool,
    /// Whether a game of another version might see other files.
    pub depends_on_version: bool,
}

impl Edition {
    pub fn new(archive: Archive, version: GameVersion, log: &Log) -> Self {
        let path = archive.path().display().to_string();
        let skip = |cause: &String| log.warn(format!("skipped pack.mcmeta in {path}: {cause}"));
        let bytes = archive.read("pack.mcmeta").and_then(Result::ok).unwrap_or_default();
        let manifest = parse_json::<Json>(&bytes).unwrap_or_else(|cause| {
            // Many mods leave a template unfilled there, which costs nothing.
            if mentions(&bytes, "\"overlays\"") || mentions(&bytes, "\"filter\"") {
                skip(&cause.to_string());
            }
            Json::Null
        });
        let prefixes = |format| {
            let folders = manifest::overlays(&manifest, version, format).inspect_err(skip);
            let inside = folders.unwrap_or_default().into_iter().filter(|it| stays_inside(it));
            inside.map(|folder| folder + "/").chain([String::new()]).collect()
        };
        let is_vintage =
            manifest["pack"]["pack_format"].as_f64().is_none_or(|it| it <= LAST_VINTAGE_FORMAT)
                && !archive.has_folder("assets/", "textures/block/")
                && archive.has_folder("assets/", "textures/blocks/");
        Self {
            roots: vec![
                (Root::Assets, prefixes(version.resource_pack_format())),
                (Root::Data, prefixes(version.data_pack_format())),
            ],
            filter: Filter::read(&manifest, version).inspect_err(skip).unwrap_or_default(),
            depends_on_version: manifest.get("overlays").is_some(),
            archive,
            version,
            is_vintage,
        }
        .with_note(log)
    }

    fn with_note(self, log: &Log) -> Self {
        let own = |folder| !self.archive.names_under(folder).is_empty();
        if self.is_vintage
            && (own("assets/minecraft/models/") || own("assets/minecraft/blockstates/"))
        {
            log.note(format!(
                "{} is from before 1.13, so its textures are used, but not its models of the game's blocks and items",
                self.path().display()
            ));
        }
        self
    }

    /// Without its other half.
    pub fn only(mut self, root: Root) -> Self {
        self.roots.retain(|(own, _)| *own == root);
        self
    }

    /// Whether it may change a picture. Most data packs hold only commands and recipes.
    pub fn has_looks(&self) -> bool {
        let folders = ["worldgen/biome/", "dimension/", "dimension_type/", "painting_variant/"];
        self.roots.iter().any(|(root, prefixes)| {
            let has = |prefix| {
                folders.iter().any(|it| self.archive.has_folder(&format!("{prefix}data/"), it))
            };
            *root == Root::Assets || prefixes.iter().any(has)
        })
    }

    pub fn has_filter(&self) -> bool {
        !self.filter.is_empty()
    }

    /// Where a file really lies.
    fn place(&self, name: &str) -> Option<String> {
        let (_, prefixes) = self.roots.iter().find(|(root, _)| name.starts_with(root.folder()))?;
        prefixes.iter().map(|prefix| [prefix, name].concat()).find(|path| self.archive.has(path))
    }

    fn has(&self, name: &str) -> bool {
        self.place(name).is_some()
    }

    fn stored(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        self.archive.read(&self.place(name)?)
    }

    fn takes_vintage_names(&self) -> bool {
        self.is_vintage || self.version < GameVersion::FLATTENING
    }

    /// A texture or its animation, under whichever of its names the pack has.
    fn texture(&self, name: &str, ending: &str) -> Option<io::Result<Vec<u8>>> {
        let vintage = self.takes_vintage_names().then(|| names::before_flattening(name)).flatten();
        let mut all = vintage.into_iter().chain(names::since_flattening(name, self.version));
        let own = all.find(|name| self.has(&format!("{TEXTURES}{name}.png")))?;
        self.stored(&format!("{TEXTURES}{own}{ending}"))
    }

    /// The game's blocks had other names and states then.
    fn is_obsolete(&self, name: &str) -> bool {
        let folders = ["assets/minecraft/blockstates/", "assets/minecraft/models/"];
        self.is_vintage && folders.iter().any(|folder| name.starts_with(folder))
    }

    fn vintage_states(&self, id: &str) -> Option<Json> {
        let mut file = parse_json(&self.stored(&Kind::BlockState.path_of(id))?.ok()?).ok()?;
        vintage::move_models(&mut file, &|model| self.has(&Kind::Model.path_of(model)));
        Some(file)
    }

    /// Today's form of a file in a pack from before 1.13, if that differs.
    fn modernised(&self, name: &str) -> Option<Json> {
        match Kind::of_path(name)? {
            (Kind::BlockState, id) => {
                let file = self.vintage_states(&id)?;
                let own = json!({"variants": {"": {"model": forge_model_of(&id)}}});
                Some(if vintage::forge_model(&file).is_some() { own } else { file })
            }
            (Kind::Model, id) if id.contains(FORGE_MODELS) => {
                vintage::forge_model(&self.vintage_states(&id.replacen(FORGE_MODELS, "", 1))?)
            }
            (Kind::Model, _) => {
                let mut model = parse_json(&self.stored(name)?.ok()?).ok()?;
                vintage::rename_textures(&mut model);
                Some(model)
            }
            _ => None,
        }
    }

    fn with_mesh(&self, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        let model = mentions(&bytes, ":obj\"").then(|| parse_json::<Json>(&bytes).ok());
        let Some(mut model) = model.flatten() else { return Ok(bytes) };
        obj::include_mesh(&mut model, |path| self.stored(path)?.ok()).map_err(io::Error::other)?;
        Ok(model.to_string().into_bytes())
    }

    /// The further paths at which a stored file shows.
    fn aliases(&self, name: &str) -> Vec<String> {
        if let Some((texture, ending)) = as_texture(name) {
            let today = self.takes_vintage_names().then(|| names::flattened(texture)).flatten();
            let all = names::since_flattening(today.as_deref().unwrap_or(texture), self.version);
            return all.iter().map(|name| format!("{TEXTURES}{name}{ending}")).collect();
        }
        match self.is_vintage.then(|| Kind::of_path(name)).flatten() {
            Some((Kind::BlockState, id)) => vec![Kind::Model.path_of(&forge_model_of(&id))],
            _ => Vec::new(),
        }
    }
}

impl PackFiles for Edition {
    fn path(&self) -> &Path {
        self.archive.path()
    }

    fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        match as_texture(name) {
            Some((texture, ending)) => self.texture(texture, ending),
            None if self.is_obsolete(name) => None,
            None if self.is_vintage
                && let Some(file) = self.modernised(name) =>
            {
                Some(Ok(file.to_string().into_bytes()))
            }
            None if name.contains("/models/") => {
                Some(self.stored(name)?.and_then(|it| self.with_mesh(it)))
            }
            None => self.stored(name),
        }
    }

    fn names(&self) -> Vec<String> {
        let mut all = BTreeSet::new();
        for (root, prefixes) in &self.roots {
            for prefix in prefixes {
                let stored = self.archive.names_under(&[prefix, root.folder()].concat());
                all.extend(stored.iter().map(|name| name[prefix.len()..].to_owned()));
            }
        }
        all.retain(|name| !self.is_obsolete(name));
        // The game's own models ask only for the names that its jar has.
        if self.is_vintage || !self.archive.has("version.json") {
            all.extend(Vec::from_iter(all.iter().flat_map(|name| self.aliases(name))));
        }
        all.into_iter().collect()
    }

    fn hides(&self, name: &str) -> bool {
        self.filter.hides(name)
            && self.roots.iter().any(|(root, _)| name.starts_with(root.folder()))
    }
}

fn mentions(bytes: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(bytes).contains(text)
}

fn forge_model_of(block: &str) -> String {
    block.replacen(':', &format!(":{FORGE_MODELS}"), 1)
}

/// The name and the ending, if the path is that of one of the game's textures or of its animation.
fn as_texture(path: &str) -> Option<(&str, &'static str)> {
    let file = path.strip_prefix(TEXTURES)?;
    [".png", ".png.mcmeta"]
        .into_iter()
        .find_map(|ending| Some((file.strip_suffix(ending)?, ending)))
}
