//! Pictures in memory. On a socket, each request cancels the one before, and a photo may be sent
//! while it is refined.

use std::future;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use blockcam::unstable::Job;
use blockcam::unstable::batch::by_name;
use blockcam::unstable::refining::{self, Glimpse};
use blockcam::unstable::top_view::{self, TopView};
use blockcam::{Photo, PictureInfo};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedSender};

use super::Shared;
use crate::build;
use crate::outcome::Outcome;
use crate::studio::packet::Packet;
use crate::studio::problem::{Answer, Problem};
use crate::studio::shot::Shot;
use crate::studio::state::Studio;
use crate::studio::work::{self, Watch, Workers};

const MAX_REQUEST_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Request {
    /// Comes back with the answer.
    id: u64,
    /// Without one, it only cancels.
    shot: Option<Shot>,
    /// Whether packets with `isNews` come ahead of the answer: a `percent`, or the picture so far.
    #[serde(default, rename = "wantsNews")]
    wants_news: bool,
}

pub async fn one(State(studio): Shared, Json(shot): Json<Shot>) -> Answer<Packet> {
    work::run(move |watch| draw(&studio, &shot, watch, None)).await
}

pub async fn socket(State(studio): Shared, upgrade: WebSocketUpgrade) -> Answer<Response> {
    let workers = Workers::new()?;
    let upgrade = upgrade.max_message_size(MAX_REQUEST_BYTES);
    Ok(upgrade.on_upgrade(|socket| serve(socket, studio, workers)))
}

async fn serve(mut socket: WebSocket, studio: Arc<Studio>, workers: Workers) {
    let mut drawing = None;
    let (_, mut news) = mpsc::unbounded_channel();
    loop {
        let is_drawing = drawing.is_some();
        let drawn = async {
            match &mut drawing {
                Some(frame) => frame.await,
                None => future::pending().await,
            }
        };
        let bytes = tokio::select! {
            biased;
            received = socket.recv() => match received {
                Some(Ok(Message::Text(text))) => {
                    let Ok(Request { id, shot, wants_news }) = serde_json::from_str(&text) else { return };
                    let sender;
                    (sender, news) = mpsc::unbounded_channel();
                    let reporter = wants_news.then_some(Reporter { id, sender });
                    drawing = shot.map(|shot| Box::pin(answer(id, shot, reporter, studio.clone(), workers.clone())));
                    continue;
                }
                Some(Ok(_)) => continue,
                Some(Err(_)) | None => return,
            },
            bytes = drawn => {
                drawing = None;
                bytes
            }
            Some(bytes) = news.recv(), if is_drawing => bytes,
        };
        if socket.send(Message::binary::<Vec<u8>>(bytes)).await.is_err() {
            return;
        }
    }
}

/// Sends the news of one request. There are a few pictures and a hundred percentages at most.
#[derive(Clone)]
struct Reporter {
    id: u64,
    sender: UnboundedSender<Vec<u8>>,
}

impl Reporter {
    fn send(&self, mut head: Value, body: Vec<u8>) {
        (head["id"], head["isNews"]) = (json!(self.id), json!(true));
        // Nobody listens once the next request has come.
        let _ = self.sender.send(Packet { head, body }.into_bytes());
    }
}

async fn answer(
    id: u64,
    shot: Shot,
    reporter: Option<Reporter>,
    studio: Arc<Studio>,
    workers: Workers,
) -> Vec<u8> {
    let watch = reporter.clone().map_or_else(Watch::new, |reporter| {
        Watch::telling(move |percent| reporter.send(json!({"percent": percent}), Vec::new()))
    });
    let drawn = workers.run(watch, move |watch| draw(&studio, &shot, watch, reporter)).await;
    let failed = |problem| Packet { head: json!({"problem": problem}), body: Vec::new() };
    let mut packet = drawn.unwrap_or_else(failed);
    packet.head["id"] = json!(id);
    packet.into_bytes()
}

fn draw(studio: &Studio, shot: &Shot, watch: &Watch, reporter: Option<Reporter>) -> Answer<Packet> {
    let mut packet = match shot.preview(&studio.files)? {
        Job::Render(job) => {
            let trial = studio.trial.lock().clone().filter(|_| shot.with_trial);
            of_photo(&match (trial, reporter) {
                (Some(trial), _) => {
                    trial.photograph(&job.source, &job.picture, &studio.session, &watch.cx)?
                }
                (None, Some(reporter)) => {
                    let show = |Glimpse { size, rgba, paths }| {
                        reporter.send(json!({"size": size, "paths": paths}), rgba)
                    };
                    refining::photograph(
                        &job.source,
                        &job.picture,
                        &studio.session,
                        &watch.cx,
                        show,
                    )?
                }
                (None, None) => studio.session.photograph(job.source, &job.picture, &watch.cx)?,
            })
        }
        Job::Build(job) => of_build(top_view::plan(&job, &studio.session, &watch.cx)?),
        _ => return Err(Problem::new("only a picture or a build can be shown live")),
    };
    packet.head["report"] = json!(watch.report());
    Ok(packet)
}

fn of_photo(photo: &Photo) -> Packet {
    Packet { head: head(photo.info()), body: photo.to_rgba() }
}

/// After the picture come two numbers of 16 bits for each pixel: its block's index and its layer.
fn of_build(plan: TopView) -> Packet {
    let mut head = head(&plan.output.picture);
    head["build"] = build::summary::describe(Outcome::default(), &plan.output).into_json();
    head["palette"] = json!(plan.palette);
    let mut body = plan.rgba;
    body.extend(plan.tops.iter().flatten().flat_map(|number| number.to_le_bytes()));
    Packet { head, body }
}

fn head(picture: &PictureInfo) -> Value {
    json!({
        "size": [picture.width, picture.height],
        "settings": by_name(&picture.settings),
        "style": picture.style.map(|style| style.to_string()),
    })
}
