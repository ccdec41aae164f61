//! Lists that builders type or save from a spreadsheet: the blocks to use, and the stock of each.

mod blocks;
mod count;
mod csv;
mod list;
mod stock;

pub(crate) use self::blocks::{BlockList, PRESETS};
pub(crate) use self::count::{SHULKER_BOX, STACK};
pub(crate) use self::list::{MATERIAL_HEADINGS, MAX_BYTES};
pub(crate) use self::stock::Stock;
