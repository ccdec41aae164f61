//! The views and flights that the recorder has kept.

use fastnbt::Value;

use super::playback;
use super::private::{PrivateStorage, Scheme};
use crate::datapack::recorder::NAMESPACE;
use crate::datapack::recorder::takes::{FORMAT, TICKS_PER_SAMPLE};
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::nbt::value::{at, items, numbers};
use crate::world::{DimensionId, Placement, Save};

const SECONDS_PER_SAMPLE: f64 = TICKS_PER_SAMPLE as f64 / 20.0;

/// How much lower than a standing player's the eye of a gliding one is.
const GLIDING_DROP_BLOCKS: f64 = 1.22;

/// The most holders that an error lists.
const LISTED: usize = 8;

#[derive(Clone)]
pub(crate) struct Take {
    /// `None` for an entity in a dimension that is newer than the pack.
    dimension: Option<DimensionId>,
    /// At an even pace. A view has one.
    poses: Vec<Pose>,
}

impl Take {
    fn from_nbt(take: &Value) -> Option<Self> {
        let pose = |sample: &Value| {
            let ([x, y, z], [yaw, pitch]) =
                (numbers(at(sample, &["pos"])?)?, numbers(at(sample, &["rot"])?)?);
            let drop = if at(sample, &["glides"]).is_some() { GLIDING_DROP_BLOCKS } else { 0.0 };
            Some(Pose::new([x, y - drop, z], yaw, pitch.clamp(-90.0, 90.0)))
        };
        let mut poses: Vec<_> = items(at(take, &["samples"])?).map(pose).collect::<Option<_>>()?;
        if at(take, &["ahead"]).is_some() {
            playback::look_ahead(&mut poses);
        }
        let dimension = at(take, &["dimension"])?.as_str()?;
        let dimension = (!dimension.is_empty()).then(|| DimensionId::parse(dimension));
        (!poses.is_empty()).then_some(Self { dimension, poses })
    }

    pub fn is_flight(&self) -> bool {
        self.poses.len() > 1
    }

    pub fn knows_dimension(&self) -> bool {
        self.dimension.is_some()
    }

    pub fn seconds(&self) -> f64 {
        (self.poses.len() - 1) as f64 * SECONDS_PER_SAMPLE
    }

    pub fn start(&self) -> Placement {
        let dimension = self.dimension.clone().unwrap_or_else(DimensionId::overworld);
        Placement { dimension, pose: self.poses[0] }
    }

    /// The pose after a share of the time, from 0 to 1.
    pub fn pose(&self, progress: f64) -> Pose {
        playback::between(&self.poses, progress * (self.poses.len() - 1) as f64)
    }
}

/// All the takes in a save. Each score holder's are numbered from 1.
pub(crate) struct Takes<'a> {
    save: &'a Save,
    storage: PrivateStorage,
}

impl<'a> Takes<'a> {
    pub fn of(save: &'a Save) -> Result<Self> {
        Ok(Self { save, storage: PrivateStorage::read(save, Scheme::RECORDER)? })
    }

    /// Each with its holder and number. One that cannot be read is left out with a warning.
    pub fn all(&self) -> Vec<(&str, usize, Take)> {
        let names = self
            .holders()
            .flat_map(|(holder, count)| (1..=count).map(move |number| (holder, number)));
        let read = |(holder, number)| {
            let take =
                self.read(holder, number).inspect_err(|error| self.save.context().warn(error));
            Some((holder, number, take.ok()?))
        };
        names.filter_map(read).collect()
    }

    /// The holder's last take, unless a number is given. The case of a name does not matter.
    pub fn find(&self, holder: &str, number: Option<usize>) -> Result<Take> {
        let exact = self.holders().find(|(own, _)| *own == holder);
        let found =
            exact.or_else(|| self.holders().find(|(own, _)| own.eq_ignore_ascii_case(holder)));
        let (holder, count) = found.ok_or_else(|| self.no_takes(holder))?;
        match number.unwrap_or(count) {
            number if (1..=count).contains(&number) => self.read(holder, number),
            number => Err(Error::failure(format!(
                "{holder} has no take {number}; the last is {holder}:{count}. A new one \
                 shows once the game has saved"
            ))),
        }
    }

    /// Those who have takes, and how many.
    fn holders(&self) -> impl Iterator<Item = (&str, usize)> {
        let counted = self.storage.slots().map(|(holder, slot)| (holder, takes_in(slot).count()));
        counted.filter(|&(_, count)| count > 0)
    }

    fn read(&self, holder: &str, number: usize) -> Result<Take> {
        let unreadable = |cause| {
            Error::reading(&self.save.path(), format!("the take {holder}:{number} {cause}"))
        };
        let slot = self.storage.slot(holder);
        if slot.and_then(|slot| at(slot, &["format"])?.as_i64()) > Some(FORMAT.into()) {
            return Err(unreadable("is from a newer blockcam; upgrade this one"));
        }
        let take = slot.and_then(|slot| takes_in(slot).nth(number - 1));
        take.and_then(Take::from_nbt).ok_or_else(|| unreadable("is damaged"))
    }

    fn no_takes(&self, holder: &str) -> Error {
        let others: Vec<_> = self.holders().take(LISTED).map(|(holder, _)| holder).collect();
        let hint = match others.as_slice() {
            [] if !self.save.has_pack(NAMESPACE) => {
                "`blockcam recorder install SAVE` adds the recorder".into()
            }
            [] => "takes show once the game has saved: pause it, or run /save-all".into(),
            others => format!("there are takes by {}", others.join(", ")),
        };
        Error::failure(format!("{} has no take by {holder}; {hint}", self.save.path().display()))
    }
}

fn takes_in(slot: &Value) -> impl Iterator<Item = &Value> {
    at(slot, &["takes"]).into_iter().flat_map(items)
}
