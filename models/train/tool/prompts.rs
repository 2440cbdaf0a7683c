//! What the projection and the adapter are trained on.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;

use anyhow::Result;
use aprd_api::Device;
use aprd_engine::corpus::{
    StarterPair, Symptoms, pair_terms, pair_text, query_terms, query_text, relevance, starter_set,
};
use aprd_engine::edit_model::EditPrompt;
use aprd_models::retrieval::{self, Blend, Encoder, Index, Vector};
use aprd_syntax::{Pair, StatementEdit, is_name, is_string, tokenize};
use fastrand::Rng;
use serde_json::json;

use crate::examples::{self, EXAMPLES, Example, Kind, Role};
use crate::setup::with_setup;

const PROJECTION_PAIRS: usize = 12_000;
/// Each gives three prompts.
const TURNS: usize = 3400;
const ENCODED_OF_A_HISTORY: usize = 2;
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

/// The starter pairs' vectors, which are compiled in.
pub fn write_vectors(file: &Path) -> Result<()> {
    let (mut encoder, mut bytes) = (with_setup(None, Device::Cpu, Encoder::load)?, Vec::new());
    for starter in starter_set() {
        bytes.extend(encoder.encode(&pair_text(&starter.past.pair))?.0.map(i8::cast_unsigned));
    }
    Ok(fs::write(file, bytes)?)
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

/// What one prompt is made from.
struct Question<'a> {
    prompt: EditPrompt,
    pair: &'a Pair,
    /// For a starter pair there is none.
    example: Option<&'a Example>,
}

/// The prompts are as in use: each has a failure, and the pair that the product's retriever finds for both.
/// Starter pairs, real pairs and injected faults take turns, so that any first part of the file is a fair mix.
pub fn write(work: &Path) -> Result<()> {
    let (all, mut starter, mut random) = (training_examples(work)?, starter_set(), Rng::with_seed(2));
    starter.retain(|it| it.past.pair.edit().is_some() && it.code.is_editable(it.line));
    random.shuffle(&mut starter);
    let mut encoder = with_setup(None, Device::Cpu, Encoder::load)?;
    let mut built_in = Vec::new();
    for StarterPair { past, .. } in &starter {
        let symptoms = Symptoms::of(past.failure.as_deref().unwrap_or_default());
        built_in.push((&past.pair, encoder.encode(&pair_text(&past.pair))?, symptoms));
    }
    let of_kind = |kind| all.iter().filter(move |example| example.kind == kind);
    let mut questions = Vec::new();
    for (turn, (real, injected)) in of_kind(Kind::Fix).zip(of_kind(Kind::Injected)).take(TURNS).enumerate() {
        let StarterPair { past, code, line } = &starter[turn % starter.len()];
        let prompt = EditPrompt::about(code, *line).failing_with(past.failure.clone());
        questions.push(Question { prompt, pair: &past.pair, example: None });
        for example in [real, injected] {
            let failure = telling_failure(&example.pair).or(random.choice(UNTELLING).map(str::to_owned));
            let prompt = example
                .edit_prompt
                .clone()
                .expect("fixes and faults have their prompts")
                .failing_with(failure);
            questions.push(Question { prompt, pair: &example.pair, example: Some(example) });
        }
    }

    let (mut corpora, mut records) = (BTreeMap::<&str, (Index, Vec<&Example>)>::new(), Vec::new());
    for Question { prompt, pair, example } in questions {
        let library = example.map_or("", |example| &example.library);
        let (index, history) = corpora.entry(library).or_insert_with(|| {
            let (mut index, history) =
                (Index::default(), all.iter().filter(|other| other.library == library));
            for (pair, vector, _) in &built_in {
                index.add(pair_terms(pair), *vector);
            }
            history.clone().for_each(|other| index.add(pair_terms(&other.pair), Vector::default()));
            (index, history.collect())
        });
        let pair_at = |number: usize| {
            built_in.get(number).map_or_else(|| &history[number - built_in.len()].pair, |it| it.0)
        };
        // As for a new project, one with a history, and one whose history is full of twins.
        let reach = random.u8(..10);
        let is_known = |number: &usize| match (number.checked_sub(built_in.len()), reach) {
            (None, _) | (_, 7..) => pair_at(*number).bug != pair.bug && pair_at(*number).fix != pair.fix,
            (_, ..3) => false,
            (Some(own), _) => example.is_some_and(|example| history[own].release < example.release),
        };
        let (terms, vector) = (query_terms(&pair.bug), encoder.encode(&query_text(&pair.bug))?);
        // To encode a whole history would take hours, and only its nearest pairs can win.
        let lexical =
            index.scores(&terms, &vector, Blend::LEXICAL).into_iter().enumerate().skip(built_in.len());
        for (number, _) in
            retrieval::best(lexical.filter(|(number, _)| is_known(number)), ENCODED_OF_A_HISTORY)
        {
            index.set_vector(number, encoder.encode(&pair_text(pair_at(number)))?);
        }
        let symptoms = Symptoms::of(prompt.failure.as_deref().unwrap_or_default());
        let scores = index.scores(&terms, &vector, Blend::HYBRID).into_iter().enumerate();
        let known = scores.filter(|(number, _)| is_known(number)).map(|(number, nearness)| {
            let likeness = built_in.get(number).map(|(.., own)| own.likeness(&symptoms));
            (number, relevance(nearness, likeness.unwrap_or(0.0), likeness.is_none()))
        });
        let past = retrieval::best(known, 1)
            .first()
            .map(|(number, _)| pair_at(*number))
            .filter(|_| random.u8(..10) > 0);
        let answer = pair.edit().expect("only short edits are asked for").spelled(&pair.bug);
        records.push(json!({"prompt": prompt.prompt(past), "answer": answer}));
    }
    examples::write(&work.join("prompts.jsonl"), records)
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
