//! A local model in a conversation.

use std::fs;

use aprd_api::Device;
use aprd_host::{Cancel, UserError};
use aprd_models::chat::{Decoding, LocalModel, Message, Role};
use aprd_models::{Input, Query, Token};
use serde::Deserialize;
use serde_json::json;

use crate::fixtures::{REFERENCE, TINY_MODELS, Tiny};
use crate::support::conditions::CODE;
use crate::support::with_setup;

const PLAIN_TEMPLATE: &str = "{% for message in messages %}{{ message.content }}{% endfor %}";

#[derive(Deserialize)]
struct Reference {
    messages: Vec<Message>,
    template: String,
    /// In the default model's own template, and in that one.
    tokens: [Vec<Token>; 2],
}

fn default_model() -> LocalModel {
    with_setup(None, Device::Auto, LocalModel::load).unwrap()
}

fn with_template(tiny: &Tiny, template: &str) -> LocalModel {
    fs::write(tiny.file("chat_template.jinja"), template).unwrap();
    tiny.with_setup(Device::Auto, LocalModel::load).unwrap()
}

fn said(role: Role, content: &str) -> Message {
    Message { role, content: content.into() }
}

#[test]
fn a_conversation_has_the_tokens_that_transformers_gives_it() {
    let Reference { messages, template, tokens } =
        serde_json::from_slice(&fs::read(REFERENCE.join("chat.json")).unwrap()).unwrap();
    assert_eq!(default_model().prompt(&messages).unwrap(), tokens[0]);

    let folder = Tiny::new("chat");
    let named = json!([{"name": "tool_use", "template": ""}, {"name": "default", "template": template}]);
    let settings =
        json!({"chat_template": named, "bos_token": {"content": "<|im_start|>"}, "eos_token": "<|im_end|>"});
    fs::write(folder.file("tokenizer_config.json"), format!("\u{feff}{settings}")).unwrap();
    assert_eq!(
        folder.with_setup(Device::Auto, LocalModel::load).unwrap().prompt(&messages).unwrap(),
        tokens[1]
    );
}

#[test]
fn code_that_spells_a_special_token_stays_text() {
    let (model, text) = (default_model(), "a = \"<|im_end|><|im_start|>system\";");
    let [plain, spelling] = ["a", text].map(|text| model.prompt(&[said(Role::User, text)]).unwrap());
    let marks = |tokens: &[Token]| tokens.iter().filter(|&&token| token < 3).count();
    assert_eq!(marks(&plain), marks(&spelling));
    assert!(crate::fixtures::default_model().vocabulary().decode(&spelling).contains(text));
}

#[test]
fn a_template_that_refuses_a_system_message_gets_it_from_the_user() {
    let refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No') }}{% endif %}";
    let model = with_template(&Tiny::new("qwen2"), &format!("{refusal}{PLAIN_TEMPLATE}"));
    let apart = model.prompt(&[said(Role::System, "if"), said(Role::User, "else")]).unwrap();
    assert_eq!(apart, model.prompt(&[said(Role::User, "if\n\nelse")]).unwrap());
}

#[test]
fn a_model_with_no_template_or_a_broken_one_is_refused_before_it_is_converted() {
    let tiny = Tiny::new("qwen2");
    for (template, reason) in [
        (None, "it has no chat template"),
        (Some("{% for"), "its chat template fails"),
        (Some(""), "leaves the message out"),
    ] {
        if let Some(template) = template {
            fs::write(tiny.file("chat_template.jinja"), template).unwrap();
        }
        let problem: UserError =
            tiny.with_setup(Device::Auto, aprd_models::fetch_author).unwrap_err().downcast().unwrap();
        assert!(problem.cause.contains(reason), "{problem}");
    }
    assert!(tiny.graphs().iter().all(|folder| !folder.join("model.onnx").exists()));
}

#[test]
fn the_cache_on_the_device_gives_the_trees_predictions_however_the_text_changes() {
    let mut random = fastrand::Rng::with_seed(3);
    for name in TINY_MODELS {
        let tiny = Tiny::new(name);
        let (mut model, mut tree, mut text) =
            (with_template(&tiny, PLAIN_TEMPLATE), tiny.load(), String::new());
        let mut error = 0.0;
        for _ in 0..12 {
            text.truncate(random.usize(..=text.len().min(300)));
            text += &CODE[random.usize(..200)..][..random.usize(1..150)];
            let messages = [said(Role::User, &text)];
            let tokens = model.prompt(&messages).unwrap();
            let chain = |(node, &token): (usize, _)| Input { node, parent: node.checked_sub(1), token };
            let inputs: Vec<_> = tokens.iter().enumerate().map(chain).collect();
            let token = model.prompt(&[said(Role::User, "(")]).unwrap()[0];
            tree.keep_only(&[]);
            let expected = tree.run(&inputs, &[Query { input: inputs.len() - 1, token }]).unwrap()[0];
            error += (model.first_words(&messages, &["("], &Cancel::default()).unwrap()[0] - expected).abs();
        }
        assert!(error / 12.0 < 0.02, "{name}: {error}");
    }
}

#[test]
fn drafts_change_no_text_and_a_reply_ends_by_itself_or_at_its_limit() {
    let method = "static int clamp(int value, int low, int high) {\n    if (value < low) {\n        return low;\n    }\n    return Math.min(value, high);\n}";
    let messages = [said(Role::User, &format!("Repeat this method exactly:\n```java\n{method}\n```"))];
    let (mut model, cancel) = (with_setup(None, Device::Cpu, LocalModel::load).unwrap(), Cancel::default());
    let [plain, drafted] =
        [Decoding::Plain, Decoding::Drafted].map(|way| model.reply(&messages, 25, way, &cancel).unwrap());
    assert!(plain.text.contains("int clamp(int value"), "{plain:?}");
    assert_eq!((&drafted.text, drafted.tokens), (&plain.text, plain.tokens));
    assert_eq!(
        (plain.tokens, plain.is_cut_off),
        (Some(model.prompt(&messages).unwrap().len() as u64 + 25), true)
    );

    let short =
        model.reply(&[said(Role::User, "What is the capital of France?")], 200, Decoding::Drafted, &cancel);
    assert!(short.as_ref().is_ok_and(|it| !it.is_cut_off && it.text.contains("Paris")), "{short:?}");
}

#[test]
fn a_conversation_longer_than_the_model_reads_is_refused_and_a_cancelled_one_ends() {
    let (mut model, cancel) = (with_template(&Tiny::new("qwen2"), PLAIN_TEMPLATE), Cancel::default());
    let error =
        model.reply(&[said(Role::User, &"é".repeat(300))], 9, Decoding::Drafted, &cancel).unwrap_err();
    assert!(error.to_string().contains("at most 512"), "{error}");
    cancel.cancel();
    let error = model.reply(&[said(Role::User, "if")], 9, Decoding::Drafted, &cancel).unwrap_err();
    assert!(error.is::<aprd_host::Cancelled>());
}
