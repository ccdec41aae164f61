//! The part of the original that is redrawn, and its colours.

use glam::{DVec2, IVec2, UVec2, UVec4, Vec2, Vec4, Vec4Swizzles};
use image::RgbaImage;
use rayon::prelude::*;

use crate::context::Context;
use crate::error::Result;
use crate::picture::resize::Window;

/// A larger original is reduced, unless the result needs its pixels.
const MAX_PIXELS: f64 = 2048.0 * 2048.0;

/// sRGB times alpha, and alpha. Drawing programs blend edges in these values, not in light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Color(pub [u8; 4]);

pub(super) struct Sheet {
    pub size: IVec2,
    pub pixels: Vec<Color>,
    /// Where the first cell begins.
    origin: DVec2,
    /// A cell's width and height, in the sheet's pixels.
    pub cell: DVec2,
}

impl Color {
    pub fn of_rgba(rgba: [u8; 4]) -> Self {
        let [r, g, b, alpha] = rgba;
        let scaled = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        Self(if alpha == 255 { rgba } else { [scaled(r), scaled(g), scaled(b), alpha] })
    }

    pub fn to_rgba(self) -> [u8; 4] {
        let [r, g, b, alpha] = self.0.map(u32::from);
        let plain = |channel: u32| ((channel * 255 + alpha / 2) / alpha.max(1)).min(255) as u8;
        [plain(r), plain(g), plain(b), alpha as u8]
    }

    pub fn mean(colors: impl Iterator<Item = Self>) -> Self {
        let add = |(sum, count): (UVec4, u32), color: Self| {
            (sum + UVec4::from(color.0.map(u32::from)), count + 1)
        };
        let (sum, count) = colors.fold((UVec4::ZERO, 0), add);
        Self(((sum + count / 2) / count.max(1)).to_array().map(|channel| channel as u8))
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        let [own, other] = [self, other].map(|color| Vec4::from(color.0.map(f32::from)));
        Self((own.lerp(other, share) + 0.5).to_array().map(|channel| channel as u8))
    }

    /// The greatest difference in any channel.
    #[inline]
    pub fn gap(self, other: Self) -> u8 {
        let gap = |channel: usize| self.0[channel].abs_diff(other.0[channel]);
        gap(0).max(gap(1)).max(gap(2).max(gap(3)))
    }

    /// Luma, two chromas and alpha. Chroma counts for little, since JPEG smears it across edges.
    #[inline]
    pub fn point(self) -> Vec4 {
        const CHROMA_WEIGHT: f32 = 0.35;
        let color = Vec4::from(self.0.map(f32::from));
        // The weights of ITU-R BT.601, as in JPEG.
        let luma = 0.299 * color.x + 0.587 * color.y + 0.114 * color.z;
        let chroma = (color.zx() - luma) * CHROMA_WEIGHT;
        Vec4::new(luma, chroma.x, chroma.y, color.w)
    }
}

/// How far along the way from `from` to `to` a colour lies, from 0 to 1, and how far off it.
pub(super) fn locate(color: Vec4, from: Vec4, to: Vec4) -> (f32, f32) {
    let way = to - from;
    let along = ((color - from).dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
    (along, color.distance(from + way * along))
}

impl Sheet {
    pub fn new(original: &RgbaImage, window: Window, cells: UVec2, cx: &Context) -> Result<Self> {
        let whole = UVec2::from(original.dimensions());
        let first = window.corner.as_uvec2().min(whole - 1);
        let end = (window.corner + window.extent).ceil().as_uvec2().clamp(first + 1, whole);
        let most = MAX_PIXELS.max(4.0 * cells.as_dvec2().element_product());
        let factor = (window.extent.element_product() / most).sqrt().ceil().max(1.0) as u32;
        let size = (end - first + factor - 1) / factor;

        let mut pixels = vec![Color::default(); size.x as usize * size.y as usize];
        pixels.par_chunks_mut(size.x as usize).enumerate().try_for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let from = first + UVec2::new(x as u32, y as u32) * factor;
                let to = (from + factor).min(end);
                let color = |x, y| Color::of_rgba(original[(x, y)].0);
                let block = (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| color(x, y)));
                *pixel = if factor == 1 { color(from.x, from.y) } else { Color::mean(block) };
            }
            cx.check_cancelled()
        })?;
        Ok(Self {
            size: size.as_ivec2(),
            pixels,
            origin: (window.corner - first.as_dvec2()) / f64::from(factor),
            cell: window.extent / cells.as_dvec2() / f64::from(factor),
        })
    }

    pub fn width(&self) -> usize {
        self.size.x as usize
    }

    pub fn holds(&self, at: IVec2) -> bool {
        at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all()
    }

    pub fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.width() + at.x as usize
    }

    pub fn at(&self, at: IVec2) -> Color {
        self.pixels[self.index(at)]
    }

    pub fn middle_of(&self, cell: IVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.cell
    }

    /// How much of a cell has `ink`, where the rest has `ground`.
    pub fn coverage(&self, cell: IVec2, ground: Color, ink: Color) -> f32 {
        let steps = self.cell.max_element().ceil().clamp(2.0, 16.0) as i32;
        let corner = self.middle_of(cell) - self.cell / 2.0;
        let place = |at: i32| {
            corner
                + (IVec2::new(at % steps, at / steps).as_dvec2() + 0.5) * self.cell
                    / f64::from(steps)
        };
        let mean = Color::mean((0..steps * steps).map(|at| self.at(self.pixel_at(place(at)))));
        locate(mean.point(), ground.point(), ink.point()).0
    }

    /// The pixel that holds a place, or the nearest.
    pub fn pixel_at(&self, place: DVec2) -> IVec2 {
        place.as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    /// The [`Color::point`] between pixels, which lets an enlarged edge run smoothly.
    pub fn interpolated(&self, place: DVec2) -> Vec4 {
        let corner = (place - 0.5).floor();
        let Vec2 { x: across, y: down } = (place - 0.5 - corner).as_vec2();
        let point = |x, y| self.at(self.pixel_at(corner + DVec2::new(x, y))).point();
        let row = |y| point(0.0, y).lerp(point(1.0, y), across);
        row(0.0).lerp(row(1.0), down)
    }
}
