//! A model's own way of laying a conversation out.

use std::fs;

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::{Result, anyhow};
use aprd_host::UserError;
use minijinja::{Environment, Error, ErrorKind, context};
use serde_json::Value;

use super::{Message, Role};
use crate::files::{self, Source};
use crate::{Setup, Token, Vocabulary};

const SETTINGS_FILE: &str = "tokenizer_config.json";
/// Where transformers 5 writes it.
const TEMPLATE_FILE: &str = "chat_template.jinja";
/// No character, so no text has a use for it. It breaks up a message's spelling of a special token.
const BREAK: char = '\u{fdd0}';

pub struct Template {
    source: String,
    /// The spellings of the tokens that begin and end a text.
    marks: [String; 2],
}

impl Template {
    pub fn of(setup: &Setup) -> Result<Self> {
        let (name, folder) = (
            Source::named(setup.model)?.name(),
            files::prepare_chat_files(setup, &[SETTINGS_FILE, TEMPLATE_FILE])?,
        );
        let unusable = |reason: &str| {
            let remedy = "Choose an instruction-tuned model. Such a name usually ends in `-Instruct`.";
            UserError::setup(format!("The model {name} cannot rewrite methods: {reason}."), remedy)
        };
        let read =
            |file| fs::read(folder.join(file)).ok().map(|bytes| aprd_host::decode(&bytes).into_owned());
        let settings: Value = serde_json::from_str(&read(SETTINGS_FILE).unwrap_or("{}".into()))
            .map_err(|error| unusable(&format!("its {SETTINGS_FILE} is damaged ({error})")))?;
        let listed = &settings["chat_template"];
        let named = listed.as_array().and_then(|all| all.iter().find(|one| one["name"] == "default"));
        let listed = named.map_or(listed, |one| &one["template"]).as_str().map(String::from);
        let source = read(TEMPLATE_FILE).or(listed).ok_or_else(|| unusable("it has no chat template"))?;
        let marks = ["bos_token", "eos_token"].map(|key| {
            let token = settings[key].get("content").unwrap_or(&settings[key]);
            token.as_str().unwrap_or_default().to_owned()
        });
        let template = Self { source, marks };
        let probe = [Message { role: Role::User, content: "Why?".into() }];
        let text = template
            .render(&probe)
            .map_err(|error| unusable(&format!("its chat template fails ({error})")))?;
        if !text.contains(&probe[0].content) {
            return Err(unusable("its chat template leaves the message out").into());
        }
        Ok(template)
    }

    /// The conversation, up to where the reply begins. Only the template itself can write a special token.
    pub fn tokens(&self, messages: &[Message], vocabulary: &Vocabulary) -> Result<Vec<Token>> {
        let (spellings, specials): (Vec<_>, Vec<_>) = vocabulary.specials().into_iter().unzip();
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&spellings)?;
        let broken: Vec<String> = spellings
            .iter()
            .map(|spelling| spelling.chars().flat_map(|letter| [letter, BREAK]).collect())
            .collect();
        let messages: Vec<_> = messages
            .iter()
            .map(|it| Message { role: it.role, content: finder.replace_all(&it.content, &broken) })
            .collect();
        let text = self.render(&messages).or_else(|_| self.render(&without_system(&messages)));
        let text = text.map_err(|error| anyhow!("Its chat template failed: {error}."))?;

        let (mut tokens, mut done) = (Vec::new(), 0);
        for found in finder.find_iter(&text) {
            tokens.extend(vocabulary.tokenize(&text[done..found.start()].replace(BREAK, ""))?);
            tokens.push(specials[found.pattern()]);
            done = found.end();
        }
        tokens.extend(vocabulary.tokenize(&text[done..].replace(BREAK, ""))?);
        Ok(tokens)
    }

    /// With the settings and the function that transformers gives a template.
    fn render(&self, messages: &[Message]) -> Result<String, Error> {
        let mut jinja = Environment::new();
        jinja.set_trim_blocks(true);
        jinja.set_lstrip_blocks(true);
        jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        jinja.add_function("raise_exception", |said: String| {
            Err::<String, _>(Error::new(ErrorKind::InvalidOperation, said))
        });
        let [bos_token, eos_token] = &self.marks;
        jinja.render_str(
            &self.source,
            context! { messages, bos_token, eos_token, add_generation_prompt => true },
        )
    }
}

/// Some templates refuse a system message, which then begins the user's.
fn without_system(messages: &[Message]) -> Vec<Message> {
    match messages {
        [Message { role: Role::System, content }, first, rest @ ..] => {
            let first = Message { role: first.role, content: format!("{content}\n\n{}", first.content) };
            [&[first], rest].concat()
        }
        _ => messages.to_vec(),
    }
}
