//! The answer to `aprd status`.

use std::path::Path;

use anyhow::Result;
use aprd_api::{AuthorChoice, DaemonStatus, ModelStatus, ProjectStatus, Repair, Status, VERSION};
use aprd_host::{lock, report_of};

use crate::author;
use crate::review::is_undoable;
use crate::service::{Role, Service};
use crate::settings::Settings;

/// Of the repository at `root`, or else of all projects; with all repairs, or only the `newest`.
pub fn status(service: &Service, root: Option<&Path>, newest: Option<usize>) -> Result<Status> {
    let mut notices: Vec<_> = service.corruption_notice().into_iter().collect();
    let settings = root.map_or_else(|| Ok(Settings::default()), |root| Settings::load(root, root));
    let options = settings.and_then(|settings| settings.options(&service.folders)).unwrap_or_else(|error| {
        notices.push(error.to_string());
        Default::default()
    });
    let used = lock(&service.last_device).clone().filter(|(asked, _)| *asked == options.device);
    let device = used.map_or_else(|| aprd_models::expected_device(options.device), |(_, used)| Ok(used));
    let (device, device_reason) = match device {
        Ok(in_use) => (Some(in_use.device), in_use.reason),
        Err(error) => (None, report_of(&error).cause),
    };
    let model = ModelStatus {
        fetched: aprd_models::is_fetched(&service.folders, options.model.as_deref()),
        name: options.model.unwrap_or_else(|| aprd_models::DEFAULT_MODEL.into()),
    };

    let (endpoint, author) = match author::chosen(&service.folders) {
        Ok(Some(AuthorChoice::Endpoint(endpoint))) => (Some(endpoint), None),
        Ok(Some(AuthorChoice::Local(model))) => (None, Some(model)),
        unset => {
            notices.extend(unset.err().map(|error| error.to_string()));
            (None, None)
        }
    };

    let store = service.store();
    root.map_or(Ok(()), |root| service.catch_up(&store, root))?;
    let mut projects = Vec::new();
    for project in
        store.projects()?.into_iter().filter(|project| root.is_none_or(|root| project.root == root))
    {
        let branch = aprd_git::current_branch(&project.root).ok().flatten();
        let last_run_on =
            project.last_run_on.clone().filter(|then| branch.as_ref().is_some_and(|now| now != then));
        projects.push(ProjectStatus {
            source_roots: project.source_roots(),
            failing_tests: if last_run_on.is_some() {
                Vec::new()
            } else {
                store.failing_tests(&project.root)?
            },
            last_run_on,
            watched: !project.watched.is_empty(),
            last_run_at_ms: project.last_run_at_ms,
            is_gone: !project.root.exists(),
            root: project.root,
        });
    }
    let mut applied = store.applied()?;
    applied.retain(|applied| root.is_none_or(|root| applied.project == root) && is_undoable(&store, applied));
    let mut repairs = store.newest_repairs(root, newest.unwrap_or(usize::MAX))?;
    for Repair { project, patches, .. } in &mut repairs {
        // The user may have deleted one.
        for patch in patches.iter_mut().filter(|patch| !patch.expired && !patch.branch.is_empty()) {
            if aprd_git::resolve(project, &patch.branch).is_err() {
                patch.branch.clear();
            }
        }
    }
    let running = service.role == Role::Daemon;
    let pid = running.then(std::process::id);
    Ok(Status {
        version: VERSION,
        daemon: DaemonStatus { running, pid, paused: store.paused()?, device, device_reason },
        model,
        endpoint,
        author,
        projects,
        repairs,
        applied: applied.into_iter().map(|applied| applied.patch).collect(),
        notices,
    })
}
