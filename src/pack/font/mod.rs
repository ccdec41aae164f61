//! Fonts: a pack's providers of glyphs, over the built-in letters.
//!
//! Lengths are in font pixels, of which a capital is seven high. y grows downward from the line's top.

mod builtin;
mod unihex;

use std::sync::Arc;

use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::unihex::Unihex;
use super::Assets;
use super::files::Kind;
use crate::block::namespaced;
use crate::cache::{Lazy, Log, Memo};

const DEFAULT: &str = "minecraft:default";

/// Where the baseline lies.
const ASCENT: f32 = 7.0;

/// Bounds fonts that refer to each other.
const MAX_FILES: usize = 64;

pub(crate) struct Glyph {
    pub image: RgbaImage,
    /// The size of one of its texels.
    pub texel: f32,
    pub top: f32,
    pub advance: f32,
}

pub(crate) struct Font {
    /// The first that has a letter draws it.
    providers: Vec<Provider>,
    glyphs: Memo<char, Arc<Glyph>>,
}

enum Provider {
    Space(FxHashMap<char, f32>),
    Sheet(Sheet),
    /// Before 1.20: a sheet for each 256 code points, named by this pattern.
    Pages(String),
    Unihex(String, Lazy<Option<Unihex>>),
}

/// A texture that is cut into equal cells.
struct Sheet {
    texture: String,
    cells: FxHashMap<char, [u32; 2]>,
    grid: [u32; 2],
    height: f32,
    ascent: f32,
}

impl Assets {
    /// `None` is the default font. One that no pack has is the default too.
    pub fn font(&self, id: Option<&str>, log: &Log) -> Arc<Font> {
        let id = id.unwrap_or(DEFAULT);
        self.fonts.get(id, log, |log| {
            self.packs.note_old_layers(log);
            let mut providers = Vec::new();
            self.add_providers(id, &mut providers, &mut 0, log);
            if providers.is_empty() && id != DEFAULT {
                return self.font(None, log);
            }
            Arc::new(Font { providers, glyphs: Memo::default() })
        })
    }

    /// The letter as a pack draws it, or else as the built-in font does.
    pub fn glyph(&self, font: &Font, letter: char, log: &Log) -> Arc<Glyph> {
        font.glyphs.get(&letter, log, |log| {
            let own = font.providers.iter().find_map(|it| self.provided(it, letter, log));
            Arc::new(own.unwrap_or_else(|| builtin::glyph(letter)))
        })
    }

    /// As in the game, the font's files in all packs count, the topmost first.
    fn add_providers(&self, id: &str, providers: &mut Vec<Provider>, files: &mut usize, log: &Log) {
        *files += 1;
        if *files > MAX_FILES {
            return;
        }
        let documents = self.packs.documents(Kind::Font, id, log).collect::<Vec<_>>();
        for json in documents.iter().flat_map(listed_providers) {
            // These are for players who have asked for uniform or Japanese letters.
            if ["uniform", "jp"].iter().any(|option| json["filter"][option] == true) {
                continue;
            }
            match (kind_of(json), json["id"].as_str()) {
                ("reference", Some(other)) => self.add_providers(other, providers, files, log),
                _ => providers.extend(Provider::read(json)),
            }
        }
    }

    fn provided(&self, provider: &Provider, letter: char, log: &Log) -> Option<Glyph> {
        match provider {
            Provider::Space(advances) => {
                advances.get(&letter).map(|&advance| Glyph::blank(advance))
            }
            Provider::Sheet(sheet) => {
                let &place = sheet.cells.get(&letter)?;
                let cell = cell_of(&*self.texture(&sheet.texture, log)?, place, sheet.grid)?;
                let texel = sheet.height / cell.height() as f32;
                let width = (inked_columns(&cell).end as f32 * texel + 0.5).trunc();
                // Before 1.19 the space was a blank cell, and its width was in the game's code.
                let advance = if letter == ' ' && width == 0.0 { 4.0 } else { width + 1.0 };
                Some(Glyph { image: cell, texel, top: ASCENT - sheet.ascent, advance })
            }
            Provider::Pages(pattern) => {
                let [0, 0, page, index] = u32::from(letter).to_be_bytes() else { return None };
                let sheet = self.texture(&pattern.replace("%s", &format!("{page:02x}")), log)?;
                Glyph::of_unifont(&cell_of(
                    &sheet,
                    [index % 16, index / 16].map(u32::from),
                    [16; 2],
                )?)
            }
            Provider::Unihex(id, glyphs) => {
                let load = |log: &Log| self.packs.file(Kind::Glyphs, id, log, Unihex::read);
                Glyph::of_unifont(&glyphs.get(log, load).as_ref()?.image(letter)?)
            }
        }
    }
}

impl Provider {
    fn read(json: &Json) -> Option<Self> {
        Some(match kind_of(json) {
            "space" => {
                let advance = |(letter, advance): (&String, &Json)| {
                    Some((letter.chars().next()?, advance.as_f64()? as f32))
                };
                Self::Space(json["advances"].as_object()?.iter().filter_map(advance).collect())
            }
            "bitmap" => Self::Sheet(Sheet::read(json)?),
            "legacy_unicode" => Self::Pages(texture_id(json["template"].as_str()?)),
            "unihex" => Self::Unihex(glyphs_id(json["hex_file"].as_str()?), Lazy::default()),
            _ => return None,
        })
    }
}

impl Sheet {
    fn read(json: &Json) -> Option<Self> {
        let rows: Vec<_> =
            json["chars"].as_array()?.iter().map(Json::as_str).collect::<Option<_>>()?;
        let cells = (0..).zip(&rows).flat_map(|(y, row)| {
            (0..).zip(row.chars()).filter(|&(_, it)| it != '\0').map(move |(x, it)| (it, [x, y]))
        });
        Some(Self {
            texture: texture_id(json["file"].as_str()?),
            cells: cells.collect(),
            grid: [rows.first()?.chars().count() as u32, rows.len() as u32],
            height: json["height"].as_f64().unwrap_or(8.0) as f32,
            ascent: json["ascent"].as_f64()? as f32,
        })
    }
}

impl Glyph {
    fn blank(advance: f32) -> Self {
        Self { image: RgbaImage::new(0, 0), texel: 1.0, top: 0.0, advance }
    }

    /// Trimmed on both sides, and eight high. None if it is blank.
    fn of_unifont(cell: &RgbaImage) -> Option<Self> {
        let ink = Some(inked_columns(cell)).filter(|ink| !ink.is_empty())?;
        let image =
            imageops::crop_imm(cell, ink.start, 0, ink.end - ink.start, cell.height()).to_image();
        let texel = 8.0 / cell.height() as f32;
        Some(Self { advance: (image.width() as f32 * texel).floor() + 1.0, image, texel, top: 0.0 })
    }
}

/// The paths of the files that a font's file needs. Pages are too many to list, and are always kept.
pub(super) fn references(file: &Json) -> impl Iterator<Item = String> {
    listed_providers(file).iter().filter_map(|json| match kind_of(json) {
        "bitmap" => Some(Kind::Texture.path_of(&texture_id(json["file"].as_str()?))),
        "reference" => Some(Kind::Font.path_of(json["id"].as_str()?)),
        "unihex" => Some(Kind::Glyphs.path_of(&glyphs_id(json["hex_file"].as_str()?))),
        _ => None,
    })
}

fn listed_providers(file: &Json) -> &[Json] {
    file["providers"].as_array().map_or(&[], Vec::as_slice)
}

fn kind_of(provider: &Json) -> &str {
    provider["type"].as_str().map_or("", |kind| kind.strip_prefix("minecraft:").unwrap_or(kind))
}

fn texture_id(file: &str) -> String {
    namespaced(file.strip_suffix(".png").unwrap_or(file))
}

fn glyphs_id(file: &str) -> String {
    namespaced(file.strip_suffix(".zip").unwrap_or(file)).replacen(":font/", ":", 1)
}

fn cell_of(sheet: &RgbaImage, [x, y]: [u32; 2], [columns, rows]: [u32; 2]) -> Option<RgbaImage> {
    let (width, height) = (sheet.width().checked_div(columns)?, sheet.height().checked_div(rows)?);
    (width > 0 && height > 0 && x < columns)
        .then(|| imageops::crop_imm(sheet, x * width, y * height, width, height).to_image())
}

fn inked_columns(image: &RgbaImage) -> std::ops::Range<u32> {
    let mut inked =
        (0..image.width()).filter(|&x| (0..image.height()).any(|y| image[(x, y)][3] > 0));
    inked.next().map_or(0..0, |first| first..inked.next_back().unwrap_or(first) + 1)
}
