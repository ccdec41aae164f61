//! Puts a generated data pack into a world, or takes it out.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::transaction::Transaction;
use crate::atomic::DRAFT_PREFIX;
use crate::datapack::{DataPack, GENERATED_MARK};

/// Makes `datapacks/<folder>` hold just this pack, or with `None` no pack. Functions that someone
/// else added to the folder are left alone.
pub(crate) fn put(transaction: &mut Transaction, folder: &str, pack: Option<&DataPack>) {
    let root = transaction.home().join("datapacks").join(folder);
    let wanted: Vec<_> = pack
        .iter()
        .flat_map(|pack| pack.files())
        .map(|(path, text)| (root.join(path), text))
        .collect();
    let mut stale = files_under(&root);
    let kept: std::collections::HashSet<_> = wanted.iter().map(|(path, _)| path).collect();
    stale.retain(|path| !kept.contains(path) && is_ours(path, &root));
    for (path, text) in wanted {
        transaction.write(path, text.into());
    }
    stale.into_iter().for_each(|path| transaction.remove(path));
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let expand = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => files_under(&entry.path()),
        _ => vec![entry.path()],
    };
    let mut paths: Vec<_> = entries.flat_map(expand).collect();
    paths.sort();
    paths
}

fn is_ours(path: &Path, root: &Path) -> bool {
    let mut head = [0; GENERATED_MARK.len()];
    path == root.join("pack.mcmeta")
        || path.starts_with(root.join("data/minecraft/tags"))
        || path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
        || File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
            && head == GENERATED_MARK.as_bytes()
}
