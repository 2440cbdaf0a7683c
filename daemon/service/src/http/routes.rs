//! What each route does. The service blocks, so its calls leave the server's thread.

use std::convert::Infallible;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll, ready};

use anyhow::Result;
use aprd_api::{
    CheckRequest, Done, Greeting, Invocation, JobProgress, PatchChoice, Repair, RepairRequest, Reviewed,
    RunNotice, SourceText, Status, VERSION,
};
use aprd_host::{UserError, printable};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tokio_stream::wrappers::{BroadcastStream, WatchStream};
use tokio_stream::{Stream, StreamExt};

use super::{ApiError, App, Body};
use crate::review;
use crate::service::Role;
use crate::triggers::{Ticket, add_watch, receive, remove_watch, request_check, request_repair};

type Shared = State<Arc<App>>;
type Reply<T> = Result<Json<T>, ApiError>;

#[derive(Deserialize)]
struct ProjectQuery {
    project: Option<PathBuf>,
    newest: Option<usize>,
}

#[derive(Deserialize)]
struct Named {
    file: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Flags {
    force: bool,
    on_save: bool,
}

pub fn api() -> Router<Arc<App>> {
    Router::new()
        .route("/api/ping", get(ping))
        .route("/api/status", get(status))
        .route("/api/events", get(events))
        .route("/api/runs", post(receive_run))
        .route("/api/repairs", post(repair))
        .route("/api/repairs/{id}", get(show_by_id))
        .route("/api/repairs/{id}/source", get(source))
        .route("/api/repairs/{id}/cancel", post(cancel))
        .route("/api/checks", post(check))
        .route("/api/show", post(show))
        .route("/api/apply", post(apply))
        .route("/api/undo", post(undo))
        .route("/api/dismiss", post(dismiss))
        .route("/api/restore", post(restore))
        .route("/api/forget", post(forget))
        .route("/api/page-key", get(page_key))
        .route("/api/watch", post(watch))
        .route("/api/unwatch", post(unwatch))
        .route("/api/pause", post(async |app| set_paused(app, true).await))
        .route("/api/resume", post(async |app| set_paused(app, false).await))
        .route("/api/start", post(start))
        .route("/api/stop", post(stop))
}

async fn blocking<T: Send + 'static>(
    app: Arc<App>,
    work: impl FnOnce(&App) -> Result<T> + Send + 'static,
) -> Reply<T> {
    Ok(Json(tokio::task::spawn_blocking(move || work(&app)).await??))
}

fn done() -> Done {
    Done { version: VERSION }
}

async fn ping(State(app): Shared) -> Json<Greeting> {
    let (resident, revision) =
        (app.service.role == Role::Daemon, app.service.revision.load(Ordering::Relaxed));
    Json(Greeting { version: VERSION, pid: app.address.pid, resident, revision })
}

async fn status(State(app): Shared, Query(scope): Query<ProjectQuery>) -> Reply<Status> {
    blocking(app, move |app| crate::status::status(&app.service, scope.project.as_deref(), scope.newest))
        .await
}

async fn events(State(app): Shared) -> impl IntoResponse {
    let updates = BroadcastStream::new(app.service.updates.subscribe()).map(|update| {
        let described = update.ok().and_then(|update| Event::default().json_data(update).ok());
        Some(described.unwrap_or_else(|| Event::default().event("lagged").data("{}")))
    });
    let end = WatchStream::new(app.closing.subscribe()).filter(|closing| *closing).map(|_| None);
    let opening = tokio_stream::once(Event::default().comment("open"));
    Sse::new(opening.chain(updates.merge(end).map_while(|event| event)).map(Ok::<_, Infallible>))
}

async fn receive_run(State(app): Shared, headers: HeaderMap, Body(notice): Body<RunNotice>) -> Response {
    let wants_lines = headers.get(header::ACCEPT).is_some_and(|accepted| accepted == "text/plain");
    match blocking(app, |app| receive(&app.service, notice)).await {
        Ok(receipt) if wants_lines => receipt.messages.join("\n").into_response(),
        Ok(receipt) => receipt.into_response(),
        // Callers can print `messages` whatever the status.
        Err(ApiError(status, report)) => {
            let messages = [&report.cause, &report.remedy].map(|text| format!("aprd: {}", printable(text)));
            let body =
                serde_json::json!({"version": VERSION, "repairs": [], "messages": messages, "error": report});
            (status, Json(body)).into_response()
        }
    }
}

async fn repair(State(app): Shared, Body(request): Body<RepairRequest>) -> Result<Response, ApiError> {
    follow(app, |app| request_repair(&app.service, request)).await
}

async fn check(State(app): Shared, Body(request): Body<CheckRequest>) -> Result<Response, ApiError> {
    follow(app, |app| request_check(&app.service, request)).await
}

/// Starts a job, and answers with its progress.
async fn follow(
    app: Arc<App>,
    start: impl FnOnce(&App) -> Result<Ticket> + Send + 'static,
) -> Result<Response, ApiError> {
    if app.service.role != Role::Daemon {
        Err(UserError::unreachable(
            "Another `aprd repair` has the store open.",
            "Try again when it has ended.",
        ))?;
    }
    let Json(ticket) = blocking(app, start).await?;
    let lines = axum::body::Body::from_stream(ProgressLines(Some(ticket)));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
}

/// Holds the ticket, so that a client that goes away ends its job.
struct ProgressLines(Option<Ticket>);

impl Stream for ProgressLines {
    type Item = serde_json::Result<String>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let Some(ticket) = &mut self.0 else { return Poll::Ready(None) };
        let progress = ready!(ticket.progress.poll_recv(context));
        if matches!(
            progress,
            Some(JobProgress::Finished(_) | JobProgress::Checked(_) | JobProgress::Error(_))
        ) {
            self.0 = None;
        }
        Poll::Ready(progress.map(|progress| Ok(serde_json::to_string(&progress)? + "\n")))
    }
}

async fn show_by_id(app: Shared, Path(id): Path<String>) -> Reply<Repair> {
    show(app, Body(PatchChoice { id: Some(id), project: None })).await
}

async fn source(State(app): Shared, Path(id): Path<String>, Query(named): Query<Named>) -> Reply<SourceText> {
    blocking(app, move |app| review::source(&app.service, id, &named.file)).await
}

async fn cancel(State(app): Shared, Path(id): Path<String>) -> Reply<Done> {
    blocking(app, move |app| app.service.cancel(&id).map(|()| done())).await
}

async fn show(State(app): Shared, Body(selection): Body<PatchChoice>) -> Reply<Repair> {
    blocking(app, move |app| review::show(&app.service, &selection)).await
}

async fn apply(
    State(app): Shared,
    Query(flags): Query<Flags>,
    Body(selection): Body<PatchChoice>,
) -> Reply<Reviewed> {
    blocking(app, move |app| review::apply(&app.service, &selection, flags.force)).await
}

async fn undo(State(app): Shared, Body(selection): Body<PatchChoice>) -> Reply<Reviewed> {
    blocking(app, move |app| review::undo(&app.service, &selection)).await
}

async fn dismiss(State(app): Shared, Body(selection): Body<PatchChoice>) -> Reply<Reviewed> {
    blocking(app, move |app| review::dismiss(&app.service, &selection)).await
}

async fn restore(State(app): Shared, Body(selection): Body<PatchChoice>) -> Reply<Reviewed> {
    blocking(app, move |app| review::restore(&app.service, &selection)).await
}

async fn forget(State(app): Shared, Body(scope): Body<ProjectQuery>) -> Reply<Done> {
    blocking(app, move |app| app.service.forget(&scope.project.unwrap_or_default()).map(|()| done())).await
}

async fn page_key(State(app): Shared) -> Json<serde_json::Value> {
    Json(serde_json::json!({"version": VERSION, "key": app.page.key}))
}

async fn watch(
    State(app): Shared,
    Query(flags): Query<Flags>,
    Body(invocation): Body<Invocation>,
) -> Reply<Done> {
    blocking(app, move |app| add_watch(&app.service, invocation, flags.on_save).map(|()| reload_watcher(app)))
        .await
}

async fn unwatch(State(app): Shared, Body(scope): Body<ProjectQuery>) -> Reply<Done> {
    let root = scope.project.unwrap_or_default();
    blocking(app, move |app| remove_watch(&app.service, &root).map(|()| reload_watcher(app))).await
}

/// Waits for the baseline, so that a run which follows at once counts as new.
fn reload_watcher(app: &App) -> Done {
    let _ = app.service.reload_watches().recv();
    done()
}

async fn set_paused(State(app): Shared, paused: bool) -> Reply<Done> {
    blocking(app, move |app| app.service.set_paused(paused).map(|()| done())).await
}

async fn start(State(app): Shared) -> Json<Done> {
    app.daemon_wanted.store(true, Ordering::Relaxed);
    Json(done())
}

async fn stop(State(app): Shared) -> Json<Done> {
    app.daemon_wanted.store(false, Ordering::Relaxed);
    app.stop_requested.notify_one();
    Json(done())
}
