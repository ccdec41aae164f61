//! Moves, removes and prunes a library's files.

use std::collections::{BTreeSet, HashSet};

use rusqlite::{Connection, params};

use super::Needs;
use super::query::{Direction, follow, paths_of, tidy};
use super::store::{Failure, Library};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::pack::stays_inside;
use crate::setting::Setting;

/// The most users that a refusal names.
const USERS_NAMED: usize = 50;

impl Library {
    /// Renames a file or folder, or moves it into a folder, as `mv` does. Returns the new paths.
    pub fn move_to(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let is_into = to.ends_with(['/', '\\']);
        let (from, to) = (tidy(from), tidy(to));
        self.change(|db| {
            let files = self.list(&from)?;
            let is_folder = is_into
                || to.is_empty()
                || self.files_at(&to)?.first().is_some_and(|first| first.path != to);
            let to = if is_folder {
                tidy(&format!("{to}/{}", from.rsplit('/').next().unwrap_or("")))
            } else {
                to
            };
            if from.is_empty()
                || !stays_inside(&to)
                || format!("{to}/").starts_with(&format!("{from}/"))
            {
                return Err(Error::usage(format!(
                    "cannot move `{from}` to `{to}`; give another path inside the library"
                ))
                .into());
            }
            let mut is_file = db.prepare_cached("SELECT 1 FROM files WHERE path = ?")?;
            let mut moved = Vec::new();
            for file in files {
                let path = format!("{to}{}", &file.path[from.len()..]);
                // A name cannot be both a file and a folder.
                let mut parents = path.match_indices('/').map(|(at, _)| &path[..at]);
                if !self.files_at(&path)?.is_empty()
                    || parents.try_fold(false, |taken, parent| {
                        is_file.exists([parent]).map(|is| taken || is)
                    })?
                {
                    return Err(Error::failure(format!(
                        "cannot move {} to {path}, as that name is taken",
                        file.path
                    ))
                    .into());
                }
                db.prepare_cached("UPDATE files SET path = ? WHERE key = ?")?
                    .execute(params![path, file.key])?;
                moved.push(path);
            }
            Ok(moved)
        })
    }

    /// Removes files and folders, unless others use them and `force` is not set. Returns their paths.
    pub fn remove(&self, paths: &[String], force: bool) -> Result<BTreeSet<String>> {
        self.change(|db| {
            let mut keys = HashSet::new();
            for path in paths {
                if tidy(path).is_empty() {
                    return Err(Error::usage("name a file or folder to remove").into());
                }
                keys.extend(self.list(path)?.iter().map(|file| file.key));
            }
            let users =
                paths_of(db, follow(db, &keys, Direction::UsedBy, true)?.difference(&keys))?;
            if !force && !users.is_empty() {
                let named: Vec<_> =
                    users.iter().take(USERS_NAMED).map(|user| format!("\n  {user}")).collect();
                let more = if users.len() > USERS_NAMED {
                    format!("\n  and {} more", users.len() - USERS_NAMED)
                } else {
                    String::new()
                };
                let paths = paths.join(", ");
                let users = format!(" removes it anyway. Its users:{}{more}", named.concat());
                let refusal = message![format!("{paths} is in use; "), Setting::Force, users];
                return Err(Error::failure(refusal).into());
            }
            delete(db, &keys, false)
        })
    }

    /// Removes all but `needs`, or with `None` what no block or entity needs. Returns the paths.
    pub fn prune(&self, needs: Option<&Needs>, dry_run: bool) -> Result<BTreeSet<String>> {
        self.change(|db| {
            let needed = self.needed_by(needs, &Context::new())?;
            let keys = self.files_at("")?.into_iter().map(|file| file.key);
            delete(db, &keys.filter(|key| !needed.contains_key(key)).collect(), dry_run)
        })
    }
}

fn delete(
    db: &Connection,
    keys: &HashSet<i64>,
    dry_run: bool,
) -> Result<BTreeSet<String>, Failure> {
    let paths = paths_of(db, keys.iter())?;
    if !dry_run {
        let mut delete = db.prepare("DELETE FROM files WHERE key = ?")?;
        BTreeSet::from_iter(keys)
            .into_iter()
            .try_for_each(|key| delete.execute([key]).map(drop))?;
    }
    Ok(paths)
}
