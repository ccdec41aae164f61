//! The `execute` command, and coordinates.

use glam::DVec3;

use super::{Context, Game, syntax};

const EYE_HEIGHT: f64 = 1.62;

impl Game {
    pub(super) fn execute(&mut self, context: Context, words: &[&str]) {
        let one = |context| vec![context];
        let (contexts, rest) = match *words {
            ["run", ref command @ ..] => return self.run_words(context, command),
            ["as", selector, ref rest @ ..] => (
                self.select(context, selector)
                    .into_iter()
                    .map(|at| Context { executor: Some(at), ..context })
                    .collect(),
                rest,
            ),
            ["at", selector, ref rest @ ..] => {
                let at = |at: usize| Context {
                    pos: self.entities[at].pos,
                    rotation: self.entities[at].rotation,
                    ..context
                };
                (self.select(context, selector).into_iter().map(at).collect(), rest)
            }
            ["anchored", anchor @ ("eyes" | "feet"), ref rest @ ..] => {
                (one(Context { is_anchored_at_eyes: anchor == "eyes", ..context }), rest)
            }
            ["positioned", x, y, z, ref rest @ ..] => {
                (one(Context { pos: context.point([x, y, z]), ..context }), rest)
            }
            ["align", "xyz", ref rest @ ..] => {
                (one(Context { pos: context.pos.floor(), ..context }), rest)
            }
            [sense @ ("if" | "unless"), ref rest @ ..] => {
                let (holds, rest) = self.condition(context, rest);
                (if holds == (sense == "if") { one(context) } else { Vec::new() }, rest)
            }
            _ => panic!("unknown: execute {}", words.join(" ")),
        };
        contexts.into_iter().for_each(|context| self.execute(context, rest));
    }

    fn condition<'a>(&self, context: Context, words: &'a [&'a str]) -> (bool, &'a [&'a str]) {
        match *words {
            ["entity", selector, ref rest @ ..] => {
                (!self.select(context, selector).is_empty(), rest)
            }
            ["block", x, y, z, block, ref rest @ ..] => {
                let is_stone =
                    self.blocks.contains(&context.point([x, y, z]).floor().as_ivec3().to_array());
                (block == if is_stone { "minecraft:stone" } else { "minecraft:air" }, rest)
            }
            ["score", holder, objective, "matches", range, ref rest @ ..] => {
                let score = self.scores.get(objective).and_then(|scores| scores.get(holder));
                (score.is_some_and(|&score| syntax::in_range(score.into(), range)), rest)
            }
            _ => panic!("unknown condition: {}", words.join(" ")),
        }
    }
}

impl Context {
    /// Relative (`~`) or local (`^`) coordinates.
    pub(super) fn point(self, words: [&str; 3]) -> DVec3 {
        let sign = &words[0][..1];
        let offset = DVec3::from(words.map(|word| match word.strip_prefix(sign).unwrap() {
            "" => 0.0,
            number => number.parse().unwrap(),
        }));
        let [yaw, pitch] = self.rotation.map(f64::to_radians);
        let forward = DVec3::new(-yaw.sin() * pitch.cos(), -pitch.sin(), yaw.cos() * pitch.cos());
        let left = DVec3::new(yaw.cos(), 0.0, yaw.sin());
        let anchor = self.pos + DVec3::Y * if self.is_anchored_at_eyes { EYE_HEIGHT } else { 0.0 };
        match sign {
            "~" => self.pos + offset,
            "^" => anchor + left * offset.x + forward.cross(left) * offset.y + forward * offset.z,
            _ => panic!("unknown coordinates {words:?}"),
        }
    }
}
