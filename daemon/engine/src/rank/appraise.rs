//! Adds the features that the user's change and the failure give a candidate, whichever generator found it.

use aprd_api::{GeneratorName, Revert, Warning, WarningKind};
use aprd_syntax::tree::{ancestors, is_loop};
use aprd_syntax::{Difference, FileEdit, tokenize};

use super::overfitting::{checks_for_null, guards_a_check_with_itself, trips_over_null};
use super::{nonsense, usage, warnings};
use crate::candidate::{Candidate, Feature};
use crate::localize::{Change, Closeness, FailureGroup, FailureInfo, sets_one_of, stems, topic};
use crate::patch::{Patch, SuspiciousLine};

/// Any edit of new code loses a token or two of it.
const TOKENS_FREELY_LOST: usize = 2;
const TOKENS_COUNTED: usize = 10;
/// So many names, values and operators are nothing but a slip, and taking them out costs no work.
const TOKENS_IN_A_SLIP: usize = 4;
const TOKENS_IN_A_SMALL_CHANGE: usize = 30;

/// `None` if it is a deletion in disguise.
pub(crate) fn appraise(mut candidate: Candidate, group: &FailureGroup, change: &Change) -> Option<Candidate> {
    let Closeness { revert, lost, restored } = change.closeness(&candidate.patch);
    // Counting tokens misses a revert of code that shares a few with what it replaced.
    let revert = revert.or(candidate.features.has(Feature::MinimalRevert).then_some(Revert::Partial));
    let is_deliberate = group.cause.as_ref().is_some_and(|cause| cause.described.deliberate.is_some());
    let brings_old_code_back = revert.is_some() || restored > TOKENS_IN_A_SLIP;
    candidate.loses_work = brings_old_code_back && loses_work(&candidate.patch, change)
        || revert == Some(Revert::Whole) && is_deliberate;
    candidate.revert = revert;
    // What the tests passed with before does not game them.
    if revert.is_some() {
        candidate.warnings.extend(nonsense_in_a_revert(&candidate.patch, &group.failure, change));
        candidate.is_nonsense = !candidate.warnings.is_empty();
    } else {
        if candidate.patch.edits.iter().any(guards_a_check_with_itself) {
            return None;
        }
        candidate
            .features
            .set(Feature::AccidentalException, trips_over_null(&candidate.patch, &group.failure));
        let nonsense = candidate.patch.edits.iter().flat_map(|edit| nonsense::about(edit, &group.failure));
        candidate.warnings.extend(nonsense);
        candidate.is_nonsense = !candidate.warnings.is_empty();
        for warning in candidate.patch.edits.iter().flat_map(|edit| warnings::about(edit, &group.failure)) {
            if candidate.warnings.iter().all(|known| known.kind != warning.kind) {
                candidate.warnings.push(warning);
            }
        }
        candidate.features.set(Feature::OverfittingSigns, candidate.warnings.len() as f64);
    }
    if revert.is_some() && lost <= 1 {
        candidate.features.set(Feature::HarmlessRevert, true);
    } else {
        candidate.features.set(Feature::TokensRestored, restored.min(TOKENS_COUNTED) as f64);
    }
    candidate
        .features
        .set(Feature::TokensLost, lost.saturating_sub(TOKENS_FREELY_LOST).min(TOKENS_COUNTED) as f64);
    if is_deliberate {
        let text = "It works against a change that looks deliberate, so the test may be what needs the edit.";
        candidate.warnings.push(Warning { kind: WarningKind::OutdatedTest, text: text.into() });
    }
    candidate.features.set(Feature::ChangeLooksDeliberate, is_deliberate);
    add_circumstances(&mut candidate, group, change, lost + restored);
    tracing::debug!(?candidate.generator, ?candidate.features, candidate.summary, "appraised");
    Some(candidate)
}

/// Taking back a part of a line can give code that nobody wrote, such as `name.equals(name)`.
pub(crate) fn nonsense_in_a_revert(patch: &Patch, failure: &FailureInfo, change: &Change) -> Vec<Warning> {
    let mixtures = patch.edits.iter().filter(|edit| !change.only_restores_old_lines(edit));
    mixtures
        .flat_map(|edit| nonsense::about(edit, failure))
        .filter(|it| it.kind == WarningKind::Nonsense)
        .collect()
}

/// Whether it takes out more than a slip, or a use of code that the user has added. That code would stay wrong.
fn loses_work(patch: &Patch, change: &Change) -> bool {
    patch.edits.iter().map(FileEdit::sides).any(|(before, after)| {
        let Difference { removed, .. } = Difference::between(before, &after);
        let is_gone = |name: &&str| change.declares(name) && !tokenize(&after).contains(name);
        removed.iter().any(is_gone)
            || removed.iter().filter(|token| !"(){};,.".contains(**token)).count() > TOKENS_IN_A_SLIP
    })
}

/// `undone` counts the tokens of the user's change that it takes back.
fn add_circumstances(candidate: &mut Candidate, group: &FailureGroup, change: &Change, undone: usize) {
    let (mut size, mut removed, mut names_the_topic, mut ends_a_loop) = (0, 0, false, false);
    let topic = topic(&group.test_names(), candidate.location());
    for (before, after) in candidate.patch.edits.iter().map(FileEdit::sides) {
        let difference = Difference::between(before, &after);
        ends_a_loop |= difference.added == ["break", ";"] || difference.added == [";", "break"];
        let words = &stems(&difference.added.join(" ")) - &stems(before);
        names_the_topic |= !words.is_disjoint(&topic);
        (size, removed) = (size + difference.size(), removed + difference.removed.len());
    }
    let displaces_new_code = candidate.revert.is_some() && removed > 0;
    let usages: Vec<_> = candidate.patch.edits.iter().flat_map(usage::changed_by).collect();
    let location = candidate.location();
    let is_changed =
        |line: &SuspiciousLine| change.lines.get(&line.file.path).is_some_and(|it| it.contains(&line.line));
    let (is_in_the_change, has_changed_code) = (is_changed(location), group.lines.iter().any(is_changed));
    let around = ancestors(location.file.node_at(&location.file.line_span(location.line)));
    let is_in_a_switch =
        around.take_while(|node| !is_loop(*node)).any(|node| node.kind() == "switch_expression");
    let is_new_code = change.declares(&location.method);
    let called =
        group.cause.as_ref().map(|cause| change.new_code_used_by(cause.smallest())).unwrap_or_default();
    let statement = location.file.line_text(location.line);
    let calls_new_code =
        tokenize(statement).iter().any(|name| called.contains(name)) && !sets_one_of(statement, &called);
    let first_difference = group.cause.as_ref().and_then(|cause| cause.described.first_difference.as_ref());
    let circumstances = [
        (Feature::InNewCode, f64::from(is_new_code)),
        (Feature::WorksAroundNewCode, f64::from(!is_new_code && calls_new_code && removed == 0)),
        (
            Feature::AtTheFirstDifference,
            f64::from(
                first_difference
                    .is_some_and(|it| (&it.file, it.line) == (&location.file.path, location.line)),
            ),
        ),
        (Feature::LogEditSize, (size as f64).ln_1p()),
        (Feature::OnlyInserts, f64::from(removed == 0)),
        (Feature::ChecksForNull, f64::from(checks_for_null(&candidate.patch, &group.failure))),
        (Feature::UsesAnUnusedName, f64::from(usages.iter().any(|it| it.before == 0))),
        (Feature::LeavesANameUnused, f64::from(usages.iter().any(|it| it.after == 0))),
        (Feature::EndsALoopEarly, f64::from(ends_a_loop && !is_in_a_switch)),
        (Feature::NamesTheTopic, f64::from(names_the_topic)),
        (Feature::FromTemplate, f64::from(candidate.generator == GeneratorName::Template)),
        (Feature::FromPredicate, f64::from(candidate.generator == GeneratorName::Predicate)),
        (Feature::TopSuspiciousness, group.lines.first().map_or(0.0, |top| top.score).max(location.score)),
        (Feature::LogRevertSize, if displaces_new_code { (size as f64).ln_1p() } else { 0.0 }),
        (Feature::FailureIsException, f64::from(!group.failure.thrown.is_empty())),
        (Feature::TestWantsException, f64::from(!group.failure.exceptions.is_empty())),
        (Feature::LogFailingTests, (group.failing.len().max(1) as f64).ln()),
        (Feature::InTheChange, f64::from(is_in_the_change)),
        (
            Feature::BesideTheChange,
            f64::from((has_changed_code || group.cause.is_some()) && !is_in_the_change),
        ),
        (Feature::ShareOfChangeUndone, undone as f64 / change.size().max(1) as f64),
        (Feature::ChangeIsASmallChoice, f64::from(is_a_small_choice(group, change))),
        (
            Feature::ChangeIsUnfinished,
            f64::from(change.size() > 0 && change.edits_tests() && group.cause.is_none()),
        ),
    ];
    for (feature, value) in circumstances {
        candidate.features.set(feature, value);
    }
}

/// A slip hides in a larger piece of work. Whoever types little else than a value or a call has most likely meant it.
fn is_a_small_choice(group: &FailureGroup, change: &Change) -> bool {
    let is_value_or_call =
        |token: &&str| token.starts_with(|first: char| first.is_ascii_digit() || "\"'(".contains(first));
    let (mut size, mut adds_one) = (0, false);
    for part in group.cause.iter().filter_map(|cause| cause.minimal_reverts.last()).flatten() {
        let (now, before) = part.undo.sides();
        let difference = Difference::between(&before, now);
        size += difference.size();
        adds_one |= difference.added.iter().any(is_value_or_call);
    }
    adds_one && change.size() <= TOKENS_IN_A_SMALL_CHANGE.min(2 * size)
}
