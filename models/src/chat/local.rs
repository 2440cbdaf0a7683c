//! An instruction-tuned model that runs in this process.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use aprd_api::{Device, DeviceInUse};
use aprd_host::{Artifacts, Cancel, Folders, lock};

use super::draft::{Drafter, is_stuck};
use super::{Chat, Message, Reply, Template};
use crate::inference::Sequence;
use crate::{Setup, Token, Vocabulary, files};

/// Both write the likeliest token each time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decoding {
    /// One token in each pass.
    Plain,
    /// A pass also checks a guess at the tokens after that.
    Drafted,
}

pub struct LocalModel {
    sequence: Sequence,
    vocabulary: Vocabulary,
    template: Template,
}

impl LocalModel {
    pub fn load(setup: &Setup) -> Result<Self> {
        let template = Template::of(setup)?;
        let (sequence, vocabulary) = Sequence::load(&files::prepare(setup)?, setup.device)?;
        Ok(Self { sequence, vocabulary, template })
    }

    pub fn device(&self) -> DeviceInUse {
        self.sequence.device()
    }

    /// What the model reads before it replies.
    pub fn prompt(&self, messages: &[Message]) -> Result<Vec<Token>> {
        self.template.tokens(messages, &self.vocabulary)
    }

    pub fn reply(
        &mut self,
        messages: &[Message],
        max_tokens: u64,
        decoding: Decoding,
        cancel: &Cancel,
    ) -> Result<Reply> {
        let (mut text, vocabulary) = (self.prompt(messages)?, &self.vocabulary);
        let (start, longest) = (text.len(), self.sequence.longest());
        ensure!(
            start < longest,
            "The conversation has {start} tokens, and the model reads at most {longest}."
        );
        let end = longest.min(start.saturating_add(max_tokens as usize));
        let mut drafter = Drafter::new(|token| vocabulary.bytes(token));
        let mut has_ended = false;
        while text.len() < end && !has_ended {
            let mut draft = if decoding == Decoding::Drafted { drafter.draft(&text) } else { Vec::new() };
            draft.truncate(end - text.len() - 1);
            let likeliest =
                self.sequence.likeliest(&[&text[..], &draft].concat(), draft.len() + 1, cancel)?;
            let right = draft.iter().zip(&likeliest).take_while(|(guess, real)| guess == real).count();
            for &token in &likeliest[..=right] {
                // Whichever special token a model ends its turn with, it has no text.
                has_ended = vocabulary.bytes(token).is_empty() || is_stuck(&text[start..]);
                if has_ended {
                    break;
                }
                text.push(token);
            }
        }
        let tokens = Some(text.len() as u64);
        Ok(Reply { text: vocabulary.decode(&text[start..]), tokens, is_cut_off: !has_ended })
    }

    /// The log-probability that the reply begins with the first token of each of `words`.
    pub fn first_words(&mut self, messages: &[Message], words: &[&str], cancel: &Cancel) -> Result<Vec<f32>> {
        let first = |word: &&str| Ok(self.vocabulary.tokenize(word)?.first().copied().unwrap_or_default());
        let next: Vec<Token> = words.iter().map(first).collect::<Result<_>>()?;
        self.sequence.log_probabilities(&self.prompt(messages)?, &next, cancel)
    }
}

/// Loads its model when it is first asked, and keeps it.
pub struct LocalChat {
    pub name: String,
    pub device: Device,
    folders: Folders,
    artifacts: Box<dyn Artifacts>,
    model: Mutex<Option<LocalModel>>,
}

impl LocalChat {
    pub fn new(name: String, device: Device, folders: Folders, artifacts: Box<dyn Artifacts>) -> Self {
        Self { name, device, folders, artifacts, model: Mutex::default() }
    }
}

impl Chat for LocalChat {
    fn reply(&self, messages: &[Message], max_tokens: u64, cancel: &Cancel) -> Result<Reply> {
        let Self { name, device, folders, artifacts, model } = self;
        let (artifacts, device) = (artifacts.as_ref(), *device);
        let setup = Setup { folders, artifacts, model: Some(name), device, progress: &|_| {}, cancel };
        match &mut *lock(model) {
            Some(model) => model,
            none => none.insert(LocalModel::load(&setup)?),
        }
        .reply(messages, max_tokens, Decoding::Drafted, cancel)
    }
}
