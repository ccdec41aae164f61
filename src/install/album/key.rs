//! A picture's name as it stands in functions and tags.

use std::collections::{HashMap, HashSet};

use any_ascii::any_ascii;

use crate::fs::windows_names;

/// With its prefix, a key must fit the 40 characters that old scoreboards allow.
const MAX_CHARS: usize = 32;

/// Room for `_` and the number that tells namesakes apart.
const NUMBER_CHARS: usize = 8;

/// Hands out keys that no other picture has.
pub(super) struct Keys {
    taken: HashSet<String>,
    last_numbers: HashMap<String, u32>,
}

impl Keys {
    pub fn beside(taken: impl Iterator<Item = String>) -> Self {
        Self { taken: taken.collect(), last_numbers: HashMap::new() }
    }

    pub fn take(&mut self, name: &str) -> String {
        let mut key = Some(spell(name)).filter(|key| !key.is_empty()).unwrap_or("picture".into());
        let stem = shortened(&key, MAX_CHARS - NUMBER_CHARS).to_owned();
        let number = self.last_numbers.entry(stem.clone()).or_insert(1);
        while !self.taken.insert(key.clone()) {
            *number += 1;
            key = format!("{stem}_{number}");
        }
        key
    }
}

/// For a picture that cannot know of its namesakes. Where the spelling loses more than capitals and
/// spaces, a checksum of the name tells it from others.
pub(in crate::install) fn standalone(name: &str) -> String {
    let key = Keys::beside(std::iter::empty()).take(name);
    if key == name.to_lowercase().replace(' ', "_") {
        return key;
    }
    let checksum = crc32fast::hash(name.as_bytes()) >> 8;
    format!("{}_{checksum:06x}", shortened(&key, MAX_CHARS - NUMBER_CHARS))
}

pub(super) fn is_valid(key: &str) -> bool {
    !key.is_empty() && spell(key) == key
}

/// The name in Latin letters, digits and hyphens, with `_` for each gap between them.
fn spell(name: &str) -> String {
    // Marks such as the Russian soft sign become apostrophes, which are no gaps.
    let latin = |c: char| match c {
        _ if c.is_ascii() => c.to_string(),
        _ => any_ascii(&c.to_string()).replace(['\'', '`'], ""),
    };
    let lower = name.chars().map(latin).collect::<String>().to_ascii_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let key = shortened(&words.join("_"), MAX_CHARS).to_owned();
    if windows_names::is_device_name(&key) { key + "_map" } else { key }
}

fn shortened(key: &str, chars: usize) -> &str {
    key[..key.len().min(chars)].trim_end_matches('_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_script_is_spelled_in_latin_letters() {
        let mut keys = Keys::beside(["kot".to_owned()].into_iter());
        for (name, key) in [
            ("Front Hall", "front_hall"),
            ("Große Brücke", "grosse_brucke"),
            ("Большой дом", "bolshoy_dom"),
            ("Кот", "kot_2"),
            ("кот!", "kot_3"),
            ("城堡", "chengbao"),
            ("ねこ", "neko"),
            ("???", "picture"),
            ("COM1", "com1_map"),
        ] {
            assert_eq!(keys.take(name), key);
            assert!(is_valid(key));
        }
    }
}
