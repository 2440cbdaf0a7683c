//! A request can make the daemon run code, so it must come from this user and not from a web site.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::{ApiError, App};

const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const RESPONSE_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// A foreign Host is DNS rebinding, and a foreign Origin is another site's script.
pub async fn require_own_origin(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let is_own = |value: &HeaderValue, scheme: &str| {
        ["127.0.0.1", "localhost"].iter().any(|name| *value == format!("{scheme}{name}:{}", app.address.port))
    };
    let headers = request.headers();
    let is_welcome = headers.contains_key(header::HOST)
        && headers.get_all(header::HOST).iter().all(|host| is_own(host, ""))
        && headers.get_all(header::ORIGIN).iter().all(|origin| is_own(origin, "http://"));
    let mut response = if is_welcome {
        next.run(request).await
    } else {
        let remedy = "Use the address that `aprd open --print` gives.";
        ApiError::new(StatusCode::FORBIDDEN, "The request has a foreign Host or Origin.", remedy)
            .into_response()
    };
    response
        .headers_mut()
        .extend(RESPONSE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

pub async fn require_secret(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    // A link, or a browser's EventSource, cannot send headers.
    let query = request.uri().query().filter(|_| request.method() == Method::GET);
    let in_query = query.and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix("secret=")));
    let offered = authorization.and_then(|value| value.strip_prefix("Bearer ")).or(in_query).unwrap_or("");
    let is = |secret: &str| bool::from(offered.as_bytes().ct_eq(secret.as_bytes()));
    if is(&app.address.secret) || is(&app.page.key) && app.page.covers(request.uri().path(), peer) {
        return next.run(request).await;
    }
    let remedy = "Run `aprd open`, or send the secret from daemon.json as `Authorization: Bearer`.";
    let refusal = ApiError::new(StatusCode::UNAUTHORIZED, "The request lacks the daemon's secret.", remedy);
    ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
}
