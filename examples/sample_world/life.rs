//! The cottage's animals and its farmer, a sign, a banner, and a map of the valley on the wall.

use std::path::Path;

use blockcam::{Context, Look, PictureSettings, Pose, Projection, Session};
use fastnbt::{ByteArray, nbt};

use crate::land::{self, WATER_Y, YARD_Y};
use crate::support::world::{World, write_nbt};

pub fn settle(world: &mut World) {
    for (kind, [x, z], yaw, traits) in [
        ("sheep", [0.8, 12.4], 60.0, nbt!({"Color": 0_i8})),
        ("sheep", [-1.6, 13.2], 110.0, nbt!({"Color": 0_i8, "Age": -12000})),
        ("cow", [9.5, 13.4], 50.0, nbt!({})),
        ("pig", [14.8, 10.6], 20.0, nbt!({})),
        ("chicken", [2.6, 8.4], -30.0, nbt!({})),
        (
            "villager",
            [5.3, 6.6],
            35.0,
            nbt!({"VillagerData": {"profession": "farmer", "type": "plains", "level": 2}}),
        ),
    ] {
        let y = land::height(f64::floor(x) as i32, f64::floor(z) as i32) + 1;
        world.set([f64::floor(x) as i32, y, f64::floor(z) as i32], "air");
        world.summon(kind, [x, y.into(), z], yaw, traits);
    }
    world.summon("boat", [-9.2, f64::from(WATER_Y) + 0.52, 6.1], 100.0, nbt!({"Type": "spruce"}));

    let sign = [-2, land::height(-2, 6) + 1, 6];
    let lines = ["", "Pond", "Cottage", ""].map(|line| format!("{line:?}"));
    world.set(sign, "birch_sign[rotation=1]");
    world.attach(
        sign,
        "sign",
        nbt!({"front_text": {"messages": lines.to_vec(), "color": "black"}}),
    );

    let banner = [1, YARD_Y + 4, 3];
    let layer = |pattern, color| nbt!({"pattern": pattern, "color": color});
    let patterns = vec![
        layer("triangles_bottom", "blue"),
        layer("circle", "yellow"),
        layer("border", "green"),
    ];
    world.set(banner, "light_blue_wall_banner[facing=south]");
    world.attach(banner, "banner", nbt!({"patterns": patterns}));

    let map =
        nbt!({"id": "minecraft:filled_map", "count": 1, "components": {"minecraft:map_id": 0}});
    let y = YARD_Y + 3;
    let frame = nbt!({"TileX": -1, "TileY": y, "TileZ": 3, "Facing": 3_i8, "Item": map});
    world.summon("item_frame", [-0.5, f64::from(y) + 0.5, 3.03125], 0.0, frame);
}

/// The map in the frame is a picture from above, of the save as it was just written.
pub fn draw_map(world: &World, folder: &Path) -> blockcam::Result<()> {
    let mut settings = PictureSettings::default();
    settings.set_pose(Pose::new([0.0, 160.0, 0.0], 180.0, 90.0));
    settings.look = Some(Look::Game);
    settings.projection = Some(Projection::Orthographic);
    settings.fov = Some(64.0);
    settings.maps = Some([1, 1]);
    settings.colors = Some(blockcam::Colors::Map);
    settings.assets = vec!["builtin".into()];
    settings.hide = vec!["@e".to_owned()];
    let photo = Session::new().photograph(folder, &settings, &Context::new())?;
    let colors = photo.map_pixels().unwrap_or_default().iter().map(|&pixel| pixel as i8).collect();
    let data = nbt!({
        "colors": ByteArray::new(colors), "dimension": "minecraft:overworld", "locked": 1_i8, "scale": 0_i8,
        "trackingPosition": 0_i8, "xCenter": 0, "zCenter": 0,
    });
    write_nbt(
        &folder.join("data/map_0.dat"),
        &nbt!({"DataVersion": world.data_version, "data": data}),
    );
    write_nbt(
        &folder.join("data/idcounts.dat"),
        &nbt!({"DataVersion": world.data_version, "data": {"map": 0}}),
    );
    Ok(())
}
