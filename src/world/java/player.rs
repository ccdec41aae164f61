//! The players that a save remembers.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use fastnbt::Value;
use serde::Deserialize;

use super::files::{self, Files};
use super::level::{Level, Placement};
use crate::cache::Stamp;
use crate::context::Context;
use crate::geom::Pose;
use crate::io::read_capped;
use crate::nbt;
use crate::nbt::value::{at, numbers};
use crate::world::dimension::DimensionId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Uuid(pub u128);

impl Uuid {
    /// Reads five hyphenated groups. Like the game, it lets a group drop its leading zeros.
    pub fn parse(text: &str) -> Option<Self> {
        let mut groups = text.split('-');
        let value = [8, 4, 4, 4, 12].iter().try_fold(0, |value: u128, &digits| {
            let group = groups.next().filter(|g| g.len() <= digits && !g.starts_with('+'))?;
            Some(value << (4 * digits) | u128::from_str_radix(group, 16).ok()?)
        })?;
        groups.next().is_none().then_some(Self(value))
    }

    /// An entity's UUID: four ints, or two longs before 1.16.
    pub fn of_entity(entity: &Value) -> Option<Self> {
        at(entity, &["UUID"]).and_then(Self::from_ints).or_else(|| {
            let half = |key| Some(u128::from(at(entity, &[key])?.as_i64()? as u64));
            Some(Self(half("UUIDMost")? << 64 | half("UUIDLeast")?))
        })
    }

    pub fn ints(self) -> [i32; 4] {
        [96, 64, 32, 0].map(|shift| (self.0 >> shift) as i32)
    }

    pub(crate) fn from_ints(ints: &Value) -> Option<Self> {
        let ints: [f64; 4] = numbers(ints)?;
        Some(Self(ints.iter().fold(0, |value, &int| value << 32 | u128::from(int as i32 as u32))))
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", self.0);
        write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    pub uuid: Uuid,
    /// From `usercache.json`; the save itself holds no names, unless Bukkit wrote it.
    pub name: Option<String>,
    pub placement: Placement,
    /// Whether this is the owner of a single-player world.
    pub is_single_player: bool,
    /// The document as it is stored. A server has thousands, and parsed they take a hundred times more.
    stored: Vec<u8>,
}

impl Player {
    fn new(uuid: Uuid, nbt: &Value, stored: Vec<u8>, is_single_player: bool) -> Option<Self> {
        let [yaw, pitch] = at(nbt, &["Rotation"]).and_then(numbers).unwrap_or_default();
        let dimension = at(nbt, &["Dimension"]).and_then(DimensionId::from_nbt);
        let placement = Placement {
            dimension: dimension.unwrap_or_else(DimensionId::overworld),
            pose: Pose::new(numbers(at(nbt, &["Pos"])?)?, yaw, pitch),
        };
        let name = at(nbt, &["bukkit", "lastKnownName"]).and_then(Value::as_str).map(str::to_owned);
        Some(Self { uuid, name, placement, is_single_player, stored })
    }

    pub(crate) fn saved_nbt(&self) -> Value {
        // It has been parsed once, so it cannot fail now.
        nbt::parse_stream(&*self.stored).unwrap_or(Value::Compound(Default::default()))
    }

    /// Changes with anything that is known of them.
    pub fn stamp(&self) -> Stamp {
        Stamp::of((&self.name, &self.stored))
    }

    /// The name, or the UUID where none is known.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.uuid.to_string())
    }
}

/// The files named after a UUID. The game leaves backups and temporary files beside them.
fn player_files(files: &Files, world: &Path, cx: &Context) -> BTreeMap<Uuid, PathBuf> {
    let paths = ["playerdata", "players/data"]
        .into_iter()
        .flat_map(|folder| files.list(&world.join(folder), cx));
    paths
        .filter_map(|path| Some((Uuid::parse(files::name_of(&path).strip_suffix(".dat")?)?, path)))
        .collect()
}

fn read_player(
    files: &Files,
    uuid: Uuid,
    path: &Path,
    level: Option<&Level>,
    cx: &Context,
) -> Option<Player> {
    let is_single_player = level.is_some_and(|level| level.player_uuid == Some(uuid));
    let read = files.read(path, |file| {
        let stored = read_capped(file, nbt::MAX_FILE_BYTES)?;
        Ok(Player::new(uuid, &nbt::parse_stream(&*stored)?, stored, is_single_player))
    });
    read.inspect_err(|error| cx.warn(error)).ok()?
}

fn embedded_player(level: Option<&Level>) -> Option<Player> {
    let nbt = level?.player.as_ref()?;
    Player::new(Uuid::of_entity(nbt).unwrap_or_default(), nbt, fastnbt::to_bytes(nbt).ok()?, true)
}

/// The single player, or a server's only player. It reads one file at most.
pub(crate) fn main_player(
    files: &Files,
    world: &Path,
    level: Option<&Level>,
    cx: &Context,
) -> Option<Player> {
    embedded_player(level).or_else(|| {
        let paths = player_files(files, world, cx);
        let only = paths.keys().next().copied().filter(|_| paths.len() == 1);
        let uuid = level.and_then(|level| level.player_uuid).or(only)?;
        read_player(files, uuid, paths.get(&uuid)?, level, cx)
    })
}

/// Every player, in the order of their UUIDs.
pub(crate) fn all_players(
    files: &Files,
    world: &Path,
    level: Option<&Level>,
    cx: &Context,
) -> Vec<Player> {
    let saved = player_files(files, world, cx).into_iter().take_while(|_| !cx.is_cancelled());
    let saved = saved.filter_map(|(uuid, path)| read_player(files, uuid, &path, level, cx));
    let players: BTreeMap<_, _> =
        saved.chain(embedded_player(level)).map(|player| (player.uuid, player)).collect();
    let mut names = cached_names(files, world, cx);
    let named =
        |player: Player| Player { name: names.remove(&player.uuid).or(player.name), ..player };
    players.into_values().map(named).collect()
}

/// The cache lies beside a server's world, or two folders above a single-player one.
fn cached_names(files: &Files, world: &Path, cx: &Context) -> BTreeMap<Uuid, String> {
    #[derive(Deserialize)]
    struct CachedName {
        name: String,
        uuid: String,
    }
    let world = world.canonicalize().unwrap_or_else(|_| world.to_owned());
    let mut caches = world.ancestors().take(3).map(|folder| folder.join("usercache.json"));
    let entries = caches
        .find(|path| path.exists() && files.holds(path))
        .map(|path| files.read_json::<Vec<CachedName>>(&path));
    let entries = entries.and_then(|read| read.inspect_err(|error| cx.warn(error)).ok());
    entries
        .into_iter()
        .flatten()
        .filter_map(|entry| Some((Uuid::parse(&entry.uuid)?, entry.name)))
        .collect()
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    #[test]
    fn a_folder_of_players_that_cannot_be_listed_is_a_warning() {
        let world = tempfile::tempdir().unwrap();
        let cx = Context::new();
        assert!(all_players(&Files::OnDisk, world.path(), None, &cx).is_empty());
        assert_eq!(cx.warnings(), []);
        std::fs::write(world.path().join("playerdata"), "").unwrap();
        assert!(all_players(&Files::OnDisk, world.path(), None, &cx).is_empty());
        assert!(cx.warnings()[0].to_string().contains("playerdata"));
    }

    #[test]
    fn every_form_of_a_uuid_agrees() {
        let text = "ffffffff-0000-0002-0000-0003fffffffc";
        let uuid = Uuid::parse(text).unwrap();
        assert_eq!(uuid.to_string(), text);
        assert_eq!(Uuid::of_entity(&nbt!({"UUID": [I; -1, 2, 3, -4]})), Some(uuid));
        let longs = nbt!({"UUIDMost": -4_294_967_294_i64, "UUIDLeast": 17_179_869_180_i64});
        assert_eq!(Uuid::of_entity(&longs), Some(uuid));
        assert_eq!(Uuid::parse(&format!("{text}-123456")), None);
    }
}
