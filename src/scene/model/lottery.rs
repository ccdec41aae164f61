//! Which of a block's weighted models stands at a position. The game has had three rules.

use glam::IVec3;

use crate::version::GameVersion;

/// 1.21.5.
const BOUNDED_DRAWS: GameVersion = GameVersion(4325);

#[derive(Clone, Copy)]
pub(super) struct Lottery {
    rule: Rule,
    /// The parts of a multipart block draw from a seed that is itself drawn.
    is_multipart: bool,
}

#[derive(Clone, Copy)]
enum Rule {
    /// The remainder of some bits of the position's hash.
    Hash,
    /// The remainder of the low half of a random long.
    Long,
    Bounded,
}

impl Lottery {
    pub fn new(version: GameVersion, is_multipart: bool) -> Self {
        let rule = match version {
            _ if version < GameVersion::FLATTENING => Rule::Hash,
            _ if version < BOUNDED_DRAWS => Rule::Long,
            _ => Rule::Bounded,
        };
        Self { rule, is_multipart }
    }

    #[inline]
    pub fn draw_below(self, bound: u32, position: IVec3) -> u32 {
        let seed = seed_of(position);
        let random =
            || Random::new(if self.is_multipart { Random::new(seed).long() } else { seed });
        match self.rule {
            Rule::Hash => u32::from((seed as i16).unsigned_abs()) % bound,
            Rule::Long => (random().long() as i32).unsigned_abs() % bound,
            Rule::Bounded => random().below(bound),
        }
    }
}

/// The game's hash of a position.
pub(super) fn seed_of(IVec3 { x, y, z }: IVec3) -> i64 {
    let mixed = i64::from(x.wrapping_mul(3_129_871)) ^ (i64::from(z) * 116_129_781) ^ i64::from(y);
    mixed.wrapping_mul(mixed).wrapping_mul(42_317_861).wrapping_add(mixed.wrapping_mul(11)) >> 16
}

/// Java's linear congruential generator.
struct Random(u64);

impl Random {
    const MULTIPLIER: u64 = 0x5_deec_e66d;

    fn new(seed: i64) -> Self {
        Self(seed as u64 ^ Self::MULTIPLIER)
    }

    fn int(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(11);
        (self.0 >> 16) as i32
    }

    fn long(mut self) -> i64 {
        (i64::from(self.int()) << 32).wrapping_add(self.int().into())
    }

    fn below(mut self, bound: u32) -> u32 {
        let (bits, bound) = (u64::from(self.int() as u32 >> 1), u64::from(bound));
        (if bound.is_power_of_two() { (bits * bound) >> 31 } else { bits % bound }) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_javas() {
        // `new Random(42)`: `nextInt(10)`, `nextInt(16)` and `nextLong()`.
        assert_eq!([10, 16].map(|bound| Random::new(42).below(bound)), [0, 11]);
        assert_eq!(Random::new(42).long(), -5_025_562_857_975_149_833);
    }

    #[test]
    fn each_version_has_its_rule() {
        // The origin's seed is 0. `new Random(0)` gives 360 for `nextInt(1000)`, and its second int is -723955400.
        let draw = |release: &str| {
            Lottery::new(release.parse().unwrap(), false).draw_below(1000, IVec3::ZERO)
        };
        assert_eq!(["1.12.2", "1.21.4", "1.21.5"].map(draw), [0, 400, 360]);
    }
}
