//! Any job that takes a picture, for whatever runs several.

use std::path::PathBuf;

use super::build::{BuildJob, BuildOutput};
use super::film::{FilmJob, FilmOutput, WallJob};
use super::maps::{InstallJob, InstallOutput, MapFilesJob, MapFilesOutput, PendingInstall};
use super::render::{RenderJob, RenderOutput};
use super::session::{Run, Session};
use super::settings::PictureSettings;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;
use crate::world::Entity;

/// What stands for an entity in the names of its outputs.
pub(super) const NAME: &str = "{name}";
pub(super) const INDEX: &str = "{index}";

#[derive(Clone, Debug)]
pub enum Job {
    Render(RenderJob),
    Install(InstallJob),
    MapFiles(MapFilesJob),
    Build(BuildJob),
    Film(FilmJob),
    Wall(WallJob),
}

#[derive(Clone, Debug)]
pub enum Output {
    Render(RenderOutput),
    Install(InstallOutput),
    MapFiles(MapFilesOutput),
    Build(BuildOutput),
    Film(FilmOutput),
}

/// A job that has done all it can by itself.
pub(super) enum Prepared {
    Done(Output),
    Install(PendingInstall),
}

/// One of the runs of a job that takes the view of every match of a selector.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turn<'a> {
    /// How many runs came before.
    pub number: u32,
    pub viewer: Option<&'a Entity>,
}

impl Job {
    pub fn run(&self, session: &Session, cx: &Context) -> Result<Output> {
        self.check_placeholders(false)?;
        match self.prepare(&session.begin(cx), Turn::default())? {
            Prepared::Done(output) => Ok(output),
            Prepared::Install(pending) => pending.install().map(Output::Install),
        }
    }

    pub(super) fn prepare(&self, run: &Run, turn: Turn) -> Result<Prepared> {
        Ok(match self {
            Self::Render(job) => Prepared::Done(Output::Render(job.run_in(run, turn)?)),
            Self::MapFiles(job) => Prepared::Done(Output::MapFiles(job.run_in(run, turn)?)),
            Self::Build(job) => Prepared::Done(Output::Build(job.run_in(run, turn)?)),
            Self::Film(job) => Prepared::Done(Output::Film(job.run_in(run, turn)?)),
            Self::Install(job) => Prepared::Install(job.prepare(run, turn)?),
            Self::Wall(job) => Prepared::Install(job.prepare(run, turn)?),
        })
    }

    pub(super) fn sources(&self) -> &[PathBuf] {
        match self {
            Self::Render(RenderJob { source, .. })
            | Self::Install(InstallJob { source, .. })
            | Self::MapFiles(MapFilesJob { source, .. })
            | Self::Build(BuildJob { source, .. }) => std::slice::from_ref(source),
            Self::Film(FilmJob { sources, .. }) | Self::Wall(WallJob { sources, .. }) => sources,
        }
    }

    pub(super) fn picture(&self) -> &PictureSettings {
        match self {
            Self::Render(RenderJob { picture, .. })
            | Self::Install(InstallJob { picture, .. })
            | Self::MapFiles(MapFilesJob { picture, .. })
            | Self::Build(BuildJob { picture, .. })
            | Self::Film(FilmJob { picture, .. })
            | Self::Wall(WallJob { picture, .. }) => picture,
        }
    }

    /// The files and folders that it writes.
    pub(super) fn outputs_mut(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::Render(RenderJob { output, .. }) | Self::Film(FilmJob { output, .. }) => {
                vec![output]
            }
            Self::MapFiles(MapFilesJob { output, preview, .. }) => [output]
                .into_iter()
                .chain(preview.as_mut().map(|preview| &mut preview.path))
                .collect(),
            Self::Install(job) => job.preview.iter_mut().map(|preview| &mut preview.path).collect(),
            Self::Build(job) => {
                let schematic = job.schematic().is_some().then_some(&mut job.output);
                let extras = [&mut job.preview, &mut job.materials, &mut job.guide];
                schematic.into_iter().chain(extras.into_iter().flatten()).collect()
            }
            Self::Wall(_) => Vec::new(),
        }
    }

    /// Its name in the album.
    pub(super) fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Install(InstallJob { name, .. }) | Self::Wall(WallJob { name, .. }) => {
                name.as_mut()
            }
            _ => None,
        }
    }

    /// Every name needs a placeholder if the job is repeated, and none may have one otherwise.
    pub(super) fn check_placeholders(&self, is_repeated: bool) -> Result<()> {
        let mut job = self.clone();
        let outputs = job.outputs_mut().into_iter();
        let mut names: Vec<_> = outputs.map(|path| path.to_string_lossy().into_owned()).collect();
        names.extend(job.name_mut().cloned());
        for name in names {
            let cause = match (is_repeated, name.contains(NAME) || name.contains(INDEX)) {
                (true, false) => message![
                    Setting::Each,
                    format!(
                        " would write every view to {name}; put {NAME} or {INDEX} in that name"
                    )
                ],
                (false, true) => {
                    message![format!("{NAME} and {INDEX}, as in {name}, need "), Setting::Each]
                }
                _ => continue,
            };
            return Err(Error::usage(cause));
        }
        Ok(())
    }
}
