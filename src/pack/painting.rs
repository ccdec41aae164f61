//! The size and the picture of each painting.

use serde_json::Value as Json;

use super::Assets;
use super::files::Kind;
use crate::block::namespaced;
use crate::cache::Log;
use crate::table;

/// The game's limit, in blocks.
const MAX_SIDE: u64 = 16;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Painting {
    /// Across and down, in blocks.
    pub size: [u32; 2],
    pub texture: String,
}

impl Painting {
    /// From a `painting_variant` file, or the same fields in an entity.
    pub fn read(json: &Json) -> Option<Self> {
        let side = |key| json[key].as_u64().filter(|side| (1..=MAX_SIDE).contains(side));
        Some(Self {
            size: [side("width")? as u32, side("height")? as u32],
            texture: texture_of(json["asset_id"].as_str()?),
        })
    }
}

fn texture_of(id: &str) -> String {
    namespaced(id).replacen(':', ":painting/", 1)
}

impl Assets {
    pub fn painting(&self, id: &str, log: &Log) -> Option<Painting> {
        let listed = || {
            let name = id.strip_prefix("minecraft:")?;
            let mut rows = table::rows::<3>(include_str!("../../palettes/paintings.tsv"));
            let [width, height, _] =
                rows.find(|[.., names]| names.split(' ').any(|it| it == name))?;
            Some([width.parse().ok()?, height.parse().ok()?])
        };
        // A mod before 1.21 gave the size in code, and nearly always had 16 texels to a block.
        let measured = || {
            let (width, height) = self.texture(&texture_of(id), log)?.dimensions();
            Some([width, height].map(|side| (side / 16).clamp(1, MAX_SIDE as u32)))
        };
        self.packs.note_old_layers(log);
        let defined = self.document(Kind::Painting, id, log).and_then(|json| Painting::read(&json));
        defined.or_else(|| {
            Some(Painting { size: listed().or_else(measured)?, texture: texture_of(id) })
        })
    }
}
