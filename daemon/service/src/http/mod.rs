//! The HTTP API and the page.

mod guard;
mod page_access;
mod routes;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use aprd_api::{ErrorBody, ErrorCategory, ErrorReport, VERSION};
use aprd_host::{Address, UserError, report_of};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use tokio::sync::{Notify, watch};

use crate::service::Service;

pub use page_access::PageAccess;

/// Room for the class paths of some hundred modules, or a few hundred thousand results.
const BODY_LIMIT_BYTES: usize = 64 << 20;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const PAGE: [(&str, &str, &str); 7] = [
    ("/", "text/html; charset=utf-8", include_str!("../../page/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("../../page/page.css")),
    ("/page.js", SCRIPT, include_str!("../../page/page.js")),
    ("/view.js", SCRIPT, include_str!("../../page/view.js")),
    ("/patch.js", SCRIPT, include_str!("../../page/patch.js")),
    ("/code.js", SCRIPT, include_str!("../../page/code.js")),
    ("/dom.js", SCRIPT, include_str!("../../page/dom.js")),
];

pub struct App {
    pub service: Arc<Service>,
    pub address: Address,
    pub page: PageAccess,
    pub stop_requested: Notify,
    /// Whether someone asked a stand-in for the daemon.
    pub daemon_wanted: AtomicBool,
    pub closing: watch::Sender<bool>,
}

pub async fn serve(listener: std::net::TcpListener, app: Arc<App>) -> std::io::Result<()> {
    let mut closing = app.closing.subscribe();
    let closed = async move { drop(closing.wait_for(|closing| *closing).await) };
    axum::serve(
        tokio::net::TcpListener::from_std(listener)?,
        router(app).into_make_service_with_connect_info::<SocketAddr>(),
    )
    .with_graceful_shutdown(closed)
    .await
}

fn router(app: Arc<App>) -> Router {
    let mut router = routes::api()
        .fallback(async || {
            ApiError::new(StatusCode::NOT_FOUND, "There is no such route.", "See docs/api.md.")
        })
        .layer(DefaultBodyLimit::max(BODY_LIMIT_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), guard::require_secret));
    for (path, content_type, text) in PAGE {
        router = router.route(path, get(async move || ([(header::CONTENT_TYPE, content_type)], text)));
    }
    router.layer(middleware::from_fn_with_state(app.clone(), guard::require_own_origin)).with_state(app)
}

/// An error as a response.
struct ApiError(StatusCode, ErrorReport);

impl ApiError {
    fn new(status: StatusCode, cause: &str, remedy: &str) -> Self {
        Self(status, ErrorReport { kind: ErrorCategory::Usage, cause: cause.into(), remedy: remedy.into() })
    }
}

impl<E: Into<anyhow::Error>> From<E> for ApiError {
    fn from(error: E) -> Self {
        let report = report_of(&error.into());
        let status = match report.kind {
            ErrorCategory::Usage => StatusCode::BAD_REQUEST,
            ErrorCategory::Setup => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorCategory::Unreachable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCategory::Bug => {
                tracing::error!("{}", report.cause);
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        Self(status, report)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.0, Json(ErrorBody { version: VERSION, error: self.1 })).into_response()
    }
}

/// A JSON body, whatever its content type says. An empty body is `{}`.
struct Body<T>(T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self, ApiError> {
        let too_large = || {
            let cause = format!("The request is larger than {} MiB.", BODY_LIMIT_BYTES >> 20);
            ApiError::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                &cause,
                "Name the report files instead of sending their results.",
            )
        };
        let declared = request
            .headers()
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse().ok());
        if declared.is_some_and(|length: u64| length > BODY_LIMIT_BYTES as u64) {
            return Err(too_large());
        }
        let bytes =
            Bytes::from_request(request, state).await.map_err(|rejection| match rejection.status() {
                StatusCode::PAYLOAD_TOO_LARGE => too_large(),
                status => ApiError::new(status, "The request was cut off.", "Send it again."),
            })?;
        let parsed = serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes });
        let refuse =
            |error| UserError::usage(format!("Cannot read the request: {error}."), "See docs/api.md.");
        Ok(Self(parsed.map_err(refuse)?))
    }
}
