//! Finds the face of a block that a player looks at, and leaves a marker in front of it.
//!
//! Fixed strides would step over corners, so the ray goes from block to block. One marker, the probe,
//! slides along it, and another, the cell, stands at the least corner of the block that it has reached.
//! Commands cannot ask where the ray leaves that block, but halving strides find the place.
//!
//! No selector here has a greatest distance. Before 1.17 those search by chunk, and miss a marker
//! that was teleported into another chunk within the same tick.

use glam::IVec3;

use super::mount::Mount;
use super::{DataPack, see_through};
use crate::geom::Face;

/// The function that leaves the marker.
pub(super) const FUNCTION: &str = "internal/aim";
const LOOK: &str = "internal/look";
const RAY: &str = "internal/ray";
const LEAVE_BLOCK: &str = "internal/leave_block";

/// The tag of the marker that is left. It also has its mount's tag.
const SPOT: &str = "blockcam.spot";
const PROBE: &str = "blockcam.probe";
const CELL: &str = "blockcam.cell";

const REACH_BLOCKS: u32 = 16;

/// The strides run from 1 block to 2^-16, finer than the game's table of sines aims a ray. Together
/// they are longer than a block's diagonal.
const HALVINGS: i32 = 16;

/// Selects the marker, if it calls for this mount.
pub(super) fn spot_for(mount: Mount) -> String {
    marker(&mount_tag(mount))
}

/// The command that takes the marker away again.
pub(super) fn clear() -> String {
    kill(SPOT)
}

pub(super) fn add(pack: &mut DataPack) {
    see_through::add(pack);
    pack.function(FUNCTION, aim(pack));
    pack.function(LOOK, look(pack));
    pack.function(RAY, ray(pack));
    pack.function(LEAVE_BLOCK, leave_block());
}

fn aim(pack: &DataPack) -> Vec<String> {
    let advice = format!(
        "Look at a wall, floor or ceiling within {REACH_BLOCKS} blocks, at the block for the \
         picture's bottom left corner."
    );
    let spot = marker(SPOT);
    vec![
        clear(),
        format!(
            "execute as @p at @s anchored eyes positioned ^ ^ ^ anchored feet run {}",
            pack.call(LOOK)
        ),
        // A spectator inside a wall has no room in front of the next block.
        format!(
            "execute as {spot} at @s unless block ~ ~ ~ {} run kill @s",
            see_through::tag(pack)
        ),
        format!(
            r#"execute unless entity {spot} run tellraw @p {{"text":"{advice}","color":"red"}}"#
        ),
    ]
}

/// Runs as the player, at the eye, as does [`ray`].
fn look(pack: &DataPack) -> Vec<String> {
    vec![
        summon(&[PROBE]),
        format!("execute align xyz run {}", summon(&[CELL])),
        pack.call(RAY),
        kill(PROBE),
        kill(CELL),
    ]
}

/// Takes the cell after the probe one axis at a time, so a ray through an edge still meets a face.
fn ray(pack: &DataPack) -> Vec<String> {
    let [probe, cell, spot] = [PROBE, CELL, SPOT].map(marker);
    let mut commands = vec![format!("execute as {probe} run {}", pack.call(LEAVE_BLOCK))];
    for face in Face::ALL {
        let step = relative(face.normal());
        // From 4 blocks further on, the cell is 5 away if the probe has left it by this face, and
        // otherwise at most 4.25.
        let has_left = format!(
            "positioned as {probe} align xyz positioned {} if entity {}",
            relative(4 * face.normal()),
            marker(&format!("{CELL},distance=4.5.."))
        );
        for mount in Mount::all().filter(|mount| mount.facing.normal() == -face.normal()) {
            commands.push(format!(
                "execute {has_left} at {cell} unless block {step} {} if entity {} unless entity \
                 {spot} run {}",
                see_through::tag(pack),
                mount.viewer(),
                summon(&[SPOT, &mount_tag(mount)])
            ));
        }
        commands.push(format!("execute {has_left} as {cell} at @s run tp @s {step}"));
    }
    commands.push(format!("execute if entity {probe} unless entity {spot} run {}", pack.call(RAY)));
    commands
}

/// Runs as the probe, at the eye. It takes each stride that keeps it in the cell's block, and then
/// the shortest once more.
fn leave_block() -> Vec<String> {
    let stride = |halvings: i32| format!("^ ^ ^{}", 0.5_f64.powi(halvings));
    let cell_is_elsewhere = marker(&format!("{CELL},distance=0.5.."));
    let within = (0..=HALVINGS).map(stride).map(|stride| {
        format!(
            "execute positioned as @s positioned {stride} align xyz unless entity \
             {cell_is_elsewhere} positioned as @s run tp @s {stride}"
        )
    });
    let across = format!("execute positioned as @s run tp @s {}", stride(HALVINGS));
    within.chain([across, format!("kill @s[distance={REACH_BLOCKS}..]")]).collect()
}

fn mount_tag(mount: Mount) -> String {
    format!("{SPOT}.{}.{}", mount.facing as u8, mount.turns)
}

/// `tag` may be followed by further options.
fn marker(tag: &str) -> String {
    format!("@e[type=minecraft:armor_stand,tag={tag}]")
}

fn summon(tags: &[&str]) -> String {
    format!(
        r#"summon minecraft:armor_stand ~ ~ ~ {{Marker:1b,Invisible:1b,NoGravity:1b,Tags:["{}"]}}"#,
        tags.join(r#"",""#)
    )
}

fn kill(tag: &str) -> String {
    format!("kill {}", marker(tag))
}

pub(super) fn relative(offset: IVec3) -> String {
    format!("~{} ~{} ~{}", offset.x, offset.y, offset.z)
}
