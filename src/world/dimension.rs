//! A save's dimensions and where each keeps its regions.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastnbt::Value;

use super::java::files::{self, Files};
use super::java::region::RegionFolder;
use crate::block::namespaced;

/// A dimension's id, with its namespace.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DimensionId(String);

impl DimensionId {
    pub fn overworld() -> Self {
        Self::parse("overworld")
    }

    pub fn nether() -> Self {
        Self::parse("the_nether")
    }

    pub fn end() -> Self {
        Self::parse("the_end")
    }

    /// Takes an id, the short names `nether` and `end`, or the numbers used before 1.16.
    pub fn parse(text: &str) -> Self {
        Self(match text.trim().to_lowercase().as_str() {
            "0" | "world" => namespaced("overworld"),
            "-1" | "nether" | "minecraft:nether" => namespaced("the_nether"),
            "1" | "end" | "minecraft:end" => namespaced("the_end"),
            id => namespaced(id),
        })
    }

    pub fn from_nbt(value: &Value) -> Option<Self> {
        value.as_str().map(Self::parse).or_else(|| Some(Self::parse(&value.as_i64()?.to_string())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for DimensionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone)]
pub(crate) struct Dimension {
    pub id: DimensionId,
    pub terrain: RegionFolder,
    /// Empty before 1.17, when entities lay in the terrain's chunks.
    pub entities: RegionFolder,
    /// The `region` folder that is read, and then any others that hold terrain of this dimension.
    pub(super) candidates: Vec<PathBuf>,
}

impl Dimension {
    pub(super) fn new(files: &Arc<Files>, id: DimensionId, candidates: &[PathBuf]) -> Self {
        Self {
            id,
            terrain: RegionFolder::new(files.clone(), candidates[0].clone()),
            entities: RegionFolder::new(files.clone(), candidates[0].with_file_name("entities")),
            candidates: candidates.to_vec(),
        }
    }
}

/// The suffix and inner folder of the worlds that Bukkit splits off beside the main one.
pub(super) const SPLIT_WORLDS: [(&str, &str); 2] = [("_nether", "DIM-1"), ("_the_end", "DIM1")];

/// Every `region` folder of a world. Where two layouts give the same dimension, the newer comes first.
pub(super) fn region_folders(world: &Path) -> BTreeMap<DimensionId, Vec<PathBuf>> {
    let mut found = BTreeMap::<_, Vec<PathBuf>>::new();
    let has_files = |folder: &PathBuf| folder.read_dir().is_ok_and(|mut it| it.next().is_some());
    let mut add = |id: DimensionId, folder: &Path| {
        let regions = folder.join("region");
        if regions.is_dir() && (!found.contains_key(&id) || has_files(&regions)) {
            let candidates = found.entry(id).or_default();
            let real = regions.canonicalize().ok();
            candidates.retain(|other| has_files(other) && other.canonicalize().ok() != real);
            candidates.insert(0, regions);
        }
    };

    add(DimensionId::overworld(), world);
    for folder in files::subfolders(world) {
        // Mods numbered their dimensions too.
        if let Some(number) = files::name_of(&folder).strip_prefix("DIM") {
            add(DimensionId::parse(number), &folder);
        }
    }
    for (suffix, inner) in SPLIT_WORLDS {
        // If the world is a link, its siblings may lie beside either end of it.
        let target = world.canonicalize().ok().filter(|_| world.is_symlink());
        for world in target.as_deref().into_iter().chain([world]) {
            let split = world.with_file_name(files::name_of(world) + suffix);
            if !split.join("region").exists() {
                add(DimensionId::parse(&inner["DIM".len()..]), &split.join(inner));
            }
        }
    }
    for namespace in files::subfolders(&world.join("dimensions")) {
        // An id's path may have several parts.
        let mut open = vec![(namespace.clone(), files::name_of(&namespace) + ":")];
        while let Some((parent, prefix)) = open.pop() {
            for folder in files::subfolders(&parent) {
                let id = prefix.clone() + &files::name_of(&folder);
                add(DimensionId::parse(&id), &folder);
                if !folder.join("region").exists() && id.matches('/').count() < 4 {
                    open.push((folder, id + "/"));
                }
            }
        }
    }
    found
}
