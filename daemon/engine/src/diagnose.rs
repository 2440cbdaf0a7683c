//! From a failing run to groups of failing tests, each with its suspicious lines.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Event, Repair, Stage, TestResult};

use crate::Request;
use crate::lab::Lab;
use crate::locate::{self, Changes, Suspect};
use crate::reproduce::reproduce;
use crate::suite::{Suite, Test};

const LOCATIONS_SHOWN: usize = 50;
/// Coverage of other test classes gets this share of the budget, up to the limit.
const COVERAGE_SHARE: u32 = 12;
const COVERAGE_LIMIT: Duration = Duration::from_secs(3);

/// The failing tests, grouped, each group with its suspicious lines.
pub(crate) struct Diagnosis {
    pub suite: Suite,
    pub clusters: Vec<Vec<Arc<Test>>>,
    pub suspects: Vec<Vec<Suspect>>,
    pub took: Duration,
}

pub(crate) fn diagnose(request: &Request, lab: &mut Lab) -> Result<Diagnosis> {
    let (started, progress) = (Instant::now(), lab.progress);
    progress.stage(Stage::Reproduce);
    let results = &request.run.tasks[request.task].results;
    let wanted = progress.read(|repair| repair.failing_tests.clone());
    let targets: Vec<TestResult> =
        results.iter().filter(|result| wanted.contains(&result.id())).cloned().collect();
    let mut suite = Suite::new(&request.known_classes, results, &lab.index);
    let failing = reproduce(&targets, &mut suite, lab)?;
    if failing.is_empty() {
        return Ok(Diagnosis { suite, clusters: Vec::new(), suspects: Vec::new(), took: started.elapsed() });
    }

    progress.stage(Stage::Locate);
    let allowance = Duration::from_secs(lab.options.budget_seconds) / COVERAGE_SHARE;
    suite.measure_related(&failing, allowance.clamp(COVERAGE_LIMIT / 4, COVERAGE_LIMIT), lab)?;
    if let Some(class) = lab.index.classes.iter().find(|class| !class.instrumented && !class.test) {
        progress
            .note(format!("{} is too large or too new to measure, so its lines are not ranked.", class.name));
    }
    let changes = changes(request, &progress.read(Repair::clone))?;
    let clusters = locate::clusters(&failing, &suite);
    let suspects = clusters
        .iter()
        .map(|cluster| locate::suspects(cluster, &suite, &changes, lab))
        .collect::<Result<Vec<_>>>()?;

    let mut ranked: Vec<&Suspect> = suspects.iter().flatten().collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = BTreeSet::new();
    let locations: Vec<_> = ranked
        .into_iter()
        .filter(|suspect| seen.insert(suspect.slot))
        .take(LOCATIONS_SHOWN)
        .map(Suspect::location)
        .collect();
    if locations.is_empty() {
        progress.note("The failing tests run no Java code that aprd may edit.");
    }
    progress.update(|repair| repair.locations.clone_from(&locations));
    progress.emit(Event::LinesRanked { locations });
    Ok(Diagnosis { suite, clusters, suspects, took: started.elapsed() })
}

fn changes(request: &Request, repair: &Repair) -> Result<Changes> {
    let since = |revision: &str| {
        aprd_git::changed_lines(
            &repair.project,
            &aprd_git::resolve(&repair.project, revision)?,
            &repair.snapshot.commit,
        )
    };
    match (&request.options.since, &request.last_green) {
        (Some(revision), _) => since(revision),
        // A snapshot is on no branch, so git may have pruned it.
        (None, green) => Ok(green
            .iter()
            .chain([&repair.snapshot.head])
            .find_map(|commit| since(commit).ok())
            .unwrap_or_default()),
    }
}
