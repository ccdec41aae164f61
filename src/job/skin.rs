//! Players' skins from files.

use image::{RgbaImage, imageops};

use super::{files, settings};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::mapart::convert::Original;
use crate::scene::props::Skin;
use crate::setting::Setting;

const SIDE: u32 = 64;
const MAX_SIDE: u32 = 1024;

/// The left, top, right and bottom of the parts that the game never lets be clear.
const SOLID: [[u32; 4]; 3] = [[0, 0, 32, 16], [0, 16, 64, 32], [16, 48, 48, 64]];

/// The columns of a wide right arm's back that a slim one leaves clear.
const PAST_SLIM_ARM: [u32; 4] = [54, 20, 56, 32];

const HAT: [u32; 4] = [32, 0, 64, 32];

pub(super) fn read(given: &settings::Skin, cx: &Context) -> Result<Skin> {
    let file = &given.file;
    let not_a_skin = |what: String| {
        Error::reading(file, format!("{what}, and a skin is a picture of 64 x 64 or 64 x 32"))
            .about(Setting::Skin)
    };
    let Original::Raster(raster) = files::read_picture(file, cx)? else {
        return Err(not_a_skin("it is a drawing".into()));
    };
    let mut image = raster.to_rgba().into_owned();
    let (width, height) = image.dimensions();
    if width % SIDE != 0 || width > MAX_SIDE || height != width && height != width / 2 {
        return Err(not_a_skin(format!("it is {width} x {height}")));
    }
    let unit = width / SIDE;
    let is_slim = height == width && texels(PAST_SLIM_ARM, unit).all(|at| image[at][3] == 0);
    if height < width {
        image = with_left_limbs(&image, unit);
    }
    SOLID.into_iter().flat_map(|part| texels(part, unit)).for_each(|at| image[at][3] = 255);
    Ok(Skin { wearer: given.player.clone(), image: image.into(), is_slim })
}

fn texels(part: [u32; 4], unit: u32) -> impl Iterator<Item = (u32, u32)> {
    let [left, top, right, bottom] = part.map(|edge| edge * unit);
    (top..bottom).flat_map(move |y| (left..right).map(move |x| (x, y)))
}

/// A skin from before 1.8 has one arm and one leg, which the game mirrors.
fn with_left_limbs(old: &RgbaImage, unit: u32) -> RgbaImage {
    let mut image = RgbaImage::new(old.width(), old.width());
    imageops::replace(&mut image, old, 0, 0);
    // Many have a solid colour where the hat is, and mean none.
    if texels(HAT, unit).all(|at| old[at][3] >= 128) {
        texels([32, 0, 64, 16], unit).for_each(|at| image[at][3] = 0);
    }
    for (limb, left_limb) in [(0, 16), (40, 32)] {
        // The top, the bottom and the four sides: where each is, where it goes, its top and its height.
        for [from, to, top, height] in [
            [4, 4, 0, 4],
            [8, 8, 0, 4],
            [0, 8, 4, 12],
            [4, 4, 4, 12],
            [8, 0, 4, 12],
            [12, 12, 4, 12],
        ] {
            let side = imageops::crop_imm(
                old,
                (limb + from) * unit,
                (16 + top) * unit,
                4 * unit,
                height * unit,
            );
            let [x, y] = [left_limb + to, 48 + top].map(|edge| i64::from(edge * unit));
            imageops::replace(&mut image, &imageops::flip_horizontal(&*side), x, y);
        }
    }
    image
}
