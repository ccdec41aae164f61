//! Conversions between 8-bit sRGB, linear light and Oklab.

use std::sync::LazyLock;

use glam::{Mat3, Vec3};

/// The weights of ITU-R BT.709.
pub(crate) const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f64)));

/// The light at which each byte gives way to the next. Searching it is quicker than taking a power.
static STEPS: LazyLock<[f32; 255]> =
    LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f64 + 0.5)));

/// The curve of IEC 61966-2-1, for a level from 0 to 255.
fn decode(level: f64) -> f32 {
    match level / 255.0 {
        c if c <= 0.04045 => (c / 12.92) as f32,
        c => ((c + 0.055) / 1.055).powf(2.4) as f32,
    }
}

/// Linear light, from 0 to 1.
pub(crate) fn to_linear(srgb: [u8; 3]) -> Vec3 {
    let table = &*LINEAR;
    Vec3::from(srgb.map(|byte| table[usize::from(byte)]))
}

/// The nearest 8-bit sRGB colour; light outside 0 to 1 is clipped.
pub(crate) fn to_srgb(linear: Vec3) -> [u8; 3] {
    let steps = &*STEPS;
    linear.to_array().map(|light| steps.partition_point(|&step| step <= light) as u8)
}

/// Björn Ottosson's perceptual space: lightness, then two opponent axes.
pub(crate) fn to_oklab(linear: Vec3) -> Vec3 {
    to_oklab_with_slopes(linear).0
}

/// Also how each coordinate changes with each channel of the light.
#[inline]
pub(crate) fn to_oklab_with_slopes(linear: Vec3) -> (Vec3, Mat3) {
    const TO_CONES: Mat3 = Mat3::from_cols(
        Vec3::new(0.412_221_47, 0.211_903_5, 0.088_302_46),
        Vec3::new(0.536_332_55, 0.680_699_5, 0.281_718_85),
        Vec3::new(0.051_445_995, 0.107_396_96, 0.629_978_7),
    );
    const TO_LAB: Mat3 = Mat3::from_cols(
        Vec3::new(0.210_454_26, 1.977_998_5, 0.025_904_037),
        Vec3::new(0.793_617_8, -2.428_592_2, 0.782_771_77),
        Vec3::new(-0.004_072_047, 0.450_593_7, -0.808_675_77),
    );
    let roots = (TO_CONES * linear).map(libm::cbrtf);
    (TO_LAB * roots, TO_LAB * Mat3::from_diagonal((3.0 * roots * roots).recip()) * TO_CONES)
}

/// Reads `rrggbb`, with or without a leading `#`.
pub(crate) fn parse_hex(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [_, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    (digits.len() == 6).then_some([r, g, b])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_linear_light() {
        for byte in 0..=255 {
            assert_eq!(to_srgb(to_linear([byte; 3])), [byte; 3]);
        }
    }

    #[test]
    fn white_has_full_lightness_and_no_hue() {
        assert!(to_oklab(Vec3::ONE).abs_diff_eq(Vec3::X, 1e-4));
    }
}
