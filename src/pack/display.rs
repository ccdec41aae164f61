//! How an item's model is turned, moved and scaled for each place that it can be shown in.

use std::collections::BTreeMap;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::table;

/// The game's names for them are the keys of a model's `display`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ItemPlace {
    None,
    Fixed,
    Ground,
    Head,
    Gui,
    OnShelf,
    ThirdpersonRighthand,
    ThirdpersonLefthand,
    FirstpersonRighthand,
    FirstpersonLefthand,
}

/// A model's `display`.
#[derive(Default, Deserialize)]
#[serde(from = "Json")]
pub(super) struct Poses(BTreeMap<String, Pose>);

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub(super) struct Pose {
    rotation: [f32; 3],
    translation: [f32; 3],
    scale: [f32; 3],
}

impl Default for Pose {
    fn default() -> Self {
        Self { rotation: [0.0; 3], translation: [0.0; 3], scale: [1.0; 3] }
    }
}

/// A fault in them must not cost a block its model.
impl From<Json> for Poses {
    fn from(json: Json) -> Self {
        let pose =
            |(place, pose): (&String, _)| Some((place.clone(), Pose::deserialize(pose).ok()?));
        Self(json.as_object().into_iter().flatten().filter_map(pose).collect())
    }
}

impl Poses {
    /// From `palettes/item_poses.tsv`.
    pub fn of_family(family: &str) -> Self {
        let triple = |list: &str| {
            let numbers: Vec<f32> = list.split(',').filter_map(|it| it.parse().ok()).collect();
            std::array::from_fn(|axis| numbers[axis % numbers.len()])
        };
        let rows = table::rows::<5>(include_str!("../../palettes/item_poses.tsv"));
        let poses = rows.filter(|[own, ..]| *own == family).map(|[_, place, turn, step, scale]| {
            let [rotation, translation, scale] = [turn, step, scale].map(triple);
            (place.to_owned(), Pose { rotation, translation, scale })
        });
        Self(poses.collect())
    }

    /// The left hand takes the right one's unless it has its own.
    pub fn at(&self, place: ItemPlace) -> Option<Pose> {
        let name: &str = place.into();
        self.0.get(name).or_else(|| self.0.get(&name.replace("lefthand", "righthand"))).copied()
    }
}

impl Pose {
    /// From the model's unit cube to a space whose zero is the item's middle. The limits are the game's.
    pub fn transform(self, place: ItemPlace) -> Affine3A {
        let is_left =
            matches!(place, ItemPlace::ThirdpersonLefthand | ItemPlace::FirstpersonLefthand);
        let side = if is_left { -1.0 } else { 1.0 };
        let [x, y, z] = self.rotation.map(f32::to_radians);
        let step = Vec3::from(self.translation.map(|it| it.clamp(-80.0, 80.0) / 16.0));
        Affine3A::from_scale_rotation_translation(
            self.scale.map(|factor| factor.clamp(-4.0, 4.0)).into(),
            Quat::from_euler(EulerRot::XYZ, x, y * side, z * side),
            step * Vec3::new(side, 1.0, 1.0),
        ) * Affine3A::from_translation(Vec3::splat(-0.5))
    }
}

/// A display entity's `transformation`, or that of a node in an item's definition: four parts, or a
/// matrix by rows. Whatever is absent or unsound changes nothing.
pub(crate) fn transformation(json: &Json) -> Affine3A {
    if let Ok(rows) = <[f32; 16]>::deserialize(json) {
        return Affine3A::from_mat4(glam::Mat4::from_cols_array(&rows).transpose() / rows[15]);
    }
    let vector = |key| <[f32; 3]>::deserialize(&json[key]).ok().map(Vec3::from);
    let turn = |key| {
        let about_axis = || {
            let axis = Vec3::from(<[f32; 3]>::deserialize(&json[key]["axis"]).ok()?);
            Some(Quat::from_axis_angle(axis.try_normalize()?, json[key]["angle"].as_f64()? as f32))
        };
        let listed = <[f32; 4]>::deserialize(&json[key]).ok().map(glam::Vec4::from);
        let unit = listed.and_then(glam::Vec4::try_normalize).map(Quat::from_vec4);
        unit.or_else(about_axis).unwrap_or_default()
    };
    Affine3A::from_scale_rotation_translation(
        vector("scale").unwrap_or(Vec3::ONE),
        turn("left_rotation"),
        vector("translation").unwrap_or_default(),
    ) * Affine3A::from_quat(turn("right_rotation"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_right_rotation_acts_before_the_scale_and_the_left_one_after() {
        let quarter = json!({"axis": [0, 0, 1], "angle": std::f32::consts::FRAC_PI_2});
        let moved = |key: &str| {
            let parts = json!({key: quarter, "scale": [2, 3, 1], "translation": [0, 0, 5]});
            transformation(&parts).transform_point3(Vec3::X).round()
        };
        assert_eq!(moved("right_rotation"), Vec3::new(0.0, 3.0, 5.0));
        assert_eq!(moved("left_rotation"), Vec3::new(0.0, 2.0, 5.0));
        let matrix = json!([2, 0, 0, 7, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
        assert_eq!(transformation(&matrix).transform_point3(Vec3::X), Vec3::X * 9.0);
    }

    #[test]
    fn the_left_hand_mirrors_the_right() {
        let poses =
            Poses::from(json!({"thirdperson_righthand": {"translation": [16, 0, 0]}, "gui": 7}));
        let middle =
            |place| poses.at(place).unwrap().transform(place).transform_point3(Vec3::splat(0.5));
        assert_eq!(middle(ItemPlace::ThirdpersonRighthand), Vec3::X);
        assert_eq!(middle(ItemPlace::ThirdpersonLefthand), Vec3::NEG_X);
        assert!(poses.at(ItemPlace::Gui).is_none());
    }
}
