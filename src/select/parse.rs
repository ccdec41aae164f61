//! From a selector's text to its query, by the game's rules of which options go together.

use std::ops::RangeInclusive;
use std::str::FromStr;

use winnow::combinator::{opt, preceded};
use winnow::prelude::*;
use winnow::token::{any, take_while};

use super::{Predicate, Query, Selector, Sort, Test};
use crate::block::namespaced;
use crate::error::Error;
use crate::nbt::snbt;
use crate::nbt::syntax::{Parsed, SyntaxError, expect, has, items_until, space, string, word};
use crate::spelling::nearest;
use crate::world::{PLAYER, Uuid};

const OPTIONS: [&str; 20] = [
    "advancements",
    "distance",
    "dx",
    "dy",
    "dz",
    "gamemode",
    "level",
    "limit",
    "name",
    "nbt",
    "scores",
    "sort",
    "tag",
    "team",
    "type",
    "x",
    "x_rotation",
    "y",
    "y_rotation",
    "z",
];
const GAME_MODES: [(&str, i64); 4] =
    [("survival", 0), ("creative", 1), ("adventure", 2), ("spectator", 3)];
const SORTS: [(&str, Sort); 4] = [
    ("nearest", Sort::Nearest),
    ("furthest", Sort::Furthest),
    ("random", Sort::Random),
    ("arbitrary", Sort::Arbitrary),
];

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let query = query(&mut { text }).map_err(|error| error.within(text))?;
        Ok(Self { text: text.to_owned(), query })
    }
}

fn query(input: &mut &str) -> Parsed<Query> {
    let query = match opt(preceded('@', any::<_, SyntaxError>)).parse_next(input)? {
        Some(letter) => with_options(input, letter)?,
        None => named(input)?,
    };
    space(input)?;
    if input.is_empty() {
        Ok(query)
    } else {
        Err(SyntaxError::at(input, "the selector should end here"))
    }
}

fn named(input: &mut &str) -> Parsed<Query> {
    let start = *input;
    let name = string(input)?;
    if name.is_empty() {
        return Err(SyntaxError::at(
            start,
            "expected a player's name, a UUID, or a selector such as @p",
        ));
    }
    let uuid = Uuid::parse(&name);
    let mut query = Query { limit: Some(1), players_only: uuid.is_none(), ..Query::default() };
    query.require(uuid.map_or(Test::PlayerName(name), Test::Uuid));
    Ok(query)
}

fn with_options(input: &mut &str, letter: char) -> Parsed<Query> {
    let (limit, sort) = match letter {
        'p' | 'n' => (Some(1), Sort::Nearest),
        'r' => (Some(1), Sort::Random),
        's' => (Some(1), Sort::Arbitrary),
        'a' | 'e' => (None, Sort::Arbitrary),
        _ => {
            let rest = format!("{letter}{input}");
            return Err(SyntaxError::at(&rest, "the selectors are @p, @a, @r, @s, @e and @n"));
        }
    };
    let players_only = "par".contains(letter);
    let query = Query { limit, sort, players_only, is_self: letter == 's', ..Query::default() };
    let mut options = Options { query, letter, given: Vec::new() };
    if "en".contains(letter) {
        options.query.require(Test::Alive);
    }
    if has(input, '[')? {
        items_until(input, ']', |input| options.read(input))?;
    }
    Ok(options.query)
}

struct Options {
    query: Query,
    letter: char,
    /// Each option so far, and whether it was negated.
    given: Vec<(&'static str, bool)>,
}

impl Options {
    fn read(&mut self, input: &mut &str) -> Parsed<()> {
        let start = *input;
        let option =
            known_option(&string(input)?).map_err(|cause| SyntaxError::at(start, cause))?;
        expect(input, '=')?;
        let may_negate = matches!(option, "name" | "type" | "tag" | "team" | "gamemode" | "nbt");
        let is_negated = may_negate && has(input, '!')?;
        let is_type_tag = option == "type" && input.starts_with('#');
        self.admit(option, is_negated).map_err(|cause| SyntaxError::at(start, cause))?;
        if is_negated || !(is_type_tag || matches!(option, "tag" | "nbt")) {
            self.given.push((option, is_negated));
        }
        if may_negate {
            let test = negatable(input, option)?;
            let is_player = matches!(&test, Test::Kind(kind) if kind == PLAYER && !is_negated);
            self.query.players_only |= is_player || option == "gamemode";
            self.query.predicates.push(Predicate { test, is_negated });
            return Ok(());
        }
        self.query.players_only |= matches!(option, "level" | "advancements");
        plain(input, option, &mut self.query)
    }

    fn admit(&self, option: &str, is_negated: bool) -> Result<(), String> {
        let had = |was_negated| self.given.contains(&(option, was_negated));
        match (option, self.letter) {
            ("type", letter @ ('p' | 'a' | 'r')) => {
                Err(format!("@{letter} finds only players, so it takes no `type`; use @e or @n"))
            }
            ("limit" | "sort", 's') => Err(format!("@s is one entity, so it takes no `{option}`")),
            _ if had(false) => Err(format!("`{option}` is settled already")),
            ("name" | "type" | "gamemode", _) if had(true) && !is_negated => {
                Err(format!("`{option}=` cannot follow `{option}=!`"))
            }
            _ => Ok(()),
        }
    }
}

fn known_option(typed: &str) -> Result<&'static str, String> {
    match nearest(&typed.to_lowercase(), OPTIONS) {
        Some(known) if known == typed => Ok(known),
        _ if typed == "predicate" => {
            Err("`predicate` needs the running game; tag the entities there, and select them \
             with `tag`"
                .into())
        }
        _ if typed.is_empty() => Err("expected an option, or `]`".into()),
        Some(known) => Err(format!("unknown option `{typed}`; did you mean `{known}`?")),
        _ => Err(format!("unknown option `{typed}`; the options are {}", OPTIONS.join(", "))),
    }
}

/// The value of an option that `!` can turn round.
fn negatable(input: &mut &str, option: &str) -> Parsed<Test> {
    Ok(match option {
        "name" => Test::Name(string(input)?),
        "tag" => Test::Tag(string(input)?),
        "team" => Test::Team(string(input)?),
        "gamemode" => Test::GameMode(choice(input, option, GAME_MODES)?),
        "nbt" => Test::Nbt(snbt::compound(input)?),
        _ if has(input, '#')? => Test::KindTag(id(input)?),
        _ => Test::Kind(id(input)?),
    })
}

/// The value of any other option.
fn plain(input: &mut &str, option: &str, query: &mut Query) -> Parsed<()> {
    let start = *input;
    let axis = || "xyz".find(&option[option.len() - 1..]).unwrap_or(0);
    match option {
        "x" | "y" | "z" => query.position[axis()] = Some(number(input, option)?),
        "dx" | "dy" | "dz" => query.extent[axis()] = Some(number(input, option)?),
        "distance" => query.distance = Some(unsigned_range::<f64>(input, option)?),
        "level" => query.require(Test::Level(unsigned_range::<i32>(input, option)?)),
        "x_rotation" => query.require(Test::Pitch(arc(input, option)?)),
        "y_rotation" => query.require(Test::Yaw(arc(input, option)?)),
        "sort" => query.sort = choice(input, option, SORTS)?,
        "limit" => {
            let limit = word(input)?.parse().ok().filter(|&limit| limit > 0);
            let fault = || SyntaxError::at(start, "`limit` must be a whole number, 1 or more");
            query.limit = Some(limit.ok_or_else(fault)?);
        }
        "scores" => query.predicates.extend(braced(input, score)?),
        _ => query.predicates.extend(braced(input, advancement)?.into_iter().flatten()),
    }
    Ok(())
}

fn braced<T>(input: &mut &str, item: impl FnMut(&mut &str) -> Parsed<T>) -> Parsed<Vec<T>> {
    expect(input, '{')?;
    items_until(input, '}', item)
}

fn score(input: &mut &str) -> Parsed<Predicate> {
    let objective = string(input)?;
    expect(input, '=')?;
    let range = range::<i32>(input, &objective)?;
    Ok(Predicate { test: Test::Score { objective, range }, is_negated: false })
}

/// `id=true`, or `id={criterion=false,...}`.
fn advancement(input: &mut &str) -> Parsed<Vec<Predicate>> {
    let id = id(input)?;
    expect(input, '=')?;
    let predicate = |input: &mut &str, criterion| {
        let is_negated = choice(input, &id, [("true", false), ("false", true)])?;
        Ok(Predicate { test: Test::Advancement { id: id.clone(), criterion }, is_negated })
    };
    if !input.starts_with('{') {
        return Ok(vec![predicate(input, None)?]);
    }
    braced(input, |input| {
        let criterion = string(input)?;
        expect(input, '=')?;
        predicate(input, Some(criterion))
    })
}

fn id(input: &mut &str) -> Parsed<String> {
    let start = *input;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-./:".contains(c);
    let id: &str = take_while::<_, _, SyntaxError>(0.., is_allowed).parse_next(input)?;
    if id.is_empty() || id.contains(char::is_uppercase) {
        return Err(SyntaxError::at(start, "expected an id in lower case, such as armor_stand"));
    }
    Ok(namespaced(id))
}

fn choice<T, const N: usize>(input: &mut &str, option: &str, choices: [(&str, T); N]) -> Parsed<T> {
    let start = *input;
    let typed = word(input)?;
    let names = choices.each_ref().map(|(name, _)| *name).join(", ");
    let chosen = choices.into_iter().find(|(name, _)| *name == typed).map(|(_, value)| value);
    chosen.ok_or_else(|| SyntaxError::at(start, format_args!("`{option}` is one of {names}")))
}

fn finite<T: FromStr + Into<f64>>(text: &str) -> Option<f64> {
    text.parse::<T>().ok().map(Into::into).filter(|number: &f64| number.is_finite())
}

fn number(input: &mut &str, option: &str) -> Parsed<f64> {
    let start = *input;
    finite::<f64>(word(input)?)
        .ok_or_else(|| SyntaxError::at(start, format_args!("`{option}` takes a plain number")))
}

/// The ends of `1..2`, `1..`, `..2` or `1`, each a `T`.
fn ends<T: FromStr + Into<f64>>(input: &mut &str, option: &str) -> Parsed<[Option<f64>; 2]> {
    let start = *input;
    let typed = word(input)?;
    let (low, high) = typed.split_once("..").unwrap_or((typed, typed));
    let end = |text: &str| if text.is_empty() { Some(None) } else { finite::<T>(text).map(Some) };
    match end(low).zip(end(high)) {
        Some((low, high)) if low.or(high).is_some() => Ok([low, high]),
        _ => {
            let kind = if finite::<T>("0.5").is_some() { "number" } else { "whole number" };
            let message = format!("`{option}` takes a {kind} or a range, such as 5, ..5 or 2..5");
            Err(SyntaxError::at(start, message))
        }
    }
}

fn range<T: FromStr + Into<f64>>(input: &mut &str, option: &str) -> Parsed<RangeInclusive<f64>> {
    let (start, [low, high]) = (*input, ends::<T>(input, option)?);
    let range = low.unwrap_or(f64::NEG_INFINITY)..=high.unwrap_or(f64::INFINITY);
    if range.is_empty() {
        return Err(SyntaxError::at(
            start,
            format_args!("the range of `{option}` must start with its lower end"),
        ));
    }
    Ok(range)
}

fn unsigned_range<T: FromStr + Into<f64>>(
    input: &mut &str,
    option: &str,
) -> Parsed<RangeInclusive<f64>> {
    let start = *input;
    let range = range::<T>(input, option)?;
    if [range.start(), range.end()].iter().any(|&&end| end.is_finite() && end < 0.0) {
        return Err(SyntaxError::at(start, format_args!("`{option}` cannot be negative")));
    }
    Ok(range)
}

/// The game takes open ends to be 0 and 359.
fn arc(input: &mut &str, option: &str) -> Parsed<[f64; 2]> {
    ends::<f32>(input, option).map(|[from, to]| [from.unwrap_or(0.0), to.unwrap_or(359.0)])
}
