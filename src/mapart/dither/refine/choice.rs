//! The cheapest colour for one pixel.
//!
//! The blurred picture can gain only so much, and a colour pays for its distance from the original. So only
//! those within some radius can win, and whole groups beyond it are never tried.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::error::Form;
use crate::mapart::dither::lanes::{self, Channels, Floats, LANES};
use crate::mapart::dither::palette::{Candidate, Palette, light_of};
use crate::mapart::dither::space;

/// A palette, in groups of colours that look alike.
pub(super) struct Colors {
    groups: Vec<Group>,
    /// The lowest and highest corner of the box around each group's looks.
    boxes: Vec<[Channels; 2]>,
    /// The light and the look of each map pixel.
    of_pixels: [[Vec3; 2]; 256],
}

struct Group {
    entries: [Candidate; LANES],
    lights: Channels,
    looks: Channels,
}

impl Colors {
    pub fn new(palette: &Palette) -> Self {
        let of_pixels: [_; 256] = std::array::from_fn(|pixel| {
            let light = light_of(pixel as u8);
            [light, space::uniform(light)]
        });
        let look = |entry: &Candidate| of_pixels[usize::from(entry.pixel)][1];
        let mut entries = palette.0.clone();
        cluster(&mut entries, &look);
        let group = |entries: &[Candidate]| Group {
            entries: std::array::from_fn(|lane| entries[lane.min(entries.len() - 1)]),
            lights: lanes::channels(entries, |entry| light_of(entry.pixel)),
            looks: lanes::channels(entries, look),
        };
        let groups: Vec<_> = entries.chunks(LANES).map(group).collect();
        let boxes = |groups: &[Group]| {
            [0, 1].map(|end| lanes::channels(groups, |group| bounds(&group.entries, &look)[end]))
        };
        Self { boxes: groups.chunks(LANES).map(boxes).collect(), groups, of_pixels }
    }

    #[inline(always)]
    pub fn light_of(&self, pixel: u8) -> Vec3 {
        self.of_pixels[usize::from(pixel)][0]
    }
}

/// Halves them along their longest side, again and again, until each run of [`LANES`] lies close together.
fn cluster(entries: &mut [Candidate], look: &impl Fn(&Candidate) -> Vec3) {
    if entries.len() > LANES {
        let [low, high] = bounds(entries, look);
        let axis = (high - low).max_position();
        entries.sort_by(|a, b| look(a)[axis].total_cmp(&look(b)[axis]));
        let (first, second) = entries.split_at_mut(entries.len().div_ceil(LANES) / 2 * LANES);
        cluster(first, look);
        cluster(second, look);
    }
}

fn bounds(entries: &[Candidate], look: &impl Fn(&Candidate) -> Vec3) -> [Vec3; 2] {
    let grow = |[low, high]: [Vec3; 2], look| [low.min(look), high.max(look)];
    entries.iter().map(look).fold([Vec3::MAX, Vec3::MIN], grow)
}

/// What it costs to change one pixel, as a quadratic in the change of its light.
pub(super) struct Choice {
    pub current: u8,
    pub curvature: Form<f32>,
    pub slope: Vec3,
    /// How the original pixel looks.
    pub original: Vec3,
    pub grain_cost: f32,
}

impl Choice {
    /// It is the current pixel if nothing is allowed.
    #[inline(always)]
    pub fn cheapest<S: Simd>(
        &self,
        simd: S,
        colors: &Colors,
        may_stay: bool,
        is_allowed: impl Fn(&Candidate) -> bool,
    ) -> u8 {
        let [light, look] = colors.of_pixels[usize::from(self.current)];
        let staying = look.distance_squared(self.original) * self.grain_cost;
        let mut least = if may_stay { staying } else { f32::INFINITY };
        let mut cheapest = self.current;
        let squared_radius = (least + self.greatest_gain()) / self.grain_cost;
        let mut near = 0;
        for (eighth, [low, high]) in colors.boxes.iter().enumerate() {
            let low = lanes::offsets(simd, low, self.original);
            let high = lanes::offsets(simd, high, self.original);
            let mut gaps = low;
            for axis in 0..3 {
                gaps[axis] = low[axis].max(-high[axis]).max(0.0);
            }
            let is_beyond = lanes::dot(gaps, gaps).simd_gt(squared_radius);
            near |= (!is_beyond).to_bitmask() << (eighth * LANES);
        }
        for group in lanes::set_in(near).map_while(|at| colors.groups.get(at)) {
            let costs = self.costs(simd, group, light);
            for lane in lanes::set_in(costs.simd_lt(least).to_bitmask()) {
                let entry = &group.entries[lane % LANES];
                if costs[lane % LANES] < least && is_allowed(entry) {
                    (least, cheapest) = (costs[lane % LANES], entry.pixel);
                }
            }
        }
        cheapest
    }

    /// What the blurred picture would gain, if the pixel could take any light.
    #[inline(always)]
    fn greatest_gain(&self) -> f32 {
        // Completing the square, one channel after another.
        let ([rr, gg, bb, rg, rb, gb], Vec3 { x: r, y: g, z: b }) = (self.curvature, self.slope);
        let per_red = 1.0 / rr;
        let [green_in_red, blue_in_red] = [rg * per_red, rb * per_red];
        let [gg, gb, bb] = [gg - rg * green_in_red, gb - rb * green_in_red, bb - rb * blue_in_red];
        let g = g - r * green_in_red;
        let per_green = 1.0 / gg;
        let b = b - r * blue_in_red - g * (gb * per_green);
        (r * r * per_red + g * g * per_green + b * b / (bb - gb * (gb * per_green))) / 4.0
    }

    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, group: &Group, current: Vec3) -> Floats<S> {
        let [r, g, b] = lanes::offsets(simd, &group.lights, current);
        let [rr, gg, bb, rg, rb, gb] = self.curvature;
        let blurred = r * (r * rr + g * (2.0 * rg) + b * (2.0 * rb) + self.slope.x)
            + g * (g * gg + b * (2.0 * gb) + self.slope.y)
            + b * (b * bb + self.slope.z);
        let stray = lanes::offsets(simd, &group.looks, self.original);
        blurred + lanes::dot(stray, stray) * self.grain_cost
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::mapart::dither::Dither;
    use crate::mapart::dither::tests::how;

    #[test]
    fn no_group_that_is_left_out_has_a_cheaper_colour() {
        let mut random = fastrand::Rng::with_seed(1);
        let colors = Colors::new(&Palette::of_files(&how(Dither::Best)));
        for _ in 0..2000 {
            let current = random.u8(4..200);
            let [light, look] = colors.of_pixels[usize::from(current)];
            let mut vector = |size: f32| (Vec3::from([(); 3].map(|()| random.f32())) - 0.5) * size;
            let [r, g, b] = Vec3::AXES.map(|axis| axis * 30.0 + vector(30.0));
            let choice = Choice {
                current,
                curvature: [r.dot(r), g.dot(g), b.dot(b), r.dot(g), r.dot(b), g.dot(b)],
                slope: vector(300.0),
                original: look + vector(20.0),
                grain_cost: 0.08,
            };
            dispatch!(Level::new(), simd => {
                let cheapest = choice.cheapest(simd, &colors, true, |_| true);
                let costs = colors.groups.iter().flat_map(|group| {
                    choice.costs(simd, group, light).to_array().into_iter().zip(group.entries)
                });
                assert_eq!(costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1.pixel, cheapest);
            });
        }
    }
}
