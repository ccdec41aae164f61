//! Plans the blocks that a map shows as a picture, and writes the files that a builder needs.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use super::BuildSettings;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Sealed};
use crate::fs::{check_distinct, pattern};
use crate::job::picture_job::Turn;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::{Plan, Purpose, check_zoom};
use crate::job::{PictureInfo, Session, files};
use crate::map_color::MAP_SIZE;
use crate::mapart::build::{self, Area, Build, BuildRules, Subject};
use crate::mapart::schematic::{Format, MAX_BLOCKS, MAX_CELLS, Schematic, guide, materials};
use crate::message::message;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::version::GameVersion;

/// The x and z of a build's north-west corner, for the map around the origin. Its first row only shades
/// the second, and lies north of the map.
const CORNER: [i32; 2] = [-64, -65];

/// Plans the blocks that a map shows as a picture, for Litematica, WorldEdit or building by hand.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// A `.litematic`, `.schem` or `.nbt`.
    pub output: PathBuf,
    /// Writes a file for every so many maps across and down: `art.schem` becomes `art_0_0.schem`,
    /// `art_1_0.schem` and so on.
    pub split: Option<[u32; 2]>,
    /// Also writes what the map will show, as a picture.
    pub preview: Option<PathBuf>,
    /// Repeats each pixel of the preview so many times across and down.
    pub zoom: u32,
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

/// What a [`BuildJob`] planned and wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// The game that it is for.
    pub version: GameVersion,
    /// In blocks, along x, y and z.
    pub size: [u32; 3],
    /// The x and z of its north-west corner. Any multiple of 128 from there does too.
    pub corner: [i32; 2],
    /// From most to least.
    pub materials: Vec<BlockCount>,
    /// The schematics, row by row.
    pub parts: Vec<BuildPart>,
    /// The preview, the list of materials and the guide, as far as they were asked for.
    pub extras: Vec<PathBuf>,
}

/// One schematic file. It includes the row to its north, which is the last of the part before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildPart {
    /// The file.
    pub path: PathBuf,
    /// Among the parts, from the west.
    pub column: u32,
    /// Among the parts, from the north.
    pub row: u32,
    /// In blocks, along x, y and z.
    pub size: [u32; 3],
    /// The x and z of its north-west corner.
    pub corner: [i32; 2],
}

/// How many there are of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockCount {
    /// Its id, such as `minecraft:red_wool`.
    pub block: String,
    /// Supports included.
    pub count: u64,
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
        let plan = Plan::new(&self.picture, Purpose::Build)?;
        let format = self.check(plan.size())?;
        let rules = self.build.rules(run.cx)?;
        let source = pattern::expand_to_one(&self.source)?;

        let capture = run.capture(&source, &plan, turn.viewer)?;
        let rules =
            BuildRules { version: capture.quantizing.version, dither: plan.dither, ..rules };
        let rules = self.within_format(rules, format, plan.size(), run.cx);
        let subject = match &capture.raster {
            Raster::Map(image) => Subject::Map(image),
            Raster::Color(image) => Subject::Image(image),
        };
        let build = build::plan(subject, &rules, run.cx)?;
        // The picture may take hundreds of megabytes, which the schematics now need.
        drop(capture.raster);

        let parts = self.parts(&build, run.cx)?;
        self.check_outputs(&source, &parts)?;
        // Once the files are in place, nothing may fail.
        let needs = materials::needs(&build, run.cx)?.into_iter();
        let size = build.size(build.whole(), run.cx)?;
        self.write(&build, &parts, format, &title(&source), run.cx)?;
        Ok(BuildOutput {
            picture: capture.info,
            version: build.version,
            size,
            corner: CORNER,
            materials: needs
                .map(|need| BlockCount { block: need.block.name().to_owned(), count: need.count })
                .collect(),
            parts: parts.into_iter().map(|(part, _)| part).collect(),
            extras: self.extras().cloned().collect(),
        })
    }

    /// Refuses what can be told before any work is done.
    fn check(&self, size: [u32; 2]) -> Result<Format> {
        let format = files::schematic_format(&self.output)?;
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
        format: Format,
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
        if format != Format::Structure && layers < rules.layers().into() {
            let holds = format!("one file this wide holds {layers} layers; ");
            cx.note(message![holds, Setting::Split, " allows more"]);
            rules.max_height = Some(layers as u32);
        }
        rules
    }

    fn parts(&self, build: &Build, cx: &Context) -> Result<Vec<(BuildPart, Area)>> {
        let [across, down] = self.maps_in_part();
        let part = |((column, row), area): ((u32, u32), Area)| {
            let area = area.with_north_row();
            let mut name = self.output.file_stem().unwrap_or_default().to_owned();
            name.push(self.suffix(column, row) + ".");
            name.push(self.output.extension().unwrap_or_default());
            let part = BuildPart {
                path: self.output.with_file_name(name),
                column,
                row,
                size: build.size(area.clone(), cx)?,
                corner: [CORNER[0] + area.columns.start as i32, CORNER[1] + area.rows.start as i32],
            };
            Ok((part, area))
        };
        build.pieces(across, down).into_iter().map(part).collect()
    }

    fn check_outputs(&self, source: &PathBuf, parts: &[(BuildPart, Area)]) -> Result<()> {
        let inputs = [Some(source), self.build.stock.as_ref(), self.build.blocks.as_ref()];
        let mut seen = HashSet::new();
        for output in parts.iter().map(|(part, _)| &part.path).chain(self.extras()) {
            inputs.iter().flatten().try_for_each(|input| check_distinct(input, output))?;
            if !seen.insert(path::absolute(output).unwrap_or_else(|_| output.clone())) {
                let output = output.display();
                return Err(Error::usage(format!(
                    "{output} is named twice; give each file its own name"
                )));
            }
        }
        Ok(())
    }

    fn write(
        &self,
        build: &Build,
        parts: &[(BuildPart, Area)],
        format: Format,
        title: &str,
        cx: &Context,
    ) -> Result<()> {
        let mut drafts = Vec::new();
        if let Some(path) = &self.preview {
            let picture = Raster::Map(build.picture.clone()).zoomed(self.zoom, cx)?;
            drafts.push(files::draft_still(path, &picture, None, cx)?);
        }
        if let Some(path) = &self.materials {
            drafts.push(files::draft(path, cx, |file| materials::write_csv(build, file, cx))?);
        }
        if let Some(path) = &self.guide {
            drafts.push(files::draft(path, cx, |file| guide::write(build, title, file, cx))?);
        }
        for ((part, area), done) in parts.iter().zip(1..) {
            let name = title.to_owned() + &self.suffix(part.column, part.row);
            let schematic = Schematic::of_build(build, area.clone(), format, name, cx)?;
            drafts.push(files::draft(&part.path, cx, |file| schematic.write(file, cx))?);
            cx.progress("Writing", done, parts.len() as u64);
        }
        cx.check_cancelled()?;
        atomic::commit_all(drafts, Sealed::commit)
    }

    fn extras(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.preview, &self.materials, &self.guide].into_iter().flatten()
    }

    fn maps_in_part(&self) -> [u32; 2] {
        self.split.unwrap_or([u32::MAX; 2])
    }

    fn suffix(&self, column: u32, row: u32) -> String {
        self.split.map(|_| format!("_{column}_{row}")).unwrap_or_default()
    }
}

/// What the schematic and the guide call the picture.
fn title(source: &Path) -> String {
    let name = if source.is_dir() { source.file_name() } else { source.file_stem() };
    name.map_or("map art".into(), |name| name.to_string_lossy().into_owned())
}
