//! A model that cannot be used gets a message that says why.

use std::fs;

use aprd_api::{Device, ErrorCategory};
use aprd_host::UserError;
use serde_json::json;

use crate::fixtures::Tiny;
use crate::support::with_setup;

fn problem_with(tiny: &Tiny) -> UserError {
    tiny.load_on(Device::Cpu).err().expect("the model is refused").downcast().unwrap()
}

#[test]
fn an_unsupported_configuration_is_named() {
    for (key, value, cause) in [
        ("model_type", json!("gpt2"), "model_type is \"gpt2\""),
        ("hidden_act", json!("gelu"), "activation is \"gelu\""),
        ("rope_scaling", json!({"type": "yarn", "factor": 2}), "rope scaling is \"yarn\""),
        ("rope_scaling", json!({"rope_type": "llama3"}), "rope scaling is incomplete"),
        ("use_sliding_window", json!(true), "sliding-window"),
        ("quantization_config", json!({"bits": 4}), "already quantised"),
        ("num_key_value_heads", json!(0), "do not form 0 groups"),
        ("num_attention_heads", json!(0), "0 heads"),
        ("hidden_size", json!(null), "incomplete"),
        ("intermediate_size", json!(128), "has the shape [160, 96]"),
        ("num_hidden_layers", json!(3), "lack model.layers.2"),
        ("tie_word_embeddings", json!(false), "lack lm_head.weight"),
        ("vocab_size", json!(100), "its tokenizer has"),
    ] {
        let tiny = Tiny::new("qwen2");
        tiny.edit_json("config.json", |config| config[key] = value);
        let problem = problem_with(&tiny);
        assert!(problem.cause.contains(cause), "{key}: {problem}");
        assert!(tiny.graphs().is_empty(), "no half-built graph is left");
    }
}

#[test]
fn a_missing_or_cut_off_file_is_named() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let tiny = Tiny::new("qwen2");
        let whole = fs::read(tiny.file(file)).unwrap();
        for length in [0, 5, whole.len() / 2] {
            fs::write(tiny.file(file), &whole[..length]).unwrap();
            let problem = problem_with(&tiny);
            assert!(problem.cause.contains(&format!("{file} is damaged")), "{problem}");
        }
        fs::remove_file(tiny.file(file)).unwrap();
        assert!(problem_with(&tiny).cause.contains(&format!("it has no {file}")));
    }
}

#[test]
fn a_shard_outside_the_models_folder_is_not_read() {
    let tiny = Tiny::new("llama3");
    tiny.edit_json("model.safetensors.index.json", |index| {
        index["weight_map"]["x"] = json!("../x.safetensors")
    });
    assert!(problem_with(&tiny).cause.contains("not a plain file name"));
}

#[test]
fn a_name_that_is_neither_a_folder_nor_a_hub_name_is_a_usage_error() {
    for name in ["", "smollm", "./no/such/folder", "../up", "a/b/c", "a/b?c"] {
        let problem: UserError =
            with_setup(Some(name), Device::Cpu, aprd_models::fetch).unwrap_err().downcast().unwrap();
        assert_eq!(problem.kind, ErrorCategory::Usage, "{name}");
    }
}

#[test]
fn a_damaged_cache_names_the_folder_to_delete() {
    let tiny = Tiny::new("qwen2");
    tiny.load();
    let graph = tiny.graphs().remove(0);
    fs::write(graph.join("weights.bin"), "cut off").unwrap();
    assert!(problem_with(&tiny).remedy.contains(graph.to_str().unwrap()));
    fs::remove_dir_all(graph).unwrap();
    tiny.load();
}
