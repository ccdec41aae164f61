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
    /// By chunk x and z.
    entities: BTreeMap<[i32; 2], Vec<Value>>,
    block_entities: BTreeMap<[i32; 2], Vec<Value>>,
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
            entities: BTreeMap::new(),
            block_entities: BTreeMap::new(),
        }
    }
}

fn cell([x, y, z]: [i32; 3]) -> usize {
    ((y & 15) * 256 + (z & 15) * 16 + (x & 15)) as usize
}

/// From 1.17 entities have regions of their own.
const ENTITY_REGIONS: i32 = 2681;

fn joined(mut compound: Value, more: Value) -> Value {
    if let (Value::Compound(fields), Value::Compound(more)) = (&mut compound, more) {
        fields.extend(more);
    }
    compound
}

impl World {
    /// `fields` are added to its id, place, health and UUID.
    pub fn summon(&mut self, kind: &str, [x, y, z]: [f64; 3], yaw: f32, fields: Value) {
        let number = 2 + self.entities.values().map(Vec::len).sum::<usize>() as i32;
        let id = if kind.contains(':') { kind.to_owned() } else { format!("minecraft:{kind}") };
        let entity = nbt!({
            "id": id, "Pos": [x, y, z], "Rotation": [yaw, 0_f32], "Health": 10_f32, "UUID": [I; 0, 0, 0, number],
        });
        let chunk = [x, z].map(|at| at.floor() as i32 >> 4);
        self.entities.entry(chunk).or_default().push(joined(entity, fields));
    }

    /// Gives the block a block entity.
    pub fn attach(&mut self, [x, y, z]: [i32; 3], kind: &str, fields: Value) {
        let own = nbt!({"id": format!("minecraft:{kind}"), "x": x, "y": y, "z": z});
        self.block_entities.entry([x >> 4, z >> 4]).or_default().push(joined(own, fields));
    }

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
            (pos, self.peopled(pos, chunk::chunk(pos, self.data_version, self.biome, &sections)))
        })
    }

    fn peopled(&self, pos: [i32; 2], mut chunk: Value) -> Value {
        let Value::Compound(root) = &mut chunk else { return chunk };
        let (fields, key) = match root.get_mut("Level") {
            Some(Value::Compound(level)) => (level, "TileEntities"),
            _ => (root, "block_entities"),
        };
        let entities = self.entities.get(&pos).filter(|_| self.data_version < ENTITY_REGIONS);
        for (key, list) in [(key, self.block_entities.get(&pos)), ("Entities", entities)] {
            fields.extend(list.map(|list| (key.to_owned(), Value::List(list.clone()))));
        }
        chunk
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
        if self.data_version >= ENTITY_REGIONS && !self.entities.is_empty() {
            let chunk = |(&[x, z], list): (&[i32; 2], &Vec<Value>)| {
                (
                    [x, z],
                    nbt!({"DataVersion": self.data_version, "Position": [I; x, z], "Entities": list}),
                )
            };
            write_regions(&regions.with_file_name("entities"), self.entities.iter().map(chunk));
        }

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
