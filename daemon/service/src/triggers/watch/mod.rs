//! Learns of test runs from the reports that they leave, for builds without the plugin.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use aprd_api::{Invocation, Options, Snapshot};
use aprd_build::{Project, report};
use aprd_host::{HomeLock, UserError, lock};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::batch::{Batch, Reports};
use super::intake::admit;
use super::notice::invocation_for;
use super::saves::check_after_save;
use crate::builds;
use crate::service::{Service, WatchSignal};
use crate::store::{ProjectRecord, pseudonyms};

/// Events come in bursts.
const BURST: Duration = Duration::from_millis(200);
/// Reports that stay the same for this long count as a run. A plugin has usually reported it by then.
const SETTLING: Duration = Duration::from_millis(1000);
/// Network file systems send no events.
const PATROL_INTERVAL: Duration = Duration::from_secs(60);

/// Each report file with its length and time.
type ReportListing = BTreeMap<PathBuf, (u64, SystemTime)>;

pub struct Watcher {
    notifier: RecommendedWatcher,
    signals: Receiver<WatchSignal>,
    builds: Vec<WatchedBuild>,
}

struct WatchedBuild {
    root: PathBuf,
    project: Project,
    git_dir: PathBuf,
    report_dirs: Vec<PathBuf>,
    watched_paths: BTreeSet<PathBuf>,
    /// The reports that have been dealt with, and those of the last look.
    taken: ReportListing,
    glimpsed: ReportListing,
    next_look: Option<Instant>,
    /// The source folders, if saves are checked.
    sources: Option<BTreeSet<PathBuf>>,
    next_check: Option<Instant>,
}

pub fn add_watch(service: &Service, invocation: Invocation, on_save: bool) -> Result<()> {
    let root = aprd_git::discover(&invocation.directory)?;
    let directory = Project::detect(&invocation.directory, &root)?.directory;
    let store = service.store();
    let mut project = store.project(&root)?;
    project.watched.insert(directory.clone());
    project.checked_on_save.remove(&directory);
    project.checked_on_save.extend(on_save.then(|| directory.clone()));
    store.put_project(&project)?;
    lock(&service.invocations).insert(directory, invocation);
    service.announce_change();
    Ok(())
}

pub fn remove_watch(service: &Service, root: &Path) -> Result<()> {
    let store = service.store();
    let mut project = store.project(root)?;
    if project.watched.is_empty() {
        let cause = format!("{} is not being watched.", root.display());
        return Err(UserError::usage(cause, "`aprd status` shows which projects are.").into());
    }
    lock(&service.invocations).retain(|directory, _| !project.watched.contains(directory));
    project.watched.clear();
    project.checked_on_save.clear();
    service.announce_change();
    store.put_project(&project)
}

impl Watcher {
    /// Takes the reports that exist now as a baseline.
    pub fn new(service: &Service) -> Result<Self> {
        let (sender, signals) = mpsc::channel();
        let events = sender.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let _ = events.send(WatchSignal::Changed(event.map(|event| event.paths).unwrap_or_default()));
        };
        // Without `CORE`, reading a report would be an event too.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut notifier = RecommendedWatcher::new(forward, config).map_err(|error| {
            UserError::setup(format!("Cannot watch files: {error}."), "Raise fs.inotify.max_user_instances.")
        })?;
        watch(&mut notifier, &HomeLock::path(&service.folders));
        let mut watcher = Self { notifier, signals, builds: Vec::new() };
        watcher.reload(service)?;
        *lock(&service.watcher) = Some(sender);
        Ok(watcher)
    }

    /// Returns when told to, or when `APRD_HOME` is deleted, after which nothing could find this daemon.
    pub fn run(mut self, service: &Service) {
        while HomeLock::path(&service.folders).exists() {
            let now = Instant::now();
            let wait = self
                .builds
                .iter()
                .map(|build| [build.next_look, build.next_check].into_iter().flatten().min())
                .map(|due| due.map_or(PATROL_INTERVAL, |due| due - now))
                .min();
            let done = match self.signals.recv_timeout(wait.unwrap_or(Duration::MAX)) {
                Ok(WatchSignal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(WatchSignal::Reload(_acknowledgement)) => self.reload(service),
                Ok(WatchSignal::Changed(paths)) => self.notice(service, &paths),
                Err(RecvTimeoutError::Timeout) if wait == Some(PATROL_INTERVAL) => {
                    let missed = self.builds.iter_mut().filter(|build| build.list() != build.taken);
                    for build in missed {
                        build.next_look = Some(now);
                    }
                    Ok(())
                }
                Err(RecvTimeoutError::Timeout) => Ok(()),
            };
            done.unwrap_or_else(|error| tracing::warn!("watching: {error:#}"));
            for build in &mut self.builds {
                if build.next_look.take_if(|due| *due <= Instant::now()).is_some() {
                    build.arm(&mut self.notifier);
                    build.look(service).unwrap_or_else(|error| tracing::warn!("reading a run: {error:#}"));
                }
                if build.next_check.take_if(|due| *due <= Instant::now()).is_some() {
                    build.check(service).unwrap_or_else(|error| tracing::warn!("checking a save: {error:#}"));
                }
            }
        }
    }

    fn notice(&mut self, service: &Service, paths: &[PathBuf]) -> Result<()> {
        let mut head_moved = false;
        for build in &mut self.builds {
            let concerns_reports = |path: &PathBuf| {
                build.report_dirs.iter().any(|folder| folder.starts_with(path) || path.starts_with(folder))
            };
            // A switch of branch can bring new modules, and so can a new folder at the top.
            let is_head = paths.contains(&build.git_dir.join("HEAD"));
            let is_module = |path: &PathBuf| path.parent() == Some(&build.project.directory) && path.is_dir();
            if is_head
                || paths.is_empty()
                || paths.iter().any(|path| concerns_reports(path) || is_module(path))
            {
                build.next_look.get_or_insert(Instant::now() + BURST);
            }
            let is_source = |path: &PathBuf| {
                path.extension().is_some_and(|ending| ending == "java")
                    && build.sources.iter().flatten().any(|folder| path.starts_with(folder))
            };
            if paths.iter().any(is_source) {
                build.next_check = Some(Instant::now() + BURST);
            }
            head_moved |= is_head;
        }
        if head_moved { service.supersede_outdated() } else { Ok(()) }
    }

    fn reload(&mut self, service: &Service) -> Result<()> {
        let projects = service.store().projects()?;
        let is_wanted = |build: &WatchedBuild| {
            projects.iter().any(|project| project.watched.contains(&build.project.directory))
        };
        for dropped in self.builds.extract_if(.., |build| !is_wanted(build)) {
            // A path that was deleted has lost its watch already.
            for path in dropped.watched_paths.iter().chain(dropped.sources.iter().flatten()) {
                drop(self.notifier.unwatch(path));
            }
        }
        for (root, directory) in projects
            .iter()
            .flat_map(|project| project.watched.iter().map(|directory| (&project.root, directory)))
        {
            if self.builds.iter().all(|build| build.project.directory != *directory) {
                match WatchedBuild::begin(service, root, directory, &mut self.notifier) {
                    Ok(build) => self.builds.push(build),
                    Err(error) => tracing::warn!("cannot watch {}: {error:#}", directory.display()),
                }
            }
        }
        for build in &mut self.builds {
            let own = projects.iter().find(|it| it.checked_on_save.contains(&build.project.directory));
            build.watch_sources(own, &mut self.notifier);
        }
        Ok(())
    }
}

impl WatchedBuild {
    /// `project` is `None` if its saves are not checked. The first check finds the folders, and warms the workers.
    fn watch_sources(&mut self, project: Option<&ProjectRecord>, notifier: &mut RecommendedWatcher) {
        let Some(project) = project else {
            self.sources.take().iter().flatten().for_each(|folder| drop(notifier.unwatch(folder)));
            self.next_check = None;
            return;
        };
        let mut has_more = self.sources.is_none();
        let known = self.sources.get_or_insert_default();
        // The usual folder serves until a build has compiled.
        let folders = project
            .source_roots
            .iter()
            .map(|it| self.root.join(it))
            .chain([self.project.directory.join("src")]);
        for folder in folders.filter(|folder| folder.is_dir()) {
            if !known.iter().any(|outer| folder.starts_with(outer)) {
                if let Err(error) = notifier.watch(&folder, RecursiveMode::Recursive) {
                    tracing::warn!(folder = %folder.display(), %error, "saves there go unnoticed");
                }
                has_more |= known.insert(folder);
            }
        }
        if has_more {
            self.next_check = Some(Instant::now());
        }
    }

    fn check(&mut self, service: &Service) -> Result<()> {
        if !check_after_save(service, invocation_for(service, &self.project)?)? {
            self.next_check = Some(Instant::now() + BURST);
        }
        Ok(())
    }

    fn begin(
        service: &Service,
        root: &Path,
        directory: &Path,
        notifier: &mut RecommendedWatcher,
    ) -> Result<Self> {
        let link = fs::read_to_string(root.join(".git")).unwrap_or_default();
        let mut build = Self {
            root: root.to_owned(),
            project: Project::detect(directory, root)?,
            git_dir: root.join(link.strip_prefix("gitdir:").map_or(".git", str::trim)),
            report_dirs: Vec::new(),
            watched_paths: BTreeSet::new(),
            taken: ReportListing::new(),
            glimpsed: ReportListing::new(),
            next_look: None,
            sources: None,
            next_check: None,
        };
        build.arm(notifier);
        let batches = build.take(build.list());
        let invocation = invocation_for(service, &build.project).unwrap_or_default();
        let redactor = builds::redactor(root, &invocation, &Snapshot::default(), &Options::default());
        let store = service.store();
        for mut batch in batches {
            redactor.results(&mut batch.results);
            let mut suite = store.suite(root, &batch.suite)?;
            pseudonyms::conceal(&mut batch.results, &suite, &redactor, root, &invocation.environment)?;
            suite.adopt_baseline(&batch.results);
            store.put_suite(root, &batch.suite, &suite)?;
        }
        Ok(build)
    }

    /// A watch ends when its folder is deleted, so every level down to the reports gets one, again and again.
    fn arm(&mut self, notifier: &mut RecommendedWatcher) {
        self.report_dirs = self.project.report_dirs();
        let levels = self.report_dirs.iter().flat_map(|folder| folder.ancestors());
        let levels = levels.filter(|level| level.starts_with(&self.project.directory));
        // Sorted, so parents come first and a folder made meanwhile is not missed.
        self.watched_paths = levels.chain([self.git_dir.as_path()]).map(Path::to_owned).collect();
        for path in self.watched_paths.iter().filter(|path| path.is_dir()) {
            watch(notifier, path);
        }
    }

    fn look(&mut self, service: &Service) -> Result<()> {
        let listing = self.list();
        if listing != self.glimpsed {
            self.glimpsed = listing;
            self.next_look = Some(Instant::now() + SETTLING);
            return Ok(());
        }
        // The tree may have been edited since a plugin reported these, so they must not count again.
        for (file, stamp) in &listing {
            let reported = file.parent().and_then(|folder| lock(&service.reported).get(folder).copied());
            if reported.is_some_and(|reported| stamp.1 <= reported) {
                self.taken.insert(file.clone(), *stamp);
            }
        }
        let batches = self.take(listing);
        if !batches.is_empty() {
            admit(service, &self.root, &invocation_for(service, &self.project)?, None, batches)?;
        }
        Ok(())
    }

    /// Reads the reports that are new. One that is half written will be new again when it is finished.
    fn take(&mut self, listing: ReportListing) -> Vec<Batch> {
        let mut gathered = Reports::default();
        for file in listing.keys().filter(|file| self.taken.get(*file) != listing.get(*file)) {
            let suite =
                file.parent().and_then(|folder| builds::suite_of(folder, &self.root)).unwrap_or_default();
            match report::read_files(std::slice::from_ref(file)) {
                Ok(results) => gathered.add(suite, results, vec![file.clone()]),
                Err(_) => tracing::debug!(file = %file.display(), "a report is not readable yet"),
            }
        }
        self.taken = listing;
        gathered.into_batches()
    }

    fn list(&self) -> ReportListing {
        let entries =
            self.report_dirs.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let reports = entries.filter(|entry| entry.path().extension().is_some_and(|ending| ending == "xml"));
        let stamp = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((entry.path(), (metadata.len(), metadata.modified().ok()?)))
        };
        reports.filter_map(stamp).collect()
    }
}

fn watch(notifier: &mut RecommendedWatcher, path: &Path) {
    if let Err(error) = notifier.watch(path, RecursiveMode::NonRecursive) {
        tracing::warn!(path = %path.display(), %error, "no events from here, so it is only scanned now and then");
    }
}

#[cfg(test)]
mod tests;
