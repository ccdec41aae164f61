//! `blockcam assets`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use indicatif::HumanBytes;
use serde_json::json;

use super::Session;
use super::outcome::{Outcome, counted, path_text};
use crate::block::BlockState;
use crate::error::{Error, Result};
use crate::library::{self, Direction, Library, Listed};
use crate::report::Report;
use crate::world::Save;

/// Gather jars and packs into one library, and bake it for an instant start
#[derive(Subcommand)]
pub(super) enum AssetsCommand {
    /// Add jars, packs and folders of mods, making the library if need be; later ones win
    Import {
        library: PathBuf,
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Show a folder's contents, or a file's key, type, size and pack
    List {
        library: PathBuf,
        /// A file or folder in the library [default: its top]
        path: Option<String>,
        /// List every file below the folder, as --json always does
        #[arg(long, short)]
        recursive: bool,
    },
    /// Give back the imported bytes of a file or a folder
    Export {
        library: PathBuf,
        /// A file or folder in the library; / is all of it
        path: String,
        /// The file to write, or the folder under which a folder's files keep their whole paths
        #[arg(long, short, value_name = "FILE|DIR")]
        output: PathBuf,
    },
    /// List what a file or folder needs
    Uses(LinkArgs),
    /// List what needs a file or folder
    UsedBy(LinkArgs),
    /// Rename or move a file or folder; no link breaks
    Move { library: PathBuf, from: String, to: String },
    /// Remove files or folders that nothing else uses
    Remove {
        library: PathBuf,
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<String>,
        /// Remove them even if they are in use
        #[arg(long)]
        force: bool,
    },
    /// Remove what no block needs
    Prune {
        library: PathBuf,
        #[command(flatten)]
        keep: KeepArgs,
        /// Say what would be removed, and remove nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Look for damage, and for references that lead nowhere
    Check { library: PathBuf },
    /// Give back the disk space of what was removed
    Compact { library: PathBuf },
    /// Write the small, ready-made form that --assets loads at once
    Bake {
        library: PathBuf,
        /// The file to write, such as game.baked
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        keep: KeepArgs,
    },
}

#[derive(Args)]
pub(super) struct LinkArgs {
    library: PathBuf,
    /// A file or folder in the library, or a block's id such as minecraft:stone
    path: String,
    /// Follow links one step only
    #[arg(long)]
    direct: bool,
}

#[derive(Args)]
pub(super) struct KeepArgs {
    /// Keep only what this save's blocks need; repeatable
    #[arg(long, value_name = "SAVE")]
    keep_for: Vec<PathBuf>,
}

impl AssetsCommand {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let report = &session.report;
        match self {
            Self::Import { library, paths } => import(&library, &paths, report),
            Self::List { library, path, recursive } => {
                let path = path.unwrap_or_default();
                Ok(list(&Library::open(&library)?.list(&path)?, &path, recursive))
            }
            Self::Export { library, path, output } => {
                super::check_distinct(&library, &output)?;
                let files = Library::open(&library)?.export(&path, &output)?;
                Ok(changed("Wrote", files.iter().map(|file| path_text(file))))
            }
            Self::Uses(args) => args.run(Direction::Uses),
            Self::UsedBy(args) => args.run(Direction::UsedBy),
            Self::Move { library, from, to } => {
                Ok(changed("Moved", Library::open(&library)?.move_to(&from, &to)?))
            }
            Self::Remove { library, paths, force } => {
                Ok(changed("Removed", Library::open(&library)?.remove(&paths, force)?))
            }
            Self::Prune { library, keep, dry_run } => {
                let removed =
                    Library::open(&library)?.prune(keep.blocks(report)?.as_deref(), dry_run)?;
                Ok(changed(if dry_run { "Would remove" } else { "Removed" }, removed)
                    .key("dry_run", dry_run))
            }
            Self::Check { library } => {
                let count = Library::open(&library)?.check(report)?;
                let (files, warnings) =
                    (counted(count, "file"), counted(report.warnings().len(), "warning"));
                Ok(Outcome::default()
                    .summary(format_args!("{} is sound: {files}, {warnings}", library.display()))
                    .key("checked", count))
            }
            Self::Compact { library } => {
                let [before, after] = Library::open(&library)?.compact()?;
                let summary = format!(
                    "{} went from {} to {}",
                    library.display(),
                    HumanBytes(before),
                    HumanBytes(after)
                );
                Ok(Outcome::default().summary(summary).key("bytes", after))
            }
            Self::Bake { library, output, keep } => bake(&library, &output, &keep, report),
        }
    }
}

impl LinkArgs {
    fn run(&self, direction: Direction) -> Result<Outcome> {
        let files = Library::open(&self.library)?.linked(&self.path, direction, self.direct)?;
        let outcome = Outcome::default().key("files", &files);
        Ok(if files.is_empty() {
            outcome.summary("No files.")
        } else {
            files.iter().fold(outcome, Outcome::answer)
        })
    }
}

impl KeepArgs {
    /// `None` if no save was named.
    fn blocks(&self, report: &Report) -> Result<Option<Vec<BlockState>>> {
        let mut blocks = BTreeSet::new();
        for name in &self.keep_for {
            let save = Save::open_with(name, report)?;
            let mut found = BTreeSet::new();
            for dimension in save.dimensions() {
                found.extend(save.terrain(&dimension.id)?.all_states());
            }
            report.check()?;
            if found.is_empty() {
                return Err(Error::reading(
                    name,
                    "it has no finished chunk, so next to nothing would be kept",
                ));
            }
            blocks.extend(found);
        }
        Ok((!self.keep_for.is_empty()).then(|| blocks.into_iter().collect()))
    }
}

fn import(library: &Path, paths: &[PathBuf], report: &Report) -> Result<Outcome> {
    let counts = library::import(library, paths, report)?;
    let (packs, added) = (counted(counts.packs, "pack"), counted(counts.added, "file"));
    Ok(Outcome::default()
        .summary(format_args!(
            "Imported {packs} into {}: {added} added, {} replaced",
            library.display(),
            counts.replaced
        ))
        .key("packs", counts.packs)
        .key("added", counts.added)
        .key("replaced", counts.replaced))
}

fn bake(library: &Path, output: &Path, keep: &KeepArgs, report: &Report) -> Result<Outcome> {
    super::check_distinct(library, output)?;
    let baking = library::bake(library, keep.blocks(report)?.as_deref(), output, report)?;
    let held = [(baking.blocks, "block"), (baking.models, "model"), (baking.textures, "texture")]
        .map(|(count, noun)| counted(count, noun));
    Ok(Outcome::default()
        .summary(format_args!(
            "Wrote {} ({}): {}",
            output.display(),
            HumanBytes(baking.bytes),
            held.join(", ")
        ))
        .file(output)
        .key("blocks", baking.blocks)
        .key("models", baking.models)
        .key("textures", baking.textures)
        .key("bytes", baking.bytes))
}

fn changed(verb: &str, files: impl IntoIterator<Item = String>) -> Outcome {
    let files: Vec<_> = files.into_iter().collect();
    let what =
        if let [only] = files.as_slice() { only.clone() } else { counted(files.len(), "file") };
    Outcome::default().summary(format_args!("{verb} {what}")).key("files", files)
}

fn list(files: &[Listed], folder: &str, recursive: bool) -> Outcome {
    let entry = |file: &Listed| {
        let Listed { path, key, kind, size, source } = file;
        json!({"path": path, "key": key, "type": kind, "size": size, "pack": source})
    };
    let mut outcome = Outcome::default()
        .key("files", files.iter().map(|file| &file.path).collect::<Vec<_>>())
        .key("entries", files.iter().map(entry).collect::<Vec<_>>());

    let depth = folder.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).count();
    let mut subfolders = BTreeMap::<&str, usize>::new();
    let mut shown = Vec::new();
    for file in files {
        match file.path.match_indices('/').nth(depth).filter(|_| !recursive) {
            Some((slash, _)) => *subfolders.entry(&file.path[..=slash]).or_default() += 1,
            None => shown.push(file),
        }
    }
    for (subfolder, count) in subfolders {
        outcome = outcome.answer(format_args!("{subfolder}  ({})", counted(count, "file")));
    }
    shown.into_iter().fold(outcome, |outcome, file| {
        let pack = Path::new(&file.source).file_name().unwrap_or_default().to_string_lossy();
        outcome.answer(format_args!(
            "{}  ({} {}, {}, from {pack})",
            file.path,
            file.kind,
            file.key,
            HumanBytes(file.size.into())
        ))
    })
}
