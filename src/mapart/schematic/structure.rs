//! The game's own structure files (`.nbt`), which list blocks one by one.

use std::io::{self, Write};

use fastnbt::{Tag, Value};
use glam::I64Vec3;
use serde::{Deserialize, Serialize};

use super::reading::{Cells, Gatherer, SchematicError};
use super::stream::{PaletteEntry, Payload, Stream};
use super::{Format, Schematic};
use crate::context::Context;
use crate::nbt::{self, NbtError};

#[derive(Serialize)]
struct Written<'a> {
    #[serde(rename = "DataVersion")]
    data_version: i32,
    size: Vec<i32>,
    palette: Vec<PaletteEntry<'a>>,
    entities: Vec<Value>,
    blocks: Vec<Value>,
}

pub(super) fn write(schematic: &Schematic, file: impl Write, cx: &Context) -> io::Result<()> {
    let document = Written {
        data_version: schematic.palette_version(),
        size: schematic.size.map(i32::from).into(),
        palette: schematic.palette_entries(),
        entities: Vec::new(),
        blocks: Vec::new(),
    };
    let count = Payload::Compounds(schematic.blocks.len() as u64);
    let mut stream = Stream::start(file, "", &document, 1, count, cx)?;
    // A list of three ints called `pos`, then an int called `state`.
    for block in &schematic.blocks {
        stream.bytes(b"\x09\0\x03pos\x03\0\0\0\x03")?;
        stream.bytes(
            [block.x, block.y, block.z].map(|n| i32::from(n).to_be_bytes()).as_flattened(),
        )?;
        stream.bytes(b"\x03\0\x05state")?;
        stream.bytes(&i32::from(block.state).to_be_bytes())?;
        stream.bytes(&[Tag::End.into()])?;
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
    /// The offset of the list.
    blocks: u64,
}

pub(super) fn read(
    outline: &[u8],
    cells: &mut Cells,
    cx: &Context,
) -> Result<Schematic, SchematicError> {
    let document: Document = nbt::parse(outline)?;
    let size = <[i32; 3]>::try_from(document.size)
        .map_err(|_| SchematicError::Damaged("its size is not three numbers"))?;
    let mut gatherer =
        Gatherer::new(Format::Structure, None, document.data_version, size.map(i64::from).into())?;
    let palette = document.palette.as_ref().or(document.palettes.first());
    let states = gatherer.states(palette.ok_or(SchematicError::Damaged("it has no palette"))?)?;
    cells.skip_to(document.blocks)?;
    let (tag, count) = cells.list()?;
    for _ in 0..count {
        let block = if tag == Tag::Compound { read_block(cells)? } else { None };
        let (at, state) =
            block.ok_or(SchematicError::Damaged("a block lacks its position or its state"))?;
        gatherer.place(at, states.get(state))?;
    }
    gatherer.finish(cx)
}

/// A block's position, and its place in the palette.
fn read_block(cells: &mut Cells) -> Result<Option<(I64Vec3, usize)>, NbtError> {
    let mut at = None;
    let mut state = None;
    cells.fields(|cells, name, tag| match (name, tag) {
        (b"pos", Tag::List) => read_position(cells).map(|read| at = read),
        (b"state", _) => cells.integer(tag).map(|read| state = read),
        _ => cells.skip(tag),
    })?;
    Ok(at.zip(state.and_then(|state| usize::try_from(state).ok())))
}

fn read_position(cells: &mut Cells) -> Result<Option<I64Vec3>, NbtError> {
    let (tag, count) = cells.list()?;
    if count != 3 {
        return (0..count).try_for_each(|_| cells.skip(tag)).map(|()| None);
    }
    let [x, y, z] = [cells.integer(tag)?, cells.integer(tag)?, cells.integer(tag)?];
    Ok(x.zip(y).zip(z).map(|((x, y), z)| I64Vec3::new(x, y, z)))
}
