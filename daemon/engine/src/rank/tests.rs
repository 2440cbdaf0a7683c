use aprd_api::Confidence::{High, Low, Medium};
use aprd_api::{Confidence, GeneratorName, OfferedPatch, Outcome, PatchStatus, Repair, Warning, WarningKind};
use serde_json::json;

use super::confidence::strength;
use super::*;
use crate::candidate::{Candidate, Feature};
use crate::fakes::{FakeOutlet, FakeValidator, candidate, failure_of, test};

/// A shortlist, with what it talks to.
struct Fixture {
    shortlist: Shortlist,
    validator: FakeValidator,
    outlet: FakeOutlet,
}

impl Fixture {
    fn new(patches: usize, groups: usize) -> Self {
        Self::of(Shortlist::new(patches, false), groups)
    }

    fn of(mut shortlist: Shortlist, groups: usize) -> Self {
        for group in 0..groups {
            shortlist.add_group(&[test(&format!("t{group}"))], false);
        }
        Self { shortlist, validator: FakeValidator::new(), outlet: FakeOutlet::default() }
    }

    /// Returns the summaries of the candidates that were refuted.
    fn offer(&mut self, group: usize, candidates: Vec<Candidate>) -> Vec<String> {
        self.shortlist.add(group, candidates);
        let refuted = self.shortlist.settle(&mut self.validator, &mut self.outlet).unwrap();
        refuted.into_iter().map(|refutation| refutation.candidate.summary).collect()
    }
}

fn by(generator: GeneratorName, candidate: Candidate) -> Candidate {
    Candidate { generator, ..candidate }
}

fn warned(kind: WarningKind, candidate: Candidate) -> Candidate {
    Candidate { warnings: vec![Warning { kind, text: String::new() }], ..candidate }
}

#[test]
fn only_candidates_whose_own_text_passes_are_offered_best_first() {
    let mut fixture = Fixture::new(5, 1);
    let refuted =
        fixture.offer(0, vec![candidate(1, "b", -3.0), candidate(2, "bad", -1.0), candidate(3, "a", -2.0)]);

    assert_eq!(refuted, ["bad"]);
    assert_eq!(fixture.outlet.summaries(), ["a", "b"]);
    assert_eq!(fixture.outlet.history, ["a", "b"]);

    assert!(fixture.offer(0, vec![candidate(2, "bad", -1.0)]).is_empty());
    assert_eq!(fixture.validator.checked, ["bad", "a", "b"], "each is checked once");
}

#[test]
fn a_better_patch_displaces_one_far_behind_it_unless_the_build_has_confirmed_that_one() {
    for (is_confirmed, shown) in [(false, &["good"][..]), (true, &["poor", "good"])] {
        let mut fixture = Fixture::new(5, 1);
        fixture.offer(0, vec![candidate(1, "poor", -20.0)]);
        if is_confirmed {
            fixture.shortlist.confirm(fixture.outlet.shown[0].0);
        }
        fixture.offer(0, vec![candidate(2, "good", -1.0)]);
        assert_eq!(fixture.outlet.summaries(), shown);
    }
}

#[test]
fn every_group_gets_a_patch_however_few_were_asked_for() {
    let mut fixture = Fixture::new(1, 2);
    fixture.offer(0, vec![candidate(1, "a", -1.0), candidate(2, "b", -2.0)]);
    fixture.offer(1, vec![candidate(3, "c", -15.0), candidate(4, "d", -16.0)]);
    assert_eq!(fixture.outlet.summaries(), ["a", "c"]);
}

#[test]
fn another_idea_comes_before_a_third_variation() {
    let mut fixture = Fixture::new(3, 1);
    let variations = [("a", -1.0), ("b", -1.1), ("c", -1.2)].map(|(value, score)| candidate(1, value, score));
    fixture.offer(0, [&variations[..], &[candidate(2, "other", -4.0)]].concat());
    assert_eq!(fixture.outlet.summaries(), ["a", "b", "other"]);
}

#[test]
fn one_patch_from_two_generators_is_offered_once_and_gains_by_it() {
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(0, vec![candidate(1, "x + 1", -2.5), candidate(2, "y", -2.0)]);
    assert_eq!(fixture.outlet.summaries(), ["y", "x + 1"]);

    fixture.offer(0, vec![by(GeneratorName::Regression, candidate(1, "x+1", -9.0))]);
    assert_eq!(fixture.outlet.summaries(), ["y", "x + 1"], "a revert is no second opinion");

    fixture.offer(0, vec![by(GeneratorName::Template, candidate(1, "x+1", -9.0))]);
    assert_eq!(fixture.outlet.summaries(), ["x + 1", "y"]);
}

#[test]
fn after_the_build_rejects_a_patch_the_others_are_checked_against_its_tests() {
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(0, vec![candidate(1, "a", -1.0), candidate(2, "b", -2.0), candidate(3, "c", -3.0)]);

    fixture.shortlist.reject(fixture.outlet.shown[0].0, failure_of("T#slow"));
    fixture.shortlist.mark_stale();
    fixture.validator.oracle = |values, _| values != ["b"];

    assert_eq!(fixture.offer(0, Vec::new()), ["b"]);
    assert_eq!(fixture.outlet.summaries(), ["c"]);
}

#[test]
fn a_flood_of_bad_candidates_is_not_checked_to_its_end() {
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(0, (0..200).map(|number| candidate(1, &format!("bad{number}"), -1.0)).collect());
    assert!((1..50).contains(&fixture.validator.checked.len()), "{}", fixture.validator.checked.len());
    assert!(fixture.outlet.history.is_empty());
}

#[test]
fn confidence_is_high_only_for_a_likely_patch_with_a_clear_lead_and_no_warning() {
    let likely = candidate(1, "a", -2.0);
    assert_eq!(confidence(&likely, None), High);
    assert_eq!(confidence(&likely, Some(-8.0)), High);
    assert_eq!(confidence(&likely, Some(-2.5)), Medium);
    assert_eq!(confidence(&likely, Some(3.0)), Low);
    assert_eq!(confidence(&candidate(1, "a", -15.0), None), Medium);
    assert_eq!(confidence(&candidate(1, "a", -40.0), None), Low);
    assert_eq!(confidence(&warned(WarningKind::TestLiteral, likely), None), Low);
}

#[test]
fn a_suspicious_line_raises_the_rank_of_an_edit_but_not_the_trust_in_it() {
    let plain = candidate(1, "a", -15.0);
    let mut suspicious = plain.clone();
    suspicious.features.set(Feature::Suspiciousness, 1.0);
    assert!(score(&suspicious.features) > score(&plain.features));
    assert_eq!(confidence(&suspicious, None), Medium);
}

#[test]
fn asking_for_one_patch_does_not_raise_its_confidence() {
    let rivals = || vec![candidate(1, "a", -2.0), candidate(2, "b", -2.1)];
    let confidences = |shortlist| {
        let mut fixture = Fixture::of(shortlist, 1);
        fixture.offer(0, rivals());
        fixture.outlet.confidences()
    };
    assert_eq!(confidences(Shortlist::new(5, false)), [Medium, Medium]);
    assert_eq!(confidences(Shortlist::new(1, false)), [Medium]);
    assert_eq!(confidences(Shortlist::new(1, true)), [Low]);
}

#[test]
fn patches_that_act_on_the_same_condition_are_no_rivals() {
    let triggered =
        |method, value| Candidate { trigger: Some("x == null".into()), ..candidate(method, value, -2.0) };
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(0, vec![triggered(1, "a"), triggered(2, "b")]);
    assert_eq!(fixture.outlet.confidences(), [High, High]);
}

#[test]
fn a_template_has_to_be_likelier_than_other_edits_to_slow_the_search() {
    assert_eq!(strength(&candidate(1, "a", -1.0)), Strength::Strong);
    assert_eq!(strength(&candidate(1, "a", -10.0)), Strength::Fair);
    assert_eq!(strength(&by(GeneratorName::Template, candidate(1, "a", -10.0))), Strength::Doubtful);
    assert_eq!(
        strength(&warned(WarningKind::ConstantCondition, candidate(1, "a", -1.0))),
        Strength::Doubtful
    );
    assert_eq!(strength(&candidate(1, "a", -40.0)), Strength::Feeble);
}

#[test]
fn a_joined_patch_is_as_good_as_its_worst_part_and_never_edits_one_text_twice() {
    let both = joined(&[candidate(1, "a", -1.0), candidate(2, "b", -8.0)]).unwrap();
    assert_eq!((both.summary.as_str(), score(&both.features), both.locations.len()), ("a, and b", -8.0, 2));
    assert!(joined(&[candidate(1, "a", -1.0), candidate(1, "b", -1.0)]).is_none());
}

fn shard(patches: &[(&str, f64, &[&str])]) -> Repair {
    let patch = |(diff, score, fixes): &(&str, f64, &[&str])| -> OfferedPatch {
        serde_json::from_value(json!({
            "id": "r1.1", "generator": "template", "status": "screened", "branch": "aprd/x", "commit": "",
            "summary": "", "file": "", "line": 1, "found_after_ms": 0, "confidence": "high",
            "diff": diff, "score": score, "fixes": fixes,
        }))
        .unwrap()
    };
    Repair {
        outcome: if patches.is_empty() { Outcome::NoPatch } else { Outcome::Repaired },
        failing_tests: vec!["one".into(), "two".into()],
        patches: patches.iter().map(patch).collect(),
        ..Repair::default()
    }
}

fn merged(shards: &[Repair]) -> Vec<(String, Confidence)> {
    merge(shards).unwrap().patches.into_iter().map(|patch| (patch.diff, patch.confidence)).collect()
}

#[test]
fn merging_weighs_each_shards_patch_against_the_other_shards() {
    let shards = [shard(&[]), shard(&[("b", -2.5, &["one"])]), shard(&[("a", -2.0, &["one"])])];
    assert_eq!(merge(&shards).unwrap().outcome, Outcome::Repaired);
    assert_eq!(merged(&shards), [("a".into(), Medium), ("b".into(), Medium)]);
    assert_eq!(merged(&shards[..2]), [("b".into(), High)]);
}

#[test]
fn merging_puts_a_patch_for_all_tests_first_and_then_one_for_each_group() {
    let partial = shard(&[("a", -1.0, &["one"]), ("b", -2.0, &["one"]), ("c", -3.0, &["two"])]);
    let order: Vec<String> =
        merged(&[partial, shard(&[("all", -9.0, &["one", "two"])])]).into_iter().map(|it| it.0).collect();
    assert_eq!(order, ["all", "a", "c", "b"]);
}

#[test]
fn merging_keeps_one_copy_of_a_patch_and_its_confirmation() {
    let mut confirmed = shard(&[("a", -3.0, &["one"])]);
    confirmed.patches[0].status = PatchStatus::Confirmed;
    let patches = merge(&[shard(&[("a", -1.0, &["one"])]), confirmed]).unwrap().patches;
    let kept: Vec<_> =
        patches.iter().map(|it| (it.id.as_str(), it.status, it.score, it.branch.as_str())).collect();
    assert_eq!(kept, [("merged.1", PatchStatus::Confirmed, -1.0, "")]);
}
