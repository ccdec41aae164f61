//! Runs a job once for every entity that a selector finds.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;

use super::ledger::{self, Ledger, Ticket};
use super::picture_job::{INDEX, Job, NAME, Output, Turn};
use super::select::EntityInfo;
use super::session::{Run, Session};
use super::settings::conflicts;
use super::source::Source;
use super::viewpoint::{self, Viewpoint};
use super::world::World;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::pattern;
use crate::fs::windows_names::is_device_name;
use crate::message::message;
use crate::setting::Setting;
use crate::world::Entity;

/// Short enough for any file system in any script, and for the album.
const MAX_NAME_CHARS: usize = 48;

#[derive(Clone, Debug)]
pub struct EachJob {
    /// Its outputs' names hold `{name}` or `{index}`.
    pub job: Job,
    pub selector: String,
}

#[derive(Debug)]
pub struct EachOutput {
    pub views: Vec<(EntityInfo, Result<Output>)>,
    /// Set unless every view succeeded.
    pub error: Option<Error>,
}

/// Views whose installs may still be waiting.
pub(super) struct PreparedViews {
    views: Vec<(EntityInfo, Ticket)>,
    /// What stopped the rest, as all would meet it.
    stop: Option<Error>,
}

impl EachJob {
    /// As in a batch, one failure does not stop the rest.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<EachOutput> {
        let mut ledger = Ledger::new(cx);
        let views = self.prepare(&session.begin(&cx.for_series()), &mut ledger)?;
        ledger.settle()?;
        Ok(views.redeem(&mut ledger))
    }

    pub(super) fn prepare(&self, run: &Run, ledger: &mut Ledger) -> Result<PreparedViews> {
        self.job.check_placeholders(true)?;
        let entities = self.entities(run)?;
        let total = entities.len() as u64;
        let digits = total.to_string().len();
        let mut prepared = PreparedViews { views: Vec::new(), stop: None };
        for (number, (entity, name)) in (0..).zip(entities.iter().zip(distinct_names(&entities))) {
            run.cx.progress("Entities", number.into(), total);
            let job = self.job_for(&name, &format!("{:0digits$}", number + 1));
            let turn = Turn { number, viewer: Some(entity) };
            match run.cx.about(&name, || job.prepare(run, turn)) {
                Err(error) if error.kind() != ErrorKind::Failure => {
                    if number == 0 || error.kind() == ErrorKind::Cancelled {
                        return Err(error);
                    }
                    prepared.stop = Some(error.within(&name));
                    break;
                }
                result => prepared.views.push((entity.into(), ledger.enter(name, result))),
            }
        }
        run.cx.progress("Entities", total, total);
        Ok(prepared)
    }

    fn entities(&self, run: &Run) -> Result<Vec<Entity>> {
        let mut job = self.job.clone();
        let picture = &*job.picture_mut();
        conflicts::check(&[picture.given(), vec![Setting::Each]].concat())?;
        let selector = viewpoint::selector(Setting::Each, &self.selector)?;
        let sources = pattern::expand_all(self.job.sources())?;
        if let Some(host) = self.job.host(run)? {
            run.catch_up(&host, &sources, picture)?;
        }
        match sources.first().map(|source| run.source(source)).transpose()? {
            Some(Source::World(ref world @ World::Save(ref save))) => {
                Viewpoint::new(picture)?.grounded(world, run.cx)?.viewers(&selector, save)
            }
            _ => Err(Error::usage(message![Setting::Each, " needs a save as the source"])),
        }
    }

    fn job_for(&self, name: &str, index: &str) -> Job {
        let filled = |text: &str| text.replace(INDEX, index).replace(NAME, name);
        let filled_part =
            |part: &OsStr| part.to_str().map_or(part.to_owned(), |text| filled(text).into());
        let mut job = self.job.clone();
        for path in job.outputs_mut() {
            *path = path.iter().map(filled_part).collect();
        }
        if let Some(name) = job.name_mut() {
            *name = filled(name);
        }
        if let Some(caption) = &mut job.picture_mut().caption {
            *caption = filled(caption);
        }
        job
    }
}

impl PreparedViews {
    pub(super) fn redeem(self, ledger: &mut Ledger) -> EachOutput {
        let views: Vec<_> = self
            .views
            .into_iter()
            .map(|(entity, ticket)| (entity, ledger.redeem(ticket)))
            .collect();
        let failures: Vec<_> =
            views.iter().filter_map(|(_, result)| result.as_ref().err()).collect();
        let error = self.stop.or_else(|| ledger::summary(&failures, views.len(), "view"));
        EachOutput { views, error }
    }
}

/// A file name for each entity. Namesakes are numbered in the order of their UUIDs, so that each
/// keeps its file when they move about.
fn distinct_names(entities: &[Entity]) -> Vec<String> {
    let mut names: Vec<_> = entities.iter().map(|entity| file_name(&entity.name)).collect();
    let mut order: Vec<_> = (0..entities.len()).collect();
    order.sort_by_key(|&at| entities[at].uuid);
    // Some file systems ignore case.
    let mut taken = HashSet::new();
    order.retain(|&at| !taken.insert(names[at].to_lowercase()));
    let mut last_numbers = HashMap::new();
    for at in order {
        let number = last_numbers.entry(names[at].to_lowercase()).or_insert(1);
        names[at] = loop {
            *number += 1;
            let numbered = format!("{}-{number}", names[at]);
            if taken.insert(numbered.to_lowercase()) {
                break numbered;
            }
        };
    }
    names
}

/// Anyone with a name tag chooses these names, so nothing in one may mean anything in a path.
fn file_name(name: &str) -> String {
    let harmless = |c: char| if c.is_alphanumeric() || matches!(c, ' ' | '-') { c } else { '_' };
    let name: String = name.chars().take(MAX_NAME_CHARS).map(harmless).collect();
    let name = name.trim();
    if name.is_empty() || name.starts_with('-') || is_device_name(name) {
        format!("_{name}")
    } else {
        name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_nothing_in_a_path() {
        for (name, file) in [
            ("North Gate 東", "North Gate 東"),
            ("../../up", "______up"),
            ("C:\\x\n", "C__x_"),
            ("{frame}", "_frame_"),
            (" ", "_"),
            ("-rf", "_-rf"),
            ("COM1", "_COM1"),
        ] {
            assert_eq!(file_name(name), file);
        }
        assert!(file_name(&"𠀀".repeat(999)).len() < 200);
    }
}
