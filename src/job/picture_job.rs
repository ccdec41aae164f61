//! Any job that takes a picture, for whatever runs several.

use std::path::PathBuf;

use super::build::{BuildJob, BuildOutput};
use super::film::{FilmJob, FilmOutput, WallJob};
use super::live::Host;
use super::maps::{
    BundleJob, BundleOutput, InstallJob, InstallOutput, MapFilesJob, MapFilesOutput, PendingInstall,
};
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
    Bundle(BundleJob),
    Build(BuildJob),
    Film(FilmJob),
    Wall(WallJob),
}

#[derive(Clone, Debug)]
pub enum Output {
    Render(RenderOutput),
    Install(InstallOutput),
    MapFiles(MapFilesOutput),
    Bundle(BundleOutput),
    Build(BuildOutput),
    Film(FilmOutput),
}

/// How a job puts its maps into a save.
pub(super) struct Installing<'a> {
    pub name: &'a Option<String>,
    pub dry_run: &'a mut bool,
}

impl Output {
    pub fn install(&self) -> Option<&InstallOutput> {
        if let Self::Install(install) = self { Some(install) } else { None }
    }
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
            Self::Render(job) => {
                let output = job.run_in(run, turn)?;
                // Whoever stopped this picture does not want the next of a series.
                if output.picture.is_partial {
                    run.cx.cancel();
                }
                Prepared::Done(Output::Render(output))
            }
            Self::MapFiles(job) => Prepared::Done(Output::MapFiles(job.run_in(run, turn)?)),
            Self::Bundle(job) => Prepared::Done(Output::Bundle(job.run_in(run, turn)?)),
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
            Self::Film(FilmJob { sources, .. })
            | Self::Wall(WallJob { sources, .. })
            | Self::Bundle(BundleJob { sources, .. }) => sources,
        }
    }

    pub(super) fn picture_mut(&mut self) -> &mut PictureSettings {
        match self {
            Self::Render(RenderJob { picture, .. })
            | Self::Install(InstallJob { picture, .. })
            | Self::MapFiles(MapFilesJob { picture, .. })
            | Self::Bundle(BundleJob { picture, .. })
            | Self::Build(BuildJob { picture, .. })
            | Self::Film(FilmJob { picture, .. })
            | Self::Wall(WallJob { picture, .. }) => picture,
        }
    }

    pub(super) fn install_mut(&mut self) -> Option<Installing<'_>> {
        match self {
            Self::Install(InstallJob { name, dry_run, .. })
            | Self::Wall(WallJob { name, dry_run, .. }) => Some(Installing { name, dry_run }),
            _ => None,
        }
    }

    /// The game that it talks to, if it is live.
    pub(super) fn host(&self, run: &Run) -> Result<Option<Host>> {
        match self {
            Self::Install(InstallJob { into, dry_run, live: Some(live), .. })
            | Self::Wall(WallJob { into, dry_run, live: Some(live), .. }) => {
                Host::of(&*run.save(into)?, live, *dry_run).map(Some)
            }
            Self::Render(job) => job.host(run),
            _ => Ok(None),
        }
    }

    /// Fails if each run would add a picture to a save, in place of updating one.
    pub fn check_repeatable(&self) -> Result<()> {
        if self.clone().install_mut().is_some_and(|install| install.name.is_none()) {
            return Err(Error::usage(message![Setting::Every, " needs a ", Setting::Name]));
        }
        Ok(())
    }

    /// The files and folders that it writes.
    pub(super) fn outputs_mut(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::Render(RenderJob { output, .. }) | Self::Film(FilmJob { output, .. }) => {
                vec![output]
            }
            Self::MapFiles(MapFilesJob { output, preview, .. })
            | Self::Bundle(BundleJob { output, preview, .. }) => [output]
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
            Self::Install(InstallJob { name, .. })
            | Self::Wall(WallJob { name, .. })
            | Self::Bundle(BundleJob { name, .. }) => name.as_mut(),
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
