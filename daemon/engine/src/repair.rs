//! The flow of one repair: reproduce, locate, search, confirm.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{
    Event, GeneratorName, Options, Outcome, PatchStatus, Repair, SetAsideReason, Stage, TestResult,
};
use aprd_host::{Folders, confine};
use aprd_models::{Download, LanguageModel, Setup};

use crate::confirm::{Confirmation, Confirmer};
use crate::generator::Case;
use crate::lab::Lab;
use crate::locate::{self, Changes, Suspect};
use crate::predicate::Predicates;
use crate::progress::Progress;
use crate::publish::{self, Shortlist};
use crate::reproduce::reproduce;
use crate::search::Search;
use crate::suite::{Suite, Test, class_name};
use crate::{Context, Engine, LoadedModel, Request};

const LOCATIONS_SHOWN: usize = 50;
/// Coverage of other test classes gets this share of the budget, up to the limit.
const COVERAGE_SHARE: u32 = 12;
const COVERAGE_LIMIT: Duration = Duration::from_secs(3);
/// The real build may turn down this many patches before the repair gives up.
const MAX_REJECTIONS: usize = 4;
const MAX_CLASSES_LEARNT: usize = 6;

/// The failing tests, grouped, each group with its suspicious lines.
struct Diagnosis {
    suite: Suite,
    clusters: Vec<Vec<Arc<Test>>>,
    suspects: Vec<Vec<Suspect>>,
    took: Duration,
}

pub(crate) fn run(
    engine: &mut Engine,
    mut request: Request,
    context: &Context,
    progress: &Progress,
) -> Result<Outcome> {
    progress.stage(Stage::Prepare);
    let Engine { folders, model, jvms } = engine;
    let (worktree, baseline) = (request.worktree.take(), request.baseline.take());
    let options = &request.options;
    let mut confirmer = progress
        .read(|repair| Confirmer::new(folders, repair, worktree, baseline, &options.copy, context.build));
    note_confinement(options, progress);

    // The model loads while the tests are measured.
    let (diagnosed, loaded) = thread::scope(|scope| {
        let loading = scope.spawn(|| {
            if options.locate_only { Ok(()) } else { load_model(model, folders, options, context, progress) }
        });
        let diagnosed = Lab::open(jvms, folders, &request, context, progress)
            .and_then(|mut lab| Ok((diagnose(&request, &mut lab)?, lab)));
        (diagnosed, loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (diagnosis, mut lab) = diagnosed?;
    if diagnosis.clusters.is_empty() {
        return Ok(unreproduced(progress));
    }
    loaded?;
    let wanted = options.only.is_empty() || options.only.contains(&GeneratorName::Predicate);
    let Some(loaded) = model.as_mut().filter(|_| wanted && !options.locate_only) else {
        return Ok(Outcome::NoPatch);
    };

    let budget = Duration::from_secs(options.budget_seconds);
    let mut hunt = Hunt::new(diagnosis, budget, loaded.model.as_mut(), options);
    hunt.search_and_confirm(&mut confirmer, &mut lab)?;
    Ok(conclude(options, progress))
}

fn load_model(
    slot: &mut Option<LoadedModel>,
    folders: &Folders,
    options: &Options,
    context: &Context,
    progress: &Progress,
) -> Result<()> {
    let asked_for = (options.model.clone(), options.device);
    if slot.as_ref().is_none_or(|loaded| loaded.asked_for != asked_for) {
        *slot = None;
        let report = |download: Download<'_>| {
            progress.emit(Event::DownloadAdvanced {
                what: download.what.to_owned(),
                done_bytes: download.done_bytes,
                total_bytes: download.total_bytes,
            });
        };
        let setup = Setup {
            folders,
            artifacts: context.artifacts,
            model: options.model.as_deref(),
            device: options.device,
            progress: &report,
            cancel: context.cancel,
        };
        *slot = Some(LoadedModel { asked_for, model: aprd_models::load(&setup)? });
    }
    Ok(())
}

fn note_confinement(options: &Options, progress: &Progress) {
    let support = confine::support();
    if !support.writes {
        progress.note("This system has no Landlock, so candidates can write outside their scratch folders.");
    }
    if !support.network && !options.host_network {
        progress.note("This system allows no user namespaces, so candidates share its network.");
    }
}

fn diagnose(request: &Request, lab: &mut Lab) -> Result<Diagnosis> {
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

fn unreproduced(progress: &Progress) -> Outcome {
    if progress.read(|repair| repair.set_aside.iter().any(|test| test.reason == SetAsideReason::Flaky)) {
        progress
            .note("The failure comes and goes with no change to the code, so any patch could pass by luck.");
        return Outcome::Flaky;
    }
    progress.note(
        "The failure did not happen again in aprd's own test JVM. The test may be rarely flaky, or depend on \
         other test classes, on files outside the repository, or on a service of this machine.",
    );
    Outcome::NotReproduced
}

fn conclude(options: &Options, progress: &Progress) -> Outcome {
    let repair = progress.read(Repair::clone);
    let accepted = |status: PatchStatus| options.confirm == 0 || status == PatchStatus::Confirmed;
    if !repair.patches.iter().any(|patch| accepted(patch.status)) {
        return Outcome::NoPatch;
    }
    let is_covered = |test: &&String| {
        repair.patches.iter().any(|patch| patch.fixes.contains(test))
            || repair.set_aside.iter().any(|aside| aside.test == **test)
    };
    match repair.failing_tests.iter().filter(|test| !is_covered(test)).count() {
        0 => {}
        left => progress.note(format!(
            "No patch is known to mend {left} of the {} failing tests.",
            repair.failing_tests.len()
        )),
    }
    Outcome::Repaired
}

/// The search for every cluster's patches, within one budget.
struct Hunt<'a> {
    suite: Suite,
    clusters: Vec<Vec<Arc<Test>>>,
    searches: Vec<Search>,
    generator: Predicates<'a>,
    shortlist: Shortlist,
    time_left: Duration,
}

impl<'a> Hunt<'a> {
    fn new(
        diagnosis: Diagnosis,
        budget: Duration,
        model: &'a mut dyn LanguageModel,
        options: &Options,
    ) -> Self {
        let Diagnosis { suite, clusters, suspects, took } = diagnosis;
        let searches = clusters
            .iter()
            .zip(&suspects)
            .map(|(cluster, suspects)| Search::new(locate::leads(suspects, cluster, options.at.as_ref())))
            .collect();
        // Slow tests must not leave the search with nothing.
        let time_left = budget.saturating_sub(took).max(budget / 2);
        Self {
            suite,
            clusters,
            searches,
            generator: Predicates::new(model),
            shortlist: Shortlist::default(),
            time_left,
        }
    }

    fn search_and_confirm(&mut self, confirmer: &mut Confirmer, lab: &mut Lab) -> Result<()> {
        let (options, progress) = (lab.options, lab.progress);
        let wanted = if options.first { options.confirm.min(1) } else { options.confirm };
        let (mut confirmed, mut rejected) = (0, 0);
        self.search(lab)?;
        while let Some(patch) =
            publish::next_unconfirmed(progress).filter(|_| confirmed < wanted && rejected < MAX_REJECTIONS)
        {
            progress.stage(Stage::Confirm);
            match publish::confirm(confirmer, &patch, progress, lab.cancel)? {
                Confirmation::Confirmed { .. } => confirmed += 1,
                Confirmation::Unusable { .. } => break,
                Confirmation::Rejected { broken, .. } => {
                    rejected += 1;
                    self.learn_from_rejection(&patch.id, &broken, lab)?;
                }
            }
        }
        Ok(())
    }

    /// Screening had not run the tests that the patch broke. From now on it does.
    fn learn_from_rejection(&mut self, id: &str, broken: &[TestResult], lab: &mut Lab) -> Result<()> {
        let Some((candidate, cluster)) = self.shortlist.reject(id) else { return Ok(()) };
        lab.progress.stage(Stage::Screen);
        let classes: BTreeSet<String> =
            broken.iter().map(|test| class_name(&test.class).to_owned()).collect();
        let classes: Vec<String> = classes.into_iter().take(MAX_CLASSES_LEARNT).collect();
        let known = self.suite.covering(candidate.lead.slot).len();
        let limit = Duration::from_secs(lab.options.test_timeout_seconds);
        lab.without_deadline(|lab| self.suite.measure(&classes, limit, lab))?;
        if self.suite.covering(candidate.lead.slot).len() > known {
            self.searches[cluster].reopen(&candidate.lead);
        }
        lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        self.search(lab)
    }

    /// Each cluster gets an equal share of the time that is left.
    fn search(&mut self, lab: &mut Lab) -> Result<()> {
        for cluster in 0..self.clusters.len() {
            let started = Instant::now();
            lab.deadline = started + self.time_left / (self.clusters.len() - cluster) as u32;
            let mended_by_another = cluster > 0 && self.shortlist.mends(&self.clusters[cluster]);
            while lab.has_time() && !mended_by_another && self.step(cluster, lab)? {}
            self.time_left = self.time_left.saturating_sub(started.elapsed());
        }
        Ok(())
    }

    /// Says whether there is more to do.
    fn step(&mut self, cluster: usize, lab: &mut Lab) -> Result<bool> {
        let case = Case { failing: &self.clusters[cluster], suite: &self.suite };
        let has_patch = self.shortlist.mends(case.failing);
        if has_patch && lab.options.first {
            return Ok(false);
        }
        let Some(candidates) = self.searches[cluster].advance(&mut self.generator, has_patch, case, lab)?
        else {
            return Ok(false);
        };
        let (candidates_so_far, executed) =
            lab.progress.read(|repair| (repair.stats.candidates, repair.stats.executed));
        lab.progress.emit(Event::SearchAdvanced { candidates: candidates_so_far, executed });
        if !candidates.is_empty() {
            lab.progress.stage(Stage::Screen);
            self.shortlist.add(cluster, candidates);
            lab.without_deadline(|lab| self.shortlist.publish(&self.clusters, &self.suite, lab))?;
        }
        Ok(true)
    }
}
