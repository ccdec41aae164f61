//! Writes what the game would save of its scores and storage.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use fastnbt::{Value, nbt};

use super::storage::merge;
use super::{DIMENSIONS, Entity, Game};
use crate::support::world::write_nbt;

impl Entity {
    /// What `data get entity` shows. Only a player's names the dimension.
    pub(super) fn saved(&self) -> Value {
        let (pos, rotation) =
            (self.pos.to_array().to_vec(), self.rotation.map(|angle| angle as f32).to_vec());
        let mut saved = nbt!({"Pos": pos, "Rotation": rotation});
        if self.kind == "player" {
            merge(&mut saved, nbt!({"Dimension": DIMENSIONS[self.dimension]}));
        }
        merge(&mut saved, self.nbt.clone());
        saved
    }
}

impl Game {
    /// `is_namespaced` chooses the layout of 26.1 and later.
    pub fn save(&self, folder: &Path, is_namespaced: bool) {
        let write = |name: String, old_name: String, data: Value| {
            let name = if is_namespaced { name } else { old_name };
            write_nbt(&folder.join("data").join(name), &nbt!({"data": data}));
        };
        let mut scores = Vec::new();
        for (name, objective) in &self.objectives {
            let entry = |(holder, score)| nbt!({"Name": holder, "Objective": name, "Score": score});
            scores.extend(objective.scores.iter().map(entry));
        }
        write(
            "minecraft/scoreboard.dat".into(),
            "scoreboard.dat".into(),
            nbt!({"PlayerScores": scores}),
        );

        let mut namespaces = BTreeMap::<_, HashMap<_, _>>::new();
        for (id, root) in &self.storage {
            let (namespace, path) = id.split_once(':').unwrap();
            namespaces.entry(namespace).or_default().insert(path.to_owned(), root.clone());
        }
        for (namespace, contents) in namespaces {
            let data = Value::Compound([("contents".to_owned(), Value::Compound(contents))].into());
            write(
                format!("{namespace}/command_storage.dat"),
                format!("command_storage_{namespace}.dat"),
                data,
            );
        }
    }
}
