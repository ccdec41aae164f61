//! Numbers, points and teleport commands, as people type and paste them.

use super::aim::Aim;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::world::DimensionId;

/// A finite number, with a decimal point or comma.
pub(crate) fn number(text: &str) -> Result<f64> {
    let plain =
        text.trim().trim_end_matches('°').replace(',', ".").replace(['\u{2212}', '\u{2013}'], "-");
    plain.parse().ok().filter(|n: &f64| n.is_finite()).ok_or_else(|| {
        Error::usage(if text.trim().starts_with(['~', '^']) {
            format!(
                "`{text}` is relative to a player, and there is none here; give the number itself"
            )
        } else {
            format!("`{}` is not a number", text.trim())
        })
    })
}

/// Three numbers parted by commas, spaces or the F3 screen's slashes.
pub(crate) fn point(text: &str) -> Result<[f64; 3]> {
    let numbers = numbers(text, &[3])?;
    Ok([numbers[0], numbers[1], numbers[2]])
}

/// A list of numbers whose length is one of `counts`. Commas part them only if nothing else does.
fn numbers(text: &str, counts: &[usize]) -> Result<Vec<f64>> {
    let labels =
        ["xyz:", "block:", "x:", "y:", "z:", "x=", "y=", "z=", "(", ")", "[", "]", "\"", "'"];
    let bare = labels.iter().fold(text.to_lowercase(), |text, label| text.replace(label, " "));
    let commas_may_part = !text.contains(['/', ';']);
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '/' | ';');
    let split = |gap: &dyn Fn(char) -> bool| -> Vec<&str> {
        bare.split(gap).map(|word| word.trim_matches(',')).filter(|word| !word.is_empty()).collect()
    };
    let readings = [split(&is_gap), split(&|c| is_gap(c) || c == ',' && commas_may_part)];
    match readings.iter().find(|words| counts.contains(&words.len())) {
        Some(words) => words.iter().map(|word| number(word)).collect(),
        None if text.contains("tp ") && counts == [3] => {
            Err(Error::usage("that is a whole command; pass it with --tp"))
        }
        None => Err(Error::usage(format!(
            "expected {}, as in 10.5,64,-20; with decimal commas, part them with spaces",
            if counts == [3] { "three numbers" } else { "x y z, or x y z yaw pitch" }
        ))),
    }
}

/// What F3+C copies, any `/tp` or `/teleport` line with plain numbers, or those numbers alone.
pub(crate) fn teleport(line: &str) -> Result<Aim> {
    let words: Vec<&str> = line
        .trim_start_matches('\u{feff}')
        .split_whitespace()
        .map(|w| w.trim_matches(['"', '\'']))
        .collect();
    let is_verb = |word: &&str| {
        let verb = word.trim_start_matches('/').trim_start_matches("minecraft:");
        verb.eq_ignore_ascii_case("tp") || verb.eq_ignore_ascii_case("teleport")
    };
    let (before, mut after) = match words.iter().position(is_verb) {
        Some(verb) => (&words[..verb], &words[verb + 1..]),
        None => (&[][..], &words[..]),
    };
    // Whatever comes before the numbers names who is moved.
    let starts_numbers = |word: &&str| {
        word.starts_with(['~', '^']) || number(word.split(',').next().unwrap_or("")).is_ok()
    };
    if after.len() < words.len() {
        after = &after[after.iter().position(starts_numbers).unwrap_or(0)..];
    }
    let (place, target) = match after.iter().position(|&word| word == "facing") {
        Some(at) => (&after[..at], Some(point(&after[at + 1..].join(" "))?)),
        None => (after, None),
    };
    let aim = match numbers(&place.join(" "), &[3, 5])?[..] {
        [x, y, z, yaw, pitch] => Aim::at(Pose::new([x, y, z], yaw, pitch)),
        ref feet => Aim { feet: feet.try_into().ok(), ..Aim::default() },
    };
    let dimension =
        before.windows(2).rfind(|pair| pair[0] == "in").map(|pair| DimensionId::parse(pair[1]));
    Ok(Aim { dimension, facing: target.map(Into::into), ..aim })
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
        ];
        for text in spellings {
            assert_eq!(point(text).unwrap(), [-59.5, 115.0, -19.25], "{text}");
        }
    }

    #[test]
    fn doubtful_points_are_refused() {
        for text in ["1,5,2,5,3,5", "1,2", "nan,1,2", "1e999 0 0", "~ ~ ~", ""] {
            assert!(point(text).is_err(), "{text}");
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
        ] {
            assert_eq!(teleport(line).unwrap().feet, Some([1.5, 64.0, -3.25]), "{line}");
        }
        assert!(teleport("/tp @s ~ ~1 ~").unwrap_err().to_string().contains("relative"));
    }
}
