//! Writes a chunk's NBT in the form of any game version.

use std::collections::BTreeMap;

use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use serde::Serialize;

/// A section's Y, its states as text, and the index of each cell's state.
pub struct Section<'a> {
    pub y: i32,
    pub palette: Vec<&'a str>,
    pub indices: Vec<u16>,
}

pub fn pack(indices: &[u16], bits: u32, padded: bool) -> Vec<i64> {
    let bits = bits as usize;
    let start = |cell: usize| {
        if padded { cell / (64 / bits) * 64 + cell % (64 / bits) * bits } else { cell * bits }
    };
    let mut longs = vec![0; (start(indices.len() - 1) + bits).div_ceil(64)];
    for (cell, &index) in indices.iter().enumerate().filter(|(_, index)| **index != 0) {
        for bit in 0..bits {
            longs[(start(cell) + bit) / 64] |=
                i64::from(index >> bit & 1) << ((start(cell) + bit) % 64);
        }
    }
    longs
}

/// `codes` are `id * 16 + data`.
pub fn legacy_section(y: i32, codes: &[u16]) -> Value {
    let bytes =
        |bytes: Vec<u16>| ByteArray::new(bytes.into_iter().map(|byte| byte as i8).collect());
    let nibbles = |shift: u16| {
        bytes(
            codes.chunks(2).map(|two| two[0] >> shift & 15 | (two[1] >> shift & 15) << 4).collect(),
        )
    };
    let ids = bytes(codes.iter().map(|code| code >> 4).collect());
    nbt!({"Y": y as i8, "Blocks": ids, "Data": nibbles(0), "Add": nibbles(12)})
}

pub fn chunk([x, z]: [i32; 2], data_version: i32, biome: &str, sections: &[Section]) -> Value {
    let sections: Vec<Value> =
        sections.iter().map(|section| section.to_nbt(data_version, biome)).collect();
    match data_version {
        ..1451 => {
            nbt!({"DataVersion": data_version, "Level": {"xPos": x, "zPos": z, "Sections": sections}})
        }
        1451..2844 => {
            let status = if data_version < 1952 { "postprocessed" } else { "full" };
            let plains = IntArray::new(vec![1; if data_version < 2202 { 256 } else { 1024 }]);
            let level = nbt!({"xPos": x, "zPos": z, "Status": status, "Sections": sections, "Biomes": plains});
            nbt!({"DataVersion": data_version, "Level": level})
        }
        2844..5122 => nbt!({
            "DataVersion": data_version, "xPos": x, "yPos": -4, "zPos": z, "Status": "minecraft:full", "sections": sections,
        }),
        _ => {
            nbt!({"DataVersion": data_version, "xPos": x, "zPos": z, "status": "minecraft:full", "sections": sections})
        }
    }
}

impl Section<'_> {
    fn to_nbt(&self, data_version: i32, biome: &str) -> Value {
        if data_version < 1451 {
            // States are then written `id:data`.
            let code = |state: &str| {
                state.split_once(':').map_or(0, |(id, data)| number(id) << 4 | number(data))
            };
            let codes: Vec<u16> =
                self.indices.iter().map(|&index| code(self.palette[usize::from(index)])).collect();
            return legacy_section(self.y, &codes);
        }
        let bits = self.palette.len().next_power_of_two().ilog2().max(4);
        let data = LongArray::new(pack(&self.indices, bits, data_version >= 2527));
        let palette = palette(&self.palette, data_version);
        if data_version < 2844 {
            return nbt!({"Y": self.y as i8, "Palette": palette, "BlockStates": data});
        }
        let states = if palette.len() == 1 {
            nbt!({"palette": palette})
        } else {
            nbt!({"palette": palette, "data": data})
        };
        nbt!({"Y": self.y as i8, "block_states": states, "biomes": {"palette": [with_namespace(biome)]}})
    }
}

fn number(text: &str) -> u16 {
    text.parse().expect("a numeric id")
}

fn with_namespace(id: &str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("minecraft:{id}") }
}

fn palette(states: &[&str], data_version: i32) -> Vec<Value> {
    let has_properties = states.iter().any(|state| state.contains('['));
    let entry = |state: &&str| {
        let (name, rest) = state.split_once('[').unwrap_or((state, ""));
        let name = with_namespace(name);
        let properties: BTreeMap<_, _> =
            rest.trim_end_matches(']').split(',').filter_map(|p| p.split_once('=')).collect();
        match (data_version >= 5006, properties.is_empty()) {
            (false, true) => nbt!({"Name": name}),
            (false, false) => nbt!({"Name": name, "Properties": properties}),
            (true, true) if has_properties => nbt!({"": name}),
            (true, true) => Value::String(name),
            (true, false) => nbt!({"id": name, "properties": properties}),
        }
    };
    states.iter().map(entry).collect()
}

/// Serialises with sorted keys, so that the bytes are the same on every run.
pub fn to_bytes(value: &Value) -> Vec<u8> {
    struct Sorted<'a>(&'a Value);
    impl Serialize for Sorted<'_> {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self.0 {
                Value::Compound(fields) => fields
                    .iter()
                    .map(|(key, value)| (key, Sorted(value)))
                    .collect::<BTreeMap<_, _>>()
                    .serialize(serializer),
                Value::List(items) => {
                    items.iter().map(Sorted).collect::<Vec<_>>().serialize(serializer)
                }
                other => other.serialize(serializer),
            }
        }
    }
    fastnbt::to_bytes(&Sorted(value)).expect("a compound")
}
