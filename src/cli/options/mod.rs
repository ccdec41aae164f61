//! The options that every command which takes a picture shares.

pub(super) mod camera;
pub(super) mod color;
pub(super) mod frame;
mod game;
pub(super) mod pose;
mod take;

use clap::Args;

#[derive(Args, Clone)]
pub(super) struct PictureArgs {
    #[command(flatten)]
    pub pose: pose::PoseArgs,
    #[command(flatten)]
    pub frame: frame::FrameArgs,
    #[command(flatten)]
    pub color: color::ColorArgs,
    #[command(flatten)]
    pub camera: camera::CameraArgs,
}
