use std::hash::{DefaultHasher, Hash, Hasher};

use aprd_api::{Invocation, Values};

use super::*;
use crate::candidate::Feature;
use crate::fakes::test;
use crate::jvm::Call;

/// What `fee(argument)` gives under the unpatched code, the patch and the last green version.
/// A result that ends in `Exception` is thrown, and an empty one is unknown. A negative argument's
/// exception comes from another place.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

const NULL_POINTER: &str = "java.lang.NullPointerException";

fn trace(argument: &str, result: &str) -> Vec<Call> {
    let mut hasher = DefaultHasher::new();
    result.hash(&mut hasher);
    let call = Call {
        result: result.into(),
        threw: result.ends_with("Exception"),
        result_digest: hasher.finish() as i32,
        origin: argument.starts_with('-').into(),
        method: "fee".into(),
        arguments: vec![argument.into()],
        ..Call::default()
    };
    if result.is_empty() { Vec::new() } else { vec![call] }
}

/// The first row is the failing test as it is, and the others are its variations.
fn observed_with(rows: &[Row<'_>], redactor: &Redactor) -> Behaviour {
    let input = |(number, (argument, unpatched, _, green)): (usize, &Row<'_>)| Input {
        variation: (number > 0).then_some(Variation {
            call: 0,
            argument: 0,
            variant: (*argument != "null").then_some(number),
        }),
        unpatched: trace(argument, unpatched),
        last_green: trace(argument, green),
    };
    let baseline = Baseline {
        test: test("t"),
        inputs: rows.iter().enumerate().map(input).collect(),
        line_ids: vec![1, 2, 3, 4],
    };
    let traces = rows.iter().map(|(argument, _, patched, _)| trace(argument, patched)).collect();
    let patched = Replayed { traces, line_ids: vec![1], ..Replayed::default() };
    let observed = [Observed { baseline: &baseline, is_failing: true, patched }];
    let trials = features::trials(&observed);
    Behaviour {
        examples: examples::examples(&trials, |_| true, redactor),
        ..features::behaviour(&trials, &Wanted::by(&trials), &[1, 3])
    }
}

fn observed(rows: &[Row<'_>]) -> Behaviour {
    observed_with(rows, &Redactor::of(&Invocation::default()))
}

fn shown(behaviour: &Behaviour) -> Vec<String> {
    behaviour.examples.iter().map(|it| format!("{}: {} to {}", it.call, it.before, it.after)).collect()
}

#[test]
fn a_crash_on_a_legal_input_is_damage_and_one_on_null_or_a_wanted_exception_is_not() {
    assert!(observed(&[("3", "5", "6", ""), ("0", "1", NULL_POINTER, "")]).is_damaging);
    assert!(!observed(&[("3", "5", "6", ""), ("null", "1", NULL_POINTER, "")]).is_damaging);
    assert!(!observed(&[("3", "5", NULL_POINTER, ""), ("0", "1", NULL_POINTER, "")]).is_damaging);
    assert!(!observed(&[("3", "5", "6", "6"), ("0", "1", NULL_POINTER, NULL_POINTER)]).is_damaging);

    let refusal = observed(&[("3", "5", "6", ""), ("0", "1", "shop.SoldOutException", "")]);
    assert!(!refusal.is_damaging && refusal.features.has(Feature::NewlyThrows));
}

#[test]
fn a_fix_for_an_exception_is_incomplete_if_it_comes_back_and_too_wide_if_other_results_change() {
    let signs = |other: Row<'_>| {
        let Behaviour { features, .. } = observed(&[("3", NULL_POINTER, "0", ""), other]);
        [Feature::ExceptionComesBack, Feature::ChangesWhatNeverThrew].map(|feature| features.has(feature))
    };
    assert_eq!(signs(("4", NULL_POINTER, "0", "")), [false, false]);
    assert_eq!(signs(("4", NULL_POINTER, NULL_POINTER, "")), [true, false]);
    assert_eq!(signs(("-4", NULL_POINTER, NULL_POINTER, "")), [false, false]);
    assert_eq!(signs(("4", "8", "0", "")), [false, true]);
}

#[test]
fn the_last_green_version_tells_a_whole_fix_from_half_of_one_and_from_damage() {
    let signs = |other: Row<'_>| {
        let Behaviour { features, is_damaging, .. } = observed(&[("3", "5", "6", "6"), other]);
        let all = [Feature::SameAsLastGreen, Feature::StillDiffersFromLastGreen, Feature::NeitherOldNorNew];
        (all.map(|feature| features.has(feature)), is_damaging)
    };
    assert_eq!(signs(("4", "7", "8", "8")), ([true, false, false], false));
    assert_eq!(signs(("4", "7", "7", "8")), ([false, true, false], false));
    assert_eq!(signs(("4", "7", "9", "8")), ([false, true, true], false));
    assert_eq!(signs(("4", "8", "9", "8")), ([false, false, false], true));
}

#[test]
fn only_a_line_that_the_patch_keeps_in_its_own_files_counts_as_disabled() {
    assert_eq!(observed(&[("3", "5", "6", "")]).features.get(Feature::LogLinesDisabled), 2_f64.ln());
}

#[test]
fn patches_are_alike_unless_a_legal_input_tells_them_apart() {
    let with = |empty, null| observed(&[("3", "5", "6", ""), ("0", "1", empty, ""), ("null", "1", null, "")]);
    assert!(with("1", "1").is_like(&with("1", "2")) && !with("1", "1").is_like(&with("2", "1")));
    assert!(
        with("2", "1").changes_more_than(&with("1", "1"))
            && !with("2", "1").changes_more_than(&with("1", "2"))
    );
    let unseen = observed(&[("3", "5", "5", "")]);
    assert!(!unseen.is_like(&unseen) && unseen.features.has(Feature::Unobserved));
}

#[test]
fn examples_start_with_the_tests_own_call_and_repeat_no_result() {
    let rows =
        [("100", "5", "0", ""), ("20", "5", "0", ""), ("7", "1", "1", ""), ("0", NULL_POINTER, "0", "")];
    assert_eq!(shown(&observed(&rows)), ["fee(100): 5 to 0", "fee(0): NullPointerException to 0"]);
}

#[test]
fn a_long_value_is_shown_where_it_differs() {
    let [before, after] =
        [1, 2].map(|it| format!("Order(1000001, 1000002, 1000003, {it}, 1000005, 1000006, 1000007)"));
    assert_eq!(shown(&observed(&[(&before, &before, &after, "")])), ["fee(…): …, 1, … to …, 2, …"]);
}

#[test]
fn a_test_that_handles_a_secret_gives_no_example_since_its_variants_would_slip_past_the_redactor() {
    let environment = Values([("API_TOKEN".to_owned(), "hunter2-hunter2-hunter2".to_owned())].into());
    let redactor = Redactor::of(&Invocation { environment, ..Invocation::default() });
    let rows = [("\"hunter2-hunter2-hunter2\"", "5", "0", ""), ("\"HUNTER2-HUNTER2-HUNTER2\"", "4", "0", "")];
    assert!(observed_with(&rows, &redactor).examples.is_empty());
    assert_eq!(observed(&rows).examples.len(), 2);
}

#[test]
fn an_input_on_which_two_unpatched_runs_differ_is_dropped() {
    let variations =
        [None, Some(0), Some(1)].map(|it| it.map(|it| Variation { call: 0, argument: 0, variant: Some(it) }));
    let run = |results: [&str; 3]| Replayed {
        traces: results.map(|it| trace("1", it)).into(),
        ..Replayed::default()
    };
    let kept = |backwards| {
        let baseline = stable_inputs(
            &test("t"),
            &variations,
            run(["a", "b", "c"]),
            &run(backwards),
            &Replayed::default(),
        );
        baseline.inputs.iter().map(|input| input.unpatched[0].result.clone()).collect::<String>()
    };
    assert_eq!([kept(["c", "b", "a"]), kept(["c", "x", "a"]), kept(["c", "b", "x"])], ["abc", "ac", ""]);
}
