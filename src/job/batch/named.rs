//! A shot whose settings come by name in JSON, from a front end that is no command line.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};
use strum::VariantArray;

use super::fields::Fields;
use super::file::FORMAT;
use super::kind::Kind;
use crate::error::{Error, Result};
use crate::job::picture_job::Job;
use crate::job::settings::{PictureSettings, Skin, Sky, conflicts, is_given, parse};
use crate::mapart::build::lists::BlockList;
use crate::setting::Setting;

/// The values mean what they do in a shot file.
pub struct NamedShot {
    kind: Kind,
    /// In the order of [`Setting`], without those that are left to their defaults.
    settings: Vec<(Setting, Value)>,
}

/// What a job does with the files that a setting names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    /// They are there before the job. A save that takes maps is among them.
    Opened,
    Made,
}

impl FileUse {
    pub fn of(setting: Setting) -> Option<Self> {
        use Setting::*;
        match setting {
            Source | Into | Assets | Skin | Sky | Blocks | Stock | Path | Overlay => {
                Some(Self::Opened)
            }
            Output | Preview | Materials | Guide | Overview | Bundle => Some(Self::Made),
            _ => None,
        }
    }
}

impl NamedShot {
    /// `null`, `false` and `[]` leave a setting to its default.
    pub fn new(kind: Kind, by_name: &Map<String, Value>) -> Result<Self> {
        let mut settings = Vec::new();
        for (name, value) in by_name.iter().filter(|(_, value)| is_given(value)) {
            let is_it = |&setting: &Setting| setting.name() == name && setting != Setting::Each;
            let known = Setting::VARIANTS.iter().copied().find(is_it).filter(|&it| kind.takes(it));
            let setting = known.ok_or_else(|| Error::usage(format!("{kind} takes no `{name}`")))?;
            settings.push((setting, value.clone()));
        }
        settings.sort_by_key(|&(setting, _)| setting as usize);
        Ok(Self { kind, settings })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// For each setting, a value for each time that its option is given. A switch has none.
    pub fn values(&self) -> impl Iterator<Item = (Setting, Vec<String>)> {
        self.settings.iter().map(|(setting, value)| (*setting, words(*setting, value)))
    }

    /// Replaces the name of each file.
    pub fn with_files<E>(
        mut self,
        mut rename: impl FnMut(Setting, FileUse, &str) -> Result<String, E>,
    ) -> Result<Self, E> {
        for (setting, value) in &mut self.settings {
            let Some(how) = FileUse::of(*setting) else { continue };
            let mut names = words(*setting, value);
            for name in &mut names {
                if let (Setting::Skin, Ok(skin)) = (*setting, name.parse::<Skin>()) {
                    let file = rename(*setting, how, &skin.file.to_string_lossy())?.into();
                    *name = Skin { file, ..skin }.to_string();
                } else if is_file_name(*setting, name) {
                    *name = rename(*setting, how, name)?;
                }
            }
            *value = if names.len() == 1 { names.remove(0).into() } else { names.into() };
        }
        Ok(self)
    }

    pub fn job(&self) -> Result<Job> {
        conflicts::check(&Vec::from_iter(self.settings.iter().map(|&(setting, _)| setting)))?;
        let mut fields = Fields::default();
        for (setting, words) in self.values() {
            let result = match (fields.switch(setting), words.is_empty()) {
                (Some(switch), true) => {
                    *switch = true;
                    Ok(())
                }
                (None, false) => fields.set(setting, &words, Path::new("")),
                (Some(_), false) => Err(Error::usage("expected true or false")),
                (None, true) => Err(Error::usage("expected a value")),
            };
            result.map_err(|error| error.about(setting))?;
        }
        fields.into_job(self.kind)
    }

    /// How often it is to be repeated.
    pub fn every(&self) -> Result<Option<Duration>> {
        let words = self.values().find(|(setting, _)| *setting == Setting::Every);
        let every = words.map(|(_, words)| parse::interval(&words.concat()));
        every.transpose().map_err(|error| error.about(Setting::Every))
    }

    pub fn to_shot_file(&self) -> String {
        let line = |(setting, value): &(Setting, Value)| {
            Some(format!("{} = {}\n", setting.name(), toml::Value::try_from(value).ok()?))
        };
        let [of_file, of_shot] = [true, false].map(|is_of_file| {
            let own = self.settings.iter().filter(|it| (it.0 == Setting::Every) == is_of_file);
            own.filter_map(line).collect::<String>()
        });
        format!("format = {FORMAT}\n{of_file}\n[[shot]]\n{of_shot}")
    }
}

/// The settings that are not left to their defaults, as [`NamedShot::new`] takes them.
pub fn by_name(settings: &PictureSettings) -> Map<String, Value> {
    settings.by_name()
}

/// Some settings take either a file or a word of their own.
fn is_file_name(setting: Setting, text: &str) -> bool {
    match setting {
        Setting::Blocks => BlockList::of_presets(text).is_none(),
        Setting::Sky => matches!(text.parse(), Ok(Sky::Panorama(_))),
        _ => true,
    }
}

fn words(setting: Setting, value: &Value) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Bool(_) => Vec::new(),
        Value::Array(items)
            if matches!(
                setting,
                Setting::Source | Setting::Assets | Setting::Hide | Setting::Skin
            ) =>
        {
            items.iter().map(word).collect()
        }
        Value::Array(items) => vec![Vec::from_iter(items.iter().map(word)).join(",")],
        value => vec![word(value)],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::file::ShotFile;
    use super::super::shot::Shot;
    use super::*;

    fn named(kind: Kind, settings: Value) -> Result<NamedShot> {
        NamedShot::new(kind, settings.as_object().unwrap())
    }

    #[test]
    fn its_shot_file_is_the_same_job() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let source = at("Al's \"cat\".png");
        for (kind, mut settings) in [
            (Kind::Render, json!({"output": at("a.png"), "pos": [1.5, -2, 3], "shadows": true})),
            (Kind::Map, json!({"into": at("w"), "name": "007", "maps": "2x", "grid": false})),
            (Kind::Schematic, json!({"materials": at("a.csv"), "blocks": "wool", "stock": null})),
            (Kind::Animate, json!({"into": at("w"), "path": at("p.txt"), "fps": 12.5})),
        ] {
            settings["source"] = json!(source);
            let shot = named(kind, settings).unwrap();
            std::fs::write(at("shots.toml"), shot.to_shot_file()).unwrap();
            let file = ShotFile::read(&at("shots.toml")).unwrap();
            let (read, _) = Shot { file: &file, table: &file.shots[0] }.job(None).unwrap();
            assert_eq!(format!("{read:?}"), format!("{:?}", shot.job().unwrap()));
        }
    }

    #[test]
    fn a_bad_value_names_its_setting() {
        for (settings, setting) in [
            (json!({"fov": "wide"}), Setting::Fov),
            (json!({"fov": true}), Setting::Fov),
            (json!({"shadows": "yes"}), Setting::Shadows),
        ] {
            let error = named(Kind::Render, settings).unwrap().job().unwrap_err();
            assert_eq!(error.setting(), Some(setting));
        }
        assert!(named(Kind::Render, json!({"stairs": "flat"})).is_err());
    }

    #[test]
    fn a_list_cannot_slip_a_name_past_the_renaming() {
        let shot = named(Kind::Schematic, json!({"stock": ["a", "b"], "blocks": "wool"})).unwrap();
        let mut seen = Vec::new();
        let renamed = shot.with_files(|_, _, name| -> Result<_> {
            seen.push(name.to_owned());
            Ok(String::new())
        });
        assert!(renamed.is_ok());
        assert_eq!(seen, ["a,b"]);
    }
}
