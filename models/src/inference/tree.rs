//! The model over a tree of tokens, whose cache is in main memory.

use std::sync::Arc;

use anyhow::Result;
use aprd_api::{Device, DeviceInUse};

use super::cache::{Cache, Slot};
use super::pass::Pass;
use super::runner::Runner;
use super::session::view;
use crate::files::Prepared;
use crate::graph::{Shape, names};
use crate::{Input, LanguageModel, NodeId, Query, Task, Vocabulary};

pub struct OnnxModel {
    pub(super) runner: Runner,
    cache: Cache,
    vocabulary: Arc<Vocabulary>,
    tokens_run: u64,
    task: Task,
    states: Vec<f32>,
}

impl OnnxModel {
    pub fn load(prepared: &Prepared, request: Device) -> Result<Self> {
        let (runner, vocabulary) = Runner::load(prepared, request)?;
        let (cache, vocabulary) = (Cache::new(&runner.shape), Arc::new(vocabulary));
        let mut model =
            Self { runner, cache, vocabulary, tokens_run: 0, task: Task::Code, states: Vec::new() };
        if model.runner.device.device == Device::Cuda {
            model.try_out()?;
        }
        Ok(model)
    }

    /// A GPU that is too old or too full shows only when a kernel runs, and batches, cached tokens and the
    /// adapter each have kernels of their own.
    fn try_out(&mut self) -> Result<()> {
        const BATCH: NodeId = 64;
        let inputs: Vec<_> =
            (0..=BATCH).map(|node| Input { node, parent: node.checked_sub(1), token: 0 }).collect();
        for task in [Task::Edits, Task::Code] {
            self.turn_to(task);
            for pass in inputs.chunks(BATCH) {
                self.run(pass, &[Query { input: 0, token: 0 }])?;
            }
        }
        self.keep_only(&[]);
        self.tokens_run = 0;
        Ok(())
    }

    fn run_pass(&mut self, pass: &Pass, placed: &[Slot]) -> Result<Vec<f32>> {
        let Shape { groups, head_size, .. } = self.runner.shape;
        let mut feed = pass.feed()?;
        for (plane, values) in self.cache.planes().iter().enumerate() {
            feed.push(view(&names::cached(plane), &[self.cache.slots(), groups, head_size], values)?);
        }
        let outputs = self.runner.session.run(feed)?;
        let floats = |name: &str| outputs[name].try_extract_tensor::<f32>().map(|(_, values)| values);
        let answers = pass.answers(&outputs)?;
        self.states = floats(names::STATES)?.to_vec();
        let planes = (0..self.cache.planes().len()).map(|plane| floats(&names::fresh(plane)));
        self.cache.append(placed, &planes.collect::<Result<Vec<_>, _>>()?);
        Ok(answers)
    }
}

impl LanguageModel for OnnxModel {
    fn device(&self) -> DeviceInUse {
        self.runner.device.clone()
    }

    fn tokens_run(&self) -> u64 {
        self.tokens_run
    }

    fn vocabulary(&self) -> Arc<Vocabulary> {
        Arc::clone(&self.vocabulary)
    }

    fn run(&mut self, inputs: &[Input], queries: &[Query]) -> Result<Vec<f32>> {
        let (shape, placed) = (self.runner.shape, self.cache.place(inputs)?);
        let tokens = inputs.iter().zip(&placed).map(|(input, slot)| (input.token, slot.position));
        let mask = self.cache.mask(&placed, shape.heads_per_group);
        let pass =
            Pass::new(&shape, tokens, self.cache.slots(), mask, queries)?.adapted(self.task == Task::Edits);
        let answers = self.run_pass(&pass, &placed).or_else(|error| {
            self.runner.fall_back(error)?;
            self.run_pass(&pass, &placed)
        })?;
        self.tokens_run += inputs.len() as u64;
        Ok(answers)
    }

    fn states(&self) -> &[f32] {
        &self.states
    }

    fn turn_to(&mut self, task: Task) {
        if std::mem::replace(&mut self.task, task) != task {
            self.keep_only(&[]);
        }
    }

    fn cached(&self, node: NodeId) -> Option<Input> {
        self.cache.get(node)
    }

    fn keep_only(&mut self, nodes: &[NodeId]) {
        self.cache.keep_only(nodes);
    }
}
