//! Numbers, points and teleport commands, as people type and paste them.

use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::message::message;
use crate::motion::PoseSpec;
use crate::setting::Setting;
use crate::world::DimensionId;

/// What word processors make of a hyphen.
const MINUS_SIGNS: [char; 2] = ['\u{2212}', '\u{2013}'];

/// The lists of numbers that can be given, by their labels.
const XZ: &[&str] = &["x", "z"];
const XYZ: &[&str] = &["x", "y", "z"];
const POSE: &[&str] = &["x", "y", "z", "yaw", "pitch"];

/// A finite number, with a decimal point or comma.
pub fn number(text: &str) -> Result<f64> {
    if may_be_thousands(text) { Err(ambiguous_comma(text)) } else { decimal(text) }
}

fn decimal(text: &str) -> Result<f64> {
    let text = text.trim();
    let plain = text.trim_end_matches('°').replace(',', ".").replace(MINUS_SIGNS, "-");
    plain.parse().ok().filter(|n: &f64| n.is_finite()).ok_or_else(|| {
        Error::usage(if text.starts_with(['~', '^']) {
            format!(
                "`{text}` is relative to a player, and there is none here; give the number itself"
            )
        } else {
            format!("`{text}` is not a number")
        })
    })
}

/// Whether it reads like `1,250`, which is over a thousand to some and near one to others.
fn may_be_thousands(text: &str) -> bool {
    let digits = text.trim().trim_start_matches(['-', '+']).trim_start_matches(MINUS_SIGNS);
    digits.split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && before.chars().chain(after.chars()).all(|c| c.is_ascii_digit())
    })
}

fn ambiguous_comma(text: &str) -> Error {
    let text = text.trim();
    let [whole, fraction] = ["", "."].map(|mark| text.replace(',', mark));
    Error::usage(format!("`{text}` may mean {whole} or {fraction}; write it as one of those"))
}

/// Three numbers parted by commas, spaces or the F3 screen's slashes.
pub fn point(text: &str) -> Result<[f64; 3]> {
    match numbers(text, &[XYZ])?.as_deref() {
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ if text.contains("tp ") => {
            Err(Error::usage(message!["that is a whole command; pass it with ", Setting::Tp]))
        }
        _ => Err(miscounted("three numbers")),
    }
}

/// The x and z of `X,Z`, or of a whole position.
pub fn column(text: &str) -> Result<[f64; 2]> {
    match numbers(text, &[XZ, XYZ])?.as_deref() {
        Some(&[x, z] | &[x, _, z]) => Ok([x, z]),
        _ => Err(Error::usage("expected x and z, as in 100,-250")),
    }
}

fn miscounted(expected: &str) -> Error {
    Error::usage(format!(
        "expected {expected}, as in 10.5,64,-20; with decimal commas, part them with spaces"
    ))
}

/// The numbers of a list, in the order of the one of `forms` that has as many names. `None` if none has.
fn numbers(text: &str, forms: &[&[&str]]) -> Result<Option<Vec<f64>>> {
    let bare = text.to_lowercase().replace(['(', ')', '[', ']', '"', '\''], " ");
    let bare = bare.trim_start();
    let bare = ["xyz:", "block:"].iter().find_map(|title| bare.strip_prefix(title)).unwrap_or(bare);
    // A label and its number become one word.
    let bare = bare.split([':', '=']).map(str::trim).collect::<Vec<_>>().join("=");

    // Commas part the numbers only if nothing else does.
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '/' | ';');
    let spaced: Vec<_> = bare.split(is_gap).map(|word| word.trim_matches(',')).collect();
    let spaced: Vec<_> = spaced.into_iter().filter(|word| !word.is_empty()).collect();
    let form_of = |words: &[&str]| forms.iter().find(|form| form.len() == words.len());
    let has_other_gaps = bare.contains(['/', ';'])
        || spaced.len() > XYZ.len() && spaced.iter().all(|word| decimal(word).is_ok());
    let words = if form_of(&spaced).is_some() || has_other_gaps {
        spaced
    } else {
        spaced.iter().flat_map(|word| word.split(',')).collect()
    };
    let Some(form) = form_of(&words) else { return Ok(None) };

    let words = in_order(&words, form)?;
    let is_decimal_comma = |word: &&str| word.contains(',') && !may_be_thousands(word);
    let read = if words.iter().any(is_decimal_comma) { decimal } else { number };
    words.into_iter().map(read).collect::<Result<_>>().map(Some)
}

/// Takes off labels such as `z=`, and puts each number where its label says.
fn in_order<'a>(words: &[&'a str], form: &[&str]) -> Result<Vec<&'a str>> {
    let mut ordered = vec![None; form.len()];
    for (at, word) in words.iter().enumerate() {
        let (place, number) = match word.split_once('=') {
            Some((label, number)) => (form.iter().position(|name| *name == label), number),
            None => (Some(at), *word),
        };
        if place.is_none_or(|place| ordered[place].replace(number).is_some()) {
            return Err(Error::usage(format!(
                "cannot tell which number `{word}` is; give {} once each, in that order or all \
                 with their labels",
                form.join(", ")
            )));
        }
    }
    Ok(ordered.into_iter().flatten().collect())
}

/// What F3+C copies, any `/tp` or `/teleport` line with plain numbers, or those numbers alone.
pub(crate) fn teleport(line: &str) -> Result<PoseSpec> {
    let words = command_words(line);
    let Some(verb) = words.iter().position(|word| is_verb(word, &["tp", "teleport"])) else {
        return destination(&words);
    };
    let dimension = executed_in(&words[..verb])?;
    let arguments = match &words[verb + 1..] {
        [who, rest @ ..] if names_someone(who) => rest,
        all => all,
    };
    Ok(PoseSpec { dimension, ..destination(arguments)? })
}

/// Parts a line at its spaces, but not at those inside a selector.
fn command_words(line: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut is_selector = false;
    let is_gap = |c: char| {
        match c {
            '@' => is_selector = true,
            '[' if is_selector => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ if c.is_whitespace() && depth == 0 => is_selector = false,
            _ => {}
        }
        c.is_whitespace() && depth == 0
    };
    let words = line.trim_start_matches('\u{feff}').split(is_gap);
    words.map(|word| word.trim_matches(['"', '\''])).filter(|word| !word.is_empty()).collect()
}

fn is_verb(word: &str, verbs: &[&str]) -> bool {
    let verb = word.trim_start_matches('/').trim_start_matches("minecraft:");
    verbs.iter().any(|known| verb.eq_ignore_ascii_case(known))
}

/// Whether a word is a selector, a player's name or a UUID, and not the start of a position.
fn names_someone(word: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '*');
    word.starts_with('@') || word.chars().all(is_name) && decimal(word).is_err() && word != "x"
}

/// The dimension that the words before `tp` choose. Of `execute`, only what cannot move the camera
/// is passed over.
fn executed_in(words: &[&str]) -> Result<Option<DimensionId>> {
    let start = words.iter().position(|word| is_verb(word, &["execute"])).unwrap_or(words.len());
    let (title, mut rest) = words.split_at(start);
    // As in a list: "2." or "The gate:".
    if title.last().is_some_and(|last| !last.ends_with([':', '.', ')', ']', '>', '-', '*', '•']))
    {
        return Err(Error::usage(format!(
            "`{}` stands before the command; remove it",
            title.join(" ")
        )));
    }
    let mut dimension = None;
    while let [word, after @ ..] = rest {
        rest = match (word.to_lowercase().as_str(), after) {
            _ if is_verb(word, &["execute", "run"]) => after,
            ("in", [id, after @ ..]) => {
                dimension = Some(DimensionId::parse(id));
                after
            }
            ("as", [_, after @ ..]) => after,
            // After `in`, it would lead to whichever dimension that entity is in.
            ("at", [_, after @ ..]) if dimension.is_none() => after,
            _ => {
                return Err(Error::usage(format!(
                    "`{word}` cannot be followed outside the game; keep to `execute in DIMENSION \
                     run tp` with plain numbers, as F3+C copies it"
                )));
            }
        };
    }
    Ok(dimension)
}

/// `x y z`, then perhaps `yaw pitch` or `facing x y z`.
fn destination(words: &[&str]) -> Result<PoseSpec> {
    let (place, target) = match words.iter().position(|word| word.eq_ignore_ascii_case("facing")) {
        Some(at) if words.get(at + 1) == Some(&"entity") => {
            return Err(Error::usage(message![
                "leave out `facing entity`, and name the entity with ",
                Setting::Facing
            ]));
        }
        Some(at) => (&words[..at], Some(point(&words[at + 1..].join(" "))?)),
        None => (words, None),
    };
    match (numbers(&place.join(" "), &[XYZ, POSE])?.as_deref(), target) {
        (Some(&[x, y, z]), _) => Ok(PoseSpec {
            feet: Some([x, y, z]),
            facing: target.map(Into::into),
            ..PoseSpec::default()
        }),
        (Some(&[x, y, z, yaw, pitch]), None) => Ok(PoseSpec::at(Pose::new([x, y, z], yaw, pitch))),
        (Some(_), _) => Err(Error::usage("it has both angles and `facing`; leave out one")),
        (None, _) => Err(miscounted("x y z, or x y z yaw pitch")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_point_agrees() {
        let spellings = [
            "-59.5,115,-19.25",
            "-59.5 115 -19.25",
            " -59.5, 115, -19.25\r\n",
            "XYZ: -59.500 / 115.00000 / -19.250",
            "-59,5 / 115 / -19,25",
            "-59,5; 115; -19,25",
            "-59,5, 115, -19,25",
            "(x=−59.5, y=115, z=−19.25)",
            "x=-59.5 z=-19.25 y=115",
            "[Z: -19.25, X: -59.5, Y : 115]",
            "y=115,x=-59.5,z=-19.25",
            "XYZ: -59,500 / 115,00000 / -19,250",
        ];
        for text in spellings {
            assert_eq!(point(text).unwrap(), [-59.5, 115.0, -19.25], "{text}");
        }
    }

    #[test]
    fn doubtful_points_are_refused() {
        for text in ["1,5,2,5,3,5", "1,2", "nan,1,2", "1e999 0 0", "~ ~ ~", ""].into_iter().chain([
            "x=1 x=2 y=3",
            "z=1 2 3",
            "1 2 w=3",
            "1,,2,3",
            "1,250 64 -2,500",
        ]) {
            assert!(point(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_comma_that_may_part_thousands_is_refused() {
        assert!(number("1,000").unwrap_err().to_string().contains("1000 or 1.000"));
        assert_eq!(["0,125", "1,5", "1234,500"].map(|n| number(n).unwrap()), [0.125, 1.5, 1234.5]);
    }

    #[test]
    fn a_column_is_x_and_z() {
        for text in ["100,-250", "100 -250", "z=-250 x=100", "100,64,-250", "x:100 z:-250 y:64"] {
            assert_eq!(column(text).unwrap(), [100.0, -250.0], "{text}");
        }
        assert!(column("x=100 y=64").is_err());
    }

    #[test]
    fn no_part_of_a_command_is_skipped() {
        for (line, cause) in [
            ("/execute rotated 90 10 run tp @s 1 2 3", "`rotated`"),
            ("/execute positioned 5 5 5 run tp @s 1 2 3", "`positioned`"),
            ("/execute in the_end at @p run tp @s 1 2 3", "`at`"),
            ("/execute if block 0 0 0 stone run tp @s 1 2 3", "`if`"),
            ("4 5 6 /tp 1 2 3", "before the command"),
            ("/tp @s the_end 1 2 3", "expected x y z"),
            ("/tp @s O.5 1 2 3", "expected x y z"),
            ("/tp @s 1 2 3 40 50 facing 0 0 0", "both"),
            ("/tp @s 1 2 3 facing entity @p", "with `facing`"),
            ("1,5 2 3 40", "expected x y z"),
        ] {
            let error = teleport(line).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
    }

    #[test]
    fn teleport_lines_give_pose_and_dimension() {
        let aim =
            teleport("/execute in minecraft:the_nether run tp @s 1.50 64.00 -3.25 490.30 20.10")
                .unwrap();
        assert_eq!(
            (aim.feet, aim.yaw, aim.pitch),
            (Some([1.5, 64.0, -3.25]), Some(490.3), Some(20.1))
        );
        assert_eq!(aim.dimension, Some(DimensionId::nether()));
        for line in [
            "tp 1,5 64 -3,25",
            "/teleport Alex 1.5 64 -3.25",
            "tp @e[x=1, y=2] 1.5 64 -3.25 facing 0 0 0",
            "1.5,64,-3.25",
            "/tp @s z=-3.25 x=1.5 y=64",
            "2. /execute as @a[tag=a, limit=1] at @s run tp @s 1.5 64 -3.25",
            "The gate: /tp 1.5 64 -3.25",
        ] {
            assert_eq!(teleport(line).unwrap().feet, Some([1.5, 64.0, -3.25]), "{line}");
        }
        assert!(teleport("/tp @s ~ ~1 ~").unwrap_err().to_string().contains("relative"));
    }
}
