//! `blockcam paint`.

use std::path::PathBuf;

use clap::Args;
use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use serde_json::json;

use super::terrain_of;
use crate::cli::options::frame::{ZoomArg, dimensions};
use crate::cli::outcome::Outcome;
use crate::cli::{Session, check_distinct};
use crate::error::{Error, Result};
use crate::export::schematic::Schematic;
use crate::export::still;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::pipeline::build::paint::{map_corner, paint_schematic, paint_terrain};
use crate::pipeline::build::read_schematic;
use crate::pipeline::{Source, pose_text};
use crate::raster::Raster;
use crate::world::{DimensionId, Save};

const MAX_MAPS: u64 = 2048;

/// Draw what the game's map would show of a schematic, or of a place in a save
#[derive(Args)]
pub(crate) struct PaintArgs {
    /// A .litematic, .schem or .nbt file, or a save
    source: PathBuf,
    /// The picture to write: .png, .jpg, .webp or .bmp
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Any place on the map, which lies on the game's grid [default: the player, else the spawn]
    #[arg(long, value_name = "X,Z", value_parser = column, allow_hyphen_values = true)]
    center: Option<IVec2>,
    /// How many maps, eastward and southward from that one [default: 1x1]
    #[arg(long, value_name = "CxR", value_parser = dimensions)]
    maps: Option<[u32; 2]>,
    /// overworld, nether, end, or any id [default: overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    #[command(flatten)]
    zoom: ZoomArg,
}

impl PaintArgs {
    pub(super) fn run(self, session: &mut Session) -> Result<Outcome> {
        still::Format::of(&self.output)?;
        check_distinct(&self.source, &self.output)?;
        let (image, outcome) = match session.studio.source(&self.source) {
            Ok(Source::Save(save)) => self.of_save(&save)?,
            Err(error) if !self.source.is_file() || Save::can_be_named_by(&self.source) => {
                return Err(error);
            }
            _ => {
                let other = || Error::reading(&self.source, "it is not a schematic or a save");
                let schematic = read_schematic(&self.source)?.ok_or_else(other)?;
                (self.of_schematic(&schematic, session)?, Outcome::default())
            }
        };
        session.report.check()?;
        let picture = Raster::Map(image);
        let [width, height] = picture.size();
        let zoom = self.zoom.for_size([width, height])?;
        still::draft(&self.output, &picture.zoomed(zoom), None)?.commit()?;
        Ok(outcome
            .key("width", width)
            .key("height", height)
            .file(&self.output)
            .summary(format_args!("Wrote {}", self.output.display())))
    }

    fn of_schematic(&self, schematic: &Schematic, session: &Session) -> Result<MapImage> {
        if self.center.is_some() || self.maps.is_some() || self.dimension.is_some() {
            return Err(Error::usage(
                "a schematic is painted whole; --center, --maps and --dimension are for saves",
            ));
        }
        if let Some(unknown) = schematic.palette.iter().find(|state| state.facts().is_none()) {
            let name = unknown.name();
            session
                .report
                .warn(format_args!("unknown blocks, such as {name}, are painted as stone"));
        }
        paint_schematic(schematic).map_err(|error| error.within(self.source.display()))
    }

    fn of_save(&self, save: &Save) -> Result<(MapImage, Outcome)> {
        let maps = UVec2::from(self.maps.unwrap_or([1, 1]));
        if maps.as_u64vec2().element_product() > MAX_MAPS {
            return Err(Error::usage(format!("--maps is over the limit of {MAX_MAPS} maps")));
        }
        let terrain = terrain_of(save, self.dimension.as_deref())?;
        if *terrain.dimension() == DimensionId::nether() {
            save.report()
                .warn("a real map of the Nether shows only noise, so map art cannot be made there");
        }
        let (corner, size) =
            (map_corner(self.center.unwrap_or_else(|| home(save))), maps * MAP_SIZE);
        let image = paint_terrain(&terrain, corner, size);
        let last = corner + size.as_ivec2() - 1;
        let extent = format!("x {} to {}, z {} to {}", corner.x, last.x, corner.y, last.y);
        if image.pixels.iter().all(|&pixel| pixel == 0) {
            save.report().warn(format_args!(
                "no finished chunk has blocks at {extent}; `blockcam info` shows where the \
                 save has terrain"
            ));
        }
        let bounds =
            json!({"min_x": corner.x, "min_z": corner.y, "max_x": last.x, "max_z": last.y});
        Ok((
            image,
            Outcome::default().summary(format_args!("Painted {extent}")).key("extent", bounds),
        ))
    }
}

/// Where the player stands, or else the spawn.
fn home(save: &Save) -> IVec2 {
    let placement = save.main_player().map(|player| player.placement).or(save.spawn().cloned());
    let feet = placement.map_or(DVec3::ZERO, |placement| placement.pose.feet.into());
    feet.xz().map(|side| side.clamp(-super::WORLD_EDGE, super::WORLD_EDGE)).floor().as_ivec2()
}

fn column(text: &str) -> Result<IVec2> {
    let column = DVec2::from(pose_text::column(text)?);
    if column.abs().max_element() > super::WORLD_EDGE {
        return Err(Error::usage("expected x and z within the world, as in 100,-250"));
    }
    Ok(column.floor().as_ivec2())
}
