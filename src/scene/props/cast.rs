//! Who and what a scene shows besides its blocks.

use std::sync::Arc;

use fastnbt::Value;
use glam::IVec3;
use image::RgbaImage;

use crate::cache::Stamp;
use crate::geom::Face;
use crate::map_color::MapImage;
use crate::world::map_item::MapReader;
use crate::world::{Entity, Player};

pub(crate) type Hides = Arc<dyn Fn(&Entity, &Value) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Cast {
    /// Two casts of one terrain that have the same show the same.
    pub id: Stamp,
    /// Otherwise they are not even read.
    pub shows_entities: bool,
    pub hides: Vec<Hides>,
    /// Those in the scene's dimension who are to be drawn.
    pub players: Arc<[Player]>,
    pub skins: Arc<[Skin]>,
    /// A schematic has none.
    pub maps: Option<MapReader>,
    pub trial: Option<Arc<TrialWall>>,
}

/// A player's texture from a file, 64 x 64 or a multiple of that.
pub(crate) struct Skin {
    /// A name or a UUID. `None` is for every player who has no other.
    pub wearer: Option<String>,
    pub image: Arc<RgbaImage>,
    pub is_slim: bool,
}

/// A picture that is shown in frames, though no map of it is in the save.
#[derive(Debug)]
pub(crate) struct TrialWall {
    pub picture: MapImage,
    /// The cell of the bottom left frame, and the way that the frames face.
    pub corner: IVec3,
    pub facing: Face,
    /// The steps to the next frame, as the picture is seen.
    pub right: IVec3,
    pub top: IVec3,
    /// How often the maps are turned clockwise on a floor or a ceiling.
    pub quarter_turns: u8,
}

impl TrialWall {
    /// Each frame's cell, and the column and row of its map.
    pub fn frames(&self) -> impl Iterator<Item = (IVec3, [u32; 2])> {
        let (columns, rows) = self.picture.grid();
        (0..columns * rows).map(move |index| {
            let [column, row] = [index % columns, index / columns];
            let step = self.right * column as i32 + self.top * (rows - 1 - row) as i32;
            (self.corner + step, [column, row])
        })
    }

    pub fn id(&self) -> Stamp {
        let Self { picture, corner, facing, quarter_turns, .. } = self;
        Stamp::of((&picture.pixels, picture.width, corner, *facing as u8, quarter_turns))
    }
}

impl Default for Cast {
    fn default() -> Self {
        Self {
            id: Stamp::of(()),
            shows_entities: true,
            hides: Vec::new(),
            players: Arc::default(),
            skins: Arc::default(),
            maps: None,
            trial: None,
        }
    }
}
