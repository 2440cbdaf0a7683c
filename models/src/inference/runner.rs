//! A graph that is open on a device, and leaves a GPU that fails.

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::Result;
use aprd_api::{Device, DeviceInUse};
use aprd_host::UserError;
use ort::environment::Environment;
use ort::session::Session;

use super::session;
use crate::files::{Prepared, cause};
use crate::graph::{GRAPH_FILE, SHAPE_FILE, Shape, TOKENIZER_FILE};
use crate::{Vocabulary, device};

pub struct Runner {
    pub session: Session,
    pub shape: Shape,
    pub device: DeviceInUse,
    request: Device,
    folder: PathBuf,
    environment: Environment,
}

impl Runner {
    /// Reads the tokenizer meanwhile.
    pub fn load(prepared: &Prepared, request: Device) -> Result<(Self, Vocabulary)> {
        let (runner, vocabulary) = thread::scope(|scope| {
            let vocabulary = scope.spawn(|| Vocabulary::read(&prepared.graph_folder.join(TOKENIZER_FILE)));
            (Self::open(prepared, request), vocabulary.join())
        });
        let vocabulary = vocabulary.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((runner?, vocabulary.map_err(|error| damaged(prepared, &error))?))
    }

    fn open(prepared: &Prepared, request: Device) -> Result<Self> {
        let (environment, folder) = (session::environment(&prepared.library)?, &prepared.graph_folder);
        let open = |device: DeviceInUse| {
            tracing::info!(device = ?device.device, reason = device.reason, "loading the model");
            anyhow::Ok(Self {
                shape: serde_json::from_slice(&fs::read(folder.join(SHAPE_FILE))?)?,
                session: session::open(&environment, &folder.join(GRAPH_FILE), device.device)?,
                device,
                request,
                folder: folder.clone(),
                environment: environment.clone(),
            })
        };
        match open(prepared.device.clone()) {
            Err(error) if prepared.device.device == Device::Cuda => {
                open(device::choose(request, Some(format!("CUDA did not start ({})", cause(&error))))?)
            }
            opened => opened,
        }
        .map_err(|error| damaged(prepared, &error))
    }

    /// Moves to the CPU after a pass has failed. Where that is no way out, it returns an error.
    pub fn fall_back(&mut self, error: anyhow::Error) -> Result<()> {
        if self.device.device != Device::Cuda {
            return Err(error);
        }
        let device =
            device::choose(self.request, Some(format!("a pass failed on CUDA ({})", cause(&error))))?;
        tracing::warn!(reason = device.reason, "moving the model to the CPU");
        self.session = session::open(&self.environment, &self.folder.join(GRAPH_FILE), device.device)?;
        self.device = device;
        Ok(())
    }
}

fn damaged(prepared: &Prepared, error: &anyhow::Error) -> anyhow::Error {
    let remedy = format!("Delete {}; it will be made again.", prepared.graph_folder.display());
    UserError::setup(format!("Cannot load the converted model: {}.", cause(error)), remedy).into()
}
