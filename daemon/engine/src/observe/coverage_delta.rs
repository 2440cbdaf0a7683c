//! How many passing tests run other lines with a patch. A right patch mostly leaves them as they were.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::jvm::{RunRequest, RunResult};
use crate::suite::{Limits, Test, quickest};
use crate::workspace::{CompiledPatch, Worker};

const SAMPLE: usize = 20;
const SAMPLE_TIME: Duration = Duration::from_millis(150);

/// The unpatched runs of samples of tests, by their ids. A stored baseline would differ in static set-up.
#[derive(Default)]
pub(crate) struct CoverageDelta(HashMap<Vec<String>, RunResult>);

impl CoverageDelta {
    /// Counts them in a sample of `covering`. `None` if all of those are too slow for it.
    pub fn count(
        &mut self,
        patch: &CompiledPatch,
        edited: &[u32],
        covering: &[Arc<Test>],
        worker: &mut Worker,
    ) -> Result<Option<usize>> {
        let sample = quickest(covering.to_vec(), SAMPLE_TIME);
        let sample: Vec<&Test> = sample.iter().take(SAMPLE).map(Arc::as_ref).collect();
        if sample.is_empty() {
            return Ok(covering.is_empty().then_some(0));
        }
        let mut run = |request: RunRequest| {
            worker.run(&RunRequest { coverage: true, ..request.running(&sample, Limits::Normal) })
        };
        let after = run(patch.request(true))?;
        let ids: Vec<String> = sample.iter().map(|test| test.baseline.name.id.clone()).collect();
        if !self.0.contains_key(&ids) {
            self.0.insert(ids.clone(), run(patch.unpatched_request())?);
        }
        // An edited line may have lost its id, which is no sign of another path.
        let lines = |test: &Test, ran| -> Vec<u32> {
            let all = test.execution_in(ran).into_iter().flat_map(|execution| &execution.coverage);
            all.map(|(id, _)| *id).filter(|id| !edited.contains(id)).collect()
        };
        Ok(Some(sample.iter().filter(|test| lines(test, &self.0[&ids]) != lines(test, &after)).count()))
    }
}
