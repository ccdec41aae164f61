//! Decides where the camera stands from what was given and what the save remembers.

use glam::{DVec3, IVec3};

use super::shot::check_range;
use crate::error::Result;
use crate::geom::{ChunkPos, Pose, cell_index};
use crate::world::{ChunkSlot, DimensionId, Placement, Save, Terrain};

/// A little beyond the world border.
const MAX_COORDINATE: f64 = 32_000_000.0;

/// The parts of a pose that were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aim {
    pub feet: Option<[f64; 3]>,
    pub yaw: Option<f64>,
    pub pitch: Option<f64>,
    pub dimension: Option<DimensionId>,
    /// A point to look at, in place of the angles.
    pub facing: Option<DVec3>,
}

impl Aim {
    pub fn at(pose: Pose) -> Self {
        Self {
            feet: Some(pose.feet),
            yaw: Some(pose.yaw),
            pitch: Some(pose.pitch),
            ..Self::default()
        }
    }

    pub fn placed(placement: &Placement) -> Self {
        // Commands and mods can leave an entity looking past straight up or down.
        let pose = Pose { pitch: placement.pose.pitch.clamp(-90.0, 90.0), ..placement.pose };
        Self { dimension: Some(placement.dimension.clone()), ..Self::at(pose) }
    }

    pub fn resolve(&self, save: &Save, eye_height: f64) -> Result<Placement> {
        let start = self.start(save, "the camera stands")?;
        let pose = self.turned(start.pose, eye_height);
        check_pose(pose).map(|()| Placement { pose, ..start })
    }

    /// Where a selector searches from.
    pub fn as_origin(&self, save: &Save) -> Result<Placement> {
        self.start(save, "the search starts")
    }

    /// A pose with the angles or the target that were given.
    pub fn turned(&self, pose: Pose, eye_height: f64) -> Pose {
        let (yaw, pitch) = (self.yaw.unwrap_or(pose.yaw), self.pitch.unwrap_or(pose.pitch));
        let pose = Pose::new(pose.feet, yaw, pitch);
        self.facing.map_or(pose, |target| pose.facing(eye_height, target))
    }

    /// `what` is said to be at the place, if one has to be chosen.
    fn start(&self, save: &Save, what: &str) -> Result<Placement> {
        let dimension = self.dimension.as_ref().or(save.named_dimension());
        let dimension =
            dimension.map(|id| save.dimension(id).map(|found| found.id.clone())).transpose()?;
        match self.feet {
            Some(feet) => Ok(Placement {
                dimension: dimension.unwrap_or_else(DimensionId::overworld),
                pose: Pose::new(feet, 0.0, 0.0),
            }),
            None => default_view(save, dimension, what),
        }
    }
}

pub(crate) fn check_pose(pose: Pose) -> Result<()> {
    pose.feet.iter().try_for_each(|&n| {
        check_range("each number of --pos", n, -MAX_COORDINATE..=MAX_COORDINATE)
    })?;
    check_range("--yaw", pose.yaw, -1e9..=1e9)?;
    check_range("--pitch", pose.pitch, -90.0..=90.0)
}

/// The player's view, else the spawn's, else one from the middle of the terrain.
fn default_view(save: &Save, wanted: Option<DimensionId>, what: &str) -> Result<Placement> {
    let fits = |placement: &Placement| match &wanted {
        Some(id) => placement.dimension == *id,
        None => save.dimension(&placement.dimension).is_ok(),
    };
    if let Some(placement) = save.main_player().map(|player| player.placement).filter(fits) {
        return Ok(placement);
    }
    let (mut placement, place) = match save.spawn().cloned().filter(fits) {
        Some(spawn) => (spawn, "the spawn"),
        None => {
            let dimension = wanted.unwrap_or_else(DimensionId::overworld);
            let ChunkPos { x, z } = middle_chunk(&save.terrain(&dimension)?);
            // The Nether is most open just above its lava, and solid from there to its roof.
            let y = if dimension == DimensionId::nether() { 32.0 } else { 64.0 };
            let feet = [f64::from(x) * 16.0 + 8.5, y, f64::from(z) * 16.0 + 8.5];
            (Placement { dimension, pose: Pose::new(feet, 0.0, 10.0) }, "the middle of the terrain")
        }
    };
    let terrain = save.terrain(&placement.dimension)?;
    placement.pose.feet[1] =
        headroom(&terrain, DVec3::from(placement.pose.feet).floor().as_ivec3()).into();
    let [x, y, z] = placement.pose.feet;
    save.report().note(format_args!("no pose was given, so {what} at {place}: --pos {x},{y},{z}"));
    Ok(placement)
}

/// The finished chunk nearest to the mean of all that are listed.
fn middle_chunk(terrain: &Terrain) -> ChunkPos {
    let mut chunks: Vec<_> = terrain.listed_chunks().collect();
    let mean = |of: fn(&ChunkPos) -> i32| {
        chunks.iter().map(|pos| i64::from(of(pos))).sum::<i64>() / chunks.len().max(1) as i64
    };
    let (x, z) = (mean(|pos| pos.x), mean(|pos| pos.z));
    chunks.sort_by_key(|pos| (i64::from(pos.x) - x).pow(2) + (i64::from(pos.z) - z).pow(2));
    let is_finished = |&pos: &ChunkPos| matches!(terrain.chunk(pos), ChunkSlot::Finished(_));
    chunks.into_iter().take(4096).find(is_finished).unwrap_or(ChunkPos { x: 0, z: 0 })
}

/// The lowest y, from `feet` up, with room to stand. The game lifts a new player in the same way.
fn headroom(terrain: &Terrain, feet: IVec3) -> i32 {
    let ChunkSlot::Finished(chunk) = terrain.chunk(ChunkPos::of_block(feet)) else { return feet.y };
    let mut lowest = feet.y;
    for section_y in chunk.section_range().filter(|&y| y >= feet.y >> 4) {
        let Some(blocks) = terrain.blocks(&chunk, section_y) else { continue };
        for y in (section_y * 16..section_y * 16 + 16).filter(|&y| y >= feet.y) {
            let is_open = blocks
                .get(cell_index(feet.with_y(y)))
                .facts()
                .is_some_and(|facts| facts.passes_rays);
            if y > lowest + 1 {
                return lowest;
            } else if !is_open {
                lowest = y + 1;
            }
        }
    }
    lowest
}
