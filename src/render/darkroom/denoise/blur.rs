//! One round of the edge-avoiding à-trous wavelet of Dammertz and others.
//!
//! A tap counts if its normal is alike, it lies in the same plane, and its light differs by no more than the noise
//! can explain, as in Schied and others' SVGF.

use glam::{IVec2, Vec4};

use super::layer::{Layer, Light, likeness, surprise};

/// What the square of a difference in normals counts for.
const TURN: f32 = 8.0;

/// How far off the plane a tap may lie, for each pixel of the step.
const THICKNESS: f32 = 1.5;

pub(super) fn blurred(layer: &Layer<'_>, at: IVec2, step: i32, tolerance: f32) -> Light {
    let (own, guide) = layer.pixel(at);
    let (normal, place, strictness) = (guide.normal(), guide.place(), 1.0 / tolerance);
    let across = normal / (THICKNESS * (guide.width() * step as f32 + 0.01));
    let (mut sum, mut total) = (Vec4::ZERO, 0.0);
    layer.for_each_tap(at, 2, step, |light, other, weight| {
        let turn = normal.distance_squared(other.normal());
        let height = across.dot(other.place() - place);
        let weight =
            weight * likeness(TURN * turn + height * height + strictness * surprise(own, light));
        sum += light * Vec4::ONE.with_w(weight) * weight;
        total += weight;
    });
    sum / Vec4::ONE.with_w(total) / total
}
