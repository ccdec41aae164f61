//! Feeds arbitrary bytes to each of our parsers, for `fuzz/`. None may panic, whatever it is given.

use std::fs;
use std::path::{Path, PathBuf};

use crate::block::BlockState;
use crate::cache::Log;
use crate::context::Context;
use crate::fs::atomic::ScratchFolder;
use crate::geom::ChunkPos;
use crate::job::files::{self, Animation};
use crate::motion::CameraPath;
use crate::motion::Takes;
use crate::pack::Assets;
use crate::scene::cubes::cube_faces;
use crate::select::{Scope, Selector};
use crate::world::{DimensionId, Save};

/// Writes the files into a fresh folder and hands it to `read`.
fn with_files(files: &[(&str, &[u8])], read: impl FnOnce(&Path)) {
    let folder = ScratchFolder::new().expect("a scratch folder");
    for (name, bytes) in files {
        let path: PathBuf = folder.path().join(name);
        fs::create_dir_all(crate::fs::atomic::folder_of(&path))
            .and_then(|()| fs::write(path, bytes))
            .expect("a scratch file");
    }
    read(folder.path());
}

/// A compression id and then a chunk's payload.
pub fn chunk(bytes: &[u8]) {
    let mut region = vec![0; 8192];
    region[..4].copy_from_slice(&[0, 0, 2, 1]);
    region.extend((bytes.len() as u32).to_be_bytes().iter().chain(bytes));
    with_files(&[("r.0.0.mca", &region)], |folder| {
        let terrain = Save::open(folder)
            .and_then(|save| save.terrain(&DimensionId::overworld()))
            .expect("a region folder");
        let log = Log::new();
        let Some(chunk) = terrain.chunk(ChunkPos { x: 0, z: 0 }, &log).finished() else { return };
        for y in chunk.section_range() {
            terrain
                .blocks(&chunk, y, &log)
                .inspect(|blocks| drop(blocks.get(4095).with_defaults()));
            terrain.biomes(&chunk, y, &log);
            terrain.light(&chunk, y, &log);
        }
    });
}

/// An NBT file, read as each kind that a save holds, and as a schematic.
pub fn nbt_file(bytes: &[u8]) {
    with_files(
        &[
            ("level.dat", bytes),
            ("playerdata/0-0-0-0-1.dat", bytes),
            ("data/idcounts.dat", bytes),
            ("data/scoreboard.dat", bytes),
            ("data/command_storage_blockcam_recorder.dat", bytes),
        ],
        |folder| {
            let save = Save::open(folder).expect("a world's folder");
            let _ = (
                save.players(),
                save.main_player(),
                save.maps().counter(),
                save.version().to_string(),
            );
            let context = Scope { save: &save, origin: None, executor: None, seed: 0 };
            let selector: Selector = "@e[nbt=!{a:[1]},team=!a]".parse().expect("a selector");
            let _ = selector.find(&context);
            for (.., take) in Takes::of(&save).iter().flat_map(Takes::all) {
                take.pose(0.4);
            }
            let file = folder.join("level.dat");
            let _ = (
                crate::Session::new().photograph(&file, &Default::default(), save.context()),
                files::read_schematic(&file, save.context()),
            );
        },
    );
}

/// A backup, and the first chunks of each of its dimensions.
pub fn archive(bytes: &[u8]) {
    with_files(&[("backup", bytes)], |folder| {
        let Ok(save) = Save::open(folder.join("backup")) else { return };
        for terrain in save.dimensions().iter().flat_map(|dimension| save.terrain(&dimension.id)) {
            terrain
                .listed_chunks(save.context())
                .into_iter()
                .flatten()
                .take(2)
                .for_each(|pos| drop(terrain.chunk(pos, &Log::new())));
        }
    });
}

/// An image file, as a still and as a film's first frames.
pub fn image(bytes: &[u8]) {
    with_files(&[("image", bytes)], |folder| {
        let file = folder.join("image");
        let cx = Context::new();
        let _ = files::read_picture(&file, &cx);
        if let Ok(Some(mut animation)) = Animation::open(&file, &cx) {
            let _ = animation.frame(1, &cx);
        }
    });
}

/// Baked assets. Their checksum is put right first, or hardly a change would get past it.
pub fn baked(bytes: &[u8]) {
    with_files(&[("baked", &sealed(bytes))], |folder| {
        let Ok(assets) = Assets::open(&[folder.join("baked")]) else { return };
        // These are the blocks of the seed.
        for block in ["t:brick", "t:post[lit=true]", "t:rare", "water"] {
            cube_faces(&assets, &BlockState::parse(block), &Log::new());
        }
        let log = Log::new();
        assets.tint(&assets.biome("plains", &log), crate::pack::BiomeTint::Grass, &log);
    });
}

/// Sets a baked file's length and checksum, where `pack::baked` lays them out.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let Some((header, body)) = bytes.split_first_chunk::<28>() else { return bytes.to_vec() };
    let checksum = crc32fast::hash(&[body, &header[12..16]].concat());
    [&header[..16], &(bytes.len() as u64).to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

/// An entity selector, which may hold SNBT.
pub fn selector(bytes: &[u8]) {
    let _ = String::from_utf8_lossy(bytes).parse::<Selector>();
}

/// A camera path, whose lines are poses as people paste them.
pub fn path_file(bytes: &[u8]) {
    with_files(&[("typed", bytes)], |folder| {
        let _ = CameraPath::read(&folder.join("typed"), 1.8, &Context::new())
            .map(|path| path.flight.pose(0.5));
    });
}

/// A shot file. Patterns are left out, as they would search the whole disk.
pub fn shot_file(bytes: &[u8]) {
    if !bytes.iter().any(|byte| b"*?\\".contains(byte)) {
        with_files(&[("shots.toml", bytes)], |folder| {
            let _ = crate::job::batch::parse_only(&folder.join("shots.toml"));
        });
    }
}

/// A list of blocks, or of a builder's stock.
pub fn text(bytes: &[u8]) {
    with_files(&[("typed", bytes)], |folder| {
        let file = folder.join("typed");
        let cx = Context::new();
        let _ = (files::read_blocks(&file, &cx), files::read_stock(&file, &cx));
    });
}

/// A block state file and a model, parted by a zero byte.
pub fn pack(bytes: &[u8]) {
    let (states, model) = bytes
        .iter()
        .position(|&byte| byte == 0)
        .map_or((bytes, bytes), |at| (&bytes[..at], &bytes[at + 1..]));
    with_files(
        &[("assets/t/blockstates/b.json", states), ("assets/t/models/m.json", model)],
        |folder| {
            let assets = Assets::open(&[folder.to_owned()]).expect("a pack's folder");
            cube_faces(&assets, &BlockState::parse("t:b[a=1]"), &Log::new());
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::chunk::to_bytes;
    use crate::support::world::World;

    #[test]
    fn chunks_with_random_bytes_changed_never_panic() {
        let mut rng = fastrand::Rng::with_seed(3);
        for (version, state) in
            [(1343, "64:8"), (1976, "oak_log[axis=x]"), (5023, "oak_log[axis=x]")]
        {
            let mut world = World::default();
            world.data_version = version;
            world.set([1, 2, 3], state);
            let sound = [vec![3], to_bytes(&world.chunks().next().unwrap().1)].concat();
            // Most of a chunk is packed zeros, where a change tells nothing.
            let telling: Vec<_> = (1..sound.len())
                .filter(|&at| sound[at.saturating_sub(3)..=at].iter().any(|&byte| byte != 0))
                .collect();
            for _ in 0..200 {
                let mut bytes = sound.clone();
                (0..rng.usize(1..4))
                    .for_each(|_| bytes[telling[rng.usize(..telling.len())]] = rng.u8(..13));
                chunk(&bytes);
            }
        }
    }

    #[test]
    fn a_sound_baked_file_is_sealed_already() {
        let baked = include_bytes!("../tests/fixtures/assets-1.baked");
        assert!(sealed(baked) == baked);
    }

    /// Each file under `tests/fixtures/fuzz/<target>` is a seed, or an input that once went wrong.
    #[test]
    fn seeds_and_findings_never_panic() {
        let targets = [
            ("chunk", chunk as fn(&[u8])),
            ("nbt_file", nbt_file),
            ("archive", archive),
            ("selector", selector),
            ("text", text),
            ("path_file", path_file),
            ("shot_file", shot_file),
            ("pack", pack),
            ("image", image),
            ("baked", baked),
        ];
        for (name, target) in targets {
            let inputs = fs::read_dir(
                Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/fuzz").join(name),
            )
            .unwrap();
            assert!(
                inputs.map(|input| target(&fs::read(input.unwrap().path()).unwrap())).count() > 0
            );
        }
    }
}
