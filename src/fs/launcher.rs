//! Where the game's launchers keep their files.

use std::env;
use std::path::PathBuf;

/// The official launcher's folder, which holds `saves` and `versions`.
pub(crate) fn official() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(application_data()?.join(".minecraft"))
    } else if cfg!(target_os = "macos") {
        Some(application_data()?.join("minecraft"))
    } else {
        Some(env::home_dir()?.join(".minecraft"))
    }
}

/// Prism Launcher's folders, which hold `instances` and `libraries`.
pub(crate) fn prism() -> Vec<PathBuf> {
    let flatpak =
        env::home_dir().map(|home| home.join(".var/app/org.prismlauncher.PrismLauncher/data"));
    application_data().into_iter().chain(flatpak).map(|data| data.join("PrismLauncher")).collect()
}

fn application_data() -> Option<PathBuf> {
    if cfg!(windows) {
        env::var_os("APPDATA").map(PathBuf::from)
    } else if cfg!(target_os = "macos") {
        Some(env::home_dir()?.join("Library/Application Support"))
    } else {
        let chosen = env::var_os("XDG_DATA_HOME").filter(|path| !path.is_empty());
        chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local/share")))
    }
}
