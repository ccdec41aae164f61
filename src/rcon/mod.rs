//! A running server's console, over RCON.

mod address;
mod link;

use std::time::Duration;

use fastnbt::Value;

pub(crate) use self::address::{Address, Given};
use self::link::{Fault, Link};
use crate::context::Context;
use crate::datapack::swap::Score;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::install::album::Announcement;
use crate::nbt::snbt;
use crate::nbt::value::{at, numbers};
use crate::world::{DimensionId, Placement};

const LOG_IN_PATIENCE: Duration = Duration::from_secs(5);
const COMMAND_PATIENCE: Duration = Duration::from_secs(20);

/// Saving a large world, or reading every pack again, holds up the game.
const LONG_PATIENCE: Duration = Duration::from_secs(120);

/// Bukkit's plain `reload` restarts every plugin, and only there has this one a namespace.
pub(crate) const BUKKIT_RELOAD: &str = "minecraft:reload";
pub(crate) const RELOAD: &str = "reload";

const QUOTED_CHARS: usize = 120;

pub(crate) struct Console<'a> {
    link: Link<'a>,
    address: &'a Address,
}

impl<'a> Console<'a> {
    pub fn open(address: &'a Address, cx: &'a Context) -> Result<Self> {
        let Address { host, port, password } = address;
        let link = Link::open((host, *port), password, LOG_IN_PATIENCE, cx);
        Ok(Self { link: link.map_err(|fault| failure(address, &fault))?, address })
    }

    /// Returns once the world on disk is the one in the game.
    pub fn save(&mut self) -> Result<()> {
        let reply = self.run("save-all flush", LONG_PATIENCE)?;
        if reply.contains("Saved the game") { Ok(()) } else { Err(self.unexpected(&reply)) }
    }

    /// Where a player is just now. `None` if they are not in the game.
    pub fn find(&mut self, player: &str) -> Result<Option<Placement>> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        if player.is_empty() || !player.chars().all(is_plain) {
            return Ok(None);
        }
        // The game shortens a long answer, so each part is asked for by itself.
        let mut parts = Vec::new();
        for path in ["Pos", "Rotation", "Dimension"] {
            let reply = self.run(&format!("data get entity {player} {path}"), COMMAND_PATIENCE)?;
            parts.push(data_in(&reply));
        }
        let placement = || {
            let [yaw, pitch] = numbers(parts[1].as_ref()?)?;
            let pose = Pose::new(numbers(parts[0].as_ref()?)?, yaw, pitch);
            Some(Placement { dimension: DimensionId::from_nbt(parts[2].as_ref()?)?, pose })
        };
        Ok(placement())
    }

    /// Returns the commands that it took.
    pub fn announce(&mut self, news: &Announcement) -> Result<Vec<String>> {
        if news.needs_reload || !self.has_pack_for(news)? {
            return self.reload().map(|command| vec![command.to_owned()]);
        }
        let commands: Vec<_> = news.stills.values().map(Score::set).collect();
        for command in &commands {
            let reply = self.run(command, COMMAND_PATIENCE)?;
            if is_refusal(&reply) {
                return Err(self.unexpected(&reply));
            }
        }
        Ok(commands)
    }

    /// A game that missed an earlier reload lacks a wall's score, or has a film's old one.
    fn has_pack_for(&mut self, news: &Announcement) -> Result<bool> {
        for score in news.stills.values() {
            if is_refusal(&self.run(&score.get(), COMMAND_PATIENCE)?) {
                return Ok(false);
            }
        }
        for score in news.films.values() {
            if !self.run(&score.get(), COMMAND_PATIENCE)?.contains(&score.first_id.to_string()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn reload(&mut self) -> Result<&'static str> {
        let mut reply = String::new();
        for command in [BUKKIT_RELOAD, RELOAD] {
            reply = self.run(command, LONG_PATIENCE)?;
            if !is_refusal(&reply) {
                return Ok(command);
            }
        }
        Err(self.unexpected(&reply))
    }

    fn run(&mut self, command: &str, patience: Duration) -> Result<String> {
        self.link.run(command, patience).map_err(|fault| failure(self.address, &fault))
    }

    fn unexpected(&self, reply: &str) -> Error {
        let reply: String = reply.chars().take(QUOTED_CHARS).collect();
        Error::failure(format!("RCON at {}: it answered {reply:?}", self.address))
    }
}

fn failure(address: &Address, fault: &Fault) -> Error {
    match fault {
        Fault::Cancelled => Error::cancelled(),
        fault => Error::failure(format!("RCON at {address}: {fault}")),
    }
}

/// A console always speaks English.
fn is_refusal(reply: &str) -> bool {
    ["Unknown ", "Can't get value"].iter().any(|words| reply.contains(words))
}

/// What follows the sentence that `data get` starts with.
fn data_in(reply: &str) -> Option<Value> {
    let (_, data) = reply.split_once("entity data: ")?;
    let wrapped = snbt::compound(&mut format!("{{data:{}}}", data.trim()).as_str()).ok()?;
    at(&wrapped, &["data"]).cloned()
}
