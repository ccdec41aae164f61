//! How shades become heights. A column runs from north to south, and each pixel's shade says whether
//! its block is higher than the one before, level with it, or lower.
//!
//! The heights that a block may take, given those before it, are always one unbroken [`HeightRange`]. So a
//! height limit needs two numbers a column, and is exact.

use super::palette::{Class, Footing};
use crate::map_color::Shade;

/// The shape of a build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Stairs {
    /// Every block as low as its shade allows.
    #[default]
    Valley,
    /// One step up or down a row.
    Classic,
    /// One level, and so one shade.
    Flat,
}

/// The heights from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::mapart) struct HeightRange {
    pub low: i16,
    pub high: i16,
}

impl HeightRange {
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// With all that lies between.
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}

/// What a column holds at one row; `None` is a transparent pixel.
pub(in crate::mapart) type Cell = Option<Class>;

#[derive(Clone, Copy, Debug)]
pub(in crate::mapart) struct Staircase {
    pub stairs: Stairs,
    /// The highest layer; the lowest is 0.
    pub top: i16,
    /// The block of the north row.
    pub north: Class,
}

/// How many blocks of water make a shade, on either colour of the game's chequerboard.
pub(in crate::mapart) fn water_depth(shade: Shade) -> i16 {
    match shade {
        Shade::Bright => 1,
        Shade::Normal => 5,
        Shade::Dark | Shade::Darkest => 10,
    }
}

impl Staircase {
    pub fn anywhere(&self) -> HeightRange {
        HeightRange { low: 0, high: self.top }
    }

    /// Where a cell can be, on its own.
    pub fn room(&self, cell: Cell) -> HeightRange {
        let low = cell.map_or(0, |class| match class.footing {
            Footing::Nothing => 0,
            Footing::Support => 1,
            Footing::Depth { supported } => water_depth(class.shade) - 1 + i16::from(supported),
        });
        HeightRange { low, high: self.top }
    }

    /// Whether `cell` can show its shade south of `north`, at some height.
    pub fn may_follow(&self, north: Cell, cell: Class) -> bool {
        match (cell.is_water(), self.stairs) {
            (true, Stairs::Flat) => cell.shade == Shade::Bright,
            (true, _) => true,
            // The map looks through a transparent pixel to something lower.
            _ if north.is_none() => cell.shade == Shade::Bright,
            (_, Stairs::Flat) => cell.shade == Shade::Normal,
            _ => true,
        }
    }

    /// Where `cell` can be, when `north` lies within `span`.
    pub fn southward(&self, north: Cell, span: HeightRange, cell: Cell) -> HeightRange {
        self.step(span, rise(north, cell)).and(self.room(cell))
    }

    /// Where the block north of `cell` must be, when `cell` lies within `span`.
    pub fn northward(&self, north: Cell, span: HeightRange, cell: Cell) -> HeightRange {
        self.step(span.and(self.room(cell)), rise(north, cell).map(|rise| -rise))
    }

    fn step(&self, HeightRange { low, high }: HeightRange, rise: Option<i16>) -> HeightRange {
        match (rise, self.stairs) {
            (None, _) => self.anywhere(),
            (Some(1), Stairs::Valley) => HeightRange { low: low + 1, high: self.top },
            (Some(-1), Stairs::Valley) => HeightRange { low: 0, high: high - 1 },
            (Some(rise), _) => HeightRange { low: low + rise, high: high + rise },
        }
    }

    /// The least height of every cell of a column, which starts with the north row's. That one
    /// lies no lower than `start`. `None` if the column does not fit.
    pub fn heights(&self, column: &[Cell], start: i16) -> Option<Vec<i16>> {
        let mut spans = vec![self.room(column[0]).and(HeightRange { low: start, high: self.top })];
        for (row, pair) in column.windows(2).enumerate() {
            spans.push(self.southward(pair[0], spans[row], pair[1]));
        }
        if spans.iter().any(|span| span.is_empty()) {
            return None;
        }
        let mut heights: Vec<i16> = spans.iter().map(|span| span.low).collect();
        for row in (1..column.len()).rev() {
            let settled = HeightRange { low: heights[row], high: heights[row] };
            let needed = self.northward(column[row - 1], settled, column[row]);
            heights[row - 1] = heights[row - 1].max(needed.low);
        }
        Some(heights)
    }
}

/// The sign of the step from `north` to `cell`, unless any step will do.
fn rise(north: Cell, cell: Cell) -> Option<i16> {
    let class = north.and(cell).filter(|class| !class.is_water())?;
    Some(match class.shade {
        Shade::Bright => 1,
        Shade::Normal => 0,
        Shade::Dark | Shade::Darkest => -1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `/` is bright, `-` normal and `\` dark; `_` is normal on a support and `~` is deep water.
    fn heights(stairs: Stairs, top: i16, shades: &str) -> Option<Vec<i16>> {
        let cell = |symbol| {
            let (shade, footing) = match symbol {
                '/' => (Shade::Bright, Footing::Nothing),
                '-' => (Shade::Normal, Footing::Nothing),
                '_' => (Shade::Normal, Footing::Support),
                '~' => (Shade::Dark, Footing::Depth { supported: false }),
                _ => (Shade::Dark, Footing::Nothing),
            };
            Some(Class { shade, footing })
        };
        let column: Vec<Cell> = shades.chars().map(cell).collect();
        Staircase { stairs, top, north: column[0]? }.heights(&column, 0)
    }

    #[test]
    fn a_valley_drops_to_the_floor_at_once() {
        assert_eq!(heights(Stairs::Valley, 9, r"-///\/\\").unwrap(), [0, 1, 2, 3, 0, 2, 1, 0]);
    }

    #[test]
    fn classic_stairs_take_single_steps() {
        assert_eq!(heights(Stairs::Classic, 9, r"-\//-\").unwrap(), [1, 0, 1, 2, 2, 1]);
    }

    #[test]
    fn supports_and_water_lift_their_neighbours() {
        assert_eq!(heights(Stairs::Valley, 20, r"--_~/\").unwrap(), [1, 1, 1, 9, 10, 0]);
    }

    #[test]
    fn the_limit_is_exact() {
        assert!(heights(Stairs::Valley, 3, "-/-//").is_some());
        assert!(heights(Stairs::Valley, 3, "_/-//").is_none());
    }
}
