//! SVG drawings, which are drawn at whatever size is needed.

use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DVec2, UVec2};
use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, FontdbResolver};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::{cancel, io};

const MAX_BYTES: usize = 32 << 20;

/// Far more than any editor nests, and little enough for a thread's stack.
const MAX_DEPTH: u32 = 100;

/// For text whose own font is not installed. Every desktop has one of these.
const STAND_IN_FONTS: [&str; 5] =
    ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans", "Noto Sans"];

#[derive(Clone)]
pub(crate) struct Svg(Arc<usvg::Tree>);

/// The system's fonts, which are listed only if there is text.
struct Fonts {
    system: FontdbResolver,
    are_lacking: AtomicBool,
}

/// Whether a file that starts with these bytes is markup, in UTF-8 or UTF-16.
pub(crate) fn is_markup(head: &[u8]) -> bool {
    io::decode_text(head).is_some_and(|text| text.trim_start().starts_with('<'))
}

impl Svg {
    pub fn read(file: impl Read, cx: &Context) -> Result<Self> {
        let bytes =
            io::read_capped(file, MAX_BYTES).map_err(|cause| Error::failure(cause.to_string()))?;
        let text =
            io::decode_text(&bytes).ok_or_else(|| Error::failure("it is not an SVG drawing"))?;
        unheeded(cx, move || parse(text.trim_start()))?
    }

    /// In its own pixels, of which an inch has 96.
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.0.size().width().into(), self.0.size().height().into())
    }

    /// The part that starts at `corner` and measures `extent`, in `size` pixels.
    pub fn draw(
        &self,
        corner: DVec2,
        extent: DVec2,
        size: UVec2,
        cx: &Context,
    ) -> Result<RgbaImage> {
        let [scale, corner] = [size.as_dvec2() / extent, corner].map(|pair| pair.as_vec2());
        let transform = Transform::from_scale(scale.x, scale.y).pre_translate(-corner.x, -corner.y);
        let tree = self.0.clone();
        let image = unheeded(cx, move || {
            let mut pixmap = Pixmap::new(size.x, size.y)?;
            resvg::render(&tree, transform, &mut pixmap.as_mut());
            RgbaImage::from_raw(size.x, size.y, pixmap.take_demultiplied())
        })?;
        image.ok_or_else(|| {
            Error::failure(format!("an SVG cannot be drawn at {} x {}", size.x, size.y))
        })
    }
}

/// A short file may take long, and resvg asserts things of its geometry that a file can make untrue.
fn unheeded<T: Send + 'static>(
    cx: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let outcome = cancel::detached(u64::MAX, cx, || panic::catch_unwind(AssertUnwindSafe(work)))?;
    outcome.map_err(|_| Error::failure("the SVG cannot be drawn; export it as a PNG"))
}

fn parse(text: &str) -> Result<Svg> {
    let fonts = Fonts { system: FontdbResolver::new(system_fonts), are_lacking: false.into() };
    let has_links = AtomicBool::new(false);
    let mut resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    resolvers.image_href.resolve_string = Box::new(|_, _, _| {
        has_links.store(true, Ordering::Relaxed);
        None
    });
    let options = usvg::Options { max_depth: MAX_DEPTH, ..Default::default() };
    let tree = usvg::Tree::from_str(text, &options, &resolvers).map_err(|cause| {
        Error::failure(format!("it is not an SVG drawing, or it is damaged ({cause})"))
    })?;
    if has_links.load(Ordering::Relaxed) {
        return Err(Error::failure(
            "it links to a picture outside itself; save it with its pictures embedded",
        ));
    }
    if fonts.are_lacking.load(Ordering::Relaxed) {
        return Err(Error::failure(
            "it has text in a font that is not installed; save it with its text as paths",
        ));
    }
    Ok(Svg(Arc::new(tree)))
}

/// usvg falls back on the serif family, which Linux may name and not have.
fn system_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let has = |fonts: &Database, family| {
        fonts.query(&Query { families: &[family], ..Query::default() }).is_some()
    };
    if let Some(name) = STAND_IN_FONTS.into_iter().find(|name| has(&fonts, Family::Name(name))) {
        if !has(&fonts, Family::Serif) {
            fonts.set_serif_family(name);
        }
        if !has(&fonts, Family::SansSerif) {
            fonts.set_sans_serif_family(name);
        }
    }
    fonts
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let found = self.system.select_font(font);
        self.are_lacking.fetch_or(found.is_none(), Ordering::Relaxed);
        found
    }

    fn select_fallback(&self, letter: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        self.system.select_fallback(letter, font, used)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.system.load(key)
    }
}
