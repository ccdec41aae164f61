//! The `execute` command, and coordinates.

use std::cmp::Ordering;

use fastnbt::Value;
use glam::DVec3;

use super::storage::merge;
use super::{Context, DIMENSIONS, Game, Outcome, syntax};

const EYE_HEIGHT: f64 = 1.62;

/// How many stages come before `run`.
pub(super) fn count_stages(words: &[&str]) -> u32 {
    let length = match *words {
        [] | ["run", ..] => return 0,
        ["as" | "at" | "in" | "anchored" | "align", ..] => 2,
        ["positioned", "as", ..] | ["if" | "unless", "entity", ..] => 3,
        ["positioned", ..] => 4,
        ["store", _, "score", ..] | ["if" | "unless", "data", ..] => 5,
        ["if" | "unless", "block", ..] | ["if" | "unless", "score", _, _, "matches", ..] => 6,
        ["store", _, "storage" | "entity", ..] | ["if" | "unless", "score", ..] => 7,
        _ => panic!("unknown: execute {}", words.join(" ")),
    };
    1 + count_stages(&words[length..])
}

impl Game {
    pub(super) fn execute(&mut self, context: Context, words: &[&str]) -> Outcome {
        let one = |context| vec![context];
        let (contexts, rest) = match *words {
            ["run", ref command @ ..] => return self.run_words(context, command),
            ["store", kind @ ("result" | "success"), ref rest @ ..] => {
                return self.store_outcome(context, kind, rest);
            }
            ["in", id, ref rest @ ..] => {
                let dimension = DIMENSIONS.iter().position(|known| *known == id)?;
                let scale = |dimension| if dimension == 1 { 8.0 } else { 1.0 };
                let scale = scale(context.dimension) / scale(dimension);
                (
                    one(Context {
                        dimension,
                        pos: context.pos * DVec3::new(scale, 1.0, scale),
                        ..context
                    }),
                    rest,
                )
            }
            ["positioned", "as", selector, ref rest @ ..] => {
                let moved = |at: usize| Context { pos: self.entities[at].pos, ..context };
                (self.select(context, selector).into_iter().map(moved).collect(), rest)
            }
            ["if", "data", "storage", id, path] => {
                return Some(self.stored(id, path).len() as i32).filter(|&count| count > 0);
            }
            ["as", selector, ref rest @ ..] => (
                self.select(context, selector)
                    .into_iter()
                    .map(|at| Context { executor: Some(at), ..context })
                    .collect(),
                rest,
            ),
            ["at", selector, ref rest @ ..] => {
                let at = |at: usize| Context {
                    dimension: self.entities[at].dimension,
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
                let (holds, rest) = self.condition(context, rest)?;
                (if holds == (sense == "if") { one(context) } else { Vec::new() }, rest)
            }
            _ => panic!("unknown: execute {}", words.join(" ")),
        };
        contexts.into_iter().map(|context| self.execute(context, rest)).fold(None, Option::or)
    }

    /// A failure is stored as 0.
    fn store_outcome(&mut self, context: Context, kind: &str, words: &[&str]) -> Outcome {
        let (target, rest) = words.split_at(if words[0] == "score" { 3 } else { 5 });
        // Versions differ in what they store when a later condition or fork ends the command.
        assert!(
            matches!(rest, ["run", ..] | ["if", "data", _, _, _]),
            "unknown: store before {rest:?}"
        );
        let outcome = self.execute(context, rest);
        let number =
            if kind == "success" { outcome.is_some().into() } else { outcome.unwrap_or(0) };
        match *target {
            ["score", who, objective] => self.change_scores(context, who, objective, |_| number)?,
            ["storage", id, path, "int", "1"] => _ = self.store(id, path, Value::Int(number)),
            ["entity", "@s", path, "int", "1"] => {
                let keys = syntax::split(path, '.').into_iter().rev();
                let within = |value, key: &str| {
                    Value::Compound([(key.trim_matches('"').into(), value)].into())
                };
                merge(
                    &mut self.entities[context.executor?].nbt,
                    keys.fold(Value::Int(number), within),
                );
            }
            _ => panic!("unknown: execute store {}", target.join(" ")),
        }
        outcome
    }

    /// `None` if it cannot be asked, which fails `if` and `unless` alike.
    fn condition<'a>(
        &self,
        context: Context,
        words: &'a [&'a str],
    ) -> Option<(bool, &'a [&'a str])> {
        Some(match *words {
            ["data", "storage", id, path, ref rest @ ..] => {
                (!self.stored(id, path).is_empty(), rest)
            }
            ["score", _, objective, ..] if !self.objectives.contains_key(objective) => return None,
            [
                "score",
                left,
                objective,
                sign @ (">" | "="),
                right,
                right_objective,
                ref rest @ ..,
            ] => {
                let scores = self.score_of(context, left, objective).zip(self.score_of(
                    context,
                    right,
                    right_objective,
                ));
                let wanted = if sign == ">" { Ordering::Greater } else { Ordering::Equal };
                (scores.is_some_and(|(left, right)| left.cmp(&right) == wanted), rest)
            }
            ["entity", selector, ref rest @ ..] => {
                (!self.select(context, selector).is_empty(), rest)
            }
            ["block", x, y, z, tag, ref rest @ ..] => {
                (self.is_block(context.point([x, y, z]), tag)?, rest)
            }
            ["score", holder, objective, "matches", range, ref rest @ ..] => {
                let score = self.score_of(context, holder, objective);
                (score.is_some_and(|score| syntax::in_range(score.into(), range)), rest)
            }
            _ => panic!("unknown condition: {}", words.join(" ")),
        })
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
