//! Archives that other tools made, and ones that are built here to go wrong.

use std::fs;
use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tar::{Builder, EntryType, Header};

use super::entry::{Check, Entries, Place, Visitor};
use super::*;

const REGION: &str = "w/region/r.0.0.mca";

fn open(bytes: &[u8]) -> Result<(Archive, tempfile::NamedTempFile)> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let format = Format::of(file.path()).unwrap().expect("an archive");
    Ok((Archive::open(file.path(), format, &Context::new())?, file))
}

fn read(archive: &[u8], name: &str) -> Result<Vec<u8>, String> {
    let (archive, _file) = open(archive).map_err(|error| error.to_string())?;
    let path = archive.root().join(name);
    archive.unpack(&path).and_then(|()| fs::read(path)).map_err(|cause| cause.to_string())
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/backups").join(name))
        .unwrap()
}

/// Each entry is a type, a name, and its contents or its link's target.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder = Builder::new(Vec::new());
    for &(entry_type, name, text) in entries {
        let mut header = Header::new_gnu();
        header.set_entry_type(entry_type);
        if entry_type.is_symlink() || entry_type.is_hard_link() {
            header.set_size(0);
            builder.append_link(&mut header, name, text).unwrap();
        } else {
            header.set_size(text.len() as u64);
            builder.append_data(&mut header, name, text.as_bytes()).unwrap();
        }
    }
    builder.into_inner().unwrap()
}

/// GNU tar, bsdtar and 7-Zip packed the same file of 30 extents between holes.
#[test]
fn what_other_tools_packed_comes_out_the_same() {
    let mut region = vec![0; 400_000];
    (0..30).for_each(|extent| region[8192 + extent * 12288..][..4096].fill(extent as u8 + 1));
    for name in [
        "gnu-sparse.tar.gz",
        "pax-sparse-0.0.tar.bz2",
        "pax-sparse-0.1.tar.xz",
        "pax-sparse-1.0.tar.zst",
        "bsdtar-piped.tar.gz",
        "v7.tar.gz",
        "deflate64.zip",
        "bzip2.zip",
        "lzma.zip",
        "xz.zip",
    ] {
        assert!(read(&fixture(name), REGION).expect(name) == region, "{name}");
    }
    let mut plain = Vec::new();
    zstd::Decoder::new(&*fixture("pax-sparse-1.0.tar.zst"))
        .unwrap()
        .read_to_end(&mut plain)
        .unwrap();
    assert!(read(&plain, REGION).unwrap() == region);
}

#[test]
fn links_are_followed_within_the_archive() {
    use EntryType::{Continuous, Link, Regular, Symlink};
    let long = "x".repeat(9000);
    let archive = tar(&[
        (Symlink, "w/region", "../disk/current"),
        (Symlink, "disk/current", "/disk/2"),
        (Continuous, "disk/2/r.0.0.mca", "first"),
        (Link, "disk/2/r.0.1.mca", "disk/2/r.0.0.mca"),
        (Regular, "disk/2/r.0.0.mca", "second"),
        (Regular, "blob", &long),
        (Link, "disk/2/r.0.2.mca", "./blob"),
        (Symlink, "w/level.dat", "../blob"),
        (Symlink, "w/up", ".."),
        (Symlink, "disk/2/back", "../../w"),
        (Symlink, "w/logs", "/var/log"),
    ]);
    for (name, text) in [
        (REGION, "second"),
        ("w/region/r.0.1.mca", "first"),
        ("w/region/r.0.2.mca", &long),
        ("disk/2/r.0.2.mca", &long),
        ("w/level.dat", &long),
    ] {
        assert!(read(&archive, name).unwrap() == text.as_bytes(), "{name}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    use EntryType::{Fifo, Link, Regular, Symlink};
    for entry @ (_, name, _) in [
        (Symlink, REGION, "../../../r.0.0.mca"),
        (Symlink, REGION, "r.0.0.mca"),
        (Link, REGION, "gone"),
        (Fifo, REGION, ""),
        (EntryType::new(b'M'), REGION, "the rest of a file from another volume"),
        (Symlink, "w/entities", "/mnt/entities"),
    ] {
        let refusal =
            read(&tar(&[(Regular, "w/level.dat", ""), entry]), "w/level.dat").unwrap_err();
        assert!(refusal.contains(name), "{refusal}");
    }
    assert!(read(&tar(&[(Symlink, "world", "/mnt/w")]), "").unwrap_err().contains("/mnt/w"));
    let encrypted = read(&fixture("encrypted.zip"), REGION).unwrap_err();
    assert!(encrypted.contains(REGION) && encrypted.contains("encrypted"), "{encrypted}");
}

#[test]
fn a_lesser_file_that_cannot_be_read_fails_only_when_it_is_wanted() {
    let archive =
        tar(&[(EntryType::Regular, REGION, "x"), (EntryType::Symlink, "usercache.json", "/etc/u")]);
    assert_eq!(read(&archive, REGION).unwrap(), b"x");
    assert!(read(&archive, "usercache.json").unwrap_err().contains("/etc/u"));
}

#[test]
fn a_cut_is_noticed_and_a_second_tar_is_read() {
    let first = tar(&[(EntryType::Regular, "icon.png", &"x".repeat(2000))]);
    let both = [first, tar(&[(EntryType::Regular, REGION, "x")])].concat();
    assert_eq!(read(&both, REGION).unwrap(), b"x");
    for end in [1024, 3700] {
        assert!(read(&both[..end], REGION).unwrap_err().contains("cut short"), "{end}");
    }
    let mut corrupt = fixture("v7.tar.gz");
    let checksum = corrupt.len() - 8;
    corrupt[checksum] ^= 1;
    assert!(read(&corrupt, REGION).unwrap_err().contains("checksum"));
}

#[test]
fn a_huge_name_is_refused_before_it_is_read() {
    for entry_type in [EntryType::GNULongName, EntryType::GNULongLink, EntryType::XHeader] {
        let mut header = Header::new_gnu();
        header.set_entry_type(entry_type);
        header.set_size(1_500_000_000);
        header.set_cksum();
        let start = [header.as_bytes(), &vec![b'a'; 2 << 20][..]].concat();
        assert!(read(&start, REGION).unwrap_err().contains("over the limit"));
    }
}

#[test]
fn names_in_an_old_code_page_stay_apart() {
    let mut builder = Builder::new(Vec::new());
    for letter in [0xe9, 0xe8] {
        let mut header = Header::new_old();
        header.as_old_mut().name[..11].copy_from_slice(&[&[letter][..], b"/level.dat"].concat());
        header.set_size(1);
        header.set_cksum();
        builder.append(&header, &[letter][..]).unwrap();
    }
    assert_eq!(read(&builder.into_inner().unwrap(), "é/level.dat").unwrap(), [0xe9]);
}

struct Counted {
    entries: Box<dyn Entries>,
    passes: Arc<AtomicUsize>,
}

impl Entries for Counted {
    fn is_solid(&self) -> bool {
        self.entries.is_solid()
    }

    fn visit_all(&mut self, check: Check, visit: Visitor) -> io::Result<()> {
        self.passes.fetch_add(1, Ordering::Relaxed);
        self.entries.visit_all(check, visit)
    }

    fn visit_at(&mut self, places: &[Place], check: Check, visit: Visitor) -> io::Result<()> {
        self.passes.fetch_add(usize::from(!places.is_empty()), Ordering::Relaxed);
        self.entries.visit_at(places, check, visit)
    }
}

#[test]
fn a_compressed_tar_takes_three_passes_at_most_and_one_view_takes_little_disk() {
    let names: Vec<_> = (0..20).map(|x| format!("w/region/r.{}.0.mca", 10 * x)).collect();
    let contents = "x".repeat(9000);
    let entries: Vec<_> =
        names.iter().map(|name| (EntryType::Regular, &**name, &*contents)).collect();
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("backup");
    fs::write(&path, zstd::encode_all(&*tar(&entries), 1).unwrap()).unwrap();
    let passes = Arc::new(AtomicUsize::new(0));
    let entries = Format::of(&path).unwrap().unwrap().open(&path, &Context::new()).unwrap();
    let counted = Counted { entries, passes: passes.clone() };
    let mut mirror = Mirror::new(Box::new(counted), scratch.path(), 0, &|| Ok(())).unwrap();
    let paths: Vec<_> = names.iter().map(|name| mirror.root.join(name)).collect();
    let whole =
        || paths.iter().filter(|path| fs::read(path).unwrap() == contents.as_bytes()).count();

    mirror.complete(&paths[7], &|| Ok(())).unwrap();
    assert_eq!(whole(), 1);
    paths.iter().for_each(|path| mirror.complete(path, &|| Ok(())).unwrap());
    assert_eq!((whole(), passes.load(Ordering::Relaxed)), (20, 3));
}

#[test]
fn a_long_entry_is_not_inflated_to_its_end_once_that_is_unwanted() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    let plain = tar(&[(EntryType::Regular, "video.mp4", &"x".repeat(4 << 20))]);
    zstd::stream::copy_encode(&*plain, &mut file, 1).unwrap();
    let format = Format::of(file.path()).unwrap().unwrap();
    let entries = format.open(file.path(), &Context::new()).unwrap();
    let checks = AtomicUsize::new(0);
    let check = || match checks.fetch_add(1, Ordering::Relaxed) {
        ..20 => Ok(()),
        _ => Err(Error::cancelled().into()),
    };
    let scratch = tempfile::tempdir().unwrap();
    assert!(Mirror::new(entries, scratch.path(), 0, &check).is_err());
    assert_eq!(checks.into_inner(), 21);

    let cx = Context::new();
    cx.cancel();
    let error = Archive::open(file.path(), format, &cx).err().unwrap();
    assert_eq!(error.kind(), crate::ErrorKind::Cancelled);
}

#[test]
fn unpacking_stops_when_all_readers_are_cancelled_and_goes_on_for_the_next() {
    for bytes in [fixture("xz.zip"), tar(&[(EntryType::Regular, REGION, &"x".repeat(400_000))])] {
        let (archive, _file) = open(&bytes).unwrap();
        let region = archive.root().join(REGION);
        let cancelled = archive.add_reader(&Context::new());
        cancelled.cancel();
        let cause = archive.unpack(&region).unwrap_err();
        assert_eq!(Error::reading(&region, cause).kind(), crate::ErrorKind::Cancelled);

        let _running = archive.add_reader(&Context::new());
        archive.unpack(&region).unwrap();
        assert_eq!(fs::read(region).unwrap().len(), 400_000);
    }
}
