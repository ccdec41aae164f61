//! Looks into a library: its files, and what uses what.

use std::collections::{BTreeSet, HashMap, HashSet};

use rusqlite::Connection;

use super::Needs;
use super::content::Content;
use super::store::{Failure, Library};
use crate::block::{BlockState, Facts};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pack::{Atlas, Kind, well_known};

#[doc(hidden)]
pub struct Listed {
    pub key: i64,
    pub path: String,
    pub kind: String,
    pub size: u32,
    /// The jar or folder that it came from.
    pub source: String,
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Direction {
    Uses,
    UsedBy,
}

/// A library's path as people may type it, without slashes at its ends.
pub(super) fn tidy(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

impl Library {
    /// The file at a path, or all those under it, in order. An empty path is the whole library.
    pub fn list(&self, path: &str) -> Result<Vec<Listed>> {
        let path = tidy(path);
        let files = self.files_at(&path)?;
        if files.is_empty() && !path.is_empty() {
            let library = self.path.display();
            return Err(Error::failure(format!(
                "{library} has no file or folder {path}; `blockcam assets list` shows what it has"
            )));
        }
        Ok(files)
    }

    pub(super) fn files_at(&self, path: &str) -> Result<Vec<Listed>> {
        // '0' is the character after '/', so the range is all that starts with the folder.
        let sql = "SELECT files.key, path, type, size, source FROM files JOIN packs ON packs.key = pack
                   WHERE ?1 = '' OR path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0') ORDER BY path";
        let listed = |row: &rusqlite::Row| {
            Ok(Listed {
                key: row.get(0)?,
                path: row.get(1)?,
                kind: row.get(2)?,
                size: row.get(3)?,
                source: row.get(4)?,
            })
        };
        self.read(|db| {
            Ok(db
                .prepare_cached(sql)?
                .query_map([path], listed)?
                .collect::<rusqlite::Result<_>>()?)
        })
    }

    /// The paths of the other files that links lead to from those at `path`, in one step or in any number.
    pub fn linked(
        &self,
        path: &str,
        direction: Direction,
        is_direct: bool,
    ) -> Result<BTreeSet<String>> {
        self.read(|db| {
            // No path has a colon, so that can only be a block's id.
            let of_block = db.query_row(
                "SELECT path FROM files WHERE game_path = ?",
                [Kind::BlockState.path_of(path)],
                |row| row.get(0),
            );
            let path =
                of_block.ok().filter(|_| path.contains(':')).unwrap_or_else(|| path.to_owned());
            let start: HashSet<_> = self.list(&path)?.iter().map(|file| file.key).collect();
            paths_of(db, follow(db, &start, direction, is_direct)?.difference(&start))
        })
    }

    /// The game path of each file that is needed, by key. `None` stands for all blocks and entities.
    pub(super) fn needed_by(
        &self,
        needs: Option<&Needs>,
        cx: &Context,
    ) -> Result<HashMap<i64, String>> {
        self.read_until_cancelled(cx, |db| {
            let mut files = db.prepare("SELECT game_path, key FROM files")?;
            let keys: HashMap<String, i64> = files
                .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
                .collect::<rusqlite::Result<_>>()?;
            let is_start = |path: &str| {
                let is_block = || matches!(Kind::of_path(path), Some((Kind::BlockState, _)));
                well_known::is_always_needed(path)
                    || match needs {
                        Some(needs) => needs.files.contains(path),
                        None => is_block() || well_known::may_dress_entities(path),
                    }
            };
            let mut start: HashSet<_> =
                keys.iter().filter(|(path, _)| is_start(path)).map(|(_, &key)| key).collect();

            let mut textures = Vec::new();
            let vanilla =
                || Facts::all().iter().map(|facts| BlockState::new(facts.name, [])).collect();
            for state in needs.map_or_else(vanilla, |needs| needs.blocks.clone()) {
                cx.check_cancelled()?;
                let paths = well_known::starting_paths(&state.with_defaults(), |path| {
                    keys.contains_key(path)
                });
                start.extend(paths.iter().filter_map(|path| keys.get(path)));
                textures.extend(paths);
            }
            let mut needed = follow(db, &start, Direction::Uses, false)?;
            let sources = sprite_sources(db, &needed)?;
            let sources = sources.iter().filter_map(|path| keys.get(path)).copied().collect();
            needed.extend(follow(db, &sources, Direction::Uses, false)?);

            // A pack may have maps for a texture that only the game's jar has.
            textures.extend(wanted_by(db, &needed)?);
            let own = keys.iter().filter(|(_, key)| needed.contains(key)).map(|(path, _)| path);
            let maps = own.chain(&textures).flat_map(|path| well_known::maps_of(path));
            let maps = maps.filter_map(|path| keys.get(&path).copied()).collect();
            needed.extend(follow(db, &maps, Direction::Uses, false)?);
            Ok(keys
                .into_iter()
                .filter(|(_, key)| needed.contains(key))
                .map(|(path, key)| (key, path))
                .collect())
        })
    }

    pub(super) fn damaged(&self, what: &str) -> Error {
        Error::failure(format!(
            "{} is damaged: {what}; import its packs into a new library",
            self.path.display()
        ))
    }
}

/// The game paths of the textures from which the atlases make the sprites that these files name.
fn sprite_sources(db: &Connection, users: &HashSet<i64>) -> rusqlite::Result<Vec<String>> {
    let mut atlas = Atlas::default();
    let mut files = db.prepare("SELECT size, crc32, content FROM files WHERE type = 'atlas'")?;
    for content in files.query_map([], Content::of_row)? {
        atlas.add_bytes(&content?.unpack().unwrap_or_default());
    }
    let mut paths = Vec::new();
    for wanted in wanted_by(db, users)? {
        if let Some((Kind::Texture, id)) = Kind::of_path(&wanted) {
            paths.extend(atlas.ingredients(&id).iter().map(|id| Kind::Texture.path_of(id)));
        }
    }
    Ok(paths)
}

/// The game paths that these files name, whether or not the library has them.
fn wanted_by(db: &Connection, users: &HashSet<i64>) -> rusqlite::Result<Vec<String>> {
    let mut paths = Vec::new();
    let mut links = db.prepare("SELECT user, wanted FROM links")?;
    for link in links.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))? {
        let (user, wanted) = link?;
        if users.contains(&user) {
            paths.push(wanted);
        }
    }
    Ok(paths)
}

/// `start` and what its links lead to.
pub(super) fn follow(
    db: &Connection,
    start: &HashSet<i64>,
    direction: Direction,
    is_direct: bool,
) -> rusqlite::Result<HashSet<i64>> {
    let mut step = db.prepare_cached(match direction {
        Direction::Uses => "SELECT target FROM links WHERE user = ? AND target IS NOT NULL",
        Direction::UsedBy => "SELECT user FROM links WHERE target = ?",
    })?;
    let mut found = start.clone();
    let mut open = Vec::from_iter(start.iter().copied());
    while let Some(key) = open.pop() {
        for next in step.query_map([key], |row| row.get(0))? {
            let next = next?;
            if found.insert(next) && !is_direct {
                open.push(next);
            }
        }
    }
    Ok(found)
}

pub(super) fn paths_of<'a>(
    db: &Connection,
    keys: impl Iterator<Item = &'a i64>,
) -> Result<BTreeSet<String>, Failure> {
    let mut path_of = db.prepare_cached("SELECT path FROM files WHERE key = ?")?;
    keys.map(|key| Ok(path_of.query_row([key], |row| row.get(0))?)).collect()
}
