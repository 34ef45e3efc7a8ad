//! Reading files, and turning their bytes into text.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

use encoding_rs::UTF_8;
use thiserror::Error;

/// Turns the contents of a text file into text whose lines end in `\n`.
///
/// The bytes are UTF-8, or UTF-16 that starts with a byte-order mark, as spreadsheets and Windows
/// editors write it. The mark is dropped. Lines may end in LF, CRLF or CR.
///
/// ```
/// # use bevy_tickwork_core::decode_text;
/// assert_eq!(decode_text(b"\xff\xfeh\0i\0\r\0\n\0")?, "hi\n");
/// # Ok::<(), bevy_tickwork_core::DecodeError>(())
/// ```
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, DecodeError> {
    let (mut text, encoding, is_malformed) = UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if is_malformed {
        let readable = text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
        return Err(DecodeError {
            line: readable.count() + 1,
            encoding: encoding.name(),
        });
    }
    Ok(text)
}

/// Why [`decode_text`] refused some bytes.
#[derive(Error, Debug, Clone, PartialEq, Eq)]
#[error("line {line} is not {encoding} text; save the file as UTF-8")]
pub struct DecodeError {
    line: usize,
    encoding: &'static str,
}

/// Reads a whole file of at most `max_bytes`.
///
/// A longer one is refused with [`io::ErrorKind::FileTooLarge`].
pub fn read_bytes(path: impl AsRef<Path>, max_bytes: u64) -> io::Result<Vec<u8>> {
    let check_size = |size: u64| {
        if size <= max_bytes {
            return Ok(());
        }
        let message = match max_bytes % (1 << 20) {
            0 => format!("the file is larger than {} MiB", max_bytes >> 20),
            _ => format!("the file is larger than {max_bytes} bytes"),
        };
        Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
    };
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    // A pipe states no size, and a file can grow.
    let mut bytes = Vec::new();
    file.take(max_bytes.saturating_add(1))
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// Reads a text file of at most `max_bytes`, by [`read_bytes`] and [`decode_text`].
///
/// What is not text is refused with [`io::ErrorKind::InvalidData`].
pub fn read_text(path: impl AsRef<Path>, max_bytes: u64) -> io::Result<String> {
    decode_text(&read_bytes(path, max_bytes)?)
        .map(Cow::into_owned)
        .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_marked_encoding_and_line_end_reads_alike() {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = format!("größe{line_end}{line_end}猫 🐈{line_end}");
            let marked = format!("\u{feff}{text}");
            let files: [Vec<u8>; 4] = [
                text.into_bytes(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for bytes in files {
                assert_eq!(decode_text(&bytes).unwrap(), "größe\n\n猫 🐈\n");
            }
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode_text(b"one\r\ntwo\r\ngr\xf6\xdfe").unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 3 is not UTF-8 text; save the file as UTF-8"
        );
    }

    #[test]
    fn a_file_may_reach_the_limit_but_not_pass_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.txt");
        fs::write(&path, "12345").unwrap();
        assert_eq!(read_text(&path, 5).unwrap(), "12345");
        let error = read_text(&path, 4).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
        assert_eq!(error.to_string(), "the file is larger than 4 bytes");
    }
}
