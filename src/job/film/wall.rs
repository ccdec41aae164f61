//! A film as maps in a save, which a data pack shows in turn.

use std::path::PathBuf;

use super::frames::Frames;
use super::{FilmSettings, series};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::pattern;
use crate::install::album::TileSet;
use crate::job::live::Live;
use crate::job::maps::{InstallOutput, PendingInstall, Target};
use crate::job::picture_job::Turn;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::job::{PictureInfo, Session};
use crate::message::message;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::version::GameVersion;

pub(in crate::job) const TICKS_PER_SECOND: f64 = 20.0;

/// A wall's function tests every frame's number at every step.
const MAX_FRAMES: u32 = 5000;

/// Installs a film as a moving wall of maps, in a save of Minecraft 1.14 or later.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallJob {
    /// A save or a schematic; several saves or images, or a folder of them; or an animated GIF, PNG or WebP.
    pub sources: Vec<PathBuf>,
    /// The save, which must not be open in the game unless the job is `live`.
    pub into: PathBuf,
    /// Installs while the game runs.
    pub live: Option<Live>,
    /// Its name in the album. Using a name again updates the same maps.
    pub name: Option<String>,
    /// Says what would be done, and writes nothing.
    pub dry_run: bool,
    /// What moves, and for how long.
    pub film: FilmSettings,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

impl WallJob {
    /// With every other setting at its default.
    pub fn new(
        sources: impl IntoIterator<Item = impl Into<PathBuf>>,
        into: impl Into<PathBuf>,
    ) -> Self {
        Self {
            sources: sources.into_iter().map(Into::into).collect(),
            into: into.into(),
            live: None,
            name: None,
            dry_run: false,
            film: FilmSettings::default(),
            picture: PictureSettings::default(),
        }
    }

    /// The save changes wholly or not at all, and `blockcam album undo` can take the change back.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<InstallOutput> {
        self.prepare(&session.begin(cx), Turn::default())?.install()
    }

    pub(in crate::job) fn prepare(&self, run: &Run, turn: Turn) -> Result<PendingInstall> {
        self.film.check(&self.picture)?;
        let Self { into, name, dry_run, live, .. } = self;
        let target = Target::open(run, into, name.as_deref(), *dry_run, live.as_ref())?;
        let version = target.save.version();
        if version < GameVersion::V1_14 {
            return Err(Error::failure(format!(
                "a moving wall needs Minecraft 1.14 or later, and the save is from {version}"
            )));
        }
        let wall = run.caught_up(
            target.host.as_ref(),
            &self.sources,
            &self.picture,
            turn,
            |picture, turn| tiles(run, &self.sources, &self.film, picture, Some(version), turn),
        )?;
        Ok(target.with(wall.tiles, &pattern::expand_all(&self.sources)?[0], wall.info))
    }
}

/// A film that is cut into maps.
pub(in crate::job) struct Tiles {
    pub tiles: TileSet,
    pub info: PictureInfo,
    /// The one whose colours it has.
    pub version: GameVersion,
}

/// `version` is that of the save which they are for, if there is one.
pub(in crate::job) fn tiles(
    run: &Run,
    sources: &[PathBuf],
    film: &FilmSettings,
    picture: &PictureSettings,
    version: Option<GameVersion>,
    turn: Turn,
) -> Result<Tiles> {
    film.check(picture)?;
    let sources = series::expand(sources, run)?;
    let purpose = version.map_or(Purpose::LooseWall, Purpose::Wall);
    let plan = run.plan(super::first_of(&sources)?, picture, purpose)?;
    let mut frames = Frames::new(run, &sources, film, &plan, turn)?;
    if frames.length() > MAX_FRAMES {
        let limit = format!("a moving wall has {MAX_FRAMES} frames at most; lower ");
        return Err(Error::usage(message![limit, Setting::Frames]));
    }
    let mut tiles = TileSet::film(ticks_a_frame(frames.fps(), run.cx));
    for frame in &mut frames {
        if let Raster::Map(image) = frame?.raster {
            tiles.push(&image)?;
        }
    }
    Ok(Tiles { tiles, version: frames.quantizing.version, info: frames.finish() })
}

fn ticks_a_frame(fps: f64, cx: &Context) -> u32 {
    let ticks = (TICKS_PER_SECOND / fps).round().max(1.0);
    let shown = TICKS_PER_SECOND / ticks;
    if (shown - fps).abs() > 0.01 {
        cx.note(format!("the game counts in ticks, so the wall shows {shown:.1} frames a second"));
    }
    ticks as u32
}
