//! Everything that is written: pictures, films, map files and schematics.

pub(crate) mod schematic;
