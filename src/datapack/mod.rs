//! Writes the text of data packs, in each version's folders and syntax.

mod aim;
mod film;
pub(crate) mod item;
mod mount;
pub(crate) mod recorder;
mod see_through;
pub(crate) mod swap;
pub(crate) mod wall;

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub(crate) use self::mount::Mount;
pub(crate) use self::see_through::is_see_through;
use crate::version::GameVersion;

/// How every function, block tag and loot table that we write begins.
const GENERATED_MARK: &str = "# Written by blockcam";
const WARNING: &str = ", which replaces any changes.";
const MARK_KEY: &str = "comment";

/// The last format in which `pack_format` alone describes a pack.
const LAST_SINGLE_FORMAT: u32 = 81;

/// Whether a file that starts with `head` is one of our functions, block tags or loot tables.
pub(crate) fn is_marked(head: &[u8]) -> bool {
    let tag_start = format!("{{\n  \"{MARK_KEY}\": \"");
    let text = head.strip_prefix(tag_start.as_bytes()).unwrap_or(head);
    text.starts_with(GENERATED_MARK.as_bytes())
}

fn function_id(namespace: &str, path: &str) -> String {
    format!("{namespace}:{path}")
}

/// The command that runs a function.
fn call(namespace: &str, path: &str) -> String {
    format!("function {}", function_id(namespace, path))
}

pub(crate) struct DataPack {
    version: GameVersion,
    namespace: String,
    files: BTreeMap<String, String>,
}

impl DataPack {
    pub fn new(version: GameVersion, namespace: &str, description: &str) -> Self {
        let pack = match version.data_pack_format() {
            format @ ..=LAST_SINGLE_FORMAT => {
                json!({"description": description, "pack_format": format})
            }
            format => {
                json!({"description": description, "min_format": format, "max_format": format})
            }
        };
        let files =
            BTreeMap::from([("pack.mcmeta".to_owned(), format!("{:#}\n", json!({"pack": pack})))]);
        Self { version, namespace: namespace.to_owned(), files }
    }

    /// The command that runs one of its functions.
    fn call(&self, path: &str) -> String {
        call(&self.namespace, path)
    }

    /// Adds the function `<namespace>:<path>`.
    pub fn function(&mut self, path: &str, commands: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut text = format!("{GENERATED_MARK}{WARNING}\n");
        for command in commands {
            text.extend([command.as_ref(), "\n"]);
        }
        self.files.insert(
            format!("data/{}/{}/{path}.mcfunction", self.namespace, self.function_folder()),
            text,
        );
    }

    /// Adds a function that the game runs on `load` or on each `tick`.
    pub fn event(&mut self, event: &str, commands: impl IntoIterator<Item = impl AsRef<str>>) {
        let function = format!("internal/{event}");
        self.function(&function, commands);
        let tag = json!({"values": [function_id(&self.namespace, &function)]});
        let path = format!("data/minecraft/tags/{}/{event}.json", self.function_folder());
        self.files.insert(path, format!("{tag:#}\n"));
    }

    /// Adds the block tag `#<namespace>:<name>`.
    fn block_tag(&mut self, name: &str, entries: Vec<Value>) {
        let folder = if self.version < GameVersion::V1_21 { "blocks" } else { "block" };
        let path = format!("data/{}/tags/{folder}/{name}.json", self.namespace);
        self.marked_list(path, "values", entries);
    }

    /// Adds the loot table `<namespace>:<name>`, which drops every one of the entries.
    fn loot_table(&mut self, name: &str, entries: impl Iterator<Item = Value>) {
        let folder = if self.version < GameVersion::V1_21 { "loot_tables" } else { "loot_table" };
        let path = format!("data/{}/{folder}/{name}.json", self.namespace);
        let pools = entries.map(|entry| json!({"rolls": 1, "entries": [entry]}));
        self.marked_list(path, "pools", pools.collect());
    }

    /// JSON has no comments, but the game passes over keys that it does not know.
    fn marked_list(&mut self, path: String, key: &str, items: Vec<Value>) {
        let file = json!({MARK_KEY: format!("{GENERATED_MARK}{WARNING}"), key: items});
        self.files.insert(path, format!("{file:#}\n"));
    }

    /// Each file's path and text. `pack.mcmeta` comes last, so a pack that was cut off is no pack.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    fn function_folder(&self) -> &'static str {
        if self.version < GameVersion::V1_21 { "functions" } else { "function" }
    }
}
