//! Keeps live pictures up to date.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::thread;
use std::time::{Duration, Instant};

use super::maps::InstallOutput;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::message::message;
use crate::setting::Setting;

const SHORTEST: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const DAY: Duration = Duration::from_secs(86_400);

/// The pixels of a map, which a server keeps until it restarts.
const MAP_MIB: f64 = 16.0 / 1024.0;

/// Runs [`Live`](crate::Live) installs again and again. Give each a name, or every round adds a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Webcam {
    /// From the start of one round to the start of the next. At least a second.
    pub every: Duration,
}

impl Webcam {
    /// With a round so often.
    pub fn new(every: Duration) -> Self {
        Self { every }
    }

    /// Calls `round`, which runs the installs with `cx`, until that is cancelled. If the first round
    /// fails, so does this. A later failure is a warning, and each round's warnings are its own.
    pub fn run(
        &self,
        cx: &Context,
        mut round: impl FnMut() -> Result<Vec<InstallOutput>>,
    ) -> Result<Infallible> {
        if self.every < SHORTEST {
            return Err(Error::usage(message![Setting::Every, " must be a second or more"]));
        }
        let mut started = Instant::now();
        let installs = round()?;
        cx.forget_warnings();
        self.warn_of_costs(&installs, cx);
        loop {
            while started.elapsed() < self.every {
                cx.check_cancelled()?;
                thread::sleep(POLL_INTERVAL);
            }
            started = Instant::now();
            match round() {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => cx.warn(message![error, "; the next round tries again"]),
                Ok(_) => {}
            }
            cx.forget_warnings();
        }
    }

    fn warn_of_costs(&self, installs: &[InstallOutput], cx: &Context) {
        let live = || installs.iter().filter(|install| install.update.is_some());
        let maps = live().flat_map(|install| &install.album.maps).map(|map| &map.path);
        let each = BTreeSet::from_iter(maps).len() as f64 * MAP_MIB;
        if each > 0.0 {
            cx.warn(format_args!(
                "the server keeps every map that it has shown in memory until it restarts: if the \
                 picture changes every time, that is {:.0} MiB or more a day",
                (each * DAY.div_duration_f64(self.every)).ceil()
            ));
        }
        let mut updates = live().filter_map(|install| install.update.as_ref());
        if updates.any(|update| !update.was_sent && !update.commands.is_empty()) {
            cx.warn(
                "without RCON a wall changes only at a restart, or when an operator types the \
                 command; set enable-rcon and rcon.password in server.properties",
            );
        }
    }
}
