//! A census as a map: north is up, and each island of terrain has a panel of its own.

use glam::{IVec2, IVec3, UVec2, Vec3};
use image::{Rgba, RgbaImage};

use super::census::Census;
use super::islands::islands;
use super::plot::Plot;
use crate::geom::{ChunkPos, cell_index};

/// A small island is enlarged so much at most.
const MAX_PIXELS_A_BLOCK: f64 = 6.0;

/// How much brighter a slope of one in one is that faces north-west.
const HILL_SHADE: f32 = 0.16;

pub(crate) struct Panel {
    /// Transparent where nothing is saved.
    pub image: RgbaImage,
    /// The x and z of its top left corner.
    pub corner: IVec2,
    pub pixels_a_block: f64,
}

/// The largest islands, with how many there are in all. `side` gives the most pixels along the side of a
/// panel, from their number.
pub(crate) fn panels(
    census: &Census,
    most: usize,
    side: impl Fn(usize) -> u32,
) -> (Vec<Panel>, usize) {
    let has_blocks =
        |&pos: &ChunkPos| census.plot_or_nearest(pos).is_some_and(|plot| plot.outline.void < 1.0);
    let islands = islands(census.listed.iter().copied().filter(has_blocks));
    let side = f64::from(side(islands.len().min(most)));
    let panels = islands.iter().take(most).map(|island| {
        let blocks = (island.max - island.min + 1).as_dvec2();
        let fitting = side / blocks.max_element();
        let pixels_a_block =
            if fitting >= 1.0 { fitting.floor().min(MAX_PIXELS_A_BLOCK) } else { fitting };
        let size = (blocks * pixels_a_block).ceil().as_uvec2();
        let step = (1.0 / pixels_a_block).ceil() as i32;
        let image = RgbaImage::from_fn(size.x, size.y, |x, y| {
            let offset = (UVec2::new(x, y).as_dvec2() + 0.5) / pixels_a_block;
            shaded(census, island.min + offset.as_ivec2(), step).unwrap_or(Rgba([0; 4]))
        });
        Panel { image, corner: island.min, pixels_a_block }
    });
    (panels.collect(), islands.len())
}

/// `step` is how many blocks a pixel covers.
fn shaded(census: &Census, block: IVec2, step: i32) -> Option<Rgba<u8>> {
    // Where chunks were sampled, only whole ones can be compared.
    let step = if census.stride > 1 { step.max(census.stride * 16) } else { step };
    let (color, height) = top(census, block, step)?;
    let slope =
        top(census, block - step, step).map_or(0.0, |(_, before)| (height - before) / step as f32);
    let steepness = if census.stride > 1 { 6.0 } else { 1.0 };
    let light = 0.86 + HILL_SHADE * (slope * steepness).clamp(-2.0, 1.0);
    let [red, green, blue] = (color * light).to_array().map(|channel| channel as u8);
    Some(Rgba([red, green, blue, 255]))
}

fn top(census: &Census, block: IVec2, step: i32) -> Option<(Vec3, f32)> {
    let column = IVec3::new(block.x, 0, block.y);
    let plot = census.plot_or_nearest(ChunkPos::of_block(column))?;
    if step >= 16 {
        return Some((mean_color(plot), plot.outline.height?));
    }
    let top = plot.tops[cell_index(column)]?;
    Some((Vec3::from(top.color.rgb().map(f32::from)), top.y.into()))
}

/// Of every 17th column, which is the diagonal.
fn mean_color(plot: &Plot) -> Vec3 {
    let colors =
        plot.solid_tops().step_by(17).map(|top| Vec3::from(top.color.rgb().map(f32::from)));
    let (sum, count) =
        colors.fold((Vec3::ZERO, 0.0), |(sum, count), color| (sum + color, count + 1.0));
    sum / f32::max(count, 1.0)
}
