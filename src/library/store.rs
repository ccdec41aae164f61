//! The database file: its tables, its version, and changes that are whole or absent.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::Draft;
use crate::message::message;
use crate::setting::Setting;

pub(super) const MAGIC: &[u8] = b"SQLite format 3";

/// "BLKC".
const APPLICATION_ID: i32 = 0x424c_4b43;
/// Format 2 has the same tables. It also takes in fonts, items, paintings and translations.
const FORMAT: i32 = 2;

/// How long to wait for another blockcam that is changing the library.
const PATIENCE: Duration = Duration::from_secs(60);

/// How often a long query is checked for cancellation.
const HEARTBEAT: Duration = Duration::from_millis(5);

const SCHEMA: &str = "
    CREATE TABLE packs (
        key    INTEGER PRIMARY KEY,
        source TEXT NOT NULL UNIQUE         -- the jar or folder that was imported
    );
    CREATE TABLE files (
        key       INTEGER PRIMARY KEY AUTOINCREMENT,
        type      TEXT NOT NULL,
        path      TEXT NOT NULL UNIQUE,     -- for people, who may change it
        game_path TEXT NOT NULL UNIQUE,     -- where packs keep it
        pack      INTEGER NOT NULL REFERENCES packs,
        size      INTEGER NOT NULL,
        crc32     INTEGER NOT NULL,
        content   BLOB NOT NULL             -- raw deflate
    );
    CREATE TABLE links (
        user   INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        wanted TEXT NOT NULL,               -- a game path
        target INTEGER REFERENCES files ON DELETE SET NULL,
        PRIMARY KEY (user, wanted)
    ) WITHOUT ROWID;
    CREATE INDEX links_by_target ON links (target);
";

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Other(#[from] Error),
}

pub(crate) struct Library {
    pub(super) path: PathBuf,
    pub(super) connection: Connection,
}

impl Library {
    pub fn open(path: &Path) -> Result<Self> {
        let mut head = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut head));
        read.map_err(|cause| Error::reading(path, cause))?;
        let not_a_library = || {
            Error::reading(
                path,
                "it is not an asset library; `blockcam assets import LIBRARY JAR` makes one",
            )
        };
        if crate::pack::is_baked(path) {
            let what = message!["it is a baked file, which only ", Setting::Assets, " takes; "];
            let reason = Error::failure(what.and("give the library that it came from"));
            return Err(Error::reading(path, reason));
        }
        if head != MAGIC {
            return Err(not_a_library());
        }
        let library = Self::connect(path, path)?;
        let pragma = |name| {
            library.read(|db| Ok(db.pragma_query_value(None, name, |row| row.get::<_, i32>(0))?))
        };
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION_ID, 1..=FORMAT) => Ok(library),
            (APPLICATION_ID, format) if format > FORMAT => Err(Error::reading(
                path,
                format!("a newer blockcam wrote it, in format {format}; upgrade this one"),
            )),
            _ => Err(not_a_library()),
        }
    }

    /// Whether it is of format 1, and no font has been imported into it since.
    pub(super) fn is_outdated(db: &Connection) -> rusqlite::Result<bool> {
        let format: i32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok(format == 1 && !db.prepare("SELECT 1 FROM files WHERE type = 'font'")?.exists([])?)
    }

    /// Runs `work` on the library at `path`. If there is none, one appears once `work` has succeeded.
    pub(super) fn open_or_create<T>(
        path: &Path,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        if path.exists() {
            return work(&Self::open(path)?);
        }
        let draft = Draft::new(path)?;
        let library = Self::connect(draft.temporary_path(), path)?;
        // A draft that fails is thrown away, so it needs no journal on disk.
        let setup = format!(
            "PRAGMA journal_mode = MEMORY; PRAGMA application_id = {APPLICATION_ID}; PRAGMA \
             user_version = {FORMAT};"
        );
        library.explained(
            library.connection.execute_batch(&(setup + SCHEMA)).map_err(Failure::from),
        )?;
        let result = work(&library)?;
        drop(library);
        draft.seal()?.commit_new().map(|()| result)
    }

    /// Even a reader opens it for writing where it may: it must be able to roll back what a killed
    /// command left half done.
    fn connect(file: &Path, path: &Path) -> Result<Self> {
        let connect = || {
            // An absolute name is never taken for a URI or for `:memory:`, and Windows takes a long
            // one only in its canonical form.
            let file = dunce::canonicalize(file)
                .or_else(|_| std::path::absolute(file))
                .unwrap_or_else(|_| file.to_owned());
            let connection = Connection::open_with_flags(
                file,
                OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
            )?;
            connection.busy_timeout(PATIENCE)?;
            connection.execute_batch(
                "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF;
                 PRAGMA cache_size = -65536;",
            )?;
            Ok(connection)
        };
        Ok(Self {
            path: path.to_owned(),
            connection: connect().map_err(|cause| explain(path, cause))?,
        })
    }

    /// Runs queries on one unchanging state of the library.
    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// The same, where a single query may take long. A second thread interrupts it once `cx` is cancelled.
    pub(super) fn read_until_cancelled<T>(
        &self,
        cx: &Context,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        let handle = self.connection.get_interrupt_handle();
        let (running, ended) = mpsc::channel::<()>();
        let result = thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                    if cx.is_cancelled() {
                        handle.interrupt();
                    }
                }
            });
            let _running = running;
            self.read(work)
        });
        cx.check_cancelled().and(result)
    }

    /// Makes all of the changes, or none if `work` fails or the process dies.
    pub(super) fn change<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    /// Gives back the space of what was removed, and returns the size before and after.
    pub fn compact(&self) -> Result<[u64; 2]> {
        let size = || {
            fs::metadata(&self.path)
                .map(|file| file.len())
                .map_err(|cause| Error::reading(&self.path, cause))
        };
        let before = size()?;
        self.explained(self.connection.execute_batch("VACUUM").map_err(Failure::from))?;
        Ok([before, size()?])
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        let transact = || {
            if !self.connection.is_autocommit() {
                return work(&self.connection);
            }
            let transaction = rusqlite::Transaction::new_unchecked(&self.connection, behavior)?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        self.explained(transact())
    }

    fn explained<T>(&self, result: Result<T, Failure>) -> Result<T> {
        result.map_err(|failure| match failure {
            Failure::Database(cause) => explain(&self.path, cause),
            Failure::Other(error) => error,
        })
    }
}

fn explain(path: &Path, cause: rusqlite::Error) -> Error {
    let advice = match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "nothing was changed; make room on the disk and try again"
        }
        Some(ErrorCode::DatabaseBusy) => "another program is changing it; try again later",
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
            "check who may write to it and to its folder"
        }
        _ => "the library is damaged; import its packs into a new one",
    };
    Error::failure(format!("{}: {cause}; {advice}", path.display()))
}
