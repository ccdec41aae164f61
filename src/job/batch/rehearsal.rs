//! Takes a batch's shots into a temporary folder, to tell which of its results are out of date.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, ScratchFolder};
use crate::fs::extension;
use crate::job::files;
use crate::job::picture_job::{Job, Output};
use crate::mapart::convert::Original;

/// What a real run would do to one file, or to one picture in a save.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The file, or the world.
    pub path: PathBuf,
    /// The picture's, in that world's album.
    pub name: Option<String>,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    New,
    Changed,
    Same,
}

pub(super) struct Rehearsal {
    scratch: ScratchFolder,
    /// For each numbered folder in it, the line of its shot and the folder that it stands for.
    stand_ins: Vec<(usize, PathBuf)>,
}

impl Rehearsal {
    pub fn new() -> Result<Self> {
        Ok(Self { scratch: ScratchFolder::new()?, stand_ins: Vec::new() })
    }

    /// Keeps a job from changing anything outside the temporary folder.
    pub fn divert(&mut self, job: &mut Job, line: usize) {
        if let Some(install) = job.install_mut() {
            *install.dry_run = true;
        }
        if let Job::Render(render) = job {
            render.live = None;
        }
        for path in job.outputs_mut() {
            // Placeholders and a file's name go along. A folder of maps may be `.`, which has none.
            let is_fixed = |folder: &&Path| !folder.to_string_lossy().contains('{');
            let skipped = usize::from(path.file_name().is_some());
            let folder = path.ancestors().skip(skipped).find(is_fixed).unwrap_or(Path::new(""));
            let folder = folder.to_owned();
            let rest = path.strip_prefix(&folder).unwrap_or(path);
            let rest = rest.iter().filter(|part| *part != "..").collect::<PathBuf>();
            *path = self.folder(self.stand_ins.len()).join(rest);
            self.stand_ins.push((line, folder));
        }
    }

    /// Of the shot at `line`, which gave these outputs.
    pub fn findings<'a>(
        &self,
        line: usize,
        outputs: impl Iterator<Item = &'a Output>,
        cx: &Context,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::from_iter(outputs.filter_map(of_install));
        for (number, (_, real)) in self.stand_ins.iter().enumerate().filter(|it| it.1.0 == line) {
            let folder = self.folder(number);
            let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
            for made in entries.map(|entry| entry.into_path()).filter(|path| path.is_file()) {
                let path = real.join(made.strip_prefix(&folder).unwrap_or(&made));
                findings.push(Finding { state: compare(&made, &path, cx)?, path, name: None });
            }
        }
        Ok(findings)
    }

    fn folder(&self, number: usize) -> PathBuf {
        self.scratch.path().join(number.to_string())
    }
}

fn of_install(output: &Output) -> Option<Finding> {
    let install = output.install()?;
    let state = match (install.is_new, install.is_changed) {
        (true, _) => State::New,
        (_, true) => State::Changed,
        _ => State::Same,
    };
    Some(Finding { path: install.world.clone(), name: Some(install.album.name.clone()), state })
}

fn compare(made: &Path, kept: &Path, cx: &Context) -> Result<State> {
    cx.check_cancelled()?;
    let Some(old) = atomic::read_if_any(kept)? else { return Ok(State::New) };
    let new = fs::read(made).map_err(|cause| Error::reading(made, cause))?;
    // A PNG may have been packed tighter since, or lost its record.
    let pixels = |path: &Path| match files::read_picture(path, cx) {
        Ok(Original::Raster(raster)) => Some(raster),
        _ => None,
    };
    let is_still_png =
        || extension(made) == "png" && matches!(files::Animation::open(made, cx), Ok(None));
    let is_same =
        old == new || is_still_png() && pixels(made).is_some_and(|it| Some(it) == pixels(kept));
    Ok(if is_same { State::Same } else { State::Changed })
}
