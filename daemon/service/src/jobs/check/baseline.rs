//! The builds that a check compares the code with: for each test task, the last one that ran all its tests.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use aprd_api::TestTask;
use aprd_engine::BuildDescription;
use aprd_host::lock;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::builds;
use crate::builds::{SeenRun, other_inputs};
use crate::service::Service;

#[derive(Default)]
pub struct Baseline {
    /// The build's folder.
    directory: PathBuf,
    tasks: BTreeMap<String, BuiltTask>,
    /// The other inputs under which these are known to be all of the build's unit-test tasks.
    complete_for: Option<String>,
}

struct BuiltTask {
    description: Arc<BuildDescription>,
    other_inputs: String,
}

impl Baseline {
    /// Takes in the runs that were seen, unless their classes have been rewritten since.
    pub fn catch_up(&mut self, service: &Service, root: &Path, directory: &Path) -> Result<()> {
        if self.directory != directory {
            *self = Self { directory: directory.to_owned(), ..Self::default() };
        }
        let runs = lock(&service.seen_runs).take(directory);
        // No ref holds a snapshot, so git may have collected it.
        for seen in runs.into_iter().filter(|seen| aprd_git::resolve(root, &seen.snapshot.commit).is_ok()) {
            if let Some((checkout, outputs)) = &seen.kept {
                self.adopt(&seen, root, checkout, Arc::clone(outputs))?;
                continue;
            }
            let entries = BuildDescription::own_entries(&seen.run, root);
            let is_intact = || {
                let mut needed = seen.run.tasks.iter().flat_map(|task| &task.test_class_dirs);
                needed.any(|folder| folder.is_dir())
                    && !entries.iter().any(|entry| changed_since(entry, seen.run.finished_at_ms))
            };
            if is_intact() {
                let outputs = BuildDescription::keep_outputs(&service.folders, root, &seen.run, root);
                // A build may have started while they were copied.
                if is_intact() {
                    self.adopt(&seen, root, root, outputs?)?;
                }
            }
        }
        Ok(())
    }

    pub fn adopt(
        &mut self,
        seen: &SeenRun,
        root: &Path,
        checkout: &Path,
        outputs: Arc<TempDir>,
    ) -> Result<()> {
        let SeenRun { run, snapshot, left_out, is_complete, .. } = seen;
        let other_inputs = other_inputs(root, &snapshot.commit, left_out)?;
        let is_described = |task: &TestTask| !task.class_path.is_empty() && builds::is_unfiltered(run, task);
        // A task that came from the build cache has no class path.
        if *is_complete && run.tasks.iter().all(|task| is_described(task) || task.results.is_empty()) {
            self.tasks.clear();
            self.complete_for = Some(other_inputs.clone());
        }
        for (task, described) in run.tasks.iter().enumerate().filter(|(_, task)| is_described(task)) {
            let description = BuildDescription {
                project: root.to_owned(),
                snapshot: snapshot.clone(),
                run: Arc::clone(run),
                task,
                checkout: checkout.to_owned(),
                outputs: Some(Arc::clone(&outputs)),
            };
            let built = BuiltTask { description: Arc::new(description), other_inputs: other_inputs.clone() };
            self.tasks.insert(described.name.clone(), built);
        }
        Ok(())
    }

    /// Every task's last build, or else a sentence on why the code cannot be compared with them.
    pub fn descriptions(
        &self,
        other_inputs: &str,
        copied: &[String],
    ) -> Result<Vec<Arc<BuildDescription>>, &'static str> {
        if self.tasks.is_empty() || self.complete_for.is_none() {
            return Err("aprd has not seen a build of all the tests yet.");
        }
        let is_current = |task: &BuiltTask| {
            let BuildDescription { project, run, snapshot, .. } = &*task.description;
            task.other_inputs == other_inputs
                && !copied.iter().any(|path| changed_since(&project.join(path), run.started_at_ms))
                && aprd_git::resolve(project, &snapshot.commit).is_ok()
        };
        if self.complete_for.as_deref() != Some(other_inputs) || !self.tasks.values().all(is_current) {
            return Err("A build script, a resource or another file that is not Java has changed.");
        }
        Ok(self.tasks.values().map(|task| Arc::clone(&task.description)).collect())
    }
}

/// Whether anything at or below `path` was written, added or removed after this time.
fn changed_since(path: &Path, time_ms: u64) -> bool {
    // The time of the last change of state, since tools set the time of modification at will.
    let is_newer =
        |about: fs::Metadata| about.ctime() * 1000 + about.ctime_nsec() / 1_000_000 > time_ms as i64;
    if !path.exists() {
        return path.ancestors().find_map(|folder| folder.metadata().ok()).is_some_and(is_newer);
    }
    WalkDir::new(path)
        .follow_links(true)
        .into_iter()
        .any(|entry| entry.and_then(|entry| entry.metadata()).map_or(true, is_newer))
}
