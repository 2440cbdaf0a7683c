use aprd_api::Confidence::{High, Low, Medium};
use aprd_api::{Confidence, GeneratorName, OfferedPatch, Options, Outcome, PatchStatus, Repair};
use serde_json::json;

use super::*;
use crate::candidate::Candidate;
use crate::fakes::{FakeOutlet, FakeValidator, candidate, failure_of, test};

/// A shortlist, with what it talks to.
struct Fixture {
    shortlist: Shortlist,
    validator: FakeValidator,
    outlet: FakeOutlet,
}

impl Fixture {
    /// It offers every behaviour, however unlikely.
    fn new(patches: usize, groups: usize) -> Self {
        Self::of(&Options { patches, min_probability: 0.0, ..Options::default() }, groups)
    }

    fn by_default() -> Self {
        Self::of(&Options::default(), 1)
    }

    fn guesses(&self) -> Vec<String> {
        self.shortlist.guesses().iter().map(|guess| guess.candidate.summary.clone()).collect()
    }

    fn of(options: &Options, groups: usize) -> Self {
        let mut shortlist = Shortlist::new(options);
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
fn a_better_patch_displaces_another_unless_the_build_has_confirmed_that_one() {
    for (is_confirmed, shown) in [(false, &["good"][..]), (true, &["poor", "good"])] {
        let mut fixture = Fixture::by_default();
        fixture.offer(0, vec![candidate(1, "poor", -4.0)]);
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
fn another_idea_is_checked_before_a_third_variation() {
    let mut fixture = Fixture::new(3, 1);
    let variations = [("a", -1.0), ("b", -1.1), ("c", -1.2)].map(|(value, score)| candidate(1, value, score));
    fixture.offer(0, [&variations[..], &[candidate(2, "other", -4.0)]].concat());
    assert_eq!(fixture.validator.checked, ["a", "b", "other", "c"]);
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
fn a_likely_candidate_is_a_patch_and_the_others_are_guesses() {
    let mut fixture = Fixture::by_default();
    fixture.offer(0, vec![candidate(1, "a", -1.0), candidate(2, "b", -7.0)]);
    assert_eq!((fixture.outlet.summaries(), fixture.outlet.confidences()), (vec!["a"], vec![High]));
    assert_eq!(fixture.guesses(), ["b"]);
}

#[test]
fn an_unlikely_candidate_is_no_patch_even_alone() {
    let mut fixture = Fixture::by_default();
    fixture.offer(0, vec![candidate(1, "a", -7.0)]);
    assert!(fixture.outlet.history.is_empty() && fixture.guesses() == ["a"]);
}

#[test]
fn where_the_tests_do_not_pin_the_fix_down_nothing_is_offered() {
    let mut fixture = Fixture::by_default();
    fixture.offer(0, vec![candidate(1, "a", -1.0), candidate(2, "b", -1.2), candidate(3, "c", -1.4)]);
    assert!(fixture.outlet.history.is_empty() && fixture.guesses() == ["a", "b", "c"]);
}

#[test]
fn candidates_that_behave_alike_are_one_patch_and_the_likeliest_stands_for_them() {
    let mut fixture = Fixture::by_default();
    fixture.offer(
        0,
        vec![candidate(1, "a_odd", -1.2), candidate(2, "a_plain", -1.0), candidate(3, "a_long", -1.4)],
    );
    assert_eq!((fixture.outlet.summaries(), fixture.outlet.confidences()), (vec!["a_plain"], vec![High]));
    assert!(fixture.guesses().is_empty());
}

#[test]
fn of_two_twins_the_one_that_changes_less_is_offered() {
    let mut fixture = Fixture::by_default();
    fixture.offer(0, vec![candidate(1, "a_more", -1.0), candidate(1, "a_less", -2.0)]);
    assert_eq!(fixture.outlet.summaries(), ["a_less"]);
}

#[test]
fn a_far_fetched_twin_says_nothing_against_a_likely_edit() {
    let mut fixture = Fixture::by_default();
    fixture.offer(0, vec![candidate(1, "a_less", -8.0)]);
    fixture.offer(0, vec![candidate(1, "a_more", -1.0)]);
    let counted = fixture.shortlist.records().map(|it| it["features"]["changes_more_than_a_twin"].clone());
    assert_eq!(counted.collect::<Vec<_>>(), [0.0, 0.0]);
}

#[test]
fn damage_neither_is_offered_nor_keeps_a_far_less_likely_candidate_from_its_check() {
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(0, vec![candidate(1, "crash", -1.0)]);
    assert!(fixture.shortlist.best(0).is_none(), "the search would slow down");
    fixture.offer(0, vec![candidate(2, "sound", -15.0)]);
    assert_eq!(fixture.outlet.summaries(), ["sound", "crash"]);
}

#[test]
fn nonsense_is_never_a_patch_and_takes_nothing_from_a_rival() {
    let mut fixture = Fixture::new(5, 1);
    fixture.offer(
        0,
        vec![Candidate { is_nonsense: true, ..candidate(1, "a_x", -0.1) }, candidate(2, "a", -2.0)],
    );
    assert_eq!((fixture.outlet.summaries(), fixture.outlet.confidences()), (vec!["a"], vec![High]));
    assert_eq!(fixture.guesses(), ["a_x"]);
}

#[test]
fn only_what_is_about_to_be_offered_runs_all_the_tests_that_reach_it() {
    let mut fixture = Fixture::by_default();
    let refuted = fixture
        .offer(0, vec![candidate(1, "slowly_bad", -0.5), candidate(2, "a", -3.0), candidate(3, "b", -9.0)]);
    assert_eq!(refuted, ["slowly_bad"]);
    assert_eq!(fixture.validator.checked_fully, ["slowly_bad", "a"]);
    assert_eq!(fixture.outlet.history, ["a"]);
}

#[test]
fn asking_for_one_patch_does_not_raise_its_confidence_and_stopping_at_the_first_lowers_it() {
    let confidences = |rival: f64, options: Options| {
        let mut fixture = Fixture::of(&options, 1);
        fixture.offer(0, vec![candidate(1, "a", -1.0), candidate(2, "b", rival)]);
        fixture.outlet.confidences()
    };
    assert_eq!(confidences(-2.0, Options::default()), [Medium]);
    assert_eq!(confidences(-2.0, Options { patches: 1, ..Options::default() }), [Medium]);
    assert_eq!(confidences(-9.0, Options::default()), [High]);
    assert_eq!(confidences(-9.0, Options { first: true, ..Options::default() }), [Medium]);
}

#[test]
fn the_record_of_each_standing_candidate_names_its_behaviour_if_that_was_observed() {
    let mut fixture = Fixture::by_default();
    let values = [("a", -1.0), ("bad", -1.0), ("a_too", -2.0), ("b", -3.0), ("far", -50.0)];
    fixture.offer(
        0,
        (1..).zip(values).map(|(method, (value, score))| candidate(method, value, score)).collect(),
    );
    let records = fixture
        .shortlist
        .records()
        .map(|it| json!([it["summary"], it["behaviour"], it["features"]["log_probability"]]));
    assert_eq!(
        json!(records.collect::<Vec<_>>()),
        json!([["a", 0, -1.0], ["a_too", 0, -2.0], ["b", 1, -3.0], ["far", null, -50.0]])
    );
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
            "summary": "", "file": "", "line": 1, "found_after_ms": 0, "probability": probability(*score, [*score]),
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
    merge(shards, 0.0).unwrap().patches.into_iter().map(|patch| (patch.diff, patch.confidence)).collect()
}

#[test]
fn merging_weighs_each_shards_patch_against_the_other_shards() {
    let shards = [shard(&[]), shard(&[("b", 3.0, &["one"])]), shard(&[("a", 3.5, &["one"])])];
    assert_eq!(merged(&shards), [("a".into(), Medium), ("b".into(), Low)]);
    assert_eq!(merged(&shards[..2]), [("b".into(), High)]);

    let usual = merge(&shards, 0.5).unwrap();
    assert_eq!(
        (usual.outcome, usual.patches.len(), usual.guesses[0].diff.as_str()),
        (Outcome::Repaired, 1, "b")
    );
    let strict = merge(&shards, 0.9).unwrap();
    assert_eq!((strict.outcome, strict.patches.len(), strict.guesses.len()), (Outcome::NoPatch, 0, 2));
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
    let patches = merge(&[shard(&[("a", -1.0, &["one"])]), confirmed], 0.0).unwrap().patches;
    let kept: Vec<_> =
        patches.iter().map(|it| (it.id.as_str(), it.status, it.score, it.branch.as_str())).collect();
    assert_eq!(kept, [("merged.1", PatchStatus::Confirmed, -1.0, "")]);
}
