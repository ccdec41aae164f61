//! Finding a creature's textures under the names that the user's packs have for them.

use std::iter;
use std::sync::{Arc, LazyLock};

use image::RgbaImage;

use super::Coat;
use crate::cache::Log;
use crate::pack::Assets;
use crate::pack::builtin::color;
use crate::pack::builtin::script::wildcard;
use crate::table;

const DEFAULT_PEOPLE: [&str; 9] =
    ["alex", "ari", "efe", "kai", "makena", "noor", "steve", "sunny", "zuri"];
/// Slim Steve.
const PERSON_WITHOUT_UUID: usize = 6;

static RENAMED: LazyLock<Vec<[&str; 2]>> =
    LazyLock::new(|| table::rows(include_str!("../../../textures/figures/renamed.tsv")).collect());

impl Assets {
    /// The texture that the game gives a player who has no skin, and whether its arms are slim.
    pub fn default_skin(&self, uuid: Option<[i32; 4]>, log: &Log) -> (Arc<str>, bool) {
        let hash = uuid.map(|[a, b, c, d]| a ^ b ^ c ^ d);
        let index = hash.map_or(PERSON_WITHOUT_UUID, |hash| hash.rem_euclid(18) as usize);
        let is_slim = index < DEFAULT_PEOPLE.len();
        let build = if is_slim { "slim" } else { "wide" };
        let id = texture_id(&format!("player/{build}/{}", DEFAULT_PEOPLE[index % 9]));

        // Before 1.19.3 there were two.
        let is_alex = hash.is_some_and(|hash| hash & 1 == 1);
        let old_id = texture_id(if is_alex { "alex" } else { "steve" });
        if self.pack_texture(&id, log).is_none() && self.pack_texture(&old_id, log).is_some() {
            return (old_id.into(), is_alex);
        }
        (id.into(), is_slim)
    }

    /// Whether a pack has a texture such as `bat/bat`, or one of just this size: `bat/bat@64x64`.
    pub(super) fn has_skin(&self, wanted: &str, log: &Log) -> bool {
        let (name, size) = wanted.split_once('@').unwrap_or((wanted, ""));
        self.skin_in_packs(name, log).is_some_and(|(_, image)| {
            size.is_empty() || size == format!("{}x{}", image.width(), image.height())
        })
    }

    /// Reads a texture's name and the dyes or colours that multiply it, as in `sheep/wool*red*bfbfbf`.
    pub(super) fn coat(&self, text: &str, log: &Log) -> Coat {
        let mut words = text.split('*');
        let name = words.next().unwrap_or(text);
        let id = self.skin_in_packs(name, log).map_or_else(|| texture_id(name), |(id, _)| id);
        let color = words.filter_map(color::parse).fold([255; 3], |product: [u8; 3], factor| {
            [0, 1, 2].map(|c| (u16::from(product[c]) * u16::from(factor[c]) / 255) as u8)
        });
        Coat { texture: id.into(), color }
    }

    fn skin_in_packs(&self, name: &str, log: &Log) -> Option<(String, Arc<RgbaImage>)> {
        let earlier = RENAMED.iter().flat_map(|[today, earlier]| {
            let stem = wildcard(today, name);
            earlier.split(' ').filter_map(move |earlier| Some(earlier.replace('*', stem?)))
        });
        let mut ids = iter::once(name.to_owned()).chain(earlier).map(|name| texture_id(&name));
        ids.find_map(|id| self.pack_texture(&id, log).map(|image| (id, image)))
    }
}

/// Names lie under `entity/`, unless they start with a slash.
fn texture_id(name: &str) -> String {
    match name.strip_prefix('/') {
        Some(path) => format!("minecraft:{path}"),
        None => format!("minecraft:entity/{name}"),
    }
}
