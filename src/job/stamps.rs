//! What is laid over a picture or a frame: another picture, and a caption.

use std::path::Path;

use super::session::Run;
use super::settings::plan::Plan;
use super::{dates, files};
use crate::error::{Error, Result};
use crate::mapart::convert::Artwork;
use crate::mapart::{Overlay, Quantizing};
use crate::message::message;
use crate::picture::caption;
use crate::setting::Setting;

const DATE: &str = "{date}";
const TIME: &str = "{time}";
const FILE: &str = "{file}";

pub(super) struct Stamps<'a> {
    run: &'a Run<'a>,
    plan: &'a Plan,
    overlay: Option<Overlay>,
    /// The last that was drawn, with its text.
    caption: Option<(String, Overlay)>,
}

impl<'a> Stamps<'a> {
    /// `overlay` comes before the plan's own.
    pub fn new(run: &'a Run<'a>, plan: &'a Plan, overlay: Option<&Path>) -> Result<Self> {
        let read = |path| Overlay::new(files::read_picture(path, run.cx)?, plan.size(), run.cx);
        let overlay = overlay.or(plan.overlay()).map(read).transpose()?;
        Ok(Self { run, plan, overlay, caption: None })
    }

    /// `source` is what the artwork shows.
    pub fn apply(&mut self, artwork: Artwork, source: &Path, how: &Quantizing) -> Result<Artwork> {
        if let Some(template) = self.plan.caption() {
            let text = self.filled(template, source)?;
            if self.caption.as_ref().is_none_or(|(drawn, _)| *drawn != text) {
                self.caption = Some((text.clone(), self.draw(&text)?));
            }
        }
        let mut layers = self.overlay.iter().chain(self.caption.iter().map(|(_, layer)| layer));
        layers.try_fold(artwork, |artwork, layer| layer.lay_over(artwork, how, self.run.cx))
    }

    fn filled(&self, template: &str, source: &Path) -> Result<String> {
        let named = dates::in_name(source);
        let mut text = template.to_owned();
        if text.contains(DATE) {
            let changed = || self.run.last_changed(source).map(|changed| changed.date());
            let date = named.map_or_else(changed, |(date, _)| Ok(date))?;
            text = text.replace(DATE, &date.to_string());
        }
        if text.contains(TIME) {
            let changed = || self.run.last_changed(source).map(|changed| changed.time());
            let time = named.and_then(|(_, time)| time).map_or_else(changed, Ok)?;
            text = text.replace(TIME, &format!("{:02}:{:02}", time.hour(), time.minute()));
        }
        let name = if source.is_file() { source.file_stem() } else { source.file_name() };
        let name = name.unwrap_or_default().to_string_lossy();
        Ok(text.replace(FILE, name.strip_suffix(".tar").unwrap_or(&name)))
    }

    fn draw(&self, text: &str) -> Result<Overlay> {
        if let Some(letter) = text.chars().find(|&letter| !caption::has_letter(letter)) {
            let cause =
                format!(" has no letter {letter}, so it spells such letters in Latin ones; ");
            let instead = message![Setting::Overlay, " takes a picture of any text"];
            self.run.cx.warn(message![Setting::Caption, cause, instead]);
        }
        caption::draw(text, self.plan.size()).map(Overlay::of_flat_colors).ok_or_else(|| {
            Error::usage(message![Setting::Caption, " does not fit into a picture of this size"])
        })
    }
}
