//! Maps in a save, with their place in its album.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{MapFile, give_commands, map_files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::fs::pattern;
use crate::install::WorldLock;
use crate::install::album::{self, Entry, Install, TileSet};
use crate::job::picture_job::Turn;
use crate::job::preview::Preview;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::job::{PictureInfo, Session};
use crate::mapart::convert;
use crate::setting::Setting;
use crate::world::Save;

/// Installs a picture as maps in a save, with functions that hand them out and hang them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstallJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// The save, which must not be open in the game.
    pub into: PathBuf,
    /// Its name in the album. Using a name again updates the same maps.
    pub name: Option<String>,
    /// Says what would be done, and writes nothing.
    pub dry_run: bool,
    /// Also writes what the maps will show.
    pub preview: Option<Preview>,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// What an [`InstallJob`] or a [`WallJob`](crate::WallJob) put into a save.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstallOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// The world's folder. On a server that is the main world's.
    pub world: PathBuf,
    /// Its maps, and how players get them.
    pub album: AlbumPicture,
    /// How many of its maps have ids that are new to the save.
    pub new_ids: usize,
    /// The preview, if one was asked for.
    pub preview: Option<PathBuf>,
    /// Whether no map was written.
    pub dry_run: bool,
}

/// A picture or a film in a save's album.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AlbumPicture {
    /// As it was given, or else after its first id.
    pub name: String,
    /// In maps.
    pub columns: u32,
    /// In maps.
    pub rows: u32,
    /// How many frames it has, if it is a film.
    pub frames: Option<usize>,
    /// Frame by frame and row by row. Equal tiles of a film share an id.
    pub maps: Vec<MapFile>,
    /// The `/give` command of each map of the first frame.
    pub commands: Vec<String>,
    /// There are none before Minecraft 1.13.
    pub functions: Vec<Function>,
}

/// What an operator can run with `/function`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Such as `blockcam:hang/cat`.
    pub id: String,
    /// What it does, in words.
    pub effect: String,
}

/// A save that is known to take maps, and the name that they get there.
pub(crate) struct Target {
    pub save: Arc<Save>,
    pub dry_run: bool,
    name: Option<String>,
}

/// A finished picture that waits for others, so that they make one step of the album's history.
pub(crate) struct PendingInstall {
    pub target: Target,
    install: Install,
    picture: PictureInfo,
    preview: Option<(PathBuf, Sealed)>,
}

impl InstallJob {
    /// With every other setting at its default.
    pub fn new(source: impl Into<PathBuf>, into: impl Into<PathBuf>) -> Self {
        Self {
            source: source.into(),
            into: into.into(),
            name: None,
            dry_run: false,
            preview: None,
            picture: PictureSettings::default(),
        }
    }

    /// The save changes wholly or not at all, and `blockcam album undo` can take the change back.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<InstallOutput> {
        self.prepare(&session.begin(cx), Turn::default())?.install()
    }

    pub(in crate::job) fn prepare(&self, run: &Run, turn: Turn) -> Result<PendingInstall> {
        let target = Target::open(run, &self.into, self.name.as_deref(), self.dry_run)?;
        let plan = run.plan(&self.source, &self.picture, Purpose::Maps(target.save.version()))?;
        let source = pattern::expand_to_one(&self.source)?;
        self.preview.iter().try_for_each(|preview| preview.check(&source, plan.size()))?;
        let capture = run.capture(&source, &plan, turn.viewer)?;
        let image = convert::quantize(capture.artwork, &capture.quantizing, run.cx)?;
        let draft = |preview: &Preview| {
            preview.draft(&image, run.cx).map(|draft| (preview.path.clone(), draft))
        };
        let preview = self.preview.as_ref().map(draft).transpose()?;
        Ok(PendingInstall { preview, ..target.with(TileSet::still(&image), &source, capture.info) })
    }
}

impl Target {
    /// It fails now rather than after a long render.
    pub(in crate::job) fn open(
        run: &Run,
        save: &Path,
        name: Option<&str>,
        dry_run: bool,
    ) -> Result<Self> {
        let name = name.map(album::check_name).transpose();
        let name = name.map_err(|error| error.about(Setting::Name))?;
        let save = run.save(save)?;
        let home = save.writable_home()?;
        if !dry_run {
            WorldLock::check_free(&home, run.cx)?;
        }
        Ok(Self { save, dry_run, name })
    }

    pub fn with(self, tiles: TileSet, source: &Path, picture: PictureInfo) -> PendingInstall {
        let source =
            source.file_name().unwrap_or(source.as_os_str()).to_string_lossy().into_owned();
        let settings = picture.settings.record();
        let install = Install { tiles, name: self.name.clone(), source, settings };
        PendingInstall { target: self, install, picture, preview: None }
    }
}

impl PendingInstall {
    pub fn install(self) -> Result<InstallOutput> {
        Self::install_together(vec![self])?.remove(0)
    }

    /// All have the first one's save and `dry_run`.
    pub fn install_together(pending: Vec<Self>) -> Result<Vec<Result<InstallOutput>>> {
        let save = pending[0].target.save.clone();
        let dry_run = pending[0].target.dry_run;
        let (installs, pictures): (Vec<_>, Vec<_>) =
            pending.into_iter().map(|one| (one.install, (one.picture, one.preview))).unzip();
        let results = album::install(&save, installs, dry_run)?.into_iter().zip(pictures);
        let outputs = results.map(|(installed, (picture, preview))| {
            let installed = installed?;
            let preview = preview.map(|(path, draft)| draft.commit().map(|()| path)).transpose()?;
            Ok(InstallOutput {
                picture,
                world: save.data_home(),
                album: AlbumPicture::new(&installed.entry, &save),
                preview,
                new_ids: installed.new_ids,
                dry_run,
            })
        });
        Ok(outputs.collect())
    }
}

impl AlbumPicture {
    pub(crate) fn new(entry: &Entry, save: &Save) -> Self {
        let folder = save.maps();
        let functions = entry.wall().functions(save.version()).into_iter();
        Self {
            name: entry.name.clone(),
            columns: entry.columns,
            rows: entry.rows,
            frames: entry.ticks.map(|_| entry.frames.len()),
            maps: map_files(&folder, &entry.frames, entry.columns),
            commands: give_commands(&folder, &entry.frames[0]),
            functions: functions
                .map(|(id, effect)| Function { id, effect: effect.into() })
                .collect(),
        }
    }
}
