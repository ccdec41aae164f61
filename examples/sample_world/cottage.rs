//! A half-timbered cottage whose gable and door face south, with its garden.

use crate::land::{self, WATER_Y, YARD_Y};
use crate::support::world::World;

/// The walls stand at x = ±HALF_WIDTH, and from z = BACK to z = FRONT.
const HALF_WIDTH: i32 = 4;
const BACK: i32 = -8;
const FRONT: i32 = 2;
const FLOOR_Y: i32 = YARD_Y + 1;
const EAVES_Y: i32 = FLOOR_Y + 4;

const LANTERN: &str = "lantern[hanging=false]";
const HANGING_LANTERN: &str = "lantern[hanging=true]";

pub fn build(world: &mut World) {
    walls(world);
    roof(world);
    openings(world);
    furniture(world);
    garden(world);
    join_fences(world);
}

fn stairs(material: &str, facing: &str, half: &str) -> String {
    format!("{material}_stairs[facing={facing},half={half},shape=straight]")
}

fn walls(world: &mut World) {
    let w = HALF_WIDTH;
    world.fill([-w, YARD_Y - 1, BACK], [w, FLOOR_Y, FRONT], "cobblestone");
    for (x, z) in [(-w, 0), (-w, -5), (-3, FRONT), (2, FRONT), (w, -2)] {
        world.set([x, FLOOR_Y, z], "mossy_cobblestone");
    }
    world.fill([1 - w, FLOOR_Y, BACK + 1], [w - 1, FLOOR_Y, FRONT - 1], "oak_planks");
    for rise in 0..w {
        let (low, high) =
            if rise == 0 { (FLOOR_Y + 1, EAVES_Y) } else { (EAVES_Y + rise, EAVES_Y + rise) };
        world.fill([rise - w, low, BACK], [w - rise, high, FRONT], "calcite");
        world.fill([rise - w + 1, low, BACK + 1], [w - rise - 1, high, FRONT - 1], "air");
    }
    // Boards on the weather sides, which also make the windows dark from the front.
    world.fill([w, FLOOR_Y + 1, BACK], [w, EAVES_Y, FRONT], "spruce_planks");
    world.fill([-w, FLOOR_Y + 1, BACK], [w, EAVES_Y, BACK], "spruce_planks");
    for z in [BACK, FRONT] {
        world.fill([-w, EAVES_Y, z], [w, EAVES_Y, z], "spruce_log[axis=x]");
        world.set([0, EAVES_Y + w, z], "spruce_log[axis=y]");
    }
    for x in [-w, w] {
        world.fill([x, EAVES_Y, BACK], [x, EAVES_Y, FRONT], "spruce_log[axis=z]");
        for z in [BACK, (BACK + FRONT) / 2, FRONT] {
            world.fill([x, FLOOR_Y, z], [x, EAVES_Y, z], "spruce_log[axis=y]");
        }
    }
}

fn roof(world: &mut World) {
    for (side, uphill, downhill) in [(-1, "east", "west"), (1, "west", "east")] {
        for rise in 0..=HALF_WIDTH {
            let (x, y) = (side * (HALF_WIDTH + 1 - rise), EAVES_Y + rise);
            world.fill([x, y, BACK], [x, y, FRONT], &stairs("brick", uphill, "bottom"));
            for z in [BACK - 1, FRONT + 1] {
                world.set([x, y, z], &stairs("dark_oak", uphill, "bottom"));
                if rise < HALF_WIDTH {
                    world.set([x - side, y, z], &stairs("dark_oak", downhill, "top"));
                }
            }
        }
    }
    let ridge = EAVES_Y + HALF_WIDTH;
    world.fill([0, ridge, BACK - 1], [0, ridge, FRONT + 1], "dark_oak_planks");
    world.fill([0, ridge + 1, BACK - 1], [0, ridge + 1, FRONT + 1], "dark_oak_slab[type=bottom]");
    world.set([0, ridge - 1, FRONT + 1], HANGING_LANTERN);
    world.fill([-3, FLOOR_Y + 1, -6], [-3, ridge + 1, -6], "stone_bricks");
    world.set([-3, ridge + 2, -6], "cobblestone_wall[up=true]");
}

fn openings(world: &mut World) {
    let (sill, across, along) =
        (FLOOR_Y + 2, "glass_pane[east=true,west=true]", "glass_pane[north=true,south=true]");
    for z in [BACK, FRONT] {
        world.fill([0, EAVES_Y + 1, z], [0, EAVES_Y + 2, z], across);
        for x in [-2, 2] {
            world.fill([x, sill, z], [x, sill + 1, z], across);
        }
    }
    for (x, z) in [-HALF_WIDTH, HALF_WIDTH].into_iter().flat_map(|x| [(x, -6), (x, -1)]).skip(1) {
        world.fill([x, sill, z], [x, sill + 1, z + 1], along);
    }
    for (y, half) in [(FLOOR_Y + 1, "lower"), (FLOOR_Y + 2, "upper")] {
        world.set(
            [0, y, FRONT],
            &format!("spruce_door[facing=north,half={half},hinge=left,open=false]"),
        );
    }
    world.set([0, FLOOR_Y, FRONT + 1], &stairs("stone_brick", "north", "bottom"));
    for (x, flower) in [(-3, "poppy"), (-2, "cornflower"), (2, "red_tulip"), (3, "oxeye_daisy")] {
        world.set([x, FLOOR_Y, FRONT + 1], "moss_block");
        world.set([x, FLOOR_Y + 1, FRONT + 1], flower);
    }
    for x in [-HALF_WIDTH, HALF_WIDTH] {
        world.set([x, EAVES_Y - 1, FRONT + 1], HANGING_LANTERN);
    }
}

fn furniture(world: &mut World) {
    let y = FLOOR_Y + 1;
    world.set([3, y, -7], "red_bed[facing=north,part=head]");
    world.set([3, y, -6], "red_bed[facing=north,part=foot]");
    world.set([2, y, -7], "barrel[facing=up]");
    world.set([2, y + 1, -7], LANTERN);
    world.fill([-1, y, -7], [1, y + 1, -7], "bookshelf");
    world.set([-3, y, -6], "furnace[facing=east,lit=true]");
    world.set([-3, y, -5], "crafting_table");
    world.set([-3, y, -4], "chest[facing=east,type=single]");
    world.fill([-1, y, -4], [1, y, -1], "green_carpet");
    world.set([3, y, 0], "oak_planks");
    world.set([3, y + 1, 0], "potted_poppy");
    world.set([3, y, -1], &stairs("oak", "north", "bottom"));
    world.fill([-3, EAVES_Y, -3], [3, EAVES_Y, -3], "spruce_log[axis=x]");
    world.set([0, EAVES_Y - 1, -3], HANGING_LANTERN);
    world.fill([-3, EAVES_Y, 0], [3, EAVES_Y, 0], "spruce_log[axis=x]");
    world.set([0, EAVES_Y + 1, 0], LANTERN);
}

fn garden(world: &mut World) {
    let y = YARD_Y + 1;
    // A path that leaves the door and bends east around the pond.
    for z in FRONT + 2..34 {
        let middle = (z - 6).max(0) / 2;
        for x in (middle - 1..=middle + 1).filter(|&x| x == middle || land::chance(x, z, 20) < 0.7)
        {
            world.set([x, land::height(x, z), z], "dirt_path");
        }
    }
    // A fenced plot of wheat and carrots.
    world.fill([6, y, 1], [13, y + 3, 9], "air");
    world.fill([6, YARD_Y, 1], [13, YARD_Y, 9], "grass_block[snowy=false]");
    world.fill([6, y, 1], [13, y, 9], "oak_fence");
    world.fill([7, YARD_Y, 2], [12, YARD_Y, 8], "farmland[moisture=7]");
    world.fill([7, y, 2], [12, y, 5], "wheat[age=7]");
    world.fill([7, y, 6], [12, y, 8], "carrots[age=7]");
    world.set([10, YARD_Y, 5], "water[level=0]");
    world.set([10, y, 5], "air");
    world.set([6, y, 5], "oak_fence_gate[facing=east]");
    world.set([6, y + 1, 9], LANTERN);
    world.set([13, y + 1, 9], LANTERN);
    for at in [[6, y, -1], [7, y, -1], [6, y + 1, -1]] {
        world.set(at, "hay_block[axis=y]");
    }
    world.set([4, y, 5], "pumpkin");
    // A jetty.
    world.fill([-9, WATER_Y + 1, 4], [-7, WATER_Y + 1, 4], "oak_slab[type=bottom]");
    world.fill([-10, WATER_Y - 3, 4], [-10, WATER_Y + 1, 4], "oak_log[axis=y]");
    world.set([-10, WATER_Y + 2, 4], LANTERN);
}

/// The game stores which sides of a fence are joined.
fn join_fences(world: &mut World) {
    let y = YARD_Y + 1;
    for (x, z) in (-20..20).flat_map(|x| (-20..20).map(move |z| (x, z))) {
        if world.get([x, y, z]) == "oak_fence" {
            let sides = [("east", 1, 0), ("north", 0, -1), ("south", 0, 1), ("west", -1, 0)];
            let joins = sides.map(|(side, dx, dz)| {
                format!("{side}={}", world.get([x + dx, y, z + dz]).contains("fence"))
            });
            world.set([x, y, z], &format!("oak_fence[{}]", joins.join(",")));
        }
    }
}
