//! Reduces a full-colour frame to 255 colours of its own.

use glam::{Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::changes::Rect;

/// Of the 256 that a GIF's palette holds, one is transparent.
const COLORS: usize = 255;

/// Six bits for each channel.
const BINS: usize = 1 << 18;

/// A faint ordered pattern hides the bands in a sky. It is tied to the picture, so it stands still.
const BAYER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];

/// The index of each pixel of `rect`, and the palette as RGB bytes. Index 0 is for the pixels that
/// are less than half opaque.
pub(super) fn reduce(pixels: &[[u8; 4]], rect: Rect) -> (Vec<u8>, Vec<u8>) {
    exact(pixels).unwrap_or_else(|| approximate(pixels, rect))
}

fn is_drawn(pixel: &[u8; 4]) -> bool {
    pixel[3] >= 128
}

/// `None` if there are too many colours.
fn exact(pixels: &[[u8; 4]]) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut known = FxHashMap::default();
    let mut colors = vec![0; 3];
    let mut index_of = |pixel: &[u8; 4]| {
        let index = *known.entry([pixel[0], pixel[1], pixel[2]]).or_insert_with(|| {
            colors.extend(&pixel[..3]);
            colors.len() / 3 - 1
        });
        u8::try_from(index).ok()
    };
    let indices = pixels
        .iter()
        .map(|pixel| if is_drawn(pixel) { index_of(pixel) } else { Some(0) })
        .collect::<Option<_>>()?;
    Some((indices, colors))
}

/// The pixels whose colours agree in their upper six bits.
#[derive(Clone, Copy)]
struct Bin {
    color: Vec3A,
    /// The root of their number. By plain counts, grass and sky would take the few entries that a
    /// flower or a lantern needs.
    weight: f32,
}

fn bin_of([r, g, b, _]: [u8; 4]) -> usize {
    usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2)
}

fn color_of([r, g, b, _]: [u8; 4]) -> Vec3A {
    Vec3A::new(r.into(), g.into(), b.into())
}

fn histogram(pixels: &[[u8; 4]]) -> Vec<Bin> {
    let mut places = vec![0_u32; BINS];
    let mut bins = Vec::new();
    for &pixel in pixels.iter().filter(|pixel| is_drawn(pixel)) {
        let place = &mut places[bin_of(pixel)];
        if *place == 0 {
            bins.push(Bin { color: Vec3A::ZERO, weight: 0.0 });
            *place = bins.len() as u32;
        }
        let bin = &mut bins[*place as usize - 1];
        bin.weight += 1.0;
        bin.color += (color_of(pixel) - bin.color) / bin.weight;
    }
    bins.into_iter().map(|bin| Bin { weight: bin.weight.sqrt(), ..bin }).collect()
}

struct Cluster {
    bins: Vec<Bin>,
    mean: Vec3A,
    /// The weighted squared error along each channel.
    error: Vec3A,
}

impl Cluster {
    fn new(bins: Vec<Bin>) -> Self {
        let weight: f32 = bins.iter().map(|bin| bin.weight).sum();
        let mean = bins.iter().map(|bin| bin.color * bin.weight).sum::<Vec3A>() / weight;
        let error =
            bins.iter().map(|bin| (bin.color - mean) * (bin.color - mean) * bin.weight).sum();
        Self { bins, mean, error }
    }
}

/// Splits the cluster with the most error at its mean, again and again.
fn choose_colors(bins: Vec<Bin>) -> Vec<Vec3A> {
    let mut clusters = vec![Cluster::new(bins)];
    while clusters.len() < COLORS {
        let error = |at: &usize| clusters[*at].error.max_element();
        let worst = (0..clusters.len()).max_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0);
        let Cluster { bins, mean, error } = &clusters[worst];
        let channel = error.max_position();
        let (low, high): (Vec<_>, Vec<_>) =
            bins.iter().partition(|bin| bin.color[channel] < mean[channel]);
        if low.is_empty() || high.is_empty() {
            break;
        }
        clusters[worst] = Cluster::new(low);
        clusters.push(Cluster::new(high));
    }
    clusters.iter().map(|cluster| cluster.mean.round()).collect()
}

/// A palette's red, green, blue and index, four entries at a time.
struct Search(Vec<[Vec4; 4]>);

impl Search {
    fn new(colors: &[Vec3A]) -> Self {
        let entry = |at: usize| {
            colors[at.min(colors.len() - 1)].extend(1.0 + at.min(colors.len() - 1) as f32)
        };
        let group = |first: usize| {
            [0, 1, 2, 3].map(|part| Vec4::from([0, 1, 2, 3].map(|lane| entry(first + lane)[part])))
        };
        Self((0..colors.len()).step_by(4).map(group).collect())
    }

    /// Colours are whole numbers, so a distance and an index fit one float exactly.
    fn nearest(&self, wanted: Vec3A) -> u8 {
        let keys = self.0.iter().map(|&[r, g, b, index]| {
            let [r, g, b] = [r - wanted.x, g - wanted.y, b - wanted.z];
            (r * r + g * g + b * b).min(Vec4::splat(65_535.0)) * 256.0 + index
        });
        keys.fold(Vec4::MAX, Vec4::min).min_element() as u32 as u8
    }
}

fn approximate(pixels: &[[u8; 4]], rect: Rect) -> (Vec<u8>, Vec<u8>) {
    let colors = choose_colors(histogram(pixels));
    let search = Search::new(&colors);
    let mut known = vec![0; BINS];
    let index_of = |(at, pixel): (usize, &[u8; 4])| {
        if !is_drawn(pixel) {
            return 0;
        }
        let nudge = BAYER[(rect.top + at / rect.width) % 4][(rect.left + at % rect.width) % 4];
        let nudged = pixel.map(|channel| channel.saturating_add_signed(nudge) & !3);
        let index = &mut known[bin_of(nudged)];
        if *index == 0 {
            *index = search.nearest(color_of(nudged) + 2.0);
        }
        *index
    };
    let indices = pixels.iter().enumerate().map(index_of).collect();
    let bytes = [Vec3A::ZERO]
        .iter()
        .chain(&colors)
        .flat_map(|color| color.to_array().map(|channel| channel as u8));
    (indices, bytes.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_patch_keeps_its_colour() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut pixels: Vec<_> = (0..200 * 200)
            .map(|_| [rng.u8(40..90), rng.u8(100..200), rng.u8(20..60), 255])
            .collect();
        pixels[..9].fill([240, 150, 200, 255]);
        let (indices, colors) = reduce(&pixels, Rect { left: 0, top: 0, width: 200, height: 200 });
        assert_eq!(colors.as_chunks::<3>().0[usize::from(indices[0])], [240, 150, 200]);
    }
}
