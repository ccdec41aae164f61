//! The `data` command, with the game's rules for NBT paths.

use std::mem::discriminant;

use fastnbt::{Value, nbt};

use super::{Context, Game, Outcome, syntax};

enum Node<'a> {
    /// `key`, or `key{...}` for a compound that must hold those fields.
    Key(&'a str, Option<Value>),
    /// `[1]`, or from the back `[-1]`.
    Index(isize),
    /// `[]`.
    All,
}

fn parse(path: &str) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    for part in syntax::split(path, '.') {
        let (key, mut rest) = part.split_at(part.find(['[', '{']).unwrap_or(part.len()));
        assert!(
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            "unknown path {path}"
        );
        let pattern = rest.starts_with('{').then(|| syntax::snbt(std::mem::take(&mut rest)));
        nodes.push(Node::Key(key, pattern));
        nodes.extend(rest.split_terminator(']').map(
            |index| match index.strip_prefix('[').unwrap() {
                "" => Node::All,
                index => Node::Index(index.parse().unwrap()),
            },
        ));
    }
    nodes
}

fn place(index: isize, items: &[Value]) -> Option<usize> {
    let at = if index < 0 { items.len().checked_add_signed(index)? } else { index.cast_unsigned() };
    (at < items.len()).then_some(at)
}

fn get<'a>(tag: &'a Value, path: &[Node]) -> Vec<&'a Value> {
    let Some((node, rest)) = path.split_first() else { return vec![tag] };
    let fits = |pattern: &Option<Value>, child: &Value| match (pattern, child) {
        (Some(Value::Compound(wanted)), Value::Compound(fields)) => {
            wanted.iter().all(|(key, value)| fields.get(key) == Some(value))
        }
        (pattern, _) => pattern.is_none(),
    };
    let child = match (node, tag) {
        (Node::Key(key, pattern), Value::Compound(fields)) => {
            fields.get(*key).filter(|child| fits(pattern, child))
        }
        (Node::Index(index), Value::List(items)) => place(*index, items).map(|at| &items[at]),
        (Node::All, Value::List(items)) => {
            return items.iter().flat_map(|item| get(item, rest)).collect();
        }
        _ => None,
    };
    child.map_or(Vec::new(), |child| get(child, rest))
}

/// With `missing`, absent keys are made on the way, as the kind of tag that the next node needs.
/// Absent items never are.
fn reach<'a>(tag: &'a mut Value, path: &[Node], missing: Option<Value>) -> Option<&'a mut Value> {
    let Some((node, rest)) = path.split_first() else { return Some(tag) };
    let child = match (node, tag) {
        (Node::Key(key, None), Value::Compound(fields)) => {
            if let Some(last) = missing.as_ref().filter(|_| !fields.contains_key(*key)) {
                fields.insert((*key).to_owned(), rest.first().map_or(last.clone(), Node::parent));
            }
            fields.get_mut(*key)?
        }
        (Node::Index(index), Value::List(items)) => {
            place(*index, items).map(|at| &mut items[at])?
        }
        (Node::Key(_, Some(_)) | Node::All, _) => {
            panic!("unknown: writing through a pattern or []")
        }
        _ => return None,
    };
    reach(child, rest, missing)
}

impl Node<'_> {
    fn parent(&self) -> Value {
        if matches!(self, Self::Key(..)) { nbt!({}) } else { Value::List(Vec::new()) }
    }
}

fn assert_fits(items: &[Value], item: &Value) {
    let fits = items.first().is_none_or(|first| discriminant(first) == discriminant(item));
    assert!(fits, "before 1.21.5 this list cannot take {item:?}");
}

impl Game {
    /// A command that changes nothing fails.
    pub(super) fn data(&mut self, context: Context, words: &[&str]) -> Outcome {
        match *words {
            ["get", "storage", id, path] => match self.stored(id, path)[..] {
                [Value::Int(number)] => Some(*number),
                [] => None,
                _ => panic!("unknown: data get of anything but one int"),
            },
            ["remove", "storage", id, path] => {
                let path = parse(path);
                let (last, parents) = path.split_last()?;
                match (last, reach(self.storage.get_mut(id)?, parents, None)?) {
                    (Node::Key(key, None), Value::Compound(fields)) => fields.remove(*key),
                    (Node::Index(index), Value::List(items)) => {
                        place(*index, items).map(|at| items.remove(at))
                    }
                    _ => panic!("unknown: data {}", words.join(" ")),
                }
                .map(|_| 1)
            }
            ["modify", "storage", id, path, "set", ref source @ ..] => {
                self.store(id, path, self.source(context, source)?)
            }
            ["modify", "storage", id, path, "append", ref source @ ..] => {
                let item = self.source(context, source)?;
                let Value::List(items) =
                    reach(self.root(id), &parse(path), Some(Value::List(Vec::new())))?
                else {
                    return None;
                };
                assert_fits(items, &item);
                items.push(item);
                Some(1)
            }
            ["merge", "entity", "@s", nbt] => {
                merge(&mut self.entities[context.executor?].nbt, syntax::snbt(nbt));
                Some(1)
            }
            _ => panic!("unknown: data {}", words.join(" ")),
        }
    }

    /// The tags that a path finds.
    pub fn stored(&self, id: &str, path: &str) -> Vec<&Value> {
        self.storage.get(id).map_or(Vec::new(), |root| get(root, &parse(path)))
    }

    pub fn store(&mut self, id: &str, path: &str, value: Value) -> Outcome {
        let path = parse(path);
        let (last, parents) = path.split_last()?;
        let old = match (last, reach(self.root(id), parents, Some(last.parent()))?) {
            (Node::Key(key, None), Value::Compound(fields)) => {
                fields.insert((*key).to_owned(), value.clone())
            }
            (Node::Index(index), Value::List(items)) => {
                assert_fits(items, &value);
                let at = place(*index, items)?;
                Some(std::mem::replace(&mut items[at], value.clone()))
            }
            _ => panic!("unknown: setting that kind of path"),
        };
        (old != Some(value)).then_some(1)
    }

    fn root(&mut self, id: &str) -> &mut Value {
        self.storage.entry(id.to_owned()).or_insert_with(|| nbt!({}))
    }

    fn source(&self, context: Context, words: &[&str]) -> Option<Value> {
        match *words {
            ["value", nbt] => Some(syntax::snbt(nbt)),
            ["from", "storage", id, path] => match self.stored(id, path)[..] {
                [only] => Some(only.clone()),
                [] => None,
                _ => panic!("unknown: copying several tags"),
            },
            ["from", "entity", "@s"] => Some(self.entities[context.executor?].saved()),
            _ => panic!("unknown source {}", words.join(" ")),
        }
    }
}

pub(super) fn merge(target: &mut Value, source: Value) {
    match (target, source) {
        (Value::Compound(target), Value::Compound(source)) => {
            source
                .into_iter()
                .for_each(|(key, value)| merge(target.entry(key).or_insert(Value::Byte(0)), value));
        }
        (target, source) => *target = source,
    }
}
