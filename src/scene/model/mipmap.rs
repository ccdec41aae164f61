//! A texture with its smaller versions, for faces whose texels are finer than the pixels.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{U8Vec4, UVec2, Vec2, Vec4};
use image::RgbaImage;

use crate::map_color::{FIRST_OPAQUE_PIXEL, MAP_SIZE, MapImage, rgba_of_pixels};
use crate::pack::Frames;

/// A cut-out texture that covers more than this share, as leaves do, stays cut out from afar.
/// Sparser ones fade instead, or grass and window frames would flicker and vanish. Tuned by eye.
const DENSE: f32 = 0.55;

/// A hole that closes with distance is this bright, as it mostly showed the shade within a tree.
/// Tuned by eye.
const HOLE: f32 = 0.55;

/// A map's coarsest level is 8 x 8. The sum of one of its texels' 256 pixels just fits in 16 bits.
const MAP_LEVELS: [fn(&MapImage) -> MipLevel; 5] =
    [map_level::<1>, map_level::<2>, map_level::<4>, map_level::<8>, map_level::<16>];

/// The share of its contrast that each level of still water keeps; the further ones keep none. Its ripples
/// are the same on every block, and from afar they would line up as a grid. Tuned by eye.
const RIPPLES: [f32; 4] = [1.0, 0.55, 0.25, 0.08];

/// Each frame with the tick at which it ends. It is loaded when a film first asks.
type Reel = LazyLock<Vec<(u32, MipMap)>, Box<dyn FnOnce() -> Vec<(u32, MipMap)> + Send>>;

pub(crate) struct MipMap {
    texels: Texels,
    /// Of the whole texture.
    coverage: Coverage,
    /// Whether it fades as [`RIPPLES`] says.
    is_calm: bool,
    reel: Option<Reel>,
    /// Unless it is generated.
    id: Option<Box<str>>,
}

enum Texels {
    Image(Arc<RgbaImage>, OnceLock<Vec<MipLevel>>),
    /// A hall may hold thousands of maps, so each stays a byte to a pixel and makes only the levels that
    /// are looked at.
    Map(MapImage, Box<[OnceLock<MipLevel>; MAP_LEVELS.len()]>),
}

/// How much some texels hide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Clear,
    /// Each texel is clear or opaque.
    CutOut,
    Translucent,
    Opaque,
}

impl Coverage {
    fn of(alphas: impl Iterator<Item = u8>) -> Self {
        let seen = alphas.fold([false; 3], |[clear, partial, opaque], alpha| {
            [clear | (alpha == 0), partial | !matches!(alpha, 0 | 255), opaque | (alpha == 255)]
        });
        match seen {
            [_, true, _] => Self::Translucent,
            [true, _, true] => Self::CutOut,
            [true, ..] => Self::Clear,
            _ => Self::Opaque,
        }
    }
}

/// The texture at one sharpness.
pub(crate) struct MipLevel {
    pub width: u32,
    pub height: u32,
    /// Row by row, with red in the low byte and alpha in the high one.
    pub texels: Box<[u32]>,
    /// Whether some texel is neither opaque nor absent.
    pub is_translucent: bool,
}

impl MipMap {
    pub fn new(image: Arc<RgbaImage>) -> Self {
        let coverage = Coverage::of(image.pixels().map(|texel| texel[3]));
        let texels = Texels::Image(image, OnceLock::new());
        Self { texels, coverage, is_calm: false, reel: None, id: None }
    }

    pub(super) fn named(self, id: &str) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    pub(super) fn calm(self) -> Self {
        Self { is_calm: true, ..self }
    }

    /// `load` gives its frames, if it has any.
    pub(super) fn moving(self, load: impl FnOnce() -> Option<Frames> + Send + 'static) -> Self {
        let is_calm = self.is_calm;
        let reel = move || {
            let ends = load().into_iter().flatten().scan(0, |end, (ticks, frame)| {
                *end += ticks;
                Some((*end, Self { is_calm, ..Self::new(frame) }))
            });
            ends.collect()
        };
        Self { reel: Some(LazyLock::new(Box::new(reel))), ..self }
    }

    /// The frame that shows so many ticks into a film.
    #[inline]
    pub fn at(&self, tick: u32) -> &Self {
        if tick == 0 { self } else { self.later(tick).unwrap_or(self) }
    }

    fn later(&self, tick: u32) -> Option<&Self> {
        let frames: &[_] = self.reel.as_ref()?;
        let tick = tick % frames.last()?.0;
        Some(&frames[frames.partition_point(|&(end, _)| end <= tick)].1)
    }

    /// Of one map.
    pub fn of_map(map: MapImage) -> Self {
        let (least, most) =
            map.pixels.iter().fold((u8::MAX, 0), |(a, b), &it| (a.min(it), b.max(it)));
        let alphas = [least, most].map(|pixel| if pixel < FIRST_OPAQUE_PIXEL { 0 } else { 255 });
        Self {
            coverage: Coverage::of(alphas.into_iter()),
            texels: Texels::Map(map, Default::default()),
            is_calm: false,
            reel: None,
            id: None,
        }
    }

    /// A map has none.
    pub fn image(&self) -> Option<&RgbaImage> {
        if let Texels::Image(image, _) = &self.texels { Some(image) } else { None }
    }

    pub fn size(&self) -> Vec2 {
        UVec2::from(self.image().map_or((MAP_SIZE, MAP_SIZE), RgbaImage::dimensions)).as_vec2()
    }

    /// Whether the rectangle between two texture points has only opaque texels.
    pub fn is_opaque_between(&self, a: Vec2, b: Vec2) -> bool {
        self.coverage_between(a, b) == Coverage::Opaque
    }

    pub(super) fn coverage_between(&self, a: Vec2, b: Vec2) -> Coverage {
        let is_inside = a.min(b).min_element() >= -0.001 && a.max(b).max_element() <= 1.001;
        let Some(image) = self.image().filter(|_| is_inside && self.coverage != Coverage::Opaque)
        else {
            return self.coverage;
        };
        let last = (self.size() - 1.0).as_uvec2();
        let low = (a.min(b) * self.size() + 0.02).as_uvec2().min(last);
        let high = (a.max(b) * self.size() - 0.02).as_uvec2().clamp(low, last);
        if (low, high) == (UVec2::ZERO, last) {
            return self.coverage;
        }
        Coverage::of((low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| image[(x, y)][3])))
    }

    /// The version for pixels that each cover about `texels_per_pixel` of the full texture.
    pub fn level(&self, texels_per_pixel: f32) -> &MipLevel {
        let index = ((texels_per_pixel * std::f32::consts::SQRT_2) as u32).max(1).ilog2() as usize;
        match &self.texels {
            Texels::Image(image, levels) => {
                let levels = levels.get_or_init(|| {
                    let mut levels = build_levels(image);
                    if self.is_calm {
                        fade_ripples(&mut levels);
                    }
                    levels
                });
                &levels[index.min(levels.len() - 1)]
            }
            Texels::Map(map, levels) => {
                let halvings = (index / 2).min(levels.len() - 1);
                levels[halvings].get_or_init(|| MAP_LEVELS[halvings](map))
            }
        }
    }
}

/// Each texel averages a square of `SIDE` pixels. A constant side lets the compiler keep the sums in registers.
fn map_level<const SIDE: usize>(map: &MapImage) -> MipLevel {
    // Red, green, blue and a count of the opaque, 16 bits each, so that one addition sums them all.
    static SUMMANDS: LazyLock<[u64; 256]> = LazyLock::new(|| {
        std::array::from_fn(|pixel| match rgba_of_pixels()(&(pixel as u8)).map(u64::from) {
            [.., 0] => 0,
            [r, g, b, _] => r | g << 16 | b << 32 | 1 << 48,
        })
    });
    let (summands, area) = (&*SUMMANDS, (SIDE * SIDE) as u32);
    let pack = |sum: u64| {
        let [r, g, b, count] = [0, 16, 32, 48].map(|shift| u32::from((sum >> shift) as u16));
        let [r, g, b] = if count == area {
            [r / area, g / area, b / area]
        } else {
            [r, g, b].map(|it| it / count.max(1))
        };
        r | g << 8 | b << 16 | (count * 255 / area) << 24
    };
    let size = MAP_SIZE as usize / SIDE;
    let mut texels = Vec::with_capacity(size * size);
    for rows in map.pixels.as_chunks::<{ MAP_SIZE as usize }>().0.as_chunks::<SIDE>().0 {
        texels.extend((0..size).map(|column| {
            let pixels = rows.iter().flat_map(|row| &row.as_chunks::<SIDE>().0[column]);
            pack(pixels.map(|&pixel| summands[usize::from(pixel)]).sum())
        }));
    }
    MipLevel::new(size as u32, size as u32, texels.into())
}

/// Each level has half the detail, by area, of the one before. Every second one is a mix of its
/// neighbours, so that a single fetch does nearly what blending two mipmaps would.
fn build_levels(image: &RgbaImage) -> Vec<MipLevel> {
    let texels = image.pixels().map(|texel| u32::from_le_bytes(texel.0));
    let mut levels = vec![MipLevel::new(image.width(), image.height(), texels.collect())];
    let mut fine = Plane::of(image);
    let coverage = fine.texels.iter().map(|texel| texel.w).sum::<f32>() / fine.texels.len() as f32;
    let stays_cut_out = !levels[0].is_translucent && coverage > DENSE;
    while fine.texels.len() > 1 {
        let coarse = fine.halved();
        levels.extend([&fine.mixed_with(&coarse), &coarse].map(|plane| plane.level(stays_cut_out)));
        fine = coarse;
    }
    levels
}

fn fade_ripples(levels: &mut [MipLevel]) {
    let unpack = |texel: u32| U8Vec4::from(texel.to_le_bytes()).as_vec4();
    let mean = unpack(levels[levels.len() - 1].texels[0]);
    for (index, level) in levels.iter_mut().enumerate().skip(1) {
        let share = RIPPLES.get(index).copied().unwrap_or(0.0);
        let fade = |&texel: &u32| {
            u32::from_le_bytes(
                (mean.lerp(unpack(texel), share) + 0.5).to_array().map(|it| it as u8),
            )
        };
        *level = MipLevel::new(level.width, level.height, level.texels.iter().map(fade).collect());
    }
}

impl MipLevel {
    fn new(width: u32, height: u32, texels: Box<[u32]>) -> Self {
        let is_translucent =
            texels.iter().fold(false, |any, texel| any | !matches!(texel >> 24, 0 | 255));
        Self { width, height, texels, is_translucent }
    }
}

/// Colours from 0 to 255, multiplied by an alpha from 0 to 1.
struct Plane {
    width: u32,
    height: u32,
    texels: Vec<Vec4>,
}

impl Plane {
    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> Vec4) -> Self {
        let mut texels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            texels.extend((0..width).map(|x| texel(x, y)));
        }
        Self { width, height, texels }
    }

    fn of(image: &RgbaImage) -> Self {
        Self::from_fn(image.width(), image.height(), |x, y| {
            let [r, g, b, alpha] = image[(x, y)].0.map(f32::from);
            Vec4::new(r, g, b, 1.0) * (alpha / 255.0)
        })
    }

    fn at(&self, x: u32, y: u32) -> Vec4 {
        self.texels[(y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize]
    }

    fn halved(&self) -> Self {
        Self::from_fn(self.width.div_ceil(2), self.height.div_ceil(2), |x, y| {
            let row = |y| self.at(2 * x, y) + self.at(2 * x + 1, y);
            (row(2 * y) + row(2 * y + 1)) / 4.0
        })
    }

    fn mixed_with(&self, coarse: &Self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| {
            (self.at(x, y) + coarse.at(x / 2, y / 2)) / 2.0
        })
    }

    fn level(&self, cut_out: bool) -> MipLevel {
        let pack = |texel: &Vec4| {
            let straight = *texel / texel.w.max(1e-6);
            let straight = if cut_out {
                (straight * (HOLE + (1.0 - HOLE) * texel.w)).with_w(if texel.w > 0.5 {
                    255.0
                } else {
                    0.0
                })
            } else {
                straight.with_w(texel.w * 255.0)
            };
            u32::from_le_bytes((straight + 0.5).to_array().map(|channel| channel as u8))
        };
        MipLevel::new(self.width, self.height, self.texels.iter().map(pack).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White where `is_set`, and transparent black elsewhere.
    fn stencil(is_set: impl Fn(u32, u32) -> bool) -> MipMap {
        let texel = |x, y| [if is_set(x, y) { 255 } else { 0 }; 4].into();
        MipMap::new(Arc::new(RgbaImage::from_fn(16, 16, texel)))
    }

    #[test]
    fn calm_water_is_sharp_nearby_and_even_from_afar() {
        let stripes = |x, _| [if x < 8 { 200 } else { 100 }, 0, 0, 180].into();
        let water = MipMap::new(Arc::new(RgbaImage::from_fn(16, 16, stripes))).calm();
        assert_eq!([1.0, 16.0].map(|texels| water.level(texels).texels[0] as u8), [200, 150]);
    }

    #[test]
    fn a_sparse_texture_fades_and_a_dense_one_fills_in_with_shade() {
        assert_eq!(*stencil(|x, _| x % 4 == 0).level(1e6).texels, [0x40ff_ffff]);
        assert_eq!(*stencil(|x, _| x % 4 != 0).level(1e6).texels, [0xffe2_e2e2]);
    }

    #[test]
    fn the_level_has_about_a_texel_for_each_pixel() {
        let mipmap = stencil(|_, _| true);
        assert_eq!([0.1, 1.0, 4.0, 16.0].map(|texels| mipmap.level(texels).width), [16, 16, 8, 4]);
    }

    #[test]
    fn a_maps_levels_average_its_opaque_pixels() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pixels =
            Vec::from_iter((0..128 * 128).map(|_| rng.u8(..200) * u8::from(rng.f32() < 0.99)));
        let map = MapImage { width: 128, height: 128, pixels };
        let (colors, mipmap) = (map.to_rgba(), MipMap::of_map(map));
        for side in [1, 2, 4, 8, 16] {
            let level = mipmap.level((side * side) as f32);
            assert_eq!(level.texels.len() as u32, 128 * 128 / (side * side));
            for (at, texel) in (0..).zip(&level.texels) {
                let [left, top] = [at % level.width * side, at / level.width * side];
                let square = (0..side * side).map(|it| colors[(left + it % side, top + it / side)]);
                let opaque = Vec::from_iter(square.filter(|color| color[3] > 0));
                let sum = |c: usize| opaque.iter().map(|color| u32::from(color[c])).sum::<u32>();
                let mean = |c| sum(c) / opaque.len().max(1) as u32;
                assert_eq!(
                    texel.to_le_bytes().map(u32::from),
                    [mean(0), mean(1), mean(2), sum(3) / (side * side)]
                );
            }
        }
    }

    #[test]
    fn opacity_is_judged_within_the_part_in_use() {
        let stick = stencil(|x, _| x == 7 || x == 8);
        assert!(stick.is_opaque_between(Vec2::new(9.0 / 16.0, 0.0), Vec2::new(7.0 / 16.0, 1.0)));
        assert!(!stick.is_opaque_between(Vec2::ZERO, Vec2::ONE));
    }
}
