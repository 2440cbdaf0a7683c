//! Runs a service: its threads and its HTTP server.
//!
//! sled admits one process. So an `aprd repair` that finds no daemon stands in for one: it answers other
//! commands and takes in runs, and when it ends it hands what they queued to a real daemon.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use aprd_api::{Invocation, VERSION};
use aprd_host::{Address, lock, write_private};
use serde::{Deserialize, Serialize};
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Notify;

use crate::http::{App, PageAccess};
use crate::queue::{Job, JobSpec, Lane};
use crate::recovery::remove_stale_worktrees;
use crate::service::{Role, Service, WatchSignal};
use crate::triggers::Watcher;
use crate::{http, jobs};

/// Syntax trees are walked by recursion.
const STACK_BYTES: usize = 64 << 20;
/// For the last answers to reach their clients.
const FAREWELL: Duration = Duration::from_millis(500);
const STOPPED: &str = "The daemon was stopped.";

pub struct Server {
    app: Arc<App>,
    runtime: Runtime,
    server: tokio::task::JoinHandle<std::io::Result<()>>,
    threads: Vec<JoinHandle<()>>,
}

/// On the disk, for this user only, from one process's end to the next one's start.
#[derive(Serialize, Deserialize)]
struct Handover {
    version: u32,
    specs: Vec<JobSpec>,
    invocations: Vec<Invocation>,
}

impl Server {
    pub fn start(service: Arc<Service>) -> Result<Self> {
        let (page, listener) = PageAccess::listen(&service.folders)?;
        listener.set_nonblocking(true)?;
        let address = Address::with_new_secret(page.port)?;
        // Idle work leaves no running record by which a killed daemon's worktree would be noticed.
        let projects = service.store().projects()?;
        for project in projects.iter().filter(|project| project.root.exists()) {
            remove_stale_worktrees(&service.folders, &project.root);
        }
        for project in &projects {
            jobs::remove_kept_build(&service.folders, &project.root);
        }
        aprd_engine::remove_workspaces(&service.folders);
        let took_over = take_over(&service)?;
        let watcher = (service.role == Role::Daemon).then(|| Watcher::new(&service)).transpose()?;
        let app = Arc::new(App {
            service,
            address,
            page,
            stop_requested: Notify::new(),
            daemon_wanted: AtomicBool::new(took_over),
            closing: tokio::sync::watch::Sender::new(false),
        });

        let mut threads = vec![spawn("jobs", &app, |app| jobs::run_jobs(&app.service, Lane::Repairs))?];
        if let Some(watcher) = watcher {
            threads.push(spawn("checks", &app, |app| jobs::run_jobs(&app.service, Lane::Checks))?);
            threads.push(spawn("switches", &app, |app| jobs::watch_for_switches(&app.service))?);
            threads.push(spawn("watcher", &app, |app| {
                watcher.run(&app.service);
                app.stop_requested.notify_one();
            })?);
        }
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let server = runtime.spawn(http::serve(listener, app.clone()));
        app.address.announce(&app.service.folders)?;
        Ok(Self { app, runtime, server, threads })
    }

    pub fn address(&self) -> &Address {
        &self.app.address
    }

    /// Blocks until `aprd stop`, or a signal.
    pub fn wait(&self) -> Result<()> {
        self.runtime.block_on(async {
            let (mut interrupt, mut terminate) =
                (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
            let mut hangup = signal(SignalKind::hangup())?;
            tokio::select! {
                () = self.app.stop_requested.notified() => {}
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                _ = hangup.recv() => {}
            }
            Ok(())
        })
    }

    /// Ends the running repair and the server. Returns whether a daemon should be started to carry on.
    pub fn stop(self) -> Result<bool> {
        let Self { app, runtime, server, threads } = self;
        let service = &app.service;
        let close_server = || {
            Address::withdraw(&service.folders);
            app.closing.send_replace(true);
            runtime.block_on(async { drop(tokio::time::timeout(FAREWELL, server).await) });
        };
        let close_queue = || {
            let waiting = service.queue.close(STOPPED);
            service.signal_watcher(WatchSignal::Stop);
            for thread in threads {
                drop(thread.join());
            }
            waiting
        };
        if service.role == Role::Daemon {
            // The server goes last, so that whoever waits for a repair hears how it ended.
            for job in close_queue() {
                job.stop(STOPPED);
                service.abandon(&service.store(), &job)?;
            }
            close_server();
            return Ok(false);
        }

        // The server goes first, so that a run on its way in still finds the queue open.
        close_server();
        let specs: Vec<JobSpec> = close_queue().iter().map(|job| job.spec.clone()).collect();
        let invocations: Vec<_> = lock(&service.invocations).values().cloned().collect();
        if specs.is_empty() && invocations.is_empty() {
            return Ok(app.daemon_wanted.load(Ordering::Relaxed));
        }
        write_private(
            &handover_file(service),
            &serde_json::to_vec(&Handover { version: VERSION, specs, invocations })?,
        )?;
        Ok(true)
    }
}

fn spawn(name: &str, app: &Arc<App>, body: impl FnOnce(&App) + Send + 'static) -> Result<JoinHandle<()>> {
    let app = app.clone();
    Ok(thread::Builder::new().name(name.into()).stack_size(STACK_BYTES).spawn(move || body(&app))?)
}

/// Returns whether there was anything to take over.
fn take_over(service: &Service) -> Result<bool> {
    let Ok(bytes) = fs::read(handover_file(service)) else { return Ok(false) };
    fs::remove_file(handover_file(service))?;
    let handover =
        serde_json::from_slice::<Handover>(&bytes).ok().filter(|handover| handover.version == VERSION);
    let Some(Handover { specs, invocations, .. }) = handover else { return Ok(false) };
    lock(&service.invocations)
        .extend(invocations.into_iter().map(|invocation| (invocation.directory.clone(), invocation)));
    for spec in specs {
        service.enqueue(&service.store(), Job::new(spec, None))?;
    }
    service.supersede_outdated()?;
    Ok(true)
}

fn handover_file(service: &Service) -> PathBuf {
    service.folders.home.join("handover.json")
}
