//! What all requests share.

use std::io;
use std::path::{self, Path, PathBuf};

use blockcam::unstable::browse;
use blockcam::unstable::trial::Trial;
use blockcam::{Context, PictureSettings, Result, Session, Sky};
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::files::{Files, Origin};
use super::tasks::Tasks;

pub struct Studio {
    pub session: Session,
    pub files: Files,
    pub tasks: Tasks,
    /// Holds the schematic that the page last asked to turn in 3D.
    pub model: Mutex<Option<TempDir>>,
    /// The wall that was last tried.
    pub trial: Mutex<Option<Trial>>,
    /// The command line's settings, by name.
    pub first_settings: Map<String, Value>,
    /// Tells the page whether what it remembers is from this run. It is no secret.
    pub run_id: u32,
}

impl Studio {
    pub fn new(first_settings: Map<String, Value>) -> io::Result<Self> {
        Ok(Self {
            session: Session::new().keeping_a_picture(),
            files: Files::new()?,
            tasks: Tasks::default(),
            model: Mutex::default(),
            trial: Mutex::default(),
            first_settings,
            run_id: getrandom::u32().map_err(|cause| io::Error::other(cause.to_string()))?,
        })
    }

    /// Takes the files that the command line names as chosen.
    pub fn start_with(
        &mut self,
        source: Option<&Path>,
        picture: &PictureSettings,
        cx: &Context,
    ) -> Result<()> {
        let choose = |path: &Path| Value::from(self.files.choose(&whole_path(path), Origin::Disk));
        if let Some(source) = source {
            browse::glance(source, &self.session, cx)?;
            self.first_settings.insert("source".into(), choose(source));
        }
        if let Some(overlay) = &picture.overlay {
            self.first_settings.insert("overlay".into(), choose(overlay));
        }
        if let Some(Sky::Panorama(file)) = &picture.sky {
            self.first_settings.insert("sky".into(), choose(file));
        }
        let assets = picture.assets.iter().map(|it| choose(it)).collect();
        self.first_settings.insert("assets".into(), assets);
        let skins = picture.skins.iter().cloned().map(|mut skin| {
            skin.file = self.files.choose(&whole_path(&skin.file), Origin::Disk).into();
            skin.to_string()
        });
        self.first_settings.insert("skin".into(), skins.collect());
        Ok(())
    }
}

/// So that a copied command works in any folder. A launcher's name for a save stays as it is.
pub fn whole_path(name: &Path) -> PathBuf {
    path::absolute(name).ok().filter(|path| path.exists()).unwrap_or_else(|| name.to_owned())
}
