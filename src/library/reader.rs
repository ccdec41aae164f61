//! A library as the renderer sees it: one pack, with each file at its game path.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

use super::content::Content;
use super::store::Library;
use crate::pack::PackFiles;

type Paths = Arc<Mutex<BTreeSet<String>>>;

pub(super) struct Reader {
    path: PathBuf,
    connection: Mutex<Connection>,
    is_outdated: bool,
    /// Is told the path of each file that is asked for.
    asked: Option<Paths>,
}

impl Reader {
    pub fn new(library: Library, asked: Option<Paths>) -> Self {
        let is_outdated = Library::is_outdated(&library.connection).unwrap_or(false);
        Self { path: library.path, connection: Mutex::new(library.connection), is_outdated, asked }
    }

    fn query<T>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        query(&self.connection.lock())
    }
}

impl PackFiles for Reader {
    fn path(&self) -> &Path {
        &self.path
    }

    fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        if let Some(asked) = &self.asked {
            asked.lock().insert(name.to_owned());
        }
        let sql = "SELECT size, crc32, content FROM files WHERE game_path = ?";
        let content = self
            .query(|db| db.prepare_cached(sql)?.query_row([name], Content::of_row))
            .optional()
            .transpose()?;
        let bytes = content.ok().and_then(|content| content.unpack());
        Some(
            bytes.ok_or_else(|| {
                io::Error::other("it is damaged; `blockcam assets check` tells more")
            }),
        )
    }

    fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    fn names(&self) -> Vec<String> {
        let sql = "SELECT game_path FROM files ORDER BY game_path";
        self.query(|db| db.prepare(sql)?.query_map([], |row| row.get(0))?.collect())
            .unwrap_or_default()
    }
}
