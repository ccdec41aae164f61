//! Sponge schematics (`.schem`), which WorldEdit uses. Cells are variable-length numbers.

use std::collections::BTreeMap;
use std::io::{self, Write};

use fastnbt::{ByteArray, IntArray, Value};
use glam::I64Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::reading::{Cells, Gatherer, SchematicError, position};
use super::stream::{Payload, Stream};
use super::{Format, Schematic};
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::nbt::{self, value};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Written<'a> {
    version: i32,
    data_version: i32,
    metadata: BTreeMap<&'a str, &'a str>,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<&'a str, i32>,
    block_entities: Vec<Value>,
    block_data: ByteArray,
}

pub(super) fn write(schematic: &Schematic, file: impl Write, cx: &Context) -> io::Result<()> {
    let [width, height, length] = schematic.size.map(u16::cast_signed);
    let document = Written {
        version: 2,
        data_version: schematic.version.0,
        metadata: BTreeMap::from([("Name", schematic.name.as_str()), ("Author", "blockcam")]),
        width,
        height,
        length,
        offset: IntArray::new(vec![0; 3]),
        palette_max: schematic.palette.len() as i32,
        palette: schematic.palette.iter().map(BlockState::as_str).zip(0..).collect(),
        block_entities: Vec::new(),
        block_data: ByteArray::new(Vec::new()),
    };
    // A cell takes a byte for every seven bits of its state.
    let mut bytes = schematic.cells();
    for band in cancel::bands(&schematic.blocks, cx) {
        bytes += band?.iter().map(|block| u64::from(block.state.max(1).ilog2() / 7)).sum::<u64>();
    }
    let mut stream = Stream::start(file, "Schematic", &document, 1, Payload::Array(bytes), cx)?;
    let mut written = 0;
    for &block in &schematic.blocks {
        stream.zeros(schematic.index(block) - written)?;
        let mut rest = block.state;
        while rest >= 0x80 {
            stream.bytes(&[rest as u8 | 0x80])?;
            rest >>= 7;
        }
        stream.bytes(&[rest as u8])?;
        written = schematic.index(block) + 1;
    }
    stream.zeros(schematic.cells() - written)?;
    stream.finish()
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    data_version: Option<i32>,
    metadata: Option<Value>,
    width: i16,
    height: i16,
    length: i16,
    /// Up to version 2.
    palette: Option<BTreeMap<String, u32>>,
    block_data: Option<u64>,
    /// From version 3.
    blocks: Option<Blocks>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks {
    palette: BTreeMap<String, u32>,
    /// The offset of the array.
    data: u64,
}

pub(super) fn read(
    outline: &[u8],
    cells: &mut Cells,
    cx: &Context,
) -> Result<Schematic, SchematicError> {
    gather(nbt::parse(outline)?, cells, cx)
}

/// Version 3 lies one level down.
pub(super) fn read_wrapped(
    outline: &[u8],
    cells: &mut Cells,
    cx: &Context,
) -> Result<Schematic, SchematicError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Root {
        schematic: Document,
    }
    gather(nbt::parse::<Root>(outline)?.schematic, cells, cx)
}

fn gather(
    document: Document,
    cells: &mut Cells,
    cx: &Context,
) -> Result<Schematic, SchematicError> {
    let sides = [document.width, document.height, document.length];
    let size = I64Vec3::from(sides.map(|side| side.cast_unsigned().into()));
    let name =
        document.metadata.as_ref().and_then(|metadata| value::at(metadata, &["Name"])?.as_str());
    let mut gatherer =
        Gatherer::new(Format::Sponge, name.map(String::from), document.data_version, size)?;
    let Blocks { palette, data } = match (document.blocks, document.palette, document.block_data) {
        (Some(blocks), ..) => blocks,
        (None, Some(palette), Some(data)) => Blocks { palette, data },
        (None, None, None) => return gatherer.finish(cx),
        _ => return Err(SchematicError::Damaged("it lacks its palette or its blocks")),
    };
    let mut states = FxHashMap::default();
    for (text, id) in palette {
        states.insert(id, gatherer.state(BlockState::parse(&text))?);
    }
    cells.skip_to(data)?;
    let mut bytes_left = cells.length()?;
    let count = size.element_product() as u64;
    let mut index = 0;
    while index < count {
        let id = varint(cells, &mut bytes_left)?;
        let state = states.get(&id);
        gatherer.place_cell(|| position(index, size), state)?;
        index += 1;
        if id == 0 && state == Some(&0) {
            let air = cells.skip_zeros(1, bytes_left.min(count - index))?;
            index += air;
            bytes_left -= air;
        }
    }
    gatherer.finish(cx)
}

fn varint(cells: &mut Cells, bytes_left: &mut u64) -> Result<u32, SchematicError> {
    let mut number = 0;
    for shift in (0..32).step_by(7) {
        *bytes_left =
            bytes_left.checked_sub(1).ok_or(SchematicError::Damaged("it has too few blocks"))?;
        let [byte] = cells.array()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(SchematicError::Damaged("a block's number is too long"))
}
