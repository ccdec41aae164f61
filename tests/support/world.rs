//! A world that is built block by block and written as a save.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use fastanvil::Region;
use fastnbt::{Value, nbt};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::chunk::{self, Section};

pub struct World {
    /// 1.21.1 unless changed. Below 1451, states are written `id:data`.
    pub data_version: i32,
    pub biome: &'static str,
    pub name: &'static str,
    pub spawn: [i32; 3],
    /// The single player's feet, yaw and pitch.
    pub player: Option<[f64; 5]>,
    states: Vec<String>,
    /// By chunk x and z, then by section y. Cells index `states`.
    chunks: BTreeMap<[i32; 2], BTreeMap<i32, Vec<u16>>>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            data_version: 3955,
            biome: "plains",
            name: "made",
            spawn: [0, 8, 0],
            player: None,
            states: vec!["air".to_owned()],
            chunks: BTreeMap::new(),
        }
    }
}

fn cell([x, y, z]: [i32; 3]) -> usize {
    ((y & 15) * 256 + (z & 15) * 16 + (x & 15)) as usize
}

impl World {
    /// `state` reads like `oak_log[axis=x]`.
    pub fn set(&mut self, at: [i32; 3], state: &str) {
        self.fill(at, at, state);
    }

    /// Both corners are included.
    pub fn fill(&mut self, low: [i32; 3], high: [i32; 3], state: &str) {
        let id = self.states.iter().position(|known| known == state).unwrap_or_else(|| {
            self.states.push(state.to_owned());
            self.states.len() - 1
        });
        for (x, z) in (low[0]..=high[0]).flat_map(|x| (low[2]..=high[2]).map(move |z| (x, z))) {
            let sections = self.chunks.entry([x >> 4, z >> 4]).or_default();
            for y in low[1]..=high[1] {
                sections.entry(y >> 4).or_insert_with(|| vec![0; 4096])[cell([x, y, z])] =
                    id as u16;
            }
        }
    }

    pub fn get(&self, at @ [x, y, z]: [i32; 3]) -> &str {
        let section =
            self.chunks.get(&[x >> 4, z >> 4]).and_then(|sections| sections.get(&(y >> 4)));
        &self.states[section.map_or(0, |cells| cells[cell(at)].into())]
    }

    /// Each chunk's position and NBT.
    pub fn chunks(&self) -> impl Iterator<Item = ([i32; 2], Value)> {
        self.chunks.iter().map(|(&pos, sections)| {
            let sections: Vec<_> =
                sections.iter().map(|(&y, cells)| self.section(y, cells)).collect();
            (pos, chunk::chunk(pos, self.data_version, self.biome, &sections))
        })
    }

    /// Writes `level.dat` and the overworld, in the layout of the world's version.
    pub fn save(&self, folder: &Path) {
        let is_namespaced = self.data_version >= 4772;
        let regions = folder.join(if is_namespaced {
            "dimensions/minecraft/overworld/region"
        } else {
            "region"
        });
        write_regions(&regions, self.chunks());

        let [x, y, z] = self.spawn;
        let mut data = nbt!({
            "DataVersion": self.data_version, "version": 19133, "LevelName": self.name, "GameType": 1,
            "SpawnX": x, "SpawnY": y, "SpawnZ": z,
        });
        if let (Value::Compound(data), Some([x, y, z, yaw, pitch])) = (&mut data, self.player) {
            let player = nbt!({
                "Pos": [x, y, z], "Rotation": [yaw as f32, pitch as f32], "Dimension": "minecraft:overworld",
                "UUID": [I; 0, 0, 0, 1], "Health": 20_f32, "playerGameType": 1,
            });
            if is_namespaced {
                data.insert("singleplayer_uuid".to_owned(), nbt!([I; 0, 0, 0, 1]));
                write_nbt(
                    &folder.join("players/data/00000000-0000-0000-0000-000000000001.dat"),
                    &player,
                );
            } else {
                data.insert("Player".to_owned(), player);
            }
        }
        write_nbt(&folder.join("level.dat"), &nbt!({"Data": data}));
    }

    fn section(&self, y: i32, cells: &[u16]) -> Section<'_> {
        let mut local = vec![None; self.states.len()];
        let mut palette = Vec::new();
        let mut index_of = |&id: &u16| {
            *local[usize::from(id)].get_or_insert_with(|| {
                palette.push(self.states[usize::from(id)].as_str());
                palette.len() as u16 - 1
            })
        };
        let indices = cells.iter().map(&mut index_of).collect();
        Section { y, palette, indices }
    }
}

/// Writes chunks of terrain or entities as zlib-compressed regions.
pub fn write_regions(folder: &Path, chunks: impl IntoIterator<Item = ([i32; 2], Value)>) {
    let mut regions = BTreeMap::new();
    for ([x, z], nbt) in chunks {
        let region = regions
            .entry((x >> 5, z >> 5))
            .or_insert_with(|| Region::create(Cursor::new(Vec::new())).unwrap());
        region.write_chunk((x & 31) as usize, (z & 31) as usize, &chunk::to_bytes(&nbt)).unwrap();
    }
    fs::create_dir_all(folder).unwrap();
    for ((x, z), region) in regions {
        fs::write(folder.join(format!("r.{x}.{z}.mca")), region.into_inner().unwrap().into_inner())
            .unwrap();
    }
}

/// Writes a gzipped NBT file, making its folders first.
pub fn write_nbt(path: &Path, root: &Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&chunk::to_bytes(root)).unwrap();
    fs::write(path, encoder.finish().unwrap()).unwrap();
}
