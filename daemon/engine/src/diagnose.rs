//! From a failing run to groups of failing tests, each with its suspicious lines and its breaking change.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, SetAsideReason, Stage, TestResult};

use crate::Request;
use crate::change::{Cause, Change};
use crate::expectation::Expectation;
use crate::lab::Lab;
use crate::locate::{self, Suspect};
use crate::progress::Progress;
use crate::reproduce::reproduce;
use crate::suite::{Suite, Test};
use crate::unwritten::is_unwritten;

const LOCATIONS_SHOWN: usize = 50;
/// Coverage of other test classes gets this share of the budget, up to the limit.
const COVERAGE_SHARE: u32 = 12;
const COVERAGE_LIMIT: Duration = Duration::from_secs(3);
/// The search for the breaking change gets this share.
const CAUSE_SHARE: u32 = 6;
/// What a line's score gains if undoing it mends the tests.
const IN_THE_CAUSE: f64 = 0.2;

pub(crate) struct Diagnosis {
    pub suite: Suite,
    pub change: Change,
    pub clusters: Vec<Cluster>,
    pub took: Duration,
}

/// Failing tests that seem to have one fault.
pub(crate) struct Cluster {
    pub failing: Vec<Arc<Test>>,
    /// Most suspicious first.
    pub suspects: Vec<Suspect>,
    pub expectation: Expectation,
    pub cause: Option<Cause>,
    /// It was split off another, so its patches are only pieces of one.
    pub is_piece: bool,
}

impl Cluster {
    pub fn new(failing: Vec<Arc<Test>>, suite: &Suite, change: &Change, lab: &mut Lab) -> Result<Self> {
        let (suspects, expectation) =
            (locate::suspects(&failing, suite, change, lab)?, Expectation::of(&failing, lab)?);
        Ok(Self { failing, suspects, expectation, cause: None, is_piece: false })
    }

    fn find_cause(&mut self, change: &Change, lab: &mut Lab) -> Result<()> {
        self.cause = Cause::find(change, &self.failing, &self.suspects, &self.expectation, lab)?;
        let Some(cause) = &self.cause else { return Ok(()) };
        self.suspects
            .iter_mut()
            .filter(|suspect| cause.touches(suspect))
            .for_each(|suspect| suspect.score += IN_THE_CAUSE);
        self.suspects.sort_by(|a, b| b.score.total_cmp(&a.score));
        lab.progress.update(|repair| repair.breaking_changes.push(cause.described.clone()));
        lab.progress.emit(Event::BreakingChangeFound { change: cause.described.clone() });
        Ok(())
    }
}

pub(crate) fn diagnose(request: &Request, lab: &mut Lab) -> Result<Diagnosis> {
    let (started, progress) = (Instant::now(), lab.progress);
    progress.stage(Stage::Reproduce);
    let results = &request.run.tasks[request.task].results;
    let wanted = progress.read(|repair| repair.failing_tests.clone());
    let targets: Vec<TestResult> =
        results.iter().filter(|result| wanted.contains(&result.id())).cloned().collect();
    let mut suite = Suite::new(&request.known_classes, results, &lab.index);
    let mut failing = Vec::new();
    for test in reproduce(&targets, &mut suite, lab)? {
        match lab.options.at.is_none() && is_unwritten(&test, lab)? {
            true => progress.set_aside(&test.label, SetAsideReason::Unwritten),
            false => failing.push(test),
        }
    }
    if failing.is_empty() {
        return Ok(Diagnosis {
            suite,
            change: Change::default(),
            clusters: Vec::new(),
            took: started.elapsed(),
        });
    }

    progress.stage(Stage::Locate);
    let budget = Duration::from_secs(lab.options.budget_seconds);
    suite.measure_related(
        &failing,
        (budget / COVERAGE_SHARE).clamp(COVERAGE_LIMIT / 4, COVERAGE_LIMIT),
        lab,
    )?;
    if let Some(class) = lab.index.classes.iter().find(|class| !class.instrumented && !class.test) {
        progress
            .note(format!("{} is too large or too new to measure, so its lines are not ranked.", class.name));
    }
    let (change, groups, mut clusters) =
        (Change::of(request, lab)?, locate::clusters(&failing, &suite), Vec::new());
    let allowance = budget / CAUSE_SHARE / groups.len() as u32;
    for group in groups {
        let mut cluster = Cluster::new(group, &suite, &change, lab)?;
        lab.within(allowance, |lab| cluster.find_cause(&change, lab))?;
        clusters.push(cluster);
    }

    show_locations(&clusters, progress);
    Ok(Diagnosis { suite, change, clusters, took: started.elapsed() })
}

pub(crate) fn show_locations(clusters: &[Cluster], progress: &Progress) {
    let mut ranked: Vec<&Suspect> = clusters.iter().flat_map(|cluster| &cluster.suspects).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = BTreeSet::new();
    let locations: Vec<_> = ranked
        .into_iter()
        .filter(|suspect| seen.insert((&suspect.file.path, suspect.line)))
        .take(LOCATIONS_SHOWN)
        .map(Suspect::location)
        .collect();
    if locations.is_empty() {
        progress.note("The failing tests run no Java code that aprd may edit.");
    }
    progress.update(|repair| repair.locations.clone_from(&locations));
    progress.emit(Event::LinesRanked { locations });
}
