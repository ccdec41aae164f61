//! Placeable builds are checked by placing their blocks one by one.

use std::collections::HashSet;

use super::*;

const SIDES: [[i32; 3]; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

fn placeable() -> BuildRules {
    BuildRules { supports: Supports::Placeable, ..BuildRules::default() }
}

fn blocks(build: &Build) -> u64 {
    build.counts(build.whole(), &Context::new()).unwrap().iter().sum()
}

fn is_loose(build: &Build, block: u16) -> bool {
    Material::new(&build.palette[usize::from(block)]).is_ok_and(|material| material.needs_support)
}

/// The blocks of a part that can be reached from the floor in any order, and all that it has.
fn reachable(build: &Build, area: Area) -> (usize, usize) {
    let mut firm = HashSet::new();
    for (x, z) in area.columns.flat_map(|x| area.rows.clone().map(move |z| (x, z))) {
        let blocks = build.blocks(build.stack(x, z)).filter(|&(_, block)| !is_loose(build, block));
        firm.extend(blocks.map(|(y, _)| [x as i32, y.into(), z as i32]));
    }
    let total = firm.len();
    let mut front: Vec<_> = firm.extract_if(|at| at[1] == 0).collect();
    while let Some([x, y, z]) = front.pop() {
        front.extend(SIDES.iter().filter_map(|[dx, dy, dz]| firm.take(&[x + dx, y + dy, z + dz])));
    }
    (total - firm.len(), total)
}

/// Follows the steps, map by map, and returns how many blocks that placed.
fn placed_in_order(build: &Build) -> u64 {
    let (mut firm, mut placed) = (HashSet::new(), 0);
    for (_, map) in build.pieces(1, 1) {
        for x in map.columns {
            for Step { row, stack, first } in build.steps(x, map.rows.clone()) {
                let mut blocks: Vec<_> = build.blocks(stack).collect();
                blocks.sort_by_key(|&(y, _)| y.abs_diff(first));
                for (y, block) in blocks {
                    let [x, y, z] = [x as i32, y.into(), row as i32];
                    let touches = |[dx, dy, dz]: [i32; 3]| firm.contains(&[x + dx, y + dy, z + dz]);
                    if is_loose(build, block) {
                        assert!(touches([0, -1, 0]), "{x},{y},{z} falls");
                    } else {
                        assert!(y == 0 || SIDES.into_iter().any(touches), "{x},{y},{z} floats");
                        assert!(firm.insert([x, y, z]));
                    }
                    placed += 1;
                }
            }
        }
    }
    placed
}

#[test]
fn every_block_can_be_placed_in_order_and_every_part_alone() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..120 {
        let small = awkward_picture(&mut random);
        let (width, height) = [(small.width(), small.height()), (5, 270), (135, 6)][round % 3];
        let image = RgbaImage::from_fn(width, height, |x, y| {
            small[((x + y / 50) % small.width(), (y + x / 9) % small.height())]
        });
        let rules = BuildRules {
            stairs: random
                .choice([Stairs::Valley, Stairs::Valley, Stairs::Classic, Stairs::Flat])
                .unwrap(),
            max_height: random.bool().then(|| random.u32(2..14)),
            blocks: BlockList::of_presets(
                random.choice(["all", "carpet", "carpet,terracotta"]).unwrap(),
            )
            .unwrap(),
            exclude: Vec::from_iter(random.bool().then(|| BlockState::parse("glass"))),
            water: random.bool(),
            maps_in_part: random.choice([[1, 1], [1, 2], [u32::MAX; 2]]).unwrap(),
            ..placeable()
        };
        let build = planned(&image, &rules).unwrap();
        assert_eq!(painted(&build), build.picture, "round {round}");
        assert_eq!(placed_in_order(&build), blocks(&build), "round {round}");
        for (_, part) in build.pieces(rules.maps_in_part[0], rules.maps_in_part[1]) {
            let (reached, total) = reachable(&build, part.with_north_row());
            assert_eq!(reached, total, "round {round}");
        }
        let plain = planned(&image, &BuildRules { supports: Supports::Needed, ..rules }).unwrap();
        let layers = |build: &Build| build.size(build.whole(), &Context::new()).unwrap()[1];
        assert!(
            plain.picture == build.picture && layers(&build) <= layers(&plain),
            "round {round}"
        );
    }
}

#[test]
fn a_ramp_takes_supports_only_under_its_first_column() {
    let ramp = MapImage {
        width: 10,
        height: 20,
        pixels: vec![BaseColor::STONE.shaded(Shade::Bright); 200],
    };
    let build = plan(Subject::Map(&ramp), &placeable(), &Context::new()).unwrap();
    assert_eq!(blocks(&build), 10 * 21 + 20);
}

#[test]
fn a_dithered_picture_takes_a_support_for_few_of_its_blocks() {
    let image = gradient(64, 64);
    let plain = planned(&image, &BuildRules::default()).unwrap();
    let (reached, total) = reachable(&plain, plain.whole());
    let extra = blocks(&planned(&image, &placeable()).unwrap()) - 64 * 65;
    assert!(3 * extra < 2 * (total - reached) as u64, "{extra} for {}", total - reached);
}

#[test]
fn supports_keep_within_the_stock() {
    let grey = RgbaImage::from_pixel(40, 40, Rgba([104, 104, 104, 255]));
    for owned in [50, 600] {
        let rules = BuildRules { stock: stock(&format!("cobblestone,{owned}")), ..placeable() };
        let build = planned(&grey, &rules).unwrap();
        assert!(count(&build, "cobblestone") <= owned);
        assert_eq!(count(&build, "netherrack") > 0, owned == 50);
        assert_eq!(placed_in_order(&build), blocks(&build));
    }
}
