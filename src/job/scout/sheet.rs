//! Lays out the contact sheet and the overview.

use glam::{DVec2, IVec2, UVec2};
use image::RgbaImage;

use super::{ScoutedPlace, ScoutedView};
use crate::picture::canvas::{Canvas, Color, Font};
use crate::scout::Panel;

pub(super) const THUMBNAIL: [u32; 2] = [512, 288];

/// The most islands that get a panel.
pub(super) const MAX_PANELS: usize = 12;

const PAPER: Color = [24, 26, 31];
const VOID: Color = [38, 41, 48];
const INK: Color = [236, 238, 241];
const FAINT_INK: Color = [165, 171, 182];
const MARKER: Color = [255, 214, 64];

const GAP: i32 = 12;
const CAPTION_HEIGHT: i32 = 40;
const LEGEND_WIDTH: i32 = 330;
const MARKER_DIAMETER: i32 = 26;

/// Room for a panel's coordinates, to its left and above it.
const RULER: IVec2 = IVec2::new(70, 20);

/// Grid lines lie at least so many pixels apart, which leaves room for their numbers.
const GRID_PIXELS: f64 = 80.0;

pub(super) fn contact_sheet(views: &[ScoutedView], pictures: &[RgbaImage]) -> RgbaImage {
    let thumbnail = UVec2::from(THUMBNAIL).as_ivec2();
    let cell = thumbnail + IVec2::new(GAP, CAPTION_HEIGHT + GAP);
    let columns = if views.len() <= 4 { 2 } else { 3 };
    let rows = views.len().div_ceil(columns);
    let mut sheet = Canvas::new(cell * IVec2::new(columns as i32, rows as i32) + GAP, PAPER);
    for (number, (view, picture)) in views.iter().zip(pictures).enumerate() {
        let corner = cell * IVec2::new((number % columns) as i32, (number / columns) as i32) + GAP;
        sheet.paste(picture, corner);
        let caption = corner + IVec2::new(0, thumbnail.y + 4);
        let title = format!("{}. {}", number + 1, view.name);
        sheet.text(&fitted(&title, Font::Bold, thumbnail.x), caption, Font::Bold, INK);
        let [x, y, z] = view.pose.feet;
        let pose = format!("--pos {x},{y},{z} --yaw {} --pitch {}", view.pose.yaw, view.pose.pitch);
        sheet.text(&pose, caption + IVec2::new(0, Font::Bold.cell().y + 1), Font::Small, FAINT_INK);
    }
    sheet.0
}

/// The most pixels along the side of each of so many panels.
pub(super) fn panel_side(panels: usize) -> u32 {
    match panels {
        ..=1 => 1100,
        2..=4 => 620,
        _ => 400,
    }
}

pub(super) fn overview(title: &str, panels: &[Panel], places: &[ScoutedPlace]) -> RgbaImage {
    let heading = Font::Bold.cell().y + 2 * GAP;
    let (corners, grid) = shelve(panels);
    let row_height = MARKER_DIAMETER + GAP;
    let height = heading + grid.y.max(RULER.y + row_height * places.len() as i32) + GAP;
    let mut map = Canvas::new(IVec2::new(grid.x + LEGEND_WIDTH + 2 * GAP, height), PAPER);
    map.text(title, IVec2::splat(GAP), Font::Bold, INK);

    for (panel, corner) in panels.iter().zip(corners) {
        draw_panel(&mut map, panel, corner + IVec2::new(0, heading), places);
    }
    for (number, place) in places.iter().enumerate() {
        let corner = IVec2::new(grid.x + GAP, heading + RULER.y + row_height * number as i32);
        draw_marker(&mut map, corner + MARKER_DIAMETER / 2, number);
        let text = corner + IVec2::new(MARKER_DIAMETER + GAP, -4);
        let room = LEGEND_WIDTH - MARKER_DIAMETER - GAP;
        map.text(&fitted(&place.name, Font::Bold, room), text, Font::Bold, INK);
        let [x, y, z] = place.pos;
        map.text(
            &format!("{x}, {y}, {z}"),
            text + IVec2::new(0, Font::Bold.cell().y - 1),
            Font::Small,
            FAINT_INK,
        );
    }
    map.0
}

/// Sets the panels side by side in rows. Returns the corner of each, and the size of them all.
fn shelve(panels: &[Panel]) -> (Vec<IVec2>, IVec2) {
    let mut corners = Vec::new();
    let mut size = IVec2::ZERO;
    for row in panels.chunks((panels.len() as f64).sqrt().ceil().max(1.0) as usize) {
        let mut at = IVec2::new(0, size.y);
        for panel in row {
            corners.push(at + RULER);
            let end = at + RULER + UVec2::from(panel.image.dimensions()).as_ivec2() + GAP;
            size = size.max(end);
            at.x = end.x;
        }
    }
    (corners, size)
}

fn draw_panel(map: &mut Canvas, panel: &Panel, corner: IVec2, places: &[ScoutedPlace]) {
    let size = UVec2::from(panel.image.dimensions()).as_ivec2();
    map.tint(corner, size, VOID, 255);
    map.paste(&panel.image, corner);
    let pixel_of = |block: DVec2| {
        ((block - panel.corner.as_dvec2()) * panel.pixels_a_block).floor().as_ivec2()
    };

    let spacing = round_number_from(GRID_PIXELS / panel.pixels_a_block);
    for (axis, name) in ["x", "z"].into_iter().enumerate() {
        let first = (f64::from(panel.corner[axis]) / spacing).ceil();
        for line in (0..).map(|step| (first + f64::from(step)) * spacing + 0.0) {
            let offset = pixel_of(DVec2::splat(line))[axis];
            if offset >= size[axis] {
                break;
            }
            let label = format!("{name} {line}");
            let extent = Font::Small.cell() * IVec2::new(label.len() as i32, 1);
            let (start, length, text) = match axis {
                0 => (
                    IVec2::new(offset, 0),
                    IVec2::new(1, size.y),
                    IVec2::new(-extent.x / 2, -extent.y - 3),
                ),
                _ => (
                    IVec2::new(0, offset),
                    IVec2::new(size.x, 1),
                    IVec2::new(-extent.x - 5, -extent.y / 2),
                ),
            };
            map.tint(corner + start, length, INK, 90);
            map.text(&label, corner + start + text, Font::Small, FAINT_INK);
        }
    }
    let mut markers: Vec<IVec2> = Vec::new();
    for (number, place) in places.iter().enumerate() {
        let mut at = pixel_of(DVec2::new(place.pos[0].into(), place.pos[2].into()));
        if at.cmplt(IVec2::ZERO).any() || at.cmpge(size).any() {
            continue;
        }
        // Places that lie together stand in a row.
        let inward = if at.x < size.x / 2 { 1 } else { -1 };
        while markers.iter().any(|other| other.distance_squared(at) < MARKER_DIAMETER.pow(2)) {
            at.x += inward;
        }
        markers.push(at);
        draw_marker(map, corner + at, number);
    }
}

/// `number` counts from 0.
fn draw_marker(map: &mut Canvas, center: IVec2, number: usize) {
    let label = (number + 1).to_string();
    map.dot(center, MARKER_DIAMETER as u32, MARKER, PAPER);
    let extent = Font::Bold.cell() * IVec2::new(label.len() as i32, 1);
    map.text(&label, center - extent / 2 + IVec2::new(1, 1), Font::Bold, PAPER);
}

/// The least of 1, 2, 5, 10, 20 and so on that is no less than `least`.
fn round_number_from(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|first| first * power)
        .into_iter()
        .find(|&number| number >= least)
        .unwrap_or(10.0 * power)
}

fn fitted(text: &str, font: Font, pixels: i32) -> String {
    text.chars().take((pixels / font.cell().x) as usize).collect()
}
