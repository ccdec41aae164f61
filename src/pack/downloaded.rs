//! The fonts that a launcher downloads beside the game's jar. From 1.20 they hold Chinese, Japanese, Korean
//! and most other scripts.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;

use super::MAX_FILE_BYTES;
use super::files::{PackFiles, stays_inside};
use super::lenient_json::parse_json;
use crate::fs::launcher;
use crate::io::read_capped;

const INDEXES: &str = "assets/indexes";
const FONTS: &str = "assets/minecraft/font/";

/// The deepest that a launcher keeps a jar is `libraries/com/mojang/minecraft/VERSION`.
const MAX_DEPTH: usize = 7;

pub(super) struct Downloads {
    indexes: PathBuf,
    /// The hash of each font file, by its path in a pack. Few pictures need it.
    hashes: OnceLock<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Index {
    objects: BTreeMap<String, Object>,
}

#[derive(Deserialize)]
struct Object {
    hash: String,
}

/// The folder of indexes of the launcher that holds a jar. It can be opened as a pack.
pub(crate) fn downloads_beside(jar: &Path) -> Option<PathBuf> {
    jar.ancestors().take(MAX_DEPTH).map(|folder| folder.join(INDEXES)).find(|path| path.is_dir())
}

impl Downloads {
    pub fn at(path: &Path) -> Option<Self> {
        path.ends_with(INDEXES).then(|| Self { indexes: path.to_owned(), hashes: OnceLock::new() })
    }

    /// From the last index that lists any. Versions' fonts differ by a few letters.
    fn hashes(&self) -> &BTreeMap<String, String> {
        let fonts_in = |file: PathBuf| {
            let index: Index = parse_json(&read(&file).ok()?).ok()?;
            let all =
                index.objects.into_iter().map(|(name, it)| (format!("assets/{name}"), it.hash));
            let fonts: BTreeMap<_, _> = all.filter(|(path, _)| path.starts_with(FONTS)).collect();
            (!fonts.is_empty()).then_some(fonts)
        };
        let find = || launcher::entries(&self.indexes).into_iter().rev().find_map(fonts_in);
        self.hashes.get_or_init(|| find().unwrap_or_default())
    }
}

impl PackFiles for Downloads {
    fn path(&self) -> &Path {
        &self.indexes
    }

    fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        let hash = name.starts_with(FONTS).then(|| self.hashes().get(name))??;
        let stored =
            Some(format!("objects/{}/{hash}", hash.get(..2)?)).filter(|it| stays_inside(it))?;
        Some(read(&self.indexes.parent()?.join(stored)))
    }

    /// Nothing in it replaces a block's files or adds a language, which is all that this is asked for.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_capped(File::open(path)?, MAX_FILE_BYTES as usize).map_err(io::Error::other)
}
