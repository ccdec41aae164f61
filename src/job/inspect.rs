//! What a save, a map file, a schematic or a picture holds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::build::BlockCount;
use super::source::{self, Content};
use super::{Session, files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::pattern;
use crate::geom::Pose;
use crate::install::album::Catalog;
use crate::mapart::schematic::Schematic;
use crate::scout;
use crate::version::GameVersion;
use crate::world::map_item::MapItem;
use crate::world::{Dimension, Placement, Save};

pub enum Inspection {
    Save(SaveInfo),
    Map(MapInfo),
    Schematic(SchematicInfo),
    /// A PNG of ours has a record of the settings that took it.
    Picture {
        size: [u32; 2],
        record: Option<Value>,
    },
}

pub struct SaveInfo {
    pub name: String,
    pub path: PathBuf,
    pub version: GameVersion,
    pub spawn: Option<Place>,
    pub dimensions: Vec<DimensionInfo>,
    pub players: Vec<PlayerInfo>,
    /// The file of each id.
    pub maps: BTreeMap<u32, PathBuf>,
    pub next_map_id: u64,
}

pub struct DimensionInfo {
    pub id: String,
    /// Finished or not.
    pub chunks: usize,
    pub extent: Option<Extent>,
    /// The stretches of terrain that lie apart, from largest to smallest, with their counts of chunks.
    pub islands: Vec<(Extent, usize)>,
}

pub struct PlayerInfo {
    pub name: Option<String>,
    pub uuid: String,
    pub is_single_player: bool,
    pub place: Place,
}

pub struct MapInfo {
    pub version: GameVersion,
    pub dimension: String,
    pub center: [i64; 2],
    pub scale: i64,
    pub locked: bool,
    /// How many different ones it shows.
    pub colors: usize,
}

pub struct SchematicInfo {
    pub name: String,
    pub format: &'static str,
    pub version: GameVersion,
    pub size: [u16; 3],
    pub blocks: usize,
    /// From most to least.
    pub materials: Vec<BlockCount>,
}

/// A pose in a dimension.
#[derive(Clone, Debug)]
pub struct Place {
    pub dimension: String,
    pub pose: Pose,
}

/// The least and the greatest x and z, in blocks.
#[derive(Clone, Copy)]
pub struct Extent {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

pub fn inspect(path: &Path, session: &Session, cx: &Context) -> Result<Inspection> {
    let path = &pattern::expand_to_one(path)?;
    Ok(match Content::of(path)? {
        Content::Save => Inspection::Save(of_save(&*session.begin(cx).save(path)?)?),
        Content::Map(map) => Inspection::Map(of_map(&map)),
        Content::Image => Inspection::Picture {
            size: files::read_picture(path, cx)?.size().into(),
            record: files::read_record(path),
        },
        Content::Other => {
            let schematic =
                files::read_schematic(path, cx)?.ok_or_else(|| source::unknown(path))?;
            Inspection::Schematic(of_schematic(schematic))
        }
    })
}

/// The number that the game writes into its files.
pub fn data_version(version: GameVersion) -> i32 {
    version.0
}

fn of_save(save: &Save) -> Result<SaveInfo> {
    let dimensions = save.dimensions().iter().map(|dimension| of_dimension(save, dimension));
    let dimensions = dimensions.collect::<Result<_>>()?;
    let players = save.players().into_iter().map(|player| PlayerInfo {
        place: (&player.placement).into(),
        uuid: player.uuid.to_string(),
        is_single_player: player.is_single_player,
        name: player.name,
    });
    let players = players.collect();
    save.context().check_cancelled()?;
    let folder = save.maps();
    let ids = folder.ids()?;
    // Neither is needed to tell what the save holds.
    let counter = folder.counter().inspect_err(|error| save.context().warn(error)).ok().flatten();
    let album =
        Catalog::of(save).inspect_err(|error| save.context().warn(error)).unwrap_or_default();
    Ok(SaveInfo {
        name: save.name(),
        path: save.path(),
        version: save.version(),
        spawn: save.spawn().map(Place::from),
        dimensions,
        players,
        next_map_id: album.next_free_id(&ids, counter),
        maps: ids.into_iter().map(|id| (id, save.shown(&folder.map_path(id)))).collect(),
    })
}

fn of_dimension(save: &Save, dimension: &Dimension) -> Result<DimensionInfo> {
    let chunks = save.terrain(&dimension.id)?.listed_chunks(save.context())?;
    let describe = |island: scout::Island| {
        (Extent { min: island.min.into(), max: island.max.into() }, island.chunks.len())
    };
    let islands: Vec<_> =
        scout::islands(chunks.iter().copied()).into_iter().map(describe).collect();
    Ok(DimensionInfo {
        id: dimension.id.as_str().to_owned(),
        chunks: chunks.len(),
        extent: islands.iter().map(|&(extent, _)| extent).reduce(Extent::union),
        islands,
    })
}

fn of_map(map: &MapItem) -> MapInfo {
    let opaque = map.image.pixels.iter().filter(|&&pixel| pixel >= 4);
    MapInfo {
        version: map.version,
        dimension: map.dimension.as_str().to_owned(),
        center: map.center,
        scale: map.scale,
        locked: map.locked,
        colors: opaque.collect::<BTreeSet<_>>().len(),
    }
}

fn of_schematic(schematic: Schematic) -> SchematicInfo {
    let mut counts = vec![0; schematic.palette.len()];
    schematic.blocks.iter().for_each(|block| counts[usize::from(block.state)] += 1);
    let mut by_name = BTreeMap::new();
    for (state, count) in schematic.palette.iter().zip(counts).filter(|&(_, count)| count > 0) {
        *by_name.entry(state.name().to_owned()).or_default() += count;
    }
    let mut materials: Vec<_> =
        by_name.into_iter().map(|(block, count)| BlockCount { block, count }).collect();
    materials.sort_by_key(|material| Reverse(material.count));
    SchematicInfo {
        format: schematic.format.name(),
        version: schematic.version,
        size: schematic.size,
        blocks: schematic.blocks.len(),
        name: schematic.name,
        materials,
    }
}

impl From<&Placement> for Place {
    fn from(placement: &Placement) -> Self {
        Self { dimension: placement.dimension.as_str().to_owned(), pose: placement.pose }
    }
}

impl Extent {
    fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x {} to {}, z {} to {}", self.min[0], self.max[0], self.min[1], self.max[1])
    }
}
