//! Game versions, ordered by the `DataVersion` number that the game writes into its files.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::error::Error;
use crate::table;

/// A version of Minecraft: Java Edition. Parse one from a release name such as `1.21.1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameVersion(pub(crate) i32);

struct Release {
    name: &'static str,
    version: GameVersion,
    data_pack_format: u32,
    resource_pack_format: u32,
}

static RELEASES: LazyLock<Vec<Release>> = LazyLock::new(|| {
    table::rows(include_str!("../palettes/releases.tsv"))
        .map(|[name, version, format, resources]| Release {
            name,
            version: GameVersion(version.parse().expect("releases.tsv holds numbers")),
            data_pack_format: format.parse().expect("releases.tsv holds numbers"),
            resource_pack_format: resources.parse().expect("releases.tsv holds numbers"),
        })
        .collect()
});

impl GameVersion {
    /// Files from before 1.9 carry no number.
    pub(crate) const UNNUMBERED: Self = Self(0);
    /// The 1.13 snapshot in which names replaced numeric ids and damage values.
    pub(crate) const FLATTENING: Self = Self(1451);
    pub(crate) const V1_13: Self = Self(1519);
    pub(crate) const V1_14: Self = Self(1952);
    pub(crate) const V1_16: Self = Self(2566);
    pub(crate) const V1_17: Self = Self(2724);
    pub(crate) const V1_18: Self = Self(2860);
    pub(crate) const V1_19: Self = Self(3105);
    pub(crate) const V1_20_5: Self = Self(3837);
    pub(crate) const V1_21: Self = Self(3953);
    /// The 26.1 snapshot that moved dimensions, players and maps into new folders.
    pub(crate) const NAMESPACED_FOLDERS: Self = Self(4772);
    /// The target when no save names one: 1.21.1, whose files later games upgrade.
    pub(crate) const DEFAULT: Self = Self(3955);

    /// The newest release whose formats are known.
    pub(crate) fn newest() -> Self {
        RELEASES[RELEASES.len() - 1].version
    }

    /// The `pack_format` of a data pack, or 0 before there were any.
    pub(crate) fn data_pack_format(self) -> u32 {
        self.release().data_pack_format
    }

    pub(crate) fn resource_pack_format(self) -> u32 {
        self.release().resource_pack_format
    }

    /// A snapshot's has a name that can be typed.
    pub(crate) fn last_release(self) -> Self {
        self.release().version
    }

    /// The last release that is not newer than this version.
    fn release(self) -> &'static Release {
        &RELEASES[RELEASES.partition_point(|r| r.version <= self).saturating_sub(1)]
    }
}

impl FromStr for GameVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim();
        let name = name.strip_suffix(".0").unwrap_or(name);
        RELEASES.iter().find(|r| r.name == name).map(|r| r.version).ok_or_else(|| {
            Error::usage(format!(
                "`{text}` is not a known release; give one from 1.8 to {}, such as 1.21.1",
                Self::newest()
            ))
        })
    }
}

impl fmt::Display for GameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.release() {
            release if release.version == *self => f.write_str(release.name),
            release => write!(f, "data version {} (after {})", self.0, release.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_in_order_and_round_trip() {
        assert!(RELEASES.is_sorted_by_key(|r| r.version));
        for release in RELEASES.iter() {
            assert_eq!(release.name.parse::<GameVersion>().unwrap().to_string(), release.name);
        }
    }

    #[test]
    fn a_snapshot_takes_the_pack_format_of_the_release_before_it() {
        assert_eq!(GameVersion(3120 + 5).data_pack_format(), 10);
        assert_eq!(GameVersion(3125).to_string(), "data version 3125 (after 1.19.2)");
    }
}
