//! Fills in what a pose leaves open, from what the save remembers.

use glam::{DVec3, IVec3};

use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, Pose, cell_index};
use crate::message::message;
use crate::motion::{PoseSpec, check_pose};
use crate::setting::Setting;
use crate::world::{DimensionId, Placement, Save, Terrain};

/// How many chunks are read in search of a finished one.
const CHUNKS_TRIED: usize = 4096;

impl PoseSpec {
    pub fn resolve(&self, save: &Save, eye_height: f64) -> Result<Placement> {
        let start = self.start(save, "the camera stands")?;
        let pose = self.turned(start.pose, eye_height);
        check_pose(pose).map(|()| Placement { pose, ..start })
    }

    /// Where a selector searches from.
    pub fn as_origin(&self, save: &Save) -> Result<Placement> {
        self.start(save, "the search starts")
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

impl Save {
    /// Whether there is a place for a camera of which nothing is said.
    pub(in crate::job) fn has_default_view(&self) -> bool {
        let player = self.main_player().map(|player| player.placement.dimension);
        let spawn = self.spawn().map(|spawn| spawn.dimension.clone());
        let usual =
            [self.named_dimension().cloned(), player, spawn, Some(DimensionId::overworld())];
        usual.iter().flatten().any(|id| self.dimension(id).is_ok())
    }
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
            let ChunkPos { x, z } = middle_chunk(&save.terrain(&dimension)?, save.context())?;
            // The Nether is most open just above its lava, and solid from there to its roof.
            let y = if dimension == DimensionId::nether() { 32.0 } else { 64.0 };
            let feet = [f64::from(x) * 16.0 + 8.5, y, f64::from(z) * 16.0 + 8.5];
            (Placement { dimension, pose: Pose::new(feet, 0.0, 10.0) }, "the middle of the terrain")
        }
    };
    let terrain = save.terrain(&placement.dimension)?;
    placement.pose.feet[1] =
        headroom(&terrain, DVec3::from(placement.pose.feet).floor().as_ivec3(), save.context())?
            .into();
    let [x, y, z] = placement.pose.feet;
    save.context().note(message![
        format!("no pose was given, so {what} at {place}: "),
        Setting::Pos,
        format!(" {x},{y},{z}")
    ]);
    Ok(placement)
}

/// The finished chunk nearest to the mean of all that are listed.
fn middle_chunk(terrain: &Terrain, cx: &Context) -> Result<ChunkPos> {
    let mut chunks = terrain.listed_chunks(cx)?;
    let mean = |of: fn(&ChunkPos) -> i32| {
        chunks.iter().map(|pos| i64::from(of(pos))).sum::<i64>() / chunks.len().max(1) as i64
    };
    let x = mean(|pos| pos.x);
    let z = mean(|pos| pos.z);
    chunks.sort_by_key(|pos| (i64::from(pos.x) - x).pow(2) + (i64::from(pos.z) - z).pow(2));
    for pos in chunks.into_iter().take(CHUNKS_TRIED) {
        if terrain.finished_chunk(pos, cx)?.is_some() {
            return Ok(pos);
        }
    }
    Ok(ChunkPos { x: 0, z: 0 })
}

/// The lowest y, from `feet` up, with room to stand. The game lifts a new player in the same way.
fn headroom(terrain: &Terrain, feet: IVec3, cx: &Context) -> Result<i32> {
    let Some(chunk) = terrain.finished_chunk(ChunkPos::of_block(feet), cx)? else {
        return Ok(feet.y);
    };
    let mut lowest = feet.y;
    for section_y in chunk.section_range().filter(|&y| y >= feet.y >> 4) {
        let Some(blocks) = terrain.sound_blocks(&chunk, section_y, cx) else { continue };
        for y in (section_y * 16..section_y * 16 + 16).filter(|&y| y >= feet.y) {
            let is_open = blocks
                .get(cell_index(feet.with_y(y)))
                .facts()
                .is_some_and(|facts| facts.passes_rays);
            if y > lowest + 1 {
                return Ok(lowest);
            } else if !is_open {
                lowest = y + 1;
            }
        }
    }
    Ok(lowest)
}
