//! A library as the renderer sees it: one pack, with each file at its game path.

use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension};

use super::content::Content;
use super::store::Library;
use crate::pack::PackFiles;

pub(super) struct Reader {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Reader {
    pub fn new(library: Library) -> Self {
        Self { path: library.path, connection: Mutex::new(library.connection) }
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

    fn names(&self) -> Vec<String> {
        let sql = "SELECT game_path FROM files ORDER BY game_path";
        self.query(|db| db.prepare(sql)?.query_map([], |row| row.get(0))?.collect())
            .unwrap_or_default()
    }
}
