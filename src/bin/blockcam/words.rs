//! Mends the command line before clap reads it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, is_separator};

use blockcam::unstable::parse;

/// Puts `studio` before a file that stands in the command's place, as when one is dropped on the
/// program. Tells whether it did.
///
/// `may_be_double_click` is whether a call with no arguments should open the studio too.
pub fn imply_studio(
    words: &mut Vec<OsString>,
    parser: &clap::Command,
    may_be_double_click: bool,
) -> bool {
    let is_command = |word: &OsStr| word == "help" || parser.find_subcommand(word).is_some();
    let is_implied = match words.as_slice() {
        [] => false,
        [_] => may_be_double_click,
        [_, first, ..] => !is_command(first) && is_file_name(first),
    };
    if is_implied {
        words.insert(1, "studio".into());
    }
    is_implied
}

/// A plain word that names nothing is more likely a mistyped command, for which clap has a guess.
fn is_file_name(word: &OsStr) -> bool {
    let text = word.to_string_lossy();
    let is_like_a_path = text.contains('.') || text.contains(is_separator);
    !text.starts_with('-') && (is_like_a_path || Path::new(word).exists())
}

/// Lets `--pos 10 / 64 / -20` be pasted without quotes, by making one word of it.
pub fn join_loose_points(mut words: Vec<OsString>, parser: &clap::Command) -> Vec<OsString> {
    let options = point_options(parser);
    let mut at = 0;
    while at < words.len() {
        at += 1;
        if !options.contains(&words[at - 1]) {
            continue;
        }
        let joined = |count: usize| Some(words.get(at..at + count)?.join(" ".as_ref()));
        let is_point =
            |text: &OsString| text.to_str().is_some_and(|text| parse::feet(text).is_ok());
        if let Some((count, point)) =
            [1, 3, 5].into_iter().find_map(|n| Some((n, joined(n).filter(is_point)?)))
        {
            words.splice(at..at + count, [point]);
        }
    }
    words
}

/// The options whose value may be a point.
fn point_options(command: &clap::Command) -> Vec<OsString> {
    let takes_point = |arg: &&clap::Arg| {
        arg.get_value_names()
            .is_some_and(|names| names[0].starts_with("X,Y,Z") && !names[0].contains(".."))
    };
    let args = command.get_subcommands().flat_map(clap::Command::get_arguments).filter(takes_point);
    args.filter_map(|arg| Some(format!("--{}", arg.get_long()?).into())).collect()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;

    #[test]
    fn a_file_or_a_double_click_means_the_studio() {
        let completed = |line: &str, may_be_double_click| {
            let mut words = line.split(' ').map(OsString::from).collect();
            imply_studio(&mut words, &Cli::command(), may_be_double_click);
            words.join(" ".as_ref())
        };
        assert_eq!(completed("b", true), "b studio");
        assert_eq!(completed("b", false), "b");
        assert_eq!(completed("b cat.png --maps 2x2", false), "b studio cat.png --maps 2x2");
        for line in ["b render cat.png", "b rendr cat.png", "b help", "b --threads=1.5"] {
            assert_eq!(completed(line, true), line);
        }
    }

    #[test]
    fn a_point_needs_no_quotes() {
        let words = "render --pos 1,5 / 2 / -3 --facing 4 5 6 --at 7,8,9 10 --pos"
            .split(' ')
            .map(OsString::from);
        assert_eq!(
            join_loose_points(words.collect(), &Cli::command()),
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
