//! Forge's and NeoForge's OBJ models, which become model files that list triangles.

use serde_json::{Value as Json, json};
use tobj::{LoadError, LoadOptions};

use crate::block::namespaced;
use crate::pack::model::{MAX_TRIANGLES, forge_loader};

/// Adds the mesh that a model names, if it names one. `read` is given a path in the pack.
pub(super) fn include_mesh(
    model: &mut Json,
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> Result<(), String> {
    let Some(id) =
        model["model"].as_str().filter(|_| forge_loader(&model["loader"]) == Some("obj"))
    else {
        return Ok(());
    };
    let path_of = |id: &str| format!("assets/{}", namespaced(id).replacen(':', "/", 1));
    let option = |new: &str, old: &str| model.get(new).unwrap_or(&model[old]);
    let path = path_of(id);
    let text = |path: &str| Some(String::from_utf8_lossy(&read(path)?).into_owned());
    let obj = text(&path).ok_or_else(|| format!("its pack has no {path}"))?;
    let options = LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        single_index: true,
    };
    let loaded = tobj::load_obj_buf(&mut obj.as_bytes(), &options, |name| {
        let name = name.to_string_lossy();
        let path = match option("mtl_override", "materialLibraryOverride").as_str() {
            Some(id) => path_of(id),
            None if name.contains(':') => path_of(&name),
            None => format!("{}/{name}", path.rsplit_once('/').unwrap_or_default().0),
        };
        tobj::load_mtl_buf(&mut text(&path).ok_or(LoadError::OpenFileFailed)?.as_bytes())
    });
    let (parts, materials) = loaded.map_err(|cause| format!("{path}: {cause}"))?;
    let materials = materials.map_err(|cause| format!("the materials of {path}: {cause}"))?;
    if parts.iter().map(|part| part.mesh.indices.len()).sum::<usize>() > 3 * MAX_TRIANGLES {
        return Err(format!("{path} has over {MAX_TRIANGLES} triangles"));
    }

    let is_flipped = *option("flip_v", "flip-v") == true;
    let mut triangles = Vec::new();
    for tobj::Model { mesh, name } in &parts {
        // The game leaves out a part without a material.
        let Some(material) = mesh.material_id.filter(|_| model["visibility"][name] != false) else {
            continue;
        };
        let point = |index: u32| mesh.positions.as_chunks::<3>().0.get(index as usize);
        let uv = |index: u32| {
            let [u, v] = *mesh.texcoords.as_chunks().0.get(index as usize).unwrap_or(&[0.0; 2]);
            [u, if is_flipped { 1.0 - v } else { v }]
        };
        triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| {
            json!({"at": corners.map(point), "uv": corners.map(uv), "texture": format!("#obj{material}")})
        }));
    }
    let mut textures = model["textures"].as_object().cloned().unwrap_or_default();
    for (number, material) in materials.into_iter().enumerate() {
        textures.extend(material.diffuse_texture.map(|name| (format!("obj{number}"), name.into())));
    }
    model["textures"] = textures.into();
    model["blockcam:triangles"] = triangles.into();
    Ok(())
}
