//! What a save brings for its own look: packs, and the types of its dimensions.

use std::path::{Path, PathBuf};

use fastnbt::Value;

use super::{DimensionId, Save};
use crate::error::Error;
use crate::nbt::value::at;

/// From 26.1, and before.
const RESOURCE_PACKS: [&str; 2] = ["resourcepacks/resources.zip", "resources.zip"];

/// From 26.1.
const WORLD_SETTINGS: &str = "data/minecraft/world_gen_settings.dat";

impl Save {
    /// Its enabled data packs, the winner last.
    pub(crate) fn data_packs(&self) -> Vec<PathBuf> {
        let is_plain = |name: &str| Path::new(name).file_name().is_some_and(|it| it == name);
        let names = self.level.iter().flat_map(|level| &level.data_packs);
        let paths = names.filter(|name| is_plain(name)).map(|name| self.pack_folder(name));
        paths.filter_map(|path| self.pack_at(path)).collect()
    }

    pub(crate) fn resource_pack(&self) -> Option<PathBuf> {
        RESOURCE_PACKS.iter().find_map(|name| self.pack_at(self.world.join(name)))
    }

    /// A dimension's type: its id, its description, or null.
    pub(crate) fn dimension_type(&self, id: &DimensionId) -> serde_json::Value {
        let type_in = |all: &Value| serde_json::to_value(at(all, &[id.as_str(), "type"])?).ok();
        let in_own_file = || {
            let path = Some(self.world.join(WORLD_SETTINGS)).filter(|path| path.exists())?;
            let root: Value = self.files.read_nbt(&path).inspect_err(|it| self.cx.warn(it)).ok()?;
            type_in(at(&root, &["data", "dimensions"])?)
        };
        let in_level = self.level.as_ref().and_then(|level| type_in(level.dimensions.as_ref()?));
        in_level.or_else(in_own_file).unwrap_or_default()
    }

    fn pack_at(&self, path: PathBuf) -> Option<PathBuf> {
        if path.is_file() {
            // Opening it takes it out of a backup.
            let warn = |cause| self.cx.warn(Error::reading(&self.shown(&path), cause));
            self.files.open(&path).map_err(warn).ok()?;
        }
        (path.is_file() || path.join("pack.mcmeta").exists()).then_some(path)
    }
}
