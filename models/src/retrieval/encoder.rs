//! The dense encoder: a hub model's mean state, under a projection trained on pairs.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use aprd_host::fingerprint;
use half::f16;
use ort::session::Session;
use safetensors::SafeTensors;
use tokenizers::{Tokenizer, TruncationParams};

use crate::inference::session::{self, view};
use crate::{Setup, files};

pub const ENCODER_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const PROJECTION: &[u8] = include_bytes!("../../trained/projection.safetensors");
const MAX_TOKENS: usize = 96;
const STATE_SIZE: usize = 384;

/// Of length 1, with each number rounded to a byte. The default is near to nothing.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Vector(pub [i8; Self::SIZE]);

impl Vector {
    pub const SIZE: usize = 128;
    /// No number of a trained vector comes near a half, so bytes need not reach further.
    const SCALE: f32 = 254.0;

    pub fn similarity(&self, other: &Self) -> f32 {
        let products = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.sum::<i32>() as f32 / (Self::SCALE * Self::SCALE)
    }
}

impl Default for Vector {
    fn default() -> Self {
        Self([0; Self::SIZE])
    }
}

/// It is small, and always runs on the CPU.
pub struct Encoder {
    session: Session,
    tokenizer: Tokenizer,
    projection: Vec<f32>,
}

impl Encoder {
    pub fn load(setup: &Setup) -> Result<Self> {
        let files = files::prepare_encoder(setup)?;
        let damaged = |error| anyhow!("{} is damaged: {error}", files.tokenizer.display());
        let mut tokenizer = Tokenizer::from_file(&files.tokenizer).map_err(damaged)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(damaged)?;
        let stored = SafeTensors::deserialize(PROJECTION)?.tensor("projection")?;
        Ok(Self {
            session: session::open_encoder(&session::environment(&files.library)?, &files.graph)?,
            tokenizer,
            projection: stored
                .data()
                .as_chunks()
                .0
                .iter()
                .map(|&half| f16::from_le_bytes(half).to_f32())
                .collect(),
        })
    }

    /// Changes whenever vectors do, so that stored ones can be told to be out of date.
    pub fn identity() -> &'static str {
        static IDENTITY: LazyLock<String> =
            LazyLock::new(|| fingerprint([ENCODER_MODEL.as_bytes(), PROJECTION]));
        &IDENTITY
    }

    pub fn encode(&mut self, text: &str) -> Result<Vector> {
        self.state(text).map(|state| self.project(&state))
    }

    /// What the projection takes. Texts go one by one, since the graph rounds a batch as a whole.
    pub fn state(&mut self, text: &str) -> Result<Vec<f32>> {
        let encoding =
            self.tokenizer.encode_fast(text, true).map_err(|error| anyhow!("tokenizing: {error}"))?;
        let tokens: Vec<_> = encoding.get_ids().iter().map(|&token| i64::from(token)).collect();
        let (shape, ones, zeros) = ([1, tokens.len()], vec![1_i64; tokens.len()], vec![0_i64; tokens.len()]);
        let outputs = self.session.run(vec![
            view("input_ids", &shape, &tokens)?,
            view("attention_mask", &shape, &ones)?,
            view("token_type_ids", &shape, &zeros)?,
        ])?;
        let (_, states) = outputs[0].try_extract_tensor::<f32>()?;
        let mean = |place| states.iter().skip(place).step_by(STATE_SIZE).sum::<f32>() / tokens.len() as f32;
        Ok((0..STATE_SIZE).map(mean).collect())
    }

    fn project(&self, state: &[f32]) -> Vector {
        let rows = self.projection.chunks(STATE_SIZE);
        let projected: Vec<_> =
            rows.map(|row| row.iter().zip(state).map(|(a, b)| a * b).sum::<f32>()).collect();
        let length = projected.iter().map(|value| value * value).sum::<f32>().sqrt();
        Vector(std::array::from_fn(|place| (projected[place] / length * Vector::SCALE).round() as i8))
    }
}
