//! Labels, lines and dots on a picture.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyleBuilder};
use embedded_graphics::text::{Baseline, Text};
use glam::{IVec2, UVec2};
use image::{Pixel as _, Rgba, RgbaImage, imageops};

pub(crate) type Color = [u8; 3];

#[derive(Clone, Copy)]
pub(crate) enum Font {
    Small,
    Bold,
}

/// Whatever falls outside it is cut off.
pub(crate) struct Canvas(pub RgbaImage);

impl Font {
    /// The room that each letter takes.
    pub fn cell(self) -> IVec2 {
        let size = self.face().character_size;
        UVec2::new(size.width, size.height).as_ivec2()
    }

    fn face(self) -> &'static MonoFont<'static> {
        match self {
            Self::Small => &iso_8859_1::FONT_7X14,
            Self::Bold => &iso_8859_1::FONT_9X18_BOLD,
        }
    }
}

impl Canvas {
    pub fn new(size: IVec2, [red, green, blue]: Color) -> Self {
        Self(RgbaImage::from_pixel(size.x as u32, size.y as u32, Rgba([red, green, blue, 255])))
    }

    pub fn paste(&mut self, image: &RgbaImage, corner: IVec2) {
        imageops::overlay(&mut self.0, image, corner.x.into(), corner.y.into());
    }

    /// Lays a colour over a rectangle.
    pub fn tint(&mut self, corner: IVec2, size: IVec2, [red, green, blue]: Color, opacity: u8) {
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
            if let Some(pixel) = self.pixel(corner + IVec2::new(x, y)) {
                pixel.blend(&Rgba([red, green, blue, opacity]));
                pixel[3] = 255;
            }
        }
    }

    /// `corner` is its top left. Letters that the font lacks are written in Latin ones.
    pub fn text(&mut self, text: &str, corner: IVec2, font: Font, color: Color) {
        let spelled = |c: char| match c {
            _ if c.is_control() => " ".to_owned(),
            ..='ÿ' => c.to_string(),
            _ => any_ascii::any_ascii_char(c).to_owned(),
        };
        let text: String = text.chars().map(spelled).collect();
        let style = MonoTextStyle::new(font.face(), rgb(color));
        let Ok(_) = Text::with_baseline(&text, point(corner), style, Baseline::Top).draw(self);
    }

    pub fn dot(&mut self, center: IVec2, diameter: u32, fill: Color, rim: Color) {
        let style = PrimitiveStyleBuilder::new()
            .fill_color(rgb(fill))
            .stroke_color(rgb(rim))
            .stroke_width(2)
            .build();
        let Ok(()) = Circle::with_center(point(center), diameter).into_styled(style).draw(self);
    }

    fn pixel(&mut self, at: IVec2) -> Option<&mut Rgba<u8>> {
        self.0.get_pixel_mut_checked(at.x.try_into().ok()?, at.y.try_into().ok()?)
    }
}

fn point(at: IVec2) -> Point {
    Point::new(at.x, at.y)
}

fn rgb([red, green, blue]: Color) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, color) in pixels {
            if let Some(pixel) = self.pixel(IVec2::new(at.x, at.y)) {
                *pixel = Rgba([color.r(), color.g(), color.b(), 255]);
            }
        }
        Ok(())
    }
}
