//! An archive's names as a file system would hold them.
//!
//! Links are followed here and never made on disk, so nothing can lead out of the mirror.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path};

use super::entry::{Check, Entry, Kind, MAX_NAME_BYTES, Place, in_entry};
use super::needed;
use crate::fs::windows_names;

/// The memory that names may take, which is enough for three million.
const MAX_LISTING_BYTES: usize = 512 << 20;

/// About what the maps spend on an entry besides its name.
const ENTRY_OVERHEAD_BYTES: usize = 96;

/// How many links Linux follows in one path.
const MAX_LINKS: usize = 40;

#[derive(Clone)]
enum Node {
    File(Place),
    Folder,
    Symlink(String),
    Unreadable(String),
}

/// Each file that a save may need, with where its contents lie or why they cannot be had.
pub(super) type NeededFiles = BTreeMap<String, Result<Place, String>>;

/// Names are relative, with `/` between their parts.
#[derive(Default)]
pub(super) struct Listing {
    nodes: BTreeMap<String, Node>,
    spent: Spent,
}

#[derive(Clone, Copy, Default)]
struct Spent(usize);

impl Spent {
    fn add(&mut self, name: &str) -> io::Result<()> {
        self.0 += name.len() + ENTRY_OVERHEAD_BYTES;
        if name.len() > MAX_NAME_BYTES {
            Err(io::Error::other(format!(
                "a name in it is over the limit of {MAX_NAME_BYTES} bytes"
            )))
        } else if self.0 > MAX_LISTING_BYTES {
            Err(io::Error::other("it has too many entries or links; unpack the world from it"))
        } else {
            Ok(())
        }
    }
}

impl Listing {
    /// As in unpacking, it replaces an earlier entry of the same name.
    pub fn add(&mut self, entry: &Entry) -> io::Result<()> {
        self.spent.add(&entry.name)?;
        if let Kind::HardLink(target) | Kind::Symlink(target) = &entry.kind {
            self.spent.add(target)?;
        }
        let node = match &entry.kind {
            Kind::File(_) => Node::File(entry.place),
            Kind::Folder => Node::Folder,
            Kind::HardLink(target) => {
                let linked = self.nodes.get(&relative(target)).cloned();
                linked.unwrap_or_else(|| Node::Unreadable(dangling(target)))
            }
            Kind::Symlink(target) => Node::Symlink(target.clone()),
            Kind::Unreadable(reason) => Node::Unreadable(reason.clone()),
        };
        self.nodes.insert(relative(&entry.name), node);
        Ok(())
    }

    pub fn needed_files(&self, check: Check) -> io::Result<NeededFiles> {
        let mut walk = Walk {
            listing: self,
            check,
            files: NeededFiles::new(),
            spent: self.spent,
            entered: Vec::new(),
            first_dangling: None,
        };
        walk.folder("", "")?;
        let has_save = walk.files.keys().any(|name| needed::is_bulky(name) || is_level(name));
        match walk.first_dangling {
            Some(refusal) if !has_save => Err(refusal),
            _ => Ok(walk.files),
        }
    }

    /// The entries below a folder, each with its name from there. `prefix` ends in a slash or is empty.
    fn below<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let from_there = self.nodes.range(prefix.to_owned()..);
        from_there.map_while(move |(name, node)| Some((name.strip_prefix(prefix)?, node)))
    }

    /// Where a name leads, unless that is out of the archive or round in a loop.
    fn resolve(&self, name: &str, spent: &mut Spent) -> io::Result<Option<String>> {
        let mut to_come: Vec<_> = parts(name).rev().collect();
        let mut reached = Vec::new();
        let mut links = 0;
        while let Some(part) = to_come.pop() {
            if part == ".." {
                let Some(_) = reached.pop() else { return Ok(None) };
                continue;
            }
            reached.push(part);
            let path = reached.join("/");
            spent.add(&path)?;
            if let Some(Node::Symlink(target)) = self.nodes.get(&path) {
                links += 1;
                if links > MAX_LINKS {
                    return Ok(None);
                }
                // `tar cf backup.tar /srv/world` keeps the whole path, so absolute links hold in it.
                reached.truncate(if target.starts_with('/') { 0 } else { reached.len() - 1 });
                to_come.extend(parts(target).rev());
            }
        }
        Ok(Some(reached.join("/")))
    }

    fn is_folder(&self, name: &str) -> bool {
        matches!(self.nodes.get(name), Some(Node::Folder))
            || self.below(&as_prefix(name)).next().is_some()
    }

    /// Whether the name lies in a world or in one of its dimensions.
    fn is_in_world(&self, name: &str) -> bool {
        let mut folders = name.rmatch_indices('/').map(|(slash, _)| &name[..=slash]).chain([""]);
        let has_level = |folder: &str| self.nodes.contains_key(&format!("{folder}level.dat"));
        folders.next().is_some_and(has_level)
            || matches!(name.rsplit('/').next(), Some("region" | "entities"))
                && folders.any(has_level)
    }
}

/// Gathers the needed files, under every name that links give them.
struct Walk<'a> {
    listing: &'a Listing,
    check: Check<'a>,
    files: NeededFiles,
    spent: Spent,
    /// The links to folders that led here.
    entered: Vec<String>,
    first_dangling: Option<io::Error>,
}

impl Walk<'_> {
    /// Adds what lies below `real_prefix` as if it lay below `prefix`.
    fn folder(&mut self, prefix: &str, real_prefix: &str) -> io::Result<()> {
        for (rest, node) in self.listing.below(real_prefix) {
            (self.check)()?;
            let name = format!("{prefix}{rest}");
            if !prefix.is_empty() {
                self.spent.add(&name)?;
            }
            match node {
                Node::Symlink(target) => self.link(name, format!("{real_prefix}{rest}"), target)?,
                node => self.file(name, node)?,
            }
        }
        Ok(())
    }

    fn link(&mut self, name: String, real_name: String, target: &str) -> io::Result<()> {
        match self.listing.resolve(&real_name, &mut self.spent)? {
            Some(folder) if self.listing.is_folder(&folder) => {
                let folder = as_prefix(&folder);
                self.entered.push(real_name);
                let is_loop = self.entered.iter().any(|link| link.starts_with(&folder));
                if !is_loop && self.entered.len() <= MAX_LINKS {
                    self.folder(&as_prefix(&name), &folder)?;
                }
                self.entered.pop();
                Ok(())
            }
            Some(file) if let Some(node) = self.listing.nodes.get(&file) => self.file(name, node),
            _ => {
                let refusal = in_entry(&name, io::Error::other(dangling(target)));
                if needed::is_vital_folder(&name) && self.listing.is_in_world(&real_name) {
                    return Err(refusal);
                }
                self.first_dangling.get_or_insert(refusal);
                self.file(name, &Node::Unreadable(dangling(target)))
            }
        }
    }

    fn file(&mut self, name: String, node: &Node) -> io::Result<()> {
        if !needed::is_needed(&name) {
            return Ok(());
        }
        // No part may lead out of the mirror. A `C:` cannot, since the mirror escapes it on Windows.
        let is_plain =
            |part| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
        if !windows_names::escaped(&name).split('/').all(is_plain) {
            return Err(in_entry(&name, io::Error::other("this system cannot use that name")));
        }
        let contents = match node {
            Node::File(place) => Ok(*place),
            Node::Unreadable(reason) if needed::is_vital(&name) => {
                return Err(in_entry(&name, io::Error::other(reason.clone())));
            }
            Node::Unreadable(reason) => Err(reason.clone()),
            Node::Folder | Node::Symlink(_) => return Ok(()),
        };
        self.files.insert(name, contents);
        Ok(())
    }
}

fn dangling(target: &str) -> String {
    format!("it is a link to {target}, which is not in the backup")
}

fn is_level(name: &str) -> bool {
    Path::new(name).ends_with("level.dat")
}

fn as_prefix(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

/// Windows tools write backslashes.
fn parts(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// Drops what would lead out of the archive, as unzip does: `zip -r b.zip ../world` stores its dots.
fn relative(name: &str) -> String {
    let is_drive = |part: &&str| matches!(part.as_bytes(), [_, b':']);
    let kept: Vec<_> = parts(name).skip_while(is_drive).filter(|part| *part != "..").collect();
    kept.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_the_mirror() {
        assert_eq!(relative("../level.dat"), "level.dat");
        assert_eq!(relative("C:\\a\\..\\..\\level.dat"), "a/level.dat");
        assert_eq!(relative("/./w\\region/r.0.0.mca"), "w/region/r.0.0.mca");
    }
}
