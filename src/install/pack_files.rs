//! Puts a generated data pack into a world, or takes it out. Files that someone else put into its
//! folder are neither deleted nor replaced.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::transaction::Transaction;
use crate::datapack::{self, DataPack};
use crate::error::{Error, Result};
use crate::fs::atomic::DRAFT_PREFIX;

/// Enough for the mark of a function, and for the whole of a tag that calls one.
const HEAD_BYTES: u64 = 4096;

/// Makes `datapacks/<name>` hold this pack, or with `None` no pack. The name is also its namespace.
pub(crate) fn put(
    transaction: &mut Transaction,
    name: &str,
    pack: Option<&DataPack>,
) -> Result<()> {
    let root = transaction.home().join("datapacks").join(name);
    let description = root.join("pack.mcmeta");
    let mut ours = BTreeMap::new();
    let mut theirs = BTreeMap::new();
    for path in files_under(&root)?.into_iter().filter(|path| *path != description) {
        let head = head_of(&path)?;
        if is_ours(&path, &head, name) {
            ours.insert(path, head)
        } else {
            theirs.insert(path, head)
        };
    }

    for (inner, text) in pack.iter().flat_map(|pack| pack.files()) {
        let path = root.join(inner);
        ours.remove(&path);
        match theirs.get(&path) {
            None => transaction.write(path, text.into())?,
            Some(edited) if is_extended_tag(edited, text) => {}
            Some(_) => {
                return Err(Error::failure(format!(
                    "{} is not as blockcam wrote it, and would be replaced; move it away first",
                    path.display()
                )));
            }
        }
    }
    // Without it the game would no longer load what others have added.
    if pack.is_none() && theirs.is_empty() {
        transaction.remove(description)?;
    }
    for path in ours.into_keys() {
        if is_draft(&path) {
            transaction.discard(path);
        } else {
            transaction.remove(path)?;
        }
    }
    Ok(())
}

/// A folder that cannot be read is an error, as it may hold files that we must not replace.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.exists().then(|| WalkDir::new(folder)).into_iter().flatten() {
        let path = entry.map_err(|cause| Error::reading(folder, cause))?.into_path();
        if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

fn head_of(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(|cause| Error::reading(path, cause))?;
    Ok(head)
}

fn is_draft(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
}

fn is_ours(path: &Path, head: &[u8], namespace: &str) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    match path.extension().and_then(|ending| ending.to_str()) {
        Some("mcfunction" | "json") if datapack::is_marked(head) => true,
        // The tags through which the game calls us on `load` and on each `tick`.
        Some("json") => tag_values(head) == [Value::from(format!("{namespace}:internal/{name}"))],
        _ => is_draft(path),
    }
}

/// Whether a tag has all of our values, beside someone else's.
fn is_extended_tag(edited: &[u8], ours: &str) -> bool {
    let wanted = tag_values(ours.as_bytes());
    let present = tag_values(edited);
    !wanted.is_empty() && wanted.iter().all(|value| present.contains(value))
}

fn tag_values(json: &[u8]) -> Vec<Value> {
    let tag: Value = serde_json::from_slice(json).unwrap_or_default();
    tag["values"].as_array().cloned().unwrap_or_default()
}
