//! The files of a build: schematics, and lists of blocks.

use std::io::Read;
use std::path::Path;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{of_reading, open, unknown_ending};
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::mapart::build::lists::{self, BlockList, PRESETS, Stock};
use crate::mapart::schematic::{Format, Placed, Schematic, mcedit};
use crate::message::message;
use crate::setting::Setting;
use crate::world::Numbered;

pub(crate) fn schematic_format(path: &Path) -> Result<Format> {
    match crate::fs::extension(path).as_str() {
        "litematic" => Ok(Format::Litematica),
        "schem" => Ok(Format::Sponge),
        "nbt" => Ok(Format::Structure),
        _ => Err(unknown_ending(path, ".litematic, .schem or .nbt")),
    }
}

/// `None` for any other kind of file.
pub(crate) fn read_schematic(path: &Path, cx: &Context) -> Result<Option<Schematic>> {
    match of_reading(path, Schematic::read(open(path)?, cx), cx)? {
        Some(numbered) if numbered.format == Format::McEdit => named(numbered, path, cx).map(Some),
        other => Ok(other),
    }
}

/// With today's states for the numeric ids, which a door, a fence or a pane takes partly from its neighbours.
fn named(numbered: Schematic, path: &Path, cx: &Context) -> Result<Schematic> {
    let codes = Vec::from_iter(numbered.palette.iter().map(mcedit::code_of));
    let place = |block: &Placed| [block.y, block.z, block.x].map(i32::from);
    let code_at = |IVec3 { x, y, z }| {
        let found = numbered.blocks.binary_search_by_key(&[y, z, x], place);
        found.map_or(0, |index| codes[usize::from(numbered.blocks[index].state)])
    };
    let (mut palette, mut blocks) = (vec![BlockState::air()], Vec::new());
    let (mut known, mut by_state) = (FxHashMap::default(), FxHashMap::default());
    for band in numbered.blocks.chunks(1 << 16) {
        cx.check_cancelled()?;
        for block in band {
            let [y, z, x] = place(block);
            let own = Numbered::at(IVec3::new(x, y, z), codes[usize::from(block.state)], code_at);
            let state = *known.entry(own).or_insert_with(|| {
                *by_state.entry(own.state()).or_insert_with(|| {
                    palette.push(own.state());
                    palette.len() - 1
                })
            });
            let state = u16::try_from(state).map_err(|cause| Error::reading(path, cause))?;
            blocks.push(Placed { state, ..*block });
        }
    }
    Ok(Schematic { palette, blocks, ..numbered })
}

/// Presets by their names, or else a file of blocks.
pub(crate) fn read_blocks(name_or_path: &Path, cx: &Context) -> Result<BlockList> {
    if let Some(presets) = BlockList::of_presets(&name_or_path.to_string_lossy()) {
        return Ok(presets);
    }
    if !name_or_path.exists() {
        let name = name_or_path.display();
        let cause = format!(" {name} is neither a file nor a preset ({})", PRESETS.join(", "));
        return Err(Error::usage(message![Setting::Blocks, cause]));
    }
    read_list(name_or_path, Setting::Blocks, BlockList::parse, cx)
}

pub(crate) fn read_stock(path: &Path, cx: &Context) -> Result<Stock> {
    read_list(path, Setting::Stock, Stock::parse, cx)
}

fn read_list<T: Send + 'static>(
    path: &Path,
    setting: Setting,
    parse: fn(&[u8], &str) -> Result<T>,
    cx: &Context,
) -> Result<T> {
    let refusal = |error: Error| error.about(setting);
    // One byte too many is enough for the parser to refuse the file.
    let mut head = open(path).map_err(refusal)?.take(lists::MAX_BYTES + 1);
    let mut bytes = Vec::new();
    head.read_to_end(&mut bytes).map_err(|cause| refusal(Error::reading(path, cause)))?;
    let name = path.display().to_string();
    let parsed = cancel::detached(cancel::size_of_text(&bytes), cx, move || parse(&bytes, &name))?;
    parsed.map_err(|cause| refusal(Error::reading(path, cause)))
}
