//! The recorder from the outside: its pack goes into a save, and its takes come back out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Session;
use super::inspect::Place;
use crate::context::Context;
pub use crate::datapack::recorder::takes::{MAX_MINUTES, MAX_TAKES};
pub use crate::datapack::recorder::{NAMESPACE, TRIGGER};
use crate::error::Result;
use crate::install::recorder;
use crate::motion::Takes;
use crate::version::GameVersion;
use crate::world::Save;

pub struct Recorder(Arc<Save>);

pub struct TakeInfo {
    /// The player, as the scoreboard spells them.
    pub holder: String,
    /// Among that player's takes, from 1.
    pub number: usize,
    pub is_flight: bool,
    pub seconds: f64,
    pub start: Place,
}

impl Recorder {
    pub fn open(save: &Path, session: &Session, cx: &Context) -> Result<Self> {
        session.begin(cx).save(save).map(Self)
    }

    pub fn version(&self) -> GameVersion {
        self.0.version()
    }

    /// The world whose data packs the game uses.
    pub fn world(&self) -> PathBuf {
        self.0.data_home()
    }

    pub fn is_installed(&self) -> bool {
        self.0.has_pack(NAMESPACE)
    }

    /// Returns the pack's folder.
    pub fn install(&self, dry_run: bool) -> Result<PathBuf> {
        recorder::install(&self.0, dry_run).map(|()| self.0.pack_folder(NAMESPACE))
    }

    /// The takes stay. Says whether there was a pack.
    pub fn remove(&self, dry_run: bool) -> Result<bool> {
        recorder::remove(&self.0, dry_run)
    }

    /// As the game last saved them.
    pub fn takes(&self) -> Result<Vec<TakeInfo>> {
        let takes = Takes::of(&self.0)?;
        let described = takes.all().into_iter().map(|(holder, number, take)| TakeInfo {
            holder: holder.to_owned(),
            number,
            is_flight: take.is_flight(),
            seconds: take.seconds(),
            start: (&take.start()).into(),
        });
        Ok(described.collect())
    }
}
