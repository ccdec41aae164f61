//! What `level.dat` says about a world.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fastnbt::Value;

use super::files::Files;
use super::player::Uuid;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::nbt::value::{at, items, numbers};
use crate::version::GameVersion;
use crate::world::dimension::DimensionId;

/// A pose in a dimension.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub dimension: DimensionId,
    pub pose: Pose,
}

#[derive(Clone)]
pub(crate) struct Level {
    pub name: Option<String>,
    pub version: GameVersion,
    pub spawn: Option<Placement>,
    /// In milliseconds since 1970.
    pub last_played: Option<i64>,
    /// The single player's data, which is newer than their file's. Until 26.1.
    pub(crate) player: Option<Value>,
    /// Whose file is the single player's. From 26.1.
    pub(crate) player_uuid: Option<Uuid>,
    /// The names of the enabled data packs in `datapacks`, the winner last.
    pub data_packs: Vec<String>,
    /// Each dimension's settings, by its id. Until 26.1.
    pub dimensions: Option<Value>,
    pub modded_blocks: Arc<ModdedBlocks>,
}

/// The names of mods' numeric ids, before 1.13.
pub(crate) type ModdedBlocks = BTreeMap<i64, String>;

impl Level {
    /// `None` if the world has no such file, or after a warning if it cannot be read.
    pub(crate) fn read(files: &Files, world: &Path, cx: &Context) -> Option<Self> {
        // The game too falls back on the copy that it keeps.
        let paths = ["level.dat", "level.dat_old"].map(|name| world.join(name));
        let mut attempts =
            paths.iter().filter(|path| path.exists()).map(|path| Self::read_file(files, path));
        attempts.find_map(|attempt| attempt.inspect_err(|error| cx.warn(error)).ok())
    }

    fn read_file(files: &Files, path: &Path) -> Result<Self> {
        let root: Value = files.read_nbt(path)?;
        let data = at(&root, &["Data"])
            .ok_or_else(|| Error::reading(&files.shown(path), "it has no Data tag"))?;
        let version = at(data, &["DataVersion"]).and_then(Value::as_i64);
        Ok(Self {
            name: at(data, &["LevelName"]).and_then(Value::as_str).map(str::to_owned),
            version: version.map_or(GameVersion::UNNUMBERED, |number| GameVersion(number as i32)),
            spawn: spawn(data),
            last_played: at(data, &["LastPlayed"]).and_then(Value::as_i64),
            player: at(data, &["Player"]).cloned(),
            player_uuid: at(data, &["singleplayer_uuid"]).and_then(Uuid::from_ints),
            data_packs: (at(data, &["DataPacks", "Enabled"]).into_iter().flat_map(items))
                .filter_map(|name| Some(name.as_str()?.strip_prefix("file/")?.to_owned()))
                .collect(),
            dimensions: at(data, &["WorldGenSettings", "dimensions"]).cloned(),
            modded_blocks: Arc::new(modded_blocks(&root)),
        })
    }
}

/// Forge has kept them in three places. The oldest has items too, and marks a block with a character.
fn modded_blocks(root: &Value) -> ModdedBlocks {
    let places: [(&[&str], &str); 3] = [
        (&["FML", "ItemData"], "\u{1}"),
        (&["FML", "Registries", "fml:blocks", "ids"], ""),
        (&["FML", "Registries", "minecraft:blocks", "ids"], ""),
    ];
    let named = places.into_iter().flat_map(|(keys, mark)| {
        at(root, keys).into_iter().flat_map(items).filter_map(move |entry| {
            let name = at(entry, &["K"])?.as_str()?.strip_prefix(mark)?.to_lowercase();
            let is_a_mods = name.contains(':') && !name.starts_with("minecraft:");
            Some((at(entry, &["V"])?.as_i64()?, name)).filter(|_| is_a_mods)
        })
    });
    named.collect()
}

fn spawn(data: &Value) -> Option<Placement> {
    let number = |keys: &[&str]| at(data, keys).and_then(Value::as_f64).filter(|n| n.is_finite());
    let [x, y, z] = match at(data, &["spawn", "pos"]) {
        Some(pos) => numbers(pos)?,
        None => [number(&["SpawnX"])?, number(&["SpawnY"])?, number(&["SpawnZ"])?],
    };
    let yaw = number(&["spawn", "yaw"]).or(number(&["SpawnAngle"])).unwrap_or(0.0);
    let dimension = at(data, &["spawn", "dimension"]).and_then(DimensionId::from_nbt);
    Some(Placement {
        dimension: dimension.unwrap_or_else(DimensionId::overworld),
        pose: Pose::new([x + 0.5, y, z + 0.5], yaw, number(&["spawn", "pitch"]).unwrap_or(0.0)),
    })
}
