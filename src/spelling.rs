//! Guesses what a mistyped name was meant to be.

/// The name that the fewest edits turn `typed` into, if they touch less than two fifths of its letters.
/// Of two that are as near, the first in alphabetical order counts.
pub(crate) fn nearest<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let is_near = |edits: usize, name: &str| 5 * edits < 2 * typed.len().max(name.len());
    // Each letter that is not in a name takes an edit, which rules out most names cheaply.
    let least_edits = |name: &str| typed.chars().filter(|&letter| !name.contains(letter)).count();
    names
        .into_iter()
        .filter(|name| is_near(typed.len().abs_diff(name.len()), name))
        .filter(|name| is_near(least_edits(name), name))
        .map(|name| (strsim::osa_distance(typed, name), name))
        .filter(|&(edits, name)| is_near(edits, name))
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_slip_gets_a_guess() {
        let guess = |typed| super::nearest(typed, ["source", "output", "type"]);
        assert_eq!(["sorce", "tpye", "colour"].map(guess), [Some("source"), Some("type"), None]);
    }
}
