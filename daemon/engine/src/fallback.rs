//! Screens through the build tool, for a failure that the build shows and the workers do not.
//!
//! Each candidate costs a build, so only the likeliest edits are tried.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use aprd_api::{Confidence, Event, GeneratorName, SetAsideReason, Stage, TestResult};
use aprd_models::LanguageModel;
use aprd_syntax::outermost;

use crate::change::Change;
use crate::confirm::{Confirmation, Confirmer};
use crate::diagnose::{Cluster, show_locations};
use crate::generator::Candidate;
use crate::lab::Lab;
use crate::locate::Suspect;
use crate::regression::Reverts;
use crate::reproduce::{is_same_failure, unpatched_runs};
use crate::suite::Suite;
use crate::test_names::classes_behind;
use crate::{Request, access, publish, rank, rewrite, template};

const LINES_TRIED: usize = 20;
const CHANGED_LINE: f64 = 0.9;

/// Returns false if the build does not show the failure in a worktree either.
pub(crate) fn search(
    request: &Request,
    suite: &Suite,
    confirmer: &mut Confirmer,
    model: &mut dyn LanguageModel,
    lab: &mut Lab,
) -> Result<bool> {
    let (progress, options, cancel) = (lab.progress, lab.options, lab.cancel);
    let repair = progress.read(Clone::clone);
    let mut targets = request.run.tasks[request.task].results.clone();
    let is_blocked = |test: String| {
        repair.set_aside.iter().any(|aside| aside.test == test && aside.reason == SetAsideReason::NeedsAccess)
    };
    targets.retain(|result| repair.failing_tests.contains(&result.id()) && !is_blocked(result.id()));
    let classes = targets.iter().flat_map(|target| classes_behind(&target.class, &lab.index));
    let classes: Vec<_> =
        classes.map(|class| outermost(&class).to_owned()).collect::<BTreeSet<_>>().into_iter().collect();
    let unpatched = confirmer.build_commit(&repair.snapshot.commit, &classes, cancel)?;
    if !unpatched.completed {
        progress.note(unpatched.why_unbuilt(&options.allow));
    }
    targets.retain(|target| {
        let again = unpatched.results.iter().find(|result| result.id() == target.id());
        let is_same = unpatched.fails(&target.id())
            && again
                .is_none_or(|again| is_same_failure(target, again.message.as_deref().unwrap_or_default()));
        let attempts = unpatched.attempts_of(target);
        if is_same || attempts.is_empty() {
            return unpatched.fails(&target.id());
        }
        progress.note(access::needs(&[target.id()], attempts, &options.allow));
        progress.update(|repair| repair.set_aside.retain(|aside| aside.test != target.id()));
        progress.set_aside(&target.id(), SetAsideReason::NeedsAccess);
        false
    });
    // A flaky test would let any candidate through.
    if !targets.is_empty() {
        let again = confirmer.build_commit(&repair.snapshot.commit, &classes, cancel)?;
        targets.retain(|target| again.fails(&target.id()));
    }
    let fixes: Vec<_> = targets.iter().map(TestResult::id).collect();
    if fixes.is_empty() {
        return Ok(false);
    }
    progress.update(|repair| repair.set_aside.retain(|aside| !fixes.contains(&aside.test)));
    progress.note(
        "The failure shows in the build but not in aprd's own test JVM, so each candidate goes through the build \
         tool. That is much slower: only a few small edits fit in the budget.",
    );

    let deadline = Instant::now() + Duration::from_secs(options.budget_seconds);
    for (number, candidate) in (1..).zip(candidates(request, &targets, suite, model, lab)?) {
        progress.stage(Stage::Screen);
        if Instant::now() > deadline {
            break;
        } else if lab.compile_revised(&candidate.file_edits)?.is_none() {
            continue;
        }
        let commit = publish::commit(&candidate, &repair, "Try a candidate")?.commit;
        let mends = confirmer.build_commit(&commit, &classes, cancel)?.mends(&unpatched, &fixes);
        progress.update(|repair| repair.stats.executed += 1);
        progress.emit(progress.read(|repair| Event::SearchAdvanced {
            candidates: repair.stats.candidates,
            executed: repair.stats.executed,
        }));
        if !mends {
            continue;
        }
        publish::publish(&candidate, number, &fixes, 0, progress)?;
        // Its rivals have not been tried.
        let confidence = rank::confidence(&candidate, None, options).min(Confidence::Medium);
        progress.update(|repair| repair.patches.iter_mut().for_each(|patch| patch.confidence = confidence));
        let Some(patch) = publish::next_unconfirmed(progress).filter(|_| options.confirm > 0) else { break };
        progress.stage(Stage::Confirm);
        if !matches!(publish::confirm(confirmer, &patch, progress, cancel)?, Confirmation::Rejected { .. }) {
            break;
        }
    }
    Ok(true)
}

/// Best first. The worker's run of the tests, though it ends otherwise, still shows what code they reach.
fn candidates(
    request: &Request,
    targets: &[TestResult],
    suite: &Suite,
    model: &mut dyn LanguageModel,
    lab: &mut Lab,
) -> Result<Vec<Candidate>> {
    lab.progress.stage(Stage::Locate);
    let (change, runs) = (Change::of(request, lab)?, unpatched_runs(targets, lab)?);
    let mut cluster = Cluster::new(runs.into_iter().map(Arc::new).collect(), suite, &change, lab)?;
    targets
        .iter()
        .flat_map(|target| &target.message)
        // A redacted value must not end up in a patch.
        .filter(|text| !text.contains("${"))
        .for_each(|text| cluster.expectation.read_message(text));
    for (path, lines) in &change.lines {
        let Some(file) = lab.editable_path(path)? else { continue };
        let suspect = |line: &u32| Suspect {
            file: Arc::clone(&file),
            line: *line,
            slot: 0,
            ochiai: 0.0,
            score: CHANGED_LINE,
        };
        cluster.suspects.retain(|known| known.file.path != *path || !lines.contains(&known.line));
        cluster.suspects.splice(..0, lines.iter().map(suspect));
    }
    show_locations(std::slice::from_ref(&cluster), lab.progress);

    lab.progress.stage(Stage::Generate);
    let leads = rewrite::leads(&cluster.suspects, &[], lab.options.at.as_ref());
    let mut found = Vec::new();
    if lab.options.uses(GeneratorName::Template) {
        found =
            template::likeliest(&leads[..leads.len().min(LINES_TRIED)], &cluster.expectation, model, lab)?;
    }
    if lab.options.uses(GeneratorName::Regression) {
        found.extend(Reverts::of_each(change.statements(), &leads).candidates(&change));
    }
    let mut found: Vec<_> =
        found.into_iter().filter_map(|candidate| rank::appraise(candidate, &cluster, &change)).collect();
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    found.retain(|candidate| seen.insert(candidate.key.clone()));
    lab.progress.update(|repair| repair.stats.candidates += found.len() as u64);
    Ok(found)
}
