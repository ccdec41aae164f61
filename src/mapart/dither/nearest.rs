//! The nearest palette colour, by trying all of them eight at a time.
//!
//! Only `|colour|² - 2 colour·point` depends on the colour. That is worked out times 256, with the
//! map pixel in the low byte, so one minimum finds both the distance and the answer. It is all whole
//! numbers, so every instruction set gives the same pixel.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

use super::palette::{Candidate, Classes, Palette};
use super::space::{POINT_RANGE, Point, Space};
use crate::map_color::{BaseColor, PIXEL_RGB};

/// More than any squared distance that matters, and too little to overflow.
const MAX_PRICE: i32 = 2_000_000;

/// A search's result. Of two for one point, the lesser is nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found(i32);

impl Found {
    /// Further than any colour, and transparent.
    pub const NOTHING: Self = Self(i32::MAX & !0xff);

    pub fn pixel(self) -> u8 {
        self.0 as u8
    }

    /// The squared distance with its price, less a constant of the point.
    pub fn cost(self) -> i64 {
        (self.0 >> 8).into()
    }
}

#[derive(Clone)]
#[repr(align(32))]
struct Group {
    xy: [[i16; 2]; 8],
    z: [[i16; 2]; 8],
    constant: [i32; 8],
    class: Classes,
}

#[derive(Clone)]
pub(super) struct Search(Vec<Group>);

impl Search {
    pub fn new(palette: &Palette, space: Space) -> Self {
        Self(palette.groups::<8>().map(|entries| Group::new(entries, space)).collect())
    }

    /// Takes out every shade of a colour.
    pub fn remove(&mut self, base: BaseColor) {
        for group in &mut self.0 {
            let is_base = |&constant: &i32| BaseColor::of_pixel(constant as u8) == base;
            while let Some(lane) = group.constant.iter().position(is_base) {
                (group.xy[lane], group.z[lane]) = ([0; 2], [0; 2]);
                group.constant[lane] = Found::NOTHING.0;
            }
        }
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&self, simd: S, point: Point, allowed: Classes) -> Found {
        let scaled = point * 16;
        let xy: i16x16<S> = i32x8::splat(simd, scaled.y << 16 | scaled.x & 0xffff).bitcast();
        let z = i16x16::splat(simd, scaled.z as i16);
        let mut least = i32x8::splat(simd, Found::NOTHING.0);
        for group in &self.0 {
            if allowed == Classes::ALL || allowed.meets(group.class) {
                let xy = i16x16::from_slice(simd, group.xy.as_flattened()).pairwise_dot_product(xy);
                let z = i16x16::from_slice(simd, group.z.as_flattened()).pairwise_dot_product(z);
                least = least.min(xy + z + i32x8::from_slice(simd, &group.constant));
            }
        }
        Found(least.reduce_min())
    }
}

/// Remembers the answer for the middle of each small cube of [`Space::Root`].
pub(super) struct Memo(Vec<u8>);

impl Memo {
    const CUBE: i32 = 16;
    const CUBES: i32 = 2 * POINT_RANGE / Self::CUBE + 1;
    const UNKNOWN: u8 = 0;
    /// A cube that holds a palette colour is always searched, so that the colour finds itself.
    const CROWDED: u8 = 1;

    pub fn new(palette: &Palette) -> Self {
        let mut answers = vec![Self::UNKNOWN; Self::CUBES.pow(3) as usize];
        for entry in &palette.0 {
            let point = Space::Root.point(PIXEL_RGB[usize::from(entry.pixel)]);
            answers[Self::index(Self::cube(point))] = Self::CROWDED;
        }
        Self(answers)
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&mut self, simd: S, search: &Search, point: Point) -> u8 {
        let cube = Self::cube(point);
        let answer = &mut self.0[Self::index(cube)];
        match *answer {
            Self::CROWDED => search.nearest(simd, point, Classes::ALL).pixel(),
            Self::UNKNOWN => {
                let middle = cube * Self::CUBE + Self::CUBE / 2 - POINT_RANGE;
                *answer = search.nearest(simd, middle, Classes::ALL).pixel();
                *answer
            }
            known => known,
        }
    }

    #[inline(always)]
    fn cube(point: Point) -> Point {
        (point + POINT_RANGE) >> Self::CUBE.ilog2()
    }

    #[inline(always)]
    fn index(cube: Point) -> usize {
        cube.dot(Point::new(Self::CUBES * Self::CUBES, Self::CUBES, 1)) as usize
    }
}

impl Group {
    fn new(entries: &[Candidate], space: Space) -> Self {
        let mut group = Self {
            xy: [[0; 2]; 8],
            z: [[0; 2]; 8],
            constant: [Found::NOTHING.0; 8],
            class: Classes::of(entries[0].class),
        };
        for (lane, entry) in entries.iter().enumerate() {
            let point = space.point(PIXEL_RGB[usize::from(entry.pixel)]);
            let [x, y, z] = (point * -32).as_i16vec3().to_array();
            (group.xy[lane], group.z[lane]) = ([x, y], [z, 0]);
            group.constant[lane] =
                (point.length_squared() + entry.price.min(MAX_PRICE)) << 8 | i32::from(entry.pixel);
        }
        group
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::map_color::Shade;
    use crate::mapart::dither::tests::how;
    use crate::mapart::dither::{Dither, space};

    #[test]
    fn vectors_agree_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut palette = Palette::of_files(&how(Dither::None));
        for entry in palette.0.iter_mut().step_by(3) {
            entry.price = random.i32(0..=MAX_PRICE) >> random.u32(0..12);
        }
        let mut search = Search::new(&palette, Space::Root);
        search.remove(BaseColor::STONE);
        for round in 0..2000 {
            let light = [(); 3].map(|()| random.f32() * 2.0).into();
            let point = dispatch!(Level::new(), simd => space::root(simd, light));
            let allowed = [Classes::ALL, Classes::ALL.with_shade(Shade::Dark)][round % 2];
            let cost = |entry: &&Candidate| {
                let color = Space::Root.point(PIXEL_RGB[usize::from(entry.pixel)]);
                (color.distance_squared(point) + entry.price, entry.pixel)
            };
            let candidates = palette.0.iter().filter(|entry| {
                allowed.meets(Classes::of(entry.class))
                    && BaseColor::of_pixel(entry.pixel) != BaseColor::STONE
            });
            let expected = candidates.min_by_key(cost).unwrap().pixel;
            for level in [Level::new(), Level::baseline()] {
                let found = dispatch!(level, simd => search.nearest(simd, point, allowed));
                assert_eq!(found.pixel(), expected);
            }
        }
    }
}
