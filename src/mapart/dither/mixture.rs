//! The few palette colours that best mix to a colour: near it in hue above all, and near one another.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Mat3, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::lanes::{self, Channels, Floats, LANES};
use super::palette::{Candidate, Palette, light_of};
use crate::color;

/// What a difference in Oklab counts for: in lightness, in chroma, and across the hue.
const WEIGHTS: Vec3 = Vec3::new(0.55, 1.8, 6.0);
/// Below this chroma, the last two grow in proportion, or a pastel would be taken for grey.
const PASTEL: f32 = 0.11;
/// Less chroma than this is a tint that does not matter.
const FAINT: f32 = 0.04;
/// A weighted difference that nobody sees.
const CLOSE: f32 = 0.002;
const MAX_STEPS: usize = 12;

/// An ingredient shows as confetti if its colour is further off than this, in Oklab. Being only paler,
/// lighter or darker counts as less far.
const CONFETTI: f32 = 0.06;
const LIGHTNESS_SHARE: f32 = 0.75;
const PALER_SHARE: f32 = 0.3;
/// Across the hue, anything beyond this counts threefold. Pastels are allowed more.
const FOREIGN_HUE: f32 = 0.08;
/// A sky is wide and even, so any speck of another hue shows in it: there this much is foreign. It
/// lies within 24 degrees, the angle of this cosine, around the hue of 262.
const FOREIGN_TO_SKY: f32 = 0.065;
const SKY_HUE: Vec2 = Vec2::new(-0.139, -0.990);
const SKY_EDGE: f32 = 0.914;
/// The least lightness of such a sky. A darker blue needs teal, or it is mixed with olive and brown.
const DAYLIGHT: f32 = 0.6;
/// What the squares of that excess and of an ingredient's plain distance cost, where the mixture's
/// squared error costs 1.
const CONFETTI_COST: f32 = 1.3;
const GRAIN_COST: f32 = 0.05;

/// A palette, ready for mixing.
pub(super) struct Paints {
    pixels: Vec<u8>,
    lights: Vec<Vec3A>,
    looks: Vec<Vec3>,
    /// The same lights and looks, eight at a time.
    groups: Vec<[Channels; 2]>,
}

/// Up to four colours. Their shares are barycentric coordinates, of which the first is implied.
#[derive(Clone)]
pub(super) struct Mixture {
    /// From dark to light. Spare places repeat the first.
    pixels: [u8; 4],
    origin: Vec3A,
    to_light: Mat3A,
    to_shares: Mat3A,
    /// What they make.
    pub light: Vec3,
}

impl Paints {
    pub fn new(palette: &Palette) -> Self {
        let lights = || palette.0.iter().map(|entry| light_of(entry.pixel));
        let group = |entries| {
            let light = |entry: &Candidate| light_of(entry.pixel);
            [
                lanes::channels(entries, light),
                lanes::channels(entries, |it| color::to_oklab(light(it))),
            ]
        };
        Self {
            pixels: palette.0.iter().map(|entry| entry.pixel).collect(),
            lights: lights().map(Vec3A::from).collect(),
            looks: lights().map(color::to_oklab).collect(),
            groups: palette.0.chunks(LANES).map(group).collect(),
        }
    }

    /// How far the nearest single colour is from one in Oklab.
    pub fn gap(&self, wanted: Vec3) -> f32 {
        self.nearest(wanted).map_or(f32::MAX, |at| self.looks[at].distance(wanted))
    }

    fn nearest(&self, wanted: Vec3) -> Option<usize> {
        dispatch!(Level::new(), simd => {
            let mut least = Least::new(simd);
            for [_, looks] in &self.groups {
                let off = lanes::offsets(simd, looks, wanted);
                least.add(lanes::dot(off, off));
            }
            least.place()
        })
    }

    /// The colour for which the way `uphill` and its own cost add up to the least.
    fn most_helpful(&self, uphill: Vec3, costs: &[[f32; LANES]]) -> Option<usize> {
        dispatch!(Level::new(), simd => {
            let mut least = Least::new(simd);
            for ([lights, _], &costs) in self.groups.iter().zip(costs) {
                least.add(lanes::weighted(lanes::load(simd, lights), uphill) + Floats::load_array(simd, costs));
            }
            least.place()
        })
    }

    /// `wanted` is in Oklab. Each step adds the most helpful colour and mixes anew, as if Oklab were
    /// linear about the last mixture (Wolfe's method). `None` for an empty palette.
    pub fn mix(&self, wanted: Vec3) -> Option<Mixture> {
        let (hue, chroma) = (wanted.yz().normalize_or(Vec2::X), wanted.yz().length());
        let turn =
            Mat3::from_cols(Vec3::X, Vec3::new(0.0, hue.x, -hue.y), Vec3::new(0.0, hue.y, hue.x));
        // Grey has no hue to keep, and must gain none.
        let weights = if chroma < 0.01 { WEIGHTS.with_y(WEIGHTS.z) } else { WEIGHTS };
        let boost = (PASTEL / chroma.max(FAINT)).max(1.0);
        let judge = Mat3::from_diagonal(weights * Vec3::new(1.0, boost, boost)) * turn;
        let nearness = ((hue.dot(SKY_HUE) - SKY_EDGE) / (1.0 - SKY_EDGE)).max(0.0);
        let sky = if wanted.x < DAYLIGHT { 0.0 } else { nearness * nearness * nearness };
        let mut costs = vec![[0.0; LANES]; self.groups.len()];
        dispatch!(Level::new(), simd => {
            for (costs, [_, looks]) in costs.iter_mut().zip(&self.groups) {
                let [lighter, a, b] = lanes::offsets(simd, looks, wanted);
                let (stronger, aside) = (a * hue.x + b * hue.y, (b * hue.x - a * hue.y).abs());
                let paler = stronger.max(-chroma).min(0.0);
                let seen = [lighter * LIGHTNESS_SHARE, stronger - paler * (1.0 - PALER_SHARE), aside];
                let excess = (lanes::dot(seen, seen).sqrt() - CONFETTI).max(0.0)
                    + (aside - FOREIGN_HUE * boost).max(0.0) * 2.0
                    + (aside - FOREIGN_TO_SKY).max(0.0) * (30.0 * sky);
                let off = [lighter, stronger, aside];
                *costs = (excess * CONFETTI_COST * excess + lanes::dot(off, off) * GRAIN_COST).to_array();
            }
        });

        let mut ingredients = vec![self.nearest(wanted)?];
        let mut light = self.lights[ingredients[0]];
        let mut slopes = Mat3::IDENTITY;
        for _ in 0..MAX_STEPS {
            let (look, own_slopes) = color::to_oklab_with_slopes(light.into());
            let error = judge * (look - wanted);
            slopes = judge * own_slopes;
            let best = self.most_helpful(2.0 * (slopes.transpose() * error), &costs)?;
            if !ingredients.contains(&best) {
                ingredients.push(best);
            }
            let corner = |&at: &usize| {
                (error + slopes * Vec3::from(self.lights[at] - light), costs.as_flattened()[at])
            };
            let shares = cheapest_blend(&ingredients.iter().map(corner).collect::<Vec<_>>());
            let before = light;
            light =
                ingredients.iter().zip(shares).map(|(&at, share)| self.lights[at] * share).sum();
            let mut shares = shares.iter();
            ingredients.retain(|_| shares.next() > Some(&0.0));
            if (slopes * Vec3::from(light - before)).length() < CLOSE / 2.0 {
                break;
            }
        }
        ingredients.sort_by(|&a, &b| self.looks[a].x.total_cmp(&self.looks[b].x));
        let places = [0, 1, 2, 3].map(|place| *ingredients.get(place).unwrap_or(&ingredients[0]));
        let [origin, x, y, z] = places.map(|at| Vec3::from(self.lights[at]));
        let to_light = Mat3::from_cols(x - origin, y - origin, z - origin);
        let seen = slopes * to_light;
        Some(Mixture {
            pixels: places.map(|at| self.pixels[at]),
            origin: origin.into(),
            to_light: to_light.into(),
            to_shares: (inverse_gram(seen) * seen.transpose() * slopes).into(),
            light: light.into(),
        })
    }
}

impl Mixture {
    /// For error diffusion: the ingredient that is most wanted for `light` and what is `owed`, and what
    /// is owed after it. What these colours cannot repay is forgiven.
    #[inline(always)]
    pub fn next(&self, light: Vec3A, owed: Vec3A) -> (u8, Vec3A) {
        let owed = self.to_shares * owed;
        let owed = owed / owed.abs().max_element().max(1.0);
        let shares = self.shares(light) + owed.extend(-owed.element_sum());
        let (place, taken) = match shares.max_position() {
            3 => (0, Vec3A::ZERO),
            other => (other + 1, Vec3A::AXES[other]),
        };
        (self.pixels[place], self.to_light * (Vec3A::from_vec4(shares) - taken))
    }

    /// For ordered dithering: the ingredient at `threshold`, from 0 for the darkest to 1.
    pub fn at(&self, light: Vec3A, threshold: f32) -> u8 {
        let [x, y, _, w] = self.shares(light).to_array();
        let passed = [w, w + x, w + x + y].iter().filter(|&&sum| sum <= threshold).count();
        self.pixels[passed]
    }

    /// Those of the second, third, fourth and first ingredient.
    #[inline(always)]
    fn shares(&self, light: Vec3A) -> Vec4 {
        let others = self.to_shares * (light - self.origin);
        let shares = others.extend(1.0 - others.element_sum()).max(Vec4::ZERO);
        shares / shares.element_sum()
    }
}

/// For least squares over the columns of `ways` that are not zero.
fn inverse_gram(ways: Mat3) -> Mat3 {
    let unused = [ways.x_axis, ways.y_axis, ways.z_axis].map(|way| f32::from(way == Vec3::ZERO));
    (ways.transpose() * ways + Mat3::from_diagonal(unused.into())).inverse()
}

/// The shares of up to five corners, each an error and a cost, for which the squared error of the blend
/// plus its cost is least. It tries every tetrahedron, face, edge and corner, except those of one that
/// holds its own best blend.
fn cheapest_blend(corners: &[(Vec3, f32)]) -> [f32; 5] {
    let mut best = (f32::MAX, [1.0, 0.0, 0.0, 0.0, 0.0]);
    let mut settled = 0;
    for subset in (1_u32..1 << corners.len()).rev().filter(|subset| subset.count_ones() <= 4) {
        if subset & !settled == 0 {
            continue;
        }
        let mut members = (0..corners.len()).filter(|at| subset >> at & 1 == 1);
        let first = members.next().unwrap_or(0);
        let others = [(); 3].map(|()| members.next().unwrap_or(first));
        let (error, cost) = corners[first];
        let [x, y, z] = others.map(|at| corners[at].0 - error);
        let ways = Mat3::from_cols(x, y, z);
        let costs = Vec3::from(others.map(|at| corners[at].1 - cost));
        let along = inverse_gram(ways) * (ways.transpose() * -error - costs / 2.0);
        let total = (error + ways * along).length_squared() + cost + costs.dot(along);
        if along.cmpge(Vec3::ZERO).all() && along.element_sum() <= 1.0 && total < best.0 {
            (best, settled) = ((total, [0.0; 5]), subset);
            others.into_iter().zip(along.to_array()).for_each(|(at, share)| best.1[at] = share);
            best.1[first] = 1.0 - along.element_sum();
        }
    }
    best.1
}

/// Finds where the least of many values is. Of equal ones it takes the first.
struct Least<S: Simd> {
    values: Floats<S>,
    places: Floats<S>,
    next: Floats<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let nothing = Floats::splat(simd, f32::MAX);
        Self { values: nothing, places: nothing, next: Floats::from_fn(simd, |lane| lane as f32) }
    }

    #[inline(always)]
    fn add(&mut self, values: Floats<S>) {
        let is_less = values.simd_lt(self.values);
        self.values = is_less.select(values, self.values);
        self.places = is_less.select(self.next, self.places);
        self.next += LANES as f32;
    }

    #[inline(always)]
    fn place(&self) -> Option<usize> {
        let nothing = Floats::splat(self.values.simd, f32::MAX);
        let is_least = self.values.simd_eq(self.values.reduce_min());
        let place = is_least.select(self.places, nothing).reduce_min();
        (place < f32::MAX).then_some(place as usize)
    }
}
