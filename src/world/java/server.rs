//! Which world a server runs, and what else its `server.properties` says.

use std::path::{Component, Path, PathBuf};

use java_properties::{LineContent, PropertiesIter};

use super::files::Files;
use crate::error::{Error, Result};
use crate::fs::text_file;

const KEY: &str = "level-name";

/// What the `server.properties` in a folder says.
pub(crate) struct Server {
    pub properties: PathBuf,
    /// `None` if the file leaves it at its default.
    pub level_name: Option<String>,
    /// The folder of that name, which may not exist.
    pub world: PathBuf,
}

impl Server {
    /// `None` if `root` is not a server's folder.
    pub fn at(root: &Path, files: &Files) -> Result<Option<Self>> {
        let properties = root.join("server.properties");
        if !properties.exists() {
            return Ok(None);
        }
        let refusal = |cause| Error::reading(&files.shown(&properties), cause);
        let level_name = level_name(&text_file::read(&properties)?).map_err(refusal)?;
        let name = Path::new(level_name.as_deref().unwrap_or("world"));
        let is_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !is_inside && !matches!(files, Files::OnDisk) {
            return Err(refusal(format!("its {KEY}, {}, lies outside the backup", name.display())));
        }
        Ok(Some(Self { world: root.join(name), level_name, properties }))
    }
}

/// A `server.properties`, for values that must be just what the game reads.
#[derive(Default)]
pub(crate) struct Properties {
    pub path: PathBuf,
    text: String,
}

impl Properties {
    /// `world` is a whole path.
    pub fn of_server_running(world: &Path) -> Result<Option<Self>> {
        // Its `level-name` may lead through folders.
        for root in world.ancestors().skip(1).take(3) {
            let Some(server) = Server::at(root, &Files::OnDisk)? else { continue };
            if dunce::canonicalize(&server.world).is_ok_and(|own| own == world) {
                let bytes = text_file::read_bytes(&server.properties)?;
                return Ok(Some(Self::new(server.properties, &bytes)));
            }
        }
        Ok(None)
    }

    /// The game tries UTF-8, and then Latin-1.
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let text = match std::str::from_utf8(bytes) {
            Ok(text) => text.trim_start_matches('\u{feff}').to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        };
        Self { path, text }
    }

    pub fn get(&self, key: &str) -> Result<Option<String>> {
        value(&self.text, key).map_err(|cause| Error::reading(&self.path, cause))
    }
}

fn level_name(text: &str) -> Result<Option<String>, String> {
    value(text, KEY).map_err(|cause| format!("{cause}; give the world's own folder"))
}

/// As in Java, the last of several wins.
fn value(text: &str, wanted: &str) -> Result<Option<String>, String> {
    let mut found = None;
    let mut lines = (1..).zip(text.lines());
    for entry in PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8) {
        match entry.map(|line| line.consume_content()) {
            Ok(LineContent::KVPair(key, value)) if key == wanted => found = Some(value),
            Ok(_) => {}
            // The crate refuses the escapes of an emoji, which many a `motd` has.
            Err(error) => {
                let line = lines.find(|&(number, _)| Some(number) == error.line_number());
                if let Some((number, _)) =
                    line.filter(|(_, it)| it.trim_start().starts_with(wanted))
                {
                    return Err(format!("line {number} has an escape that blockcam cannot read"));
                }
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_read_as_java_reads_it() {
        for (text, name) in [
            ("level-name = main", "main"),
            ("  level-name:main\n", "main"),
            ("level-name main", "main"),
            ("level-name=old\n#level-name=no\nlevel-name=main", "main"),
            (r"level-name=My World\!", "My World!"),
            (r"level-name=W\u00e4lder", "Wälder"),
            ("level-name=Wälder ", "Wälder "),
            ("level-name=ma\\\n  in", "main"),
            ("motd=\\uD83D\\uDE00\nlevel-name=main", "main"),
        ] {
            assert_eq!(level_name(text).unwrap().as_deref(), Some(name), "{text}");
        }
        assert_eq!(level_name("motd=a\\\nlevel-name=no"), Ok(None));
        assert!(level_name("a=b\nlevel-name=\\u12").unwrap_err().contains("line 2"));
    }
}
