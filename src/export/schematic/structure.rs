//! The game's own structure files (`.nbt`), which list blocks one by one.

use std::io::{self, Write};

use fastnbt::Value;
use glam::I64Vec3;
use serde::{Deserialize, Serialize};

use super::reading::{Gatherer, SchematicError};
use super::stream::{PaletteEntry, Payload, Stream};
use super::{Format, Schematic};
use crate::nbt;

#[derive(Serialize)]
struct Written<'a> {
    #[serde(rename = "DataVersion")]
    data_version: i32,
    size: Vec<i32>,
    palette: Vec<PaletteEntry<'a>>,
    entities: Vec<Value>,
    blocks: Vec<Value>,
}

pub(super) fn write(schematic: &Schematic, file: impl Write) -> io::Result<()> {
    let document = Written {
        data_version: schematic.palette_version(),
        size: schematic.size.map(i32::from).into(),
        palette: schematic.palette_entries(),
        entities: Vec::new(),
        blocks: Vec::new(),
    };
    let count = Payload::Compounds(schematic.blocks.len() as u64);
    let mut stream = Stream::start(file, "", &document, 1, count)?;
    // A list of three ints called `pos`, then an int called `state`.
    for block in &schematic.blocks {
        stream.bytes(b"\x09\0\x03pos\x03\0\0\0\x03")?;
        stream.bytes(
            [block.x, block.y, block.z].map(|n| i32::from(n).to_be_bytes()).as_flattened(),
        )?;
        stream.bytes(b"\x03\0\x05state")?;
        stream.bytes(&i32::from(block.state).to_be_bytes())?;
        stream.zeros(1)?;
    }
    stream.finish()
}

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    size: Vec<i32>,
    palette: Option<Value>,
    /// Some of the game's own, such as shipwrecks, offer a choice.
    #[serde(default)]
    palettes: Vec<Value>,
    blocks: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    pos: Vec<i32>,
    state: u32,
}

pub(super) fn read(bytes: &[u8]) -> Result<Schematic, SchematicError> {
    let document: Document = nbt::parse(bytes)?;
    let mut gatherer =
        Gatherer::new(Format::Structure, None, document.data_version, triple(&document.size)?)?;
    let palette = document.palette.as_ref().or(document.palettes.first());
    let states = gatherer.states(palette.ok_or(SchematicError::Damaged("it has no palette"))?)?;
    for block in &document.blocks {
        gatherer.place(triple(&block.pos)?, states.get(block.state as usize))?;
    }
    Ok(gatherer.finish())
}

fn triple(numbers: &[i32]) -> Result<I64Vec3, SchematicError> {
    match *numbers {
        [x, y, z] => Ok(I64Vec3::new(x.into(), y.into(), z.into())),
        _ => Err(SchematicError::Damaged("a position is not three numbers")),
    }
}
