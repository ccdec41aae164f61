//! Paints a text onto one sheet, so that a sign is a single face however much it says.
//!
//! Lengths are in font pixels, with y growing downward until the sheet is stood up.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::typesetting::{self, Letter, width_of};
use super::wardrobe::lay_over;
use crate::cache::Log;
use crate::geom::Face;
use crate::pack::{Assets, Cuboid, Quad};
use crate::scene::model::{BakedQuad, MipMap, Tint};
use crate::world::text::Run;

/// A larger sheet is painted more coarsely.
const MAX_TEXELS: f32 = (1 << 20) as f32;
const MAX_SIDE: f32 = 4096.0;

/// The most texels along a font pixel.
const FINEST: f32 = 16.0;

/// How many times over a sheet may be painted. Only text that steps back onto itself gets near.
const MAX_COATS: usize = 64;

const PANEL_LINE_HEIGHT: f32 = 10.0;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Text {
    pub paragraphs: Vec<Vec<Run>>,
    pub layout: Layout,
    /// Of the letters that have none of their own.
    pub color: [u8; 3],
    pub opacity: u8,
    pub outline: Option<[u8; 3]>,
    pub has_shadow: bool,
    /// Red, green, blue and opacity, behind a panel.
    pub background: [u8; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    /// The first line of each of four paragraphs, around the zero.
    Sign { width: u32, line_height: u8 },
    /// All the lines, standing on the zero.
    Panel { width: u32, alignment: Alignment },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Alignment {
    Left,
    Center,
    Right,
}

impl Text {
    pub fn new(paragraphs: Vec<Vec<Run>>, layout: Layout) -> Self {
        Self {
            paragraphs,
            layout,
            color: [255; 3],
            opacity: 255,
            outline: None,
            has_shadow: false,
            background: [0; 4],
        }
    }
}

/// A rectangle of one colour, or a glyph that is multiplied by it.
struct Mark<'a> {
    corner: Vec2,
    size: Vec2,
    glyph: Option<&'a RgbaImage>,
    color: [u8; 4],
    /// For an italic letter, the top of its line.
    leans_from: Option<f32>,
}

/// It faces south, with y upward. `None` if nothing shows.
pub(super) fn quad(text: &Text, assets: &Assets, log: &Log) -> Option<BakedQuad> {
    let paragraphs: Vec<_> =
        text.paragraphs.iter().map(|runs| typesetting::letters(runs, assets, log)).collect();
    let (lines, background) = set(text, &paragraphs);
    let mut marks = Vec::from_iter(background);
    if let Some(outline) = text.outline {
        for step in (0..9)
            .filter(|&at| at != 4)
            .map(|at| Vec2::new((at % 3 - 1) as f32, (at / 3 - 1) as f32))
        {
            add_marks(&mut marks, &lines, step, text, |_| outline);
        }
    }
    if text.has_shadow {
        add_marks(&mut marks, &lines, Vec2::ONE, text, |color| color.map(|channel| channel / 4));
    }
    add_marks(&mut marks, &lines, Vec2::ZERO, text, |color| color);
    marks.retain(|mark| mark.color[3] > 0 && mark.size.min_element() > 0.0);

    let (corner, size, sheet) = paint(&marks)?;
    let quad = Quad {
        corner: Vec3::new(corner.x, -corner.y, 0.0),
        right: Vec3::X * size.x,
        down: Vec3::NEG_Y * size.y,
        shade_as: Some(Face::Up),
        ..Cuboid::FULL.side(Face::South, "".into())?
    };
    Some(BakedQuad::new(&quad, Arc::new(MipMap::new(sheet.into())), Tint::NONE))
}

/// Where it starts, and its letters.
type Line<'a> = (Vec2, &'a [Letter]);

fn set<'a>(text: &Text, paragraphs: &'a [Vec<Letter>]) -> (Vec<Line<'a>>, Option<Mark<'a>>) {
    match text.layout {
        Layout::Sign { width, line_height } => {
            let firsts = paragraphs
                .iter()
                .map(|all| typesetting::lines(all, width as f32).next().unwrap_or(&[]));
            let place = |(row, line): (i8, &'a [Letter])| {
                (
                    Vec2::new(
                        -(width_of(line) / 2.0).trunc(),
                        f32::from(row) * f32::from(line_height),
                    ),
                    line,
                )
            };
            ((-2..).zip(firsts).map(place).collect(), None)
        }
        Layout::Panel { width, alignment } => {
            let lines: Vec<_> =
                paragraphs.iter().flat_map(|all| typesetting::lines(all, width as f32)).collect();
            let widest = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max);
            let size = Vec2::new(widest, PANEL_LINE_HEIGHT * lines.len() as f32 - 1.0);
            let corner = Vec2::new(1.0 - widest / 2.0, -size.y);
            let share = f32::from(alignment as u8) / 2.0;
            let place = |(row, line): (usize, &'a [Letter])| {
                (
                    corner
                        + Vec2::new(
                            (widest - width_of(line)) * share,
                            row as f32 * PANEL_LINE_HEIGHT,
                        ),
                    line,
                )
            };
            let background = Mark {
                corner: corner - 1.0,
                size: size + 1.0,
                glyph: None,
                color: text.background,
                leans_from: None,
            };
            (
                lines.into_iter().enumerate().map(place).collect(),
                (widest > 0.0).then_some(background),
            )
        }
    }
}

fn add_marks<'a>(
    marks: &mut Vec<Mark<'a>>,
    lines: &[Line<'a>],
    step: Vec2,
    text: &Text,
    recolor: impl Fn([u8; 3]) -> [u8; 3],
) {
    for &(start, letters) in lines {
        let mut pen = start + step;
        for letter @ Letter { glyph, style, .. } in letters {
            let [r, g, b] = recolor(style.color.unwrap_or(text.color));
            let color = [r, g, b, text.opacity];
            let size =
                Vec2::new(glyph.image.width() as f32, glyph.image.height() as f32) * glyph.texel;
            for boldness in 0..=u8::from(style.bold) {
                let corner = pen + Vec2::new(boldness.into(), glyph.top);
                let leans_from = style.italic.then_some(pen.y);
                marks.push(Mark { corner, size, glyph: Some(&glyph.image), color, leans_from });
            }
            for (_, y) in
                [(style.strikethrough, 3.5), (style.underlined, 8.0)].into_iter().filter(|it| it.0)
            {
                let (corner, size) =
                    (pen + Vec2::new(-1.0, y), Vec2::new(letter.advance() + 1.0, 1.0));
                marks.push(Mark { corner, size, glyph: None, color, leans_from: None });
            }
            pen.x += letter.advance();
        }
    }
}

impl Mark<'_> {
    /// How far to the right it lies at a height.
    fn lean_at(&self, y: f32) -> f32 {
        self.leans_from.map_or(0.0, |top| 1.0 - (y - top) / 4.0)
    }

    fn bounds(&self) -> [Vec2; 2] {
        let far = self.corner + self.size;
        [self.corner + Vec2::X * self.lean_at(far.y), far + Vec2::X * self.lean_at(self.corner.y)]
    }

    /// The texels along a font pixel that it needs, where the sheet's own start at `origin`.
    fn fineness(&self, origin: Vec2) -> f32 {
        let own = self.glyph.map_or(1.0, |glyph| (glyph.height() as f32 / self.size.y).ceil());
        let is_on_grid = (self.corner - origin).fract() == Vec2::ZERO;
        own.max(if self.leans_from.is_some() {
            4.0
        } else if is_on_grid {
            1.0
        } else {
            2.0
        })
    }

    fn color_at(&self, point: Vec2) -> Option<Rgba<u8>> {
        let share = (point - self.corner - Vec2::X * self.lean_at(point.y)) / self.size;
        if share.min_element() < 0.0 || share.max_element() >= 1.0 {
            return None;
        }
        let Some(glyph) = self.glyph else { return Some(Rgba(self.color)) };
        let at = (share * Vec2::new(glyph.width() as f32, glyph.height() as f32)).as_uvec2();
        let texel = glyph.get_pixel_checked(at.x, at.y).filter(|texel| texel[3] > 0)?;
        Some(Rgba(std::array::from_fn(|c| {
            (u16::from(texel[c]) * u16::from(self.color[c]) / 255) as u8
        })))
    }
}

/// The sheet's corner, its size and its texels.
fn paint(marks: &[Mark<'_>]) -> Option<(Vec2, Vec2, RgbaImage)> {
    let grid = marks.first()?.corner;
    let [low, high] =
        marks.iter().map(Mark::bounds).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])?;
    let corner = (low - grid).floor() + grid;
    let size = Some((high - corner).ceil()).filter(|size| size.is_finite())?;
    let wanted = marks.iter().map(|mark| mark.fineness(grid)).fold(1.0, f32::max).min(FINEST);
    let most = (MAX_TEXELS / size.element_product()).sqrt().min(MAX_SIDE / size.max_element());
    let texels =
        (size * wanted.min(if most < 1.0 { most } else { most.floor() })).ceil().max(Vec2::ONE);
    let fineness = texels / size;

    let mut sheet = RgbaImage::new(texels.x as u32, texels.y as u32);
    let mut paint_left = MAX_COATS * sheet.len() / 4;
    for mark in marks {
        let [from, to] = mark.bounds().map(|point| (point - corner) * fineness);
        let (from, to) = (from.floor().as_uvec2(), to.ceil().min(texels).as_uvec2());
        let Some(left) = paint_left.checked_sub(to.saturating_sub(from).element_product() as usize)
        else {
            break;
        };
        paint_left = left;
        for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
            if let Some(color) =
                mark.color_at(corner + (Vec2::new(x as f32, y as f32) + 0.5) / fineness)
            {
                lay_over(&mut sheet[(x, y)], color);
            }
        }
    }
    Some((corner, size, sheet))
}
