//! The Llama and Qwen2 decoder as a graph that runs a tree of tokens over a read-only cache.
//!
//! Below, T counts the tokens of a pass and C the cached ones. Every operator has a 32-bit float
//! kernel for both the CPU and CUDA, which rules out the fused `GroupQueryAttention`.

use anyhow::Result;
use aprd_host::Cancel;

use super::builder::Builder;
use super::onnx::{Attribute, Element};
use super::quantize::quantize;
use super::weights::Weights;
use super::{Config, Shape};

/// Divides the width of every common model; docs/models.md compares the choices.
const BLOCK_SIZE: usize = 64;
/// Lets the CPU kernel round activations to eight bits too, block by block.
const ACCURACY_LEVEL: usize = 4;

/// The graph's inputs and outputs.
pub mod names {
    /// `[1, T]`
    pub const TOKENS: &str = "tokens";
    /// `[1, T]`
    pub const POSITIONS: &str = "positions";
    /// `[T × heads per group, C + T]`, added to the attention scores.
    pub const MASK: &str = "mask";
    /// The two numbers C and T.
    pub const LENGTHS: &str = "lengths";
    /// The tokens whose successors are asked about.
    pub const ROWS: &str = "rows";
    /// Places in the flattened `[rows, vocabulary]` table of log-probabilities.
    pub const QUERIES: &str = "queries";
    /// Those of the rows whose likeliest successors are wanted.
    pub const CHOICES: &str = "choices";
    /// One truth value: whether the adapter takes part.
    pub const ADAPTED: &str = "adapted";
    /// `[1, rows, width]`: what the head reads.
    pub const STATES: &str = "states";
    /// One for each query.
    pub const LOG_PROBABILITIES: &str = "log_probabilities";
    /// `[1, choices, 1]`
    pub const LIKELIEST: &str = "likeliest";

    /// `[C, groups, head size]`. Layer n has its keys in plane 2n and its values in the next. It may overlap `fresh`.
    pub fn cached(plane: usize) -> String {
        format!("cached.{plane}")
    }

    /// `[T, groups, head size]`, to be appended to the same plane.
    pub fn fresh(plane: usize) -> String {
        format!("fresh.{plane}")
    }
}

pub fn describe(
    graph: &mut Builder,
    config: &Config,
    weights: &Weights,
    adapter: &Weights,
    cancel: &Cancel,
) -> Result<()> {
    for name in [names::TOKENS, names::POSITIONS, names::LENGTHS, names::ROWS, names::QUERIES, names::CHOICES]
    {
        graph.input(name, Element::I64);
    }
    graph.input(names::MASK, Element::F32);
    graph.input(names::ADAPTED, Element::Bool);
    let mut decoder = Decoder { graph, config, shape: config.shape(), weights, adapter };
    let mut hidden = decoder.embed()?;
    let rotation = decoder.rotary_tables()?;
    for layer in 0..decoder.shape.layers {
        cancel.check()?;
        let attended = decoder.attention(layer, &hidden, &rotation)?;
        hidden = decoder.graph.node("Add", &[&hidden, &attended], &[]);
        let transformed = decoder.feed_forward(layer, &hidden)?;
        hidden = decoder.graph.node("Add", &[&hidden, &transformed], &[]);
    }
    decoder.predict(&hidden)
}

struct Decoder<'a> {
    graph: &'a mut Builder,
    config: &'a Config,
    shape: Shape,
    weights: &'a Weights,
    adapter: &'a Weights,
}

impl Decoder<'_> {
    /// The table stays as it is stored: the runtime maps it, so only the rows in use take memory.
    fn embed(&mut self) -> Result<String> {
        let (name, size) = ("model.embed_tokens.weight", [self.shape.vocabulary, self.config.hidden_size]);
        let stored = self.weights.get(name, &size)?;
        let table = self.graph.weight(name, stored.element, &size, stored.bytes)?;
        let rows = self.graph.node("Gather", &[&table, names::TOKENS], &[]);
        Ok(self.graph.node("Cast", &[&rows], &[Attribute::int("to", Element::F32 as i64)]))
    }

    fn rotary_tables(&mut self) -> Result<[String; 2]> {
        let frequencies = self.config.rotary_frequencies()?;
        let positions = self.shape.positions;
        let mut table = |name, function: fn(f64) -> f64| {
            let angles = (0..positions).flat_map(|at| frequencies.iter().map(move |step| at as f64 * step));
            let values: Vec<f32> = angles.map(|angle| function(angle) as f32).collect();
            self.graph.floats(name, &[positions, frequencies.len()], &values)
        };
        Ok([table("cosines", f64::cos)?, table("sines", f64::sin)?])
    }

    fn attention(&mut self, layer: usize, hidden: &str, [cosines, sines]: &[String; 2]) -> Result<String> {
        let Shape { groups, heads_per_group, head_size, .. } = self.shape;
        let (key_size, query_size) = (groups * head_size, groups * heads_per_group * head_size);
        let hidden_size = self.config.hidden_size;
        let module = |name| format!("model.layers.{layer}.{name}");

        let normal = self.normalize(&module("input_layernorm"), hidden)?;
        let queries = self.linear(&module("self_attn.q_proj"), &normal, hidden_size, query_size)?;
        let keys = self.linear(&module("self_attn.k_proj"), &normal, hidden_size, key_size)?;
        let values = self.linear(&module("self_attn.v_proj"), &normal, hidden_size, key_size)?;
        let [queries, keys] = [queries, keys].map(|heads| {
            self.graph.node("com.microsoft.RotaryEmbedding", &[&heads, names::POSITIONS, cosines, sines], &[])
        });
        // Each takes its shape from the one before, so both outputs are written before the cache is read.
        let mut shape = self.graph.integers(&[-1, groups as i64, head_size as i64]);
        let [keys, values] = [(2 * layer, keys), (2 * layer + 1, values)].map(|(plane, fresh)| {
            self.graph.node("Reshape", &[&fresh, &shape], &[]);
            let fresh = self.graph.output_latest(&names::fresh(plane), Element::F32);
            shape = self.graph.node("Shape", &[&fresh], &[]);
            [self.graph.input(&names::cached(plane), Element::F32), fresh]
        });
        let heads = self.graph.integers(&[1, 1, heads_per_group as i64]);
        let shape = self.graph.node("Mul", &[&shape, &heads], &[]);
        let queries = self.graph.node("Reshape", &[&queries, &shape], &[]);
        let mixed = self.attend(&queries, &keys, &values);
        self.linear(&module("self_attn.o_proj"), &mixed, query_size, hidden_size)
    }

    /// Keys and values come as a cached and a fresh part. Joining the scores instead of those
    /// parts, and multiplying across their strides, leaves the cache uncopied.
    fn attend(&mut self, queries: &str, keys: &[String; 2], values: &[String; 2]) -> String {
        let (groups, head_size) = (self.shape.groups as i64, self.shape.head_size as i64);
        let group_size = self.shape.heads_per_group as i64 * head_size;
        let graph = &mut *self.graph;
        let swap = [Attribute::ints("perm", &[1, 0, 2])];
        let last_axis = [Attribute::int("axis", 2)];
        let by_group = Attribute::int("transBatchB", 1);

        // The heads of one group become rows of one matrix: [groups, T × heads per group, head size].
        let queries = graph.node("Transpose", &[queries], &swap);
        let queries = graph.reshape(&queries, &[groups, -1, head_size]);

        let scale = Attribute::float("alpha", (head_size as f32).sqrt().recip());
        let scoring = [by_group.clone(), Attribute::int("transB", 1), scale];
        let scores =
            keys.each_ref().map(|keys| graph.node("com.microsoft.FusedMatMul", &[&queries, keys], &scoring));
        let scores = graph.node("Concat", &[&scores[0], &scores[1]], &last_axis);
        let scores = graph.node("Add", &[&scores, names::MASK], &[]);
        let shares = graph.node("Softmax", &[&scores], &last_axis);
        let shares: [_; 2] = graph.node_with_outputs("Split", &[&shares, names::LENGTHS], &last_axis);
        // With a factor of one, a single row would get a kernel that sums in another order.
        let [negated, fresh] = [(0, -1.0), (1, 1.0)].map(|(part, factor)| {
            let mixing = [by_group.clone(), Attribute::float("alpha", factor)];
            graph.node("com.microsoft.FusedMatMul", &[&shares[part], &values[part]], &mixing)
        });
        let mixed = graph.node("Sub", &[&fresh, &negated], &[]);

        let mixed = graph.reshape(&mixed, &[groups, -1, group_size]);
        let mixed = graph.node("Transpose", &[&mixed], &swap);
        graph.reshape(&mixed, &[1, -1, groups * group_size])
    }

    fn feed_forward(&mut self, layer: usize, hidden: &str) -> Result<String> {
        let (narrow, wide) = (self.config.hidden_size, self.config.intermediate_size);
        let module = |name| format!("model.layers.{layer}.{name}");
        let normal = self.normalize(&module("post_attention_layernorm"), hidden)?;
        let gate = self.linear(&module("mlp.gate_proj"), &normal, narrow, wide)?;
        let up = self.linear(&module("mlp.up_proj"), &normal, narrow, wide)?;
        // With an alpha of one, this is SiLU.
        let gate = self.graph.node("com.microsoft.QuickGelu", &[&gate], &[Attribute::float("alpha", 1.0)]);
        let gated = self.graph.node("Mul", &[&gate, &up], &[]);
        self.linear(&module("mlp.down_proj"), &gated, wide, narrow)
    }

    /// The head is a fifth of a small model's work, so it sees only the rows that are asked about.
    fn predict(&mut self, hidden: &str) -> Result<()> {
        let rows = self.graph.node("Gather", &[hidden, names::ROWS], &[Attribute::int("axis", 1)]);
        self.normalize("model.norm", &rows)?;
        let normal = self.graph.output_latest(names::STATES, Element::F32);
        let head = if self.config.tie_word_embeddings { "model.embed_tokens" } else { "lm_head" };
        let logits = self.linear(head, &normal, self.config.hidden_size, self.shape.vocabulary)?;
        let table = self.graph.node("LogSoftmax", &[&logits], &[Attribute::int("axis", 2)]);
        let table = self.graph.reshape(&table, &[-1]);
        self.graph.node("Gather", &[&table, names::QUERIES], &[]);
        self.graph.output_latest(names::LOG_PROBABILITIES, Element::F32);
        let chosen = self.graph.node("Gather", &[&logits, names::CHOICES], &[Attribute::int("axis", 1)]);
        self.graph.node("ArgMax", &[&chosen], &[Attribute::int("axis", 2)]);
        self.graph.output_latest(names::LIKELIEST, Element::I64);
        Ok(())
    }

    fn normalize(&mut self, module: &str, input: &str) -> Result<String> {
        let gains = self.vector(&format!("{module}.weight"), self.config.hidden_size)?;
        let attributes = [Attribute::float("epsilon", self.config.rms_norm_eps), Attribute::int("axis", -1)];
        Ok(self.graph.node("SimplifiedLayerNormalization", &[input, &gains], &attributes))
    }

    /// Every projection is made here, one for each module of the checkpoint.
    fn linear(&mut self, module: &str, input: &str, inputs: usize, outputs: usize) -> Result<String> {
        let matrix = self.weights.floats(&format!("{module}.weight"), &[outputs, inputs])?;
        let quantized = quantize(&matrix, inputs, BLOCK_SIZE);
        let layout = [outputs, inputs.div_ceil(BLOCK_SIZE), BLOCK_SIZE];
        let bytes = self.graph.weight(&format!("{module}.bytes"), Element::U8, &layout, &quantized.bytes)?;
        let scales = self.graph.floats(&format!("{module}.scales"), &layout[..2], &quantized.scales)?;
        let attributes = [
            ("K", inputs),
            ("N", outputs),
            ("bits", 8),
            ("block_size", BLOCK_SIZE),
            ("accuracy_level", ACCURACY_LEVEL),
        ]
        .map(|(name, value)| Attribute::int(name, value as i64));
        let product = self.graph.node("com.microsoft.MatMulNBits", &[input, &bytes, &scales], &attributes);
        let product = self.adapt(module, input, product, [inputs, outputs])?;

        let bias = format!("{module}.bias");
        if !self.weights.has(&bias) {
            return Ok(product);
        }
        // Not the operator's own bias input, which its CUDA kernel has not always taken.
        let bias = self.vector(&bias, outputs)?;
        Ok(self.graph.node("Add", &[&product, &bias], &[]))
    }

    /// Adds the adapter's low-rank update, so that both tasks run on the same weights.
    fn adapt(
        &mut self,
        module: &str,
        input: &str,
        product: String,
        [inputs, outputs]: [usize; 2],
    ) -> Result<String> {
        let (down, up) = (format!("{module}.down"), format!("{module}.up"));
        let Some(&[_, rank]) = self.adapter.shape_of(&down) else { return Ok(product) };
        for (name, shape) in [(&down, [inputs, rank]), (&up, [rank, outputs])] {
            self.graph.floats(name, &shape, &self.adapter.floats(name, &shape)?)?;
        }
        Ok(self.graph.changed_if(names::ADAPTED, &product, |graph| {
            let narrow = graph.node("MatMul", &[input, &down], &[]);
            let update = graph.node("MatMul", &[&narrow, &up], &[]);
            graph.node("Add", &[&product, &update], &[])
        }))
    }

    fn vector(&mut self, name: &str, size: usize) -> Result<String> {
        self.graph.floats(name, &[size], &self.weights.floats(name, &[size])?)
    }
}
