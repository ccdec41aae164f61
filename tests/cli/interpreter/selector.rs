//! Entity selectors.

use fastnbt::Value;

use super::{Context, Entity, Game, syntax};

impl Game {
    pub(super) fn select(&self, context: Context, selector: &str) -> Vec<usize> {
        let (base, options) = selector.split_at(2);
        let options = syntax::split(options.trim_start_matches('[').trim_end_matches(']'), ',');
        let mut found: Vec<_> = match base {
            "@s" => context.executor.into_iter().collect(),
            "@e" => (0..self.entities.len()).collect(),
            "@a" | "@p" => {
                (0..self.entities.len()).filter(|&at| self.entities[at].kind == "player").collect()
            }
            _ => panic!("unknown selector {selector}"),
        };
        // A distance keeps a search to one dimension, but `@s` does not search.
        let is_local = base != "@s" && options.iter().any(|option| option.starts_with("distance="));
        found.retain(|&at| {
            let entity = &self.entities[at];
            entity.is_alive
                && (!is_local || entity.dimension == context.dimension)
                && options.iter().all(|option| holds(context, entity, option))
        });
        if base == "@p" {
            let distance = |&at: &usize| self.entities[at].pos.distance(context.pos);
            found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            found.truncate(1);
        }
        found
    }
}

fn holds(context: Context, entity: &Entity, option: &str) -> bool {
    match option.split_once('=').unwrap() {
        ("type", kind) => kind.strip_prefix("minecraft:") == Some(&entity.kind),
        ("tag", tag) => entity.tags.contains(tag),
        ("nbt", pattern) => includes(&entity.nbt, &syntax::snbt(pattern)),
        ("distance", range) => syntax::in_range(entity.pos.distance(context.pos), range),
        ("y_rotation", range) => in_arc(entity.rotation[0], range),
        ("x_rotation", range) => in_arc(entity.rotation[1], range),
        _ => panic!("unknown selector option {option}"),
    }
}

fn includes(tag: &Value, pattern: &Value) -> bool {
    match (tag, pattern) {
        (Value::Compound(fields), Value::Compound(wanted)) => wanted
            .iter()
            .all(|(key, pattern)| fields.get(key).is_some_and(|tag| includes(tag, pattern))),
        _ => tag == pattern,
    }
}

fn in_arc(degrees: f64, range: &str) -> bool {
    let wrapped = |degrees: f64| (degrees + 180.0).rem_euclid(360.0) - 180.0;
    let (angle, [from, to]) = (wrapped(degrees), syntax::range(range).map(wrapped));
    if from > to { angle >= from || angle <= to } else { angle >= from && angle <= to }
}
