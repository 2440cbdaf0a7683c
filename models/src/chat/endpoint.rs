//! A server that speaks OpenAI's chat protocol.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use aprd_api::Endpoint;
use aprd_host::{Cancel, Cancelled, count};
use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use async_openai::middleware::ReqwestService;
use async_openai::middleware::retry::OpenAIRetryLayer;
use serde::Deserialize;
use serde_json::json;
use tower::ServiceBuilder;
use url::{Host, Url};

use super::{Chat, Message, Reply};

const CANCEL_INTERVAL: Duration = Duration::from_millis(100);
/// Of a request that meets a rate limit, a server's error or no server.
const RETRIES: usize = 2;
const QUOTED_CHARACTERS: usize = 200;
/// Most servers know the first name of the limit, and some hosted models refuse it for the second.
const LIMIT_NAMES: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub struct EndpointChat {
    endpoint: Endpoint,
    key: Option<String>,
}

/// Only what aprd reads, since servers differ in the rest.
#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Content,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Content {
    content: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    total_tokens: Option<u64>,
}

/// Whether the address is one of this machine.
pub fn is_local(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

impl EndpointChat {
    /// `key` is the value of the endpoint's variable, if that is set.
    pub fn new(endpoint: Endpoint, key: Option<String>) -> Self {
        Self { endpoint, key }
    }

    fn key(&self) -> Result<&str> {
        let Some(variable) = &self.endpoint.key_env else { return Ok("none") };
        match self.key.as_deref().map(str::trim) {
            None | Some("") => {
                bail!("{variable} is not set, so nothing was sent. Set it where you run the tests.")
            }
            Some(key) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key),
            Some(_) => bail!("{variable} holds characters that no key has, so nothing was sent."),
        }
    }

    async fn complete(&self, messages: &[Message], max_tokens: u64) -> Result<Reply> {
        // Code goes to the named server alone: not where that points, and from this machine not through a proxy.
        let mut http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if is_local(&self.endpoint.url) {
            http = http.no_proxy();
        }
        // The library drops the status of an error whose body is not in OpenAI's own form.
        let status = Arc::new(AtomicU16::new(0));
        let last = Arc::clone(&status);
        let service = ServiceBuilder::new()
            .layer(OpenAIRetryLayer::new(RETRIES))
            .map_response(move |response: reqwest::Response| {
                last.store(response.status().as_u16(), Ordering::Relaxed);
                response
            })
            .service(ReqwestService::new(http.build()?));
        // Each of these would otherwise come from a variable that is meant for OpenAI.
        let config = OpenAIConfig::new()
            .with_api_base(&self.endpoint.url)
            .with_api_key(self.key()?)
            .with_org_id("")
            .with_project_id("");
        let chat = Client::with_config(config).with_http_service(service);

        let request =
            |limit: &str| json!({"model": self.endpoint.model, "messages": messages, limit: max_tokens});
        let mut answer = chat.chat().create_byot::<_, Completion>(request(LIMIT_NAMES[0])).await;
        if answer.as_ref().is_err_and(|error| error.to_string().contains(LIMIT_NAMES[1])) {
            answer = chat.chat().create_byot(request(LIMIT_NAMES[1])).await;
        }
        let Completion { choices, usage } =
            answer.map_err(|error| anyhow!(self.explain(error, status.load(Ordering::Relaxed))))?;
        let (text, reason) =
            choices.into_iter().next().map(|it| (it.message.content, it.finish_reason)).unzip();
        Ok(Reply {
            text: text.flatten().unwrap_or_default(),
            tokens: usage.and_then(|usage| usage.total_tokens),
            is_cut_off: reason.flatten().as_deref() == Some("length"),
        })
    }

    fn explain(&self, error: OpenAIError, status: u16) -> String {
        let url = &self.endpoint.url;
        let body = match error {
            OpenAIError::ApiError(response) => response.api_error.message,
            OpenAIError::JSONDeserialize(_, body) => body,
            other => return format!("{url} could not be reached: {}.", anyhow!(other).root_cause()),
        };
        let body =
            self.key().ok().filter(|_| self.key.is_some()).map_or(body.clone(), |key| body.replace(key, "…"));
        let said: String =
            body.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(QUOTED_CHARACTERS).collect();
        let meaning = match status {
            200..=299 => "something that is no chat completion",
            300..=399 => "a redirection, which aprd does not follow",
            401 | 403 => "a refusal of the key",
            404 => "no such model or address",
            429 => "a rate limit",
            500.. => "an error of its own",
            _ => "a refusal of the request",
        };
        format!("{url} answered with {meaning} (HTTP {status}). {said}").trim_end().to_owned()
    }
}

impl Chat for EndpointChat {
    fn reply(&self, messages: &[Message], max_tokens: u64, cancel: &Cancel) -> Result<Reply> {
        let Endpoint { url, timeout_seconds, .. } = &self.endpoint;
        let cancelled = async {
            while !cancel.is_cancelled() {
                tokio::time::sleep(CANCEL_INTERVAL).await;
            }
        };
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::select! {
                reply = self.complete(messages, max_tokens) => reply,
                () = cancelled => Err(Cancelled.into()),
                () = tokio::time::sleep(Duration::from_secs(*timeout_seconds)) => bail!(
                    "{url} did not answer within {}. `aprd model endpoint --timeout` gives it longer.",
                    count(*timeout_seconds as usize, "second")
                ),
            }
        })
    }
}
