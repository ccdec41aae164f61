//! Draws what the game's map would show of a schematic, or of a place in a save.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::survey::{block_at, home, map_corner, paint_schematic, paint_terrain};
use super::{naming_schematic, read_upgraded, terrain_of};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::{check_distinct, pattern};
use crate::job::inspect::Extent;
use crate::job::settings::plan::check_zoom;
use crate::job::source::Content;
use crate::job::{Session, files};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::message::message;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::world::{DimensionId, Save};

const MAX_MAPS: u64 = 2048;

pub struct PaintJob {
    /// A schematic or a save.
    pub source: PathBuf,
    pub output: PathBuf,
    /// The x and z of any place on the first map. The default is the player, else the spawn.
    pub center: Option<[f64; 2]>,
    /// Eastward and southward from that one.
    pub maps: Option<[u32; 2]>,
    pub dimension: Option<String>,
    pub zoom: u32,
}

pub struct PaintOutput {
    /// Before any zoom.
    pub size: [u32; 2],
    /// What was painted, if the source is a save.
    pub extent: Option<Extent>,
}

impl PaintJob {
    pub fn run(&self, session: &Session, cx: &Context) -> Result<PaintOutput> {
        files::check_still_name(&self.output)?;
        let source = pattern::expand_to_one(&self.source)?;
        check_distinct(&source, &self.output)?;
        let (image, extent) = match Content::of(&source)? {
            Content::Save => {
                let (image, extent) = self.of_save(&*session.begin(cx).save(&source)?, cx)?;
                (image, Some(extent))
            }
            _ => (self.of_schematic(&source, cx)?, None),
        };
        let picture = Raster::Map(image);
        let size = picture.size();
        check_zoom(self.zoom, size)?;
        files::draft_still(&self.output, &picture.zoomed(self.zoom, cx)?, None, cx)?.commit()?;
        Ok(PaintOutput { size, extent })
    }

    fn of_schematic(&self, path: &Path, cx: &Context) -> Result<MapImage> {
        let other = || Error::reading(path, "it is not a schematic or a save");
        let schematic = read_upgraded(path, cx)?.ok_or_else(other)?;
        if self.center.is_some() || self.maps.is_some() || self.dimension.is_some() {
            let settings =
                message![Setting::Center, ", ", Setting::Maps, " and ", Setting::Dimension];
            return Err(Error::usage(message![
                "a schematic is painted whole; ",
                settings,
                " are for saves"
            ]));
        }
        if let Some(unknown) = schematic.palette.iter().find(|state| state.facts().is_none()) {
            cx.warn(format!("unknown blocks, such as {}, are painted as stone", unknown.name()));
        }
        paint_schematic(&schematic, cx).map_err(|error| naming_schematic(error, path))
    }

    fn of_save(&self, save: &Save, cx: &Context) -> Result<(MapImage, Extent)> {
        let maps = UVec2::from(self.maps.unwrap_or([1, 1]));
        if !(1..=MAX_MAPS).contains(&maps.as_u64vec2().element_product()) {
            let limit = format!(" is over the limit of {MAX_MAPS} maps");
            return Err(Error::usage(message![Setting::Maps, limit]));
        }
        let terrain = terrain_of(save, self.dimension.as_deref())?;
        if *terrain.dimension() == DimensionId::nether() {
            cx.warn("a real map of the Nether shows only noise, so map art cannot be made there");
        }
        let center = self.center.map(|center| block_at(center, Setting::Center)).transpose()?;
        let corner = map_corner(center.unwrap_or_else(|| home(save)));
        let size = maps * MAP_SIZE;
        let image = paint_terrain(&terrain, corner, size, cx)?;
        let extent = Extent { min: corner.into(), max: (corner + size.as_ivec2() - 1).into() };
        if image.pixels.iter().all(|&pixel| pixel == 0) {
            cx.warn(format!(
                "no finished chunk has blocks at {extent}; `blockcam info` shows where the save \
                 has terrain"
            ));
        }
        Ok((image, extent))
    }
}
