//! What a save keeps about its entities elsewhere: scores, teams, advancements and command storage.

use std::collections::BTreeMap;

use fastnbt::Value;

use super::player::Uuid;
use super::save::Save;
use crate::error::Result;
use crate::nbt::value::{at, items};

/// A holder is a player's name, or any other entity's UUID.
#[derive(Default)]
pub(crate) struct Scoreboard {
    /// By objective, then by holder.
    scores: BTreeMap<String, BTreeMap<String, i32>>,
    /// By holder.
    teams: BTreeMap<String, String>,
}

impl Scoreboard {
    fn from_nbt(data: &Value) -> Self {
        let list = |key| at(data, &[key]).into_iter().flat_map(items);
        let text = |of: &Value, key| Some(at(of, &[key])?.as_str()?.to_owned());
        let mut board = Self::default();
        for name in list("Objectives").filter_map(|objective| text(objective, "Name")) {
            board.scores.entry(name).or_default();
        }
        for entry in list("PlayerScores") {
            let score = at(entry, &["Score"]).and_then(Value::as_i64).unwrap_or(0) as i32;
            if let Some((objective, holder)) = text(entry, "Objective").zip(text(entry, "Name")) {
                board.scores.entry(objective).or_default().insert(holder, score);
            }
        }
        for (team, name) in list("Teams").filter_map(|team| Some((team, text(team, "Name")?))) {
            let members = at(team, &["Players"]).into_iter().flat_map(items);
            let members = members.filter_map(Value::as_str);
            board.teams.extend(members.map(|member| (member.to_owned(), name.clone())));
        }
        board
    }

    /// An objective's scores, by holder.
    pub fn objective(&self, name: &str) -> Option<&BTreeMap<String, i32>> {
        self.scores.get(name)
    }

    pub fn team(&self, holder: &str) -> Option<&str> {
        self.teams.get(holder).map(String::as_str)
    }
}

/// One player's progress.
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
        let data = self.saved_data("minecraft/scoreboard.dat", "scoreboard.dat")?;
        Ok(data.as_ref().map(Scoreboard::from_nbt).unwrap_or_default())
    }

    /// What `/data get storage <namespace>:<path>` would show.
    pub(crate) fn command_storage(&self, namespace: &str, path: &str) -> Result<Option<Value>> {
        let data = self.saved_data(
            &format!("{namespace}/command_storage.dat"),
            &format!("command_storage_{namespace}.dat"),
        )?;
        Ok(data.and_then(|data| into_field(into_field(data, "contents")?, path)))
    }

    /// A file that cannot be read counts as no progress, after a warning.
    pub(crate) fn advancements(&self, player: Uuid) -> Advancements {
        let paths = ["players/advancements", "advancements"]
            .map(|folder| self.world.join(folder).join(format!("{player}.json")));
        let read = paths.iter().find(|path| path.exists()).map(|path| self.files.read_json(path));
        let read = read.and_then(|read| read.inspect_err(|error| self.report.warn(error)).ok());
        read.map(Advancements).unwrap_or_default()
    }

    /// The `data` tag of a file, which has one name from 26.1 and had another before.
    fn saved_data(&self, name: &str, old_name: &str) -> Result<Option<Value>> {
        let home = self.data_home();
        // Paper keeps some of these files with the overworld.
        let paths =
            [("data", name), ("dimensions/minecraft/overworld/data", name), ("data", old_name)];
        let path = paths
            .iter()
            .map(|(folder, name)| home.join(folder).join(name))
            .find(|path| path.exists());
        let root = path.map(|path| self.files.read_nbt(&path)).transpose()?;
        Ok(root.and_then(|root| into_field(root, "data")))
    }
}

fn into_field(compound: Value, key: &str) -> Option<Value> {
    match compound {
        Value::Compound(mut fields) => fields.remove(key),
        _ => None,
    }
}
