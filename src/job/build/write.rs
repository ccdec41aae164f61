//! Names and writes the files of a planned build.

use std::collections::HashSet;
use std::path::{self, Path, PathBuf};

use super::{BuildJob, BuildPart};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Sealed};
use crate::fs::check_distinct;
use crate::job::files;
use crate::job::preview::magnified;
use crate::mapart::build::{Area, Build};
use crate::mapart::schematic::{Format, Schematic, guide, materials};
use crate::message::message;
use crate::raster::Raster;
use crate::setting::Setting;

/// WorldEdit keeps a reference for every cell, air included, beside the byte that it read it from.
const WORLDEDIT_BYTES_PER_CELL: f64 = 5.0;

impl BuildJob {
    pub(in crate::job) fn schematic(&self) -> Option<&Path> {
        Some(self.output.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    pub(super) fn extras(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.preview, &self.materials, &self.guide].into_iter().flatten()
    }

    pub(super) fn maps_in_part(&self) -> [u32; 2] {
        self.split.unwrap_or([u32::MAX; 2])
    }

    pub(super) fn parts(
        &self,
        build: &Build,
        [x, z]: [i32; 2],
        cx: &Context,
    ) -> Result<Vec<(BuildPart, Area)>> {
        let Some(output) = self.schematic() else { return Ok(Vec::new()) };
        let [across, down] = self.maps_in_part();
        let part = |((column, row), area): ((u32, u32), Area)| {
            let area = area.with_north_row();
            let mut name = output.file_stem().unwrap_or_default().to_owned();
            name.push(self.suffix(column, row) + ".");
            name.push(output.extension().unwrap_or_default());
            let part = BuildPart {
                path: output.with_file_name(name),
                column,
                row,
                size: build.size(area.clone(), cx)?,
                corner: [x + area.columns.start as i32, z + area.rows.start as i32],
            };
            Ok((part, area))
        };
        build.pieces(across, down).into_iter().map(part).collect()
    }

    pub(super) fn check_outputs(
        &self,
        source: &PathBuf,
        parts: &[(BuildPart, Area)],
    ) -> Result<()> {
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

    pub(super) fn write(
        &self,
        build: &Build,
        parts: &[(BuildPart, Area)],
        format: Option<Format>,
        title: &str,
        corner: [i32; 2],
        cx: &Context,
    ) -> Result<()> {
        let mut drafts = Vec::new();
        if let Some(path) = &self.preview {
            let picture = magnified(Raster::Map(build.picture.clone()), self.zoom, self.grid, cx)?;
            drafts.push(files::draft_still(path, &picture, None, cx)?);
        }
        if let Some(path) = &self.materials {
            drafts.push(files::draft(path, cx, |file| materials::write_csv(build, file, cx))?);
        }
        if let Some(path) = &self.guide {
            drafts
                .push(files::draft(path, cx, |file| guide::write(build, title, corner, file, cx))?);
        }
        if let Some(format) = format {
            warn_of_memory(format, parts.iter().map(|(part, _)| part.size), cx);
            for ((part, area), done) in parts.iter().zip(1..) {
                let name = title.to_owned() + &self.suffix(part.column, part.row);
                let schematic = Schematic::of_build(build, area.clone(), format, name, cx)?;
                drafts.push(files::draft(&part.path, cx, |file| schematic.write(file, cx))?);
                cx.progress("Writing", done, parts.len() as u64);
            }
        }
        cx.check_cancelled()?;
        atomic::commit_all(drafts, Sealed::commit)
    }

    fn suffix(&self, column: u32, row: u32) -> String {
        self.split.map(|_| format!("_{column}_{row}")).unwrap_or_default()
    }
}

fn warn_of_memory(format: Format, sizes: impl Iterator<Item = [u32; 3]>, cx: &Context) {
    let cells = sizes.map(|size| size.map(f64::from).iter().product()).fold(0.0, f64::max);
    let gigabytes = cells * WORLDEDIT_BYTES_PER_CELL / 1e9;
    if format == Format::Sponge && gigabytes >= 1.0 {
        cx.warn(message![
            format!(
                "WorldEdit will need {gigabytes:.1} GB or more to load it, as air counts too; use "
            ),
            Setting::Split,
            " or lower ",
            Setting::MaxHeight
        ]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_huge_schem_gets_a_warning() {
        let warnings = |format, size| {
            let cx = Context::new();
            warn_of_memory(format, [[128, 9, 129], size].into_iter(), &cx);
            cx.warnings()
        };
        assert!(warnings(Format::Sponge, [1280, 384, 1281])[0].to_string().contains("3.1 GB"));
        assert!(warnings(Format::Sponge, [1280, 16, 1281]).is_empty());
        assert!(warnings(Format::Litematica, [1280, 384, 1281]).is_empty());
    }
}
