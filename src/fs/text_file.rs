//! Files that people type, in whatever encoding their editor saved them.

use std::fs::File;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::error::{Error, Result};
use crate::nbt;

const MAX_BYTES: usize = 16 << 20;

/// The text with `\n` line ends, plain spaces and no byte order mark.
pub(crate) fn read(path: &Path) -> Result<String> {
    let read = || nbt::read_capped(File::open(path)?, MAX_BYTES);
    let bytes = read().map_err(|cause| Error::reading(path, cause))?;
    decode(&bytes).ok_or_else(|| Error::reading(path, "it is not text; save it as UTF-8"))
}

/// `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrules the guess.
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    // Joined files have marks in the middle, web pages zero-width spaces, and DOS a Ctrl-Z at the end.
    let text = text
        .replace(['\u{feff}', '\u{200b}', '\u{1a}'], "")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    (!text.contains('\0')).then(|| text.replace('\u{a0}', " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_encodings_read_alike() {
        let units = || "\u{feff}café 1\r\nb".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let marked = "\u{feff}café\u{a0}1\r\nb".as_bytes();
        for bytes in ["café 1\nb".as_bytes(), marked, b"caf\xe9 1\rb", &little, &big] {
            assert_eq!(decode(bytes).unwrap(), "café 1\nb");
        }
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
    }

    #[test]
    fn the_code_pages_of_windows_are_told_apart() {
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1252, "“red_wool”,500"),
            (encoding_rs::WINDOWS_1252, "red_wool;1’200"),
            (encoding_rs::WINDOWS_1251, "name = \"Вид на главную площадь\""),
            (encoding_rs::SHIFT_JIS, "name = \"村の広場からの眺め\""),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }
}
