//! Prints how fast the model works: `cargo run --example speed [MODEL]`.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use anyhow::Result;
use aprd_api::Device;
use aprd_host::Cancel;
use aprd_models::{BeamLimits, LanguageModel, Prompt};

use support::conditions::{CODE, Conditions};

const PROMPT_TOKENS: usize = 250;
/// As predicate synthesis searches.
const BEAM: BeamLimits = BeamLimits { width: 24, max_tokens: 22, results: 40 };
const ROUNDS: usize = 7;

fn main() -> Result<()> {
    let name = std::env::args().nth(1);
    support::with_setup(name.as_deref(), Device::Auto, aprd_models::fetch)?;
    let started = Instant::now();
    let mut model = support::with_setup(name.as_deref(), Device::Auto, aprd_models::load)?;
    println!("loaded in {:.2} s: {:?}", started.elapsed().as_secs_f64(), model.device());
    let (model, cancel) = (model.as_mut(), Cancel::default());

    measure("prompt", model, |model| {
        model.keep_only(&[]);
        Prompt::new(model, CODE, PROMPT_TOKENS).map(drop)
    })?;
    // From here on the prompt is cached, and costs nothing.
    let mut search = |title, limits| {
        measure(title, model, |model| {
            Prompt::new(model, CODE, PROMPT_TOKENS)?.beam_search(&Conditions, limits, &cancel).map(drop)
        })
    };
    let single = search("one at a time", BeamLimits { width: 1, ..BEAM })?;
    let beam = search("beam of 24", BEAM)?;
    let texts = Conditions::sample(150, 1);
    measure("150 scores", model, |model| {
        Prompt::new(model, CODE, PROMPT_TOKENS)?.score(&texts, &cancel).map(drop)
    })?;
    println!("The beam runs {:.1} times as many tokens a second as one sequence at a time.", beam / single);
    Ok(())
}

/// Tokens a second in the median round.
fn measure(
    title: &str,
    model: &mut dyn LanguageModel,
    work: impl Fn(&mut dyn LanguageModel) -> Result<()>,
) -> Result<f64> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (started, before) = (Instant::now(), model.tokens_run());
        work(model)?;
        rounds.push((started.elapsed(), model.tokens_run() - before));
    }
    rounds.sort_unstable();
    let (seconds, tokens) = (rounds[ROUNDS / 2].0.as_secs_f64(), rounds[ROUNDS / 2].1);
    println!("{title:<14}{tokens:>5} tokens {seconds:>6.2} s {:>6.0} tokens/s", tokens as f64 / seconds);
    Ok(tokens as f64 / seconds)
}
