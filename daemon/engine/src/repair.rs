//! The flow of one repair: reproduce, locate, search, confirm.

use std::thread;

use anyhow::Result;
use aprd_api::{Event, Options, Outcome, PatchStatus, Repair, SetAsideReason, Stage};
use aprd_models::{Download, Setup};

use crate::confirm::Confirmer;
use crate::diagnose::diagnose;
use crate::hunt::Hunt;
use crate::lab::Lab;
use crate::progress::Progress;
use crate::{Context, Engine, LoadedModel, Request, access, fallback};

pub(crate) fn run(
    engine: &mut Engine,
    mut request: Request,
    context: &Context,
    progress: &Progress,
) -> Result<Outcome> {
    progress.stage(Stage::Prepare);
    let Engine { folders, model, jvms, knowledge } = engine;
    let (worktree, baseline) = (request.worktree.take(), request.baseline.take());
    let options = &request.options;
    let mut confirmer = progress.read(|repair| {
        Confirmer::new(folders, repair, worktree, baseline, options, context.local_files, context.build)
    });
    progress.update(|repair| repair.shard = options.shard);

    // The model and the corpus load while the tests are measured.
    let (diagnosed, loaded) = thread::scope(|scope| {
        let loading = scope.spawn(|| {
            if options.locate_only {
                return Ok(());
            }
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
            load_model(model, &setup)?;
            knowledge.refresh(&progress.read(|repair| repair.project.clone()), options, &setup, progress)
        });
        let diagnosed = Lab::open(jvms, folders, &request, context, progress)
            .and_then(|mut lab| Ok((diagnose(&request, &mut lab)?, lab)));
        (diagnosed, loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (diagnosis, mut lab) = diagnosed?;
    let unexplained =
        |repair: &Repair| repair.set_aside.iter().any(|test| test.reason == SetAsideReason::NotReproduced);
    if diagnosis.clusters.is_empty() && (options.locate_only || !progress.read(unexplained)) {
        return Ok(unreproduced(progress));
    }
    loaded?;
    let Some(loaded) = model.as_mut().filter(|_| !options.locate_only) else {
        return Ok(Outcome::NoPatch);
    };
    if diagnosis.clusters.is_empty() {
        let is_reproduced =
            fallback::search(&request, &diagnosis.suite, &mut confirmer, loaded.model.as_mut(), &mut lab)?;
        return Ok(if is_reproduced { conclude(options, progress) } else { unreproduced(progress) });
    }

    let mut hunt = Hunt::new(diagnosis, loaded.model.as_mut(), knowledge, options);
    if let Some(at) = options.at.as_ref().filter(|_| hunt.has_no_site()) {
        progress.note(format!(
            "The failing tests reach no statement at {}:{}. `aprd locate` lists the lines that they do.",
            at.file, at.line
        ));
    }
    hunt.search_and_confirm(&mut confirmer, &mut lab)?;
    if progress.read(|repair| repair.patches.is_empty()) {
        access::rejections(&lab.escapes(), &options.allow).into_iter().for_each(|note| progress.note(note));
    } else if options.first {
        progress.note("The search stopped at its first patch and saw no rivals, so its confidence is low.");
    }
    Ok(conclude(options, progress))
}

fn load_model(slot: &mut Option<LoadedModel>, setup: &Setup) -> Result<()> {
    let asked_for = (setup.model.map(str::to_owned), setup.device);
    if slot.as_ref().is_none_or(|loaded| loaded.asked_for != asked_for) {
        *slot = None;
        *slot = Some(LoadedModel { asked_for, model: aprd_models::load(setup)? });
    }
    Ok(())
}

fn unreproduced(progress: &Progress) -> Outcome {
    let any_is = |reason| {
        progress.read(|repair| {
            repair
                .set_aside
                .iter()
                .any(|aside| aside.reason == reason && repair.failing_tests.contains(&aside.test))
        })
    };
    if any_is(SetAsideReason::Unwritten) {
        progress.note("The code is only a placeholder so far, so there is nothing to repair yet.");
        return Outcome::NoPatch;
    }
    if any_is(SetAsideReason::Flaky) {
        progress
            .note("The failure comes and goes with no change to the code, so any patch could pass by luck.");
        return Outcome::Flaky;
    }
    if any_is(SetAsideReason::NotReproduced) || !any_is(SetAsideReason::NeedsAccess) {
        progress.note(
            "The failure did not happen again on a snapshot. The test may be rarely flaky, or depend on \
             other test classes or on files that git ignores.",
        );
    }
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
