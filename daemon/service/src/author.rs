//! The user's choice of a larger model for the `rewrite` generator.

use std::fs;
use std::io::ErrorKind;

use anyhow::Result;
use aprd_api::{AuthorChoice, Endpoint};
use aprd_host::{Folders, UserError};
use url::Url;

use crate::choices;

const FILE: &str = "author.json";

pub fn chosen(folders: &Folders) -> Result<Option<AuthorChoice>> {
    choices::read(
        folders,
        FILE,
        "Set it again with `aprd model endpoint` or `aprd model author`, or add --remove.",
    )
}

pub fn choose_local(folders: &Folders, model: String) -> Result<()> {
    choices::write(folders, FILE, AuthorChoice::Local(model))
}

/// Returns it as it was stored. No error repeats what was given, since that may be a key.
pub fn choose_endpoint(folders: &Folders, mut endpoint: Endpoint) -> Result<Endpoint> {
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
    choices::write(folders, FILE, AuthorChoice::Endpoint(endpoint.clone()))?;
    Ok(endpoint)
}

/// A choice of another kind stays.
pub fn remove(folders: &Folders, is_of_the_kind: impl Fn(&AuthorChoice) -> bool) -> Result<()> {
    if chosen(folders).ok().flatten().is_some_and(|choice| !is_of_the_kind(&choice)) {
        return Ok(());
    }
    match fs::remove_file(folders.home.join(FILE)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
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
            let error = choose_endpoint(&folders, refused).unwrap_err().downcast::<UserError>().unwrap();
            assert!(!format!("{error:?}").contains("s3cret"));
            assert_eq!(chosen(&folders).unwrap(), None);
        }
        choose_endpoint(&folders, endpoint("http://localhost:1/v1/", Some("MY_KEY_2"))).unwrap();
        remove(&folders, |_| false).unwrap();
        let stored = AuthorChoice::Endpoint(endpoint("http://localhost:1/v1", Some("MY_KEY_2")));
        assert_eq!(chosen(&folders).unwrap(), Some(stored));
        choose_local(&folders, "a/model".into()).unwrap();
        assert_eq!(chosen(&folders).unwrap(), Some(AuthorChoice::Local("a/model".into())));
        remove(&folders, |_| true).and_then(|()| remove(&folders, |_| true)).unwrap();
        assert_eq!(chosen(&folders).unwrap(), None);
    }
}
