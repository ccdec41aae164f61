//! One line of a drawing: which texels it colours, and how.

use glam::{IVec2, Vec2, Vec4};
use image::RgbaImage;

use super::script::numbers;
use super::{color, sprite};

#[derive(Default)]
pub(super) struct Stroke {
    colors: Vec<[u8; 4]>,
    /// The colour at the foot of the patch.
    fades_to: Option<[u8; 4]>,
    /// It covers them all, or the whole patch if there are none.
    shapes: Vec<Shape>,
    /// Their breadth in texels, and roughly how much they cover in hundredths.
    spots: Option<[f32; 2]>,
    /// Weights of x and y, the period of their sum, and how much of it is covered.
    stripes: Option<[f32; 4]>,
    /// Each column slips down by up to this many texels.
    raggedness: f32,
    has_twin: bool,
    seed: u32,
    pub stays_on_ink: bool,
    pub grain: Option<f32>,
}

enum Shape {
    Rectangle([f32; 4]),
    Oval([f32; 4]),
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
    Picture { corner: Vec2, scale: f32, image: RgbaImage },
}

impl Stroke {
    /// None if it is malformed. `seed` tells its spots from other strokes'.
    pub fn parse(text: &str, seed: u32) -> Option<Self> {
        let mut words = text.split(' ');
        let colors = words.next()?.split(',').map(color::parse).collect::<Option<_>>()?;
        let mut stroke = Self { colors, seed, ..Self::default() };
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("to", color) => stroke.fades_to = Some(color::parse(color)?),
                ("spots", list) => stroke.spots = Some(numbers(list)?),
                ("stripes", list) => stroke.stripes = Some(numbers(list)?),
                ("ragged", texels) => stroke.raggedness = texels.parse().ok()?,
                ("grain", percent) => stroke.grain = Some(percent.parse().ok()?),
                ("twin", _) => stroke.has_twin = true,
                ("over", _) => stroke.stays_on_ink = true,
                (kind, list) => stroke.shapes.push(Shape::parse(kind, list, &stroke.colors)?),
            }
        }
        Some(stroke)
    }

    /// `place` is in a patch of `size`, and `on_canvas` is the same texel.
    pub fn color_at(&self, place: IVec2, size: IVec2, on_canvas: IVec2) -> Option<[u8; 4]> {
        let is_spot = |[breadth, cover]: [f32; 2]| {
            blotches(on_canvas.as_vec2() / breadth, self.seed) * 100.0 < cover
        };
        if !self.spots.is_none_or(is_spot) {
            return None;
        }
        let slip = noise(on_canvas.with_y(0), self.seed) * (self.raggedness + 1.0);
        let place = place - IVec2::Y * slip as i32;
        let twin = self.has_twin.then(|| place.with_x(size.x - 1 - place.x));
        [Some(place), twin].into_iter().flatten().find_map(|place| self.ink(place, size.as_vec2()))
    }

    fn ink(&self, place: IVec2, size: Vec2) -> Option<[u8; 4]> {
        let is_stripe = |[x, y, period, width]: [f32; 4]| {
            place.as_vec2().dot(Vec2::new(x, y)).rem_euclid(period) < width
        };
        if !self.stripes.is_none_or(is_stripe) {
            return None;
        }
        let middle = place.as_vec2() + 0.5;
        let [from, to] = [self.colors[0], self.fades_to.unwrap_or(self.colors[0])]
            .map(|color| Vec4::from(color.map(f32::from)));
        let color = from.lerp(to, middle.y / size.y).round().to_array().map(|c| c as u8);
        if self.shapes.is_empty() {
            return Some(color);
        }
        self.shapes.iter().find_map(|shape| shape.ink(middle, size, color))
    }
}

impl Shape {
    fn parse(kind: &str, list: &str, colors: &[[u8; 4]]) -> Option<Self> {
        let points = || {
            let numbers: Vec<f32> =
                list.split(',').map(|n| n.parse().ok()).collect::<Option<_>>()?;
            let (pairs, []) = numbers.as_chunks() else { return None };
            Some(pairs.iter().copied().map(Vec2::from).collect())
        };
        Some(match (kind, list.split_once(':')) {
            ("rect", _) => Self::Rectangle(numbers(list)?),
            ("oval", _) => Self::Oval(numbers(list)?),
            ("poly", _) => Self::Polygon(points()?),
            ("line", _) => Self::Line(points()?),
            ("dots", Some((corner, rows))) => Self::Picture {
                corner: numbers(corner)?.into(),
                scale: 1.0,
                image: dots(rows, colors)?,
            },
            ("stamp", Some((place, name))) => {
                let [x, y, scale] = numbers(place)?;
                Self::Picture { corner: Vec2::new(x, y), scale, image: sprite::grid(name, colors)? }
            }
            _ => return None,
        })
    }

    fn ink(&self, point: Vec2, size: Vec2, color: [u8; 4]) -> Option<[u8; 4]> {
        // A negative corner counts from the far edge, and a length below 1 stops that short of it.
        let from_edge =
            |corner: Vec2| Vec2::select(corner.cmplt(Vec2::ZERO), corner + size, corner);
        let within = |&[x, y, width, height]: &[f32; 4]| {
            let (corner, extent) = (from_edge(Vec2::new(x, y)), Vec2::new(width, height));
            let extent = Vec2::select(extent.cmple(Vec2::ZERO), size - corner + extent, extent);
            (point - corner) / extent.max(Vec2::ZERO) * 2.0 - 1.0
        };
        let covers = match self {
            Self::Rectangle(bounds) => within(bounds).abs().max_element() < 1.0,
            Self::Oval(bounds) => within(bounds).length_squared() < 1.0,
            Self::Polygon(corners) => {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let crossings = edges.filter(|(a, b)| {
                    (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
                });
                crossings.count() % 2 == 1
            }
            Self::Line(points) => points.windows(2).any(|ends| {
                let (along, offset) = (ends[1] - ends[0], point - 0.5 - ends[0]);
                let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
                (offset - along * share).length_squared() < 0.3
            }),
            Self::Picture { corner, scale, image } => {
                let at = ((point - from_edge(*corner)) / *scale).floor().as_ivec2();
                return image
                    .get_pixel_checked(at.x as u32, at.y as u32)
                    .map(|t| t.0)
                    .filter(|t| t[3] > 0);
            }
        };
        covers.then_some(color)
    }
}

/// Reads rows such as `1.1/.2.`, whose digits count into `colors`.
fn dots(rows: &str, colors: &[[u8; 4]]) -> Option<RgbaImage> {
    let width = rows.split('/').map(str::len).max()?;
    let mut image = RgbaImage::new(width as u32, rows.split('/').count() as u32);
    for (row, y) in rows.split('/').zip(0..) {
        for (mark, x) in row.bytes().zip(0..).filter(|&(mark, _)| mark != b'.') {
            image.put_pixel(x, y, (*colors.get(usize::from(mark.checked_sub(b'1')?))?).into());
        }
    }
    Some(image)
}

/// From 0 up to 1.
pub(super) fn noise(at: IVec2, seed: u32) -> f32 {
    let stir = |hash: u32, word: u32| {
        let hash = (hash ^ word).wrapping_add(0x9e37_79b9).wrapping_mul(0x85eb_ca6b);
        hash ^ hash >> 15
    };
    let hash = [at.x as u32, at.y as u32, seed, 0].into_iter().fold(0, stir);
    (hash >> 16) as f32 / 65536.0
}

/// Noise that changes smoothly between whole coordinates.
fn blotches(at: Vec2, seed: u32) -> f32 {
    let (cell, share) = (at.floor().as_ivec2(), at - at.floor());
    let [top, bottom] = [cell, cell + IVec2::Y]
        .map(|left| noise(left, seed) * (1.0 - share.x) + noise(left + IVec2::X, seed) * share.x);
    top * (1.0 - share.y) + bottom * share.y
}
