//! Where each launcher puts its folder on each system. `docs/installing.md` names the sources.

use std::env;
use std::path::PathBuf;

use super::{Kind, Launcher};

#[derive(Clone, Copy)]
pub(super) enum System {
    Windows,
    MacOs,
    Linux,
}

/// One user's folders.
pub(super) struct Places {
    pub system: System,
    pub home: PathBuf,
    /// Where programs keep their data.
    pub data: PathBuf,
}

impl Places {
    pub fn here() -> Option<Self> {
        let home = env::home_dir()?;
        let set = |name| env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        let (system, data) = if cfg!(windows) {
            (System::Windows, set("APPDATA").unwrap_or_else(|| home.join(r"AppData\Roaming")))
        } else if cfg!(target_os = "macos") {
            (System::MacOs, home.join("Library/Application Support"))
        } else {
            (System::Linux, set("XDG_DATA_HOME").unwrap_or_else(|| home.join(".local/share")))
        };
        Some(Self { system, home, data })
    }

    pub fn official(&self) -> PathBuf {
        match self.system {
            System::Windows => self.data.join(".minecraft"),
            System::MacOs => self.data.join("minecraft"),
            System::Linux => self.home.join(".minecraft"),
        }
    }

    /// Whether or not they are there.
    pub fn launchers(&self) -> Vec<Launcher> {
        use Kind::{AtLauncher, CurseForge, Modrinth, MultiMc, Official};
        let home = |path: &str| super::below(&self.home, path);
        let data = |name: &str| self.data.join(name);
        let mut roots = vec![
            (Official, self.official()),
            (MultiMc, data("PrismLauncher")),
            (Modrinth, data("ModrinthApp")),
            (Modrinth, data("com.modrinth.theseus")),
            (CurseForge, home("Documents/curseforge/minecraft")),
        ];
        match self.system {
            System::Windows => roots.extend([
                (MultiMc, home("scoop/persist/prismlauncher")),
                (CurseForge, home("curseforge/minecraft")),
                (AtLauncher, data("ATLauncher")),
            ]),
            System::MacOs => {
                for programs in ["/Applications".into(), home("Applications")] {
                    roots.push((MultiMc, programs.join("MultiMC.app/Data")));
                    roots.push((AtLauncher, programs.join("ATLauncher.app/Contents/Java")));
                }
            }
            System::Linux => roots.extend([
                (MultiMc, data("multimc")),
                (AtLauncher, data("atlauncher")),
                (Official, home(".var/app/com.mojang.Minecraft/.minecraft")),
                (Official, home(".var/app/com.mojang.Minecraft/data/minecraft")),
                (MultiMc, home(".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher")),
                (Modrinth, home(".var/app/com.modrinth.ModrinthApp/data/ModrinthApp")),
                (AtLauncher, home(".var/app/com.atlauncher.ATLauncher/data")),
            ]),
        }
        if !matches!(self.system, System::MacOs) {
            // MultiMC lives wherever it was unpacked.
            let likely = ["MultiMC", "Desktop/MultiMC", "Downloads/MultiMC", "Documents/MultiMC"];
            roots.extend(likely.map(|path| (MultiMc, home(path))));
        }
        roots.into_iter().map(|(kind, root)| Launcher { kind, root }).collect()
    }
}
