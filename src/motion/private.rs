//! Reads each entity's private compound from a save, whether our pack or OhMyDat wrote it.

use std::collections::BTreeMap;

use fastnbt::Value;

use crate::datapack::recorder::NAMESPACE;
use crate::datapack::recorder::storage::{DEPTH, ID_OBJECTIVE, STORAGE_PATH};
use crate::error::Result;
use crate::nbt::value::{at, items};
use crate::world::Save;

/// Where a pack keeps its tree and its ids.
#[derive(Clone, Copy)]
pub(crate) struct Scheme {
    pub namespace: &'static str,
    path: &'static str,
    objective: &'static str,
}

impl Scheme {
    pub const RECORDER: Self =
        Self { namespace: NAMESPACE, path: STORAGE_PATH, objective: ID_OBJECTIVE };
    pub const OH_MY_DAT: Self = Self { namespace: "oh_my_dat", path: "", objective: "OhMyDatID" };
}

pub(crate) struct PrivateStorage {
    /// `None` if the game has never saved it.
    root: Option<Value>,
    /// By score holder.
    ids: BTreeMap<String, i32>,
}

impl PrivateStorage {
    pub fn read(save: &Save, scheme: Scheme) -> Result<Self> {
        let root = save.command_storage(scheme.namespace, scheme.path)?;
        let ids = save.scoreboard()?.objective(scheme.objective).cloned().unwrap_or_default();
        Ok(Self { root, ids })
    }

    pub fn exists(&self) -> bool {
        self.root.is_some()
    }

    /// Items are counted from the front, since the padding at the back only leads to the last entity served.
    pub fn slot(&self, holder: &str) -> Option<&Value> {
        // Collecting gives every holder a score of 0, which is no id.
        let id = u16::try_from(*self.ids.get(holder)?).ok().filter(|&id| id != 0)?;
        let mut digits = (0..DEPTH).rev().map(|place| usize::from(id >> (2 * place) & 3));
        digits.try_fold(at(self.root.as_ref()?, &["_"])?, |list, digit| items(list).nth(digit))
    }

    /// Each holder that has a slot, in order.
    pub fn slots(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.ids.keys().filter_map(|holder| Some((holder.as_str(), self.slot(holder)?)))
    }
}
