//! Serves the benchmark of a local author: `chat time|judge MODEL FILE`.
//!
//! The file holds a JSON list of conversations, and each gets a line of JSON.

#[path = "../tests/support/setup.rs"]
mod setup;

use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, bail};
use aprd_api::Device;
use aprd_host::Cancel;
use aprd_models::chat::{Decoding, LocalModel, Message};
use serde_json::{Value, json};

const REPLY_TOKENS: u64 = 400;

fn main() -> Result<()> {
    let [_, task, name, file] = &env::args().collect::<Vec<_>>()[..] else {
        bail!("give a task, a model and a file")
    };
    let conversations: Vec<Vec<Message>> = serde_json::from_slice(&fs::read(file)?)?;
    let mut model = setup::with_setup(Some(name), Device::Auto, LocalModel::load)?;
    for messages in &conversations {
        let line = match task.as_str() {
            "time" => time(&mut model, messages)?,
            "judge" => {
                let answers = model.first_words(messages, &["Yes", "No"], &Cancel::default())?;
                json!({"log_odds": answers[0] - answers[1]})
            }
            _ => bail!("there is no task {task}"),
        };
        println!("{line}");
    }
    Ok(())
}

/// The first reply only reads the prompt, which is then cached for both of the others.
fn time(model: &mut LocalModel, messages: &[Message]) -> Result<Value> {
    let prompt_tokens = model.prompt(messages)?.len() as u64;
    let mut reply = |tokens, decoding| {
        let started = Instant::now();
        let reply = model.reply(messages, tokens, decoding, &Cancel::default())?;
        anyhow::Ok((started.elapsed().as_secs_f64(), reply.tokens.unwrap_or(0) - prompt_tokens, reply.text))
    };
    let (prompt_seconds, ..) = reply(1, Decoding::Plain)?;
    let (plain_seconds, plain_tokens, plain) = reply(REPLY_TOKENS, Decoding::Plain)?;
    let (drafted_seconds, drafted_tokens, drafted) = reply(REPLY_TOKENS, Decoding::Drafted)?;
    eprintln!("{drafted}");
    Ok(json!({
        "prompt_tokens": prompt_tokens, "prompt_seconds": prompt_seconds,
        "plain_tokens": plain_tokens, "plain_seconds": plain_seconds,
        "drafted_tokens": drafted_tokens, "drafted_seconds": drafted_seconds,
        "same": plain == drafted,
    }))
}
