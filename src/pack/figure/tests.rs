use std::fs;

use fastnbt::{Value, nbt};
use glam::Vec3;
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use super::body::Body;
use super::costume::KINDS;
use super::*;
use crate::block::namespaced;
use crate::cache::Log;
use crate::pack::{Assets, Quad};
use crate::table;

fn costume(kind: &str, nbt: Value) -> Costume {
    Costume::of(&namespaced(kind), &nbt).unwrap()
}

fn body(kind: &str, nbt: Value) -> Body {
    Assets::open(&[]).unwrap().body(&costume(kind, nbt), &Log::new())
}

fn corners(body: &Body) -> impl Iterator<Item = Vec3> {
    body.pieces.iter().flat_map(|piece| &piece.quads).flat_map(Quad::corners)
}

fn top(body: &Body) -> f32 {
    corners(body).map(|corner| corner.y).fold(f32::MIN, f32::max)
}

fn textures(body: &Body) -> Vec<&str> {
    let coats = body.pieces.iter().flat_map(|piece| &piece.coats);
    coats.map(|coat| coat.texture.trim_start_matches("minecraft:entity/")).collect()
}

/// A pack of plain textures, by their paths under `textures/`.
fn pack(textures: &[(&str, [u32; 2])]) -> (Assets, TempDir) {
    let folder = TempDir::new().unwrap();
    for &(name, [width, height]) in textures {
        let path = folder.path().join(format!("assets/minecraft/textures/{name}.png"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        RgbaImage::from_pixel(width, height, Rgba([255; 4])).save(path).unwrap();
    }
    (Assets::open(&[folder.path().into()]).unwrap(), folder)
}

/// Each kind as an adult and as a baby, with each value of one trait at a time.
fn variants() -> Vec<Costume> {
    let mut all = Vec::new();
    for (kind, facts) in KINDS.iter() {
        for plain in [nbt!({}), nbt!({"Age": -1})].map(|nbt| costume(kind, nbt)) {
            for (index, of) in facts.traits().iter().enumerate() {
                all.extend(of.readings().into_iter().map(|reading| {
                    let mut variant = plain.clone();
                    variant.readings[index] = reading;
                    variant
                }));
            }
        }
    }
    all
}

#[test]
fn every_variant_has_built_in_skins() {
    let (assets, log) = (Assets::open(&[]).unwrap(), Log::new());
    for variant in variants() {
        let model = variant.model(&|_| false).unwrap_or_else(|| panic!("{variant:?}"));
        for coat in model.layers.iter().flat_map(|layer| &layer.coats) {
            assert!(assets.texture(&assets.coat(coat, &log).texture, &log).is_some(), "{coat}");
        }
    }
}

#[test]
fn every_variant_has_a_model_for_the_packs_of_any_version() {
    let is_old = |name: &str| !name.contains("/rabbit_") && !name.ends_with("_baby");
    for variant in variants() {
        assert!(variant.model(&|_| true).and(variant.model(&is_old)).is_some(), "{variant:?}");
    }
}

#[test]
fn every_kind_is_about_as_tall_as_its_hitbox() {
    let rows = table::rows::<3>(include_str!("../../../palettes/entities.tsv"));
    let heights: Vec<[&str; 3]> = rows.filter(|[kind, ..]| KINDS.contains_key(kind)).collect();
    assert_eq!(heights.len(), KINDS.len());
    let assets = Assets::open(&[]).unwrap();
    for [kind, _, height] in heights.into_iter().filter(|[kind, ..]| *kind != "ender_dragon") {
        let top = top(&assets.body(&costume(kind, nbt!({})), &Log::new()));
        let height: f32 = height.parse().unwrap();
        // Ears, horns and oars stick out, and a missile's hitbox is generous.
        assert!((0.75 * height - 0.3..1.5 * height + 0.45).contains(&top), "{kind} is {top} high");
    }
}

#[test]
fn a_creature_faces_south_and_shows_its_outside() {
    let pig = body("pig", nbt!({}));
    let quads = &pig.pieces[0].quads;
    let foremost = quads.iter().filter(|quad| quad.normal().normalize().z.abs() > 0.99);
    let snout = foremost.max_by(|a, b| a.corner.z.total_cmp(&b.corner.z)).unwrap();
    assert!(snout.normal().z > 0.0 && (snout.corner.z - 15.0 / 16.0).abs() < 0.01);
    assert!((snout.uv[0] * 64.0).abs_diff_eq([17.0, 17.0].into(), 0.1));
}

#[test]
fn a_stand_s_arm_goes_where_its_pose_says() {
    let stand = body("armor_stand", nbt!({"Pose": {"RightArm": [-90_f32, 0_f32, 0_f32]}}));
    let hand = stand.right_arm.unwrap().transform_point3(Vec3::Y * 0.625);
    assert!(hand.abs_diff_eq(Vec3::new(-5.0, 22.0, 10.0) / 16.0, 0.01), "{hand}");
}

#[test]
fn an_invisible_wearer_leaves_its_dyed_armour() {
    let dye = nbt!({"minecraft:dyed_color": 0x102030});
    let boots = nbt!({"id": "minecraft:leather_boots", "components": dye});
    let old_boots =
        nbt!({"id": "minecraft:leather_boots", "tag": {"display": {"color": 0x102030}}});
    for (kind, nbt) in [
        ("armor_stand", nbt!({"Invisible": 1_i8, "equipment": {"feet": boots}})),
        ("zombie", nbt!({"ActiveEffects": [{"Id": 14_i8}], "ArmorItems": [old_boots, {}, {}, {}]})),
    ] {
        let body = body(kind, nbt);
        assert_eq!((body.pieces.len(), body.pieces[0].coats[0].color), (1, [0x10, 0x20, 0x30]));
        assert!(top(&body) < 1.0 && body.head.is_some());
    }
}

#[test]
fn a_player_s_slots_are_found_in_the_inventory() {
    let [sword, cap] = ["iron_sword", "iron_helmet"].map(|id| Some(Value::from(id)));
    let player = nbt!({"SelectedItemSlot": 2, "Inventory": [
        {"Slot": 2_i8, "id": "iron_sword"},
        {"Slot": 103_i8, "id": "iron_helmet"},
        {"Slot": 100_i8, "id": "minecraft:air"},
    ]});
    let id = |slot| crate::nbt::value::at(equipped(&player, slot)?, &["id"]).cloned();
    assert_eq!(["mainhand", "head", "feet", "offhand"].map(id), [sword, cap, None, None]);
}

#[test]
fn variants_are_read_from_old_and_new_forms() {
    let cleric =
        nbt!({"VillagerData": {"profession": "minecraft:cleric", "type": "minecraft:snow"}});
    for (kind, nbt, texture) in [
        ("villager", cleric, "villager/type/snow"),
        ("villager", nbt!({"Profession": 1}), "villager/profession/librarian"),
        ("cat", nbt!({"CatType": 3}), "cat/cat_siamese"),
        ("cat", nbt!({"variant": "minecraft:calico"}), "cat/cat_calico"),
        ("cat", nbt!({"variant": "mod:lion"}), "cat/cat_tabby"),
        ("horse", nbt!({"Variant": 0x304}), "horse/horse_markings_whitedots"),
        ("rabbit", nbt!({"RabbitType": 99}), "rabbit/rabbit_caerbannog"),
        ("shulker", nbt!({"Color": 16_i8}), "shulker/shulker"),
        ("boat", nbt!({"Type": "birch"}), "boat/birch"),
    ] {
        assert!(textures(&body(kind, nbt)).contains(&texture), "{texture}");
    }
}

#[test]
fn only_what_shows_tells_costumes_apart() {
    let cow =
        |age, yaw: f32| costume("cow", nbt!({"Age": age, "Rotation": [yaw, 1_f32], "Color": age}));
    assert_eq!(cow(0, 10.0), cow(5, 200.0));
    assert_ne!(cow(0, 10.0), cow(-5, 10.0));
}

#[test]
fn a_pack_s_textures_choose_the_names_and_the_model() {
    let piglet = costume("pig", nbt!({"Age": -1, "variant": "minecraft:cold"}));
    let (old, _folder) = pack(&[("entity/pig/pig", [64, 32])]);
    let body = old.body(&piglet, &Log::new());
    assert_eq!((textures(&body), (top(&body) * 16.0).round()), (vec!["pig/pig"], 12.0));

    let (new, _folder) = pack(&[("entity/pig/pig_cold_baby", [32, 32])]);
    let body = new.body(&piglet, &Log::new());
    assert_eq!((textures(&body), (top(&body) * 16.0).round()), (vec!["pig/pig_cold_baby"], 10.0));
}

#[test]
fn a_uuid_picks_one_of_the_default_skins() {
    let (builtin, log) = (Assets::open(&[]).unwrap(), Log::new());
    let skin = |name: &str, is_slim| (format!("minecraft:entity/{name}").into(), is_slim);
    assert_eq!(builtin.default_skin(None, &log), skin("player/slim/steve", true));
    assert_eq!(builtin.default_skin(Some([0, 0, 0, -1]), &log), skin("player/wide/zuri", false));
    for hash in 0..18 {
        assert!(
            builtin.texture(&builtin.default_skin(Some([hash, 0, 0, 0]), &log).0, &log).is_some()
        );
    }
    let (old, _folder) = pack(&[("entity/alex", [64, 64])]);
    assert_eq!(old.default_skin(Some([0, 0, 0, -1]), &log), skin("alex", true));
}

#[test]
fn absurd_data_gives_a_sane_body() {
    let assets = Assets::open(&[]).unwrap();
    for junk in [nbt!(f32::NAN), nbt!(1e30), nbt!(i64::MIN), nbt!("{x} y=z"), nbt!([[]])] {
        let angles = Value::List(vec![junk.clone(); 3]);
        let nbt = nbt!({
            "Size": junk.clone(), "Variant": junk.clone(), "variant": junk.clone(),
            "Color": junk.clone(), "PuffState": junk.clone(), "VillagerData": junk.clone(),
            "equipment": junk, "Rotation": angles.clone(), "Pose": {"Head": angles},
        });
        for kind in KINDS.keys() {
            let body = assets.body(&costume(kind, nbt.clone()), &Log::new());
            assert!(!body.pieces.is_empty(), "{kind}");
            assert!(corners(&body).all(|corner| corner.length() < 100.0), "{kind}");
        }
    }
}
