//! All that decides how an entity looks.

use std::sync::{Arc, LazyLock, OnceLock};

use fastnbt::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::FIGURES;
use super::model::Model;
use super::traits::{Reading, TRAITS, Trait};
use crate::pack::builtin::script::Run;
use crate::table;

pub(super) static KINDS: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
    let kind = |[name, call]: [&'static str; 2]| {
        (name, Kind { call: if call.is_empty() { name } else { call }, traits: OnceLock::new() })
    };
    table::rows(include_str!("../../../textures/figures/kinds.tsv")).map(kind).collect()
});

pub(super) struct Kind {
    call: &'static str,
    traits: OnceLock<Vec<&'static Trait>>,
}

impl Kind {
    /// Those that its script can read, so that no other fact tells two costumes apart.
    pub fn traits(&self) -> &[&'static Trait] {
        self.traits.get_or_init(|| {
            let mut read = FxHashSet::from_iter(["invisible"]);
            FIGURES.collect_variables(self.call.split(' ').next().unwrap_or(self.call), &mut read);
            TRAITS.iter().filter(|it| read.contains(it.name)).collect()
        })
    }
}

/// Read from saved data, without any assets. Entities with equal costumes can share one mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Costume {
    pub(super) kind: &'static str,
    /// One for each of the kind's traits.
    pub(super) readings: Vec<Reading>,
    /// A player's texture, and whether it is for slim arms.
    pub(super) own_skin: Option<(Arc<str>, bool)>,
}

impl Costume {
    /// `kind` is today's namespaced id. None for a kind without a model.
    pub fn of(kind: &str, nbt: &Value) -> Option<Self> {
        let (kind, facts) = KINDS.get_key_value(kind.strip_prefix("minecraft:")?)?;
        let readings = facts.traits().iter().map(|of| of.read(nbt)).collect();
        Some(Self { kind, readings, own_skin: None })
    }

    /// A player who wears the 64 x 64 texture `skin`.
    pub fn player(skin: Arc<str>, is_slim: bool, nbt: &Value) -> Self {
        let player = Self::of("minecraft:player", nbt).expect("players have a model");
        Self { own_skin: Some((skin, is_slim)), ..player }
    }

    /// `has` says which textures the packs have. None if the script is at fault.
    pub(super) fn model(&self, has: &dyn Fn(&str) -> bool) -> Option<Model> {
        let kind = &KINDS[self.kind];
        let readings = kind.traits().iter().zip(&self.readings);
        let variables = readings.map(|(of, value)| (of.name.into(), value.to_string())).collect();
        let mut run = Run { variables, has };
        if matches!(self.own_skin, Some((_, true))) {
            run.variables.insert("slim".into(), "yes".into());
        }
        let mut model = Model::build(&FIGURES.expand(kind.call, &mut run)?)?;
        if run.variables["invisible"] == "yes" {
            model.layers.iter_mut().for_each(|layer| layer.is_hidden = !layer.is_worn);
        }
        Some(model)
    }
}

impl Model {
    /// The model of a call such as `cow climate=warm`, as it is without packs.
    pub fn of_call(call: &str) -> Option<Self> {
        let defaults = TRAITS.iter().map(|of| (of.name.into(), of.default().to_string()));
        let mut run = Run { variables: defaults.collect(), has: &|_| false };
        Self::build(&FIGURES.expand(call, &mut run)?)
    }
}
