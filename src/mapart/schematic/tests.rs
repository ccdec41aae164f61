//! Each format is written, read back, and read as other tools write it.

use fastnbt::{Value, nbt};

use super::*;

const FORMATS: [Format; 3] = [Format::Litematica, Format::Sponge, Format::Structure];

fn parse(file: &[u8]) -> Result<Option<Schematic>, reading::SchematicError> {
    Schematic::read(io::Cursor::new(file), &Context::new())
}

fn random_schematic(random: &mut fastrand::Rng, format: Format) -> Schematic {
    let kinds = [1, 3, 4, 31, 200][random.usize(..5)];
    let numbered = (0..kinds).map(|n| BlockState::parse(&format!("stone[n={n:03}]")));
    let palette = std::iter::once(BlockState::air()).chain(numbered).collect();
    let size = [(); 3].map(|()| random.u16(1..14));
    let rarity = [1, 2, 30, 250][random.usize(..4)];
    let blocks = (0..size.map(u64::from).iter().product()).filter_map(|index| {
        let [x, y, z] =
            reading::position(index, size.map(i64::from).into()).as_u16vec3().to_array();
        (random.u8(..rarity) == 0).then(|| Placed { x, y, z, state: random.u16(1..=kinds) })
    });
    let name = if format == Format::Structure { "" } else { "Café 🎨" }.into();
    Schematic {
        format,
        name,
        version: GameVersion::DEFAULT,
        size,
        palette,
        blocks: blocks.collect(),
    }
}

fn file_of(schematic: &Schematic) -> Vec<u8> {
    let mut file = Vec::new();
    schematic.write(&mut file, &Context::new()).unwrap();
    file
}

/// Each block as `x y z name`.
fn blocks_of(document: &Value) -> Vec<String> {
    let schematic = parse(&fastnbt::to_bytes(document).unwrap()).unwrap().unwrap();
    let describe = |&Placed { x, y, z, state }| {
        format!("{x} {y} {z} {}", schematic.palette[usize::from(state)].short_name())
    };
    schematic.blocks.iter().map(describe).collect()
}

#[test]
fn what_is_written_reads_back() {
    let mut random = fastrand::Rng::with_seed(3);
    for format in FORMATS.repeat(40) {
        let schematic = random_schematic(&mut random, format);
        assert_eq!(parse(&file_of(&schematic)).unwrap(), Some(schematic));
    }
}

#[test]
fn more_air_than_would_fit_in_memory_reads_back() {
    // A .schem of 600 MiB, as a staircase of 5 x 5 maps makes.
    let size = [640, 1500, 641];
    let corner = |[x, y, z]: [u16; 3]| Placed { x, y, z, state: 1 };
    let blocks = [[0, 0, 0], [5, 700, 9], size.map(|side| side - 1)].map(corner).into();
    let small = random_schematic(&mut fastrand::Rng::with_seed(1), Format::Sponge);
    let tall = Schematic { size, blocks, ..small };
    assert_eq!(parse(&file_of(&tall)).unwrap(), Some(tall));
}

#[test]
fn a_file_whose_checksum_is_wrong_is_refused() {
    let mut file = file_of(&random_schematic(&mut fastrand::Rng::with_seed(1), Format::Sponge));
    let checksum = file.len() - 8;
    file[checksum] ^= 1;
    assert!(parse(&file).is_err());
}

#[test]
fn a_flood_of_empty_compounds_is_refused() {
    let count = 30_000_000;
    let head = [&b"\x0a\0\0\x09\0\x06blocks\x0a"[..], &u32::to_be_bytes(count)].concat();
    let flood = [head, vec![0; count as usize + 1]].concat();
    assert!(parse(&flood).unwrap_err().to_string().contains("million tags"));
}

#[test]
fn damage_never_panics_and_is_mostly_noticed() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut noticed = 0;
    for format in FORMATS.repeat(300) {
        let file = file_of(&random_schematic(&mut random, format));
        let mut bytes =
            crate::io::read_capped(flate2::read::GzDecoder::new(&*file), 1 << 20).unwrap();
        for _ in 0..3 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        noticed += usize::from(parse(&bytes).is_err());
    }
    assert!(noticed > 450, "{noticed}");
}

#[test]
fn litematica_regions_may_be_several_and_reach_backwards() {
    let region = |x: i32, width: i32, cells: i64| {
        nbt!({
            "Position": {"x": x, "y": 0, "z": 0},
            "Size": {"x": width, "y": 1, "z": 1},
            "BlockStatePalette": [{"Name": "air"}, {"Name": "dirt"}, {"Name": "sand"}],
            "BlockStates": [L; cells],
        })
    };
    let document = nbt!({"Regions": {"a": region(-1, -2, 0b10_01), "b": region(3, 2, 0b01_00)}});
    assert_eq!(blocks_of(&document), ["0 0 0 dirt", "1 0 0 sand", "6 0 0 dirt"]);
}

#[test]
fn sponge_version_3_is_read() {
    let document = nbt!({"Schematic": {
        "Version": 3, "Width": 1_i16, "Height": 2_i16, "Length": 1_i16,
        "Blocks": {"Palette": {"minecraft:dirt": 129, "minecraft:air": 1}, "Data": [B; 1, -127, 1]},
    }});
    assert_eq!(blocks_of(&document), ["0 1 0 dirt"]);
}

#[test]
fn a_structure_may_offer_palettes_in_the_newest_spelling() {
    let document = nbt!({
        "size": [1, 1, 2],
        "palettes": [[{"": "minecraft:dirt"}, {"id": "oak_log", "properties": {"axis": "x"}}]],
        "blocks": [{"pos": [0, 0, 1], "state": 0}, {"pos": [0, 0, 0], "state": 1}],
    });
    assert_eq!(blocks_of(&document), ["0 0 0 oak_log", "0 0 1 dirt"]);
}

#[test]
fn other_files_are_told_apart() {
    let parsed = |document| parse(&fastnbt::to_bytes::<Value>(&document).unwrap());
    assert!(parsed(nbt!({"data": {"scale": 0}})).unwrap().is_none());
    assert!(parse(b"\x89PNG").unwrap().is_none());
    assert!(parsed(nbt!({"Materials": "Alpha"})).unwrap_err().to_string().contains("MCEdit"));
}

/// A file that cancels the job when it is first used, and counts its uses.
struct Tripwire<'a> {
    file: io::Cursor<Vec<u8>>,
    cx: &'a Context,
    uses: usize,
}

impl Tripwire<'_> {
    fn trip(&mut self) -> &mut io::Cursor<Vec<u8>> {
        self.cx.cancel();
        self.uses += 1;
        &mut self.file
    }
}

impl io::Read for Tripwire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.trip().read(buffer)
    }
}

impl io::Seek for Tripwire<'_> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl Write for Tripwire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.trip().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn air_is_neither_read_nor_written_after_cancellation() {
    for format in [Format::Litematica, Format::Sponge] {
        let small = random_schematic(&mut fastrand::Rng::with_seed(1), format);
        let airy = Schematic { size: [300; 3], ..small };
        let whole = file_of(&airy);

        let cx = &Context::new();
        let mut written = Tripwire { file: io::Cursor::default(), cx, uses: 0 };
        assert!(airy.write(&mut written, cx).is_err());
        assert!(written.file.get_ref().len() < whole.len() / 2);

        let cx = &Context::new();
        let mut read = Tripwire { file: io::Cursor::new(whole), cx, uses: 0 };
        assert!(Schematic::read(&mut read, cx).is_err());
        assert_eq!(read.uses, 1);
    }
}

#[test]
fn a_schematic_that_is_too_large_names_the_setting_that_helps() {
    let small = random_schematic(&mut fastrand::Rng::with_seed(1), Format::Sponge);
    let vast = Schematic { size: [2000; 3], ..small };
    let cause = vast.write(io::sink(), &Context::new()).unwrap_err();
    assert_eq!(Error::writing("a".as_ref(), cause).setting(), Some(Setting::Split));
}
