//! Which known word a mistyped one was meant to be.

/// Above this [`likeness`], a word is offered as the one that was meant. It is our own choice.
pub(super) const LIKELY_MEANT: f64 = 0.8;

/// From 0 to 1.
pub(super) fn likeness(typed: &str, known: &str) -> f64 {
    strsim::jaro(&typed.to_lowercase(), known)
}

pub(super) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    known.into_iter().max_by(|a, b| likeness(typed, a).total_cmp(&likeness(typed, b)))
}
