//! The asset library: one SQLite file that holds a game's, its packs' and its mods' looks.
//!
//! Each file has an integer key, and links between files are by key. A file also keeps the path that
//! the game knows it by, which never changes, beside the path that people see and may change.

mod check;
mod content;
mod edit;
mod export;
mod import;
mod query;
mod reader;
mod store;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use import::Imported;
pub(crate) use import::import;
pub use query::{Direction, Listed};
pub(crate) use store::Library;

use self::reader::Reader;
use crate::block::BlockState;
use crate::cache::Log;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::Draft;
use crate::pack::{self, Assets, Baking, PackFiles, Stack, Watch};

/// Opens jars, packs, libraries and baked files as one stack.
pub(crate) fn open_assets(paths: &[PathBuf], cx: &Context) -> Result<Assets> {
    Log::reporting(cx, |log| open_watched(&Stack::of(paths), &Watch::default(), log, cx))?
}

/// The same for assets that outlive the job. `cx` can only cancel.
pub(crate) fn open_watched(
    stack: &Stack<'_>,
    watch: &Watch,
    log: &Log,
    cx: &Context,
) -> Result<Assets> {
    let open = |path: &Path| {
        Library::open(path)
            .map(|library| Box::new(Reader::new(library, None)) as Box<dyn PackFiles>)
    };
    Assets::open_with(stack, watch, log, cx, |path, head| {
        head.starts_with(store::MAGIC).then(|| open(path))
    })
}

/// What some saves need of a library.
#[derive(Default)]
pub(crate) struct Needs {
    pub blocks: BTreeSet<BlockState>,
    /// The game paths that their entities and block entities ask for.
    pub files: BTreeSet<String>,
}

/// The game paths that `work` asks of the library's assets.
pub(crate) fn files_asked_for(
    path: &Path,
    cx: &Context,
    work: impl FnOnce(Arc<Assets>) -> Result<()>,
) -> Result<BTreeSet<String>> {
    let asked = Arc::default();
    let open = |path: &Path, _: &[u8]| {
        Some(
            Library::open(path)
                .map(|library| Box::new(Reader::new(library, Some(Arc::clone(&asked)))) as _),
        )
    };
    work(
        Assets::open_with(
            &Stack::of(&[path.to_owned()]),
            &Watch::default(),
            &Log::new(),
            cx,
            open,
        )?
        .into(),
    )?;
    Ok(std::mem::take(&mut asked.lock()))
}

/// Bakes what `needs` names, or with `None` what any block or entity needs.
pub(crate) fn bake(
    path: &Path,
    needs: Option<&Needs>,
    output: &Path,
    cx: &Context,
) -> Result<Baking> {
    if std::fs::metadata(output).is_ok_and(|file| file.len() > 0) && !pack::is_baked(output) {
        return Err(Error::failure(format!(
            "{} exists and is not a baked file; write to another name",
            output.display()
        )));
    }
    let library = Library::open(path)?;
    let needed = library.needed_by(needs, cx)?;
    // A baked file vouches for its contents, so damage must not slip into it as a mere warning.
    library.check_contents(|key| needed.contains_key(&key), cx)?;
    let mut paths: Vec<_> = needed.into_values().collect();
    paths.sort();
    let mut draft = Draft::new(output)?;
    let assets = open_assets(&[path.to_owned()], cx)?;
    let baking = Log::reporting(cx, |log| pack::bake(&assets, &paths, &mut draft, log, cx))?;
    let baking = baking.map_err(|cause| Error::writing(output, cause))?;
    let sealed = draft.seal()?;
    cx.check_cancelled()?;
    sealed.commit().map(|()| baking)
}

#[cfg(test)]
mod tests;
