//! `atlases/*.json`: the sprites that models name, where they are not simply the texture of that name.

use image::{RgbaImage, imageops};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::edition::Pattern;
use super::lenient_json::parse_json;
use crate::block::namespaced;

/// The atlases that models draw from.
pub(super) const OF_MODELS: [&str; 2] = ["minecraft:items", "minecraft:blocks"];

/// Further ones are passed over, which only leaves more sprites to be found.
const MAX_FILTERS: usize = 256;

/// How a sprite is made from a texture.
#[derive(Clone)]
pub(super) struct Sprite {
    pub texture: String,
    change: Option<Change>,
}

#[derive(Clone)]
enum Change {
    /// Left, top, width and height, in shares of the texture.
    Cut([f64; 4]),
    /// The texture that lists the colours to replace, and the one that lists their replacements.
    Recolor([String; 2]),
}

enum Source {
    /// The folder under `textures`, and what replaces it in a sprite's name.
    Folder([String; 2]),
    Named(FxHashMap<String, Sprite>),
    /// Each texture in each palette, of which there may be very many pairs.
    Recolored {
        textures: Vec<String>,
        key: String,
        separator: String,
        palettes: Json,
    },
    /// Drops what earlier sources made.
    Filter(Pattern),
}

/// The sources of some files, the earliest first.
#[derive(Default)]
pub(crate) struct Atlas(Vec<Source>);

impl Atlas {
    pub fn add(&mut self, file: &Json) {
        let mut filters = self.0.iter().filter(|it| matches!(it, Source::Filter(_))).count();
        for source in list(&file["sources"]) {
            let is_filter = source["type"].as_str().is_some_and(|kind| kind.ends_with("filter"));
            filters += usize::from(is_filter);
            if !is_filter || filters <= MAX_FILTERS {
                self.0.extend(Source::read(source));
            }
        }
    }

    pub fn add_bytes(&mut self, file: &[u8]) {
        self.add(&parse_json(file).unwrap_or_default());
    }

    /// One file with the sources of both, as the game joins those of all packs.
    pub fn joined(earlier: &[u8], later: &[u8]) -> Option<Vec<u8>> {
        let [earlier, later] = [earlier, later].map(|file| parse_json::<Json>(file).ok());
        let (earlier, later) = (earlier?, later?);
        let is_repeated = |source: &&Json| list(&later["sources"]).any(|it| it == *source);
        let all =
            list(&earlier["sources"]).filter(|it| !is_repeated(it)).chain(list(&later["sources"]));
        Some(serde_json::json!({"sources": Vec::from_iter(all)}).to_string().into_bytes())
    }

    /// The ways to make a sprite, the winner first.
    pub(super) fn sprites(&self, id: &str) -> impl Iterator<Item = Sprite> {
        let (namespace, path) = id.split_once(':').unwrap_or_default();
        let drops = move |source: &&Source| matches!(source, Source::Filter(it) if it.fits(namespace, path));
        let kept = self.0.iter().rev().take_while(move |source| !drops(source));
        kept.filter_map(move |source| match source {
            Source::Folder([folder, prefix]) => {
                let texture = format!("{namespace}:{folder}{}", path.strip_prefix(prefix)?);
                Some(Sprite { texture, change: None })
            }
            Source::Named(sprites) => sprites.get(id).cloned(),
            Source::Recolored { textures, key, separator, palettes } => {
                textures.iter().find_map(|texture| {
                    let palette =
                        id_in(&palettes[id.strip_prefix(texture)?.strip_prefix(separator)?])?;
                    Some(Sprite {
                        texture: texture.clone(),
                        change: Some(Change::Recolor([key.clone(), palette])),
                    })
                })
            }
            Source::Filter(_) => None,
        })
    }

    /// The ids of the textures from which a sprite may be made.
    pub fn ingredients(&self, id: &str) -> Vec<String> {
        let of = |Sprite { texture, change }| match change {
            Some(Change::Recolor([key, palette])) => vec![texture, key, palette],
            _ => vec![texture],
        };
        self.sprites(id).flat_map(of).collect()
    }
}

impl Sprite {
    pub fn plain(texture: &str) -> Self {
        Self { texture: texture.to_owned(), change: None }
    }

    pub fn is_cut(&self) -> bool {
        matches!(self.change, Some(Change::Cut(_)))
    }

    pub fn is_changed(&self) -> bool {
        self.change.is_some()
    }

    pub fn make(&self, load: impl Fn(&str) -> Option<RgbaImage>) -> Option<RgbaImage> {
        let mut image = load(&self.texture)?;
        match &self.change {
            None => {}
            Some(Change::Cut(shares)) => {
                let sides = [image.width(), image.height()];
                // The hair keeps a third of 48 from being rounded down to 15.
                let [x, y, width, height] =
                    [0, 1, 2, 3].map(|at| (shares[at] * f64::from(sides[at % 2]) + 1e-6) as u32);
                image = imageops::crop_imm(&image, x, y, width, height).to_image();
            }
            Some(Change::Recolor([key, palette])) => {
                let (key, palette) = (load(key)?, load(palette)?);
                let pairs = key.pixels().zip(palette.pixels()).filter(|(old, _)| old[3] > 0);
                let colors: FxHashMap<_, _> =
                    pairs.map(|(old, new)| (&old.0[..3], new.0)).collect();
                for texel in image.pixels_mut() {
                    if let Some(&[r, g, b, alpha]) = colors.get(&texel.0[..3]) {
                        texel.0 = [r, g, b, (u16::from(texel[3]) * u16::from(alpha) / 255) as u8];
                    }
                }
            }
        }
        Some(image).filter(|image| !image.is_empty())
    }
}

impl Source {
    fn read(json: &Json) -> Option<Self> {
        let kind = json["type"].as_str()?;
        let text = |key: &str| json[key].as_str().map(str::to_owned);
        Some(match kind.strip_prefix("minecraft:").unwrap_or(kind) {
            "directory" => Self::Folder([text("source")? + "/", text("prefix")?]),
            "single" => {
                let texture = id_in(&json["resource"])?;
                let name = id_in(&json["sprite"]).unwrap_or_else(|| texture.clone());
                Self::Named(FxHashMap::from_iter([(name, Sprite::plain(&texture))]))
            }
            "unstitch" => {
                let texture = id_in(&json["resource"])?;
                let [across, down] =
                    ["divisor_x", "divisor_y"].map(|key| json[key].as_f64().unwrap_or(1.0));
                let cut = |region: &Json| {
                    let [x, y, width, height] =
                        ["x", "y", "width", "height"].map(|key| region[key].as_f64());
                    let change = Some(Change::Cut([
                        x? / across,
                        y? / down,
                        width? / across,
                        height? / down,
                    ]));
                    Some((id_in(&region["sprite"])?, Sprite { texture: texture.clone(), change }))
                };
                Self::Named(list(&json["regions"]).filter_map(cut).collect())
            }
            "paletted_permutations" => Self::Recolored {
                textures: list(&json["textures"]).filter_map(id_in).collect(),
                key: id_in(&json["palette_key"])?,
                separator: text("separator").unwrap_or_else(|| "_".into()),
                palettes: json["permutations"].clone(),
            },
            "filter" => Self::Filter(Pattern::read(&json["pattern"]).ok()?),
            _ => return None,
        })
    }
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

/// No path is near so long, and each of a texture's regions keeps a copy.
fn id_in(json: &Json) -> Option<String> {
    json.as_str().filter(|id| id.len() <= 1024).map(namespaced)
}
