//! `blockcam studio`: a page in the browser that runs the library's jobs.
//!
//! The routes are private to the page in `page/`, and may change with it at any time.

mod files;
mod guard;
mod packet;
mod problem;
mod quoting;
mod routes;
mod shot;
mod state;
mod tasks;
mod work;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::serve::ListenerExt;
use blockcam::Result;
use blockcam::unstable::batch::by_name;
use clap::Args;
use serde_json::json;

pub use self::files::remove_scratch_folder;
use self::guard::Guard;
use self::state::Studio;
use crate::App;
use crate::options::PictureArgs;
use crate::outcome::Outcome;

/// A browser remembers recent worlds for each port, so the same one is tried first.
const USUAL_PORT: u16 = 25_585;

/// Fly, frame, convert and install in the browser, with a live picture
#[derive(Args)]
pub struct StudioArgs {
    /// A save, a schematic or an image to start with [default: choose in the browser]
    source: Option<PathBuf>,
    /// The port to listen on, for this computer alone; 0 takes any [default: 25585, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    picture: PictureArgs,
}

impl StudioArgs {
    /// Returns only if it cannot go on.
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (picture, each) = self.picture.into_settings();
        if each.is_some() {
            let cause = "the studio shows one view at a time; give --as in place of --each";
            return Ok(Outcome::default().failed_as(2, cause.to_owned()));
        }
        let settings = by_name(&picture);
        let mut studio = match Studio::new(settings) {
            Ok(studio) => studio,
            Err(cause) => return Ok(failure("cannot make a temporary folder", &cause)),
        };
        studio.start_with(self.source.as_deref(), &picture, &app.cx)?;
        let listener = match listen(self.port) {
            Ok(listener) => listener,
            Err(cause) => return Ok(failure("cannot listen on that --port", &cause)),
        };
        Ok(match serve(studio, listener, app.prints_json, !self.no_open) {
            Ok(()) => Outcome::default(),
            Err(cause) => failure("the studio has stopped", &cause),
        })
    }
}

fn failure(what: &str, cause: &io::Error) -> Outcome {
    Outcome::default().failed_as(1, format!("{what}: {cause}"))
}

fn listen(port: Option<u16>) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => bind(port),
        None => bind(USUAL_PORT).or_else(|_| bind(0)),
    }
}

fn serve(studio: Studio, listener: TcpListener, as_json: bool, opens: bool) -> io::Result<()> {
    let guard = Guard::new(listener.local_addr()?.port())?;
    let url = guard.url();
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_io().build()?.block_on(async {
        // Otherwise the end of each frame would wait for the browser to acknowledge its start.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
            let _ = stream.set_nodelay(true);
        });
        announce(&url, as_json)?;
        if opens && let Err(cause) = open::that_detached(&url) {
            writeln!(
                io::stderr(),
                "warning: cannot open a browser ({cause}); open the address in one"
            )?;
        }
        axum::serve(listener, guard.around(routes::all(Arc::new(studio)))).await
    })
}

fn announce(url: &str, as_json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if as_json {
        writeln!(out, "{}", json!({"url": url}))?;
    } else {
        writeln!(out, "The studio is at {url}")?;
        writeln!(out, "Keep this window open while you use it. Ctrl-C stops it.")?;
    }
    out.flush()
}
