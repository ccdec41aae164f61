//! The few colours that a drawing was made with, of which noise and thin lines show many variants.

use super::cells::Cells;
use glam::{IVec2, Vec4};
use rustc_hash::FxHashMap;

use super::sheet::{Color, locate};
use super::strokes::{Line, Paint};
use super::texture::Noise;

/// Further colours are not compared with one another, which would take quadratic time.
const MAX_INKS: usize = 512;

/// A line whose core is this far on the way from its ground to an ink is drawn in that ink.
const LEAST_COVERAGE: f32 = 0.38;

#[derive(Default)]
pub(super) struct Inks {
    colors: Vec<Color>,
    of_lines: FxHashMap<Line, Color>,
}

impl Inks {
    /// The ink that `color` is, which may be a new one.
    pub fn add_fill(&mut self, color: Color, tolerance: u8) -> Color {
        let is_near =
            |ink: &Color| ink.point().distance(color.point()) <= 0.8 * f32::from(tolerance);
        self.colors.iter().copied().find(is_near).unwrap_or_else(|| self.add(color))
    }

    /// The strongest come first, so that a line has one colour where it thins.
    pub fn add_lines(&mut self, cells: &[Paint], noise: &Noise) {
        let line = |paint: &Paint| match *paint {
            Paint::Line(line) => Some(line),
            Paint::Tint { ink, ground, .. } => Some(Line::on(ground, ink)),
            _ => None,
        };
        let mut lines: Vec<Line> = cells.iter().filter_map(line).collect();
        let contrast = |line: &Line| line.core.point().distance(line.ground.point()) as i32;
        lines.sort_by_cached_key(|line| (-contrast(line), *line));
        lines.dedup();
        for line in lines {
            let ink = self.source_of(line, noise).unwrap_or_else(|| self.add(line.core));
            self.of_lines.insert(line, ink);
        }
    }

    pub fn of_line(&self, line: Line) -> Color {
        self.of_lines[&line]
    }

    /// The commonest ink of the line that runs through a cell, as noise makes it waver.
    pub fn along_line(&self, line: Line, cell: IVec2, cells: &Cells) -> Color {
        let ink = |cell| match cells.at(cell) {
            other @ Paint::Line(part) if other.shows(Paint::Line(line)) => Some(self.of_line(part)),
            _ => None,
        };
        let mut inks: Vec<Color> = cells.around(cell, IVec2::splat(4)).filter_map(ink).collect();
        inks.retain(|ink| !line.sides.contains(ink));
        inks.sort_unstable();
        let commonest = inks.chunk_by(PartialEq::eq).max_by_key(|run| run.len());
        commonest.map_or_else(|| self.of_line(line), |run| run[0])
    }

    /// The ink that gives a line's core when it is spread over part of a pixel.
    fn source_of(&self, line: Line, noise: &Noise) -> Option<Color> {
        let [core, ground] = [line.core.point(), line.ground.point()];
        let [left, right] = line.sides.map(Color::point);
        let allowed = 0.5 * noise.least_contrast() + 0.1 * core.distance(ground);
        let misfit = |&ink: &Color| {
            let on = |ground: Vec4| {
                let (coverage, off) = locate(core, ground, ink.point());
                // JPEG spreads a line's chroma wider than its luma, and so thinner.
                let chroma = |point: Vec4| point.with_x(0.0);
                let luma_off = (core.x - ground.lerp(ink.point(), coverage).x).abs();
                let chroma_off = locate(chroma(core), chroma(ground), chroma(ink.point())).1;
                let smeared = libm::hypotf(chroma_off, luma_off);
                let off = if noise.is_lossy() { smeared } else { off };
                (coverage >= LEAST_COVERAGE && off <= allowed)
                    .then_some(off + 2.0 * allowed * (1.0 - coverage))
            };
            let misfit =
                [left, right, left.midpoint(right)].into_iter().filter_map(on).reduce(f32::min)?;
            (!line.sides.contains(&ink)).then_some((misfit, ink))
        };
        self.colors.iter().filter_map(misfit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ink)| ink)
    }

    fn add(&mut self, color: Color) -> Color {
        if self.colors.len() < MAX_INKS {
            self.colors.push(color);
        }
        color
    }
}
