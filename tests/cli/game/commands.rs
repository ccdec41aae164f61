//! Every command but `execute`.

use fastnbt::Value;

use super::{Context, Game, syntax};
use crate::kit::field;

impl Game {
    pub(super) fn run_words(&mut self, context: Context, words: &[&str]) {
        match *words {
            ["execute", ref rest @ ..] => self.execute(context, rest),
            ["scoreboard", ref rest @ ..] => self.scoreboard(rest),
            ["function", id] => self.call(context, id),
            ["schedule", "function", id, delay] => {
                let ticks: u64 = delay.strip_suffix('t').unwrap().parse().unwrap();
                assert!(ticks > 0, "the game refuses to schedule for the same tick");
                self.scheduled.insert(id.to_owned(), self.time + ticks);
            }
            ["give", who, item] => {
                self.given.extend(self.select(context, who).iter().map(|_| item.to_owned()))
            }
            ["tellraw", who, text] => {
                let text: serde_json::Value = serde_json::from_str(text).unwrap();
                self.chat.extend(self.select(context, who).iter().map(|_| text.to_string()));
            }
            ["kill", who] => self
                .select(context, who)
                .into_iter()
                .for_each(|at| self.entities[at].is_alive = false),
            ["summon", kind, x, y, z, nbt] => {
                let at = self.spawn(
                    kind.strip_prefix("minecraft:").unwrap(),
                    context.point([x, y, z]).into(),
                    [0.0; 2],
                );
                let entity = &mut self.entities[at];
                entity.nbt = syntax::snbt(nbt);
                if let Value::List(tags) = field(&entity.nbt, "Tags") {
                    entity.tags = tags.iter().map(|tag| tag.as_str().unwrap().to_owned()).collect();
                }
            }
            ["data", "merge", "entity", who @ "@s", nbt] => {
                self.select(context, who)
                    .into_iter()
                    .for_each(|at| merge(&mut self.entities[at].nbt, syntax::snbt(nbt)));
            }
            _ => panic!("unknown command: {}", words.join(" ")),
        }
    }

    /// As in the game, a command on an objective that does not exist does nothing.
    fn scoreboard(&mut self, words: &[&str]) {
        match *words {
            ["objectives", "add", objective, "dummy"] => {
                drop(self.scores.entry(objective.to_owned()).or_default())
            }
            ["players", "reset", holder, objective] => {
                drop(self.scores.get_mut(objective).map(|scores| scores.remove(holder)))
            }
            ["players", verb @ ("set" | "add"), holder, objective, amount] => {
                assert!(holder.len() <= 40, "old versions refuse the name {holder}");
                if let Some(scores) = self.scores.get_mut(objective) {
                    let score = scores.entry(holder.to_owned()).or_default();
                    *score = if verb == "add" { *score } else { 0 }
                        .wrapping_add(amount.parse().unwrap());
                }
            }
            _ => panic!("unknown: scoreboard {}", words.join(" ")),
        }
    }
}

fn merge(target: &mut Value, source: Value) {
    match (target, source) {
        (Value::Compound(target), Value::Compound(source)) => {
            source
                .into_iter()
                .for_each(|(key, value)| merge(target.entry(key).or_insert(Value::Byte(0)), value));
        }
        (target, source) => *target = source,
    }
}
