//! The model over one long sequence, whose cache stays on the device.

use anyhow::{Result, ensure};
use aprd_api::{Device, DeviceInUse};
use aprd_host::Cancel;
use ort::session::{OutputSelector, RunOptions};

use super::pass::{HIDDEN, Pass};
use super::planes::Planes;
use super::runner::Runner;
use crate::files::Prepared;
use crate::graph::{Shape, names};
use crate::{Query, Token, Vocabulary};

/// Short enough that a cancellation is soon seen on the CPU.
const TOKENS_PER_PASS: usize = 128;

/// Each call is given the whole sequence, and runs only what the previous one did not begin with.
pub struct Sequence {
    /// Freed before the session whose memory it may be.
    planes: Option<Planes>,
    pub(super) runner: Runner,
    cached: Vec<Token>,
}

#[derive(Default)]
struct Answers {
    log_probabilities: Vec<f32>,
    likeliest: Vec<Token>,
}

impl Sequence {
    pub fn load(prepared: &Prepared, request: Device) -> Result<(Self, Vocabulary)> {
        let (runner, vocabulary) = Runner::load(prepared, request)?;
        let mut sequence = Self { planes: None, runner, cached: Vec::new() };
        if sequence.device().device == Device::Cuda {
            // A batch and a single token have different kernels.
            let tokens = vec![0; sequence.longest().min(TOKENS_PER_PASS + 1)];
            sequence.likeliest(&tokens, 1, &Cancel::default())?;
        }
        Ok((sequence, vocabulary))
    }

    pub fn device(&self) -> DeviceInUse {
        self.runner.device.clone()
    }

    pub fn longest(&self) -> usize {
        self.runner.shape.positions
    }

    /// The likeliest successor of each of the last `count` tokens.
    pub fn likeliest(&mut self, tokens: &[Token], count: usize, cancel: &Cancel) -> Result<Vec<Token>> {
        let queries: Vec<_> =
            (tokens.len() - count..tokens.len()).map(|input| Query { input, token: 0 }).collect();
        Ok(self.run(tokens, &queries, cancel)?.likeliest)
    }

    /// How likely each of `next` is to follow.
    pub fn log_probabilities(
        &mut self,
        tokens: &[Token],
        next: &[Token],
        cancel: &Cancel,
    ) -> Result<Vec<f32>> {
        let queries: Vec<_> = next.iter().map(|&token| Query { input: tokens.len() - 1, token }).collect();
        Ok(self.run(tokens, &queries, cancel)?.log_probabilities)
    }

    /// The queries are in order, and their inputs count from the start of `tokens`.
    fn run(&mut self, tokens: &[Token], queries: &[Query], cancel: &Cancel) -> Result<Answers> {
        ensure!(tokens.len() <= self.longest(), "the model reads at most {} tokens", self.longest());
        let shared = self.cached.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        self.cached.truncate(queries.first().map_or(shared, |first| first.input.min(shared)));
        let mut answers = Answers::default();
        while self.cached.len() < tokens.len() {
            cancel.check()?;
            let range = self.cached.len()..tokens.len().min(self.cached.len() + TOKENS_PER_PASS);
            let own = queries.iter().filter(|query| range.contains(&query.input));
            let own: Vec<_> = own.map(|&query| Query { input: query.input - range.start, ..query }).collect();
            if let Err(error) = self.append(&tokens[range], &own, &mut answers) {
                // The cache is lost with the device.
                (self.planes, self.cached, answers) = Default::default();
                self.runner.fall_back(error)?;
            }
        }
        Ok(answers)
    }

    fn append(&mut self, tokens: &[Token], queries: &[Query], answers: &mut Answers) -> Result<()> {
        let shape @ Shape { layers, heads_per_group, .. } = self.runner.shape;
        let planes = match &mut self.planes {
            Some(planes) => planes,
            none => none.insert(Planes::new(&self.runner)?),
        };
        let (start, end) = (self.cached.len(), self.cached.len() + tokens.len());
        // The new tokens are read back from the cache, so that a sum has one order wherever a pass begins.
        // Rounding the activations would blow the least difference up until it changed the text.
        let mask = (0..tokens.len() * heads_per_group).flat_map(|row| {
            let own = start + row / heads_per_group;
            (0..end + tokens.len()).map(move |column| if column <= own { 0.0 } else { HIDDEN })
        });
        let pass =
            Pass::new(&shape, tokens.iter().copied().zip(start..), end, mask.collect(), queries)?.choosing();

        let (mut feed, mut wanted) = (pass.feed()?, OutputSelector::default().without(names::STATES));
        for plane in 0..2 * layers {
            // SAFETY: both end with this call, and the graph writes the fresh positions before it reads any.
            let (cached, fresh) =
                unsafe { (planes.window(plane, 0..end)?, planes.window(plane, start..end)?) };
            feed.push((names::cached(plane), cached.into()));
            wanted = wanted.preallocate(names::fresh(plane), fresh);
        }
        let options = RunOptions::new()?.with_outputs(wanted);
        let outputs = self.runner.session.run_with_options(feed, &options)?;
        answers.log_probabilities.extend(pass.answers(&outputs)?);
        if !queries.is_empty() {
            let likeliest = outputs[names::LIKELIEST].try_extract_tensor::<i64>()?.1;
            answers.likeliest.extend(likeliest.iter().map(|&token| token as Token));
        }
        self.cached.extend(tokens);
        Ok(())
    }
}
