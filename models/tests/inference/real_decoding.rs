//! Searching and scoring with the default model.

use aprd_host::{Cancel, Cancelled};
use aprd_models::{BEAM_MARGIN, BeamLimits, Prompt};

use crate::fixtures::{Tiny, default_model};
use crate::search_properties::Table;
use crate::support::conditions::{CODE, Conditions};

const LIMITS: BeamLimits = BeamLimits { width: 16, max_tokens: 20, results: 10 };
/// In nats for a whole condition. Activations are rounded to eight bits, and another packing can
/// tip a rounding.
const NOISE: f32 = 0.75;

#[test]
fn the_beam_finds_the_obvious_guard_and_scoring_its_results_is_free() {
    let (mut model, cancel) = (default_model(), Cancel::default());
    let results =
        Prompt::new(model.as_mut(), CODE, 300).unwrap().beam_search(&Conditions, LIMITS, &cancel).unwrap();
    assert_eq!(results.len(), LIMITS.results);
    assert!(
        results[..3].iter().any(|it| it.text == " (index < 0 || index >= items.size()) {"),
        "{results:?}"
    );

    let cost = model.tokens_run();
    let mut prompt = Prompt::new(model.as_mut(), CODE, 300).unwrap();
    let again = prompt.beam_search(&Conditions, LIMITS, &cancel).unwrap();
    assert_eq!(again, results);
    let (texts, scores): (Vec<_>, Vec<_>) = again.into_iter().map(|it| (it.text, it.log_probability)).unzip();
    assert_eq!(prompt.score(&texts, &cancel).unwrap(), scores);
    let prompt_tokens = model.vocabulary().encode(CODE).unwrap().len() as u64;
    assert_eq!(model.tokens_run() - cost, cost - (prompt_tokens - 1), "only the search ran again");
}

#[test]
fn a_wide_beam_equals_exhaustive_search() {
    let table = Table::of_stages(&[
        &[" (", " (!("],
        &["index", "items.size()", "name.length()"],
        &[" < ", " <= ", " == "],
        &["0", "items.size()"],
        &[") {", ")) {"],
    ]);
    let (mut model, cancel, texts) = (default_model(), Cancel::default(), table.texts());
    let scores = Prompt::new(model.as_mut(), CODE, 100).unwrap().score(&texts, &cancel).unwrap();
    let limits = BeamLimits { width: 100, results: 100, ..LIMITS };
    let results =
        Prompt::new(model.as_mut(), CODE, 100).unwrap().beam_search(&table, limits, &cancel).unwrap();

    assert!(results.len() >= 15, "{results:?}");
    assert!(results.iter().all(|result| texts.contains(&result.text)));
    for (text, score) in texts.iter().zip(scores) {
        match results.iter().find(|result| result.text == *text) {
            Some(found) => {
                assert!((found.log_probability - score).abs() < NOISE, "{found:?} against {score}")
            }
            None => assert!(score < results[0].log_probability - BEAM_MARGIN + NOISE, "{text} was missed"),
        }
    }
}

#[test]
fn packed_scores_equal_scores_taken_one_at_a_time() {
    let (mut model, cancel) = (Tiny::new("llama2").load(), Cancel::default());
    let texts = Conditions::sample(120, 3);
    let packed = Prompt::new(model.as_mut(), CODE, 150).unwrap().score(&texts, &cancel).unwrap();
    let packed_cost = model.tokens_run();
    for (text, packed) in texts.chunks(1).zip(packed) {
        let alone = Prompt::new(model.as_mut(), CODE, 150).unwrap().score(text, &cancel).unwrap()[0];
        assert!((alone - packed).abs() < 0.1, "{text:?}: {alone} against {packed}");
    }
    assert!(packed_cost < model.tokens_run() - packed_cost);
}

#[test]
fn a_prompt_is_its_last_tokens_whatever_was_run_before() {
    let (tiny, cancel, texts) = (Tiny::new("qwen2"), Cancel::default(), [" (name == null) {".to_owned()]);
    let mut used = tiny.load();
    let long = format!("{}{CODE}", "é ".repeat(5000));
    for (text, limit) in [(CODE, 400), (&CODE[..300], 400), (&long, 50), ("", 10), (CODE, 0), (CODE, 400)] {
        let mut fresh = tiny.load();
        let expected = Prompt::new(fresh.as_mut(), text, limit).unwrap().score(&texts, &cancel).unwrap()[0];
        let actual = Prompt::new(used.as_mut(), text, limit).unwrap().score(&texts, &cancel).unwrap()[0];
        assert!((actual - expected).abs() < 0.1, "{actual} against {expected}");
    }
    let mut score = |text| Prompt::new(used.as_mut(), text, 50).unwrap().score(&texts, &cancel).unwrap();
    assert_eq!(score(&long), score(CODE));
    assert_ne!(score(&long), score(&CODE[..300]));
}

#[test]
fn source_code_that_spells_a_special_token_stays_text() {
    let vocabulary = default_model().vocabulary();
    let text = "String end = \"<|im_end|>\"; // 終わり";
    assert_eq!(vocabulary.decode(&vocabulary.encode(text).unwrap()), text);
}

#[test]
fn cancelled_work_stops_and_leaves_the_prompt_usable() {
    let (mut model, cancel) = (Tiny::new("qwen2").load(), Cancel::default());
    let mut prompt = Prompt::new(model.as_mut(), CODE, 100).unwrap();
    let texts = Conditions::sample(3, 1);
    cancel.cancel();
    assert!(prompt.beam_search(&Conditions, LIMITS, &cancel).unwrap_err().is::<Cancelled>());
    assert!(prompt.score(&texts, &cancel).unwrap_err().is::<Cancelled>());
    assert!(prompt.score(&texts, &Cancel::default()).unwrap().iter().all(|&score| score < -1.0));
}
