//! Patterns such as `backups/*.zip`, which neither Windows' shells nor a shot file expand.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::error::{Error, Result};

/// What each path matches, in the order of the names. One that exists stands for itself.
pub(crate) fn expand_all(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    Ok(paths.iter().map(|path| expand(path)).collect::<Result<Vec<_>>>()?.concat())
}

/// For a place that takes one path.
pub(crate) fn expand_to_one(path: &Path) -> Result<PathBuf> {
    match expand(path)?.as_slice() {
        [first, second, more @ ..] => Err(Error::usage(format!(
            "{} matches {} files, such as {} and {}, and one is wanted here",
            path.display(),
            2 + more.len(),
            first.display(),
            second.display()
        ))),
        only => Ok(only[0].clone()),
    }
}

/// Never empty.
fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    // Folders that exist are no part of the pattern, whatever their names hold.
    let folder = path.ancestors().find(|above| above.exists()).unwrap_or(Path::new(""));
    let rest = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
    if !rest.contains(['*', '?', '[']) {
        return Ok(vec![path.to_owned()]);
    }
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(&*rest);
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten();
    let matches = matches.map(|found| found.map_err(|cause| Error::reading(path, cause)));
    match matches.collect::<Result<Vec<_>>>()? {
        matches if !matches.is_empty() => Ok(matches),
        _ if rest.contains(['*', '?']) => {
            Err(Error::failure(format!("{}: no file or folder matches", path.display())))
        }
        // A save's name in the launcher may have brackets.
        _ => Ok(vec![path.to_owned()]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_its_matches_and_a_name_gives_itself() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("[old] backups");
        std::fs::create_dir(&folder).unwrap();
        for name in ["b.zip", "a.zip", ".hidden.zip", "[a].zip", "c.txt"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let found = |name: &str| expand(&folder.join(name));
        assert_eq!(found("*.zip").unwrap(), ["[a].zip", "a.zip", "b.zip"].map(|n| folder.join(n)));
        assert_eq!(found("[a].zip").unwrap(), [folder.join("[a].zip")]);
        assert_eq!(found("World [2]").unwrap(), [folder.join("World [2]")]);
        assert!(found("*.tar").unwrap_err().to_string().contains("no file or folder matches"));
        assert_eq!(expand_to_one(&folder.join("?.txt")).unwrap(), folder.join("c.txt"));
        assert!(expand_to_one(&folder.join("?.zip")).unwrap_err().to_string().contains("2 files"));
    }
}
