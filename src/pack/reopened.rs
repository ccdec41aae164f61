//! A file that is open only while it is read. A mod pack has hundreds of jars, and some systems allow
//! a program only 256 open files.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

pub(super) struct Reopened {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
    /// The zip reader asks at every entry, and the system is slow to answer.
    position: u64,
}

impl Reopened {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut reopened = Self { path: path.into(), file: None, position: 0 };
        reopened.file()?;
        Ok(reopened)
    }

    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        match &mut self.file {
            Some(file) => Ok(file),
            closed => Ok(closed.insert(BufReader::new(File::open(&self.path)?))),
        }
    }
}

/// A clone is closed until it is used, and starts at the file's beginning.
impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None, position: 0 }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer).inspect(|&len| self.position += len as u64)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file()?.seek(to)?;
        Ok(self.position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.position)
    }
}
