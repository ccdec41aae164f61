//! Entities, players among them, and the chunks that hold them.

use std::collections::BTreeSet;

use fastnbt::Value;
use rayon::prelude::*;

use super::dimension::{Dimension, DimensionId};
use super::entity_kind::{self, Size};
use super::java::chunk::Chunk;
use super::java::level::Placement;
use super::java::occupants::Occupants;
use super::java::player::{Player, Uuid};
use super::java::region::Damage;
use super::text::Component;
use crate::block::namespaced;
use crate::cache::Log;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, Pose, RegionPos};
use crate::nbt::value::{at, items, numbers};
use crate::version::GameVersion;

pub(crate) const PLAYER: &str = "minecraft:player";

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

    /// `None` if it has no type or no sound position.
    pub fn read(nbt: &Value, dimension: &DimensionId, version: GameVersion) -> Option<Self> {
        let kind = namespaced(at(nbt, &["id"])?.as_str()?);
        let [yaw, pitch] = at(nbt, &["Rotation"]).and_then(numbers).unwrap_or_default();
        let pose = Pose::new(numbers(at(nbt, &["Pos"])?)?, yaw, pitch);
        let name = at(nbt, &["CustomName"]).map(|name| Component::of_name(name, version).plain());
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
        let occupants = Occupants::parse(nbt)?;
        let mut found = Vec::new();
        for entity in occupants.entities.all() {
            gather(&entity?, &self.id, occupants.entity_version, test, &mut found);
        }
        Ok(found)
    }
}
