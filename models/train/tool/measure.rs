//! How well the model and each retriever do on libraries that training never saw.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use aprd_api::Device;
use aprd_engine::corpus::{pair_terms, pair_text, query_terms, query_text, starter_set};
use aprd_engine::edit_model::EditPrompt;
use aprd_host::Cancel;
use aprd_models::LanguageModel;
use aprd_models::retrieval::{self, Blend, Encoder, Index};
use aprd_syntax::{Pair, tokenize};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::examples::{self, EXAMPLES, Example, Kind, Role};
use crate::setup::with_setup;

const CASES: &str = "held-out.jsonl";
const SCORED: usize = 1000;
const DECODED: usize = 200;
const WIDTH: usize = 100;
const RETRIEVERS: [&str; 5] = ["None", "Random", "BM25", "Dense", "Hybrid"];
const LAMBDAS: [f32; 8] = [0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 1000.0];

#[derive(Serialize, Deserialize)]
struct Case {
    example: Example,
    /// A random pair, and then one for each blend.
    retrieved: Vec<Pair>,
}

/// A case may retrieve the starter set and its library's changes before its own release, as in use.
fn cases(work: &Path, role: Role, blends: &[Blend]) -> Result<Vec<Case>> {
    let (mut all, mut random) = (examples::read::<Example>(&work.join(EXAMPLES))?, Rng::with_seed(3));
    all.retain(|example| example.role == role);
    let mut chosen: Vec<_> = all.iter().filter(|example| example.kind == Kind::Fix).collect();
    random.shuffle(&mut chosen);
    chosen.truncate(SCORED);

    let mut encoder = with_setup(None, Device::Cpu, Encoder::load)?;
    let mut corpus = Vec::new();
    let starter =
        starter_set().into_iter().map(|it| (None, it.past.pair)).filter(|(_, pair)| pair.edit().is_some());
    for (source, pair) in starter.chain(all.iter().map(|example| (Some(example), example.pair.clone()))) {
        corpus.push((source, encoder.encode(&pair_text(&pair))?, pair));
    }
    let mut indexes = BTreeMap::new();
    let case = |example: &Example| {
        let (index, pairs) = indexes.entry((example.library.clone(), example.release)).or_insert_with(|| {
            let is_earlier =
                |other: &Example| other.library == example.library && other.release < example.release;
            let (known, mut index) =
                (corpus.iter().filter(|(source, ..)| source.is_none_or(is_earlier)), Index::default());
            let pairs: Vec<_> = known
                .inspect(|(_, vector, pair)| index.add(pair_terms(pair), *vector))
                .map(|(.., pair)| pair)
                .collect();
            (index, pairs)
        });
        let vector = encoder.encode(&query_text(&example.pair.bug))?;
        let nearest = |blend: &Blend| {
            retrieval::best(
                index.scores(&query_terms(&example.pair.bug), &vector, *blend).into_iter().enumerate(),
                1,
            )[0]
            .0
        };
        let numbers = [random.usize(..pairs.len())].into_iter().chain(blends.iter().map(nearest));
        Ok(Case {
            example: example.clone(),
            retrieved: numbers.map(|number| pairs[number].clone()).collect(),
        })
    };
    chosen.into_iter().map(case).collect()
}

/// Prints, for each λ, how much of the true fix's new words the retrieved fix brings in too.
pub fn tune(work: &Path) -> Result<()> {
    let cases = cases(work, Role::Tuning, &LAMBDAS.map(|lexical| Blend { dense: 1.0, lexical }))?;
    for (column, lambda) in LAMBDAS.iter().enumerate() {
        let shared = |case: &Case| {
            let [own, past] = [&case.example.pair, &case.retrieved[1 + column]]
                .map(|pair| pair.edit().expect("only short edits are kept").spelled(&pair.bug));
            let (own, past) = (tokenize(&own), tokenize(&past));
            2.0 * own.iter().filter(|token| past.contains(token)).count() as f32
                / (own.len() + past.len()) as f32
        };
        println!(
            "λ = {lambda}: {:.4} on {} pairs",
            cases.iter().map(shared).sum::<f32>() / cases.len() as f32,
            cases.len()
        );
    }
    Ok(())
}

pub fn retrieve(work: &Path) -> Result<()> {
    examples::write(
        &work.join(CASES),
        cases(work, Role::HeldOut, &[Blend::LEXICAL, Blend::DENSE, Blend::HYBRID])?,
    )
}

/// Prints how likely the true fixes are with each retriever.
pub fn score(work: &Path, model: Option<&str>) -> Result<()> {
    let cases: Vec<Case> = examples::read(&work.join(CASES))?;
    let scores = each(&cases, model, |Case { example, retrieved }, model| {
        let (edit_prompt, edits) =
            (edit_prompt(example), example.pair.edit().into_iter().collect::<Vec<_>>());
        let pasts = [None].into_iter().chain(retrieved.iter().map(Some));
        pasts
            .map(|past| Ok(edit_prompt.score(model, past, &edits, &Cancel::default())?[0]))
            .collect::<Result<Vec<_>>>()
    })?;
    let count = scores.len() as f32;
    println!("| Retriever | Mean, nats | Gain over none | Above 1 in 100 | 1 in 1,000 | 1 in 10,000 |");
    for (column, name) in RETRIEVERS.iter().enumerate() {
        let own: Vec<_> = scores.iter().map(|case| case[column]).collect();
        let gains: Vec<_> = scores.iter().map(|case| case[column] - case[0]).collect();
        let gain = gains.iter().sum::<f32>() / count;
        let error = gains.iter().map(|one| (one - gain).powi(2)).sum::<f32>().sqrt() / count;
        let [a, b, c] = [1e-2_f32, 1e-3, 1e-4]
            .map(|least| 100.0 * own.iter().filter(|one| one.exp() > least).count() as f32 / count);
        println!(
            "| {name} | {:.2} | {gain:.2} ± {error:.2} | {a:.1}% | {b:.1}% | {c:.1}% |",
            own.iter().sum::<f32>() / count
        );
    }
    Ok(())
}

/// Prints how often the beam finds the true fix, with no retriever and with the hybrid.
pub fn decode(work: &Path, model: Option<&str>) -> Result<()> {
    let mut cases: Vec<Case> = examples::read(&work.join(CASES))?;
    cases.truncate(DECODED);
    println!("| Retriever | Exact match at 1 | At 10 | At 100 |");
    for (name, retrieves) in [("Hybrid", true), ("None", false)] {
        let ranks = each(&cases, model, |Case { example, retrieved }, model| {
            let (past, mut names) =
                (retrieved.last().filter(|_| retrieves), example.names.clone().unwrap_or_default());
            past.inspect(|past| names.add_members_of(past));
            let proposals = edit_prompt(example).propose(model, past, &names, WIDTH, &Cancel::default())?;
            let mut fixes = proposals.iter().map(|proposal| proposal.edit.applied_to(&example.pair.bug));
            Ok(fixes.position(|fix| tokenize(&fix) == tokenize(&example.pair.fix)))
        })?;
        let within = |most| ranks.iter().flatten().filter(|rank| **rank < most).count();
        let [a, b, c] = [1, 10, 100].map(|most| 100.0 * within(most) as f32 / ranks.len() as f32);
        println!("| {name} | {a:.1}% | {b:.1}% | {c:.1}% |");
    }
    Ok(())
}

fn edit_prompt(example: &Example) -> &EditPrompt {
    example.edit_prompt.as_ref().expect("a fix has its question")
}

/// In any order. A GPU waits on the processor between passes, so several copies of the model share it.
fn each<T: Send>(
    cases: &[Case],
    model: Option<&str>,
    work: impl Fn(&Case, &mut dyn LanguageModel) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let device = with_setup(model, Device::Auto, aprd_models::load)?.device().device;
    let copies = if device == Device::Cuda { thread::available_parallelism()?.get() } else { 1 };
    let next = AtomicUsize::new(0);
    let serve = || -> Result<Vec<T>> {
        let mut model = with_setup(model, Device::Auto, aprd_models::load)?;
        let claimed = std::iter::from_fn(|| cases.get(next.fetch_add(1, Ordering::Relaxed)));
        claimed.map(|case| work(case, model.as_mut())).collect()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..copies).map(|_| scope.spawn(serve)).collect();
        let shares = threads.into_iter().map(|thread| thread.join().expect("measuring does not panic"));
        Ok(shares.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    })
}
