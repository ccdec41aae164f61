//! The options of the game look.

use clap::Args;

use crate::pipeline::game::GameLook;

#[derive(Args, Clone)]
#[command(next_help_heading = "Game look")]
pub(crate) struct GameArgs {}

impl GameArgs {
    /// The name of an option that was given, if any was.
    pub fn first_given(&self) -> Option<&'static str> {
        None
    }

    /// `for_maps` says that the picture will be reduced to map colours.
    pub fn look(&self, _for_maps: bool) -> GameLook {
        GameLook::default()
    }
}
