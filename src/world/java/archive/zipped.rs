//! The entries of a zip.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::entry::{
    Check, Checked, Contents, Entries, Entry, Kind, MAX_NAME_BYTES, Place, Visitor,
};
use super::entry::{decode_name, in_entry};
use super::needed;
use crate::cancel;
use crate::context::Context;

pub(super) struct Zipped(ZipArchive<BufReader<File>>);

impl Zipped {
    /// A list of a million entries takes a second to read, and the reader outlasts this job.
    pub fn open(path: &Path, cx: &Context) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len() / 8;
        Ok(Self(cancel::detached(size, cx, || ZipArchive::new(BufReader::new(file)))??))
    }

    /// Unless `is_wanted` holds for its name, a file is listed without its contents.
    fn visit(
        &mut self,
        place: Place,
        is_wanted: fn(&str) -> bool,
        check: Check,
        visit: Visitor,
    ) -> io::Result<()> {
        check()?;
        let listed = self.0.by_index_data(place as usize)?;
        let name = listed.name().map_or_else(|_| decode_name(listed.name_raw()), String::from);
        let mut visit = |kind: Kind<'_>| visit(Entry { place, name: name.clone(), kind });
        let size = listed.size();
        let is_symlink = listed.is_symlink();
        if listed.is_dir() {
            return visit(Kind::Folder);
        }
        if listed.encrypted() {
            return visit(Kind::Unreadable("it is encrypted; unpack the backup first".to_owned()));
        }
        if !is_symlink && !is_wanted(&name) {
            return visit(Kind::File(Contents { size, bytes: &mut io::empty() }));
        }
        match self.0.by_index(place as usize) {
            Err(cause) => visit(Kind::Unreadable(cause.to_string())),
            Ok(file) if is_symlink => {
                let mut target = Vec::new();
                let read = file.take(MAX_NAME_BYTES as u64 + 1).read_to_end(&mut target);
                read.map_err(|cause| in_entry(&name, cause))?;
                visit(Kind::Symlink(decode_name(&target)))
            }
            Ok(bytes) => visit(Kind::File(Contents { size, bytes: &mut Checked { bytes, check } })),
        }
    }
}

impl Entries for Zipped {
    fn is_solid(&self) -> bool {
        false
    }

    fn visit_all(&mut self, check: Check, visit: Visitor) -> io::Result<()> {
        // Opening an entry costs a seek and a decoder, and a server's web map has a million.
        (0..self.0.len() as Place)
            .try_for_each(|place| self.visit(place, needed::is_needed, check, visit))
    }

    fn visit_at(&mut self, places: &[Place], check: Check, visit: Visitor) -> io::Result<()> {
        places.iter().try_for_each(|&place| self.visit(place, |_| true, check, visit))
    }
}
