//! Jobs that go on while the page does other things, or is reloaded.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::problem::{Answer, Problem};
use super::work::Watch;

const MAX_RUNNING: usize = 4;

#[derive(Default)]
pub struct Tasks {
    by_id: Mutex<BTreeMap<u32, Arc<Task>>>,
    last_id: AtomicU32,
}

pub struct Task {
    id: u32,
    /// What the page wants back with it.
    label: Value,
    /// Holds its files, and goes with it.
    folder: TempDir,
    pub watch: Watch,
    /// What `--json` would print.
    pub result: OnceLock<Answer<Value>>,
}

impl Tasks {
    pub fn add(&self, label: Value, folder: TempDir) -> Answer<Arc<Task>> {
        let mut tasks = self.by_id.lock();
        if tasks.values().filter(|task| task.result.get().is_none()).count() >= MAX_RUNNING {
            let cause = format!("{MAX_RUNNING} jobs are running; wait for one, or cancel it");
            return Err(Problem::new(cause));
        }
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let task =
            Arc::new(Task { id, label, folder, watch: Watch::new(), result: OnceLock::new() });
        tasks.insert(id, task.clone());
        Ok(task)
    }

    pub fn get(&self, id: u32) -> Answer<Arc<Task>> {
        self.by_id.lock().get(&id).cloned().ok_or_else(|| Problem::new("that job was dismissed"))
    }

    pub fn remove(&self, id: u32) {
        if let Some(task) = self.by_id.lock().remove(&id) {
            task.watch.cx.cancel();
        }
    }

    pub fn describe(&self) -> Value {
        self.by_id.lock().values().map(|task| task.describe()).collect()
    }
}

impl Task {
    pub fn describe(&self) -> Value {
        let result = self.result.get();
        json!({
            "id": self.id,
            "label": self.label,
            "report": self.watch.report(),
            "result": result.and_then(|result| result.as_ref().ok()),
            "problem": result.and_then(|result| result.as_ref().err()),
        })
    }

    /// One of the files that it wrote.
    pub fn file(&self, name: &str) -> Answer<PathBuf> {
        let mut paths = std::fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let found = paths.find(|path| path.file_name() == Some(name.as_ref()));
        found.ok_or_else(|| Problem::new(format_args!("the job wrote no {name}")))
    }
}
