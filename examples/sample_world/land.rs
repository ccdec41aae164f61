//! The ground: a level yard, a pond, a knoll to stand on, and hills that hide the world's edge.

use crate::support::world::World;

/// The world runs from `-RADIUS` to `RADIUS - 1` each way.
pub const RADIUS: i32 = 96;
pub const YARD_Y: i32 = 64;
pub const WATER_Y: i32 = 63;
pub const LOOKOUT: [i32; 2] = [-10, 15];
const FLOOR_Y: i32 = 48;

/// A number from 0 to 1 that depends on the arguments alone.
pub fn chance(x: i32, z: i32, salt: u64) -> f64 {
    let seed = (x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ (z as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    fastrand::Rng::with_seed(seed ^ salt << 20).f64()
}

/// Smooth noise from -1 to 1, with bumps about `scale` blocks apart.
pub fn noise(x: i32, z: i32, scale: i32, salt: u64) -> f64 {
    let corner =
        |dx, dz| 2.0 * chance(x.div_euclid(scale) + dx, z.div_euclid(scale) + dz, salt) - 1.0;
    let [u, v] = [x, z].map(|n| ease(f64::from(n.rem_euclid(scale)) / f64::from(scale)));
    mix(mix(corner(0, 0), corner(1, 0), u), mix(corner(0, 1), corner(1, 1), u), v)
}

pub fn distance(x: i32, z: i32, [to_x, to_z]: [i32; 2]) -> f64 {
    f64::from((x - to_x).pow(2) + (z - to_z).pow(2)).sqrt()
}

fn ease(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn mix(a: f64, b: f64, t: f64) -> f64 {
    a + (b - a) * t
}

/// Below 1 in the pond, and growing away from it.
pub fn pond(x: i32, z: i32) -> f64 {
    (distance(x, z, [-10, 6]) / 4.2)
        .min(distance(x, z, [-5, 9]) / 3.6)
        .min(distance(x, z, [-16, 1]) / 6.0)
        + 0.12 * noise(x, z, 4, 1)
}

/// The y of the top block of ground.
pub fn height(x: i32, z: i32) -> i32 {
    let bump = |center, radius: f64| ease(1.0 - distance(x, z, center) / radius);
    let from_yard = distance(x, z, [-2, 4]);
    let hills = ease((from_yard - 17.0) / 55.0)
        * (12.0 + 8.0 * noise(x, z, 30, 2) + 3.0 * noise(x, z, 11, 3));
    let peaks = (30.0 * bump([12, -68], 44.0) + 20.0 * bump([68, -28], 36.0))
        * (1.0 + 0.2 * noise(x, z, 7, 4));
    let knoll = 6.5 * bump([LOOKOUT[0] - 2, LOOKOUT[1] + 3], 9.0);
    let land = f64::from(YARD_Y) + 0.3 + hills + peaks + knoll;
    mix(f64::from(WATER_Y) - 3.0, land, ease((pond(x, z) - 0.35) / 0.95)).floor() as i32
}

pub fn columns() -> impl Iterator<Item = (i32, i32)> {
    (-RADIUS..RADIUS).flat_map(|x| (-RADIUS..RADIUS).map(move |z| (x, z)))
}

pub fn shape(world: &mut World) {
    for (x, z) in columns() {
        let y = height(x, z);
        let (top, under) = cover(x, y, z);
        world.fill([x, FLOOR_Y, z], [x, y - 3, z], "stone");
        world.fill([x, y - 2, z], [x, y - 1, z], under);
        world.set([x, y, z], top);
        world.fill([x, y + 1, z], [x, WATER_Y, z], "water[level=0]");
    }
}

/// The top block and the two beneath it.
fn cover(x: i32, y: i32, z: i32) -> (&'static str, &'static str) {
    let altitude = f64::from(y) + 4.0 * noise(x, z, 5, 5);
    match y {
        _ if altitude > 97.0 => ("snow_block", "stone"),
        _ if altitude > 87.0 && chance(x, z, 6) < 0.25 => ("andesite", "stone"),
        _ if altitude > 87.0 => ("stone", "stone"),
        ..WATER_Y if noise(x, z, 3, 7) > 0.3 => ("gravel", "dirt"),
        ..WATER_Y => ("sand", "sand"),
        WATER_Y if noise(x, z, 5, 8) > -0.3 => ("sand", "sand"),
        // A slope of grass blocks shows mostly their brown sides.
        _ if distance(x, z, [-2, 4]) + 6.0 * noise(x, z, 4, 9) > 30.0 => {
            ("moss_block", "moss_block")
        }
        _ => ("grass_block[snowy=false]", "dirt"),
    }
}
