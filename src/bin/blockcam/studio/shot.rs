//! A command with its settings by name, which is how the page asks for any picture.

use std::path::{Path, PathBuf};
use std::time::Duration;

use blockcam::unstable::Job;
use blockcam::unstable::batch::{FileUse, Kind, NamedShot};
use blockcam::unstable::parse;
use blockcam::{PictureSettings, Setting};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::files::{Files, Origin, plain_name};
use super::problem::{Answer, Problem};
use crate::text::path_text;

#[derive(Deserialize)]
pub struct Shot {
    command: String,
    settings: Map<String, Value>,
    /// Whether a live picture shows the wall that is being tried.
    #[serde(default, rename = "withTrial")]
    pub with_trial: bool,
}

/// A shot as the user could run it by themselves.
pub struct PortableShot {
    pub shot: NamedShot,
    /// The uploads that it names without a folder, as the page calls them.
    pub uploads: Vec<String>,
    /// Whether it names a file that goes when the studio stops.
    pub is_temporary: bool,
}

impl Shot {
    /// It reads only what was chosen. Whatever it writes, but for a save's maps, goes into `folder`.
    pub fn job(&self, files: &Files, folder: &Path) -> Answer<Job> {
        let shot = self.named()?.with_files(|setting, how, name| match how {
            FileUse::Made => Ok(path_text(&folder.join(plain_name(name)))),
            FileUse::Opened => origin(files, setting, name).map(|_| name.to_owned()),
        })?;
        Ok(shot.job()?)
    }

    /// How often it is to be repeated.
    pub fn every(&self) -> Answer<Option<Duration>> {
        Ok(self.named()?.every()?)
    }

    /// For a job that is never run as such, and so writes nothing.
    pub fn preview(&self, files: &Files) -> Answer<Job> {
        self.job(files, Path::new(""))
    }

    /// The source and the settings of a `render`.
    pub fn picture(&self, files: &Files) -> Answer<(PathBuf, PictureSettings)> {
        match self.preview(files)? {
            Job::Render(job) => Ok((job.source, job.picture)),
            _ => Err(Problem::new("this takes the settings of `render`")),
        }
    }

    pub fn portable(&self, files: &Files) -> Answer<PortableShot> {
        self.preview(files)?;
        let mut uploads = Vec::new();
        let mut is_temporary = false;
        let shot = self.named()?.with_files(|setting, how, name| -> Answer<_> {
            if how == FileUse::Made {
                return Ok(plain_name(name));
            }
            match origin(files, setting, name)? {
                Origin::Disk => {}
                Origin::Temporary => is_temporary = true,
                Origin::Upload => {
                    uploads.push(name.to_owned());
                    return Ok(path_text(Path::new(name).file_name().unwrap_or_default().as_ref()));
                }
            }
            Ok(name.to_owned())
        })?;
        Ok(PortableShot { shot, uploads, is_temporary })
    }

    fn named(&self) -> Answer<NamedShot> {
        Ok(NamedShot::new(parse::choice::<Kind>(&self.command)?, &self.settings)?)
    }
}

fn origin(files: &Files, setting: Setting, name: &str) -> Answer<Origin> {
    files.origin(name).map_err(|problem| problem.about(setting))
}
