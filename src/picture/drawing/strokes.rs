//! Explains a pixel that belongs to no fill or gradient, by the shortest way across it from one to
//! another. If the colours on that way are blends of its two ends, it is an edge. Otherwise a line runs
//! there.

use glam::{DVec2, IVec2, Vec4};

use super::regions::{Pixel, Regions};
use super::sheet::{Color, Sheet, locate};
use super::texture::{Noise, PhotoZones};

/// What a place of the sheet is painted with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Paint {
    Fill {
        color: Color,
        fades: bool,
    },
    Line(Line),
    /// Some of a line's colour on a fill.
    Tint {
        ink: Color,
        ground: Color,
        strength: f32,
    },
    Gradient(Color),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Line {
    /// Its strongest colour here, which for a very thin line is still mixed with the ground.
    pub core: Color,
    /// Of the colours on its two sides, the one more like it.
    pub ground: Color,
    pub sides: [Color; 2],
}

pub(super) struct Strokes<'a> {
    pub sheet: &'a Sheet,
    pub regions: &'a Regions,
    pub noise: &'a Noise,
    pub zones: &'a PhotoZones,
}

/// A straight way over unsettled pixels.
struct Crossing {
    axis: IVec2,
    ends: [Paint; 2],
    length: f32,
    /// The colour that is least like a blend of the ends, if it is none, and how many steps away.
    core: Option<(Color, i32)>,
}

impl Line {
    pub fn on(ground: Color, core: Color) -> Self {
        Self { core, ground, sides: [ground; 2] }
    }
}

impl Paint {
    pub fn color(self) -> Option<Color> {
        match self {
            Self::Fill { color, .. } | Self::Gradient(color) => Some(color),
            Self::Line(line) => Some(line.core),
            Self::Tint { ink, ground, strength } => Some(ground.mix(ink, strength)),
            Self::Unknown => None,
        }
    }

    /// Whether it would be missed if no cell had it.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Fill { .. } | Self::Line(_))
    }

    /// Whether a cell with this paint shows the line or fill `other`. A thin line's core varies, so it
    /// is the direction from its ground that counts.
    pub fn shows(self, other: Self) -> bool {
        let is_along = |color: Color, Line { core, ground, .. }: Line| {
            let [color, core, ground] = [color, core, ground].map(Color::point);
            let (along, off) = locate(color, ground, core + 4.0 * (core - ground));
            along >= 0.08 && off <= 0.4 * color.distance(ground)
        };
        match (self, other) {
            (Self::Fill { color, .. }, Self::Fill { color: other, .. }) => color == other,
            (Self::Gradient(_), Self::Fill { fades, .. }) => fades,
            (Self::Line(own), Self::Line(line)) => is_along(own.core, line),
            (Self::Fill { color, .. }, Self::Line(line))
            | (Self::Line(line), Self::Fill { color, .. }) => {
                is_along(color, line)
                    && color.point().distance(line.core.point())
                        < color.point().distance(line.ground.point())
                    && !line.sides.contains(&color)
            }
            _ => false,
        }
    }

    pub fn point(self) -> Vec4 {
        self.color().unwrap_or_default().point()
    }
}

impl Strokes<'_> {
    pub fn paint_at(&self, place: DVec2) -> Paint {
        let at = self.sheet.pixel_at(place);
        let is_in_photo = self.zones.holds(place);
        if let Some(paint) = self.settled(at, is_in_photo) {
            return paint;
        }
        let axes = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];
        let crossings = axes.map(|axis| self.cross(at, axis, is_in_photo));
        // A way that merely clips a corner is short too, and looks like a line.
        let cost =
            |way: &&Crossing| (way.length * if way.core.is_some() { 150.0 } else { 100.0 }) as u32;
        let Some(way) = crossings.iter().flatten().min_by_key(cost) else { return Paint::Unknown };

        let here = self.sheet.interpolated(place);
        let nearer_end = |point: Vec4| {
            let [a, b] = way.ends;
            if point.distance(a.point()) <= point.distance(b.point()) { a } else { b }
        };
        let Some((core, step)) = way.core else { return nearer_end(here) };
        // Beside a line it is the side that counts, not the colour.
        let past_core = (place - at.as_dvec2() - 0.5).dot(way.axis.as_dvec2())
            - f64::from(step * way.axis.length_squared());
        let side = way.ends[usize::from(past_core > 0.0)];
        if step != 0 && here.distance(core.point()) > here.distance(side.point()) {
            return side;
        }
        let color = |end: Paint| end.color().unwrap_or(core);
        Paint::Line(Line {
            core,
            ground: color(nearer_end(core.point())),
            sides: way.ends.map(color),
        })
    }

    /// In a photo, only large fills count.
    fn settled(&self, at: IVec2, is_in_photo: bool) -> Option<Paint> {
        match self.regions.pixel(self.sheet.index(at)) {
            Pixel::Fill(fill) if fill.is_large || !is_in_photo => {
                Some(Paint::Fill { color: fill.color, fades: fill.fades })
            }
            Pixel::Gradient if !is_in_photo => Some(Paint::Gradient(self.sheet.at(at))),
            _ => None,
        }
    }

    fn cross(&self, at: IVec2, axis: IVec2, is_in_photo: bool) -> Option<Crossing> {
        let reach = (2.0 * self.sheet.cell.max_element()).clamp(8.0, 48.0) as i32;
        let end = |direction: i32| {
            let steps = (1..=reach).map(|step| step * direction);
            steps
                .take_while(|&step| self.sheet.holds(at + axis * step))
                .find_map(|step| Some((step, self.settled(at + axis * step, is_in_photo)?)))
        };
        // At the sheet's border a line has ground on one side only.
        let is_border = |direction: i32| !self.sheet.holds(at + axis * direction * reach);
        let ((first, from), (last, to)) = match (end(-1), end(1)) {
            (Some(before), Some(after)) => (before, after),
            (Some(before), None) if is_border(1) && !is_in_photo => (before, (reach, before.1)),
            (None, Some(after)) if is_border(-1) && !is_in_photo => ((-reach, after.1), after),
            _ => return None,
        };
        let [a, b] = [from.point(), to.point()];
        let between = (first + 1..last).filter(|&step| self.sheet.holds(at + axis * step));
        let colors = between.map(|step| (self.sheet.at(at + axis * step), step));
        let strays = colors.map(|core| (locate(core.0.point(), a, b).1, core));
        let (stray, core) = strays.max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Sharpening and JPEG overshoot at an edge, by a share of its contrast.
        let is_line = stray > self.noise.least_contrast() + 0.1 * a.distance(b);
        let length = (last - first) as f32 * axis.as_vec2().length();
        Some(Crossing { axis, ends: [from, to], length, core: is_line.then_some(core) })
    }
}
