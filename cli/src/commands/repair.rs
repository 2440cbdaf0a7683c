//! `aprd repair` and `aprd locate`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use aprd_api::{Device, JobProgress, Options, Position, Repair, RepairRequest};
use aprd_client::{Availability, availability, lost};
use aprd_host::{Cancel, Folders, Jdk, UserError, error_of, own_environment};
use aprd_service::{Role, Server, Service, settings};

use crate::arguments::{Format, RunFlags, SearchFlags};
use crate::exit::Exit;
use crate::export::{self, Results};
use crate::progress::Reporter;
use crate::render::{self, Detail};
use crate::terminal::{self, Text};
use crate::{interrupt, logging};

const WAIT_INTERVAL: Duration = Duration::from_millis(200);

/// Cancels the repair, once there is one.
type Stopper = Arc<OnceLock<Box<dyn Fn() + Send + Sync>>>;

/// Runs repairs in the foreground, and winds them up on Ctrl-C.
pub struct Foreground {
    pub reporter: Reporter,
    pub interrupted: Cancel,
    stopper: Stopper,
}

pub fn repair(folders: &Folders, run: RunFlags, search: SearchFlags, locate_only: bool) -> Result<Exit> {
    let (out, format, guesses) = (search.out.clone(), run.format, search.guesses);
    export::into_folder(out.as_deref(), || {
        let request = request(folders, run, search, locate_only)?;
        conclude(Foreground::start()?.repair(folders, request)?, locate_only, guesses, out.as_deref(), format)
    })
}

pub fn request(
    folders: &Folders,
    run: RunFlags,
    search: SearchFlags,
    locate_only: bool,
) -> Result<RepairRequest> {
    let (root, project) = run.place.project()?;
    let defaults = run.place.options(folders)?;
    let options = Options {
        budget_seconds: search.budget.unwrap_or(defaults.budget_seconds),
        tests: run.tests,
        test_timeout_seconds: run.test_timeout.unwrap_or(defaults.test_timeout_seconds),
        since: run.since,
        at: search.at.map(|at| in_repository(at, &root, &project.directory)).transpose()?,
        only: if search.only.is_empty() { defaults.only.clone() } else { search.only },
        patches: search.patches.unwrap_or(defaults.patches),
        min_probability: search.min_probability.unwrap_or(defaults.min_probability),
        confirm: search.confirm.unwrap_or(defaults.confirm),
        first: search.first || defaults.first,
        ranker: search.ranker.unwrap_or(defaults.ranker),
        device: search.device.unwrap_or(defaults.device),
        without: search.without,
        verdicts: search.verdicts.map(|path| new_file(&path, "--verdicts")).transpose()?,
        candidates: search.candidates.map(|path| new_file(&path, "--candidates")).transpose()?,
        prompts: search.prompts.map(|path| new_file(&path, "--prompts")).transpose()?,
        shard: search.shard,
        locate_only,
        ..defaults
    };
    settings::check(&options)?;
    Jdk::find()?;
    if options.device == Device::Cuda && !locate_only {
        aprd_models::expected_device(options.device)?;
    }
    Ok(RepairRequest {
        invocation: project.invocation(own_environment())?,
        fresh: run.fresh
            || options.verdicts.is_some()
            || options.candidates.is_some()
            || options.prompts.is_some(),
        options,
        limit_tests: run.test_timeout.is_some(),
    })
}

/// Prints the repairs, the most successful first, and writes them to `out`.
pub fn conclude(
    mut repairs: Vec<Repair>,
    locate_only: bool,
    guesses: bool,
    out: Option<&Path>,
    format: Format,
) -> Result<Exit> {
    repairs.sort_by_key(|repair| Exit::after(repair, locate_only));
    let mut repairs = repairs.into_iter();
    let results = Results {
        first: repairs.next().context("the request ended without a repair")?,
        related: repairs.collect(),
    };
    let first = &results.first;
    out.map_or(Ok(()), |folder| results.write(folder))?;
    if format.json {
        terminal::print_json(&results);
        // Notes say why there is nothing better, and standard output is not for people here.
        first.notes.iter().filter(|_| first.patches.is_empty()).for_each(terminal::remark);
    } else {
        for repair in results.all() {
            let mut text = Text::new();
            render::repair(text.gap(), repair, if locate_only { Detail::Locations } else { Detail::Best });
            if guesses {
                render::guesses(&mut text, repair);
            }
            text.print();
        }
    }
    Ok(Exit::after(first, locate_only))
}

impl Foreground {
    pub fn start() -> Result<Self> {
        let stopper = Stopper::default();
        let shared = stopper.clone();
        let interrupted = interrupt::on_interrupt(move || shared.wait()())?;
        Ok(Self { reporter: Reporter::start(), interrupted, stopper })
    }

    pub fn repair(self, folders: &Folders, request: RepairRequest) -> Result<Vec<Repair>> {
        let mut has_waited = false;
        let result = loop {
            self.interrupted.check()?;
            match availability(folders)? {
                Availability::Free(lock) => {
                    logging::to_file(folders);
                    break self.repair_here(folders, Service::open(folders, lock, Role::Command)?, request);
                }
                Availability::Served(client) if client.is_resident => {
                    let progress = client.repair(&request)?;
                    break self
                        .follow(progress, move |id| drop(client.command(&format!("repairs/{id}/cancel"))));
                }
                Availability::Served(client) if !has_waited => {
                    self.reporter
                        .remark(format!("Waiting for another `aprd repair` (pid {}).", client.address.pid));
                    has_waited = true;
                }
                Availability::Served(_) => thread::sleep(WAIT_INTERVAL),
            }
        };
        if self.interrupted.is_cancelled() {
            self.reporter.remark("Interrupted. The repair has stopped.".into());
        }
        self.interrupted.check()?;
        result
    }

    fn repair_here(
        &self,
        folders: &Folders,
        service: Arc<Service>,
        request: RepairRequest,
    ) -> Result<Vec<Repair>> {
        if let Some(notice) = service.corruption_notice() {
            self.reporter.remark(notice);
        }
        let host = Server::start(service.clone())?;
        let weak = Arc::downgrade(&service);
        let result = aprd_service::request_repair(&service, request).and_then(|mut ticket| {
            let cancel = move |id: &str| drop(weak.upgrade().map(|service| service.cancel(id)));
            self.follow(std::iter::from_fn(|| ticket.wait().map(Ok)), cancel)
        });
        if host.stop()? {
            aprd_client::spawn_daemon(folders)?;
        }
        result
    }

    fn follow(
        &self,
        progress: impl Iterator<Item = Result<JobProgress>>,
        cancel: impl Fn(&str) + Clone + Send + Sync + 'static,
    ) -> Result<Vec<Repair>> {
        for step in progress {
            match step? {
                JobProgress::Queued { repair, behind } => {
                    let cancel = cancel.clone();
                    self.stopper.get_or_init(|| Box::new(move || cancel(&repair)));
                    if let Some(other) = behind {
                        self.reporter.remark(format!("Waiting for {other} to end."));
                    }
                }
                JobProgress::Update(update) => self.reporter.event(update.event),
                JobProgress::Finished(repairs) => return Ok(repairs),
                JobProgress::Remark(_) | JobProgress::Checked(_) => {}
                JobProgress::Error(report) => return Err(error_of(report)),
            }
        }
        Err(lost("it ended in the middle of the repair").into())
    }
}

/// Made here, so that a bad path shows before the build, and an existing file is never overwritten.
fn new_file(path: &Path, flag: &str) -> Result<PathBuf> {
    std::fs::File::create_new(path).map_err(|error| {
        let remedy = format!("Give {flag} a file that does not exist yet, in a folder that does.");
        UserError::usage(format!("Cannot create {}: {error}.", path.display()), remedy)
    })?;
    Ok(path.canonicalize()?)
}

/// Takes the file as relative to the current folder, the repository or the build.
fn in_repository(at: Position, root: &Path, build: &Path) -> Result<Position> {
    let candidates = [Path::new("."), root, build].map(|base| base.join(&at.file).canonicalize().ok());
    let file = candidates.into_iter().flatten().find(|file| file.is_file() && file.starts_with(root));
    let remedy = "Give --at a source file of this repository and a line in it.";
    let file = file
        .ok_or_else(|| UserError::usage(format!("There is no {} in {}.", at.file, root.display()), remedy))?;
    let lines = String::from_utf8_lossy(&std::fs::read(&file)?).lines().count();
    if at.line as usize > lines {
        return Err(UserError::usage(format!("{} has only {lines} lines.", at.file), remedy).into());
    }
    Ok(Position { file: file.strip_prefix(root)?.to_string_lossy().into_owned(), line: at.line })
}
