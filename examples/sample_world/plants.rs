//! Trees, flowers and what grows in the pond.

use crate::land::{self, LOOKOUT, RADIUS, WATER_Y, chance, distance, noise};
use crate::support::world::World;

pub fn grow(world: &mut World) {
    broadleaf(world, [-9, -12], "cherry", 6, 4);
    broadleaf(world, [12, -7], "oak", 7, 4);
    broadleaf(world, [18, 9], "birch", 7, 2);
    woods(world);
    for (x, z) in land::columns() {
        let y = land::height(x, z);
        if y < WATER_Y {
            pond_life(world, [x, y, z]);
        } else if world.get([x, y + 1, z]) == "air" {
            undergrowth(world, [x, y, z]);
        }
    }
}

/// At most one tree in each square of 7 blocks.
fn woods(world: &mut World) {
    for (x, z) in land::columns().filter(|(x, z)| x % 7 == 0 && z % 7 == 0) {
        let at @ [x, z] =
            [x + (chance(x, z, 10) * 4.0) as i32, z + (chance(x, z, 11) * 4.0) as i32];
        let y = land::height(x, z);
        let has_room = distance(x, z, [-2, 4]) > 24.0
            && distance(x, z, LOOKOUT) > 14.0
            && x.abs().max(z.abs()) < RADIUS - 4;
        let is_wooded = chance(x, z, 12) < 0.4 + 0.5 * noise(x, z, 24, 13);
        if has_room && is_wooded && is_soil(world.get([x, y, z])) {
            let size = (chance(x, z, 14) * 3.0) as i32;
            match chance(x, z, 15) {
                kind if y > 76 || kind < 0.15 => spruce(world, at, 7 + size),
                kind if kind < 0.4 => broadleaf(world, at, "birch", 5 + size, 2),
                _ => broadleaf(world, at, "oak", 4 + size, 3),
            }
        }
    }
}

fn is_soil(block: &str) -> bool {
    block.starts_with("grass_block") || block == "moss_block"
}

fn leaf(world: &mut World, at: [i32; 3], wood: &str) {
    if world.get(at) == "air" {
        world.set(at, &format!("{wood}_leaves[persistent=true]"));
    }
}

fn trunk(world: &mut World, [x, z]: [i32; 2], wood: &str, height: i32) -> i32 {
    let ground = land::height(x, z);
    world.set([x, ground, z], "dirt");
    world.fill([x, ground + 1, z], [x, ground + height, z], &format!("{wood}_log[axis=y]"));
    ground + height
}

fn around(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |dx| (-radius..=radius).map(move |dz| (dx, dz)))
}

fn broadleaf(world: &mut World, at @ [x, z]: [i32; 2], wood: &str, height: i32, radius: i32) {
    let top = trunk(world, at, wood, height);
    for (dy, (dx, dz)) in (-2..=2).flat_map(|dy| around(radius).map(move |offset| (dy, offset))) {
        let spread = f64::from(dx * dx + dz * dz) / f64::from(radius * radius + radius)
            + f64::from(dy * dy) / 7.0;
        if spread < 0.85 + 0.35 * chance(x + dx, z + dz, (30 + dy) as u64) {
            leaf(world, [x + dx, top + dy, z + dz], wood);
        }
    }
}

fn spruce(world: &mut World, at @ [x, z]: [i32; 2], height: i32) {
    let top = trunk(world, at, "spruce", height);
    for (depth, radius) in (0..height).zip([0, 0, 1, 1, 2, 1, 2, 3, 2]) {
        for (dx, dz) in
            around(radius).filter(|(dx, dz)| dx * dx + dz * dz <= radius * radius + radius / 2)
        {
            leaf(world, [x + dx, top + 2 - depth, z + dz], "spruce");
        }
    }
}

fn pond_life(world: &mut World, [x, y, z]: [i32; 3]) {
    let is_open =
        world.get([x, WATER_Y, z]).starts_with("water") && world.get([x, WATER_Y + 1, z]) == "air";
    if is_open && y < WATER_Y - 1 && chance(x, z, 16) < 0.25 {
        world.set([x, y + 1, z], "seagrass");
    }
}

fn undergrowth(world: &mut World, [x, y, z]: [i32; 3]) {
    const FLOWERS: [&str; 5] = ["poppy", "dandelion", "oxeye_daisy", "cornflower", "allium"];
    let is_bank = y == WATER_Y
        && [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .iter()
            .any(|(dx, dz)| land::height(x + dx, z + dz) < y);
    let roll = chance(x, z, 17);
    if is_bank && z < 3 && roll < 0.4 {
        world.fill([x, y + 1, z], [x, y + 2 + i32::from(roll < 0.2), z], "sugar_cane");
    } else if is_soil(world.get([x, y, z])) && distance(x, z, LOOKOUT) > 2.0 {
        if roll < 0.02 + 0.12 * noise(x, z, 9, 18) {
            world.set([x, y + 1, z], FLOWERS[((noise(x, z, 6, 19) + 1.0) * 2.49) as usize]);
        } else if roll > 0.84 {
            world.set([x, y + 1, z], "short_grass");
        }
    }
}
