//! The ways in which a picture can hang.

use glam::IVec3;

use crate::geom::{Face, Pose};

/// One of the twelve ways in which a picture can hang: on four walls, or turned four ways on the
/// floor or the ceiling.
#[derive(Clone, Copy)]
pub(crate) struct Mount {
    /// Which way the frames look.
    pub facing: Face,
    /// Clockwise quarter turns of each map in its frame.
    pub turns: u8,
    pub right: IVec3,
    pub top: IVec3,
}

impl Mount {
    pub fn all() -> impl Iterator<Item = Self> {
        let walls = [Face::North, Face::South, Face::West, Face::East];
        let walls = walls.map(|facing| Self {
            facing,
            turns: 0,
            right: IVec3::Y.cross(facing.normal()),
            top: IVec3::Y,
        });
        let floor = Self { facing: Face::Up, turns: 0, right: IVec3::X, top: IVec3::NEG_Z };
        let ceiling = Self { facing: Face::Down, top: IVec3::Z, ..floor };
        let turned = |mount: &Self| {
            Some(Self { turns: mount.turns + 1, right: -mount.top, top: mount.right, ..*mount })
        };
        walls.into_iter().chain(
            [floor, ceiling]
                .into_iter()
                .flat_map(move |flat| std::iter::successors(Some(flat), turned).take(4)),
        )
    }

    /// A selector that finds the executing player if they would see this mount upright.
    pub fn viewer(self) -> String {
        let Some(heading) = self.heading() else { return "@s".to_owned() };
        let yaw = f64::from(-heading.x).atan2(heading.z.into()).to_degrees().round() as i32;
        let wrapped = |degrees: i32| (degrees + 180).rem_euclid(360) - 180;
        format!("@s[y_rotation={}..{}]", wrapped(yaw - 45), wrapped(yaw + 45))
    }

    /// The one that faces this way and is upright for a player who looks along `yaw`.
    pub fn seen(facing: Face, yaw: f64) -> Self {
        let ahead = Pose::new([0.0; 3], yaw, 0.0).basis()[0];
        let agreement = |mount: &Self| mount.heading().map_or(0.0, |it| ahead.dot(it.as_dvec3()));
        let mounts = Self::all().filter(|mount| mount.facing == facing);
        mounts.max_by(|a, b| agreement(a).total_cmp(&agreement(b))).expect("each face has a mount")
    }

    /// The way that a player must look for it to be upright. On a wall any will do.
    fn heading(self) -> Option<IVec3> {
        match self.facing {
            Face::Up => Some(self.top),
            // Looking up, the top of the view is behind the player.
            Face::Down => Some(-self.top),
            _ => None,
        }
    }
}
