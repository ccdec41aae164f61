//! Finds damage, which is an error, and references that lead nowhere, which are warnings.

use std::path::Path;

use super::content::Content;
use super::store::Library;
use crate::context::Context;
use crate::error::Result;
use crate::pack::Kind;

impl Library {
    /// Returns the number of files.
    pub fn check(&self, cx: &Context) -> Result<usize> {
        self.read_until_cancelled(cx, |db| {
            let verdict: String =
                db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
            if verdict != "ok" {
                return Err(self.damaged(&verdict.replace('\n', " ")).into());
            }
            if db.prepare("PRAGMA foreign_key_check")?.exists([])? {
                return Err(self.damaged("a link leads to a key that is gone").into());
            }
            let count = self.each_content(
                |_| true,
                cx,
                |game_path, source, bytes| {
                    if let Some(Err(cause)) =
                        Kind::of_path(game_path).map(|(kind, _)| kind.references(bytes))
                    {
                        let pack = pack_name(source);
                        cx.warn(format!("{pack}: cannot use {game_path}: {cause}"));
                    }
                },
            )?;

            let sql = "SELECT source, wanted, min(path), count(*)
                       FROM links JOIN files ON files.key = user JOIN packs ON packs.key = pack
                       WHERE target IS NULL GROUP BY source, wanted ORDER BY source, wanted";
            let mut dangling = db.prepare(sql)?;
            for row in
                dangling.query_map([], |row| <(String, String, String, u32)>::try_from(row))?
            {
                let (source, wanted, user, users) = row?;
                let others =
                    if users > 1 { format!(" (and {} more)", users - 1) } else { String::new() };
                cx.warn(format_args!(
                    "{}: {user}{others} refers to {wanted}, \
                     which is not in the library",
                    pack_name(&source)
                ));
            }
            Ok(count)
        })
    }

    /// Fails unless the files whose keys are wanted hold the bytes that were imported.
    pub(super) fn check_contents(
        &self,
        is_wanted: impl Fn(i64) -> bool,
        cx: &Context,
    ) -> Result<()> {
        self.each_content(is_wanted, cx, |_, _, _| {}).map(drop)
    }

    /// Hands the game path, source and bytes of each wanted file to `visit`, and counts them.
    fn each_content(
        &self,
        is_wanted: impl Fn(i64) -> bool,
        cx: &Context,
        visit: impl Fn(&str, &str, &[u8]),
    ) -> Result<usize> {
        self.read(|db| {
            let mut files = db.prepare(
                "SELECT files.key, path, game_path, source, size, crc32, content FROM files \
                 JOIN packs ON packs.key = pack",
            )?;
            let mut rows = files.query([])?;
            let mut count = 0;
            while let Some(row) = rows.next()? {
                cx.check_cancelled()?;
                let (key, path, game_path, source): (i64, String, String, String) =
                    row.try_into()?;
                if is_wanted(key) {
                    let bytes = Content::of_row(row)?.unpack().ok_or_else(|| {
                        self.damaged(&format!("{path} is not as it was imported"))
                    })?;
                    visit(&game_path, &source, &bytes);
                    count += 1;
                }
            }
            Ok(count)
        })
    }
}

fn pack_name(source: &str) -> String {
    Path::new(source)
        .file_name()
        .map_or_else(|| source.to_owned(), |name| name.to_string_lossy().into_owned())
}
