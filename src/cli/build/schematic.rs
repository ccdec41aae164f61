//! `blockcam schematic`.

use std::path::{self, Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::rules::RulesArgs;
use crate::cli::capture::Purpose;
use crate::cli::each::{Parts, Repeatable};
use crate::cli::options::PictureArgs;
use crate::cli::options::frame::{ZoomArg, dimensions};
use crate::cli::outcome::{Outcome, counted, path_text};
use crate::cli::{Session, check_distinct};
use crate::error::{Error, Result};
use crate::export::schematic::{Format, materials};
use crate::export::still;
use crate::map_color::MAP_SIZE;
use crate::mapart::build::{Build, BuildRules};
use crate::pipeline::build::{BuildFiles, Part};

/// The x and z of a build's north-west corner, for the map around the origin.
const CORNER: [i32; 2] = [-64, -65];
/// The most parts that are listed for people; `--json` lists all.
const PARTS_SHOWN: usize = 24;

/// Plan the blocks that a map shows as the picture, for Litematica, WorldEdit or building by hand
#[derive(Args, Clone)]
pub(crate) struct SchematicArgs {
    /// A save (its folder, a backup, or its name in the launcher), an image or a map file
    source: PathBuf,
    /// The schematic to write: .litematic, .schem or .nbt
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Write a file for every so many maps, to build one by one: 1x1 gives a file a map
    #[arg(long, value_name = "CxR", value_parser = dimensions)]
    split: Option<[u32; 2]>,
    /// Also write what the map will show, as a picture
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
    #[command(flatten)]
    zoom: ZoomArg,
    /// Also write how many of each block it takes, as CSV
    #[arg(long, value_name = "FILE")]
    materials: Option<PathBuf>,
    /// Also write a printable HTML page, for building without a mod
    #[arg(long, value_name = "FILE")]
    guide: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Repeatable for SchematicArgs {
    fn parts(&mut self) -> Parts<'_> {
        let extras = [&mut self.preview, &mut self.materials, &mut self.guide];
        Parts {
            source: &self.source,
            pose: &mut self.picture.pose,
            outputs: [&mut self.output].into_iter().chain(extras.into_iter().flatten()).collect(),
            name: None,
        }
    }

    fn run_once(self, _turn: u32, session: &mut Session) -> Result<Outcome> {
        const PURPOSE: Purpose = Purpose::Maps(None);
        if self.picture.color.shades == Some(4) {
            return Err(Error::usage("no block can make the fourth shade; leave out --shades 4"));
        }
        let files = self.files(self.picture.size(PURPOSE)?)?;
        let inputs = [vec![self.source.clone()], self.rules.files()].concat();
        let rules = self.rules.rules()?;

        let capture = self.picture.capture(&self.source, PURPOSE, session)?;
        let how = self.picture.color.quantizing(capture.version, rules.dither, 3);
        let rules = BuildRules { version: how.version, dither: how.dither, ..rules };
        let build = files.plan(&capture.raster, rules, &session.report)?;
        let outcome = capture.outcome();
        drop(capture);

        let parts = files.parts(&build);
        let outputs: Vec<&Path> =
            parts.iter().map(|part| &*part.path).chain(files.extras()).collect();
        check_all_distinct(&inputs, &outputs)?;
        files.write(&build, &session.report)?;
        Ok(outputs.into_iter().fold(outcome, Outcome::file).and(describe(&build, &parts, &files)))
    }
}

impl SchematicArgs {
    fn files(&self, size: [u32; 2]) -> Result<BuildFiles> {
        let format = Format::of_path(&self.output).ok_or_else(|| {
            Error::usage(format!(
                "cannot tell which format {} should have; end its name in .litematic, .schem or .nbt",
                self.output.display()
            ))
        })?;
        self.preview.as_deref().map(still::Format::of).transpose()?;
        let name =
            if self.source.is_dir() { self.source.file_name() } else { self.source.file_stem() };
        Ok(BuildFiles {
            schematic: self.output.clone(),
            format,
            split: self.split,
            preview: self.preview.clone(),
            zoom: self.zoom.for_size(size)?,
            materials: self.materials.clone(),
            guide: self.guide.clone(),
            title: name.map_or("map art".into(), |name| name.to_string_lossy().into_owned()),
        })
    }
}

fn check_all_distinct(inputs: &[PathBuf], outputs: &[&Path]) -> Result<()> {
    let mut seen = std::collections::HashSet::new();
    for &output in outputs {
        inputs.iter().try_for_each(|input| check_distinct(input, output))?;
        if !seen.insert(path::absolute(output).unwrap_or_else(|_| output.into())) {
            let output = output.display();
            return Err(Error::usage(format!(
                "{output} is named twice; give each file its own name"
            )));
        }
    }
    Ok(())
}

fn describe(build: &Build, parts: &[Part], files: &BuildFiles) -> Outcome {
    let needs = materials::needs(build);
    let blocks: u64 = needs.iter().map(|need| need.count).sum();
    let listed = needs.iter().map(|need| json!({"block": need.block.name(), "count": need.count}));
    let size @ [width, height, length] = build.size(build.whole());
    let [x, z] = CORNER;
    let written = match parts {
        [only] => path_text(&only.path),
        _ => counted(parts.len(), "part"),
    };
    let extras: String = files.extras().map(|path| format!(", {}", path.display())).collect();
    Outcome::default()
        .summary(format_args!("Wrote {written}{extras}"))
        .summary(format_args!(
            "The build is {width} x {height} x {length} (x, y, z): {blocks} blocks of {}, for {}",
            counted(needs.len(), "kind"),
            build.version
        ))
        .summary(format_args!(
            "Put its north-west corner at x {x}, z {z}, or any multiple of {MAP_SIZE} from there, \
             under open sky, where no snow falls"
        ))
        .key("size", size)
        .key("blocks", blocks)
        .key("corner", json!({"x": x, "z": z}))
        .key("version", build.version.to_string())
        .key("materials", listed.collect::<Vec<_>>())
        .and(describe_parts(build, parts))
}

fn describe_parts(build: &Build, parts: &[Part]) -> Outcome {
    let mut outcome = Outcome::default();
    for (number, Part { path, place: (col, row), area }) in parts.iter().enumerate() {
        let (x, z) = (CORNER[0] + area.columns.start as i32, CORNER[1] + area.rows.start as i32);
        let entry = json!({
            "path": path_text(path), "col": col, "row": row,
            "size": build.size(area.clone()), "corner": {"x": x, "z": z},
        });
        outcome = outcome.and(Outcome::default().key("parts", [entry]));
        if parts.len() > 1 && number < PARTS_SHOWN {
            outcome = outcome.summary(format_args!("  {} at x {x}, z {z}", path.display()));
        }
    }
    match parts.len() {
        1 => outcome,
        ..=PARTS_SHOWN => outcome.summary("Give every part the same y"),
        _ => outcome.summary("  and so on; --json lists all\nGive every part the same y"),
    }
}
