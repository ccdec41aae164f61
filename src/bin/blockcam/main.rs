//! The `blockcam` program: it turns arguments into jobs, and their results into text or JSON.

mod album;
mod animate;
mod assets;
mod batch;
mod build;
mod console;
mod info;
mod map;
mod options;
mod outcome;
mod pictures;
mod recorder;
mod render;
mod scout;
mod select;
mod studio;
mod text;
mod webcam;
mod window;
mod words;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use blockcam::unstable::abandon_drafts;
use blockcam::{Context, Result, Session};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Console;
use self::outcome::Outcome;

// A cold picture spends much of its time in page faults, as the system's allocator grows its heap a
// little at a time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What a shell reports of a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// A photo outlives the first Ctrl-C, to write what it has.
static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What Rust reports of a panic.
const CRASHED: u8 = 101;

const EXAMPLES: &str = "\
Examples:
  blockcam studio                                all of it in the browser, with a live picture
  blockcam cat.jpg                               the studio, starting with a picture or a world
  blockcam scout MyWorld -o sheet.png            what is there to photograph?
  blockcam render MyWorld -o photo.png --zoom 4  the player's view, as a map will show it
  blockcam render MyWorld -o view.png --look game
  blockcam render MyWorld -o view.png --look photo --time sunset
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
    Studio(Box<studio::StudioArgs>),
    Scout(scout::ScoutArgs),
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
    /// Write the manual pages into a folder, for a package
    #[command(hide = true)]
    Manual {
        folder: PathBuf,
    },
}

/// What the commands of one run share.
struct App {
    session: Session,
    cx: Context,
    console: Console,
    prints_json: bool,
}

impl Command {
    fn run(self, app: &App) -> Result<Outcome> {
        match self {
            Self::Studio(args) => args.run(app),
            Self::Scout(args) => args.run(app),
            Self::Render(args) => args.run(app),
            Self::Build(command) => command.run(app),
            Self::Map(args) => args.run(app),
            Self::Album(command) => command.run(app),
            Self::Animate(args) => args.run(app),
            Self::Batch(args) => args.run(app),
            Self::Assets(command) => command.run(app),
            Self::Select(args) => args.run(app),
            Self::Recorder(command) => command.run(app),
            Self::Info(args) => args.run(app),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "blockcam", &mut script);
                let script = String::from_utf8_lossy(&script);
                Ok(Outcome::default().answer(script.trim_end()).key("script", &script))
            }
            Self::Manual { folder } => {
                let written = std::fs::create_dir_all(&folder)
                    .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
                Ok(match written {
                    Ok(()) => Outcome::default(),
                    Err(cause) => Outcome::default()
                        .failed_as(1, format!("cannot write {}: {cause}", folder.display())),
                })
            }
        }
    }
}

fn main() -> ExitCode {
    let mut words = std::env::args_os().collect();
    // Explorer and Finder start a program in a terminal of its own. Linux's file managers give it none.
    let may_be_double_click =
        cfg!(any(windows, target_os = "macos")) && std::io::stdout().is_terminal();
    let parser = Cli::command();
    let is_implied = words::imply_studio(&mut words, &parser, may_be_double_click);
    let code = match parse_arguments(parser, words) {
        Ok(cli) => panic::catch_unwind(AssertUnwindSafe(|| run(cli))).unwrap_or(CRASHED),
        Err(error) => {
            // There is nowhere left to say that printing failed.
            let _ = error.print();
            if error.use_stderr() { 2 } else { 0 }
        }
    };
    if code != 0 && is_implied {
        window::keep_open();
    }
    code.into()
}

fn parse_arguments(parser: clap::Command, words: Vec<OsString>) -> Result<Cli, clap::Error> {
    let words = words::join_loose_points(words, &parser);
    Cli::from_arg_matches(&parser.try_get_matches_from(words)?)
}

/// Returns the exit code.
fn run(Cli { command, global }: Cli) -> u8 {
    let console = Console::new(global.json, global.quiet);
    let cx = console.context();
    let app =
        App { session: Session::new(), cx, console: console.clone(), prints_json: global.json };
    // Without a handler an interrupt is just as safe, but leaves its drafts lying about.
    // Signals that are ignored, as under nohup, stay so.
    let (cx, listener) = (app.cx.clone(), console.clone());
    let _ = ctrlc::try_set_handler(move || {
        if WAS_INTERRUPTED.swap(true, Ordering::Relaxed) || !cx.finish_early() {
            leave(INTERRUPTED);
        }
        listener.note("finishing the photo with what there is; Ctrl-C again quits at once");
    });
    #[cfg(windows)]
    window::when_closed(|| leave(INTERRUPTED));
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(global.threads.unwrap_or(0).into())
        .use_current_thread();
    let outcome = match threads.build_global() {
        Ok(()) => command.run(&app).unwrap_or_else(|error| Outcome::default().failed_with(&error)),
        Err(cause) => Outcome::default().failed_as(1, format!("cannot start threads: {cause}")),
    };
    let code = outcome.exit_code();
    let printed = console.finish(outcome, &app.cx);
    // Freeing a loaded world piece by piece takes longer than leaving it to the system.
    std::mem::forget(app);
    abandon_drafts(|| {});
    match printed {
        _ if WAS_INTERRUPTED.load(Ordering::Relaxed) => INTERRUPTED,
        Ok(()) => code,
        Err(_) => 1,
    }
}

/// Ends the program from any thread, as soon as that leaves no file half written.
fn leave(code: u8) {
    abandon_drafts(|| {
        studio::remove_scratch_folder();
        std::process::exit(code.into())
    });
}

#[cfg(test)]
mod tests {
    use blockcam::Setting;
    use blockcam::unstable::are_in_conflict;
    use blockcam::unstable::batch::{FileUse, Kind};
    use strum::VariantArray;

    use std::any::TypeId;

    use super::*;

    /// So a shot file can do just what the commands can.
    #[test]
    fn the_options_and_their_conflicts_are_the_librarys() {
        let mut cli = Cli::command();
        cli.build();
        for kind in Kind::VARIANTS {
            let command = cli.find_subcommand(kind.to_string()).unwrap();
            let own = command
                .get_arguments()
                .filter(|arg| !arg.is_global_set() && arg.get_id() != "help");
            let setting_of = |arg: &clap::Arg| {
                let name = arg.get_long().unwrap_or(arg.get_id().as_str());
                *Setting::VARIANTS.iter().find(|setting| setting.name() == name).expect(name)
            };
            let args: Vec<_> = own.map(|arg| (setting_of(arg), arg)).collect();
            for &setting in Setting::VARIANTS {
                let is_option = args.iter().any(|(own, _)| *own == setting);
                assert_eq!(kind.takes(setting), is_option, "{kind} {setting:?}");
            }
            let excludes = |a, b| command.get_arg_conflicts_with(a).contains(&b);
            for &(one, a) in &args {
                // What goes with `output` differs from one command to the next.
                for &(other, b) in
                    args.iter().filter(|(other, _)| ![one, *other].contains(&Setting::Output))
                {
                    let is_refused = excludes(a, b) || excludes(b, a);
                    assert_eq!(are_in_conflict(one, other), is_refused, "{kind} {one:?} {other:?}");
                }
            }
        }
    }

    /// The studio checks the files of just these settings against what the user chose.
    #[test]
    fn the_settings_that_name_files_are_known() {
        let cli = Cli::command();
        let of_files = [
            TypeId::of::<PathBuf>(),
            TypeId::of::<blockcam::Skin>(),
            TypeId::of::<blockcam::Sky>(),
        ];
        for kind in Kind::VARIANTS {
            for arg in cli.find_subcommand(kind.to_string()).unwrap().get_arguments() {
                let name = arg.get_long().unwrap_or(arg.get_id().as_str());
                let setting = Setting::VARIANTS.iter().find(|it| it.name() == name).expect(name);
                let is_path = of_files.iter().any(|id| arg.get_value_parser().type_id() == *id);
                assert_eq!(FileUse::of(*setting).is_some(), is_path, "{kind} {name}");
            }
        }
    }

    #[test]
    fn the_options_are_consistent() {
        Cli::command().debug_assert();
    }
}
