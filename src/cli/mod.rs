//! The command line: the only layer that prints.

mod album;
mod animate;
mod assets;
mod batch;
mod build;
mod capture;
mod console;
mod each;
mod info;
mod install;
mod map;
mod options;
mod outcome;
mod recorder;
mod render;
mod select;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};

use self::console::Console;
use self::each::Repeatable;
use self::outcome::Outcome;
use crate::atomic;
use crate::error::{Error, Result};
use crate::pipeline::{Studio, pose_text};
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  blockcam info MyWorld                          what is there to photograph?
  blockcam render MyWorld -o photo.png --zoom 4  the player's view, as a map will show it
  blockcam render MyWorld -o view.png --look game
  blockcam map cat.jpg --maps 2x2 --into MyWorld --name cat
  blockcam schematic cat.jpg -o cat.litematic --materials cat.csv";

/// A camera and map-art tool for Minecraft Java saves that needs no running game.
#[derive(Parser)]
#[command(name = "blockcam", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
struct GlobalArgs {
    /// Print one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress, notes or summaries; warnings and errors still show
    #[arg(long, short, global = true)]
    quiet: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Render(Box<render::RenderArgs>),
    Map(Box<map::MapArgs>),
    #[command(flatten)]
    Build(build::BuildCommand),
    Animate(Box<animate::AnimateArgs>),
    Batch(batch::BatchArgs),
    Info(info::InfoArgs),
    Select(Box<select::SelectArgs>),
    #[command(subcommand)]
    Album(album::AlbumCommand),
    #[command(subcommand)]
    Recorder(recorder::RecorderCommand),
    #[command(subcommand)]
    Assets(assets::AssetsCommand),
    /// Print completions for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// What the commands of one run share.
struct Session {
    report: Report,
    studio: Studio,
    prints_json: bool,
}

impl Command {
    fn run(self, session: &mut Session) -> Result<Outcome> {
        match self {
            Self::Render(args) => args.run(session),
            Self::Build(command) => command.run(session),
            Self::Map(args) => args.run(session),
            Self::Album(command) => command.run(session),
            Self::Animate(args) => args.run(session),
            Self::Batch(args) => args.run(session),
            Self::Assets(command) => command.run(session),
            Self::Select(args) => args.run(session),
            Self::Recorder(command) => command.run(session),
            Self::Info(args) => args.run(session),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "blockcam", &mut script);
                let script = String::from_utf8_lossy(&script);
                Ok(Outcome::default().answer(script.trim_end()).key("script", &script))
            }
        }
    }
}

/// Runs the `blockcam` program on this process's arguments. It is not part of the library's API.
pub fn run() -> ExitCode {
    let Cli { command, global } = Cli::parse_from(join_loose_points(std::env::args_os()));
    let console = Console::new(global.json, global.quiet);
    let report = console.report();
    // Without a handler an interrupt is just as safe, but leaves its drafts lying about.
    // Signals that are ignored, as under nohup, stay so.
    let _ = ctrlc::try_set_handler(|| atomic::abandon_drafts(|| std::process::exit(130)));
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.unwrap_or(0).into())
        .use_current_thread();
    let result = threads
        .build_global()
        .map_err(|cause| Error::failure(format!("cannot start threads: {cause}")));
    let mut session = Session { studio: Studio::new(&report), report, prints_json: global.json };
    let outcome = result
        .and_then(|()| command.run(&mut session))
        .and_then(|outcome| session.report.check().map(|()| outcome))
        .unwrap_or_else(|error| Outcome::default().failed_with(error));
    let code = outcome.exit_code();
    let printed = console.finish(outcome, &session.report);
    // Freeing a loaded world piece by piece takes longer than leaving it to the system.
    std::mem::forget(session);
    atomic::abandon_drafts(|| {});
    if printed.is_ok() { ExitCode::from(code) } else { ExitCode::FAILURE }
}

/// Refuses to write over the very file that is being read.
fn check_distinct(source: &Path, output: &Path) -> Result<()> {
    if source
        .canonicalize()
        .is_ok_and(|source| output.canonicalize().is_ok_and(|output| output == source))
    {
        return Err(Error::usage(format!(
            "{} is one of the inputs; write to another name",
            output.display()
        )));
    }
    Ok(())
}

/// Lets `--pos 10 / 64 / -20` be pasted without quotes, by making one word of it.
fn join_loose_points(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = arguments.collect();
    let mut at = 0;
    while at < words.len() {
        at += 1;
        if !["--pos", "--facing", "--orbit", "--at"].iter().any(|option| words[at - 1] == *option) {
            continue;
        }
        let joined = |count: usize| Some(words.get(at..at + count)?.join(" ".as_ref()));
        let is_point =
            |text: &OsString| text.to_str().is_some_and(|text| pose_text::point(text).is_ok());
        if let Some((count, point)) =
            [1, 3, 5].into_iter().find_map(|n| Some((n, joined(n).filter(is_point)?)))
        {
            words.splice(at..at + count, [point]);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn a_point_needs_no_quotes() {
        let words = "render --pos 1,5 / 2 / -3 --facing 4 5 6 --at 7,8,9 10 --pos"
            .split(' ')
            .map(OsString::from);
        assert_eq!(
            join_loose_points(words),
            [
                "render",
                "--pos",
                "1,5 / 2 / -3",
                "--facing",
                "4 5 6",
                "--at",
                "7,8,9",
                "10",
                "--pos"
            ]
        );
    }
}
