//! Calls to the daemon.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use aprd_api::{CheckRequest, Done, ErrorBody, Greeting, JobProgress, RepairRequest, Status, Update};
use aprd_host::{Address, Folders, UserError, error_of};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::Response;
use ureq::{Agent, Body, RequestBuilder};

const GREETING_PATIENCE: Duration = Duration::from_secs(2);
/// Some calls snapshot a repository before they answer.
const ANSWER_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub address: Address,
    /// False for an `aprd repair` that stands in for the daemon.
    pub is_resident: bool,
    /// That of the status, at the greeting.
    pub revision: u64,
}

impl Client {
    /// Whoever answers at the announced address. Call it only while another process holds the home's lock.
    pub fn greet(folders: &Folders) -> Option<Self> {
        // A proxy from the environment must never see the secret.
        let config = Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0);
        let agent = config.timeout_recv_response(Some(ANSWER_PATIENCE)).build().into();
        let mut client = Self { agent, address: Address::read(folders)?, is_resident: false, revision: 0 };
        let ping = client.get("ping").config().timeout_global(Some(GREETING_PATIENCE)).build();
        Greeting { resident: client.is_resident, revision: client.revision, .. } = read(ping.call()).ok()?;
        Some(client)
    }

    pub fn status(&self, root: Option<&Path>, newest: Option<usize>) -> Result<Status> {
        let request = self.get("status").query_pairs(newest.map(|newest| ("newest", newest.to_string())));
        read(request.query_pairs(root.map(|root| ("project", root.to_string_lossy()))).call())
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        self.post_bytes(route, &serde_json::to_vec(body)?)
    }

    pub fn post_bytes<T: DeserializeOwned>(&self, route: &str, body: &[u8]) -> Result<T> {
        read(self.authorised(self.agent.post(self.url(route))).send(body))
    }

    /// A request that has no body and no answer to speak of.
    pub fn command(&self, route: &str) -> Result<()> {
        self.post_bytes::<Done>(route, &[]).map(drop)
    }

    pub fn repair(
        &self,
        request: &RepairRequest,
    ) -> Result<impl Iterator<Item = Result<JobProgress>> + use<>> {
        self.follow("repairs", serde_json::to_vec(request)?)
    }

    pub fn check(&self, request: &CheckRequest) -> Result<impl Iterator<Item = Result<JobProgress>> + use<>> {
        self.follow("checks", serde_json::to_vec(request)?)
    }

    /// Starts a job, which ends if the iterator is dropped.
    fn follow(
        &self,
        route: &str,
        body: Vec<u8>,
    ) -> Result<impl Iterator<Item = Result<JobProgress>> + use<>> {
        let lines = lines(self.authorised(self.agent.post(self.url(route))).send(body))?;
        Ok(lines.map(|line| serde_json::from_str(&line).context("reading the daemon's progress")))
    }

    /// Ends when the daemon does.
    pub fn updates(&self) -> Result<impl Iterator<Item = Update> + use<>> {
        let lines = lines(self.get("events").call())?;
        Ok(lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok()))
    }

    fn get(&self, route: &str) -> RequestBuilder<ureq::typestate::WithoutBody> {
        self.authorised(self.agent.get(self.url(route)))
    }

    fn authorised<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        request.header("Authorization", format!("Bearer {}", self.address.secret))
    }

    fn url(&self, route: &str) -> String {
        format!("{}/api/{route}", self.address.origin())
    }
}

pub fn lost(detail: impl std::fmt::Display) -> UserError {
    UserError::unreachable(
        format!("The daemon does not answer: {detail}."),
        "Run `aprd stop` and try again. aprd.log in APRD_HOME may say why.",
    )
}

type Answer = Result<Response<Body>, ureq::Error>;

fn accepted(answer: Answer) -> Result<impl BufRead> {
    let response = answer.map_err(lost)?;
    let status = response.status();
    let body = BufReader::new(response.into_body().into_reader());
    if status.is_success() {
        return Ok(body);
    }
    Err(serde_json::from_reader::<_, ErrorBody>(body)
        .map_or_else(|_| lost(status).into(), |body| error_of(body.error)))
}

fn read<T: DeserializeOwned>(answer: Answer) -> Result<T> {
    Ok(serde_json::from_reader(accepted(answer)?).map_err(lost)?)
}

fn lines(answer: Answer) -> Result<impl Iterator<Item = String>> {
    Ok(accepted(answer)?.lines().map_while(Result::ok))
}
