//! What the projection and the adapter are trained on.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use aprd_api::Device;
use aprd_engine::corpus::{pair_terms, pair_text, query_terms, query_text, starter_set};
use aprd_models::retrieval::{self, Blend, Encoder, Index, Vector};
use aprd_syntax::{Pair, StatementEdit, is_name, is_string, tokenize};
use fastrand::Rng;
use serde_json::json;

use crate::examples::{self, EXAMPLES, Example, Kind, Role};
use crate::setup::with_setup;

const PROJECTION_PAIRS: usize = 12_000;
const PASSES_OVER_REAL_PAIRS: usize = 3;
/// Most failures say nothing of the fix, and the model has to learn that too.
const UNTELLING: [&str; 6] = [
    "expected: <true> but was: <false>",
    "expected: <false> but was: <true>",
    "expected: not <null>",
    "expected: <3> but was: <2>",
    "expected: <0> but was: <10>",
    "expected: <[a, b]> but was: <[a]>",
];

fn training_examples(work: &Path) -> Result<Vec<Example>> {
    let mut all: Vec<Example> = examples::read(&work.join(EXAMPLES))?;
    all.retain(|example| example.role == Role::Train);
    Rng::with_seed(1).shuffle(&mut all);
    Ok(all)
}

/// Each pair's line and whole as the encoder sees them, and a number that pairs with alike edits share.
pub fn write_states(work: &Path) -> Result<()> {
    let all = training_examples(work)?;
    let of_kind = |kind| all.iter().filter(move |example| example.kind == kind).take(PROJECTION_PAIRS / 2);
    let mut encoder = with_setup(None, Device::Cpu, Encoder::load)?;
    let (mut numbers, mut groups) = (Vec::new(), HashMap::new());
    for example in of_kind(Kind::Fix).chain(of_kind(Kind::Injected)) {
        let next = groups.len();
        numbers.push(*groups.entry(outline(&example.pair)).or_insert(next) as f32);
        numbers.extend(encoder.state(&query_text(&example.pair.bug))?);
        numbers.extend(encoder.state(&pair_text(&example.pair))?);
    }
    Ok(fs::write(
        work.join("states.bin"),
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>(),
    )?)
}

/// The words that an edit takes out and brings in.
fn outline(pair: &Pair) -> [Vec<String>; 2] {
    let (bug, fix) = (tokenize(&pair.bug), tokenize(&pair.fix));
    let lacking = |from: &[&str], other: &[&str]| {
        from.iter().filter(|token| !other.contains(token)).map(|&token| token.to_owned()).collect::<Vec<_>>()
    };
    match [lacking(&bug, &fix), lacking(&fix, &bug)] {
        [lost, gained] if lost.is_empty() && gained.is_empty() => [vec![pair.bug.clone()], gained],
        outline => outline,
    }
}

/// Real pairs and injected faults take turns, so that any first part of the file is a fair mix.
pub fn write(work: &Path) -> Result<()> {
    let (all, starter) = (training_examples(work)?, starter_set());
    let mut corpora: BTreeMap<&str, (Index, Vec<&Example>)> = BTreeMap::new();
    for example in &all {
        let (index, members) = corpora.entry(&example.library).or_insert_with(|| {
            let mut index = Index::default();
            for (_, pair) in &starter {
                index.add(pair_terms(pair), Vector::default());
            }
            (index, Vec::new())
        });
        index.add(pair_terms(&example.pair), Vector::default());
        members.push(example);
    }

    let mut random = Rng::with_seed(2);
    let record = |example: &Example| {
        let (index, members) = &corpora[example.library.as_str()];
        let pair_at = |number: usize| {
            starter.get(number).map_or_else(|| &members[number - starter.len()].pair, |(_, pair)| pair)
        };
        // As for a new project, one with a history, and one whose history is full of twins.
        let reach = random.u8(..10);
        let is_known = |other: &Example| match reach {
            0..3 => false,
            3..7 => other.release < example.release,
            _ => other.pair.bug != example.pair.bug && other.pair.fix != example.pair.fix,
        };
        let scores = index
            .scores(&query_terms(&example.pair.bug), &Vector::default(), Blend::LEXICAL)
            .into_iter()
            .enumerate();
        let known = scores
            .filter(|(number, _)| number.checked_sub(starter.len()).is_none_or(|own| is_known(members[own])));
        let past = match random.u8(..20) {
            0..3 => None,
            3 => random.choice(&starter).map(|(_, pair)| pair),
            _ => retrieval::best(known, 1).first().map(|(number, _)| pair_at(*number)),
        };
        let mut edit_prompt = example.edit_prompt.clone().expect("fixes and faults have their questions");
        let failure = telling_failure(&example.pair).or(random.choice(UNTELLING).map(str::to_owned));
        edit_prompt.failure = failure.filter(|_| random.bool());
        json!({"prompt": edit_prompt.prompt(past), "answer": example.answer()})
    };
    let of_kind = |kind| all.iter().filter(move |example| example.kind == kind);
    let real = (0..PASSES_OVER_REAL_PAIRS).flat_map(|_| of_kind(Kind::Fix));
    examples::write(
        &work.join("prompts.jsonl"),
        real.zip(of_kind(Kind::Injected)).flat_map(<[_; 2]>::from).map(record),
    )
}

/// Releases come without failing tests, so this makes up what one would have said.
fn telling_failure(pair: &Pair) -> Option<String> {
    let [lost, gained] = outline(pair);
    let find =
        |tokens: &[String], wanted: fn(&str) -> bool| tokens.iter().find(|token| wanted(token)).cloned();
    let is_exception = |token: &str| token.ends_with("Exception") && is_name(token);
    let is_value = |token: &str| {
        is_string(token) || token.parse::<u32>().is_ok() || matches!(token, "true" | "false" | "null")
    };
    let is_result = pair.bug.starts_with("return") && tokenize(&pair.bug).len() == 3;
    Some(
        match (
            find(&lost, is_exception),
            find(&gained, is_exception),
            find(&lost, is_value),
            find(&gained, is_value),
        ) {
            (Some(old), Some(new), ..) => {
                format!("Unexpected exception type thrown, expected: <{new}> but was: <{old}>")
            }
            (None, Some(new), ..) => format!("Expected {new} to be thrown, but nothing was thrown."),
            (.., Some(old), Some(new)) if is_result || is_string(&new) => {
                format!("expected: <{}> but was: <{}>", new.trim_matches('"'), old.trim_matches('"'))
            }
            (.., None, Some(new)) if new == "null" => "NullPointerException".to_owned(),
            _ if matches!(pair.edit(), Some(StatementEdit::Replace { .. }))
                && pair.fix.contains("length")
                && lost.len() + gained.len() <= 2 =>
            {
                "ArrayIndexOutOfBoundsException: Index 4 out of bounds for length 4".to_owned()
            }
            _ => return None,
        },
    )
}
