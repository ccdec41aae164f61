//! Eight colours at once, channel by channel.
//!
//! No multiplication is fused with an addition, so every instruction set rounds alike. Vector code must be
//! inlined into the function that was compiled for that set, hence the attributes and the lack of closures.

pub(super) use fearless_simd::f32x8 as Floats;
use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use glam::Vec3;

pub(super) const LANES: usize = 8;

/// Colours at rest.
pub(super) type Channels = [[f32; LANES]; 3];

pub(super) type Triple<S> = [Floats<S>; 3];

/// Spare lanes repeat the last of `items`.
#[inline]
pub(super) fn channels<T>(items: &[T], color: impl Fn(&T) -> Vec3) -> Channels {
    let mut channels = [[0.0; LANES]; 3];
    for lane in 0..LANES {
        let color = color(&items[lane.min(items.len() - 1)]);
        [channels[0][lane], channels[1][lane], channels[2][lane]] = color.to_array();
    }
    channels
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, &[x, y, z]: &Channels) -> Triple<S> {
    [Floats::load_array(simd, x), Floats::load_array(simd, y), Floats::load_array(simd, z)]
}

#[inline(always)]
pub(super) fn offsets<S: Simd>(simd: S, colors: &Channels, origin: Vec3) -> Triple<S> {
    let [x, y, z] = load(simd, colors);
    [x - origin.x, y - origin.y, z - origin.z]
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: Triple<S>, b: Triple<S>) -> Floats<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub(super) fn weighted<S: Simd>([x, y, z]: Triple<S>, weights: Vec3) -> Floats<S> {
    x * weights.x + y * weights.y + z * weights.z
}

/// The numbers of a mask's set bits.
#[inline(always)]
pub(super) fn set_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// Of numbers that are well above zero.
#[inline(always)]
pub(super) fn cube_root<S: Simd>(value: Floats<S>) -> Floats<S> {
    // A third of the exponent is right within 4%, and each step of Halley's method cubes the error.
    const TWO_THIRDS_OF_THE_BIAS: i32 = 709_958_130;
    let third = value.bitcast::<i32x8<S>>().to_float::<Floats<S>>() * (1.0 / 3.0);
    let mut root: Floats<S> = (third.to_int::<i32x8<S>>() + TWO_THIRDS_OF_THE_BIAS).bitcast();
    for _ in 0..2 {
        let cube = root * root * root;
        root *= (cube + value + value) / (cube + cube + value);
    }
    root
}

/// The natural logarithm of positive numbers.
#[inline(always)]
pub(super) fn logarithm<S: Simd>(value: Floats<S>) -> Floats<S> {
    // What is left after a power of two lies so near 1 that four terms of the series of atanh do.
    let bits: i32x8<S> = value.bitcast();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> FRACTION_BITS;
    let rest: Floats<S> = (bits - (exponent << FRACTION_BITS)).bitcast();
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    let series = ((square * (2.0 / 7.0) + 2.0 / 5.0) * square + 2.0 / 3.0) * square + 2.0;
    exponent.to_float::<Floats<S>>() * std::f32::consts::LN_2 + series * ratio
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn roots_and_logarithms_agree_with_the_plain_ones() {
        for value in (1..4000).map(|step| step as f32 * 0.003) {
            let [root, log] = dispatch!(Level::new(), simd => {
                let value = Floats::splat(simd, value);
                [cube_root(value)[0], logarithm(value)[0]]
            });
            assert!((root - libm::cbrtf(value)).abs() < 1e-6, "{value}");
            assert!((log - libm::logf(value)).abs() < 1e-6, "{value}");
        }
    }
}
