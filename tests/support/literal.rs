//! The classic camera without textures, sample by literal sample, in `f64`. It is the tests' second
//! opinion and the benchmarks' baseline.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};

use super::world::World;

const SKY: u8 = 4 * 17 + 2;
const STONE: u8 = 11;

/// A box of a world, as each block's map colour; 0 where rays pass.
pub struct Literal {
    low: IVec3,
    size: IVec3,
    colors: Vec<u8>,
}

fn color_of(state: &str) -> u8 {
    let name = state.split('[').next().unwrap_or(state);
    let mut rows = include_str!("../../palettes/blocks.tsv")
        .lines()
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let Some(row) = rows.find(|row| row[0] == name) else { return STONE };
    let color = match row[1].split([' ', '=', ':']).collect::<Vec<_>>()[..] {
        _ if row[2] == "pass" => "0",
        [_, key, values, special]
            if values.split('|').any(|value| state.contains(&format!("{key}={value}"))) =>
        {
            special
        }
        ref cell => cell[0],
    };
    color.parse().unwrap()
}

impl Literal {
    /// Both corners are included.
    pub fn new(world: &World, low: [i32; 3], high: [i32; 3]) -> Self {
        let (low, size) = (IVec3::from(low), IVec3::from(high) - IVec3::from(low) + 1);
        let mut known = BTreeMap::new();
        let colors = (0..size.element_product()).map(|at| {
            let state = world.get(
                (low + IVec3::new(at % size.x, at / size.x / size.z, at / size.x % size.z)).into(),
            );
            *known.entry(state).or_insert_with(|| color_of(state))
        });
        Self { low, size, colors: colors.collect() }
    }

    /// Map pixels, row by row, from the feet, yaw and pitch.
    pub fn picture(
        &self,
        [x, y, z, yaw, pitch]: [f64; 5],
        [width, height]: [u32; 2],
        fov: f64,
    ) -> Vec<u8> {
        let (yaw, pitch) = (yaw.to_radians(), pitch.to_radians());
        let forward = DVec3::new(-yaw.sin() * pitch.cos(), -pitch.sin(), yaw.cos() * pitch.cos());
        let left = DVec3::new(yaw.cos(), 0.0, yaw.sin());
        let spacing = 20.0 * (fov.to_radians() / 2.0).tan() / f64::from(height);
        let pixel = |at: u32| {
            let [across, up] = [(width, at % width), (height, at / width)]
                .map(|(side, n)| (f64::from(side) / 2.0 - f64::from(n)) * spacing);
            self.cast(
                DVec3::new(x, y + 1.8, z),
                (forward * 10.0 + left * across + forward.cross(left) * up).normalize(),
            )
        };
        (0..width * height).map(pixel).collect()
    }

    fn cast(&self, eye: DVec3, direction: DVec3) -> u8 {
        let coarse = (0..800)
            .find(|&step| self.color(eye + direction * (0.2 * f64::from(step))) != 0)
            .unwrap_or(800);
        let point =
            |fine: i32| eye + direction * (0.2 * f64::from(coarse - 1) + 0.02 * f64::from(fine));
        let Some(fine) = (0..11).find(|&fine| self.color(point(fine)) != 0) else { return SKY };
        let is_face = |&axis: &usize| {
            let mut moved = point(fine);
            moved[axis] = point(fine - 1)[axis];
            self.color(moved) == 0
        };
        4 * self.color(point(fine)) + [0, 2, 1][[2, 1, 0].into_iter().find(is_face).unwrap_or(1)]
    }

    fn color(&self, point: DVec3) -> u8 {
        let offset = point - self.low.as_dvec3();
        if offset.min_element() < 0.0 || offset.cmpge(self.size.as_dvec3()).any() {
            return 0;
        }
        let at = offset.as_ivec3();
        self.colors[((at.y * self.size.z + at.z) * self.size.x + at.x) as usize]
    }
}
