//! The only files that jobs may touch: those that the user chose, and those in the studio's own folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use blockcam::unstable::browse;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::problem::{Answer, Problem};
use crate::text::path_text;

pub const MAX_UPLOAD_BYTES: usize = 128 << 20;
const MAX_UPLOADED_BYTES: usize = 2 << 30;

const MAX_NAME_CHARS: usize = 60;

/// For an interrupt, which runs no destructor.
static SCRATCH_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// How a file came to be chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It stays where the user keeps it.
    Disk,
    /// The browser sent a copy, and never tells where from.
    Upload,
    /// It lasts only while the studio runs.
    Temporary,
}

pub struct Files {
    scratch: TempDir,
    /// By their paths, exactly as the page was told them.
    chosen: Mutex<HashMap<String, Origin>>,
    uploaded_bytes: Mutex<usize>,
    sample: Mutex<Option<PathBuf>>,
}

impl Files {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("blockcam-studio-").tempdir()?;
        SCRATCH_FOLDER.get_or_init(|| scratch.path().to_owned());
        Ok(Self {
            scratch,
            chosen: Mutex::default(),
            uploaded_bytes: Mutex::default(),
            sample: Mutex::default(),
        })
    }

    /// Returns what the page is to call it.
    pub fn choose(&self, path: &Path, origin: Origin) -> String {
        let text = path_text(path);
        self.chosen.lock().entry(text.clone()).or_insert(origin);
        text
    }

    /// Fails unless it was chosen.
    pub fn origin(&self, path: &str) -> Answer<Origin> {
        let origin = self.chosen.lock().get(path).copied();
        origin.ok_or_else(|| Problem::new(format_args!("{path} was not opened in this studio")))
    }

    pub fn new_folder(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix("").tempdir_in(&self.scratch)
    }

    pub fn upload(&self, name: &str, bytes: &[u8]) -> Answer<String> {
        let mut uploaded = self.uploaded_bytes.lock();
        if *uploaded + bytes.len() > MAX_UPLOADED_BYTES {
            let most = MAX_UPLOADED_BYTES >> 30;
            let cause =
                format!("the studio holds {most} GB of dropped files; start it again for more");
            return Err(Problem::new(cause));
        }
        let folder = self.new_folder()?;
        let path = folder.path().join(plain_name(name));
        fs::write(&path, bytes)?;
        *uploaded += bytes.len();
        let _kept_until_exit = folder.keep();
        Ok(self.choose(&path, Origin::Upload))
    }

    pub fn sample_world(&self) -> Answer<String> {
        let mut sample = self.sample.lock();
        let path = self.scratch.path().join("Sample world");
        if sample.is_none() {
            browse::unpack_sample(&path)?;
        }
        Ok(self.choose(sample.insert(path), Origin::Temporary))
    }
}

pub fn remove_scratch_folder() {
    if let Some(folder) = SCRATCH_FOLDER.get() {
        // The program is ending, and the system clears what is left in time.
        let _ = fs::remove_dir_all(folder);
    }
}

/// A name that stays inside its folder on any system, and is neither a pattern nor a placeholder.
pub fn plain_name(name: &str) -> String {
    let is_special = |c: char| c.is_control() || r#"/\:*?"<>|{}"#.contains(c);
    let name = name.replace(is_special, "_");
    let name = name.trim_matches([' ', '.']);
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let cut = |text: &str, most| text.chars().take(most).collect::<String>();
    let mark = if stem.is_empty() || is_windows_device(stem) { "_" } else { "" };
    format!("{mark}{}{}", cut(stem, MAX_NAME_CHARS - 10), cut(ending, 10))
}

fn is_windows_device(stem: &str) -> bool {
    let word = stem.split(['.', ' ']).next().unwrap_or(stem).to_lowercase();
    matches!(word.trim_end_matches(char::is_numeric), "con" | "prn" | "aux" | "nul" | "com" | "lpt")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_its_folder() {
        for (given, plain) in [
            ("my cat (2).litematic", "my cat (2).litematic"),
            ("../../x.png", "_.._x.png"),
            (r"C:\x.png", "C__x.png"),
            ("..", "_"),
            ("NUL.tar.gz", "_NUL.tar.gz"),
            ("{frame}.png", "_frame_.png"),
        ] {
            assert_eq!(plain_name(given), plain);
        }
        assert_eq!(plain_name(&format!("{}.png", "é".repeat(300))).chars().count(), 54);
    }
}
