//! An opened save.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::dimension::{self, Dimension, DimensionId};
use super::java::archive::{Backups, Format};
use super::java::files::{self, Files};
use super::java::level::{Level, Placement};
use super::java::locate;
use super::java::player::{self, Player};
use super::java::server::Server;
use super::terrain::Terrain;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::launcher;
use crate::version::GameVersion;

/// A Minecraft Java save, opened for reading. Chunks are read when a picture needs them.
#[derive(Clone)]
pub struct Save {
    pub(super) files: Arc<Files>,
    pub(super) world: PathBuf,
    /// The world that the server around this one runs, if that is another.
    server_world: Option<PathBuf>,
    game_folder: Option<PathBuf>,
    pub(super) level: Option<Level>,
    version: GameVersion,
    dimensions: Vec<Dimension>,
    named_dimension: Option<DimensionId>,
    opened: Instant,
    pub(super) cx: Context,
    _reader_of_archive: Option<Arc<Context>>,
}

impl Save {
    /// Opens a save by its folder, its `level.dat`, a region folder or file, a server's root, a
    /// `.zip` or `.tar` backup, which may be compressed, or its name in the launcher.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name.as_ref(), &Context::new())
    }

    /// The version that last played it.
    pub fn version(&self) -> GameVersion {
        self.version
    }

    /// What has gone wrong so far without stopping a picture, such as damaged chunks.
    pub fn warnings(&self) -> Vec<String> {
        self.cx.warnings().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn open_with(name: &Path, cx: &Context) -> Result<Self> {
        Self::open_among(name, &Backups::default(), cx)
    }

    /// A save tells `cx` of what it meets, so it lasts for one job. What is slow to open lies in `backups`.
    pub(crate) fn open_among(name: &Path, backups: &Backups, cx: &Context) -> Result<Self> {
        let location = locate::locate(name, backups, cx)?;
        let files = Arc::new(location.files);
        let world = location.world;
        let reader_of_archive = files.add_reader(cx);
        let folders = if location.loose_regions {
            [(DimensionId::overworld(), vec![world.clone()])].into()
        } else {
            // The search would pass over this folder without a word.
            files.list(&world.join("dimensions"), cx);
            dimension::region_folders(&world)
        };
        let dimensions: Vec<_> =
            folders.into_iter().map(|(id, folders)| Dimension::new(&files, id, &folders)).collect();
        let level = Level::read(&files, &world, cx);
        let of_chunks =
            || dimensions.iter().find_map(|dimension| Terrain::new(dimension).version());
        let version = level
            .as_ref()
            .map(|level| level.version)
            .or_else(of_chunks)
            .unwrap_or(GameVersion::DEFAULT);
        if version > GameVersion::newest() {
            cx.warn(format_args!(
                "{} is from a game newer than {}, the last that this blockcam knows; trying it anyway",
                files.shown(&world).display(),
                GameVersion::newest()
            ));
        }
        let named_dimension = location.dimension;
        Ok(Self {
            server_world: other_world_of_server(&world, &files, cx),
            game_folder: match *files {
                Files::OnDisk => launcher::game_folder_of(&world),
                Files::Archived(_) => None,
            },
            files,
            world,
            level,
            version,
            dimensions,
            named_dimension,
            opened: Instant::now(),
            cx: cx.clone(),
            _reader_of_archive: reader_of_archive,
        })
    }

    /// Whether a file is one of those that [`Self::open`] takes.
    pub(crate) fn can_be_named_by(file: &Path) -> bool {
        locate::is_part_of_save(file) || matches!(Format::of(file), Ok(Some(_)))
    }

    /// One of its files' paths, as it should appear in a message.
    pub(crate) fn shown(&self, path: &Path) -> PathBuf {
        self.files.shown(path)
    }

    /// It is opened once in each job.
    pub(crate) fn opened(&self) -> Instant {
        self.opened
    }

    pub(crate) fn context(&self) -> &Context {
        &self.cx
    }

    /// The world's folder, as it should appear in a message.
    pub(crate) fn path(&self) -> PathBuf {
        self.files.shown(&self.world)
    }

    /// The folder whose `saves` holds it, and whose `mods` it was played with.
    pub(crate) fn game_folder(&self) -> Option<&Path> {
        self.game_folder.as_deref()
    }

    /// The name in the game's list of worlds.
    pub(crate) fn name(&self) -> String {
        let name = self.level.as_ref().and_then(|level| level.name.clone());
        name.unwrap_or_else(|| files::name_of(&self.path()))
    }

    pub(crate) fn spawn(&self) -> Option<&Placement> {
        self.level.as_ref()?.spawn.as_ref()
    }

    /// In milliseconds since 1970.
    pub(crate) fn last_played(&self) -> Option<i64> {
        self.level.as_ref()?.last_played
    }

    pub(crate) fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// The dimension whose folder or file the save was opened by.
    pub(crate) fn named_dimension(&self) -> Option<&DimensionId> {
        self.named_dimension.as_ref()
    }

    /// A mod's dimension may be given without its namespace.
    pub(crate) fn dimension(&self, id: &DimensionId) -> Result<&Dimension> {
        let exact = self.dimensions.iter().find(|dimension| dimension.id == *id);
        let by_path = || {
            let path = id.as_str().strip_prefix("minecraft")?;
            let mut matching = self.dimensions.iter().filter(|it| it.id.as_str().ends_with(path));
            let first = matching.next()?;
            if let Some(second) = matching.next() {
                self.cx.warn(format_args!(
                    "taking {}, and not {}; give the whole id to choose",
                    first.id, second.id
                ));
            }
            Some(first)
        };
        exact.or_else(by_path).ok_or_else(|| {
            let ids: Vec<_> =
                self.dimensions.iter().map(|dimension| dimension.id.as_str()).collect();
            let known =
                if ids.is_empty() { "no region folder at all".to_owned() } else { ids.join(", ") };
            Error::failure(format!(
                "{} has no dimension {id}; it has {known}",
                self.path().display()
            ))
        })
    }

    pub(crate) fn terrain(&self, id: &DimensionId) -> Result<Terrain> {
        let dimension = self.dimension(id)?;
        if let [taken, others @ ..] = &dimension.candidates[..]
            && !others.is_empty()
        {
            let shown = |folder: &PathBuf| self.shown(folder).display().to_string();
            self.cx.note(format_args!(
                "taking {} from {}, and not from {}",
                dimension.id,
                shown(taken),
                others.iter().map(shown).collect::<Vec<_>>().join(" or ")
            ));
        }
        dimension.terrain.check_format()?;
        let modded_blocks = self.level.as_ref().map(|level| level.modded_blocks.clone());
        Ok(Terrain::new(dimension).naming(modded_blocks.unwrap_or_default()))
    }

    /// The single player, or a server's only player.
    pub(crate) fn main_player(&self) -> Option<Player> {
        player::main_player(&self.files, &self.world, self.level.as_ref(), &self.cx)
    }

    /// Some are left out once the job is cancelled.
    pub(crate) fn players(&self) -> Vec<Player> {
        player::all_players(&self.files, &self.world, self.level.as_ref(), &self.cx)
    }

    /// For when players are looked up by name, as the scoreboard does too.
    pub(crate) fn warn_of_nameless(&self, players: &[Player]) {
        let nameless = players.iter().filter(|player| player.name.is_none()).count();
        if nameless > 0 {
            self.cx.warn(format_args!(
                "no name is known for {nameless} of the save's players, so their scores and teams \
                 are not either; put the game's usercache.json beside the save"
            ));
        }
    }

    /// The folder whose `data` and `datapacks` the game uses. On a Bukkit server that is the main
    /// world's, whichever world this is.
    pub(crate) fn data_home(&self) -> PathBuf {
        // Bukkit gives each world an id. A copy that was left beside the main world has that world's.
        let id = |world: &Path| std::fs::read(world.join("uid.dat")).ok();
        let is_run_beside = |main: &&PathBuf| {
            id(&self.world).zip(id(main)).is_some_and(|(own, mains)| own != mains)
        };
        self.server_world.as_ref().filter(is_run_beside).unwrap_or(&self.world).clone()
    }

    pub(crate) fn pack_folder(&self, name: &str) -> PathBuf {
        self.data_home().join("datapacks").join(name)
    }

    /// Whether it has the data pack of ours whose folder and namespace are `name`.
    pub(crate) fn has_pack(&self, name: &str) -> bool {
        // A pack's description outlasts it if someone has added files of their own.
        let folder = self.pack_folder(name);
        let has_functions =
            |kind| folder.join("data").join(name).join(kind).join("internal").exists();
        folder.join("pack.mcmeta").exists()
            && ["function", "functions"].into_iter().any(has_functions)
    }

    /// [`Self::data_home`], once it is known to be a real world that can be written to.
    pub(crate) fn writable_home(&self) -> Result<PathBuf> {
        let reason = match (&*self.files, &self.level) {
            (Files::Archived(_), _) => "it is an archive; unpack it first",
            (_, None) => "it has no readable level.dat, so its version is unknown",
            _ => {
                let home = self.data_home();
                if home != self.world {
                    self.cx.note(format_args!(
                        "a server keeps maps and data packs in its main world, \
                         so the changes go to {}",
                        home.display()
                    ));
                } else if let Some(main) = &self.server_world {
                    self.cx.warn(format_args!(
                        "the server runs {}, so it will not see changes to {}",
                        main.display(),
                        home.display()
                    ));
                }
                return Ok(home);
            }
        };
        Err(Error::failure(format!("cannot write into {}: {reason}", self.path().display())))
    }
}

/// The world that the server in the folder above runs, unless that is `world` itself.
fn other_world_of_server(world: &Path, files: &Files, cx: &Context) -> Option<PathBuf> {
    let world = world.canonicalize().ok()?;
    let root = world.parent().filter(|root| files.holds(root))?;
    let main = Server::at(root, files).inspect_err(|error| cx.warn(error)).ok()??.world;
    let is_other = main.join("level.dat").exists() && main.canonicalize().ok()? != world;
    is_other.then(|| files.plain(&main))
}
