//! What a save keeps about its entities elsewhere: scores, teams, advancements and command storage.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastnbt::Value;

use super::player::Uuid;
use crate::error::Result;
use crate::nbt::value::{at, items};
use crate::nbt::{Document, NbtError, Part};
use crate::world::save::Save;

/// A holder is a player's name, or any other entity's UUID.
#[derive(Default)]
pub(crate) struct Scoreboard {
    /// By objective, then by holder.
    scores: BTreeMap<String, BTreeMap<String, i32>>,
    /// By holder.
    teams: BTreeMap<String, Arc<str>>,
}

impl Scoreboard {
    /// Parses an entry at a time, since a server's whole board would take a gigabyte as one tree.
    fn read(data: Part) -> Result<Self, NbtError> {
        let each = |key, visit: &mut dyn FnMut(Value)| {
            data.at(&[key])?.map_or(Ok(()), |list| list.each_compound(visit))
        };
        let text = |of: &Value, key| Some(at(of, &[key])?.as_str()?.to_owned());
        let mut board = Self::default();
        each("Objectives", &mut |objective| {
            board.scores.extend(text(&objective, "Name").map(|name| (name, BTreeMap::new())));
        })?;
        each("PlayerScores", &mut |entry| {
            let score = at(&entry, &["Score"]).and_then(Value::as_i64).unwrap_or(0) as i32;
            if let Some((objective, holder)) = text(&entry, "Objective").zip(text(&entry, "Name")) {
                board.scores.entry(objective).or_default().insert(holder, score);
            }
        })?;
        each("Teams", &mut |team| {
            let Some(name) = text(&team, "Name").map(Arc::<str>::from) else { return };
            let members = at(&team, &["Players"]).into_iter().flat_map(items);
            let members = members.filter_map(Value::as_str);
            board.teams.extend(members.map(|member| (member.to_owned(), name.clone())));
        })?;
        Ok(board)
    }

    /// An objective's scores, by holder.
    pub fn objective(&self, name: &str) -> Option<&BTreeMap<String, i32>> {
        self.scores.get(name)
    }

    pub fn team(&self, holder: &str) -> Option<&str> {
        self.teams.get(holder).map(Arc::as_ref)
    }
}

/// One player's progress in some advancements.
#[derive(Default)]
pub(crate) struct Advancements(serde_json::Value);

impl Advancements {
    pub fn is_done(&self, id: &str) -> bool {
        self.0[id]["done"] == true
    }

    pub fn has_criterion(&self, id: &str, criterion: &str) -> bool {
        self.0[id]["criteria"].get(criterion).is_some()
    }
}

impl Save {
    pub(crate) fn scoreboard(&self) -> Result<Scoreboard> {
        let board =
            self.saved_data("minecraft/scoreboard.dat", "scoreboard.dat", Scoreboard::read)?;
        Ok(board.unwrap_or_default())
    }

    /// What `/data get storage <namespace>:<path>` would show.
    pub(crate) fn command_storage(&self, namespace: &str, path: &str) -> Result<Option<Value>> {
        let stored = self.saved_data(
            &format!("{namespace}/command_storage.dat"),
            &format!("command_storage_{namespace}.dat"),
            |data| data.at(&["contents", path])?.map_or(Ok(None), Part::compound),
        )?;
        Ok(stored.flatten())
    }

    /// A file that cannot be read counts as no progress, after a warning.
    pub(crate) fn advancements(&self, player: Uuid, ids: &[&str]) -> Advancements {
        let paths = ["players/advancements", "advancements"]
            .map(|folder| self.world.join(folder).join(format!("{player}.json")));
        let read = paths.iter().find(|path| path.exists()).map(|path| self.files.read_json(path));
        let read = read.and_then(|read| read.inspect_err(|error| self.cx.warn(error)).ok());
        let mut progress: serde_json::Map<_, _> = read.unwrap_or_default();
        progress.retain(|id, _| ids.contains(&id.as_str()));
        Advancements(progress.into())
    }

    /// Hands `read` the `data` tag of a file, which has one name from 26.1 and had another before.
    fn saved_data<T>(
        &self,
        name: &str,
        old_name: &str,
        read: impl FnOnce(Part) -> Result<T, NbtError>,
    ) -> Result<Option<T>> {
        let home = self.data_home();
        // Paper keeps some of these files with the overworld.
        let paths =
            [("data", name), ("dimensions/minecraft/overworld/data", name), ("data", old_name)];
        let path = paths
            .iter()
            .map(|(folder, name)| home.join(folder).join(name))
            .find(|path| path.exists());
        let Some(path) = path else { return Ok(None) };
        self.files.read(&path, |file| {
            Document::read_large(file)?.root()?.at(&["data"])?.map(read).transpose()
        })
    }
}
