//! Fits the light around a pixel as a linear function of the normal and the place, by weighted least squares.
//!
//! A pixel on an edge, or among leaves, mixes several surfaces, and a blur would find no neighbour like it. Its mean
//! normal and place mix just as its light does, so the fit serves it as well as any other.

use glam::{IVec2, Vec4};

use super::layer::{Layer, Light, likeness, surprise};

/// A constant, the normal's three and the place's three.
const TERMS: usize = 7;

/// Holds the slopes down where the neighbours do not decide them.
const RIDGE: f32 = 0.03;

/// How many times the noise's variance a squared difference may be.
const TOLERANCE: f32 = 40.0;

/// Places are counted in units of so many pixels, and the square of such a distance counts for the second.
const UNIT_PIXELS: f32 = 8.0;
const REMOTENESS: f32 = 0.3;

/// The terms in two halves, the last of which is spare.
type Terms = [Vec4; 2];

pub(super) fn fitted(layer: &Layer<'_>, at: IVec2) -> Light {
    let (own, guide) = layer.pixel(at);
    let per_block = 1.0 / (guide.width() * UNIT_PIXELS + 1e-6);
    let mut taps = [([Vec4::ZERO; 2], Light::ZERO, 0.0); 25];
    let mut count = 0;
    layer.for_each_tap(at, 2, 1, |light, other, weight| {
        let offset = (other.place() - guide.place()) * per_block;
        let square = offset.length_squared();
        let weight = weight * likeness(REMOTENESS * square + surprise(own, light) / TOLERANCE);
        // Far neighbours must not have the longest lever.
        let terms = [
            (other.normal() - guide.normal()).extend(1.0),
            (offset / (1.0 + square.sqrt())).extend(0.0),
        ];
        taps[count] = (terms, light, weight);
        count += 1;
    });
    let taps = &taps[..count];

    let mut products = [[Vec4::ZERO; 2]; TERMS];
    for &([low, high], _, weight) in taps {
        let weighted = [(low * weight).to_array(), (high * weight).to_array()];
        for (row, &factor) in products.iter_mut().zip(weighted.as_flattened()) {
            *row = [row[0] + low * factor, row[1] + high * factor];
        }
    }
    let [low, high] = constant_row_of_inverse(products);
    let mut sum = Vec4::ZERO;
    for &(terms, light, weight) in taps {
        let share = weight * (terms[0] * low + terms[1] * high).element_sum();
        sum += light * Vec4::ONE.with_w(share) * share;
    }
    // A fit may overshoot where the light is faint.
    if sum.is_finite() { sum.max(Vec4::ZERO) } else { own }
}

/// The pixel's own terms are zero but for the constant, so this row is all that it needs of the solution.
#[inline(always)]
fn constant_row_of_inverse(mut rows: [Terms; TERMS]) -> Terms {
    const CONSTANT: usize = 3;
    for term in (0..TERMS).filter(|&it| it != CONSTANT) {
        rows[term][term / 4][term % 4] += RIDGE;
    }
    // Gauss and Jordan's elimination, with the right-hand side in the spare place. The matrix is positive definite.
    rows[CONSTANT][1].w = 1.0;
    for term in 0..TERMS {
        let pivot = rows[term][term / 4][term % 4];
        let own = [rows[term][0] / pivot, rows[term][1] / pivot];
        for row in &mut rows {
            let factor = row[term / 4][term % 4];
            *row = [row[0] - own[0] * factor, row[1] - own[1] * factor];
        }
        rows[term] = own;
    }
    let value = |term: usize| rows[term][1].w;
    [
        Vec4::new(value(0), value(1), value(2), value(3)),
        Vec4::new(value(4), value(5), value(6), 0.0),
    ]
}
