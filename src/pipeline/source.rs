//! What a picture can be made from, told by content.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::nbt::Document;
use crate::picture;
use crate::raster::Raster;
use crate::report::Report;
use crate::world::Save;
use crate::world::map_item::MapItem;

/// A map holds 16 KiB and its banners. A larger file is not worth parsing to find that it is a schematic.
const MAX_MAP_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub(crate) enum Source {
    Save(Arc<Save>),
    /// An image file or a map file.
    Picture(Arc<Raster>),
}

/// To be asked first: a region's header, or the name that a tar starts with, could pass for a picture's.
pub(super) fn names_save(name: &Path) -> bool {
    !name.is_file()
        || name.extension().is_some_and(|ending| ending == "mca")
        || Save::can_be_named_by(name)
}

impl Source {
    pub fn open(name: &Path, report: &Report) -> Result<Self> {
        if names_save(name) {
            return Save::open_with(name, report).map(|save| Self::Save(save.into()));
        }
        let open = || File::open(name).map_err(|cause| Error::reading(name, cause));
        let mut head = Vec::new();
        open()?.take(64).read_to_end(&mut head).map_err(|cause| Error::reading(name, cause))?;
        if picture::is_image(&head) {
            return Ok(Self::Picture(Raster::Color(picture::load(name)?).into()));
        }
        let root = Document::read(open()?, MAX_MAP_BYTES).and_then(|document| document.parse());
        match root.ok().and_then(|root| MapItem::from_nbt(&root)) {
            Some(map) => Ok(Self::Picture(Raster::Map(map.image).into())),
            None => Err(Error::reading(
                name,
                "it is not a picture (PNG, JPEG, WebP, GIF or BMP), a map file, a save or a \
                 backup (.zip or .tar, also as .gz, .zst, .xz or .bz2), or it is damaged",
            )),
        }
    }
}
