//! A small stand-in for the game that runs the commands in our data packs. It panics on any command,
//! option or argument that it does not know.

mod blocks;
mod commands;
mod execute;
mod frames;
mod saving;
mod scoreboard;
mod selector;
mod storage;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use fastnbt::{Value, nbt};
use glam::DVec3;

use self::scoreboard::Objective;
pub use self::syntax::snbt;
use crate::sandbox::files_under;

/// The game cuts a chain of commands off here.
pub const MAX_CHAIN: u32 = 65_536;

// The data versions of the releases in which something changed.
const V1_16_2: i32 = 2578;
const V1_18: i32 = 2860;
const V1_20_3: i32 = 3698;
const V1_20_5: i32 = 3837;
const V1_21: i32 = 3953;
const V1_21_5: i32 = 4325;

const DIMENSIONS: [&str; 3] = ["minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"];

/// A command's result; `None` if it failed, which does not stop a function.
type Outcome = Option<i32>;

pub struct Entity {
    /// A player's name, or else the UUID.
    pub holder: String,
    /// A place in [`DIMENSIONS`].
    pub dimension: usize,
    /// Without its namespace.
    pub kind: String,
    pub pos: DVec3,
    /// Yaw and pitch.
    pub rotation: [f64; 2],
    pub tags: BTreeSet<String>,
    pub nbt: Value,
    pub is_alive: bool,
    spawned_at: u64,
}

/// Who runs a command, and where.
#[derive(Clone, Copy, Default)]
struct Context {
    /// A place in [`Game::entities`].
    executor: Option<usize>,
    dimension: usize,
    pos: DVec3,
    rotation: [f64; 2],
    is_anchored_at_eyes: bool,
}

#[derive(Default)]
pub struct Game {
    data_version: i32,
    /// The dead keep their places. One whose chunk is not loaded is not alive either, but keeps its scores.
    pub entities: Vec<Entity>,
    /// Names without a namespace. All else is air.
    pub blocks: BTreeMap<[i32; 3], &'static str>,
    /// By their names in commands, which begin with `#`.
    block_tags: BTreeMap<String, BTreeSet<String>>,
    /// The ids of the maps whose pixels the players have. Clearing it stands for a rejoin.
    pub sent_maps: BTreeSet<i64>,
    /// The items that were given, as they were spelled.
    pub given: Vec<String>,
    pub chat: Vec<String>,
    functions: BTreeMap<String, Rc<[String]>>,
    /// The functions of the `tick` tag.
    ticking: Vec<String>,
    objectives: BTreeMap<String, Objective>,
    storage: BTreeMap<String, Value>,
    /// The tick at which each function is due.
    scheduled: BTreeMap<String, u64>,
    time: u64,
    /// How much of [`MAX_CHAIN`] the last chain used.
    pub chain: u32,
}

impl Game {
    /// Loads a save's packs.
    pub fn load(save: &Path, data_version: i32) -> Self {
        let mut game = Self { data_version, ..Self::default() };
        game.reload(save);
        game
    }

    /// Reads the packs anew, as `/reload` and a restart do. Entities, scores and schedules stay.
    pub fn reload(&mut self, save: &Path) {
        let data_version = self.data_version;
        self.functions.clear();
        self.chain = 0;
        let plural = if data_version < V1_21 { "s" } else { "" };
        let (folder, tag_folder) = (format!("function{plural}"), format!("block{plural}"));
        let packs = save.join("datapacks");
        for path in files_under(&packs) {
            let name = path.strip_prefix(&packs).unwrap().to_str().unwrap().replace('\\', "/");
            if let [_, "data", namespace, "tags", kind, file] =
                name.split('/').collect::<Vec<_>>()[..]
                && kind == tag_folder
            {
                let members = blocks::read_tag(&std::fs::read(&path).unwrap(), data_version);
                let id = file.strip_suffix(".json").unwrap();
                self.block_tags.insert(format!("#{namespace}:{id}"), members);
            }
            let Some(name) = name.strip_suffix(".mcfunction") else { continue };
            let [pack, "data", namespace, kind, id] = name.splitn(5, '/').collect::<Vec<_>>()[..]
            else {
                panic!("stray {name}")
            };
            assert!(
                kind == folder && packs.join(pack).join("pack.mcmeta").exists(),
                "the game would not load {name}"
            );
            assert!(
                id.bytes()
                    .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || b"_-./".contains(&c)),
                "bad id {id}"
            );
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            self.functions.insert(format!("{namespace}:{id}"), lines.map(str::to_owned).collect());
        }
        let tagged = |event: &str| -> Vec<String> {
            let name = format!("data/minecraft/tags/{folder}/{event}.json");
            let files = files_under(&packs).into_iter().filter(|path| path.ends_with(&name));
            let read = |path| {
                serde_json::from_slice::<BTreeMap<String, Vec<String>>>(
                    &std::fs::read(path).unwrap(),
                )
            };
            files.flat_map(|path| read(path).unwrap().remove("values").unwrap()).collect()
        };
        tagged("load").iter().for_each(|id| self.call(Context::default(), id));
        self.ticking = tagged("tick");
    }

    /// Returns the new entity's place in [`Self::entities`].
    pub fn spawn(&mut self, kind: &str, pos: [f64; 3], rotation: [f64; 2]) -> usize {
        let entity = Entity {
            holder: format!("00000000-0000-0000-0000-{:012x}", self.entities.len() + 1),
            dimension: 0,
            kind: kind.to_owned(),
            pos: pos.into(),
            rotation,
            tags: BTreeSet::new(),
            nbt: nbt!({}),
            is_alive: true,
            spawned_at: self.time,
        };
        self.entities.push(entity);
        self.entities.len() - 1
    }

    /// The scores of any entity but a player die with it.
    pub fn kill(&mut self, at: usize) {
        let entity = &mut self.entities[at];
        entity.is_alive = false;
        for objective in self.objectives.values_mut().filter(|_| entity.kind != "player") {
            objective.scores.remove(&entity.holder);
        }
    }

    pub fn living(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.is_alive)
    }

    /// Runs a command as an entity, as if typed in chat.
    pub fn run_as(&mut self, entity: usize, command: &str) {
        let Entity { dimension, pos, rotation, .. } = self.entities[entity];
        self.chain = 0;
        self.run(
            Context {
                executor: Some(entity),
                dimension,
                pos,
                rotation,
                is_anchored_at_eyes: false,
            },
            command,
        );
    }

    /// Runs a command from the server's console.
    pub fn run_in_console(&mut self, command: &str) {
        self.chain = 0;
        self.run(Context::default(), command);
    }

    pub fn tick(&mut self) {
        self.time += 1;
        let now = self.time;
        let due = self.scheduled.extract_if(.., |_, due| *due <= now).map(|(id, _)| id);
        for id in self.ticking.iter().cloned().chain(due).collect::<Vec<_>>() {
            self.chain = 0;
            self.call(Context::default(), &id);
        }
        self.send_maps();
    }

    fn call(&mut self, context: Context, id: &str) {
        let commands =
            self.functions.get(id).unwrap_or_else(|| panic!("unknown function {id}")).clone();
        self.spend(1);
        for command in commands.iter() {
            self.spend(u32::from(!self.counts_stages()));
            self.run(context, command);
        }
    }

    /// A call of a function costs one. Before 1.20.3, so does each of its lines. From then on, each
    /// stage of an `execute` does, whether it is reached or not, and each run of another command.
    fn counts_stages(&self) -> bool {
        self.data_version >= V1_20_3
    }

    fn spend(&mut self, cost: u32) {
        self.chain += cost;
        assert!(self.chain <= MAX_CHAIN, "the game would have stopped this chain");
    }

    fn run(&mut self, context: Context, command: &str) {
        self.run_words(context, &syntax::split(command, ' '));
    }
}
