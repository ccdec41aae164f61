//! Turns a shot's entries into the fields of a job.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::file::{Entry, Value};
use super::kind::Kind;
use crate::error::{Error, Result};
use crate::job::build::{BuildJob, BuildSettings};
use crate::job::film::{FilmJob, FilmSettings, WallJob};
use crate::job::live::Live;
use crate::job::maps::{BundleJob, InstallJob, MapFilesJob};
use crate::job::picture_job::Job;
use crate::job::preview::Preview;
use crate::job::render::RenderJob;
use crate::job::settings::{PictureSettings, Sky, parse};
use crate::message::message;
use crate::setting::Setting;

/// All that a shot of any kind can say.
#[derive(Default)]
pub(super) struct Fields {
    pub sources: Vec<PathBuf>,
    pub each: Option<String>,
    output: PathBuf,
    zoom: Option<u32>,
    grid: bool,
    into: Option<PathBuf>,
    name: Option<String>,
    dry_run: bool,
    first_id: u32,
    bundle: Option<PathBuf>,
    pub live: bool,
    pub rcon: Option<String>,
    max_size: Option<u64>,
    split: Option<[u32; 2]>,
    preview: Option<PathBuf>,
    materials: Option<PathBuf>,
    guide: Option<PathBuf>,
    near: Option<[f64; 2]>,
    frame_range: Option<RangeInclusive<u32>>,
    picture: PictureSettings,
    build: BuildSettings,
    film: FilmSettings,
}

impl Fields {
    /// Paths are relative to `folder`.
    pub fn read(&mut self, entry: &Entry, folder: &Path) -> Result<()> {
        let place = format!("`{}` on line {}", entry.setting.name(), entry.line);
        let result = match (&entry.value, self.switch(entry.setting)) {
            (Value::Switch(is_on), Some(switch)) => {
                *switch = *is_on;
                Ok(())
            }
            (Value::Words(words), None) => {
                self.set(entry.setting, words, folder).map_err(|error| error.within(place))
            }
            (Value::Words(_), Some(_)) => {
                Err(Error::usage(format!("{place} takes true or false, without quotes")))
            }
            (Value::Switch(_), None) => {
                Err(Error::usage(format!("{place} takes a value, not true or false")))
            }
        };
        result.map_err(|error| error.about(entry.setting))
    }

    pub fn into_job(self, kind: Kind) -> Result<Job> {
        let Self { sources, output, name, dry_run, first_id, picture, film, .. } = self;
        let zoom = self.zoom.unwrap_or(1);
        let grid = self.grid;
        let preview = self.preview.clone().map(|path| Preview { path, zoom, grid });
        let source = || match sources.as_slice() {
            [only] => Ok(only.clone()),
            _ => Err(Error::usage(format!("a shot that `{kind}` makes takes one `source`"))),
        };
        if let Some(output) = self.bundle {
            let film = (kind == Kind::Animate).then_some(film);
            return Ok(Job::Bundle(BundleJob {
                sources,
                output,
                name,
                dry_run,
                preview,
                film,
                picture,
            }));
        }
        let live = Live::of(self.live, self.rcon)?;
        if live.is_some() && self.into.is_none() && kind != Kind::Render {
            return Err(Error::usage(message![Setting::Live, " needs ", Setting::Into, " here"]));
        }
        Ok(match (kind, self.into) {
            (Kind::Render, _) => {
                Job::Render(RenderJob { source: source()?, output, zoom, grid, live, picture })
            }
            (Kind::Map, Some(into)) => Job::Install(InstallJob {
                source: source()?,
                into,
                live,
                name,
                dry_run,
                preview,
                picture,
            }),
            (Kind::Map, None) => Job::MapFiles(MapFilesJob {
                source: source()?,
                output,
                first_id,
                dry_run,
                preview,
                picture,
            }),
            (Kind::Schematic, _) => Job::Build(BuildJob {
                source: source()?,
                output,
                split: self.split,
                preview: self.preview,
                zoom,
                grid,
                materials: self.materials,
                guide: self.guide,
                near: self.near,
                build: self.build,
                picture,
            }),
            (Kind::Animate, Some(into)) => {
                Job::Wall(WallJob { sources, into, live, name, dry_run, film, picture })
            }
            (Kind::Animate, None) => Job::Film(FilmJob {
                sources,
                output,
                zoom,
                frame_range: self.frame_range,
                max_size: self.max_size,
                film,
                picture,
            }),
        })
    }

    pub fn switch(&mut self, setting: Setting) -> Option<&mut bool> {
        match setting {
            Setting::Grid => Some(&mut self.grid),
            Setting::DryRun => Some(&mut self.dry_run),
            Setting::Live => Some(&mut self.live),
            Setting::NoTextures => Some(&mut self.picture.no_textures),
            Setting::BiomeTints => Some(&mut self.picture.biome_tints),
            Setting::NoSavePacks => Some(&mut self.picture.no_save_packs),
            Setting::Shadows => Some(&mut self.picture.shadows),
            Setting::Strict => Some(&mut self.picture.strict),
            Setting::NightVision => Some(&mut self.picture.night_vision),
            Setting::Players => Some(&mut self.picture.players),
            Setting::NoDenoise => Some(&mut self.picture.no_denoise),
            Setting::Water => Some(&mut self.build.water),
            Setting::OnlyStock => Some(&mut self.build.only_stock),
            _ => None,
        }
    }

    /// A list stands for its items with commas between, unless the setting takes several.
    pub fn set(&mut self, setting: Setting, words: &[String], folder: &Path) -> Result<()> {
        let text = &words.join(",");
        let path = || path_in(folder, text);
        let names_or_paths = || words.iter().map(|word| name_or_path(folder, word)).collect();
        let Self { picture, build, film, .. } = self;
        match setting {
            Setting::Source => self.sources = names_or_paths(),
            Setting::Output => self.output = path(),
            Setting::Zoom => self.zoom = Some(whole(text)?),
            Setting::Into => self.into = Some(name_or_path(folder, text)),
            Setting::Name => self.name = Some(parse::album_name(text)?),
            Setting::FirstId => self.first_id = whole(text)?,
            Setting::Bundle => self.bundle = Some(path()),
            Setting::Rcon => self.rcon = Some(parse::rcon(text)?),
            // It is no setting of one job.
            Setting::Every => _ = parse::interval(text)?,

            Setting::Pos => {
                let (pos, on_ground) = parse::feet(text)?;
                picture.pos = Some(pos);
                picture.on_ground = on_ground;
            }
            Setting::Yaw => {
                (picture.yaw, picture.end_yaw) = parse::yaw(text).map(|(a, b)| (Some(a), b))?
            }
            Setting::Pitch => picture.pitch = Some(parse::number(text)?),
            Setting::Tp => picture.tp = Some(parse::teleport(text)?),
            Setting::As => picture.viewer = Some(parse::selector(text)?),
            Setting::Each => self.each = Some(parse::selector(text)?),
            Setting::Take => picture.take = Some(parse::take(text)?),
            Setting::Facing => picture.facing = Some(parse::facing(text)?),
            Setting::Dimension => picture.dimension = Some(text.clone()),
            Setting::Seed => picture.seed = Some(whole(text)?),
            Setting::Box => picture.bounds = Some(parse::bounds(text)?),

            Setting::Maps => picture.maps = Some(parse::open_dimensions(text)?),
            Setting::Size => picture.size = Some(parse::open_dimensions(text)?),
            Setting::Colors => picture.colors = Some(parse::choice(text)?),
            Setting::GameVersion => picture.game_version = Some(text.parse()?),
            Setting::Dither => picture.dither = Some(parse::choice(text)?),
            Setting::Style => picture.style = Some(parse::choice(text)?),
            Setting::DitherStrength => picture.dither_strength = Some(parse::share(text)?),
            Setting::Crop => picture.crop = Some(parse::crop(text)?),
            Setting::Shades => picture.shades = Some(whole(text)?),
            Setting::Fit => picture.fit = Some(parse::choice(text)?),
            Setting::Brightness => picture.brightness = Some(parse::factor(text)?),
            Setting::Contrast => picture.contrast = Some(parse::factor(text)?),
            Setting::Saturation => picture.saturation = Some(parse::factor(text)?),
            Setting::Background => picture.background = Some(text.parse()?),
            Setting::Caption => picture.caption = Some(text.clone()),
            Setting::Overlay => picture.overlay = Some(path()),

            Setting::Look => picture.look = Some(parse::choice(text)?),
            Setting::Fov => picture.fov = Some(parse::number(text)?),
            Setting::Eye => picture.eye = Some(parse::number(text)?),
            Setting::Distance => picture.distance = Some(parse::number(text)?),
            Setting::Assets => picture.assets = names_or_paths(),
            Setting::Hide => {
                picture.hide = words.iter().map(|it| parse::selector(it)).collect::<Result<_>>()?;
            }
            Setting::Skin => {
                picture.skins = words.iter().map(|word| word.parse()).collect::<Result<_>>()?;
                for skin in &mut picture.skins {
                    skin.file = path_in(folder, &skin.file.to_string_lossy());
                }
            }
            Setting::Step => picture.step = Some(parse::number(text)?),
            Setting::FineStep => picture.fine_step = Some(parse::number(text)?),
            Setting::Samples => picture.samples = Some(whole(text)?),
            Setting::Time => picture.time = Some(text.parse()?),
            Setting::Projection => picture.projection = Some(parse::choice(text)?),
            Setting::Paths => picture.paths = Some(whole(text)?),
            Setting::TimeLimit => picture.time_limit = Some(parse::time_limit(text)?),
            Setting::Bounces => picture.bounces = Some(whole(text)?),
            Setting::Exposure => picture.exposure = Some(parse::number(text)?),
            Setting::Aperture => picture.aperture = Some(parse::number(text)?),
            Setting::Focus => picture.focus = Some(parse::focus(text)?),
            Setting::Sky => {
                picture.sky = Some(match text.parse()? {
                    Sky::Panorama(_) => Sky::Panorama(path()),
                    color => color,
                });
            }

            Setting::Split => self.split = Some(parse::dimensions(text)?),
            Setting::Preview => self.preview = Some(path()),
            Setting::Materials => self.materials = Some(path()),
            Setting::Guide => self.guide = Some(path()),
            Setting::Stairs => build.stairs = parse::choice(text)?,
            Setting::MaxHeight => build.max_height = Some(whole(text)?),
            Setting::Blocks => build.blocks = Some(name_or_path(folder, text)),
            Setting::Exclude => {
                let names = words.iter().flat_map(|word| word.split(','));
                build.exclude = names.map(parse::block).collect::<Result<_>>()?;
            }
            Setting::MinCount => build.min_count = Some(whole(text)?),
            Setting::Near => self.near = Some(parse::column(text)?),
            Setting::Stock => build.stock = Some(path()),
            Setting::Supports => build.supports = parse::choice(text)?,
            Setting::SupportBlock => build.support_block = Some(parse::support_block(text)?),

            Setting::Orbit => film.orbit = Some(parse::point(text)?),
            Setting::Path => film.path = Some(path()),
            Setting::Frames => film.frames = Some(whole(text)?),
            Setting::Fps => film.fps = Some(parse::number(text)?),
            Setting::FrameRange => self.frame_range = Some(parse::frame_range(text)?),
            Setting::Hold => film.hold = Some(parse::seconds(text)?),
            Setting::MaxSize => self.max_size = Some(parse::file_size(text)?),

            // The switches, and what no shot takes.
            Setting::Live | Setting::NoDenoise => {}
            Setting::DryRun | Setting::NoTextures | Setting::Shadows | Setting::Water => {}
            Setting::Strict | Setting::NightVision | Setting::OnlyStock | Setting::Grid => {}
            Setting::Players | Setting::BiomeTints | Setting::NoSavePacks => {}
            Setting::At | Setting::Center | Setting::Force | Setting::Count | Setting::Overview => {
            }
        }
        Ok(())
    }
}

fn whole<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    let refusal =
        |cause| Error::usage(format!("`{text}` is not a whole number that fits ({cause})"));
    text.trim().parse().map_err(refusal)
}

fn path_in(folder: &Path, text: &str) -> PathBuf {
    let in_home = text.strip_prefix("~/").zip(std::env::home_dir());
    in_home.map_or_else(|| folder.join(text), |(rest, home)| home.join(rest))
}

/// A bare word, such as a save's name in the launcher or a preset's, stays as it is unless the folder
/// has a file of that name.
fn name_or_path(folder: &Path, text: &str) -> PathBuf {
    let path = path_in(folder, text);
    let word = Path::new(text);
    let is_bare = word.components().count() == 1
        && word.extension().is_none()
        && !text.contains(['*', '?'])
        && !word.exists();
    if is_bare && !path.exists() { word.to_owned() } else { path }
}
