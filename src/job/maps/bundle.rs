//! Maps in a zip, for a server that is reached only through a web panel.

use std::path::PathBuf;

use super::AlbumPicture;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Sealed};
use crate::fs::{check_distinct, extension, pattern};
use crate::install::album::{self, TileSet};
use crate::install::bundle::Bundle;
use crate::job::film::{self, FilmSettings};
use crate::job::picture_job::Turn;
use crate::job::preview::Preview;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::job::source::Content;
use crate::job::{PictureInfo, Session, files};
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// Writes maps and a data pack of their own as a zip, to be unpacked in a world's folder. It needs no
/// save, and the game may be running. The picture's `game_version` must be the world's, 1.14 or later.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BundleJob {
    /// A save, a schematic, an image or a map file. A film may have several.
    pub sources: Vec<PathBuf>,
    /// A `.zip`.
    pub output: PathBuf,
    /// What it is called in the game. The default is the zip's name.
    pub name: Option<String>,
    /// Says what would be done, and writes nothing.
    pub dry_run: bool,
    /// Also writes what the maps of a still picture will show.
    pub preview: Option<Preview>,
    /// Makes it a moving wall.
    pub film: Option<FilmSettings>,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// What a [`BundleJob`] wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BundleOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// The zip.
    pub path: PathBuf,
    /// The game that it is for.
    pub version: GameVersion,
    /// Its maps, with their paths in the zip, and how players get them.
    pub contents: AlbumPicture,
    /// The preview, if one was asked for.
    pub preview: Option<PathBuf>,
    /// Whether no zip was written.
    pub dry_run: bool,
}

impl BundleJob {
    /// A still picture, with every other setting at its default.
    pub fn new(source: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self {
            sources: vec![source.into()],
            output: output.into(),
            name: None,
            dry_run: false,
            preview: None,
            film: None,
            picture: PictureSettings::default(),
        }
    }

    /// The file appears whole or not at all.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<BundleOutput> {
        self.run_in(&session.begin(cx), Turn::default())
    }

    pub(in crate::job) fn run_in(&self, run: &Run, turn: Turn) -> Result<BundleOutput> {
        let name = self.checked_name()?;
        let sources = pattern::expand_all(&self.sources)?;
        sources.iter().try_for_each(|source| check_distinct(source, &self.output))?;
        let (tiles, picture, version, preview) = match (&self.film, &self.sources[..]) {
            (Some(film), _) => {
                let wall = film::tiles(run, &sources, film, &self.picture, None, turn)?;
                (wall.tiles, wall.info, wall.version, None)
            }
            (None, [source]) => {
                let preview = self.preview.as_ref();
                let still = run.maps(source, &self.picture, Purpose::LooseMaps, preview, turn)?;
                (TileSet::still(&still.image), still.info, still.version, still.preview)
            }
            (None, _) => {
                return Err(Error::usage(message!["a still takes one ", Setting::Source]));
            }
        };
        let is_of_a_save =
            matches!(&sources[..], [only] if matches!(Content::of(only), Ok(Content::Save)));
        if self.picture.game_version.is_none() && !is_of_a_save {
            let cause =
                format!("this bundle is for Minecraft {version}, and may not work in others; ");
            run.cx.warn(message![cause, "give the server's as ", Setting::GameVersion]);
        }

        let bundle = Bundle::new(&name, &tiles, version, &self.output, run.cx)?;
        let draft = || files::draft(&self.output, run.cx, |file| bundle.write(file));
        let zip = (!self.dry_run).then(draft).transpose()?;
        atomic::commit_all(zip.into_iter().chain(preview).collect(), Sealed::commit)?;
        Ok(BundleOutput {
            picture,
            path: self.output.clone(),
            version,
            contents: AlbumPicture::new(&bundle.wall(), &bundle.folder),
            preview: self.preview.iter().map(|it| it.path.clone()).find(|_| self.film.is_none()),
            dry_run: self.dry_run,
        })
    }

    fn checked_name(&self) -> Result<String> {
        if extension(&self.output) != "zip" {
            let cause = format!(" writes a zip; end the name {} in .zip", self.output.display());
            return Err(Error::usage(message![Setting::Bundle, cause]));
        }
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        album::check_name(self.name.as_deref().unwrap_or(&stem))
            .map_err(|error| error.about(Setting::Name))
    }
}
