//! An empty folder to run the program in.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastnbt::Value;
use image::RgbaImage;
use tempfile::TempDir;

use crate::support::world::World;

/// The program's working folder, which is also its home.
pub struct Sandbox(TempDir);

/// The official launcher's folder in a sandbox, and the folder that holds those of the others.
pub const LAUNCHERS: [&str; 2] = if cfg!(windows) {
    [".minecraft", "."]
} else if cfg!(target_os = "macos") {
    ["Library/Application Support/minecraft", "Library/Application Support"]
} else {
    [".minecraft", ".local/share"]
};

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Sandbox {
    /// With `world` saved in the folder `save`.
    pub fn with(world: &World) -> Self {
        let sandbox = Self::default();
        world.save(&sandbox.path("save"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes the file's folders first.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// `line` is split at spaces, except within 'single quotes'.
    pub fn command(&self, line: &str) -> Command {
        let parts = line.split('\'').enumerate();
        let words = parts.flat_map(|(at, part)| {
            if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
        });
        let mut command = Command::new(env!("CARGO_BIN_EXE_blockcam"));
        command.args(words).current_dir(self.0.path());
        command.envs(["HOME", "USERPROFILE", "APPDATA"].map(|name| (name, self.0.path())));
        command.env_remove("XDG_DATA_HOME").env_remove("BLOCKCAM_RCON_PASSWORD");
        command
    }

    /// Runs the program, which may fail but not crash.
    pub fn attempt(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let code = output.status.code().filter(|code| (0..=3).contains(code));
        Run { code: code.unwrap_or_else(|| panic!("`{line}` crashed: {stderr}")), stdout, stderr }
    }

    /// Runs the program, which must succeed.
    pub fn run(&self, line: &str) -> Run {
        let run = self.attempt(line);
        assert_eq!(run.code, 0, "`{line}`: {}", run.stderr);
        run
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    /// Runs the program, which must fail, name `cause` and change no file.
    pub fn refuses(&self, line: &str, cause: &str) -> Run {
        let before = self.snapshot("");
        let run = self.attempt(line);
        assert!(
            run.code != 0 && run.stderr.contains(cause),
            "`{line}` should name {cause}: {}",
            run.stderr
        );
        assert!(before == self.snapshot(""), "`{line}` failed but changed files");
        run
    }

    /// Locks the world `save` as the game does, until this or any other handle to the file is closed.
    pub fn open_in_the_game(&self) -> fs::File {
        let session = fs::File::create(self.path("save/session.lock")).unwrap();
        #[cfg(unix)]
        rustix::fs::fcntl_lock(&session, rustix::fs::FlockOperation::LockExclusive).unwrap();
        #[cfg(windows)]
        session.lock().unwrap();
        session
    }

    /// The picture that `render` makes of a source with these options.
    pub fn render(&self, source_and_options: &str) -> RgbaImage {
        self.run(&format!("render {source_and_options} -o shot.png"));
        self.image("shot.png")
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgba8()
    }

    /// Reads an NBT file, gzipped or not.
    pub fn nbt(&self, name: &str) -> Value {
        let (stored, mut inflated) = (self.read(name), Vec::new());
        let is_gzip = flate2::read::GzDecoder::new(&stored[..]).read_to_end(&mut inflated).is_ok();
        fastnbt::from_bytes(if is_gzip { &inflated } else { &stored }).unwrap()
    }

    /// The contents of every file under a folder, by its path from there.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let name =
            |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        files_under(&root).iter().map(|path| (name(path), fs::read(path).unwrap())).collect()
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Follows a path of compound keys such as `data.colors`.
pub fn field<'a>(root: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(root, |value, key| match value {
        Value::Compound(fields) if fields.contains_key(key) => &fields[key],
        _ => panic!("no {key} in {path}"),
    })
}

/// The colour of a map pixel byte, worked out from the palette's table.
pub fn map_rgba(pixel: u8) -> [u8; 4] {
    static BASES: std::sync::LazyLock<Vec<u32>> = std::sync::LazyLock::new(|| {
        let rows = include_str!("../../palettes/map_colors.tsv").lines().skip(1);
        rows.map(|row| u32::from_str_radix(row.split('\t').nth(2).unwrap(), 16).unwrap()).collect()
    });
    let shade = [180, 220, 255, 135][usize::from(pixel & 3)];
    let [r, g, b] = [16, 8, 0]
        .map(|shift| ((BASES[usize::from(pixel >> 2)] >> shift & 255) * shade / 255) as u8);
    [r, g, b, if pixel < 4 { 0 } else { 255 }]
}
