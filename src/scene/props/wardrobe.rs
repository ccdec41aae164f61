//! Makes meshes, and keeps the recent ones so that props which look alike share them.

use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec3};
use image::{Pixel, Rgba, RgbaImage};

use super::cast::{Cast, Skin};
use super::hanging::{self, FrameKind};
use super::lettering::{self, Text};
use super::stack::{Ornament, Profile, Stack};
use super::{beacon, ornament};
use crate::block::BlockState;
use crate::cache::{Log, RecentMemo};
use crate::pack::{Assets, Coat, Costume, ItemPlace, ItemShape, Painting, Quad, Watch};
use crate::scene::model::{BakedQuad, Mesh, MipMap, ModelBaker, Tint, Tints};
use crate::world::Uuid;
use crate::world::map_item::MapReader;

/// Starts the id of a skin from a file. No real id can hold it.
const OWN_SKIN: &str = "\n";

/// All that a mesh depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Look {
    Block(BlockState),
    Item(Box<Stack>, ItemPlace),
    /// Only what it adds to the block.
    Ornament(BlockState, Ornament),
    Frame(FrameKind),
    Painting(Painting),
    Text(Text),
    /// In this colour, so many blocks high.
    Beam([u8; 3], u8),
}

/// A creature's mesh, and where it wears and holds things: see [`Body`](crate::pack::Body).
pub(super) struct Figure {
    pub mesh: Arc<Mesh>,
    pub head: Option<Affine3A>,
    pub right_arm: Option<Affine3A>,
    pub left_arm: Option<Affine3A>,
}

pub(super) struct Wardrobe {
    baker: Arc<ModelBaker>,
    own_skins: Arc<[Skin]>,
    map_reader: Option<MapReader>,
    watch: Watch,
    meshes: RecentMemo<Look, Arc<Mesh>>,
    figures: RecentMemo<Costume, Arc<Figure>>,
    skins: RecentMemo<Vec<Coat>, Arc<MipMap>>,
    maps: RecentMemo<u32, Option<Arc<Mesh>>>,
}

impl Wardrobe {
    pub fn new(baker: Arc<ModelBaker>, cast: &Cast, watch: Watch) -> Self {
        Self {
            baker,
            own_skins: cast.skins.clone(),
            map_reader: cast.maps.clone(),
            watch,
            meshes: RecentMemo::default(),
            figures: RecentMemo::default(),
            skins: RecentMemo::default(),
            maps: RecentMemo::default(),
        }
    }

    pub fn assets(&self) -> &Assets {
        self.baker.assets()
    }

    pub fn mesh(&self, look: Look, log: &Log) -> Arc<Mesh> {
        self.meshes.get(look, log, |look, log| {
            Arc::new(Mesh::new(match look {
                Look::Block(state) => self.block(state, log),
                Look::Item(stack, place) => self.item(stack, *place, log),
                Look::Ornament(state, ornament) => ornament::quads(state, ornament, self, log),
                Look::Frame(kind) => {
                    self.bake(&hanging::frame_quads(*kind, self.assets(), log), log)
                }
                Look::Painting(painting) => self.bake(&hanging::painting_quads(painting), log),
                Look::Text(text) => lettering::quad(text, self.assets(), log).into_iter().collect(),
                Look::Beam(color, height) => beacon::quads(*color, *height, self, log),
            }))
        })
    }

    pub fn figure(&self, costume: Costume, log: &Log) -> Arc<Figure> {
        self.figures.get(costume, log, |costume, log| {
            let body = self.assets().body(costume, log);
            let pieces = body.pieces.iter();
            let quads = pieces.flat_map(|piece| self.dress(&piece.quads, piece.coats.clone(), log));
            let mesh = Arc::new(Mesh::new(quads.collect()));
            Arc::new(Figure {
                mesh,
                head: body.head,
                right_arm: body.right_arm,
                left_arm: body.left_arm,
            })
        })
    }

    /// `None` if the save has no such map, as the game then shows the item.
    pub fn map(&self, id: u32, log: &Log) -> Option<Arc<Mesh>> {
        self.maps.get(id, log, |&id, _| {
            let (reader, watch) = (self.map_reader.clone()?, self.watch.clone());
            let path = reader.path_of(id);
            if !path.exists() {
                watch.add_exactly(&path);
                return None;
            }
            Some(Arc::new(Mesh::deferred(hanging::MAP_BOUNDS, move |log| {
                watch.add_exactly(&path);
                let map = reader.read(id).inspect_err(|fault| log.warn(fault));
                map.map_or_else(|_| Mesh::new(Vec::new()), |map| hanging::map_mesh(map.image))
            })))
        })
    }

    /// The id of someone's texture, and whether it is for slim arms. Only a player takes the skin that
    /// names no wearer.
    pub fn skin_of(&self, who: &Profile, is_player: bool, log: &Log) -> (Arc<str>, bool) {
        let is_named = |wearer: &str| {
            who.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wearer))
                || who.uuid.is_some() && Uuid::parse(wearer) == who.uuid
        };
        let named =
            self.own_skins.iter().rposition(|it| it.wearer.as_deref().is_some_and(is_named));
        let unnamed = || self.own_skins.iter().rposition(|it| is_player && it.wearer.is_none());
        if let Some(index) = named.or_else(unnamed) {
            return (format!("{OWN_SKIN}{index}").into(), self.own_skins[index].is_slim);
        }
        match who.texture.as_deref().filter(|id| self.assets().texture(id, log).is_some()) {
            Some(id) => (id.into(), id.contains("/slim/")),
            None => self.assets().default_skin(who.uuid.map(Uuid::ints), log),
        }
    }

    /// Faces with the coats blended over one another, in place of their own textures.
    pub fn dress(&self, quads: &[Quad], coats: Vec<Coat>, log: &Log) -> Vec<BakedQuad> {
        let skin = self.skins.get(coats, log, |coats, log| {
            let layers: Vec<_> =
                coats.iter().map(|it| (self.texture(&it.texture, log), it.color)).collect();
            Arc::new(MipMap::new(match &layers[..] {
                [(only, [255, 255, 255])] => only.clone(),
                _ => blend(&layers).into(),
            }))
        });
        quads.iter().map(|quad| BakedQuad::new(quad, skin.clone(), Tint::NONE)).collect()
    }

    pub fn bake(&self, quads: &[Quad], log: &Log) -> Vec<BakedQuad> {
        let bake =
            |quad: &Quad| BakedQuad::new(quad, self.baker.mipmap(&quad.texture, log), Tint::NONE);
        quads.iter().map(bake).collect()
    }

    fn texture(&self, id: &str, log: &Log) -> Arc<RgbaImage> {
        let own = id
            .strip_prefix(OWN_SKIN)
            .and_then(|index| self.own_skins.get(index.parse::<usize>().ok()?));
        own.map_or_else(|| self.assets().texture_or_stand_in(id, log), |skin| skin.image.clone())
    }

    fn block(&self, state: &BlockState, log: &Log) -> Vec<BakedQuad> {
        let block = self.baker.block(state.clone(), log);
        log.add(&block.when_seen);
        block.quads_at(IVec3::ZERO).cloned().collect()
    }

    fn item(&self, stack: &Stack, place: ItemPlace, log: &Log) -> Vec<BakedQuad> {
        let mut all = Vec::new();
        for part in self.assets().item(&stack.item, place, log) {
            let quads = match &part.shape {
                ItemShape::Quads(quads, colors) => self.tinted(quads, colors, &stack.item.id, log),
                ItemShape::Block(state) => {
                    let mut quads = self.block(state, log);
                    quads.extend(
                        stack.ornament.iter().flat_map(|it| ornament::quads(state, it, self, log)),
                    );
                    quads
                }
            };
            all.extend(quads.iter().filter_map(|quad| quad.moved(&part.transform)));
        }
        // An item is shaded as a whole, even where its block is not.
        all.iter_mut().for_each(|quad| quad.material.shade_as = None);
        all
    }

    fn tinted(&self, quads: &[Quad], colors: &[[u8; 3]], id: &str, log: &Log) -> Vec<BakedQuad> {
        let state = BlockState::new(id, []);
        let of_block = (colors.is_empty() && state.facts().is_some()).then(|| Tints::of(&state));
        let mut baked = self.bake(quads, log);
        for (quad, index) in baked.iter_mut().zip(quads.iter().map(|quad| quad.tint_index)) {
            let own = index.and_then(|index| colors.get(usize::from(index)).copied());
            quad.material.tint = match (&of_block, quad.material.mipmap.image()) {
                (Some(tints), Some(image)) => tints.of_face(index, image),
                _ => own.map_or(Tint::NONE, Tint::Fixed),
            };
        }
        baked
    }
}

/// As fine as the finest of the layers, each of which has a colour to multiply it.
fn blend(layers: &[(Arc<RgbaImage>, [u8; 3])]) -> RgbaImage {
    let finest = layers.iter().map(|(image, _)| image.dimensions()).max().unwrap_or((1, 1));
    RgbaImage::from_fn(finest.0, finest.1, |x, y| {
        let mut sum = Rgba([0; 4]);
        for (image, color) in layers {
            let Rgba([r, g, b, alpha]) =
                image[(x * image.width() / finest.0, y * image.height() / finest.1)];
            let tinted =
                Vec3::from([r, g, b].map(f32::from)) * Vec3::from(color.map(f32::from)) / 255.0;
            let [r, g, b] = (tinted + 0.5).to_array().map(|channel| channel as u8);
            lay_over(&mut sum, Rgba([r, g, b, alpha]));
        }
        sum
    })
}

/// What was opaque stays so, which the crate's rounding does not promise.
pub(super) fn lay_over(below: &mut Rgba<u8>, above: Rgba<u8>) {
    let alpha = below[3];
    if alpha == 0 {
        *below = above;
    } else {
        below.blend(&above);
        below[3] = below[3].max(alpha);
    }
}
