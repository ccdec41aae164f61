//! Litematica's files (`.litematic`). Cells are packed into longs, and run across their ends.

use std::collections::BTreeMap;
use std::io::{self, Write};

use fastnbt::{LongArray, Value};
use glam::I64Vec3;
use serde::{Deserialize, Serialize};

use super::reading::{Gatherer, SchematicError, positions};
use super::stream::{PaletteEntry, Payload, Stream};
use super::{Format, Schematic};
use crate::context::Context;
use crate::nbt::{self, value};
use crate::version::GameVersion;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Xyz {
    x: i32,
    y: i32,
    z: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Written<'a> {
    version: i32,
    sub_version: i32,
    minecraft_data_version: i32,
    metadata: Metadata<'a>,
    regions: BTreeMap<&'a str, WrittenRegion<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata<'a> {
    name: &'a str,
    author: &'a str,
    description: &'a str,
    region_count: i32,
    total_volume: i32,
    total_blocks: i32,
    time_created: i64,
    time_modified: i64,
    enclosing_size: Xyz,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct WrittenRegion<'a> {
    position: Xyz,
    size: Xyz,
    block_state_palette: Vec<PaletteEntry<'a>>,
    tile_entities: Vec<Value>,
    entities: Vec<Value>,
    pending_block_ticks: Vec<Value>,
    pending_fluid_ticks: Vec<Value>,
    block_states: LongArray,
}

/// The mod packs no cell into fewer than two bits.
fn bits_for(palette_len: usize) -> u64 {
    palette_len.next_power_of_two().ilog2().max(2).into()
}

pub(super) fn write(schematic: &Schematic, file: impl Write, cx: &Context) -> io::Result<()> {
    let bits = bits_for(schematic.palette.len());
    let longs = (schematic.cells() * bits).div_ceil(64);
    let mut stream = Stream::start(file, "", &document(schematic), 3, Payload::Array(longs), cx)?;
    // The long that is being filled, and what spills over into the next.
    let mut filling = 0;
    let mut window = 0_u128;
    let mut move_to = |long: u64, window: &mut u128| {
        while filling < long && *window != 0 {
            stream.bytes(&(*window as u64).to_be_bytes())?;
            filling += 1;
            *window >>= 64;
        }
        stream.zeros(8 * (long - std::mem::replace(&mut filling, long)))
    };
    for &block in &schematic.blocks {
        let bit = schematic.index(block) * bits;
        move_to(bit / 64, &mut window)?;
        window |= u128::from(block.state) << (bit % 64);
    }
    move_to(longs, &mut window)?;
    stream.finish()
}

fn document(schematic: &Schematic) -> Written<'_> {
    let [x, y, z] = schematic.size.map(i32::from);
    let size = Xyz { x, y, z };
    let region = WrittenRegion {
        position: Xyz::default(),
        size,
        block_state_palette: schematic.palette_entries(),
        tile_entities: Vec::new(),
        entities: Vec::new(),
        pending_block_ticks: Vec::new(),
        pending_fluid_ticks: Vec::new(),
        block_states: LongArray::new(Vec::new()),
    };
    Written {
        // The mod refuses a version above its own, which is 6 up to 1.20.4. Version 7 changed
        // nothing that a build of plain blocks uses.
        version: if schematic.version >= GameVersion::V1_19 { 6 } else { 5 },
        sub_version: 1,
        minecraft_data_version: schematic.palette_version(),
        metadata: Metadata {
            name: &schematic.name,
            author: "blockcam",
            description: "Map art",
            region_count: 1,
            total_volume: schematic.cells().try_into().unwrap_or(i32::MAX),
            total_blocks: schematic.blocks.len() as i32,
            // No clock, so that the same input gives the same bytes.
            time_created: 0,
            time_modified: 0,
            enclosing_size: size,
        },
        regions: BTreeMap::from([("map art", region)]),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    minecraft_data_version: Option<i32>,
    metadata: Option<Value>,
    regions: BTreeMap<String, Region>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region {
    position: Xyz,
    size: Xyz,
    block_state_palette: Value,
    block_states: LongArray,
}

impl Region {
    /// The least corner and the size. A negative size reaches back from the position.
    fn bounds(&self) -> (I64Vec3, I64Vec3) {
        let [position, size] =
            [self.position, self.size].map(|Xyz { x, y, z }| [x, y, z].map(i64::from));
        let size = I64Vec3::from(size);
        (I64Vec3::from(position) + (size + 1).min(I64Vec3::ZERO), size.abs())
    }

    fn cell(&self, index: u64, bits: u64) -> Option<usize> {
        let (start, last) = (index * bits, index * bits + bits - 1);
        let long = |bit: u64| Some(u128::from(*self.block_states.get((bit / 64) as usize)? as u64));
        Some(((long(last)? << 64 | long(start)?) >> (start % 64) & ((1 << bits) - 1)) as usize)
    }
}

pub(super) fn read(bytes: &[u8], cx: &Context) -> Result<Schematic, SchematicError> {
    let document: Document = nbt::parse(bytes)?;
    let regions = || document.regions.values().filter(|region| region.bounds().1.min_element() > 0);
    let (least, end) = regions()
        .map(Region::bounds)
        .map(|(corner, size)| (corner, corner + size))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .ok_or(SchematicError::Damaged("it has no regions"))?;
    let name =
        document.metadata.as_ref().and_then(|metadata| value::at(metadata, &["Name"])?.as_str());
    let version = document.minecraft_data_version;
    let mut gatherer =
        Gatherer::new(Format::Litematica, name.map(String::from), version, end - least)?;
    for region in regions() {
        let states = gatherer.states(&region.block_state_palette)?;
        let (corner, size) = region.bounds();
        let bits = bits_for(states.len());
        for (at, index) in positions(size).zip(0..) {
            let cell =
                region.cell(index, bits).ok_or(SchematicError::Damaged("it has too few blocks"))?;
            gatherer.place(corner - least + at, states.get(cell))?;
        }
    }
    gatherer.finish(cx)
}
