//! Builds: writing the files of one, and checking what stands in a world against it.

pub(crate) mod paint;
pub(crate) mod verify;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::atomic::{self, Draft, Sealed};
use crate::error::{Error, Result};
use crate::export::schematic::{Format, MAX_BLOCKS, MAX_CELLS, Schematic, guide, materials};
use crate::export::still;
use crate::map_color::MAP_SIZE;
use crate::mapart::build::{self, Area, Build, BuildRules, Subject};
use crate::raster::Raster;
use crate::report::Report;
use crate::version::GameVersion;
use crate::world::upgrade;

/// The files to make of a build.
pub(crate) struct BuildFiles {
    pub schematic: PathBuf,
    pub format: Format,
    /// How many maps across and down go into each schematic, if not all.
    pub split: Option<[u32; 2]>,
    pub preview: Option<PathBuf>,
    pub zoom: u32,
    pub materials: Option<PathBuf>,
    pub guide: Option<PathBuf>,
    /// What the schematic and the guide call the picture.
    pub title: String,
}

/// One schematic file.
pub(crate) struct Part {
    pub path: PathBuf,
    /// Its column and row among the parts.
    pub place: (u32, u32),
    /// It includes the row to its north, which is the last of the part before.
    pub area: Area,
}

impl BuildFiles {
    /// Plans a build that these files can hold.
    pub fn plan(&self, picture: &Raster, mut rules: BuildRules, report: &Report) -> Result<Build> {
        let [width, height] = picture.size().map(u64::from);
        if width * (height + 1) > MAX_BLOCKS as u64 {
            return Err(Error::usage(format!(
                "a build of {width} x {height} is over the limit of {MAX_BLOCKS} blocks; lower --maps"
            )));
        }
        if rules.version < GameVersion::V1_13 {
            report.warn(format_args!(
                "schematics start at 1.13, so this one is not for {}",
                rules.version
            ));
            rules.version = GameVersion::V1_13;
        }
        let [across, down] = self.maps_in_part().map(|maps| u64::from(maps) * u64::from(MAP_SIZE));
        let layers = MAX_CELLS / (width.min(across) * (height.min(down) + 1));
        if self.format != Format::Structure && layers < rules.layers().into() {
            report.note(format_args!(
                "one file this wide holds {layers} layers; --split allows more"
            ));
            rules.max_height = Some(layers as u32);
        }
        let subject = match picture {
            Raster::Map(image) => Subject::Map(image),
            Raster::Color(image) => Subject::Image(image),
        };
        build::plan(subject, &rules, report)
    }

    /// With a split, `art.schem` becomes `art_0_0.schem`, `art_1_0.schem` and so on.
    pub fn parts(&self, build: &Build) -> Vec<Part> {
        let [across, down] = self.maps_in_part();
        let part = |(place, area): ((u32, u32), Area)| {
            let mut name = self.schematic.file_stem().unwrap_or_default().to_owned();
            name.push(self.suffix(place) + ".");
            name.push(self.schematic.extension().unwrap_or_default());
            Part { path: self.schematic.with_file_name(name), place, area: area.with_north_row() }
        };
        build.pieces(across, down).into_iter().map(part).collect()
    }

    /// The files other than schematics.
    pub fn extras(&self) -> impl Iterator<Item = &Path> {
        [&self.preview, &self.materials, &self.guide].into_iter().filter_map(Option::as_deref)
    }

    pub fn write(&self, build: &Build, report: &Report) -> Result<()> {
        let mut drafts = Vec::new();
        if let Some(path) = &self.preview {
            let picture = Raster::Map(build.picture.clone()).zoomed(self.zoom);
            drafts.push(still::draft(path, &picture, None)?.close()?);
        }
        if let Some(path) = &self.materials {
            drafts.push(draft(path, |file| materials::write_csv(build, file))?);
        }
        if let Some(path) = &self.guide {
            drafts.push(draft(path, |file| guide::write(build, &self.title, file))?);
        }
        let parts = self.parts(build);
        for (part, done) in parts.iter().zip(1..) {
            let name = self.title.clone() + &self.suffix(part.place);
            let schematic = Schematic::of_build(build, part.area.clone(), self.format, name);
            drafts.push(draft(&part.path, |file| schematic.write(file))?);
            report.progress("Writing", done, parts.len() as u64);
        }
        atomic::commit_all(drafts, Sealed::commit)
    }

    fn maps_in_part(&self) -> [u32; 2] {
        self.split.unwrap_or([u32::MAX; 2])
    }

    fn suffix(&self, (col, row): (u32, u32)) -> String {
        self.split.map(|_| format!("_{col}_{row}")).unwrap_or_default()
    }
}

fn draft(path: &Path, write: impl FnOnce(&mut Draft) -> io::Result<()>) -> Result<Sealed> {
    let mut draft = Draft::new(path)?;
    write(&mut draft).and_then(|()| draft.flush()).map_err(|cause| Error::writing(path, cause))?;
    draft.close()
}

/// A schematic with its blocks under today's names, as a save's are. `None` for any other file.
pub(crate) fn read_schematic(path: &Path) -> Result<Option<Schematic>> {
    Ok(Schematic::read(path)?.map(|mut schematic| {
        for state in &mut schematic.palette {
            *state = upgrade::state(state.name(), state.properties().collect(), schematic.version);
        }
        schematic
    }))
}
