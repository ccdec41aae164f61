//! MCEdit's schematics (`.schematic`), from before 1.13. Cells are numeric ids and data values.

use glam::I64Vec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::reading::{Cells, Gatherer, SchematicError, position};
use super::{Format, MAX_PLACED, Schematic};
use crate::block::BlockState;
use crate::context::Context;
use crate::nbt;

/// That of 1.12.2.
const DATA_VERSION: i32 = 1343;

/// All cells are held at once, air too.
const MAX_CELLS: u64 = 4 * MAX_PLACED as u64;

/// Each array is given by its offset.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    materials: Option<String>,
    width: Option<i16>,
    height: Option<i16>,
    length: Option<i16>,
    blocks: Option<u64>,
    data: Option<u64>,
    /// The high bits of the ids, two to a byte.
    add_blocks: Option<u64>,
}

/// The `id * 16 + data` of a state in the palette of an MCEdit schematic, and 0 for air.
pub(crate) fn code_of(state: &BlockState) -> u16 {
    state.name().strip_prefix("code:").and_then(|code| code.parse().ok()).unwrap_or(0)
}

/// Its palette has only codes, which the caller must name: see [`code_of`].
pub(super) fn read(
    outline: &[u8],
    cells: &mut Cells,
    cx: &Context,
) -> Result<Schematic, SchematicError> {
    let document: Document = nbt::parse(outline)?;
    if document.materials.is_some_and(|materials| materials != "Alpha") {
        return Err(SchematicError::OtherEdition);
    }
    let blocks =
        document.blocks.ok_or(SchematicError::Damaged("an MCEdit schematic needs `Blocks`"))?;
    let sides = [document.width, document.height, document.length];
    let size = I64Vec3::from(sides.map(|side| side.unwrap_or(0).cast_unsigned().into()));
    let mut gatherer = Gatherer::new(Format::McEdit, None, Some(DATA_VERSION), size)?;
    let count = size.element_product() as u64;
    if count > MAX_CELLS {
        return Err(SchematicError::TooLarge);
    }

    let mut codes = vec![0_u16; count as usize];
    // With the bits that each fills in a code, and how many cells a byte has. A stream cannot go back.
    let mut arrays =
        [(Some(blocks), 4, 255, 1), (document.data, 0, 15, 1), (document.add_blocks, 12, 15, 2)];
    arrays.sort();
    for (offset, shift, mask, cells_per_byte) in arrays {
        let Some(offset) = offset else { continue };
        cells.skip_to(offset)?;
        if cells.length()? < count.div_ceil(cells_per_byte) {
            return Err(SchematicError::Damaged("it has too few blocks"));
        }
        for group in codes.chunks_mut(cells_per_byte as usize) {
            let [byte] = cells.array()?;
            for (code, bits) in group.iter_mut().zip([byte, byte >> 4]) {
                *code |= u16::from(bits & mask) << shift;
            }
        }
    }

    let mut states = FxHashMap::default();
    for (index, code) in (0..).zip(codes).filter(|(_, code)| code >> 4 != 0) {
        if index % 4096 == 0 {
            cx.check_cancelled()?;
        }
        let state = match states.get(&code) {
            Some(&state) => state,
            None => *states
                .entry(code)
                .or_insert(gatherer.state(BlockState::parse(&format!("code:{code}")))?),
        };
        gatherer.place(position(index, size), Some(&state))?;
    }
    gatherer.finish(cx)
}
