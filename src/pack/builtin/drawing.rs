//! The built-in skins, banner patterns and paintings: strokes on a canvas, or on a figure's boxes.

use std::sync::LazyLock;

use glam::{IVec2, Vec2};
use image::{Pixel, RgbaImage};
use rustc_hash::FxHashMap;

use super::Catalog;
use super::color::shaded;
use super::script::{Run, Script, numbers};
use super::stroke::{Stroke, noise};
use crate::pack::figure::model::{Model, Part, Side};

/// How far the brightness of a skin's texels strays, in hundredths, unless a stroke says.
const SKIN_GRAIN: f32 = 5.0;
/// How much darker the foot of a box's side is than its top, in hundredths.
const SIDE_SHADE: f32 = 9.0;
/// A box that is grown by more than this is an outer layer, which `*` leaves clear.
const MAX_INNER_GROWTH: f32 = 0.1;

static DRAWINGS: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::new(include_str!("../../../textures/drawings/textures.tsv")));
static SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    Script::new(concat!(
        include_str!("../../../textures/drawings/people.txt"),
        include_str!("../../../textures/drawings/animals.txt"),
        include_str!("../../../textures/drawings/monsters.txt"),
        include_str!("../../../textures/drawings/things.txt"),
        include_str!("../../../textures/drawings/banners.txt"),
        include_str!("../../../textures/drawings/paintings.txt"),
    ))
});

#[derive(Default)]
struct Canvas {
    image: RgbaImage,
    figure: Model,
}

/// A rectangle of the canvas with axes of its own, in which a stroke is laid out.
struct Patch {
    corner: IVec2,
    size: IVec2,
    flips: [bool; 2],
    /// None for the whole canvas.
    side: Option<Side>,
}

/// `path` is a texture's, such as `entity/pig/pig_warm`.
pub(super) fn draw(path: &str) -> Option<RgbaImage> {
    let mut run = Run { variables: FxHashMap::default(), has: &|_| false };
    let mut canvas = Canvas::default();
    for (command, seed) in SCRIPT.expand(&DRAWINGS.find(path)?, &mut run)?.iter().zip(0..) {
        canvas.run(command, seed)?;
    }
    (!canvas.image.is_empty()).then_some(canvas.image)
}

impl Canvas {
    fn run(&mut self, command: &str, seed: u32) -> Option<()> {
        match command.split_once(' ')? {
            ("canvas", size) => {
                let [width, height] = numbers(size)?;
                self.image = RgbaImage::new(width as u32, height as u32);
            }
            ("on", call) => self.figure = Model::of_call(call)?,
            (target, stroke) => {
                let stroke = Stroke::parse(stroke, seed)?;
                self.patches(target)?.iter().for_each(|patch| self.paint(patch, &stroke));
            }
        }
        Some(())
    }

    /// Reads `all`, or boxes and their sides as in `head,body.front.flanks`.
    fn patches(&self, target: &str) -> Option<Vec<Patch>> {
        if target == "all" {
            let size = IVec2::new(self.image.width() as i32, self.image.height() as i32);
            return Some(vec![Patch { corner: IVec2::ZERO, size, flips: [false; 2], side: None }]);
        }
        let (names, sides) = target.split_once('.').unwrap_or((target, "sides.ends"));
        let sides = sides.split('.').map(sides_named).collect::<Option<Vec<_>>>()?.concat();
        let mut patches: Vec<Patch> = Vec::new();
        for name in names.split(',') {
            let is_meant = |part: &&Part| match name {
                "*" => part.cube.is_some_and(|cube| cube.growth <= MAX_INNER_GROWTH),
                name => part.answers_to(name),
            };
            self.figure.parts.iter().find(is_meant)?;
            for part in self.figure.parts.iter().filter(is_meant) {
                for patch in sides.iter().filter_map(|&side| Patch::of(part, side)) {
                    if !patches
                        .iter()
                        .any(|old| (old.corner, old.size) == (patch.corner, patch.size))
                    {
                        patches.push(patch);
                    }
                }
            }
        }
        Some(patches)
    }

    fn paint(&mut self, patch: &Patch, stroke: &Stroke) {
        let grain = stroke.grain.unwrap_or(if patch.side.is_some() { SKIN_GRAIN } else { 0.0 });
        let is_upright = !matches!(patch.side, None | Some(Side::Top | Side::Bottom));
        let shade = if is_upright && grain > 0.0 { SIDE_SHADE } else { 0.0 };
        for place in
            (0..patch.size.y).flat_map(|y| (0..patch.size.x).map(move |x| IVec2::new(x, y)))
        {
            let at =
                patch.corner + IVec2::select(patch.flips.into(), patch.size - 1 - place, place);
            let Some(texel) = self.image.get_pixel_mut_checked(at.x as u32, at.y as u32) else {
                continue;
            };
            let Some(color) = stroke.color_at(place, patch.size, at) else { continue };
            let mottle = noise(at, 0) + noise(at / IVec2::new(2, 3), 1) - 1.0;
            let descent = (place.y as f32 + 0.5) / patch.size.y as f32 - 0.5;
            let color = shaded(color, (100.0 + 1.5 * grain * mottle - shade * descent) as u32);
            match color[3] {
                _ if stroke.stays_on_ink && texel[3] == 0 => {}
                0 | 255 => texel.0 = color,
                _ if texel[3] == 255 => texel.0 = blended(texel.0, color),
                _ => texel.blend(&color.into()),
            }
        }
    }
}

/// In integers, so that an opaque texel stays exactly opaque.
fn blended(opaque: [u8; 4], over: [u8; 4]) -> [u8; 4] {
    let alpha = u32::from(over[3]);
    let mix = |c: usize| (u32::from(over[c]) * alpha + u32::from(opaque[c]) * (255 - alpha)) / 255;
    [mix(0) as u8, mix(1) as u8, mix(2) as u8, 255]
}

impl Patch {
    /// Its axes run from right to left, from front to back, and downward; on a left limb, from left
    /// to right. So one stroke gives both flanks, both sides of a sheet and both limbs of a pair.
    fn of(part: &Part, side: Side) -> Option<Self> {
        let cube = part.cube?;
        let (corner, size) = cube.patch(side);
        let is_reversed = cube.is_mirrored != part.name.starts_with("left_");
        let flips = match side {
            Side::Top | Side::Bottom => [is_reversed, true],
            Side::Front => [is_reversed, false],
            Side::Back => [!is_reversed, false],
            Side::Right => [true, false],
            Side::Left => [false, false],
        };
        let [corner, size] = [corner, size].map(|lengths: Vec2| lengths.as_ivec2());
        Some(Self { corner, size, flips, side: Some(side) })
    }
}

fn sides_named(name: &str) -> Option<&'static [Side]> {
    Some(match name {
        "top" => &[Side::Top],
        "bottom" => &[Side::Bottom],
        "front" => &[Side::Front],
        "back" => &[Side::Back],
        "right" => &[Side::Right],
        "left" => &[Side::Left],
        "flanks" => &[Side::Right, Side::Left],
        "ends" => &[Side::Top, Side::Bottom],
        "sides" => &[Side::Right, Side::Front, Side::Left, Side::Back],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table;

    #[test]
    fn every_row_draws_something() {
        let words = ["", "white", "plains", "farmer", "oak", "exposed", "1", "skull", "sea"];
        DRAWINGS.assert_all_drawn(&words, draw);
    }

    #[test]
    fn every_painting_fills_its_own_size() {
        for [width, height, names] in table::rows(include_str!("../../../palettes/paintings.tsv")) {
            let size = [width, height].map(|blocks| 16 * blocks.parse::<u32>().unwrap());
            for name in names.split(' ') {
                let image = draw(&format!("painting/{name}")).expect(name);
                assert_eq!([image.width(), image.height()], size, "{name}");
                assert!(image.pixels().all(|texel| texel[3] == 255), "{name}");
            }
        }
    }

    #[test]
    fn a_banner_s_pattern_shows_through_to_its_back() {
        let image = draw("entity/banner/stripe_left").unwrap();
        let inked = [1, 20, 22, 41].map(|x| image[(x, 20)][3] > 0);
        assert_eq!(inked, [true, false, false, true]);
    }
}
