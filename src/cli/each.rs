//! `--each`: runs a command once for every entity that a selector finds.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Session;
use super::options::pose::PoseArgs;
use super::outcome::{Outcome, counted, path_text};
use super::select::entity_json;
use crate::album;
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::Source;
use crate::world::Entity;

const NAME: &str = "{name}";
const INDEX: &str = "{index}";

/// Short enough for any file system in any script, and for the album.
const MAX_NAME_CHARS: usize = 48;

/// The parts of a command that differ from one entity to the next.
pub(super) struct Parts<'a> {
    pub source: &'a Path,
    pub pose: &'a mut PoseArgs,
    pub outputs: Vec<&'a mut PathBuf>,
    /// The name in the album.
    pub name: Option<&'a mut String>,
}

/// A command that takes a picture.
pub(super) trait Repeatable: Clone {
    fn parts(&mut self) -> Parts<'_>;

    /// `turn` counts the runs before this one.
    fn run_once(self, turn: u32, session: &mut Session) -> Result<Outcome>;

    fn run(mut self, session: &mut Session) -> Result<Outcome> {
        let parts = self.parts();
        parts.check_placeholders()?;
        if !parts.pose.repeats() {
            return self.run_once(0, session);
        }
        let Source::Save(save) = session.studio.source(parts.source)? else {
            return Err(Error::usage("--each needs a save as the source, not a picture"));
        };
        let entities = parts.pose.turns(&save)?;
        run_for_all(&self, &entities, session)
    }
}

/// As in a batch, one failure does not stop the rest, unless all would meet it.
fn run_for_all(
    command: &impl Repeatable,
    entities: &[Entity],
    session: &mut Session,
) -> Result<Outcome> {
    let (mut outcome, mut failures) = (Outcome::default(), 0);
    let (total, digits) = (entities.len() as u64, entities.len().to_string().len());
    for (turn, (entity, name)) in (0..).zip(entities.iter().zip(distinct_names(entities))) {
        session.report.progress("Entities", turn.into(), total);
        let mut command = command.clone();
        command.parts().fill(entity, &name, &format!("{:0digits$}", turn + 1))?;
        let mut entry = entity_json(entity);
        match command.run_once(turn, session) {
            Ok(done) => outcome = outcome.and(done.only_lists()),
            Err(error) if error.kind() == ErrorKind::Failure => {
                entry["error"] = json!(error.to_string());
                session.report.warn(error.within(&name));
                failures += 1;
            }
            Err(error) if turn == 0 => return Err(error),
            Err(error) => return Ok(outcome.failed_with(error.within(&name))),
        }
        outcome = outcome.and(Outcome::default().key("entities", [entry]));
    }
    session.report.progress("Entities", total, total);
    if failures > 0 {
        let error =
            Error::failure(format!("{failures} of {} failed", counted(entities.len(), "view")));
        return Ok(outcome.failed_with(error));
    }
    Ok(outcome)
}

impl Parts<'_> {
    fn check_placeholders(&self) -> Result<()> {
        let outputs = self.outputs.iter().map(|path| path_text(path));
        for text in outputs.chain(self.name.as_deref().cloned()) {
            let cause = match (self.pose.repeats(), text.contains(NAME) || text.contains(INDEX)) {
                (true, false) => format!(
                    "--each would write every view to {text}; put {NAME} or {INDEX} in that name"
                ),
                (false, true) => format!("{NAME} and {INDEX}, as in {text}, need --each"),
                _ => continue,
            };
            return Err(Error::usage(cause));
        }
        Ok(())
    }

    fn fill(self, entity: &Entity, name: &str, index: &str) -> Result<()> {
        let filled = |text: &str| text.replace(INDEX, index).replace(NAME, name);
        let filled_part =
            |part: &OsStr| part.to_str().map_or(part.to_owned(), |text| filled(text).into());
        for path in self.outputs {
            *path = path.iter().map(filled_part).collect();
        }
        if let Some(name) = self.name {
            *name = album::check_name(&filled(name))?;
        }
        self.pose.turn = Some(entity.clone());
        Ok(())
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
    if name.is_empty() || name.starts_with('-') || crate::atomic::is_device_name(name) {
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
