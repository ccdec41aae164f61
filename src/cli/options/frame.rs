//! The picture's size and which game it is for.

use clap::{Args, ValueEnum};

use crate::error::{Error, Result};
use crate::map_color::MAP_SIZE;
use crate::raster;
use crate::version::GameVersion;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Colors {
    /// The colours that a map can show
    Map,
    /// Any colour
    Full,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Picture")]
pub(crate) struct FrameArgs {
    /// The size in maps of 128 pixels, columns by rows [default: 1x1]
    #[arg(long, value_name = "CxR", value_parser = dimensions, conflicts_with = "size")]
    maps: Option<[u32; 2]>,
    /// The size in pixels [default: 1280x720 for a game-look render]
    #[arg(long, value_name = "WxH", value_parser = dimensions)]
    size: Option<[u32; 2]>,
    /// Which colours to use [default: map, but full for a game-look render or film]
    #[arg(long, hide_possible_values = true, value_name = "map|full")]
    pub colors: Option<Colors>,
    /// The release whose colours, blocks and file forms to use [default: the save's, else 1.21.1]
    #[arg(long, value_name = "RELEASE")]
    pub game_version: Option<GameVersion>,
}

impl FrameArgs {
    /// In pixels, if one was given.
    pub fn size(&self) -> Result<Option<[u32; 2]>> {
        let (option, unit, [across, down]) = match (self.maps, self.size) {
            (Some(maps), _) => ("--maps", MAP_SIZE, maps),
            (_, Some(size)) => ("--size", 1, size),
            _ => return Ok(None),
        };
        raster::check_size(
            option,
            u64::from(across) * u64::from(unit),
            u64::from(down) * u64::from(unit),
        )?;
        Ok(Some([across * unit, down * unit]))
    }
}

/// `3x2`, with any usual sign for "by".
pub(crate) fn dimensions(text: &str) -> Result<[u32; 2]> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text
        .split_once(['x', 'X', '×', '*', ','])
        .and_then(|(across, down)| Some([side(across)?, side(down)?]));
    sides.ok_or_else(|| {
        Error::usage("expected two whole numbers above 0, across and then down, as in 3x2")
    })
}

#[derive(Args, Clone, Copy)]
pub(crate) struct ZoomArg {
    /// Repeat each pixel N times across and down
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=256))]
    zoom: u32,
}

impl ZoomArg {
    /// The zoom, once a picture of this size is known to stay within the limits.
    pub fn for_size(self, size: [u32; 2]) -> Result<u32> {
        let [width, height] = size.map(|side| u64::from(side) * u64::from(self.zoom));
        raster::check_size("--zoom", width, height).map(|()| self.zoom)
    }
}
