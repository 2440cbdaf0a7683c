//! How many passing tests run other lines with a patch. A right patch mostly leaves them as they were.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::generator::Candidate;
use crate::jvm::Ran;
use crate::lab::{Lab, Selected};
use crate::suite::{Limits, Test, quickest};

pub(crate) const PER_LOG_CHANGED: f64 = -0.7;
const SAMPLE: usize = 20;
const SAMPLE_TIME: Duration = Duration::from_millis(150);

/// The unpatched runs of samples of tests, by their ids. A stored baseline would differ in static set-up.
#[derive(Default)]
pub(crate) struct Courses(HashMap<Vec<String>, Ran>);

impl Courses {
    /// Counts them for a candidate whose generator has not.
    pub fn weigh(
        &mut self,
        candidate: &mut Candidate,
        patched: &Selected,
        covering: &[Arc<Test>],
        lab: &mut Lab,
    ) -> Result<()> {
        if candidate.evidence.passing_changed.is_some() {
            return Ok(());
        }
        let sample = quickest(covering.to_vec(), SAMPLE_TIME);
        let sample: Vec<_> = sample.iter().take(SAMPLE).map(Arc::as_ref).collect();
        if sample.is_empty() {
            candidate.evidence.passing_changed = covering.is_empty().then_some(0);
            return Ok(());
        }
        let mut run = |trial: crate::lab::Trial<'_>| {
            lab.seat(false).run(&trial.running(&sample, Limits::Full).with("coverage", true))
        };
        let after = run(patched.trial(true))?;
        let ids: Vec<_> = sample.iter().map(|test| test.baseline.name.id.clone()).collect();
        if !self.0.contains_key(&ids) {
            self.0.insert(ids.clone(), run(patched.unpatched_trial())?);
        }
        // An edited line may have lost its counter, and is no sign of another course.
        let lines = |test: &Test, ran| {
            let all = test.execution_in(ran).into_iter().flat_map(|execution| &execution.coverage);
            all.map(|(slot, _)| *slot)
                .filter(|slot| candidate.places.iter().all(|place| place.slot != *slot))
                .collect::<Vec<_>>()
        };
        let changed = sample.iter().filter(|test| lines(test, &self.0[&ids]) != lines(test, &after)).count();
        candidate.evidence.passing_changed = Some(changed);
        // Old code is known to have been right for them.
        if candidate.revert.is_none() {
            candidate.score += PER_LOG_CHANGED * (changed as f64).ln_1p();
        }
        Ok(())
    }
}
