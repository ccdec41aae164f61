//! A picture in map colours, ready to be cut into maps.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::fs::pattern;
use crate::job::PictureInfo;
use crate::job::picture_job::Turn;
use crate::job::preview::Preview;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::map_color::MapImage;
use crate::mapart::convert;
use crate::version::GameVersion;

pub(super) struct Still {
    pub image: MapImage,
    pub info: PictureInfo,
    /// The one whose colours it has.
    pub version: GameVersion,
    /// What the source's pattern matched.
    pub source: PathBuf,
    /// It waits to be committed.
    pub preview: Option<Sealed>,
}

impl Run<'_> {
    pub(super) fn maps(
        &self,
        source: &Path,
        picture: &PictureSettings,
        purpose: Purpose,
        preview: Option<&Preview>,
        turn: Turn,
    ) -> Result<Still> {
        let plan = self.plan(source, picture, purpose)?;
        let source = pattern::expand_to_one(source)?;
        preview.iter().try_for_each(|preview| preview.check(&source, plan.size()))?;
        let capture = self.capture(&source, &plan, turn.viewer)?;
        let image = convert::quantize(capture.artwork, &capture.quantizing, self.cx)?;
        let preview = preview.map(|preview| preview.draft(&image, self.cx)).transpose()?;
        Ok(Still {
            image,
            info: capture.info,
            version: capture.quantizing.version,
            source,
            preview,
        })
    }
}
