//! `aprd model endpoint`, `aprd model author` and `aprd model prompt`.

use anyhow::Result;
use aprd_api::{AuthorChoice, Endpoint, Outcome, VERSION};
use aprd_host::{Folders, UserError};
use aprd_models::chat::is_local;
use aprd_service::author;
use serde_json::{Value, json};

use super::repair::{Foreground, request};
use crate::arguments::{EndpointFlags, RunFlags, SearchFlags};
use crate::render::words::destination;
use crate::terminal::{self, PLAIN, STRONG, Text, say};

pub fn choose_endpoint(folders: &Folders, flags: EndpointFlags) -> Result<()> {
    let EndpointFlags { url: Some(url), model: Some(model), key_env, max_tokens, timeout, .. } = flags else {
        author::remove(folders, |choice| matches!(choice, AuthorChoice::Endpoint(_)))?;
        say("Repairs that start from now on send code nowhere.");
        return Ok(());
    };
    let chosen = author::choose_endpoint(
        folders,
        Endpoint { url, model, key_env, max_tokens, timeout_seconds: timeout },
    )?;
    say(format!("From now on, the repairs of all your projects send code to {}.", destination(&chosen)));
    if chosen.url.starts_with("http:") && !is_local(&chosen.url) {
        say("That address is not encrypted, so others on the network can read the code and any key.");
    }
    say("`aprd model prompt` shows what is sent, and `aprd model endpoint --remove` ends it.");
    Ok(())
}

/// The model has been fetched.
pub fn choose_local(folders: &Folders, model: Option<String>) -> Result<()> {
    let Some(model) = model else {
        author::remove(folders, |choice| matches!(choice, AuthorChoice::Local(_)))?;
        say("No local model rewrites methods from now on.");
        return Ok(());
    };
    author::choose_local(folders, model.clone())?;
    say(format!("From now on, {model} rewrites methods on this machine, and code is sent nowhere."));
    Ok(())
}

pub fn print_prompts(folders: &Folders, run: RunFlags) -> Result<()> {
    let (scratch, format) = (tempfile::tempdir()?, run.format);
    let log = scratch.path().join("prompts.jsonl");
    let search = SearchFlags { prompts: Some(log.clone()), ..SearchFlags::default() };
    let repairs = Foreground::start()?.repair(folders, request(folders, run, search, true)?)?;
    if let Some(broken) = repairs.iter().find(|repair| repair.outcome == Outcome::BuildFailed) {
        return Err(UserError::setup(
            format!("The build failed:\n{}", broken.notes.join("\n")),
            "Fix the build first.",
        )
        .into());
    }
    let prompts: Vec<Value> =
        std::fs::read_to_string(log)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    if format.json {
        terminal::print_json(&json!({"version": VERSION, "prompts": prompts}));
    } else if prompts.is_empty() {
        say("Nothing would be sent, since no failing test leads to code that a patch may edit.");
    } else {
        let mut text = Text::new();
        for message in prompts.iter().filter_map(|prompt| prompt["messages"].as_array()).flatten() {
            let [role, content] =
                ["role", "content"].map(|field| message[field].as_str().unwrap_or_default());
            text.line(STRONG, format!("[{role}]")).block(PLAIN, 0, content).gap();
        }
        text.print();
    }
    Ok(())
}
