//! What the page draws around the picture: the overview, a film's course, the blocks to choose from.

use std::path::Path;

use axum::Json;
use axum::extract::State;
use blockcam::unstable::trial::Trial;
use blockcam::unstable::{Job, atlas, camera_path, focusing, sight, swatches};
use blockcam::{PictureSettings, Pose, ScoutJob, ScoutOutput};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use super::sources::Named;
use crate::studio::files::Origin;
use crate::studio::packet::Packet;
use crate::studio::problem::{Answer, Problem};
use crate::studio::shot::Shot;
use crate::studio::work;

#[derive(Deserialize)]
pub struct Pointing {
    shot: Shot,
    point: [f64; 2],
}

pub async fn sight(
    State(studio): Shared,
    Json(at): Json<Pointing>,
) -> Answer<Json<Option<[f64; 3]>>> {
    work::run(move |watch| {
        let (source, picture) = at.shot.picture(&studio.files)?;
        Ok(Json(sight::first_block(&source, &picture, at.point, &studio.session, &watch.cx)?))
    })
    .await
}

pub async fn focus(
    State(studio): Shared,
    Json(at): Json<Pointing>,
) -> Answer<Json<Option<[f64; 3]>>> {
    work::run(move |watch| {
        let (source, picture) = at.shot.picture(&studio.files)?;
        Ok(Json(focusing::subject_at(&source, &picture, at.point, &studio.session, &watch.cx)?))
    })
    .await
}

#[derive(Deserialize)]
pub struct Hanging {
    picture: Shot,
    #[serde(flatten)]
    at: Pointing,
}

/// Null where the point shows no block. The last wall then stays.
pub async fn trial(
    State(studio): Shared,
    Json(Hanging { picture, at }): Json<Hanging>,
) -> Answer<Json<Value>> {
    work::run(move |watch| {
        let (source, settings) = picture.picture(&studio.files)?;
        let picture = studio.session.photograph(source, &settings, &watch.cx)?;
        let (world, view) = at.shot.picture(&studio.files)?;
        let Some(trial) =
            Trial::hang(&picture, &world, &view, at.point, &studio.session, &watch.cx)?
        else {
            return Ok(Json(Value::Null));
        };
        let Trial { block, hidden, unbacked, .. } = *studio.trial.lock().insert(trial);
        Ok(Json(json!({"block": block, "hidden": hidden, "unbacked": unbacked})))
    })
    .await
}

/// The islands' pictures follow each other in the body.
pub async fn atlas(State(studio): Shared, Json(shot): Json<Shot>) -> Answer<Packet> {
    work::run(move |watch| {
        let (source, PictureSettings { dimension, .. }) = shot.picture(&studio.files)?;
        let mut job = ScoutJob::new(source);
        job.dimension = dimension;
        let mut head = json!({"islands": [], "places": [], "views": []});
        let Some(atlas) = atlas::survey(&job, &studio.session, &watch.cx)? else {
            return Ok(Packet { head, body: Vec::new() });
        };
        let ScoutOutput { places, views, .. } = atlas.found;
        head["places"] = (places.iter())
            .map(|place| json!({"name": place.name, "kind": place.kind, "pos": place.pos}))
            .collect();
        head["views"] = (views.iter())
            .map(|view| json!({"name": view.name, "reason": view.reason, "pose": pose_json(view.pose)}))
            .collect();
        head["islands"] = (atlas.islands.iter())
            .map(|map| json!({"corner": map.corner, "scale": map.pixels_a_block, "size": map.size}))
            .collect();
        Ok(Packet { head, body: atlas.islands.into_iter().flat_map(|map| map.rgba).collect() })
    })
    .await
}

pub async fn course(
    State(studio): Shared,
    Json(Named { path }): Json<Named>,
) -> Answer<Json<Value>> {
    studio.files.origin(&path)?;
    work::run(move |watch| {
        let course = camera_path::read(Path::new(&path), &watch.cx)?;
        let keyframe = |(seconds, pose)| json!({"seconds": seconds, "pose": pose_json(pose)});
        Ok(Json(json!({
            "dimension": course.dimension,
            "keyframes": Value::from_iter(course.keyframes.into_iter().map(keyframe)),
            "poses": Value::from_iter(course.poses.into_iter().map(pose_json)),
        })))
    })
    .await
}

/// The textures follow each other in the body.
pub async fn swatches(State(studio): Shared, Json(shot): Json<Shot>) -> Answer<Packet> {
    work::run(move |watch| {
        let (_, picture) = shot.picture(&studio.files)?;
        let list = swatches::list(&picture, &studio.session, &watch.cx)?;
        let blocks =
            list.iter().map(|it| json!({"block": it.block, "rgb": it.rgb, "presets": it.presets}));
        let head = json!({"side": swatches::SIDE, "swatches": Value::from_iter(blocks)});
        Ok(Packet { head, body: list.into_iter().flat_map(|swatch| swatch.texture).collect() })
    })
    .await
}

/// Writes a build's schematic, which the page can then photograph as it would any other.
pub async fn model(State(studio): Shared, Json(shot): Json<Shot>) -> Answer<Json<Value>> {
    work::run(move |watch| {
        let folder = studio.files.new_folder()?;
        let Job::Build(job) = shot.job(&studio.files, folder.path())? else {
            return Err(Problem::new("this takes the settings of `schematic`"));
        };
        let output = job.run(&studio.session, &watch.cx)?;
        if !watch.cx.is_cancelled() {
            *studio.model.lock() = Some(folder);
        }
        let path = studio.files.choose(&job.output, Origin::Temporary);
        Ok(Json(json!({"path": path, "size": output.size})))
    })
    .await
}

fn pose_json(pose: Pose) -> Value {
    json!({"pos": pose.feet, "yaw": pose.yaw, "pitch": pose.pitch})
}
