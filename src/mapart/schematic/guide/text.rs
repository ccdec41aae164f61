//! How blocks and names are written on the page.

use crate::block::BlockState;
use crate::mapart::survey::MapBlock;

pub(super) fn words(name: &str) -> String {
    escape(&name.replace('_', " "))
}

/// The name, with any state that a builder has to bring about.
pub(super) fn label(state: &BlockState) -> String {
    let wet = if state.is_waterlogged() { "wet " } else { "" };
    let chosen =
        state.properties().filter(|(key, _)| !matches!(*key, "persistent" | "waterlogged"));
    let notes: String = chosen.map(|(key, value)| format!(" ({key}={value})")).collect();
    format!("{wet}{}{}", words(state.short_name()), escape(&notes))
}

pub(super) fn swatch(state: &BlockState) -> String {
    match MapBlock::of(state).color.rgb() {
        [0, 0, 0] => "none".into(),
        [r, g, b] => format!("#{r:02x}{g:02x}{b:02x}"),
    }
}

pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
