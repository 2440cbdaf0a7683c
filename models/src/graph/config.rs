//! A model's `config.json`.

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Shape, VERSION};

/// Far more than a prompt needs; it bounds the rotary tables.
const MAX_POSITIONS: usize = 8192;
const DEFAULT_ROPE_THETA: f64 = 10_000.0;

#[derive(Debug, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    #[serde(default = "default_epsilon")]
    pub rms_norm_eps: f32,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    vocab_size: usize,
    max_position_embeddings: Option<usize>,
    hidden_act: Option<String>,
    #[serde(default)]
    use_sliding_window: bool,
    quantization_config: Option<Value>,
    rope_theta: Option<f64>,
    rope_scaling: Option<Rope>,
    /// Where transformers 5 writes both of the above.
    rope_parameters: Option<Rope>,
}

#[derive(Debug, Deserialize)]
struct Rope {
    rope_type: Option<String>,
    #[serde(rename = "type")]
    older_type: Option<String>,
    rope_theta: Option<f64>,
    factor: Option<f64>,
    low_freq_factor: Option<f64>,
    high_freq_factor: Option<f64>,
    original_max_position_embeddings: Option<f64>,
}

fn default_epsilon() -> f32 {
    1e-6
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).context("its config.json cannot be read")?;
        let json: Value =
            serde_json::from_str(&aprd_host::decode(&bytes)).context("its config.json is damaged")?;
        let family = &json["model_type"];
        ensure!(family == "llama" || family == "qwen2", "its model_type is {family}");
        let config: Self = serde_json::from_value(json).context("its config.json is incomplete")?;
        config.check()?;
        Ok(config)
    }

    fn check(&self) -> Result<()> {
        ensure!(self.quantization_config.is_none(), "its weights are already quantised");
        ensure!(!self.use_sliding_window, "it uses sliding-window attention");
        if let Some(activation) = &self.hidden_act {
            ensure!(activation == "silu", "its activation is {activation:?}");
        }
        let heads = self.num_attention_heads;
        let groups = self.num_key_value_heads.unwrap_or(heads);
        ensure!(heads > 0 && heads.is_multiple_of(groups), "its {heads} heads do not form {groups} groups");
        let Shape { layers, head_size, vocabulary, positions, .. } = self.shape();
        let sizes =
            [layers, heads, head_size, vocabulary, positions, self.hidden_size, self.intermediate_size];
        ensure!(
            sizes.iter().all(|size| (1..1 << 20).contains(size)) && head_size.is_multiple_of(2),
            "its config.json holds an impossible size"
        );
        self.rotary_frequencies().map(drop)
    }

    pub fn shape(&self) -> Shape {
        let groups = self.num_key_value_heads.unwrap_or(self.num_attention_heads);
        Shape {
            version: VERSION,
            layers: self.num_hidden_layers,
            groups,
            heads_per_group: self.num_attention_heads / groups,
            head_size: self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads),
            vocabulary: self.vocab_size,
            positions: self.max_position_embeddings.unwrap_or(MAX_POSITIONS).min(MAX_POSITIONS),
        }
    }

    /// The angle by which each pair of a head's dimensions turns from one position to the next.
    pub fn rotary_frequencies(&self) -> Result<Vec<f64>> {
        let rope = self.rope_scaling.as_ref().or(self.rope_parameters.as_ref());
        let theta = rope.and_then(|rope| rope.rope_theta).or(self.rope_theta).unwrap_or(DEFAULT_ROPE_THETA);
        let pairs = self.shape().head_size / 2;
        let frequencies = (0..pairs).map(|pair| theta.powf(-(pair as f64) / pairs as f64));
        frequencies.map(|frequency| rope.map_or(Ok(frequency), |rope| rope.scale(frequency))).collect()
    }
}

impl Rope {
    fn scale(&self, frequency: f64) -> Result<f64> {
        let need = |value: Option<f64>| value.context("its rope scaling is incomplete");
        match self.rope_type.as_deref().or(self.older_type.as_deref()).unwrap_or("default") {
            "default" => Ok(frequency),
            "linear" => Ok(frequency / need(self.factor)?),
            "llama3" => {
                // Fast pairs keep their speed, slow ones are slowed further, and the rest blend.
                let turns = need(self.original_max_position_embeddings)? * frequency / TAU;
                let (low, high) = (need(self.low_freq_factor)?, need(self.high_freq_factor)?);
                let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
                Ok(frequency * (kept + (1.0 - kept) / need(self.factor)?))
            }
            other => bail!("its rope scaling is {other:?}"),
        }
    }
}
