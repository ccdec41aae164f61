//! From a source and the shared options to a picture.

use std::path::Path;

use super::Session;
use super::options::PictureArgs;
use super::options::frame::Colors;
use super::outcome::Outcome;
use crate::error::{Error, Result};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::mapart::{self, Dither, Quantizing};
use crate::picture::{self, Framing};
use crate::pipeline::{Shot, Source};
use crate::raster::Raster;
use crate::version::GameVersion;

/// What the picture is for, which decides several defaults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Still,
    Film,
    /// Map files or a build; for this version if a save that they go into decides it.
    Maps(Option<GameVersion>),
    /// A film as maps in a save of this version.
    Wall(GameVersion),
}

impl Purpose {
    fn is_for_maps(self) -> bool {
        matches!(self, Self::Maps(_) | Self::Wall(_))
    }

    fn is_moving(self) -> bool {
        matches!(self, Self::Film | Self::Wall(_))
    }
}

/// A picture at its final size, not yet reduced to the colours that its output allows.
pub(super) struct Capture {
    /// In map colours already if it is a classic shot or a map file.
    pub raster: Raster,
    /// The game that the output is for.
    pub version: GameVersion,
    /// How it was taken, if it shows a save.
    pub record: Option<serde_json::Value>,
    missing: Vec<String>,
}

impl Capture {
    /// The start of a command's outcome.
    pub fn outcome(&self) -> Outcome {
        let [width, height] = self.raster.size();
        Outcome::default().key("width", width).key("height", height).key("missing", &self.missing)
    }
}

impl PictureArgs {
    pub(super) fn capture(
        &self,
        source: &Path,
        purpose: Purpose,
        session: &mut Session,
    ) -> Result<Capture> {
        if self.camera.game.time_range().is_some() {
            return Err(Error::usage(
                "--time A..B is for `animate`; a single picture takes one time",
            ));
        }
        let size = self.size(purpose)?;
        let mut shot = self.camera.shot(size, self.wants_map_colors(purpose)?)?;
        let opened = session.studio.source(source)?;
        let version = self.version(&opened, purpose)?;
        match opened {
            Source::Save(save) => {
                let view = self.pose.view(&save, shot.eye)?;
                let placement = view.placement(&save)?;
                shot.eye = view.eye;
                let exposure = session.studio.shoot(&save, &shot, &placement, version)?;
                exposure.warn(&save, &placement);
                note_missing(&exposure.missing, session);
                let record = Some(shot.record(&placement));
                Ok(Capture {
                    raster: self.framed(exposure.raster, size),
                    version,
                    record,
                    missing: exposure.missing,
                })
            }
            Source::Picture(raster) => {
                if self.pose.is_given() {
                    session.report.warn(format_args!(
                        "{} is a picture, so the pose is ignored",
                        source.display()
                    ));
                }
                let raster = self.framed(Raster::clone(&raster), size);
                Ok(Capture { raster, version, record: None, missing: Vec::new() })
            }
        }
    }

    pub(super) fn size(&self, purpose: Purpose) -> Result<[u32; 2]> {
        let Shot { width, height, .. } = Shot::game();
        let is_screenshot = purpose == Purpose::Still && self.camera.is_game_look();
        Ok(self.frame.size()?.unwrap_or(if is_screenshot {
            [width, height]
        } else {
            [MAP_SIZE; 2]
        }))
    }

    pub(super) fn wants_map_colors(&self, purpose: Purpose) -> Result<bool> {
        match (self.frame.colors, purpose) {
            (Some(Colors::Full), _) if purpose.is_for_maps() => {
                Err(Error::usage("maps cannot show --colors full"))
            }
            (Some(colors), _) => Ok(colors == Colors::Map),
            (None, purpose) => Ok(purpose.is_for_maps() || !self.camera.is_game_look()),
        }
    }

    pub(super) fn version(&self, source: &Source, purpose: Purpose) -> Result<GameVersion> {
        match (purpose, self.frame.game_version, source) {
            (Purpose::Maps(Some(target)) | Purpose::Wall(target), Some(given), _)
                if given != target =>
            {
                Err(Error::usage(format!(
                    "the save is from {target}, which decides the maps' form; leave out \
                     --game-version {given}"
                )))
            }
            (Purpose::Maps(Some(version)) | Purpose::Wall(version), ..) | (_, Some(version), _) => {
                Ok(version)
            }
            (.., Source::Save(save)) => Ok(save.version()),
            (.., Source::Picture(_)) => Ok(GameVersion::DEFAULT),
        }
    }

    /// Fits and adjusts a picture. One that needs neither stays as it is, map colours included.
    pub(super) fn framed(&self, raster: Raster, size @ [width, height]: [u32; 2]) -> Raster {
        let framing = self.color.framing();
        if raster.size() == size
            && (Framing { fit: Default::default(), ..framing.clone() }) == Framing::default()
        {
            return raster;
        }
        Raster::Color(picture::frame(&raster.to_rgba(), width, height, &framing))
    }

    pub(super) fn to_map_colors(
        &self,
        raster: &Raster,
        version: GameVersion,
        purpose: Purpose,
    ) -> MapImage {
        let how = self.quantizing(version, purpose);
        match raster {
            Raster::Map(image) => mapart::restrict(image, &how),
            Raster::Color(image) => mapart::quantize(image, &how),
        }
    }

    pub(super) fn quantizing(&self, version: GameVersion, purpose: Purpose) -> Quantizing {
        // Diffused errors would crawl from frame to frame.
        let dither = if purpose.is_moving() { Dither::Ordered } else { Dither::default() };
        self.color.quantizing(version, dither, 4)
    }

    /// The picture in the colours that were asked for.
    pub(super) fn finished(
        &self,
        raster: Raster,
        version: GameVersion,
        purpose: Purpose,
    ) -> Result<Raster> {
        let how = self.quantizing(version, purpose);
        Ok(match raster {
            // A classic shot is nearly always fit as it is, and copying it would cost a tenth of its time.
            Raster::Map(ref image) if image.fits(how.version, how.shades) => raster,
            _ if self.wants_map_colors(purpose)? => {
                Raster::Map(self.to_map_colors(&raster, version, purpose))
            }
            _ => raster,
        })
    }
}

pub(super) fn note_missing(missing: &[String], session: &Session) {
    const NAMED: usize = 3;
    if !missing.is_empty() {
        let names = missing[..missing.len().min(NAMED)].join(", ");
        let more = if missing.len() > NAMED {
            format!(" and {} more", missing.len() - NAMED)
        } else {
            String::new()
        };
        session.report.note(format_args!(
            "drawn as plain cubes: {names}{more}; --assets can add a mod's jar"
        ));
    }
}
