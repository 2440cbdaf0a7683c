//! A private copy of one test task's code, with the JVMs that compile and run it. It outlives a repair.

mod compiled;
mod compiler;
mod coverage;
mod dependents;
mod description;
mod effects;
mod folder;
mod footprints;
mod incremental;
mod launch;
mod layout;
mod pool;
mod purpose;
mod schemata;
mod sources;
mod worker;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::Result;
use aprd_api::{Filters, Options};
use aprd_host::guard::Access;
use aprd_host::{Cancel, Folders, Jdk, fingerprint, join};
use walkdir::WalkDir;

use crate::context::Context;
use crate::jvm::{ClassIndex, ClassInfo, CompiledClasses, Launch, WorkerTools, compiler_class_path};
use crate::patch::Patch;
use compiler::ServerSlot;
use folder::WorkspaceFolder;
use incremental::Incremental;
use layout::Layout;
use worker::SandboxContents;

pub(crate) use compiled::{Compiled, CompiledPatch, Diagnostic};
pub(crate) use compiler::{Compiler, MAX_VARIANTS, Rejection};
pub(crate) use coverage::{CoverageCache, KnownCoverage};
pub use description::BuildDescription;
pub use folder::remove_workspaces;
pub(crate) use footprints::{Footprint, Footprints};
pub(crate) use incremental::Recompiled;
pub(crate) use pool::WorkerPool;
pub(crate) use purpose::Purpose;
pub(crate) use schemata::{GeneratedSource, Variant, build_schemata};
pub(crate) use sources::Sources;
pub(crate) use worker::Worker;

const MAX_DEFAULT_WORKERS: usize = 4;
/// How many test tasks keep their JVMs between checks. A repair needs the memory for itself.
const WARM_FOR_CHECKS: usize = 3;

pub(crate) struct Workspace {
    pub description: Arc<BuildDescription>,
    pub index: Arc<ClassIndex>,
    pub sources: Sources,
    pub compiler: Compiler,
    pub workers: WorkerPool,
    pub coverage: CoverageCache,
    pub footprints: Footprints,
    /// Changes with the JDK, a library, or what the test JVM is started with.
    pub setting: String,
    /// What else its workers were set up by.
    worker_options: (Option<usize>, Vec<Access>),
    /// Changes when the JVMs can no longer be used.
    jvm_key: String,
    /// Last, so that it outlives the JVMs.
    folder: WorkspaceFolder,
}

/// The workspaces of one project, the most recently used last.
#[derive(Default)]
pub(crate) struct Workspaces(Vec<Workspace>);

impl Workspaces {
    /// The task's workspace, brought up to the description. Whatever is still of use stays warm.
    pub fn open(
        &mut self,
        folders: &Folders,
        description: &Arc<BuildDescription>,
        options: &Options,
        purpose: Purpose,
        context: Context<'_>,
    ) -> Result<&Workspace> {
        self.0.retain(|workspace| workspace.description.project == description.project);
        let position =
            self.0.iter().position(|workspace| workspace.description.task().name == description.task().name);
        let earlier = position.map(|position| self.0.remove(position));
        let others_kept = if purpose == Purpose::Check { WARM_FOR_CHECKS - 1 } else { 0 };
        for workspace in self.0.iter().rev().skip(others_kept) {
            workspace.compiler.stop();
            workspace.workers.update_all(Worker::stop);
        }

        let worker_options = (options.workers, Access::all(&options.allow, options.host_network)?);
        let mut workspace = match earlier {
            Some(same)
                if Arc::ptr_eq(&same.description, description) && same.worker_options == worker_options =>
            {
                same
            }
            earlier => Workspace::new(folders, description, options, purpose, context, earlier)?,
        };
        workspace.set_cancel(context.cancel);
        self.0.push(workspace);
        Ok(&self.0[self.0.len() - 1])
    }

    pub fn latest(&mut self, cancel: &Cancel) -> Option<&Workspace> {
        let workspace = self.0.last_mut()?;
        workspace.set_cancel(cancel);
        Some(workspace)
    }
}

impl Workspace {
    fn new(
        folders: &Folders,
        description: &Arc<BuildDescription>,
        options: &Options,
        purpose: Purpose,
        context: Context<'_>,
        earlier: Option<Self>,
    ) -> Result<Self> {
        let (task, project) = (description.task(), &description.project);
        let task_name = fingerprint([&task.name]);
        let (folder, mut warm) = match earlier {
            Some(Self { folder, jvm_key, compiler, workers, .. }) => {
                (folder, Some((jvm_key, compiler.into_server(), workers)))
            }
            None => (WorkspaceFolder(folder::of_project(folders, project, purpose).join(&task_name)), None),
        };
        let mut layout = Layout::new(description, folder.0.clone())?;
        let (test_jdk, compiler_jdk) = (jdk_at(&task.java_home)?, jdk_at(compiler_home(description))?);
        let libraries = format!("{} {}", compiler_jdk.home.display(), layout.libraries_digest());
        let jvm_key = format!("{libraries} {}", layout.jars_digest());
        warm.take_if(|(key, ..)| *key != jvm_key);
        let (running, mut workers) = warm.map(|(_, server, workers)| (server, workers)).unwrap_or_default();
        folder::remove(&layout.patched_classes());

        // The compiler's JVM starts while the workers' classes are found.
        let (server, tools) = thread::scope(|scope| {
            let tools =
                scope.spawn(|| WorkerTools::build(folders, context.artifacts, &test_jdk, &layout.libraries));
            let server =
                compiler_class_path(folders, context.artifacts, &compiler_jdk).and_then(|class_path| {
                    let server =
                        ServerSlot { jdk: compiler_jdk.clone(), class_path, running: Mutex::new(running) };
                    server.ask(&layout.folder, |_| Ok(())).map(|()| server)
                });
            (server, join(tools))
        });
        let (server, tools) = (server?, tools?);
        layout.add_runtime(&tools.runtime);

        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = options.workers.unwrap_or(cores.min(MAX_DEFAULT_WORKERS)).max(1);
        let allowed = Access::all(&options.allow, options.host_network)?;
        let wanted: Vec<(Launch, SandboxContents)> = (0..=count)
            .map(|number| {
                (
                    launch::describe(&layout, &test_jdk, &tools, &allowed, number),
                    SandboxContents::of(&layout, number, context.local_files),
                )
            })
            .collect();
        let launch = &wanted[1].0;
        let setting = fingerprint([
            &libraries,
            &format!("{:?} {:?} {:?} {allowed:?}", launch.arguments, launch.filters, task.environment.0),
        ]);
        workers.assign(wanted);
        workers.start(purpose == Purpose::Repair)?;
        let index = Arc::new(
            server.ask(&layout.folder, |server| server.instrument(&layout.class_folders, context.cancel))?,
        );
        workers.update_all(|worker| worker.line_count = index.line_count);

        let (layout, kept) = (Arc::new(layout), folders.project(project));
        // The workers ignore the command line's filters, so a run of one class shares the others' coverage.
        let filters = Filters { command_line: Vec::new(), ..task.filters.clone() };
        let coverage_setting = format!("{libraries} {filters:?}");
        Ok(Self {
            description: Arc::clone(description),
            sources: Sources::new(Arc::clone(&layout), Arc::clone(&index), &options.never_patch)?,
            compiler: Compiler::new(layout, server, context.cancel.clone()),
            coverage: CoverageCache::open(
                kept.join("coverage").join(&task_name),
                coverage_setting,
                &index,
                context.redactor.clone(),
            ),
            footprints: Footprints::new(kept.join("footprints").join(&task_name)),
            index,
            workers,
            setting,
            worker_options: (options.workers, allowed),
            jvm_key,
            folder,
        })
    }

    /// Compiles a patch's own text, with all that depends on it.
    pub fn compile(&self, patch: &Patch, purpose: Purpose) -> Result<Result<Recompiled, Vec<Diagnostic>>> {
        self.compile_with(patch, purpose, &|_| true)
    }

    /// Of the files that depend on the patch, it compiles only those whose paths are wanted.
    pub fn compile_with(
        &self,
        patch: &Patch,
        purpose: Purpose,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Result<Recompiled, Vec<Diagnostic>>> {
        Incremental { compiler: &self.compiler, sources: &self.sources, index: &self.index, purpose }
            .compile(patch, is_wanted)
    }

    pub fn description(&self) -> &BuildDescription {
        &self.compiler.layout.description
    }

    /// Adds the rest of the project's classes and resources to a patch's, for tests that look into packages.
    pub fn complete(&self, classes: &mut CompiledClasses) -> Result<()> {
        let removed: HashSet<PathBuf> =
            classes.removed.iter().map(|name| format!("{}.class", name.replace('.', "/")).into()).collect();
        for folder in self.compiler.layout.own_class_path() {
            for entry in WalkDir::new(&folder) {
                let entry = entry?;
                let relative = entry.path().strip_prefix(&folder)?;
                let link = classes.folder.join(relative);
                if entry.file_type().is_dir() {
                    fs::create_dir_all(link)?;
                } else if !removed.contains(relative) && !link.exists() {
                    fs::hard_link(entry.path(), link)?;
                }
            }
        }
        classes.is_complete = true;
        Ok(())
    }

    /// Whether the build's class is in one of the folders that the task takes its tests from.
    pub fn is_own_test(&self, class: &ClassInfo) -> bool {
        self.compiler.layout.holds_own_test(&class.name)
    }

    /// Whether the user has allowed the workers nothing outside their scratch folders.
    pub fn is_sealed(&self) -> bool {
        self.worker_options.1.is_empty()
    }

    /// Sentences on the files in which no patch could be tried.
    pub fn refusals(&self) -> Vec<String> {
        [self.sources.take_refusals(), self.compiler.refusals()].concat()
    }

    fn set_cancel(&mut self, cancel: &Cancel) {
        self.compiler.set_cancel(cancel.clone());
        self.workers.update_all(|worker| worker.cancel = cancel.clone());
    }
}

/// A module that has only tests names no compiler.
fn compiler_home(description: &BuildDescription) -> &Path {
    let task = description.task();
    let compiled = description.run.modules.iter().filter(|module| module.compiler.java_home.is_dir());
    let nearest = compiled.min_by_key(|module| module.name != task.module);
    nearest.map_or(&task.java_home, |module| &module.compiler.java_home)
}

fn jdk_at(home: &Path) -> Result<Jdk> {
    if home.as_os_str().is_empty() { Jdk::find() } else { Jdk::at(home) }
}
