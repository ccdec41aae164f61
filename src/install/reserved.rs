//! Map ids that the game's counter never reaches, and that no plugin we know of uses.

use std::ops::Range;

pub(crate) const ALL: Range<u32> = LIVE.start..BUNDLES.end;

/// Handed out in order, and only once.
pub(crate) const LIVE: Range<u32> = 400_000_000..420_000_000;

/// A bundle is made without a look at the save, so it picks its place among these by chance.
pub(crate) const BUNDLES: Range<u32> = 420_000_000..500_000_000;

/// Where a run of `count` ordinary ids starts: at `first`, unless it would then hold a reserved one.
pub(super) fn clear_of(first: u64, count: u64) -> u64 {
    let touches = first < ALL.end.into() && first + count > ALL.start.into();
    if touches { ALL.end.into() } else { first }
}
