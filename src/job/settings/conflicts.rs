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

/// The only look that has this setting, unless all have it.
pub(crate) fn look_of(setting: Setting) -> Option<Look> {
    match setting {
        Setting::NoTextures | Setting::BiomeTints | Setting::Step | Setting::FineStep => {
            Some(Look::Classic)
        }
        Setting::Samples
        | Setting::Time
        | Setting::Shadows
        | Setting::Projection
        | Setting::NightVision
        | Setting::Hide
        | Setting::Players
        | Setting::Skin => Some(Look::Game),
        _ => None,
    }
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
    for &setting in given {
        if let Some(own) = look_of(setting).filter(|&own| own != look) {
            let cause = message![setting, " works only with ", Setting::Look, format!(" {own}")];
            return Err(Error::usage(cause));
        }
    }
    Ok(())
}
