//! Light, tints and fluids in scenes whose answers can be worked out another way.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use fastnbt::{ByteArray, Value};
use glam::{DVec3, IVec3, Vec3};
use tempfile::TempDir;

use super::environment::SkyTextures;
use super::model::{Accessor, Models, Surface, Tint};
use super::props::{Cast, stage};
use super::voxel::{BlockSet, ChunkCache, Volume, Window};
use crate::cache::Log;
use crate::context::Context;
use crate::geom::Face;
use crate::pack::{Assets, BiomeTint, Watch};
use crate::support::world::{World, write_regions};
use crate::world::{DimensionId, Save, Terrain};

/// A saved world with the built-in assets, and all that a window on it needs.
pub(crate) struct TestScene<B: BlockSet> {
    pub sky: SkyTextures,
    volume: Volume<B>,
    cache: Arc<ChunkCache>,
    log: Log,
    cx: Context,
    _folder: TempDir,
}

impl<B: BlockSet> TestScene<B> {
    /// The world's chunks are replaced by `chunks`.
    pub fn new(
        world: &World,
        chunks: impl IntoIterator<Item = ([i32; 2], Value)>,
        blocks: impl FnOnce(Arc<Assets>) -> B,
    ) -> Self {
        Self::staged(world, chunks, |terrain, assets, cache| {
            Volume::new(terrain, blocks(assets), cache)
        })
    }

    fn staged(
        world: &World,
        chunks: impl IntoIterator<Item = ([i32; 2], Value)>,
        volume: impl FnOnce(Terrain, Arc<Assets>, Arc<ChunkCache>) -> Volume<B>,
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        world.save(folder.path());
        write_regions(&folder.path().join("region"), chunks);
        let terrain =
            Save::open(folder.path()).unwrap().terrain(&DimensionId::overworld()).unwrap();
        let assets = Arc::new(Assets::open(&[]).unwrap());
        let cache = Arc::new(ChunkCache::new(usize::MAX));
        Self {
            sky: SkyTextures::new(assets.clone()),
            volume: volume(terrain, assets, cache.clone()),
            cache,
            log: Log::new(),
            cx: Context::new(),
            _folder: folder,
        }
    }

    pub fn window(&self, eye: DVec3, reach: f32) -> Window<'_, B> {
        Window::new(&self.volume, eye, reach.into(), &self.log, &self.cx)
    }

    pub fn chunks_read(&self) -> usize {
        self.cache.count()
    }
}

fn scene_with(
    world: &World,
    chunks: impl IntoIterator<Item = ([i32; 2], Value)>,
) -> TestScene<Models> {
    TestScene::staged(world, chunks, |terrain, assets, cache| {
        let ambience =
            assets.ambience(DimensionId::overworld().as_str(), &Default::default(), &Log::new());
        stage(terrain, assets, ambience, Cast::default(), Watch::default(), cache)
    })
}

pub(crate) fn scene_of(world: &World) -> TestScene<Models> {
    scene_with(world, world.chunks())
}

fn surfaces_at<'a>(accessor: &mut Accessor<'a>, cell: [i32; 3]) -> Vec<Surface<'a>> {
    let mut found = Vec::new();
    accessor.surfaces(cell.into(), |_, _| true, |surface| found.push(surface));
    found
}

/// Light spread one cell at a time, through all but stone.
fn spread(world: &World, sources: Vec<(IVec3, u8)>) -> HashMap<IVec3, u8> {
    let mut levels: HashMap<_, _> = sources.iter().copied().collect();
    let mut queue = VecDeque::from(sources);
    while let Some((cell, level)) = queue.pop_front() {
        for next in Face::ALL.map(|side| cell + side.normal()) {
            if levels.get(&next).copied().unwrap_or(0) + 1 < level
                && world.get(next.into()) != "stone"
            {
                levels.insert(next, level - 1);
                queue.push_back((next, level - 1));
            }
        }
    }
    levels
}

#[test]
fn computed_light_is_that_of_a_plain_search() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut world = World::default();
    world.fill([-16, 0, -16], [15, 23, 15], "stone");
    let mut somewhere = |top| [rng.i32(-15..11), rng.i32(1..top), rng.i32(-15..11)];
    for _ in 0..110 {
        let low = somewhere(22);
        world.fill(low, low.map(|n| n + 3), "air");
    }
    (0..25).for_each(|_| world.set(somewhere(20), "torch"));
    (0..60).for_each(|_| world.set(somewhere(24), "oak_leaves"));

    let cells =
        || (0..32 * 32 * 26).map(|at| IVec3::new(at % 32 - 16, at / 1024, at / 32 % 32 - 16));
    let is_open = |cell: IVec3| {
        (cell.y..26).all(|y| matches!(world.get(cell.with_y(y).into()), "air" | "torch"))
    };
    let sky =
        spread(&world, cells().filter(|&cell| is_open(cell)).map(|cell| (cell, 15)).collect());
    let lamps = spread(
        &world,
        cells().filter(|&cell| world.get(cell.into()) == "torch").map(|cell| (cell, 14)).collect(),
    );
    assert!(
        cells().filter(|cell| sky.get(cell).is_some_and(|level| (1..10).contains(level))).count()
            > 500
    );

    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    for cell in cells() {
        let level = |levels: &HashMap<IVec3, u8>| levels.get(&cell).copied().unwrap_or(0);
        assert_eq!(accessor.lit_cell(cell).light, level(&sky) << 4 | level(&lamps), "at {cell}");
    }
}

#[test]
fn the_last_of_a_lamps_light_reaches_the_next_section_on_every_side() {
    for step in Face::ALL.map(Face::normal) {
        let last = (IVec3::splat(24) + step * 8).clamp(IVec3::splat(16), IVec3::splat(31));
        let mut world = World::default();
        world.fill([0, 0, 0], [47, 47, 47], "glass");
        world.set((last + step * 14).into(), "glowstone");
        let scene = scene_of(&world);
        let window = scene.window(DVec3::ZERO, 64.0);
        let mut accessor = Accessor::new(&window, IVec3::ZERO);
        let levels = [last + step, last, last - step].map(|at| accessor.lit_cell(at).light & 15);
        assert_eq!(levels, [2, 1, 0], "towards {step}");
    }
}

#[test]
fn a_roof_of_slabs_keeps_the_sky_out() {
    let mut world = World::default();
    world.fill([0, 0, 0], [4, 3, 4], "stone");
    world.fill([1, 1, 1], [3, 3, 3], "air");
    world.fill([1, 3, 1], [3, 3, 3], "oak_slab");
    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    assert_eq!([2, 3].map(|y| accessor.lit_cell(IVec3::new(2, y, 2)).light >> 4), [0, 15]);
}

#[test]
fn stored_light_is_used_and_carried_down_where_the_game_left_it_out() {
    let mut world = World::default();
    world.fill([0, 0, 0], [0, 31, 0], "glass");
    let chunks = world.chunks().map(|(position, mut chunk)| {
        let Value::Compound(root) = &mut chunk else { panic!("a chunk is a compound") };
        root.insert("isLightOn".into(), Value::Byte(1));
        if let Some(Value::List(sections)) = root.get_mut("sections")
            && let Some(Value::Compound(upper)) = sections.last_mut()
        {
            upper.insert("SkyLight".into(), Value::ByteArray(ByteArray::new(vec![0x73; 2048])));
            upper.insert("BlockLight".into(), Value::ByteArray(ByteArray::new(vec![0x12; 2048])));
        }
        (position, chunk)
    });
    let scene = scene_with(&world, chunks);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    let cells = [[0, 20, 0], [1, 20, 0], [1, 5, 0], [1, 40, 0]];
    assert_eq!(cells.map(|cell| accessor.lit_cell(cell.into()).light), [0x32, 0x71, 0x70, 0xf0]);
}

#[test]
fn a_block_shades_the_corners_of_the_floor_beside_it() {
    let mut world = World::default();
    world.fill([0, 0, 0], [8, 0, 8], "stone");
    world.set([5, 1, 4], "stone");
    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    let top = surfaces_at(&mut accessor, [4, 0, 4])
        .into_iter()
        .find(|surface| surface.geometry.side == Face::Up)
        .unwrap();
    assert_eq!(
        accessor.corner_light(&top).map(|light| (light.sky, light.openness)),
        [(15.0, 1.0), (15.0, 0.8), (15.0, 1.0), (15.0, 0.8)]
    );
}

#[test]
fn tints_blend_over_five_blocks() {
    let [west, east] = [("swamp", -1), ("plains", 0)].map(|(biome, x)| {
        let mut world = World::default();
        world.biome = biome;
        world.set([x, 0, 8], "water");
        world
    });
    let scene = scene_with(&west, west.chunks().chain(east.chunks()));
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    let reds = [-3, -2, -1, 0, 1, 2].map(|x| {
        (accessor.tint(Tint::Biome(BiomeTint::Water), IVec3::new(x, 0, 8)).x * 255.0).round() as i32
    });
    assert_eq!(reds, [0x61, 90, 83, 77, 70, 0x3f]);
}

#[test]
fn flowing_water_slopes_between_its_neighbours() {
    let mut world = World::default();
    world.fill([0, 0, 0], [4, 1, 2], "stone");
    world.set([1, 1, 1], "water[level=2]");
    world.set([2, 1, 1], "water[level=4]");
    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let surfaces = surfaces_at(&mut Accessor::new(&window, IVec3::ZERO), [2, 1, 1]);
    let ninths = |point: Vec3| ((point.y - 1.0) * 9.0).round() as i32;
    assert_eq!(surfaces.len(), 4, "two triangles, each seen from both sides");
    assert_eq!(surfaces[0].geometry.corners().map(ninths), [5, 4, 5, 4]);
}

#[test]
fn rays_skip_the_inside_of_a_lake_but_not_its_edges() {
    let mut world = World::default();
    world.fill([10, 10, 10], [20, 20, 20], "water");
    world.set([15, 13, 15], "seagrass");
    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    for cell in (0..11 * 11 * 11).map(|at| IVec3::new(at % 11, at / 11 % 11, at / 121) + 10) {
        let content = window.stops_for_ray(cell >> 4).cells[crate::geom::cell_index(cell)];
        assert_eq!(
            crate::scene::voxel::grid::is_occupied(content),
            !surfaces_at(&mut accessor, cell.into()).is_empty(),
            "at {cell}"
        );
    }
}

#[test]
fn a_banner_reaches_into_the_section_above() {
    let mut world = World::default();
    world.set([3, 15, 3], "red_banner");
    let scene = scene_of(&world);
    let window = scene.window(DVec3::ZERO, 64.0);
    let mut accessor = Accessor::new(&window, IVec3::ZERO);
    assert_eq!([16, 17].map(|y| surfaces_at(&mut accessor, [3, y, 3]).is_empty()), [false, true]);
}
