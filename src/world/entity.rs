//! Entities, players among them, and the chunks that hold them.

use std::collections::BTreeSet;

use fastnbt::{Tag, Value};
use rayon::prelude::*;
use serde_json::Value as Json;

use super::dimension::{Dimension, DimensionId};
use super::entity_kind::{self, Size};
use super::java::chunk::Chunk;
use super::java::level::Placement;
use super::java::player::{Player, Uuid};
use super::java::region::Damage;
use crate::block::namespaced;
use crate::cache::Log;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, Pose, RegionPos};
use crate::nbt::value::{at, items, numbers};
use crate::nbt::{self, Cursor, Malformed, ROOT_HEADER, snbt};
use crate::version::GameVersion;

pub(crate) const PLAYER: &str = "minecraft:player";

/// The versions that saved a name as a string of JSON.
const JSON_NAMES: std::ops::Range<GameVersion> = GameVersion::V1_13..GameVersion(4290);

/// Far more than a game can tick. It bounds what a flood of empty compounds costs.
const MAX_ENTITIES_IN_CHUNK: usize = 1_000_000;

/// Decides, from an entity and all of its saved data, whether it is wanted.
pub(crate) type EntityTest<'a> = &'a (dyn Fn(&Entity, &Value) -> bool + Sync);

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub uuid: Uuid,
    /// The id of its type.
    pub kind: String,
    /// As plain text. A player whose name is not known goes by the UUID.
    pub name: String,
    pub placement: Placement,
    pub size: Size,
    pub tags: Vec<String>,
}

impl Entity {
    pub fn is_player(&self) -> bool {
        self.kind == PLAYER
    }

    /// What the scoreboard calls it.
    pub fn holder(&self) -> String {
        if self.is_player() { self.name.clone() } else { self.uuid.to_string() }
    }

    fn read(nbt: &Value, dimension: &DimensionId, version: GameVersion) -> Option<Self> {
        let kind = namespaced(at(nbt, &["id"])?.as_str()?);
        let [yaw, pitch] = at(nbt, &["Rotation"]).and_then(numbers).unwrap_or_default();
        let pose = Pose::new(numbers(at(nbt, &["Pos"])?)?, yaw, pitch);
        let name = at(nbt, &["CustomName"]).map(|name| custom_name(name, version));
        Some(Self {
            uuid: Uuid::of_entity(nbt).unwrap_or_default(),
            name: name
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| entity_kind::name(&kind).to_owned()),
            placement: Placement { dimension: dimension.clone(), pose },
            size: Size::of(&kind, nbt),
            tags: tags(nbt),
            kind,
        })
    }
}

fn tags(entity: &Value) -> Vec<String> {
    let tags = at(entity, &["Tags"]).into_iter().flat_map(items);
    tags.filter_map(Value::as_str).map(str::to_owned).collect()
}

fn custom_name(name: &Value, version: GameVersion) -> String {
    let json = name.as_str().filter(|_| JSON_NAMES.contains(&version));
    let parsed = json.and_then(|json| serde_json::from_str(json).ok());
    plain_text(&parsed.unwrap_or_else(|| snbt::to_json(name)))
}

/// A text component without its styles. We have no translations, so their keys stand in.
fn plain_text(component: &Json) -> String {
    match component {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Bool(_) | Json::Number(_) => component.to_string(),
        Json::Array(parts) => parts.iter().map(plain_text).collect(),
        Json::Object(fields) => {
            let own = ["text", "fallback", "translate"].iter().find_map(|key| fields.get(*key));
            own.into_iter().chain(fields.get("extra")).map(plain_text).collect()
        }
    }
}

/// Adds an entity and all who ride it, where they pass the test.
fn gather(
    nbt: &Value,
    dimension: &DimensionId,
    version: GameVersion,
    test: EntityTest,
    found: &mut Vec<Entity>,
) {
    found.extend(Entity::read(nbt, dimension, version).filter(|entity| test(entity, nbt)));
    for rider in at(nbt, &["Passengers"]).into_iter().flat_map(items) {
        gather(rider, dimension, version, test, found);
    }
}

impl Player {
    /// `nbt` is [`Self::live_nbt`].
    pub fn entity(&self, nbt: &Value) -> Entity {
        Entity {
            uuid: self.uuid,
            kind: PLAYER.to_owned(),
            name: self.label(),
            placement: self.placement.clone(),
            size: Size::of(PLAYER, nbt),
            tags: tags(nbt),
        }
    }

    /// The saved data with `SelectedItem`, which the game adds for commands to see.
    pub fn live_nbt(&self) -> Value {
        let number = |of: &Value, key| at(of, &[key]).and_then(Value::as_i64);
        let mut live = self.saved_nbt();
        let slot = number(&live, "SelectedItemSlot").unwrap_or(0);
        let is_held = |item: &&Value| number(item, "Slot") == Some(slot);
        let held = at(&live, &["Inventory"]).and_then(|all| items(all).find(is_held)).cloned();
        if let (Value::Compound(fields), Some(Value::Compound(mut held))) = (&mut live, held) {
            held.remove("Slot");
            fields.insert("SelectedItem".to_owned(), Value::Compound(held));
        }
        live
    }

    /// What the player rides is saved with them, and not in its chunk.
    pub fn mounts(&self, nbt: &Value, version: GameVersion, test: EntityTest) -> Vec<Entity> {
        let own = at(nbt, &["DataVersion"]).and_then(Value::as_i64);
        let version = own.map_or(version, |number| GameVersion(number as i32));
        let mut found = Vec::new();
        if let Some(mount) = at(nbt, &["RootVehicle", "Entity"]) {
            gather(mount, &self.placement.dimension, version, test, &mut found);
        }
        found
    }
}

impl Dimension {
    /// The regions that may hold entities. No file is opened.
    pub fn entity_regions(&self) -> Result<BTreeSet<RegionPos>> {
        Ok(self.entities.regions()?.into_iter().chain(self.terrain.regions()?).collect())
    }

    /// The entities that pass a test, from those of a region's chunks that are wanted.
    pub fn entities_in(
        &self,
        region: RegionPos,
        is_wanted: impl Fn(&ChunkPos) -> bool,
        test: EntityTest,
        cx: &Context,
    ) -> Result<Vec<Entity>> {
        cx.check_cancelled()?;
        let apart: BTreeSet<_> = self.entities.chunks_in(region)?.into_iter().collect();
        // A chunk that was last loaded before 1.17 still has its entities with its blocks.
        let mut chunks = apart.clone();
        chunks.extend(self.terrain.chunks_in(region)?);
        let read = |pos: ChunkPos, log: &Log| {
            if cx.is_cancelled() {
                return Vec::new();
            }
            let is_apart = apart.contains(&pos);
            let folder = if is_apart { &self.entities } else { &self.terrain };
            let read = folder.read(pos, |nbt| {
                let found = self.entities_of_chunk(nbt, test)?;
                let are_real =
                    is_apart || found.is_empty() || Chunk::parse(pos, nbt)?.is_finished();
                Ok(if are_real { found } else { Vec::new() })
            });
            read.map_err(|damage| folder.log(pos, damage, log)).ok().flatten().unwrap_or_default()
        };
        let wanted: Vec<_> = chunks.into_iter().filter(is_wanted).collect();
        let read_all =
            |log: &Log| wanted.into_par_iter().flat_map_iter(|pos| read(pos, log)).collect();
        let found = Log::reporting(cx, read_all)?;
        cx.check_cancelled().map(|()| found)
    }

    fn entities_of_chunk(&self, nbt: &[u8], test: EntityTest) -> Result<Vec<Entity>, Damage> {
        let mut outline = Outline::default();
        outline.walk(&mut Cursor::at_root(nbt)?)?;
        let version = outline.version.map_or(GameVersion::UNNUMBERED, GameVersion);
        let mut found = Vec::new();
        for span in outline.entities {
            let entity = nbt::parse(&[&ROOT_HEADER, &nbt[span]].concat())?;
            gather(&entity, &self.id, version, test, &mut found);
        }
        Ok(found)
    }
}

/// Where a chunk's entities lie, so that its blocks need not be parsed.
#[derive(Default)]
struct Outline {
    version: Option<i32>,
    entities: Vec<std::ops::Range<usize>>,
}

impl Outline {
    fn walk(&mut self, cursor: &mut Cursor) -> Result<(), Malformed> {
        cursor.fields(|cursor, name, tag| match (name, tag) {
            (b"Level", Tag::Compound) => self.walk(cursor),
            (b"DataVersion", _) => cursor.integer(tag).map(|number| self.version = number),
            (b"Entities" | b"entities", Tag::List) => cursor.items(|cursor, tag| {
                let start = cursor.offset();
                cursor.skip(tag)?;
                self.entities.extend((tag == Tag::Compound).then(|| start..cursor.offset()));
                if self.entities.len() > MAX_ENTITIES_IN_CHUNK {
                    return Err(Malformed::TooHeavy(MAX_ENTITIES_IN_CHUNK));
                }
                Ok(())
            }),
            _ => cursor.skip(tag),
        })
    }
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    #[test]
    fn a_name_is_plain_text_in_every_version() {
        for (version, name, plain) in [
            (1343, nbt!("[1]"), "[1]"),
            (3955, nbt!(r#"{"text":"a","color":"red","extra":["b",{"text":"c"}]}"#), "abc"),
            (3955, nbt!(r#""quoted""#), "quoted"),
            (3955, nbt!("not JSON"), "not JSON"),
            (4325, nbt!(r#""quoted""#), r#""quoted""#),
            (4325, nbt!({"text": "a", "extra": [{"": "b"}, {"text": "c"}]}), "abc"),
        ] {
            assert_eq!(custom_name(&name, GameVersion(version)), plain);
        }
    }
}
