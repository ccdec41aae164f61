//! What figures and drawings have in common: sections of lines, with conditions and variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Index, sections};
use crate::pack::blockstate::is_among;

pub(in crate::pack) struct Script(Index);

/// One run through a script.
pub(in crate::pack) struct Run<'a> {
    pub variables: FxHashMap<String, String>,
    /// Answers `has=` and `lacks=`.
    pub has: &'a dyn Fn(&str) -> bool,
}

impl Script {
    pub fn new(text: &'static str) -> Self {
        Self(sections(text))
    }

    /// The commands that a call such as `boat wood=oak` comes to. None if a section or a variable
    /// is unknown.
    pub fn expand(&self, call: &str, run: &mut Run) -> Option<Vec<String>> {
        let (name, settings) = call.split_once(' ').unwrap_or((call, ""));
        run.set(settings);
        let mut commands = Vec::new();
        for (conditions, command) in self.lines(name)? {
            if !run.holds(conditions)? {
                continue;
            }
            let command = run.fill_in(command)?;
            match command.split_once(' ') {
                Some(("set", settings)) => run.set(settings),
                Some(("use", call)) => commands.extend(self.expand(call, run)?),
                Some(("switch", call)) => {
                    commands.extend(self.expand(call, run)?);
                    break;
                }
                _ => commands.push(command),
            }
        }
        Some(commands)
    }

    /// Adds every variable that a section, or one that it calls, may read.
    pub fn collect_variables(&self, name: &str, found: &mut FxHashSet<&'static str>) {
        for (conditions, command) in self.lines(name).into_iter().flatten() {
            found.extend(pairs(conditions).map(|(key, _)| key));
            let openings = [conditions, command].into_iter().flat_map(|t| t.split('{').skip(1));
            found.extend(openings.filter_map(|rest| Some(rest.split_once('}')?.0)));
            let mut words = command.split(' ');
            if let (Some("use" | "switch"), Some(called)) = (words.next(), words.next()) {
                self.collect_variables(called, found);
            }
        }
    }

    /// The conditions and the command of each line.
    fn lines(&self, name: &str) -> Option<impl Iterator<Item = (&'static str, &'static str)>> {
        let lines = self.0.get(name)?.lines();
        Some(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
            line.strip_prefix("if ").and_then(|line| line.split_once(": ")).unwrap_or(("", line))
        }))
    }
}

impl Run<'_> {
    fn set(&mut self, settings: &str) {
        self.variables.extend(pairs(settings).map(|(key, value)| (key.into(), value.into())));
    }

    /// A variable that was never set counts as `no`.
    fn holds(&self, conditions: &str) -> Option<bool> {
        Some(pairs(&self.fill_in(conditions)?).all(|(key, values)| match key {
            "has" => (self.has)(values),
            "lacks" => !(self.has)(values),
            _ => is_among(self.variables.get(key).map_or("no", String::as_str), values),
        }))
    }

    fn fill_in(&self, text: &str) -> Option<String> {
        let mut stretches = text.split('{');
        let mut filled = stretches.next()?.to_owned();
        for stretch in stretches {
            let (name, rest) = stretch.split_once('}')?;
            filled.extend([self.variables.get(name)?, rest]);
        }
        Some(filled)
    }
}

fn pairs(words: &str) -> impl Iterator<Item = (&str, &str)> {
    words.split(' ').filter_map(|word| word.split_once('='))
}

pub(in crate::pack) fn value_of<'a>(key: &str, options: &[&'a str]) -> Option<&'a str> {
    options.iter().find_map(|option| option.strip_prefix(key)?.strip_prefix('='))
}

pub(in crate::pack) fn numbers<const N: usize>(list: &str) -> Option<[f32; N]> {
    let mut words = list.split(',');
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

/// What the `*` of a pattern stands for in `text`; all of `text` if they are simply equal.
pub(in crate::pack) fn wildcard<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => text.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == text).then_some(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_ends_its_section_and_a_use_does_not() {
        let script = Script::new(
            "[a]\nuse b n=1\nif n=2: never\nif has=x{n} unset=no: switch b n=3\nnever\n[b]\nsay {n}",
        );
        let mut run = Run { variables: FxHashMap::default(), has: &|id| id == "x1" };
        assert_eq!(script.expand("a", &mut run).unwrap(), ["say 1", "say 3"]);
    }
}
