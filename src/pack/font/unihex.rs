//! Glyphs in GNU Unifont's `.hex` form, zipped, which is how the game has Chinese, Japanese and Korean.

use std::io::Cursor;

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::io::read_capped;

const ROWS: usize = 16;

/// All of Unifont is a quarter of this.
const MAX_BYTES: usize = 32 << 20;

/// For each letter, the hexadecimal digits of its rows.
pub(super) struct Unihex(FxHashMap<char, Box<[u8]>>);

impl Unihex {
    pub fn read(zip: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let mut archive = ZipArchive::new(Cursor::new(zip))?;
        let mut glyphs = FxHashMap::default();
        let mut room = MAX_BYTES;
        for index in 0..archive.len() {
            let file = archive.by_index(index)?;
            if file.name()?.ends_with(".hex") {
                let bytes = read_capped(file, room)?;
                room -= bytes.len();
                glyphs.extend(String::from_utf8_lossy(&bytes).lines().filter_map(|line| {
                    let (code, rows) = line.trim().split_once(':')?;
                    Some((
                        char::from_u32(u32::from_str_radix(code, 16).ok()?)?,
                        rows.as_bytes().into(),
                    ))
                }));
            }
        }
        Ok(Self(glyphs))
    }

    pub fn image(&self, letter: char) -> Option<RgbaImage> {
        let digits = self.0.get(&letter).filter(|it| matches!(it.len(), 32 | 64 | 96 | 128))?;
        let across = (digits.len() / ROWS) as u32;
        Some(RgbaImage::from_fn(4 * across, ROWS as u32, |x, y| {
            let digit = char::from(digits[(y * across + x / 4) as usize]).to_digit(16).unwrap_or(0);
            Rgba([if digit << (x % 4) & 8 == 0 { 0 } else { 255 }; 4])
        }))
    }
}
