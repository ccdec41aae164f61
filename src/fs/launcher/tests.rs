use tempfile::TempDir;

use super::places::System;
use super::*;

struct Home(TempDir, System);

impl Home {
    fn new(system: System) -> Self {
        Self(tempfile::tempdir().unwrap(), system)
    }

    fn folder(&self, path: &str) -> PathBuf {
        let folder = below(self.0.path(), path);
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    /// Without those of the machine that runs the test.
    fn launchers(&self) -> Vec<Launcher> {
        let home = self.0.path();
        let places = Places { system: self.1, home: home.into(), data: home.join("DATA") };
        launchers(Some(places)).into_iter().filter(|it| it.root.starts_with(home)).collect()
    }
}

#[test]
fn each_launchers_saves_and_jars_are_found_on_each_system() {
    let official = ["saves", "versions"];
    let multimc = ["instances/a/.minecraft/saves", "libraries/com/mojang/minecraft"];
    let prism = ["instances/a/minecraft/saves", multimc[1]];
    let curseforge = ["Instances/a/saves", "Install/versions"];
    let modrinth = ["profiles/a/saves", "meta/versions"];
    let atlauncher = ["instances/a/saves", "libraries/net/minecraft/client"];
    for (system, root, [saves, versions]) in [
        (System::Windows, "DATA/.minecraft", official),
        (System::Windows, "DATA/PrismLauncher", prism),
        (System::Windows, "Desktop/MultiMC", multimc),
        (System::Windows, "curseforge/minecraft", curseforge),
        (System::Windows, "DATA/ModrinthApp", modrinth),
        (System::Windows, "DATA/ATLauncher", atlauncher),
        (System::MacOs, "DATA/minecraft", official),
        (System::MacOs, "DATA/PrismLauncher", prism),
        (System::MacOs, "Applications/MultiMC.app/Data", multimc),
        (System::MacOs, "Documents/curseforge/minecraft", curseforge),
        (System::MacOs, "DATA/ModrinthApp", modrinth),
        (System::MacOs, "Applications/ATLauncher.app/Contents/Java", atlauncher),
        (System::Linux, ".minecraft", official),
        (System::Linux, "DATA/PrismLauncher", prism),
        (System::Linux, "DATA/multimc", multimc),
        (System::Linux, "Documents/curseforge/minecraft", curseforge),
        (System::Linux, "DATA/ModrinthApp", modrinth),
        (System::Linux, "DATA/atlauncher", atlauncher),
        (System::Linux, ".var/app/com.mojang.Minecraft/.minecraft", official),
        (System::Linux, ".var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher", prism),
        (System::Linux, ".var/app/com.modrinth.ModrinthApp/data/ModrinthApp", modrinth),
        (System::Linux, ".var/app/com.atlauncher.ATLauncher/data", atlauncher),
    ] {
        let home = Home::new(system);
        let [saves, versions] = [saves, versions].map(|it| home.folder(&format!("{root}/{it}")));
        assert_eq!(saves_folders_of(&home.launchers()), [saves]);
        assert!(home.launchers().iter().any(|it| it.versions_folder() == versions), "{root}");
    }
}

#[test]
fn folders_that_were_moved_in_the_settings_are_followed() {
    let home = Home::new(System::Linux);
    let [official, prism, modrinth] =
        [".minecraft", "DATA/PrismLauncher", "DATA/ModrinthApp"].map(|root| home.folder(root));
    // Two installations share the folder, and a third has none of its own.
    let own = serde_json::json!({"gameDir": home.folder("own")});
    let profiles = serde_json::json!({"profiles": {"a": own, "b": own, "c": {}}});
    fs::write(official.join("launcher_profiles.json"), profiles.to_string()).unwrap();
    let instances = home.folder("big, fast").to_str().unwrap().replace('\\', r"\\");
    let settings = format!("[General]\r\nInstanceDir=\"{instances}\"\r\n");
    fs::write(prism.join("prismlauncher.cfg"), settings).unwrap();
    let db = rusqlite::Connection::open(modrinth.join("app.db")).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE settings (custom_dir TEXT)").unwrap();
    db.execute("INSERT INTO settings VALUES (?)", [home.folder("app").to_str()]).unwrap();

    let saves = ["own/saves", "big, fast/a/minecraft/saves", "app/profiles/a/saves"];
    let saves = saves.map(|path| home.folder(path));
    assert_eq!(saves_folders_of(&home.launchers()), saves);
}

#[test]
fn damaged_settings_hide_no_saves() {
    let home = Home::new(System::Linux);
    let saves = [".minecraft/saves", "DATA/ModrinthApp/profiles/a/saves"].map(|it| home.folder(it));
    for settings in [".minecraft/launcher_profiles.json", "DATA/ModrinthApp/app.db"] {
        fs::write(below(home.0.path(), settings), "{cut off").unwrap();
    }
    assert_eq!(saves_folders_of(&home.launchers()), saves);
}
