//! Copies packs into a library, so that it draws as the same packs would in a stack.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, params};

use super::content::{Content, Packer};
use super::store::{Failure, Library};
use crate::cache::Log;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::pack::{Archive, Atlas, Edition, Kind, PackFiles, Watch, stays_inside};
use crate::setting::Setting;
use crate::version::GameVersion;

/// How many files are read and packed at once.
const BATCH: usize = 256;

#[derive(Default)]
#[doc(hidden)]
pub struct Imported {
    pub packs: usize,
    pub added: usize,
    pub replaced: usize,
}

struct File {
    path: String,
    kind: Kind,
    content: Content,
    /// The game paths that it needs, or why it cannot be used.
    references: Result<BTreeSet<String>, String>,
}

/// Later packs win, over each other and over what the library holds. It is made if need be. A pack's
/// overlays are those for `version`.
pub(crate) fn import(
    library: &Path,
    paths: &[PathBuf],
    version: Option<GameVersion>,
    cx: &Context,
) -> Result<Imported> {
    let watch = Watch::default();
    let mut packs = Vec::new();
    for path in paths {
        for pack in Log::reporting(cx, |log| Archive::open_all(path, &watch, log, cx))?? {
            packs.push(Log::reporting(cx, |log| {
                Edition::new(pack, version.unwrap_or(GameVersion::DEFAULT), log)
            })?);
        }
    }
    for pack in packs.iter().filter(|pack| pack.depends_on_version && version.is_none()) {
        let (pack, usual) = (pack.path().display(), GameVersion::DEFAULT);
        let taken = format!(
            "{pack} has overlays, and those for {usual} are taken; give your save's version with "
        );
        cx.warn(message![taken, Setting::GameVersion]);
    }
    let import_all = |db: &Connection| {
        let mut importer =
            Importer { db, cx, counts: Imported { packs: packs.len(), ..Imported::default() } };
        for (done, pack) in (1..).zip(&packs) {
            importer.add_pack(pack)?;
            cx.progress("Importing", done, packs.len() as u64);
        }
        if importer.counts.added + importer.counts.replaced == 0 {
            return Err(Error::failure(
                "nothing was imported: there are no block states, models or textures under \
                 `assets` in these packs",
            )
            .into());
        }
        importer.resolve_links()?;
        Ok(importer.counts)
    };
    Library::open_or_create(library, |library| library.change(import_all))
}

struct Importer<'a> {
    db: &'a Connection,
    cx: &'a Context,
    counts: Imported,
}

impl Importer<'_> {
    fn add_pack(&mut self, pack: &Edition) -> Result<(), Failure> {
        let source = std::path::absolute(pack.path()).unwrap_or_else(|_| pack.path().to_owned());
        let sql = "INSERT INTO packs (source) VALUES (?) ON CONFLICT DO UPDATE SET source = \
             source RETURNING key";
        let pack_key: i64 = self.db.query_row(sql, [source.to_string_lossy()], |row| row.get(0))?;
        let warn = |what: &str, path: &str, cause: &str| {
            self.cx.warn(format_args!("{what} {path} in {}: {cause}", pack.path().display()))
        };

        if pack.has_filter() {
            self.remove_hidden_by(pack)?;
        }

        // A texture sorts before its animation, which counts only beside it.
        let mut last_texture: Option<(String, i64)> = None;
        for names in pack.names().chunks(BATCH) {
            let read = |packer: &mut Packer, name: &String| {
                self.cx.check_cancelled().ok()?;
                read_file(pack, name, packer)?
                    .inspect_err(|cause| warn("skipped", name, cause))
                    .ok()
            };
            let files: Vec<_> =
                names.par_iter().with_min_len(32).map_init(Packer::new, read).flatten().collect();
            self.cx.check_cancelled()?;
            for mut file in files {
                if file.kind == Kind::Atlas {
                    self.join_atlas(&mut file)?;
                }
                let earlier = self.key_at(&file.path)?;
                let texture = last_texture
                    .as_ref()
                    .filter(|(path, _)| file.path.strip_suffix(".mcmeta") == Some(path))
                    .map(|&(_, key)| key);
                match &file.references {
                    _ if file.kind == Kind::Animation && texture.is_none() => continue,
                    Err(cause) if earlier.is_some() => {
                        warn("kept the earlier file in place of", &file.path, cause);
                        continue;
                    }
                    Err(cause) => warn("the renderer cannot use", &file.path, cause),
                    Ok(_) => {}
                }
                match earlier {
                    Some(_) => self.counts.replaced += 1,
                    None => self.counts.added += 1,
                }
                let key = self.store(&file, earlier, pack_key)?;
                if let Some(texture) = texture {
                    self.link(texture, &file.path)?;
                }
                if file.kind == Kind::Texture {
                    last_texture = Some((file.path, key));
                }
            }
        }
        Ok(())
    }

    fn remove_hidden_by(&self, pack: &Edition) -> rusqlite::Result<()> {
        let mut all = self.db.prepare("SELECT game_path FROM files")?;
        let paths: Vec<String> = all.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let mut remove = self.db.prepare("DELETE FROM files WHERE game_path = ?")?;
        paths
            .iter()
            .filter(|path| pack.hides(path))
            .try_for_each(|path| remove.execute([path]).map(drop))
    }

    /// An atlas adds to the earlier one of its name.
    fn join_atlas(&self, file: &mut File) -> rusqlite::Result<()> {
        let sql = "SELECT size, crc32, content FROM files WHERE game_path = ?";
        let earlier = self.db.query_row(sql, [&file.path], Content::of_row).optional()?;
        if let Some(joined) =
            earlier.and_then(|it| Atlas::joined(&it.unpack()?, &file.content.unpack()?))
        {
            file.content = Packer::new().pack(&joined);
        }
        Ok(())
    }

    /// Points each link at the file that it wants, a few at a time so that a cancellation is heard.
    fn resolve_links(&self) -> Result<(), Failure> {
        let last_key: i64 =
            self.db.query_row("SELECT max(key) FROM files", [], |row| row.get(0))?;
        let mut resolve = self.db.prepare(
            "UPDATE links SET target = (SELECT key FROM files WHERE game_path = wanted) \
             WHERE +target IS NULL AND user >= ?1 AND user < ?1 + ?2",
        )?;
        for first in (0..=last_key).step_by(BATCH) {
            resolve.execute([first, BATCH as i64])?;
            self.cx.check_cancelled()?;
        }
        Ok(())
    }

    fn key_at(&self, game_path: &str) -> rusqlite::Result<Option<i64>> {
        self.db
            .prepare_cached("SELECT key FROM files WHERE game_path = ?")?
            .query_row([game_path], |row| row.get(0))
            .optional()
    }

    /// A file that is replaced keeps its key and its place.
    fn store(&self, file: &File, earlier: Option<i64>, pack: i64) -> rusqlite::Result<i64> {
        let Content { size, crc32, deflated } = &file.content;
        let key = match earlier {
            Some(key) => {
                let update =
                    "UPDATE files SET pack = ?, size = ?, crc32 = ?, content = ? WHERE key = ?";
                self.db
                    .prepare_cached(update)?
                    .execute(params![pack, size, crc32, deflated, key])?;
                self.db.prepare_cached("DELETE FROM links WHERE user = ?")?.execute([key])?;
                // The old texture's frames say nothing of the new one.
                self.db
                    .prepare_cached("DELETE FROM files WHERE game_path = ? || '.mcmeta'")?
                    .execute([&file.path])?;
                key
            }
            None => {
                let insert = "INSERT INTO files (type, path, game_path, pack, size, crc32, content) \
                     VALUES (?, ?, ?, ?, ?, ?, ?)";
                let values = params![
                    file.kind.name(),
                    self.free_path(&file.path)?,
                    file.path,
                    pack,
                    size,
                    crc32,
                    deflated
                ];
                self.db.prepare_cached(insert)?.insert(values)?
            }
        };
        file.references.iter().flatten().try_for_each(|wanted| self.link(key, wanted))?;
        Ok(key)
    }

    /// The game path itself, unless another file was moved there.
    fn free_path(&self, game_path: &str) -> rusqlite::Result<String> {
        let mut path = game_path.to_owned();
        while self.db.prepare_cached("SELECT 1 FROM files WHERE path = ?")?.exists([&path])? {
            path.insert(path.rfind('/').map_or(0, |slash| slash + 1), '_');
        }
        Ok(path)
    }

    fn link(&self, user: i64, wanted: &str) -> rusqlite::Result<()> {
        self.db
            .prepare_cached("INSERT OR IGNORE INTO links (user, wanted) VALUES (?, ?)")?
            .execute(params![user, wanted])
            .map(drop)
    }
}

/// `None` for a file of no use to the renderer.
fn read_file(pack: &Edition, name: &str, packer: &mut Packer) -> Option<Result<File, String>> {
    let (kind, _) = Kind::of_path(name)?;
    if !stays_inside(name) {
        return Some(Err("its path leads out of the pack".to_owned()));
    }
    let file = |bytes: Vec<u8>| File {
        path: name.to_owned(),
        kind,
        content: packer.pack(&bytes),
        references: kind.references(&bytes),
    };
    Some(pack.read(name)?.map(file).map_err(|cause| cause.to_string()))
}
