//! Describes a planned build.

use blockcam::BuildOutput;
use blockcam::unstable::counted;
use serde_json::json;

use crate::outcome::Outcome;
use crate::text::{material_json, path_text};

/// The most parts that are listed for people; `--json` lists all.
const PARTS_SHOWN: usize = 24;
const RAW_MATERIALS_SHOWN: usize = 4;

pub fn describe(outcome: Outcome, output: &BuildOutput) -> Outcome {
    let blocks: u64 = output.materials.iter().map(|material| material.count).sum();
    let [width, height, length] = output.size;
    let [x, z] = output.corner;
    let schematics = match output.parts.as_slice() {
        [] => None,
        [only] => Some(path_text(&only.path)),
        parts => Some(counted(parts.len(), "part")),
    };
    let written: Vec<_> =
        schematics.into_iter().chain(output.extras.iter().map(|path| path_text(path))).collect();
    let files = output.parts.iter().map(|part| &part.path).chain(&output.extras);
    let fire = if output.flammable > 0 { " and no fire can reach it" } else { "" };
    let raw = output.raw_materials.iter().map(|raw| json!({"item": raw.item, "count": raw.count}));
    let outcome = outcome
        .summary(format_args!("Wrote {}", written.join(", ")))
        .summary(format_args!(
            "The build is {width} x {height} x {length} (x, y, z): {blocks} blocks of {}, for {}",
            counted(output.materials.len(), "kind"),
            output.version
        ))
        .summary(format_args!("In raw materials: {}", raw_materials(output)))
        .summary(format_args!(
            "Put its north-west corner at x {x}, z {z}, or any multiple of 128 from there, under \
             open sky, where no snow falls{fire}"
        ))
        .key("size", output.size)
        .key("blocks", blocks)
        .key("corner", json!({"x": x, "z": z}))
        .key("version", output.version.to_string())
        .list("files", files.map(|path| path_text(path)))
        .key("flammable", output.flammable)
        .list("materials", output.materials.iter().map(material_json))
        .list("most_in_one_map", output.most_in_one_map.iter().map(material_json))
        .list("raw_materials", raw)
        .list("to_gather", output.to_gather.iter().map(material_json));
    with_parts(outcome, output)
}

/// The largest totals, with all dyes as one.
fn raw_materials(output: &BuildOutput) -> String {
    let (dyes, others): (Vec<_>, Vec<_>) =
        output.raw_materials.iter().partition(|raw| raw.item.ends_with("_dye"));
    let mut shown: Vec<_> = (others.iter().take(RAW_MATERIALS_SHOWN))
        .map(|raw| format!("{} {}", raw.count, raw.item.trim_start_matches("minecraft:")))
        .collect();
    if !dyes.is_empty() {
        let total: u64 = dyes.iter().map(|dye| dye.count).sum();
        shown.push(format!("{total} dye in {}", counted(dyes.len(), "colour")));
    }
    match others.len().saturating_sub(RAW_MATERIALS_SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more, which --guide and --json list", shown.join(", ")),
    }
}

fn with_parts(mut outcome: Outcome, BuildOutput { parts, .. }: &BuildOutput) -> Outcome {
    let entries = parts.iter().map(|part| {
        let [x, z] = part.corner;
        json!({
            "path": path_text(&part.path), "col": part.column, "row": part.row,
            "size": part.size, "corner": {"x": x, "z": z},
        })
    });
    outcome = outcome.list("parts", entries);
    if parts.len() < 2 {
        return outcome;
    }
    for part in parts.iter().take(PARTS_SHOWN) {
        let [x, z] = part.corner;
        outcome = outcome.summary(format_args!("  {} at x {x}, z {z}", part.path.display()));
    }
    match parts.len() {
        ..=PARTS_SHOWN => outcome.summary("Give every part the same y"),
        _ => outcome.summary("  and so on; --json lists all\nGive every part the same y"),
    }
}
