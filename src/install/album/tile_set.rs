//! A picture or a film, cut into maps.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::MapImage;
use crate::mapart::map_file;
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// The most maps in one film.
const MAX_MAPS: usize = 10_000;

/// Frames cut into tiles.
#[derive(Default)]
pub(crate) struct TileSet {
    pub(in crate::install) columns: u32,
    pub(in crate::install) rows: u32,
    pub(in crate::install) tiles: Vec<MapImage>,
    /// For each frame, its tiles' places in `tiles`.
    pub(in crate::install) frames: Vec<Vec<usize>>,
    pub(in crate::install) ticks: Option<u32>,
    /// The places of the tiles with each checksum.
    by_checksum: HashMap<u32, Vec<usize>>,
}

impl TileSet {
    /// Every tile has a map of its own, so that a later picture can take their ids one for one.
    pub fn still(image: &MapImage) -> Self {
        let (columns, rows) = image.grid();
        let tiles = image.tiles();
        Self { columns, rows, frames: vec![(0..tiles.len()).collect()], tiles, ..Self::default() }
    }

    /// An empty film whose frames show for `ticks` each.
    pub fn film(ticks: u32) -> Self {
        Self { ticks: Some(ticks), ..Self::default() }
    }

    /// The ids of each frame, given the id of each place in `tiles`.
    pub(in crate::install) fn ids(&self, id_of: impl Fn(usize) -> u32) -> Vec<Vec<u32>> {
        self.frames.iter().map(|places| places.iter().map(|&at| id_of(at)).collect()).collect()
    }

    /// The file of each tile, with the mark of `owner`.
    pub(in crate::install) fn files(
        &self,
        owner: &str,
        version: GameVersion,
        cx: &Context,
    ) -> Result<Vec<Vec<u8>>> {
        let center = map_file::center_for(owner);
        let encode = |tile| cx.check_cancelled().map(|()| map_file::encode(tile, version, center));
        self.tiles.par_iter().map(encode).collect()
    }

    /// Adds a frame to a film. Equal tiles share a map.
    pub fn push(&mut self, frame: &MapImage) -> Result<()> {
        (self.columns, self.rows) = frame.grid();
        let place_of = |tile: MapImage| {
            let places = self.by_checksum.entry(crc32fast::hash(&tile.pixels)).or_default();
            places.iter().copied().find(|&place| self.tiles[place] == tile).unwrap_or_else(|| {
                places.push(self.tiles.len());
                self.tiles.push(tile);
                self.tiles.len() - 1
            })
        };
        let places = frame.tiles().into_iter().map(place_of).collect();
        self.frames.push(places);
        if self.tiles.len() > MAX_MAPS {
            return Err(Error::usage(message![
                format!("the film needs more than {MAX_MAPS} maps; lower "),
                Setting::Frames,
                " or ",
                Setting::Maps
            ]));
        }
        Ok(())
    }
}
