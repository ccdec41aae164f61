//! The names that Windows lets no file have.

use std::borrow::Cow;
use std::io;
use std::path::Path;

/// Whether Windows keeps this name for a device.
pub(crate) fn is_device_name(name: &str) -> bool {
    let name = name.to_lowercase();
    matches!(name.as_str(), "con" | "prn" | "aux" | "nul")
        || matches!(name.strip_suffix(char::is_numeric), Some("com" | "lpt"))
}

fn is_forbidden(letter: char) -> bool {
    letter < ' ' || r#"<>:"|?*"#.contains(letter)
}

/// Windows itself would not refuse them all: `nul.png` may be a device, and `a:b.png` is a hidden part
/// of the file `a`.
pub(super) fn check(file: &Path) -> io::Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let word = name.split('.').next().unwrap_or_default().trim_end();
    let cause = match name.chars().find(|&letter| is_forbidden(letter)) {
        Some(letter) => format!("Windows allows no {letter:?} in a name"),
        None if is_device_name(word) => format!("Windows keeps the name {word} for a device"),
        None => return Ok(()),
    };
    Err(io::Error::other(cause + "; choose another"))
}

/// A name from another system, such as `backup 12:00/level.dat`, with what Windows forbids spelled as
/// in a URL. A colon could otherwise name a drive, and so lead out of any folder.
pub(crate) fn escaped(name: &str) -> Cow<'_, str> {
    if !name.contains(is_forbidden) {
        return name.into();
    }
    let spell = |letter| match is_forbidden(letter) {
        true => format!("%{:02X}", u32::from(letter)),
        false => letter.to_string(),
    };
    name.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_and_forbidden_letters_are_refused() {
        for name in ["nul", "out/CON.png", "com1.tar.gz", "aux .png", "12:00.png", "why?.png"] {
            assert!(check(Path::new(name)).is_err(), "{name}");
        }
        for name in ["console.png", "com.png", "com10.png", "a.nul", "Größe 猫.png"] {
            assert!(check(Path::new(name)).is_ok(), "{name}");
        }
    }

    #[test]
    fn an_escaped_name_has_no_drive() {
        assert_eq!(escaped("a/C:/why?/level.dat"), "a/C%3A/why%3F/level.dat");
        assert_eq!(escaped("猫/level.dat"), "猫/level.dat");
    }
}
