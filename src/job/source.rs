//! What a picture can be made from, told by content.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::files::HEAD_BYTES;
use super::world::World;
use crate::error::{Error, Result};
use crate::mapart::convert::Original;
use crate::nbt::Document;
use crate::picture;
use crate::world::Save;
use crate::world::map_item::MapItem;

/// A map holds 16 KiB and its banners. A larger file is not worth parsing to find that it is a schematic.
const MAX_MAP_BYTES: usize = 4 << 20;

pub(super) enum Source {
    World(World),
    /// An image file or a map file.
    Picture(Arc<Original>),
}

/// What a name stands for, as far as that is quick to tell.
pub(super) enum Content {
    Save,
    Image,
    Map(MapItem),
    /// Perhaps a schematic.
    Other,
}

impl Content {
    pub fn of(name: &Path) -> Result<Self> {
        // A region's header, or the name that a tar starts with, could pass for a picture's.
        let is_region = name.extension().is_some_and(|ending| ending == "mca");
        if !name.is_file() || is_region || Save::can_be_named_by(name) {
            return Ok(Self::Save);
        }
        let unreadable = |cause| Error::reading(name, cause);
        let mut file = File::open(name).map_err(unreadable)?;
        let mut head = Vec::new();
        file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
        if picture::is_image(&head) || picture::svg::is_markup(&head) {
            return Ok(Self::Image);
        }
        file.rewind().map_err(unreadable)?;
        let root = Document::read(file, MAX_MAP_BYTES).and_then(|document| document.parse());
        Ok(root.ok().and_then(|root| MapItem::from_nbt(&root)).map_or(Self::Other, Self::Map))
    }
}

pub(super) fn unknown(name: &Path) -> Error {
    Error::reading(
        name,
        "it is not a picture (PNG, JPEG, WebP, GIF, BMP or SVG), a map file, a schematic, a save or a \
         backup (.zip or .tar, also as .gz, .zst, .xz or .bz2), or it is damaged",
    )
}
