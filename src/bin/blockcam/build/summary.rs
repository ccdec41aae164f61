//! Describes a planned build.

use blockcam::BuildOutput;
use blockcam::unstable::counted;
use serde_json::json;

use crate::outcome::Outcome;
use crate::text::{material_json, path_text};

/// The most parts that are listed for people; `--json` lists all.
const PARTS_SHOWN: usize = 24;

pub fn describe(outcome: Outcome, output: &BuildOutput) -> Outcome {
    let blocks: u64 = output.materials.iter().map(|material| material.count).sum();
    let [width, height, length] = output.size;
    let [x, z] = output.corner;
    let written = match output.parts.as_slice() {
        [only] => path_text(&only.path),
        parts => counted(parts.len(), "part"),
    };
    let extras: String = output.extras.iter().map(|path| format!(", {}", path.display())).collect();
    let files = output.parts.iter().map(|part| &part.path).chain(&output.extras);
    let outcome = outcome
        .summary(format_args!("Wrote {written}{extras}"))
        .summary(format_args!(
            "The build is {width} x {height} x {length} (x, y, z): {blocks} blocks of {}, for {}",
            counted(output.materials.len(), "kind"),
            output.version
        ))
        .summary(format_args!(
            "Put its north-west corner at x {x}, z {z}, or any multiple of 128 from there, under \
             open sky, where no snow falls"
        ))
        .key("size", output.size)
        .key("blocks", blocks)
        .key("corner", json!({"x": x, "z": z}))
        .key("version", output.version.to_string())
        .list("files", files.map(|path| path_text(path)))
        .list("materials", output.materials.iter().map(material_json));
    with_parts(outcome, output)
}

fn with_parts(mut outcome: Outcome, BuildOutput { parts, .. }: &BuildOutput) -> Outcome {
    for (number, part) in parts.iter().enumerate() {
        let [x, z] = part.corner;
        let entry = json!({
            "path": path_text(&part.path), "col": part.column, "row": part.row,
            "size": part.size, "corner": {"x": x, "z": z},
        });
        outcome = outcome.list("parts", [entry]);
        if parts.len() > 1 && number < PARTS_SHOWN {
            outcome = outcome.summary(format_args!("  {} at x {x}, z {z}", part.path.display()));
        }
    }
    match parts.len() {
        1 => outcome,
        ..=PARTS_SHOWN => outcome.summary("Give every part the same y"),
        _ => outcome.summary("  and so on; --json lists all\nGive every part the same y"),
    }
}
