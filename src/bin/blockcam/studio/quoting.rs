//! A command line, for each shell that players have.

use std::env;
use std::path::Path;

use blockcam::Setting;
use blockcam::unstable::batch::NamedShot;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::text::path_text;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Shell {
    Powershell,
    Cmd,
    /// And zsh, and any other that follows POSIX.
    Bash,
}

impl Shell {
    const USUAL: Self = if cfg!(windows) { Self::Powershell } else { Self::Bash };

    fn command(self, program: &str, arguments: &[String]) -> String {
        let mut start = self.quoted(program);
        // PowerShell takes a line that starts with a quote for mere text.
        if self == Self::Powershell && start != program {
            start.insert_str(0, "& ");
        }
        let words = arguments.iter().map(|word| self.quoted(word));
        [start].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }

    fn quoted(self, word: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
        // PowerShell parts a word such as `-1.5x` at its dot.
        let is_parted = word.starts_with('-') && word.contains('.');
        match self {
            Self::Bash => shlex::try_quote(word).unwrap_or_default().into_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) && !is_parted => word.to_owned(),
            Self::Powershell => for_powershell(word),
            Self::Cmd => for_cmd(word),
        }
    }
}

/// The command for each shell, under its name.
pub fn commands(arguments: &[String]) -> Value {
    let program = program();
    let for_shell = |shell: &Shell| (shell.to_string(), shell.command(&program, arguments));
    json!({
        "commands": Value::from_iter(Shell::VARIANTS.iter().map(for_shell)),
        "shell": Shell::USUAL.to_string(),
    })
}

/// Its bare name if a shell would find it by that, and else its path.
fn program() -> String {
    let Ok(own) = env::current_exe() else { return "blockcam".to_owned() };
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_found = env::split_paths(&folders).any(|folder| Some(&*folder) == own.parent());
    path_text(own.file_stem().filter(|_| is_found).map_or(&own, Path::new))
}

pub fn arguments(shot: &NamedShot) -> Vec<String> {
    let mut words = vec![shot.kind().to_string()];
    for (setting, values) in shot.values() {
        let option = format!("--{}", setting.name());
        if values.is_empty() {
            words.push(option.clone());
        }
        for value in values {
            match (setting, value.starts_with('-')) {
                (Setting::Source, true) => words.push(format!("./{value}")),
                (Setting::Source, false) => words.push(value),
                (_, true) => words.push(format!("{option}={value}")),
                (_, false) => words.extend([option.clone(), value]),
            }
        }
    }
    words
}

/// It takes curly quotes for straight ones.
fn for_powershell(word: &str) -> String {
    let mut quoted = String::from("'");
    for c in word.chars() {
        if "'‘’‚‛".contains(c) {
            quoted.push(c);
        }
        quoted.push(c);
    }
    quoted + "'"
}

/// The program parts its own arguments, where backslashes count only before a quote. A `%` can be
/// escaped only outside quotes.
fn for_cmd(word: &str) -> String {
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    for c in word.chars() {
        match c {
            '"' => quoted += &format!(r#"{}"""#, r"\".repeat(backslashes)),
            '%' => quoted += &format!(r#"{}"^%""#, r"\".repeat(backslashes)),
            c => quoted.push(c),
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    quoted + &r"\".repeat(backslashes) + "\""
}

#[cfg(test)]
mod tests {
    use blockcam::unstable::batch::Kind;

    use super::*;

    #[test]
    fn each_shell_gets_the_same_words() {
        let settings = json!({
            "source": r"C:\Al’s 100% & more\", "output": "a.png", "pos": [-1.5, 2, 3], "shadows": true,
        });
        let shot = NamedShot::new(Kind::Render, settings.as_object().unwrap()).unwrap();
        let command = |shell: Shell| shell.command(r"C:\My tools\blockcam.exe", &arguments(&shot));
        assert_eq!(
            command(Shell::Powershell),
            r"& 'C:\My tools\blockcam.exe' render 'C:\Al’’s 100% & more\' --output a.png '--pos=-1.5,2,3' --shadows"
        );
        assert_eq!(
            command(Shell::Cmd),
            r#""C:\My tools\blockcam.exe" render "C:\Al’s 100"^%" & more\\" --output a.png "--pos=-1.5,2,3" --shadows"#
        );
        assert_eq!(shlex::split(&command(Shell::Bash)).unwrap()[1..], arguments(&shot));
    }
}
