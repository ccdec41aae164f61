//! Files that people type, in whatever encoding their editor saved them.

use std::fs::File;
use std::path::Path;

use crate::error::{Error, Result};
use crate::nbt;

const MAX_BYTES: usize = 16 << 20;

/// The text with `\n` line ends, plain spaces and no byte order mark.
pub(crate) fn read(path: &Path) -> Result<String> {
    let read = || nbt::read_capped(File::open(path)?, MAX_BYTES);
    let bytes = read().map_err(|cause| Error::reading(path, cause))?;
    decode(&bytes).ok_or_else(|| Error::reading(path, "it is not text; save it as plain text"))
}

/// `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        // What is not UTF-8 is most likely Windows' western encoding, of which Latin-1 has the letters.
        _ => String::from_utf8(bytes.into())
            .unwrap_or_else(|_| bytes.iter().copied().map(char::from).collect()),
    };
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
        let utf16: Vec<u8> = "\u{feff}é 1\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é 1\nb".as_bytes(), "\u{feff}é\u{a0}1\r\nb".as_bytes(), b"\xe9 1\rb", &utf16]
        {
            assert_eq!(decode(bytes).unwrap(), "é 1\nb");
        }
        assert_eq!(decode(b"PK\x03\x04\0\0"), None);
    }
}
