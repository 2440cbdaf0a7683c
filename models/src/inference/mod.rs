//! Runs the graph through ONNX Runtime.

mod cache;
pub mod session;

use std::path::Path;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Result, ensure};
use aprd_api::{Device, DeviceInUse};
use aprd_host::UserError;
use ort::environment::Environment;
use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;

use crate::files::{Prepared, cause};
use crate::graph::{GRAPH_FILE, SHAPE_FILE, Shape, TOKENIZER_FILE, names};
use crate::{Input, LanguageModel, NodeId, Query, Task, Vocabulary, device};
use cache::Cache;

pub struct OnnxModel {
    session: Session,
    shape: Shape,
    cache: Cache,
    vocabulary: Arc<Vocabulary>,
    device: DeviceInUse,
    tokens_run: u64,
    task: Task,
    states: Vec<f32>,
}

impl OnnxModel {
    pub fn load(Prepared { graph_folder, library, mut device }: Prepared, request: Device) -> Result<Self> {
        let environment = session::environment(&library)?;
        if device.device == Device::Cuda {
            match Self::open(&environment, &graph_folder, device).and_then(Self::try_out) {
                Ok(model) => return Ok(model),
                Err(error) => {
                    device =
                        device::choose(request, Some(format!("CUDA did not start ({})", cause(&error))))?;
                }
            }
        }
        Self::open(&environment, &graph_folder, device).map_err(|error| {
            UserError::setup(
                format!("Cannot load the converted model: {}.", cause(&error)),
                format!("Delete {}; it will be made again.", graph_folder.display()),
            )
            .into()
        })
    }

    fn open(environment: &Environment, folder: &Path, device: DeviceInUse) -> Result<Self> {
        let shape: Shape = serde_json::from_slice(&fs::read(folder.join(SHAPE_FILE))?)?;
        let (session, vocabulary) = thread::scope(|scope| {
            let vocabulary = scope.spawn(|| Vocabulary::read(&folder.join(TOKENIZER_FILE)));
            (session::open(environment, &folder.join(GRAPH_FILE), device.device), vocabulary.join())
        });
        let vocabulary = Arc::new(vocabulary.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        tracing::info!(device = ?device.device, reason = device.reason, "loading the model");
        Ok(Self {
            session: session?,
            shape,
            cache: Cache::new(&shape),
            vocabulary,
            device,
            tokens_run: 0,
            task: Task::Code,
            states: Vec::new(),
        })
    }

    /// A GPU that is too old or too full shows only when a kernel runs, and batches, cached tokens and the
    /// adapter each have kernels of their own.
    fn try_out(mut self) -> Result<Self> {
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
        Ok(self)
    }

    /// The inputs that are asked about, and each query's place in their table of log-probabilities.
    /// Neither is empty, which not every kernel would take.
    fn locate(&self, queries: &[Query], inputs: usize) -> Result<(Vec<i64>, Vec<i64>)> {
        if queries.is_empty() {
            return Ok((vec![0], vec![0]));
        }
        let mut row_of_input = vec![None; inputs];
        let (mut rows, mut places) = (Vec::new(), Vec::with_capacity(queries.len()));
        for &Query { input, token } in queries {
            ensure!(input < inputs && (token as usize) < self.shape.vocabulary, "a query is out of range");
            let row = *row_of_input[input].get_or_insert_with(|| {
                rows.push(input as i64);
                rows.len() - 1
            });
            places.push((row * self.shape.vocabulary + token as usize) as i64);
        }
        Ok((rows, places))
    }
}

impl LanguageModel for OnnxModel {
    fn device(&self) -> DeviceInUse {
        self.device.clone()
    }

    fn tokens_run(&self) -> u64 {
        self.tokens_run
    }

    fn vocabulary(&self) -> Arc<Vocabulary> {
        Arc::clone(&self.vocabulary)
    }

    fn run(&mut self, inputs: &[Input], queries: &[Query]) -> Result<Vec<f32>> {
        ensure!(!inputs.is_empty(), "a pass needs a token");
        let Shape { groups, heads_per_group, head_size, .. } = self.shape;
        let (cached, fresh) = (self.cache.slots(), inputs.len());
        let placed = self.cache.place(inputs)?;
        let tokens: Vec<i64> = inputs.iter().map(|input| input.token.into()).collect();
        let positions: Vec<i64> = placed.iter().map(|slot| slot.position as i64).collect();
        ensure!(
            placed.iter().all(|slot| slot.position < self.shape.positions),
            "the model reads at most {} tokens",
            self.shape.positions
        );
        let mask = self.cache.mask(&placed, heads_per_group);
        let lengths = [cached as i64, fresh as i64];
        let (rows, places) = self.locate(queries, fresh)?;
        let adapted = [self.task == Task::Edits];

        let mut feed = vec![
            view(names::ADAPTED, &[1], &adapted)?,
            view(names::TOKENS, &[1, fresh], &tokens)?,
            view(names::POSITIONS, &[1, fresh], &positions)?,
            view(names::MASK, &[fresh * heads_per_group, cached + fresh], &mask)?,
            view(names::LENGTHS, &[2], &lengths)?,
            view(names::ROWS, &[rows.len()], &rows)?,
            view(names::QUERIES, &[places.len()], &places)?,
        ];
        for (plane, values) in self.cache.planes().iter().enumerate() {
            feed.push(view(&names::cached(plane), &[cached, groups, head_size], values)?);
        }
        let outputs = self.session.run(feed).map_err(|error| match self.device.device {
            Device::Cuda => {
                UserError::setup(format!("The model failed on CUDA: {error}."), "Use `--device cpu`.").into()
            }
            _ => anyhow::Error::from(error),
        })?;
        let floats = |name: &str| outputs[name].try_extract_tensor::<f32>().map(|(_, values)| values);

        let answers = floats(names::LOG_PROBABILITIES)?[..queries.len()].to_vec();
        ensure!(!answers.iter().any(|answer| answer.is_nan()), "the model's output is not a number");
        let planes = (0..self.cache.planes().len()).map(|plane| floats(&names::fresh(plane)));
        self.cache.append(placed, &planes.collect::<Result<Vec<_>, _>>()?);
        self.states = floats(names::STATES)?.to_vec();
        self.tokens_run += fresh as u64;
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

/// A graph input that borrows its values.
pub fn view<'a, T>(name: &str, shape: &[usize], values: &'a [T]) -> Result<(String, SessionInputValue<'a>)>
where
    T: ort::value::PrimitiveTensorElementType + Clone + std::fmt::Debug + 'static,
{
    Ok((name.into(), TensorRef::from_array_view((shape.to_vec(), values))?.into()))
}

#[cfg(test)]
mod tests {
    use aprd_host::{Cancel, Folders};

    use super::*;
    use crate::{Setup, files};

    /// Loads as if a driver had been found.
    fn load_expecting_cuda(request: Device) -> Result<OnnxModel> {
        let home = tempfile::tempdir()?;
        let folders = &Folders { home: home.path().into(), ..Folders::from_environment()? };
        let (artifacts, cancel) = (&aprd_build::Resolver::new(folders, None), &Cancel::default());
        let setup =
            Setup { folders, artifacts, model: None, device: Device::Auto, progress: &|_| {}, cancel };
        OnnxModel::load(
            Prepared { device: device::choose(request, None)?, ..files::prepare(&setup)? },
            request,
        )
    }

    #[test]
    fn when_cuda_does_not_start_auto_falls_back_with_the_reason_and_cuda_fails() {
        let auto = load_expecting_cuda(Device::Auto).unwrap().device;
        let cuda = load_expecting_cuda(Device::Cuda);
        if device::cuda_obstacle().is_none() {
            assert_eq!([auto.device, cuda.unwrap().device.device], [Device::Cuda; 2]);
        } else {
            assert_eq!(auto.device, Device::Cpu);
            assert!(auto.reason.starts_with("CUDA did not start"), "{}", auto.reason);
            assert!(cuda.err().unwrap().downcast::<UserError>().unwrap().cause.contains(&auto.reason));
        }
    }
}
