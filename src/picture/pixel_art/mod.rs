//! Finds pixel art, also where it was saved enlarged, and scales it by whole numbers.

mod ruler;

use glam::{DVec2, IVec2, UVec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashSet;

use self::ruler::{Ruler, edges, step_of};
use crate::context::Context;
use crate::error::Result;

const MAX_COLORS: usize = 256;

/// Fewer edges along a side than this make a flag or a plain shape, which any grid fits.
const LEAST_EDGES: usize = 5;

/// Neighbours that differ by less may have noise between them.
const EDGE: u8 = 20;

/// Where the art's pixels lie in a picture.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    columns: Ruler,
    rows: Ruler,
}

impl Grid {
    /// The grid of art that was saved enlarged.
    pub(super) fn find(image: &RgbaImage, cx: &Context) -> Result<Option<Self>> {
        let (width, height) = image.dimensions();
        let across = edges(width, height, |along, line| image[(along, line)], cx)?;
        if across.len() < LEAST_EDGES {
            return Ok(None);
        }
        let down = edges(height, width, |along, line| image[(line, along)], cx)?;
        let step = step_of(&across, &down).filter(|_| down.len() >= LEAST_EDGES);
        let rulers = step
            .and_then(|step| Ruler::fit(&across, step, width).zip(Ruler::fit(&down, step, height)));
        let Some((columns, rows)) = rulers else { return Ok(None) };
        let grid = Self { columns, rows };
        Ok(grid.read(image, cx)?.1.then_some(grid))
    }

    /// The finest grid of whole pixels that fits in `size`.
    pub(super) fn within(image: &RgbaImage, size: UVec2) -> Self {
        let whole = UVec2::from(image.dimensions());
        let step = ((whole + size - 1) / size).max_element();
        let [columns, rows] = whole.to_array().map(|length| Ruler {
            start: 0.0,
            step: step.into(),
            count: (length / step).max(1),
            length,
        });
        Self { columns, rows }
    }

    /// In the art's own pixels.
    pub(super) fn size(self) -> UVec2 {
        UVec2::new(self.columns.count, self.rows.count)
    }

    pub(super) fn suits(self, image: &RgbaImage) -> bool {
        image.dimensions() == (self.columns.length, self.rows.length)
    }

    /// The art with one pixel for each of its own, and whether those are even and of few colours.
    pub(super) fn read(self, image: &RgbaImage, cx: &Context) -> Result<(RgbaImage, bool)> {
        let mut art = RgbaImage::new(self.columns.count, self.rows.count);
        let mut uneven = 0;
        let mut noise = Vec::new();
        for (y, row) in (0..).zip(art.rows_mut()) {
            cx.check_cancelled()?;
            for (x, pixel) in (0..).zip(row) {
                let [xs, ys] = [self.columns.samples(x), self.rows.samples(y)];
                let mut samples: [_; 9] =
                    std::array::from_fn(|at| visible(image[(xs[at % 3], ys[at / 3])]));
                *pixel = median(&mut samples);
                let mut gaps = samples.map(|sample| gap(sample, *pixel));
                gaps.sort_unstable();
                uneven += usize::from(gaps[7] > 2 * EDGE);
                noise.push(gaps[6]);
            }
        }
        let is_even = uneven * 25 <= noise.len();
        let usual = noise.len() * 3 / 4;
        let tolerance = noise.select_nth_unstable(usual).1.saturating_mul(2).min(EDGE);
        let is_art = is_even && merge_colors(&mut art, tolerance, cx)?;
        Ok((art, is_art))
    }
}

/// Whether a picture is pixel art as it stands: it has few colours, some detail, and no soft shading
/// unless it is tiny.
pub(super) fn is_native(image: &RgbaImage, cx: &Context) -> Result<bool> {
    const TINY: u32 = 64 * 64;
    const LARGEST: u32 = 512 * 512;
    let area = image.width().saturating_mul(image.height());
    let mut colors = FxHashSet::default();
    let [mut soft, mut hard] = [0_u32; 2];
    for row in image.as_chunks::<4>().0.chunks(image.width() as usize) {
        cx.check_cancelled()?;
        colors.extend(row.iter().map(|&pixel| visible(Rgba(pixel))));
        if area > LARGEST || colors.len() > MAX_COLORS {
            return Ok(false);
        }
        for pair in row.windows(2) {
            let gap = gap(visible(Rgba(pair[0])), visible(Rgba(pair[1])));
            soft += u32::from((1..EDGE / 2).contains(&gap));
            hard += u32::from(gap >= EDGE / 2);
        }
    }
    let has_detail = hard * 16 >= area;
    Ok(has_detail
        && if area <= TINY {
            colors.len() as u32 <= (area / 3).max(64)
        } else {
            colors.len() <= 64 && soft * 4 < hard
        })
}

/// The art on a sheet of `size`, in its middle, with each pixel `scale` wide and high.
pub(super) fn enlarged(
    art: &RgbaImage,
    scale: DVec2,
    size: UVec2,
    cx: &Context,
) -> Result<RgbaImage> {
    let extent = (UVec2::from(art.dimensions()).as_dvec2() * scale).round().as_ivec2();
    let corner = (size.as_ivec2() - extent) / 2;
    let mut sheet = RgbaImage::new(size.x, size.y);
    for (y, row) in (0..).zip(sheet.rows_mut()) {
        cx.check_cancelled()?;
        for (x, pixel) in (0..).zip(row) {
            let at = (((IVec2::new(x, y) - corner).as_dvec2() + 0.5) / scale).floor().as_ivec2();
            *pixel = art.get_pixel_checked(at.x as u32, at.y as u32).copied().unwrap_or(*pixel);
        }
    }
    Ok(sheet)
}

fn visible(pixel: Rgba<u8>) -> Rgba<u8> {
    if pixel[3] == 0 { Rgba([0; 4]) } else { pixel }
}

fn gap(a: Rgba<u8>, b: Rgba<u8>) -> u8 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max)
}

fn median(colors: &mut [Rgba<u8>]) -> Rgba<u8> {
    let middle = colors.len() / 2;
    Rgba(std::array::from_fn(|channel| {
        colors.select_nth_unstable_by_key(middle, |color| color[channel]).1[channel]
    }))
}

/// Gives colours that differ only by noise the commonest among them. Returns whether few are left.
fn merge_colors(art: &mut RgbaImage, tolerance: u8, cx: &Context) -> Result<bool> {
    let mut groups: Vec<Vec<Rgba<u8>>> = Vec::new();
    let mut members = Vec::new();
    for row in art.rows() {
        cx.check_cancelled()?;
        for &pixel in row {
            let gaps = groups.iter().map(|group| gap(group[0], pixel)).zip(0..);
            let group = gaps
                .min()
                .filter(|&(gap, _)| gap <= tolerance)
                .map_or(groups.len(), |(_, group)| group);
            if group == MAX_COLORS {
                return Ok(false);
            } else if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].push(pixel);
            members.push(group);
        }
    }
    let colors: Vec<_> = groups.iter_mut().map(|group| median(group)).collect();
    art.pixels_mut().zip(members).for_each(|(pixel, group)| *pixel = colors[group]);
    Ok(true)
}
