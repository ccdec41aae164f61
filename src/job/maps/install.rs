//! Maps in a save, with their place in its album.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{MapFile, give_commands, map_files};
use crate::context::Context;
use crate::datapack::wall::Wall;
use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::install::album::{self, Install, TileSet};
use crate::install::{Access, WorldLock};
use crate::job::live::{GameUpdate, Host, Live};
use crate::job::picture_job::Turn;
use crate::job::preview::Preview;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::job::{PictureInfo, Session};
use crate::setting::Setting;
use crate::world::Save;
use crate::world::map_item::MapFolder;

/// Installs a picture as maps in a save, with functions that hand them out and hang them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstallJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// The save, which must not be open in the game unless the job is `live`.
    pub into: PathBuf,
    /// Installs while the game runs.
    pub live: Option<Live>,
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
    /// Whether the album had no picture of its name.
    pub is_new: bool,
    /// Unset if the picture of its name looked just the same.
    pub is_changed: bool,
    /// For a live install, what makes the running game show it.
    pub update: Option<GameUpdate>,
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
    /// The id of a loot table that drops its maps, from Minecraft 1.14 on.
    pub loot_table: Option<String>,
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
    pub access: Access,
    /// Set if the access is live.
    pub host: Option<Host>,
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
            live: None,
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
        let Self { into, name, dry_run, live, .. } = self;
        let target = Target::open(run, into, name.as_deref(), *dry_run, live.as_ref())?;
        let purpose = Purpose::Maps(target.save.version());
        let sources = std::slice::from_ref(&self.source);
        let still =
            run.caught_up(target.host.as_ref(), sources, &self.picture, turn, |picture, turn| {
                run.maps(&self.source, picture, purpose, self.preview.as_ref(), turn)
            })?;
        let preview = self.preview.as_ref().map(|it| it.path.clone()).zip(still.preview);
        let tiles = TileSet::still(&still.image);
        Ok(PendingInstall { preview, ..target.with(tiles, &still.source, still.info) })
    }
}

impl Target {
    /// It fails now rather than after a long render.
    pub(in crate::job) fn open(
        run: &Run,
        save: &Path,
        name: Option<&str>,
        dry_run: bool,
        live: Option<&Live>,
    ) -> Result<Self> {
        let name = name.map(album::check_name).transpose();
        let name = name.map_err(|error| error.about(Setting::Name))?;
        let save = run.save(save)?;
        let home = save.writable_home()?;
        let access = Access { dry_run, live: live.is_some() };
        access.check(save.version())?;
        if access == Access::closed(false) {
            WorldLock::check_free(&home, run.cx)?;
        }
        let host = live.map(|live| Host::of(&save, live, dry_run)).transpose()?;
        Ok(Self { save, access, host, name })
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

    /// All have the first one's save and access.
    pub fn install_together(pending: Vec<Self>) -> Result<Vec<Result<InstallOutput>>> {
        let save = pending[0].target.save.clone();
        let (access, host) = (pending[0].target.access, pending[0].target.host.clone());
        let (installs, pictures): (Vec<_>, Vec<_>) =
            pending.into_iter().map(|one| (one.install, (one.picture, one.preview))).unzip();
        let (results, news) = album::install(&save, installs, access)?;
        let update = host.map(|host| host.tell(&news, save.context()));
        let outputs = results.into_iter().zip(pictures).map(|(installed, (picture, preview))| {
            let installed = installed?;
            let preview = preview.map(|(path, draft)| draft.commit().map(|()| path)).transpose()?;
            Ok(InstallOutput {
                picture,
                world: save.data_home(),
                album: AlbumPicture::new(&installed.entry.wall(), &save.maps()),
                preview,
                new_ids: installed.new_ids,
                is_new: installed.was_the_same.is_none(),
                is_changed: installed.was_the_same != Some(true),
                update: update.clone(),
                dry_run: access.dry_run,
            })
        });
        Ok(outputs.collect())
    }
}

impl AlbumPicture {
    pub(crate) fn new(wall: &Wall, folder: &MapFolder) -> Self {
        let functions = wall.functions(folder.version).into_iter();
        Self {
            name: wall.name.to_owned(),
            columns: wall.columns,
            rows: wall.frames[0].len() as u32 / wall.columns,
            frames: wall.ticks.map(|_| wall.frames.len()),
            maps: map_files(folder, wall.frames, wall.columns),
            commands: give_commands(folder, &wall.frames[0]),
            functions: functions
                .map(|(id, effect)| Function { id, effect: effect.into() })
                .collect(),
            loot_table: wall.loot_table(folder.version),
        }
    }
}
