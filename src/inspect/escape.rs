//! Names and keys, which may hold any bytes, as words, file names and text for people.

use std::fmt::Write;

/// Well under what any file system allows.
const LONGEST_FILE_NAME: usize = 200;

/// One word of plain ASCII that is never empty, and never starts with a dot.
pub fn word(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "%".into();
    }
    let mut word = String::new();
    for (position, &byte) in bytes.iter().enumerate() {
        if byte.is_ascii_alphanumeric() || byte == b'_' || (b".-".contains(&byte) && position > 0) {
            word.push(byte.into());
        } else {
            _ = write!(word, "%{byte:02X}");
        }
    }
    word
}

/// The bytes that a [`word`] stands for.
pub fn from_word(word: &str) -> Option<Vec<u8>> {
    let mut parts = word.split('%').filter(|_| word != "%");
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

/// A single component of a path, which no other name shares. A long one ends in a digest.
pub fn file_name(name: &[u8]) -> String {
    let word = word(name);
    if word.len() <= LONGEST_FILE_NAME {
        return word;
    }
    format!("{}~{}", &word[..LONGEST_FILE_NAME / 2], blake3::hash(name).to_hex())
}

/// A name for a terminal. Backslashes, control characters and what is not UTF-8 become `\xNN`.
pub fn shown(name: &[u8]) -> String {
    let mut text = String::new();
    let escape = |text: &mut String, bytes: &[u8]| {
        bytes.iter().for_each(|byte| _ = write!(text, "\\x{byte:02x}"));
    };
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character.is_control() || character == '\\' {
                escape(&mut text, character.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                text.push(character);
            }
        }
        escape(&mut text, chunk.invalid());
    }
    text
}
