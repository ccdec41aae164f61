//! Reading bytes that come from outside: never too many, and text in any encoding.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it holds more than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
}

/// Reads to the end, or fails once there are more than `limit` bytes.
pub(crate) fn read_capped(reader: impl Read, limit: usize) -> Result<Vec<u8>, ReadError> {
    // Growing from nothing would take a small file many calls to the system.
    let mut bytes = Vec::with_capacity(8 << 10);
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(ReadError::TooLarge(limit)) } else { Ok(bytes) }
}

/// Typed text in whatever encoding an editor saved it, with `\n` line ends, plain spaces and no byte
/// order mark. `None` if the bytes are not text.
pub(crate) fn decode_text(bytes: &[u8]) -> Option<String> {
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
    fn an_endless_stream_stops_at_the_limit() {
        assert!(matches!(read_capped(io::repeat(0), 1000), Err(ReadError::TooLarge(1000))));
    }

    #[test]
    fn the_usual_encodings_read_alike() {
        let units = || "\u{feff}café 1\r\nb".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let marked = "\u{feff}café\u{a0}1\r\nb".as_bytes();
        for bytes in ["café 1\nb".as_bytes(), marked, b"caf\xe9 1\rb", &little, &big] {
            assert_eq!(decode_text(bytes).unwrap(), "café 1\nb");
        }
        assert_eq!(decode_text(b"PK\x03\x04\0\0"), None);
    }

    #[test]
    fn the_code_pages_of_windows_are_told_apart() {
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1252, "“red_wool”,500"),
            (encoding_rs::WINDOWS_1252, "red_wool;1’200"),
            (encoding_rs::WINDOWS_1251, "name = \"Вид на главную площадь\""),
            (encoding_rs::SHIFT_JIS, "name = \"村の広場からの眺め\""),
        ] {
            assert_eq!(decode_text(&encoding.encode(text).0).unwrap(), text);
        }
    }
}
