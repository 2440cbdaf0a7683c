//! The larger model, and what one repair may spend on it.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use aprd_api::VERSION;
use aprd_host::{Cancel, Redactor};
use aprd_models::chat::{Chat, Message, Reply};
use serde_json::json;

use crate::json_lines;

/// Code seldom has fewer.
const BYTES_PER_TOKEN: usize = 3;
/// No method fits into a shorter reply.
const SHORTEST_REPLY: u64 = 200;

#[derive(Clone)]
pub struct Author {
    pub name: String,
    pub chat: Arc<dyn Chat>,
    /// For all the prompts and replies of a repair.
    pub max_tokens: u64,
    pub venue: Venue,
}

/// Where the model runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    Server,
    Gpu,
    /// It would take the cores of the other generators, so it is asked only once they have found nothing.
    Cpu,
}

/// The one way to the author, for all groups of a repair.
pub(crate) struct Consultation<'a> {
    pub author: &'a Author,
    pub redactor: &'a Redactor,
    /// Where each request is written down.
    pub log: Option<&'a Path>,
    /// With what the open requests may come to.
    pub tokens_spent: Cell<u64>,
}

/// Dropping it ends the request.
pub(super) struct Request {
    thread: Option<JoinHandle<Result<Reply>>>,
    cancel: Cancel,
    prompt_tokens: u64,
    pub reply_tokens: u64,
}

impl Consultation<'_> {
    /// `None` if the repair's tokens are used up.
    pub(super) fn ask(&self, messages: &[Message], reply_tokens: u64) -> Result<Option<Request>> {
        let prompt_tokens = messages.iter().map(|message| estimate(&message.content)).sum();
        let left = self.author.max_tokens.saturating_sub(self.tokens_spent.get() + prompt_tokens);
        if left < SHORTEST_REPLY {
            return Ok(None);
        }
        let (reply_tokens, messages) = (reply_tokens.min(left), outgoing(messages, self.redactor, self.log)?);
        self.tokens_spent.update(|spent| spent + prompt_tokens + reply_tokens);
        let (chat, cancel) = (Arc::clone(&self.author.chat), Cancel::default());
        let flag = cancel.clone();
        let thread = Some(thread::spawn(move || chat.reply(&messages, reply_tokens, &flag)));
        Ok(Some(Request { thread, cancel, prompt_tokens, reply_tokens }))
    }

    /// The reply with its tokens, once it is there.
    pub(super) fn collect(&self, request: &mut Request) -> Option<Result<(Reply, u64)>> {
        let thread = request.thread.take_if(|thread| thread.is_finished())?;
        let reply = thread.join().unwrap_or_else(|_| Err(anyhow!("aprd panicked.")));
        let reserved = request.prompt_tokens + request.reply_tokens;
        Some(reply.map(|reply| {
            // Its reasoning may be missing from the text.
            let guess =
                if reply.is_cut_off { reserved } else { request.prompt_tokens + estimate(&reply.text) };
            let tokens = reply.tokens.unwrap_or(guess);
            self.tokens_spent.update(|spent| (spent - reserved).saturating_add(tokens));
            (reply, tokens)
        }))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.cancel.cancel();
        // The process must not end in the middle of a local model's pass.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The messages as they are sent, which is how the log has them.
pub(super) fn outgoing(
    messages: &[Message],
    redactor: &Redactor,
    log: Option<&Path>,
) -> Result<Vec<Message>> {
    let mut messages = messages.to_vec();
    for message in &mut messages {
        redactor.text(&mut message.content);
    }
    if let Some(path) = log {
        json_lines::append(path, "--prompts", [json!({"version": VERSION, "messages": messages})])?;
    }
    Ok(messages)
}

fn estimate(text: &str) -> u64 {
    text.len().div_ceil(BYTES_PER_TOKEN) as u64
}
