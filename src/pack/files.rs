//! The files that matter in a pack: where each kind lies, and which others it refers to.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use serde_json::Value as Json;
use strum::VariantArray;

use super::blockstate::Definition;
use super::lenient_json::parse_json;
use super::model::ModelFile;
use super::painting::Painting;
use super::texture::{self, Sidecar};
use super::{font, item};

/// The name of the one language file that is read.
pub(super) const LANGUAGE: &str = "en_us";

/// The files of one pack, by their paths with forward slashes.
pub(crate) trait PackFiles: Send + Sync {
    /// Where the pack lies, for messages.
    fn path(&self) -> &Path;

    /// `None` if the pack has no such file.
    fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>>;

    /// Every file's path, in order.
    fn names(&self) -> Vec<String>;

    /// Whether it hides the file in the packs beneath it.
    fn hides(&self, _name: &str) -> bool {
        false
    }

    /// Whether it was made by a blockcam that left out fonts and items.
    fn is_outdated(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, VariantArray)]
pub(crate) enum Kind {
    BlockState,
    Model,
    Texture,
    /// Says how the texture of the same name is cut into frames.
    Animation,
    Biome,
    /// Chooses an item's models, from 1.21.4.
    Item,
    Font,
    /// A zip of a font's glyphs.
    Glyphs,
    /// Only American English is read.
    Language,
    Painting,
    /// Makes sprites of textures.
    Atlas,
    Dimension,
    DimensionType,
}

impl Kind {
    /// The root, the folder under the namespace, and the ending.
    fn place(self) -> [&'static str; 3] {
        match self {
            Self::BlockState => ["assets/", "blockstates/", ".json"],
            Self::Model => ["assets/", "models/", ".json"],
            Self::Texture => ["assets/", "textures/", ".png"],
            Self::Animation => ["assets/", "textures/", ".png.mcmeta"],
            Self::Biome => ["data/", "worldgen/biome/", ".json"],
            Self::Item => ["assets/", "items/", ".json"],
            Self::Font => ["assets/", "font/", ".json"],
            Self::Glyphs => ["assets/", "font/", ".zip"],
            Self::Language => ["assets/", "lang/", ".json"],
            Self::Painting => ["data/", "painting_variant/", ".json"],
            Self::Atlas => ["assets/", "atlases/", ".json"],
            Self::Dimension => ["data/", "dimension/", ".json"],
            Self::DimensionType => ["data/", "dimension_type/", ".json"],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::BlockState => "blockstate",
            Self::Model => "model",
            Self::Texture => "texture",
            Self::Animation => "animation",
            Self::Biome => "biome",
            Self::Item => "item",
            Self::Font => "font",
            Self::Glyphs => "glyphs",
            Self::Language => "language",
            Self::Painting => "painting",
            Self::Atlas => "atlas",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension_type",
        }
    }

    pub fn path_of(self, id: &str) -> String {
        let [root, folder, ending] = self.place();
        let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
        format!("{root}{namespace}/{folder}{name}{ending}")
    }

    /// The kind and id of the file at a path; `None` for sounds, code and the like.
    pub fn of_path(path: &str) -> Option<(Self, String)> {
        Self::VARIANTS.iter().find_map(|&kind| {
            let [root, folder, ending] = kind.place();
            let (namespace, rest) = path.strip_prefix(root)?.split_once('/')?;
            let name = rest.strip_prefix(folder)?.strip_suffix(ending)?;
            (kind != Self::Language || name == LANGUAGE)
                .then(|| (kind, format!("{namespace}:{name}")))
        })
    }

    /// The paths of the files that a file of this kind needs, or why it cannot be used.
    pub fn references(self, bytes: &[u8]) -> Result<BTreeSet<String>, String> {
        let paths = match self {
            Self::BlockState => parse_json::<Definition>(bytes)
                .map(|file| file.models().map(|id| Self::Model.path_of(id)).collect()),
            Self::Model => parse_json::<ModelFile>(bytes).map(|file| {
                let files = file.with_parts();
                let textures =
                    files.iter().flat_map(|it| it.textures()).map(|id| Self::Texture.path_of(id));
                let models =
                    files.iter().flat_map(|it| it.models()).map(|id| Self::Model.path_of(id));
                textures.chain(models).collect()
            }),
            Self::Texture => {
                return texture::decode(bytes)
                    .map(|_| BTreeSet::new())
                    .map_err(|cause| cause.to_string());
            }
            Self::Animation => parse_json::<Sidecar>(bytes).map(|_| BTreeSet::new()),
            Self::Biome | Self::Language | Self::Atlas | Self::Dimension | Self::DimensionType => {
                parse_json::<Json>(bytes).map(|_| BTreeSet::new())
            }
            Self::Item => parse_json::<Json>(bytes).map(|file| {
                item::models_in(&file).into_iter().map(|id| Self::Model.path_of(id)).collect()
            }),
            Self::Font => parse_json::<Json>(bytes).map(|file| font::references(&file).collect()),
            Self::Glyphs => Ok(BTreeSet::new()),
            Self::Painting => parse_json::<Json>(bytes).map(|file| {
                Painting::read(&file).iter().map(|it| Self::Texture.path_of(&it.texture)).collect()
            }),
        };
        paths.map_err(|cause| cause.to_string())
    }
}

/// Whether a path stays inside the folder that it is joined to. Names come from packs and saves, so
/// they may try to climb out.
pub(crate) fn stays_inside(name: &str) -> bool {
    name.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
}
