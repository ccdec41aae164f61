//! A picture as a zip that is unpacked in a world's folder: its maps, a data pack of its own and a note.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{System, ZipArchive, ZipWriter};

use super::album::{TileSet, key};
use super::reserved;
use crate::context::Context;
use crate::datapack::wall::{self, Ids, Wall};
use crate::error::{Error, Result};
use crate::fs::atomic::folder_of;
use crate::fs::extension;
use crate::version::GameVersion;
use crate::world::map_item::MapFolder;

/// The start of a bundle's first entry, which is its note.
const NOTE_PREFIX: &str = "blockcam-bundle-";

/// Where the name of a zip's first entry lies.
const FIRST_NAME_OFFSET: usize = 30;

pub(crate) struct Bundle {
    name: String,
    key: String,
    pub columns: u32,
    /// The map ids of each frame, row by row.
    pub frames: Vec<Vec<u32>>,
    ticks: Option<u32>,
    /// As it lies in the zip.
    pub folder: MapFolder,
    /// In the order of their ids.
    files: Vec<Vec<u8>>,
}

impl Bundle {
    /// Its ids follow from its name and pixels, and keep clear of the bundles that lie beside `path`.
    pub fn new(
        name: &str,
        tiles: &TileSet,
        version: GameVersion,
        path: &Path,
        cx: &Context,
    ) -> Result<Self> {
        if version < GameVersion::V1_14 {
            let cause =
                format!("a bundle needs Minecraft 1.14 or later, and this is for {version}");
            return Err(Error::failure(cause));
        }
        let key = key::standalone(name);
        let files = tiles.files(name, version, cx)?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(name.as_bytes());
        tiles.tiles.iter().for_each(|tile| checksum.update(&tile.pixels));
        let taken = ids_beside(path, &key);
        let first = free_run(checksum.finalize(), files.len() as u32, &taken).ok_or_else(|| {
            Error::failure(format!("the bundles beside {} leave it no ids", path.display()))
        })?;
        Ok(Self {
            name: name.to_owned(),
            key,
            columns: tiles.columns,
            frames: tiles.ids(|place| first + place as u32),
            ticks: tiles.ticks,
            folder: MapFolder::of_world(Path::new(""), version),
            files,
        })
    }

    pub fn wall(&self) -> Wall<'_> {
        let Self { name, key, columns, frames, ticks, .. } = self;
        Wall { name, key, columns: *columns, frames, ticks: *ticks, ids: Ids::Bundled }
    }

    pub fn write(&self, out: impl Write + Seek) -> io::Result<()> {
        let options = SimpleFileOptions::default().system(System::Unix).unix_permissions(0o644);
        let mut zip = ZipWriter::new(out);
        let mut add = |name: String, bytes: &[u8]| {
            zip.start_file(name, options)?;
            zip.write_all(bytes)
        };
        add(note_name(&self.key), self.note().replace('\n', "\r\n").as_bytes())?;
        // The maps come before what names them, as a running game remembers a miss.
        for (id, file) in (self.frames[0][0]..).zip(&self.files) {
            add(self.folder.map_path(id).to_string_lossy().replace('\\', "/"), file)?;
        }
        let pack = wall::pack(self.folder.version, &[self.wall()]);
        for (path, text) in pack.iter().flat_map(|pack| pack.files()) {
            add(format!("datapacks/{}/{path}", self.wall().pack_name()), text.as_bytes())?;
        }
        zip.finish()?;
        Ok(())
    }

    fn note(&self) -> String {
        let (wall, version) = (self.wall(), self.folder.version);
        let line = |(id, effect)| format!("     /function {id}   {effect}\n");
        let functions: String = wall.functions(version).into_iter().map(line).collect();
        format!(
            "\"{name}\", made by blockcam for Minecraft Java {version}\n\n\
             1. Unpack this zip in the world's folder, the one that holds level.dat, and let it add\n   \
             to the folders that are there. The server may keep running.\n\
             2. In the game, type /reload. On Paper or Spigot, type /minecraft:reload.\n\
             3. As an operator:\n{functions}\n\
             A later bundle of this name and size changes the walls that hang already.\n\
             /kill @e[tag={tag}] takes them down.\n\
             To remove it, delete datapacks/{pack} and the maps {first} to {last}.\n",
            name = self.name,
            tag = wall.tag(),
            pack = wall.pack_name(),
            first = self.frames[0][0],
            last = self.frames[0][0] + self.files.len() as u32 - 1,
        )
    }
}

fn note_name(key: &str) -> String {
    format!("{NOTE_PREFIX}{key}.txt")
}

/// The first of `count` ids in a row of which none is taken.
fn free_run(seed: u32, count: u32, taken: &BTreeSet<u32>) -> Option<u32> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let starts = reserved::BUNDLES.start..=reserved::BUNDLES.end - count;
    let mut tries = (0..1000).map(|_| random.u32(starts.clone()));
    tries.find(|&first| taken.range(first..first + count).next().is_none())
}

/// The map ids of the other pictures' bundles in the folder of `path`.
fn ids_beside(path: &Path, key: &str) -> BTreeSet<u32> {
    let ids_in = |path: &Path| -> Option<Vec<u32>> {
        let mut file = BufReader::new(File::open(path).ok()?);
        let first_name = io::BufRead::fill_buf(&mut file).ok()?.get(FIRST_NAME_OFFSET..)?;
        let starts_with = |text: &str| first_name.starts_with(text.as_bytes());
        if !starts_with(NOTE_PREFIX) || starts_with(&note_name(key)) {
            return None;
        }
        let id_of = |name: &str| name.strip_suffix(".dat")?.rsplit(['/', '_']).next()?.parse().ok();
        Some(
            ZipArchive::new(file)
                .ok()?
                .file_names()
                .filter_map(|name| id_of(&name.ok()?))
                .collect(),
        )
    };
    let paths = fs::read_dir(folder_of(path)).into_iter().flatten().flatten().map(|it| it.path());
    let zips = paths.filter(|other| extension(other) == "zip" && other.is_file());
    zips.filter_map(|zip| ids_in(&zip)).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map_color::MapImage;

    #[test]
    fn a_bundle_steps_aside_for_one_that_lies_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let tiles = TileSet::still(&MapImage::blank(256, 128));
        let make = |name| {
            let path = folder.path().join("new.zip");
            Bundle::new(name, &tiles, GameVersion::DEFAULT, &path, &Context::new()).unwrap()
        };
        let keep = |bundle: &Bundle, name| {
            bundle.write(File::create(folder.path().join(name)).unwrap()).unwrap();
        };
        let usual = make("cat").frames;
        keep(&make("cat"), "cat.zip");
        assert_eq!(make("cat").frames, usual, "its own earlier copy is not in its way");

        keep(
            &Bundle { frames: vec![vec![usual[0][1], usual[0][1] + 1]], ..make("dog") },
            "dog.zip",
        );
        let moved = make("cat").frames;
        assert!(moved[0][0].abs_diff(usual[0][1]) > 1 && reserved::BUNDLES.contains(&moved[0][0]));
    }
}
