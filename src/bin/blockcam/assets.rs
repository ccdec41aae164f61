//! `blockcam assets`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use blockcam::GameVersion;
use blockcam::Result;
use blockcam::unstable::assets::{AssetLibrary, Direction, Listed};
use blockcam::unstable::counted;
use clap::{Args, Subcommand};
use indicatif::HumanBytes;
use serde_json::json;

use crate::App;
use crate::options::parsed;
use crate::outcome::Outcome;
use crate::text::path_text;

/// Gather jars and packs into one library, and bake it for an instant start
#[derive(Subcommand)]
pub enum AssetsCommand {
    /// Add jars, packs and folders of mods, making the library if need be; later ones win
    Import {
        library: PathBuf,
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The release whose overlays to take from the packs [default: 1.21.1]
        #[arg(long, value_name = "RELEASE", value_parser = parsed(str::parse::<GameVersion>))]
        game_version: Option<GameVersion>,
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
    /// Remove what no block or entity needs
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
pub struct LinkArgs {
    library: PathBuf,
    /// A file or folder in the library, or a block's id such as minecraft:stone
    path: String,
    /// Follow links one step only
    #[arg(long)]
    direct: bool,
}

#[derive(Args)]
pub struct KeepArgs {
    /// Keep only what this save's blocks need; repeatable
    #[arg(long, value_name = "SAVE")]
    keep_for: Vec<PathBuf>,
}

impl AssetsCommand {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let at = |path| AssetLibrary { path, session: &app.session, cx: &app.cx };
        match &self {
            Self::Import { library, paths, game_version } => {
                import(&at(library), paths, *game_version)
            }
            Self::List { library, path, recursive } => {
                let path = path.as_deref().unwrap_or("");
                Ok(list(&at(library).list(path)?, path, *recursive))
            }
            Self::Export { library, path, output } => {
                let files = at(library).export(path, output)?;
                Ok(changed("Wrote", files.iter().map(|file| path_text(file))))
            }
            Self::Uses(args) => links(&at(&args.library), args, Direction::Uses),
            Self::UsedBy(args) => links(&at(&args.library), args, Direction::UsedBy),
            Self::Move { library, from, to } => {
                Ok(changed("Moved", at(library).move_to(from, to)?))
            }
            Self::Remove { library, paths, force } => {
                Ok(changed("Removed", at(library).remove(paths, *force)?))
            }
            Self::Prune { library, keep, dry_run } => {
                let verb = if *dry_run { "Would remove" } else { "Removed" };
                Ok(changed(verb, at(library).prune(&keep.keep_for, *dry_run)?)
                    .key("dry_run", dry_run))
            }
            Self::Check { library } => check(&at(library)),
            Self::Compact { library } => compact(&at(library)),
            Self::Bake { library, output, keep } => bake(&at(library), output, &keep.keep_for),
        }
    }
}

fn import(
    library: &AssetLibrary,
    paths: &[PathBuf],
    version: Option<GameVersion>,
) -> Result<Outcome> {
    let counts = library.import_for(paths, version)?;
    Ok(Outcome::default()
        .summary(format_args!(
            "Imported {} into {}: {} added, {} replaced",
            counted(counts.packs, "pack"),
            library.path.display(),
            counted(counts.added, "file"),
            counts.replaced
        ))
        .key("packs", counts.packs)
        .key("added", counts.added)
        .key("replaced", counts.replaced))
}

fn links(library: &AssetLibrary, args: &LinkArgs, direction: Direction) -> Result<Outcome> {
    let files = library.linked(&args.path, direction, args.direct)?;
    let outcome = Outcome::default().list("files", &files);
    Ok(if files.is_empty() {
        outcome.summary("No files.")
    } else {
        files.iter().fold(outcome, Outcome::answer)
    })
}

fn check(library: &AssetLibrary) -> Result<Outcome> {
    let count = library.check()?;
    let summary = format!(
        "{} is sound: {}, {}",
        library.path.display(),
        counted(count, "file"),
        counted(library.cx.warnings().len(), "warning")
    );
    Ok(Outcome::default().summary(summary).key("checked", count))
}

fn compact(library: &AssetLibrary) -> Result<Outcome> {
    let [before, after] = library.compact()?.map(HumanBytes);
    let summary = format!("{} went from {before} to {after}", library.path.display());
    Ok(Outcome::default().summary(summary).key("bytes", after.0))
}

fn bake(library: &AssetLibrary, output: &Path, keep_for: &[PathBuf]) -> Result<Outcome> {
    let baking = library.bake(output, keep_for)?;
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
