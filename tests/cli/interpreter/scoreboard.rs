//! The `scoreboard` and `trigger` commands. Scores wrap around at 32 bits, as Java's do.

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Game, Outcome};

#[derive(Default)]
pub(super) struct Objective {
    is_trigger: bool,
    pub scores: BTreeMap<String, i32>,
    /// Those who may use the trigger, once.
    enabled: BTreeSet<String>,
}

impl Game {
    /// As in the game, a command on an objective that does not exist fails.
    pub(super) fn scoreboard(&mut self, context: Context, words: &[&str]) -> Outcome {
        match *words {
            ["objectives", "add", name, kind @ ("dummy" | "trigger")] => {
                assert!(name.len() <= 16, "old versions refuse the objective {name}");
                let objective = Objective { is_trigger: kind == "trigger", ..Objective::default() };
                self.objectives.entry(name.to_owned()).or_insert(objective);
            }
            ["objectives", "remove", name] => drop(self.objectives.remove(name)?),
            ["players", "get", who, objective] => return self.score_of(context, who, objective),
            ["players", verb @ ("reset" | "enable"), who, objective] => {
                let (holders, objective) =
                    (self.holders(context, who), self.objectives.get_mut(objective)?);
                for holder in holders {
                    if verb == "enable" {
                        assert!(objective.is_trigger);
                        objective.scores.entry(holder.clone()).or_default();
                        objective.enabled.insert(holder);
                    } else {
                        objective.scores.remove(&holder);
                        objective.enabled.remove(&holder);
                    }
                }
            }
            ["players", verb @ ("set" | "add" | "remove"), who, objective, amount] => {
                let amount: i32 = amount.parse().unwrap();
                assert!(verb == "set" || amount >= 0, "the game refuses to {verb} {amount}");
                let sign = match verb {
                    "set" => "=",
                    "add" => "+=",
                    _ => "-=",
                };
                self.change_scores(context, who, objective, |score| {
                    operation(sign)(score, amount)
                })?;
            }
            ["players", "operation", target, objective, sign, source, source_objective] => {
                assert!(target != "*" || source != "*", "unknown: * on both sides");
                self.objectives.get(objective)?;
                // The target is tracked before `*` is read, so it must not be new to it.
                assert!(
                    source != "*" || self.is_tracked(target),
                    "unknown: * into the new holder {target}"
                );
                let mut operands = Vec::new();
                self.change_scores(context, source, source_objective, |score| {
                    operands.push(score);
                    score
                })?;
                let apply = operation(sign);
                self.change_scores(context, target, objective, |score| {
                    operands.iter().copied().fold(score, apply)
                })?;
            }
            _ => panic!("unknown: scoreboard {}", words.join(" ")),
        }
        Some(1)
    }

    pub(super) fn trigger(&mut self, context: Context, name: &str, words: &[&str]) -> Outcome {
        let holder = self.holders(context, "@s").pop()?;
        let objective = self.objectives.get_mut(name)?;
        objective.enabled.take(&holder)?;
        let score = objective.scores.get_mut(&holder)?;
        *score = match *words {
            [] => score.wrapping_add(1),
            ["set", value] => value.parse().unwrap(),
            _ => panic!("unknown: trigger {}", words.join(" ")),
        };
        Some(*score)
    }

    pub fn score(&self, holder: &str, objective: &str) -> Option<i32> {
        self.objectives.get(objective)?.scores.get(holder).copied()
    }

    pub(super) fn score_of(&self, context: Context, who: &str, objective: &str) -> Option<i32> {
        assert!(who == "@s" || !who.starts_with(['@', '*']), "{who} may be several holders");
        self.score(&self.holders(context, who).pop()?, objective)
    }

    /// Whoever it names gets a score of 0 first, if they had none.
    pub(super) fn change_scores(
        &mut self,
        context: Context,
        who: &str,
        name: &str,
        mut change: impl FnMut(i32) -> i32,
    ) -> Option<()> {
        if who == "*" {
            let others = self.objectives.iter().filter(|(other, _)| *other != name);
            let tracked: Vec<_> =
                others.flat_map(|(_, other)| other.scores.keys().cloned()).collect();
            let scores = &mut self.objectives.get_mut(name)?.scores;
            for holder in tracked {
                scores.entry(holder).or_default();
            }
            scores.values_mut().for_each(|score| *score = change(*score));
            return Some(());
        }
        let holders = Some(self.holders(context, who)).filter(|holders| !holders.is_empty())?;
        let scores = &mut self.objectives.get_mut(name)?.scores;
        for holder in holders {
            let score = scores.entry(holder).or_default();
            *score = change(*score);
        }
        Some(())
    }

    fn is_tracked(&self, holder: &str) -> bool {
        self.objectives.values().any(|objective| objective.scores.contains_key(holder))
    }

    fn holders(&self, context: Context, who: &str) -> Vec<String> {
        assert!(who.len() <= 40, "old versions refuse the name {who}");
        match who {
            "*" => self.objectives.values().flat_map(|own| own.scores.keys().cloned()).collect(),
            _ if who.starts_with('@') => self
                .select(context, who)
                .into_iter()
                .map(|at| self.entities[at].holder.clone())
                .collect(),
            _ => vec![who.to_owned()],
        }
    }
}

fn operation(sign: &str) -> fn(i32, i32) -> i32 {
    match sign {
        "=" => |_, operand| operand,
        "+=" => i32::wrapping_add,
        "-=" => i32::wrapping_sub,
        "*=" => i32::wrapping_mul,
        // The game rounds down, which these do too for a divisor above 0.
        "/=" => {
            |score, operand| score.div_euclid(operand.try_into().map(u32::cast_signed).unwrap())
        }
        "%=" => {
            |score, operand| score.rem_euclid(operand.try_into().map(u32::cast_signed).unwrap())
        }
        ">" => i32::max,
        _ => panic!("unknown operation {sign}"),
    }
}
