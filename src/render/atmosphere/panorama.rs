//! A sky from a picture.
//!
//! Its light is split in two. What is much brighter than its mean, as a sun is, would speckle the picture if it were
//! found by chance, so it is aimed at. Bounced rays see only the rest.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3A};
use image::Rgb32FImage;

use crate::render::optics::{luminance, on_circle};

/// The light is averaged over at most so many cells, across and down.
const CELLS: UVec2 = UVec2::new(512, 256);

/// Light counts as bright from this many times the mean.
const BRIGHT: f32 = 3.0;

/// Beyond this, sums of light could overflow.
const MAX_RADIANCE: f32 = 1e7;

/// Equirectangular, in linear light. Its middle is the south, as in a panorama taken with a yaw of 0.
pub(crate) struct Panorama {
    image: Rgb32FImage,
    cells: UVec2,
    /// For each cell, its light up to the limit.
    soft: Vec<Vec3A>,
    /// The cells that have more.
    bright: Vec<BrightCell>,
}

struct BrightCell {
    cell: UVec2,
    /// What it has beyond the limit, with a luminance of 1.
    color: Vec3A,
    /// The irradiance from that, and from all the cells before.
    sum: f32,
}

impl Panorama {
    /// The picture must not be empty. Values that are no light count as black.
    pub fn new(mut image: Rgb32FImage) -> Self {
        image.iter_mut().for_each(|it| *it = if *it > 0.0 { it.min(MAX_RADIANCE) } else { 0.0 });
        let size = UVec2::from(image.dimensions());
        let cells = size.min(CELLS);
        let mut sums = vec![(Vec3A::ZERO, 0.0); cells.element_product() as usize];
        for (x, y, pixel) in image.enumerate_pixels() {
            let cell = UVec2::new(x, y).as_u64vec2() * cells.as_u64vec2() / size.as_u64vec2();
            let (sum, count) = &mut sums[(cell.y * u64::from(cells.x) + cell.x) as usize];
            (*sum, *count) = (*sum + Vec3A::from(pixel.0), *count + 1.0);
        }
        let mut soft: Vec<_> = sums.into_iter().map(|(sum, count)| sum / count).collect();

        let cell_at = |at: usize| UVec2::new(at as u32 % cells.x, at as u32 / cells.x);
        let solid_angle = |at: usize| {
            let [top, bottom] = heights(cell_at(at).y, cells.y);
            (top - bottom) * TAU / cells.x as f32
        };
        let total: f32 = soft.iter().enumerate().map(|(at, &it)| luminance(it) * solid_angle(at)).sum();
        let limit = BRIGHT * total / (4.0 * PI);
        let (mut bright, mut sum) = (Vec::new(), 0.0);
        for (at, light) in soft.iter_mut().enumerate().filter(|(_, it)| luminance(**it) > limit) {
            let color = *light / luminance(*light);
            sum += (luminance(*light) - limit) * solid_angle(at);
            bright.push(BrightCell { cell: cell_at(at), color, sum });
            *light = color * limit;
        }
        Self { image, cells, soft, bright }
    }

    /// All its light, as the camera sees it.
    pub(super) fn toward(&self, direction: Vec3A) -> Vec3A {
        let (width, height) = self.image.dimensions();
        let point = place_of(direction) * Vec2::new(width as f32, height as f32) - 0.5;
        let (corner, share) = (point.floor().as_ivec2(), point - point.floor());
        let pixel = |x: i32, y: i32| {
            let at = (x.rem_euclid(width as i32) as u32, y.clamp(0, height as i32 - 1) as u32);
            Vec3A::from(self.image[at].0)
        };
        let row = |y| pixel(corner.x, y).lerp(pixel(corner.x + 1, y), share.x);
        row(corner.y).lerp(row(corner.y + 1), share.y)
    }

    pub(super) fn soft_light(&self, direction: Vec3A) -> Vec3A {
        let cell = (place_of(direction) * self.cells.as_vec2()).as_uvec2().min(self.cells - 1);
        self.soft[(cell.y * self.cells.x + cell.x) as usize]
    }

    /// A direction in its bright part, and the irradiance that it stands for.
    pub(super) fn sample_bright(&self, random: Vec2) -> Option<(Vec3A, Vec3A)> {
        let total = self.bright.last()?.sum;
        let drawn = random.x * total;
        let index = self.bright.partition_point(|it| it.sum <= drawn).min(self.bright.len() - 1);
        let BrightCell { cell, color, sum } = self.bright[index];
        let before = index.checked_sub(1).map_or(0.0, |index| self.bright[index].sum);
        let across = ((drawn - before) / (sum - before).max(f32::MIN_POSITIVE)).min(1.0);
        let [top, bottom] = heights(cell.y, self.cells.y);
        let height = top + (bottom - top) * random.y;
        let level = on_circle((cell.x as f32 + across) / self.cells.x as f32)
            * (1.0 - height * height).max(0.0).sqrt();
        Some((Vec3A::new(-level.y, height, level.x), color * total))
    }
}

/// The y of the directions at the top and bottom of a row.
fn heights(row: u32, rows: u32) -> [f32; 2] {
    [row, row + 1].map(|edge| libm::cosf(edge as f32 / rows as f32 * PI))
}

/// From 0 to 1, across and down.
fn place_of(direction: Vec3A) -> Vec2 {
    let yaw = libm::atan2f(-direction.x, direction.z);
    Vec2::new(0.5 + yaw / TAU, libm::acosf(direction.y.clamp(-1.0, 1.0)) / PI)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_spot_is_aimed_at_and_no_light_is_lost() {
        let spot = |x, y| [if (x, y) == (48, 8) { 5000.0 } else { 1.0 }; 3].into();
        let panorama = Panorama::new(Rgb32FImage::from_fn(64, 32, spot));
        let (direction, irradiance) = panorama.sample_bright(Vec2::splat(0.5)).unwrap();
        // Three quarters across is the west.
        assert!(direction.abs_diff_eq(Vec3A::new(-0.74, 0.67, -0.04), 0.01), "{direction}");
        assert!(panorama.toward(direction).x > 4900.0);
        let [top, bottom] = heights(8, 32);
        let whole = irradiance.x / ((top - bottom) * TAU / 64.0) + panorama.soft_light(direction).x;
        assert!((whole - 5000.0).abs() < 1.0);
    }

    #[test]
    fn what_is_no_light_is_black() {
        let panorama = Panorama::new(Rgb32FImage::from_pixel(1, 1, [f32::NAN, -1.0, 0.5].into()));
        assert_eq!(panorama.toward(Vec3A::Y), Vec3A::new(0.0, 0.0, 0.5));
        assert!(panorama.sample_bright(Vec2::ZERO).is_none());
    }
}
