//! Finds the surface that a player looks at, and leaves a marker in front of it.

use glam::IVec3;

use super::DataPack;
use crate::geom::Face;

/// The function that leaves the marker.
pub(super) const FUNCTION: &str = "blockcam:internal/aim";

/// Every marker has this tag. One that can be hung on also has its [`Mount::tag`].
const MARKER_TAG: &str = "blockcam.spot";

const REACH_BLOCKS: u32 = 16;
const STRIDE_BLOCKS: f32 = 0.1;

/// One of the twelve ways in which a picture can hang: on four walls, or turned four ways on the
/// floor or the ceiling.
#[derive(Clone, Copy)]
pub(super) struct Mount {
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

    /// Selects the marker, if it calls for this mount.
    pub fn marker(self) -> String {
        marker_with(&self.tag())
    }

    fn tag(self) -> String {
        format!("{MARKER_TAG}.{}.{}", self.facing as u8, self.turns)
    }

    /// The selector options that hold for a player who would see this mount upright.
    fn viewer(self) -> String {
        let yaws = |heading: IVec3, half_width: i32| {
            let yaw = f64::from(-heading.x).atan2(heading.z.into()).to_degrees().round() as i32;
            let wrapped = |degrees: i32| (degrees + 180).rem_euclid(360) - 180;
            format!("y_rotation={}..{}", wrapped(yaw - half_width), wrapped(yaw + half_width))
        };
        match self.facing {
            Face::Up => format!("x_rotation=0..90,{}", yaws(self.top, 45)),
            // Looking up, the top of the view is behind the player.
            Face::Down => format!("x_rotation=-90..0,{}", yaws(-self.top, 45)),
            wall => yaws(-wall.normal(), 90),
        }
    }
}

fn marker_with(tag: &str) -> String {
    format!("@e[type=minecraft:armor_stand,tag={tag}]")
}

/// The command that takes the marker away again.
pub(super) fn clear() -> String {
    format!("kill {}", marker_with(MARKER_TAG))
}

pub(super) fn add(pack: &mut DataPack) {
    let mounted = format!("{MARKER_TAG}.mounted");
    pack.function(
        "internal/aim",
        [
            clear(),
            "execute as @p at @s anchored eyes positioned ^ ^ ^ anchored feet run function \
             blockcam:internal/ray".to_owned(),
            format!(
                r#"execute unless entity {} run tellraw @p {{"text":"Look at a wall, floor or ceiling within {REACH_BLOCKS} blocks, at the block for the picture's bottom left corner.","color":"red"}}"#,
                marker_with(&mounted)
            ),
        ],
    );

    let unmarked = format!("unless entity {}", marker_with(MARKER_TAG));
    let solid_at = |offset: IVec3| {
        let [x, y, z] = offset.to_array().map(|n| n as f32 * STRIDE_BLOCKS);
        ["air", "cave_air", "void_air", "water"]
            .map(|open| format!("unless block ~{x} ~{y} ~{z} minecraft:{open}"))
            .join(" ")
    };
    let mark = |tags: &str| {
        format!(
            "align xyz run summon minecraft:armor_stand ~0.5 ~0.5 ~0.5 \
             {{Marker:1b,Invisible:1b,NoGravity:1b,Tags:[\"{MARKER_TAG}\"{tags}]}}"
        )
    };
    // A ray that slipped into a block over its very edge ends with nothing to hang on.
    let buried = format!("execute {} {}", solid_at(IVec3::ZERO), mark(""));
    let probes = Mount::all().map(|mount| {
        let tags = format!(r#","{mounted}","{}""#, mount.tag());
        format!(
            "execute if entity @s[{}] {} {unmarked} {}",
            mount.viewer(),
            solid_at(-mount.facing.normal()),
            mark(&tags)
        )
    });
    let onward = format!(
        "execute if entity @s[distance=..{REACH_BLOCKS}] {unmarked} positioned ^ ^ \
         ^{STRIDE_BLOCKS} run function blockcam:internal/ray"
    );
    pack.function("internal/ray", [buried].into_iter().chain(probes).chain([onward]));
}
