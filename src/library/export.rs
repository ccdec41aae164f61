//! Gives back the bytes that were imported: all of the files, or none.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::content::Content;
use super::query::{Listed, tidy};
use super::store::{Failure, Library};
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Draft, Sealed};
use crate::pack::stays_inside;

impl Library {
    /// Writes one file as `output`, or a folder's files at their whole paths under it.
    pub fn export(&self, path: &str, output: &Path) -> Result<Vec<PathBuf>> {
        let target_of = |file: &Listed| match file.path.rsplit('/').next() {
            _ if !stays_inside(&file.path) => Err(self.damaged(&file.path)),
            Some(name) if file.path == tidy(path) => {
                Ok(if output.is_dir() { output.join(name) } else { output.to_owned() })
            }
            _ => Ok(output.join(&file.path)),
        };
        let mut targets = Vec::new();
        let mut drafts = Vec::new();
        self.read(|db| {
            for file in self.list(path)? {
                let target = target_of(&file)?;
                drafts.push(self.draft(db, &file, &target)?);
                targets.push(target);
            }
            Ok(())
        })?;
        atomic::commit_all(drafts, Sealed::commit).map(|()| targets)
    }

    fn draft(&self, db: &Connection, file: &Listed, target: &Path) -> Result<Sealed, Failure> {
        if target
            .canonicalize()
            .is_ok_and(|target| self.path.canonicalize().is_ok_and(|own| own == target))
        {
            let target = target.display();
            return Err(
                Error::usage(format!("{target} is the library itself; write elsewhere")).into()
            );
        }
        let content = db
            .prepare_cached("SELECT size, crc32, content FROM files WHERE key = ?")?
            .query_row([file.key], Content::of_row)?;
        let bytes = content.unpack().ok_or_else(|| self.damaged(&file.path))?;
        Ok(Draft::holding(target, &bytes)?.close()?)
    }
}
