//! What a picture can be made from, told by content.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::raster::Raster;
use crate::report::Report;
use crate::world::Save;
use crate::world::map_item::MapItem;
use crate::{nbt, picture};

#[derive(Clone)]
pub(crate) enum Source {
    Save(Arc<Save>),
    /// An image file or a map file.
    Picture(Arc<Raster>),
}

impl Source {
    pub fn open(name: &Path, report: &Report) -> Result<Self> {
        let save = || Save::open_with(name, report).map(|save| Self::Save(save.into()));
        // A region's header could pass for anything.
        if !name.is_file() || name.extension().is_some_and(|ending| ending == "mca") {
            return save();
        }
        let mut head = Vec::new();
        let read = File::open(name).and_then(|file| file.take(64).read_to_end(&mut head));
        read.map_err(|cause| Error::reading(name, cause))?;
        if picture::is_image(&head) {
            Ok(Self::Picture(Raster::Color(picture::load(name)?).into()))
        } else if Save::can_be_named_by(name) {
            save()
        } else if let Some(map) =
            nbt::read_file(name).ok().and_then(|root| MapItem::from_nbt(&root))
        {
            Ok(Self::Picture(Raster::Map(map.image).into()))
        } else {
            Err(Error::reading(
                name,
                "it is not a picture (PNG, JPEG, WebP, GIF or BMP), a map file, a save or a \
                 backup (.zip or .tar.gz)",
            ))
        }
    }
}
