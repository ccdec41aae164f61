//! Tells commands apart, and runs the small ones.

use fastnbt::Value;
use serde_json::{Value as Json, json};

use super::{Context, Game, Outcome, execute, syntax};
use crate::sandbox::field;

impl Game {
    pub(super) fn run_words(&mut self, context: Context, words: &[&str]) -> Outcome {
        if self.counts_stages() {
            self.spend(match *words {
                ["execute", ref rest @ ..] => execute::count_stages(rest),
                ["function", _] => 0,
                _ => 1,
            });
        }
        match *words {
            ["execute", ref rest @ ..] => return self.execute(context, rest),
            ["scoreboard", ref rest @ ..] => return self.scoreboard(context, rest),
            ["trigger", objective, ref rest @ ..] => return self.trigger(context, objective, rest),
            ["data", ref rest @ ..] => return self.data(context, rest),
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
                let text = self.resolved(context, serde_json::from_str(text).unwrap()).to_string();
                let players = self
                    .select(context, who)
                    .into_iter()
                    .filter(|&at| self.entities[at].kind == "player");
                self.chat.extend(vec![text; players.count()]);
            }
            ["title", "@s", "actionbar", text] => drop(serde_json::from_str::<Json>(text).unwrap()),
            ["kill", who] => self.select(context, who).into_iter().for_each(|at| self.kill(at)),
            ["tp", "@s", x, y, z] => {
                self.entities[context.executor?].pos = context.point([x, y, z])
            }
            ["tag", who, verb @ ("add" | "remove"), tag] => {
                for at in self.select(context, who) {
                    let tags = &mut self.entities[at].tags;
                    if verb == "add" {
                        tags.insert(tag.to_owned())
                    } else {
                        tags.remove(tag)
                    };
                }
            }
            ["summon", kind, x, y, z, nbt] => {
                let kind = kind.strip_prefix("minecraft:").unwrap();
                let at = self.spawn(kind, context.point([x, y, z]).into(), [0.0; 2]);
                let entity = &mut self.entities[at];
                entity.nbt = syntax::snbt(nbt);
                if let Value::List(tags) = field(&entity.nbt, "Tags") {
                    entity.tags = tags.iter().map(|tag| tag.as_str().unwrap().to_owned()).collect();
                }
                if entity.is_frame() {
                    self.check_attachment(&self.entities[at].nbt);
                }
            }
            _ => panic!("unknown command: {}", words.join(" ")),
        }
        Some(1)
    }

    /// A text component with its scores and selectors turned into text.
    fn resolved(&self, context: Context, text: Json) -> Json {
        if let Json::Array(parts) = text {
            return parts.into_iter().map(|part| self.resolved(context, part)).collect();
        }
        let score = ["name", "objective"].map(|key| text["score"][key].as_str());
        match (score, text["selector"].as_str()) {
            ([Some(name), Some(objective)], _) => {
                json!({"text": self.score(name, objective).unwrap().to_string()})
            }
            (_, Some(who)) => json!({"text": self.entities[self.select(context, who)[0]].holder}),
            _ if text["text"].is_string() => text,
            _ => panic!("unknown text {text}"),
        }
    }
}
