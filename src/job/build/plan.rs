//! Plans the blocks that a map shows as a picture.

use std::path::{Path, PathBuf};

use glam::IVec2;

use super::survey::{block_at, map_corner};
use super::{BuildOutput, BuildSettings};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::pattern;
use crate::job::picture_job::Turn;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::{Purpose, check_zoom};
use crate::job::{Session, files};
use crate::map_color::MAP_SIZE;
use crate::mapart::build::{self, Build, BuildRules, Subject};
use crate::mapart::schematic::{Format, MAX_BLOCKS, MAX_CELLS};
use crate::message::message;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::version::GameVersion;

/// Plans the blocks that a map shows as a picture, for Litematica, WorldEdit or building by hand.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// A `.litematic`, `.schem` or `.nbt`. If it is empty, only the preview, the materials and the guide
    /// are written.
    pub output: PathBuf,
    /// Writes a file for every so many maps across and down: `art.schem` becomes `art_0_0.schem`,
    /// `art_1_0.schem` and so on.
    pub split: Option<[u32; 2]>,
    /// Also writes what the map will show, as a picture.
    pub preview: Option<PathBuf>,
    /// Repeats each pixel of the preview so many times across and down.
    pub zoom: u32,
    /// Draws the borders between maps on the preview.
    pub grid: bool,
    /// Also writes how many of each block it takes, as CSV.
    pub materials: Option<PathBuf>,
    /// Also writes a printable HTML page.
    pub guide: Option<PathBuf>,
    /// The x and z of a place on the north-west map. The default is the origin.
    pub near: Option<[f64; 2]>,
    /// The blocks and the shape.
    pub build: BuildSettings,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// All but the files.
pub(super) struct Planned {
    pub build: Build,
    pub output: BuildOutput,
    source: PathBuf,
    format: Option<Format>,
}

impl BuildJob {
    /// With every other setting at its default.
    pub fn new(source: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self {
            source: source.into(),
            output: output.into(),
            split: None,
            preview: None,
            zoom: 1,
            grid: false,
            materials: None,
            guide: None,
            near: None,
            build: BuildSettings::default(),
            picture: PictureSettings::default(),
        }
    }

    /// All of the files appear, or none does.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<BuildOutput> {
        self.run_in(&session.begin(cx), Turn::default())
    }

    pub(in crate::job) fn run_in(&self, run: &Run, turn: Turn) -> Result<BuildOutput> {
        if self.schematic().is_none() && self.extras().next().is_none() {
            let files = message![Setting::Output, " or ", Setting::Preview];
            return Err(Error::usage(message!["there is nothing to write; give ", files]));
        }
        let Planned { build, mut output, source, format } = self.plan(run, turn)?;
        let parts = self.parts(&build, output.corner, run.cx)?;
        self.check_outputs(&source, &parts)?;
        // Once the files are in place, nothing may fail.
        self.write(&build, &parts, format, &title(&source), output.corner, run.cx)?;
        output.parts = parts.into_iter().map(|(part, _)| part).collect();
        output.extras = self.extras().cloned().collect();
        Ok(output)
    }

    pub(super) fn plan(&self, run: &Run, turn: Turn) -> Result<Planned> {
        let plan = run.plan(&self.source, &self.picture, Purpose::Build)?;
        let format = self.check(plan.size())?;
        let corner = self.corner()?;
        let rules = self.build.rules(run.cx)?;
        let source = pattern::expand_to_one(&self.source)?;

        let capture = run.capture(&source, &plan, turn.viewer)?;
        let rules = BuildRules {
            version: capture.quantizing.version,
            mixing: capture.quantizing.mixing,
            maps_in_part: self.maps_in_part(),
            ..rules
        };
        let rules = self.within_format(rules, format, plan.size(), run.cx);
        let subject = match &capture.artwork.raster {
            Raster::Map(image) => Subject::Map(image),
            Raster::Color(image) => Subject::Image(image, &capture.artwork.evenness),
        };
        let build = build::plan(subject, &rules, run.cx)?;
        let output = BuildOutput::new(&build, &rules, capture.info, corner, run.cx)?;
        Ok(Planned { build, output, source, format })
    }

    /// The x and z of the north-west corner. The first row only shades the second, and lies north of
    /// the map.
    fn corner(&self) -> Result<[i32; 2]> {
        let place = block_at(self.near.unwrap_or_default(), Setting::Near)?;
        Ok((map_corner(place) - IVec2::Y).into())
    }

    /// Refuses what can be told before any work is done. Returns the schematic's format, if there is one.
    fn check(&self, size: [u32; 2]) -> Result<Option<Format>> {
        let format = self.schematic().map(files::schematic_format).transpose()?;
        if let Some(preview) = &self.preview {
            files::check_still_name(preview).map_err(|error| error.about(Setting::Preview))?;
        }
        check_zoom(self.zoom, size)?;
        if self.maps_in_part().contains(&0) {
            return Err(Error::usage(message![Setting::Split, " must be 1x1 or more"]));
        }
        let [width, height] = size.map(u64::from);
        if width * (height + 1) > MAX_BLOCKS as u64 {
            let over =
                format!("a build of {width} x {height} is over the limit of {MAX_BLOCKS} blocks");
            return Err(Error::usage(message![over, "; lower ", Setting::Maps]));
        }
        Ok(format)
    }

    /// Narrows the rules to what the files can hold.
    fn within_format(
        &self,
        mut rules: BuildRules,
        format: Option<Format>,
        size: [u32; 2],
        cx: &Context,
    ) -> BuildRules {
        if rules.version < GameVersion::V1_13 {
            cx.warn(format!("schematics start at 1.13, so this one is not for {}", rules.version));
            rules.version = GameVersion::V1_13;
        }
        let [width, height] = size.map(u64::from);
        let [across, down] = self.maps_in_part().map(|maps| u64::from(maps) * u64::from(MAP_SIZE));
        let layers = MAX_CELLS / (width.min(across) * (height.min(down) + 1));
        if format.is_some_and(|format| format != Format::Structure)
            && layers < rules.layers().into()
        {
            let holds = format!("one file this wide holds {layers} layers; ");
            cx.note(message![holds, Setting::Split, " allows more"]);
            rules.max_height = Some(layers as u32);
        }
        rules
    }
}

/// What the schematic and the guide call the picture.
fn title(source: &Path) -> String {
    let name = if source.is_dir() { source.file_name() } else { source.file_stem() };
    name.map_or("map art".into(), |name| name.to_string_lossy().into_owned())
}
