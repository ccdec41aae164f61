//! What 1.12 kept in block entities, and later games keep in the block's state.

use fastnbt::Value;
use glam::IVec3;

use super::occupants::{Records, block_position};
use super::packed::Paletted;
use crate::block::BlockState;
use crate::dye::Dye;
use crate::geom::cell_index;
use crate::nbt::value::at;
use crate::world::legacy_names;

/// Gives the beds, banners, skulls and flower pots of a section their true states.
pub(super) fn fill_in(blocks: &mut Paletted<BlockState>, block_entities: &Records, section_y: i32) {
    for nbt in block_entities.in_section(section_y).flatten() {
        let cell = cell_index(block_position(&nbt).unwrap_or(IVec3::ZERO));
        let Some(state) = true_state(blocks.get(cell), &nbt) else { continue };
        let known = blocks.palette.iter().position(|other| *other == state);
        if known.is_none() && blocks.palette.len() == 4096 {
            continue;
        }
        blocks.indices.resize(4096, 0);
        blocks.indices[cell] = known.unwrap_or(blocks.palette.len()) as u16;
        blocks.palette.extend(known.is_none().then_some(state));
    }
}

fn true_state(state: &BlockState, nbt: &Value) -> Option<BlockState> {
    let number = |key| at(nbt, &[key]).and_then(Value::as_i64);
    let skull = || Some(legacy_names::item("skull", number("SkullType")?));
    let mut rotation = None;
    let name = match state.short_name() {
        "red_bed" => format!("{}_bed", Dye::numbered(number("color")?)?.name),
        name @ ("white_banner" | "white_wall_banner") => {
            name.replace("white", Dye::numbered(15_i64.checked_sub(number("Base")?)?)?.name)
        }
        "skeleton_skull" => {
            rotation = Some((number("Rot").unwrap_or(0) & 15).to_string());
            skull()?
        }
        "skeleton_wall_skull" => {
            skull()?.replace("_skull", "_wall_skull").replace("_head", "_wall_head")
        }
        name if name == "flower_pot" || name.starts_with("potted_") => {
            let plant =
                legacy_names::item(at(nbt, &["Item"])?.as_str()?, number("Data").unwrap_or(0));
            plant.replace("minecraft:", "potted_").replace("potted_air", "flower_pot")
        }
        _ => return None,
    };
    let rotation = rotation.as_deref().map(|steps| ("rotation", steps));
    let state = BlockState::new(&name, rotation.into_iter().chain(state.properties()));
    state.facts().is_some().then_some(state)
}
