//! The user's choice of an endpoint. It lies in their own folder, where no project and no request can set it.

use std::fs;
use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Endpoint, VERSION, Values};
use aprd_engine::Author;
use aprd_host::{Folders, Redactor, UserError};
use aprd_models::chat::EndpointChat;
use serde::{Deserialize, Serialize};
use url::Url;

const FILE: &str = "endpoint.json";

#[derive(Serialize, Deserialize)]
struct Choice {
    version: u32,
    endpoint: Endpoint,
}

pub fn chosen(folders: &Folders) -> Result<Option<Endpoint>> {
    let file = folders.home.join(FILE);
    let Ok(bytes) = fs::read(&file) else { return Ok(None) };
    match serde_json::from_slice::<Choice>(&bytes) {
        Ok(choice) if choice.version <= VERSION => Ok(Some(choice.endpoint)),
        _ => {
            let cause = format!("{} is damaged, or was written by a newer aprd.", file.display());
            Err(UserError::setup(cause, "Set it again with `aprd model endpoint`, or add --remove.").into())
        }
    }
}

/// Returns it as it was stored. No error repeats what was given, since that may be a key.
pub fn choose(folders: &Folders, mut endpoint: Endpoint) -> Result<Endpoint> {
    let refuse = |cause: &str, remedy: &str| Err(UserError::usage(cause, remedy).into());
    let example = "Give the server's base address, such as http://localhost:11434/v1.";
    let url = Url::parse(&endpoint.url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let Some(url) = url else { return refuse("That is no HTTP or HTTPS address.", example) };
    if !url.username().is_empty() || url.password().is_some() || url.query().or(url.fragment()).is_some() {
        let remedy = "Put the key in a variable, and name that with --key-env.";
        return refuse(
            "The address has a user, a password or a query, which aprd would have to store.",
            remedy,
        );
    }
    endpoint.url = url.as_str().trim_end_matches('/').to_owned();
    if url.path() == "/" || endpoint.url.ends_with("/completions") {
        return refuse("The address should end in /v1.", example);
    }
    let is_of_a_name = |letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_';
    if endpoint.key_env.as_deref().is_some_and(|name| name.is_empty() || !name.chars().all(is_of_a_name)) {
        return refuse(
            "--key-env takes the name of a variable, and not the key.",
            "Give a name in capitals, such as OPENAI_API_KEY.",
        );
    }
    let choice = serde_json::to_vec(&Choice { version: VERSION, endpoint: endpoint.clone() })?;
    aprd_host::write_private(&folders.home.join(FILE), &choice)?;
    Ok(endpoint)
}

pub fn remove(folders: &Folders) -> Result<()> {
    match fs::remove_file(folders.home.join(FILE)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

/// The key comes from the environment of the build, or else from the daemon's.
pub(crate) fn author(folders: &Folders, environment: &Values, redactor: &Redactor) -> Result<Option<Author>> {
    let Some(endpoint) = chosen(folders)? else { return Ok(None) };
    let key = endpoint.key_env.as_ref().and_then(|name| {
        let key = environment.0.get(name).cloned().or_else(|| std::env::var(name).ok())?;
        redactor.learn_secret(name, &key);
        Some(key)
    });
    let (name, max_tokens) = (endpoint.model.clone(), endpoint.max_tokens);
    Ok(Some(Author { name, max_tokens, chat: Arc::new(EndpointChat::new(endpoint, key)) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_may_hold_a_key_is_stored_or_repeated() {
        let scratch = tempfile::tempdir().unwrap();
        let folders = Folders { home: scratch.path().into(), cache: scratch.path().into() };
        let endpoint = |url: &str, key_env: Option<&str>| {
            let (url, key_env) = (url.into(), key_env.map(Into::into));
            Endpoint { url, model: "m".into(), key_env, max_tokens: 9, timeout_seconds: 9 }
        };
        for refused in [
            endpoint("http://me:s3cret@localhost/v1", None),
            endpoint("http://localhost/v1?key=s3cret", None),
            endpoint("localhost:8080/s3cret", None),
            endpoint("http://localhost", None),
            endpoint("http://localhost/v1/chat/completions", None),
            endpoint("http://localhost/v1", Some("sk-s3cret")),
            endpoint("http://localhost/v1", Some("gsk_s3cret")),
        ] {
            let error = choose(&folders, refused).unwrap_err().downcast::<UserError>().unwrap();
            assert!(!format!("{error:?}").contains("s3cret"));
            assert_eq!(chosen(&folders).unwrap(), None);
        }
        choose(&folders, endpoint("http://localhost:1/v1/", Some("MY_KEY_2"))).unwrap();
        assert_eq!(chosen(&folders).unwrap(), Some(endpoint("http://localhost:1/v1", Some("MY_KEY_2"))));
        remove(&folders).and_then(|()| remove(&folders)).unwrap();
        assert_eq!(chosen(&folders).unwrap(), None);
    }
}
