//! Turns pictures into map colours, and map colours into builds. It all works on memory and bytes.
//!
//! Each module uses only those before it: `map_file`, `survey`, `dither`, `convert`, `build`,
//! `schematic`.

pub(crate) mod build;
pub(crate) mod convert;
mod dither;
pub(crate) mod map_file;
pub(crate) mod schematic;
pub(crate) mod survey;

pub(crate) use self::convert::{Overlay, TemporalHold};
pub use self::dither::{Dither, Stairs};
pub(crate) use self::dither::{Mixing, Quantizing};
