//! The game that has a world open: what it is asked before a picture, and told after one.
//!
//! None of this fails a job. The files are what counts, and a console only saves typing.

use std::path::{Path, PathBuf};

use super::picture_job::Turn;
use super::session::Run;
use super::settings::PictureSettings;
use super::source::Content;
use super::viewpoint::{self, Searcher};
use crate::context::Context;
use crate::datapack::swap::Score;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::pattern;
use crate::install::WorldLock;
use crate::install::album::Announcement;
use crate::message::message;
use crate::motion::PoseSpec;
use crate::rcon::{self, Address, Console, Given};
use crate::setting::Setting;
use crate::world::{Entity, Save};

/// Lets a job change a world that the game has open, from Minecraft 1.16 on, or see it as it is just now.
///
/// If the server's `server.properties` enables RCON, the server saves before its world is photographed,
/// and is told of the new maps afterwards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Live {
    /// `HOST` or `HOST:PORT`, in place of the address in `server.properties`. The password is that
    /// file's, or the environment variable `BLOCKCAM_RCON_PASSWORD`.
    pub rcon: Option<String>,
}

/// What makes a running game show a [`Live`] change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameUpdate {
    /// With their slashes. A game that starts later needs none of them, and a dry run has none.
    pub commands: Vec<String>,
    /// Whether the server has run them. Otherwise an operator must.
    pub was_sent: bool,
}

/// The game that may be running a world.
#[derive(Clone)]
pub(crate) struct Host {
    /// The world's whole path.
    home: PathBuf,
    /// `None` if there is no console to reach.
    address: Option<Address>,
    dry_run: bool,
}

impl Live {
    /// From the settings `live` and `rcon`.
    pub(super) fn of(is_live: bool, rcon: Option<String>) -> Result<Option<Self>> {
        if rcon.is_some() && !is_live {
            return Err(Error::usage(message![Setting::Rcon, " needs ", Setting::Live]));
        }
        Ok(is_live.then_some(Self { rcon }))
    }
}

impl Host {
    /// A dry run connects to nothing.
    pub fn of(save: &Save, live: &Live, dry_run: bool) -> Result<Self> {
        let cx = save.context();
        let given = live.rcon.as_deref().map(Given::parse).transpose()?;
        let home = whole_home(save);
        // A copy of a server's folder has its address too, and must not tell it of maps that it lacks.
        let is_reached = !dry_run && (given.is_some() || WorldLock::is_open(&home, cx)?);
        let address = is_reached.then(|| Address::of(&home, given.as_ref()));
        let address = address.and_then(|found| found.inspect_err(|error| cx.warn(error)).ok()?);
        Ok(Self { home, address, dry_run })
    }

    /// For a picture that installs nothing, where a console is all that `live` can mean.
    pub(super) fn of_source(source: &Path, live: &Live, run: &Run) -> Result<Option<Self>> {
        let source = pattern::expand_to_one(source)?;
        if !matches!(Content::of(&source)?, Content::Save) {
            return Ok(None);
        }
        let host = Self::of(&*run.save(&source)?, live, false)?;
        if host.address.is_none() {
            run.cx.note("no server with RCON has this world open, so it is shown as last saved");
        }
        Ok(Some(host))
    }

    pub fn tell(&self, news: &Announcement, cx: &Context) -> GameUpdate {
        let reload =
            if self.home.join("uid.dat").exists() { rcon::BUKKIT_RELOAD } else { rcon::RELOAD };
        // A game that is told of maps before they exist would remember them as missing.
        let by_hand: Vec<_> = if self.dry_run {
            Vec::new()
        } else if news.needs_reload || !news.films.is_empty() {
            vec![reload.to_owned()]
        } else {
            news.stills.values().map(Score::set).collect()
        };
        let update = |commands: Vec<String>, was_sent| GameUpdate {
            commands: commands.iter().map(|command| format!("/{command}")).collect(),
            was_sent,
        };
        let Some(address) = self.address.as_ref().filter(|_| !by_hand.is_empty()) else {
            return update(by_hand, false);
        };
        match Console::open(address, cx).and_then(|mut console| console.announce(news)) {
            Ok(commands) => update(commands, true),
            Err(error) => {
                let typed = by_hand.join(" and /");
                cx.warn(message![error, format!("; the files are in place, so type /{typed}")]);
                update(by_hand, false)
            }
        }
    }
}

impl Run<'_> {
    /// Calls `take` once a running game has saved, with its player's present view for their saved one.
    pub fn caught_up<T>(
        &self,
        host: Option<&Host>,
        sources: &[PathBuf],
        picture: &PictureSettings,
        turn: Turn,
        take: impl FnOnce(&PictureSettings, Turn) -> Result<T>,
    ) -> Result<T> {
        let catch_up = |host| self.catch_up(host, &pattern::expand_all(sources)?, picture);
        match host.map(catch_up).transpose()?.flatten() {
            Some(player) => {
                let mut picture = PictureSettings { viewer: None, ..picture.clone() };
                // Their saved body lies a step behind the camera, and so would be drawn.
                let shows_players = picture.players || !picture.skins.is_empty();
                picture.hide.extend(shows_players.then(|| player.uuid.to_string()));
                take(&picture, Turn { viewer: Some(&player), ..turn })
            }
            None => take(picture, turn),
        }
    }

    /// If the picture is of the host's world, has the game save it. Returns the player whose view it
    /// takes, where they are just now, if they are in the game.
    pub fn catch_up(
        &self,
        host: &Host,
        sources: &[PathBuf],
        picture: &PictureSettings,
    ) -> Result<Option<Entity>> {
        let (Some(address), [source]) = (&host.address, sources) else { return Ok(None) };
        let is_save = matches!(Content::of(source)?, Content::Save);
        if !is_save || whole_home(&*self.save(source)?) != host.home {
            return Ok(None);
        }
        let ask = || {
            let is_due = self.saved_worlds.borrow_mut().insert(host.home.clone());
            if !is_due && picture.viewer.is_none() {
                return Ok(None);
            }
            let mut console = Console::open(address, self.cx)?;
            if is_due {
                self.forget_saves();
                console.save()?;
            }
            picture.viewer.as_ref().map_or(Ok(None), |name| console.find(name.trim()))
        };
        let placement = match ask() {
            Err(error) if error.kind() == ErrorKind::Failure => {
                let instead = "; the picture shows the world as it was last saved, so for the \
                               present one type /save-all flush and take it again";
                self.cx.warn(message![error, instead]);
                None
            }
            answer => answer?,
        };
        let Some((placement, name)) = placement.zip(picture.viewer.as_ref()) else {
            return Ok(None);
        };
        let save = self.save(source)?;
        let searcher = Searcher { save: &save, origin: PoseSpec::default(), seed: picture.seed };
        let player = searcher.find_one(&viewpoint::selector(Setting::As, name)?, None)?;
        Ok(Some(Entity { placement, ..player }))
    }
}

fn whole_home(save: &Save) -> PathBuf {
    let home = save.data_home();
    dunce::canonicalize(&home).unwrap_or(home)
}
