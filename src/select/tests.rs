use super::*;

fn query(text: &str) -> Query {
    text.parse::<Selector>().unwrap_or_else(|error| panic!("{text}: {error}")).query
}

#[test]
fn options_keep_a_query_to_players_or_to_one_dimension() {
    let players =
        "@p @a @r Alex @e[type=player] @e[level=1] @e[gamemode=!creative] @e[advancements={}]";
    let anyone = "@e @n @s 0-0-0-0-1 @e[type=!player] @e[scores={a=1}]";
    assert!(players.split(' ').all(|text| query(text).players_only));
    assert!(anyone.split(' ').all(|text| !query(text).players_only));
    for option in ["distance", "x", "y", "z", "dx", "dy", "dz"] {
        assert!(query(&format!("@a[{option}=1]")).keeps_to_one_dimension());
    }
    assert!(!query("@p[x_rotation=1,sort=furthest]").keeps_to_one_dimension());
}

#[test]
fn space_quotes_and_a_last_comma_are_allowed() {
    let query = query(
        " @e [ name = ! 'a b' , \"tag\"=x, scores = { a = ..-1 , } , type=#a, type=!b, \
         dz=-.5, limit=3, ] ",
    );
    assert_eq!(
        (query.predicates.len(), query.extent, query.limit),
        (6, [None, None, Some(-0.5)], Some(3))
    );
}

#[test]
fn a_fault_is_pointed_at() {
    for (text, column, cause) in [
        ("", 1, "expected a player's name"),
        ("@", 1, "expected a player's name"),
        ("@é", 2, "the selectors are"),
        ("@e[tga=a]", 4, "unknown option `tga`"),
        ("@e[distanse=1]", 4, "did you mean `distance`"),
        ("@e[predicate=a:b]", 4, "needs the running game"),
        ("@e[tag=é", 9, "expected `,` or `]`"),
        ("@e[tag]", 7, "expected `=`"),
        ("@e[name=a b]", 11, "quotes"),
        ("@e[limit=0]", 10, "1 or more"),
        ("@e[distance=5..2]", 13, "lower end"),
        ("@e[distance=-1..]", 13, "negative"),
        ("@e[distance=..]", 13, "a range"),
        ("@e[level=1.5]", 10, "whole number"),
        ("@e[x=~1]", 6, "plain number"),
        ("@e[x=nan]", 6, "plain number"),
        ("@e[x=1,x=2]", 8, "settled already"),
        ("@e[type=!pig,type=cow]", 14, "cannot follow"),
        ("@e[type=Pig]", 9, "lower case"),
        ("@a[type=pig]", 4, "only players"),
        ("@s[limit=2]", 4, "one entity"),
        ("@a[gamemode=1]", 13, "survival, creative"),
        ("@a[advancements={a=yes}]", 20, "true, false"),
        ("@e[nbt={a:}]", 11, "expected a value"),
        ("@e[]x", 5, "should end"),
    ] {
        let error = text.parse::<Selector>().expect_err(text).to_string();
        assert!(
            error.starts_with(&format!("column {column}: ")) && error.contains(cause),
            "{error}"
        );
        assert!(error.ends_with(&format!("\n {}^", " ".repeat(column))), "{error}");
    }
}

#[test]
fn no_change_to_a_selector_causes_a_panic() {
    let sound: Vec<char> =
        include_str!("../../tests/fixtures/fuzz/selector/options").chars().collect();
    query(&sound.iter().collect::<String>());
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..5000 {
        let mut text = sound.clone();
        (0..rng.usize(1..4))
            .for_each(|_| text[rng.usize(..sound.len())] = sound[rng.usize(..sound.len())]);
        text.truncate(rng.usize(..2 * sound.len()));
        let _ = text.iter().collect::<String>().parse::<Selector>();
    }
}
