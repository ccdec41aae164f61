//! The sixteen dyes.

use std::sync::LazyLock;

use crate::color::parse_hex;
use crate::table;

pub(crate) struct Dye {
    pub name: &'static str,
    /// Of banners, wool and beams.
    pub tint: [u8; 3],
    /// Of a sign's letters.
    pub text: [u8; 3],
}

/// In the order of their numbers.
static DYES: LazyLock<Vec<Dye>> = LazyLock::new(|| {
    let color = |hex| parse_hex(hex).expect("dyes.tsv holds colours");
    let dye =
        |[name, tint, text]: [&'static str; 3]| Dye { name, tint: color(tint), text: color(text) };
    table::rows(include_str!("../palettes/dyes.tsv")).map(dye).collect()
});

impl Dye {
    pub fn named(name: &str) -> Option<&'static Self> {
        DYES.iter().find(|dye| dye.name == name)
    }

    /// White is 0.
    pub fn numbered(number: i64) -> Option<&'static Self> {
        DYES.get(usize::try_from(number).ok()?)
    }

    /// The one that a name such as `light_blue_wool` starts with.
    pub fn starting(name: &str) -> Option<&'static Self> {
        DYES.iter().find(|dye| name.strip_prefix(dye.name).is_some_and(|it| it.starts_with('_')))
    }
}
