//! Colours as the built-in files spell them.

use std::sync::LazyLock;

use super::Index;
use crate::dye::Dye;
use crate::table;

static NAMED: LazyLock<Index> = LazyLock::new(|| {
    let rows = table::rows(include_str!("../../../textures/colors.tsv"));
    rows.map(|[name, color]| (name, color)).collect()
});

/// Reads `rrggbb`, `rrggbbaa`, a dye or a name from `colors.tsv`, perhaps with brightnesses as in `oak@80`.
pub(in crate::pack) fn parse(text: &str) -> Option<[u8; 4]> {
    if let Some((color, percent)) = text.rsplit_once('@') {
        return Some(shaded(parse(color)?, percent.parse().ok()?));
    }
    if let Some(Dye { tint: [r, g, b], .. }) = Dye::named(text) {
        return Some([*r, *g, *b, 255]);
    }
    let digits = NAMED.get(text).copied().unwrap_or(text);
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

pub(super) fn shaded([r, g, b, alpha]: [u8; 4], percent: u32) -> [u8; 4] {
    let [r, g, b] = [r, g, b].map(|c| (u32::from(c) * percent / 100).min(255) as u8);
    [r, g, b, alpha]
}
