//! The graph computes what transformers does, however its tokens are packed.

use std::collections::BTreeSet;
use std::fs;

use aprd_api::Device;
use aprd_host::UserError;
use aprd_models::{Input, LanguageModel, Query, Task, Token};
use prost::Message;
use serde::Deserialize;
use serde_json::json;

use crate::fixtures::{REFERENCE, TINY_MODELS, Tiny, default_model};
use crate::support::conditions::CODE;

/// The mean error, in nats, that eight bits may cause in a tiny model.
const TINY_TOLERANCE: f32 = 0.06;

/// The likeliest next tokens after each of `tokens`.
#[derive(Deserialize)]
struct Predictions {
    tokens: Vec<Token>,
    guesses: Vec<Vec<Token>>,
    log_probabilities: Vec<Vec<f32>>,
}

impl Predictions {
    fn of(name: &str) -> Self {
        serde_json::from_slice(&fs::read(REFERENCE.join(format!("{name}.json"))).unwrap()).unwrap()
    }

    /// Several passes, so that both cached and fresh tokens are attended to.
    fn mean_error(&self, model: &mut dyn LanguageModel) -> f32 {
        let mut answers = Vec::new();
        for pass in chain(&self.tokens).chunks(70) {
            let asked = |input: usize| {
                self.guesses[pass[input].node].iter().map(move |&token| Query { input, token })
            };
            answers.extend(model.run(pass, &((0..pass.len()).flat_map(asked)).collect::<Vec<_>>()).unwrap());
        }
        mean_difference(&answers, &self.log_probabilities.concat())
    }
}

fn chain(tokens: &[Token]) -> Vec<Input> {
    tokens
        .iter()
        .enumerate()
        .map(|(node, &token)| Input { node, parent: node.checked_sub(1), token })
        .collect()
}

fn mean_difference(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    let mean = left.iter().zip(right).map(|(a, b)| (a - b).abs()).sum::<f32>() / left.len() as f32;
    println!("mean difference: {mean}");
    mean
}

fn assert_same_tokens(model: &dyn LanguageModel, expected: &Predictions) {
    let vocabulary = model.vocabulary();
    assert!(expected.tokens.starts_with(vocabulary.opening()));
    let text = vocabulary.decode(&expected.tokens);
    assert!(text.len() > 200 && CODE.starts_with(text.trim_start()), "{text}");
    assert_eq!(vocabulary.encode(&text).unwrap(), expected.tokens[vocabulary.opening().len()..]);
}

#[test]
fn tiny_models_of_each_family_predict_what_transformers_does() {
    assert!(REFERENCE.join("llama3/model.safetensors.index.json").exists(), "one of them is sharded");
    for name in TINY_MODELS {
        let (mut model, expected) = (Tiny::new(name).load(), Predictions::of(name));
        assert_same_tokens(model.as_ref(), &expected);
        assert_eq!(model.vocabulary().opening().len(), usize::from(name == "llama2"));
        assert!(expected.mean_error(model.as_mut()) < TINY_TOLERANCE, "{name}");
    }
}

#[test]
fn the_default_model_predicts_what_transformers_does() {
    let (mut model, expected) = (default_model(), Predictions::of("default"));
    assert_same_tokens(model.as_ref(), &expected);
    assert!(expected.mean_error(model.as_mut()) < 0.25);
}

#[test]
fn rope_settings_count_in_the_older_layout_of_config_json_too() {
    let (tiny, expected) = (Tiny::new("llama3"), Predictions::of("llama3"));
    tiny.edit_json("config.json", |config| {
        let mut rope = config["rope_parameters"].take();
        config["rope_theta"] = rope["rope_theta"].take();
        config["rope_scaling"] = rope;
    });
    assert!(expected.mean_error(tiny.load().as_mut()) < TINY_TOLERANCE);

    // Which also shows that the tolerance is tight enough, and that an edited folder is read again.
    tiny.edit_json("config.json", |config| config["rope_scaling"]["high_freq_factor"] = json!(2));
    assert!(expected.mean_error(tiny.load().as_mut()) > 3.0 * TINY_TOLERANCE);
}

#[test]
fn a_models_settings_may_be_saved_with_a_byte_order_mark() {
    let tiny = Tiny::new("llama3");
    for file in ["config.json", "model.safetensors.index.json"].map(|name| tiny.file(name)) {
        fs::write(&file, format!("\u{feff}{}", fs::read_to_string(&file).unwrap())).unwrap();
    }
    assert!(Predictions::of("llama3").mean_error(tiny.load().as_mut()) < TINY_TOLERANCE);
}

#[test]
fn cuda_predicts_the_same_where_there_is_a_gpu_and_fails_loudly_elsewhere() {
    let tiny = Tiny::new("llama3");
    let expected = aprd_models::expected_device(Device::Auto).unwrap();
    assert_eq!(tiny.load_on(Device::Auto).unwrap().device(), expected);
    let on_cuda = tiny.load_on(Device::Cuda);
    if expected.device == Device::Cuda {
        let mut model = on_cuda.unwrap();
        assert_eq!(model.device().device, Device::Cuda);
        assert!(Predictions::of("llama3").mean_error(model.as_mut()) < TINY_TOLERANCE);
    } else {
        let problem: UserError = on_cuda.err().unwrap().downcast().unwrap();
        assert!(problem.cause.contains(&expected.reason), "{problem}");
    }
}

#[test]
fn an_adapter_counts_for_edits_and_changes_nothing_else() {
    let tiny = Tiny::new("qwen2");
    let (plain, adapted) = (Predictions::of("qwen2"), Predictions::of("adapted"));
    let without = plain.mean_error(tiny.load_on(Device::Auto).unwrap().as_mut());
    fs::copy(REFERENCE.join("adapter.safetensors"), tiny.file("adapter.safetensors")).unwrap();
    let mut model = tiny.load_on(Device::Auto).unwrap();
    assert!(adapted.mean_error(model.as_mut()) > 3.0 * TINY_TOLERANCE);
    model.turn_to(Task::Edits);
    assert!(adapted.mean_error(model.as_mut()) < TINY_TOLERANCE);
    model.turn_to(Task::Code);
    assert_eq!(plain.mean_error(model.as_mut()), without);
}

#[test]
fn a_tree_that_is_grown_and_pruned_at_random_predicts_what_each_sequence_does_alone() {
    let tiny = Tiny::new("llama3");
    let (mut packed, mut alone) = (tiny.load(), tiny.load());
    let mut random = fastrand::Rng::with_seed(7);
    let (mut tree, mut together, mut apart) = (Vec::<Input>::new(), Vec::new(), Vec::new());
    for _ in 0..40 {
        let mut parents: Vec<_> = (0..tree.len()).filter(|&node| packed.cached(node).is_some()).collect();
        let first = tree.len();
        for node in first..first + random.usize(1..20) {
            let parent = random.choice(&parents).copied().filter(|_| random.u8(..20) > 0);
            tree.push(Input { node, parent, token: random.u32(..500) });
            parents.push(node);
        }
        let fresh = &tree[first..];
        let queries: Vec<_> =
            (0..8).map(|_| Query { input: random.usize(..fresh.len()), token: random.u32(..500) }).collect();
        together.extend(packed.run(fresh, &queries).unwrap());

        for query in queries {
            let ancestry = std::iter::successors(Some(fresh[query.input]), |input| Some(tree[input.parent?]));
            let mut sequence: Vec<_> = ancestry.collect();
            sequence.reverse();
            alone.keep_only(&[]);
            let step = |&input: &Input| alone.run(&[input], &[Query { input: 0, ..query }]).unwrap()[0];
            apart.extend(sequence.iter().map(step).collect::<Vec<_>>().pop());
        }
        parents.retain(|_| random.u8(..3) == 0);
        packed.keep_only(&parents);
        assert!(parents.iter().all(|&node| packed.cached(node).is_some()));
    }
    assert!((0..tree.len()).any(|node| packed.cached(node).is_none()), "something was pruned");
    assert_eq!(packed.tokens_run(), tree.len() as u64);
    assert!(mean_difference(&together, &apart) < 0.002);
}

#[test]
fn a_sequence_longer_than_the_model_reads_is_refused() {
    let error = Tiny::new("qwen2").load().run(&chain(&[1; 513]), &[]).unwrap_err();
    assert!(error.to_string().contains("at most 512 tokens"), "{error}");
}

#[derive(Message)]
struct OnnxModel {
    #[prost(message, required, tag = "7")]
    graph: OnnxGraph,
}

#[derive(Message)]
struct OnnxGraph {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<OnnxNode>,
}

#[derive(Message)]
struct OnnxNode {
    #[prost(string, tag = "4")]
    operator: String,
}

#[test]
fn the_graph_uses_only_operators_with_kernels_for_both_the_cpu_and_cuda() {
    // Check ONNX Runtime's docs/OperatorKernels.md for 32-bit floats before adding to this.
    let on_both = BTreeSet::from([
        "Add",
        "ArgMax",
        "Cast",
        "Concat",
        "FusedMatMul",
        "Gather",
        "LogSoftmax",
        "MatMulNBits",
        "Mul",
        "QuickGelu",
        "Reshape",
        "RotaryEmbedding",
        "Shape",
        "SimplifiedLayerNormalization",
        "Softmax",
        "Split",
        "Sub",
        "Transpose",
    ]);
    for name in TINY_MODELS {
        let tiny = Tiny::new(name);
        tiny.load();
        let model = OnnxModel::decode(&*fs::read(tiny.graphs()[0].join("model.onnx")).unwrap()).unwrap();
        let used: BTreeSet<_> = model.graph.nodes.iter().map(|node| node.operator.as_str()).collect();
        assert_eq!(used, on_both, "{name}");
    }
}
