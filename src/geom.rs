//! Positions and directions. As in the game, +x is east, +y is up and +z is south.

use glam::{DVec3, IVec3};

/// How far the world reaches from the origin along x and z. Commands refuse any block beyond.
pub(crate) const WORLD_EDGE: f64 = 30_000_000.0;

/// A column of 16 x 16 blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ChunkPos {
    pub x: i32,
    pub z: i32,
}

/// A file's worth of 32 x 32 chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RegionPos {
    pub x: i32,
    pub z: i32,
}

impl ChunkPos {
    pub fn of_block(block: IVec3) -> Self {
        Self { x: block.x >> 4, z: block.z >> 4 }
    }

    pub fn region(self) -> RegionPos {
        RegionPos { x: self.x >> 5, z: self.z >> 5 }
    }
}

/// Where a block lies in the 4096 cells of its section.
pub(crate) fn cell_index(block: IVec3) -> usize {
    ((block.y & 15) << 8 | (block.z & 15) << 4 | block.x & 15) as usize
}

/// A side of a block, in the game's order, which is also an item frame's `Facing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Face {
    Down,
    Up,
    North,
    South,
    West,
    East,
}

impl Face {
    pub const ALL: [Self; 6] =
        [Self::Down, Self::Up, Self::North, Self::South, Self::West, Self::East];

    /// The outward normal.
    pub const fn normal(self) -> IVec3 {
        match self {
            Self::Down => IVec3::NEG_Y,
            Self::Up => IVec3::Y,
            Self::North => IVec3::NEG_Z,
            Self::South => IVec3::Z,
            Self::West => IVec3::NEG_X,
            Self::East => IVec3::X,
        }
    }
}

/// The blocks from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlockBox {
    pub min: IVec3,
    pub max: IVec3,
}

impl BlockBox {
    pub fn between(a: IVec3, b: IVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn of_section(pos: ChunkPos, section_y: i32) -> Self {
        let min = IVec3::new(pos.x, section_y, pos.z) * 16;
        Self { min, max: min + 15 }
    }

    pub fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub fn meets_chunk(self, pos: ChunkPos) -> bool {
        self.meets(Self::of_section(pos, self.min.y >> 4))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The block at a [`cell_index`] of the section that starts at `min`.
    pub fn cell(self, index: usize) -> Self {
        let at =
            self.min + IVec3::new(index as i32 & 15, index as i32 >> 8, index as i32 >> 4 & 15);
        Self { min: at, max: at }
    }
}

/// Where someone stands and looks, as the game's F3 screen shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The feet's x, y and z.
    pub feet: [f64; 3],
    /// Degrees: 0 looks south, 90 west, 180 north and -90 east.
    pub yaw: f64,
    /// Degrees: 90 looks straight down and -90 straight up.
    pub pitch: f64,
}

impl Pose {
    /// A pose from the feet's position and the two angles in degrees.
    pub fn new(feet: [f64; 3], yaw: f64, pitch: f64) -> Self {
        Self { feet, yaw, pitch }
    }

    pub(crate) fn eye(self, height: f64) -> DVec3 {
        DVec3::from(self.feet) + DVec3::Y * height
    }

    /// The same feet, turned so that an eye at `eye_height` looks at `target`.
    pub(crate) fn facing(self, eye_height: f64, target: DVec3) -> Self {
        let toward = target - self.eye(eye_height);
        let level = toward.x.hypot(toward.z);
        let yaw = if level == 0.0 { self.yaw } else { (-toward.x).atan2(toward.z).to_degrees() };
        Self { yaw, pitch: (-toward.y).atan2(level).to_degrees(), ..self }
    }

    /// The unit vectors forward, left and up.
    pub(crate) fn basis(self) -> [DVec3; 3] {
        let (sin_yaw, cos_yaw) = self.yaw.to_radians().sin_cos();
        let (sin_pitch, cos_pitch) = self.pitch.to_radians().sin_cos();
        let forward = DVec3::new(-sin_yaw * cos_pitch, -sin_pitch, cos_yaw * cos_pitch);
        let left = DVec3::new(cos_yaw, 0.0, sin_yaw);
        [forward, left, forward.cross(left)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facing_a_point_looks_at_it() {
        let target = DVec3::new(-7.0, 3.0, 12.0);
        let pose = Pose::new([4.0, 10.0, -2.0], 0.0, 0.0).facing(1.8, target);
        assert!(pose.basis()[0].abs_diff_eq((target - pose.eye(1.8)).normalize(), 1e-12));
    }

    #[test]
    fn negative_blocks_round_down() {
        let chunk = ChunkPos::of_block(IVec3::new(-1, 0, -513));
        assert_eq!(
            (chunk, chunk.region()),
            (ChunkPos { x: -1, z: -33 }, RegionPos { x: -1, z: -2 })
        );
    }
}
