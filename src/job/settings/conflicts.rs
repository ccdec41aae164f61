//! Which settings cannot be given together.

use super::Look;
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

/// The settings that this one rules out. Each pair stands once.
fn rules_out(setting: Setting) -> &'static [Setting] {
    use Setting::*;
    match setting {
        Output => &[Into, Name, Bundle, Every],
        FirstId | FrameRange | MaxSize => &[Into, Bundle],
        Bundle => &[Into, Live, Rcon, Every],
        NoTextures => &[BiomeTints],
        Maps => &[Size],
        Tp => &[Pos],
        As => &[Tp],
        Each => &[Tp, As],
        Take => &[Pos, Tp, As, Each],
        Facing => &[Yaw, Pitch],
        Orbit => &[Facing, Yaw, Pitch],
        Path => &[Orbit, Pos, Tp, As, Each, Take, Yaw, Pitch],
        _ => &[],
    }
}

#[doc(hidden)]
pub fn are_in_conflict(a: Setting, b: Setting) -> bool {
    rules_out(a).contains(&b) || rules_out(b).contains(&a)
}

/// The looks that have this setting, unless all have it.
fn looks_of(setting: Setting) -> Option<&'static [Look]> {
    use Setting::{Aperture, Bounces, Exposure, Focus, NoDenoise, Paths, Sky, TimeLimit};
    use Setting::{BiomeTints, FineStep, NoTextures, Samples, Step};
    use Setting::{Hide, NightVision, Players, Projection, Shadows, Skin, Time};
    Some(match setting {
        NoTextures | BiomeTints | Step | FineStep => &[Look::Classic],
        Samples => &[Look::Game],
        Time | Shadows | Projection | NightVision | Hide | Players | Skin => {
            &[Look::Game, Look::Photo]
        }
        Paths | TimeLimit | Bounces | NoDenoise | Exposure | Aperture | Focus | Sky => {
            &[Look::Photo]
        }
        _ => return None,
    })
}

/// Whether the setting goes with this look. With `None`, whether it goes with all.
pub(crate) fn suits(setting: Setting, look: Option<Look>) -> bool {
    looks_of(setting).is_none_or(|own| look.is_some_and(|look| own.contains(&look)))
}

pub(crate) fn check(given: &[Setting]) -> Result<()> {
    for &setting in given {
        if let Some(&other) = rules_out(setting).iter().find(|other| given.contains(other)) {
            return Err(Error::usage(message![setting, " cannot be used with ", other]));
        }
    }
    Ok(())
}

pub(super) fn check_look(given: &[Setting], look: Look) -> Result<()> {
    let Some(&stray) = given.iter().find(|&&it| !suits(it, Some(look))) else { return Ok(()) };
    let own: Vec<_> = looks_of(stray).into_iter().flatten().map(Look::to_string).collect();
    let cause = message![stray, " works only with ", Setting::Look, " ", own.join(" or ")];
    Err(Error::usage(match (stray, look) {
        (Setting::Samples, Look::Photo) => {
            message![cause, "; the photo look gets smoother with more ", Setting::Paths]
        }
        _ => cause,
    }))
}
