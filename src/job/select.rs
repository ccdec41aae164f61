//! The players and entities that a selector finds.

use std::path::PathBuf;

use super::Session;
use super::inspect::Place;
use super::viewpoint::{self, Searcher};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::motion::{PoseSpec, PrivateStorage, Scheme};
use crate::nbt::snbt;
use crate::select::Selector;
use crate::setting::Setting;
use crate::world::{DimensionId, Entity, Save};

pub struct SelectJob {
    pub save: PathBuf,
    pub selector: String,
    /// Where the search starts. The default is the executor, else the player, else the spawn.
    pub pos: Option<[f64; 3]>,
    pub dimension: Option<String>,
    /// Who `@s` is.
    pub executor: Option<String>,
    pub seed: Option<i64>,
    /// The pack whose private storage is read too.
    pub storage: Option<String>,
}

#[derive(Clone, Debug)]
pub struct EntityInfo {
    /// A nameless player's is their UUID.
    pub name: String,
    pub uuid: String,
    pub kind: String,
    pub tags: Vec<String>,
    pub place: Place,
    /// If it was asked for, and the entity has any.
    pub storage: Option<Storage>,
}

#[derive(Clone, Debug)]
pub struct Storage {
    pub snbt: String,
    pub json: serde_json::Value,
}

impl SelectJob {
    pub fn run(&self, session: &Session, cx: &Context) -> Result<Vec<EntityInfo>> {
        let selector: Selector = self.selector.parse()?;
        let scheme = self.storage.as_deref().map(scheme).transpose()?;
        let save = session.begin(cx).save(&self.save)?;
        let dimension = self.dimension.as_deref().map(DimensionId::parse);
        let origin = PoseSpec { feet: self.pos, dimension, ..PoseSpec::default() };
        let searcher = Searcher { save: &save, origin, seed: self.seed };
        let executor = match &self.executor {
            Some(text) => Some(searcher.find_one(&viewpoint::selector(Setting::As, text)?, None)?),
            None => None,
        };
        let entities = selector.find(&searcher.scope(&selector, executor.as_ref())?)?;
        let storage = scheme.map(|scheme| read_storage(&save, scheme)).transpose()?;
        cx.check_cancelled()?;
        if entities.is_empty() {
            cx.note(format!("`{selector}` finds no entity"));
        }
        let describe = |entity: &Entity| {
            let slot = storage.as_ref().and_then(|storage| storage.slot(&entity.holder()));
            let storage =
                slot.map(|slot| Storage { snbt: snbt::to_text(slot), json: snbt::to_json(slot) });
            EntityInfo { storage, ..entity.into() }
        };
        Ok(entities.iter().map(describe).collect())
    }
}

/// Checks the name of a pack that has private storage.
pub fn storage_name(text: &str) -> Result<String> {
    scheme(text).map(|scheme| scheme.namespace.to_owned())
}

fn scheme(text: &str) -> Result<Scheme> {
    let schemes = [Scheme::OH_MY_DAT, Scheme::RECORDER];
    let named = schemes.into_iter().find(|scheme| scheme.namespace == text.trim_end_matches(':'));
    let names = schemes.map(|scheme| scheme.namespace).join(" or ");
    named.ok_or_else(|| Error::usage(format!("expected {names}")))
}

fn read_storage(save: &Save, scheme: Scheme) -> Result<PrivateStorage> {
    let storage = PrivateStorage::read(save, scheme)?;
    if !storage.exists() {
        let path = save.path();
        save.context().warn(format!(
            "{} has no saved storage of {}",
            path.display(),
            scheme.namespace
        ));
    }
    save.warn_of_nameless(&save.players());
    Ok(storage)
}

impl From<&Entity> for EntityInfo {
    fn from(entity: &Entity) -> Self {
        Self {
            name: entity.name.clone(),
            uuid: entity.uuid.to_string(),
            kind: entity.kind.clone(),
            tags: entity.tags.clone(),
            place: (&entity.placement).into(),
            storage: None,
        }
    }
}
