//! A private copy of the project, with the JVMs that compile and run it.

mod compile;
mod crew;
mod effects;
mod folder;
mod launch;
mod layout;
mod revised;
mod seat;
mod variants;

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::Result;
use aprd_api::{Options, Repair};
use aprd_host::guard::{Access, Attempt};
use aprd_host::{Cancel, Folders, Jdk, Redactor};
use aprd_syntax::SourceFile;
use wildmatch::WildMatch;

use crate::coverage::Coverage;
use crate::jvm::{Analyst, ClassIndex, Typing, Vocabulary, WorkerTools};
use crate::progress::Progress;
use crate::{Context, Request};
use effects::Effects;
use folder::LabFolder;
use layout::Layout;

pub(crate) use compile::{Compiled, MAX_VARIANTS, Program, Selected};
pub(crate) use crew::Crew;
pub use folder::remove_labs;
pub(crate) use seat::{Seat, Trial};
pub(crate) use variants::{Draft, Variant, weave};

const MAX_DEFAULT_WORKERS: usize = 4;
const IDLE_TEST_LIMIT: Duration = Duration::from_secs(10);
const FAR_FUTURE: Duration = Duration::from_secs(365 * 24 * 3600);

/// What stays warm between repairs of one project.
#[derive(Default)]
pub(crate) struct Jvms {
    /// Changes with the project, the JDK or a library.
    key: String,
    analyst: Option<Analyst>,
    seats: Vec<Seat>,
    needs_room: Arc<AtomicBool>,
    programs: u64,
    /// The test classes that the last repair left unmeasured.
    leftover: Option<Leftover>,
    /// Last, so that it outlives the JVMs.
    folder: Option<LabFolder>,
}

struct Leftover {
    coverage: Arc<Coverage>,
    classes: Vec<String>,
}

impl Jvms {
    pub fn measure_rest(&mut self, cancel: &Cancel) -> Result<()> {
        let (Some(leftover), Some(seat)) = (self.leftover.take(), self.seats.last_mut()) else {
            return Ok(());
        };
        seat.set_cancel(cancel.clone());
        for class in &leftover.classes {
            let known = leftover.coverage.known(class);
            leftover.coverage.refresh(&known, IDLE_TEST_LIMIT, FAR_FUTURE, seat)?;
        }
        tracing::info!(classes = leftover.classes.len(), "measured the remaining tests");
        Ok(())
    }
}

pub(crate) struct Lab<'a> {
    pub index: ClassIndex,
    pub coverage: Arc<Coverage>,
    pub options: &'a Options,
    pub progress: &'a Progress<'a>,
    pub cancel: &'a Cancel,
    pub redactor: &'a Redactor,
    /// No new work is handed out after this.
    pub deadline: Instant,
    analyst: &'a mut Analyst,
    seats: &'a mut [Seat],
    programs: &'a mut u64,
    leftover: &'a mut Option<Leftover>,
    effects: Arc<Effects>,
    layout: Layout,
    project: PathBuf,
    commit: String,
    files: HashMap<String, Option<Arc<SourceFile>>>,
    unpatched_compiles: HashMap<String, bool>,
}

impl<'a> Lab<'a> {
    pub fn open(
        jvms: &'a mut Jvms,
        folders: &Folders,
        request: &'a Request,
        context: &Context<'a>,
        progress: &'a Progress<'a>,
    ) -> Result<Self> {
        let (project, commit) =
            progress.read(|repair: &Repair| (repair.project.clone(), repair.snapshot.commit.clone()));
        let task = &request.run.tasks[request.task];
        let folder = LabFolder::path_for(folders, &project);
        if jvms.folder.as_ref().is_none_or(|known| known.0 != folder) {
            *jvms = Jvms { folder: Some(LabFolder(folder.clone())), ..Jvms::default() };
        }
        let layout = Layout::new(request, folder)?;
        let test_jdk = jdk_at(&task.java_home)?;
        // A module that has only tests names no compiler.
        let compiled = request.run.modules.iter().filter(|module| module.compiler.java_home.is_dir());
        let nearest = compiled.min_by_key(|module| module.name != task.module);
        let compiler_jdk = jdk_at(nearest.map_or(&task.java_home, |module| &module.compiler.java_home))?;

        let key = format!("{} {}", compiler_jdk.home.display(), layout.fingerprint());
        if jvms.key != key {
            *jvms = Jvms { key, folder: jvms.folder.take(), ..Jvms::default() };
        }
        jvms.leftover = None;
        let _ = fs::remove_dir_all(layout.programs());
        let (analyst, tools) = thread::scope(|scope| {
            let tools =
                scope.spawn(|| WorkerTools::build(folders, context.artifacts, &test_jdk, &layout.libraries));
            let warm = jvms.analyst.take();
            let analyst = warm.map_or_else(
                || Analyst::start(folders, context.artifacts, &compiler_jdk, &layout.folder),
                Ok,
            );
            (analyst, tools.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (analyst, tools) = (jvms.analyst.insert(analyst?), tools?);

        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = request.options.workers.unwrap_or(cores.min(MAX_DEFAULT_WORKERS)).max(1);
        let allowed = Access::all(&request.options.allow, request.options.host_network)?;
        let effects = Arc::<Effects>::default();
        let mut warm = std::mem::take(&mut jvms.seats).into_iter();
        for number in 0..=workers {
            let launch = launch::describe(request, &layout, &test_jdk, &tools, &allowed, number);
            let kept = warm.next().filter(|seat| seat.launch == launch);
            let mut seat = kept.unwrap_or_else(|| Seat::new(launch, Arc::clone(&jvms.needs_room)));
            seat.assign(
                layout.furnishing(number, &project, &commit, context.local_files),
                Arc::clone(&effects),
                context.cancel.clone(),
            )?;
            jvms.seats.push(seat);
        }
        let index = analyst.mirror(&layout.mirrored, context.cancel)?;
        jvms.seats.iter_mut().for_each(|seat| seat.slots = index.slots);
        let setting = format!("{} {:?}", jvms.key, task.filters);
        let folder = folders.project(&project).join("coverage").join(aprd_host::fingerprint([&task.name]));
        Ok(Self {
            coverage: Arc::new(Coverage::open(folder, setting, &index, context.redactor.clone())),
            leftover: &mut jvms.leftover,
            index,
            options: &request.options,
            progress,
            cancel: context.cancel,
            redactor: context.redactor,
            effects,
            deadline: Instant::now() + FAR_FUTURE,
            analyst,
            seats: &mut jvms.seats,
            programs: &mut jvms.programs,
            layout: layout.with_runtime(&tools.runtime),
            project,
            commit,
            files: HashMap::new(),
            unpatched_compiles: HashMap::new(),
        })
    }

    /// Has `classes` measured if the daemon is idle after this repair.
    pub fn leave_for_later(&mut self, classes: Vec<String>) {
        *self.leftover = Some(Leftover { coverage: Arc::clone(&self.coverage), classes });
    }

    /// The new effects for which candidates were rejected although their tests passed.
    pub fn escapes(&self) -> Vec<Attempt> {
        self.effects.escapes()
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Runs `work` to its end even if the search is out of time.
    pub fn without_deadline<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within(FAR_FUTURE, work)
    }

    /// Runs `work` with a deadline of its own.
    pub fn within<T>(&mut self, allowance: Duration, work: impl FnOnce(&mut Self) -> T) -> T {
        let deadline = std::mem::replace(&mut self.deadline, Instant::now() + allowance);
        let result = work(self);
        self.deadline = deadline;
        result
    }

    /// The worker that runs under the debugger, or else a plain one. Being debugged makes every
    /// exception slow, so the first does nothing else.
    pub fn seat(&mut self, debugged: bool) -> &mut Seat {
        &mut self.seats[usize::from(!debugged)]
    }

    pub fn workers(&self) -> usize {
        self.seats.len() - 1
    }

    /// The production file for a source such as `org/example/Cart.java`, if a patch may edit it.
    pub fn editable_file(&mut self, source: &str) -> Result<Option<Arc<SourceFile>>> {
        if !self.files.contains_key(source) {
            let found = if source.ends_with(".java") { self.find_editable(source)? } else { None };
            self.files.insert(source.to_owned(), found);
        }
        Ok(self.files[source].clone())
    }

    /// Only the first file of that name counts, since the tests run no other.
    fn find_editable(&self, source: &str) -> Result<Option<Arc<SourceFile>>> {
        for (module, sources) in self.layout.modules.iter().enumerate() {
            for path in sources.roots.iter().map(|root| format!("{root}{source}")) {
                let file = self.read(path.clone(), module, sources.encoding.as_deref())?;
                if file.is_none() && !self.project.join(&path).is_file() {
                    continue;
                }
                if self.options.never_patch.iter().any(|glob| WildMatch::new(glob).matches(&path)) {
                    return Ok(None);
                }
                let why = aprd_git::why_unpatchable(&self.project, &self.commit, &path)?;
                let why =
                    why.or_else(|| self.is_left_out(&path).then(|| "git overlooks your edits to it".into()));
                let Some(why) = why else { return Ok(file) };
                self.progress.note(format!("No patch was tried in {path}: {why}."));
                return Ok(None);
            }
        }
        Ok(None)
    }

    fn is_left_out(&self, path: &str) -> bool {
        self.progress.read(|repair| repair.snapshot.left_out.iter().any(|other| other == path))
    }

    /// Like `editable_file`, by its path in the repository.
    pub fn editable_path(&mut self, path: &str) -> Result<Option<Arc<SourceFile>>> {
        let mut roots = self.layout.modules.iter().flat_map(|module| &module.roots);
        let Some(source) = roots.find_map(|root| path.strip_prefix(root.as_str())) else { return Ok(None) };
        Ok(self.editable_file(source)?.filter(|file| file.path == path))
    }

    /// The name by which the class index knows an editable file.
    pub fn source_name<'f>(&self, file: &'f SourceFile) -> Option<&'f str> {
        self.layout.modules[file.module].roots.iter().find_map(|root| file.path.strip_prefix(root.as_str()))
    }

    pub fn text_at(&self, commit: &str, file: &SourceFile) -> Result<Option<String>> {
        let encoding = self.layout.modules[file.module].encoding.as_deref();
        let bytes = aprd_git::read_file(&self.project, commit, &file.path)?;
        Ok(bytes.map(|bytes| SourceFile::new(String::new(), 0, &bytes, encoding).text))
    }

    pub fn is_test_path(&self, path: &str) -> bool {
        self.layout.test_roots.iter().any(|root| path.starts_with(root.as_str()))
            && path.to_lowercase().contains("test")
    }

    /// A test class's source, for reading only.
    pub fn test_file(&self, class: &str) -> Result<Option<Arc<SourceFile>>> {
        let Some(info) = self.index.classes.iter().find(|info| info.test && info.name == class) else {
            return Ok(None);
        };
        let mut found =
            self.layout.test_roots.iter().map(|root| self.read(format!("{root}{}", info.source), 0, None));
        found.find_map(Result::transpose).transpose()
    }

    /// What is in scope at the statement or expression that starts at `offset`.
    pub fn scope_at(&mut self, file: &SourceFile, offset: usize) -> Result<Option<Vocabulary>> {
        self.analyst.scope(
            &self.layout.modules[file.module].compiler,
            &file.path,
            &file.text,
            offset,
            self.cancel,
        )
    }

    pub fn typing_of(&mut self, file: &SourceFile, span: &Range<usize>) -> Result<Typing> {
        self.analyst.typing(
            &self.layout.modules[file.module].compiler,
            &file.path,
            &file.text,
            span,
            self.cancel,
        )
    }

    fn read(&self, path: String, module: usize, encoding: Option<&str>) -> Result<Option<Arc<SourceFile>>> {
        let bytes = aprd_git::read_file(&self.project, &self.commit, &path)?;
        Ok(bytes.map(|bytes| Arc::new(SourceFile::new(path, module, &bytes, encoding))))
    }
}

fn jdk_at(home: &std::path::Path) -> Result<Jdk> {
    if home.as_os_str().is_empty() { Jdk::find() } else { Jdk::at(home) }
}
